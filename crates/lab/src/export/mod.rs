//! A session's tables, as CSV that R, Stata and pandas read as it is, or as one workbook.

mod choices;
mod codebook;
mod people;
mod workbook;

use saddlepoint::Rational;
use saddlepoint::document::looks_like_formula;
use saddlepoint_math::formula::Datum;

pub(crate) use choices::COLUMNS as CHOICE_COLUMNS;
pub(crate) use workbook::Workbook;

use crate::SessionInfo;
use crate::session::{Millis, State};

/// A decimal with more places than this is rounded. `payoff_exact` has all of a payoff.
const PLACES: usize = 12;
/// A piece of a table has about this many rows, so that the session's lock is soon free again.
const PIECE_ROWS: usize = 512;

/// One of a session's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Table {
    /// A row for each seat and round that was played.
    Choices,
    /// A row a participant: their ending, their times and their survey answers.
    Participants,
    /// A row for each question of each attempt at a quiz.
    Attempts,
    /// Arrivals, timeouts, endings and all that the experimenter did.
    Events,
    /// What everyone who joined is owed.
    Payments,
    /// A label and a bonus a line, with no header, for Prolific's bulk form.
    Bonuses,
    /// Each column's type, range and question.
    Codebook,
    /// The study, its parameters, its seed and the program's version.
    Session,
}

impl Table {
    /// Every table.
    pub const ALL: &[Self] = &[
        Self::Choices,
        Self::Participants,
        Self::Attempts,
        Self::Events,
        Self::Payments,
        Self::Bonuses,
        Self::Codebook,
        Self::Session,
    ];

    /// Its name, which is also that of its file.
    pub fn name(self) -> &'static str {
        ["choices", "participants", "attempts", "events", "payments", "bonuses", "codebook", "session"]
            [self as usize]
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Cell {
    /// Missing, which is never 0.
    #[default]
    Empty,
    /// A text of ours that no spreadsheet will run.
    Plain(String),
    Number(String),
    /// What a user wrote.
    Text(String),
}

impl Cell {
    fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    fn count(count: impl ToString) -> Self {
        Self::Number(count.to_string())
    }

    fn flag(holds: bool) -> Self {
        Self::count(u8::from(holds))
    }

    fn decimal(number: &Rational) -> Self {
        Self::Number(number.to_places(PLACES))
    }

    fn time(millis: Millis) -> Self {
        Self::Plain(format!("{:.3}", jiff::Timestamp::from_millisecond(millis).unwrap_or_default()))
    }

    fn seconds(millis: Millis) -> Self {
        Self::Number(format!("{}.{:03}", millis / 1000, millis % 1000))
    }

    fn of(value: &Datum) -> Self {
        match value {
            Datum::Number(number) => Self::decimal(number),
            Datum::Bool(truth) => Self::flag(*truth),
            Datum::List(items) => {
                Self::Text(Vec::from_iter(items.iter().map(|item| Self::of(item).into_text())).join(";"))
            }
            other => Self::Text(other.to_string()),
        }
    }

    fn into_text(self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Plain(text) | Self::Number(text) | Self::Text(text) => text,
        }
    }

    /// As CSV has it: a text that a spreadsheet would run gets an apostrophe, unless it is just a number.
    fn into_field(self) -> String {
        match self {
            Self::Text(text) if looks_like_formula(&text) => format!("'{text}"),
            other => other.into_text(),
        }
    }
}

impl From<Option<Cell>> for Cell {
    fn from(cell: Option<Cell>) -> Self {
        cell.unwrap_or_default()
    }
}

/// A column: its name, its type, its range, and what it means or asks.
type Column = [String; 4];
type Row = Vec<Cell>;

fn fixed(columns: &[(&str, &str, &str)]) -> Vec<Column> {
    columns.iter().map(|&(name, kind, meaning)| [name, kind, "", meaning].map(str::to_owned)).collect()
}

/// What a table is written from.
#[derive(Clone, Copy)]
pub(crate) struct Origin<'a> {
    pub(crate) state: &'a State,
    pub(crate) info: &'a SessionInfo,
    /// Whether labels and kept values are left blank.
    pub(crate) is_anonymous: bool,
}

impl Origin<'_> {
    /// The cells `session`, `participant` and `label`.
    fn who(&self, participant: Option<usize>) -> Row {
        let label = participant
            .and_then(|participant| self.state.people[participant].label.clone())
            .filter(|_| !self.is_anonymous);
        vec![
            Cell::Plain(self.info.id.clone()),
            participant.map(|participant| Cell::count(participant + 1)).into(),
            label.map(Cell::Text).into(),
        ]
    }

    fn treatment(&self, treatment: Option<usize>) -> Cell {
        treatment.and_then(|treatment| self.state.study().treatments().get(treatment)).map(Cell::text).into()
    }

    fn columns(&self, table: Table) -> Vec<Column> {
        match table {
            Table::Choices => choices::columns(self.state.study()),
            Table::Participants => people::participant_columns(self.state.study()),
            Table::Attempts => fixed(&people::ATTEMPTS),
            Table::Events => fixed(&people::EVENTS),
            Table::Payments => fixed(&people::PAYMENTS),
            Table::Bonuses => Vec::new(),
            Table::Codebook => fixed(&codebook::CODEBOOK),
            Table::Session => fixed(&codebook::SESSION),
        }
    }
}

/// How far a table has been written.
#[derive(Debug)]
pub(crate) struct Cursor {
    table: Table,
    has_header: bool,
    /// The next group, participant or event, and in a group how many of its seats' rounds are done.
    next: (usize, usize),
}

impl Cursor {
    pub(crate) fn new(table: Table) -> Self {
        Self { table, has_header: false, next: (0, 0) }
    }

    /// The next rows, with the header first. There are none at the end.
    pub(crate) fn rows(&mut self, origin: Origin<'_>) -> Vec<Row> {
        let (mut rows, state) = (Vec::new(), origin.state);
        if !std::mem::replace(&mut self.has_header, true) && self.table != Table::Bonuses {
            rows.push(origin.columns(self.table).into_iter().map(|[name, ..]| Cell::Plain(name)).collect());
        }
        let count = match self.table {
            Table::Choices => return choices::add_rows(origin, &mut self.next, rows),
            Table::Events => state.events.len(),
            Table::Codebook | Table::Session => 1,
            _ => state.people.len(),
        };
        let answers = people::answer_columns(state.study());
        while self.next.0 < count && rows.len() < PIECE_ROWS {
            let index = self.next.0;
            match self.table {
                Table::Participants => rows.push(people::participant(origin, index, &answers)),
                Table::Attempts => rows.extend(people::attempts(origin, index)),
                Table::Events => rows.push(people::event(origin, index)),
                Table::Payments => rows.push(people::payment(origin, index)),
                Table::Bonuses => rows.extend(people::bonus(origin, index)),
                Table::Codebook => rows.extend(codebook::codebook(origin)),
                Table::Session | Table::Choices => rows.extend(codebook::session(origin)),
            }
            self.next.0 += 1;
        }
        rows
    }
}

/// None if there are no rows.
pub(crate) fn csv(rows: Vec<Row>) -> Option<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.into_iter().for_each(|row| {
        writer.write_record(row.into_iter().map(Cell::into_field)).expect("memory takes any row")
    });
    writer.into_inner().ok().filter(|bytes| !bytes.is_empty())
}
