//! A table of two players as a `matrix` game: its equilibria, its grim trigger and its logit fit.

use saddlepoint::{Bimatrix, Context, Description, Rational, Value};
use saddlepoint_math::formula::Datum;

use super::round::Round;
use super::{
    Choice, Equilibrium, Forecast, Method, Replies, Solution, Unsolved, ask, best, exact, items,
    nothing_else, place,
};
use crate::Profile;
use crate::study::Form;

/// By row, column and player.
pub(super) type Payoffs = Vec<Vec<[Rational; 2]>>;

#[derive(Debug)]
pub(crate) struct Matrix {
    /// Of the row and of the column. Without roles they are in the same order.
    pub(crate) actions: [Vec<Datum>; 2],
    pub(crate) payoffs: Payoffs,
    pub(crate) grim: Option<Grim>,
}

#[derive(Debug)]
pub(crate) struct Grim {
    pub(crate) cooperate: Datum,
    /// The least chance of one more round at which it is an equilibrium, and at which it is risk-dominant.
    pub(crate) holds_from: Rational,
    pub(crate) is_safe_from: Rational,
}

pub(crate) struct Fit {
    /// None if the choices are at least as close to equilibrium as any precision makes them.
    pub(crate) lambda: Option<f64>,
    pub(crate) mixes: Vec<Vec<f64>>,
    pub(crate) log_likelihood: f64,
}

fn grim(found: &Value, rows: &[Datum]) -> Option<Grim> {
    Some(Grim {
        cooperate: rows.get(place(found.get("cooperate")?)?)?.clone(),
        holds_from: exact(found.get("discount")?)?,
        is_safe_from: exact(found.get("risk_dominant_discount")?)?,
    })
}

/// An extreme equilibrium: each player's mix, and their payoff.
pub(super) struct Extreme {
    pub(super) mixes: [Vec<Rational>; 2],
    pub(super) payoffs: [Rational; 2],
}

pub(super) fn is_whole(answer: &Value) -> bool {
    answer["complete"] == Value::Bool(true)
}

/// Those that the library finds, and its whole answer.
pub(super) fn extremes(payoffs: &Payoffs, context: &Context) -> Result<(Vec<Extreme>, Value), Unsolved> {
    let [rows, columns] =
        [payoffs.len(), payoffs[0].len()].map(|count| (0..count).map(|place| place.to_string()).collect());
    let answer = Description::from(&Bimatrix::new(rows, columns, payoffs.clone())).solve(context)?.answer();
    let found = match (items(&answer["equilibria"]), answer.get("equilibrium")) {
        ([], one) => std::slice::from_ref(one.unwrap_or(&answer)),
        (all, _) => all,
    };
    let extreme = |found: &Value| {
        let mixes = items(&found["strategies"])
            .iter()
            .map(|mix| items(mix).iter().map(exact).collect::<Option<Vec<_>>>());
        let mixes: [Vec<Rational>; 2] = mixes.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        let payoffs = [0, 1].map(|seat| {
            let rows = payoffs.iter().zip(&mixes[0]);
            rows.flat_map(|(row, p)| row.iter().zip(&mixes[1]).map(move |(cell, q)| p * q * &cell[seat]))
                .sum::<Rational>()
        });
        Some(Extreme { mixes, payoffs })
    };
    Ok((found.iter().map(extreme).collect::<Option<_>>().ok_or(Unsolved::TooLarge)?, answer))
}

/// The solution of a table, and the library's answer. `choices` are those of a seat that plays a mix.
pub(super) fn solution(
    round: &Round<'_>,
    payoffs: &Payoffs,
    choices: impl Fn(usize, &[Rational]) -> Vec<Choice>,
) -> Result<(Solution, Value), Unsolved> {
    let (mut extremes, answer) = extremes(payoffs, round.context)?;
    // Only the first are shown: pure before mixed, then the equal and the rich.
    extremes.sort_by_cached_key(|Extreme { mixes, payoffs: [first, second] }| {
        let used = mixes.iter().flatten().filter(|chance| !chance.is_zero()).count();
        (used, first != second, std::cmp::Reverse(first + second))
    });
    let equilibrium = |Extreme { mixes, payoffs }: &Extreme| Equilibrium {
        choices: (0..2).flat_map(|seat| choices(seat, &mixes[seat])).collect(),
        earnings: round.earnings(payoffs),
        is_exact: true,
    };
    let outcomes = Vec::from_iter(payoffs.iter().flatten().map(|cell| round.earnings(cell)));
    let solution = Solution {
        method: Method::Strategic,
        players: 2,
        equilibria: extremes.iter().map(equilibrium).collect(),
        is_whole: is_whole(&answer),
        is_pure: false,
        replies: Replies::new(),
        best: best(outcomes.iter()),
    };
    Ok((solution, answer))
}

pub(super) fn solve(round: &Round<'_>, form: &Form) -> Forecast {
    let actions = [0, 1].map(|seat| form.actions(round.role(seat)).to_vec());
    let cell = |row, column| -> Result<[Rational; 2], Unsolved> {
        let payoffs = round.payoffs(&round.frame.supposing(Profile(row, column))?);
        Ok([0, 1].map(|seat| payoffs[seat].clone()))
    };
    let row = |row| actions[1].iter().map(|column| cell(row, column)).collect();
    let payoffs: Payoffs = actions[0].iter().map(row).collect::<Result<_, _>>()?;
    let (solution, answer) = solution(round, &payoffs, |seat, mix| {
        let used = actions[seat].iter().zip(mix).filter(|(_, chance)| !chance.is_zero());
        Vec::from_iter(used.map(|(value, chance)| Choice {
            seat,
            role: round.role(seat),
            slot: 0,
            value: value.clone(),
            chance: chance.clone(),
        }))
    })?;
    let matrix = Matrix { grim: grim(&answer["grim_trigger"], &actions[0]), actions, payoffs };
    Ok(Solution { method: Method::Matrix(Box::new(matrix)), ..solution })
}

impl Matrix {
    /// The logit equilibrium that best explains how often each side chose each action. One side stands for both.
    pub(crate) fn fit(&self, counts: &[Vec<usize>], context: &Context) -> Option<Fit> {
        let table = |seat: usize| {
            Value::list(self.payoffs.iter().map(|row| Value::list(row.iter().map(|cell| &cell[seat]))))
        };
        let side = |counts: &Vec<usize>| Value::list(counts.iter().copied());
        let observed =
            if let [pooled] = counts { side(pooled) } else { Value::list(counts.iter().map(side)) };
        let parameters = [("payoffs", table(0)), ("column_payoffs", table(1)), ("observed", observed)];
        let answer = ask("matrix", parameters.into_iter().chain(nothing_else()), context).ok()?;
        let (fit, float) =
            (
                answer.get("fit")?,
                |value: &Value| if let Value::Float(number) = value { Some(*number) } else { None },
            );
        Some(Fit {
            lambda: float(&fit["lambda"]),
            mixes: items(&fit["strategies"])
                .iter()
                .map(|mix| items(mix).iter().map(float).collect())
                .collect::<Option<_>>()?,
            log_likelihood: float(&fit["log_likelihood"])?,
        })
    }
}
