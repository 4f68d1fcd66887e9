//! The parameter `title`, for every game that does not keep one itself.

use schemars::Schema;
use serde_json::json;

use super::{Kind, Node};
use crate::Error;
use crate::game::Game;
use crate::registry::schema_of;

const TITLE: &str = "title";

/// The schema of a game's parameters, with this one.
pub(crate) fn schema<G: Game>() -> Schema {
    let mut schema = schema_of::<G::Params>();
    if let (false, Some(properties)) = (G::KEEPS_TITLE, schema.get_mut("properties")) {
        properties[TITLE] =
            json!({ "description": "The heading of the report.", "type": ["string", "null"] });
    }
    schema
}

/// A game's parameters, and the title that was given beside them.
pub(crate) fn read<G: Game>(description: &Node) -> Result<(G::Params, Option<String>), Error> {
    let (Kind::Map(given), false) = (&description.kind, G::KEEPS_TITLE) else {
        return Ok((G::read(description)?, None));
    };
    let Some(title) = given.get(TITLE) else { return Ok((G::read(description)?, None)) };
    let (title, mut own) = (title.read().map_err(|error| error.of(TITLE))?, given.clone());
    own.take(|key| key == TITLE);
    Ok((G::read(&Kind::Map(own).into())?, title))
}
