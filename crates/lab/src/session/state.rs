//! What a session's facts add up to.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use saddlepoint::Rational;
use saddlepoint_math::formula::Datum;

use super::facts::{Holder, Millis, TokenHash};
use super::party::{Party, Pool, Values};
use super::person::Person;
use crate::Study;
use crate::study::{Frame, Member, Place, Play, Records, Shortcuts, Step, Variant};

/// What is fixed when a session is made.
#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub(crate) study: Arc<Study>,
    pub(crate) ceiling: usize,
    pub(crate) seed: u64,
    /// A rehearsal, which needs no experimenter, and in which whoever is left over plays with bots.
    pub(crate) is_test: bool,
}

/// A step, and the treatment of those who wait there.
pub(super) type Lobby = (usize, usize);

/// Something that the table `events` lists.
#[derive(Debug, PartialEq)]
pub(crate) struct Event {
    pub(crate) time: Millis,
    pub(crate) name: String,
    pub(crate) participant: Option<usize>,
    pub(crate) detail: String,
}

/// Of one treatment: the people who are still in or have completed, and those of them who still need a pool.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Arm {
    pub(super) people: usize,
    pub(super) unpooled: usize,
}

#[derive(Debug)]
pub(crate) struct State {
    pub(crate) setup: Setup,
    pub(crate) is_closed: bool,
    /// Whether those left without a group, once joining is closed, get bots.
    pub(super) gives_bots: bool,
    pub(crate) is_over: bool,
    pub(crate) people: Vec<Person>,
    pub(crate) pools: Vec<Pool>,
    pub(crate) parties: Vec<Party>,
    pub(crate) values: Values,
    pub(crate) failures: Vec<String>,
    pub(crate) events: Vec<Event>,
    /// Those whose view or tokens have changed since this was last emptied.
    pub(crate) touched: BTreeSet<usize>,
    pub(super) tokens: HashMap<TokenHash, usize>,
    pub(super) labels: HashMap<String, usize>,
    pub(super) arms: Vec<Arm>,
    /// Those who wait in each, by when they came. None is empty.
    pub(super) lobbies: BTreeMap<Lobby, BTreeSet<(Millis, usize)>>,
    /// The pool that a step with `groups_from` has made of an earlier one.
    pub(super) heirs: HashMap<(usize, usize), usize>,
    pub(super) released: BTreeSet<usize>,
    pub(super) message: Option<String>,
    /// The session's clock lags the wall's by `stopped`, and stands while it is paused.
    pub(super) stopped: Millis,
    pub(super) paused_at: Option<Millis>,
    pub(super) deadlines: BTreeSet<(Millis, usize)>,
    shortcuts: Shortcuts,
}

impl State {
    pub(crate) fn new(setup: Setup) -> Self {
        Self {
            arms: vec![Arm::default(); setup.study.variants.len()],
            setup,
            is_closed: false,
            gives_bots: false,
            is_over: false,
            people: Vec::new(),
            pools: Vec::new(),
            parties: Vec::new(),
            values: Values::default(),
            failures: Vec::new(),
            events: Vec::new(),
            touched: BTreeSet::new(),
            tokens: HashMap::new(),
            labels: HashMap::new(),
            lobbies: BTreeMap::new(),
            heirs: HashMap::new(),
            released: BTreeSet::new(),
            message: None,
            stopped: 0,
            paused_at: None,
            deadlines: BTreeSet::new(),
            shortcuts: Shortcuts::default(),
        }
    }

    pub(crate) fn study(&self) -> &Study {
        &self.setup.study
    }

    pub(super) fn clock(&self, now: Millis) -> Millis {
        self.paused_at.unwrap_or(now) - self.stopped
    }

    /// Whether some clock is running out.
    pub(crate) fn has_timers(&self) -> bool {
        !self.deadlines.is_empty() && self.paused_at.is_none()
    }

    pub(crate) fn has_label(&self, label: &str) -> bool {
        self.labels.contains_key(label)
    }

    /// Until someone has a treatment, any serves.
    pub(crate) fn arm(&self, participant: usize) -> usize {
        self.people[participant].treatment.unwrap_or(self.study().arms().start)
    }

    pub(crate) fn variant(&self, participant: usize) -> &Variant {
        &self.study().variants[self.arm(participant)]
    }

    pub(crate) fn pool_of(&self, group: usize) -> &Pool {
        &self.pools[self.parties[group].pool]
    }

    pub(crate) fn step_of(&self, pool: &Pool) -> &Step {
        &self.study().variants[pool.variant].steps[pool.step]
    }

    pub(super) fn play_of(&self, pool: &Pool) -> &Play {
        self.study().play(pool.variant, pool.step)
    }

    pub(crate) fn holder(&self, Place { group, seat }: Place) -> &Holder {
        &self.pool_of(group).members[self.parties[group].members[seat] as usize]
    }

    /// The seats of `group` that people play, with those people.
    pub(super) fn players(&self, group: usize) -> impl Iterator<Item = (usize, usize)> {
        (0..self.parties[group].members.len())
            .filter_map(move |seat| Some((seat, self.holder(Place { group, seat }).player()?)))
    }

    /// Their seat in the round that they are at, and that round.
    pub(crate) fn current_place(&self, participant: usize) -> Option<(Place, u32)> {
        let position = self.people[participant].position();
        let round = position.round()?;
        Some((self.place(self.member(participant, position.step()?)?, round)?, round))
    }

    pub(crate) fn frame(&self, place: Place, round: u32) -> Frame<'_> {
        let pool = self.pool_of(place.group);
        self.study().frame(pool.variant, pool.step).read_by(self, None).at(place, round)
    }

    pub(super) fn page_frame(&self, participant: usize, step: usize) -> Frame<'_> {
        self.study().frame(self.arm(participant), step).read_by(self, Some(participant))
    }

    /// The first round that `member` has not got over, if there is one.
    pub(super) fn first_unfinished(&self, member: Member) -> Option<u32> {
        let pool = &self.pools[member.pool];
        let parties = pool.periods.iter().map(|period| &self.parties[period.places[member.index].0 as usize]);
        let mut unfinished = parties.filter(|party| !party.is_over(party.last)).map(|party| party.next);
        unfinished.next().or(Some(pool.periods.last().map_or(1, |period| period.last + 1))
            .filter(|&round| round <= pool.rounds()))
    }
}

impl Records for State {
    fn shortcuts(&self) -> &Shortcuts {
        &self.shortcuts
    }

    fn member(&self, participant: usize, step: usize) -> Option<Member> {
        Some(self.people[participant].stay(step)?.member)
    }

    fn answer(&self, participant: usize, step: usize, slot: usize) -> Option<Datum> {
        let name = &self.variant(participant).steps[step].slots[slot].name;
        self.people[participant].responses_at(step).next_back()?.answers.get(name).cloned()
    }

    fn total(&self, participant: usize, step: usize) -> Rational {
        self.people[participant].stay(step).and_then(|stay| stay.total.clone()).unwrap_or(Rational::ZERO)
    }

    fn place(&self, member: Member, round: u32) -> Option<Place> {
        let periods = &self.pools[member.pool].periods;
        let (group, seat) =
            periods.get(periods.partition_point(|period| period.last < round))?.places[member.index];
        Some(Place { group: group as usize, seat: seat as usize })
    }

    fn sitter(&self, place: Place) -> (Member, Option<usize>) {
        let party = &self.parties[place.group];
        (
            Member { pool: party.pool, index: party.members[place.seat] as usize },
            self.holder(place).participant,
        )
    }

    fn seats(&self, group: usize) -> usize {
        self.parties[group].members.len()
    }

    fn match_of(&self, group: usize, round: u32) -> (u32, u32) {
        let (number, first, _) = self.pool_of(group).match_of(round);
        (number, first)
    }

    fn sat_out(&self, place: Place, round: u32) -> bool {
        self.parties[place.group].mark(round, place.seat).is_some_and(|mark| mark.sat_out)
    }

    fn has_played(&self, place: Place, round: u32) -> bool {
        round < self.parties[place.group].next && !self.sat_out(place, round)
    }

    fn last_played(&self, member: Member) -> Option<u32> {
        let rounds = 1..=self.pools[member.pool].periods.last()?.last;
        rounds
            .rev()
            .find(|&round| self.place(member, round).is_some_and(|place| self.has_played(place, round)))
    }

    fn value(&self, place: Place, round: u32, slot: usize) -> Option<Datum> {
        self.parties[place.group].value(round, place.seat, slot, &self.values).cloned()
    }
}
