//! The game `pile-race`: random steps on a pile, alone or against a rival.

use saddlepoint_math::{Context, Rational};
use saddlepoint_report::{Plot, Report, Stroke, Text, Tone, Value, text};
use schemars::JsonSchema;
use serde::Deserialize;

use super::process::{self, Explored, Next, Run, afford_chain};
use crate::Error;
use crate::budget::{afford, blame};
use crate::game::{Example, Game};
use crate::input::{Number, OneOrEach, check_distribution, out_of_range, refuse_given, within};
use crate::wording::{grouped, listed};

/// Floats cannot tell less than this from 0.
const DECIDED: f64 = 1e-15;
/// A chance this small is dropped before it turns subnormal, and slow.
const NEGLIGIBLE: f64 = 1e-40;
/// The targets in the picture, for one player and for two.
const PLOTTED: [i64; 2] = [30, 10];
const PLOTTED_ROUNDS: usize = 1000;

/// Each turn adds a random step to a pile of chips, until it reaches a target.
///
/// A pile that would go below 0 becomes 0. With two players, each has a pile, the first moves first, and the first to
/// finish wins. The duration counts rounds, which are turns of the first player.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Params {
    /// The different steps, which may be negative.
    steps: Vec<i32>,
    /// One for each step. Default: all equal.
    probabilities: Option<Vec<Number>>,
    /// A player finishes on holding at least this. With two players it may be a pair.
    #[schemars(title = "integer or pair")]
    target: OneOrEach<Number>,
    /// The pile at the start, or a pair. Default: 0.
    #[schemars(title = "integer or pair")]
    start: Option<OneOrEach<Number>>,
    /// 1 or 2. Default: 1.
    players: Option<usize>,
    /// Whether a pile stops at 0. Without that, a negative step makes the answer a float. Default: true.
    floor: Option<bool>,
    /// Where the answer is a float: the most rounds to follow. Default: 10,000.
    rounds: Option<usize>,
    /// The distribution of the duration is given up to this many rounds. Default: 20.
    horizon: Option<usize>,
}

struct Race {
    /// Those with a positive chance.
    steps: Vec<(i64, Rational)>,
    starts: Vec<i64>,
    targets: Vec<i64>,
}

enum Outcome {
    Exact(Box<Run>),
    /// The two chances, the chance that neither has finished, and after how many rounds.
    Floats([f64; 2], f64, usize),
}

pub(crate) struct Solution {
    race: Race,
    outcome: Outcome,
    /// Some small targets, each with the mean and the second's chance from a start of 0.
    curve: Vec<[f64; 3]>,
}

fn piles(
    given: Option<OneOrEach<Number>>,
    players: usize,
    key: &str,
    is_allowed: impl Fn(usize, i64) -> bool,
    wanted: &str,
) -> Result<Vec<i64>, Error> {
    let numbers = given
        .map_or(Ok(vec![Rational::ZERO; players]), |given| given.each(players, "number").map(Number::all))
        .map_err(|error| error.of(key))?;
    let pile = |(player, number): (usize, &Rational)| {
        let refusal = || out_of_range(number, &format!("a whole number {wanted}")).of(key);
        number.to_i64().filter(|&pile| is_allowed(player, pile)).ok_or_else(refusal)
    };
    numbers.iter().enumerate().map(pile).collect()
}

impl Race {
    /// The same steps, from 0 to another `target`.
    fn to(&self, target: i64) -> Self {
        Self {
            steps: self.steps.clone(),
            starts: vec![0; self.starts.len()],
            targets: vec![target; self.starts.len()],
        }
    }

    fn run(&self, horizon: usize, context: &Context) -> Result<Run, Error> {
        let after = |piles: [i64; 2], player: usize| {
            self.steps.iter().map(move |(step, chance)| {
                let mut piles = piles;
                piles[player] = (piles[player] + step).max(0);
                (
                    if piles[player] >= self.targets[player] {
                        Next::End(player)
                    } else {
                        Next::State(piles)
                    },
                    chance.clone(),
                )
            })
        };
        let round = |&piles: &[i64; 2]| {
            let second = |(next, chance): (Next<[i64; 2]>, Rational)| match next {
                Next::State(piles) if self.targets.len() == 2 => {
                    after(piles, 1).map(|(next, own)| (next, own * &chance)).collect()
                }
                next => vec![(next, chance)],
            };
            after(piles, 0).flat_map(second).collect()
        };
        Explored::new(
            self.targets.len(),
            [self.starts[0], self.starts[self.starts.len() - 1]],
            round,
            context,
        )?
        .run(horizon, context)
    }

    /// With no floor. Each player's distribution is by distance below the target, less 1, from the nearest that occurs.
    fn follow(&self, rounds: usize, context: &Context) -> Result<Outcome, Error> {
        let steps = Vec::from_iter(self.steps.iter().map(|(step, chance)| (*step, chance.to_f64())));
        let (fall, rise) =
            steps.iter().fold((0, 0), |(fall, rise), (step, _)| (fall.max(-step), rise.max(*step)));
        let widest = (fall as f64 * rounds as f64)
            + (rise as f64 * rounds as f64).min(self.targets[0].max(self.targets[1]) as f64);
        afford(|| format!("a pile can take {} sizes", grouped(widest as u64)), 32.0 * widest, 0.0, context)
            .map_err(blame("rounds"))?;
        let mut piles = [0, 1].map(|player| (self.targets[player] - self.starts[player] - 1, vec![1.0]));
        let (mut wins, mut left, mut round) = ([0.0; 2], [1.0; 2], 0);
        while round < rounds && left[0] * left[1] >= DECIDED {
            context.step("rounds followed", round)?;
            for (player, (nearest, pile)) in piles.iter_mut().enumerate() {
                let start = (*nearest - rise).max(0);
                let mut next = vec![0.0; pile.len() + (*nearest + fall - start) as usize];
                for &(step, chance) in &steps {
                    let (finished, going) =
                        pile.split_at(((step - *nearest).max(0) as usize).min(pile.len()));
                    wins[player] += chance * finished.iter().sum::<f64>() * left[1 - player];
                    let places = &mut next[(*nearest - step - start).max(0) as usize..];
                    places.iter_mut().zip(going).for_each(|(next, mass)| *next += chance * mass);
                }
                next.iter_mut().for_each(|mass| *mass = if *mass < NEGLIGIBLE { 0.0 } else { *mass });
                next.truncate(next.iter().rposition(|&mass| mass > 0.0).map_or(0, |last| last + 1));
                let empty = next.drain(..next.iter().take_while(|&&mass| mass == 0.0).count()).count();
                (left[player], *nearest, *pile) =
                    (next.iter().fold(0.0, |sum, mass| sum + mass), start + empty as i64, next);
            }
            round += 1;
        }
        let undecided = left[0] * left[1];
        Ok(Outcome::Floats(wins.map(|decided| decided + undecided / 2.0), undecided, round))
    }
}

pub(crate) struct PileRace;

impl Game for PileRace {
    type Params = Params;
    type Solution = Solution;

    const NAME: &str = "pile-race";
    const FAMILY: &str = super::FAMILY;
    const EXAMPLES: &[Example] = &[
        Example {
            name: "race-to-four",
            about: "Two players gain or lose a chip by the toss of a coin",
            arguments: &["steps=1,-1", "target=4", "players=2", "horizon=12"],
        },
        Example {
            name: "race-with-debts",
            about: "With no floor, the second wins with chance 1 − 2/π",
            arguments: &["steps=1,-1", "target=1", "players=2", "floor=false", "rounds=1000"],
        },
    ];

    fn solve(params: Params, context: &Context) -> Result<Solution, Error> {
        let (players, count) = (
            within(params.players.unwrap_or(1), 1..=2, "players")?,
            within(params.steps.len(), 1..=1000, "steps")?,
        );
        let chances = params.probabilities.map_or(vec![Rational::new(1, count as i64); count], |given| {
            given.into_iter().map(|chance| chance.0).collect()
        });
        if chances.len() != count {
            return Err(Error::input(
                format!("there are {} for {count} steps", chances.len()),
                "give one for each step",
            )
            .of("probabilities"));
        } else if let Some(index) =
            (0..count).find(|&index| params.steps[..index].contains(&params.steps[index]))
        {
            return Err(Error::input(
                format!("{} is given twice", params.steps[index]),
                "list it once, with its whole chance in `probabilities`",
            )
            .of("steps"));
        }
        check_distribution(chances.iter()).map_err(|error| error.of("probabilities"))?;
        let steps = Vec::from_iter(
            params
                .steps
                .iter()
                .map(|&step| i64::from(step))
                .zip(chances)
                .filter(|(_, chance)| chance.is_positive()),
        );
        if steps.iter().all(|(step, _)| *step <= 0) {
            return Err(
                Error::input("the pile can never grow", "give a positive step a positive chance").of("steps")
            );
        }
        let targets = piles(
            Some(params.target),
            players,
            "target",
            |_, target| (1..=i32::MAX.into()).contains(&target),
            "from 1",
        )?;
        let starts = piles(
            params.start,
            players,
            "start",
            |player, start| (0..targets[player]).contains(&start),
            "from 0 and below `target`",
        )?;
        let (can_fall, race) = (steps.iter().any(|(step, _)| *step < 0), Race { steps, starts, targets });
        if can_fall && params.floor == Some(false) {
            if players == 1 {
                return Err(Error::input(
                    "with no floor, only the chances in a race are computed",
                    "give players=2, or keep the floor",
                )
                .of("floor"));
            } else if race
                .steps
                .iter()
                .map(|(step, chance)| Rational::from(*step) * chance)
                .sum::<Rational>()
                .is_negative()
            {
                return Err(Error::input(
                    "the mean step is negative, so with no floor nobody may finish",
                    "keep the floor, or raise a step",
                )
                .of("steps"));
            }
            let outcome =
                race.follow(within(params.rounds.unwrap_or(10_000), 1..=100_000_000, "rounds")?, context)?;
            let point = |target: i64| match race.to(target).follow(PLOTTED_ROUNDS, context)? {
                Outcome::Floats([_, second], ..) => Ok([target as f64, f64::NAN, second]),
                Outcome::Exact(_) => unreachable!("following gives floats"),
            };
            let curve = (1..=6).map(point).collect::<Result<_, Error>>()?;
            return Ok(Solution { race, outcome, curve });
        }
        refuse_given(&[("rounds", params.rounds.is_some())], "where the answer is exact")?;
        let states: f64 = race.targets.iter().map(|&target| target as f64).product();
        let step_bits = race.steps.iter().map(|(_, chance)| chance.bits() - 2).max().unwrap_or(0) as f64;
        let bits = step_bits * if can_fall { states } else { 2.0 * race.targets[0] as f64 };
        afford_chain(states, bits + 40.0 * (count as f64).powi(players as i32), context)
            .map_err(blame("target"))?;
        let run = race.run(process::horizon(params.horizon)?, context)?;
        let point = |target: i64| {
            let run = race.to(target).run(0, context)?;
            Ok([
                target as f64,
                run.moments.as_ref().map_or(0.0, |[mean, _]| mean.to_f64()),
                run.course.rough_visits(players - 1),
            ])
        };
        let curve = (1..=PLOTTED[players - 1].min(race.targets[0].max(6)))
            .map(point)
            .collect::<Result<_, Error>>()?;
        Ok(Solution { race, outcome: Outcome::Exact(run.into()), curve })
    }

    fn answer(Solution { race, outcome, .. }: &Solution) -> Vec<(&'static str, Value)> {
        match outcome {
            Outcome::Exact(run) => run
                .keys()
                .into_iter()
                .chain((race.targets.len() == 2).then(|| ("win", Value::list(&run.chances(2)))))
                .collect(),
            Outcome::Floats(wins, undecided, _) => {
                vec![("win", Value::list(*wins)), ("undecided", (*undecided).into())]
            }
        }
    }

    fn report(Solution { race, outcome, curve }: &Solution) -> Report {
        let is_race = race.targets.len() == 2;
        let units = if is_race { "rounds" } else { "turns" };
        let wins = |first: Text, second: Text| {
            text![
                "The first player wins with chance ",
                first.strong(),
                ", and the second with ",
                second.strong(),
                ". "
            ]
        };
        let headline = match outcome {
            Outcome::Exact(run) => match &run.chances(race.targets.len())[..] {
                [first, second] => {
                    text![wins(Text::with_decimal(first), Text::with_decimal(second)), run.length(units)]
                }
                _ => run.length(units),
            },
            Outcome::Floats([first, second], undecided, rounds) => text![
                wins(text!["about ", Text::approximate(*first)], text!["about ", Text::approximate(*second)]),
                format!("After {} rounds the race is open with chance ", grouped(rounds)),
                Text::approximate(*undecided),
                ", so apart from rounding each is off by at most half of that."
            ],
        };
        let mut report = Report::new("Pile race", headline);
        let steps = listed(race.steps.iter().map(|(step, chance)| text![format!("{step:+} ("), chance, ")"]));
        let paths = Text::series(
            race.starts
                .iter()
                .zip(&race.targets)
                .map(|(start, target)| text![format!("from {start} to {target}")]),
        );
        let floor = if let Outcome::Floats(..) = outcome { "may go below 0" } else { "never goes below 0" };
        report.section("Rules").paragraph(text![
            "The steps and their chances are ",
            steps,
            if is_race { ". The piles go " } else { ". The pile goes " },
            paths,
            format!(". A pile {floor}.")
        ]);
        let caption = match outcome {
            Outcome::Exact(run) => {
                run.report(&mut report, units);
                text!["From a start of 0."]
            }
            Outcome::Floats(..) => text![format!(
                "From a start of 0. Races still open after {PLOTTED_ROUNDS} rounds count half."
            )],
        };
        let section = report.section("Other targets");
        for (column, name) in [(1, format!("mean {units}")), (2, "the second's chance".to_owned())]
            .into_iter()
            .take(race.targets.len())
        {
            let points = Vec::from_iter(
                curve.iter().map(|point| (point[0], point[column])).filter(|(_, height)| *height < 1e12),
            );
            if points.is_empty() {
                continue;
            }
            let top = points.iter().fold(0.5, |top: f64, (_, height)| top.max(*height));
            let mut plot = Plot::new(caption.clone(), ("target".into(), 1.0..=2.0), (name.into(), 0.0..=top))
                .counting(1..=points.len() as u32);
            plot.line(points, Stroke::Bold, Tone::Series(column - 1), Text::default());
            section.plot(plot);
        }
        report
    }
}
