//! A tree as a file of another format.

use saddlepoint_math::Context;

use super::piece::Piece;
use super::strategic_form::StrategicForm;
use super::tree::Tree;
use super::{TreeGame, efg, nested};
use crate::game::Game;
use crate::input::{Fields, Kind, limits};
use crate::{Error, FileFormat, Request, output};

const SWITCHES: [&str; 4] = ["subgame_perfect", "max_equilibria", "strategic_form", "one_equilibrium"];
/// Each move takes two levels of nesting.
const NESTED_MOVES: u32 = (limits::NESTING as u32 - 8) / 2;
/// Nested tables take too much room for a larger tree.
const NESTED_NODES: usize = 50_000;

fn description(tree: &Tree, given: &Fields, notes: &mut Vec<String>) -> Fields {
    let text = |text: &str| Kind::Text(text.to_owned());
    let mut fields = Fields::default();
    fields.set("game", text(TreeGame::NAME));
    tree.title.iter().for_each(|title| fields.set("title", text(title)));
    given
        .iter()
        .filter(|(key, _)| SWITCHES.contains(key))
        .for_each(|(key, node)| fields.set(key, node.clone()));
    if tree.nodes.len() > NESTED_NODES || tree.depths().iter().any(|&depth| depth > NESTED_MOVES) {
        notes.push("the tree is too deep or too large to nest, so the key `efg` holds it".to_owned());
        fields.set("efg", Kind::Text(efg::write(tree, &mut Vec::new())));
    } else {
        fields.set("players", Kind::List(tree.players.iter().map(|name| text(name).into()).collect()));
        fields.set("root", nested::write(tree, 0, &mut Vec::new()));
    }
    fields
}

pub(super) fn write(
    tree: &Tree,
    format: FileFormat,
    given: &Fields,
    notes: &mut Vec<String>,
    context: &Context,
) -> Result<Vec<u8>, Error> {
    let lost = Vec::from_iter(given.keys().filter(|key| SWITCHES.contains(key)));
    if !lost.is_empty() && !matches!(format, FileFormat::Toml | FileFormat::Json) {
        notes.push(format!("this format has no place for: {}", lost.join(", ")));
    }
    let text = match format {
        FileFormat::Efg => efg::write(tree, notes),
        FileFormat::Toml => output::toml(&description(tree, given, notes)),
        FileFormat::Json => output::json(&description(tree, given, notes)),
        _ => {
            let form = StrategicForm::new(tree, &Piece::new(tree, 0, |_| false), context);
            let form =
                form.map_err(|error| error.with_remedy("convert it to .efg, or make it smaller".to_owned()))?;
            notes.push(
                "this is the reduced strategic form, which does not keep the order of moves".to_owned(),
            );
            return form.description(tree).export(format, notes, context);
        }
    };
    let copy = Request::bytes(&format!("copy.{}", format.extension()), text.as_bytes()).load(&mut Vec::new());
    let fault = match copy.and_then(|copy| TreeGame::read(&copy.parameters)?.into_tree(context)) {
        Ok((copy, _)) if copy.is_same_game(tree) => return Ok(text.into_bytes()),
        Ok(_) => "a label would change".to_owned(),
        Err(error) => error.message(),
    };
    let message = format!("this tree cannot be kept in a .{} file: {fault}", format.extension());
    Err(Error::input(message, "change it, or convert to another format"))
}
