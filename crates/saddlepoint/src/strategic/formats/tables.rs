//! Strategic games as tables: a grid for two players, and a row a profile for any number.

use std::collections::HashMap;

use super::{is_zero_sum, spelt};
use crate::Error;
use crate::game::Game;
use crate::input::limits::MAX_PLAYERS;
use crate::input::{Fields, Kind};
use crate::output::Cell;
use crate::strategic::payoffs::StrategicGame;
use crate::strategic::{MatrixGame, NormalGame};
use crate::table::{Table, corner_for};
use crate::wording::quoted;

/// Starts the heading of a player's payoffs in a table of profiles.
const PAYOFF: &str = "payoff: ";

/// The player whose payoffs `heading` names, in lower case.
fn paid_player(heading: &str) -> Option<String> {
    heading.to_lowercase().strip_prefix(PAYOFF).map(str::to_owned)
}

/// The header's row and the players, if it is their names and then `payoff: NAME` for each.
fn profile_header(table: &Table<'_>) -> Option<(usize, Vec<String>)> {
    table.openings(2 * MAX_PLAYERS + 1).enumerate().find_map(|(row, mut header)| {
        let payoffs = header.split_off(header.len() / 2);
        let fits = |(payoff, player): (&String, &String)| paid_player(payoff) == Some(player.to_lowercase());
        (payoffs.len() == header.len() && payoffs.iter().zip(&header).all(fits)).then_some((row, header))
    })
}

/// The game that a table is, unless the user names another. A faulty table of profiles is still no `matrix`.
pub(crate) fn table_game(table: &Table<'_>) -> &'static str {
    let names_payoffs = |row: Vec<String>| row.iter().filter_map(|heading| paid_player(heading)).count() > 1;
    let is_profiles = profile_header(table).is_some() || table.openings(2 * MAX_PLAYERS).any(names_payoffs);
    if is_profiles { NormalGame::NAME } else { MatrixGame::NAME }
}

pub(in crate::strategic) fn matrix_fields(table: Table<'_>) -> Result<Fields, Error> {
    let matrix = table.matrix()?;
    let mut fields = Fields::default();
    let named = [("rows", matrix.rows), ("columns", matrix.columns), ("players", matrix.players)];
    let tables = ["payoffs", "column_payoffs"].into_iter().zip(matrix.numbers);
    named
        .into_iter()
        .filter_map(|(key, node)| Some((key, node?)))
        .chain(tables)
        .for_each(|(key, node)| fields.set(key, node));
    Ok(fields)
}

pub(in crate::strategic) fn normal_fields(table: Table<'_>) -> Result<Fields, Error> {
    let Some((header, players)) = profile_header(&table) else {
        let remedy = "head it with the players and then their payoffs, \
                      as in A,B,C,payoff: A,payoff: B,payoff: C; or add game=matrix";
        return Err(Error::input("this is not a table of profiles", remedy));
    };
    let records = table.records(header, players.len())?;
    let mut strategies = vec![Vec::new(); players.len()];
    let mut numbers: Vec<HashMap<&str, usize>> = vec![HashMap::new(); players.len()];
    let mut rows = HashMap::new();
    for (labels, node) in &records {
        let choice = |player: usize| {
            *numbers[player].entry(&labels[player]).or_insert_with(|| {
                strategies[player].push(labels[player].clone());
                strategies[player].len() - 1
            })
        };
        let Kind::Numbers(payoffs) = &node.kind else { continue };
        if rows.insert((0..players.len()).map(choice).collect::<Vec<_>>(), payoffs).is_some() {
            return Err(
                Error::input("this profile is given twice", "keep one of the two rows").at(node.place())
            );
        }
    }
    // If a profile is missing, one of the first `rows.len() + 1` is.
    let profiles = strategies.iter().fold(1, |product: usize, labels| product.saturating_mul(labels.len()));
    let row = |mut profile: usize| {
        let mut choices = vec![0; players.len()];
        for (choice, labels) in choices.iter_mut().zip(&strategies).rev() {
            (profile, *choice) = (profile / labels.len(), profile % labels.len());
        }
        rows.get(&choices).copied().ok_or_else(|| {
            let labels: Vec<String> =
                choices.iter().zip(&strategies).map(|(&choice, labels)| quoted(&labels[choice])).collect();
            Error::input(
                format!("there is no row for the profile {}", labels.join(", ")),
                "add it, or mend a mistyped label",
            )
        })
    };
    let ordered = (0..profiles).map(row).collect::<Result<Vec<_>, _>>()?;
    Ok(super::fields(&players, &strategies, 0, |player, profile| {
        ordered[profile].iter().nth(player).unwrap_or_default()
    }))
}

pub(super) fn cells(game: &StrategicGame) -> Box<dyn Iterator<Item = Vec<Cell>> + '_> {
    let (players, strategies) = (&game.names.players, &game.names.strategies);
    let payoff = |player: usize, profile: usize| spelt(game, game.payoff(player, profile));
    if game.players() != 2 {
        let header = players.iter().cloned().chain(players.iter().map(|player| format!("{PAYOFF}{player}")));
        let rows = (0..game.profiles()).map(move |profile| {
            let labels = game
                .choices(profile)
                .into_iter()
                .zip(strategies)
                .map(|(choice, labels)| Cell::Label(labels[choice].clone()));
            labels.chain((0..game.players()).map(|player| Cell::Number(payoff(player, profile)))).collect()
        });
        return Box::new([header.map(Cell::Label).collect()].into_iter().chain(rows));
    }
    let header = [corner_for(&players[0], &players[1])]
        .into_iter()
        .chain(strategies[1].iter().cloned())
        .map(Cell::Label);
    let cell = move |profile: usize| match is_zero_sum(game) {
        true => Cell::Number(payoff(0, profile)),
        false => Cell::Number(format!("({}, {})", payoff(0, profile), payoff(1, profile))),
    };
    let rows = strategies[0].iter().enumerate().map(move |(i, label)| {
        [Cell::Label(label.clone())]
            .into_iter()
            .chain((0..game.size(1)).map(|j| cell(i * game.size(1) + j)))
            .collect()
    });
    Box::new([header.collect()].into_iter().chain(rows))
}
