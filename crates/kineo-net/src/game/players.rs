//! Who plays a Match, and with what Controls.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::PeerId;
use crate::exchange::Row;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Presence {
    Joined,
    Stays,
    Left,
    Gone,
}

/// One player of a Match, as every machine sees them in one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player<C> {
    index: usize,
    pub(crate) peer: PeerId,
    /// The place of its Controls among those of its machine.
    pub(crate) nth: usize,
    name: String,
    presence: Presence,
    controls: C,
    previous: C,
}

impl<C: Copy> Player<C> {
    /// From 0 up to `Match::MAX_PLAYERS`. It does not change while the player stays, and one who
    /// comes back gets it again if it is free.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The name that was given to `Command::join_as`, or else an empty one.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Their Controls for this step.
    pub fn controls(&self) -> C {
        self.controls
    }

    /// Whether a button of the Controls is down in this step, and was not in the one before.
    pub fn pressed(&self, button: impl Fn(C) -> bool) -> bool {
        button(self.controls) && !button(self.previous)
    }

    /// Whether a button of the Controls was down in the step before, and is not in this one.
    pub fn released(&self, button: impl Fn(C) -> bool) -> bool {
        !button(self.controls) && button(self.previous)
    }

    /// Whether this is their first step since they joined or came back.
    pub fn has_just_joined(&self) -> bool {
        self.presence == Presence::Joined
    }

    fn is_here(&self) -> bool {
        matches!(self.presence, Presence::Joined | Presence::Stays)
    }
}

impl<C: Copy + Default> Player<C> {
    /// `None` if they are not in the next step.
    fn go_on(&mut self, controls: Option<C>) {
        self.presence = match controls {
            Some(_) => Presence::Stays,
            None if self.is_here() => Presence::Left,
            None => Presence::Gone,
        };
        (self.previous, self.controls) = (self.controls, controls.unwrap_or_default());
    }
}

/// The players of one step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Players<C> {
    /// By index, with those who have left.
    seats: Vec<Player<C>>,
    /// The machines of this step.
    names: Vec<(PeerId, String)>,
}

impl<C: Copy + Default> Players<C> {
    /// Players with these Controls, who have just joined, for a test that calls `Match::step`.
    pub fn new(controls: impl IntoIterator<Item = C>) -> Players<C> {
        let mut players = Players::default();
        for (nth, controls) in controls.into_iter().enumerate() {
            players.seat((0, nth), controls, usize::MAX);
        }
        players
    }

    /// The same players in the next step, for such a test. Those past the last Controls have left.
    pub fn then(mut self, controls: impl IntoIterator<Item = C>) -> Players<C> {
        let mut controls = controls.into_iter();
        for player in &mut self.seats {
            let next = player.is_here().then(|| controls.next()).flatten();
            player.go_on(next);
        }
        self
    }

    /// Fails for seats that no Match of so many players has.
    pub(crate) fn check(&self, most: usize) -> Result<(), String> {
        let is_sound = self.seats.iter().enumerate().all(|(at, it)| it.index == at && at < most);
        is_sound.then_some(()).ok_or("its players are garbled".into())
    }

    /// Those who are there, by index.
    pub fn iter(&self) -> impl Iterator<Item = &Player<C>> {
        self.seats.iter().filter(|it| it.is_here())
    }

    /// The one with this index, if they are there.
    pub fn get(&self, index: usize) -> Option<&Player<C>> {
        self.seats.get(index).filter(|it| it.is_here())
    }

    /// How many are there.
    pub fn len(&self) -> usize {
        self.iter().count()
    }

    /// Whether none is.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Those who were there in the step before, and are not in this one.
    pub fn left(&self) -> impl Iterator<Item = &Player<C>> {
        self.seats.iter().filter(|it| it.presence == Presence::Left)
    }

    /// Gives a newcomer their old seat, or else one that nobody may come back to, or else any.
    fn seat(&mut self, (peer, nth): (PeerId, usize), controls: C, most: usize) {
        let name = self.names.iter().find(|it| it.0 == peer).map_or("", |it| &it.1).to_owned();
        let free = || self.seats.iter().filter(|it| it.presence == Presence::Gone);
        let was_theirs = |it: &&Player<C>| {
            it.nth == nth && (it.peer == peer || !name.is_empty() && it.name == name)
        };
        let unused = (self.seats.len() < most).then_some(self.seats.len());
        let index = free().find(was_theirs).map(Player::index).or(unused);
        let Some(index) = index.or(free().next().map(Player::index)) else { return };
        let (presence, previous) = (Presence::Joined, C::default());
        let player = Player { index, peer, nth, name, presence, controls, previous };
        match self.seats.get_mut(index) {
            Some(seat) => *seat = player,
            None => self.seats.push(player),
        }
    }

    /// Has the players of one machine be those of another, without their leaving.
    pub(crate) fn hand_over(&mut self, from: PeerId, to: PeerId) {
        self.seats.iter_mut().filter(|it| it.peer == from).for_each(|it| it.peer = to);
        self.names.iter_mut().filter(|it| it.0 == from).for_each(|it| it.0 = to);
    }
}

impl<C: Copy + Default + DeserializeOwned> Players<C> {
    /// Goes on to the next step. Controls that cannot be read count as the default.
    pub(crate) fn follow(&mut self, row: &Row, most: usize) {
        let read = |bytes| bincode::deserialize(bytes).unwrap_or_default();
        self.names.retain(|(peer, _)| row.iter().any(|it| it.peer == *peer && it.name.is_none()));
        self.names.extend(row.iter().filter_map(|it| Some((it.peer, it.name.clone()?))));
        for player in &mut self.seats {
            let entry = row.iter().find(|it| it.peer == player.peer && player.is_here());
            let bytes = entry.and_then(|it| it.controls.each().nth(player.nth));
            player.go_on(bytes.map(read));
            entry.iter().flat_map(|it| &it.name).for_each(|name| player.name.clone_from(name));
        }
        for entry in row {
            for (nth, bytes) in entry.controls.each().enumerate() {
                if !self.iter().any(|it| (it.peer, it.nth) == (entry.peer, nth)) {
                    self.seat((entry.peer, nth), read(bytes), most);
                }
            }
        }
    }
}
