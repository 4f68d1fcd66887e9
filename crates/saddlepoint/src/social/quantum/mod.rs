//! The game `quantum`: a quantum 2×2 game, and the ordinary game that it really is.

mod protocol;
mod report;
mod table;

use saddlepoint_math::{Context, Rational};
use saddlepoint_report::{Report, Value};
use schemars::JsonSchema;
use serde::Deserialize;
use table::Phase;

use crate::error::Step;
use crate::game::{Example, Game};
use crate::input::{Fields, Label, Number, OneOrEach, is_probability, refuse_given, require, within};
use crate::strategic::pure_equilibria;
use crate::wording::quoted;
use crate::{Bimatrix, Description, Error, FileFormat};

/// Floats this close count as equal, and a gain this small as none.
const TIE: f64 = 1e-9;
const NO_GAIN: f64 = 1e-8;
const MAX_MOVES: usize = 200;
/// The first four make an exact table.
const NAMED: [(&str, [f64; 3]); 5] = [
    ("C", [0.0, 0.0, 0.0]),
    ("D", [180.0, 0.0, 0.0]),
    ("Q", [0.0, 90.0, 0.0]),
    ("X", [180.0, 0.0, 90.0]),
    ("M", [90.0, 90.0, 0.0]),
];

/// Two players each turn one of two entangled qubits, and the measured bits pick a cell of a 2×2 game.
///
/// A move is C, D, Q, X or M, or the angles [θ, φ] or [θ, φ, α] in degrees. For a list of `moves` the answer is the
/// ordinary table that they make, which `saddlepoint convert` saves, and its equilibria. For one pair in `play` it is
/// the outcome, and the best replies among all moves.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Params {
    /// The 2×2 cells, each [first's, second's]. Default: the prisoner's dilemma, [[[3,3], [0,5]], [[5,0], [1,1]]].
    #[schemars(title = "2×2 table of pairs")]
    payoffs: Option<Vec<Vec<Vec<Number>>>>,
    /// sin²γ, from 0 to 1. Default: 1.
    entanglement: Option<Number>,
    /// The moves that both players have. Default: C, D and Q.
    #[schemars(title = "list of moves")]
    moves: Option<Vec<OneOrEach<Label>>>,
    /// In place of `moves`: the first player's move, and the second's.
    #[schemars(title = "pair of moves")]
    play: Option<Vec<OneOrEach<Label>>>,
    /// With `play`: the moves to which a player may change. Default: full.
    space: Option<Space>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Space {
    Full,
    TwoParameter,
}

/// Both payoffs at CC, CD, DC and DD.
type Classical = [[Rational; 2]; 4];

#[derive(Clone)]
struct Move {
    name: String,
    angles: [f64; 3],
}

struct Enlarged {
    game: Bimatrix,
    equilibria: Vec<[usize; 2]>,
    /// For an exact table: its different moves, its phases, and the strategic solver's list of all equilibria.
    exact: Option<(Vec<Move>, Vec<Phase>, Value)>,
}

struct Played {
    moves: Vec<Move>,
    is_restricted: bool,
    chances: [f64; 4],
    payoffs: [f64; 2],
    /// What each could get, and by which angles.
    replies: [(f64, [f64; 3]); 2],
    is_correlated: bool,
}

enum Findings {
    Enlarged(Enlarged),
    Played(Played),
}

pub(crate) struct Solution {
    entanglement: Rational,
    findings: Findings,
}

impl Move {
    fn read(given: OneOrEach<Label>) -> Result<Self, Error> {
        let refuse = |fault: String| {
            Error::input(fault, "write C, D, Q, X or M; or angles in degrees, as in [90, 45] or [90, 45, 10]")
        };
        let parts = Vec::from_iter(given.into_items().into_iter().map(|part| part.0));
        if let [name] = &parts[..] {
            let named = NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
            return named
                .map(|&(name, angles)| Self { name: name.to_owned(), angles })
                .ok_or_else(|| refuse(format!("there is no move {}", quoted(name))));
        } else if !(2..=3).contains(&parts.len()) {
            return Err(refuse(format!("this has {} angles", parts.len())));
        }
        let mut angles = [0.0; 3];
        for (angle, text) in angles.iter_mut().zip(&parts) {
            let degrees = text
                .parse()
                .ok()
                .map(|number: Rational| number.to_f64())
                .filter(|degrees| degrees.abs() <= 1e6);
            *angle = degrees.ok_or_else(|| refuse(format!("{} is not an angle", quoted(text))))?;
        }
        Ok(Self { name: format!("U({})", parts.join(", ")), angles })
    }

    fn vector(&self) -> protocol::Vector {
        protocol::vector(self.angles)
    }

    fn is_exact(&self) -> bool {
        NAMED[..4].iter().any(|(name, _)| *name == self.name)
    }
}

fn moves(given: Vec<OneOrEach<Label>>, key: &str) -> Result<Vec<Move>, Error> {
    given
        .into_iter()
        .enumerate()
        .map(|(index, one)| Move::read(one).map_err(|error| error.inside(Step::Index(index)).of(key)))
        .collect()
}

fn expected(classical: &Classical, chances: [f64; 4]) -> [f64; 2] {
    [0, 1].map(|player| {
        classical.iter().zip(chances).map(|(cell, chance)| chance * cell[player].to_f64()).sum()
    })
}

impl Params {
    fn setting(&mut self) -> Result<(Classical, Rational), Error> {
        let entanglement = self.entanglement.take().map_or(Rational::ONE, |given| given.0);
        let entanglement = require(entanglement, is_probability, "from 0 to 1", "entanglement")?;
        let Some(rows) = self.payoffs.take() else {
            return Ok(([[3, 3], [0, 5], [5, 0], [1, 1]].map(|cell| cell.map(Rational::from)), entanglement));
        };
        let is_cell =
            |cell: &Vec<Number>| cell.len() == 2 && cell.iter().all(|payoff| payoff.0.to_f64().abs() < 1e100);
        if rows.len() != 2 || !rows.iter().all(|row| row.len() == 2 && row.iter().all(is_cell)) {
            let remedy = "write two rows of two cells, as in [[[3,3], [0,5]], [[5,0], [1,1]]]";
            return Err(Error::input("this is not a 2×2 table of pairs, each payoff below 1e100", remedy)
                .of("payoffs"));
        }
        Ok((
            std::array::from_fn(|cell| [0, 1].map(|player| rows[cell / 2][cell % 2][player].0.clone())),
            entanglement,
        ))
    }

    fn moves(self) -> Result<Vec<Move>, Error> {
        refuse_given(&[("space", self.space.is_some())], "without `play`")?;
        let default =
            || Ok(NAMED[..3].iter().map(|&(name, angles)| Move { name: name.to_owned(), angles }).collect());
        let moves: Vec<Move> = self.moves.map_or_else(default, |given| moves(given, "moves"))?;
        within(moves.len(), 1..=MAX_MOVES, "moves").map(|_| moves)
    }
}

fn ordinary(classical: &Classical, moves: &[Move], entanglement: &Rational) -> Bimatrix {
    (if moves.iter().all(Move::is_exact) { table::exact } else { table::rounded })(
        classical,
        moves,
        entanglement,
    )
}

impl Enlarged {
    fn new(
        classical: &Classical,
        mut moves: Vec<Move>,
        entanglement: &Rational,
        context: &Context,
    ) -> Result<Self, Error> {
        let (game, given) = (ordinary(classical, &moves, entanglement), moves.len());
        let mut seen = std::collections::HashSet::new();
        moves.retain(|one| seen.insert(one.name.clone()));
        let mut exact = None;
        if moves.iter().all(Move::is_exact) {
            // Repeated moves would multiply the extreme equilibria, and tell nothing new.
            let all = (given == moves.len()).then(|| Description::from(&game).solve(context)).transpose()?;
            let phases = table::phases(classical, &moves, context)?;
            exact = Some((moves, phases, all.map_or(Value::Null, |all| all.answer())));
        }
        Ok(Self { equilibria: pure_equilibria(&game, context)?, game, exact })
    }
}

impl Played {
    fn new(
        classical: &Classical,
        moves: Vec<Move>,
        entanglement: f64,
        is_restricted: bool,
    ) -> Result<Self, Error> {
        let [first, second] = &moves[..] else {
            return Err(Error::input("this is not a pair", "give one move for each player, as in [Q, D]"));
        };
        let is_inside = |[theta, phi, alpha]: [f64; 3]| {
            (0.0..=180.0).contains(&theta) && (0.0..=90.0).contains(&phi) && alpha == 0.0
        };
        if let Some(outside) = moves.iter().find(|one| is_restricted && !is_inside(one.angles)) {
            let remedy = "keep to θ from 0 to 180, φ from 0 to 90 and α = 0, or use space=full";
            return Err(Error::input(
                format!("{} is outside the two-parameter space", quoted(&outside.name)),
                remedy,
            ));
        }
        let (vectors, own) = ([first.vector(), second.vector()], |player: usize| {
            classical.each_ref().map(|cell| cell[player].to_f64())
        });
        let chances = protocol::chances(vectors, entanglement);
        let reply =
            |player: usize| protocol::best_reply(player, vectors, entanglement, own(player), is_restricted);
        // A player's own part of an outcome is the bit 2 for the first, and 1 for the second.
        let obeys = |(player, bit): (usize, usize), told: usize| {
            let outcomes = (0..4).filter(|outcome| outcome & bit == told * bit);
            outcomes
                .map(|outcome| chances[outcome] * (own(player)[outcome ^ bit] - own(player)[outcome]))
                .sum::<f64>()
                <= TIE
        };
        let is_correlated = [(0, 2), (1, 1)].into_iter().all(|seat| obeys(seat, 0) && obeys(seat, 1));
        let replies = [0, 1].map(reply).map(|(payoff, vector)| (payoff, protocol::angles(vector)));
        Ok(Self {
            moves,
            is_restricted,
            chances,
            payoffs: expected(classical, chances),
            replies,
            is_correlated,
        })
    }

    fn is_equilibrium(&self) -> bool {
        (0..2).all(|player| self.replies[player].0 - self.payoffs[player] <= NO_GAIN)
    }
}

pub(crate) struct Quantum;

impl Game for Quantum {
    type Params = Params;
    type Solution = Solution;

    const NAME: &str = "quantum";
    const FAMILY: &str = super::FAMILY;
    const EXAMPLES: &[Example] = &[
        Example {
            name: "quantum-dilemma",
            about: "A third move, Q, rescues the prisoners",
            arguments: &["moves=C,D,Q"],
        },
        Example { name: "quantum-counter", about: "Among all moves, one beats Q", arguments: &["play=Q,Q"] },
    ];

    fn export(
        mut params: Params,
        format: FileFormat,
        given: &Fields,
        notes: &mut Vec<String>,
        context: &Context,
    ) -> Result<Vec<u8>, Error> {
        refuse_given(&[("play", params.play.is_some())], "in a table of `moves`")?;
        let ((classical, entanglement), moves) = (params.setting()?, params.moves()?);
        notes.extend(
            (!moves.iter().all(Move::is_exact))
                .then(|| "these moves give irrational payoffs, which are rounded".to_owned()),
        );
        let mut table = ordinary(&classical, &moves, &entanglement);
        table.title = given.get("title").map(|title| title.read()).transpose()?.or(table.title);
        Description::from(&table).export(format, notes, context)
    }

    fn solve(mut params: Params, context: &Context) -> Result<Solution, Error> {
        let (classical, entanglement) = params.setting()?;
        let findings = match params.play.take() {
            Some(play) => {
                refuse_given(&[("moves", params.moves.is_some())], "with `play`")?;
                let played = Played::new(
                    &classical,
                    moves(play, "play")?,
                    entanglement.to_f64(),
                    params.space == Some(Space::TwoParameter),
                );
                Findings::Played(played.map_err(|error| error.of("play"))?)
            }
            None => Findings::Enlarged(Enlarged::new(&classical, params.moves()?, &entanglement, context)?),
        };
        Ok(Solution { entanglement, findings })
    }

    fn answer(solution: &Solution) -> Vec<(&'static str, Value)> {
        match &solution.findings {
            Findings::Enlarged(Enlarged { game, equilibria, exact }) => {
                let payoff = |payoff: &Rational| {
                    if exact.is_some() { payoff.into() } else { Value::Float(payoff.to_f64()) }
                };
                let row = |row: &Vec<[Rational; 2]>| {
                    Value::list(row.iter().map(|cell| Value::list(cell.iter().map(payoff))))
                };
                let mut keys = vec![
                    ("table", Value::list(game.payoffs.iter().map(row))),
                    (
                        "equilibria",
                        Value::list(equilibria.iter().map(|cell| super::numbered(cell.iter().copied()))),
                    ),
                ];
                if let Some((_, phases, matrix)) = exact {
                    keys.extend([
                        ("thresholds", Value::list(phases[1..].iter().map(|phase| &phase.ends[0]))),
                        ("matrix", matrix.clone()),
                    ]);
                }
                keys
            }
            Findings::Played(played) => vec![
                ("probabilities", Value::list(played.chances)),
                ("expected_payoffs", Value::list(played.payoffs)),
                ("best_reply_payoffs", Value::list(played.replies.map(|(payoff, _)| payoff))),
                ("best_replies", Value::list(played.replies.map(|(_, angles)| Value::list(angles)))),
                ("is_equilibrium", played.is_equilibrium().into()),
                ("correlated_equilibrium", played.is_correlated.into()),
            ],
        }
    }

    fn report(solution: &Solution) -> Report {
        report::report(solution)
    }
}
