//! Two players whose payoffs add up to the same in every cell, so that the row player's decide the game.

mod graphical;
mod report;

use saddlepoint_math::minimax::{self, Minimax, PureBounds};
use saddlepoint_math::{Context, Matrix, Rational, Stop};
use saddlepoint_report::Value;

use super::matrix::Bimatrix;
pub(super) use report::report;

/// About what a saddle point takes in the answer and in its JSON.
const SADDLE_POINT_BYTES: usize = 200;

pub(crate) struct ConstantSum {
    optimum: Minimax,
    /// `None` without the walk-through.
    bounds: Option<PureBounds>,
}

impl ConstantSum {
    pub(super) fn solve(
        payoffs: &Matrix<Rational>,
        walkthrough: bool,
        context: &Context,
    ) -> Result<Self, Stop> {
        let bounds = walkthrough.then(|| PureBounds::new(payoffs));
        if let Some(bounds) = bounds.as_ref().filter(|bounds| bounds.lower == bounds.upper) {
            context.require_memory(bounds.maximin.len() * bounds.minimax.len() * SADDLE_POINT_BYTES)?;
        }
        Ok(Self { optimum: minimax::solve(payoffs, context)?, bounds })
    }

    fn mixes(&self) -> [&[Rational]; 2] {
        [&self.optimum.row_mix, &self.optimum.column_mix]
    }

    pub(super) fn answer(&self, game: &Bimatrix) -> Vec<(&'static str, Value)> {
        let [rows, columns] = &game.strategies;
        let mut answer = Vec::new();
        if let Some(bounds) = &self.bounds {
            answer.extend([
                ("row_minima", Value::list(&bounds.row_minima)),
                ("column_maxima", Value::list(&bounds.column_maxima)),
                ("lower_value", (&bounds.lower).into()),
                ("upper_value", (&bounds.upper).into()),
                ("maximin", Value::list(bounds.maximin.iter().map(|&i| &rows[i]))),
                ("minimax", Value::list(bounds.minimax.iter().map(|&j| &columns[j]))),
                (
                    "saddle_points",
                    Value::list(saddle_points(bounds).map(|(i, j)| Value::list([&rows[i], &columns[j]]))),
                ),
            ]);
        }
        answer.extend([
            ("value", (&self.optimum.value).into()),
            ("strategies", Value::list(self.mixes().map(Value::list))),
        ]);
        answer
    }
}

/// When α = β, every maximin row meets every minimax column in a saddle point, and there is no other.
fn saddle_points(bounds: &PureBounds) -> impl Iterator<Item = (usize, usize)> {
    let rows = if bounds.lower == bounds.upper { &bounds.maximin[..] } else { &[] };
    rows.iter().flat_map(|&i| bounds.minimax.iter().map(move |&j| (i, j)))
}
