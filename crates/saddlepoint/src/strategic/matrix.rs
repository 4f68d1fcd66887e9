//! The game `matrix`: two players and a table.

use saddlepoint_math::Context;
use saddlepoint_report::{Report, Value};

use super::formats;
use super::given::{Given, Solution, missing_payoffs};
use super::labels::{self, checked};
use super::nested::Nested;
use super::payoffs::{Names, StrategicGame};
use super::switches::params_with_switches;
use crate::game::{Example, Game};
use crate::input::{Fields, Label, NumberTable, refuse_given};
use crate::table::Table;
use crate::wording::count;
use crate::{Error, FileFormat};

params_with_switches! {
    /// A game of two players, given by a table of payoffs.
    ///
    /// One player picks a row and the other a column, at the same time. With one table the game is zero-sum, and the
    /// answer has the lower and upper value, every saddle point, the value and optimal mixes. With a table for each
    /// player it has every Nash equilibrium. All of it is exact.
    struct Params {
        /// The row player's payoffs, a list of rows. A number is an integer, a decimal or a fraction.
        payoffs: Option<NumberTable>,
        /// The column player's payoffs, in the same layout. Default: the negatives of `payoffs`.
        column_payoffs: Option<NumberTable>,
        /// A label for each row. Default: A1, A2, …
        rows: Option<Vec<Label>>,
        /// A label for each column. Default: B1, B2, …
        columns: Option<Vec<Label>>,
        /// With `formula`: the numbers to choose from, as a list or as {min = 0, max = 10, increment = 2}; or a list of
        /// one such range for each player.
        #[schemars(title = "range, or list of ranges")]
        actions: Option<Nested<true>>,
    }
}

impl Params {
    pub(super) fn into_given(mut self) -> Result<Given, Error> {
        if let Some(written) = self.written()? {
            let given = [self.column_payoffs.is_some(), self.rows.is_some(), self.columns.is_some()];
            refuse_given(
                &Vec::from_iter(["column_payoffs", "rows", "columns"].into_iter().zip(given)),
                "with `formula`",
            )?;
            return match written.players()? {
                (2, _) => written.checked().map(Given::Formula),
                (players, key) => {
                    let message = format!("this makes {}, but `matrix` has two", count(players, "player"));
                    Err(Error::input(message, "name the game `normal` instead").of(key))
                }
            };
        }
        refuse_given(&[("actions", self.actions.is_some())], "without `formula`")?;
        let payoffs = self.payoffs.ok_or_else(missing_payoffs)?;
        let notation = payoffs.notation(self.column_payoffs.as_ref());
        let mut tables = vec![payoffs.into_matrix().map_err(|error| error.of("payoffs"))?];
        let (m, n) = (tables[0].rows(), tables[0].columns());
        if let Some(other) = self.column_payoffs {
            let other = tables.push_mut(other.into_matrix().map_err(|error| error.of("column_payoffs"))?);
            if (other.rows(), other.columns()) != (m, n) {
                let message =
                    format!("the table is {}×{}, but `payoffs` is {m}×{n}", other.rows(), other.columns());
                return Err(Error::input(message, "use the same rows and columns in both, not transposed")
                    .of("column_payoffs"));
            }
        }
        let names = Names {
            title: self.title,
            players: labels::players(self.players, 2)?,
            strategies: vec![
                checked(self.rows, m, "row", |i| format!("A{}", i + 1)).map_err(|error| error.of("rows"))?,
                checked(self.columns, n, "column", |j| format!("B{}", j + 1))
                    .map_err(|error| error.of("columns"))?,
            ],
        };
        Ok(Given::Table(StrategicGame::new(names, notation, tables)))
    }
}

pub(crate) struct MatrixGame;

impl Game for MatrixGame {
    type Params = Params;
    type Solution = Solution;

    const NAME: &str = "matrix";
    const FAMILY: &str = super::FAMILY;
    const KEEPS_TITLE: bool = true;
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
        Example {
            name: "prisoners-dilemma",
            about: "Each does better by defecting, and both do worse for it",
            arguments: &[
                "title=Prisoner's dilemma",
                "payoffs=[[3, 0], [5, 1]]",
                "column_payoffs=[[3, 5], [0, 1]]",
                "rows=cooperate,defect",
                "columns=cooperate,defect",
            ],
        },
        Example {
            name: "chicken",
            about: "Daring pays only if the other yields; a signal helps both",
            arguments: &[
                "title=Chicken",
                "payoffs=[[6, 2], [7, 0]]",
                "column_payoffs=[[6, 7], [2, 0]]",
                "rows=yield,dare",
                "columns=yield,dare",
                "correlated=true",
            ],
        },
        Example {
            name: "battle-of-the-sexes",
            about: "Both want to meet, and each prefers another place",
            arguments: &[
                "title=Battle of the sexes",
                "payoffs=[[3, 0], [0, 2]]",
                "column_payoffs=[[2, 0], [0, 3]]",
                "rows=opera,football",
                "columns=opera,football",
            ],
        },
        Example {
            name: "stag-hunt",
            about: "The stag pays more and the hare is safer, with the logit branch",
            arguments: &[
                "title=Stag hunt",
                "payoffs=[[4, 0], [3, 3]]",
                "column_payoffs=[[4, 3], [0, 3]]",
                "rows=stag,hare",
                "columns=stag,hare",
                "lambda=2",
            ],
        },
        Example {
            name: "rock-paper-scissors",
            about: "Each strategy beats one other and loses to one",
            arguments: &[
                "title=Rock, paper, scissors",
                "payoffs=[[0, -1, 1], [1, 0, -1], [-1, 1, 0]]",
                "rows=rock,paper,scissors",
                "columns=rock,paper,scissors",
            ],
        },
        Example {
            name: "hawk-dove-retaliator",
            about: "One population under replicator dynamics, drawn in a triangle",
            arguments: &[
                "title=Hawk, dove, retaliator",
                "payoffs=[[-1, 2, -1], [0, 1, 0.9], [-1, 1.1, 1]]",
                "column_payoffs=[[-1, 0, -1], [2, 1, 1.1], [-1, 0.9, 1]]",
                "rows=hawk,dove,retaliator",
                "columns=hawk,dove,retaliator",
                "dynamics={kind = replicator, start = [0.6, 0.05, 0.35], time = 30}",
            ],
        },
        Example {
            name: "shapley-cycle",
            about: "Fictitious play that never settles",
            arguments: &[
                "title=Shapley's game",
                "payoffs=[[1, 0, 0], [0, 1, 0], [0, 0, 1]]",
                "column_payoffs=[[0, 1, 0], [0, 0, 1], [1, 0, 0]]",
                "dynamics={kind = fictitious-play, rounds = 10000}",
            ],
        },
        Example {
            name: "unequal-pennies",
            about: "The logit precision that best explains 200 made-up choices",
            arguments: &[
                "title=Unequal pennies",
                "payoffs=[[9, 0], [0, 1]]",
                "column_payoffs=[[0, 1], [1, 0]]",
                "rows=heads,tails",
                "columns=heads,tails",
                "observed=[[70, 30], [28, 72]]",
            ],
        },
    ];

    fn from_table(table: Table<'_>) -> Result<Fields, Error> {
        formats::tables::matrix_fields(table)
    }

    fn export(
        params: Params,
        format: FileFormat,
        others: &Fields,
        notes: &mut Vec<String>,
        context: &Context,
    ) -> Result<Vec<u8>, Error> {
        params.into_given()?.export(Self::NAME, format, others, notes, context)
    }

    fn solve(params: Params, context: &Context) -> Result<Solution, Error> {
        let switches = params.switches();
        params.into_given()?.solve(switches, context)
    }

    fn answer(solution: &Solution) -> Vec<(&'static str, Value)> {
        solution.answer()
    }

    fn report(solution: &Solution) -> Report {
        solution.report()
    }
}
