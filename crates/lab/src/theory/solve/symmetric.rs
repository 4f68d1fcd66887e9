//! The pure equilibria in which everyone makes the same choice, without the whole table.
//!
//! They are the pure equilibria on the diagonal of a `matrix` game between one deviator and all the rest.

use saddlepoint::{Rational, Value};

use super::stage::{Stage, other_seats};
use super::{
    Equilibrium, Forecast, Method, Replies, Solution, Unsolved, ask, best, items, nothing_else, place,
};

/// Of the deviator's table.
const CELLS: usize = 100_000;

pub(super) fn solve(stage: &Stage<'_>) -> Forecast {
    let (round, actions) = (stage.round, stage.actions(0));
    let payoffs = |deviator: usize, own: usize, common: usize| {
        stage.payoffs(|seat| if seat == deviator { own } else { common })
    };
    let pays =
        |seat: usize, deviations: &mut dyn Iterator<Item = usize>, common: usize, before: &Rational| {
            let mut gains =
                deviations.map(|own| payoffs(seat, own, common).map(|after| after[seat] > *before));
            gains.find(|gain| *gain != Ok(false)).unwrap_or(Ok(false))
        };

    // Most columns fall to a deviation that is near, or at either end, and need not be filled in.
    let (last, mut columns, mut outcomes) = (actions - 1, Vec::new(), Vec::new());
    for common in 0..=last {
        let before = payoffs(0, common, common)?;
        let mut likely = [common.saturating_sub(1), last.min(common + 1), 0, last].into_iter();
        outcomes.push(round.earnings(&before));
        if !pays(0, &mut likely, common, &before[0])? {
            columns.push((common, before));
        }
        if columns.len() * actions > CELLS {
            return Err(Unsolved::TooLarge);
        }
    }

    let mut equilibria = Vec::new();
    if !columns.is_empty() {
        let row = |own| {
            columns
                .iter()
                .map(|&(common, _)| payoffs(0, own, common).map(|all| Value::from(&all[0])))
                .collect()
        };
        let table: Vec<Vec<Value>> = (0..=last).map(row).collect::<Result<_, _>>()?;
        let matching =
            (0..=last).map(|own| Value::list(columns.iter().map(|&(common, _)| usize::from(own == common))));
        let parameters = [
            ("payoffs", Value::list(table.into_iter().map(Value::List))),
            ("column_payoffs", Value::list(matching)),
            ("rows", Value::list((0..=last).map(|own| Value::Text(own.to_string())))),
            ("columns", Value::list(columns.iter().map(|(common, _)| Value::Text(common.to_string())))),
            ("pure", true.into()),
        ];
        let answer = ask("matrix", parameters.into_iter().chain(nothing_else()), round.context)?;
        let diagonal = items(&answer["pure_equilibria"]).iter().filter_map(|profile| match items(profile) {
            [own, common] if own == common => {
                columns.iter().find(|(column, _)| Some(*column) == place(common))
            }
            _ => None,
        });
        for (common, before) in diagonal {
            // A formula can name a seat, so the game need not be as symmetric as it looks.
            let mut gains =
                other_seats(round.players).map(|seat| pays(seat, &mut (0..=last), *common, &before[seat]));
            if !gains.find(|gain| *gain != Ok(false)).unwrap_or(Ok(false))? {
                let choices = stage.pure(0, *common);
                equilibria.push(Equilibrium { choices, earnings: outcomes[*common].clone(), is_exact: true });
            }
        }
    }
    equilibria.sort_by(|a, b| b.earnings.cmp(&a.earnings));
    let best = best(outcomes.iter());
    Ok(Solution {
        method: Method::Symmetric { uneven: Vec::new() },
        players: round.players,
        equilibria,
        is_whole: true,
        is_pure: true,
        replies: Replies::new(),
        best,
    })
}
