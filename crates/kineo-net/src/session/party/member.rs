//! One machine that gives a Turn to each step of a Party, from its first step to its last.

use std::collections::BTreeMap;

use super::link::Link;
use super::pace::Lead;
use crate::clock::{Clock, Tick};
use crate::exchange::{Entry, Packed};
use crate::session::wire::{Guest, LONGEST_NAME, MemberId, Turn};
use crate::{PeerId, plain_text};

/// For so many steps, seats are kept for a newcomer's players who have yet to enter.
const KEPT_SEATS: u64 = 600;

pub struct Member {
    pub first: MemberId,
    /// The step after its last, once all have agreed on it.
    pub end: Option<u64>,
    pub guest: Guest,
    /// Those that are certain, by step.
    pub turns: BTreeMap<u64, Turn>,
    /// While both it and this machine are members, and it is not given up on.
    pub link: Option<Link>,
    pub is_given_up: bool,
    /// When its Link last had a packet. Before that, when the first is due.
    pub heard: Result<Tick, Tick>,
    pub lead: Lead,
    /// How many steps it has been seen to agree on.
    pub agreed: u64,
    /// Its checksums that have yet to be compared, by their counts of steps.
    pub checks: BTreeMap<u64, u32>,
    /// Whether `checks` has had one for every step, as after a desync.
    pub has_told_all: bool,
    /// How many members this machine had given up on when it last told this one.
    pub told: usize,
}

impl Member {
    pub fn new(first: MemberId, guest: Guest) -> Member {
        Member {
            first,
            end: None,
            guest: Guest { name: plain_text(&guest.name, LONGEST_NAME), ..guest },
            turns: BTreeMap::new(),
            link: None,
            is_given_up: false,
            heard: Err(0),
            lead: Lead::default(),
            agreed: first,
            checks: BTreeMap::new(),
            has_told_all: false,
            told: 0,
        }
    }

    pub fn peer(&self) -> PeerId {
        self.guest.peer
    }

    pub fn is_live(&self) -> bool {
        !self.is_given_up && self.end.is_none()
    }

    pub fn is_in(&self, step: u64) -> bool {
        self.first <= step && self.end.is_none_or(|end| step < end)
    }

    /// Starts to exchange Turns with it. `me` is this machine's first step.
    pub fn connect(&mut self, me: MemberId, clock: Clock) {
        self.link = Some(Link::new(self.first.max(me), clock.window()));
        self.heard = Err(clock.now + clock.notice());
    }

    pub fn is_silent(&self, clock: Clock, seconds: f32) -> bool {
        clock.has_passed(self.heard.unwrap_or_else(|due| due), seconds)
    }

    /// The first step, from `from` on, whose Turn is missing.
    pub fn known(&self, from: u64) -> u64 {
        let from = from.max(self.first);
        let there =
            self.turns.range(from..).zip(from..).take_while(|((step, _), next)| *step == next);
        from + there.count() as u64
    }

    /// How many players it has, or is about to bring.
    pub fn players(&self) -> usize {
        let latest = self.turns.last_key_value();
        let count = latest.map_or(0, |(_, turn)| turn.controls.each().count());
        let is_new = latest.is_none_or(|(step, _)| *step < self.first + KEPT_SEATS);
        if is_new && count == 0 { self.guest.players.into() } else { count }
    }

    pub fn entry(&self, step: u64) -> Entry {
        let latest = || self.turns.range(..step).next_back().map(|it| it.1);
        let predicted = || self.link.as_ref().and_then(|it| it.prediction(step)).or_else(latest);
        let turn = self.turns.get(&step).or_else(predicted);
        Entry {
            peer: self.peer(),
            name: (step == self.first).then(|| self.guest.name.clone()),
            controls: turn.map_or_else(Packed::default, |it| it.controls.clone()),
        }
    }
}
