//! Seats that change hands: when someone leaves, is replaced or comes back.

use super::facts::{Bot, Ending, Fact, Holder, Position, Turn};
use super::{State, course, payments};
use crate::LabError;
use crate::study::Member;

/// Who has their place once they have left: `bot`, or else what the study's `dropouts` say.
pub(super) fn vacant(state: &State, participant: usize, bot: Option<Bot>) -> Holder {
    let bot = bot.or(state.variant(participant).dropouts.has_bot.then_some(Bot::STAND_IN));
    Holder { participant: Some(participant), is_gone: bot.is_none(), bot }
}

fn handed(Member { pool, index }: Member, holder: Holder) -> Fact {
    Fact::Handed { pool, member: index, holder, is_told: true }
}

/// Frees `member`, if it is theirs and has rounds left.
pub(super) fn vacate(state: &State, participant: usize, member: Member, bot: Option<Bot>) -> Option<Fact> {
    let is_theirs = state.pools[member.pool].members[member.index].player() == Some(participant);
    state
        .first_unfinished(member)
        .filter(|_| is_theirs && !state.is_over)
        .map(|_| handed(member, vacant(state, participant, bot)))
}

/// What follows someone's ending: their seats are freed, and the rounds to be paid are drawn.
pub(super) fn leave(state: &State, participant: usize) -> Vec<Fact> {
    let stays =
        state.people[participant].stays.iter().filter(|_| state.people[participant].ending().is_some());
    stays
        .flat_map(|stay| {
            vacate(state, participant, stay.member, None).into_iter().chain(payments::select(
                state,
                participant,
                stay,
            ))
        })
        .collect()
}

pub(super) fn drop_out(state: &State, participant: usize, bot: Option<Bot>) -> Result<Vec<Fact>, LabError> {
    let person = &state.people[participant];
    match person.ending() {
        Some(Ending::Dropped) => Ok(Vec::new()),
        Some(_) => Err(LabError::Conflict("this participant has finished".to_owned())),
        None => {
            let freed =
                person.stays.iter().filter_map(|stay| vacate(state, participant, stay.member, bot.clone()));
            Ok([course::ended(participant, Ending::Dropped)].into_iter().chain(freed).collect())
        }
    }
}

impl State {
    /// The first place that is or was theirs, is nobody else's and has rounds left, with the first of those.
    fn open_place(&self, participant: usize) -> Option<(Member, u32)> {
        self.people[participant].stays.iter().filter(|_| !self.is_over).find_map(|stay| {
            let pool = &self.pools[stay.member.pool];
            let is_free =
                pool.members[stay.member.index].participant == Some(participant) && !pool.has_failed;
            self.first_unfinished(stay.member).filter(|_| is_free).map(|round| (stay.member, round))
        })
    }

    pub(super) fn can_return(&self, participant: usize) -> bool {
        self.people[participant].ending() == Some(Ending::Dropped) && self.open_place(participant).is_some()
    }
}

/// Seats `taker` at `member` from `round` on. What follows shows them where that round stands.
fn seat(state: &State, taker: usize, (member, round): (Member, u32)) -> [Fact; 2] {
    let to = Position::Wait(state.pools[member.pool].step, Turn(round, 0));
    [handed(member, Holder::person(taker)), Fact::Moved { participant: taker, to, seconds: None }]
}

pub(super) fn give_back(state: &State, participant: usize) -> Result<Vec<Fact>, LabError> {
    let place = state.open_place(participant).filter(|_| state.can_return(participant));
    let place = place.ok_or_else(|| {
        LabError::Conflict(
            "only someone who was dropped, from a seat with rounds left, can have it back".to_owned(),
        )
    })?;
    let is_reserved = |stay: &&super::person::Stay| {
        stay.step > state.pools[place.0.pool].step
            && state.pools[stay.member.pool].members[stay.member.index].participant == Some(participant)
    };
    let later = state.people[participant]
        .stays
        .iter()
        .filter(is_reserved)
        .map(|stay| handed(stay.member, Holder::person(participant)));
    Ok(later.chain(seat(state, participant, place)).collect())
}

pub(super) fn give_to_spare(state: &State, participant: usize, spare: usize) -> Result<Vec<Fact>, LabError> {
    let place = state
        .open_place(participant)
        .ok_or_else(|| LabError::Conflict("this participant has no seat with rounds left".to_owned()))?;
    let pool = &state.pools[place.0.pool];
    if state.people[spare].position() != Position::Lobby(pool.step) || state.arm(spare) != pool.variant {
        return Err(LabError::Conflict(
            "a spare must be waiting for a group at the same step, in the same treatment".to_owned(),
        ));
    }
    let dropped =
        state.people[participant].ending().is_none().then(|| course::ended(participant, Ending::Dropped));
    Ok(dropped.into_iter().chain(seat(state, spare, place)).collect())
}

/// Gives a bot their seat, also one that they have left empty.
pub(super) fn give_to_bot(state: &State, participant: usize, bot: Bot) -> Result<Vec<Fact>, LabError> {
    match (state.people[participant].ending(), state.open_place(participant)) {
        (None, Some(_)) => drop_out(state, participant, Some(bot)),
        (Some(_), Some((member, _))) => Ok(vec![handed(member, vacant(state, participant, Some(bot)))]),
        (_, None) => Err(LabError::Conflict(
            "this participant is not waiting for a partner, and has no seat with rounds left".to_owned(),
        )),
    }
}
