//! The game `normal`: any number of players, and a payoff for each in every profile.

use saddlepoint_math::{Context, Matrix};
use saddlepoint_report::{Report, Value};

use super::analysis::Analysis;
use super::labels::{MAX_PLAYERS, checked, letter};
use super::payoffs::{Names, StrategicGame};
use super::switches::params_with_switches;
use super::{formats, report};
use crate::error::Step;
use crate::game::{Example, Game};
use crate::input::{Fields, Label, NestedNumbers};
use crate::table::Table;
use crate::wording::count;
use crate::{Error, FileFormat};

params_with_switches! {
    /// A game in strategic form, for 1 to 26 players.
    ///
    /// Each player picks one action, all at once. The answer has the pure equilibria, iterated dominance, Pareto
    /// optima, security levels and one mixed equilibrium. A game of two players is answered as `matrix` is.
    struct Params {
        /// Lists nested once for each player's action, around the list of all players' payoffs.
        payoffs: NestedNumbers,
        /// A list of labels for each player. Default: A1, A2, …; B1, B2, …
        actions: Option<Vec<Vec<Label>>>,
    }
}

impl Params {
    pub(super) fn into_game(self) -> Result<StrategicGame, Error> {
        let notation = self.payoffs.notation();
        let (mut sizes, entries) = self.payoffs.into_parts();
        let players = sizes.len().saturating_sub(1);
        let paid = sizes.pop().unwrap_or(0);
        if !(1..=MAX_PLAYERS).contains(&players) || paid != players {
            let message = format!(
                "the nesting is that of {}, and each cell has {}",
                count(players, "player"),
                count(paid, "payoff")
            );
            let remedy = format!(
                "for N players, 1 to {MAX_PLAYERS}, nest N lists around N payoffs, as in [[[3, 3], [0, 5]], [[5, 0], [1, 1]]]"
            );
            return Err(Error::input(message, remedy).of("payoffs"));
        }
        if let Some(lists) = self.actions.as_ref().filter(|lists| lists.len() != players) {
            let message =
                format!("there are {}, for {}", count(lists.len(), "list"), count(players, "player"));
            return Err(Error::input(message, "give each player one list of labels").of("actions"));
        }
        let mut given = self.actions.into_iter().flatten();
        let labels = |(player, &size): (usize, &usize)| {
            checked(given.next(), size, "action", |i| format!("{}{}", letter(player), i + 1))
                .map_err(|error| error.inside(Step::Index(player)).of("actions"))
        };
        let names = Names {
            title: self.title,
            players: checked(self.players, players, "player", letter).map_err(|error| error.of("players"))?,
            strategies: sizes.iter().enumerate().map(labels).collect::<Result<_, _>>()?,
        };
        let table = |player: usize| {
            let payoffs: Vec<_> = entries.iter().skip(player).step_by(players).cloned().collect();
            Matrix::new(sizes[0], payoffs.len() / sizes[0], payoffs)
        };
        Ok(StrategicGame::new(names, notation, (0..players).map(table).collect()))
    }
}

pub(crate) struct NormalGame;

impl Game for NormalGame {
    type Params = Params;
    type Solution = Analysis;

    const NAME: &str = "normal";
    const FAMILY: &str = super::FAMILY;
    const EXAMPLES: &[Example] = &[
        Example {
            name: "pennies-in-a-ring",
            about: "A wants to match B, B to match C, and C to differ from A",
            arguments: &[
                "payoffs=[[[[1, 3, 0], [1, 0, 1]], [[0, 0, 0], [0, 1, 1]]], [[[0, 3, 2], [0, 0, 0]], [[2, 0, 2], [2, 1, 0]]]]",
                "actions=[[heads, tails], [heads, tails], [heads, tails]]",
            ],
        },
        Example {
            name: "public-goods",
            about: "Three players each give 1 or keep it; a gift is worth 0.6 to everyone",
            arguments: &[
                "payoffs=[[[[1.8, 1.8, 1.8], [1.2, 1.2, 2.2]], [[1.2, 2.2, 1.2], [0.6, 1.6, 1.6]]], \
                 [[[2.2, 1.2, 1.2], [1.6, 0.6, 1.6]], [[1.6, 1.6, 0.6], [1, 1, 1]]]]",
                "actions=[[give, keep], [give, keep], [give, keep]]",
            ],
        },
    ];

    fn from_table(table: Table<'_>) -> Result<Fields, Error> {
        formats::tables::normal_fields(table)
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
