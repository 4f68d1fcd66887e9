//! Reads a grid as one rectangle of numbers, or of pairs of them, with its labels.

use super::grid::{self, Grid, Row};
use super::pairs::SpanningHeader;
use super::{labels, layout, numbers, pairs};
use crate::Error;
use crate::input::{Kind, Node, Numbers, ReadingOptions};
use crate::wording::quoted;

/// A rectangle of numbers, with the labels that it has.
pub(crate) struct LabelledMatrix {
    /// One table, or one for each of two players.
    pub(crate) numbers: Vec<Node>,
    pub(crate) players: Option<Node>,
    pub(crate) rows: Option<Node>,
    pub(crate) columns: Option<Node>,
}

fn label(grid: &Grid, row: &Row, column: u32) -> Node {
    Node::new(Kind::Text(labels::cleaned(grid.text_at(row, column))), grid.origin(row, column))
}

fn list(items: impl IntoIterator<Item = Node>) -> Node {
    Kind::List(items.into_iter().collect()).into()
}

fn items(list: &Node) -> &[Node] {
    if let Kind::List(items) = &list.kind { items } else { &[] }
}

pub(super) fn read(
    grid: &mut Grid,
    options: &ReadingOptions,
    notes: &mut Vec<String>,
) -> Result<LabelledMatrix, Error> {
    let may_pair = grid.noun == grid::PAYOFF;
    if let Some(header) = may_pair.then(|| pairs::spanning_header(grid, options)).flatten() {
        return two_cells_each(grid, header, options, notes);
    }
    let corner = grid.rows.first().filter(|_| options.row_labels.or(options.column_labels) != Some(false));
    let players = corner.and_then(|row| labels::players_in(grid.text(&grid.cells(row)[0])));
    let layout =
        if players.is_some() { layout::exact(grid, 1)? } else { layout::find(grid, options, notes)? };
    let numbers = match may_pair && pairs::are_pairs(grid, &layout, options, notes)? {
        true => {
            pairs::check_labels(grid, &layout, options)?;
            numbers::read_pairs(grid, &layout, options.decimal, notes)?.into()
        }
        false => vec![numbers::read(grid, &layout, options.decimal, notes)?],
    };
    Ok(LabelledMatrix {
        numbers,
        players: players.map(|names| list(names.map(|name| Kind::Text(name).into()))),
        rows: layout.label_column.map(|column| list(layout.rows.iter().map(|row| label(grid, row, column)))),
        columns: layout
            .header
            .map(|header| list(layout.columns.clone().map(|j| label(grid, header.row, j - header.shift)))),
    })
}

/// A table in which each label of a column spans both players' payoffs.
fn two_cells_each(
    grid: &mut Grid,
    SpanningHeader { header, body, columns }: SpanningHeader,
    options: &ReadingOptions,
    notes: &mut Vec<String>,
) -> Result<LabelledMatrix, Error> {
    let mut rows = std::mem::take(&mut grid.rows);
    grid.rows = rows.split_off(body);
    let (header, headless) =
        (&rows[header], ReadingOptions { column_labels: Some(false), ..options.clone() });
    let table = layout::find(grid, &headless, &mut Vec::new()).and_then(|layout| {
        if layout.columns != columns {
            let message = "each label here spans two cells, but the payoffs under them are not two a label";
            let remedy = "give both players' payoffs under each; or add column_labels=false if this row is a title";
            return Err(grid.error(header, columns.start, message, remedy));
        }
        let both = numbers::read(grid, &layout, options.decimal, notes)?;
        let own = |player: usize, row: &Node| {
            let mut own = Numbers::default();
            if let Kind::Numbers(both) = &row.kind {
                both.iter().skip(player).step_by(2).for_each(|payoff| own.push(payoff));
            }
            Node { kind: Kind::Numbers(own), origin: row.origin.clone() }
        };
        notes.push(format!(
            "read the two cells under each label, such as {}, as the row player's payoff and then the column player's",
            quoted(grid.text_at(header, layout.columns.start))
        ));
        Ok(LabelledMatrix {
            numbers: Vec::from_iter((0..2).map(|player| list(items(&both).iter().map(|row| own(player, row))))),
            players: None,
            rows: layout.label_column.map(|column| list(layout.rows.iter().map(|row| label(grid, row, column)))),
            columns: Some(list(layout.columns.clone().step_by(2).map(|j| label(grid, header, j)))),
        })
    });
    grid.rows.splice(0..0, rows);
    table
}

impl LabelledMatrix {
    /// This table as the row player's, and `other` as the column player's.
    pub(super) fn beside(mut self, other: Self) -> Result<Self, Error> {
        if self.numbers.len() + other.numbers.len() > 2 {
            let message = "one of these tables holds both players' payoffs already";
            return Err(Error::input(message, "give only that one").of("range"));
        }
        for (own, others) in [(&mut self.rows, other.rows), (&mut self.columns, other.columns)] {
            let text = |label: &Node| label.read::<String>().unwrap_or_default();
            let mut both = own.iter().flat_map(items).zip(others.iter().flat_map(items));
            if let Some((first, second)) = both.find(|(first, second)| text(first) != text(second)) {
                let message = format!(
                    "the second table has {} where the first has {}",
                    quoted(&text(second)),
                    quoted(&text(first))
                );
                let remedy = "give both the same rows and columns, in the same order and not transposed";
                return Err(Error::input(message, remedy).at(second.place()));
            }
            *own = own.take().or(others);
        }
        self.numbers.extend(other.numbers);
        Ok(self)
    }
}
