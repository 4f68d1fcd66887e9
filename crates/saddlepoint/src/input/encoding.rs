//! From bytes to text with `\n` line ends: a byte-order mark, then strict UTF-8, then a guess.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Error;
use crate::wording::quoted;

/// How many bytes a guess looks at.
const SAMPLE: usize = 1 << 16;

pub(crate) fn decode(bytes: Vec<u8>, label: Option<&str>, notes: &mut Vec<String>) -> Result<String, Error> {
    let text = match utf32(&bytes) {
        Some(text) => text,
        None => {
            let encoding = match (Encoding::for_bom(&bytes), label) {
                (Some((encoding, _)), _) => encoding,
                (None, Some(label)) => named(label)?,
                (None, None) => guess(&bytes, notes)?,
            };
            strictly(bytes, encoding)?
        }
    };
    Ok(without_fence(with_plain_line_ends(text)))
}

fn named(label: &str) -> Result<&'static Encoding, Error> {
    let alias = match label.to_ascii_lowercase().as_str() {
        "latin-1" => "latin1".to_owned(),
        "cp932" => "shift_jis".to_owned(),
        "cp936" => "gbk".to_owned(),
        "cp949" => "euc-kr".to_owned(),
        "cp950" => "big5".to_owned(),
        other => other.to_owned(),
    };
    Encoding::for_label_no_replacement(alias.as_bytes()).ok_or_else(|| {
        let remedy = "use a name such as utf-8, utf-16le, windows-1252, windows-1251, shift_jis or gbk";
        Error::input(format!("there is no encoding called {}", quoted(label)), remedy).of("encoding")
    })
}

fn utf32(bytes: &[u8]) -> Option<String> {
    let word = match bytes {
        [0xff, 0xfe, 0, 0, ..] => u32::from_le_bytes,
        [0, 0, 0xfe, 0xff, ..] => u32::from_be_bytes,
        _ => return None,
    };
    bytes[4..].as_chunks().0.iter().map(|&four| char::from_u32(word(four))).collect()
}

fn guess(bytes: &[u8], notes: &mut Vec<String>) -> Result<&'static Encoding, Error> {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let zeros = |parity: usize| sample.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    let is_control = |byte: &&u8| matches!(byte, 0..=8 | 14..=25 | 28..=31);
    // Windows-1252's dashes, quotes, no-break space, currencies and fractions say nothing of the language.
    let is_sign = |byte: &u8| matches!(byte, 0x80 | 0x91..=0x97 | 0xa0 | 0xa3 | 0xa5 | 0xbc..=0xbe);
    let is_word = |cell: &&[u8]| {
        let is_among_letters =
            cell.iter().any(u8::is_ascii_alphabetic) && cell.iter().any(|byte| *byte > 0xa0);
        is_among_letters || cell.iter().any(|byte| !byte.is_ascii() && !is_sign(byte))
    };
    let words = || bytes.split_inclusive(|byte| b",;\t\n".contains(byte)).filter(is_word);
    let encoding = match (zeros(0), zeros(1)) {
        (even, odd) if odd > sample.len() / 5 && even <= odd / 8 => UTF_16LE,
        (even, odd) if even > sample.len() / 5 && odd <= even / 8 => UTF_16BE,
        _ if sample.iter().filter(is_control).count() > 4 + sample.len() / 20 => {
            return Err(Error::input(
                "this is not a text file or a workbook",
                "save the table as CSV, xlsx or ods",
            ));
        }
        _ if std::str::from_utf8(bytes).is_ok() => return Ok(UTF_8),
        _ if words().next().is_none() => WINDOWS_1252,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&words().flatten().copied().take(SAMPLE).collect::<Vec<u8>>(), false);
            detector.guess(None, Utf8Detection::Deny)
        }
    };
    notes.push(format!("took the text to be {}; encoding= names another encoding", encoding.name()));
    Ok(encoding)
}

fn strictly(bytes: Vec<u8>, encoding: &'static Encoding) -> Result<String, Error> {
    let bytes = match String::from_utf8(bytes) {
        Ok(text) if encoding == UTF_8 && !text.starts_with('\u{feff}') => return Ok(text),
        Ok(text) => text.into_bytes(),
        Err(error) => error.into_bytes(),
    };
    let (text, is_damaged) = encoding.decode_with_bom_removal(&bytes);
    if is_damaged {
        let line =
            text.split('\n').position(|line| line.contains(char::REPLACEMENT_CHARACTER)).unwrap_or(0) + 1;
        let message = format!("line {line} is not valid {}", encoding.name());
        return Err(Error::input(
            message,
            "save the file as UTF-8, or name its encoding, as in encoding=windows-1252",
        ));
    }
    Ok(text.into_owned())
}

fn with_plain_line_ends(mut text: String) -> String {
    // Python's csv module writes the first of these on Windows.
    for end in ["\r\r\n", "\r\n", "\r", "\u{2028}", "\u{85}"] {
        // Looking for one character is many times quicker.
        if end.chars().all(|character| text.contains(character)) {
            text = text.replace(end, "\n");
        }
    }
    text.truncate(text.trim_end_matches(['\u{1a}', '\0']).len());
    text
}

/// Empties the two lines of a Markdown code fence around the whole text, so that line numbers hold.
fn without_fence(text: String) -> String {
    let opened =
        text.trim_start().strip_prefix("```").and_then(|rest| rest.find('\n').map(|end| &rest[end..]));
    match opened.and_then(|rest| rest.trim_end().strip_suffix("```")) {
        Some(inner) => text[..text.len() - text.trim_start().len()].to_owned() + inner,
        None => text,
    }
}
