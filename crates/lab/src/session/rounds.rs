//! The course of a round: its stages, bots' choices, settling, and formulas that fail.

use saddlepoint_math::formula::Mistake;

use super::facts::{Bot, Fact, Fields, Position, Source, Turn};
use super::{Purpose, State, answers, stream};
use crate::study::{Move, Origin, Place, Question, Records, Sheet, Size, is_missing};

impl State {
    /// The moves that a seat makes in its group's open stage.
    pub(super) fn moves(&self, Place { group, seat }: Place) -> impl Iterator<Item = &Move> {
        let stages = &self.step_of(self.pool_of(group)).stages;
        self.parties[group].open.iter().flat_map(move |open| {
            stages[open.stage as usize]
                .iter()
                .enumerate()
                .filter(move |(index, _)| open.moves[seat] >> index & 1 == 1)
                .map(|(_, made)| made)
        })
    }

    /// Those on someone's screen.
    pub(super) fn moves_at(&self, participant: usize) -> Vec<&Move> {
        match (self.people[participant].position(), self.current_place(participant)) {
            (Position::Page(step), _) => {
                self.variant(participant).steps[step].stages.iter().flatten().collect()
            }
            (Position::Choose(..), Some((place, _))) => self.moves(place).collect(),
            _ => Vec::new(),
        }
    }

    /// The seats that have still to choose.
    pub(super) fn awaited(&self, group: usize) -> impl Iterator<Item = Place> + Clone {
        self.parties[group].open.iter().flat_map(|open| &open.awaited).map(move |&seat| Place { group, seat })
    }

    pub(super) fn turn(&self, group: usize) -> Turn {
        Turn(self.parties[group].next, self.parties[group].open.as_ref().map_or(0, |open| open.stage))
    }

    /// Whether the group is everyone, in which a seat may sit a round out.
    pub(super) fn is_hall(&self, group: usize) -> bool {
        self.play_of(self.pool_of(group)).grouping.size == Size::All
    }

    pub(super) fn places(&self, group: usize) -> impl Iterator<Item = Place> + Clone {
        (0..self.parties[group].members.len()).map(move |seat| Place { group, seat })
    }

    /// The members who are still in an earlier group's round, or on their way from an earlier step.
    pub(super) fn laggards(&self, group: usize) -> impl Iterator<Item = Place> {
        let (party, step) = (&self.parties[group], self.pool_of(group).step);
        self.places(group).take(if party.next == party.first { usize::MAX } else { 0 }).filter(
            move |&place| match self.place(self.sitter(place).0, party.first - 1).filter(|_| party.first > 1)
            {
                Some(before) => !self.parties[before.group].is_over(party.first - 1),
                None => self
                    .holder(place)
                    .player()
                    .is_some_and(|player| self.people[player].position().step().is_some_and(|at| at < step)),
            },
        )
    }
}

/// A round settles by who has chosen, so it does so once, in whatever order the choices come.
pub(super) fn advance(state: &State, group: usize) -> Vec<Fact> {
    let (party, pool) = (&state.parties[group], state.pool_of(group));
    if pool.has_failed || party.is_over(party.last) || state.is_over {
        return Vec::new();
    }
    let facts = if party.open.is_some() { go_on(state, group) } else { open(state, group) };
    facts.unwrap_or_else(|mistake| {
        // What a void round has left missing is no fault of the study's.
        let has_gap = |place| {
            (1..party.next).any(|round| {
                state.place(state.sitter(place).0, round).is_some_and(|then| !state.has_played(then, round))
            })
        };
        if is_missing(&mistake) && state.places(group).any(has_gap) {
            vec![Fact::Voided { group }]
        } else {
            fail(state, group, format!("round {}, {}", party.next, mistake.message))
        }
    })
}

fn open(state: &State, group: usize) -> Result<Vec<Fact>, Mistake> {
    let (party, pool) = (&state.parties[group], state.pool_of(group));
    let has_come = |(_, player): (usize, usize)| match state.people[player].position() {
        Position::Wait(step, Turn(round, _)) => (step, round) == (pool.step, party.next),
        _ => false,
    };
    // Bots play among themselves only while a person of the pool may meet them later.
    let is_wanted =
        state.players(group).any(has_come) || pool.players > 0 && state.players(group).next().is_none();
    let gone = state.places(group).filter(|&place| pool.gone > 0 && state.holder(place).is_gone);
    if !is_wanted || state.play_of(pool).looks_back && state.laggards(group).next().is_some() {
        Ok(Vec::new())
    } else if !state.is_hall(group) && gone.clone().next().is_some() {
        Ok(vec![Fact::Voided { group }])
    } else {
        Ok([stage(state, group, 0)?]
            .into_iter()
            .chain(gone.map(|Place { seat, .. }| Fact::SatOut { group, seat }))
            .collect())
    }
}

/// What `bot` would choose at `place`, in the open stage.
pub(super) fn by_bot(state: &State, place: Place, bot: &Bot) -> Result<answers::Given, Mistake> {
    let (turn, member) = (state.turn(place.group), state.sitter(place).0);
    let mut random = stream(state.setup.seed, Purpose::Bot(member.index, turn.1), member.pool, turn.0);
    answers::bot_values(
        state,
        &Vec::from_iter(state.moves(place)),
        state.frame(place, turn.0),
        bot,
        &mut random,
    )
}

fn go_on(state: &State, group: usize) -> Result<Vec<Fact>, Mistake> {
    let (party, pool, turn) = (&state.parties[group], state.pool_of(group), state.turn(group));
    if let Some(Place { seat, .. }) = state
        .awaited(group)
        .take(if pool.gone > 0 { usize::MAX } else { 0 })
        .find(|&place| state.holder(place).is_gone)
    {
        return Ok(vec![if state.is_hall(group) {
            Fact::SatOut { group, seat }
        } else {
            Fact::Voided { group }
        }]);
    }
    let marks = || state.places(group).filter_map(|place| party.mark(party.next, place.seat));
    // Bots choose after the people of their stage, and in a pool that all have left only to finish a person's round.
    if state.awaited(group).any(|place| state.holder(place).player().is_some())
        || pool.players == 0 && marks().all(|mark| mark.participant().is_none())
        || state.laggards(group).next().is_some()
    {
        return Ok(Vec::new());
    }
    let chose = |place: Place| {
        let bot = state.holder(place).bot.as_ref().expect("it is neither a person nor gone");
        let chosen = by_bot(state, place, bot)?;
        Ok(Fact::Chose {
            group,
            seat: place.seat,
            turn,
            answers: answers::named(state.step_of(pool), chosen),
            source: Source::Bot,
        })
    };
    match state.awaited(group).next() {
        Some(_) => state.awaited(group).map(chose).collect(),
        None if marks().all(|mark| mark.sat_out) => Ok(vec![Fact::Voided { group }]),
        None => Ok(vec![stage(state, group, turn.1 as usize + 1)?]),
    }
}

/// Works out what exists once so many stages are `over`, and opens the next or settles the round.
fn stage(state: &State, group: usize, over: usize) -> Result<Fact, Mistake> {
    let (party, step) = (&state.parties[group], state.step_of(state.pool_of(group)));
    let (round, seats) = (party.next, party.members.len());
    let mut sheet = Sheet::new(seats, step.slots.len());
    for place in state.places(group) {
        sheet.is_absent[place.seat] =
            if over == 0 { state.holder(place).is_gone } else { state.sat_out(place, round) };
        (0..step.slots.len()).for_each(|slot| sheet.set(place.seat, slot, state.value(place, round, slot)));
    }
    let frame = state.frame(Place { group, seat: 0 }, round);
    let mut random = stream(state.setup.seed, Purpose::Draws(party.members[0] as usize), party.pool, round);
    frame.fill(&mut sheet, over, &mut random)?;
    let (mut moves, mut values) = (vec![0; seats], Vec::new());
    for (seat, own) in moves.iter_mut().enumerate() {
        let frame = frame.on(&sheet).in_seat(seat);
        let is_new =
            |&slot: &usize| step.slots[slot].ready == over && step.slots[slot].origin != Origin::Field;
        let mut new = Vec::from_iter(
            (0..step.slots.len()).filter(is_new).map(|slot| (slot, sheet.get(seat, slot).cloned())),
        );
        let theirs = step.stages.get(over).into_iter().flatten().enumerate();
        for (index, made) in
            theirs.filter(|(_, made)| !sheet.is_absent[seat] && made.by >> frame.role() & 1 == 1)
        {
            if made.when.as_ref().map_or(Ok(true), |when| frame.holds(when))? {
                *own |= 1 << index;
                continue;
            }
            // The bounds of a move that is skipped may well admit nothing.
            for (field, default) in
                made.fields.iter().filter_map(|field| Some((field, field.default.as_ref()?)))
            {
                let value = if field.each.is_some() {
                    Question::new(field, frame)?.by_rule(default, &mut random)
                } else {
                    frame.evaluate(default)
                };
                new.push((field.slot, Some(value?)));
            }
        }
        values.push(answers::named(step, new));
    }
    if over == step.stages.len() {
        return Ok(Fact::Settled { group, round, values });
    }
    values.truncate(if values.iter().all(|new| *new == Fields::default()) { 0 } else { seats });
    Ok(Fact::Staged { group, turn: Turn(round, over as u32), moves, values })
}

/// Pauses the members of the group's pool, and no one else.
pub(super) fn fail(state: &State, group: usize, reason: String) -> Vec<Fact> {
    let (pool, step) = (state.pool_of(group), state.pool_of(group).step);
    let players = pool.members.iter().filter_map(|holder| holder.player());
    let pauses = players
        .filter(|&participant| state.people[participant].position().step() == Some(step))
        .map(|participant| Fact::Moved { participant, to: Position::Paused(step), seconds: None });
    [Fact::Failed { step, group: Some(group), reason }].into_iter().chain(pauses).collect()
}
