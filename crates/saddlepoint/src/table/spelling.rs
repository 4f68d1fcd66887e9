//! Numbers as they are typed in cells: `−3`, `1 234,5`, `(12)`, `1 1/2`, `50%`.

use std::borrow::Cow;

use saddlepoint_math::{Literal, NumberError, Rational};

use crate::input::DecimalMark;

/// What spreadsheets and statistics packages write where there is no number.
const MISSING: [&str; 13] =
    ["nan", "na", "n/a", "null", "inf", "-inf", "+inf", "infinity", "-infinity", "∞", "-∞", "...", "…"];
/// Far past any pair of the longest numbers, so no time is spent on such a cell.
pub(super) const LONGEST_CELL: usize = 400_000;
const CURRENCIES: [char; 6] = ['$', '€', '£', '¥', '₽', '₹'];

/// What a cell seems to be, before its neighbours are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Look {
    /// A valid literal in every locale: an integer, a fraction, or a workbook's own number.
    Plain,
    /// A number, under these decimal marks.
    Spelt(Marks),
    /// Two numbers, in a form that no one number has: `3, 5`.
    Pair,
    /// It has the form of a number, and is none, such as `4/0`.
    Faulty,
    /// `NaN`, `#DIV/0!` and the like.
    Missing,
    Date,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Marks {
    /// The mark makes no difference: `−3`.
    Any,
    /// `1.5` or `1,234,567`; `1,5` or `1.234.567`.
    Only(DecimalMark),
    /// Both readings are numbers, and they differ: `1,234`.
    Either,
}

impl Look {
    pub(super) fn is_numeric(self) -> bool {
        matches!(self, Self::Plain | Self::Spelt(_) | Self::Pair | Self::Faulty)
    }

    pub(super) fn is_words(self) -> bool {
        matches!(self, Self::Text | Self::Date)
    }
}

/// A way of writing that changes the number, so that the user is told how it was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Quirk {
    Brackets,
    TrailingMinus,
    Percent,
    Currency,
    Thousands,
    MixedFraction,
}

pub(super) fn look(text: &str) -> Look {
    match single_look(text) {
        Look::Text if super::pairs::split(text).is_some() => Look::Pair,
        look => look,
    }
}

/// The look of `text` as one number.
pub(super) fn single_look(text: &str) -> Look {
    if text.parse::<i32>().is_ok() {
        return Look::Plain;
    }
    match Literal::new(text) {
        Ok(_) if !text.contains('.') => return Look::Plain,
        Ok(_) if ungrouped(text.trim_start_matches(['-', '+']), '.').is_none() => {
            return Look::Spelt(Marks::Only(DecimalMark::Point));
        }
        Ok(_) | Err(NumberError::Malformed) => {}
        Err(_) => return Look::Faulty,
    }
    match (read(text, DecimalMark::Point), read(text, DecimalMark::Comma)) {
        (Ok(point), Ok(comma)) => Look::Spelt(if point.0 == comma.0 { Marks::Any } else { Marks::Either }),
        (Ok(_), _) => Look::Spelt(Marks::Only(DecimalMark::Point)),
        (_, Ok(_)) => Look::Spelt(Marks::Only(DecimalMark::Comma)),
        (Err(NumberError::Malformed), Err(NumberError::Malformed)) => {
            let is_error_code = text.starts_with('#') && text.ends_with(['!', '?']) || text == "#N/A";
            let is_missing = is_error_code || MISSING.iter().any(|word| word.eq_ignore_ascii_case(text));
            if is_missing {
                Look::Missing
            } else if is_day_and_month(text) {
                Look::Date
            } else {
                Look::Text
            }
        }
        _ => Look::Faulty,
    }
}

/// `03-Jan` or `Jan-03`, which is how a spreadsheet saves a typed 1/3.
fn is_day_and_month(text: &str) -> bool {
    let is_month = |part: &str| {
        "jan feb mar apr may jun jul aug sep oct nov dec"
            .split(' ')
            .any(|month| month.eq_ignore_ascii_case(part))
    };
    let is_day = |part: &str| part.parse::<u8>().is_ok();
    text.split_once('-')
        .is_some_and(|(first, second)| is_day(first) && is_month(second) || is_month(first) && is_day(second))
}

/// `text` with ASCII in place of typographic signs, spaces and full-width digits.
pub(crate) fn plain_characters(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut plain = String::new();
    for character in text.chars() {
        match character {
            '−' | '‐'..='—' | '﹣' => plain.push('-'),
            '⁄' | '∕' => plain.push('/'),
            '’' => plain.push('\''),
            '！'..='～' => plain.push(char::from((u32::from(character) - 0xfee0) as u8)),
            '¼'..='¾' | '⅐'..='⅞' => {
                plain.extend(plain.ends_with(|last: char| last.is_ascii_digit()).then_some(' '));
                unicode_normalization::char::decompose_compatible(character, |part| {
                    plain.push(if part == '⁄' { '/' } else { part });
                });
            }
            _ if character.is_whitespace() => plain.push(' '),
            _ => plain.push(character),
        }
    }
    plain.into()
}

/// The literal that `text` stands for under `mark`, with the quirks that it took to get there.
pub(super) fn read(text: &str, mark: DecimalMark) -> Result<(String, Vec<Quirk>), NumberError> {
    if text.len() > LONGEST_CELL {
        let is_digits = text.bytes().skip(1).take(LONGEST_CELL / 8).all(|byte| byte.is_ascii_digit());
        return Err(if is_digits { NumberError::TooLong } else { NumberError::Malformed });
    }
    let plain = plain_characters(text);
    // A star after a payoff marks a best reply or a saddle point.
    let (mut rest, mut quirks) = (plain.trim().trim_end_matches('*'), Vec::new());
    if let Some(inner) = rest.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')) {
        // `(3,5)` is more often two payoffs than a loss of three and a half.
        if mark == DecimalMark::Comma && inner.contains(',') {
            return Err(NumberError::Malformed);
        }
        rest = inner.trim();
        quirks.push(Quirk::Brackets);
    } else if let Some(inner) = rest.strip_suffix('-') {
        rest = inner.trim();
        quirks.push(Quirk::TrailingMinus);
    }
    let mut minuses = quirks.len();
    for _ in 0..2 {
        if let Some(inner) = rest.strip_prefix(['-', '+']).filter(|_| minuses == 0) {
            minuses += usize::from(rest.starts_with('-'));
            rest = inner.trim_start();
        }
        let unit = rest.strip_prefix(CURRENCIES).or(rest.strip_suffix(CURRENCIES));
        let Some(inner) = unit.filter(|_| !quirks.contains(&Quirk::Currency)) else { break };
        rest = inner.trim();
        quirks.push(Quirk::Currency);
    }
    if let Some(inner) = rest.strip_suffix('%') {
        rest = inner.trim_end();
        quirks.push(Quirk::Percent);
    }
    if !rest.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return Err(NumberError::Malformed);
    }
    let mut size =
        if rest.contains('/') { fraction(rest, &mut quirks)? } else { decimal(rest, mark, &mut quirks)? };
    let literal = Literal::new(&size)?;
    if quirks.contains(&Quirk::Percent) {
        let share = literal.value() / Rational::from(100);
        size = share.exact_decimal(20).unwrap_or_else(|| share.to_string());
        Literal::new(&size)?;
    }
    Ok((if minuses > 0 { format!("-{size}") } else { size }, quirks))
}

/// `1 / 2`, or the mixed number `1 1/2`.
fn fraction(text: &str, quirks: &mut Vec<Quirk>) -> Result<String, NumberError> {
    let (above, below) = text.split_once('/').ok_or(NumberError::Malformed)?;
    let Some((whole, above)) = above.trim_end().split_once(' ') else {
        return Ok(format!("{}/{}", above.trim_end(), below.trim_start()));
    };
    let (whole, part): (Rational, Rational) = (whole.parse()?, format!("{above}/{below}").parse()?);
    if !whole.is_integer() || !part.is_positive() || part >= Rational::ONE {
        return Err(NumberError::Malformed);
    }
    quirks.push(Quirk::MixedFraction);
    Ok((whole + part).to_string())
}

fn decimal(text: &str, mark: DecimalMark, quirks: &mut Vec<Quirk>) -> Result<String, NumberError> {
    let (point, other) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let (whole, rest) = text.split_at(text.find([point, 'e', 'E']).unwrap_or(text.len()));
    let digits = [other, ' ', '\''].into_iter().find_map(|separator| ungrouped(whole, separator));
    quirks.extend(digits.is_some().then_some(Quirk::Thousands));
    let whole = digits.as_deref().unwrap_or(whole);
    if whole.contains(other) || rest.contains(other) || rest.len() == 1 && point == ',' {
        return Err(NumberError::Malformed);
    }
    Ok(format!("{whole}{}", rest.replace(point, ".")))
}

/// The digits of `text`, if `separator` groups them in thousands.
fn ungrouped(text: &str, separator: char) -> Option<String> {
    let (first, rest) = text.split_once(separator)?;
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let leads = (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0');
    (leads && rest.split(separator).all(|group| group.len() == 3 && is_digits(group)))
        .then(|| text.replace(separator, ""))
}
