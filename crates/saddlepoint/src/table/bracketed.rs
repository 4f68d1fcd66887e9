//! A matrix in brackets, as Python, NumPy, MATLAB, Julia, Mathematica and JSON write one.
//!
//! With inner brackets, each pair holds a row. Without, a semicolon or a line's end closes a row.

use std::sync::Arc;

use super::Grid;
use crate::Error;
use crate::input::Source;

/// Where the outer bracket is, if `text` is such a matrix, after any comments, `A =` and `np.array(`.
pub(super) fn start(text: &str) -> Option<usize> {
    let is_preamble = |line: &&str| {
        let line = line.trim();
        line.is_empty() || ["#", "%", "//", "import ", "from "].iter().any(|mark| line.starts_with(mark))
    };
    let skipped: usize = text.split_inclusive('\n').take_while(is_preamble).map(str::len).sum();
    let is_name =
        |c: char| c.is_alphanumeric() || c.is_whitespace() || matches!(c, '_' | '.' | '=' | '>' | ':');
    let mut rest = text[skipped..].trim_start_matches(is_name);
    let prefix = text[skipped..text.len() - rest.len()].trim();
    let is_call = rest.starts_with('(') && prefix.ends_with(char::is_alphanumeric);
    if is_call {
        rest = rest[1..].trim_start();
    }
    let inner = rest.strip_prefix(['[', '{', '('])?.trim_start();
    let is_nested = inner.starts_with(['[', '{', '(']);
    // `[,1]` and `[1,] 3` are R's labels, and `(3), 2` is an accountant's table.
    let closes_last = rest.find(']').is_none_or(|close| {
        let after = rest[close + 1..].trim_start_matches([';', ')', ' ', '\n', '\t']);
        is_call || after.is_empty() || after.starts_with(['%', '#', '\''])
    });
    let is_matrix = is_nested || rest.starts_with('[') && closes_last;
    (is_matrix && (is_call || prefix.is_empty() || prefix.ends_with('='))).then(|| text.len() - rest.len())
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    grid: Grid,
    row: u32,
    column: u32,
    /// Whether a cell has come since the last comma, so that two commas leave a hole.
    is_filled: bool,
}

pub(super) fn read(source: &Arc<Source>, start: usize) -> Result<Grid, Error> {
    let text = source.text.as_str();
    let mut reader =
        Reader { source, grid: Grid::new(Arc::clone(source), None), row: 0, column: 0, is_filled: false };
    let (mut at, mut open, mut is_nested) = (start, Vec::new(), None);
    loop {
        let rest = &text[at..];
        let Some(next) = rest.chars().next() else {
            return Err(reader.error(
                open.last().copied().unwrap_or(start),
                "this bracket is never closed",
                "close it",
            ));
        };
        let line_length = || rest.find('\n').unwrap_or(rest.len());
        let mut length = next.len_utf8();
        match next {
            '[' | '{' | '(' if open.len() == 2 => {
                let pair = rest[1..].find([']', '}', ')', '[', '{', '(']).map(|close| &rest[..close + 2]);
                let Some(pair) = pair.filter(|pair| super::pairs::split(pair).is_some()) else {
                    let remedy =
                        "write a list of rows, each a list of numbers or of pairs, as in [[3, -1], [-2, 1]]";
                    return Err(reader.error(at, "these brackets are nested deeper than a table's", remedy));
                };
                reader.push(&format!("({})", &pair[1..pair.len() - 1]), at)?;
                length = pair.len();
            }
            '[' | '{' | '(' => {
                if open.len() == 1 && !*is_nested.get_or_insert(true) {
                    return Err(reader.error(
                        at,
                        "a bracket stands among the numbers",
                        "give each row one pair of brackets",
                    ));
                }
                open.push(at);
            }
            ']' | '}' | ')' => {
                let opening = open.pop().unwrap_or(start);
                if open.is_empty() {
                    return reader.finish(at + 1);
                } else if reader.column == 0 && !reader.is_filled {
                    return Err(reader.error(opening, "this row is empty", "fill it in, or remove it"));
                }
                reader.end_row();
            }
            '#' | '%' => length = line_length(),
            '/' if rest.starts_with("//") => length = line_length(),
            '.' if rest.starts_with("...") && is_nested != Some(true) => {
                length = (line_length() + 1).min(rest.len())
            }
            ';' | '\n' if open.len() == 1 => reader.end_row(),
            ',' if open.len() == 2 || is_nested != Some(true) => {
                reader.column += 1;
                reader.is_filled = false;
            }
            _ if next == ',' || next.is_whitespace() => {}
            _ if open.len() == 1 && *is_nested.get_or_insert(false) => {
                return Err(reader.error(
                    at,
                    "this stands outside every row",
                    "put each row in brackets, and write it out in full",
                ));
            }
            _ => length = reader.cell(at)?,
        }
        at += length;
    }
}

impl Reader<'_> {
    fn error(&self, at: usize, message: &str, remedy: &str) -> Error {
        Error::input(message, remedy).at(self.source.origin(at..at + 1).place())
    }

    fn end_row(&mut self) {
        self.row += u32::from(self.column > 0 || self.is_filled);
        (self.column, self.is_filled) = (0, false);
    }

    /// Reads the cell at `at`, and returns its length.
    fn cell(&mut self, at: usize) -> Result<usize, Error> {
        let rest = &self.source.text[at..];
        let first = rest.ceil_char_boundary(1);
        let closed = |close: char| {
            rest[first..].find([close, '\n']).map(|i| i + first).filter(|&i| rest[i..].starts_with(close))
        };
        let is_call =
            ["Fraction(", "Rational(", "np.float64(", "np.int64("].iter().any(|name| rest.starts_with(name));
        let call = is_call.then(|| rest.find('(').zip(closed(')'))).flatten();
        let (cell, length) = if rest.starts_with(['"', '\'']) {
            let end = closed(char::from(rest.as_bytes()[0]))
                .ok_or_else(|| self.error(at, "this quote is never closed", "close it"))?;
            (rest[1..end].into(), end + 1)
        } else if let Some((open, end)) = call {
            (rest[open + 1..end].replace(['\'', '"'], "").replace(',', "/").into(), end + 1)
        } else {
            let is_end = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | ']' | '}' | ')' | '[' | '#');
            let end = rest[first..].find(is_end).map_or(rest.len(), |i| i + first);
            (std::borrow::Cow::from(&rest[..end]), end)
        };
        self.push(&cell.replace("//", "/"), at).map(|()| length)
    }

    fn push(&mut self, cell: &str, at: usize) -> Result<(), Error> {
        self.column += u32::from(self.is_filled);
        self.is_filled = true;
        self.grid.push((self.row, self.column), cell, at)
    }

    /// Only the rest of a call and comments may follow: `'`, `.T` or `* 2` would change the matrix.
    fn finish(self, at: usize) -> Result<Grid, Error> {
        let mut offset = at;
        for line in self.source.text[at..].split_inclusive('\n') {
            let code = line.split(['#', '%']).next().unwrap_or_default();
            let mut rest = code.trim_start_matches([',', ' ']);
            if rest.starts_with("dtype") {
                rest = rest.find(')').map_or(rest, |close| &rest[close..]);
            }
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, ')' | ';'));
            if !rest.is_empty() {
                let at = offset + code.len() - rest.len();
                return Err(self.error(
                    at,
                    "something follows the matrix",
                    "remove it: only the matrix itself can be read",
                ));
            }
            offset += line.len();
        }
        Ok(self.grid)
    }
}
