//! Games in which each player picks one strategy, all at once, and is paid by a table.

mod constant_sum;
mod labels;
mod matrix;

pub(crate) use matrix::MatrixGame;

const FAMILY: &str = "strategic";
