//! From files and arguments to one tree of input, and from that tree to a game's typed parameters.

mod argument;
mod checks;
mod deserializer;
mod encoding;
mod file;
mod format;
pub(crate) mod gambit;
mod inline;
pub(crate) mod limits;
mod options;
mod packed;
mod request;
mod source;
mod spelling;
pub(crate) mod title;
mod toml;
mod tree;
mod values;

pub(crate) use self::toml::parse as parse_toml;
pub(crate) use checks::{
    check_distribution, in_formula, is_probability, out_of_range, refuse_given, require, within,
};
pub(crate) use encoding::decode;
pub(crate) use inline::parse_json;
pub use options::reading_options;
pub(crate) use options::{DecimalMark, ReadingOptions};
pub(crate) use packed::{Numbers, each_spaced};
pub use request::{Description, Request};
pub(crate) use source::{Origin, Source};
pub(crate) use tree::{Fields, Kind, Node};
pub(crate) use values::{
    Distribution, Label, Natural, NestedNumbers, Number, NumberTable, OneOrEach, Unread,
};
