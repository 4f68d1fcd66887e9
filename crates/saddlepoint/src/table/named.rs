//! A table as a list of names, each with one number.

use std::collections::HashSet;

use saddlepoint_math::Rational;

use super::edges::plain;
use super::grid::{Cell, Grid, Row};
use super::layout::{self, Layout};
use super::{OPENING_ROWS, Table, labels, numbers, totals};
use crate::Error;
use crate::input::{Kind, Node};
use crate::wording::{brief, quoted, suggestion};

/// Words that head a column of names, so that a year beside one is a heading too.
const NAME_HEADINGS: [&str; 12] = [
    "name",
    "party",
    "parties",
    "group",
    "state",
    "country",
    "member",
    "voter",
    "shareholder",
    "owner",
    "partei",
    "parti",
];

/// The row that heads the names: by a known word, or as the first of several words in the block that has numbers.
/// A faulty row under it is then refused, and not taken for a title.
fn header(grid: &Grid) -> Option<&Row> {
    let openings = &grid.rows[..grid.rows.len().min(OPENING_ROWS)];
    let is_wide = |row: &&Row| grid.cells(row).len() > 1;
    let is_known =
        |row: &&Row| grid.cells(row).iter().any(|cell| NAME_HEADINGS.contains(&&*plain(grid.text(cell))));
    let first = openings
        .iter()
        .position(|row| is_wide(&row) && grid.cells(row).iter().any(|cell| cell.look.is_numeric()))?;
    let block = openings[..=first].chunk_by(|upper, lower| !grid.has_gap(upper, lower)).next_back()?;
    let words = || {
        block[..block.len() - 1]
            .iter()
            .find(is_wide)
            .filter(|row| grid.cells(row).iter().all(|cell| cell.look.is_words()))
    };
    openings[..=first].iter().filter(is_wide).find(is_known).or_else(words)
}

/// The rows under `header`, with their numbers in `column`. Their names are a column of words: if possible one
/// with no repeats, under a known heading.
fn under<'a>(
    grid: &'a Grid,
    header: &Row,
    column: u32,
    notes: &mut Vec<String>,
) -> Result<Layout<'a>, Error> {
    let mut rows =
        Vec::from_iter(grid.rows.iter().filter(|row| row.number > header.number && !row.is_comment));
    while let [.., above, last] = rows[..]
        && grid.cells(last).len() == 1
        && (grid.has_gap(above, last) || grid.text(&grid.cells(last)[0]).contains(':'))
    {
        notes.push(format!("left out row {}, below the table", last.number + 1));
        rows.pop();
    }
    if let Some(row) = rows.iter().find(|row| grid.cell(row, column).is_none()) {
        return Err(grid.error(
            row,
            column,
            "this cell is empty",
            format!("write its {}, and 0 if that is nothing", grid.noun),
        ));
    }
    let mut layout = layout::column(grid, rows, column)?;
    let is_known = |cell: &&Cell| NAME_HEADINGS.contains(&&*plain(grid.text(cell)));
    let worded =
        layout.rows.iter().take(2).flat_map(|row| grid.cells(row)).filter(|cell| cell.look.is_words());
    let worded = Vec::from_iter(worded.map(|cell| cell.column));
    let is_distinct = |&column: &u32| {
        let mut seen = HashSet::new();
        layout.rows.iter().all(|row| seen.insert(grid.text_at(row, column)))
    };
    let known = grid.cells(header).iter().filter(is_known).map(|cell| cell.column);
    let candidates =
        Vec::from_iter(known.filter(|column| worded.contains(column)).chain(worded.iter().copied()).take(20));
    layout.label_column = candidates.iter().copied().find(is_distinct).or(candidates.first().copied());
    notes.push(format!("read the {}s under {}", grid.noun, quoted(grid.text_at(header, column))));
    Ok(layout)
}

/// Refuses a first member whose number has a remark, as in `45 (+3)`, and so looks like a heading.
fn check_heading(grid: &Grid, header: &Row, column: u32) -> Result<(), Error> {
    let text = grid.text_at(header, column);
    let remark = text.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | ',' | '%' | ' '));
    let is_known = grid.cells(header).iter().any(|cell| NAME_HEADINGS.contains(&&*plain(grid.text(cell))));
    if is_known || remark.len() == text.len() || !remark.starts_with(['(', '[', '*', '†', '+', '−', '▲', '▼'])
    {
        return Ok(());
    }
    let message = format!("{} may be a heading, or a {} with a remark", quoted(text), grid.noun);
    Err(grid.error(
        header,
        column,
        message,
        "delete the remark; or add column_labels=true if it is a heading",
    ))
}

impl Table<'_> {
    /// The names, if there are any, and the numbers, which messages call by the `noun`. They run down a column, or
    /// along one row. Among several columns of numbers, the option `column` picks.
    pub(crate) fn named_numbers(self, noun: &'static str) -> Result<(Option<Node>, Node), Error> {
        let Self { mut grid, options, notes, .. } = self;
        grid.noun = noun;
        let (grid, openings) = (&grid, || grid.rows.iter().take(OPENING_ROWS));
        let header = header(grid).filter(|_| options.column_labels != Some(false));
        let below = header
            .iter()
            .flat_map(|header| grid.rows.iter().filter(|row| row.number > header.number).take(OPENING_ROWS));
        let numeric = below
            .flat_map(|row| grid.cells(row))
            .filter(|cell| cell.look.is_numeric())
            .map(|cell| cell.column);
        let numeric = Vec::from_iter(std::collections::BTreeSet::from_iter(numeric));
        let choose = |header: &Row, columns: &mut dyn Iterator<Item = u32>| {
            let headings = Vec::from_iter(columns.take(8).map(|column| quoted(grid.text_at(header, column))))
                .join(" or ");
            grid.error(
                header,
                0,
                format!("several columns could hold the {noun}s"),
                format!("add column={headings}"),
            )
        };
        let layout = match (&options.column, header, &numeric[..]) {
            (Some(heading), ..) => {
                let mut cells =
                    openings().flat_map(|row| grid.cells(row).iter().map(move |cell| (row, cell)));
                let Some((header, cell)) = cells.find(|(row, cell)| {
                    grid.cells(row).len() > 1
                        && grid.text(cell).to_lowercase() == heading.trim().to_lowercase()
                }) else {
                    let header = openings().find(|row| grid.cells(row).len() > 1);
                    let known = Vec::from_iter(
                        header.iter().flat_map(|row| grid.cells(row)).take(20).map(|cell| grid.text(cell)),
                    );
                    return Err(Error::input(
                        format!("no column is headed {}", quoted(heading)),
                        suggestion(heading, &known),
                    )
                    .of("column"));
                };
                under(grid, header, cell.column, notes)?
            }
            (_, Some(header), &[column]) if grid.cell(header, column).is_some() => {
                under(grid, header, column, notes)?
            }
            (_, Some(header), [_, _, ..])
                if numeric.iter().all(|&column| grid.cell(header, column).is_some())
                    && grid.rows.iter().filter(|row| row.number > header.number).count() > 1 =>
            {
                return Err(choose(header, &mut numeric.iter().copied()));
            }
            _ => layout::find(grid, options, notes)?,
        };
        if layout.rows.len() > 1 && layout.columns.len() > 1 {
            return Err(match layout.header {
                Some(header) => {
                    choose(header.row, &mut layout.columns.clone().map(|column| column - header.shift))
                }
                None => grid.error(
                    layout.rows[0],
                    layout.columns.start + 1,
                    format!("each row has several numbers, and one {noun} is needed"),
                    "put 1,234 in quotes; or pick two columns, as in range=A:B",
                ),
            });
        }
        let Kind::List(rows) = numbers::read(grid, &layout, options.decimal, notes)?.kind else {
            unreachable!("rows are a list")
        };
        let label = |row: &Row, column: u32| {
            Node::new(Kind::Text(labels::cleaned(grid.text_at(row, column))), grid.origin(row, column))
        };
        let list = |items: Vec<Node>| Node::from(Kind::List(items));
        if let ([row], 2..) = (&rows[..], layout.columns.len()) {
            let names = layout.header.map(|header| {
                layout.columns.clone().map(|column| label(header.row, column - header.shift)).collect()
            });
            return Ok((names.map(list), row.clone()));
        }
        let column = layout.columns.start;
        let header = header.or(layout.header.map(|header| header.row));
        if let Some(header) = header.filter(|_| options.column_labels.is_none() && options.column.is_none()) {
            check_heading(grid, header, column)?;
        }
        let digits = |row: &Node| match &row.kind {
            Kind::Numbers(one) => one.iter().collect::<String>(),
            _ => unreachable!("a row is packed"),
        };
        let members = Vec::from_iter(layout.rows.iter().zip(&rows).map(|(&row, number)| totals::Member {
            row,
            name: layout.label_column.map_or("", |column| grid.text_at(row, column)),
            number: digits(number).parse().unwrap_or(Rational::ZERO),
        }));
        let kept = match options.range {
            Some(_) => vec![true; members.len()],
            None => totals::are_members(grid, &members, column, notes)?,
        };
        let kept =
            || members.iter().zip(&rows).zip(&kept).filter(|(_, is_kept)| **is_kept).map(|(pair, _)| pair);
        let percent = kept().map(|(member, _)| &member.number).sum::<Rational>() * Rational::from(100);
        if kept().all(|(member, _)| grid.text_at(member.row, column).contains('%')) && percent != 100.into() {
            notes.push(format!(
                "the percentages sum to {}, and a share is taken of that sum",
                brief(&percent)
            ));
        }
        let names =
            layout.label_column.map(|column| kept().map(|(member, _)| label(member.row, column)).collect());
        let number = |(_, row): (_, &Node)| Node { kind: Kind::Number(digits(row)), ..row.clone() };
        Ok((names.map(list), list(kept().map(number).collect())))
    }
}
