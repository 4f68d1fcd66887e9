//! TOML, JSON and text files that describe something other than a game, such as a study.
//!
//! They are read as game files are: in any encoding, with numbers exactly as written, and with the place of
//! every key and value, so that a message can point at it.
//!
//! ```
//! use saddlepoint::document::{self, Content};
//!
//! let file = document::toml("study.toml", b"# Rates\nrate = 0.4".to_vec(), &mut Vec::new())?;
//! let Content::Table(entries) = &file.content else { unreachable!() };
//! let error = entries[0].2.spot.error("this is too low", "raise it");
//! assert_eq!(error.message(), "study.toml, line 2: this is too low");
//! # Ok::<(), saddlepoint::Error>(())
//! ```

use std::ops::Range;

use saddlepoint_math::{Literal, Rational};

use crate::input::{self, Kind, Node, Origin, Source};
#[doc(hidden)]
pub use crate::output::looks_like_formula;
pub use crate::output::string as toml_string;
#[doc(hidden)]
pub use crate::wording::count;
pub use crate::wording::{closest, quoted, suggestion};
use crate::{Error, Place};

/// A value, and where it was written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Item {
    /// The value.
    pub content: Content,
    /// Its place.
    pub spot: Spot,
}

impl Item {
    /// A text that was written nowhere.
    pub fn text(text: &str) -> Self {
        Self { content: Content::Text(text.to_owned()), spot: Spot::default() }
    }
}

/// A value in a document.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Content {
    /// JSON's `null`.
    Null,
    /// True or false.
    Bool(bool),
    /// A number.
    Number(Rational),
    /// A text.
    Text(String),
    /// A list.
    List(Vec<Item>),
    /// Keys in the order written, each with its own place and its value.
    Table(Vec<(String, Spot, Item)>),
}

/// A place in a document. The default is no place.
#[derive(Clone, Debug, Default)]
pub struct Spot(Option<Origin>);

impl Spot {
    /// An error of kind [`Input`](crate::ErrorKind::Input) at this place.
    pub fn error(&self, message: impl Into<String>, remedy: impl Into<String>) -> Error {
        Error::input(message, remedy).at(self.0.as_ref().map(Origin::place))
    }

    /// The place of the bytes `part` of `text`, which is the text that was read here.
    #[must_use]
    pub fn within(&self, text: &str, part: Range<usize>) -> Self {
        Self(self.0.as_ref().map(|origin| origin.within(text, part)))
    }
}

/// A text file, as one [`Content::Text`]. A guess at its encoding is added to `notes`.
pub fn text(name: &str, bytes: Vec<u8>, notes: &mut Vec<String>) -> Result<Item, Error> {
    let source = decoded(name, bytes, notes)?;
    let spot = Spot(Some(source.origin(0..source.text.len())));
    Ok(Item { content: Content::Text(source.text.clone()), spot })
}

/// A TOML file, as one [`Content::Table`]. A guess at its encoding is added to `notes`.
pub fn toml(name: &str, bytes: Vec<u8>, notes: &mut Vec<String>) -> Result<Item, Error> {
    let source = decoded(name, bytes, notes)?;
    item(Node::new(Kind::Map(input::parse_toml(&source, false)?), source.origin(0..0)), &Spot::default())
}

/// One JSON value.
pub fn json(name: &str, text: &str) -> Result<Item, Error> {
    item(input::parse_json(&Source::file(name, text.to_owned()))?, &Spot::default())
}

fn decoded(name: &str, bytes: Vec<u8>, notes: &mut Vec<String>) -> Result<std::sync::Arc<Source>, Error> {
    let mut guesses = Vec::new();
    let text = input::decode(bytes, None, &mut guesses).map_err(|error| {
        Error::input(error.message(), "save it as plain text in UTF-8").at(Place::file(name))
    })?;
    // The rest of such a note offers an option that only game files have.
    let guesses = guesses.iter().filter_map(|guess| guess.split(';').next());
    notes.extend(guesses.map(|guess| format!("{name}: {guess}; if letters look wrong, save it as UTF-8")));
    Ok(Source::file(name, text))
}

fn item(node: Node, around: &Spot) -> Result<Item, Error> {
    let spot = Spot(node.origin.or_else(|| around.0.clone()));
    let number = |text: &str| match Literal::new(text) {
        Ok(literal) => Ok(Content::Number(literal.value())),
        Err(error) => Err(spot.error(format!("{} {error}", quoted(text)), error.remedy())),
    };
    let content = match node.kind {
        Kind::Null => Content::Null,
        Kind::Bool(truth) => Content::Bool(truth),
        Kind::Number(text) => number(&text)?,
        Kind::Text(text) => Content::Text(text),
        Kind::List(items) => {
            Content::List(items.into_iter().map(|node| item(node, &spot)).collect::<Result<_, _>>()?)
        }
        Kind::Numbers(numbers) => {
            let items = numbers.iter().map(|text| Ok(Item { content: number(text)?, spot: spot.clone() }));
            Content::List(items.collect::<Result<_, Error>>()?)
        }
        Kind::Map(fields) => {
            let entries =
                fields.into_entries().map(|(key, origin, node)| Ok((key, Spot(origin), item(node, &spot)?)));
            Content::Table(entries.collect::<Result<_, Error>>()?)
        }
    };
    Ok(Item { content, spot })
}
