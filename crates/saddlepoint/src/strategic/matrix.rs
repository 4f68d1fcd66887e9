//! The game `matrix`: two players and a table.

use saddlepoint_math::Context;
use saddlepoint_report::{Report, Value};

use super::analysis::Analysis;
use super::labels::{checked, letter};
use super::payoffs::{Names, StrategicGame};
use super::switches::params_with_switches;
use super::{formats, report};
use crate::game::{Example, Game};
use crate::input::{Fields, Label, NumberTable};
use crate::table::Table;
use crate::{Error, FileFormat};

params_with_switches! {
    /// A game of two players, given by a table of payoffs.
    ///
    /// One player picks a row and the other a column, at the same time. With one table the game is zero-sum, and the
    /// answer has the lower and upper value, every saddle point, the value and optimal mixes. With a table for each
    /// player it has every Nash equilibrium. All of it is exact.
    struct Params {
        /// The row player's payoffs, a list of rows. A number is an integer, a decimal or a fraction.
        payoffs: NumberTable,
        /// The column player's payoffs, in the same layout. Default: the negatives of `payoffs`.
        column_payoffs: Option<NumberTable>,
        /// A label for each row. Default: A1, A2, …
        rows: Option<Vec<Label>>,
        /// A label for each column. Default: B1, B2, …
        columns: Option<Vec<Label>>,
    }
}

impl Params {
    pub(super) fn into_game(self) -> Result<StrategicGame, Error> {
        let notation = self.payoffs.notation(self.column_payoffs.as_ref());
        let mut tables = vec![self.payoffs.into_matrix().map_err(|error| error.of("payoffs"))?];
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
            players: checked(self.players, 2, "player", letter).map_err(|error| error.of("players"))?,
            strategies: vec![
                checked(self.rows, m, "row", |i| format!("A{}", i + 1)).map_err(|error| error.of("rows"))?,
                checked(self.columns, n, "column", |j| format!("B{}", j + 1))
                    .map_err(|error| error.of("columns"))?,
            ],
        };
        Ok(StrategicGame::new(names, notation, tables))
    }
}

pub(crate) struct MatrixGame;

impl Game for MatrixGame {
    type Params = Params;
    type Solution = Analysis;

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
    ];

    fn from_table(table: Table<'_>) -> Result<Fields, Error> {
        formats::tables::matrix_fields(table)
    }

    fn export(
        params: Params,
        format: FileFormat,
        others: &Fields,
        notes: &mut Vec<String>,
    ) -> Result<Vec<u8>, Error> {
        formats::write(&params.into_game()?, format, others, notes)
    }

    fn solve(params: Params, context: &Context) -> Result<Analysis, Error> {
        let switches = params.switches();
        Analysis::new(params.into_game()?, switches, context)
    }

    fn answer(analysis: &Analysis) -> Vec<(&'static str, Value)> {
        analysis.answer()
    }

    fn report(analysis: &Analysis) -> Report {
        report::report(analysis)
    }
}
