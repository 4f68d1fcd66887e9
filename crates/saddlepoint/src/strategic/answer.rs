//! The keys of the answer for `matrix` and `normal`.

use saddlepoint_math::Rational;
use saddlepoint_report::Value;

use super::analysis::{Analysis, OneEquilibrium};
use super::constant_sum::saddle_points;
use super::dynamics::Dynamics;
use super::dynamics::fictitious::Tally;
use super::dynamics::replicator::State;
use super::equilibria::Equilibrium;
use super::formula::Summary;
use super::logit::Fit;

type Entries = Vec<(&'static str, Value)>;

fn exact_mixes<M: AsRef<[Rational]>>(mixes: &[M]) -> Value {
    Value::list(mixes.iter().map(|mix| Value::list(mix.as_ref())))
}

fn float_mixes(mixes: &[Vec<f64>]) -> Value {
    Value::list(mixes.iter().map(|mix| Value::list(mix.iter().copied())))
}

/// The equilibrium's mixes and payoffs, and one more entry if there is one.
fn equilibrium(equilibrium: &Equilibrium, more: Option<(&'static str, Value)>) -> Value {
    let entries =
        [("strategies", exact_mixes(&equilibrium.mixes)), ("payoffs", Value::list(&equilibrium.payoffs))];
    Value::map(entries.into_iter().chain(more))
}

fn dynamics(dynamics: &Dynamics) -> Value {
    let (path, times, more): (Vec<Value>, _, _) = match dynamics {
        Dynamics::Replicator(orbit) => {
            let state = |state: &State| match &state[..] {
                [one] => Value::list(one.iter().copied()),
                each => float_mixes(each),
            };
            let times = Value::list(orbit.times.iter().copied());
            (orbit.path.iter().map(state).collect(), times, Some(("error_estimate", orbit.error.into())))
        }
        Dynamics::FictitiousPlay(history) => {
            let state = |tally: &Tally| exact_mixes(&tally.frequencies());
            let bounds = history.bounds.as_ref().map(|bounds| ("bounds", Value::list(bounds)));
            (
                history.path.iter().map(state).collect(),
                Value::list(history.path.iter().map(|tally| tally.round)),
                bounds,
            )
        }
    };
    let end = path.last().map(|end| ("end", end.clone()));
    Value::map(end.into_iter().chain(more).chain([("times", times), ("path", Value::List(path))]))
}

fn fit(fit: &Fit) -> Value {
    Value::map(fit.lambda.map(|lambda| ("lambda", lambda.into())).into_iter().chain([
        ("strategies", float_mixes(&fit.mixes)),
        ("log_likelihood", fit.log_likelihood.into()),
        ("at_limit", fit.lambda.is_none().into()),
    ]))
}

impl Summary {
    pub(super) fn answer(&self) -> Option<(&'static str, Value)> {
        let labels = self.symmetric_equilibria.as_ref()?.iter().map(|action| Value::Text(action.to_string()));
        Some(("symmetric_equilibria", Value::list(labels)))
    }
}

impl Analysis {
    pub(super) fn answer(&self) -> Entries {
        let game = &self.game;
        let mut answer = Entries::new();
        if game.players() == 2 {
            answer.extend([
                ("zero_sum", game.sum.as_ref().is_some_and(Rational::is_zero).into()),
                ("constant_sum", game.sum.is_some().into()),
                ("symmetric", game.is_symmetric().into()),
            ]);
        }
        self.add_constant_sum(&mut answer);
        self.add_enumeration(&mut answer);
        answer.extend(self.formula.as_ref().and_then(Summary::answer));
        let profiles =
            |profiles: &Vec<usize>| Value::list(profiles.iter().map(|&profile| self.profile(profile)));
        let survivors = |survivors: &[Vec<usize>]| {
            Value::list(survivors.iter().enumerate().map(|(player, left)| self.labels(player, left)))
        };
        let grim_trigger = self.grim_trigger.as_ref().map(|dilemma| {
            Value::map([
                ("cooperate", (&game.names.strategies[0][dilemma.cooperate]).into()),
                ("discount", (&dilemma.discount()).into()),
                ("risk_dominant_discount", (&dilemma.risk_dominant_discount()).into()),
            ])
        });
        let correlated = self.correlated.as_ref().map(|best| {
            let weight = |(profile, p): &(usize, Rational)| {
                Value::map([("profile", self.profile(*profile)), ("probability", p.into())])
            };
            Value::map([
                ("welfare", (&best.welfare).into()),
                ("distribution", Value::list(best.distribution.iter().map(weight))),
            ])
        });
        let response = self.response.as_ref().map(|point| {
            Value::map([
                ("lambda", point.lambda.into()),
                ("strategies", float_mixes(&point.mixes)),
                ("residual", point.residual.into()),
            ])
        });
        let one = self.equilibrium.as_ref().map(|one| match one {
            OneEquilibrium::Exact(exact, regret) => equilibrium(exact, Some(("regret", regret.into()))),
            OneEquilibrium::Approximate(limit) => Value::map([
                ("strategies", float_mixes(&limit.mixes)),
                ("payoffs", Value::list(limit.payoffs.iter().copied())),
                ("regret", limit.regret.into()),
            ]),
        });
        let optional = [
            ("equilibrium", one),
            ("pure_equilibria", self.pure.as_ref().map(profiles)),
            ("survivors", self.dominance.as_ref().map(|strict| survivors(&strict.survivors))),
            ("weak_survivors", self.weak_dominance.as_ref().map(|weak| survivors(&weak.survivors))),
            ("weak_rounds", self.weak_dominance.as_ref().map(|weak| weak.rounds.len().into())),
            ("pareto_optimal", self.pareto.as_ref().map(profiles)),
            ("security_levels", self.security.as_ref().map(Value::list)),
            ("correlated", correlated),
            ("qre", response),
            ("fit", self.fit.as_ref().map(fit)),
            ("grim_trigger", grim_trigger),
            ("dynamics", self.dynamics.as_ref().map(dynamics)),
            ("notes", (!self.notes.is_empty()).then(|| Value::list(&self.notes))),
        ];
        answer.extend(optional.into_iter().filter_map(|(key, value)| Some((key, value?))));
        answer
    }

    fn labels(&self, player: usize, strategies: &[usize]) -> Value {
        Value::list(strategies.iter().map(|&strategy| &self.game.names.strategies[player][strategy]))
    }

    fn profile(&self, profile: usize) -> Value {
        Value::list(
            self.game
                .choices(profile)
                .into_iter()
                .zip(&self.game.names.strategies)
                .map(|(choice, labels)| &labels[choice]),
        )
    }

    fn add_constant_sum(&self, answer: &mut Entries) {
        let Some(solved) = &self.constant_sum else { return };
        if let Some(bounds) = &solved.bounds {
            answer.extend([
                ("row_minima", Value::list(&bounds.row_minima)),
                ("column_maxima", Value::list(&bounds.column_maxima)),
                ("lower_value", (&bounds.lower).into()),
                ("upper_value", (&bounds.upper).into()),
                ("maximin", self.labels(0, &bounds.maximin)),
                ("minimax", self.labels(1, &bounds.minimax)),
                (
                    "saddle_points",
                    Value::list(saddle_points(bounds).map(|(i, j)| self.profile(i * self.game.size(1) + j))),
                ),
            ]);
        }
        answer.extend([
            ("value", (&solved.optimum.value).into()),
            ("strategies", exact_mixes(&solved.mixes())),
        ]);
    }

    fn add_enumeration(&self, answer: &mut Entries) {
        let Some(found) = &self.enumeration else { return };
        let components = found.components.as_ref();
        let entry = |(i, each)| {
            equilibrium(each, components.map(|numbers: &Vec<usize>| ("component", usize::into(numbers[i]))))
        };
        answer.extend([
            ("equilibria", Value::list(found.equilibria.iter().enumerate().map(entry))),
            ("complete", components.is_some().into()),
        ]);
        answer.extend(found.component_count().map(|count| ("components", count.into())));
        let sets = self
            .convex_sets
            .as_ref()
            .map(|sets| Value::list(sets.iter().map(|set| Value::list(set.iter().copied()))));
        answer.extend(sets.map(|sets| ("convex_sets", sets)));
        answer.extend(self.ess.as_ref().map(|mixes| ("ess", exact_mixes(mixes))));
    }
}
