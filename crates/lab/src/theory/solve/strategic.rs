//! A round of one simultaneous move, as a strategic game.

use saddlepoint::Rational;

use super::anonymous::Anonymous;
use super::matrix::{self, Extreme};
use super::mixes::{self, Mix};
use super::stage::Stage;
use super::{Equilibrium, Forecast, Method, Replies, Solution, Unsolved, best, symmetric, tree};

/// Among more actions than this, mixes would bury the pure equilibria, so they are sought only if there is none.
const FEW_ACTIONS: usize = 4;
/// Each set of actions is tried as a support.
const MIXED_ACTIONS: usize = 8;
/// For each of two players, whose extreme equilibria are all listed.
const TABLE_ACTIONS: usize = 12;

/// The table of two players.
fn table(stage: &Stage<'_>) -> Result<matrix::Payoffs, Unsolved> {
    let cell = |profile: [usize; 2]| {
        stage.payoffs(|seat| profile[seat]).map(|paid| [0, 1].map(|seat| paid[seat].clone()))
    };
    (0..stage.actions(0))
        .map(|row| (0..stage.actions(1)).map(|column| cell([row, column])).collect())
        .collect()
}

/// The equilibria in which all play one mix of several actions, and whether there are no others.
fn common_mixes(stage: &Stage<'_>, game: &Anonymous) -> Option<(Vec<Equilibrium>, bool)> {
    let round = stage.round;
    let (mixes, is_whole) = if round.players == 2 {
        let (extremes, answer) = matrix::extremes(&table(stage).ok()?, round.context).ok()?;
        let common = |Extreme { mixes: [chances, other], payoffs: [payoff, _] }| {
            (chances == other && !chances.contains(&Rational::ONE)).then_some(Mix {
                chances,
                payoff,
                is_exact: true,
            })
        };
        (extremes.into_iter().filter_map(common).collect(), matrix::is_whole(&answer))
    } else {
        mixes::solve(game, round.context)?
    };
    let seats = if stage.is_alike() { 1 } else { round.players };
    let equilibrium = |mix: Mix| Equilibrium {
        choices: (0..seats).flat_map(|seat| stage.mixed(seat, &mix.chances)).collect(),
        earnings: round.earnings(&vec![mix.payoff; round.players]),
        is_exact: mix.is_exact,
    };
    Some((mixes.into_iter().map(equilibrium).collect(), is_whole))
}

/// The same, with the game that they are of, if it is anonymous and has at most so many `actions`.
fn mixed(stage: &Stage<'_>, actions: usize) -> Option<(Anonymous, (Vec<Equilibrium>, bool))> {
    let game = (2..=actions).contains(&stage.actions(0)).then(|| Anonymous::of(stage))??;
    common_mixes(stage, &game).map(|found| (game, found))
}

/// The equilibria seat by seat.
fn by_seat(stage: &Stage<'_>) -> Forecast {
    let round = stage.round;
    if round.players > 2 || stage.actions(0).max(stage.actions(1)) > TABLE_ACTIONS {
        // In a tree of one stage, the pure subgame-perfect equilibria are the pure Nash equilibria.
        let mut found =
            Solution { method: Method::Strategic, replies: Replies::new(), ..tree::solve(round)? };
        if let Some((_, (mixes, _))) = mixed(stage, FEW_ACTIONS).filter(|(_, (mixes, _))| !mixes.is_empty()) {
            found.equilibria.splice(..0, mixes);
            (found.is_pure, found.is_whole) = (false, false);
        }
        return Ok(found);
    }
    let payoffs = table(stage)?;
    matrix::solution(round, &payoffs, |seat, mix| stage.mixed(seat, mix)).map(|(found, _)| found)
}

/// Players who are alike have nothing to tell them who does what, so their prediction is a symmetric equilibrium.
pub(super) fn solve(stage: &Stage<'_>) -> Forecast {
    if !stage.is_alike() {
        return by_seat(stage);
    }
    let (round, mut found) = (stage.round, symmetric::solve(stage)?);
    let has_pure = !found.equilibria.is_empty();
    let Some((game, (mixes, is_whole))) = mixed(stage, if has_pure { FEW_ACTIONS } else { MIXED_ACTIONS })
    else {
        return Ok(if has_pure { found } else { by_seat(stage).unwrap_or(found) });
    };
    found.equilibria.extend(mixes);
    let played = game.uneven().into_iter().flatten().enumerate().filter(|(_, count)| *count > 0);
    let uneven = played.map(|(action, count)| (count, stage.pure(0, action))).collect();
    let outcomes =
        Vec::from_iter(game.means().into_iter().map(|mean| round.earnings(&vec![mean; round.players])));
    Ok(Solution {
        method: Method::Symmetric { uneven },
        is_pure: false,
        is_whole,
        best: best(outcomes.iter()),
        ..found
    })
}
