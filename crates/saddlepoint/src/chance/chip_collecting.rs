//! The game `chip-collecting`: one coin shares out two amounts each round.

use foldhash::HashSet;
use saddlepoint_math::{Context, Rational};
use saddlepoint_report::{Cell, Diagram, Report, Text, Tone, Value, text};
use schemars::JsonSchema;
use serde::Deserialize;

use super::process::{self, Explored, Next, Run, afford_chain};
use crate::Error;
use crate::budget::blame;
use crate::game::{Example, Game};
use crate::input::Number;
use crate::wording::grouped;

/// The cells along each side of the picture.
const SIDE: usize = 41;

/// Each round a coin gives one player `a` chips and the other `b`, until one of them holds the right number.
///
/// In the modular game a player wins on holding a multiple of `n` after a round, and in the plain game on holding at
/// least `n`. If both do in one round, Alice wins.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Params {
    /// The smaller amount, with 0 < a < b < n.
    a: i32,
    /// The larger amount.
    b: i32,
    /// The modulus, or the target.
    n: i32,
    /// Whether the game is the modular one. Default: true.
    modulo: Option<bool>,
    /// The chance that Alice takes `a` and Bob `b`, above 0 and below 1. Default: 1/2.
    p: Option<Number>,
    /// The distribution of the duration is given up to this many rounds. Default: 20.
    horizon: Option<usize>,
}

pub(crate) struct Solution {
    amounts: [usize; 3],
    p: Rational,
    run: Run,
    /// In the modular game.
    reachable: Option<usize>,
    /// The width of a cell, and the board.
    board: (usize, Vec<Vec<Cell>>),
}

pub(crate) struct ChipCollecting;

impl Game for ChipCollecting {
    type Params = Params;
    type Solution = Solution;

    const NAME: &str = "chip-collecting";
    const FAMILY: &str = super::FAMILY;
    const EXAMPLES: &[Example] = &[Example {
        name: "chips-modulo-eleven",
        about: "Two or five chips a round, until a multiple of 11",
        arguments: &["a=2", "b=5", "n=11", "horizon=12"],
    }];

    fn solve(Params { a, b, n, modulo, p, horizon }: Params, context: &Context) -> Result<Solution, Error> {
        if !(0 < a && a < b && b < n) {
            return Err(Error::input(
                format!("a = {a}, b = {b} and n = {n} do not satisfy 0 < a < b < n"),
                "give three rising numbers from 1",
            ));
        }
        let ([a, b, n], p, is_modular) =
            ([a, b, n].map(|number| number as usize), super::bias(p)?, modulo != Some(false));
        let rounds = 2.0 * n as f64 / (a + b) as f64 + 1.0;
        let (states, length) = if is_modular {
            ((n as f64).powi(2), (n as f64).powi(2))
        } else {
            (rounds * rounds / 3.0, rounds)
        };
        afford_chain(states, length * (p.bits() - 2) as f64, context).map_err(blame("n"))?;
        // Play never goes on from a win, so (0, 0) as a state is the start alone.
        let mut wins = HashSet::default();
        let round = |&[alice, bob]: &[usize; 2]| {
            let land = |(chips, chance): ([usize; 2], Rational)| {
                let chips = chips.map(|held| if is_modular { held % n } else { held.min(n) });
                let winner = chips.iter().position(|held| held % n == 0);
                wins.extend(winner.map(|winner| (chips, winner)));
                (winner.map_or(Next::State(chips), Next::End), chance)
            };
            [([alice + a, bob + b], p.clone()), ([alice + b, bob + a], Rational::ONE - &p)].map(land).into()
        };
        let explored = Explored::new(2, [0, 0], round, context)?;
        let run = explored.run(process::horizon(horizon)?, context)?;

        let size = n + usize::from(!is_modular);
        let (width, side) = (size.div_ceil(SIDE), size.div_ceil(size.div_ceil(SIDE)));
        let mut visits = vec![vec![None; side]; side];
        for (index, [alice, bob]) in explored.states.iter().enumerate().skip(usize::from(is_modular)) {
            *visits[alice / width][bob / width].get_or_insert(0.0) += run.course.rough_visits(2 + index);
        }
        let most =
            visits.iter().flatten().flatten().fold(f64::MIN_POSITIVE, |most, &visits| most.max(visits));
        let cell =
            |visits: &Option<f64>| visits.map_or(Cell::Blank, |visits| Cell::Shade((visits / most).sqrt()));
        let mut board = Vec::from_iter(visits.iter().map(|column| Vec::from_iter(column.iter().map(cell))));
        for winner in [1, 0] {
            wins.iter().filter(|win| win.1 == winner).for_each(|([alice, bob], _)| {
                board[alice / width][bob / width] = Cell::Solid(Tone::Series(1 + winner))
            });
        }
        let reachable = is_modular.then(|| explored.states.len() - 1 + wins.len());
        Ok(Solution { amounts: [a, b, n], p, run, reachable, board: (width, board) })
    }

    fn answer(Solution { run, reachable, .. }: &Solution) -> Vec<(&'static str, Value)> {
        run.keys()
            .into_iter()
            .chain([("win", Value::list(&run.chances(2)))])
            .chain(reachable.map(|count| ("reachable", count.into())))
            .collect()
    }

    fn report(
        Solution { amounts: [a, b, n], p, run, reachable, board: (width, board) }: &Solution,
    ) -> Report {
        let wins = Vec::from_iter(run.chances(2).iter().map(|chance| Text::with_decimal(chance).strong()));
        let mut report = Report::new(
            "Chip collecting",
            text![
                "Alice wins with chance ",
                &wins[0],
                ", and Bob with ",
                &wins[1],
                ". ",
                run.length("rounds")
            ],
        );
        let goal = if reachable.is_some() { "a multiple of" } else { "at least" };
        report.section("Rules").paragraph(text![
            "With chance ",
            p,
            format!(
                " Alice takes {a} and Bob {b}; otherwise Alice takes {b} and Bob {a}. The first to hold \
                 {goal} {n} wins, and a tie goes to Alice."
            )
        ]);
        let section = report.section("The board");
        if let Some(count) = reachable {
            section.paragraph(text![format!(
                "Play can land on {} of the {} positions modulo {n}.",
                grouped(count),
                grouped(n * n)
            )]);
        }
        let [alice, bob] = if reachable.is_some() { ["left", "bottom"] } else { ["right", "top"] };
        let caption = text![format!(
            "Deeper cells are visited more, and blank ones never. Solid cells are wins: Alice's on the \
             {alice} edge, and Bob's on the {bob}."
        )];
        section.diagram(Diagram::heat_map(
            caption,
            ["Alice's chips", "Bob's chips"].map(Text::from),
            *width,
            board.clone(),
        ));
        run.report(&mut report, "rounds");
        report
    }
}
