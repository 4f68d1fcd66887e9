//! The game `heap`: impartial games on heaps of tokens.

mod check;
mod claim;
mod grundy;
mod moves;
mod octal;
mod oooooob;
mod outcomes;
mod params;
mod picture;
mod position;
mod ranking;
mod regions;
mod report;
mod rules;
mod sequence;
mod sums;
mod survey;
mod table;
mod triangular;
mod turn;
mod values;
mod verdict;
mod wythoff;

use check::{Check, Conjecture};
use dashu_int::UBig;
use params::{Params, Question};
use rules::Rules;
use saddlepoint_math::Context;
use saddlepoint_report::{Report, Value};
use survey::Survey;
use table::Asked;
use verdict::Verdict;

use super::{DEFAULT_LIMIT, whole, winner};
use crate::Error;
use crate::budget::blame;
use crate::game::{Example, Game, Turn};
use crate::input::Node;

pub(crate) struct HeapGame;

pub(crate) struct Solution {
    rules: Rules,
    misere: bool,
    limit: usize,
    findings: Findings,
    counterexample: Option<(Vec<UBig>, Verdict)>,
}

enum Findings {
    Position(Vec<UBig>, Verdict),
    /// With the texts of `claim` and `where`.
    Survey(Box<Survey>, Option<(String, Option<String>)>),
    /// With the size of its table.
    Conjecture(Conjecture, Check, usize),
}

impl Findings {
    fn check(&self) -> Option<&Check> {
        match self {
            Self::Position(..) => None,
            Self::Survey(survey, _) => survey.check.as_ref(),
            Self::Conjecture(_, check, _) => Some(check),
        }
    }
}

fn numbers<T: Clone + Into<UBig>>(heaps: &[T]) -> Value {
    Value::list(heaps.iter().cloned().map(whole))
}

fn survey_keys(survey: &Survey) -> Vec<(&'static str, Value)> {
    let mut keys = vec![
        ("positions", whole(survey.positions.clone())),
        ("p_count", whole(survey.p_count.clone())),
        ("p_positions", Value::list(survey.p_positions.iter().map(|position| numbers(position)))),
    ];
    if let Some(grundy) = &survey.grundy {
        keys.extend([("grundy_max", whole(grundy.max)), ("grundy_sum", whole(grundy.sum.clone()))]);
        match survey.heaps {
            1 => keys.push(("grundy_table", numbers(&grundy.rows[0]))),
            2 => keys.push(("grundy_table", Value::list(grundy.rows.iter().map(|row| numbers(row))))),
            _ => {}
        }
    }
    if let Some(period) = survey.period {
        keys.push(("period", period.map(|period| period.length).into()));
        keys.push(("preperiod", period.map(|period| period.start).into()));
    }
    keys.extend(survey.cyclic.map(|cyclic| ("cyclic", cyclic.into())));
    keys
}

impl Game for HeapGame {
    type Params = Params;
    type Solution = Solution;

    const NAME: &str = "heap";
    const FAMILY: &str = super::FAMILY;
    const TURN: Option<Turn<Params>> = Some(turn::turn);
    const EXAMPLES: &[Example] = &[
        Example {
            name: "nim",
            about: "Take any number from one heap",
            arguments: &["rules=nim", "position=3,5,7"],
        },
        Example {
            name: "kayles",
            about: "Knock down one pin or two; the Grundy values end in a period",
            arguments: &["rules=octal", "code=0.77", "max=200", "grundy=true"],
        },
        Example {
            name: "wythoff",
            about: "Two heaps whose P-positions follow the golden ratio",
            arguments: &["rules=wythoff", "max=20", "grundy=true"],
        },
        Example {
            name: "oooooob",
            about: "Which parities lose in version C with four heaps",
            arguments: &["rules=oooooob-c", "heaps=4", "max=12"],
        },
        Example {
            name: "oooooob-parity",
            about: "A published conjecture, and its least counterexample",
            arguments: &["rules=oooooob-b", "conjecture=parity", "heaps=12", "max=8"],
        },
        Example {
            name: "own-moves",
            about: "Your own moves, and your own claim about them",
            arguments: &[
                "rules=custom",
                "moves=[{take = [1]}, {take = [2, 1]}]",
                "symmetric=true",
                "heaps=2",
                "max=15",
                "claim=mod(sum(heaps), 2) == 0",
            ],
        },
    ];

    fn read(description: &Node) -> Result<Params, Error> {
        Params::read(description)
    }

    fn solve(params: Params, context: &Context) -> Result<Solution, Error> {
        let (rules, misere, limit) = (params.rules()?, params.misere, params.limit.unwrap_or(DEFAULT_LIMIT));
        let findings = match params.question(&rules)? {
            Question::Position(heaps) => {
                let asked = if misere { Asked::MisereWinner } else { Asked::Grundy };
                let verdict =
                    position::solve(&rules, &heaps, asked, limit, context).map_err(blame("position"))?;
                Findings::Position(heaps, verdict)
            }
            Question::Survey { heaps, max, mut claim } => {
                let asked = if params.grundy { Asked::Grundy } else { Asked::winner(misere) };
                let survey = Survey::new(&rules, heaps, max, asked, limit, claim.as_deref_mut(), context)
                    .map_err(blame("max"))?;
                Findings::Survey(survey.into(), claim.map(|claim| claim.texts()))
            }
            Question::Conjecture(conjecture) => {
                let (check, size) = conjecture.check(&rules, context).map_err(blame("max"))?;
                Findings::Conjecture(conjecture, check, size)
            }
        };
        let counterexample = findings.check().and_then(|check| check.counterexample.as_ref()).map(|filled| {
            let heaps =
                if let Findings::Survey(survey, _) = &findings { survey.heaps } else { filled.len().max(1) };
            let position = Vec::from_iter(
                std::iter::repeat_n(&0, heaps - filled.len()).chain(filled).map(|&heap| UBig::from(heap)),
            );
            position::solve(&rules, &position, Asked::winner(misere), 1, context)
                .map(|verdict| (position, verdict))
        });
        Ok(Solution { counterexample: counterexample.transpose()?, rules, misere, limit, findings })
    }

    fn answer(Solution { findings, limit, .. }: &Solution) -> Vec<(&'static str, Value)> {
        let mut keys = match findings {
            Findings::Position(_, verdict) => {
                let moves = verdict.moves.iter().map(|option| numbers(option));
                let mut keys = vec![winner(verdict.first_wins)];
                keys.extend(
                    verdict.are_listed.then(|| ("winning_moves", Value::list(moves.clone().take(*limit)))),
                );
                keys.push(("move", moves.clone().next().into()));
                keys.extend(verdict.grundy.clone().map(|value| ("grundy", whole(value))));
                keys
            }
            Findings::Survey(survey, _) => survey_keys(survey),
            Findings::Conjecture(..) => Vec::new(),
        };
        if let Some(check) = findings.check() {
            keys.extend([
                ("checked", check.checked.into()),
                ("failures", check.failures.into()),
                ("holds", (check.checked > 0).then_some(check.failures == 0).into()),
                ("counterexample", check.counterexample.as_deref().map(numbers).into()),
            ]);
        }
        if let Findings::Conjecture(Conjecture::Parity { .. }, check, _) = findings {
            keys.push(("proved", check.settled_at.is_some().into()));
        }
        keys
    }

    fn report(solution: &Solution) -> Report {
        report::report(solution)
    }
}
