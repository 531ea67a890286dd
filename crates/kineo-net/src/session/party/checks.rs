//! Confirms steps by their checksums, and finds out what has happened when two differ.
//!
//! A checksum covers the Match after its step and after all earlier ones, so a lost packet hides
//! nothing. When two differ, both machines send all that they have, to find the first such step, and
//! then their Match after that step, to find the field.

use std::collections::{BTreeMap, VecDeque};

use kineo_core::Rng;
use kineo_core::game::payload::Payload;

use super::Party;
use crate::clock::{Clock, Tick};
use crate::session::contacts::Contacts;
use crate::session::wire::{Message, deflate, inflate};
use crate::{PeerId, difference};

/// After this many seconds, a desync is reported with what is known of it.
const LONGEST_INQUIRY: f32 = 3.0;

/// The same for the members that differ from their leader to have left.
const LONGEST_DESYNC: f32 = 5.0;

pub struct Checks {
    /// After `oldest` steps, and after each later one that has been hashed.
    sums: VecDeque<u64>,
    oldest: u64,
    pub confirmed: u64,
    /// For a watcher: how many steps it has been fed, and its leader's checksums after the latest.
    fed: u64,
    expected: VecDeque<u32>,
    inquiries: BTreeMap<PeerId, Inquiry>,
    /// The desyncs that have yet to be reported.
    pub reports: Vec<String>,
    /// Whether this machine differs from its leader, and must take the leader's Match.
    pub is_astray: bool,
}

#[derive(Default)]
struct Inquiry {
    /// When this machine noticed, and after how many steps they differed then.
    noticed: Option<(Tick, u64)>,
    first_step: Option<u64>,
    ours: Option<Vec<u8>>,
    theirs: Option<(u64, Payload)>,
    is_reported: bool,
}

impl Checks {
    pub fn new(steps: u64, checksum: u64) -> Checks {
        Checks {
            sums: [checksum].into(),
            oldest: steps,
            confirmed: steps,
            fed: steps,
            expected: VecDeque::new(),
            inquiries: BTreeMap::new(),
            reports: Vec::new(),
            is_astray: false,
        }
    }

    fn hashed(&self) -> u64 {
        self.oldest + self.sums.len() as u64 - 1
    }

    pub fn after(&self, steps: u64) -> Option<u64> {
        self.sums.get(usize::try_from(steps.checked_sub(self.oldest)?).ok()?).copied()
    }

    /// Whether another's checksum is unlike ours, if ours is at hand.
    fn differs(&self, steps: u64, theirs: u32) -> bool {
        self.after(steps).is_some_and(|ours| ours as u32 != theirs)
    }

    pub fn latest(&self) -> (u64, u32) {
        (self.hashed(), self.sums[self.sums.len() - 1] as u32)
    }

    pub fn push(&mut self, hash: u64) {
        self.sums.push_back(Rng::new(self.sums[self.sums.len() - 1] ^ hash).next_u64());
    }

    pub fn forget_before(&mut self, steps: u64) {
        self.sums.drain(..(steps - self.oldest) as usize);
        self.oldest = steps;
    }

    /// Notes the leader's checksum of the next step that is fed, and gives that step.
    pub fn expect(&mut self, checksum: u32) -> u64 {
        self.expected.push_back(checksum);
        self.fed += 1;
        self.fed - 1
    }

    pub fn wanted_export(&self) -> Option<u64> {
        let open = self.inquiries.values().filter(|it| it.ours.is_none() && !it.is_reported);
        open.filter_map(|it| it.first_step).find(|steps| *steps >= self.confirmed)
    }

    pub fn take_export(&mut self, steps: u64, world: &[u8], contacts: &mut Contacts) {
        for (peer, inquiry) in &mut self.inquiries {
            if inquiry.first_step == Some(steps) && inquiry.ours.is_none() {
                let outline = inquiry.ours.insert(difference::outline(world));
                contacts.send(*peer, &Message::Outline(steps, deflate(outline)));
            }
        }
    }

    pub fn take_outline(&mut self, peer: PeerId, steps: u64, outline: Payload) {
        self.inquiries
            .get_mut(&peer)
            .into_iter()
            .for_each(|it| it.theirs = Some((steps, outline.clone())));
    }

    fn follow_feed(&mut self, leader: &str) {
        while let Some(&theirs) = self.expected.front() {
            let steps = self.fed + 1 - self.expected.len() as u64;
            if steps > self.hashed() {
                break;
            }
            if self.differs(steps, theirs) {
                self.reports
                    .push(format!("the Match first differs from that of {leader} at step {steps}"));
                self.is_astray = true;
                break;
            }
            self.expected.pop_front();
            self.confirmed = self.confirmed.max(steps);
        }
    }
}

impl Inquiry {
    /// `None` while there is more to wait for.
    fn report(&self, other: &str, confirmed: u64, clock: Clock) -> Option<String> {
        let (since, seen) = self.noticed.filter(|_| !self.is_reported)?;
        let outlines =
            self.ours.as_ref().zip(self.theirs.as_ref().filter(|it| Some(it.0) == self.first_step));
        (outlines.is_some() || clock.has_passed(since, LONGEST_INQUIRY)).then_some(())?;
        let step = match self.first_step {
            Some(step) => format!("step {step}"),
            None => format!("one of the steps {} to {seen}", confirmed + 1),
        };
        let found =
            outlines.and_then(|(ours, theirs)| difference::first(ours, &inflate(&theirs.1)?));
        let field = found.map_or(String::new(), |it| {
            let [here, there] = it.values;
            format!(": {} is {here} here, and {there} there", it.field)
        });
        Some(format!("the Match first differs from that of {other} at {step}{field}"))
    }
}

impl Party {
    pub(super) fn take_checks(&mut self, peer: PeerId, from: u64, sums: Vec<u32>, clock: Clock) {
        let Some(member) = self.other_mut(peer) else { return };
        let theirs = (from.min(1 << 60)..).zip(sums).take(8 * clock.window() as usize);
        member.checks = theirs.collect();
        member.has_told_all = true;
    }

    pub(super) fn compare_checks(&mut self, contacts: &mut Contacts, clock: Clock) {
        let leader = self.leader();
        if !self.checks.expected.is_empty() {
            self.checks.follow_feed(&contacts.title(leader));
        }
        let Party { members, checks, me, .. } = self;
        let hashed = checks.hashed();
        for member in members.iter_mut().filter(|it| it.link.is_some()) {
            while let Some(check) = member.checks.first_entry().filter(|it| *it.key() <= hashed) {
                let steps = *check.key();
                if !checks.differs(steps, *check.get()) {
                    member.agreed = member.agreed.max(check.remove_entry().0);
                    continue;
                }
                let inquiry = checks.inquiries.entry(member.guest.peer).or_default();
                inquiry.first_step = inquiry.first_step.or(member.has_told_all.then_some(steps));
                if inquiry.noticed.is_none() {
                    inquiry.noticed = Some((clock.now, steps));
                    let sums = checks.sums.iter().map(|it| *it as u32).collect();
                    contacts.send(member.guest.peer, &Message::Checks(checks.oldest, sums));
                }
                break;
            }
        }
        if me.is_some() && self.source.is_none() {
            let agreed = self.others().map(|it| it.agreed).fold(hashed, u64::min);
            self.checks.confirmed = self.checks.confirmed.max(agreed);
        }
        self.close_inquiries(leader, contacts, clock);
    }

    fn close_inquiries(&mut self, leader: PeerId, contacts: &Contacts, clock: Clock) {
        let Checks { inquiries, reports, confirmed, is_astray, .. } = &mut self.checks;
        for (peer, inquiry) in inquiries.iter_mut() {
            if let Some(report) = inquiry.report(&contacts.title(*peer), *confirmed, clock) {
                reports.push(report);
                inquiry.is_reported = true;
            }
        }
        let has_lasted =
            |it: &Inquiry, seconds| it.noticed.is_some_and(|it| clock.has_passed(it.0, seconds));
        // It stays a while, so that every other member notices too.
        *is_astray |= inquiries.values().all(|it| it.is_reported)
            && inquiries.get(&leader).is_some_and(|it| has_lasted(it, 1.0));
        let overdue = inquiries
            .iter()
            .filter(|(_, it)| leader == self.peer && has_lasted(it, LONGEST_DESYNC));
        Vec::from_iter(overdue.map(|it| *it.0)).into_iter().for_each(|peer| self.give_up_on(peer));
        let Party { members, checks, .. } = self;
        checks.inquiries.retain(|peer, it| {
            !it.is_reported || members.iter().any(|it| it.is_live() && it.peer() == *peer)
        });
    }
}
