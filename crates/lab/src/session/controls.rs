//! What the experimenter can do to a session.

use saddlepoint::Rational;
use saddlepoint::document::{quoted, suggestion};

use super::facts::{Amount, Bot, Ending, Fact, Position, Source};
use super::{Answer, State, World, answers, course, matching, rounds, seats};
use crate::LabError;
use crate::study::{Kind, limits};

const MAX_TEXT: usize = 1000;
/// In the log, which is all that tells this way of closing from the other.
pub(super) const CLOSE_WITH_BOTS: &str = "close_with_bots";

/// Something that the experimenter does. Participants and groups count from 1.
///
/// A variant with fields may gain more, so it is made by the function of its name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant says what its fields are")]
pub enum Control {
    /// Forms pools of those who wait at a step that starts together.
    Start,
    /// Lets nobody else join. Whoever is then left without a group ends as unmatched.
    Close,
    /// The same, but whoever is left without a group, now or later, gets bots.
    CloseWithBots,
    /// Opens a step that has `hold`, for good. Without a name, it is the first that is still held.
    #[non_exhaustive]
    Release { step: Option<String> },
    /// Stops every clock, and takes no answers.
    Pause,
    /// Ends a pause.
    Resume,
    /// Lengthens the clock that is running for one participant, or for all.
    #[non_exhaustive]
    AddTime { participant: Option<usize>, seconds: u32 },
    /// Plays for those who hold up one group, or every group in which somebody waits: their defaults, or else as a bot.
    #[non_exhaustive]
    CloseRound { group: Option<usize> },
    /// Shows one participant or all a text, in place of the one before. An empty text withdraws it.
    #[non_exhaustive]
    Message { participant: Option<usize>, text: String },
    /// Answers someone's screen, with `answers` or else with their defaults.
    #[non_exhaustive]
    Advance { participant: usize, answers: Vec<(String, Answer)> },
    /// Takes someone out. Their seat goes to `bot`, or else as the study's `dropouts` say.
    #[non_exhaustive]
    Drop { participant: usize, bot: Option<String> },
    /// Fills the pool of someone who waits with bots, or else gives a bot their seat.
    #[non_exhaustive]
    GiveToBot { participant: usize, bot: Option<String> },
    /// Gives someone's seat to a `spare` who waits at the same step.
    #[non_exhaustive]
    GiveToSpare { participant: usize, spare: usize },
    /// Gives someone who was dropped their seat again.
    #[non_exhaustive]
    GiveBack { participant: usize },
    /// Adds an `amount`, which may be negative, to someone's bonus, or to their points if the study pays no money.
    #[non_exhaustive]
    Adjust { participant: usize, amount: Rational, reason: String },
    /// Ends everyone as completed, with what they have earned.
    End,
}

impl Control {
    /// [`Self::Release`].
    pub fn release(step: Option<String>) -> Self {
        Self::Release { step }
    }

    /// [`Self::AddTime`].
    pub fn add_time(participant: Option<usize>, seconds: u32) -> Self {
        Self::AddTime { participant, seconds }
    }

    /// [`Self::CloseRound`].
    pub fn close_round(group: Option<usize>) -> Self {
        Self::CloseRound { group }
    }

    /// [`Self::Message`].
    pub fn message(participant: Option<usize>, text: String) -> Self {
        Self::Message { participant, text }
    }

    /// [`Self::Advance`].
    pub fn advance(participant: usize, answers: Vec<(String, Answer)>) -> Self {
        Self::Advance { participant, answers }
    }

    /// [`Self::Drop`].
    pub fn drop(participant: usize, bot: Option<String>) -> Self {
        Self::Drop { participant, bot }
    }

    /// [`Self::GiveToBot`].
    pub fn give_to_bot(participant: usize, bot: Option<String>) -> Self {
        Self::GiveToBot { participant, bot }
    }

    /// [`Self::GiveToSpare`].
    pub fn give_to_spare(participant: usize, spare: usize) -> Self {
        Self::GiveToSpare { participant, spare }
    }

    /// [`Self::GiveBack`].
    pub fn give_back(participant: usize) -> Self {
        Self::GiveBack { participant }
    }

    /// [`Self::Adjust`].
    pub fn adjust(participant: usize, amount: Rational, reason: String) -> Self {
        Self::Adjust { participant, amount, reason }
    }

    /// Its name in the table `events`, whom it is about, and the rest of what it says.
    fn logged(&self) -> (&'static str, Option<usize>, String) {
        match self {
            Self::Start => ("start", None, String::new()),
            Self::Close => ("close_joining", None, String::new()),
            Self::CloseWithBots => (CLOSE_WITH_BOTS, None, String::new()),
            Self::Release { step } => ("release", None, step.clone().unwrap_or_default()),
            Self::Pause => ("pause", None, String::new()),
            Self::Resume => ("resume", None, String::new()),
            Self::AddTime { participant, seconds } => ("add_time", *participant, format!("{seconds} s")),
            Self::CloseRound { group } => {
                ("close_round", None, group.map(|group| format!("group {group}")).unwrap_or_default())
            }
            Self::Message { participant, text } => ("message", *participant, text.clone()),
            Self::Advance { participant, .. } => ("advance", Some(*participant), String::new()),
            Self::Drop { participant, bot } => ("drop", Some(*participant), bot.clone().unwrap_or_default()),
            Self::GiveToBot { participant, bot } => {
                ("give_to_bot", Some(*participant), bot.clone().unwrap_or_default())
            }
            Self::GiveToSpare { participant, spare } => {
                ("give_to_spare", Some(*participant), format!("participant {spare}"))
            }
            Self::GiveBack { participant } => ("give_back", Some(*participant), String::new()),
            Self::Adjust { participant, amount, reason } => {
                ("adjust", Some(*participant), format!("by {}: {reason}", amount.to_places(6)))
            }
            Self::End => ("end", None, String::new()),
        }
    }
}

fn conflict<T>(message: &str) -> Result<T, LabError> {
    Err(LabError::Conflict(message.to_owned()))
}

fn index(state: &State, participant: usize) -> Result<usize, LabError> {
    participant.checked_sub(1).filter(|&index| index < state.people.len()).ok_or(LabError::NoParticipant)
}

pub(super) fn decide(state: &State, control: &Control, world: World<'_>) -> Result<Vec<Fact>, LabError> {
    let (name, participant, detail) = control.logged();
    let one = participant.map(|participant| index(state, participant)).transpose()?;
    let (who, is_paused) = (one.unwrap_or_default(), state.paused_at.is_some());
    let only_if = |is_new: bool, fact: Fact| Vec::from_iter(is_new.then_some(fact));
    let facts = match control {
        Control::Start => matching::start(state, world)?,
        Control::Close => only_if(!state.is_closed, Fact::Closed),
        Control::CloseWithBots => only_if(!state.gives_bots && !state.is_over, Fact::Closed),
        Control::Release { step } => release(state, step.as_deref())?,
        Control::Pause => only_if(!is_paused && !state.is_over, Fact::Paused),
        Control::Resume => only_if(is_paused, Fact::Resumed),
        Control::AddTime { seconds, .. } if !(1..=limits::SECONDS).contains(&i64::from(*seconds)) => {
            return Err(LabError::Invalid(format!("`seconds` must be from 1 to {}", limits::SECONDS)));
        }
        Control::AddTime { .. }
            if one.map_or(state.deadlines.is_empty(), |one| state.people[one].deadline.is_none()) =>
        {
            return conflict("no clock is running, so there is nothing to add time to");
        }
        Control::AddTime { seconds, .. } => vec![Fact::Extended { participant: one, seconds: *seconds }],
        Control::CloseRound { group } => close_round(state, *group)?,
        Control::Message { text, .. } => {
            vec![Fact::Messaged { participant: one, text: short(text, "a message")? }]
        }
        Control::Advance { answers, .. } => advance(state, who, answers)?,
        Control::Drop { bot, .. } => {
            seats::drop_out(state, who, bot.as_ref().map(|_| stand_in(state, bot)).transpose()?)?
        }
        Control::GiveToBot { bot, .. } => match state.people[who].position() {
            Position::Lobby(step) => matching::with_bots(state, who, step, &stand_in(state, bot)?, world),
            _ => seats::give_to_bot(state, who, stand_in(state, bot)?)?,
        },
        Control::GiveToSpare { spare, .. } => seats::give_to_spare(state, who, index(state, *spare)?)?,
        Control::GiveBack { .. } => seats::give_back(state, who)?,
        Control::Adjust { amount, reason, .. } => vec![adjust(state, who, amount, reason)?],
        Control::End => {
            let playing =
                (0..state.people.len()).filter(|&participant| state.people[participant].ending().is_none());
            let endings = playing.map(|participant| course::ended(participant, Ending::Completed));
            only_if(is_paused, Fact::Resumed)
                .into_iter()
                .chain(only_if(!state.is_over, Fact::Over))
                .chain(endings)
                .collect()
        }
    };
    let logged =
        only_if(!facts.is_empty(), Fact::Controlled { name: name.to_owned(), participant: one, detail });
    Ok(logged.into_iter().chain(facts).collect())
}

fn short(text: &str, what: &str) -> Result<String, LabError> {
    let fits = text.chars().count() <= MAX_TEXT;
    fits.then(|| text.trim().to_owned())
        .ok_or_else(|| LabError::Invalid(format!("{what} may have at most {MAX_TEXT} characters")))
}

fn stand_in(state: &State, name: &Option<String>) -> Result<Bot, LabError> {
    let known = &state.study().bots;
    match name {
        Some(name) if !known.contains(name) => Err(LabError::Invalid(format!(
            "the study has no bot called {}; leave `bot` out, or use one of: {}",
            quoted(name),
            known.join(", ")
        ))),
        _ => Ok(Bot { name: name.clone(), stands_in: true }),
    }
}

impl State {
    /// The steps that have `hold` in some treatment, with their names.
    pub(super) fn holds(&self) -> impl Iterator<Item = (usize, &str)> {
        let variants = &self.study().variants;
        let steps = variants[0]
            .steps
            .iter()
            .enumerate()
            .filter(|(index, _)| variants.iter().any(|variant| variant.steps[*index].holds));
        steps.map(|(index, step)| (index, step.name.as_str()))
    }
}

fn release(state: &State, name: Option<&str>) -> Result<Vec<Fact>, LabError> {
    let is_meant =
        |&(step, own): &(usize, &str)| name.map_or(!state.released.contains(&step), |name| name == own);
    match (state.holds().find(is_meant), name, Vec::from_iter(state.holds().map(|(_, name)| name))) {
        (Some((step, _)), ..) => {
            Ok(Vec::from_iter((!state.released.contains(&step)).then_some(Fact::Released { step })))
        }
        (None, Some(name), known) if !known.is_empty() => Err(LabError::Invalid(format!(
            "no step called {} is held; {}",
            quoted(name),
            suggestion(name, &known)
        ))),
        _ => conflict("no step is held"),
    }
}

fn close_round(state: &State, one: Option<usize>) -> Result<Vec<Fact>, LabError> {
    if one.is_some_and(|group| !(1..=state.parties.len()).contains(&group)) {
        return Err(LabError::Invalid(
            "there is no such group; see the monitor for their numbers".to_owned(),
        ));
    }
    let mut facts = Vec::new();
    for group in one
        .map_or(0..state.parties.len(), |group| group - 1..group)
        .filter(|&group| !state.pool_of(group).has_failed && !state.is_over)
    {
        let (party, turn) = (&state.parties[group], state.turn(group));
        let has_answer = || {
            (0..party.members.len())
                .any(|seat| party.mark(turn.0, seat).is_some_and(|mark| mark.source.is_some()))
        };
        let is_waiting = |(_, player): (usize, usize)| matches!(state.people[player].position(), Position::Wait(_, own) if own.0 == turn.0);
        if party.open.is_none()
            || !has_answer()
                && (state.is_hall(group) || one.is_none() && !state.players(group).any(is_waiting))
        {
            continue;
        }
        for place in state.awaited(group).filter(|&place| state.holder(place).player().is_some()) {
            let (frame, seat) = (state.frame(place, turn.0), place.seat);
            let given = || {
                answers::defaults(&Vec::from_iter(state.moves(place)), frame)?
                    .map_or_else(|| rounds::by_bot(state, place, &Bot::STAND_IN), Ok)
            };
            match (!state.is_hall(group)).then(given) {
                None => facts.push(Fact::SatOut { group, seat }),
                Some(Ok(given)) => {
                    let answers = answers::named(frame.step(), given);
                    facts.push(Fact::Chose { group, seat, turn, answers, source: Source::Experimenter });
                }
                Some(Err(mistake)) => {
                    return Ok(rounds::fail(state, group, format!("round {}, {}", turn.0, mistake.message)));
                }
            }
        }
    }
    if facts.is_empty() { conflict("no round is being held up") } else { Ok(facts) }
}

fn advance(state: &State, participant: usize, typed: &[(String, Answer)]) -> Result<Vec<Fact>, LabError> {
    let (frame, moves) = (state.frame_at(participant), state.moves_at(participant));
    let given = match state.people[participant].position() {
        Position::Page(_) if frame.step().kind == Kind::Consent => {
            return conflict("only the participant can consent; drop them instead");
        }
        Position::Lobby(_) | Position::Wait(..) | Position::Ended(_) => {
            return conflict("this participant has no screen to answer");
        }
        _ if !typed.is_empty() => return answers::typed(state, participant, typed, Source::Experimenter),
        _ if moves.is_empty() => return Ok(course::next(state, participant)),
        Position::Page(_) => Ok(Some(Vec::new())),
        _ => answers::defaults(&moves, frame),
    };
    match given.transpose().map(|given| answers::answered(state, participant, given?, Source::Experimenter)) {
        Some(Ok(fact)) => Ok(vec![fact]),
        Some(Err(mistake)) => Ok(course::fail(state, participant, mistake.message)),
        None => Err(LabError::Invalid("a field has no `default` to play; type a value for it".to_owned())),
    }
}

fn adjust(state: &State, participant: usize, amount: &Rational, reason: &str) -> Result<Fact, LabError> {
    let reason = short(reason, "a reason")?;
    let bonus = state.payment(participant).map(|payment| payment.bonus + amount);
    let fault = match () {
        () if reason.is_empty() => "give the `reason` for the adjustment",
        () if amount.is_zero() || amount.bits() > 96 || amount.exact_decimal(6).is_none() => {
            "`amount` must be a decimal other than 0, such as 1.50"
        }
        () if bonus.is_some_and(|bonus| bonus.is_negative()) => {
            "this would take more than their bonus; take off less"
        }
        () => return Ok(Fact::Adjusted { participant, amount: Amount(amount.clone()), reason }),
    };
    Err(LabError::Invalid(fault.to_owned()))
}
