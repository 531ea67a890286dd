//! The screens for finding other players, and for waiting with them.

use kineo::prelude::*;
use kineo::{Peer, room_code};
use serde::{Deserialize, Serialize};

use crate::menus::note;
use crate::{Derby, Race, Screen};

/// What the player has typed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Lobby {
    room: String,
    name: String,
    /// The race that was being played alone, while the player is in a room.
    pub kept: Option<Race>,
}

impl Lobby {
    /// The game's arguments are a room to join at once, and a name.
    pub fn new(config: &Config) -> Lobby {
        let [room, name] = [0, 1].map(|at| config.args().get(at).cloned());
        let room = room.unwrap_or_else(|| room_code(&mut Rng::new(config.seed())));
        Lobby { room, name: name.unwrap_or_default(), kept: None }
    }
}

pub fn describe(peer: &Peer) -> String {
    let name = if peer.name().is_empty() { "Guest" } else { peer.name() };
    match peer.state() {
        PeerState::Joining => format!("{name}, joining"),
        PeerState::Watching => format!("{name}, watching"),
        PeerState::Interrupted => format!("{name}, not heard"),
        _ if peer.is_local() => format!("{name} (you)"),
        _ => format!("{name}, {:.0} ms", peer.ping() * 1000.0),
    }
}

impl Derby {
    pub(crate) fn is_online(&self) -> bool {
        self.lobby.kept.is_some()
    }

    /// The first to come brings a race that waits.
    pub(crate) fn join(&mut self) -> Command {
        let pace = self.options.pace();
        let mut meeting = self.meeting.state().clone();
        self.lobby.kept = Some(std::mem::replace(&mut meeting.race, Race::new(pace)));
        (meeting.waits, meeting.pace) = (true, pace);
        (self.meeting, self.screen, self.trouble) = (Online::new(meeting), Screen::Room, None);
        Command::join_as(&self.lobby.room, &self.lobby.name)
    }

    fn leave(&mut self) -> Command {
        let mut meeting = self.meeting.state().clone();
        (meeting.race, meeting.waits) = (self.lobby.kept.take().unwrap_or(meeting.race), false);
        self.screen = Screen::Lobby;
        self.play_alone(meeting);
        Command::Leave
    }

    pub(crate) fn work_lobby(&mut self, input: &Input) -> Option<Command> {
        for (id, text) in [("room", &mut self.lobby.room), ("name", &mut self.lobby.name)] {
            input.edited(id).into_iter().for_each(|edited| *text = edited.into());
        }
        let joins = input.clicked("join") || input.submitted("room");
        joins.then(|| self.join()).or_else(|| input.clicked("leave").then(|| self.leave()))
    }

    /// Has the screen follow the room.
    pub(crate) fn follow_room(&mut self) -> Option<Command> {
        if let RoomStatus::Failed(reason) = self.meeting.status() {
            self.trouble = Some(reason.clone());
            return Some(self.leave());
        }
        let is_racing =
            self.meeting.state().is_racing() && *self.meeting.status() != RoomStatus::Connecting;
        self.screen = match self.screen {
            screen if !self.is_online() => screen,
            _ if !is_racing => Screen::Room,
            Screen::Room => Screen::Racing,
            screen => screen,
        };
        None
    }

    pub(crate) fn lobby_items(&self) -> Vec<Ui> {
        vec![
            note("Players who give the same room race each other."),
            Ui::text_field("name", "Name", &self.lobby.name).with_max_chars(16),
            Ui::text_field("room", "Room", &self.lobby.room).with_max_chars(16),
            Ui::button("join", "Join").with_first_focus(true),
            Ui::button("title", "Title"),
        ]
    }

    pub(crate) fn room_items(&self) -> Vec<Ui> {
        let mut items = vec![note(format!("Room {}", self.lobby.room))];
        items.extend(self.meeting.peers().iter().map(|peer| note(describe(peer))));
        let next = match self.screen {
            Screen::Paused => Ui::button("continue", "Continue"),
            _ => Ui::button("start", "Start the race"),
        };
        items.extend([next.with_first_focus(true), Ui::button("leave", "Leave")]);
        items
    }
}
