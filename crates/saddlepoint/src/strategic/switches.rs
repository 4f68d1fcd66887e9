//! Which analyses run: the user's switches, and the defaults by the game's size.

use saddlepoint_math::Rational;

use super::dynamics::{self, Process};
use super::grim_trigger::Dilemma;
use super::logit::Observed;
use super::nested::Nested;
use super::payoffs::StrategicGame;
use super::weak_dominance::Rivals;
use crate::Error;
use crate::input::out_of_range;

const SMALL_STRATEGIES: usize = 32;
const SMALL_PROFILES: usize = 4096;
const WALKTHROUGH_STRATEGIES: usize = 400;
const PATH_STRATEGIES: usize = 200;
const BRANCH_PROFILES: usize = 10_000;
/// λ is used as a float.
const LARGEST_LAMBDA: f64 = 1e300;

/// Defines a game's `Params` as its own fields and then the switches. Serde cannot both flatten and refuse unknown keys.
macro_rules! params_with_switches {
    ($(#[$about:meta])* struct Params { $($(#[$help:meta])* $name:ident: $kind:ty,)* }) => {
        $(#[$about])*
        #[derive(serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct Params {
            $($(#[$help])* $name: $kind,)*
            /// In place of `payoffs`: one formula for all players, or a list of one each. It sees one's own action x,
            /// the lists all.x and others.x, n and the `parameters`; with two players other.x; and in a list x1, x2, …
            #[schemars(title = "formula, or list of formulas")]
            formula: Option<$crate::strategic::nested::Nested>,
            /// Numbers that `formula` uses by name, as in {cost = 2}.
            #[schemars(title = "map from name to number")]
            parameters: Option<std::collections::BTreeMap<String, $crate::input::Label>>,
            /// A name for each player, or with `formula` how many there are. Default: A, B, C, …
            #[schemars(title = "list of labels, or integer")]
            players: Option<$crate::strategic::nested::Nested>,
            /// The heading of the report.
            title: Option<String>,
            /// Row minima, column maxima and saddle points, for a constant sum. Default: up to 400 strategies in all.
            walkthrough: Option<bool>,
            /// All extreme equilibria of two players. Default: in a small game, of up to 32 strategies in all.
            enumerate: Option<bool>,
            /// Stop `enumerate` after this many. Default: no limit.
            max_equilibria: Option<std::num::NonZeroUsize>,
            /// The maximal convex sets of equilibria. Default: for up to 200 extreme equilibria.
            convex_sets: Option<bool>,
            /// The evolutionarily stable strategies of a symmetric game. Default: in a small game.
            ess: Option<bool>,
            /// One equilibrium. Default: for two players without `enumerate`, up to 200 strategies in all; for
            /// others, up to 10,000 profiles.
            one_equilibrium: Option<bool>,
            /// The pure equilibria. Default: always, except in a large constant-sum game.
            pure: Option<bool>,
            /// Iterated removal of strategies that a mix beats strictly. Default: in a small game.
            dominance: Option<bool>,
            /// Iterated removal of strategies that another (pure) or a mix (mixed) beats weakly. Default: false.
            weak_dominance: Option<$crate::strategic::weak_dominance::Switch>,
            /// The Pareto-optimal profiles. Default: in a small game.
            pareto: Option<bool>,
            /// What each player can guarantee. Default: in a small game.
            security: Option<bool>,
            /// The correlated equilibrium with the greatest sum of payoffs. Default: false.
            correlated: Option<bool>,
            /// Find the logit quantal-response equilibrium at this precision, from 0.
            lambda: Option<$crate::input::Number>,
            /// How often each strategy was chosen, to fit `lambda` to: a list for each player, or one for both in a
            /// symmetric game.
            #[schemars(title = "lists of numbers")]
            observed: Option<$crate::strategic::nested::Nested>,
            /// How two players learn. {kind = replicator} takes a `time` (10) and a `start`: a mix for one population,
            /// or two mixes (uniform). {kind = fictitious-play} takes `rounds` (1000) and the two labels to `start` with.
            #[schemars(title = "map")]
            dynamics: Option<$crate::strategic::dynamics::Params>,
            /// The patience that cooperation needs in an endless prisoner's dilemma. Default: in such a game.
            grim_trigger: Option<bool>,
        }

        impl Params {
            /// The game, if it is given by formula.
            fn written(&mut self) -> Result<Option<$crate::strategic::formula::Written>, $crate::Error> {
                let Some(formula) = self.formula.take() else {
                    let unused = [("parameters", self.parameters.is_some())];
                    return $crate::input::refuse_given(&unused, "without `formula`").map(|()| None);
                };
                if self.payoffs.is_some() {
                    let message = "this replaces `payoffs`, which is given too";
                    return Err($crate::Error::input(message, "give one of the two").of("formula"));
                }
                Ok(Some($crate::strategic::formula::Written {
                    formula,
                    actions: self.actions.take(),
                    parameters: self.parameters.take(),
                    players: self.players.take(),
                    title: self.title.take(),
                }))
            }

            fn switches(&self) -> $crate::strategic::switches::Switches {
                $crate::strategic::switches::Switches {
                    walkthrough: self.walkthrough,
                    enumerate: self.enumerate,
                    max_equilibria: self.max_equilibria.map(std::num::NonZeroUsize::get),
                    convex_sets: self.convex_sets,
                    ess: self.ess,
                    one_equilibrium: self.one_equilibrium,
                    pure: self.pure,
                    dominance: self.dominance,
                    pareto: self.pareto,
                    security: self.security,
                    correlated: self.correlated,
                    lambda: self.lambda.clone().map(|number| number.0),
                    weak_dominance: self.weak_dominance.and_then(|switch| switch.0),
                    observed: self.observed.clone(),
                    dynamics: self.dynamics.clone(),
                    grim_trigger: self.grim_trigger,
                }
            }
        }
    };
}
pub(super) use params_with_switches;

/// As the user gave them.
#[derive(Default)]
pub(super) struct Switches {
    pub(super) walkthrough: Option<bool>,
    pub(super) enumerate: Option<bool>,
    pub(super) max_equilibria: Option<usize>,
    pub(super) convex_sets: Option<bool>,
    pub(super) ess: Option<bool>,
    pub(super) one_equilibrium: Option<bool>,
    pub(super) pure: Option<bool>,
    pub(super) dominance: Option<bool>,
    pub(super) pareto: Option<bool>,
    pub(super) security: Option<bool>,
    pub(super) correlated: Option<bool>,
    pub(super) lambda: Option<Rational>,
    pub(super) weak_dominance: Option<Rivals>,
    pub(super) observed: Option<Nested>,
    pub(super) dynamics: Option<dynamics::Params>,
    pub(super) grim_trigger: Option<bool>,
}

/// Whether one analysis runs, and on whose account.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub(super) name: &'static str,
    pub(super) runs: bool,
    pub(super) is_asked: bool,
}

pub(super) struct Plan {
    pub(super) walkthrough: Task,
    pub(super) enumerate: Task,
    pub(super) max_equilibria: usize,
    pub(super) convex_sets: Task,
    pub(super) ess: Task,
    pub(super) one_equilibrium: Task,
    pub(super) pure: Task,
    pub(super) dominance: Task,
    pub(super) pareto: Task,
    pub(super) security: Task,
    pub(super) correlated: Task,
    pub(super) lambda: Option<f64>,
    pub(super) weak_dominance: Option<Rivals>,
    pub(super) observed: Option<Observed>,
    pub(super) dynamics: Option<Process>,
    pub(super) grim_trigger: Option<Dilemma>,
    /// The switches that apply, and are off only because of the game's size.
    pub(super) off: Vec<&'static str>,
}

impl Switches {
    /// Refuses whatever is asked of a game that has no table, for this `reason`.
    pub(super) fn refuse_all(&self, reason: &str) -> Result<(), Error> {
        let switches = [
            ("walkthrough", self.walkthrough),
            ("enumerate", self.enumerate),
            ("max_equilibria", self.max_equilibria.map(|_| true)),
            ("convex_sets", self.convex_sets),
            ("ess", self.ess),
            ("one_equilibrium", self.one_equilibrium),
            ("pure", self.pure),
            ("dominance", self.dominance),
            ("pareto", self.pareto),
            ("security", self.security),
            ("correlated", self.correlated),
            ("lambda", Some(self.lambda.is_some())),
            ("weak_dominance", Some(self.weak_dominance.is_some())),
            ("observed", Some(self.observed.is_some())),
            ("dynamics", Some(self.dynamics.is_some())),
            ("grim_trigger", self.grim_trigger),
        ];
        switches.into_iter().find(|(_, given)| *given == Some(true)).map_or(Ok(()), |(name, _)| {
            let message = format!("this analysis needs the table, but {reason}");
            Err(Error::input(message, "leave it out, or take fewer `actions` or players").of(name))
        })
    }

    pub(super) fn plan(self, game: &StrategicGame) -> Result<Plan, Error> {
        let strategies: usize = game.sizes().iter().sum();
        let is_small = strategies <= SMALL_STRATEGIES && game.profiles() <= SMALL_PROFILES;
        let (has_two, is_constant) = (game.players() == 2, game.sum.is_some());
        let mut off = Vec::new();
        // `unmet` is what the analysis needs and the game lacks.
        let mut task = |name: &'static str, given: Option<bool>, unmet: Option<&str>, by_default: bool| {
            if let (Some(true), Some(need)) = (given, unmet) {
                return Err(Error::input(format!("this analysis needs {need}"), "leave it out").of(name));
            }
            off.extend((given.is_none() && unmet.is_none() && !by_default).then_some(name));
            Ok(Task { name, runs: unmet.is_none() && given.unwrap_or(by_default), is_asked: given.is_some() })
        };
        let unless = |holds: bool, need: &'static str| (!holds).then_some(need);
        let constant_sum = unless(is_constant, "two players whose payoffs have a constant sum");
        let walkthrough =
            task("walkthrough", self.walkthrough, constant_sum, strategies <= WALKTHROUGH_STRATEGIES)?;
        let enumerate = task("enumerate", self.enumerate, unless(has_two, "two players"), is_small)?;
        let enumeration = unless(has_two, "two players").or(unless(enumerate.runs, "enumerate=true"));
        task("max_equilibria", Some(self.max_equilibria.is_some() && !has_two), enumeration, true)?;
        // Beside a list of all equilibria, one more is off by choice and not by size.
        let one_equilibrium = task(
            "one_equilibrium",
            self.one_equilibrium.or(enumerate.runs.then_some(false)),
            unless(!is_constant, "a sum that is not constant; `strategies` is an equilibrium already"),
            if has_two { strategies <= PATH_STRATEGIES } else { game.profiles() <= BRANCH_PROFILES },
        )?;
        let dilemma = Dilemma::of(game);
        let need = "a prisoner's dilemma: a symmetric 2×2 game with T > R > P > S";
        let grim_trigger = task("grim_trigger", self.grim_trigger, unless(dilemma.is_some(), need), true)?;
        let observed =
            self.observed.map(|given| Observed::read(&given, game).map_err(|error| error.of("observed")));
        let dynamics = self.dynamics.map(|given| given.checked(game).map_err(|error| error.of("dynamics")));
        Ok(Plan {
            walkthrough,
            enumerate,
            max_equilibria: self.max_equilibria.unwrap_or(usize::MAX),
            convex_sets: task("convex_sets", self.convex_sets, enumeration, true)?,
            ess: task(
                "ess",
                self.ess,
                unless(game.is_symmetric(), "a symmetric game of two players").or(enumeration),
                is_small,
            )?,
            one_equilibrium,
            pure: task("pure", self.pure, None, is_small || !is_constant)?,
            dominance: task("dominance", self.dominance, None, is_small)?,
            pareto: task("pareto", self.pareto, None, is_small)?,
            security: task("security", self.security, None, is_small)?,
            correlated: task("correlated", self.correlated.or(Some(false)), None, false)?,
            lambda: self.lambda.map(precision).transpose()?,
            weak_dominance: self.weak_dominance,
            observed: observed.transpose()?,
            dynamics: dynamics.transpose()?,
            grim_trigger: dilemma.filter(|_| grim_trigger.runs),
            off,
        })
    }
}

fn precision(lambda: Rational) -> Result<f64, Error> {
    if lambda.is_negative() || lambda.to_f64() > LARGEST_LAMBDA {
        let wanted = format!("a number from 0, for random play, to {LARGEST_LAMBDA:e}");
        return Err(out_of_range(&lambda, &wanted).of("lambda"));
    }
    Ok(lambda.to_f64())
}
