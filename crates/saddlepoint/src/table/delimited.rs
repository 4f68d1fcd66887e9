//! CSV and its kin: cells parted by one character or by spaces, in quotes where they need them.
//!
//! The `csv` crate is not used because it keeps no place for a cell, passes over a quote that is never closed,
//! and takes neither runs of spaces nor a space before a quote.

use std::borrow::Cow;
use std::sync::Arc;

use super::separator::Separator;
use super::{Grid, pairs, spelling};
use crate::Error;
use crate::input::Source;

/// A cell's text without its quotes, and where that text starts.
pub(super) type Field<'a> = (Cow<'a, str>, usize);

/// Reads fields one at a time.
pub(super) struct Fields<'a> {
    text: &'a str,
    at: usize,
    separator: Separator,
    is_line_done: bool,
}

/// The offset of a quote that is never closed.
pub(super) struct UnclosedQuote(usize);

impl<'a> Fields<'a> {
    pub(super) fn new(text: &'a str, at: usize, separator: Separator) -> Self {
        Self { text, at, separator, is_line_done: false }
    }

    fn skip_spaces(&mut self) {
        let separator = self.separator;
        let is_space = |c: char| c != '\n' && c.is_whitespace() && separator != Separator::Character(c);
        self.at = self.text.len() - self.text[self.at..].trim_start_matches(is_space).len();
    }

    /// The length of the unquoted text from here to the next separator or the end of the line.
    fn run(&self) -> usize {
        let whole = &self.text[self.at..];
        // A pair of payoffs in brackets is one cell, and so is `3, 5` among spaces.
        let pair = match whole.as_bytes().first() {
            Some(b'(') => whole[1..]
                .find([')', '(', '\n'])
                .map(|close| close + 2)
                .filter(|&end| pairs::split(&whole[..end]).is_some()),
            _ if matches!(self.separator, Separator::Spaces { .. }) => {
                let word = whole
                    .find(char::is_whitespace)
                    .filter(|&end| whole[..end].ends_with(',') && whole[end..].starts_with(' '));
                word.map(|end| end + 1)
            }
            _ => None,
        };
        let rest = &whole[pair.unwrap_or(0)..];
        let end = match self.separator {
            Separator::Character(separator) if separator.is_ascii() => {
                let bytes = rest.as_bytes();
                let is_escaped = |i: usize| separator == '|' && i > 0 && bytes[i - 1] == b'\\';
                (0..bytes.len()).find(|&i| bytes[i] == b'\n' || bytes[i] == separator as u8 && !is_escaped(i))
            }
            Separator::Character(separator) => rest.find([separator, '\n']),
            Separator::Spaces { no_break: true } => rest.find(char::is_whitespace),
            Separator::Spaces { no_break: false } => rest.find([' ', '\t', '\n']),
            Separator::Gaps => {
                let bytes = rest.as_bytes();
                (0..bytes.len()).find(|&i| matches!(bytes[i..], [b'\n' | b'\t', ..] | [b' ', b' ', ..]))
            }
        };
        pair.unwrap_or(0) + end.unwrap_or(rest.len())
    }

    fn quoted(&mut self) -> Result<Field<'a>, UnclosedQuote> {
        let start = self.at + 1;
        let mut end = start;
        loop {
            end += self.text[end..].find('"').ok_or(UnclosedQuote(self.at))?;
            if !self.text[end + 1..].starts_with('"') {
                break;
            }
            end += 2;
        }
        let inner = &self.text[start..end];
        let mut field: Cow<'_, str> =
            if inner.contains('"') { inner.replace("\"\"", "\"").into() } else { inner.into() };
        self.at = end + 1;
        let tail = &self.text[self.at..self.at + self.run()];
        self.at += tail.len();
        if !tail.trim().is_empty() {
            field.to_mut().push_str(tail);
        }
        Ok((field, start))
    }
}

/// The fields of one line, or of several where a quote runs on.
impl<'a> Iterator for Fields<'a> {
    type Item = Result<Field<'a>, UnclosedQuote>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_line_done {
            return None;
        }
        if !self.text.as_bytes().get(self.at).is_some_and(u8::is_ascii_graphic) {
            self.skip_spaces();
        }
        // Markdown has no quoting.
        let field = if self.text[self.at..].starts_with('"') && self.separator != Separator::Character('|') {
            self.quoted()
        } else {
            let start = self.at;
            self.at += self.run();
            Ok((self.text[start..self.at].into(), start))
        };
        match (self.text[self.at..].chars().next(), self.separator) {
            (Some(next), Separator::Character(separator)) if next == separator => self.at += next.len_utf8(),
            (next, _) => self.is_line_done = field.is_err() || matches!(next, None | Some('\n')),
        }
        Some(field)
    }
}

/// A Markdown cell without its emphasis, code marks, dollar signs and escapes.
pub(super) fn without_markdown(field: &str) -> Cow<'_, str> {
    let mut inner = field.trim();
    for mark in ["**", "__", "*", "`", "$"] {
        inner = inner
            .strip_prefix(mark)
            .and_then(|rest| rest.strip_suffix(mark))
            .filter(|rest| !rest.is_empty())
            .unwrap_or(inner);
    }
    if inner.contains("\\|") { inner.replace("\\|", "|").into() } else { inner.into() }
}

/// A rule under a header, a code fence, a LaTeX environment, Excel's `sep=;`, or MATLAB's `A =`.
pub(super) fn is_decoration(line: &str) -> bool {
    let line = line.trim();
    let is_rule = line.chars().all(|c| matches!(c, '-' | '=' | '+' | '|' | ':' | ' ' | '─' | '┼'))
        && (line.contains("--")
            || line.contains("==")
            || line.contains(":-")
            || line.contains("-:")
            || line.contains("|-"));
    let is_assignment =
        line.strip_suffix('=').is_some_and(|name| name.trim().chars().all(char::is_alphanumeric));
    is_rule
        || is_assignment
        || ["```", "\\begin", "\\end"].iter().any(|start| line.starts_with(start))
        || line == "\\hline"
        || super::separator::declared(line).is_some()
}

/// `source` with spaces in place of what ends or encloses every row: MATLAB's `;`, LaTeX's `\\` or Sage's brackets.
pub(super) fn without_row_marks(source: &Arc<Source>) -> Arc<Source> {
    let lines: Vec<&str> =
        source.text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_decoration(line)).collect();
    let all_but_last = &lines[..lines.len().saturating_sub(1)];
    let is_matlab =
        |line: &&str| line.contains([',', ' ', '\t']) && !line.trim_end_matches(';').contains(';');
    let is_enclosed = |line: &&str| {
        [['[', ']'], ['(', ')']].iter().any(|&[open, close]| {
            line.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)).is_some_and(|inner| {
                !inner.contains([open, close]) && inner.contains(' ') && !inner.contains(',')
            })
        })
    };
    let marks: &[&str] = match all_but_last {
        [] => &[],
        rows if rows.iter().all(|line| line.ends_with(';')) && lines.iter().all(is_matlab) => &[";"],
        rows if rows.iter().all(|line| line.contains("\\\\")) => &["\\\\", "\\hline", "$"],
        _ if lines.iter().all(is_enclosed) => &["[", "]", "(", ")"],
        _ => &[],
    };
    if marks.is_empty() {
        return Arc::clone(source);
    }
    let text =
        marks.iter().fold(source.text.clone(), |text, mark| text.replace(mark, &" ".repeat(mark.len())));
    Arc::new(Source { name: source.name.clone(), text })
}

/// How long the mark is that makes `line` a comment. `#1` and `#DIV/0!` are cells.
pub(super) fn comment_mark(line: &str) -> Option<usize> {
    ["# ", "% ", "// "].iter().find(|&mark| line.starts_with(mark)).map(|mark| mark.len())
}

pub(super) fn read(source: &Arc<Source>, separator: Separator) -> Result<Grid, Error> {
    let text = source.text.as_str();
    let mut grid = Grid::new(Arc::clone(source), Some(separator.character()));
    let is_markdown = separator == Separator::Character('|');
    let (mut at, mut row) = (0, 0);
    while at < text.len() {
        let line = text[at..].split('\n').next().unwrap_or_default();
        let comment = comment_mark(line);
        let mut end = at + line.len();
        if is_decoration(line) {
            grid.rules += 1;
        } else if let Ok(mark @ (b',' | b';' | b'\t' | b' ')) = u8::try_from(separator.character())
            && separator != Separator::Gaps
            && grid.push_integers(row, line, at, mark)?
        {
            // The row is in.
        } else if let Separator::Character(separator @ (',' | ';' | '\t')) = separator
            && line
                .bytes()
                .all(|byte| byte.is_ascii_digit() || matches!(byte, b'-' | b'.') || byte == separator as u8)
        {
            // A line of decimals has no quote or space to look for.
            let mut offset = at;
            for (column, field) in (0..).zip(line.as_bytes().split(|&byte| byte == separator as u8)) {
                let text = &text[offset..offset + field.len()];
                if !text.is_empty() {
                    grid.push_as((row, column), text, offset, spelling::look(text))?;
                }
                offset += field.len() + 1;
            }
        } else {
            let border = if is_markdown && line.trim_start().starts_with('|') {
                line.find('|').map(|i| i + 1)
            } else {
                None
            };
            let scope = if comment.is_some() { &text[..end] } else { text };
            let mut fields = Fields::new(scope, at + comment.or(border).unwrap_or(0), separator);
            for (column, field) in (0..).zip(&mut fields) {
                let (field, offset) = match field {
                    Ok(field) => field,
                    Err(_) if comment.is_some() => break,
                    Err(UnclosedQuote(quote)) => {
                        let place = source.origin(quote..quote + 1).in_cell(row, column).place();
                        return Err(
                            Error::input("this quote is never closed", "close it, or remove it").at(place)
                        );
                    }
                };
                let field = if is_markdown { without_markdown(&field) } else { Cow::from(&*field) };
                grid.push((row, column), &field, offset)?;
            }
            end = end.max(fields.at);
            if let Some(last) = grid.rows.last_mut().filter(|last| last.number == row) {
                last.is_comment = comment.is_some();
            }
        }
        (at, row) = (end + 1, row + 1);
    }
    Ok(grid)
}
