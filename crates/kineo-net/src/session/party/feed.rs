//! Watching: a leader sends its Match once, and then each confirmed step. A watcher that has caught
//! up, and has players, asks to become a member.

use super::Party;
use crate::PeerId;
use crate::clock::{Clock, Tick};
use crate::exchange::Report;
use crate::session::contacts::Contacts;
use crate::session::wire::{Guest, MemberId, Message, Turn, Welcome, deflate};
use crate::signalling::MOST_PEERS;

/// A leader's record of one that watches.
pub struct Watcher {
    asked: Tick,
    /// The next step that it needs, once its Match has been ordered.
    pub cursor: Option<u64>,
    is_welcomed: bool,
    /// How many it has asked to bring.
    pub players: u8,
    /// The step whose Turn admits it.
    admitted: Option<u64>,
    has_left: bool,
}

impl Party {
    fn leads(&self) -> bool {
        self.is_playing() && self.leader() == self.peer
    }

    pub(super) fn add_watcher(&mut self, peer: PeerId, contacts: &mut Contacts, clock: Clock) {
        let is_hasty = |it: &Watcher| it.admitted.is_some() || !clock.has_passed(it.asked, 1.0);
        let is_hasty = self.watchers.get(&peer).is_some_and(is_hasty);
        let is_member = self.members.iter().any(|it| it.peer() == peer && it.end.is_none());
        if !self.leads() || is_hasty || is_member {
            return contacts.send(peer, &Message::Decline);
        }
        let watcher = Watcher {
            asked: clock.now,
            cursor: None,
            is_welcomed: false,
            players: 0,
            admitted: None,
            has_left: false,
        };
        self.watchers.insert(peer, watcher);
    }

    pub(super) fn remove_watcher(&mut self, peer: PeerId) {
        self.watchers.get_mut(&peer).into_iter().for_each(|it| it.has_left = true);
    }

    /// One that leaves before it has heard of its admission would keep the members waiting.
    fn drop_leavers(&mut self) {
        let leavers = self.watchers.iter().filter(|(peer, it)| {
            it.has_left
                && it.admitted.is_none_or(|step| step < self.complete || self.has_member(**peer))
        });
        Vec::from_iter(leavers.map(|it| *it.0)).into_iter().for_each(|peer| self.give_up_on(peer));
    }

    pub(super) fn export_for_watchers(&mut self) -> Option<u64> {
        let waiting = self.watchers.values_mut().filter(|it| !it.is_welcomed);
        waiting.map(|it| *it.cursor.insert(self.checks.confirmed)).reduce(u64::min)
    }

    pub(super) fn welcome_watchers(
        &mut self,
        steps: u64,
        world: &[u8],
        contacts: &mut Contacts,
        clock: Clock,
    ) {
        let mut welcome = None;
        for (peer, watcher) in &mut self.watchers {
            let Some(checksum) = self.checks.after(steps) else { return };
            if watcher.is_welcomed || watcher.cursor != Some(steps) {
                continue;
            }
            watcher.is_welcomed = true;
            let welcome = welcome.get_or_insert_with(|| {
                let known = self.members.iter().filter(|it| it.first < steps + clock.notice());
                let remaining =
                    known.filter(|it| it.end.is_none_or(|end| steps < end.max(it.first + 1)));
                let members = remaining.map(|it| (it.first, it.guest.clone())).collect();
                Message::Welcome(Welcome {
                    party: self.id,
                    steps,
                    checksum,
                    members,
                    world: deflate(world),
                })
            });
            contacts.send(*peer, welcome);
        }
    }

    pub(super) fn feed_watchers(&mut self, contacts: &mut Contacts, clock: Clock) {
        self.drop_leavers();
        let Party { watchers, members, checks, .. } = self;
        watchers.retain(|peer, watcher| {
            let Some(cursor) = watcher.cursor.as_mut().filter(|_| watcher.is_welcomed) else {
                return true;
            };
            let first = watcher.admitted.map_or(u64::MAX, |step| step + clock.notice());
            let end = checks.confirmed.min(first);
            if clock.every(0.05) && *cursor < end || clock.every(1.0) {
                let step = |step: u64| {
                    let present = members.iter().filter(|it| it.is_in(step));
                    let turns =
                        present.filter_map(|it| Some((it.first, it.turns.get(&step)?.clone())));
                    (turns.collect(), checks.after(step + 1).unwrap_or(0) as u32)
                };
                contacts.send(*peer, &Message::Feed((*cursor..end).map(step).collect()));
                *cursor = end;
            }
            *cursor < first
                && contacts.get(*peer).is_some_and(|it| !clock.has_passed(it.heard, 10.0))
        });
    }

    /// Whom this machine's Turn for a step is to admit.
    pub(super) fn next_guest(
        &mut self,
        step: u64,
        seats: usize,
        contacts: &Contacts,
    ) -> Option<Guest> {
        let remaining = || self.members.iter().filter(|it| it.end.is_none_or(|end| step < end));
        let is_next = |peer: PeerId, it: &Watcher| {
            it.players > 0
                && it.admitted.is_none()
                && !remaining().any(|member| member.peer() == peer)
        };
        let next = self.watchers.iter().filter(|(peer, it)| is_next(**peer, it));
        let peer = *next.min_by_key(|(_, it)| it.asked)?.0;
        let unsettled =
            self.watchers.values().filter(|it| it.admitted.is_some_and(|at| at >= self.complete));
        let taken = Vec::from_iter(
            remaining().map(|it| it.players()).chain(unsettled.map(|it| it.players.into())),
        );
        let has_room = taken.len() < MOST_PEERS && taken.iter().sum::<usize>() < seats;
        (has_room && Some(remaining().next()?.first) == self.me).then_some(())?;
        let (watcher, name) = (self.watchers.get_mut(&peer)?, contacts.get(peer)?.name.clone()?);
        watcher.admitted = Some(step);
        Some(Guest { peer, name, players: watcher.players })
    }

    /// `None` if it is garbled.
    pub(super) fn take_feed(
        &mut self,
        peer: PeerId,
        steps: Vec<(Vec<(MemberId, Turn)>, u32)>,
        clock: Clock,
    ) -> Option<()> {
        let Some((_, fed)) = self.source.as_mut().filter(|it| it.0 == peer) else {
            return Some(());
        };
        *fed = clock.now;
        for (turns, checksum) in steps {
            let step = self.checks.expect(checksum);
            // Ten minutes that the game has yet to take.
            (step < self.checks.confirmed + clock.ticks(600.0) && !turns.is_empty())
                .then_some(())?;
            for member in self.members.iter_mut().filter(|it| it.is_in(step)) {
                match turns.iter().find(|it| it.0 == member.first) {
                    Some((_, turn)) => drop(member.turns.insert(step, turn.clone())),
                    None => (member.end, member.link) = (Some(step), None),
                }
            }
            self.complete_steps(clock);
        }
        Some(())
    }

    pub(super) fn ask_for_seats(&mut self, report: &Report, contacts: &mut Contacts, clock: Clock) {
        let Some((leader, _)) = self.source.filter(|_| self.me.is_none()) else { return };
        let has_caught_up = self.complete < self.checks.confirmed + clock.ticks(0.5);
        let hears = |peer| contacts.get(peer).is_some_and(|it| !clock.has_passed(it.heard, 1.0));
        let hears_all = self.live().all(|it| hears(it.peer()));
        let players =
            if has_caught_up && hears_all { report.controls.each().count() as u8 } else { 0 };
        if self.shown.start.is_none()
            && std::mem::replace(&mut self.asked_seats, players) != players
        {
            contacts.send(leader, &Message::Seat(players));
        }
    }
}
