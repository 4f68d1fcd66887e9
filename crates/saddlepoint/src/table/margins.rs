//! What stands around a table and is no part of it: titles, export details and footnotes.

use std::collections::HashMap;

use super::grid::{Cell, Grid, Row};
use super::layout::Layout;
use super::spelling::{self, Look};
use crate::Error;

/// The rows of a grid, sorted out.
pub(super) struct Parts<'a> {
    pub(super) above: Vec<&'a Row>,
    /// From the first row of numbers to the last. Never empty.
    pub(super) body: Vec<&'a Row>,
    pub(super) below: Vec<&'a Row>,
    /// One past the last column of numbers.
    pub(super) end: u32,
}

fn has_numbers(grid: &Grid, row: &Row) -> bool {
    let cells = grid.cells(row);
    let is_all_missing = cells[usize::from(cells.len() > 1)..].iter().all(|cell| cell.look == Look::Missing);
    !row.is_comment && (is_all_missing || cells.iter().any(|cell| cell.look.is_numeric()))
}

/// One past the last cell of `row` that is not words.
fn end_of_numbers(grid: &Grid, row: &Row) -> u32 {
    grid.cells(row).iter().rfind(|cell| !cell.look.is_words()).map_or(0, |cell| cell.column + 1)
}

/// A row with a number in it is left out only where it is plainly not a faulty row of the table.
pub(super) fn split(grid: &Grid, is_exact_range: bool) -> Result<Parts<'_>, Error> {
    let rows: Vec<&Row> = grid.rows.iter().collect();
    let numeric: Vec<usize> = (0..rows.len()).filter(|&i| has_numbers(grid, rows[i])).collect();
    let words = |i: usize| {
        grid.unusual_cells_in(rows[i], &(0..u32::MAX)).iter().filter(|cell| cell.look.is_words()).count()
    };
    let mut votes = HashMap::new();
    for &i in &numeric {
        *votes.entry(end_of_numbers(grid, rows[i])).or_insert(0) += grid.cells(rows[i]).len() - words(i);
    }
    let Some((end, _)) = votes.into_iter().max_by_key(|&(end, votes)| (votes, end)) else {
        let has_digit = |cell: &&Cell| grid.text(cell).contains(|c: char| c.is_ascii_digit());
        let suspect = rows.last().and_then(|&row| Some((row, grid.cells(row).iter().rfind(has_digit)?)));
        return Err(match suspect {
            Some((row, cell)) => grid.error(
                row,
                cell.column,
                format!("{} is not a number, and there are no numbers in this table", grid.quoted(cell)),
                format!(
                    "write each {} in digits, with no unit or remark, and check separator= and encoding=",
                    grid.noun
                ),
            ),
            None => Error::input(
                "there are no numbers in this table",
                format!("write a row of {}s a line, as in 3,-1", grid.noun),
            )
            .at(grid.source.place()),
        });
    };
    let is_spaced = grid.separator == Some(' ');
    let is_table_row = |i: usize| end_of_numbers(grid, rows[i]) == end && !(is_spaced && words(i) > 1);
    let is_remark = |i: usize| !is_exact_range && grid.cells(rows[i])[0].look.is_words() && !is_table_row(i);
    let follows_gap = |i: usize| grid.has_gap(rows[i - 1], rows[i]);

    let mut first = numeric[0];
    if let Some(&solid) = numeric.iter().find(|&&i| !is_remark(i)).filter(|&&solid| solid > first) {
        // Remarks end at an empty row or a row of words, unless a header shows that the table had begun.
        let has_header =
            first > 0 && !follows_gap(first) && grid.cells(rows[first - 1]).len() > 1 && !is_spaced;
        let last_break = (first + 1..=solid).rfind(|&i| follows_gap(i) || !has_numbers(grid, rows[i - 1]));
        if is_spaced && words(solid) == 0 {
            first = solid;
        } else if let Some(start) = last_break.filter(|_| !has_header) {
            first = numeric[numeric.partition_point(|&i| i < start)];
        }
    }
    let mut last = rows.len() - 1;
    let is_sentence = |i: usize| {
        let text: Vec<&str> = grid.cells(rows[i]).iter().map(|cell| grid.text(cell)).collect();
        let is_prose = text[0].contains(':') || text.join(" ").split(' ').count() > 3;
        is_prose && (text.len() == 1 || is_spaced)
    };
    let is_note = |i: usize| {
        rows[i].is_comment || !has_numbers(grid, rows[i]) || is_spaced && words(i) > 1 && is_remark(i)
    };
    let notes_from = (first + 1..rows.len()).rev().take_while(|&i| is_note(i));
    let is_footer =
        |&i: &usize| follows_gap(i) || rows[i].is_comment || is_sentence(i) && !has_numbers(grid, rows[i]);
    if let Some(footer) = notes_from.filter(is_footer).last().filter(|_| !is_exact_range) {
        last = footer - 1;
    }
    let body = rows[first..=last].iter().copied().filter(|row| !row.is_comment).collect();
    Ok(Parts { above: rows[..first].to_vec(), body, below: rows[last + 1..].to_vec(), end })
}

/// Refuses to leave out a row beside the table that is a row of payoffs with a slip in it.
pub(super) fn check_left_out(
    grid: &Grid,
    layout: &Layout<'_>,
    around: [Option<&Row>; 2],
) -> Result<(), Error> {
    let neighbours = [around[0].filter(|row| !grid.has_gap(row, layout.rows[0])), around[1]];
    for row in neighbours.into_iter().flatten().filter(|row| !row.is_comment && !grid.is_workbook()) {
        let text = grid.cells(row).iter().map(|cell| grid.text(cell)).collect::<Vec<_>>().join(" ");
        let parts: Vec<&str> =
            text.split([' ', ',', ';', '\t', '|']).filter(|part| !part.is_empty()).collect();
        let numbers = parts.iter().filter(|part| spelling::single_look(part).is_numeric()).count();
        let is_date = text.len() >= 8
            && parts.len() == 1
            && text.split(['-', '.', '/']).filter(|part| !part.is_empty()).count() == 3;
        let is_all_figures =
            !text.contains(char::is_alphabetic) && text.contains(|c: char| c.is_ascii_digit()) && !is_date;
        if is_all_figures
            || numbers > 1
                && numbers == layout.columns.len()
                && parts.len() == numbers + usize::from(layout.label_column.is_some())
        {
            let message = format!("{} is not written as the other rows are", crate::wording::quoted(&text));
            let remedy =
                format!("part its cells in the same way; or, if it is a title, add range={}", layout.range());
            return Err(grid.error(row, grid.cells(row)[0].column, message, remedy));
        }
    }
    Ok(())
}
