//! The game `tree`: games in extensive form.

mod analysis;
mod answer;
mod behaviour;
mod builder;
mod efg;
mod export;
mod families;
mod nested;
mod params;
mod piece;
mod poker;
mod presets;
mod pure;
mod reduced;
mod report;
mod strategic_form;
mod structure;
mod tree;

use saddlepoint_math::Context;
use saddlepoint_report::{Report, Value};

use crate::game::{Example, Game};
use crate::input::{Fields, Node};
use crate::{Error, FileFormat};
use analysis::Analysis;
use params::Params;

pub(crate) struct TreeGame;

impl Game for TreeGame {
    type Params = Params;
    type Solution = Analysis;

    const NAME: &str = "tree";
    const FAMILY: &str = "trees";
    const KEEPS_TITLE: bool = true;
    const IS_NESTED: bool = true;
    const EXAMPLES: &[Example] = &[
        Example {
            name: "entry",
            about: "An incumbent's threat to fight is not credible",
            arguments: &["preset=entry"],
        },
        Example {
            name: "outside-option",
            about: "A may stay at home, or go out and play the battle of the sexes",
            arguments: &[
                "players=[A, B]",
                "root={player = A, moves = {home = [2, 2], out = {player = A, moves = {\
                 opera = {player = B, set = guess, moves = {opera = [3, 1], match = [0, 0]}}, \
                 match = {player = B, set = guess, moves = {opera = [0, 0], match = [1, 3]}}}}}}",
            ],
        },
        Example {
            name: "centipede",
            about: "The pot doubles with each pass, yet A takes it at once",
            arguments: &["preset=centipede"],
        },
        Example {
            name: "beer-quiche",
            about: "A's breakfast may signal that A is strong",
            arguments: &["preset=beer-quiche"],
        },
        Example {
            name: "kuhn",
            about: "Poker with three cards, in which both players bluff",
            arguments: &["preset=kuhn"],
        },
        Example { name: "leduc", about: "Poker with six cards and two rounds", arguments: &["preset=leduc"] },
    ];

    fn read(description: &Node) -> Result<Params, Error> {
        Params::read(description)
    }

    fn export(
        params: Params,
        format: FileFormat,
        given: &Fields,
        notes: &mut Vec<String>,
        context: &Context,
    ) -> Result<Vec<u8>, Error> {
        let (tree, changes) = params.into_tree(context)?;
        notes.extend(changes);
        export::write(&tree, format, given, notes, context)
    }

    fn solve(params: Params, context: &Context) -> Result<Analysis, Error> {
        let switches = params.switches();
        let (tree, notes) = params.into_tree(context)?;
        Analysis::new(tree, notes, &switches, context)
    }

    fn answer(analysis: &Analysis) -> Vec<(&'static str, Value)> {
        analysis.answer()
    }

    fn report(analysis: &Analysis) -> Report {
        report::report(analysis)
    }
}
