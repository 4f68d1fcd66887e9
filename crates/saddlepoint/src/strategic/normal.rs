//! The game `normal`: any number of players, and a payoff for each in every profile.

use saddlepoint_math::{Context, Matrix};
use saddlepoint_report::{Report, Value};

use super::formats;
use super::given::{Given, Solution, missing_payoffs};
use super::labels::{self, checked, letter};
use super::nested::Nested;
use super::payoffs::{Names, StrategicGame};
use super::switches::params_with_switches;
use crate::error::Step;
use crate::game::{Example, Game};
use crate::input::limits::MAX_PLAYERS;
use crate::input::{Fields, NestedNumbers};
use crate::table::Table;
use crate::wording::count;
use crate::{Error, FileFormat};

params_with_switches! {
    /// A game in strategic form, for any number of players, given by a table or by formula.
    ///
    /// Each player picks one action, all at once. The answer has the pure equilibria, iterated dominance, Pareto
    /// optima, security levels and one mixed equilibrium. A game of two players is answered as `matrix` is.
    struct Params {
        /// Lists nested once for each player's action, around the list of all players' payoffs.
        payoffs: Option<NestedNumbers>,
        /// A list of labels for each player. Default: A1, A2, …; B1, B2, … With `formula`: the numbers to choose from, as
        /// a list or as {min = 0, max = 10, increment = 2}; or a list of one such range for each player.
        #[schemars(title = "lists of labels, or ranges")]
        actions: Option<Nested<true>>,
    }
}

impl Params {
    pub(super) fn into_given(mut self) -> Result<Given, Error> {
        if let Some(written) = self.written()? {
            return written.checked().map(Given::Formula);
        }
        let payoffs = self.payoffs.ok_or_else(missing_payoffs)?;
        let notation = payoffs.notation();
        let (mut sizes, entries) = payoffs.into_parts();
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
        let lists = self.actions.map(|lists| lists.for_each_player(players, "list", |_, list| list.labels()));
        let mut given = lists.transpose().map_err(|error| error.of("actions"))?.into_iter().flatten();
        let labels = |(player, &size): (usize, &usize)| {
            checked(given.next(), size, "action", |i| format!("{}{}", letter(player), i + 1))
                .map_err(|error| error.inside(Step::Index(player)).of("actions"))
        };
        let names = Names {
            title: self.title,
            players: labels::players(self.players, players)?,
            strategies: sizes.iter().enumerate().map(labels).collect::<Result<_, _>>()?,
        };
        let table = |player: usize| {
            let payoffs: Vec<_> = entries.iter().skip(player).step_by(players).cloned().collect();
            Matrix::new(sizes[0], payoffs.len() / sizes[0], payoffs)
        };
        Ok(Given::Table(StrategicGame::new(names, notation, (0..players).map(table).collect())))
    }
}

pub(crate) struct NormalGame;

impl Game for NormalGame {
    type Params = Params;
    type Solution = Solution;

    const NAME: &str = "normal";
    const FAMILY: &str = super::FAMILY;
    const KEEPS_TITLE: bool = true;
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
        Example {
            name: "travellers-dilemma",
            about: "Both get the lower of two claims, with a reward for making it",
            arguments: &[
                "title=Traveller's dilemma",
                "actions={min = 180, max = 300}",
                "parameters={reward = 5}",
                "formula=min(all.x) + if(x < other.x, reward, if(x > other.x, -reward, 0))",
                "weak_dominance=pure",
            ],
        },
        Example {
            name: "cournot",
            about: "Two firms with different costs choose quantities",
            arguments: &[
                "title=Cournot duopoly",
                "actions=[{min = 0, max = 20}, {min = 0, max = 15, increment = 3/2}]",
                "parameters={a = 30, c1 = 3, c2 = 9}",
                "formula=[x1 * (max(0, a - x1 - x2) - c1), x2 * (max(0, a - x1 - x2) - c2)]",
            ],
        },
        Example {
            name: "bertrand",
            about: "Three firms choose prices, and the cheapest share the market",
            arguments: &[
                "title=Bertrand competition",
                "players=3",
                "actions={min = 0, max = 10}",
                "parameters={cost = 2}",
                "formula=if(x == min(all.x), (x - cost) * (12 - x) / count(all.x, x), 0)",
                "one_equilibrium=false",
            ],
        },
        Example {
            name: "threshold-public-goods",
            about: "Forty players give up to 20, and all win a prize if the gifts reach a goal",
            arguments: &[
                "title=Public goods with a threshold",
                "players=40",
                "actions={min = 0, max = 20}",
                "parameters={goal = 200, prize = 12}",
                "formula=20 - x + if(sum(all.x) >= goal, prize, 0)",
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
