//! One machine's stay in a room, from joining to leaving. The host ticks it once before each step.
//!
//! `contacts` has the other machines, and `wire` what is sent to them. Those that share a Match are a
//! `party`. This file decides which Party the machine belongs to: the first to come founds one, and
//! the others join it. A partition leaves two, and when it heals, the smaller joins the larger.

mod contacts;
mod party;
#[cfg(test)]
mod tests;
mod wire;

use std::cmp::Reverse;

use self::contacts::{Contacts, GARBLED, News};
use self::party::Party;
use self::wire::{LARGEST_MATCH, Message, Standing};
use crate::clock::{Clock, Tick};
use crate::exchange::{Orders, Report, Room, Rules};
use crate::transport::Transport;
use crate::{CAUSES, Peer, PeerId, PeerState, RoomStatus};

/// The seconds that a machine waits for those who came before it, and then plays without them.
const LONGEST_SEARCH: f32 = 15.0;

/// A machine whose Match has parted from its leader's this often gives up.
const MOST_DESYNCS: u32 = 3;

/// What the host is to tell.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// Two Matches differ.
    Desync(String),
    /// A machine has been refused, or has refused this one.
    Refused(String),
    /// A machine in the room cannot be reached.
    Unreachable(PeerId),
    /// The game has not stepped its `Online` for a second.
    Idle,
    /// The session is over.
    Failed(String),
}

/// What a session has cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// The ticks at which this machine took part in a Match with others.
    pub ticks: u64,
    /// Those of them at which it waited for another.
    pub waits: u64,
    /// How often the Match went back.
    pub rollbacks: u64,
    /// The steps that were taken again.
    pub redone: u64,
}

/// See the module.
pub struct Session {
    clock: Clock,
    contacts: Contacts,
    party: Option<Party>,
    /// Since when it has had no Party, while the game's `Online` was stepped.
    searches_since: Tick,
    /// The leader that has been asked for its Match, and when.
    asked: Option<(PeerId, Tick)>,
    may_ask_from: Tick,
    /// The latest, and the tick before whose step it came.
    report: Option<(Report, Tick)>,
    /// Of the last Orders that were given, and that were carried out.
    serials: (u64, u64),
    desyncs: u32,
    failure: Option<String>,
    pings: Vec<(PeerId, f32)>,
    notices: Vec<Notice>,
    tally: Tally,
}

impl Session {
    /// `name` is the player's.
    pub fn new(transport: Box<dyn Transport>, name: &str, hz: u32) -> Session {
        let contacts = Contacts::new(transport, name);
        // A rewound `Online` must not take the Orders of a later session for its own.
        let serial = u64::from(contacts.me) << 32;
        Session {
            clock: Clock { now: 0, hz },
            contacts,
            party: None,
            searches_since: 0,
            asked: None,
            may_ask_from: 0,
            report: None,
            serials: (serial, serial),
            desyncs: 0,
            failure: None,
            pings: Vec::new(),
            notices: Vec::new(),
            tally: Tally::default(),
        }
    }

    /// Notes assets that the game has loaded, with their checksums.
    pub fn add_files(&mut self, files: impl Iterator<Item = (String, Option<u32>)>) {
        self.contacts.add_files(files);
    }

    /// Takes what the game's `Online` says after a step.
    pub fn take_report(&mut self, report: Report) {
        if self.contacts.build.is_empty() {
            let Rules { name, version, controls, seats } = &report.rules;
            self.contacts.build = format!(
                "{name} version {version} for {seats} players (Controls {:04x}, {} steps a second, kineo {}/{})",
                controls & 0xffff,
                self.clock.hz,
                env!("CARGO_PKG_VERSION"),
                wire::VERSION
            );
        }
        let size = report.exported.as_ref().map_or(0, |it| it.1.len());
        if let Some(fault) = report.fault.clone() {
            self.fail(fault);
        } else if size > LARGEST_MATCH {
            self.fail(format!("the Match has {size} bytes, and the most is {LARGEST_MATCH}"));
        } else if report.serial != self.serials.0 {
            // The game has replaced its `Online`, or has been rewound.
            self.leave_party();
        } else if let Some(party) = self.party.as_mut().filter(|_| self.serials.1 != report.serial)
        {
            party.acknowledge(&report, &mut self.contacts, self.clock);
            self.serials.1 = report.serial;
        }
        self.report = Some((Report { exported: None, ..report }, self.clock.now));
    }

    /// Does all that is due before a step, and gives what its Input is to have.
    pub fn tick(&mut self) -> (Room, Option<Orders>) {
        let is_new = self.report.as_ref().is_some_and(|it| it.1 == self.clock.now);
        self.clock.now += 1;
        if self.clock.now == self.report.as_ref().map_or(0, |it| it.1) + self.clock.ticks(1.0) + 1 {
            self.notices.push(Notice::Idle);
        }
        let Some((report, reported)) = self.report.take_if(|_| self.failure.is_none()) else {
            return (self.room(), None);
        };
        self.contacts.receive(self.clock).into_iter().for_each(|news| self.hear(news));
        if !is_new && self.clock.has_passed(reported, 1.0) {
            self.leave_party();
            (self.searches_since, self.asked) = (self.clock.now, None);
        } else if is_new && self.failure.is_none() {
            self.choose_party(report.step);
        }
        let orders = self.run_party(&report, is_new);
        self.report = Some((report, reported));
        let standing = self.party.as_ref().map_or_else(Standing::default, Party::standing);
        self.contacts.flush(self.clock, standing, |peer| self.party.as_ref()?.play_for(peer));
        (self.room(), orders)
    }

    /// What has happened since the last call.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// Its cost so far.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    fn run_party(&mut self, report: &Report, is_new: bool) -> Option<Orders> {
        let (party, clock) = (self.party.as_mut()?, self.clock);
        party.tick(report, is_new, &mut self.contacts, clock);
        self.notices.extend(party.checks.reports.drain(..).map(Notice::Desync));
        self.desyncs += u32::from(party.checks.is_astray);
        if self.desyncs >= MOST_DESYNCS {
            self.fail(format!("the Match keeps parting from the room's. {CAUSES}"));
            return None;
        }
        if party.checks.is_astray || party.is_orphaned(&self.contacts, clock) {
            self.leave_party();
            return None;
        }
        self.serials.0 += 1;
        let orders = party.orders(self.serials, clock);
        if party.is_playing() && self.contacts.greeted().any(|(peer, _)| party.has_member(peer)) {
            self.tally.ticks += 1;
            self.tally.waits += u64::from(party.is_waiting());
            self.tally.rollbacks += u64::from(orders.redone > 0);
            self.tally.redone += orders.redone as u64;
        }
        Some(orders)
    }

    fn leave_party(&mut self) {
        if let Some(party) = self.party.take() {
            party.leave(&mut self.contacts);
            self.searches_since = self.clock.now;
        }
    }

    fn fail(&mut self, reason: String) {
        self.leave_party();
        if self.failure.is_none() {
            self.notices.push(Notice::Failed(reason.clone()));
            self.failure = Some(reason);
        }
    }

    fn hear(&mut self, news: News) {
        let (peer, outcome) = match (news, &mut self.party) {
            (News::Failed(reason), _) => return self.fail(reason),
            (News::Unreachable(peer), _) => return self.notices.push(Notice::Unreachable(peer)),
            (News::Lost(peer), party) => {
                return party.iter_mut().for_each(|it| it.give_up_on(peer));
            }
            (News::Refused(peer, words), party) => {
                party.iter_mut().for_each(|it| it.give_up_on(peer));
                return self.notices.push(Notice::Refused(words));
            }
            (News::Message(peer, message @ (Message::Welcome(_) | Message::Decline)), _) => {
                (peer, self.take_answer(peer, message))
            }
            (News::Message(peer, message), Some(party)) => {
                (peer, party.take(peer, message, &mut self.contacts, self.clock))
            }
            (News::Play(peer, play), Some(party)) => {
                (peer, party.take_play(peer, play, self.clock))
            }
            (News::Message(peer, Message::Watch), None) => {
                return self.contacts.send(peer, &Message::Decline);
            }
            (_, None) => return,
        };
        if outcome.is_none() {
            self.contacts.refuse(peer, GARBLED);
        }
    }

    /// `None` if it is garbled.
    fn take_answer(&mut self, leader: PeerId, answer: Message) -> Option<()> {
        let was_asked = self.asked.take_if(|it| it.0 == leader).is_some();
        self.may_ask_from = self.clock.now + self.clock.ticks(0.25);
        match answer {
            Message::Welcome(welcome) if was_asked && self.failure.is_none() => {
                let party = Party::watch(leader, welcome, self.contacts.me, self.clock)?;
                self.leave_party();
                self.party = Some(party);
            }
            Message::Welcome(_) => self.contacts.send(leader, &Message::Unwatch),
            _ => {}
        }
        Some(())
    }

    /// The leader with the most followers that can be heard, or else the one that came first.
    fn best_leader(&self) -> Option<PeerId> {
        let Session { contacts, party, clock, .. } = self;
        let heard = || contacts.greeted().filter(|(_, it)| !clock.has_passed(it.heard, 1.0));
        let ours = party.as_ref().map(Party::leader);
        let is_fellow = |peer| party.as_ref().is_some_and(|it| it.has_member(peer));
        let leaders =
            heard().filter(|(peer, it)| it.standing.leader == Some(*peer) && !is_fellow(*peer));
        leaders.map(|it| it.0).chain(ours).min_by_key(|&leader| {
            let follows = |(peer, it): &(PeerId, &contacts::Contact)| match it.standing.leader {
                _ if is_fellow(*peer) => ours == Some(leader),
                theirs => theirs == Some(leader),
            };
            (
                Reverse(heard().filter(follows).count() + usize::from(ours == Some(leader))),
                contacts.arrival(leader),
            )
        })
    }

    fn choose_party(&mut self, step: u64) {
        let (best, clock) = (self.best_leader(), self.clock);
        let still_leads =
            |leader| self.contacts.get(leader).is_some_and(|it| it.standing.leader == Some(leader));
        self.asked.take_if(|(leader, when)| !still_leads(*leader) || clock.has_passed(*when, 60.0));
        match best {
            _ if self.asked.is_some() || clock.now < self.may_ask_from => {}
            Some(leader) if best != self.party.as_ref().map(Party::leader) => {
                self.contacts.send(leader, &Message::Watch);
                self.asked = Some((leader, clock.now));
            }
            Some(_) => {}
            None => self.found_if_first(step),
        }
    }

    fn found_if_first(&mut self, step: u64) {
        let Session { contacts, clock, .. } = self;
        let Some(listed) = &contacts.listed else { return };
        let earlier = || listed.iter().take_while(|peer| **peer != contacts.me);
        let reasons: Option<Vec<_>> = earlier().map(|peer| contacts.refused.get(peer)).collect();
        if let Some(reason) = reasons.and_then(|it| it.first().copied()).cloned() {
            return self.fail(format!("this machine cannot play in the room: {reason}"));
        }
        let has_match = contacts.greeted().any(|(_, it)| it.standing.leader.is_some());
        // One that has lost its Party looks for the rest of it first, wherever it is in the list.
        let has_looked = self.searches_since == 0 && clock.now < clock.ticks(LONGEST_SEARCH)
            || listed.len() == 1
            || clock.has_passed(self.searches_since, 2.0);
        let is_first = earlier().next().is_none() && !has_match && has_looked;
        if is_first || clock.has_passed(self.searches_since, LONGEST_SEARCH) {
            self.party = Some(Party::found(contacts, step, *clock));
        }
    }

    fn room(&mut self) -> Room {
        let Session { contacts, party, clock, pings, .. } = self;
        let status = match (&self.failure, &*party) {
            (Some(reason), _) => {
                return Room { status: RoomStatus::Failed(reason.clone()), ..Room::default() };
            }
            (_, None) => RoomStatus::Connecting,
            (_, Some(party)) if party.standing().has_players => RoomStatus::Playing,
            (_, Some(_)) => RoomStatus::Watching,
        };
        // A replay stores the Room each time that it changes.
        if clock.every(0.5) {
            *pings = contacts
                .greeted()
                .filter_map(|(peer, it)| Some((peer, clock.seconds(it.round_trip?))))
                .collect();
        }
        let ours = party.as_ref().map_or_else(Standing::default, Party::standing);
        let peer = |id: PeerId, name: &str, standing: Standing| {
            let state = match &*party {
                Some(party) if party.is_interrupted(id, *clock) => PeerState::Interrupted,
                Some(party) if standing.has_players && party.has_member(id) => PeerState::Playing,
                Some(_) if standing.leader == ours.leader && !standing.has_players => {
                    PeerState::Watching
                }
                _ => PeerState::Joining,
            };
            let ping = pings.iter().find(|it| it.0 == id).map_or(0.0, |it| it.1);
            Peer { id, name: name.into(), state, ping, is_local: id == contacts.me }
        };
        let is_present = |(id, it): &(PeerId, &contacts::Contact)| {
            let is_listed = contacts.listed.iter().flatten().any(|listed| listed == id);
            party.as_ref().is_some_and(|party| party.has_member(*id))
                || is_listed && !clock.has_passed(it.heard, 1.0)
        };
        let others = contacts
            .greeted()
            .filter(is_present)
            .map(|(id, it)| peer(id, it.name.as_deref().unwrap_or(""), it.standing));
        let mut peers = Vec::from_iter(others.chain([peer(contacts.me, &contacts.name, ours)]));
        peers.sort_by_key(|it| contacts.arrival(it.id));
        let input_delay = party.as_ref().map_or(0.0, |it| clock.seconds(it.input_delay() as f32));
        Room { status, peers, input_delay, sync_test: false }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.leave_party();
    }
}
