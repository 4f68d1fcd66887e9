//! The game `consecutive-numbers`: learning your own number from silence.

mod report;
mod story;
mod talk;

use saddlepoint_math::{Context, Matrix, Rational};
use saddlepoint_report::{Report, Value};
use schemars::JsonSchema;
use serde::Deserialize;
use story::Part;

use crate::Error;
use crate::budget::{afford, blame, roughly};
use crate::error::Step;
use crate::game::{Example, Game};
use crate::graph::{self, Graph};
use crate::input::{Fields, Number, out_of_range, refuse_given};
use crate::table::Table;

const MAX_PLAYERS: usize = 64;
/// The unbounded line is drawn this far past the true world, if that is near its start.
const DRAWN: i64 = 12;

/// Each player sees every number but their own, and announces it once they are sure of it.
///
/// The possible worlds are two consecutive positive integers, the ends of one of some `edges`, or a list of `worlds`.
/// With the true `numbers` the answer is the step at which each player speaks, and the report tells why. Without them
/// it is a count over all worlds.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Params {
    /// The true world: each player's own number.
    #[schemars(title = "list of integers")]
    numbers: Option<Vec<Number>>,
    /// A bound on the consecutive numbers. Default: none.
    #[schemars(title = "integer")]
    largest: Option<Number>,
    /// Pairs of different integers. Two players hold the ends of one.
    #[schemars(title = "list of pairs of integers")]
    edges: Option<Vec<Vec<i64>>>,
    /// In place of `edges`: path:7, cycle:7, complete:5, bipartite:3x4, grid:4x5 or petersen, on the numbers 0, 1, …
    graph: Option<String>,
    /// Whether the first player always holds the first end of an edge. Default: false.
    directed: Option<bool>,
    /// Every possible world, as one integer for each player.
    worlds: Option<Vec<Vec<i64>>>,
    /// Whether every step is everyone's turn, or the players take turns. Default: simultaneous.
    turns: Option<Turns>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Turns {
    Simultaneous,
    Alternate,
}

/// The distinct worlds in ascending order, and each player's step in each, or 0 for never.
struct Survey {
    worlds: Matrix<i64>,
    steps: Matrix<usize>,
}

pub(crate) struct Solution {
    alternates: bool,
    /// Of an unbounded line, only its start.
    survey: Survey,
    is_whole: bool,
    story: Option<Vec<Part>>,
}

impl Survey {
    /// `entries` are the worlds one after another.
    fn new(entries: &[i64], players: usize, alternates: bool, context: &Context) -> Result<Self, Error> {
        let mut worlds = Vec::from_iter(entries.chunks(players));
        worlds.sort_unstable();
        worlds.dedup();
        let worlds = Matrix::new(worlds.len(), players, worlds.concat());
        Ok(Self { steps: talk::steps(&worlds, alternates, context)?, worlds })
    }

    /// The number of worlds in which `holds` is true of every player's step.
    fn count(&self, holds: fn(&usize) -> bool) -> usize {
        (0..self.steps.rows()).filter(|&world| self.steps.row(world).iter().all(holds)).count()
    }

    fn last_step(&self) -> usize {
        self.steps.entries().iter().copied().max().unwrap_or(0)
    }
}

fn afford_worlds(count: f64, players: usize, context: &Context) -> Result<(), Error> {
    let entries = count * players as f64;
    afford(
        || format!("there are {} worlds", roughly(count)),
        entries * (80 + 4 * players) as f64,
        entries * 1e-7,
        context,
    )
}

fn line(largest: i64) -> Vec<i64> {
    (1..largest).flat_map(|lower| [lower, lower + 1, lower + 1, lower]).collect()
}

/// The worlds one after another, and the number of players.
fn listed(worlds: &[Vec<i64>]) -> Result<(Vec<i64>, usize), Error> {
    let players = worlds.first().map_or(0, Vec::len);
    if !(2..=MAX_PLAYERS).contains(&players) {
        return Err(Error::input(
            "this gives no world of 2 to 64 players",
            "list some, as in [[1, 2], [2, 3]]",
        ));
    }
    if let Some(index) = worlds.iter().position(|world| world.len() != players) {
        return Err(Error::input(format!("this is not {players} integers"), "correct it, or leave it out")
            .inside(Step::Index(index)));
    }
    Ok((worlds.concat(), players))
}

/// The worlds one after another in which two players hold the ends of an edge.
fn of_edges(edges: impl IntoIterator<Item = Vec<i64>>, is_directed: bool) -> Result<Vec<i64>, Error> {
    let mut entries = Vec::new();
    for (index, edge) in edges.into_iter().enumerate() {
        let [from, to] = graph::ends(edge, |end| end).map_err(|error| error.inside(Step::Index(index)))?;
        entries.extend(&[from, to, to, from][..if is_directed { 2 } else { 4 }]);
    }
    if entries.is_empty() {
        return Err(Error::input("there is no edge", "give pairs of integers, as in [[1, 2], [2, 3]]"));
    }
    Ok(entries)
}

pub(crate) struct ConsecutiveNumbers;

impl Game for ConsecutiveNumbers {
    type Params = Params;
    type Solution = Solution;

    const NAME: &str = "consecutive-numbers";
    const FAMILY: &str = super::FAMILY;
    const READS_NAMES: bool = true;
    const EXAMPLES: &[Example] = &[
        Example {
            name: "foreheads",
            about: "After three silent steps, one player knows",
            arguments: &["numbers=4,5"],
        },
        Example {
            name: "muddy-children",
            about: "Two of three children are muddy, and all know that some child is",
            arguments: &[
                "worlds=[[0,0,1], [0,1,0], [0,1,1], [1,0,0], [1,0,1], [1,1,0], [1,1,1]]",
                "numbers=1,1,0",
            ],
        },
        Example {
            name: "foreheads-on-a-graph",
            about: "On a cycle nobody ever learns",
            arguments: &["edges=[[1,2], [2,3], [3,1], [3,4], [4,5], [5,6], [4,7]]"],
        },
    ];

    fn from_table(table: Table<'_>) -> Result<Fields, Error> {
        graph::edge_fields(table)
    }

    fn solve(
        Params { numbers, largest, edges, graph, directed, worlds, turns }: Params,
        context: &Context,
    ) -> Result<Solution, Error> {
        let is_directed = directed == Some(true);
        let named = Graph::named(graph.as_deref(), edges.is_some(), is_directed)?;
        let sources = [("edges", edges.is_some()), ("graph", named.is_some()), ("worlds", worlds.is_some())];
        let key = sources.into_iter().find(|&(_, is_given)| is_given).map_or("largest", |(key, _)| key);
        refuse_given(&[("directed", is_directed && edges.is_none())], "without `edges`")?;
        let unused = [("worlds", worlds.is_some()), ("largest", largest.is_some())];
        refuse_given(
            &unused.map(|(other, is_given)| (other, is_given && other != key)),
            &format!("with `{key}`"),
        )?;
        let (alternates, largest) = (turns == Some(Turns::Alternate), largest.map(|largest| largest.0));
        let numbers = numbers.map(|numbers| Vec::from_iter(numbers.into_iter().map(|number| number.0)));
        let impossible = |remedy: &str| Error::input("this is not a possible world", remedy).of("numbers");
        let (entries, players) = if let Some(edges) = edges {
            (of_edges(edges, is_directed).map_err(|error| error.of(key))?, 2)
        } else if let Some(named) = named {
            let edges = named.edges.iter().map(|(ends, _)| ends.map(|end| end as i64).to_vec());
            (of_edges(edges, false).map_err(|error| error.of(key))?, 2)
        } else if let Some(worlds) = worlds {
            listed(&worlds).map_err(|error| error.of(key))?
        } else {
            if let Some(largest) =
                largest.as_ref().filter(|&largest| !largest.is_integer() || *largest < 2.into())
            {
                return Err(out_of_range(largest, "a whole number from 2").of("largest"));
            }
            let is_allowed = |number: &Rational| {
                number.is_integer()
                    && number.is_positive()
                    && largest.as_ref().is_none_or(|largest| number <= largest)
            };
            match (numbers.as_deref(), &largest) {
                (None, None) => {
                    return Err(Error::input(
                        "`numbers` is missing, and the worlds are infinitely many",
                        "give numbers=4,5, or a bound in `largest`",
                    ));
                }
                (Some(given), _) if !matches!(given, [a, b] if is_allowed(a) && is_allowed(b) && (a - b).abs() == Rational::ONE) =>
                {
                    return Err(impossible("give two consecutive integers, from 1 and up to any `largest`"));
                }
                // What the top end tells arrives too late to matter.
                (Some(given), _)
                    if largest.as_ref().is_none_or(|largest| {
                        *largest > (&given[0] + &given[1]) + Rational::from(2 * DRAWN)
                    }) =>
                {
                    let end =
                        given[0].to_i64().filter(|&number| number < DRAWN).map_or(0, |number| number + 3);
                    let (worlds, story) = (line(end), Some(story::unbounded(given, alternates)));
                    let steps = worlds.chunks(2).flat_map(|world| {
                        story::unbounded_steps(&[world[0].into(), world[1].into()], alternates)
                    });
                    let steps = Matrix::new(
                        worlds.len() / 2,
                        2,
                        steps.flatten().map(|step| step.to_f64() as usize).collect(),
                    );
                    return Ok(Solution {
                        alternates,
                        survey: Survey { worlds: Matrix::new(steps.rows(), 2, worlds), steps },
                        is_whole: false,
                        story,
                    });
                }
                (_, largest) => {
                    let largest = largest.as_ref().map_or(0.0, Rational::to_f64);
                    afford_worlds(2.0 * largest - 2.0, 2, context).map_err(blame(key))?;
                    (line(largest as i64), 2)
                }
            }
        };
        afford_worlds((entries.len() / players) as f64, players, context).map_err(blame(key))?;
        let truth = numbers.map(|numbers| {
            let world: Option<Vec<i64>> = numbers.iter().map(Rational::to_i64).collect();
            world
                .filter(|world| entries.chunks(players).any(|other| other == world))
                .ok_or_else(|| impossible(&format!("give one of the worlds that `{key}` allows")))
        });
        let (truth, survey) = (truth.transpose()?, Survey::new(&entries, players, alternates, context)?);
        let truth = truth
            .and_then(|truth| (0..survey.worlds.rows()).find(|&world| survey.worlds.row(world) == truth));
        Ok(Solution {
            alternates,
            story: truth.map(|truth| story::among(&survey.worlds, &survey.steps, truth)),
            survey,
            is_whole: true,
        })
    }

    fn answer(Solution { survey, story, .. }: &Solution) -> Vec<(&'static str, Value)> {
        let Some(parts) = story else {
            return vec![
                ("world_count", survey.worlds.rows().into()),
                ("everyone_learns", survey.count(|&step| step > 0).into()),
                ("nobody_learns", survey.count(|&step| step == 0).into()),
                ("last_step", survey.last_step().into()),
            ];
        };
        let steps = Value::list(
            parts.iter().map(|part| part.step.as_ref().map(|step| Value::whole(&step.to_string()))),
        );
        let plan = (parts.len() == 2)
            .then(|| ("both_learn_with_plan", parts.iter().any(|part| part.step.is_some()).into()));
        [("steps", steps)].into_iter().chain(plan).collect()
    }

    fn report(solution: &Solution) -> Report {
        report::report(solution)
    }
}
