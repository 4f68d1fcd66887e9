//! Labels in cells: how they are cleaned on the way in, and protected on the way out.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::grid::is_padding;
use crate::output::looks_like_formula;

/// A corner that names the players, and so says for certain that the first row and column are labels.
pub(crate) fn corner_for(row_player: &str, column_player: &str) -> String {
    format!("rows: {row_player} / columns: {column_player}")
}

/// The players that such a corner names.
pub(super) fn players_in(corner: &str) -> Option<[String; 2]> {
    let corner = cleaned(corner);
    let (first, second) = corner.strip_prefix("rows: ")?.split_once(" / columns: ")?;
    Some([first.to_owned(), second.to_owned()])
}

/// After an apostrophe, which marks text in a spreadsheet, a label is taken as it is, up to an optional closing one.
pub(super) fn cleaned(text: &str) -> String {
    match text.strip_prefix('\'') {
        Some(rest) => rest.strip_suffix('\'').unwrap_or(rest).to_owned(),
        // macOS stores an accent apart from its letter, and web pages bring no-break spaces.
        None => text.replace(['\u{a0}', '\u{202f}'], " ").nfc().collect(),
    }
}

/// `label` as a cell that reads back as it. In a text file it must also never look like a formula.
pub(crate) fn protected(label: &str, is_text_file: bool) -> Cow<'_, str> {
    let is_formula = is_text_file && looks_like_formula(label);
    let is_intact = !label.is_empty() && label.trim_matches(is_padding) == label && cleaned(label) == label;
    match label.ends_with(|last| is_padding(last) || last == '\'') {
        _ if is_intact && !is_formula => label.into(),
        true => format!("'{label}'").into(),
        false => format!("'{label}").into(),
    }
}
