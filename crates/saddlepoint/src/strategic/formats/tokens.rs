//! The tokens of Gambit's files: braces, quoted strings and bare words, parted by spaces and commas.

use std::ops::Range;
use std::sync::Arc;

use saddlepoint_math::Literal;

use crate::Error;
use crate::input::Source;
use crate::wording::quoted;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Open,
    Close,
    Text,
    Word,
    End,
}

pub(super) struct Tokens<'a> {
    source: &'a Arc<Source>,
    /// The end of the last token taken.
    at: usize,
    last: Range<usize>,
}

fn is_gap(character: char) -> bool {
    character.is_whitespace() || character == ','
}

/// `text` as a string token. A backslash is doubled only where it must be, as Gambit misreads a doubled one.
pub(super) fn string(text: &str) -> String {
    let mut token = String::from('"');
    for (at, character) in text.char_indices() {
        let is_escaped = character == '"'
            || character == '\\' && matches!(text.as_bytes().get(at + 1), None | Some(b'"' | b'\\'));
        token.extend(is_escaped.then_some('\\').into_iter().chain([character]));
    }
    token + "\""
}

impl<'a> Tokens<'a> {
    pub(super) fn new(source: &'a Arc<Source>) -> Self {
        Self { source, at: 0, last: 0..0 }
    }

    fn rest(&self) -> &'a str {
        self.source.text[self.at..].trim_start_matches(is_gap)
    }

    /// No more tokens can follow than half of this.
    pub(super) fn bytes_left(&self) -> usize {
        self.source.text.len() - self.at
    }

    pub(super) fn peek(&self) -> Token {
        match self.rest().bytes().next() {
            Some(b'{') => Token::Open,
            Some(b'}') => Token::Close,
            Some(b'"') => Token::Text,
            Some(_) => Token::Word,
            None => Token::End,
        }
    }

    /// An error about the last token taken.
    pub(super) fn error(&self, message: impl Into<String>, remedy: impl Into<String>) -> Error {
        Error::input(message, remedy).at(self.source.origin(self.last.clone()).place())
    }

    /// Takes the next token, which must be of this kind. `what` names it for an error.
    pub(super) fn take(&mut self, kind: Token, what: &str) -> Result<&'a str, Error> {
        let (found, rest) = (self.peek(), self.rest());
        let length = match found {
            Token::End => {
                return Err(
                    self.error(format!("the file ends before {what}"), "complete it, and close every brace")
                );
            }
            Token::Open | Token::Close => Some(1),
            Token::Word => {
                Some(rest.find(|c| is_gap(c) || matches!(c, '{' | '}' | '"')).unwrap_or(rest.len()))
            }
            Token::Text => {
                let mut is_escaped = true;
                rest.bytes()
                    .position(|byte| {
                        let ends = byte == b'"' && !is_escaped;
                        is_escaped = byte == b'\\' && !is_escaped;
                        ends
                    })
                    .map(|end| end + 1)
            }
        };
        let start = self.source.text.len() - rest.len();
        self.last = start..start + length.unwrap_or(1);
        self.at = self.last.end;
        match length {
            None => Err(self.error(
                "this string is never closed",
                "end it with a quote, and write a quote inside it as \\\"",
            )),
            Some(length) if found == kind => Ok(&rest[..length]),
            Some(length) => Err(self.error(
                format!("expected {what}, but found {}", quoted(&rest[..length])),
                "check the braces and quotes up to here",
            )),
        }
    }

    pub(super) fn text(&mut self, what: &str) -> Result<String, Error> {
        let token = self.take(Token::Text, what)?;
        let mut characters = token[1..token.len() - 1].chars().peekable();
        let next = || {
            characters
                .next()
                .map(|c| characters.next_if(|&next| c == '\\' && matches!(next, '"' | '\\')).unwrap_or(c))
        };
        Ok(std::iter::from_fn(next).collect())
    }

    pub(super) fn number(&mut self, what: &str) -> Result<&'a str, Error> {
        let word = self.take(Token::Word, what)?;
        Literal::new(word)
            .map(|_| word)
            .map_err(|error| self.error(format!("{} {error}", quoted(word)), error.remedy()))
    }

    /// The items between a pair of braces.
    pub(super) fn braced<T>(
        &mut self,
        what: &str,
        mut item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        self.take(Token::Open, &format!("{{ and {what}"))?;
        let mut items = Vec::new();
        while self.peek() != Token::Close {
            if items.len() > crate::input::limits::VALUES {
                return Err(crate::input::limits::exceeded(crate::input::limits::VALUES, "items in braces"));
            }
            items.push(item(self)?);
        }
        self.take(Token::Close, "}").map(|_| items)
    }
}
