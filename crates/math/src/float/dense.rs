//! Dense kernels, vectorised for the processor at hand. Only this module knows `faer`.
//!
//! Work is cut into panels of a fixed width, whatever the number of threads, so that every sum is
//! taken in the same order and the results are the same to the last bit.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::triangular_solve::{solve_lower_triangular_in_place, solve_upper_triangular_in_place};
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, MatMut, MatRef, Par};
use rayon::prelude::*;

use crate::{Context, Matrix, Stop};

const PANEL: usize = 128;

fn view(matrix: &Matrix<f64>) -> MatRef<'_, f64> {
    MatRef::from_row_major_slice(matrix.entries(), matrix.rows(), matrix.columns())
}

fn product(matrix: MatRef<'_, f64>, vector: &[f64]) -> Vec<f64> {
    let mut result = vec![0.0; matrix.nrows()];
    let target = MatMut::from_column_major_slice_mut(&mut result, matrix.nrows(), 1);
    let vector = MatRef::from_column_major_slice(vector, vector.len(), 1);
    matmul(target, Accum::Replace, matrix, vector, 1.0, Par::Seq);
    result
}

/// A·v.
pub(crate) fn times(matrix: &Matrix<f64>, vector: &[f64]) -> Vec<f64> {
    product(view(matrix), vector)
}

/// Aᵀ·v.
pub(crate) fn transposed_times(matrix: &Matrix<f64>, vector: &[f64]) -> Vec<f64> {
    product(view(matrix).transpose(), vector)
}

/// Subtracts from each row the multiple of `pivot_row` that is its own entry in `column`, after setting
/// that entry to 0. No operation is fused, so every processor gives the same bits.
pub(crate) fn eliminate(rows: &mut [f64], pivot_row: &[f64], column: usize) {
    pulp::Arch::new().dispatch(
        #[inline(always)]
        || {
            for row in rows.chunks_exact_mut(pivot_row.len()) {
                let factor = std::mem::take(&mut row[column]);
                if factor != 0.0 {
                    for (entry, pivot_entry) in row.iter_mut().zip(pivot_row) {
                        *entry -= factor * pivot_entry;
                    }
                }
            }
        },
    );
}

/// The Cholesky factor of W·Wᵀ + diag(d), with its storage kept from one use to the next.
pub(crate) struct NormalEquations {
    lower: Mat<f64>,
}

impl NormalEquations {
    pub(crate) fn new(size: usize) -> Self {
        Self { lower: Mat::zeros(size, size) }
    }

    /// Forms and factors the matrix, with its diagonal raised by the share `damping`.
    /// Returns whether it is positive definite in floats.
    pub(crate) fn factor(
        &mut self,
        w: &Matrix<f64>,
        diagonal: &[f64],
        damping: f64,
        context: &Context,
    ) -> Result<bool, Stop> {
        update_lower(self.lower.as_mut(), Accum::Replace, view(w), 1.0, context)?;
        for (i, entry) in diagonal.iter().enumerate() {
            self.lower[(i, i)] = self.lower[(i, i)] * (1.0 + damping) + entry;
        }
        let mut scratch =
            MemBuffer::new(cholesky_in_place_scratch::<f64>(PANEL, Par::Seq, Default::default()));
        let mut rest = self.lower.as_mut();
        while rest.nrows() > 0 {
            let width = PANEL.min(rest.nrows());
            let (mut corner, _, mut below, mut trailing) = rest.split_at_mut(width, width);
            let stack = MemStack::new(&mut scratch);
            if cholesky_in_place(corner.rb_mut(), Default::default(), Par::Seq, stack, Default::default())
                .is_err()
            {
                return Ok(false);
            }
            panels(below.rb_mut().transpose_mut()).into_par_iter().for_each(|(_, panel)| {
                solve_lower_triangular_in_place(corner.rb(), panel, Par::Seq);
            });
            update_lower(trailing.rb_mut(), Accum::Add, below.rb(), -1.0, context)?;
            rest = trailing;
        }
        Ok(true)
    }

    /// Replaces `rhs` by the solution.
    pub(crate) fn solve(&self, rhs: &mut [f64]) {
        let mut rhs = MatMut::from_column_major_slice_mut(rhs, self.lower.nrows(), 1);
        solve_lower_triangular_in_place(self.lower.as_ref(), rhs.rb_mut(), Par::Seq);
        solve_upper_triangular_in_place(self.lower.transpose(), rhs, Par::Seq);
    }
}

/// The columns of `matrix` in panels, each with the index of its first column.
fn panels(mut matrix: MatMut<'_, f64>) -> Vec<(usize, MatMut<'_, f64>)> {
    let mut panels = Vec::new();
    while matrix.ncols() > 0 {
        let width = PANEL.min(matrix.ncols());
        let (panel, rest) = matrix.split_at_col_mut(width);
        panels.push((panels.len() * PANEL, panel));
        matrix = rest;
    }
    panels
}

/// Puts `scale`·W·Wᵀ into the lower triangle of `target`, or adds it.
fn update_lower(
    target: MatMut<'_, f64>,
    mode: Accum,
    w: MatRef<'_, f64>,
    scale: f64,
    context: &Context,
) -> Result<(), Stop> {
    use BlockStructure::{Rectangular, TriangularLower};
    panels(target).into_iter().par_bridge().try_for_each(|(first, panel)| {
        context.check()?;
        let width = panel.ncols();
        let (corner, below) = panel.split_at_row_mut(first).1.split_at_row_mut(width);
        let (own, later) = w.split_at_row(first).1.split_at_row(width);
        let own_t = own.transpose();
        triangular::matmul(
            corner,
            TriangularLower,
            mode,
            own,
            Rectangular,
            own_t,
            Rectangular,
            scale,
            Par::Seq,
        );
        matmul(below, mode, later, own_t, scale, Par::Seq);
        Ok(())
    })
}
