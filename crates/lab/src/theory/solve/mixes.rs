//! The symmetric mixed equilibria of an anonymous game, support by support.
//!
//! On two actions the gain from one over the other is a polynomial, whose roots are all found by halving its Bernstein
//! form. On more, Newton's method from a few starts may miss some. A mix near a short fraction is checked exactly.

use saddlepoint::{Context, Rational};
use saddlepoint_math::{FloatLu, Matrix};

use super::anonymous::Anonymous;

/// Of a gain, as a share of the largest: what rounding could have made of 0.
const NOISE: f64 = 1e-14;
/// Floats place a double root only to about the square root of their precision.
const NEAR: f64 = 1e-6;
/// The most that anyone may gain in an approximate equilibrium, as a share of the largest gain.
const REGRET: f64 = 1e-9;
const DENOMINATORS: i64 = 10_000;
const NEWTON_STEPS: usize = 40;

pub(super) struct Mix {
    pub(super) chances: Vec<Rational>,
    pub(super) payoff: Rational,
    pub(super) is_exact: bool,
}

/// Adds the roots strictly inside an interval, given the Bernstein coefficients on it.
fn add_roots(mut right: Vec<f64>, [low, high]: [f64; 2], roots: &mut Vec<f64>) {
    let middle = low.midpoint(high);
    if right.iter().all(|gain| *gain >= 0.0) || right.iter().all(|gain| *gain <= 0.0) {
        return;
    } else if high - low < NOISE || high - low < NEAR && right.iter().all(|gain| gain.abs() < NOISE) {
        return roots.push(middle);
    }
    let mut left = vec![right[0]];
    for last in (0..right.len() - 1).rev() {
        (0..=last).for_each(|index| right[index] = right[index].midpoint(right[index + 1]));
        left.push(right[0]);
    }
    add_roots(left, [low, middle], roots);
    roots.extend((right[0] == 0.0).then_some(middle));
    add_roots(right, [middle, high], roots);
}

/// For each split of the others within a support: their counts, and each action's gain over the first.
type Gains = Vec<(Vec<usize>, Vec<f64>)>;

/// A mix near `mix` at which no action of the support gains over the first.
fn newton(gains: &Gains, mut mix: Vec<f64>) -> Option<Vec<f64>> {
    let size = mix.len();
    for _ in 0..NEWTON_STEPS {
        // The first equation keeps the sum at 1. The unknowns are relative changes, so a slope is a term times a count.
        let (mut values, mut slopes) = (vec![0.0; size], vec![vec![0.0; size]; size]);
        for (counts, row) in gains {
            let factors =
                counts.iter().zip(&mix).flat_map(|(&count, p)| (1..=count).map(move |i| p / i as f64));
            let chance: f64 = factors.zip(1..).map(|(factor, order)| factor * f64::from(order)).product();
            for action in 1..size {
                values[action] += chance * row[action];
                let changes = counts.iter().map(|&count| chance * row[action] * count as f64);
                slopes[action].iter_mut().zip(changes).for_each(|(slope, more)| *slope += more);
            }
        }
        (values[0], slopes[0]) = (mix.iter().sum::<f64>() - 1.0, mix.clone());
        let step = FloatLu::new(&Matrix::from_fn(size, size, |i, j| slopes[i][j])).solve(&values);
        let longest =
            step.iter().try_fold(0.0, |most, part| part.is_finite().then(|| part.abs().max(most)))?;
        mix.iter_mut().zip(&step).for_each(|(chance, part)| *chance *= 1.0 - part / (1.5 * longest).max(1.0));
        if longest < REGRET {
            return Some(mix);
        }
    }
    None
}

/// The mixes that make a `support` indifferent, and whether those are all.
fn candidates(game: &Anonymous, support: &[usize], unit: &Rational) -> (Vec<Vec<f64>>, bool) {
    let within = |others: &[usize]| Vec::from_iter(support.iter().map(|&action| others[action]));
    let rows = game.payoffs.iter().map(|(others, row)| (within(others), row));
    let rows = Vec::from_iter(rows.filter(|(counts, _)| counts.iter().sum::<usize>() + 1 == game.players));
    // Every such split has a chance, so an action that is ever worse and never better is no best reply.
    let beats = |other: usize, own: usize| {
        rows.iter().all(|(_, row)| row[other] >= row[own])
            && rows.iter().any(|(_, row)| row[other] > row[own])
    };
    if support.iter().any(|&own| (0..game.actions).any(|other| beats(other, own))) {
        return (Vec::new(), true);
    }
    let gains = Gains::from_iter(rows.into_iter().map(|(counts, row)| {
        (counts, support.iter().map(|&action| ((&row[action] - &row[support[0]]) / unit).to_f64()).collect())
    }));
    if let [_, _] = support {
        let (coefficients, mut roots) = (Vec::from_iter(gains.iter().map(|(_, row)| row[1])), Vec::new());
        let is_flat = coefficients.iter().all(|gain| *gain == 0.0);
        add_roots(coefficients, [0.0, 1.0], &mut roots);
        return (roots.into_iter().map(|first| vec![first, 1.0 - first]).collect(), !is_flat);
    }
    let size = support.len();
    let start = |favoured: usize| {
        let weights = (0..size).map(move |place| if place == favoured { 2 * size } else { 1 } as f64);
        Vec::from_iter(weights.clone().map(|weight| weight / weights.clone().sum::<f64>()))
    };
    ((0..=size).rev().filter_map(|favoured| newton(&gains, start(favoured))).collect(), false)
}

/// `mix` as an equilibrium, if it is one: exactly at a short fraction near it, or else approximately.
fn checked(game: &Anonymous, mix: &[f64], unit: &Rational) -> Option<Mix> {
    let over = |denominator: i64, is_exact: bool| {
        let parts = Vec::from_iter(mix.iter().map(|chance| (chance * denominator as f64).round() as i64));
        let chances = Vec::from_iter(parts.iter().map(|&part| Rational::new(part, parts.iter().sum())));
        let expected = game.expected(&chances);
        let payoff: Rational = chances.iter().zip(&expected).map(|(chance, payoff)| chance * payoff).sum();
        let regret = (expected.iter().max()? - &payoff) / unit;
        let holds = if is_exact { regret.is_zero() } else { regret.to_f64() < REGRET };
        holds.then_some(Mix { chances, payoff, is_exact })
    };
    let fits = |&denominator: &i64| {
        let mut parts = mix.iter().filter(|chance| **chance > 0.0).map(|chance| chance * denominator as f64);
        parts.all(|part| part > 0.5 && (part - part.round()).abs() < 0.1 * NEAR * denominator as f64)
    };
    (2..=DENOMINATORS).find(fits).and_then(|short| over(short, true)).or_else(|| over(1 << 50, false))
}

/// Those that use several actions, and whether there are no others. None if time runs out.
pub(super) fn solve(game: &Anonymous, context: &Context) -> Option<(Vec<Mix>, bool)> {
    let spreads = game.payoffs.values().filter_map(|row| Some(row.iter().max()? - row.iter().min()?));
    let unit = spreads.max().filter(Rational::is_positive).unwrap_or(Rational::ONE);
    let (mut found, mut is_whole) = (Vec::<Vec<f64>>::new(), true);
    for set in (0..1_usize << game.actions).filter(|set| set.count_ones() > 1) {
        context.check().ok()?;
        let support = Vec::from_iter((0..game.actions).filter(|action| set >> action & 1 == 1));
        let (mixes, are_all) = candidates(game, &support, &unit);
        is_whole &= are_all;
        for chances in mixes {
            let mut mix = vec![0.0; game.actions];
            support.iter().zip(chances).for_each(|(&action, chance)| mix[action] = chance);
            if !found.iter().any(|known| known.iter().zip(&mix).all(|(a, b)| (a - b).abs() < NEAR)) {
                found.push(mix);
            }
        }
    }
    Some((found.iter().filter_map(|mix| checked(game, mix, &unit)).collect(), is_whole))
}
