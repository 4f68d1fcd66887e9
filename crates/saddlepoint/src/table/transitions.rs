//! A table as the moves of a Markov chain: rows of from, to and probability, or a square of probabilities.

use std::collections::{HashMap, HashSet};

use saddlepoint_math::Rational;

use super::edges::{is_header, name, near_twins, plain};
use super::grid::{Cell, Grid, Row};
use super::layout::{self, Layout};
use super::{OPENING_ROWS, Table, numbers};
use crate::Error;
use crate::input::{Kind, Node, ReadingOptions};
use crate::wording::{count, quoted};

const MOST_HEADINGS: usize = 20;

/// The columns of from, to and probability, if `row` heads them.
fn headed(grid: &Grid, row: &Row) -> Option<[u32; 3]> {
    let cells = Some(grid.cells(row)).filter(|cells| cells.len() <= MOST_HEADINGS)?;
    let mut pairs = cells.iter().flat_map(|from| cells.iter().map(move |to| [from, to]));
    let [from, to] =
        pairs.find(|ends| is_header(&ends.map(|cell| grid.text(cell).to_owned())))?.map(|cell| cell.column);
    let is_chance = |cell: &&Cell| {
        cells.len() == 3 || ["p", "prob", "probability", "chance"].contains(&&*plain(grid.text(cell)))
    };
    let chance = cells.iter().filter(|cell| ![from, to].contains(&cell.column)).find(is_chance)?;
    // A square may have states called start and end, with probabilities under them.
    let mut ends = grid.rows.iter().flat_map(|row| [from, to].map(|column| grid.text_at(row, column)));
    let is_share = |text: &str| ["0.", "0,", "1/", "."].iter().any(|start| text.starts_with(start));
    (!ends.any(is_share)).then_some([from, to, chance.column])
}

/// Whether these rows are moves. Two or three rows of three cells may also be a square, of two states with labels or
/// of three without.
fn are_moves(grid: &Grid, rows: &[&Row]) -> bool {
    if 2 * rows.iter().filter(|row| grid.cells(row).len() == 3).count() <= rows.len() {
        return false;
    }
    // No probability is 2 or 3, so these are the states' numbers.
    if matches!(
        Vec::from_iter(grid.cells(rows[0]).iter().map(|cell| grid.text(cell)))[..],
        ["0", "1", "2"] | ["1", "2", "3"]
    ) {
        return false;
    }
    let is_state = |row: &&Row, index: usize| {
        let cell = grid.cells(row).get(index);
        cell.is_some_and(|cell| {
            !cell.look.is_numeric() || grid.text(cell).parse::<u64>().is_ok_and(|number| number > 1)
        })
    };
    let is_numbers = |row: &&Row| matches!(grid.cells(row), cells @ [_, _, _] if cells.iter().all(|cell| cell.look.is_numeric()));
    match &rows[usize::from(grid.cells(rows[0]).iter().all(|cell| cell.look.is_words()))..] {
        [.., one, other] if is_state(one, 1) || is_state(other, 1) => true,
        [_, _] => rows.iter().all(is_numbers),
        body @ [_, _, _] => {
            body.iter().all(is_numbers) && body.iter().any(|row| is_state(row, 0) || is_state(row, 1))
        }
        _ => true,
    }
}

fn items(list: Node) -> Vec<Node> {
    let Kind::List(items) = list.kind else { unreachable!("a table is read as lists") };
    items
}

fn literals(row: &Node) -> impl Iterator<Item = &str> {
    let Kind::Numbers(numbers) = &row.kind else { unreachable!("a row is packed") };
    numbers.iter()
}

impl Table<'_> {
    /// A map from each state to the map of its next states.
    pub(crate) fn transitions(self) -> Result<Node, Error> {
        let grid = &self.grid;
        let mut rows = Vec::from_iter(grid.rows.iter().filter(|row| !row.is_comment));
        let titles = rows.iter().take(OPENING_ROWS).take_while(|row| grid.cells(row).len() == 1).count();
        rows.drain(..titles);
        let header = rows.first().and_then(|row| headed(grid, row));
        if header.is_none() && !are_moves(grid, &rows) {
            return self.square();
        }
        let left = rows.iter().map(|row| grid.cells(row)[0].column).min().unwrap_or(0);
        let columns = header.unwrap_or([left, left + 1, left + 2]);
        let last = header.and(grid.cells(rows[0]).last()).map_or(left + 2, |cell| cell.column);
        let is_words = grid.cell(rows[0], columns[2]).is_some_and(|cell| cell.look.is_words());
        if self.options.column_labels.unwrap_or(header.is_some() || is_words) {
            rows.remove(0);
        }
        let Self { options, notes, .. } = self;
        if titles > 0 {
            notes.push(format!("left out {} above the moves", count(titles, "row")));
        }
        notes.push(format!("read {} as from, to and probability", count(rows.len(), "row")));
        notes.extend(near_twins(
            rows.iter().flat_map(|row| [0, 1].map(|end| name(grid.text_at(row, columns[end])))),
        ));
        moves(grid, rows, columns, last, |layout| numbers::read(grid, layout, options.decimal, notes))
    }

    fn square(self) -> Result<Node, Error> {
        let Self { grid, options, notes, .. } = self;
        // Over a square, a first row such as 0, 1, 2 can only be labels.
        let is_headed = grid.rows.first().is_some_and(|top| {
            grid.cells(top).len() > 1
                && grid.cells(top).len() + 1 == grid.rows.len()
                && grid.rows.iter().all(|row| {
                    grid.cells(row).len() == grid.cells(top).len() && grid.cells(row)[0].look.is_numeric()
                })
        });
        let options = &ReadingOptions {
            column_labels: options.column_labels.or(is_headed.then_some(true)),
            row_labels: options.row_labels.or(is_headed.then_some(false)),
            ..options.clone()
        };
        let mut table = Table { grid, second: None, options, notes }.matrix_of("number")?;
        let rows = items(table.numbers.remove(0));
        let (height, width) = (rows.len(), literals(&rows[0]).count());
        let [down, across] = [table.rows, table.columns].map(|labels| labels.map(items));
        if height != width && (down.is_none() || across.is_none()) {
            let remedy =
                "give a row and a column for each state; or head three columns with from, to and probability";
            return Err(Error::input(format!("this table is {height}×{width}, and not square"), remedy)
                .at(rows[0].place()));
        }
        if down.is_none() && across.is_none() {
            notes.push(format!("read a square of the states 1 to {height}; the header from,to,probability would make its rows moves"));
        }
        let [down, across] = [down.as_ref().or(across.as_ref()), across.as_ref().or(down.as_ref())]
            .map(|labels| state_names(labels, height));
        let (down, mut across) = (down?, across?);
        let own: HashSet<String> = across.iter().cloned().collect();
        // A header is often in capitals, and R writes V1 or X1 over the state 1.
        let is_alike = |heading: &str, name: &str| {
            plain(heading) == plain(name) || heading.strip_prefix(['V', 'X']) == Some(name)
        };
        for name in down.iter().filter(|&name| !own.contains(name)) {
            match across.iter().position(|other| is_alike(other, name) && !down.contains(other)) {
                Some(column) => across[column].clone_from(name),
                None if height == width => {
                    let row = down.iter().position(|other| other == name).map(|row| &rows[row]);
                    let remedy = "label the rows and the columns with the same names";
                    return Err(Error::input(format!("the state {} has no column", quoted(name)), remedy)
                        .at(row.and_then(Node::place)));
                }
                None => {}
            }
        }
        let sum = |line: &mut dyn Iterator<Item = &str>| {
            line.filter_map(|cell| cell.parse::<Rational>().ok()).sum::<Rational>()
        };
        if sum(&mut literals(&rows[0])) != Rational::ONE
            && sum(&mut rows.iter().flat_map(|row| literals(row).next())) == Rational::ONE
        {
            notes.push("the first column sums to 1 and the first row does not; each row must hold the moves from one state".to_owned());
        }
        let state = |(name, row): (String, &Node)| {
            // A zero on the diagonal stays, so that an empty row is refused and not taken for an ending.
            let cells = across
                .iter()
                .zip(literals(row))
                .filter(|(next, chance)| *chance != "0" || **next == name || height != width);
            let cells = cells.map(|(next, chance)| (next.clone(), Kind::Number(chance.to_owned()).into()));
            let node = Node { kind: Kind::Map(cells.collect()), origin: row.origin.clone() };
            (name, node)
        };
        Ok(Kind::Map(down.into_iter().zip(&rows).map(state).collect()).into())
    }
}

/// The names that `labels` give, or else the numbers from 1.
fn state_names(labels: Option<&Vec<Node>>, count: usize) -> Result<Vec<String>, Error> {
    let Some(labels) = labels else { return Ok((1..=count).map(|number| number.to_string()).collect()) };
    let mut seen = HashSet::new();
    let state = |label: &Node| {
        let Kind::Text(text) = &label.kind else { unreachable!("a label is a text") };
        let twice = || {
            Error::input(format!("the state {} is here twice", quoted(text)), "give each a name of its own")
                .at(label.place())
        };
        seen.insert(name(text)).then(|| name(text)).ok_or_else(twice)
    };
    labels.iter().map(state).collect()
}

fn moves(
    grid: &Grid,
    rows: Vec<&Row>,
    columns: [u32; 3],
    last: u32,
    read: impl FnOnce(&Layout<'_>) -> Result<Node, Error>,
) -> Result<Node, Error> {
    for row in &rows {
        if let Some(column) = columns.into_iter().find(|&column| grid.cell(row, column).is_none()) {
            return Err(grid.error(
                row,
                column,
                "this cell is empty",
                "write from, to and probability in each row",
            ));
        } else if let Some(extra) = grid.cells_in(row, &(last + 1..u32::MAX)).first() {
            let remedy = "write three cells a row, with a decimal comma in quotes; or pick their columns, as in range=A:C";
            return Err(grid.error(
                row,
                extra.column,
                format!("{} follows a move", grid.quoted(extra)),
                remedy,
            ));
        }
    }
    let layout = layout::column(grid, rows, columns[2])?;
    let (mut states, mut places, mut seen) = (Vec::new(), HashMap::new(), HashMap::new());
    for (row, chance) in layout.rows.iter().zip(items(read(&layout)?)) {
        let [from, to] = [columns[0], columns[1]].map(|column| name(grid.text_at(row, column)));
        if let Some(earlier) = seen.insert([from.clone(), to.clone()], row.number) {
            let message =
                format!("the move from {} to {} is in row {} too", quoted(&from), quoted(&to), earlier + 1);
            return Err(grid.error(row, columns[0], message, "give it once, with its whole probability"));
        }
        let place = *places.entry(from).or_insert_with_key(|from| {
            states.push((from.clone(), grid.origin(row, columns[0]), Vec::new()));
            states.len() - 1
        });
        let kind = Kind::Number(String::from_iter(literals(&chance)));
        states[place].2.push((to, Node { kind, ..chance }));
    }
    let state = |(name, origin, row): (String, _, Vec<_>)| {
        (name, Node::new(Kind::Map(row.into_iter().collect()), origin))
    };
    Ok(Kind::Map(states.into_iter().map(state).collect()).into())
}
