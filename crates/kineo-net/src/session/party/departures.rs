//! Agrees on the last step of a member who has left, vanished or been refused.
//!
//! A machine that gives up on a member stops listening to it, and tells all others which of its Turns
//! it has. Once every remaining member has told of all who are gone, each has the same Turns, and the
//! last of those is the last step. So no step that was complete anywhere is taken back.

use std::collections::BTreeMap;

use super::Party;
use super::member::Member;
use crate::PeerId;
use crate::clock::{Clock, Tick};
use crate::session::contacts::Contacts;
use crate::session::wire::{Gone, MemberId, Message, Turn};
use crate::signalling::MOST_PEERS;

/// The seconds after which a silent member is given up on.
pub const SILENCE: f32 = 3.0;

/// Those after which one that is heard, but holds the others up, is refused.
const PATIENCE: f32 = 10.0;

/// Another's word that a member is gone is taken after this many seconds of silence.
const DOUBT: f32 = 1.0;

#[derive(Default)]
pub struct Departures {
    /// How many members this machine has given up on.
    count: usize,
    /// Each peer's latest word.
    told: BTreeMap<PeerId, Gone>,
    /// Since when one member has said that another is gone, whom this machine still hears.
    disputes: BTreeMap<(MemberId, MemberId), Tick>,
}

impl Departures {
    fn word_of(&self, member: &Member) -> Option<&Gone> {
        self.told.get(&member.peer()).filter(|it| it.from == member.first)
    }
}

fn names(gone: &Gone, member: MemberId) -> bool {
    gone.members.iter().any(|it| it.0 == member)
}

impl Party {
    pub fn give_up_on(&mut self, peer: PeerId) {
        self.watchers.remove(&peer);
        if self.me.is_some()
            && let Some(member) = self.other_mut(peer)
        {
            (member.is_given_up, member.link) = (true, None);
            self.departures.count += 1;
        }
    }

    pub(super) fn take_gone(&mut self, peer: PeerId, gone: Gone, clock: Clock) -> Option<()> {
        let is_sound = |it: &(_, Vec<_>)| it.1.len() as u64 <= 8 * clock.window();
        (gone.members.len() <= 4 * MOST_PEERS && gone.members.iter().all(is_sound)).then_some(())?;
        if gone.party == self.id {
            self.departures.told.insert(peer, gone);
            self.heed_words(clock);
        }
        Some(())
    }

    pub fn word(&self, is_named: impl Fn(&Member) -> bool) -> Option<Message> {
        let turns = |it: &Member| {
            let unconfirmed = it.turns.range(self.checks.confirmed..);
            (it.first, unconfirmed.map(|(step, turn)| (*step, turn.clone())).collect())
        };
        let members = self.members.iter().filter(|it| is_named(it)).map(turns).collect();
        Some(Message::Gone(Gone { party: self.id, from: self.me?, members }))
    }

    /// Tells the others that this machine leaves, with its last Turns.
    pub fn leave(self, contacts: &mut Contacts) {
        self.source.iter().for_each(|(leader, _)| contacts.send(*leader, &Message::Unwatch));
        if let Some(word) = self.word(|it| Some(it.first) == self.me) {
            self.others().for_each(|it| contacts.send(it.peer(), &word));
        }
    }

    pub(super) fn settle_departures(&mut self, contacts: &mut Contacts, clock: Clock) {
        self.departures.told.retain(|peer, _| contacts.get(*peer).is_some());
        if self.me.is_none() {
            return;
        }
        let lost = Vec::from_iter(
            self.others().filter(|it| it.is_silent(clock, SILENCE)).map(Member::peer),
        );
        // One who waits for another may be about to settle it.
        let has_waited = self.waits_since.is_some_and(|since| clock.has_passed(since, PATIENCE));
        if has_waited && self.departures.disputes.is_empty() {
            for peer in self.hold_ups(clock) {
                contacts.refuse(peer, "it holds the others up");
                self.give_up_on(peer);
            }
            self.waits_since = Some(clock.now);
        }
        lost.into_iter().for_each(|peer| self.give_up_on(peer));
        self.heed_words(clock);
        self.spread_word(contacts);
        // Until its feed is over, a newcomer may not know of all who must be heard.
        if self.source.is_none() && self.others().all(|it| self.has_spoken(it)) {
            for member in self.members.iter_mut().filter(|it| it.is_given_up && it.end.is_none()) {
                member.end = Some(member.known(self.complete));
            }
        }
    }

    fn has_spoken(&self, member: &Member) -> bool {
        let mut unsettled = self.members.iter().filter(|it| it.is_given_up && it.end.is_none());
        unsettled
            .all(|it| self.departures.word_of(member).is_some_and(|gone| names(gone, it.first)))
    }

    /// Those whose Turns are missing, or else whose word is, or else whose checksums are.
    fn hold_ups(&self, clock: Clock) -> Vec<PeerId> {
        let (head, window) = (self.head.unwrap_or(0), clock.window());
        let faults: [&dyn Fn(&Member) -> bool; 3] =
            [&|it| self.received(it) + window <= head, &|it| !self.has_spoken(it), &|it| {
                it.agreed + 4 * window <= head
            }];
        let at_fault = |fault: &dyn Fn(&Member) -> bool| {
            Vec::from_iter(self.others().filter(|it| fault(it)).map(Member::peer))
        };
        faults.into_iter().map(at_fault).find(|it| !it.is_empty()).unwrap_or_default()
    }

    fn heed_words(&mut self, clock: Clock) {
        let Some(me) = self.me else { return };
        let (mut lost, mut turns, mut disputes) = (Vec::new(), Vec::new(), BTreeMap::new());
        for speaker in self.others() {
            let Some(gone) = self.departures.word_of(speaker) else { continue };
            if names(gone, me) {
                lost.push(speaker.peer());
                continue;
            }
            for (first, theirs) in &gone.members {
                let Some(named) =
                    self.members.iter().find(|it| it.first == *first && it.end.is_none())
                else {
                    continue;
                };
                let is_quiet = named.heard.is_err() || named.is_silent(clock, DOUBT);
                if named.is_given_up || named.first == speaker.first || is_quiet {
                    lost.extend(named.is_live().then_some(named.peer()));
                    turns.push((*first, theirs.clone()));
                    continue;
                }
                // Two who cannot hear each other cannot both stay.
                let pair = (speaker.first, named.first);
                let since = self.departures.disputes.get(&pair).copied().unwrap_or(clock.now);
                disputes.insert(pair, since);
                if clock.has_passed(since, DOUBT * 1.5) {
                    lost.push(if speaker.first > named.first {
                        speaker.peer()
                    } else {
                        named.peer()
                    });
                }
            }
        }
        self.departures.disputes = disputes;
        lost.into_iter().for_each(|peer| self.give_up_on(peer));
        turns.into_iter().for_each(|(first, turns)| self.add_last_turns(first, turns, clock));
    }

    fn add_last_turns(&mut self, first: MemberId, turns: Vec<(u64, Turn)>, clock: Clock) {
        let needed = self.complete.max(first)..self.complete.max(first) + 8 * clock.window();
        for member in self.members.iter_mut().filter(|it| it.first == first) {
            for (step, turn) in turns.iter().filter(|it| needed.contains(&it.0)) {
                member.turns.entry(*step).or_insert_with(|| turn.clone());
            }
        }
    }

    /// One who is given up on hears of it too, if it still can.
    fn spread_word(&mut self, contacts: &mut Contacts) {
        let (count, me) = (self.departures.count, self.me);
        let is_owed = |it: &Member| it.told != count && it.end.is_none() && Some(it.first) != me;
        if self.members.iter().any(is_owed)
            && let Some(word) = self.word(|it| it.is_given_up)
        {
            for member in self.members.iter_mut().filter(|it| is_owed(it)) {
                member.told = count;
                contacts.send(member.peer(), &word);
            }
        }
    }
}
