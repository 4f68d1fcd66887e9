//! What can be said of pure profiles: best replies, pure equilibria and Pareto optima.

use saddlepoint_math::{Context, Rational, Stop};

use super::payoffs::StrategicGame;

/// For each profile, whether `player` cannot gain by changing alone.
pub(super) fn is_best_reply(game: &StrategicGame, player: usize) -> Vec<bool> {
    let (stride, payoffs) = (game.stride(player), game.table(player).entries());
    let mut marks = Vec::with_capacity(payoffs.len());
    for block in payoffs.chunks(stride * game.size(player)) {
        let mut best: Vec<&Rational> = block[..stride].iter().collect();
        for row in block.chunks(stride) {
            best.iter_mut().zip(row).for_each(|(best, payoff)| *best = payoff.max(best));
        }
        marks.extend(block.iter().zip(best.iter().cycle()).map(|(payoff, best)| payoff == *best));
    }
    marks
}

pub(super) fn pure_equilibria(game: &StrategicGame, context: &Context) -> Result<Vec<usize>, Stop> {
    let mut profiles: Vec<usize> = (0..game.profiles()).collect();
    for player in 0..game.players() {
        context.check()?;
        let marks = is_best_reply(game, player);
        profiles.retain(|&profile| marks[profile]);
    }
    require_room(game, profiles, context)
}

/// In descending order of payoffs, whatever beats a profile comes before it, and is itself optimal or beaten.
pub(super) fn pareto_optimal(game: &StrategicGame, context: &Context) -> Result<Vec<usize>, Stop> {
    let payoffs = |profile: usize| (0..game.players()).map(move |player| game.payoff(player, profile));
    let mut order: Vec<usize> = (0..game.profiles()).collect();
    order.sort_by(|&a, &b| payoffs(b).cmp(payoffs(a)));
    let (mut frontier, mut optimal): (Vec<usize>, Vec<usize>) = (Vec::new(), Vec::new());
    for (done, equal) in order.chunk_by(|&a, &b| payoffs(a).eq(payoffs(b))).enumerate() {
        context.step("finding Pareto optima", done)?;
        // With two players the last of the frontier pays the second player most, so it alone need be tried.
        let mut rivals = frontier.iter().rev().take(if game.players() <= 2 { 1 } else { usize::MAX });
        if !rivals
            .any(|&rival| payoffs(rival).zip(payoffs(equal[0])).skip(1).all(|(theirs, own)| theirs >= own))
        {
            frontier.push(equal[0]);
            optimal.extend(equal);
        }
    }
    optimal.sort_unstable();
    require_room(game, optimal, context)
}

/// Each profile will be written out as labels.
fn require_room(game: &StrategicGame, profiles: Vec<usize>, context: &Context) -> Result<Vec<usize>, Stop> {
    let longest = |labels: &Vec<String>| 100 + 2 * labels.iter().map(String::len).max().unwrap_or(0);
    context
        .require_memory(profiles.len() * game.names.strategies.iter().map(longest).sum::<usize>())
        .map(|()| profiles)
}
