//! What stands around a table and is no part of it: titles, export details, footnotes and totals.

use std::collections::HashMap;

use saddlepoint_math::Rational;

use super::grid::{Cell, Grid, Row};
use super::layout::Layout;
use super::spelling::{self, Look};
use crate::Error;
use crate::input::DecimalMark;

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
    let mut votes = HashMap::new();
    for &i in &numeric {
        *votes.entry(end_of_numbers(grid, rows[i])).or_insert(0) +=
            grid.cells(rows[i]).iter().filter(|cell| !cell.look.is_words()).count();
    }
    let Some((end, _)) = votes.into_iter().max_by_key(|&(end, votes)| (votes, end)) else {
        let has_digit = |cell: &&Cell| grid.text(cell).contains(|c: char| c.is_ascii_digit());
        let suspect = rows.last().and_then(|&row| Some((row, grid.cells(row).iter().rfind(has_digit)?)));
        return Err(match suspect {
            Some((row, cell)) => grid.error(
                row,
                cell.column,
                format!("{} is not a number, and there are no numbers in this table", grid.quoted(cell)),
                "write a payoff or a pair in each cell, as in 3 or (3, 5), and check separator= and encoding=",
            ),
            None => Error::input("there are no numbers in this table", "write a row of payoffs a line, as in 3,-1")
                .at(grid.source.place()),
        });
    };
    let is_spaced = grid.separator == Some(' ');
    let words = |i: usize| grid.cells(rows[i]).iter().filter(|cell| cell.look.is_words()).count();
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

type Summary = fn(&[Rational]) -> Option<Rational>;

/// How surely a label names a summary, and not a strategy.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    /// `total`, `row min`.
    Certain,
    /// `average`: a summary if its numbers are.
    Likely,
    /// `max`, `all`: a strategy could be called that and be that.
    Possible,
}

/// What a label says that its line sums up.
fn summary(label: &str) -> Option<(Summary, Claim)> {
    let letters: String =
        label.to_lowercase().chars().filter(|c| c.is_alphabetic() && !matches!(c, 'ᵢ' | 'ⱼ')).collect();
    let letters = letters.replace("αi", "α").replace("βj", "β");
    let word = ["row", "column", "col", "grand", "zeilen", "spalten", "α", "β"]
        .iter()
        .fold(letters.clone(), |word, part| word.replace(part, ""));
    let sum: Summary = |line| Some(line.iter().sum());
    let (summary, claim): (Summary, _) = match if word.is_empty() { &*letters } else { &*word } {
        "total" | "totals" | "sum" | "итого" | "summe" | "gesamt" => (sum, Claim::Certain),
        "all" => (sum, Claim::Possible),
        "mean" | "average" | "avg" => {
            (|line| Some(line.iter().sum::<Rational>() / Rational::from(line.len() as i64)), Claim::Likely)
        }
        "min" | "minimum" | "minima" | "worst" | "worstcase" | "мин" | "α" => {
            (|line| line.iter().min().cloned(), Claim::Possible)
        }
        "max" | "maximum" | "maxima" | "best" | "bestcase" | "макс" | "β" => {
            (|line| line.iter().max().cloned(), Claim::Possible)
        }
        _ => return None,
    };
    Some((summary, if word.is_empty() || word == letters { claim } else { Claim::Certain }))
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

/// Drops a last row or column that is labelled as the sums, means, minima or maxima of the rest, and is that.
pub(super) fn drop_summaries(
    grid: &Grid,
    layout: &mut Layout<'_>,
    notes: &mut Vec<String>,
) -> Result<(), Error> {
    let (last_row, last_column) = (layout.rows[layout.rows.len() - 1], layout.columns.end - 1);
    let row_label = layout.label_column.filter(|_| layout.rows.len() > 1).map(|column| (last_row, column));
    let column_label = layout
        .header
        .filter(|_| layout.columns.len() > 1)
        .map(|header| (header.row, last_column - header.shift));
    let [of_row, of_column] = [row_label, column_label]
        .map(|place| place.and_then(|(row, column)| summary(grid.text_at(row, column))));
    let rows = &layout.rows[..layout.rows.len() - usize::from(of_row.is_some())];
    let columns = layout.columns.start..layout.columns.end - u32::from(of_column.is_some());
    // `line` ends with the cell that sums it up.
    let holds = |summary: Summary, line: Vec<(&Row, u32)>| {
        [DecimalMark::Point, DecimalMark::Comma].into_iter().any(|mark| {
            let number = |&(row, column): &(&Row, u32)| {
                spelling::read(grid.text_at(row, column), mark).ok()?.0.parse().ok()
            };
            let numbers: Option<Vec<Rational>> = line.iter().map(number).collect();
            numbers.is_some_and(|mut numbers| numbers.pop() == summary(&numbers))
        })
    };
    let row_holds = of_row.map(|(summary, _)| {
        columns.clone().all(|j| holds(summary, rows.iter().chain([&last_row]).map(|&row| (row, j)).collect()))
    });
    let column_holds = of_column.map(|(summary, _)| {
        rows.iter()
            .all(|&row| holds(summary, columns.clone().chain([last_column]).map(|j| (row, j)).collect()))
    });
    let both_hold = row_holds == Some(true) && column_holds == Some(true);
    for (line, label, kind, holds) in
        [("row", row_label, of_row, row_holds), ("column", column_label, of_column, column_holds)]
    {
        let (Some((row, column)), Some((_, claim)), Some(holds)) = (label, kind, holds) else {
            continue;
        };
        if claim != Claim::Certain && !holds {
            continue;
        }
        let whole = layout.range();
        if line == "row" {
            layout.rows.pop();
        } else {
            layout.columns.end -= 1;
        }
        let name = crate::wording::quoted(grid.text_at(row, column));
        if !holds || claim == Claim::Possible && !both_hold {
            let message = format!("the last {line}, {name}, may be a strategy or a summary of the others");
            let remedy = format!("add range={} to leave it out, or range={whole} to keep it", layout.range());
            return Err(grid.error(row, column, message, remedy));
        }
        notes.push(format!(
            "left out the last {line}, {name}, which sums up the others; range= picks the cells"
        ));
    }
    Ok(())
}
