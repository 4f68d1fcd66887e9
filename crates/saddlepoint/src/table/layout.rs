//! Finds the rectangle of numbers in a grid, and its labels.

use std::ops::Range;

use super::grid::{Cell, Grid, Row};
use super::header::Span;
use super::margins::{self, Parts};
use super::range::CellRange;
use super::spelling::Look;
use super::{ambiguity, summaries};
use crate::Error;
use crate::input::ReadingOptions;
use crate::wording::{count, quoted};

/// A table has at most this many columns before its numbers: an index, a player's name and the labels.
const MAX_LABEL_COLUMNS: u32 = 3;

pub(super) struct Layout<'a> {
    /// Never empty, and neither are the columns.
    pub(super) rows: Vec<&'a Row>,
    pub(super) columns: Range<u32>,
    pub(super) label_column: Option<u32>,
    pub(super) header: Option<Header<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Header<'a> {
    pub(super) row: &'a Row,
    /// How far left of its column each label stands: R and aligned text write no cell for the corner.
    pub(super) shift: u32,
    /// Whether it has no label for the first column, which must then hold labels itself.
    pub(super) skips_first: bool,
}

impl<'a> Layout<'a> {
    /// The labels, each with the option that would confirm it, where only one side has any and they were guessed.
    pub(super) fn lone_labels(
        &self,
        grid: &'a Grid,
        options: &ReadingOptions,
    ) -> Vec<(&'a Row, &'a Cell, &'static str)> {
        match (self.header, self.label_column, options.column_labels, options.row_labels) {
            (Some(header), None, None, _) => {
                grid.cells(header.row).iter().map(|cell| (header.row, cell, "column_labels")).collect()
            }
            (None, Some(column), _, None) => self
                .rows
                .iter()
                .filter_map(|&row| Some((row, grid.cell(row, column)?, "row_labels")))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The cells of the table, labels included.
    pub(super) fn range(&self) -> CellRange {
        let top = self.header.map_or(self.rows[0], |header| header.row).number;
        let labels = self.label_column.unwrap_or(self.columns.start);
        let columns = labels.min(self.columns.start)..=labels.max(self.columns.end - 1);
        CellRange { rows: top..=self.rows[self.rows.len() - 1].number, columns }
    }
}

pub(super) fn find<'a>(
    grid: &'a Grid,
    options: &ReadingOptions,
    notes: &mut Vec<String>,
) -> Result<Layout<'a>, Error> {
    let is_exact_range = options.range.is_some();
    let Parts { mut above, mut body, below, end } = margins::split(grid, is_exact_range)?;
    let left = body.iter().map(|row| grid.cells(row)[0].column).min().unwrap_or(0);
    let numbers_from = |body: &[&Row], start: u32| match options.row_labels {
        Some(false) => start,
        _ => after_words(grid, body, start..end),
    };

    let mut header = None;
    if options.column_labels != Some(false) {
        let span = Span { grid, left, first: numbers_from(&body, left), end, options };
        header = span.header_above(&above, &body)?;
        if header.is_none() && body.len() > 1 {
            let span = Span { first: numbers_from(&body[1..], left), ..span };
            header = span.header_with_numbers(body[0], &body[1..]);
            body.drain(..usize::from(header.is_some()));
        }
        if header.is_none() && options.column_labels == Some(true) {
            let error = Error::input(
                format!("no row has a label for every column, with {}s below it", grid.noun),
                "fill in the labels, or leave the option out",
            );
            return Err(error.of("column_labels").at(grid.origin(body[0], left).place()));
        }
    }
    let mut first = numbers_from(&body, left);
    if first == left && options.row_labels.unwrap_or(header.is_some_and(|header| header.skips_first)) {
        first = numbers_from(&body, left + 1);
    }
    if first >= end {
        return Err(grid.error(
            body[0],
            left,
            format!("there are labels here, but no {}s", grid.noun),
            "add them, or use row_labels=false",
        ));
    }
    let is_filled = |column: &u32| body.iter().all(|row| grid.cell(row, *column).is_some());
    let label_column = (left..first)
        .rev()
        .take(2 * MAX_LABEL_COLUMNS as usize)
        .find(is_filled)
        .or((first > left).then_some(left));
    // Labels on the right, as in a sheet written from right to left, stand under an empty corner too.
    let is_named = |row: &&Row| grid.cell(row, end).is_some_and(|cell| cell.look == Look::Text);
    let has_right_labels = first == left
        && options.row_labels != Some(false)
        && header.is_some_and(|header| grid.cell(header.row, end).is_none())
        && body.len() > 1
        && body.iter().all(is_named);
    let label_column = label_column.or(has_right_labels.then_some(end));
    let mut layout = Layout { rows: body, columns: first..end, label_column, header };

    let remarks = remarks_end(grid, &layout);
    if remarks > end {
        notes.push(format!("left out the remarks from column {} on", end + 1));
    }
    let outer = remarks.max(end + u32::from(has_right_labels));
    summaries::leave_out(grid, &mut layout, is_exact_range, notes)?;
    check_rectangle(grid, &layout, outer)?;
    ambiguity::check(grid, &layout, options, notes)?;
    above.retain(|row| header.is_none_or(|header| header.row.number != row.number));
    margins::check_left_out(
        grid,
        &layout,
        [above.last().copied().filter(|_| header.is_none()), below.first().copied()],
    )?;
    describe(grid, &layout, [above, below], notes);
    Ok(layout)
}

/// The layout of a grid that is known to be a header above rows that start with `labelled` labels.
pub(super) fn exact(grid: &Grid, labelled: u32) -> Result<Layout<'_>, Error> {
    let (header, cells) = (&grid.rows[0], grid.cells(&grid.rows[0]));
    let columns = cells[0].column + labelled..cells[0].column + cells.len() as u32;
    if grid.rows.len() == 1 || columns.is_empty() || cells[cells.len() - 1].column >= columns.end {
        return Err(grid.error(
            header,
            cells[0].column,
            "this header has a gap, or no payoffs under it",
            "complete the table",
        ));
    }
    let header = Some(Header { row: header, shift: 0, skips_first: false });
    let layout = Layout {
        rows: grid.rows[1..].iter().collect(),
        label_column: Some(columns.start - 1),
        columns,
        header,
    };
    check_rectangle(grid, &layout, layout.columns.end).map(|()| layout)
}

/// The layout of one column of numbers, which each of `rows` has a cell in.
pub(super) fn column<'a>(grid: &Grid, rows: Vec<&'a Row>, column: u32) -> Result<Layout<'a>, Error> {
    if rows.is_empty() {
        return Err(Error::input("there is nothing under the header", "complete the table"));
    }
    let layout = Layout { rows, columns: column..column + 1, label_column: None, header: None };
    check_rectangle(grid, &layout, u32::MAX).map(|()| layout)
}

/// The first of `columns` that is not a column of words, nor empty beside one.
fn after_words(grid: &Grid, body: &[&Row], columns: Range<u32>) -> u32 {
    let mut first = columns.start;
    for column in columns.take(2 * MAX_LABEL_COLUMNS as usize) {
        let looks = || body.iter().filter_map(|row| grid.cell(row, column)).map(|cell| cell.look);
        let is_words = looks().any(Look::is_words) && !looks().any(Look::is_numeric);
        if is_words
            || (looks().next().is_none()
                && first == column
                && column > 0
                && has_words(grid, body, column - 1))
        {
            first = column + 1;
        } else {
            break;
        }
    }
    first
}

fn has_words(grid: &Grid, body: &[&Row], column: u32) -> bool {
    body.iter().any(|row| grid.cell(row, column).is_some_and(|cell| cell.look.is_words()))
}

/// One past the labelled columns on the right that hold only words without digits.
fn remarks_end(grid: &Grid, layout: &Layout<'_>) -> u32 {
    let Some(header) = layout.header.filter(|header| header.shift == 0 && layout.rows.len() > 1) else {
        return 0;
    };
    let is_remarks = |column: &u32| {
        let mut cells = layout.rows.iter().filter_map(|row| grid.cell(row, *column)).peekable();
        let is_remark =
            |cell: &Cell| cell.look == Look::Text && !grid.text(cell).contains(|c: char| c.is_ascii_digit());
        grid.cell(header.row, *column).is_some() && cells.peek().is_some() && cells.all(is_remark)
    };
    layout.columns.end
        + (layout.columns.end..).take(MAX_LABEL_COLUMNS as usize).take_while(is_remarks).count() as u32
}

/// Every row must have a label if any has, a cell in every column, and nothing from column `outer` on.
fn check_rectangle(grid: &Grid, layout: &Layout<'_>, outer: u32) -> Result<(), Error> {
    let Layout { rows, columns, .. } = layout;
    let beyond = outer..u32::MAX;
    let is_whole = |row: &&&Row| {
        grid.cells_in(row, columns).len() == columns.len() && grid.cells_in(row, &beyond).is_empty()
    };
    for row in rows {
        let (cells, extra) = (grid.cells_in(row, columns), grid.cells_in(row, &beyond));
        if let Some(cell) =
            grid.unusual_cells_in(row, columns).iter().chain(extra).find(|cell| !cell.look.is_numeric())
        {
            return Err(super::numbers::not_a_number(grid, layout, row, cell));
        }
        if let Some(column) = layout.label_column.filter(|&column| grid.cell(row, column).is_none()) {
            return Err(grid.error(row, column, "this row has no label, and others have", "give it one"));
        }
        let mut places = columns.clone().zip(if cells.len() < columns.len() { cells } else { &[] });
        let hole = places.find(|(column, cell)| cell.column != *column).map(|(column, _)| column);
        let next = columns.start + cells.len() as u32;
        if let Some(column) = hole.or((next < columns.end && grid.is_workbook()).then_some(next)) {
            return Err(grid.error(
                row,
                column,
                "this cell is empty",
                format!("write its {}, and 0 if that is nothing", grid.noun),
            ));
        }
        if !is_whole(&row) {
            let found = count(cells.len() + extra.len(), grid.noun);
            let message = match rows.iter().find(is_whole) {
                Some(whole) => format!(
                    "row {} has {found}, but row {} has {}",
                    row.number + 1,
                    whole.number + 1,
                    columns.len()
                ),
                None => format!("row {} has {found}, which the other rows do not match", row.number + 1),
            };
            let remedy = format!(
                "give every row a {} in each column; or pick the table's cells, as in range=A1:D4",
                grid.noun
            );
            return Err(grid.error(row, extra.first().map_or(next, |cell| cell.column), message, remedy));
        }
    }
    match layout
        .header
        .and_then(|header| grid.cells_in(header.row, &beyond).first().map(|cell| (header.row, cell)))
    {
        Some((row, cell)) => {
            let message = format!("the column {} has no {}s", grid.quoted(cell), grid.noun);
            Err(grid.error(
                row,
                cell.column,
                message,
                "fill it in, or use column_labels=false if this row is a title",
            ))
        }
        None => Ok(()),
    }
}

fn describe(grid: &Grid, layout: &Layout<'_>, around: [Vec<&Row>; 2], notes: &mut Vec<String>) {
    for (rows, side) in around.iter().zip(["above", "below"]) {
        if let Some(row) = rows.first() {
            let start: Vec<&str> = grid.cells(row).iter().take(20).map(|cell| grid.text(cell)).collect();
            let (amount, start) = (count(rows.len(), "row"), quoted(&start.join(" ")));
            notes.push(format!("left out {amount} {side} the table, from {start}; range= picks the cells"));
        }
    }
    if let Some(pair) = layout.rows.windows(2).find(|pair| grid.has_gap(pair[0], pair[1])) {
        notes.push(format!(
            "read on past the empty row {}, as one table; range= picks a part",
            pair[0].number + 2
        ));
    }
    let rows = layout.label_column.map(|column| format!("column {} as row labels", column + 1));
    let columns = layout.header.map(|header| format!("row {} as column labels", header.row.number + 1));
    let labels: Vec<String> = rows.into_iter().chain(columns).collect();
    if !labels.is_empty() {
        notes.push(format!(
            "read {}×{} {}s, with {}",
            layout.rows.len(),
            layout.columns.len(),
            grid.noun,
            labels.join(" and ")
        ));
    }
}
