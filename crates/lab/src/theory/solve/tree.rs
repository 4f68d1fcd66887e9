//! A round as a `tree` in which everyone sees the earlier stages, but not the present one.

use std::collections::{BTreeMap, HashMap};

use saddlepoint::{Rational, Value};
use saddlepoint_math::formula::Datum;

use super::round::{Action, Round, take};
use super::{
    Choice, Earnings, Equilibrium, Forecast, Method, PLAYERS, Replies, Solution, Unsolved, ask, best, exact,
    items, place,
};
use crate::study::Sheet;
use crate::theory::series::Series;

const LEAVES: usize = 50_000;
/// The library's limit on nesting, with room to spare.
const DEPTH: usize = 60;
const EQUILIBRIA: usize = 2000;

/// What one seat can do in one stage, after one history.
struct Set {
    seat: usize,
    actions: Vec<Action>,
    chosen: Vec<usize>,
    /// What each chosen slot answers to, where there is such a thing.
    cues: Vec<(usize, Datum)>,
}

enum Node {
    Leaf(Vec<Rational>),
    /// A set, and a child for each of its actions.
    Turn(usize, Vec<Node>),
}

struct Builder<'a> {
    round: &'a Round<'a>,
    series: Vec<Series>,
    sets: Vec<Set>,
    outcomes: Vec<Earnings>,
}

impl Builder<'_> {
    fn stage(&mut self, mut sheet: Sheet, stage: usize, depth: usize) -> Result<Node, Unsolved> {
        let round = self.round;
        round.fill(&mut sheet, stage)?;
        if stage == round.frame.step().stages.len() {
            let payoffs = round.payoffs(&sheet);
            self.outcomes.push(round.earnings(&payoffs));
            return Ok(Node::Leaf(payoffs));
        }
        let (first, mut profiles) = (self.sets.len(), 1_usize);
        for seat in 0..round.players {
            let (actions, chosen) = round.actions(&sheet, stage, seat)?;
            profiles = profiles.saturating_mul(actions.len());
            let own = self
                .series
                .iter()
                .filter(|series| series.role == round.role(seat) && chosen.contains(&series.slot));
            let cue = |series: &Series| {
                Some((series.slot, series.cue.as_ref()?.0.read(round.frame.on(&sheet).in_seat(seat), None)?))
            };
            let cues = own.filter_map(cue).collect();
            self.sets.push(Set { seat, actions, chosen, cues });
        }
        if self.outcomes.len().saturating_add(profiles) > LEAVES || depth > DEPTH {
            return Err(Unsolved::TooLarge);
        }
        self.turn(sheet, stage, first, 0, depth)
    }

    /// The sets of this stage start at `first`, with one for each seat.
    fn turn(
        &mut self,
        mut sheet: Sheet,
        stage: usize,
        first: usize,
        seat: usize,
        depth: usize,
    ) -> Result<Node, Unsolved> {
        if seat == self.round.players {
            return self.stage(sheet, stage + 1, depth);
        }
        let set = first + seat;
        if self.sets[set].chosen.is_empty() {
            take(&mut sheet, seat, &self.sets[set].actions[0]);
            return self.turn(sheet, stage, first, seat + 1, depth);
        }
        let count = self.sets[set].actions.len();
        let child = |action: usize| {
            take(&mut sheet, seat, &self.sets[set].actions[action]);
            self.turn(sheet.clone(), stage, first, seat + 1, depth + 1)
        };
        Ok(Node::Turn(set, (0..count).map(child).collect::<Result<_, _>>()?))
    }

    fn written(&self, node: &Node) -> Value {
        match node {
            Node::Leaf(payoffs) => Value::list(payoffs),
            Node::Turn(set, children) => Value::map([
                ("player", Value::Text(self.sets[*set].seat.to_string())),
                ("set", Value::Text(set.to_string())),
                (
                    "moves",
                    Value::Map(
                        children
                            .iter()
                            .enumerate()
                            .map(|(action, child)| (action.to_string(), self.written(child)))
                            .collect(),
                    ),
                ),
            ]),
        }
    }

    /// Adds the chance of each choice below `node`, which `profile` reaches with the chance `reach`.
    fn follow(
        &self,
        node: &Node,
        profile: &Profile,
        reach: &Rational,
        path: &mut BTreeMap<(usize, usize, Datum), Choice>,
    ) {
        let Node::Turn(index, children) = node else { return };
        let set = &self.sets[*index];
        for (action, chance) in profile.get(index).into_iter().flatten() {
            let reach = reach * chance;
            for choice in self.round.choices(set.seat, &set.actions[*action], &set.chosen, &reach) {
                let known = path.entry((choice.slot, choice.seat, choice.value.clone()));
                known.and_modify(|known| known.chance = &known.chance + &reach).or_insert(choice);
            }
            self.follow(&children[*action], profile, &reach, path);
        }
    }

    fn add_replies(&self, profile: &Profile, replies: &mut Replies) {
        for (set, mix) in profile.iter().map(|(set, mix)| (&self.sets[*set], mix)) {
            for (slot, cue) in &set.cues {
                let answers = mix
                    .iter()
                    .flat_map(|(action, _)| &set.actions[*action])
                    .filter(|(known, _)| known == slot);
                let known = replies
                    .entry((self.round.role(set.seat), *slot))
                    .or_default()
                    .entry(cue.clone())
                    .or_default();
                known.extend(answers.filter_map(|(_, value)| value.clone()));
            }
        }
    }
}

/// For each set, the actions that are played there, with their chances.
type Profile = HashMap<usize, Vec<(usize, Rational)>>;

fn entries(value: &Value) -> impl Iterator<Item = (usize, &Value)> {
    let entries = if let Value::Map(entries) = value { &entries[..] } else { &[] };
    entries.iter().filter_map(|(name, value)| Some((name.parse().ok()?, value)))
}

fn profile(found: &Value) -> Profile {
    let mix = |played: &Value| match place(played) {
        Some(action) => vec![(action, Rational::ONE)],
        None => entries(played)
            .filter_map(|(action, chance)| Some((action, exact(chance).filter(Rational::is_positive)?)))
            .collect(),
    };
    items(&found["strategies"]).iter().flat_map(entries).map(|(set, played)| (set, mix(played))).collect()
}

pub(super) fn solve(round: &Round<'_>) -> Forecast {
    if round.players > PLAYERS {
        return Err(Unsolved::TooLarge);
    }
    let mut builder = Builder {
        round,
        series: Series::of_fields(round.frame.step()),
        sets: Vec::new(),
        outcomes: Vec::new(),
    };
    let root = builder.stage(Sheet::new(round.players, round.frame.step().slots.len()), 0, 0)?;
    let parameters = [
        ("players", Value::list((0..round.players).map(|seat| Value::Text(seat.to_string())))),
        ("root", builder.written(&root)),
        // Each is listed with a move for every set, so a large tree gets fewer.
        ("max_equilibria", (LEAVES * 20 / builder.sets.len()).clamp(1, EQUILIBRIA).into()),
        ("strategic_form", false.into()),
    ];
    let answer = ask("tree", parameters, round.context)?;
    let (found, is_whole) = match (items(&answer["subgame_perfect"]), answer.get("equilibrium")) {
        ([], Some(one)) => (std::slice::from_ref(one), false),
        ([], None) if answer["subgame_perfect_count"] != Value::Text("0".to_owned()) => {
            return Err(Unsolved::TooLarge);
        }
        (all, _) => (all, true),
    };
    let (mut equilibria, mut replies) = (Vec::new(), Replies::new());
    for found in found {
        let (profile, mut path) = (profile(found), BTreeMap::new());
        builder.follow(&root, &profile, &Rational::ONE, &mut path);
        builder.add_replies(&profile, &mut replies);
        let payoffs: Vec<_> =
            items(&found["payoffs"]).iter().map(exact).collect::<Option<_>>().ok_or(Unsolved::TooLarge)?;
        // Equilibria that differ only where they are not reached look the same in the data.
        let equilibrium = Equilibrium {
            choices: path.into_values().collect(),
            earnings: round.earnings(&payoffs),
            is_exact: true,
        };
        if !equilibria.contains(&equilibrium) {
            equilibria.push(equilibrium);
        }
    }
    Ok(Solution {
        method: Method::Tree,
        players: round.players,
        equilibria,
        is_whole,
        is_pure: is_whole,
        replies,
        best: best(builder.outcomes.iter()),
    })
}
