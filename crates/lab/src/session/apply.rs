//! How each fact changes the state.

use std::num::NonZeroU32;
use std::sync::Arc;

use saddlepoint::Rational;
use saddlepoint::document::count;

use super::facts::{Ending, Fact, Fields, Holder, Millis, Position, Source, Turn};
use super::party::{Open, Party, Period, Pool};
use super::person::{Person, Response, Stay};
use super::state::{Event, State};
use crate::study::{Member, Origin, Place, Records};

fn is_counted(position: Position) -> bool {
    position.ending().is_none_or(|ending| ending == Ending::Completed)
}

fn numbered(participant: Option<usize>) -> Option<NonZeroU32> {
    participant.and_then(|participant| NonZeroU32::new(participant as u32 + 1))
}

impl State {
    pub(crate) fn apply(&mut self, time: Millis, fact: &Fact) {
        if let Some((name, participant, detail)) = self.event(fact) {
            self.events.push(Event { time, name: name.to_owned(), participant, detail });
        }
        match *fact {
            Fact::Joined { ref label, token, ref kept } => {
                self.tokens.insert(token, self.people.len());
                self.labels.extend(label.clone().map(|label| (label, self.people.len())));
                self.people.push(Person::new(label.clone(), kept.clone(), token, time));
            }
            Fact::Admitted { participant, token, revokes } => {
                let own = &mut self.people[participant].tokens;
                own.extract_if(.., |_| revokes).for_each(|old| _ = self.tokens.remove(&old));
                own.push(token);
                self.tokens.insert(token, participant);
                self.touched.insert(participant);
            }
            Fact::Assigned { participant, treatment } => {
                (self.people[participant].treatment, self.people[participant].needs_pool) =
                    (Some(treatment), true);
                self.arms[treatment].people += 1;
                self.arms[treatment].unpooled += 1;
            }
            Fact::Moved { participant, to, seconds } => self.moved(time, participant, to, seconds),
            Fact::Continued { participant } => self.people[participant].mark_answered(None),
            Fact::Answered { participant, step, ref answers, source, ref wrong } => {
                let person = &mut self.people[participant];
                if source == Source::Human {
                    person.mark_answered(Some(Turn(0, person.responses.len() as u32)));
                }
                person.responses.push(Response {
                    step,
                    answers: answers.clone(),
                    source,
                    wrong: wrong.clone(),
                    time,
                });
                // The next attempt is a screen of its own, on the same clock.
                if !wrong.is_empty() {
                    self.refresh(participant);
                    self.people[participant].screen = self.people[participant].version;
                }
            }
            Fact::TimedOut { participant } => {
                self.set_deadline(participant, None);
                let takes_answer = !self.moves_at(participant).is_empty();
                let person = &mut self.people[participant];
                (person.timeouts, person.is_late) =
                    (person.timeouts + u32::from(takes_answer), person.is_late || takes_answer);
            }
            Fact::Pooled { step, variant, ref members, ref sizes, ref lengths, source } => {
                let ends = lengths
                    .iter()
                    .scan(0, |end, length| Some(std::mem::replace(end, *end + length) + length))
                    .collect();
                let (members, sizes, periods) = (members.clone(), sizes.clone(), Vec::new());
                let pool = Pool {
                    step,
                    variant,
                    members,
                    sizes,
                    ends,
                    periods,
                    players: 0,
                    stand_ins: 0,
                    gone: 0,
                    has_failed: false,
                };
                self.heirs.extend(source.map(|source| ((step, source), self.pools.len())));
                self.pools.push_mut(pool).recount();
                let pool = self.pools.len() - 1;
                (0..self.pools[pool].members.len()).for_each(|index| self.take_place(Member { pool, index }));
            }
            Fact::Seated { pool, rounds, ref groups } => {
                let (slots, first) = (self.step_of(&self.pools[pool]).slots.len(), self.parties.len());
                let mut places = vec![(0, 0); self.pools[pool].members.len()];
                for members in groups {
                    (0..)
                        .zip(members)
                        .for_each(|(seat, &member)| places[member] = (self.parties.len() as u32, seat));
                    self.parties.push(Party::new(pool, members, rounds, slots));
                }
                self.pools[pool].periods.push(Period {
                    last: rounds.1,
                    groups: first..self.parties.len(),
                    places,
                });
            }
            Fact::Staged { group, turn: Turn(_, stage), ref moves, ref values } => {
                if stage == 0 {
                    self.parties[group].add_round();
                }
                let awaited = (0..moves.len()).filter(|&seat| moves[seat] != 0).collect();
                self.parties[group].open = Some(Box::new(Open { stage, moves: moves.clone(), awaited }));
                values
                    .iter()
                    .enumerate()
                    .for_each(|(seat, values)| self.record(Place { group, seat }, values));
            }
            Fact::Chose { group, seat, turn, ref answers, source } => {
                self.chose(time, Place { group, seat }, turn, answers, source)
            }
            Fact::SatOut { group, seat } => {
                self.parties[group].mark_mut(seat).sat_out = true;
                self.parties[group].open.iter_mut().for_each(|open| _ = open.awaited.remove(&seat));
            }
            Fact::Settled { group, round, ref values } => self.settled(group, round, values),
            Fact::Voided { group } => (self.parties[group].is_void, self.parties[group].open) = (true, None),
            Fact::Handed { pool, member, ref holder, is_told } => {
                self.handed(Member { pool, index: member }, holder, is_told)
            }
            Fact::Selected { participant, step, rounds } => {
                let points = self.earnings(participant, step, rounds).map(|(_, payoff)| payoff).sum();
                if let Some(stay) = self.people[participant].stays.iter_mut().find(|stay| stay.step == step) {
                    stay.selected = Some((rounds, points));
                }
                self.refresh(participant);
            }
            Fact::Adjusted { participant, ref amount, ref reason } => {
                self.people[participant].adjustments.push((amount.0.clone(), reason.clone()));
                self.refresh_where(Some(participant), |person| person.ending().is_some());
            }
            Fact::Failed { step, group, ref reason } => {
                group.into_iter().for_each(|group| self.pools[self.parties[group].pool].has_failed = true);
                let whose = group.map(|group| format!(", group {}", group + 1)).unwrap_or_default();
                self.failures
                    .push(format!("step {}{whose}: {reason}", self.study().variants[0].steps[step].name));
            }
            Fact::Controlled { ref name, .. } => self.gives_bots |= name == super::controls::CLOSE_WITH_BOTS,
            Fact::Messaged { participant, ref text } => {
                *participant.map_or(&mut self.message, |participant| &mut self.people[participant].message) =
                    Some(text.clone()).filter(|text| !text.is_empty());
                self.refresh_where(participant, |_| true);
            }
            Fact::Extended { participant, seconds } => {
                for participant in participant.map_or(0..self.people.len(), |one| one..one + 1) {
                    self.set_deadline(
                        participant,
                        self.people[participant]
                            .deadline
                            .map(|deadline| deadline + 1000 * i64::from(seconds)),
                    );
                }
                self.refresh_where(participant, |person| person.deadline.is_some());
            }
            Fact::Released { step } => _ = self.released.insert(step),
            Fact::Paused | Fact::Resumed => {
                self.stopped += self.paused_at.map_or(0, |since| time - since);
                self.paused_at = (*fact == Fact::Paused).then_some(time);
                self.refresh_where(None, |person| person.ending().is_none());
            }
            Fact::Downtime { millis } => {
                self.stopped += millis;
                self.refresh_where(None, |person| person.deadline.is_some());
            }
            Fact::Closed => self.is_closed = true,
            Fact::Over => (self.is_closed, self.is_over) = (true, true),
        }
    }

    /// What the table `events` says of a fact that is about to be applied.
    fn event<'a>(&self, fact: &'a Fact) -> Option<(&'a str, Option<usize>, String)> {
        let name = |step: usize| self.study().variants[0].steps[step].name.as_str();
        Some(match *fact {
            Fact::Joined { .. } => ("joined", Some(self.people.len()), String::new()),
            Fact::Admitted { participant, revokes: false, .. } => {
                ("rejoined", Some(participant), String::new())
            }
            Fact::Assigned { participant, treatment } => {
                ("assigned", Some(participant), self.study().treatments()[treatment].clone())
            }
            Fact::Moved { participant, to: Position::Ended(ending), .. } => {
                ("ended", Some(participant), ending.name().to_owned())
            }
            Fact::TimedOut { participant } => {
                let position = self.people[participant].position();
                let round = position.round().map(|round| format!(", round {round}")).unwrap_or_default();
                (
                    "timed_out",
                    Some(participant),
                    format!("step {}{round}, {}", name(position.step()?), position.activity()),
                )
            }
            Fact::Pooled { step, ref members, .. } => (
                "pool_formed",
                None,
                format!(
                    "pool {} in step {}, of {}",
                    self.pools.len() + 1,
                    name(step),
                    count(members.len(), "seat")
                ),
            ),
            Fact::Voided { group } => {
                ("void", None, format!("group {}, from round {}", group + 1, self.parties[group].next))
            }
            Fact::SatOut { group, seat } => (
                "sat_out",
                self.holder(Place { group, seat }).participant,
                format!("group {}, round {}", group + 1, self.parties[group].next),
            ),
            Fact::Handed { pool, ref holder, .. } => {
                let event = if holder.is_gone {
                    "seat_left_empty"
                } else {
                    holder.bot.as_ref().map_or("seat_taken", |_| "seat_to_bot")
                };
                (event, holder.participant, format!("pool {}", pool + 1))
            }
            Fact::Selected { participant, step, rounds: (first, last) } => {
                ("rounds_paid", Some(participant), format!("step {}, rounds {first} to {last}", name(step)))
            }
            Fact::Failed { step, ref reason, .. } => {
                ("formula_failed", None, format!("step {}: {reason}", name(step)))
            }
            Fact::Controlled { ref name, participant, ref detail } => (name, participant, detail.clone()),
            Fact::Downtime { millis } => {
                ("downtime", None, format!("{}.{:03} s", millis / 1000, millis % 1000))
            }
            _ => return None,
        })
    }

    /// Gives them a new version of the same screen.
    fn refresh(&mut self, participant: usize) {
        self.people[participant].version += 1;
        self.touched.insert(participant);
    }

    /// Refreshes one participant or all, as far as they are `concerned`.
    fn refresh_where(&mut self, one: Option<usize>, is_concerned: fn(&Person) -> bool) {
        for participant in one.map_or(0..self.people.len(), |one| one..one + 1) {
            if is_concerned(&self.people[participant]) {
                self.refresh(participant);
            }
        }
    }

    fn set_deadline(&mut self, participant: usize, deadline: Option<Millis>) {
        if let Some(old) = std::mem::replace(&mut self.people[participant].deadline, deadline) {
            self.deadlines.remove(&(old, participant));
        }
        self.deadlines.extend(deadline.map(|deadline| (deadline, participant)));
    }

    fn stop_needing_pool(&mut self, participant: usize) {
        let arm = self.arm(participant);
        self.arms[arm].unpooled -= usize::from(std::mem::take(&mut self.people[participant].needs_pool));
    }

    fn moved(&mut self, time: Millis, participant: usize, to: Position, seconds: Option<u32>) {
        let (arm, clock, from) =
            (self.arm(participant), self.clock(time), self.people[participant].position());
        if let Position::Lobby(step) = from
            && let Some(waiting) = self.lobbies.get_mut(&(step, arm))
            && waiting.remove(&(self.people[participant].since, participant))
            && waiting.is_empty()
        {
            self.lobbies.remove(&(step, arm));
        }
        match to {
            Position::Lobby(step) => {
                _ = self.lobbies.entry((step, arm)).or_default().insert((clock, participant))
            }
            Position::Page(step) => self.people[participant].pages.push(step as u8),
            Position::Ended(_) | Position::Paused(_) => self.stop_needing_pool(participant),
            _ => {}
        }
        if self.people[participant].treatment.is_some() {
            self.arms[arm].people =
                self.arms[arm].people + usize::from(is_counted(to)) - usize::from(is_counted(from));
        }
        self.set_deadline(participant, seconds.map(|seconds| clock + 1000 * i64::from(seconds)));
        self.refresh(participant);
        let person = &mut self.people[participant];
        (person.at, person.screen, person.since) = (Some(to), person.version, clock);
        person.ended = to.ending().map(|_| person.ended.unwrap_or(time));
    }

    /// Gives the person who plays `member` their stay there, unless they come back to it.
    fn take_place(&mut self, member: Member) {
        let pool = &self.pools[member.pool];
        let Some((participant, step)) = pool.members[member.index].player().map(|player| (player, pool.step))
        else {
            return;
        };
        let person = &mut self.people[participant];
        person.misses = 0;
        if person.stay(step).is_none() {
            person.stays.push(Stay { step, member, total: None, selected: None });
        }
        person.stays.iter_mut().filter(|stay| stay.step == step).for_each(|stay| stay.selected = None);
        self.stop_needing_pool(participant);
    }

    fn handed(&mut self, member: Member, holder: &Holder, is_told: bool) {
        let pool = &mut self.pools[member.pool];
        let before = std::mem::replace(&mut pool.members[member.index], holder.clone());
        pool.recount();
        self.take_place(member);
        let groups =
            self.pools[member.pool].periods.iter().map(|period| period.places[member.index].0 as usize);
        let state = &*self;
        let present = |group| {
            let is_here = move |player: &usize| {
                state.current_place(*player).is_some_and(|(place, _)| place.group == group)
            };
            state.players(group).map(|(_, player)| player).filter(is_here)
        };
        let told = Vec::from_iter(
            groups.filter(|_| is_told && before.has_stand_in() != holder.has_stand_in()).flat_map(present),
        );
        told.into_iter().for_each(|participant| self.refresh(participant));
    }

    fn record(&mut self, Place { group, seat }: Place, values: &Fields) {
        let (study, pool) = (Arc::clone(&self.setup.study), self.pool_of(group));
        let step = &study.variants[pool.variant].steps[pool.step];
        for (slot, value) in values.0.iter().filter_map(|(name, value)| Some((step.slot(name)?, value))) {
            self.parties[group].set(seat, slot, value, &mut self.values);
        }
    }

    fn chose(&mut self, time: Millis, place: Place, turn: Turn, answers: &Fields, source: Source) {
        self.record(place, answers);
        let (chooser, clock) =
            (self.holder(place).participant.filter(|_| source != Source::Bot), self.clock(time));
        let party = &mut self.parties[place.group];
        party.open.iter_mut().for_each(|open| _ = open.awaited.remove(&place.seat));
        let mark = party.mark_mut(place.seat);
        (mark.participant, mark.source) =
            (numbered(chooser).or(mark.participant), mark.source.max(Some(source)));
        match (chooser.map(|participant| &mut self.people[participant]), source) {
            (Some(person), Source::Human) => {
                mark.millis =
                    mark.millis.saturating_add((clock - person.since).clamp(0, u32::MAX.into()) as u32);
                mark.own_stages |= 1 << turn.1;
                person.misses = 0;
                person.mark_answered(Some(turn));
            }
            (Some(person), Source::Timeout) => person.misses += 1,
            _ => {}
        }
    }

    fn settled(&mut self, group: usize, round: u32, values: &[Fields]) {
        let pool = self.pool_of(group);
        let (step, payoff) = (pool.step, self.step_of(pool).slot_of(Origin::Payoff));
        for (seat, values) in values.iter().enumerate() {
            let place = Place { group, seat };
            self.record(place, values);
            let player = numbered(self.holder(place).player());
            let mark = self.parties[group].mark_mut(seat);
            // A seat with no move to make is the person's who has it now.
            mark.participant = if mark.source.is_none() { player } else { mark.participant };
            let earner = mark.earner();
            let paid = payoff.and_then(|slot| self.value(place, round, slot));
            if let Some((earner, paid)) = earner.zip(paid.as_ref().and_then(|paid| paid.as_number())) {
                for stay in self.people[earner].stays.iter_mut().filter(|stay| stay.step == step) {
                    stay.total = Some(stay.total.take().unwrap_or(Rational::ZERO) + paid);
                }
                self.refresh_where(Some(earner), |person| person.ending().is_some());
            }
        }
        (self.parties[group].next, self.parties[group].open) = (round + 1, None);
    }
}
