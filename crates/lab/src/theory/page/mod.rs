//! The reports: predictions alone, and predictions beside what people did.

mod chosen;
mod figures;
mod form;
mod plots;
mod predicted;
mod track;

use saddlepoint::document::count;
use saddlepoint::{Context, Report};
use saddlepoint_report::{Table, Text, text};
use track::{Track, gathered};

use super::solve::Forecast;
use super::tally::Tally;
use crate::Study;
use crate::study::Step;

const MAX_EQUILIBRIA: usize = 8;
/// More lines than this make a plot a tangle.
const MAX_LINES: usize = 6;
/// Of a step's part of the headline.
const MAX_SENTENCES: usize = 4;

/// One step in one treatment.
struct Arm<'a> {
    step: &'a Step,
    /// Of the treatment, which gives it its colour.
    index: usize,
    treatment: Option<&'a str>,
    tally: &'a Tally,
    forecast: &'a Forecast,
}

impl Arm<'_> {
    fn has_choices(&self) -> bool {
        self.tally.fields.iter().any(|column| column.seen.all.count > 0)
    }

    fn suffix(&self) -> Text {
        self.treatment.map(|name| text![" in the treatment ", Text::label(name)]).unwrap_or_default()
    }
}

fn equilibrium_name(index: usize, count: usize) -> String {
    if count == 1 { "equilibrium".to_owned() } else { format!("equilibrium {}", index + 1) }
}

/// The arms of each step. The tallies come step by step.
fn steps<'a>(study: &'a Study, parts: impl Iterator<Item = (&'a Tally, &'a Forecast)>) -> Vec<Vec<Arm<'a>>> {
    let mut steps: Vec<Vec<Arm<'a>>> = Vec::new();
    for (tally, forecast) in parts {
        let (step, treatment) = (
            &study.variants[tally.variant].steps[tally.step],
            super::treatment(study, tally.step, tally.variant),
        );
        let arm = Arm { step, index: tally.variant, treatment, tally, forecast };
        match steps.last_mut().filter(|arms| arms[0].tally.step == tally.step) {
            Some(arms) => arms.push(arm),
            None => steps.push(vec![arm]),
        }
    }
    steps
}

/// `heading`, with the step where there are several, and with the treatment of an `arm` that has a section to itself.
fn titled(heading: Text, steps: &[Vec<Arm<'_>>], step: &Step, arm: Option<&Arm<'_>>) -> Text {
    let step = (steps.len() > 1).then(|| text![Text::label(&step.name), " · "]);
    text![step.unwrap_or_default(), heading, arm.map(Arm::suffix).unwrap_or_default()]
}

fn add_predictions(report: &mut Report, steps: &[Vec<Arm<'_>>], arms: &[Arm<'_>]) {
    for arm in arms {
        predicted::add(
            report.section(titled(text!["What theory predicts"], steps, arm.step, Some(arm))),
            arm,
        );
    }
}

pub(super) fn predictions<'a>(
    study: &'a Study,
    parts: impl Iterator<Item = (&'a Tally, &'a Forecast)>,
) -> Report {
    let steps = steps(study, parts);
    let sentences = steps.iter().flatten().take(2 * MAX_SENTENCES).map(|arm| {
        let names = (steps.len() > 1).then_some(arm.step.name.as_str()).into_iter().chain(arm.treatment);
        let names = Vec::from_iter(names.map(Text::label));
        let colon = if names.is_empty() { "" } else { ": " };
        text![Text::join(names, ", "), colon, predicted::headline(arm)]
    });
    let mut report = Report::new(study.title(), Text::join(sentences, " "));
    steps.iter().for_each(|arms| add_predictions(&mut report, &steps, arms));
    report
}

fn pools(arms: &[Arm<'_>]) -> Text {
    let total: usize = arms.iter().map(|arm| arm.tally.pools).sum();
    let each = Text::series(arms.iter().map(|arm| {
        text![arm.tally.pools.to_string(), " in ", Text::label(arm.treatment.unwrap_or_default())]
    }));
    let each = if arms.len() > 1 { text![" (", each, ")"] } else { Text::default() };
    let errors = match arms.iter().any(|arm| arm.tally.pools > 1) {
        true => "People meet only within a pool, so standard errors are over pools.",
        false => "One pool is one observation, so there are no standard errors.",
    };
    text![
        "Only choices that people made are counted. They come from ",
        Text::from(count(total, "independent pool")).strong(),
        each,
        ". ",
        errors
    ]
}

fn add_step(report: &mut Report, steps: &[Vec<Arm<'_>>], arms: &[Arm<'_>], context: &Context) {
    let (families, step) = (gathered(arms, |arm| &arm.tally.fields), arms[0].step);
    for (index, family) in families.iter().enumerate() {
        let heading = if families.len() > 1 {
            text!["What was chosen: ", family[0].title()]
        } else {
            text!["What was chosen"]
        };
        let section = report.section(titled(heading, steps, step, None));
        if index == 0 {
            section.paragraph(pools(arms));
        }
        chosen::add(section, family);
    }
    if arms.iter().any(|arm| !arm.tally.pairs.is_empty()) {
        let section = report.section(titled(text!["Pairs of choices"], steps, step, None));
        arms.iter().filter(|arm| !arm.tally.pairs.is_empty()).for_each(|arm| form::pairs(section, arm));
    }
    add_predictions(report, steps, arms);
    let fits = Vec::from_iter(arms.iter().filter_map(|arm| Some((arm, form::fit(arm, context)?))));
    if !fits.is_empty() {
        let section =
            report.section(titled(text!["Logit fit"], steps, step, None)).paragraph(form::logit_model());
        fits.iter().for_each(|(arm, fit)| form::logit(section, arm, fit));
    }
    let mut earned = gathered(arms, |arm| &arm.tally.points);
    // A fixed prize, or a single round, would draw nothing that the table has not said.
    let tells = |track: &Track<'_>| {
        let means = Vec::from_iter(
            track.column.seen.rounds.values().map(|cell| figures::decimal(cell.means[0].value())),
        );
        let could_differ = track.solution().is_some_and(|solution| !solution.best.is_empty());
        means.len() > 1 && could_differ || means.iter().any(|mean| *mean != means[0])
    };
    earned.retain(|family| family.iter().any(tells));
    if !earned.is_empty() {
        let section = report.section(titled(text!["What was earned"], steps, step, None));
        earned
            .iter()
            .flat_map(|family| plots::by_time(family, plots::COURSES[0]))
            .for_each(|plot| _ = section.plot(plot));
    }
}

/// A row for each field, role and treatment. None if nothing was chosen.
pub(super) fn summary<'a>(
    study: &'a Study,
    parts: impl Iterator<Item = (&'a Tally, &'a Forecast)>,
) -> Option<Table> {
    let (steps, mut table) = (steps(study, parts), None);
    for track in steps.iter().flat_map(|arms| gathered(arms, |arm| &arm.tally.fields)).flatten() {
        let name = titled(track.title(), &steps, track.arm.step, Some(track.arm));
        table.get_or_insert_with(|| Table::new(["field", "choices", "chosen"].map(Text::from))).row([
            name,
            track.column.seen.all.count.into(),
            track.summary(),
        ]);
    }
    table
}

/// `context` is the budget of the logit fits.
pub(super) fn results<'a>(
    study: &'a Study,
    parts: impl Iterator<Item = (&'a Tally, &'a Forecast)>,
    context: &Context,
) -> Report {
    let steps = steps(study, parts);
    let played = steps.iter().filter(|arms| arms.iter().any(Arm::has_choices)).map(|arms| {
        let families = gathered(arms, |arm| &arm.tally.fields);
        let sentences = Text::join(families.iter().flatten().take(MAX_SENTENCES).map(Track::headline), " ");
        if steps.len() > 1 { text![Text::label(&arms[0].step.name), ": ", sentences] } else { sentences }
    });
    let headline = Some(Text::join(played, " ")).filter(|headline| *headline != Text::default());
    let is_solved = steps.iter().flatten().any(|arm| arm.has_choices() && arm.forecast.is_ok());
    let caveat =
        if is_solved { " Equilibria are of one round, between selfish, risk-neutral players." } else { "" };
    let headline = headline.map(|headline| text![headline, caveat]);
    let mut report = Report::new(study.title(), headline.unwrap_or(text!["No round has been finished yet."]));
    steps.iter().for_each(|arms| add_step(&mut report, &steps, arms, context));
    report
}
