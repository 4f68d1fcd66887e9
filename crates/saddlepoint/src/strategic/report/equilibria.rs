//! The sections on exact equilibria.

use saddlepoint_report::{Report, Text, text};

use super::phrases::listed;
use super::replies;
use crate::strategic::analysis::{Analysis, OneEquilibrium};
use crate::strategic::equilibria::Enumeration;

pub(super) fn add(report: &mut Report, analysis: &Analysis) {
    let game = &analysis.game;
    if let Some(found) = &analysis.enumeration {
        if game.sizes() == [2, 2] && game.sum.is_none() {
            replies::add_curves(report, game, &found.equilibria);
        }
        add_list(report, analysis, found);
    }
    if let Some(OneEquilibrium::Exact(equilibrium, regret)) = &analysis.equilibrium {
        report.section("One equilibrium").paragraph(text![
            "The Lemke–Howson method finds this one, and there may be others: ",
            game.play(equilibrium),
            ". The most that either gains by changing alone is exactly ",
            regret,
            ".",
        ]);
    }
    if let Some(stable) = &analysis.ess {
        let section = report.section("Evolutionary stability");
        section.paragraph(text![
            "A strategy is evolutionarily stable if a population that plays it does strictly better than any small group ",
            "of mutants, pure or mixed. ",
            ["No strategy is stable here.", "The only one is:", "These are:"][stable.len().min(2)],
        ]);
        section.list(listed(stable.iter().map(|mix| game.mix(0, mix))));
    }
}

fn add_list(report: &mut Report, analysis: &Analysis, found: &Enumeration) {
    let (game, count) = (&analysis.game, found.equilibria.len());
    let section = report.section("Nash equilibria");
    let components = found.components.as_ref().filter(|_| found.component_count() != Some(count));
    section.paragraph(match found.component_count() {
        Some(_) if count == 1 && game.sum.is_some() => {
            section.paragraph(text![
                "The optimal strategies above are the only ones, and so the only Nash equilibrium."
            ]);
            return;
        }
        Some(components) if components == count => {
            text!["In an equilibrium each player uses only best replies to the other. This list is complete:"]
        }
        Some(components) => text![
            "The game is degenerate, and its equilibria form ",
            crate::wording::count(components, "connected set"),
            ". Their corners are these extreme equilibria:",
        ],
        None => {
            text![text!["This list is incomplete."].strong(), " The search stopped with ", count, " found."]
        }
    });
    let entry = |(i, equilibrium)| {
        let several = components.filter(|_| found.component_count() > Some(1));
        let component =
            several.map(|numbers: &Vec<usize>| text![" (set ", usize::saturating_add(numbers[i], 1), ")"]);
        text![text!["E", i + 1].strong(), component.unwrap_or_default(), ": ", game.play(equilibrium), "."]
    };
    section.list(listed(found.equilibria.iter().enumerate().map(entry)));
    if let Some(sets) = analysis.convex_sets.as_ref().filter(|_| components.is_some()) {
        let set = |set: &Vec<usize>| text!["{", Text::join(set.iter().map(|i| text!["E", i + 1]), ", "), "}"];
        section.paragraph(text![
            "Every weighted average of the members of one maximal convex set is an equilibrium, and there are no others. ",
            if sets.len() == 1 { "The set is " } else { "The sets are " },
            Text::series(listed(sets.iter().map(set))),
            ".",
        ]);
    }
}
