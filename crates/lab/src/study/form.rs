//! The `form` of a step of play.

use std::collections::BTreeMap;

use saddlepoint::document::{Content, Item, Spot, quoted, suggestion};
use saddlepoint::{Error, reading_options};
use saddlepoint_math::formula::{Datum, Type};

use super::fields::{find_option, labels, refuse_option};
use super::files::Shelf;
use super::findings::{Findings, Keys, Table};
use super::scope::Scope;
use super::{limits, text};
use crate::GameForm;

const EXAMPLE: &str = "form = { actions = [\"a\", \"b\"], outcomes = [[[3, 3], [0, 5]], [[5, 0], [1, 1]]] }";
pub(super) const KEYS: Keys = Keys {
    of: "a form",
    known: &["actions", "rows", "columns", "outcomes", "file", "players", "labels", "default"],
};

#[derive(Debug, PartialEq)]
pub(crate) struct Form {
    pub(crate) game: GameForm<Datum, Datum>,
    /// What participants see an action called, where that is not its name.
    pub(super) labels: BTreeMap<Datum, String>,
    /// What the results call the row and the column.
    pub(crate) players: Option<[String; 2]>,
    /// What is played for the row and for the column on a timeout.
    pub(crate) defaults: [Option<Datum>; 2],
    pub(crate) is_symmetric: bool,
    /// Of a choice, and of an outcome.
    types: [Type; 2],
}

/// What the API and the export call an action.
pub(crate) fn action_name(action: &Datum) -> String {
    let decimal =
        action.as_number().filter(|number| !number.is_integer()).and_then(|number| number.exact_decimal(12));
    decimal.unwrap_or_else(|| action.to_string())
}

impl Form {
    pub(crate) fn actions(&self, seat: usize) -> &[Datum] {
        [self.game.rows(), self.game.columns()][seat]
    }

    pub(crate) fn label(&self, action: &Datum) -> String {
        self.labels.get(action).cloned().unwrap_or_else(|| action_name(action))
    }

    pub(crate) fn labels(&self, seat: usize) -> Vec<String> {
        self.actions(seat).iter().map(|action| self.label(action)).collect()
    }

    pub(super) fn choice_type(&self) -> Type {
        self.types[0].clone()
    }

    pub(super) fn outcome_type(&self) -> Type {
        self.types[1].clone()
    }

    /// The first outcome that is no number.
    pub(super) fn text_outcome(&self) -> Option<&Datum> {
        let pairs = self.game.profiles().filter_map(|profile| self.game.outcomes(profile).ok());
        pairs.flat_map(|(first, second)| [first, second]).find(|outcome| outcome.as_number().is_none())
    }
}

pub(super) fn check_size(actions: usize, spot: &Spot) -> Result<(), Error> {
    if actions > limits::ACTIONS {
        let message = format!("a player has {actions} actions, and a form may have {}", limits::ACTIONS);
        return Err(spot.error(message, "use a smaller game"));
    }
    Ok(())
}

/// Each player's actions, and the outcomes row after row.
type Parts = ([Vec<Datum>; 2], Vec<(Datum, Datum)>);

pub(super) fn read(
    item: &Item,
    scope: Scope<'_>,
    shelf: &mut Shelf,
    findings: &mut Findings,
) -> Option<Form> {
    let table = findings.named(item, "form", EXAMPLE)?;
    let (([rows, columns], outcomes), filed) = match table.get("file") {
        Some(file) => from_file(table, file, shelf, findings)?,
        None => (written_out(table, scope, findings)?, None),
    };
    let types = [
        Type::common(rows.iter().chain(&columns).map(Datum::kind)),
        Type::common(outcomes.iter().flat_map(|(first, second)| [first.kind(), second.kind()])),
    ];
    let profiles =
        rows.iter().flat_map(|row| columns.iter().map(move |column| (row.clone(), column.clone())));
    let game = GameForm::new(rows.clone(), columns.clone(), profiles.zip(outcomes));
    let game =
        findings.keep(game.map_err(|error| item.spot.error(error.to_string(), "list each action once")))?;
    let mut form = Form {
        is_symmetric: game.is_symmetric(),
        game,
        labels: BTreeMap::new(),
        players: table.get("players").and_then(|item| players(item, findings)).or(filed),
        defaults: [None, None],
        types,
    };
    let mut all = rows;
    all.extend(columns.into_iter().filter(|action| !form.actions(0).contains(action)));
    if let Some(item) = table.get("labels") {
        form.labels = labels(item, &all, findings);
        let is_repeated = |labels: Vec<String>| (1..labels.len()).any(|i| labels[..i].contains(&labels[i]));
        if is_repeated(form.labels(0)) || is_repeated(form.labels(1)) {
            findings.add(&item.spot, "two of a player's actions have the same label", "give each its own");
        }
    }
    if let Some(item) = table.get("default") {
        let pair = match &item.content {
            Content::List(items) if items.len() == 2 => [&items[0], &items[1]],
            _ => [item, item],
        };
        form.defaults = [0, 1].map(|seat| {
            let name = action_name(&action(pair[seat], findings)?);
            find_option(form.actions(seat), &name).cloned().or_else(|| match find_option(&all, &name) {
                Some(_) => findings.refuse(
                    &item.spot,
                    "only one player has this action",
                    "give a list of two, one for each",
                ),
                None => refuse_option(&name, &all, &pair[seat].spot, findings),
            })
        });
    }
    Some(form)
}

fn players(item: &Item, findings: &mut Findings) -> Option<[String; 2]> {
    let [first, second] = findings.list(item, "players")? else {
        return findings.refuse(&item.spot, "a form has two players", "name the row's and the column's");
    };
    Some([findings.text(first, "players")?, findings.text(second, "players")?].map(str::to_owned))
}

/// The game in a file, with the names of its players if it has any.
fn from_file(
    table: Table<'_>,
    file: &Item,
    shelf: &mut Shelf,
    findings: &mut Findings,
) -> Option<(Parts, Option<[String; 2]>)> {
    let mut options = Vec::new();
    let known = reading_options();
    let known: Vec<&str> =
        known.iter().map(|option| option.name.as_str()).chain(["players", "labels", "default"]).collect();
    for (key, spot, item) in table.entries {
        match (key.as_str(), &item.content) {
            ("file" | "players" | "labels" | "default", _) => {}
            (key, _) if KEYS.known.contains(&key) => {
                findings.add(
                    spot,
                    format!("`{key}` cannot be given with `file`"),
                    "the file has the actions and outcomes",
                );
            }
            (key, _) if !known.contains(&key) => {
                findings.add(spot, format!("a form has no key {}", quoted(key)), suggestion(key, &known));
            }
            (_, Content::Bool(truth)) => options.push(format!("{key}={truth}")),
            (_, Content::Number(number)) => options.push(format!("{key}={number}")),
            _ => options.push(format!("{key}={}", findings.text(item, key)?)),
        }
    }
    let name = findings.text(file, "file")?;
    let game = findings.keep(shelf.game(name, &options, &file.spot))?;
    let actions =
        [game.rows, game.columns].map(|names| names.iter().map(|name| name.as_str().into()).collect());
    let outcomes = game.payoffs.into_iter().flatten().map(|[first, second]| (first.into(), second.into()));
    Some(((actions, outcomes.collect()), Some(game.players).filter(|players| *players != ["A", "B"])))
}

fn written_out(table: Table<'_>, scope: Scope<'_>, findings: &mut Findings) -> Option<Parts> {
    findings.check_keys(table, &KEYS);
    let lists = match ["actions", "rows", "columns"].map(|key| table.get(key)) {
        [Some(both), None, None] => [("actions", both), ("actions", both)],
        [None, Some(rows), Some(columns)] => [("rows", rows), ("columns", columns)],
        _ => {
            return findings.refuse(
                table.spot,
                "a form needs `actions`, or else `rows` and `columns`",
                format!("write {EXAMPLE}"),
            );
        }
    };
    let [rows, columns] = lists.map(|(key, item)| actions(item, key, findings));
    let Some(outcomes) = table.get("outcomes") else {
        return findings.refuse(table.spot, "the form has no `outcomes`", format!("write {EXAMPLE}"));
    };
    let (rows, columns) = (rows?, columns?);
    let mut pairs = Vec::new();
    let items = sized(outcomes, rows.len(), "`outcomes` needs a list for each row", findings)?;
    for row in items {
        for cell in
            sized(row, columns.len(), "this row needs a pair for each column", findings).unwrap_or_default()
        {
            let Some(pair) = sized(cell, 2, "this cell needs an outcome for each player", findings) else {
                continue;
            };
            pairs.extend(outcome(&pair[0], scope, findings).zip(outcome(&pair[1], scope, findings)));
        }
    }
    (pairs.len() == rows.len() * columns.len()).then_some(([rows, columns], pairs))
}

fn sized<'a>(item: &'a Item, length: usize, need: &str, findings: &mut Findings) -> Option<&'a [Item]> {
    let found = match &item.content {
        Content::List(items) if items.len() == length => return Some(items),
        Content::List(items) => format!("has {}", items.len()),
        _ => "is no list".to_owned(),
    };
    let remedy = "write outcomes[row][column] = [first, second], as in [[[3, 3], [0, 5]], [[5, 0], [1, 1]]]";
    findings.refuse(&item.spot, format!("{need}, which makes {length}, and it {found}"), remedy)
}

pub(super) fn action(item: &Item, findings: &mut Findings) -> Option<Datum> {
    match &item.content {
        Content::Number(number) if number.bits() <= 128 => Some(number.clone().into()),
        // A browser changes the line ends in what it posts.
        Content::Text(text) if !text.trim().is_empty() && !text.contains(char::is_control) => {
            Some(text.as_str().into())
        }
        _ => findings.refuse(
            &item.spot,
            "this cannot be an action",
            "give a name in quotes, on one line, or a short number",
        ),
    }
}

fn actions(item: &Item, key: &str, findings: &mut Findings) -> Option<Vec<Datum>> {
    let items = findings.list(item, key)?;
    findings.keep(check_size(items.len(), &item.spot))?;
    if items.is_empty() {
        return findings.refuse(
            &item.spot,
            format!("`{key}` is empty"),
            "give each player at least one action",
        );
    }
    items.iter().map(|item| action(item, findings)).collect::<Option<_>>().map(alike)
}

/// Numbers if all of them are, and otherwise texts.
pub(super) fn alike(actions: Vec<Datum>) -> Vec<Datum> {
    if actions.iter().all(|action| action.as_number().is_some()) {
        return actions;
    }
    actions.iter().map(|action| action_name(action).as_str().into()).collect()
}

fn outcome(item: &Item, scope: Scope<'_>, findings: &mut Findings) -> Option<Datum> {
    match &item.content {
        Content::Number(number) => Some(number.clone().into()),
        Content::Text(text) if scope.parameters.iter().any(|(name, _)| name == text) => findings.refuse(
            &item.spot,
            format!("this would be the word \"{text}\""),
            format!("for the parameter, write \"{{{text}}}\""),
        ),
        Content::Text(text) => match text.parse() {
            Ok(number) => Some(Datum::Number(number)),
            Err(_) => text::filled_in(text, &item.spot, scope, findings),
        },
        _ => {
            findings.refuse(&item.spot, "this cannot be an outcome", "give a number, a text or \"{formula}\"")
        }
    }
}
