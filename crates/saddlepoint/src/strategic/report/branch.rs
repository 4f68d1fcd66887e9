//! The sections on the logit branch, whose numbers are approximations.

use std::ops::RangeInclusive;

use saddlepoint_report::{Plot, Report, Stroke, Text, Tone, text};

use super::phrases::listed;
use crate::strategic::analysis::{Analysis, OneEquilibrium};
use crate::strategic::logit::Branch;
use crate::strategic::payoffs::StrategicGame;

const DRAWN_STRATEGIES: usize = 12;
/// A probability below this is not worth a place in a sentence.
const NEGLIGIBLE: f64 = 1e-9;
/// An axis can show λ itself within this range.
const PLAIN_LAMBDAS: RangeInclusive<f64> = 1e-4..=1e5;
/// In units of the range of the payoffs, most branches do their turning around this λ.
const MIDDLE_LAMBDA: f64 = 10.0;

pub(super) fn add(report: &mut Report, analysis: &Analysis) {
    let (game, lambda) = (&analysis.game, Text::variable("λ"));
    let rule = text![
        "In a logit equilibrium each player uses a strategy with probability proportional to exp(",
        &lambda,
        " × its expected payoff). At ",
        &lambda,
        "\u{a0}=\u{a0}0 play is random, and as ",
        &lambda,
        " grows it sharpens. ",
    ];
    if let Some(OneEquilibrium::Approximate(limit)) = &analysis.equilibrium {
        let mixes = limit.mixes.iter().zip(&limit.payoffs).enumerate();
        let across = text![
            &lambda,
            " / (",
            &lambda,
            " + ",
            Text::approximate(MIDDLE_LAMBDA * limit.unit),
            "), which is 1 in the limit"
        ];
        report
            .section("One equilibrium")
            .paragraph(text![&rule, "The limit is a Nash equilibrium, approximately:"])
            .list(mixes.map(|(player, (mix, &payoff))| {
                text![mixed(game, player, mix), ", and gets ", Text::approximate(payoff), "."]
            }))
            .paragraph(text![
                "The most that a player gains by changing alone is ",
                Text::approximate(limit.regret),
                "."
            ])
            .plot(plot(game, &limit.branch, (across, 0.0..=1.0), |scaled| scaled / (MIDDLE_LAMBDA + scaled)));
    }
    if let Some(point) = &analysis.response {
        let section = report.section("Logit equilibrium");
        section
            .paragraph(text![
                &rule,
                "At ",
                &lambda,
                "\u{a0}=\u{a0}",
                Text::approximate(point.lambda),
                ", approximately:"
            ])
            .list(point.mixes.iter().enumerate().map(|(player, mix)| text![mixed(game, player, mix), "."]))
            .paragraph(text![
                "No probability is further than ",
                Text::approximate(point.residual),
                " from the logit response to the others."
            ]);
        if PLAIN_LAMBDAS.contains(&point.lambda) {
            let furthest = point.branch.iter().map(|(lambda, _)| *lambda).fold(0.0, f64::max);
            section.plot(plot(game, &point.branch, (lambda, 0.0..=furthest), |lambda| lambda));
        } else if point.lambda > 0.0 {
            let across = text![&lambda, ", as a share of ", Text::approximate(point.lambda)];
            section.plot(plot(game, &point.branch, (across, 0.0..=1.0), |lambda| lambda / point.lambda));
        }
    }
}

fn mixed(game: &StrategicGame, player: usize, mix: &[f64]) -> Text {
    let used: Vec<usize> = (0..mix.len()).filter(|&own| mix[own] > NEGLIGIBLE).collect();
    let weight =
        |&own: &usize| text![game.strategy(player, own), "\u{a0}(", Text::approximate(mix[own]), ")"];
    text![game.player(player), " plays ", Text::series(listed(used.iter().map(weight)))]
}

fn plot(
    game: &StrategicGame,
    branch: &Branch,
    across: (Text, RangeInclusive<f64>),
    place: impl Fn(f64) -> f64,
) -> Plot {
    let all = (0..game.players()).flat_map(|player| (0..game.size(player)).map(move |own| (player, own)));
    // Of two strategies, the second only mirrors the first.
    let mut drawn: Vec<_> =
        all.enumerate().filter(|(_, (player, own))| game.size(*player) != 2 || *own == 0).collect();
    let peak = |index: usize| branch.iter().map(|(_, point)| point[index]).fold(0.0, f64::max);
    let is_cut = drawn.len() > DRAWN_STRATEGIES;
    drawn.sort_by_cached_key(|(index, _)| std::cmp::Reverse(peak(*index).to_bits()));
    drawn.truncate(DRAWN_STRATEGIES);
    drawn.sort_unstable();
    let caption = text![
        "The logit branch: the probability of ",
        if is_cut { "the likeliest strategies" } else { "each named strategy" },
        "."
    ];
    let mut plot = Plot::new(caption, across, (text!["Probability"], 0.0..=1.0));
    for (series, (index, (player, own))) in drawn.into_iter().enumerate() {
        let points = branch.iter().map(|(lambda, point)| (place(*lambda), point[index]));
        plot.line(
            points,
            Stroke::Thin,
            Tone::Series(series),
            text![game.player(player), ": ", game.strategy(player, own)],
        );
    }
    plot
}
