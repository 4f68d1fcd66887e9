//! A generalized game's answer, and the evidence for it.

use saddlepoint_report::{Bars, Report, Section, Table, Text, Tone, text};

use super::descent::{Gain, NO_GAIN};
use super::model::Model;
use super::search::{Outcome, is_equilibrium, spelt};
use super::{Solution, picture};
use crate::continuous::{TOLERANCE, rough};
use crate::wording::{LISTED, count};

const TITLE: &str = "Generalized Nash game";
const MOST_IN_HEADLINE: usize = 5;

/// What the residual cannot tell from 0 is shown as 0.
fn cleaned(number: f64) -> f64 {
    if number.abs() < TOLERANCE / 10.0 { 0.0 } else { number }
}

fn about(number: f64) -> Text {
    Text::approximate(cleaned(number))
}

fn gain(gain: Gain) -> Text {
    match gain {
        Gain::Found(gain) if gain <= NO_GAIN => "none".into(),
        Gain::Found(gain) => about(gain),
        Gain::AtLeast(gain) => text!["at least ", about(gain)],
        Gain::Unbounded => "without bound".into(),
    }
}

fn gainer(gains: &[Gain]) -> Text {
    let player =
        (0..gains.len()).find(|&player| is_equilibrium(&gains[player..=player]) == Some(false)).unwrap_or(0);
    text!["player ", player + 1, " gains ", gain(gains[player]), " by moving alone"]
}

fn choices(section: &mut Section, model: &Model, point: &[f64], name: &str) {
    match picture::plane(model, point, name) {
        Some(plot) => section.plot(plot),
        None => {
            let title = if point.len() > LISTED {
                format!("The first {LISTED} variables")
            } else {
                "The variables".to_owned()
            };
            let values = model
                .names
                .iter()
                .zip(point)
                .take(LISTED)
                .map(|(name, &value)| (Text::label(name), cleaned(value)));
            section.bars(Bars::of_floats(title.into(), Tone::Series(0), values))
        }
    };
}

fn evidence(section: &mut Section, model: &Model, point: &[f64], gains: &[Gain]) {
    let mut table = Table::new(["player", "objective", "gain by moving alone"].map(Text::from));
    for (player, (objective, &own)) in model.objectives(point).into_iter().zip(gains).enumerate().take(LISTED)
    {
        table.row([(player + 1).into(), objective.map_or("a direction".into(), about), gain(own)]);
    }
    section.table(table).paragraph(text![
        if gains.len() > LISTED { "The JSON answer has the other players. " } else { "" },
        "Each gain comes from solving that player's own problem, and one up to 0.000001 counts as none. ",
        "That problem is assumed to be convex, which cannot be checked from formulas. If it is not, gains are only local."
    ]);
}

fn prices(section: &mut Section, model: &Model, point: &[f64], multipliers: &[f64]) {
    let shared = &model.shared()[..model.shared().len().min(LISTED)];
    let values = model
        .tape
        .program(&Vec::from_iter(shared.iter().map(|constraint| constraint.value)))
        .run(point)
        .to_vec();
    let mut table = Table::new(["constraint", "slack", "price"].map(Text::from));
    for (index, (constraint, value)) in shared.iter().zip(values).enumerate() {
        table.row([
            Text::label(&model.sources[constraint.source].text),
            about(-value),
            about(model.price(index, multipliers)),
        ]);
    }
    section.table(table).paragraph(text![
        "This is the normalised equilibrium, in which all players face the same price for each shared constraint. ",
        Text::with_code("There are usually many others, which `weights` select and `check` can judge.")
    ]);
}

pub(super) fn report(Solution { model, outcome }: &Solution) -> Report {
    match outcome {
        Outcome::Failed(residual, unmet) => {
            let failure = Text::from("The solver did not converge").strong();
            let mut report = Report::new(
                TITLE,
                text![
                    failure,
                    ", so no equilibrium is given. Its least residual was ",
                    rough(*residual),
                    "."
                ],
            );
            let infeasible = (!unmet.is_empty()).then(|| {
                text![
                    "The constraints may be infeasible: no point was found that meets ",
                    spelt(model, unmet),
                    "."
                ]
            });
            let causes = [
                "There may be no equilibrium, as when an objective has no bound, or a player's problem is \
                 not convex.",
                "It may lie far from the `start`, or on the edge of a formula's domain. A bound such as \
                 x >= 0.001 keeps clear of that.",
                "Very large numbers round by more than the residual of 1e-8 that is needed. Larger units help.",
            ];
            report
                .section("What may be wrong")
                .list(infeasible.into_iter().chain(causes.map(Text::with_code)));
            report
        }
        Outcome::Checked(point, gains) => {
            let verdict = match is_equilibrium(gains) {
                Some(true) => text![
                    "This point ",
                    Text::from("is an equilibrium").strong(),
                    ": nobody gains by moving alone."
                ],
                Some(false) => {
                    text!["This point is ", Text::from("no equilibrium").strong(), ": ", gainer(gains), "."]
                }
                None => text![
                    Text::from("The solver did not converge").strong(),
                    " on some player's problem, so this point is not judged."
                ],
            };
            let mut report = Report::new(TITLE, verdict);
            choices(report.section("The point"), model, point, "checked");
            evidence(report.section("Evidence"), model, point, gains);
            report
        }
        Outcome::Stationary { point, multipliers, residual, gains } => {
            let values = model
                .names
                .iter()
                .zip(point)
                .map(|(name, &value)| text![Text::label(name), "\u{a0}≈\u{a0}", about(value)].strong());
            let found = if point.len() <= MOST_IN_HEADLINE {
                text!["An equilibrium is ", Text::series(values)]
            } else {
                text!["An equilibrium of ", count(point.len(), "variable"), " was found"]
            };
            let verdict = is_equilibrium(gains);
            let headline = match verdict {
                Some(true) => text![found, ". Nobody gains by moving alone."],
                None => text![found, ". Some player's gain could not be found."],
                Some(false) => text![
                    Text::from("No equilibrium was found").strong(),
                    ". One point meets the first-order conditions, but there ",
                    gainer(gains),
                    "."
                ],
            };
            let mut report = Report::new(TITLE, headline);
            choices(
                report.section("The choices"),
                model,
                point,
                if verdict == Some(false) { "stationary" } else { "equilibrium" },
            );
            if !model.shared().is_empty() && verdict != Some(false) {
                prices(report.section("Shared constraints"), model, point, multipliers);
            }
            let bound = if *residual < 1e-11 { "under 1e-11".into() } else { rough(*residual) };
            evidence(
                report.section("Evidence").paragraph(text![
                    "The largest violation of the first-order conditions is ",
                    bound,
                    "."
                ]),
                model,
                point,
                gains,
            );
            report
        }
    }
}
