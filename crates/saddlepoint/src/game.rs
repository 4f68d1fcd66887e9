//! What a game must provide to be in the registry.

use saddlepoint_math::Context;
use saddlepoint_report::{Report, Value};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::input::{Fields, Kind, Node};
use crate::table::Table;
use crate::{Error, FileFormat, output};

/// From a game and the moves so far, the turn that they lead to.
pub(crate) type Turn<P> = fn(P, &[Vec<usize>], &Context) -> Result<Value, Error>;

/// A kind of game. The doc comments of its `Params` are its help, so they are written for users.
pub(crate) trait Game: 'static {
    /// The description, which must refuse unknown keys.
    type Params: DeserializeOwned + JsonSchema;
    /// All that the answer and the report need, the game itself included.
    type Solution: Send + Sync + 'static;

    const NAME: &str;
    const FAMILY: &str;
    /// At least one. The conformance test solves and renders them all.
    const EXAMPLES: &[Example];
    /// Whether its tables hold names, so that numbers cannot tell what parts their cells.
    const READS_NAMES: bool = false;
    /// Whether its description has maps within maps, which a file shows better than a form.
    const IS_NESTED: bool = false;
    /// Whether `title` is among its `Params`, as its own file formats hold one. If not, the registry adds the key.
    const KEEPS_TITLE: bool = false;
    /// For a game that can be played move by move: see [`Description::turn`](crate::Description::turn).
    const TURN: Option<Turn<Self::Params>> = None;

    /// The typed parameters. A game may take a part that is too large to copy straight from the `description`.
    fn read(description: &Node) -> Result<Self::Params, Error> {
        description.read()
    }

    /// The parameters that a table stands for, if the game can be given as one.
    fn from_table(_table: Table<'_>) -> Result<Fields, Error> {
        let message = format!("the game `{}` cannot be read from a table", Self::NAME);
        Err(Error::input(message, "describe it in a TOML or JSON file"))
    }

    /// The game as a file. `given` is the parameters as they were written.
    fn export(
        _params: Self::Params,
        format: FileFormat,
        given: &Fields,
        _notes: &mut Vec<String>,
        _context: &Context,
    ) -> Result<Vec<u8>, Error> {
        let mut fields = Fields::default();
        fields.set("game", Kind::Text(Self::NAME.to_owned()));
        fields.override_with(given.clone());
        match format {
            FileFormat::Toml => Ok(output::toml(&fields).into_bytes()),
            FileFormat::Json => Ok(output::json(&fields).into_bytes()),
            _ => {
                let message =
                    format!("the game `{}` cannot be written as .{}", Self::NAME, format.extension());
                Err(Error::input(message, "write it as .toml or .json"))
            }
        }
    }

    fn solve(params: Self::Params, context: &Context) -> Result<Self::Solution, Error>;

    /// The keys of the JSON answer.
    fn answer(solution: &Self::Solution) -> Vec<(&'static str, Value)>;

    fn report(solution: &Self::Solution) -> Report;
}

/// A small game that ships with saddlepoint.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Example {
    /// Its name, which `saddlepoint solve` takes in place of a file.
    pub name: &'static str,
    /// What it shows, in a line.
    pub about: &'static str,
    /// Its parameters, as `key=value` arguments.
    pub arguments: &'static [&'static str],
}

/// A solved game.
pub struct Solved {
    outputs: Box<dyn Outputs>,
    /// In place of the report's own.
    title: Option<String>,
}

trait Outputs: Send + Sync {
    fn answer(&self) -> Value;
    fn report(&self) -> Report;
}

struct SolutionOf<G: Game>(G::Solution);

impl<G: Game> Outputs for SolutionOf<G> {
    fn answer(&self) -> Value {
        Value::map(G::answer(&self.0))
    }

    fn report(&self) -> Report {
        G::report(&self.0)
    }
}

impl Solved {
    pub(crate) fn new<G: Game>(solution: G::Solution, title: Option<String>) -> Self {
        Self { outputs: Box::new(SolutionOf::<G>(solution)), title }
    }

    /// The whole answer, for programs.
    pub fn answer(&self) -> Value {
        self.outputs.answer()
    }

    /// The answer and the way to it, for people.
    pub fn report(&self) -> Report {
        self.title.as_deref().into_iter().fold(self.outputs.report(), Report::with_title)
    }
}
