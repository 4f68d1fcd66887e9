//! The keys that belong to the loader, whatever the game.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Parameter;
use crate::registry::{parameters, schema_of};

/// How to read a file. Whatever is not given is guessed.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ReadingOptions {
    /// A file that holds the game or its table. Inside a game file, the path is relative to that file.
    pub(crate) file: Option<String>,
    /// The sheet of a workbook, by name or by position from 1. Default: the first that holds a table.
    pub(crate) sheet: Option<String>,
    /// The cells to read, labels included, such as B2:E6. No row of numbers inside it is left out. With a table
    /// for each player, give both, as in A1:C3,A6:C8.
    pub(crate) range: Option<String>,
    /// In a list of names with several columns of numbers: the heading of the one to read.
    pub(crate) column: Option<String>,
    /// Whether the first column holds the rows' labels.
    pub(crate) row_labels: Option<bool>,
    /// Whether the first row holds the columns' labels.
    pub(crate) column_labels: Option<bool>,
    /// What parts the cells of a text table: comma, semicolon, tab, space, pipe, or any one character.
    pub(crate) separator: Option<String>,
    /// The decimal mark. The other of the two then groups thousands.
    pub(crate) decimal: Option<DecimalMark>,
    /// Whether each cell holds both players' payoffs, such as 3,5.
    pub(crate) pairs: Option<bool>,
    /// The encoding of a text file, such as utf-8 or windows-1251.
    pub(crate) encoding: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DecimalMark {
    #[serde(alias = ".")]
    Point,
    #[serde(alias = ",")]
    Comma,
}

/// The `key=value` options that say how a file is read. Every game takes them.
pub fn reading_options() -> Vec<Parameter> {
    parameters(&schema_of::<ReadingOptions>())
}
