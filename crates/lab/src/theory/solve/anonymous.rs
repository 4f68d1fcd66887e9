//! A game in which a payoff depends only on one's own action, and on how many others play each.

use std::collections::{BTreeMap, BTreeSet};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use saddlepoint::Rational;

use super::stage::Stage;

/// Up to so many profiles are all tried. Of more, each split of the group is tried in three orders.
const PROFILES: usize = 4096;
/// The ways to split the group among the actions, times its size.
const PAYOFFS: usize = 100_000;

/// How many play each action.
pub(super) type Split = Vec<usize>;

pub(super) struct Anonymous {
    pub(super) players: usize,
    pub(super) actions: usize,
    /// For each split of the others, what each action pays.
    pub(super) payoffs: BTreeMap<Split, Vec<Rational>>,
}

fn splits(players: usize, actions: usize) -> Vec<Split> {
    if actions == 1 {
        return vec![vec![players]];
    }
    let starting = |first: usize| {
        splits(players - first, actions - 1).into_iter().map(move |rest| [vec![first], rest].concat())
    };
    (0..=players).flat_map(starting).collect()
}

fn profiles(players: usize, actions: usize) -> Vec<Vec<usize>> {
    if let Some(count) = actions.checked_pow(players as u32).filter(|&count| count <= PROFILES) {
        let digits =
            |number: usize| (0..players as u32).map(move |seat| number / actions.pow(seat) % actions);
        return (0..count).map(|number| digits(number).collect()).collect();
    }
    let mut random = ChaCha8Rng::from_seed([0; 32]);
    let orders = |split: Split| {
        let sorted = Vec::from_iter((0..actions).flat_map(|action| vec![action; split[action]]));
        let mut shuffled = sorted.clone();
        shuffled.shuffle(&mut random);
        [sorted.iter().rev().copied().collect(), sorted, shuffled]
    };
    splits(players, actions).into_iter().flat_map(orders).collect()
}

fn without(split: &[usize], action: usize) -> Split {
    let mut others = split.to_vec();
    others[action] -= 1;
    others
}

impl Anonymous {
    /// None if the game is not of this kind, or is too large.
    pub(super) fn of(stage: &Stage<'_>) -> Option<Self> {
        let (players, actions) = (stage.round.players, stage.actions(0));
        let size = (1..actions).fold(players, |size, more| size.saturating_mul(players + more) / more);
        if size > PAYOFFS || (1..players).any(|seat| stage.actions(seat) != actions) {
            return None;
        }
        let mut payoffs = BTreeMap::<Split, Vec<Option<Rational>>>::new();
        for profile in profiles(players, actions) {
            let mut split = vec![0; actions];
            profile.iter().for_each(|&action| split[action] += 1);
            for (&action, payoff) in profile.iter().zip(stage.payoffs(|seat| profile[seat]).ok()?) {
                let row = payoffs.entry(without(&split, action)).or_insert_with(|| vec![None; actions]);
                if *row[action].get_or_insert_with(|| payoff.clone()) != payoff {
                    return None;
                }
            }
        }
        let payoffs = payoffs.into_iter().map(|(others, row)| (others, row.into_iter().flatten().collect()));
        Some(Self { players, actions, payoffs: payoffs.collect() })
    }

    /// Each action that is played in `split`, with what all actions would pay its players.
    fn played<'a>(&'a self, split: &'a [usize]) -> impl Iterator<Item = (usize, &'a Vec<Rational>)> {
        let played = (0..self.actions).filter(|&action| split[action] > 0);
        played.map(|action| (action, &self.payoffs[&without(split, action)]))
    }

    /// The mean payoff of every outcome.
    pub(super) fn means(&self) -> BTreeSet<Rational> {
        let share = |count: usize| Rational::new(count as i64, self.players as i64);
        let mean = |split: Split| self.played(&split).map(|(own, row)| &row[own] * &share(split[own])).sum();
        splits(self.players, self.actions).into_iter().map(mean).collect()
    }

    /// A pure equilibrium in which not all play the same.
    pub(super) fn uneven(&self) -> Option<Split> {
        splits(self.players, self.actions).into_iter().find(|split| {
            !split.contains(&self.players)
                && self.played(split).all(|(own, row)| row.iter().all(|other| *other <= row[own]))
        })
    }

    /// What each action pays if all the others play `mix`.
    pub(super) fn expected(&self, mix: &[Rational]) -> Vec<Rational> {
        // The multinomial chance of a split is (n − 1)! Π pᶜ/c!.
        let terms = |chance: &Rational| {
            let mut terms = vec![Rational::ONE];
            (1..self.players)
                .for_each(|count| terms.push(&terms[count - 1] * chance / Rational::from(count as i64)));
            terms
        };
        let orders = Rational::ONE / terms(&Rational::ONE).swap_remove(self.players - 1);
        let (terms, mut sums) = (Vec::from_iter(mix.iter().map(terms)), vec![Rational::ZERO; self.actions]);
        for (others, row) in &self.payoffs {
            let chance =
                others.iter().zip(&terms).fold(orders.clone(), |all, (&count, own)| all * &own[count]);
            sums.iter_mut().zip(row).for_each(|(sum, payoff)| *sum = &chance * payoff + &*sum);
        }
        sums
    }
}
