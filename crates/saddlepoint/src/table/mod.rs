//! Tables as people have them. Every format becomes a [`Grid`] of cells, and one set of rules reads that.

mod ambiguity;
mod blocks;
mod bracketed;
mod delimited;
mod edge_marks;
mod edges;
mod grid;
mod header;
mod labels;
mod layout;
mod margins;
mod matrix;
mod named;
mod numbers;
mod ods;
mod pairs;
mod range;
mod separator;
mod spelling;
mod summaries;
#[cfg(test)]
mod tests;
mod totals;
mod transitions;
mod workbook;
mod xlsx;

use std::sync::Arc;

use crate::Error;
use crate::input::{Kind, Node, ReadingOptions, Source, limits};
pub(crate) use grid::Grid;
pub(crate) use labels::{corner_for, protected};
use matrix::LabelledMatrix;
pub(crate) use spelling::plain_characters;
pub(crate) use workbook::read as read_workbook;

const OPENING_ROWS: usize = 12;

/// The cells of a text file. A separator other than `usual_separator` is worth a note.
pub(crate) fn read_text(
    source: &Arc<Source>,
    usual_separator: char,
    options: &ReadingOptions,
    notes: &mut Vec<String>,
) -> Result<Grid, Error> {
    if source.text.matches('\n').nth(limits::VALUES).is_some() {
        return Err(limits::exceeded(limits::VALUES, "lines"));
    }
    match bracketed::start(&source.text).filter(|_| options.separator.is_none()) {
        Some(start) => bracketed::read(source, start),
        None => {
            let source = &delimited::without_row_marks(source);
            delimited::read(source, separator::choose(source, usual_separator, options, notes)?)
        }
    }
}

/// The cells of a text file that holds names and not numbers.
pub(crate) fn read_names(
    source: &Arc<Source>,
    options: &ReadingOptions,
    notes: &mut Vec<String>,
) -> Result<Grid, Error> {
    let source = &edge_marks::without_edge_marks(source, notes);
    delimited::read(source, separator::between_names(source, options)?)
}

/// A grid with the user's options, for a game to read as it needs.
pub(crate) struct Table<'a> {
    grid: Grid,
    /// The rows in a second range, which holds the column player's payoffs.
    second: Option<Vec<grid::Row>>,
    options: &'a ReadingOptions,
    notes: &'a mut Vec<String>,
}

impl<'a> Table<'a> {
    pub(crate) fn new(
        mut grid: Grid,
        options: &'a ReadingOptions,
        notes: &'a mut Vec<String>,
    ) -> Result<Self, Error> {
        let mut second = None;
        if let Some(text) = &options.range {
            let rows = |range| range::CellRange::parse(range).map(|range| grid.rows_in(&range));
            let (first, other) = text.split_once(',').map_or((&**text, None), |(a, b)| (a, Some(b)));
            second = other.map(rows).transpose().map_err(|error| error.of("range"))?;
            grid.rows = rows(first).map_err(|error| error.of("range"))?;
        }
        Ok(Self { grid, second, options, notes })
    }

    pub(crate) fn has_two_ranges(&self) -> bool {
        self.second.is_some()
    }

    /// Reads the table as one rectangle of numbers, or of pairs of them.
    pub(crate) fn matrix(self) -> Result<LabelledMatrix, Error> {
        let Self { mut grid, second, options, notes } = self;
        crate::input::refuse_given(
            &[("column", options.column.is_some())],
            "for a table that is read whole",
        )?;
        let noted = notes.len();
        let first = matrix::read(&mut grid, options, notes).map_err(|error| {
            blocks::several(&mut grid, options).inspect(|_| notes.truncate(noted)).unwrap_or(error)
        })?;
        let Some(rows) = second else { return Ok(first) };
        grid.rows = rows;
        first.beside(matrix::read(&mut grid, options, notes)?)
    }

    /// The same for numbers that are no payoffs, and so never pairs. Messages call them by the `noun`.
    pub(crate) fn matrix_of(mut self, noun: &'static str) -> Result<LabelledMatrix, Error> {
        self.grid.noun = noun;
        self.matrix()
    }

    /// The first few rows as labels, any of which may be a header under a title. Longer rows are cut at `longest`.
    pub(crate) fn openings(&self, longest: usize) -> impl Iterator<Item = Vec<String>> {
        let label = |cell| labels::cleaned(self.grid.text(cell));
        self.grid
            .rows
            .iter()
            .take(OPENING_ROWS)
            .map(move |row| self.grid.cells(row).iter().take(longest).map(label).collect())
    }

    /// Every row under the opening row `header`, as its first `labelled` cells and the packed numbers after them.
    pub(crate) fn records(self, header: usize, labelled: usize) -> Result<Vec<(Vec<String>, Node)>, Error> {
        let Self { mut grid, options, notes, .. } = self;
        if grid.rows.drain(..header).count() > 0 {
            notes.push(format!("left out {} above the header", crate::wording::count(header, "row")));
        }
        let layout = layout::exact(&grid, labelled as u32)?;
        let Kind::List(numbers) = numbers::read(&grid, &layout, options.decimal, notes)?.kind else {
            unreachable!("rows are a list")
        };
        let columns = layout.columns.start - labelled as u32..layout.columns.start;
        let labels = |row: &&grid::Row| {
            let label = |column| match grid.text_at(row, column) {
                "" => Err(grid.error(row, column, "this cell is empty", "write its label")),
                text => Ok(labels::cleaned(text)),
            };
            columns.clone().map(label).collect::<Result<Vec<_>, _>>()
        };
        layout.rows.iter().map(labels).zip(numbers).map(|(labels, numbers)| Ok((labels?, numbers))).collect()
    }
}
