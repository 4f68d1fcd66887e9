//! p-adic lifting, and the way back from a p-adic expansion to fractions.
//!
//! With A = Σ Aₗ pˡ and b = Σ bₜ pᵗ in digits, digit t of x solves
//! A₀ xₜ ≡ carry + bₜ − Σ_{l ≥ 1} Aₗ xₜ₋ₗ (mod p), so the loop needs no big number.

use std::sync::OnceLock;

use dashu_base::{BitTest, DivRem, UnsignedAbs};
use dashu_int::fast_div::ConstDivisor;
use dashu_int::{IBig, UBig};

use super::digits::{self, BASE_BITS};
use super::{ScaledVector, modular::Lu};
use crate::{Context, Matrix, Rational, Stop};

/// A quotient this long in Euclid's algorithm marks a fraction (Monagan, "Maximal quotient rational
/// reconstruction", 2004). A false alarm costs time only, as [`System::is_solved_by`] has the last word.
const QUOTIENT_BITS: usize = 40;

/// A system with every equation scaled to integers, in digits to a prime base.
pub(super) struct System {
    prime: i32,
    /// A row an equation: the planes of its digits side by side, from the highest to the lowest.
    equations: Vec<Vec<i32>>,
    rhs: Vec<Vec<i32>>,
}

impl System {
    pub(super) fn new(
        matrix: &Matrix<Rational>,
        rhs: &[Rational],
        prime: i32,
        context: &Context,
    ) -> Result<Self, Stop> {
        let size = matrix.rows();
        let mut system = Self { prime, equations: Vec::new(), rhs: Vec::new() };
        let mut stored = 0;
        for (i, target) in rhs.iter().enumerate() {
            context.check()?;
            let scale = Rational::common_denominator(matrix.row(i).iter().chain([target]));
            let equation = match digits::single(matrix.row(i).iter()).filter(|_| scale.is_one()) {
                Some(equation) => equation,
                None => {
                    let row: Vec<IBig> = matrix.row(i).iter().map(|entry| entry.times(&scale)).collect();
                    let planes = row.iter().map(digits::length).max().unwrap_or(1);
                    let mut equation = vec![0; planes * size];
                    for (j, entry) in row.iter().enumerate() {
                        digits::split(entry, prime, |place, digit| {
                            equation[(planes - 1 - place) * size + j] = digit
                        });
                    }
                    equation
                }
            };
            stored += size_of_val(&equation[..]);
            context.require_memory(stored)?;
            system.equations.push(equation);
            let mut target_digits = Vec::new();
            digits::split(&target.times(&scale), prime, |_, digit| target_digits.push(digit));
            system.rhs.push(target_digits);
        }
        Ok(system)
    }

    /// The matrix modulo the prime.
    pub(super) fn residues(&self) -> Matrix<i32> {
        let size = self.equations.len();
        Matrix::from_fn(size, size, |i, j| self.equations[i][self.equations[i].len() - size + j])
    }

    /// Lifts until the digits determine the solution, so a short solution is found early.
    ///
    /// Half the digits suffice once `hint` holds most of the denominator.
    pub(super) fn lift(
        &self,
        lu: &Lu,
        hint: &OnceLock<UBig>,
        context: &Context,
    ) -> Result<ScaledVector, Stop> {
        let size = self.equations.len();
        if size == 0 {
            return Ok(ScaledVector::new(&[]));
        }
        let mut expansion: Vec<i32> = Vec::new();
        let mut carries = vec![0_i128; size];
        let mut x = vec![0; size];
        let mut next_attempt = 4;
        let mut steps = 0;
        loop {
            context.step("lifting the exact solution", steps)?;
            for ((carry, equation), rhs) in carries.iter_mut().zip(&self.equations).zip(&self.rhs) {
                let higher = &equation[..equation.len() - size];
                let overlap = higher.len().min(expansion.len());
                *carry += i128::from(rhs.get(steps).copied().unwrap_or(0));
                if overlap > 0 {
                    *carry -=
                        digits::dot(&higher[higher.len() - overlap..], &expansion[steps * size - overlap..]);
                }
            }
            lu.solve(&carries, &mut x);
            for (carry, equation) in carries.iter_mut().zip(&self.equations) {
                let rest = *carry - digits::dot(&equation[equation.len() - size..], &x);
                let (quotient, remainder) = digits::divide(rest, self.prime);
                assert_eq!(remainder, 0, "each digit solves the system modulo the prime");
                *carry = quotient;
            }
            expansion.extend_from_slice(&x);
            steps += 1;
            if steps == next_attempt {
                if let Some(solution) =
                    self.reconstruct(&expansion, steps, hint.get().unwrap_or(&UBig::ONE), context)?
                {
                    return Ok(solution);
                }
                // An attempt costs the same for any number of unknowns, so small systems make fewer.
                next_attempt += 2 + steps / (size / 24).clamp(2, 12);
            }
        }
    }

    /// Unknown `j` times `denominator`, from its first `steps` digits.
    fn residue(&self, expansion: &[i32], j: usize, steps: usize, denominator: &UBig) -> IBig {
        let digits = expansion.iter().skip(j).step_by(self.equations.len()).take(steps);
        digits::join(&digits.map(|&digit| digit.into()).collect::<Vec<_>>(), self.prime) * denominator
    }

    /// The solution, if `steps` digits are enough.
    fn reconstruct(
        &self,
        expansion: &[i32],
        steps: usize,
        hint: &UBig,
        context: &Context,
    ) -> Result<Option<ScaledVector>, Stop> {
        let size = self.equations.len();
        let modulus = UBig::from(self.prime.unsigned_abs()).pow(steps);
        let probe = expansion.iter().rposition(|&digit| digit != 0).map_or(0, |place| place % size);
        let Some((numerator, factor)) =
            fraction(self.residue(expansion, probe, steps, hint) % &modulus, &modulus, context)?
        else {
            return Ok(None);
        };
        // One unknown gives nearly all of the denominator, so the others need only a numerator's digits.
        let denominator = factor * hint;
        let fewer = numerator.unsigned_abs().bit_len().max(denominator.bit_len()) / (BASE_BITS - 1)
            + self.planes()
            + 4;
        if fewer < steps
            && let Some(solution) = self.fractions(expansion, fewer, denominator.clone(), context)?
        {
            return Ok(Some(solution));
        }
        self.fractions(expansion, steps, denominator, context)
    }

    fn planes(&self) -> usize {
        self.equations.iter().map(|equation| equation.len() / self.equations.len()).max().unwrap_or(0)
    }

    /// Every unknown over a multiple of `denominator`, if their first `steps` digits prove them.
    fn fractions(
        &self,
        expansion: &[i32],
        steps: usize,
        denominator: UBig,
        context: &Context,
    ) -> Result<Option<ScaledVector>, Stop> {
        let modulus = UBig::from(self.prime.unsigned_abs()).pow(steps);
        let divisor = ConstDivisor::new(modulus.clone());
        let mut solution = ScaledVector { numerators: Vec::new(), denominator };
        for j in 0..self.equations.len() {
            context.check()?;
            let residue = self.residue(expansion, j, steps, &solution.denominator) % &divisor;
            let Some((numerator, factor)) = fraction(residue, &modulus, context)? else {
                return Ok(None);
            };
            if !factor.is_one() {
                solution.numerators.iter_mut().for_each(|earlier| *earlier *= &factor);
                solution.denominator *= factor;
            }
            solution.numerators.push(numerator);
        }
        Ok(self.is_solved_by(&solution, &modulus).then_some(solution))
    }

    /// A·N ≡ D·b holds modulo `modulus` by construction. It is an equality if both sides are small.
    fn is_solved_by(&self, solution: &ScaledVector, modulus: &UBig) -> bool {
        let numerator_bits =
            solution.numerators.iter().map(|n| n.unsigned_abs().bit_len()).max().unwrap_or(0);
        let left = self.planes() * BASE_BITS + self.equations.len().bit_len() + numerator_bits;
        let right =
            self.rhs.iter().map(Vec::len).max().unwrap_or(0) * BASE_BITS + solution.denominator.bit_len();
        left.max(right) + 2 < modulus.bit_len()
    }
}

/// A short fraction n/d with n ≡ d · `residue`, if there is one.
fn fraction(residue: IBig, modulus: &UBig, context: &Context) -> Result<Option<(IBig, UBig)>, Stop> {
    let (sign, size) = residue.into_parts();
    let (mut previous, mut current) = (modulus.clone(), size);
    // The cofactors of `size` alternate in sign, so only their magnitudes are kept.
    let (mut previous_cofactor, mut cofactor, mut sign) = (UBig::ZERO, UBig::ONE, sign);
    if current.is_zero() {
        return Ok(Some((IBig::ZERO, UBig::ONE)));
    }
    let mut divisions = 0_usize;
    while !current.is_zero() {
        if previous.bit_len() > current.bit_len() + QUOTIENT_BITS {
            return Ok(Some((IBig::from_parts(sign, current), cofactor)));
        }
        divisions += 1;
        if divisions.is_multiple_of(1024) {
            context.check()?;
        }
        let (quotient, remainder) = previous.div_rem(&current);
        previous_cofactor += quotient * &cofactor;
        std::mem::swap(&mut previous_cofactor, &mut cofactor);
        (previous, current, sign) = (current, remainder, -sign);
    }
    Ok(None)
}
