//! Runs the session of a game that has joined a room, and tells the game of it in each Input.
//!
//! A replay has those Inputs already, so it starts no session. `smoothing` hides the rollbacks from
//! the picture. `absent` takes this module's place without the feature `net`.

mod smoothing;

use std::time::Duration;

use kineo_core::game::launch::relay;
use kineo_core::game::payload::Payload;
use kineo_core::input::{online, with_online};
use kineo_core::scene::id::hash_name;
use kineo_core::{Command, Input, Launch, Warnings};
use kineo_net::exchange::{Room, pack, unpack};
use kineo_net::session::{Notice, Session, Tally};
use kineo_net::transport::{Address, Hub, Mesh, Transport};
use kineo_net::{RoomStatus, signalling};
use kineo_platform::clock;

pub use self::smoothing::Smoothing;
use crate::error::Error;
use crate::host::Host;
use crate::platform;
use crate::run::crash;
use crate::run::flags::Flags;

/// A run without a window that falls further behind the clock does not make up for it.
const LONGEST_DELAY: Duration = Duration::from_millis(250);

/// How long a run that has ended waits for its goodbye to be sent.
const GOODBYE: Duration = Duration::from_millis(100);

/// How other machines are reached.
pub enum Wires {
    /// Through this server, or else the Launch's.
    Real(Option<String>),
    /// As this machine of a simulated network.
    Simulated(Hub, usize),
}

/// Unless a run or a test says otherwise, every room is empty.
impl Default for Wires {
    fn default() -> Wires {
        Wires::Simulated(Hub::default(), 0)
    }
}

#[derive(Default)]
pub struct Rooms {
    pub wires: Wires,
    /// It joins no room meanwhile.
    pub sync_test: bool,
    /// Whether it joins no room, with or without that.
    is_alone: bool,
    /// Whether it has asked for one nevertheless.
    has_asked: bool,
    /// The last step's Report, and its last Join or Leave.
    report: Option<Payload>,
    wish: Option<Command>,
    session: Option<Session>,
    /// Why the last session has ended, unless the game ended it.
    failure: Option<String>,
    /// The Library's revision, when the session was last told of its files.
    revision: u64,
    /// When the next step is due, by the clock.
    due: Duration,
    tally: Tally,
    has_left_replay: bool,
}

impl Rooms {
    pub fn set_up(&mut self, flags: &Flags) -> Result<(), Error> {
        (self.wires, self.sync_test) = (Wires::Real(flags.server.clone()), flags.sync_test);
        Ok(())
    }

    /// Joins no room from here on.
    #[cfg(not(target_family = "wasm"))]
    pub fn stay_alone(&mut self, sync_test: bool) -> Result<(), Error> {
        (self.is_alone, self.sync_test) = (true, sync_test);
        Ok(())
    }

    /// Whether the game has asked to join a room.
    #[cfg(not(target_family = "wasm"))]
    pub fn has_asked(&self) -> bool {
        self.has_asked
    }

    pub fn run(&mut self, command: Command, warnings: &mut Warnings) {
        match command {
            Command::Report(_) if self.report.is_some() && self.session.is_some() => {
                warnings.warn("second-online", 0, || {
                    "Online::step was called twice in one step. A game has one Match in a room, and steps it once".into()
                });
            }
            Command::Report(report) => self.report = Some(report),
            wish => {
                self.has_asked |= matches!(wish, Command::Join { .. });
                self.wish = Some(wish);
            }
        }
    }

    fn is_on_real_network(&self) -> bool {
        self.session.is_some() && matches!(self.wires, Wires::Real(_))
    }

    /// For a run without a window, which must keep real time while it is in a real room.
    pub fn time_to_next_step(&mut self) -> Option<Duration> {
        self.is_on_real_network().then(|| self.due.saturating_sub(clock::now()))
    }

    /// Leaves the room at the end of a run.
    pub fn close(&mut self) {
        let was_online = self.is_on_real_network();
        self.session = None;
        was_online.then(|| platform::pause(GOODBYE));
    }

    /// The line that `--stats` prints.
    pub fn report(&self) -> String {
        let Tally { ticks, waits, rollbacks, redone } = self.tally;
        match ticks {
            0 => String::new(),
            _ => format!(
                "\nOnline: {ticks} steps with others, {waits} waits, {rollbacks} rollbacks of {redone} steps in all\n"
            ),
        }
    }

    fn join(
        &mut self,
        room: &str,
        game: &str,
        launch: &Launch,
    ) -> Result<Box<dyn Transport>, String> {
        let room = room.trim().to_lowercase();
        signalling::check_room(&room)?;
        Ok(match &self.wires {
            Wires::Simulated(hub, machine) => hub.join(*machine, game, &room),
            Wires::Real(server) => {
                let server = server.as_deref().unwrap_or(launch.server()).into();
                let relay = relay(launch).cloned().unwrap_or_default();
                let address = Address { server, relay, game: game.into(), room };
                Box::new(Mesh::new(
                    (platform::random_seed() as u32).max(1),
                    address,
                    launch.step_hz(),
                ))
            }
        })
    }

    fn follow_wish(&mut self, game: &str, launch: &Launch) -> Option<Notice> {
        let wish = self.wish.take().filter(|_| !self.sync_test && !self.is_alone)?;
        (self.session, self.failure, self.revision) = (None, None, 0);
        let Command::Join { room, name, .. } = wish else { return None };
        let transport = self.join(&room, game, launch);
        transport
            .map(|it| self.session = Some(Session::new(it, &name, launch.step_hz())))
            .err()
            .map(Notice::Failed)
    }
}

/// Adds the room and the Orders to an Input, unless it is a replay's.
pub fn deliver(host: &mut Host, input: Input) -> Input {
    let Host { effects, simulation, launch, entry, playback, .. } = host;
    let rooms = &mut effects.rooms;
    if playback.is_some() || online(&input)[0].is_some() {
        (rooms.report, rooms.wish) = (None, None);
        return input;
    }
    if let Some((report, session)) =
        rooms.report.take().and_then(|it| unpack(&it)).zip(rooms.session.as_mut())
    {
        session.take_report(report);
    }
    let mut notices = Vec::from_iter(rooms.follow_wish(entry.name, launch));
    let (mut room, mut orders) = (None, None);
    if let Some(session) = &mut rooms.session {
        let files = simulation.library.files_since(&mut rooms.revision);
        session.add_files(files.map(|(path, sum)| (path.clone(), sum)));
        let ticked = session.tick();
        (room, orders, rooms.tally) = (Some(ticked.0), ticked.1, session.tally());
        notices.extend(session.take_notices());
    }
    if rooms.is_on_real_network() {
        let earliest = clock::now().saturating_sub(LONGEST_DELAY);
        let due = if rooms.due.is_zero() { clock::now() } else { rooms.due.max(earliest) };
        rooms.due = due + Duration::from_secs(1) / launch.step_hz();
    }
    notices.into_iter().for_each(|notice| tell(host, notice));
    let Rooms { failure, sync_test, .. } = &host.effects.rooms;
    let status = failure.clone().map(RoomStatus::Failed).or(sync_test.then_some(RoomStatus::Alone));
    let alone = status.map(|status| Room { status, sync_test: *sync_test, ..Room::default() });
    with_online(input, [room.or(alone).as_ref().map(pack), orders.as_ref().map(pack)])
}

fn tell(host: &mut Host, notice: Notice) {
    let Host { effects, timeline, simulation, diagnostics, entry, .. } = host;
    let rooms = &mut effects.rooms;
    let (code, message) = match notice {
        Notice::Refused(words) => ("peer-refused", words),
        Notice::Unreachable(peer) => (
            "peer-unreachable",
            format!("peer {peer} is in the room, but cannot be reached. Players on different networks need Launch::with_relay"),
        ),
        Notice::Idle => (
            "online-idle",
            "the game has joined a room, but has not returned the Commands of Online::step for a second. Call it in every step, in menus too".into(),
        ),
        Notice::Failed(reason) => {
            (rooms.session, rooms.failure) = (None, Some(reason.clone()));
            ("join-failed", reason)
        }
        // Only the first leaves a file, so that no peer can fill the disk.
        Notice::Desync(words) if timeline.tape.is_some() && !rooms.has_left_replay => {
            rooms.has_left_replay = true;
            let save = |path: &_| timeline.save(path, simulation, None);
            let replay = crash::write_replay(entry.name, "desync", save).map_or_else(
                |error| format!("No replay is left: {error}"),
                |path| format!("To see this machine's side, run the game with --replay {}", path.display()),
            );
            ("desync", format!("{words}\n{replay}"))
        }
        Notice::Desync(words) => ("desync", words),
    };
    diagnostics.warnings.warn(code, hash_name(&message), || message);
}
