//! The correlated equilibrium (Aumann, 1974) with the greatest sum of payoffs, as an exact linear program.

use saddlepoint_math::lp::{Outcome, Program};
use saddlepoint_math::{Context, Matrix, Rational, Stop};

use super::payoffs::{StrategicGame, support};

pub(super) struct Correlated {
    pub(super) welfare: Rational,
    /// The profiles of positive probability.
    pub(super) distribution: Vec<(usize, Rational)>,
}

pub(super) fn best(game: &StrategicGame, context: &Context) -> Result<Correlated, Stop> {
    let profiles = game.profiles();
    let rows = 1 + game.sizes().iter().map(|size| size * (size - 1)).sum::<usize>();
    context.require_memory(
        rows.saturating_mul(profiles).saturating_mul(size_of::<Rational>() + size_of::<f64>()),
    )?;
    // One row bounds the total probability by 1. Each other row says that a player who is told to play one
    // strategy gains nothing by another, in units of that player's range of payoffs.
    let mut constraints = vec![Rational::ONE; profiles];
    for player in 0..game.players() {
        let (opposing, stride) = (game.opposing(player, &game.all_strategies()), game.stride(player));
        let (_, range) = game.range(player);
        let pairs =
            (0..game.size(player)).flat_map(|told| (0..game.size(player)).map(move |played| (told, played)));
        for (told, played) in pairs.filter(|(told, played)| told != played && range.is_positive()) {
            context.check()?;
            let mut row = vec![Rational::ZERO; profiles];
            for others in &opposing {
                let gain = game.payoff(player, others + played * stride)
                    - game.payoff(player, others + told * stride);
                row[others + told * stride] = gain / &range;
            }
            constraints.extend(row);
        }
    }
    let rows = constraints.len() / profiles;
    let bounds = (0..rows).map(|i| i64::from(i == 0).into()).collect();
    // With every profile worth something, the optimum uses all of the probability.
    let sums: Vec<Rational> = (0..profiles)
        .map(|profile| (0..game.players()).map(|player| game.payoff(player, profile)).sum())
        .collect();
    let (least, greatest) = (sums.iter().min().unwrap_or(&sums[0]), sums.iter().max().unwrap_or(&sums[0]));
    let floor = least - &if least < greatest { greatest - least } else { Rational::ONE };
    let program = Program::new(
        sums.iter().map(|sum| sum - &floor).collect(),
        Matrix::new(rows, profiles, constraints),
        bounds,
    );
    let Outcome::Optimal { value, primal, .. } = program.solve(context)? else {
        unreachable!("every game has a correlated equilibrium");
    };
    let distribution =
        support(&primal).into_iter().map(|profile| (profile, primal[profile].clone())).collect();
    Ok(Correlated { welfare: value + floor, distribution })
}
