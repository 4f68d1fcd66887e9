//! Games in which each player picks one strategy, all at once, and is paid by a table.

mod analysis;
mod answer;
mod bimatrix;
mod constant_sum;
mod correlated;
mod dominance;
mod dynamics;
mod equilibria;
mod formats;
mod formula;
mod given;
mod grim_trigger;
mod labels;
mod logit;
mod matrix;
mod nested;
mod normal;
mod payoffs;
mod profiles;
mod report;
mod services;
mod stability;
mod switches;
mod weak_dominance;

pub use bimatrix::Bimatrix;
pub(crate) use formats::{describe, nfg, table_game};
pub(crate) use labels::checked as checked_labels;
pub(crate) use matrix::MatrixGame;
pub(crate) use normal::NormalGame;
pub(crate) use services::{logit_limit, pure_equilibria};

const FAMILY: &str = "strategic";
