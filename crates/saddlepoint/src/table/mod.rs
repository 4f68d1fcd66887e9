//! Tables as people have them. Every format becomes a [`Grid`] of cells, and one set of rules reads that.

mod ambiguity;
mod bracketed;
mod delimited;
mod grid;
mod layout;
mod margins;
mod numbers;
mod ods;
mod range;
mod separator;
mod spelling;
#[cfg(test)]
mod tests;
mod workbook;
mod xlsx;

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use crate::Error;
use crate::input::{Kind, Node, ReadingOptions, Source};
pub(crate) use grid::Grid;
pub(crate) use spelling::plain_characters;
pub(crate) use workbook::read as read_workbook;

/// The cells of a text file. A separator other than `usual_separator` is worth a note.
pub(crate) fn read_text(
    source: &Arc<Source>,
    usual_separator: char,
    options: &ReadingOptions,
    notes: &mut Vec<String>,
) -> Result<Grid, Error> {
    match bracketed::start(&source.text).filter(|_| options.separator.is_none()) {
        Some(start) => bracketed::read(source, start),
        None => delimited::read(source, separator::choose(source, usual_separator, options, notes)?),
    }
}

/// A grid with the user's options, for a game to read as it needs.
pub(crate) struct Table<'a> {
    grid: Grid,
    options: &'a ReadingOptions,
    notes: &'a mut Vec<String>,
}

/// A rectangle of numbers, with the labels that it has.
pub(crate) struct LabelledMatrix {
    pub(crate) numbers: Node,
    pub(crate) rows: Option<Node>,
    pub(crate) columns: Option<Node>,
}

impl<'a> Table<'a> {
    pub(crate) fn new(
        mut grid: Grid,
        options: &'a ReadingOptions,
        notes: &'a mut Vec<String>,
    ) -> Result<Self, Error> {
        if let Some(range) = &options.range {
            grid.keep(&range::CellRange::parse(range).map_err(|error| error.of("range"))?);
        }
        Ok(Self { grid, options, notes })
    }

    /// Reads the table as one rectangle of numbers.
    pub(crate) fn matrix(self) -> Result<LabelledMatrix, Error> {
        let Self { grid, options, notes } = self;
        let layout = layout::find(&grid, options, notes)?;
        let numbers = numbers::read(&grid, &layout, options.decimal, notes)?;
        let label = |row: &grid::Row, column: u32| {
            // macOS stores an accent apart from its letter, and web pages bring no-break spaces.
            let text = grid.text_at(row, column).replace(['\u{a0}', '\u{202f}'], " ").nfc().collect();
            Node::new(Kind::Text(text), grid.origin(row, column))
        };
        let rows =
            layout.label_column.map(|column| layout.rows.iter().map(|row| label(row, column)).collect());
        let columns = layout
            .header
            .map(|header| layout.columns.clone().map(|j| label(header.row, j - header.shift)).collect());
        Ok(LabelledMatrix {
            numbers,
            rows: rows.map(|list| Kind::List(list).into()),
            columns: columns.map(|list| Kind::List(list).into()),
        })
    }
}
