//! A last row or column of totals, means, minima or maxima, which is no strategy.

use saddlepoint_math::Rational;

use super::grid::{Grid, Row};
use super::layout::Layout;
use super::spelling;
use crate::Error;
use crate::input::DecimalMark;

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
    let letters = letters.replace("alphai", "α").replace("betaj", "β").replace("αi", "α").replace("βj", "β");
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
        "min" | "minimum" | "minima" | "worst" | "worstcase" | "мин" | "α" | "alpha" => {
            (|line| line.iter().min().cloned(), Claim::Possible)
        }
        "max" | "maximum" | "maxima" | "best" | "bestcase" | "макс" | "β" => {
            (|line| line.iter().max().cloned(), Claim::Possible)
        }
        _ => return None,
    };
    Some((summary, if word.is_empty() || word == letters { claim } else { Claim::Certain }))
}

/// Drops a last row or column that is labelled as the sums, means, minima or maxima of the rest, and is that.
/// Inside a range that the user gave, it is kept with a note.
pub(super) fn leave_out(
    grid: &Grid,
    layout: &mut Layout<'_>,
    is_exact_range: bool,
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
    // `beta` names strategies too, so it counts only beside a column of minima.
    let is_beta =
        row_label.is_some_and(|(row, column)| grid.text_at(row, column).eq_ignore_ascii_case("beta"));
    let of_row = of_row.or_else(|| summary("β").filter(|_| is_beta && of_column.is_some()));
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
    // Whether all its cells are right, and whether any is.
    let verdict = |cells: Vec<bool>| (!cells.contains(&false), cells.contains(&true));
    let row_holds = of_row.map(|(summary, _)| {
        let line = |j| rows.iter().chain([&last_row]).map(|&row| (row, j)).collect();
        verdict(columns.clone().map(|j| holds(summary, line(j))).collect())
    });
    let column_holds = of_column.map(|(summary, _)| {
        let line = |row| columns.clone().chain([last_column]).map(|j| (row, j)).collect();
        verdict(rows.iter().map(|&row| holds(summary, line(row))).collect())
    });
    let both_hold = [row_holds, column_holds] == [Some((true, true)); 2];
    for (line, label, kind, holds) in
        [("row", row_label, of_row, row_holds), ("column", column_label, of_column, column_holds)]
    {
        let (Some((row, column)), Some((_, claim)), Some((holds, holds_somewhere))) = (label, kind, holds)
        else {
            continue;
        };
        let name = crate::wording::quoted(grid.text_at(row, column));
        if is_exact_range {
            notes.extend(holds.then(|| {
                format!("kept the last {line}, {name}, though it sums up the others; narrow range= to leave it out")
            }));
            continue;
        }
        if claim != Claim::Certain && !holds {
            // A student's own working may have a slip in it.
            notes.extend(holds_somewhere.then(|| {
                format!("kept the last {line}, {name}, as not all of it sums up the others; range= picks the cells")
            }));
            continue;
        }
        let whole = layout.range();
        if line == "row" {
            layout.rows.pop();
        } else {
            layout.columns.end -= 1;
        }
        if !holds || claim == Claim::Possible && !both_hold {
            let message =
                format!("the last {line}, {name}, may be part of the table or a summary of the others");
            let remedy = format!("add range={} to leave it out, or range={whole} to keep it", layout.range());
            return Err(grid.error(row, column, message, remedy));
        }
        notes.push(format!(
            "left out the last {line}, {name}, which sums up the others; range= picks the cells"
        ));
    }
    Ok(())
}
