//! Cells that hold both players' payoffs, such as `3, 5`, `(3,5)` and `3;5`, and how they are told from decimal commas.

use std::ops::Range;

use saddlepoint_math::Rational;

use super::grid::{Cell, Grid, Row};
use super::layout::Layout;
use super::spelling::{self, Look};
use crate::Error;
use crate::input::{DecimalMark, ReadingOptions};

/// The two numbers in `text` as they are written, if it has that form.
pub(super) fn split(text: &str) -> Option<[&str; 2]> {
    if text.len() > spelling::LONGEST_CELL {
        return None;
    }
    let bracketed = [('(', ')'), ('[', ']'), ('{', '}')]
        .into_iter()
        .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    let inner = bracketed.unwrap_or(text).trim();
    let halves = |separator: &str| {
        // Looking for one character is many times quicker, and a whole line may come here.
        separator.chars().all(|character| inner.contains(character)).then_some(())?;
        let (first, second) = inner.split_once(separator)?;
        // A star marks a best reply, and a space may group thousands only beside a semicolon.
        let parts = [first, second].map(|part| part.trim().trim_end_matches('*'));
        let is_number = |part: &&str| {
            (separator == ";" || !part.contains(' ')) && spelling::single_look(part).is_numeric()
        };
        (parts.iter().all(is_number) && !second.contains(separator)).then_some(parts)
    };
    [";", ", ", ",\u{a0}", ",", "，"].into_iter().find_map(halves)
}

/// The same in a table that is known to hold pairs, where `3/5` is one too.
pub(super) fn parts(text: &str) -> Option<[&str; 2]> {
    split(text).or_else(|| slashed(text))
}

fn slashed(text: &str) -> Option<[&str; 2]> {
    let parts = <[&str; 2]>::from(text.split_once('/')?).map(str::trim);
    parts.iter().all(|part| !part.contains('/') && spelling::single_look(part).is_numeric()).then_some(parts)
}

/// A header that has a label over every second column of numbers.
pub(super) struct SpanningHeader {
    /// Its place among the rows, and that of the first numbers. The players' names may stand between.
    pub(super) header: usize,
    pub(super) body: usize,
    pub(super) columns: Range<u32>,
}

pub(super) fn spanning_header(grid: &Grid, options: &ReadingOptions) -> Option<SpanningHeader> {
    let has_numbers = |row: &Row| grid.cells(row).iter().filter(|cell| cell.look.is_numeric()).count() > 1;
    let body = grid.rows.iter().position(has_numbers)?;
    let cells = grid.cells(&grid.rows[body]);
    let first = cells.iter().find(|cell| !cell.look.is_words())?.column;
    let end = cells[cells.len() - 1].column + 1;
    let names = grid.cells_in(&grid.rows[body.checked_sub(1)?], &(first..end));
    let do_repeat =
        names.len() > 3 && names.windows(3).all(|three| grid.text(&three[0]) == grid.text(&three[2]));
    let header = body.checked_sub(1 + usize::from(do_repeat))?;
    // The first number may be missing or mistyped, so the labels are counted from the end.
    let spans = grid.cells(&grid.rows[header]).iter().rev().zip((0..end - 1).rev().step_by(2));
    let labels = spans.take_while(|(label, column)| {
        label.column == *column && label.look == Look::Text && column + 1 >= first
    });
    let start = end - 2 * labels.count() as u32;
    let fits = start <= first
        && start + 4 <= end
        && !grid.has_gap(&grid.rows[header], &grid.rows[header + 1])
        && cells.iter().all(|cell| cell.look != Look::Pair);
    let is_wanted = ![options.pairs, options.column_labels].contains(&Some(false));
    (fits && is_wanted).then_some(SpanningHeader { header, body, columns: start..end })
}

/// The exact literal of one half of a pair.
pub(super) fn literal(part: &str, given: Option<DecimalMark>) -> Result<String, (String, &'static str)> {
    let has_comma = part.contains(',');
    let mark = match (given, spelling::single_look(part)) {
        (Some(mark), _) => mark,
        (None, Look::Spelt(spelling::Marks::Only(mark))) => mark,
        (None, Look::Spelt(spelling::Marks::Either)) if has_comma => {
            return Err((
                "is ambiguous: its comma may be decimal, or may group thousands".to_owned(),
                "add decimal=point or decimal=comma",
            ));
        }
        (None, _) => DecimalMark::Point,
    };
    spelling::read(part, mark)
        .map(|(literal, _)| literal)
        .map_err(|error| (error.to_string(), error.remedy()))
}

/// A first row or column of pairs with a slip in each, such as `a, 3`, must not pass for labels.
pub(super) fn check_labels(grid: &Grid, layout: &Layout<'_>, options: &ReadingOptions) -> Result<(), Error> {
    let is_half_pair = |text: &str| {
        let halves = text.trim_matches(['(', ')']).split_once([',', ';']);
        halves.is_some_and(|(first, second)| {
            [first, second].iter().any(|half| spelling::single_look(half.trim()).is_numeric())
        })
    };
    match layout.lone_labels(grid, options).into_iter().find(|(_, cell, _)| is_half_pair(grid.text(cell))) {
        Some((row, cell, option)) => {
            let message = format!("{} is not a pair of numbers", grid.quoted(cell));
            Err(grid.error(
                row,
                cell.column,
                message,
                format!("mend it; or add {option}=true if it is a label"),
            ))
        }
        None => Ok(()),
    }
}

/// Whether the cells of `layout` hold two payoffs each.
pub(super) fn are_pairs(
    grid: &Grid,
    layout: &Layout<'_>,
    options: &ReadingOptions,
    notes: &mut Vec<String>,
) -> Result<bool, Error> {
    let cells = || layout.rows.iter().flat_map(|row| grid.cells_in(row, &layout.columns));
    let mut unusual = layout.rows.iter().flat_map(|row| grid.unusual_cells_in(row, &layout.columns));
    if let Some(given) = options.pairs {
        return Ok(given);
    } else if unusual.any(|cell| cell.look == Look::Pair) {
        return Ok(true);
    } else if cells().all(|cell| slashed(grid.text(cell)).is_some()) {
        // Few people write a fraction that is a whole number.
        let is_odd =
            |cell: &&Cell| grid.text(cell).parse::<Rational>().map_or(true, |number| number.is_integer());
        notes.extend(cells().find(is_odd).map(|cell| {
            format!(
                "took {} for a fraction; if each cell holds both players' payoffs, add pairs=true",
                grid.quoted(cell)
            )
        }));
        return Ok(false);
    } else if options.decimal.is_some() || cells().any(|cell| split(grid.text(cell)).is_none()) {
        return Ok(false);
    }
    if cells().all(|cell| grid.text(cell).starts_with('(')) {
        return Ok(true);
    }
    // Every cell is like `3,5`. Only what no table of pairs would have speaks for decimals.
    let halves = |cell: &Cell| split(grid.text(cell)).unwrap_or_default();
    let is_no_pair = |[whole, decimals]: [&str; 2]| {
        whole.starts_with(['-', '−']) && whole.trim_start_matches(['-', '−']) == "0"
            || decimals.len() > 1 && decimals.starts_with('0')
    };
    if cells().map(halves).any(is_no_pair)
        || cells().map(halves).all(|[whole, _]| whole == "0")
        || cells().map(halves).all(|[_, decimals]| ["5", "25", "75"].contains(&decimals))
    {
        notes.push("took each cell for one payoff; if it holds both players', add pairs=true".to_owned());
        return Ok(false);
    }
    let (row, column) = (layout.rows[0], layout.columns.start);
    let message = format!(
        "{} is ambiguous: it may be two payoffs, or one with a decimal comma",
        crate::wording::quoted(grid.text_at(row, column))
    );
    Err(grid.error(
        row,
        column,
        message,
        "add pairs=true for two payoffs in each cell, or decimal=comma for one",
    ))
}
