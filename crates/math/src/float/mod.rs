//! Floating-point methods. Nothing here is ever returned as an exact answer.

pub(crate) mod dense;
pub(crate) mod gradient;
pub(crate) mod interior;
mod normal;
pub(crate) mod passes;

/// For a `number` under 2⁵¹ in size. Unlike `round`, this is vectorised on every processor.
#[inline]
pub(crate) fn nearest_integer(number: f64) -> i64 {
    const SHIFT: f64 = (3_u64 << 51) as f64;
    ((number + SHIFT).to_bits() as i64).wrapping_sub(SHIFT.to_bits() as i64)
}
