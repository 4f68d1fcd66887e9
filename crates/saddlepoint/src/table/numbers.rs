//! Turns the cells of a rectangle into exact literals, under one decimal mark for the whole table.

use std::collections::BTreeSet;

use saddlepoint_math::{Literal, NumberError};

use super::grid::{Cell, Grid, Row};
use super::layout::Layout;
use super::pairs;
use super::spelling::{self, Look, Marks};
use crate::Error;
use crate::input::{DecimalMark, Kind, Node, Numbers};

/// A spreadsheet shows this many digits, so a number that has them all is probably a rounded one.
const SPREADSHEET_DIGITS: usize = 15;

/// The rows of numbers, each packed.
pub(super) fn read(
    grid: &Grid,
    layout: &Layout<'_>,
    given: Option<DecimalMark>,
    notes: &mut Vec<String>,
) -> Result<Node, Error> {
    let mark = given.map_or_else(|| decimal_mark(grid, layout, notes), Ok)?;
    let is_workbook = grid.is_workbook();
    let (mut seen, mut has_long_decimal) = (BTreeSet::new(), false);
    let mut rows = Vec::with_capacity(layout.rows.len());
    for row in &layout.rows {
        let mut numbers = grid.integers_in(row, &layout.columns).unwrap_or_default();
        for cell in grid.unusual_cells_in(row, &layout.columns) {
            let text = grid.text(cell);
            if cell.look == Look::Plain || mark == DecimalMark::Point && Literal::new(text).is_ok() {
                numbers.push(text);
                let digits =
                    || text.trim_start_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count();
                if is_workbook && !has_long_decimal && text.contains('.') && digits() >= SPREADSHEET_DIGITS {
                    has_long_decimal = true;
                    let place = format!("row {}, column {}", row.number + 1, cell.column + 1);
                    notes.push(format!(
                        "took {text} in {place} as it is stored; for an exact third, enter the text '1/3"
                    ));
                }
                continue;
            }
            let (literal, quirks) =
                spelling::read(text, mark).map_err(|_| not_a_number(grid, layout, row, cell))?;
            if !quirks.iter().all(|quirk| seen.contains(quirk)) {
                seen.extend(quirks);
                notes.push(format!(
                    "read {} as {}, and others like it",
                    grid.quoted(cell),
                    crate::wording::quoted(&literal)
                ));
            }
            numbers.push(&literal);
        }
        rows.push(Node::new(Kind::Numbers(numbers), grid.origin(row, layout.columns.start)));
    }
    Ok(Kind::List(rows).into())
}

/// The two players' rows of numbers, from cells that hold both.
pub(super) fn read_pairs(
    grid: &Grid,
    layout: &Layout<'_>,
    given: Option<DecimalMark>,
    notes: &mut Vec<String>,
) -> Result<[Node; 2], Error> {
    let mut tables = [Vec::new(), Vec::new()];
    for row in &layout.rows {
        let mut numbers = [Numbers::default(), Numbers::default()];
        for cell in grid.cells_in(row, &layout.columns) {
            let Some(parts) = pairs::parts(grid.text(cell)) else {
                let message = format!("{} is not a pair of payoffs, and other cells are", grid.quoted(cell));
                return Err(grid.error(
                    row,
                    cell.column,
                    message,
                    "write both players' payoffs in every cell, as in (3, 5)",
                ));
            };
            for (part, numbers) in parts.into_iter().zip(&mut numbers) {
                let explain = |(fault, remedy)| {
                    grid.error(row, cell.column, format!("{} {fault}", crate::wording::quoted(part)), remedy)
                };
                numbers.push(&pairs::literal(part, given).map_err(explain)?);
            }
        }
        for (table, numbers) in tables.iter_mut().zip(numbers) {
            table.push(Node::new(Kind::Numbers(numbers), grid.origin(row, layout.columns.start)));
        }
    }
    let first = crate::wording::quoted(grid.text_at(layout.rows[0], layout.columns.start));
    notes.push(format!(
        "read each cell, such as {first}, as the row player's payoff and then the column player's"
    ));
    Ok(tables.map(|rows| Kind::List(rows).into()))
}

/// The mark that some cell proves. Where cells such as `1,234` are all there is, it is asked for.
fn decimal_mark(grid: &Grid, layout: &Layout<'_>, notes: &mut Vec<String>) -> Result<DecimalMark, Error> {
    let cells = || {
        layout
            .rows
            .iter()
            .flat_map(|&row| grid.unusual_cells_in(row, &layout.columns).iter().map(move |cell| (row, cell)))
    };
    let first = |marks: Marks| cells().find(|(_, cell)| cell.look == Look::Spelt(marks));
    match (first(Marks::Only(DecimalMark::Point)), first(Marks::Only(DecimalMark::Comma))) {
        (Some(point), Some(comma)) => {
            let (row, cell) = std::cmp::max_by_key(point, comma, |(row, cell)| (row.number, cell.column));
            let message = format!(
                "{} needs a decimal point, and {} a decimal comma",
                grid.quoted(point.1),
                grid.quoted(comma.1)
            );
            Err(grid.error(row, cell.column, message, "use one decimal mark in the whole table"))
        }
        (Some(_), None) => Ok(DecimalMark::Point),
        (None, Some((_, cell))) => {
            notes.push(format!(
                "took the comma for the decimal mark, from {}; decimal= sets it",
                grid.quoted(cell)
            ));
            Ok(DecimalMark::Comma)
        }
        (None, None) => {
            // Semicolons come from the locales that group thousands with a point.
            let is_doubtful = |cell: &Cell| grid.separator == Some(';') || grid.text(cell).contains(',');
            let Some((row, cell)) =
                cells().find(|(_, cell)| cell.look == Look::Spelt(Marks::Either) && is_doubtful(cell))
            else {
                return Ok(DecimalMark::Point);
            };
            let [point, comma] = [DecimalMark::Point, DecimalMark::Comma].map(|mark| {
                spelling::read(grid.text(cell), mark).map(|(literal, _)| literal).unwrap_or_default()
            });
            let message = format!(
                "{} is ambiguous: its mark may be decimal, or may group thousands",
                grid.quoted(cell)
            );
            Err(grid.error(
                row,
                cell.column,
                message,
                format!("add decimal=point to read {point}, or decimal=comma to read {comma}"),
            ))
        }
    }
}

/// Why a cell among the payoffs is none, and what to do.
pub(super) fn not_a_number(grid: &Grid, layout: &Layout<'_>, row: &Row, cell: &Cell) -> Error {
    let (text, shown) = (grid.text(cell), grid.quoted(cell));
    let error = |message: String, remedy: &str| grid.error(row, cell.column, message, remedy);
    let faults = [DecimalMark::Point, DecimalMark::Comma].map(|mark| spelling::read(text, mark).err());
    if let Some(fault) = faults.into_iter().flatten().find(|&fault| fault != NumberError::Malformed) {
        return error(format!("{shown} {fault}"), fault.remedy());
    }
    let in_first_row =
        layout.header.is_none() && row.number == layout.rows[0].number && layout.rows.len() > 1;
    let in_first_column =
        layout.label_column.is_none() && cell.column == layout.columns.start && layout.columns.len() > 1;
    let has_numbers = grid.cells(row).iter().any(|cell| cell.look.is_numeric());
    let fix = NumberError::Malformed.remedy();
    let remedy = match cell.look {
        Look::Spelt(_) => {
            return error(format!("{shown} does not fit the decimal mark that was given"), "check decimal=");
        }
        Look::Pair if grid.noun == super::grid::PAYOFF => {
            "it looks like two payoffs; leave out pairs=false to read it so".to_owned()
        }
        Look::Date => {
            let remedy =
                "a spreadsheet turns a typed 1/3 into a date; enter the text '1/3, with the apostrophe";
            return error(format!("{shown} is a date, not a number"), remedy);
        }
        _ if text.starts_with('=') => {
            "formulas are not worked out here; open the table in a spreadsheet, and save it".to_owned()
        }
        Look::Text if in_first_row && in_first_column && has_numbers => {
            let message = format!(
                "the corner {shown} is ambiguous: the numbers beside and below it may be labels or {}s",
                grid.noun
            );
            return error(
                message,
                "add row_labels=true column_labels=true if they are labels; if the first row is a title, delete it; \
 otherwise write a number in the corner",
            );
        }
        Look::Text if !has_numbers && grid.cells(row).len() > 1 => {
            format!("{fix}; if another table starts here, pick one, as in range=A1:D4")
        }
        Look::Text if in_first_row => format!("{fix}; if this row holds labels, add column_labels=true"),
        Look::Text if in_first_column => format!("{fix}; if this column holds labels, add row_labels=true"),
        _ => fix.to_owned(),
    };
    error(format!("{shown} is not a number"), &remedy)
}
