//! The game `doubling`: backgammon's cube on a random walk.

mod report;

use saddlepoint_math::markov::stopped_walk;
use saddlepoint_math::{Context, Rational};
use saddlepoint_report::{Report, Value};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Error;
use crate::budget::{afford, blame};
use crate::game::{Example, Game};
use crate::input::{Number, OneOrEach, is_probability, refuse_given, require, within};
use crate::wording::grouped;

/// A token walks to one end or the other, and on the way a player may propose to multiply the stake.
///
/// The first player wins the stake at `length`, and the second at 0. The opponent either refuses a proposal and pays
/// the stake, or accepts it and takes the cube, which is the sole right to propose. Without a `length` the model is
/// continuous, and the position is the first player's chance of winning.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Params {
    /// The walk is on 0 to this, from 2. Default: the continuous model.
    length: Option<usize>,
    /// The position at the start. Default: the middle, rounded down.
    start: Option<Number>,
    /// The chance that the walk steps up, above 0 and below 1. Default: 1/2.
    p: Option<Number>,
    /// What a proposal multiplies the stake by, or a pair for the two players. Default: 2.
    multiplier: Option<OneOrEach<Number>>,
    /// Who may make the first proposal. Default: centre, which is both.
    #[serde(default)]
    cube: Cube,
    /// How many proposals may be made in all. Default: unlimited, which only the continuous model allows.
    proposals: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Cube {
    First,
    Second,
    #[default]
    #[serde(alias = "center")]
    Centre,
}

enum Model {
    /// The values with the cube the first's, the second's and centred; and the lists of the answer, in order.
    Walk([Vec<Rational>; 3], [Vec<usize>; 4]),
    /// Where each would propose, if they had the right.
    Continuous([Rational; 2]),
}

pub(crate) struct Solution {
    cube: Cube,
    /// Whether each player may propose.
    rights: [bool; 2],
    multipliers: Vec<Rational>,
    proposals: Option<usize>,
    start: Rational,
    value: Rational,
    model: Model,
}

const LISTS: [&str; 4] = ["first_proposes", "second_refuses", "second_proposes", "first_refuses"];

fn walk(
    length: usize,
    p: &Rational,
    multipliers: &[Rational],
    cube: Cube,
    proposals: usize,
    context: &Context,
) -> Result<Model, Error> {
    let (one, minus_one, q) = (Rational::ONE, -Rational::ONE, Rational::ONE - p);
    let with_ends = |inner: &dyn Fn(usize) -> Rational| {
        Vec::from_iter([minus_one.clone()].into_iter().chain((1..length).map(inner)).chain([one.clone()]))
    };
    let mean = |values: &[Rational], x: usize| p * &values[x + 1] + &q * &values[x - 1];
    let (least, most) = (with_ends(&|_| minus_one.clone()), with_ends(&|_| one.clone()));
    let plain = stopped_walk(p, &least, &most, context)?;
    let (mut values, mut lists) = ([plain.clone(), plain.clone(), plain], <[Vec<usize>; 4]>::default());
    for left in 1..=proposals {
        // What each player's proposal is worth if it is accepted, and then given the other's choice.
        let accepted =
            [0, 1].map(|player| with_ends(&|x| mean(&values[1 - player], x) * &multipliers[player]));
        let (hers, his) = (
            with_ends(&|x| accepted[0][x].clone().min(one.clone())),
            with_ends(&|x| accepted[1][x].clone().max(minus_one.clone())),
        );
        (values[0], values[1]) =
            (stopped_walk(p, &hers, &most, context)?, stopped_walk(p, &least, &his, context)?);
        if left < proposals {
            continue;
        }
        values[2] = stopped_walk(p, &hers, &with_ends(&|x| (&hers[x]).max(&his[x]).clone()), context)?;
        for x in 1..length {
            let (waiting, [she_may, he_may]) =
                (mean(&values[cube as usize], x), [cube != Cube::Second, cube != Cube::First]);
            let holds = [
                she_may && (hers[x] >= waiting || (he_may && hers[x] >= his[x])),
                she_may && accepted[0][x] > one,
                he_may && his[x] <= waiting,
                he_may && accepted[1][x] < minus_one,
            ];
            lists.iter_mut().zip(holds).for_each(|(list, holds)| list.extend(holds.then_some(x)));
        }
    }
    Ok(Model::Walk(values, lists))
}

/// A player proposes just where the other is indifferent (Keeler and Spencer, for unlimited doubling).
fn thresholds(multipliers: &[Rational], proposals: Option<usize>) -> [Rational; 2] {
    let (one, half) = (Rational::ONE, Rational::new(1, 2));
    let (up, down) = ((&one + &(&one / &multipliers[0])) * &half, (&one - &(&one / &multipliers[1])) * &half);
    let Some(proposals) = proposals else {
        let first = &up / &(&one - &((&one - &up) * &down));
        return [first.clone(), first * down];
    };
    (0..proposals).fold([Rational::ONE, Rational::ZERO], |[a, b], _| [(&one - &b) * &up + b, a * &down])
}

/// The ends of the stretch on which the value is linear.
fn window([a, b]: &[Rational; 2], [she_may, he_may]: [bool; 2]) -> [Rational; 2] {
    [if he_may { b.clone() } else { Rational::ZERO }, if she_may { a.clone() } else { Rational::ONE }]
}

pub(crate) struct Doubling;

impl Game for Doubling {
    type Params = Params;
    type Solution = Solution;

    const NAME: &str = "doubling";
    const FAMILY: &str = super::FAMILY;
    const EXAMPLES: &[Example] = &[
        Example {
            name: "cube-on-a-walk",
            about: "When to double, and when to refuse, on a board of 12",
            arguments: &["length=12", "proposals=4", "start=7"],
        },
        Example {
            name: "backgammon-cube",
            about: "With unlimited doubling, propose at a chance of 4/5",
            arguments: &["start=3/5"],
        },
    ];

    fn solve(
        Params { length, start, p, multiplier, cube, proposals }: Params,
        context: &Context,
    ) -> Result<Solution, Error> {
        let multipliers = multiplier
            .map_or(Ok(vec![2.into(); 2]), |given| given.each(2, "number").map(Number::all))
            .map_err(|error| error.of("multiplier"))?;
        multipliers.iter().try_for_each(|factor| {
            require(factor.clone(), |factor| *factor > Rational::ONE, "above 1", "multiplier").map(drop)
        })?;
        let proposals = proposals.map(|proposals| within(proposals, 0..=1000, "proposals")).transpose()?;
        let (rights, start) = (
            [Cube::Second, Cube::First].map(|other| cube != other && proposals != Some(0)),
            start.map(|start| start.0),
        );
        let Some(length) = length else {
            refuse_given(&[("p", p.is_some())], "without `length`")?;
            if multipliers[0] != multipliers[1] && rights == [true; 2] && proposals.is_some() {
                let message = "with unequal multipliers and a centred cube it can pay to use a proposal up, and the \
                     continuous formulas fail";
                return Err(Error::input(message, "give a `length`, to solve the walk").of("multiplier"));
            }
            let start =
                require(start.unwrap_or(Rational::new(1, 2)), is_probability, "from 0 to 1", "start")?;
            let thresholds = thresholds(&multipliers, proposals);
            let [low, high] = window(&thresholds, rights);
            let value = (Rational::from(2) * (&start - &low) / (high - low) - Rational::ONE)
                .clamp(-Rational::ONE, Rational::ONE);
            return Ok(Solution {
                cube,
                rights,
                multipliers,
                proposals,
                start,
                value,
                model: Model::Continuous(thresholds),
            });
        };
        let (length, p) = (within(length, 2..=100_000, "length")?, super::bias(p)?);
        let limited = proposals.ok_or_else(|| {
            Error::input(
                "a walk needs a limit on `proposals`, or the stake may have no mean",
                "give one, as in proposals=3",
            )
        })?;
        let is_position =
            |start: &Rational| start.to_i64().is_some_and(|start| (0..=length as i64).contains(&start));
        let start = require(
            start.unwrap_or((length as i64 / 2).into()),
            is_position,
            "that is whole, from 0 to `length`",
            "start",
        )?;
        let bits = (limited + 1) as f64
            * (40 + multipliers[0].bits() + multipliers[1].bits() + length * (p.bits() - 3)) as f64;
        let seconds = (length * (limited + 1)) as f64 * bits * bits * 1e-13;
        afford(
            || {
                format!(
                    "the walk has {} positions, with values of about {} bits",
                    grouped(length + 1),
                    grouped(bits as u64)
                )
            },
            3.0 * length as f64 * bits,
            seconds,
            context,
        )
        .map_err(blame("length"))?;
        let model = walk(length, &p, &multipliers, cube, limited, context)?;
        let Model::Walk(values, _) = &model else { unreachable!("this is a walk") };
        Ok(Solution {
            value: values[cube as usize][start.to_f64() as usize].clone(),
            cube,
            rights,
            multipliers,
            proposals,
            start,
            model,
        })
    }

    fn answer(Solution { cube, rights, value, model, .. }: &Solution) -> Vec<(&'static str, Value)> {
        let mut keys = vec![("value", value.into())];
        match model {
            Model::Walk(values, lists) => {
                keys.push(("values", Value::list(&values[*cube as usize])));
                keys.extend(LISTS.into_iter().zip(lists.clone().map(Value::list)));
            }
            Model::Continuous(thresholds) => {
                keys.extend(
                    ["first_threshold", "second_threshold"]
                        .into_iter()
                        .zip([0, 1].map(|player| Value::from(rights[player].then(|| &thresholds[player])))),
                );
            }
        }
        keys
    }

    fn report(solution: &Solution) -> Report {
        report::report(solution)
    }
}
