//! The report of a strategic game: a section for each analysis that ran.

mod branch;
mod dynamics;
mod equations;
mod equilibria;
mod fit;
mod formula;
mod graphical;
mod grim_trigger;
mod phase;
mod phrases;
mod replies;
mod walkthrough;
mod weak_dominance;

use saddlepoint_math::Rational;
use saddlepoint_report::{Bars, Report, Text, Tone, text};

use super::analysis::{Analysis, OneEquilibrium};
use super::correlated::Correlated;
use super::dominance::{Dominance, Removal};
use super::payoffs::StrategicGame;
pub(super) use formula::without_table;
use phrases::{TABLE_SIDE, listed};

pub(super) fn report(analysis: &Analysis) -> Report {
    let game = &analysis.game;
    let shape: Vec<String> = game.sizes().iter().map(usize::to_string).collect();
    let kind = match &game.sum {
        Some(sum) if sum.is_zero() => "Zero-sum game".to_owned(),
        Some(_) => "Constant-sum game".to_owned(),
        None => format!("Game of {}", crate::wording::count(game.players(), "player")),
    };
    let title = game.names.title.as_deref().map_or_else(
        || {
            format!("{kind}, {}", shape.join(" × ") + if game.players() == 1 { " strategies" } else { "" })
                .into()
        },
        Text::from,
    );
    let mut report = Report::new(
        title,
        text![headline(analysis), Text::join(analysis.notes.iter().map(|note| text![" ", &**note]), "")],
    );
    if let Some(summary) = &analysis.formula {
        formula::add(&mut report, summary);
    }
    match &analysis.constant_sum {
        Some(solved) => walkthrough::add(&mut report, game, solved),
        None => replies::add(&mut report, game, analysis.pure.as_deref()),
    }
    if let Some(dominance) = &analysis.dominance {
        add_dominance(&mut report, game, dominance);
    }
    if let Some(weak) = &analysis.weak_dominance {
        weak_dominance::add(&mut report, game, weak);
    }
    equilibria::add(&mut report, analysis);
    dynamics::add(&mut report, analysis);
    branch::add(&mut report, analysis);
    if let Some(found) = &analysis.fit {
        fit::add(&mut report, game, found);
    }
    if let Some(dilemma) = &analysis.grim_trigger {
        grim_trigger::add(&mut report, game, dilemma);
    }
    if let Some(best) = &analysis.correlated {
        add_correlated(&mut report, game, best);
    }
    add_welfare(&mut report, analysis);
    if !analysis.off.is_empty() {
        let switches = format!("Off because of the game's size: {}. ", analysis.off.join(", "));
        report.section("Not run").paragraph(text![
            switches,
            "To run one, add it as in ",
            analysis.off[0],
            "=true."
        ]);
    }
    report
}

fn headline(analysis: &Analysis) -> Text {
    let game = &analysis.game;
    if let Some(solved) = &analysis.constant_sum {
        return walkthrough::headline(game, solved);
    }
    let pure = analysis.pure.as_deref().map(|profiles| match profiles {
        [] => text!["No equilibrium is pure."],
        [only] => text!["The one pure equilibrium is ", game.profile(*only), "."],
        [..] if profiles.len() <= 4 => text!["The pure equilibria are ", game.profiles_named(profiles), "."],
        _ => text![profiles.len(), " equilibria are pure."],
    });
    let found =
        analysis.enumeration.as_ref().map(|found| (found.equilibria.len(), found.component_count(), found));
    let all = match (found, &analysis.equilibrium) {
        (Some((1, Some(_), found)), _) => {
            return text![
                "The game has ",
                text!["one Nash equilibrium"].strong(),
                ": ",
                game.play(&found.equilibria[0]),
                "."
            ];
        }
        (Some((count, Some(components), _)), _) if count == components => {
            text!["The game has ", text![count, " Nash equilibria"].strong(), ". "]
        }
        (Some((count, Some(_), _)), _) => {
            text![
                "The game has ",
                text!["infinitely many Nash equilibria"].strong(),
                ", spanned by ",
                count,
                " extreme ones. "
            ]
        }
        (Some((count, None, _)), _) => text!["Extreme equilibria found: ", Text::from(count).strong(), ". "],
        (None, Some(OneEquilibrium::Exact(equilibrium, _))) => {
            text!["One Nash equilibrium pays ", game.paid(&equilibrium.payoffs).strong(), ". "]
        }
        (None, Some(OneEquilibrium::Approximate(limit))) => {
            text![
                "One Nash equilibrium pays about ",
                Text::series(limit.payoffs.iter().map(|&payoff| Text::approximate(payoff))).strong(),
                ". "
            ]
        }
        (None, None) => text!["No mixed equilibrium is given. "],
    };
    text![all, pure.unwrap_or_default()]
}

fn add_dominance(report: &mut Report, game: &StrategicGame, dominance: &Dominance) {
    let section = report.section("Dominance");
    if dominance.steps.is_empty() {
        section.paragraph(text!["No strategy is strictly dominated, by another or by a mix of others."]);
        return;
    }
    let step = |(number, Removal { player, strategy, by, earnings }): (usize, &Removal)| {
        let better = game.rival(*player, by);
        // The table of a constant-sum game shows only the row player's payoffs, which the other wants small.
        let total = game.sum.as_ref().filter(|_| *player == 1);
        let (verb, sign) =
            if total.is_some() { (" costs less", "\u{a0}<\u{a0}") } else { (" pays more", "\u{a0}>\u{a0}") };
        let shown =
            |payoff| game.number(&total.map_or_else(|| Rational::clone(payoff), |total| total - payoff));
        let proof = earnings.as_ref().map(|[more, less]| {
            let comparisons = more.iter().zip(less).map(|(more, less)| text![shown(more), sign, shown(less)]);
            text![": ", Text::join(comparisons, ", ")]
        });
        let dropped = game.strategy(*player, *strategy).strong();
        text![
            "Step ",
            number + 1,
            ". ",
            game.player(*player),
            " drops ",
            dropped,
            ", as ",
            better,
            verb,
            proof.unwrap_or_default(),
            "."
        ]
    };
    section
        .paragraph(text![
            "A strategy is strictly dominated if another, or a mix of others, pays more against everything that the ",
            "other side may still play. No equilibrium uses it, and dropping it may expose more.",
        ])
        .list(listed(dominance.steps.iter().enumerate().map(step)))
        .paragraph(game.left(&dominance.survivors));
}

fn add_correlated(report: &mut Report, game: &StrategicGame, best: &Correlated) {
    let section = report.section("Best correlated equilibrium");
    section.paragraph(text![
        "A mediator draws a profile and tells each player only their own part. With these probabilities nobody gains ",
        "by disobeying, and the expected sum of payoffs is the greatest that allows: ",
        Text::with_decimal(&best.welfare).strong(),
        ".",
    ]);
    let shares = best.distribution.iter().map(|(profile, p)| (game.profile(*profile), p.clone()));
    if best.distribution.len() <= TABLE_SIDE {
        section.bars(Bars::new(text!["The mediator's draw"], Tone::Series(2), shares));
    } else {
        section.paragraph(text![
            Text::join(listed(shares.map(|(profile, p)| text![profile, ": ", &p])), ", "),
            "."
        ]);
    }
}

fn add_welfare(report: &mut Report, analysis: &Analysis) {
    let game = &analysis.game;
    let pareto = analysis.pareto.as_deref().map(|optimal| match optimal.len() == game.profiles() {
        true => text!["Every profile is Pareto optimal: none pays everyone at least as much as another, and someone more."],
        false => text![
            "A profile is Pareto optimal if no other pays everyone at least as much, and someone more. That holds for ",
            game.profiles_named(optimal),
            ".",
        ],
    });
    let security = analysis.security.as_ref().map(|levels| {
        let levels = levels
            .iter()
            .enumerate()
            .map(|(player, level)| text![Text::from(level).strong(), " for ", game.player(player)]);
        text![
            "A security level is the expected payoff that a player can guarantee, whatever the others do: ",
            Text::series(levels),
            "."
        ]
    });
    let heading = match (&pareto, &security) {
        (None, None) => return,
        (Some(_), None) => "Pareto optima",
        (None, Some(_)) => "Security levels",
        (Some(_), Some(_)) => "Pareto optima and security levels",
    };
    let section = report.section(heading);
    for paragraph in pareto.into_iter().chain(security) {
        section.paragraph(paragraph);
    }
}
