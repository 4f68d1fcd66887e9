//! The files that a strategic game is read from and written to.

pub(crate) mod nfg;
pub(super) mod tables;

use saddlepoint_math::{Context, Rational};

use super::payoffs::StrategicGame;
use super::{MatrixGame, NormalGame, matrix, normal};
use crate::game::Game;
use crate::input::{Fields, Kind, Node, Numbers};
use crate::wording::quoted;
use crate::{Error, FileFormat, Request, output};
pub(crate) use tables::table_game;

/// A decimal with more places than this is written as a fraction.
const DECIMAL_PLACES: usize = 40;

/// `others` holds all the parameters as given, so that the switches can be kept.
pub(super) fn write(
    game: &StrategicGame,
    format: FileFormat,
    others: &Fields,
    notes: &mut Vec<String>,
    context: &Context,
) -> Result<Vec<u8>, Error> {
    let mut fields = description(game);
    let is_game_key = |key: &str| {
        [
            "payoffs",
            "column_payoffs",
            "formula",
            "parameters",
            "rows",
            "columns",
            "actions",
            "players",
            "title",
        ]
        .contains(&key)
    };
    let mut lost: Vec<&str> = others.keys().filter(|key| !is_game_key(key)).collect();
    if matches!(format, FileFormat::Toml | FileFormat::Json) {
        lost.drain(..)
            .filter_map(|key| Some((key, others.get(key)?)))
            .for_each(|(key, node)| fields.set(key, node.clone()));
    }
    let has_title = !matches!(format, FileFormat::Csv | FileFormat::Tsv | FileFormat::Xlsx);
    lost.extend((!has_title && game.names.title.is_some()).then_some("title"));
    if !lost.is_empty() {
        notes.push(format!("this format has no place for: {}", lost.join(", ")));
    }
    let bytes = match format {
        FileFormat::Toml => output::toml(&fields).into_bytes(),
        FileFormat::Json => output::json(&fields).into_bytes(),
        FileFormat::Nfg => nfg::write(game, notes).into_bytes(),
        FileFormat::Efg => {
            return Err(Error::input(
                "an .efg file holds a tree, and this game is a table",
                "convert it to .nfg",
            ));
        }
        FileFormat::Csv => output::delimited(tables::cells(game), b','),
        FileFormat::Tsv => output::delimited(tables::cells(game), b'\t'),
        FileFormat::Xlsx => output::xlsx(tables::cells(game))?,
    };
    check_round_trip(game, &bytes, format, context)?;
    Ok(bytes)
}

/// The game `name` with its parameters as they were `given`, if the format takes any parameter.
pub(super) fn write_as_given(name: &str, format: FileFormat, given: &Fields) -> Option<Vec<u8>> {
    let mut fields = Fields::default();
    fields.set("game", Kind::Text(name.to_owned()));
    given
        .keys()
        .filter_map(|key| Some((key, given.get(key)?)))
        .for_each(|(key, node)| fields.set(key, node.clone()));
    match format {
        FileFormat::Toml => Some(output::toml(&fields).into_bytes()),
        FileFormat::Json => Some(output::json(&fields).into_bytes()),
        _ => None,
    }
}

/// Reads `bytes` back, so that what a format cannot hold is refused and never lost.
fn check_round_trip(
    game: &StrategicGame,
    bytes: &[u8],
    format: FileFormat,
    context: &Context,
) -> Result<(), Error> {
    let refuse = |what: String| {
        Error::input(
            format!("{what} cannot be kept in a .{} file", format.extension()),
            "change it, or convert to JSON",
        )
    };
    let copy = Request::bytes(&format!("copy.{}", format.extension()), bytes).load(&mut Vec::new()).and_then(
        |copy| match game.players() {
            2 => copy.parameters.read::<matrix::Params>()?.into_given()?.into_table(context),
            _ => copy.parameters.read::<normal::Params>()?.into_given()?.into_table(context),
        },
    );
    let copy = copy.map_err(|error| refuse(format!("this game ({})", error.message())))?;
    let labels = |game: &StrategicGame| [game.names.players.clone(), game.names.strategies.concat()].concat();
    if let Some((label, _)) = labels(game).iter().zip(labels(&copy)).find(|(label, copied)| *label != copied)
    {
        return Err(refuse(format!("the label {}", quoted(label))));
    }
    let is_same = game.sizes() == copy.sizes()
        && (0..game.players()).all(|player| game.table(player) == copy.table(player));
    if is_same { Ok(()) } else { Err(refuse("this table".to_owned())) }
}

fn is_zero_sum(game: &StrategicGame) -> bool {
    game.sum.as_ref().is_some_and(Rational::is_zero)
}

/// A decimal where the user wrote decimals, and otherwise a fraction.
fn spelt(game: &StrategicGame, number: &Rational) -> String {
    let is_decimal = game.notation == saddlepoint_report::Notation::Decimal && !number.is_integer();
    is_decimal.then(|| number.exact_decimal(DECIMAL_PLACES)).flatten().unwrap_or_else(|| number.to_string())
}

fn texts(labels: &[String]) -> Node {
    Kind::List(labels.iter().map(|label| Kind::Text(label.clone()).into()).collect()).into()
}

fn packed<T: AsRef<str>>(literals: impl Iterator<Item = T>) -> Node {
    let mut numbers = Numbers::default();
    literals.for_each(|literal| numbers.push(literal.as_ref()));
    Kind::Numbers(numbers).into()
}

/// The parameters of a game with these names, where `literal(player, profile)` is a payoff. `tables` is how many
/// tables to give `matrix`, or 0 for `normal`.
fn fields<T: AsRef<str>>(
    players: &[String],
    strategies: &[Vec<String>],
    tables: usize,
    literal: impl Fn(usize, usize) -> T,
) -> Fields {
    let mut fields = Fields::default();
    fields.set("players", texts(players));
    if tables > 0 {
        let (m, n) = (strategies[0].len(), strategies[1].len());
        fields.set("rows", texts(&strategies[0]));
        fields.set("columns", texts(&strategies[1]));
        for (player, key) in ["payoffs", "column_payoffs"].into_iter().enumerate().take(tables) {
            fields.set(
                key,
                Kind::List((0..m).map(|i| packed((0..n).map(|j| literal(player, i * n + j)))).collect()),
            );
        }
        return fields;
    }
    fields.set("actions", Kind::List(strategies.iter().map(|labels| texts(labels)).collect()));
    let profiles = 0..strategies.iter().map(Vec::len).product();
    let mut level: Vec<Node> =
        profiles.map(|profile| packed((0..players.len()).map(|player| literal(player, profile)))).collect();
    for labels in strategies[1..].iter().rev() {
        let (lists, mut items) = (level.len() / labels.len(), level.into_iter());
        level = (0..lists).map(|_| Kind::List(items.by_ref().take(labels.len()).collect()).into()).collect();
    }
    fields.set("payoffs", Kind::List(level));
    fields
}

fn description(game: &StrategicGame) -> Fields {
    let tables = if game.players() == 2 { 2 - usize::from(is_zero_sum(game)) } else { 0 };
    let mut all = Fields::default();
    all.set("game", Kind::Text(if tables > 0 { MatrixGame::NAME } else { NormalGame::NAME }.to_owned()));
    game.names.title.iter().for_each(|title| all.set("title", Kind::Text(title.clone())));
    let literal = |player, profile| spelt(game, game.payoff(player, profile));
    all.override_with(fields(&game.names.players, &game.names.strategies, tables, literal));
    all
}

/// The game `normal` with these names, where `payoff` takes a player and a profile.
pub(crate) fn describe<'a>(
    title: Option<&str>,
    players: &[String],
    strategies: &[Vec<String>],
    payoff: impl Fn(usize, usize) -> &'a Rational,
) -> crate::Description {
    let mut all = fields(players, strategies, 0, |player, profile| payoff(player, profile).to_string());
    title.iter().for_each(|&title| all.set("title", Kind::Text(title.to_owned())));
    crate::Description::new(crate::find_game(NormalGame::NAME).expect("it is registered"), all)
}
