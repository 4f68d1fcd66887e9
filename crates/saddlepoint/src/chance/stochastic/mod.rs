//! The game `stochastic`: Shapley's discounted zero-sum game.

mod report;
mod shapley;

use std::collections::BTreeMap;

use saddlepoint_math::{Context, Matrix, Rational};
use saddlepoint_report::{Report, Value};
use schemars::JsonSchema;
use serde::Deserialize;
pub(super) use shapley::decimal_unit;
use shapley::{Bounds, Kind, Shapley, State};

use super::{Names, width};
use crate::Error;
use crate::budget::blame;
use crate::error::Step;
use crate::game::{Example, Game};
use crate::input::{Distribution, Number, NumberTable, require};

/// A zero-sum game that moves from state to state, with discounted rewards.
///
/// In each state the first player picks a row and the second a column. The second pays the first that cell's reward,
/// and the cell draws the next state. The values are exact where one player alone chooses or steers in each state, and
/// otherwise lie between proved bounds.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Params {
    /// Each state's `rewards`, a table, and its `transitions`, a table of the same shape. A transition is a state's
    /// name, or a map from names to probabilities.
    #[schemars(title = "map of states")]
    states: BTreeMap<String, GivenState>,
    /// What a reward is worth one step later, from 0 and below 1.
    discount: Number,
    /// How far apart the bounds may be. Default: 1e-9.
    precision: Option<Number>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a state, such as {rewards = [[1]], transitions = [[next]]}")]
struct GivenState {
    rewards: NumberTable,
    transitions: Vec<Vec<Distribution>>,
}

pub(crate) struct Solution {
    names: Names,
    game: Shapley,
    kind: Kind,
    bounds: Bounds,
}

impl GivenState {
    fn read(self, names: &Names) -> Result<State, Error> {
        let rewards = self.rewards.into_matrix().map_err(|error| error.of("rewards"))?;
        let (rows, columns) = (rewards.rows(), rewards.columns());
        if (self.transitions.len(), width(&self.transitions).ok()) != (rows, Some(columns)) {
            return Err(Error::input(
                format!("`rewards` is {rows}×{columns}, and this is not"),
                "give a transition for each reward",
            )
            .of("transitions"));
        }
        let cell = |(index, given): (usize, &Distribution)| {
            names.distribution(given).map_err(|error| {
                error
                    .inside(Step::Index(index % columns))
                    .inside(Step::Index(index / columns))
                    .of("transitions")
            })
        };
        let cells = self.transitions.iter().flatten().enumerate().map(cell).collect::<Result<_, _>>()?;
        Ok(State { rewards, transitions: Matrix::new(rows, columns, cells) })
    }
}

pub(crate) struct Stochastic;

impl Game for Stochastic {
    type Params = Params;
    type Solution = Solution;

    const NAME: &str = "stochastic";
    const FAMILY: &str = super::FAMILY;
    const IS_NESTED: bool = true;
    const EXAMPLES: &[Example] = &[
        Example {
            name: "big-match",
            about: "The bottom row freezes its reward for ever",
            arguments: &[
                "states={play = {rewards = [[1, 0], [0, 1]], transitions = [[play, play], [zero, one]]}, \
                 zero = {rewards = [[0]], transitions = [[zero]]}, \
                 one = {rewards = [[1]], transitions = [[one]]}}",
                "discount=9/10",
            ],
        },
        Example {
            name: "irrational-value",
            about: "Rational rules, and the value (√17 − 3)/2",
            arguments: &[
                "states={play = {rewards = [[1, 0], [0, 1]], transitions = [[play, over], [over, over]]}, \
                 over = {rewards = [[0]], transitions = [[over]]}}",
                "discount=1/2",
            ],
        },
    ];

    fn solve(Params { states, discount, precision }: Params, context: &Context) -> Result<Solution, Error> {
        let (discount, names) =
            (super::discount(discount)?, Names::new(states.keys()).map_err(|error| error.of("states"))?);
        let precision = require(
            precision.map_or(Rational::new(1, 1_000_000_000), |given| given.0),
            Rational::is_positive,
            "above 0",
            "precision",
        )?;
        let read = |(name, state): (String, GivenState)| {
            state.read(&names).map_err(|error| error.of(&name).of("states"))
        };
        let game = Shapley { states: states.into_iter().map(read).collect::<Result<_, _>>()?, discount };
        let kind = game.kind();
        let bounds = game.solve(kind, &precision, context).map_err(|stop| blame("states")(stop.into()))?;
        Ok(Solution { names, game, kind, bounds })
    }

    fn answer(Solution { names, kind, bounds, .. }: &Solution) -> Vec<(&'static str, Value)> {
        let ([lower, upper], is_exact) = (&bounds.values, bounds.is_exact());
        let value = |state: usize| {
            if is_exact { (&lower[state]).into() } else { bounds.middle(state).to_f64().into() }
        };
        vec![
            ("kind", Value::Text(kind.name().to_owned())),
            ("exact", is_exact.into()),
            ("values", names.map(|state| Some(value(state)))),
            ("lower", names.map(|state| Some((&lower[state]).into()))),
            ("upper", names.map(|state| Some((&upper[state]).into()))),
            ("first_strategy", names.map(|state| Some(Value::list(&bounds.strategies[0][state])))),
            ("second_strategy", names.map(|state| Some(Value::list(&bounds.strategies[1][state])))),
        ]
    }

    fn report(solution: &Solution) -> Report {
        report::report(solution)
    }
}
