//! A checked game in strategic form.
//!
//! A profile is a number: its place in the list of profiles in which the last player's strategy changes fastest.

use std::sync::OnceLock;

use saddlepoint_math::{Matrix, Rational};
use saddlepoint_report::Notation;

/// What a game, its players and their strategies are called.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Names {
    pub(super) title: Option<String>,
    pub(super) players: Vec<String>,
    pub(super) strategies: Vec<Vec<String>>,
}

pub(crate) struct StrategicGame {
    pub(super) names: Names,
    pub(super) notation: Notation,
    /// What two players' payoffs add up to, if that is the same in every cell.
    pub(super) sum: Option<Rational>,
    /// A large zero-sum game never needs the second.
    tables: Vec<OnceLock<Matrix<Rational>>>,
}

impl StrategicGame {
    /// `tables` has a row for each strategy of the first player. One table for two players is a zero-sum game.
    pub(super) fn new(names: Names, notation: Notation, tables: Vec<Matrix<Rational>>) -> Self {
        let sum = match &tables[..] {
            [_] if names.players.len() == 2 => Some(Rational::ZERO),
            [a, b] => Some(&a[(0, 0)] + &b[(0, 0)])
                .filter(|sum| a.entries().iter().zip(b.entries()).all(|(a, b)| a + b == *sum)),
            _ => None,
        };
        let mut tables: Vec<_> = tables.into_iter().map(OnceLock::from).collect();
        tables.resize_with(names.players.len(), OnceLock::new);
        Self { names, notation, sum, tables }
    }

    pub(super) fn players(&self) -> usize {
        self.tables.len()
    }

    /// How many strategies `player` has.
    pub(super) fn size(&self, player: usize) -> usize {
        self.names.strategies[player].len()
    }

    pub(super) fn sizes(&self) -> Vec<usize> {
        self.names.strategies.iter().map(Vec::len).collect()
    }

    pub(super) fn profiles(&self) -> usize {
        self.table(0).entries().len()
    }

    /// The payoffs of `player`, with a row for each strategy of the first player.
    pub(super) fn table(&self, player: usize) -> &Matrix<Rational> {
        self.tables[player].get_or_init(|| self.table(0).map(|payoff| -payoff))
    }

    pub(super) fn payoff(&self, player: usize, profile: usize) -> &Rational {
        &self.table(player).entries()[profile]
    }

    /// How far apart two profiles are that differ by one in the strategy of `player`.
    pub(super) fn stride(&self, player: usize) -> usize {
        self.names.strategies[player + 1..].iter().map(Vec::len).product()
    }

    /// Each player's strategy in `profile`.
    pub(super) fn choices(&self, mut profile: usize) -> Vec<usize> {
        let mut choices = vec![0; self.players()];
        for player in (0..self.players()).rev() {
            (profile, choices[player]) = (profile / self.size(player), profile % self.size(player));
        }
        choices
    }

    /// The profiles in which `player` has their first strategy and each other player one of their `allowed`.
    pub(super) fn opposing(&self, player: usize, allowed: &[Vec<usize>]) -> Vec<usize> {
        (0..self.players()).filter(|&other| other != player).fold(vec![0], |profiles, other| {
            let stride = self.stride(other);
            profiles
                .iter()
                .flat_map(|profile| allowed[other].iter().map(move |choice| profile + choice * stride))
                .collect()
        })
    }

    pub(super) fn all_strategies(&self) -> Vec<Vec<usize>> {
        self.sizes().into_iter().map(|size| (0..size).collect()).collect()
    }

    /// The payoffs of `player`: a row for each of their `allowed` strategies, and a column for each profile of the rest.
    pub(super) fn own_table(&self, player: usize, allowed: &[Vec<usize>]) -> Matrix<Rational> {
        let (opposing, stride) = (self.opposing(player, allowed), self.stride(player));
        let own = &allowed[player];
        Matrix::from_fn(own.len(), opposing.len(), |i, j| {
            self.payoff(player, opposing[j] + own[i] * stride).clone()
        })
    }

    /// The least payoff of `player`, and how far the greatest lies above it.
    pub(super) fn range(&self, player: usize) -> (Rational, Rational) {
        let payoffs = self.table(player).entries();
        let (least, greatest) =
            (payoffs.iter().min().unwrap_or(&payoffs[0]), payoffs.iter().max().unwrap_or(&payoffs[0]));
        (least.clone(), greatest - least)
    }

    pub(super) fn is_symmetric(&self) -> bool {
        let (a, size) = (self.table(0), self.size(0));
        let mirrors = |i: usize, j: usize| match &self.sum {
            Some(sum) => &a[(i, j)] + &a[(j, i)] == *sum,
            None => a[(i, j)] == self.table(1)[(j, i)],
        };
        self.players() == 2 && size == self.size(1) && (0..size).all(|i| (0..size).all(|j| mirrors(i, j)))
    }

    /// In a game of two players, what each strategy of `player` earns against the other's `mix`.
    pub(super) fn earnings(&self, player: usize, mix: &[Rational]) -> Vec<Rational> {
        (0..self.size(player)).map(|own| self.earning(player, own, mix)).collect()
    }

    pub(super) fn earning(&self, player: usize, own: usize, mix: &[Rational]) -> Rational {
        let payoff =
            |other: usize| &self.table(player)[if player == 0 { (own, other) } else { (other, own) }];
        support(mix).into_iter().map(|other| payoff(other) * &mix[other]).sum()
    }
}

/// The strategies that `mix` uses.
pub(super) fn support(mix: &[Rational]) -> Vec<usize> {
    (0..mix.len()).filter(|&i| !mix[i].is_zero()).collect()
}
