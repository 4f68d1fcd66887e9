//! The exact value of max over x of min over y of xᵀAy, where x and y are probability vectors.
//!
//! With α the greatest row minimum and β the least column maximum, the matrix B = A − α + (β − α) has its value
//! between β − α and twice that, whatever the offset and scale of A. The linear program is then to maximise Σy
//! subject to B·y ≤ β − α, and its dual gives x. Each stage below runs only if the one before proved nothing:
//!
//! 1. An interior-point method finds the supports, and their square system is solved and checked exactly.
//! 2. A simplex method in floats crosses over from those supports to a basis.
//! 3. The part of the matrix around that basis is solved exactly, and grows until nothing outside it does better.

use dashu_ratio::Relaxed;

use crate::float::interior;
use crate::lp::{Basis, Program, Search, Vertex};
use crate::{Context, Matrix, Rational, Stop};

/// With a side shorter than this, the simplex method alone is faster than an interior-point method.
const INTERIOR_SIDE: usize = 48;
/// How many rows and columns are first added to a part that proves too small.
const FIRST_BATCH: usize = 12;

/// What pure strategies guarantee.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PureBounds {
    /// The least entry of each row.
    pub row_minima: Vec<Rational>,
    /// The greatest entry of each column.
    pub column_maxima: Vec<Rational>,
    /// α, the greatest row minimum.
    pub lower: Rational,
    /// β, the least column maximum.
    pub upper: Rational,
    /// Every row whose minimum is α.
    pub maximin: Vec<usize>,
    /// Every column whose maximum is β.
    pub minimax: Vec<usize>,
}

impl PureBounds {
    /// The bounds of `matrix`.
    ///
    /// # Panics
    /// If the matrix is empty.
    pub fn new(matrix: &Matrix<Rational>) -> Self {
        const EMPTY: &str = "the matrix must have an entry";
        let least = |entries: &[Rational]| entries.iter().min().expect(EMPTY).clone();
        let row_minima: Vec<Rational> = (0..matrix.rows()).map(|i| least(matrix.row(i))).collect();
        let lower = row_minima.iter().max().expect(EMPTY).clone();
        let mut column_maxima = matrix.row(0).to_vec();
        for i in 1..matrix.rows() {
            for (maximum, entry) in column_maxima.iter_mut().zip(matrix.row(i)) {
                if entry > maximum {
                    maximum.clone_from(entry);
                }
            }
        }
        let upper = least(&column_maxima);
        let places =
            |list: &[Rational], best: &Rational| (0..list.len()).filter(|&i| list[i] == *best).collect();
        let (maximin, minimax) = (places(&row_minima, &lower), places(&column_maxima, &upper));
        Self { row_minima, column_maxima, lower, upper, maximin, minimax }
    }
}

/// The value, with a pair that proves it: xᵀA ≥ v in every column, and A·y ≤ v in every row.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Minimax {
    /// v.
    pub value: Rational,
    /// x, a weight for each row.
    pub row_mix: Vec<Rational>,
    /// y, a weight for each column.
    pub column_mix: Vec<Rational>,
}

/// Solves the minimax problem exactly. Where several pairs are optimal it returns an extreme one,
/// and the same one on any number of threads.
///
/// ```
/// use saddlepoint_math::{Context, Matrix, Rational, minimax};
///
/// let matrix = Matrix::new(2, 2, [3, -1, -2, 1].map(Rational::from).to_vec());
/// assert_eq!(minimax::solve(&matrix, &Context::default())?.value, Rational::new(1, 7));
/// # Ok::<(), saddlepoint_math::Stop>(())
/// ```
///
/// # Panics
/// If the matrix is empty.
pub fn solve(matrix: &Matrix<Rational>, context: &Context) -> Result<Minimax, Stop> {
    let (m, n) = (matrix.rows(), matrix.columns());
    let bounds = PureBounds::new(matrix);
    if bounds.lower == bounds.upper {
        let pure =
            |length: usize, chosen: usize| (0..length).map(|i| i64::from(i == chosen).into()).collect();
        let (row_mix, column_mix) = (pure(m, bounds.maximin[0]), pure(n, bounds.minimax[0]));
        return Ok(Minimax { value: bounds.lower, row_mix, column_mix });
    }
    let gap = &bounds.upper - &bounds.lower;
    let offset = &bounds.lower - &gap;
    // The matrix, its shifted copy, the square systems, and up to three tables of floats.
    let stored: usize = matrix.entries().iter().map(Rational::footprint).sum();
    let shifted = stored.max(m * n * offset.footprint());
    context.require_memory(stored + shifted * 3 / 2 + 3 * size_of::<f64>() * m * n)?;

    let basis =
        if m.min(n) >= INTERIOR_SIDE { supports(matrix, &bounds, context)? } else { Basis::default() };
    let program =
        Program::new(vec![Rational::ONE; n], matrix.map(|entry| entry - &offset), vec![gap.clone(); m]);
    let Vertex { primal, dual } = optimum(&program, basis, bounds.maximin[0], context)?;
    let value = &gap / &primal.dot(&vec![Rational::ONE; n]) + offset;
    Ok(Minimax { value, row_mix: dual.into_shares(), column_mix: primal.into_shares() })
}

fn supports(matrix: &Matrix<Rational>, bounds: &PureBounds, context: &Context) -> Result<Basis, Stop> {
    let (m, n) = (matrix.rows(), matrix.columns());
    context.require_time(interior::least_seconds(m.min(n), m.max(n)))?;
    let least = bounds.row_minima.iter().min().unwrap_or(&bounds.lower);
    let greatest = bounds.column_maxima.iter().max().unwrap_or(&bounds.upper);
    let radius = (greatest - least) / Rational::from(2);
    // Subtracting in floats is faster, and as good unless the entries share an offset far above their spread.
    let (low, scale) = (least.to_f64(), 1.0 / radius.to_f64());
    let is_plain = (1e-200..1e200).contains(&scale) && (low * scale).abs() < 8.0;
    let centred = |i: usize, j: usize| match is_plain {
        true => (matrix[(i, j)].to_f64() - low) * scale - 1.0,
        false => (&matrix[(i, j)] - least).in_units_of(&radius) - 1.0,
    };
    Ok(if m <= n {
        let found = interior::supports(Matrix::from_fn(m, n, centred), context)?;
        Basis { rows: found.rows, columns: found.columns }
    } else {
        let found = interior::supports(Matrix::from_fn(n, m, |j, i| -centred(i, j)), context)?;
        Basis { rows: found.columns, columns: found.rows }
    })
}

/// The checked optimum. Any part of the program that has the row `maximin` is bounded.
fn optimum(program: &Program, mut basis: Basis, maximin: usize, context: &Context) -> Result<Vertex, Stop> {
    let (m, n) = program.shape();
    let (mut rows, mut columns): (Vec<usize>, Vec<usize>) = ((0..m).collect(), (0..n).collect());
    if !program.is_tiny() {
        let supports = basis.clone();
        if !supports.rows.is_empty()
            && let Some(vertex) = program.proved(&supports, context)?
        {
            return Ok(vertex);
        }
        program.propose(&mut basis, context)?;
        if basis != supports
            && let Some(vertex) = program.proved(&basis, context)?
        {
            return Ok(vertex);
        }
        (rows, columns) = (union(&basis.rows, [maximin]), basis.columns.clone());
    }
    let mut search = Search::default();
    let mut batch = FIRST_BATCH;
    loop {
        search.basis = Basis { rows: within(&basis.rows, &rows), columns: within(&basis.columns, &columns) };
        let Ok(part) = program.select(&rows, &columns).optimum(&mut search, context)? else {
            unreachable!("0 is feasible, and the maximin row bounds every variable");
        };
        let vertex = Vertex { primal: part.primal.spread(&columns, n), dual: part.dual.spread(&rows, m) };
        let violations = program.violations(&vertex, context)?;
        if violations.is_empty() {
            return Ok(vertex);
        }
        basis.rows = search.basis.rows.iter().map(|&i| rows[i]).collect();
        basis.columns = search.basis.columns.iter().map(|&j| columns[j]).collect();
        rows = grown(&rows, &violations.rows, batch);
        columns = grown(&columns, &violations.columns, batch);
        batch += batch / 2;
    }
}

fn union(indices: &[usize], more: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut all: Vec<usize> = indices.iter().copied().chain(more).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// Where each of `indices` stands in the ascending list `part`.
fn within(indices: &[usize], part: &[usize]) -> Vec<usize> {
    indices.iter().filter_map(|index| part.binary_search(index).ok()).collect()
}

/// `part` with the `batch` indices outside it whose constraints are most broken, or nearest to it.
fn grown(part: &[usize], violations: &[Relaxed], batch: usize) -> Vec<usize> {
    let mut outside: Vec<usize> = (0..violations.len()).filter(|i| part.binary_search(i).is_err()).collect();
    if batch < outside.len() {
        outside.select_nth_unstable_by(batch, |&a, &b| violations[b].cmp(&violations[a]).then(a.cmp(&b)));
        outside.truncate(batch);
    }
    union(part, outside)
}
