//! Floating-point methods. Nothing here is ever returned as an exact answer.

pub(crate) mod dense;
pub(crate) mod interior;
mod normal;
