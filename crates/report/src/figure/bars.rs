//! Horizontal bars of shares between 0 and 1.

use saddlepoint_math::Rational;

use super::{Anchor, Drawing, Shape, Tone, WIDTH, shortened, width};
use crate::{Notation, Text};

const ROW_HEIGHT: f64 = 26.0;
const GAP: f64 = 10.0;
const TRACK: f64 = 240.0;
const TRACK_CHARACTERS: f64 = 24.0;

/// A bar for each of some shares, such as the probabilities of a mix.
#[derive(Clone, Debug)]
pub struct Bars {
    pub(crate) title: Text,
    pub(crate) tone: Tone,
    pub(crate) shares: Vec<(Text, Rational)>,
}

impl Bars {
    /// Bars for these labels and shares.
    pub fn new(title: Text, tone: Tone, shares: impl IntoIterator<Item = (Text, Rational)>) -> Self {
        Self { title, tone, shares: shares.into_iter().collect() }
    }

    pub(crate) fn drawing(&self) -> Drawing {
        let labels: Vec<Text> = self.shares.iter().map(|(label, _)| shortened(label)).collect();
        let left = labels.iter().map(width).fold(40.0, f64::max) + GAP;
        // A long fraction gives up its decimal, and then takes its room from the bars.
        let numbers = self.shares.iter().map(|(_, share)| match Text::with_decimal(share) {
            both if left + TRACK + GAP + width(&both) <= WIDTH => both,
            _ => Text::number(share, Notation::Fraction),
        });
        let numbers: Vec<Text> = numbers.map(|number| number.plain().into()).collect();
        let track = TRACK.min(WIDTH - left - GAP - numbers.iter().map(width).fold(0.0, f64::max)).max(40.0);
        let mut shapes = Vec::new();
        for (i, (label, number)) in labels.into_iter().zip(numbers).enumerate() {
            let middle = (i as f64 + 0.5) * ROW_HEIGHT;
            let length = track * self.shares[i].1.to_f64().clamp(0.0, 1.0);
            shapes.extend([
                Shape::Label((left - GAP, middle), Anchor::End, label, Tone::Ink),
                Shape::Grid((left, middle), (left + track, middle)),
                Shape::Bar((left, middle - 8.0), (left + length, middle + 8.0), self.tone),
                Shape::Label((left + track + GAP, middle), Anchor::Start, number, Tone::Ink),
            ]);
        }
        Drawing { height: self.shares.len() as f64 * ROW_HEIGHT, shapes }
    }

    /// A bar in block characters, padded to the length of a full one.
    pub(crate) fn blocks(share: &Rational) -> String {
        let halves = (share.to_f64().clamp(0.0, 1.0) * TRACK_CHARACTERS * 2.0).round() as usize;
        let halves = halves.max(share.is_positive().into());
        let rest = TRACK_CHARACTERS as usize - halves.div_ceil(2);
        "█".repeat(halves / 2) + &"▌".repeat(halves % 2) + &"·".repeat(rest)
    }
}
