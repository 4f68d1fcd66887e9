//! The types that games' parameters are made of.

use std::borrow::Cow;
use std::fmt;

use saddlepoint_math::{Matrix, NumberError, Rational};
use saddlepoint_report::Notation;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, SeqAccess, Visitor};

use crate::Error;
use crate::error::Step;
use crate::table::plain_characters;
use crate::wording::{count, quoted};

macro_rules! schema {
    ($type:ty, $title:literal, |$generator:pat_param| $($entries:tt)*) => {
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                $title.into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                json_schema!({ "title": $title, $($entries)* })
            }
        }
    };
}

/// Visits the spelling of a number or a text.
struct Spelling<F>(&'static str, F);

impl<T, F: FnOnce(&str) -> Result<T, String>> Visitor<'_> for Spelling<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        self.1(text).map_err(E::custom)
    }
}

impl<'a, T, F: FnOnce(&str) -> Result<T, String>> DeserializeSeed<'a> for Spelling<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_any(self)
    }
}

const A_NUMBER: &str = "a number, such as 3, -0.25 or \"7/12\"";

fn number(text: &str) -> Result<Rational, String> {
    let retry = |error| match error {
        NumberError::Malformed => plain_characters(text).trim().parse(),
        other => Err(other),
    };
    text.parse().or_else(retry).map_err(|error| format!("{} {error}\n{}", quoted(text), error.remedy()))
}

/// The name of a player or a strategy. A number serves too, as it was written.
#[derive(Clone, Debug)]
pub(crate) struct Label(pub(crate) String);

schema!(Label, "label", |_| "type": ["string", "number"]);

impl<'a> Deserialize<'a> for Label {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Spelling("a name in quotes", |text: &str| Ok(Self(text.to_owned()))))
    }
}

/// Rows of exact numbers, which may yet prove ragged or empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct NumberTable {
    entries: Vec<Rational>,
    lengths: Vec<usize>,
    has_decimals: bool,
    has_fractions: bool,
}

schema!(NumberTable, "table of numbers", |_|
    "type": "array",
    "items": { "type": "array", "items": { "type": ["number", "string"] } }
);

impl NumberTable {
    /// The way that the user wrote the numbers, so that a report can show them alike.
    pub(crate) fn notation(&self) -> Notation {
        if self.has_decimals && !self.has_fractions { Notation::Decimal } else { Notation::Fraction }
    }

    pub(crate) fn into_matrix(self) -> Result<Matrix<Rational>, Error> {
        let columns = self.lengths.first().copied().unwrap_or(0);
        if let Some(i) = self.lengths.iter().position(|&length| length != columns) {
            let message =
                format!("row {} has {}, but row 1 has {columns}", i + 1, count(self.lengths[i], "number"));
            return Err(Error::input(message, "give every row the same length").inside(Step::Quiet(i)));
        }
        if columns == 0 {
            return Err(Error::input(
                "the table is empty",
                "give at least one row of numbers, as in [[3, -1], [-2, 1]]",
            ));
        }
        Ok(Matrix::new(self.lengths.len(), columns, self.entries))
    }
}

impl<'a> Deserialize<'a> for NumberTable {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        let mut table = Self::default();
        Level { table: &mut table, is_row: false }.deserialize(deserializer)?;
        Ok(table)
    }
}

/// Appends a whole table, or one row of it.
struct Level<'t> {
    table: &'t mut NumberTable,
    is_row: bool,
}

impl<'a> DeserializeSeed<'a> for Level<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Level<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of rows, each a list of numbers, as in [[3, -1], [-2, 1]]")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<(), A::Error> {
        let table = self.table;
        if !self.is_row {
            while items.next_element_seed(Level { table, is_row: true })?.is_some() {}
            return Ok(());
        }
        let start = table.entries.len();
        let mut append = |text: &str| {
            let entry = number(text)?;
            if !entry.is_integer() {
                *(if text.contains('/') { &mut table.has_fractions } else { &mut table.has_decimals }) = true;
            }
            table.entries.push(entry);
            Ok(())
        };
        while items.next_element_seed(Spelling(A_NUMBER, &mut append))?.is_some() {}
        table.lengths.push(table.entries.len() - start);
        Ok(())
    }
}
