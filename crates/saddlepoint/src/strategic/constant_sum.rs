//! Two players whose payoffs add up to the same in every cell, so that the row player's decide the game.

use saddlepoint_math::minimax::{self, Minimax, PureBounds};
use saddlepoint_math::{Context, Matrix, Rational, Stop};

/// About what a saddle point takes in the answer and in its JSON.
const SADDLE_POINT_BYTES: usize = 200;

pub(super) struct ConstantSum {
    pub(super) optimum: Minimax,
    /// `None` without the walk-through.
    pub(super) bounds: Option<PureBounds>,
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

    pub(super) fn mixes(&self) -> [&[Rational]; 2] {
        [&self.optimum.row_mix, &self.optimum.column_mix]
    }
}

/// When α = β, every maximin row meets every minimax column in a saddle point, and there is no other.
pub(super) fn saddle_points(bounds: &PureBounds) -> impl Iterator<Item = (usize, usize)> {
    let rows = if bounds.lower == bounds.upper { &bounds.maximin[..] } else { &[] };
    rows.iter().flat_map(|&i| bounds.minimax.iter().map(move |&j| (i, j)))
}
