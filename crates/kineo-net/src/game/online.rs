//! The value that carries out a session's Orders on a Match.

use std::fmt;

use kineo_core::input::online;
use kineo_core::serial::digest::digest;
use kineo_core::serial::encoding::{decode, encode};
use kineo_core::{Command, Input, QueryResults};
use serde::{Deserialize, Serialize};

use super::cues::Cues;
use super::history::History;
use super::sync_test::SyncTest;
use super::world::{Context, World};
use crate::exchange::{
    Entry, LONGEST_CONTROLS, Orders, Packed, Report, Room, Rules, Start, unpack,
};
use crate::{CAUSES, Match, Peer, PeerId, Players, RoomStatus};

/// A [`Match`], which is played alone until the game gives `Command::join`, and then with the room.
///
/// Keep one in the Model, and call [`Online::step`] in every step.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Online<M: Match> {
    history: History<M>,
    steps: u64,
    me: PeerId,
    /// The seconds that the game has asked for.
    input_delay: Option<f32>,
    room: Room,
    was_replaced: bool,
    cues: Cues,
    /// How many steps have been hashed.
    hashed: u64,
    /// Of the last Orders that were carried out.
    serial: u64,
    #[serde(skip)]
    sync_test: SyncTest<M>,
}

impl<M: Match> Online<M> {
    /// A Match that has no players until its first step.
    pub fn new(state: M) -> Online<M> {
        Online {
            history: History::new(World { game: state, players: Players::default() }),
            steps: 0,
            me: 0,
            input_delay: None,
            room: Room::default(),
            was_replaced: false,
            cues: Cues::default(),
            hashed: 0,
            serial: 0,
            sync_test: SyncTest::default(),
        }
    }

    /// Sets how long this machine's Controls wait in a room, from one step up to 0.25 seconds. A
    /// longer wait makes for smaller rollbacks. Default: `None`, which chooses it from the ping.
    pub fn with_input_delay(mut self, seconds: impl Into<Option<f32>>) -> Self {
        self.set_input_delay(seconds);
        self
    }

    /// As [`Online::with_input_delay`], at any time.
    pub fn set_input_delay(&mut self, seconds: impl Into<Option<f32>>) {
        self.input_delay = seconds.into();
    }

    /// The seconds that this machine's Controls wait now. It is 0 in no room.
    pub fn input_delay(&self) -> f32 {
        self.room.input_delay
    }

    /// The Match to show. In a room it rests on predictions, so a later step may correct it.
    pub fn state(&self) -> &M {
        &self.history.now().game
    }

    /// The Match to change, unless this machine is in a room.
    pub fn state_mut(&mut self) -> Option<&mut M> {
        self.is_alone().then(|| {
            self.sync_test = SyncTest::default();
            &mut self.history.now_mut().game
        })
    }

    /// The latest Match that all who play together have agreed on. In no room it is [`Online::state`].
    pub fn confirmed(&self) -> &M {
        &self.history.confirmed().game
    }

    /// How many steps have led to [`Online::state`]. Every machine in a room counts alike.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// How many steps have led to [`Online::confirmed`].
    pub fn confirmed_steps(&self) -> u64 {
        self.steps.saturating_sub(self.history.len() as u64)
    }

    /// Whether the latest step put another machine's Match in place of this one: on joining, after a
    /// partition, or after a desync. Even [`Online::confirmed`] has then changed as a whole.
    pub fn was_replaced(&self) -> bool {
        self.was_replaced
    }

    /// The players of the latest step.
    pub fn players(&self) -> &Players<M::Controls> {
        &self.history.now().players
    }

    /// The index of the player who has this machine's `nth` Controls, once they are in the Match.
    pub fn local_player(&self, nth: usize) -> Option<usize> {
        self.players().iter().find(|it| (it.peer, it.nth) == (self.me, nth)).map(|it| it.index())
    }

    /// How this machine stands to a room.
    pub fn status(&self) -> &RoomStatus {
        &self.room.status
    }

    /// The machines in the room, with this one, in the order in which they came.
    pub fn peers(&self) -> &[Peer] {
        &self.room.peers
    }

    /// The machine of the player with this index, in a room.
    pub fn peer_of(&self, player: usize) -> Option<&Peer> {
        let player = self.players().get(player)?;
        self.peers().iter().find(|it| it.id == player.peer)
    }

    /// Takes the Controls of each player at this machine, and advances the Match. With no Controls,
    /// this machine only watches. The other arguments are those of `Game::step`, which must return
    /// the Commands.
    #[must_use = "return these Commands from `Game::step`"]
    pub fn step(
        &mut self,
        controls: impl IntoIterator<Item = M::Controls>,
        input: &Input,
        results: &QueryResults,
        dt: f32,
    ) -> Vec<Command> {
        let (context, [room, orders]) = (Context { results, dt }, online(input));
        let controls = pack_controls(controls, context);
        (self.room, self.was_replaced) = (room.and_then(unpack).unwrap_or_default(), false);
        if self.is_alone() {
            return self.step_alone(controls, context);
        }
        let (mut commands, mut report) = (Vec::new(), Report::default());
        let orders = orders.and_then(unpack::<Orders>);
        if let Some(orders) = orders.filter(|it| it.start.is_some() || it.after == self.serial) {
            report.fault = self.follow(orders, context, &mut commands, &mut report).err();
        }
        let (serial, step, input_delay) = (self.serial, self.steps, self.input_delay);
        let report = Report { serial, step, input_delay, controls, rules: rules::<M>(), ..report };
        commands.insert(0, report.into_command());
        commands
    }

    fn is_alone(&self) -> bool {
        matches!(self.room.status, RoomStatus::Alone | RoomStatus::Failed(_))
    }

    fn step_alone(&mut self, controls: Packed, context: Context) -> Vec<Command> {
        // The predicted steps are this machine's own past now.
        let mut commands = self.history.confirm_all();
        (self.serial, self.cues) = (0, Cues::default());
        let row = vec![Entry { peer: self.me, name: None, controls }];
        if self.room.sync_test {
            self.sync_test.check(self.history.now(), self.steps, &row, context);
        }
        commands.extend(self.history.now_mut().step(&row, context));
        self.steps += 1;
        commands
    }

    fn follow(
        &mut self,
        orders: Orders,
        context: Context,
        commands: &mut Vec<Command>,
        report: &mut Report,
    ) -> Result<(), String> {
        let Orders { serial, start, from, rows, complete, confirmed, export, .. } = orders;
        if let Some(start) = start {
            commands.extend(self.start(start)?);
        }
        let (first, place) = (self.confirmed_steps(), self.place(from)?);
        (from <= self.steps).then_some(()).ok_or(OUT_OF_ORDER)?;
        let settled = self.place(complete.max(self.hashed)).unwrap_or(0);
        self.cues.begin((from, self.steps), first, context.dt);
        self.steps = from.saturating_add(rows.len() as u64);
        self.history.replace((place, rows), settled, context, &mut |at, cue| {
            commands.extend(self.cues.admit(&cue, first + at as u64, context.dt).then_some(cue));
        });

        let unwritable = |cause| format!("the Match cannot be serialised: {cause}");
        while self.hashed < complete {
            self.hashed += 1;
            report.hashes.push(self.world_after(self.hashed)?.hash().map_err(unwritable)?);
        }
        if let Some(steps) = export {
            let bytes = encode(self.world_after(steps)?).map_err(unwritable)?;
            report.exported = Some((steps, bytes.into()));
        }
        commands.extend(self.history.confirm(self.place(confirmed).unwrap_or(0)));
        self.serial = serial;
        Ok(())
    }

    fn start(&mut self, Start { me, step, world }: Start) -> Result<Vec<Command>, String> {
        let mut held = self.history.confirm_all();
        match world {
            Some(bytes) => {
                let unreadable =
                    |cause| format!("the room's Match cannot be read: {cause}. {CAUSES}");
                let world: World<M> = decode(&bytes).map_err(unreadable)?;
                world.players.check(World::<M>::SEATS).map_err(unreadable)?;
                (self.history, self.was_replaced) = (History::new(world), true);
                held.clear();
            }
            None => self.history.now_mut().players.hand_over(self.me, me),
        }
        (self.me, self.steps, self.hashed) = (me, step, step);
        (self.cues, self.sync_test) = Default::default();
        Ok(held)
    }

    /// Where a step is in the past.
    fn place(&self, step: u64) -> Result<usize, String> {
        let place = step.checked_sub(self.confirmed_steps()).ok_or(OUT_OF_ORDER)?;
        usize::try_from(place).map_err(|_| OUT_OF_ORDER.into())
    }

    fn world_after(&self, steps: u64) -> Result<&World<M>, String> {
        Ok(self.history.after(self.place(steps)?).ok_or(OUT_OF_ORDER)?)
    }
}

const OUT_OF_ORDER: &str = "the Online has been changed in the middle of a session";

fn rules<M: Match>() -> Rules {
    let controls = encode(&M::Controls::default()).and_then(|it| digest(&it));
    Rules {
        name: std::any::type_name::<M>().into(),
        version: M::VERSION,
        controls: controls.map_or(0, |it| it.hash),
        seats: World::<M>::SEATS,
    }
}

/// Controls that could not be sent count as the default, also in a Match that is played alone.
fn pack_controls<C>(all: impl IntoIterator<Item = C>, context: Context) -> Packed
where
    C: Serialize + serde::de::DeserializeOwned,
{
    Packed::new(all.into_iter().map(|controls| {
        let bytes = bincode::serialize(&controls).and_then(|bytes| {
            bincode::deserialize::<C>(&bytes)?;
            Ok(bytes)
        });
        let cause = match bytes {
            Ok(bytes) if bytes.len() <= LONGEST_CONTROLS => return bytes,
            Ok(bytes) => {
                format!("they take {} bytes, and may take {LONGEST_CONTROLS}", bytes.len())
            }
            Err(cause) => format!("they must be plain numbers, structs and enums ({cause})"),
        };
        let name = std::any::type_name::<C>();
        context.warn("bad-controls", format!("the Controls {name} are ignored: {cause}"));
        Vec::new()
    }))
}

impl<M: Match + Default> Default for Online<M> {
    fn default() -> Self {
        Online::new(M::default())
    }
}

impl<M: Match + fmt::Debug> fmt::Debug for Online<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Online")
            .field("state", self.state())
            .field("steps", &self.steps)
            .field("status", self.status())
            .finish_non_exhaustive()
    }
}

/// Two are equal if their Matches are, after as many steps.
impl<M: Match + PartialEq> PartialEq for Online<M> {
    fn eq(&self, other: &Self) -> bool {
        (self.state(), self.steps) == (other.state(), other.steps)
    }
}
