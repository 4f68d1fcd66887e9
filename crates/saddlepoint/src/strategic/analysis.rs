//! Runs the planned analyses of a strategic game, the cheap ones first.

use saddlepoint_math::polytope::Ending;
use saddlepoint_math::{Context, Rational, Stop, minimax};

use super::constant_sum::ConstantSum;
use super::correlated::{self, Correlated};
use super::dominance::{self, Dominance};
use super::dynamics::Dynamics;
use super::dynamics::replicator::ACCURACY;
use super::equilibria::{self, Enumeration, Equilibrium};
use super::formula::Summary;
use super::grim_trigger::Dilemma;
use super::logit::{self, Fit, Limit, Response, Stalled};
use super::payoffs::StrategicGame;
use super::switches::{Switches, Task};
use super::weak_dominance::{self, WeakDominance};
use super::{profiles, stability};
use crate::Error;

/// Up to this many extreme equilibria, their convex sets are listed by default.
const CONVEX_SET_EQUILIBRIA: usize = 200;

pub(super) enum OneEquilibrium {
    /// With its regret, as computed.
    Exact(Equilibrium, Rational),
    Approximate(Limit),
}

/// What each analysis found; `None` for one that did not run.
pub(crate) struct Analysis {
    pub(super) game: StrategicGame,
    /// Where the table came from, if it was given by formula.
    pub(super) formula: Option<Summary>,
    pub(super) constant_sum: Option<ConstantSum>,
    pub(super) pure: Option<Vec<usize>>,
    pub(super) pareto: Option<Vec<usize>>,
    pub(super) security: Option<Vec<Rational>>,
    pub(super) dominance: Option<Dominance>,
    pub(super) weak_dominance: Option<WeakDominance>,
    pub(super) response: Option<Response>,
    pub(super) fit: Option<Fit>,
    pub(super) dynamics: Option<Dynamics>,
    pub(super) grim_trigger: Option<Dilemma>,
    pub(super) correlated: Option<Correlated>,
    pub(super) equilibrium: Option<OneEquilibrium>,
    pub(super) enumeration: Option<Enumeration>,
    pub(super) convex_sets: Option<Vec<Vec<usize>>>,
    pub(super) ess: Option<Vec<Vec<Rational>>>,
    /// The switches that were off because of the game's size.
    pub(super) off: Vec<&'static str>,
    /// What is missing or incomplete, and why.
    pub(super) notes: Vec<String>,
}

#[derive(Default)]
struct Runner {
    notes: Vec<String>,
    /// Once equilibria have been found, nothing that goes wrong later may lose them.
    is_keeping: bool,
}

impl Runner {
    /// An analysis that was not asked for is dropped if it exhausts the budget.
    fn run<T>(&mut self, task: Task, work: impl FnOnce() -> Result<T, Stop>) -> Result<Option<T>, Stop> {
        match task.runs.then(work).transpose() {
            Err(stop) if self.is_keeping || !task.is_asked && stop != Stop::Cancelled => {
                self.notes.push(format!("{} was left out: {}.", task.name, reason(&stop)));
                Ok(None)
            }
            result => result,
        }
    }

    fn unless_stalled<T>(&mut self, key: &str, traced: Option<Result<T, Stalled>>) -> Option<T> {
        let explain = |Stalled { lambda }| {
            format!("{key} was left out: the logit branch could not be followed past λ = {lambda:.6e}.")
        };
        traced?.map_err(|stalled| self.notes.push(explain(stalled))).ok()
    }
}

fn reason(stop: &Stop) -> String {
    match stop {
        Stop::OutOfTime { limit, .. } => {
            format!("the time limit of {} s passed; raise it with --time-limit", limit.as_secs_f64())
        }
        _ => Error::from(stop.clone()).to_string(),
    }
}

impl Analysis {
    pub(super) fn new(game: StrategicGame, switches: Switches, context: &Context) -> Result<Self, Error> {
        let mut plan = switches.plan(&game)?;
        let mut runner = Runner::default();
        let solve = |_| ConstantSum::solve(game.table(0), plan.walkthrough.runs, context);
        let constant_sum = game.sum.as_ref().map(solve).transpose()?;
        let pure = runner.run(plan.pure, || profiles::pure_equilibria(&game, context))?;
        let pareto = runner.run(plan.pareto, || profiles::pareto_optimal(&game, context))?;
        let security = runner.run(plan.security, || {
            let level =
                |player| Ok(minimax::solve(&game.own_table(player, &game.all_strategies()), context)?.value);
            (0..game.players()).map(level).collect()
        })?;
        let dominance = runner.run(plan.dominance, || dominance::iterate(&game, context))?;
        let weak_dominance =
            plan.weak_dominance.map(|rivals| weak_dominance::iterate(&game, rivals, context)).transpose()?;
        let response = plan.lambda.map(|lambda| logit::response(&game, lambda, context)).transpose()?;
        let response = runner.unless_stalled("qre", response);
        let fit = plan.observed.map(|observed| logit::fit(&game, observed, context)).transpose()?;
        let fit = runner.unless_stalled("fit", fit);
        let dynamics = plan.dynamics.map(|process| process.run(&game, context)).transpose()?;
        if let Some(Dynamics::Replicator(orbit)) = &dynamics
            && orbit.error > ACCURACY
        {
            runner.notes.push(format!(
                "The replicator's path is so sensitive to rounding that a share may be off by {:.0e}; shorten the time.",
                orbit.error
            ));
        }
        let correlated = runner.run(plan.correlated, || correlated::best(&game, context))?;
        let equilibrium = runner.run(plan.one_equilibrium, || match game.players() {
            2 => equilibria::one(&game, context)
                .map(|(equilibrium, regret)| Ok(OneEquilibrium::Exact(equilibrium, regret))),
            _ => logit::limit(&game, context).map(|limit| limit.map(OneEquilibrium::Approximate)),
        })?;
        let equilibrium = runner.unless_stalled("equilibrium", equilibrium);

        runner.is_keeping = plan.enumerate.runs;
        let optimum = constant_sum.as_ref().map(|solved| &solved.optimum);
        let enumeration =
            plan.enumerate.runs.then(|| equilibria::enumerate(&game, optimum, plan.max_equilibria, context));
        let (mut convex_sets, mut ess) = (None, None);
        match enumeration.as_ref().map(|found| (found, &found.ending)) {
            Some((found, Ending::Complete)) => {
                if !plan.convex_sets.is_asked && found.equilibria.len() > CONVEX_SET_EQUILIBRIA {
                    plan.convex_sets.runs = false;
                    plan.off.push(plan.convex_sets.name);
                }
                convex_sets = runner.run(plan.convex_sets, || found.convex_sets(context))?;
                ess = runner.run(plan.ess, || stability::stable_mixes(&game, &found.equilibria, context))?;
            }
            Some((_, Ending::Enough)) => runner
                .notes
                .push("The list of equilibria is incomplete: it stops at max_equilibria.".to_owned()),
            Some((_, Ending::Stopped(stop))) => {
                runner.notes.push(format!("The list of equilibria is incomplete: {}.", reason(stop)));
            }
            None if plan.max_equilibria < usize::MAX => {
                runner.notes.push("max_equilibria has no effect without enumerate=true.".to_owned())
            }
            None => {}
        }
        let (off, notes) = (plan.off, runner.notes);
        Ok(Self {
            game,
            formula: None,
            constant_sum,
            pure,
            pareto,
            security,
            dominance,
            weak_dominance,
            response,
            fit,
            dynamics,
            grim_trigger: plan.grim_trigger,
            correlated,
            equilibrium,
            enumeration,
            convex_sets,
            ess,
            off,
            notes,
        })
    }
}
