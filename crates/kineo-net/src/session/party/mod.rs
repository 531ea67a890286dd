//! The machines that share one Match.
//!
//! Each `member` gives a Turn to every step from its first to its last, and sends it to every other
//! over a `link`. A Turn never changes, so all that needs agreeing on is where a member's Turns begin
//! and end. The senior member, who is the leader, admits newcomers within its own Turns, and `feed`s
//! the confirmed steps to those who only watch. `departures` settles the ends. So nobody waits when
//! a player comes, and the leader can leave like any other.
//!
//! A step is *complete* once this machine has all of its Turns, and *confirmed* once `checks` has
//! seen that every member came to the same Match. `play` makes this machine's Turns from its
//! `backlog`, at the `pace` of the others.

mod backlog;
pub mod checks;
mod departures;
mod feed;
mod link;
mod member;
mod pace;
mod play;

use std::collections::{BTreeMap, VecDeque};

use self::backlog::Backlog;
use self::checks::Checks;
use self::departures::Departures;
use self::feed::Watcher;
use self::member::Member;
use self::pace::Pace;
use super::contacts::Contacts;
use super::wire::{Guest, MemberId, Message, Standing, Welcome};
use crate::PeerId;
use crate::clock::{Clock, Tick};
use crate::exchange::{Orders, Report, Row, Start};
use crate::signalling::MOST_PEERS;

/// The most steps that the Match takes at one tick to catch up, besides those of a rollback.
const MOST_STEPS: u64 = 8;

pub struct Party {
    /// Tells it from earlier and later ones.
    id: u64,
    peer: PeerId,
    /// This machine, unless it only watches.
    me: Option<MemberId>,
    /// The senior first.
    members: Vec<Member>,
    /// The leader that feeds this machine the steps before its own first, and when it last did.
    source: Option<(PeerId, Tick)>,
    /// The players that this machine has asked that leader to seat.
    asked_seats: u8,
    watchers: BTreeMap<PeerId, Watcher>,
    /// The step of this machine's next Turn, once it makes them.
    head: Option<u64>,
    complete: u64,
    pub checks: Checks,
    departures: Departures,
    backlog: Backlog,
    pace: Pace,
    /// Since when it has waited for another member.
    waits_since: Option<Tick>,
    shown: Shown,
}

/// What the game's `Online` has been told.
#[derive(Default)]
struct Shown {
    /// Those that may still change, or that it has not acknowledged, and the step of the first.
    rows: VecDeque<Row>,
    first: u64,
    complete: u64,
    /// The first step that has changed since it last acknowledged, and how many it had then.
    changed: u64,
    acknowledged: u64,
    start: Option<Start>,
}

impl Shown {
    fn steps(&self) -> u64 {
        self.first + self.rows.len() as u64
    }
}

impl Party {
    fn new(id: u64, start: Start, checksum: u64, members: Vec<Member>) -> Party {
        let steps = start.step;
        Party {
            id,
            peer: start.me,
            me: None,
            members,
            source: None,
            asked_seats: 0,
            watchers: BTreeMap::new(),
            head: None,
            complete: steps,
            checks: Checks::new(steps, checksum),
            departures: Departures::default(),
            backlog: Backlog::default(),
            pace: Pace::default(),
            waits_since: None,
            shown: Shown {
                first: steps,
                complete: steps,
                changed: steps,
                acknowledged: steps,
                start: Some(start),
                rows: VecDeque::new(),
            },
        }
    }

    /// One of this machine alone, with its own Match, which has taken so many steps.
    pub fn found(contacts: &Contacts, step: u64, clock: Clock) -> Party {
        let guest = Guest { peer: contacts.me, name: contacts.name.clone(), players: 0 };
        let id = u64::from(contacts.me) << 32 ^ clock.now;
        let start = Start { me: contacts.me, step, world: None };
        let party = Party::new(id, start, 0, vec![Member::new(step, guest)]);
        Party { me: Some(step), head: Some(step), ..party }
    }

    /// A leader's, to watch. `None` if the Welcome makes no sense.
    pub fn watch(leader: PeerId, welcome: Welcome, me: PeerId, clock: Clock) -> Option<Party> {
        let Welcome { party, steps, checksum, members, world } = welcome;
        let is_sound = steps < 1 << 60
            && members.len() <= 4 * MOST_PEERS
            && members.is_sorted_by(|a, b| a.0 < b.0)
            && members.first()?.0 <= steps
            && members.last()?.0 < steps + clock.notice();
        let world = super::wire::inflate(&world).filter(|_| is_sound)?;
        let start = Start { me, step: steps, world: Some(world.into()) };
        let members = members.into_iter().map(|(first, guest)| Member::new(first, guest)).collect();
        Some(Party {
            source: Some((leader, clock.now)),
            ..Party::new(party, start, checksum, members)
        })
    }

    fn live(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|it| it.is_live())
    }

    /// The live members besides this machine.
    fn others(&self) -> impl Iterator<Item = &Member> {
        self.live().filter(|it| Some(it.first) != self.me)
    }

    fn other_mut(&mut self, peer: PeerId) -> Option<&mut Member> {
        let me = self.me;
        self.members.iter_mut().find(|it| it.is_live() && it.peer() == peer && Some(it.first) != me)
    }

    pub fn has_member(&self, peer: PeerId) -> bool {
        self.live().any(|it| it.peer() == peer)
    }

    pub fn leader(&self) -> PeerId {
        self.source.map(|it| it.0).or(self.live().next().map(Member::peer)).unwrap_or(self.peer)
    }

    pub fn standing(&self) -> Standing {
        let has_players = self.live().any(|it| Some(it.first) == self.me && it.players() > 0);
        Standing {
            leader: Some(self.leader()),
            has_players: self.is_playing() && self.source.is_none() && has_players,
        }
    }

    pub fn is_playing(&self) -> bool {
        self.head.is_some()
    }

    pub fn is_interrupted(&self, peer: PeerId, clock: Clock) -> bool {
        self.others().any(|it| it.peer() == peer && it.link.is_some() && it.is_silent(clock, 0.5))
    }

    /// In steps.
    pub fn input_delay(&self) -> u64 {
        self.head.map_or(0, |_| self.pace.hold + 1)
    }

    pub fn is_waiting(&self) -> bool {
        self.waits_since.is_some()
    }

    /// Whether the leader that it depends on has gone.
    pub fn is_orphaned(&self, contacts: &Contacts, clock: Clock) -> bool {
        self.source.is_some_and(|(leader, fed)| {
            let leads = |it: &super::contacts::Contact| {
                it.standing.leader == Some(leader)
                    && !clock.has_passed(it.heard, departures::SILENCE)
            };
            !contacts.get(leader).is_some_and(leads)
                || !self.has_member(leader)
                || clock.has_passed(fed, 15.0)
        })
    }

    /// Takes a message that concerns the Party. `None` if it is garbled.
    pub fn take(
        &mut self,
        peer: PeerId,
        message: Message,
        contacts: &mut Contacts,
        clock: Clock,
    ) -> Option<()> {
        match message {
            Message::Watch => self.add_watcher(peer, contacts, clock),
            Message::Unwatch => self.remove_watcher(peer),
            Message::Seat(players) => {
                self.watchers.get_mut(&peer).into_iter().for_each(|it| it.players = players)
            }
            Message::Feed(steps) => self.take_feed(peer, steps, clock)?,
            Message::Gone(gone) => self.take_gone(peer, gone, clock)?,
            Message::Checks(steps, sums) => self.take_checks(peer, steps, sums, clock),
            Message::Outline(steps, outline) => self.checks.take_outline(peer, steps, outline),
            _ => {}
        }
        Some(())
    }

    /// Takes the Report of an `Online` that has carried out the last Orders.
    pub fn acknowledge(&mut self, report: &Report, contacts: &mut Contacts, clock: Clock) {
        let shown = &mut self.shown;
        (shown.start, shown.changed, shown.acknowledged) = (None, shown.steps(), shown.steps());
        shown.rows.drain(..(shown.complete - shown.first) as usize);
        shown.first = shown.complete;
        report.hashes.iter().for_each(|hash| self.checks.push(*hash));
        if let Some((steps, world)) = &report.exported {
            self.checks.take_export(*steps, world, contacts);
            self.welcome_watchers(*steps, world, contacts, clock);
        }
    }

    /// Does all that is due at a tick. `report` is the latest, and `is_new` if it is the last step's.
    pub fn tick(&mut self, report: &Report, is_new: bool, contacts: &mut Contacts, clock: Clock) {
        if is_new {
            self.backlog.push(report.controls.clone());
        }
        self.settle_departures(contacts, clock);
        self.complete_steps(clock);
        self.make_turns(report, contacts, clock);
        self.complete_steps(clock);
        self.compare_checks(contacts, clock);
        self.ask_for_seats(report, contacts, clock);
        self.feed_watchers(contacts, clock);
        self.forget_old_steps();
    }

    fn complete_steps(&mut self, clock: Clock) {
        loop {
            let step = self.complete;
            let mut turns =
                self.members.iter().filter(|it| it.is_in(step)).map(|it| it.turns.get(&step));
            let Some(senior) = turns.next().flatten().filter(|_| turns.all(|it| it.is_some()))
            else {
                break;
            };
            if let Some(guest) = senior.admits.clone() {
                self.admit(step, guest, clock);
            }
            self.complete += 1;
        }
        self.source.take_if(|_| self.me.is_some_and(|me| self.complete >= me));
    }

    /// Whether it may is judged only by what every machine knows of `step`.
    fn admit(&mut self, step: u64, guest: Guest, clock: Clock) {
        let remaining = || self.members.iter().filter(|it| it.end.is_none_or(|end| step < end));
        if remaining().count() >= MOST_PEERS || remaining().any(|it| it.peer() == guest.peer) {
            return;
        }
        let mut member = Member::new(step + clock.notice(), guest);
        match self.me {
            Some(me) => member.connect(me, clock),
            None if member.peer() == self.peer => {
                self.me = Some(member.first);
                let others = self.members.iter_mut().filter(|it| it.is_live());
                others.for_each(|it| it.connect(member.first, clock));
            }
            None => {}
        }
        self.members.push(member);
    }

    fn forget_old_steps(&mut self) {
        let cursors = self.watchers.values().filter_map(|it| it.cursor);
        let oldest = cursors.fold(self.checks.confirmed, u64::min);
        self.checks.forget_before(oldest);
        self.members.retain(|it| it.end.is_none_or(|end| end >= oldest));
        for member in &mut self.members {
            // The latest Turn is what later ones are predicted from.
            while member.turns.keys().nth(1).is_some_and(|second| *second <= oldest) {
                member.turns.pop_first();
            }
        }
    }

    /// The steps that the game is to show now.
    fn steps_to_show(&self, clock: Clock) -> u64 {
        let shown = self.shown.steps();
        let wanted = match self.head {
            Some(head) => head.saturating_sub(self.pace.hold),
            // A watcher keeps a few steps in hand, since they come in bunches.
            None => {
                let surplus = self.complete.saturating_sub(shown) / clock.ticks(0.25);
                self.complete.min(shown + 1 + surplus)
            }
        };
        wanted.clamp(shown, shown.max(self.shown.acknowledged + MOST_STEPS))
    }

    pub fn orders(&mut self, (serial, after): (u64, u64), clock: Clock) -> Orders {
        let (steps, export) = (self.steps_to_show(clock), self.choose_export());
        let Party { shown, members, .. } = self;
        for step in shown.first..steps {
            let row: Row =
                members.iter().filter(|it| it.is_in(step)).map(|it| it.entry(step)).collect();
            match shown.rows.get_mut((step - shown.first) as usize) {
                Some(told) if *told == row => {}
                Some(told) => (*told, shown.changed) = (row, shown.changed.min(step)),
                None => shown.rows.push_back(row),
            }
        }
        let (from, complete) = (shown.changed, self.complete.min(steps));
        let rows = shown.rows.range((from - shown.first) as usize..).cloned().collect();
        shown.complete = complete;
        let (start, redone) = (shown.start.clone(), (shown.acknowledged - from) as usize);
        Orders {
            serial,
            after,
            start,
            from,
            redone,
            rows,
            complete,
            confirmed: self.checks.confirmed,
            export,
        }
    }

    fn choose_export(&mut self) -> Option<u64> {
        self.checks.wanted_export().or_else(|| self.export_for_watchers())
    }
}
