//! Makes this machine's Turns, and exchanges them with the other members.

use kineo_core::serial::digest::digest;

use super::Party;
use super::member::Member;
use crate::PeerId;
use crate::clock::Clock;
use crate::exchange::{Packed, Report};
use crate::session::contacts::Contacts;
use crate::session::wire::{MemberId, Play, Turn};

impl Party {
    fn tag(&self, me: MemberId, other: &Member) -> u16 {
        digest(&(self.id, me.min(other.first), me.max(other.first))).map_or(0, |it| it.hash as u16)
    }

    /// What a member is to be sent.
    pub fn play_for(&self, peer: PeerId) -> Option<Play> {
        let other = self.others().find(|it| it.peer() == peer)?;
        Some(Play {
            tag: self.tag(self.me?, other),
            head: self.head.map(|head| (head, other.lead.ours(head))),
            check: self.checks.latest(),
            inputs: other.link.as_ref()?.outgoing(),
        })
    }

    /// `None` if it is garbled.
    pub fn take_play(&mut self, peer: PeerId, play: Play, clock: Clock) -> Option<()> {
        let tag =
            self.me.zip(self.others().find(|it| it.peer() == peer)).map(|it| self.tag(it.0, it.1));
        let head = self.head;
        let Some(other) = self.other_mut(peer).filter(|_| tag == Some(play.tag)) else {
            return Some(());
        };
        other.link.as_mut()?.receive(play.inputs)?;
        other.heard = Ok(clock.now);
        if other.checks.len() < 8 * clock.window() as usize && play.check.0 > other.agreed {
            other.checks.insert(play.check.0, play.check.1);
        }
        match (play.head, head) {
            (Some(theirs), Some(head)) => other.lead.hear(theirs, head),
            (theirs, _) => other.lead.heard = other.lead.heard.max(theirs),
        }
        Some(())
    }

    /// The first step for which this machine lacks a member's Turn.
    pub(super) fn received(&self, member: &Member) -> u64 {
        match &member.link {
            Some(link) => link.received(),
            None if member.end.is_some() || Some(member.first) == self.me => u64::MAX,
            None => member.known(self.complete),
        }
    }

    /// The first step for which no Turn may be made yet.
    fn horizon(&self, clock: Clock) -> u64 {
        let fed = self.source.map_or(u64::MAX, |_| self.complete);
        let known = self.members.iter().map(|it| self.received(it)).fold(fed, u64::min);
        known.saturating_add(clock.window()).min(self.checks.confirmed + 4 * clock.window())
    }

    /// A newcomer starts when the others have come to its first step.
    fn start_if_due(&mut self, me: MemberId, contacts: &Contacts, clock: Clock) {
        let lag = |peer| contacts.get(peer).and_then(|it| it.round_trip).unwrap_or(0.0) as u64 / 2;
        let heads =
            self.others().filter_map(|it| Some(it.lead.heard?.0.saturating_add(lag(it.peer()))));
        let now = heads.max().unwrap_or(0).max(self.complete);
        if now >= me && self.horizon(clock) > me {
            self.head = Some(me);
            self.pace.owed = (now - me).min(clock.window()) as i64;
        }
    }

    pub(super) fn make_turns(&mut self, report: &Report, contacts: &Contacts, clock: Clock) {
        if let (Some(me), None) = (self.me, self.head) {
            self.start_if_due(me, contacts, clock);
        }
        if self.head.is_none() {
            return self.backlog.clear();
        }
        let round_trips = self.others().filter_map(|it| contacts.get(it.peer())?.round_trip);
        let round_trip = round_trips.fold(0.0, f32::max);
        self.pace.choose_delay(report.input_delay, round_trip, clock);
        let live = self.members.iter_mut().filter(|it| it.is_live());
        self.pace.measure(live.map(|it| &mut it.lead), round_trip, clock);

        let room = self.head.map_or(0, |head| self.horizon(clock).saturating_sub(head));
        let change = self.pace.change(clock);
        if room == 0 || change < 0 {
            self.waits_since.get_or_insert(clock.now);
            self.pace.owed = (self.pace.owed + 1).min(0);
        } else {
            self.waits_since = None;
            if let Some(spare) =
                (change > 0 && room > 1).then(|| self.backlog.spare(clock)).flatten()
            {
                self.pace.owed -= 1;
                self.make_turn(spare, report, contacts);
            }
            if let Some(controls) = self.backlog.take() {
                self.make_turn(controls, report, contacts);
            }
        }
        self.backlog.thin(clock);
    }

    fn make_turn(&mut self, controls: Packed, report: &Report, contacts: &Contacts) {
        let Some(step) = self.head else { return };
        // Until its feed is over, a newcomer goes when its leader does, and would lose presses. So its
        // players enter only then.
        let controls = if self.source.is_some() { Packed::default() } else { controls };
        let turn = Turn { controls, admits: self.next_guest(step, report.rules.seats, contacts) };
        for member in &mut self.members {
            if Some(member.first) == self.me {
                member.turns.insert(step, turn.clone());
            } else if let Some(link) = member.link.as_mut().filter(|it| it.start <= step) {
                member.turns.extend(link.advance(&turn));
            }
        }
        self.head = Some(step + 1);
    }
}
