//! The names of players and strategies.

use std::collections::HashMap;

use saddlepoint_math::Rational;

use super::nested::Nested;
use crate::Error;
use crate::error::Step;
use crate::input::Label;
use crate::input::limits::MAX_PLAYERS;
use crate::wording::{count, quoted};

/// `A`, `B`, …, for players from 0.
pub(super) fn letter(player: usize) -> String {
    char::from(b'A' + player as u8).into()
}

/// How many players the parameter `players` has. It is a count, a list of names, or the one name.
pub(super) fn player_count(given: &Nested) -> Result<usize, Error> {
    match given {
        Nested::Word(word) if word.parse::<Rational>().is_ok() => word.parse().map_err(|_| {
            Error::input(
                format!("{} is not a count of players", quoted(word)),
                "give one such as 3, or a list of names",
            )
        }),
        Nested::List(names) => Ok(names.len()),
        _ => Ok(1),
    }
}

/// The names of so many `players`. Those past the letters are numbered.
pub(super) fn players(given: Option<Nested>, players: usize) -> Result<Vec<String>, Error> {
    let names = match given {
        Some(Nested::Word(name)) if name.parse::<Rational>().is_err() => Ok(Some(vec![Label(name)])),
        Some(list @ Nested::List(_)) => list.labels().map(Some),
        Some(number) => player_count(&number).and_then(|given| match given == players {
            true => Ok(None),
            false => Err(Error::input(
                format!("the payoffs are those of {}", count(players, "player")),
                "leave it out",
            )),
        }),
        None => Ok(None),
    };
    let default =
        |player: usize| if players <= MAX_PLAYERS { letter(player) } else { (player + 1).to_string() };
    names.and_then(|names| checked(names, players, "player", default)).map_err(|error| error.of("players"))
}

/// `given`, checked to be one distinct label for each of `length` things called `noun`; or else the defaults.
pub(crate) fn checked(
    given: Option<Vec<Label>>,
    length: usize,
    noun: &str,
    default: impl Fn(usize) -> String,
) -> Result<Vec<String>, Error> {
    let Some(given) = given else { return Ok((0..length).map(default).collect()) };
    if given.len() != length {
        let message = format!("this lists {} for {}", count(given.len(), "label"), count(length, noun));
        return Err(Error::input(message, format!("give each {noun} one label")));
    }
    let mut seen = HashMap::new();
    for (i, Label(label)) in given.iter().enumerate() {
        if let Some(first) = seen.insert(label, i) {
            let message = format!("labels {} and {} are both {}", first + 1, i + 1, quoted(label));
            return Err(
                Error::input(message, format!("give each {noun} a label of its own")).inside(Step::Quiet(i))
            );
        }
    }
    Ok(given.into_iter().map(|Label(label)| label).collect())
}
