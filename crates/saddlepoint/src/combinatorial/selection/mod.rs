//! The game `selection`, and its dual, after Clontz's "Dual selection games".

mod game;
mod report;
mod sets;

use std::collections::BTreeSet;

use game::{Limited, after};
use saddlepoint_math::{Context, Stop};
use saddlepoint_report::{Report, Value};
use schemars::JsonSchema;
use serde::Deserialize;
use sets::{Family, Set, members};

use super::winner;
use crate::Error;
use crate::budget::{afford, blame};
use crate::error::Step;
use crate::game::{Example, Game};
use crate::input::{Label, within};

const MAX_ELEMENTS: usize = 30;
const MAX_ROUNDS: usize = 1000;

/// One player offers sets, and the other picks an element of each, aiming at a target.
///
/// The second player wins if the set of picks is in the target. The answer is the winner, and whether they can win
/// with no memory: by a predetermined strategy (the first player sees only the round) or a Markov one (the second sees
/// only the round and the offer). It gives the same for the dual game, and tells whether the two mirror each other.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Params {
    /// The sets that the first player may offer, as in [[a, b], [b, c]].
    #[schemars(title = "list of sets of labels")]
    offers: Vec<Vec<Label>>,
    /// How many offers are made. Offers and picks may repeat.
    rounds: usize,
    /// The sets that the second player aims at.
    #[schemars(title = "list of sets of labels")]
    target: Vec<Vec<Label>>,
    /// Whether the picks must be one of `target`, include one, or meet every one. Default: exact.
    #[serde(default)]
    target_rule: TargetRule,
    /// Whether the second player wins by missing the target. Default: false.
    #[serde(default)]
    negate: bool,
    /// The offers of the dual game. Default: the minimal sets that meet every offer.
    #[schemars(title = "list of sets of labels")]
    reflection: Option<Vec<Vec<Label>>>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum TargetRule {
    #[default]
    Exact,
    Contains,
    Meets,
}

pub(crate) struct Solution {
    /// Ascending.
    names: Vec<String>,
    target: Vec<Vec<Label>>,
    target_rule: TargetRule,
    negate: bool,
    game: game::Game,
    dual: game::Game,
    is_reflection: bool,
}

fn check_family(family: &[Vec<Label>], key: &str) -> Result<(), Error> {
    match family.iter().position(Vec::is_empty) {
        Some(index) => Err(Error::input("this set is empty, so nothing could be picked", "leave it out")
            .inside(Step::Index(index))
            .of(key)),
        None if family.is_empty() => {
            Err(Error::input("there is no set", "give at least one, as in [[a, b], [b, c]]").of(key))
        }
        None => Ok(()),
    }
}

/// Ascending as lists of names, without repeats.
fn in_order(mut sets: Vec<Set>) -> Vec<Set> {
    sets.sort_by(|&a, &b| members(a).cmp(members(b)));
    sets.dedup();
    sets
}

/// Whether every range of `reflection` is an offer, and every offer includes a range.
fn is_reflection(
    reflection: &[Set],
    offers: &[Set],
    elements: usize,
    context: &Context,
) -> Result<bool, Stop> {
    let offered = Family::of(elements, offers.iter().copied());
    let (inside, mut ranges) = (offered.clone().complements().supersets().complements(), vec![0]);
    for &choice in reflection {
        context.check()?;
        ranges = after(&ranges, choice);
        if ranges.iter().any(|&range| !inside.has(range)) {
            return Ok(false);
        }
    }
    let meeting = Family::of(elements, reflection.iter().copied()).meeting();
    Ok(ranges.iter().all(|&range| offered.has(range)) && offers.iter().all(|&offer| meeting.has(offer)))
}

impl Solution {
    fn set(&self, set: Set) -> Value {
        Value::list(members(set).map(|element| &self.names[element]))
    }

    /// The element that a Markov strategy picks from `offer`, in a round for which it has `range`.
    fn pick(&self, offer: Set, range: Set) -> &String {
        &self.names[(offer & range).trailing_zeros() as usize]
    }

    /// None if a search that gave up leaves it open.
    fn duality_holds(&self) -> Option<bool> {
        let ([predetermined, markov], [dual_predetermined, dual_markov]) =
            (self.game.limited_wins(), self.dual.limited_wins());
        let same = |a: Option<bool>, b: Option<bool>| a.zip(b).map(|(a, b)| a == b);
        let parts = [
            Some(self.game.first_wins() != self.dual.first_wins()),
            same(predetermined, dual_markov),
            same(markov, dual_predetermined),
        ];
        if parts.contains(&Some(false)) {
            Some(false)
        } else {
            parts.iter().all(Option::is_some).then_some(true)
        }
    }

    fn keys(&self, game: &game::Game) -> Vec<(&'static str, Value)> {
        let [predetermined, markov] = game.limited_wins().map(Value::from);
        let mut keys = vec![
            winner(game.first_wins()),
            ("first_predetermined", predetermined),
            ("second_markov", markov),
        ];
        if let Limited::Wins(plan) = &game.limited {
            let picks = |&range: &Set| Value::list(game.offers.iter().map(|&offer| self.pick(offer, range)));
            keys.push(match game.first_wins() {
                true => ("predetermined_strategy", Value::list(plan.iter().map(|&offer| self.set(offer)))),
                false => ("markov_strategy", Value::list(plan.iter().map(picks))),
            });
        }
        keys
    }
}

pub(crate) struct Selection;

impl Game for Selection {
    type Params = Params;
    type Solution = Solution;

    const NAME: &str = "selection";
    const FAMILY: &str = super::FAMILY;
    const EXAMPLES: &[Example] = &[
        Example {
            name: "two-of-three",
            about: "The picker can collect two different elements, but only by remembering the first",
            arguments: &[
                "offers=[[a, b], [a, c], [b, c]]",
                "target=[[a, b], [a, c], [b, c]]",
                "target_rule=contains",
                "rounds=2",
            ],
        },
        Example {
            name: "one-of-each",
            about: "A Markov win, which is a predetermined win in the dual game",
            arguments: &[
                "offers=[[a, c], [a, d], [b, c], [b, d]]",
                "target=[[a, b], [c, d]]",
                "target_rule=meets",
                "rounds=2",
            ],
        },
    ];

    fn solve(
        Params { offers, rounds, target, target_rule, negate, reflection }: Params,
        context: &Context,
    ) -> Result<Solution, Error> {
        check_family(&offers, "offers")?;
        reflection.iter().try_for_each(|family| check_family(family, "reflection"))?;
        let rounds = within(rounds, 1..=MAX_ROUNDS, "rounds")?;
        let names: BTreeSet<&String> =
            offers.iter().chain(reflection.iter().flatten()).flatten().map(|label| &label.0).collect();
        let (elements, names) = (names.len(), Vec::from_iter(names.into_iter().cloned()));
        if elements > MAX_ELEMENTS {
            return Err(Error::input(
                format!("there are {elements} elements"),
                format!("use at most {MAX_ELEMENTS}"),
            )
            .of("offers"));
        }
        let (subsets, layers) = (2_f64.powi(elements as i32), rounds.min(elements + 1) as f64);
        afford(
            || format!("{elements} elements have 2^{elements} sets"),
            subsets * (layers + 4.0) / 4.0,
            subsets * layers * 1e-9,
            context,
        )
        .map_err(blame("offers"))?;

        let element = |label: &Label| names.binary_search(&label.0).ok().map(|element| 1 << element);
        let set =
            |labels: &Vec<Label>| labels.iter().filter_map(element).fold(0, |set: Set, bit: Set| set | bit);
        // A set with an element that is never offered can be met, but never picked whole.
        let possible = target.iter().filter(|labels| {
            target_rule == TargetRule::Meets || labels.iter().all(|label| element(label).is_some())
        });
        let won = Family::of(elements, possible.map(set));
        let won = match target_rule {
            TargetRule::Exact => won,
            TargetRule::Contains => won.supersets(),
            TargetRule::Meets => won.meeting(),
        };
        let (won, offers) =
            (if negate { won.negated() } else { won }, Vec::from_iter(offers.iter().map(set)));
        let default = || Family::of(elements, offers.iter().copied()).meeting().minimal();
        let reflection = in_order(reflection.map_or_else(default, |family| family.iter().map(set).collect()));
        Ok(Solution {
            is_reflection: is_reflection(&reflection, &offers, elements, context)?,
            dual: game::Game::solve(reflection, won.clone().negated(), rounds, context)?,
            game: game::Game::solve(offers, won, rounds, context)?,
            names,
            target,
            target_rule,
            negate,
        })
    }

    fn answer(solution: &Solution) -> Vec<(&'static str, Value)> {
        let mut keys = solution.keys(&solution.game);
        keys.extend([
            ("reflection", Value::list(solution.dual.offers.iter().map(|&set| solution.set(set)))),
            ("is_reflection", solution.is_reflection.into()),
            ("dual", Value::map(solution.keys(&solution.dual))),
            ("duality_holds", solution.duality_holds().into()),
        ]);
        keys
    }

    fn report(solution: &Solution) -> Report {
        report::report(solution)
    }
}
