//! Forms pools of those who wait and are connected, and draws their groups.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::SliceRandom;

use saddlepoint::document::count;

use super::facts::{Bot, Ending, Fact, Holder, Position};
use super::state::Lobby;
use super::{Presence, Purpose, State, World, course, seats, stream};
use crate::LabError;
use crate::study::{Grouping, Lengths, Matching, Play, Records, Size};

/// Random stopping never takes a step past this many rounds, and one for each later match.
const MOST_ROUNDS: u32 = 50_000;

/// They are the same in every pool.
fn lengths(state: &State, step: usize, play: &Play) -> Vec<u32> {
    let &Lengths::Stopping { matches, rounds, ref chance, most } = &play.lengths else {
        return if let Lengths::Fixed(lengths) = &play.lengths { lengths.clone() } else { Vec::new() };
    };
    let mut left = MOST_ROUNDS;
    let length = |number| {
        let mut random = stream(state.setup.seed, Purpose::Length, step, number);
        let length =
            (rounds..most).find(|_| !random.random_bool(chance.to_f64())).unwrap_or(most).min(left).max(1);
        left = left.saturating_sub(length);
        length
    };
    (1..=matches).map(length).collect()
}

fn is_studys_own(holder: &Holder) -> bool {
    holder.bot.as_ref().is_some_and(|bot| !bot.stands_in)
}

/// Pool number `pool`, of `people`. Its groups have `sizes` of them each beside the step's own bots.
fn pooled(
    state: &State,
    (step, variant): Lobby,
    mut people: Vec<Holder>,
    sizes: &[usize],
    pool: usize,
) -> Fact {
    let play = state.study().play(variant, step);
    let (grouping, mut random) = (&play.grouping, stream(state.setup.seed, Purpose::Roles, pool, 0));
    let bot = |name: &String| Holder {
        participant: None,
        bot: Some(Bot { name: Some(name.clone()), stands_in: false }),
        is_gone: false,
    };
    // Bots have the same seats in every group, so that a redraw leaves each group its own.
    let mut order = Vec::from_iter(0..grouping.seats.len());
    if !order.is_empty() {
        people.shuffle(&mut random);
        order.shuffle(&mut random);
    }
    let (mut people, mut members) = (people.into_iter(), Vec::new());
    for &size in sizes {
        let group = Vec::from_iter(people.by_ref().take(size).chain(grouping.bots.iter().map(bot)));
        members.extend((0..group.len()).map(|seat| group[order.get(seat).copied().unwrap_or(seat)].clone()));
    }
    let sizes = sizes.iter().map(|size| size + grouping.bots.len()).collect();
    Fact::Pooled { step, variant, members, sizes, lengths: lengths(state, step, play), source: None }
}

/// The pool that `groups_from` makes of theirs in the earlier step, if they are its first to arrive.
pub(super) fn inherit(state: &State, participant: usize, step: usize) -> Option<Fact> {
    let (variant, play) = (state.arm(participant), state.study().play(state.arm(participant), step));
    let source = state.member(participant, play.grouping.groups_from?)?.pool;
    let (earlier, mut members, mut sizes) = (&state.pools[source], Vec::new(), Vec::new());
    let mut random = stream(state.setup.seed, Purpose::Roles, state.pools.len(), 0);
    for party in earlier
        .periods
        .last()
        .filter(|_| !state.heirs.contains_key(&(step, source)))?
        .groups
        .clone()
        .map(|group| &state.parties[group])
    {
        let mut group =
            Vec::from_iter(party.members.iter().map(|&member| earlier.members[member as usize].clone()));
        let before = &state.play_of(earlier).grouping;
        if !play.grouping.roles.is_empty()
            && (&play.grouping.roles, &play.grouping.seats) != (&before.roles, &before.seats)
        {
            group.shuffle(&mut random);
        }
        sizes.push(group.len());
        members.extend(group);
    }
    for holder in &mut members {
        // One who has ended or gone past this step will not come.
        let will_come = |&player: &usize| {
            let person = &state.people[player];
            player == participant
                || person.position().step().is_some_and(|at| at <= step) && person.stay(step).is_none()
        };
        if let Some(player) = holder.player().filter(|player| !will_come(player)) {
            *holder = seats::vacant(state, player, None);
        }
    }
    Some(Fact::Pooled {
        step,
        variant,
        members,
        sizes,
        lengths: lengths(state, step, play),
        source: Some(source),
    })
}

/// Draws the groups of the round that `participant` has come to.
pub(super) fn redraw(state: &State, participant: usize) -> Vec<Fact> {
    let position = state.people[participant].position();
    let Some((member, round)) =
        position.step().and_then(|step| state.member(participant, step)).zip(position.round())
    else {
        return Vec::new();
    };
    let (pool, period) = (&state.pools[member.pool], state.pools[member.pool].periods.len());
    let (grouping, mut order) = (&state.play_of(pool).grouping, Vec::from_iter(0..pool.members.len()));
    let seats = pool.sizes.iter().flat_map(|&size| 0..size).zip(&pool.members).enumerate();
    match grouping.matching {
        Matching::Partner => {}
        Matching::Stranger => {
            let (mut classes, mut random) = (
                BTreeMap::<_, Vec<usize>>::new(),
                stream(state.setup.seed, Purpose::Redraw, member.pool, round),
            );
            seats
                .filter(|(_, (_, holder))| !is_studys_own(holder))
                .for_each(|(place, (seat, _))| classes.entry(grouping.class(seat)).or_default().push(place));
            for places in classes.into_values() {
                let mut drawn = places.clone();
                drawn.shuffle(&mut random);
                places.into_iter().zip(drawn).for_each(|(place, drawn)| order[place] = drawn);
            }
        }
        Matching::PerfectStranger => {
            let people = Vec::from_iter(
                seats.filter(|(_, (_, holder))| !is_studys_own(holder)).map(|(place, _)| place),
            );
            let design = grouping.design(pool.sizes.len()).expect("a pool is formed only if it has a design");
            let drawn = design.order(pool.sizes.len(), grouping.people(), period);
            people.iter().zip(drawn).for_each(|(&place, drawn)| order[place] = people[drawn]);
        }
    }
    let last = match (grouping.matching, pool.ends.len()) {
        (Matching::Partner, _) => pool.rounds(),
        (_, 1) => round,
        _ => pool.match_of(round).2,
    };
    let mut order = order.into_iter();
    let groups = pool.sizes.iter().map(|&size| order.by_ref().take(size).collect()).collect();
    vec![Fact::Seated { pool: member.pool, rounds: (round, last), groups }]
}

fn grouping(state: &State, (step, variant): Lobby) -> &Grouping {
    &state.study().play(variant, step).grouping
}

/// Those who wait in `lobby` and are connected, from the first to come.
fn present(state: &State, lobby: Lobby, world: World<'_>) -> Vec<usize> {
    let waiting = state.lobbies.get(&lobby).into_iter().flatten().map(|&(_, participant)| participant);
    waiting
        .filter(|&participant| state.setup.is_test || (world.presence)(participant) == Presence::Connected)
        .collect()
}

/// Adds as many pools as `people` make. Fails if one would be of perfect strangers that cannot be kept apart.
fn add_pools(
    state: &State,
    lobby: Lobby,
    people: Vec<Holder>,
    facts: &mut Vec<Fact>,
) -> Result<(), LabError> {
    let (grouping, mut number) = (
        grouping(state, lobby),
        state.pools.len() + facts.iter().filter(|fact| matches!(fact, Fact::Pooled { .. })).count(),
    );
    let (pools, mut people) = (grouping.pools(people.len()), people.into_iter());
    for sizes in pools {
        if grouping.matching == Matching::PerfectStranger && grouping.design(sizes.len()).is_none() {
            let (found, least) = (count(sizes.len(), "group"), grouping.least_pool());
            return Err(LabError::Conflict(format!(
                "no way was found to keep the people of {found} from meeting twice; {least} people would do, or give them bots"
            )));
        }
        facts.push(pooled(state, lobby, people.by_ref().take(sizes.iter().sum()).collect(), &sizes, number));
        number += 1;
    }
    Ok(())
}

/// Starts every step that waits for the experimenter, with those who are there.
pub(super) fn start(state: &State, world: World<'_>) -> Result<Vec<Fact>, LabError> {
    let (mut facts, mut needed) = (Vec::new(), None);
    for &lobby in state.lobbies.keys().filter(|&&lobby| grouping(state, lobby).starts_together) {
        let mut people = present(state, lobby, world);
        let placed: usize = grouping(state, lobby).pools(people.len()).iter().flatten().sum();
        // Whoever came last is left over.
        people[..placed].shuffle(&mut stream(
            state.setup.seed,
            Purpose::Sharing,
            state.pools.len(),
            lobby.1 as u32,
        ));
        add_pools(state, lobby, people.into_iter().map(Holder::person).collect(), &mut facts)?;
        needed = Some(grouping(state, lobby).least_pool());
    }
    match needed {
        _ if !facts.is_empty() => Ok(facts),
        Some(needed) => Err(LabError::Conflict(format!(
            "it takes {needed} people who wait and are connected; wait for more, or give them bots"
        ))),
        None => Err(LabError::Conflict("nobody is waiting for a start".to_owned())),
    }
}

/// One pool of `people`, with `bot` in the places that are left.
fn filled(state: &State, lobby: Lobby, mut people: Vec<usize>, bot: &Bot) -> Vec<Fact> {
    let grouping = grouping(state, lobby);
    let takes_all = |count: &usize| {
        let pools = grouping.pools(*count);
        let has_design = |sizes: &Vec<usize>| {
            grouping.matching != Matching::PerfectStranger || grouping.design(sizes.len()).is_some()
        };
        pools.iter().flatten().sum::<usize>() == *count && pools.iter().all(has_design)
    };
    let is_open = grouping.pool.is_none()
        && (grouping.matching != Matching::Partner || !matches!(grouping.size, Size::Fixed(_)));
    people.truncate(if is_open { usize::MAX } else { grouping.least_pool() });
    let count = (people.len().max(grouping.least_pool())..).find(takes_all).unwrap_or(0);
    let bots = std::iter::repeat(Holder { participant: None, bot: Some(bot.clone()), is_gone: false });
    let mut facts = Vec::new();
    let added = add_pools(
        state,
        lobby,
        people.into_iter().map(Holder::person).chain(bots).take(count).collect(),
        &mut facts,
    );
    added.map_or(Vec::new(), |()| facts)
}

/// Starts someone who waits, with those who wait beside them and with bots.
pub(super) fn with_bots(
    state: &State,
    participant: usize,
    step: usize,
    bot: &Bot,
    world: World<'_>,
) -> Vec<Fact> {
    let lobby = (step, state.arm(participant));
    let others = present(state, lobby, world).into_iter().filter(|&other| other != participant);
    filled(state, lobby, [participant].into_iter().chain(others).collect(), bot)
}

/// Whether `participant` has still to be put in a pool at `lobby`.
pub(super) fn is_bound_for(state: &State, participant: usize, (step, variant): Lobby) -> bool {
    let person = &state.people[participant];
    let is_before = match person.position() {
        Position::Paused(_) | Position::Ended(_) => false,
        position => {
            [Position::Lobby(step), Position::Held(step)].contains(&position) || position.step() < Some(step)
        }
    };
    is_before
        && person.stay(step).is_none()
        && (step < state.study().assigned_at || person.treatment.is_none_or(|own| own == variant))
}

pub(super) fn sweep(state: &State, world: World<'_>) -> Vec<Fact> {
    let mut facts = Vec::new();
    for (&lobby, waiting) in state.lobbies.iter().filter(|_| state.paused_at.is_none()) {
        let (grouping, needed) = (grouping(state, lobby), grouping(state, lobby).least_pool());
        if !grouping.starts_together && waiting.len() >= needed {
            let people = present(state, lobby, world).into_iter().map(Holder::person).collect();
            add_pools(state, lobby, people, &mut facts).expect("`check` has found the design of a pool");
        }
        if !facts.is_empty() || !state.is_closed {
            continue;
        }
        // Whoever has played counts even while away, since the room's network may have failed for a moment.
        let may_come = |&other: &usize| {
            is_bound_for(state, other, lobby)
                && (state.setup.is_test
                    || !state.people[other].stays.is_empty()
                    || (world.presence)(other) != Presence::Away)
        };
        let coming =
            Vec::from_iter((0..state.people.len()).rev().filter(may_come).take(if state.setup.is_test {
                waiting.len() + 1
            } else {
                needed
            }));
        if state.setup.is_test && coming.len() == waiting.len() {
            return filled(state, lobby, present(state, lobby, world), &Bot::STAND_IN);
        }
        if state.gives_bots {
            // Those who are still on their way should share a group with those who wait.
            let has_come = |&other: &usize| state.people[other].position() == Position::Lobby(lobby.0);
            let people = present(state, lobby, world);
            if coming.len() < needed && coming.iter().all(has_come) && !people.is_empty() {
                facts = filled(state, lobby, people, &Bot::STAND_IN);
            }
            continue;
        }
        let is_stranded = |&participant: &usize| {
            coming.len() < needed && coming.len() + usize::from(!coming.contains(&participant)) < needed
        };
        let stranded = waiting
            .iter()
            .map(|&(_, participant)| participant)
            .filter(is_stranded)
            .filter(|_| !state.setup.is_test);
        facts.extend(stranded.map(|participant| course::ended(participant, Ending::Unmatched)));
    }
    facts
}
