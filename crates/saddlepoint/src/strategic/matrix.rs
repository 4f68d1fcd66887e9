//! The game `matrix`: two players and a table.

use saddlepoint_math::{Context, Matrix, Rational};
use saddlepoint_report::{Notation, Report, Value};
use schemars::JsonSchema;
use serde::Deserialize;

use super::constant_sum::{self, ConstantSum};
use super::labels::{checked, letter};
use crate::Error;
use crate::game::{Example, Game};
use crate::input::{Fields, Label, NumberTable};
use crate::table::Table;

/// Up to this many rows and columns together, the walk-through runs unless it is switched off.
pub(super) const WALKTHROUGH_STRATEGIES: usize = 400;

/// A zero-sum game of two players, given by a table of payoffs.
///
/// One player picks a row and the other a column, at the same time. The cell is what the row player wins and
/// the column player loses. The answer has the lower and upper value, every saddle point, the value, and an
/// optimal mix for each player, all exact.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Params {
    /// The row player's payoffs, a list of rows. A number is an integer, a decimal or a fraction.
    payoffs: NumberTable,
    /// The column player's payoffs, in the same layout. The two must add up to the same in every cell.
    /// Default: the negatives of `payoffs`.
    column_payoffs: Option<NumberTable>,
    /// A label for each row. Default: A1, A2, …
    rows: Option<Vec<Label>>,
    /// A label for each column. Default: B1, B2, …
    columns: Option<Vec<Label>>,
    /// The names of the row player and the column player. Default: A, B.
    players: Option<Vec<Label>>,
    /// Whether to give the row minima, column maxima and saddle points. Default: up to 400 rows and columns together.
    walkthrough: Option<bool>,
}

/// A checked game of two players.
pub(crate) struct Bimatrix {
    pub(super) payoffs: Matrix<Rational>,
    /// What the two payoffs add up to in every cell.
    pub(super) sum: Rational,
    pub(super) players: Vec<String>,
    /// The labels of the rows, and of the columns.
    pub(super) strategies: [Vec<String>; 2],
    pub(super) notation: Notation,
}

impl Bimatrix {
    fn is_symmetric(&self) -> bool {
        let (a, size) = (&self.payoffs, self.payoffs.rows());
        size == a.columns() && (0..size).all(|i| (0..=i).all(|j| &a[(i, j)] + &a[(j, i)] == self.sum))
    }
}

pub(crate) struct MatrixGame;

impl Game for MatrixGame {
    type Params = Params;
    type Solution = (Bimatrix, ConstantSum);

    const NAME: &str = "matrix";
    const FAMILY: &str = super::FAMILY;
    const EXAMPLES: &[Example] = &[
        Example {
            name: "search-game",
            about: "A hides in one of two shelters, and B looks in one",
            arguments: &["payoffs=[[-1, 1], [1, -1]]"],
        },
        Example {
            name: "saddle-point",
            about: "A game that pure strategies settle",
            arguments: &["payoffs=[[4, 1, -3], [3, 2, 5], [0, 1, 6]]"],
        },
        Example {
            name: "two-by-four",
            about: "A game for the graphical method",
            arguments: &["payoffs=[[4, 2, 3, -1], [-4, 0, -2, 2]]"],
        },
    ];

    fn from_table(table: Table<'_>) -> Result<Fields, Error> {
        let matrix = table.matrix()?;
        let mut fields = Fields::default();
        for (key, node) in
            [("payoffs", Some(matrix.numbers)), ("rows", matrix.rows), ("columns", matrix.columns)]
        {
            node.into_iter().for_each(|node| fields.set(key, node));
        }
        Ok(fields)
    }

    fn solve(params: Params, context: &Context) -> Result<Self::Solution, Error> {
        let notation = params.payoffs.notation();
        let payoffs = params.payoffs.into_matrix().map_err(|error| error.of("payoffs"))?;
        let (m, n) = (payoffs.rows(), payoffs.columns());
        let sum = params.column_payoffs.map_or(Ok(Rational::ZERO), |other| constant_sum(&payoffs, other));
        let game = Bimatrix {
            sum: sum.map_err(|error| error.of("column_payoffs"))?,
            players: checked(params.players, 2, "player", letter).map_err(|error| error.of("players"))?,
            strategies: [
                checked(params.rows, m, "row", |i| format!("A{}", i + 1))
                    .map_err(|error| error.of("rows"))?,
                checked(params.columns, n, "column", |j| format!("B{}", j + 1))
                    .map_err(|error| error.of("columns"))?,
            ],
            payoffs,
            notation,
        };
        let walkthrough = params.walkthrough.unwrap_or(m + n <= WALKTHROUGH_STRATEGIES);
        let solution = ConstantSum::solve(&game.payoffs, walkthrough, context)?;
        Ok((game, solution))
    }

    fn answer((game, solution): &Self::Solution) -> Vec<(&'static str, Value)> {
        let mut answer = vec![
            ("zero_sum", game.sum.is_zero().into()),
            ("constant_sum", true.into()),
            ("symmetric", game.is_symmetric().into()),
        ];
        answer.extend(solution.answer(game));
        answer
    }

    fn report((game, solution): &Self::Solution) -> Report {
        constant_sum::report(game, solution)
    }
}

fn constant_sum(payoffs: &Matrix<Rational>, other: NumberTable) -> Result<Rational, Error> {
    let other = other.into_matrix()?;
    let (m, n) = (payoffs.rows(), payoffs.columns());
    if (other.rows(), other.columns()) != (m, n) {
        let message = format!("the table is {}×{}, but `payoffs` is {m}×{n}", other.rows(), other.columns());
        return Err(Error::input(message, "use the same rows and columns in both, not transposed"));
    }
    let sum = &payoffs[(0, 0)] + &other[(0, 0)];
    if payoffs.entries().iter().zip(other.entries()).any(|(a, b)| a + b != sum) {
        return Err(Error::input(
            "the payoffs do not add up to the same in every cell",
            "give a constant-sum game",
        ));
    }
    Ok(sum)
}
