//! Floating-point methods. They only propose: nothing here is ever returned as an answer.

pub(crate) mod dense;
pub(crate) mod interior;
mod normal;
