//! The report of a tree.

mod induction;
mod outline;
mod picture;

use saddlepoint_math::Rational;
use saddlepoint_report::{Report, Table, Text, text};

use super::analysis::{Analysis, DRAWN_NODES, unmet_need};
use super::behaviour::Behaviour;
use super::pure::PureEquilibria;
use super::tree::Tree;
use crate::wording::{LISTED, count, grouped, listed, short};

/// The table by set has at most this many rows for each player, in parts that fit a page.
const TABLE_ROWS: usize = 160;
const PAGE_ROWS: usize = 32;
/// In characters.
const TABLE_WIDTH: usize = 100;
/// A cell lists at most this many actions or beliefs.
const CELL_ITEMS: usize = 6;

fn few(items: impl ExactSizeIterator<Item = Text>) -> Text {
    let more = (items.len() > CELL_ITEMS).then(|| text!["… (", grouped(items.len()), " in all)"]);
    Text::join(items.take(CELL_ITEMS).chain(more), ", ")
}

impl Tree {
    fn player(&self, player: usize) -> Text {
        Text::label(&self.players[player])
    }

    fn number(&self, payoff: &Rational) -> Text {
        Text::number(payoff, self.notation)
    }

    /// `(1, 2)`.
    fn tuple(&self, payoffs: &[Rational]) -> Text {
        let numbers = Text::join(payoffs.iter().map(|payoff| self.number(payoff)), ", ");
        if payoffs.len() == 1 { numbers } else { text!["(", numbers, ")"] }
    }

    /// `1 to A and 2 to B`.
    fn shares(&self, payoffs: &[Rational]) -> Text {
        Text::series(
            payoffs
                .iter()
                .enumerate()
                .map(|(player, payoff)| text![self.number(payoff), " to ", self.player(player)]),
        )
    }
}

pub(super) fn report(analysis: &Analysis) -> Report {
    let tree = &analysis.tree;
    let title =
        tree.title.clone().unwrap_or_else(|| format!("Game tree of {}", count(tree.players.len(), "player")));
    let notes = analysis.notes.iter().map(|note| text![" ", &**note]);
    let mut report = Report::new(title, text![headline(analysis), Text::join(notes, "")]);
    add_tree(&mut report, analysis);
    if let Some(pure) = &analysis.pure {
        induction::add(&mut report, analysis, &pure.steps);
        add_pure(&mut report, tree, pure);
    }
    if let Some(found) = &analysis.equilibrium {
        let section = report.section("An equilibrium in behaviour strategies");
        section.paragraph(text![
            "It is subgame-perfect, and pays ",
            tree.shares(&found.payoffs),
            ". Each player's exact best reply earns no more.",
            if analysis.structure.sum.is_some() {
                " As the sum is constant, both strategies are optimal."
            } else {
                ""
            },
            if analysis.structure.has_perfect_information {
                ""
            } else {
                " Beliefs are the probabilities of a set's nodes, in the order of the tree, by Bayes' rule."
            }
        ]);
        add_by_set(section, tree, found);
    }
    if let Some((form, solved)) = &analysis.strategic_form {
        let has_star = form.actions.iter().flatten().any(|label| label.contains('*'));
        let section = report.section("The reduced strategic form");
        section.paragraph(text![
            "A strategy names an action at each of its player's sets",
            if has_star { ", or * where the player's own choices rule the set out" } else { "" },
            ". An equilibrium of this table need not be subgame-perfect. For all its analyses, convert the tree to .nfg and solve that."
        ]);
        let orders =
            (0..tree.players.len()).filter(|&player| tree.sets_of(player).nth(1).is_some()).map(|player| {
                let names = Vec::from_iter(tree.sets_of(player).map(|set| set_name(tree, set)));
                text!["The sets of ", tree.player(player), ", in order: ", listed(names.into_iter()), "."]
            });
        section.list(orders);
        if form
            .actions
            .get(1)
            .is_some_and(|labels| labels.iter().map(|label| label.len() + 2).sum::<usize>() > TABLE_WIDTH)
        {
            section.paragraph(text![
                solved.report().headline().clone(),
                " The table is too wide to show; convert the tree to .xlsx for it."
            ]);
        } else {
            section.quote(solved.report());
        }
    }
    add_omissions(&mut report, analysis);
    report
}

fn headline(analysis: &Analysis) -> Text {
    let tree = &analysis.tree;
    let pure = analysis.pure.as_ref().map(|pure| match (&pure.payoffs[..], pure.count.is_one()) {
        ([], _) => text!["No subgame-perfect equilibrium is pure."],
        ([paid], true) => text![
            "The ",
            text!["one pure subgame-perfect equilibrium"].strong(),
            " pays ",
            tree.shares(paid),
            "."
        ],
        (all, _) => {
            let count = text![grouped(&pure.count), " pure subgame-perfect equilibria"].strong();
            match all {
                [paid] => text!["There are ", count, ", and each pays ", tree.shares(paid), "."],
                _ => {
                    text!["There are ", count, ", with ", grouped(all.len()), " different lists of payoffs."]
                }
            }
        }
    });
    let found =
        analysis.equilibrium.as_ref().and_then(|found| match (&analysis.structure.sum, &analysis.pure) {
            (Some(_), _) => Some(text![
                "The game is worth ",
                Text::with_decimal(&found.payoffs[0]).strong(),
                " to ",
                tree.player(0),
                "."
            ]),
            (_, Some(pure)) if pure.payoffs.contains(&found.payoffs) => None,
            _ => Some(text![
                "An equilibrium in behaviour strategies pays ",
                tree.shares(&found.payoffs).strong(),
                "."
            ]),
        });
    let none =
        (pure.is_none() && found.is_none()).then(|| text!["No equilibrium of the tree was looked for."]);
    Text::join([found, pure, none].into_iter().flatten(), " ")
}

fn add_tree(report: &mut Report, analysis: &Analysis) {
    let (tree, structure) = (&analysis.tree, &analysis.structure);
    let sets = (0..tree.players.len())
        .map(|player| text![grouped(tree.sets_of(player).count()), " for ", tree.player(player)]);
    let section = report.section("The tree");
    section.paragraph(text![
        format!(
            "It has {}, {} and {}. ",
            count(tree.nodes.len(), "node"),
            count(tree.leaves(), "leaf"),
            count(structure.subgames(), "subgame")
        ),
        "Information sets: ",
        Text::series(sets),
        match (structure.has_perfect_information, structure.forgetful) {
            (true, _) => ". Information is perfect.",
            (_, None) => ". Information is imperfect, and recall is perfect.",
            _ => ". Recall is imperfect.",
        },
        structure.sum.as_ref().map_or(Text::default(), |sum| text![
            " The payoffs always add up to ",
            tree.number(sum),
            "."
        ])
    ]);
    let shown = analysis.equilibrium.as_ref().or(analysis.first_pure.as_ref());
    if tree.nodes.len() <= DRAWN_NODES {
        let which = if analysis.equilibrium.is_some() {
            "the equilibrium in behaviour strategies"
        } else {
            "the first pure equilibrium"
        };
        section.diagram(picture::draw(tree, shown, which));
    } else {
        section.paragraph(text!["Above ", DRAWN_NODES, " nodes a tree is not drawn."]);
        if let Some(first) = &analysis.first_pure {
            add_by_set(section.paragraph(text!["The first pure equilibrium, by set:"]), tree, first);
        }
    }
}

fn add_pure(report: &mut Report, tree: &Tree, pure: &PureEquilibria) {
    if pure.payoffs.is_empty() {
        return;
    }
    let section = report.section("Pure subgame-perfect equilibria");
    let Some(all) = &pure.listed else {
        let payoffs = listed(pure.payoffs.iter().map(|paid| tree.tuple(paid)));
        section.paragraph(text![
            "They are too many to list; max_equilibria sets the limit. They pay ",
            payoffs,
            "."
        ]);
        return;
    };
    // A set a row and an equilibrium a column, as there are usually more sets.
    let shown = &all[..all.len().min(CELL_ITEMS)];
    let mut table = Table::new(
        [text!["Player"], text!["Set"]]
            .into_iter()
            .chain((1..=shown.len()).map(|number| text!["No. ", number])),
    );
    let sets = Vec::from_iter(
        (0..tree.players.len()).flat_map(|player| tree.sets_of(player).map(move |set| (player, set))),
    );
    for &(player, set) in sets.iter().take(PAGE_ROWS) {
        let actions =
            shown.iter().map(|(profile, _)| Text::label(&tree.sets[set].actions[profile[set] as usize]));
        table.row([tree.player(player), set_name(tree, set)].into_iter().chain(actions));
    }
    table.row(
        [text!["Payoffs"], Text::default()]
            .into_iter()
            .chain(shown.iter().map(|(_, paid)| tree.tuple(&pure.payoffs[*paid]))),
    );
    section.table(table);
    if all.len() > shown.len() || sets.len() > PAGE_ROWS {
        let whole =
            format!("--format json lists all {} at all {}.", grouped(all.len()), count(sets.len(), "set"));
        section.paragraph(text!["This is the start of the list: ", whole]);
    }
    if all.len() > shown.len() && pure.payoffs.len() > 1 && pure.payoffs.len() <= LISTED {
        section.paragraph(text!["They pay ", listed(pure.payoffs.iter().map(|paid| tree.tuple(paid))), "."]);
    }
}

/// The path that names the root's set is a bare slash, which tells a reader nothing.
fn set_name(tree: &Tree, set: usize) -> Text {
    match &*tree.sets[set].name {
        "/" => "(start)".into(),
        name => Text::label(name),
    }
}

fn add_by_set(section: &mut saddlepoint_report::Section, tree: &Tree, found: &Behaviour) {
    let row = |set: usize| {
        let mix = tree.sets[set].actions.iter().zip(found.mix(tree, set)).filter(|(_, p)| !p.is_zero());
        let moves = mix.map(|(action, p)| {
            text![Text::label(action), if *p == Rational::ONE { text![] } else { text![" ", short(p)] }]
        });
        let beliefs = match &found.beliefs[set][..] {
            [] => text!["not reached"],
            beliefs => few(beliefs.iter().map(short)),
        };
        [set_name(tree, set), few(Vec::from_iter(moves).into_iter()), beliefs]
    };
    for player in 0..tree.players.len() {
        let sets = Vec::from_iter(tree.sets_of(player));
        for page in sets[..sets.len().min(TABLE_ROWS)].chunks(PAGE_ROWS) {
            let beliefs = sets.iter().any(|&set| !tree.sets[set].is_singleton()).then(|| text!["Beliefs"]);
            let mut table = Table::new(
                [text!["Set of ", tree.player(player)], text!["Plays"]].into_iter().chain(beliefs),
            );
            page.iter().for_each(|&set| table.row(row(set)));
            section.table(table);
        }
        if sets.len() > TABLE_ROWS {
            let rest = count(sets.len() - TABLE_ROWS, "more set");
            section.paragraph(text![tree.player(player), " has ", rest, ", which --format json lists."]);
        }
    }
}

fn add_omissions(report: &mut Report, analysis: &Analysis) {
    let (tree, structure) = (&analysis.tree, &analysis.structure);
    let behaviour = unmet_need(tree, structure).map(|need| {
        let reason = if structure.forgetful.is_some() {
            " Without perfect recall there need be no such equilibrium. And where one path meets a set twice, \
             randomising at that set can pay more than any equilibrium given here."
        } else {
            ""
        };
        text!["An equilibrium in behaviour strategies: the sequence form needs ", need, ".", reason]
    });
    let refinements = (!structure.has_perfect_information).then(|| {
        text!["Refinements beyond subgame perfection: at a set that is not reached, a move may be a bad one under any beliefs."]
    });
    let off = analysis.off.first().map(|first| {
        text![
            "Off because of the game's size: ",
            analysis.off.join(", "),
            ". To run one, add it as in ",
            *first,
            "=true."
        ]
    });
    let omissions = Vec::from_iter([behaviour, refinements, off].into_iter().flatten());
    if !omissions.is_empty() {
        report.section("Not computed").list(omissions);
    }
}
