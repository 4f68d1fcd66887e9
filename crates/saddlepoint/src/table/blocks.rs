//! Several tables on one sheet, which is the likely cause when it cannot be read as one.

use std::collections::BTreeSet;

use super::grid::{Grid, Row};
use super::layout;
use super::range::CellRange;
use super::spelling::Look;
use crate::Error;
use crate::input::ReadingOptions;
use crate::wording::count;

/// A sheet with more cells than this was written by a program, which writes one table.
const MOST_CELLS: usize = 100_000;
const MOST_NAMED: usize = 6;

/// The error that names each table's range, if there are several.
pub(super) fn several(grid: &mut Grid, options: &ReadingOptions) -> Option<Error> {
    let cells: usize = grid.rows.iter().map(|row| grid.cells(row).len()).sum();
    let blocks = (cells <= MOST_CELLS && options.range.is_none()).then(|| blocks(grid))?;
    let second = grid.rows_in(blocks.get(1)?).into_iter().next()?;
    let place = grid.origin(&second, grid.cells(&second)[0].column).place();
    let parts = Vec::from_iter(blocks.iter().take(MOST_NAMED).map(|block| grid.rows_in(block)));
    let (mut ranges, mut shapes) = (Vec::new(), Vec::new());
    for (block, rows) in blocks.iter().zip(parts) {
        grid.rows = rows;
        let layout = layout::find(grid, options, &mut Vec::new()).ok();
        let has_pairs = grid.rows.iter().flat_map(|row| grid.cells(row)).any(|cell| cell.look == Look::Pair);
        ranges.push(layout.as_ref().map_or_else(|| block.to_string(), |layout| layout.range().to_string()));
        shapes.push(layout.filter(|_| !has_pairs).map(|layout| (layout.rows.len(), layout.columns.len())));
    }
    let mut remedy = format!("pick one with range={}", ranges.join(" or range="));
    if matches!(shapes[..], [Some(first), Some(second)] if first == second)
        && grid.noun == super::grid::PAYOFF
    {
        remedy += &format!("; if they are the two players' payoffs, give both as range={}", ranges.join(","));
    }
    Some(
        Error::input(format!("there are {} here, and not one", count(blocks.len(), "table")), remedy)
            .at(place),
    )
}

/// The rectangles of numbers that an empty column parts, or an empty row with words under it.
fn blocks(grid: &Grid) -> Vec<CellRange> {
    let has_numbers = |row: &Row| grid.cells(row).iter().any(|cell| cell.look.is_numeric());
    let bands = grid.rows.chunk_by(|upper, lower| !grid.has_gap(upper, lower) || has_numbers(lower));
    let mut blocks = Vec::new();
    for band in bands {
        let columns =
            BTreeSet::from_iter(band.iter().flat_map(|row| grid.cells(row)).map(|cell| cell.column));
        let (columns, rows) = (Vec::from_iter(columns), band[0].number..=band[band.len() - 1].number);
        let is_table = |run: &&[u32]| {
            let numbers = |row: &&Row| {
                let cells = grid.cells_in(row, &(run[0]..run[run.len() - 1] + 1));
                cells.iter().filter(|cell| cell.look.is_numeric()).count() > 1
            };
            run.len() > 1 && band.iter().filter(numbers).count() > 1
        };
        let mut runs = Vec::from_iter(columns.chunk_by(|a, b| a + 1 == *b).filter(is_table));
        if runs.len() == 1 {
            runs[0] = &columns;
        }
        blocks.extend(
            runs.iter().map(|run| CellRange { rows: rows.clone(), columns: run[0]..=run[run.len() - 1] }),
        );
    }
    blocks
}
