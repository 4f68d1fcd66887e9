//! The cells of a table that are not empty, packed, each with its place and what it looks like.

use std::ops::Range;
use std::sync::Arc;

use super::range::CellRange;
use super::spelling::{self, Look};
use crate::Error;
use crate::input::{Numbers, Origin, Source, each_spaced, limits};
use crate::wording::quoted;

pub(super) const PAYOFF: &str = "payoff";

pub(crate) struct Grid {
    pub(super) source: Arc<Source>,
    /// `None` for a workbook or a matrix in brackets.
    pub(super) separator: Option<char>,
    /// The rows that have a cell, from the top.
    pub(super) rows: Vec<Row>,
    /// The lines so far that held only a rule or the like.
    pub(super) rules: u32,
    /// What messages call its numbers.
    pub(super) noun: &'static str,
    cells: Vec<Cell>,
    texts: String,
}

#[derive(Clone)]
pub(super) struct Row {
    /// From 0, counting empty rows too.
    pub(super) number: u32,
    /// Whether it was written after `#`, as NumPy writes a header.
    pub(super) is_comment: bool,
    /// The rules drawn above it, which take a line each but part nothing.
    rules_above: u32,
    /// Whether its cells are all integers, with one space after each in `texts`. Searches for others pass it by.
    is_plain: bool,
    cells: Range<u32>,
}

pub(super) struct Cell {
    pub(super) column: u32,
    pub(super) look: Look,
    text: Range<u32>,
    /// Where it starts in the source's text.
    offset: u32,
}

/// Spaces of any width, and the padding of fixed-width exports.
pub(super) fn is_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\0' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
}

impl Grid {
    pub(super) fn new(source: Arc<Source>, separator: Option<char>) -> Self {
        Self {
            source,
            separator,
            rows: Vec::new(),
            rules: 0,
            noun: PAYOFF,
            cells: Vec::new(),
            texts: String::new(),
        }
    }

    /// Adds a cell that somebody typed, unless it is empty.
    pub(super) fn push(&mut self, (row, column): (u32, u32), text: &str, offset: usize) -> Result<(), Error> {
        let trimmed = text.trim_start_matches(is_padding);
        let offset = offset + text.len() - trimmed.len();
        match trimmed.trim_end_matches(is_padding) {
            "" => Ok(()),
            text => self.push_as((row, column), text, offset, spelling::look(text)),
        }
    }

    /// Adds a cell whose look is known. Cells come row by row, from the left.
    pub(super) fn push_as(
        &mut self,
        (row, column): (u32, u32),
        text: &str,
        offset: usize,
        look: Look,
    ) -> Result<(), Error> {
        self.check_room(1, text.len())?;
        let (index, start) = (self.cells.len() as u32, self.texts.len() as u32);
        let last = self.rows.last().zip(self.cells.last()).map(|(row, cell)| (row.number, cell.column));
        if last >= Some((row, column)) || row.max(column) >= u32::MAX / 2 {
            return Err(Error::input(
                "the cells of this sheet are out of order",
                "open it in a spreadsheet and save it again",
            ));
        }
        match self.rows.last_mut() {
            Some(last) if last.number == row => last.cells.end += 1,
            _ => self.rows.push(Row {
                number: row,
                is_comment: false,
                is_plain: false,
                rules_above: self.rules,
                cells: index..index + 1,
            }),
        }
        self.texts.push_str(text);
        self.cells.push(Cell { column, look, text: start..self.texts.len() as u32, offset: offset as u32 });
        Ok(())
    }

    /// Adds a whole row, if `line` is short integers with one ASCII `separator` between each two.
    /// Nearly every line of a large file is like that.
    pub(super) fn push_integers(
        &mut self,
        row: u32,
        line: &str,
        offset: usize,
        separator: u8,
    ) -> Result<bool, Error> {
        let Some(integers) = Numbers::of_integers(line, separator) else { return Ok(false) };
        let (count, spaced) = (integers.len(), integers.spaced());
        self.check_room(count, line.len() + 1)?;
        if self.cells.capacity() < self.cells.len() + count {
            // If the other lines are like this one, the lists never have to move.
            let rest = self.source.text.len() - offset;
            self.cells.reserve((count + count / 16).saturating_mul(rest / line.len()).min(limits::NUMBERS));
            self.texts.reserve(rest + 1);
        }
        let (first, base) = (self.cells.len(), self.texts.len());
        each_spaced(spaced.as_bytes(), |start, end| {
            let (column, text) =
                ((self.cells.len() - first) as u32, (base + start) as u32..(base + end) as u32);
            self.cells.push(Cell { column, look: Look::Plain, text, offset: (offset + start) as u32 });
        });
        self.texts.push_str(spaced);
        let cells = first as u32..self.cells.len() as u32;
        self.rows.push(Row {
            number: row,
            is_comment: false,
            is_plain: true,
            rules_above: self.rules,
            cells,
        });
        Ok(true)
    }

    fn check_room(&self, cells: usize, bytes: usize) -> Result<(), Error> {
        if self.cells.len() + cells > limits::NUMBERS + limits::NUMBERS / 100 {
            Err(limits::exceeded(limits::NUMBERS, "cells"))
        } else if self.rows.len() > limits::VALUES {
            Err(limits::exceeded(limits::VALUES, "rows"))
        } else if self.texts.len() + bytes > limits::FILE_BYTES + 1 {
            Err(limits::exceeded(saddlepoint_math::Bytes(limits::FILE_BYTES as u64), "of text in its cells"))
        } else {
            Ok(())
        }
    }

    /// The rows that have a cell in `range`, with only those cells.
    pub(super) fn rows_in(&self, range: &CellRange) -> Vec<Row> {
        let part = |row: &Row| {
            let before = |column: u64| {
                row.cells.start
                    + self.cells(row).partition_point(|cell| u64::from(cell.column) < column) as u32
            };
            let cells = before((*range.columns.start()).into())..before(u64::from(*range.columns.end()) + 1);
            (range.rows.contains(&row.number) && !cells.is_empty()).then_some(Row { cells, ..*row })
        };
        self.rows.iter().filter_map(part).collect()
    }

    /// Whether anything but rules lies between two rows.
    pub(super) fn has_gap(&self, upper: &Row, lower: &Row) -> bool {
        lower.number - upper.number > 1 + self.rules_between(upper, lower)
    }

    pub(super) fn rules_between(&self, upper: &Row, lower: &Row) -> u32 {
        lower.rules_above - upper.rules_above
    }

    /// Never empty.
    pub(super) fn cells(&self, row: &Row) -> &[Cell] {
        &self.cells[row.cells.start as usize..row.cells.end as usize]
    }

    /// The cells of `row` in these columns.
    pub(super) fn cells_in(&self, row: &Row, columns: &Range<u32>) -> &[Cell] {
        let cells = self.cells(row);
        let cells = &cells[cells.partition_point(|cell| cell.column < columns.start)..];
        &cells[..cells.partition_point(|cell| cell.column < columns.end)]
    }

    /// The same, but none where all are known to be [`Look::Plain`].
    pub(super) fn unusual_cells_in(&self, row: &Row, columns: &Range<u32>) -> &[Cell] {
        if row.is_plain { &[] } else { self.cells_in(row, columns) }
    }

    /// The cells of `row` in these columns, packed, if it has some and they are known to be integers.
    pub(super) fn integers_in(&self, row: &Row, columns: &Range<u32>) -> Option<Numbers> {
        let cells = self.cells_in(row, columns);
        let span = cells.first()?.text.start as usize..=cells.last()?.text.end as usize;
        row.is_plain.then(|| Numbers::from_spaced(&self.texts[span], cells.len()))
    }

    pub(super) fn cell(&self, row: &Row, column: u32) -> Option<&Cell> {
        self.cells_in(row, &(column..column + 1)).first()
    }

    pub(super) fn text(&self, cell: &Cell) -> &str {
        &self.texts[cell.text.start as usize..cell.text.end as usize]
    }

    /// Empty where there is no cell.
    pub(super) fn text_at(&self, row: &Row, column: u32) -> &str {
        self.cell(row, column).map_or("", |cell| self.text(cell))
    }

    pub(super) fn quoted(&self, cell: &Cell) -> String {
        quoted(self.text(cell))
    }

    pub(super) fn is_workbook(&self) -> bool {
        self.source.text.is_empty()
    }

    pub(super) fn count_numbers(&self) -> usize {
        self.cells.iter().filter(|cell| cell.look.is_numeric()).count()
    }

    /// An empty cell is shown just past the cell before it.
    pub(super) fn origin(&self, row: &Row, column: u32) -> Origin {
        let span = |cell: &Cell| cell.offset as usize..cell.offset as usize + cell.text.len();
        let span = match self.cells_in(row, &(0..column + 1)).last() {
            Some(cell) if cell.column == column => span(cell),
            Some(before) => span(before).end..span(before).end,
            None => self.cells(row)[0].offset as usize..self.cells(row)[0].offset as usize,
        };
        self.source.origin(span).in_cell(row.number, column)
    }

    pub(super) fn error(
        &self,
        row: &Row,
        column: u32,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Error {
        Error::input(message, remedy).at(self.origin(row, column).place())
    }
}
