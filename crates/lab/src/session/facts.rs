//! What a session's log holds. Its JSON is a stored format: later versions may add to it, and never change it.

use std::collections::BTreeMap;
use std::sync::Arc;

use saddlepoint::Rational;
use saddlepoint_math::formula::Datum;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Stored with every batch of facts.
pub(crate) const FORMAT: i64 = 2;

/// Milliseconds since 1970.
pub(crate) type Millis = i64;

/// Participants, pools, groups, seats and steps count from 0. Rounds count from 1, and run on through a step's matches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Fact {
    /// The next participant has a seat in the session.
    Joined {
        label: Option<String>,
        token: TokenHash,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        kept: Vec<(String, String)>,
    },
    /// One more token leads to their seat, and perhaps no earlier one.
    Admitted {
        participant: usize,
        token: TokenHash,
        revokes: bool,
    },
    Assigned {
        participant: usize,
        treatment: usize,
    },
    /// A participant has a new screen, for at most so many seconds.
    Moved {
        participant: usize,
        to: Position,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        seconds: Option<u32>,
    },
    /// A participant went on from a page.
    Continued {
        participant: usize,
    },
    /// They sent in a consent, a survey, or an attempt at a quiz with these fields wrong.
    Answered {
        participant: usize,
        step: usize,
        answers: Fields,
        source: Source,
        wrong: Vec<String>,
    },
    TimedOut {
        participant: usize,
    },
    /// The next pool is formed. Its members are listed group by group.
    Pooled {
        step: usize,
        variant: usize,
        members: Vec<Holder>,
        sizes: Vec<usize>,
        lengths: Vec<u32>,
        source: Option<usize>,
    },
    /// The next groups are formed, of these members of a pool, from one round to another.
    Seated {
        pool: usize,
        rounds: (u32, u32),
        groups: Vec<Vec<usize>>,
    },
    /// A stage opens, and with stage 0 its round. Each seat has a bit for each move that it makes, and perhaps new values.
    Staged {
        group: usize,
        turn: Turn,
        moves: Vec<u32>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        values: Vec<Fields>,
    },
    Chose {
        group: usize,
        seat: usize,
        turn: Turn,
        answers: Fields,
        source: Source,
    },
    /// The open round goes on without this seat.
    SatOut {
        group: usize,
        seat: usize,
    },
    /// A round is over, with these last values for each seat.
    Settled {
        group: usize,
        round: u32,
        values: Vec<Fields>,
    },
    /// The rounds that a group has left will not be played.
    Voided {
        group: usize,
    },
    /// A member of a pool has changed hands, which its groups may be told.
    Handed {
        pool: usize,
        member: usize,
        holder: Holder,
        is_told: bool,
    },
    /// Of a step's rounds, only these are paid.
    Selected {
        participant: usize,
        step: usize,
        rounds: (u32, u32),
    },
    Adjusted {
        participant: usize,
        amount: Amount,
        reason: String,
    },
    /// A formula failed, for a group or on one person's page.
    Failed {
        step: usize,
        group: Option<usize>,
        reason: String,
    },
    /// The experimenter has used a control. What it did follows.
    Controlled {
        name: String,
        participant: Option<usize>,
        detail: String,
    },
    Messaged {
        participant: Option<usize>,
        text: String,
    },
    Extended {
        participant: Option<usize>,
        seconds: u32,
    },
    Released {
        step: usize,
    },
    Paused,
    Resumed,
    /// No server was running for so long.
    Downtime {
        millis: Millis,
    },
    Closed,
    /// The experimenter has ended the session.
    Over,
}

/// Where in the study someone is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Position {
    /// At a step that is not one of play.
    Page(usize),
    /// Waiting for the experimenter to release a step.
    Held(usize),
    /// Waiting to be put in a pool.
    Lobby(usize),
    Choose(usize, Turn),
    Wait(usize, Turn),
    Results(usize, u32),
    /// Being told that a round was void, or went on without them.
    Missed(usize, u32),
    /// Stopped by a formula that failed.
    Paused(usize),
    Ended(Ending),
}

impl Position {
    pub(crate) fn step(self) -> Option<usize> {
        match self {
            Self::Page(step) | Self::Held(step) | Self::Lobby(step) | Self::Paused(step) => Some(step),
            Self::Choose(step, _) | Self::Wait(step, _) | Self::Results(step, _) | Self::Missed(step, _) => {
                Some(step)
            }
            Self::Ended(_) => None,
        }
    }

    pub(crate) fn round(self) -> Option<u32> {
        match self {
            Self::Choose(_, Turn(round, _)) | Self::Wait(_, Turn(round, _)) => Some(round),
            Self::Results(_, round) | Self::Missed(_, round) => Some(round),
            _ => None,
        }
    }

    pub(crate) fn ending(self) -> Option<Ending> {
        if let Self::Ended(ending) = self { Some(ending) } else { None }
    }
}

/// A round, and a stage within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Turn(pub(crate) u32, pub(crate) u32);

/// How someone's part in a session ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// They went through every step.
    Completed,
    /// No group was found for them.
    Unmatched,
    /// Their time ran out, or the experimenter took them out.
    Dropped,
    /// They used up their attempts at a quiz.
    Failed,
    /// They did not consent.
    Declined,
}

impl Ending {
    /// Its name in the API.
    pub fn name(self) -> &'static str {
        match self {
            Self::Completed => "completed",
            Self::Unmatched => "unmatched",
            Self::Dropped => "dropped",
            Self::Failed => "failed",
            Self::Declined => "declined",
        }
    }
}

/// Who has a place in a pool. If there are both, the bot has taken over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Holder {
    pub(crate) participant: Option<usize>,
    pub(crate) bot: Option<Bot>,
    /// The person has left, and nobody has taken over.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_gone: bool,
}

impl Holder {
    pub(crate) fn person(participant: usize) -> Self {
        Self { participant: Some(participant), bot: None, is_gone: false }
    }

    /// The person who plays this place now.
    pub(crate) fn player(&self) -> Option<usize> {
        self.participant.filter(|_| self.bot.is_none() && !self.is_gone)
    }

    pub(crate) fn has_stand_in(&self) -> bool {
        self.bot.as_ref().is_some_and(|bot| bot.stands_in)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bot {
    pub(crate) name: Option<String>,
    /// It sits where the study has a person, so the others are told.
    pub(crate) stands_in: bool,
}

impl Bot {
    /// Plays in place of a person, by no strategy of the study's.
    pub(super) const STAND_IN: Self = Self { name: None, stands_in: true };
}

/// From the most human to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Source {
    Human,
    Timeout,
    Experimenter,
    Bot,
}

impl Source {
    pub(crate) fn name(self) -> &'static str {
        ["human", "timeout", "experimenter", "bot"][self as usize]
    }
}

/// An exact number, stored as its text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Amount(pub(crate) Rational);

impl From<Amount> for String {
    fn from(amount: Amount) -> Self {
        amount.0.to_string()
    }
}

impl TryFrom<String> for Amount {
    type Error = saddlepoint_math::NumberError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TokenHash(pub(crate) [u8; 32]);

impl Serialize for TokenHash {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&hex::encode(self.0))
    }
}

impl<'de> Deserialize<'de> for TokenHash {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut hash = [0; 32];
        hex::decode_to_slice(String::deserialize(deserializer)?, &mut hash).map_err(D::Error::custom)?;
        Ok(Self(hash))
    }
}

/// Values by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Fields(pub(crate) Vec<(String, Datum)>);

impl Fields {
    pub(crate) fn get(&self, name: &str) -> Option<&Datum> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }
}

/// They are kept in the order of their names, as they are read.
impl FromIterator<(String, Datum)> for Fields {
    fn from_iter<I: IntoIterator<Item = (String, Datum)>>(values: I) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_by(|a, b| a.0.cmp(&b.0));
        Self(values)
    }
}

impl Serialize for Fields {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, Stored::from(value))))
    }
}

impl<'de> Deserialize<'de> for Fields {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let field = |(name, value): (String, Stored)| Ok((name, value.try_into().map_err(D::Error::custom)?));
        BTreeMap::deserialize(deserializer)?.into_iter().map(field).collect::<Result<_, _>>().map(Self)
    }
}

/// A value in JSON. No number passes through a float.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Integer(i64),
    Text(Arc<str>),
    Bool(bool),
    List(Vec<Stored>),
    Fraction { exact: String },
}

impl From<&Datum> for Stored {
    fn from(value: &Datum) -> Self {
        match value {
            Datum::Number(number) if let Some(integer) = number.to_i64() => Self::Integer(integer),
            Datum::Text(text) => Self::Text(Arc::clone(text)),
            Datum::Bool(truth) => Self::Bool(*truth),
            Datum::List(items) => Self::List(items.iter().map(Self::from).collect()),
            number => Self::Fraction { exact: number.to_string() },
        }
    }
}

impl TryFrom<Stored> for Datum {
    type Error = saddlepoint_math::NumberError;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        Ok(match stored {
            Stored::Integer(integer) => integer.into(),
            Stored::Text(text) => Self::Text(text),
            Stored::Bool(truth) => Self::Bool(truth),
            Stored::List(items) => {
                Self::List(items.into_iter().map(Self::try_from).collect::<Result<_, _>>()?)
            }
            Stored::Fraction { exact } => Self::Number(exact.parse()?),
        })
    }
}
