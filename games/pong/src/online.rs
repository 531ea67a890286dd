//! Pong against someone at another machine: the same rules, as a Match.

use kineo::prelude::*;
use kineo::room_code;
use serde::{Deserialize, Serialize};

use crate::computer::Computer;
use crate::court::{Both, Side};
use crate::rules::{CONFIRM, Hand, REMATCH_AFTER, pushes};
use crate::{Mode, Phase, Pong};

/// All that one player sends.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Keys {
    push: i8,
    confirm: bool,
}

/// The Match. The computer has each paddle that no player has, and a newcomer starts a new match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Duel(pub Pong);

impl Match for Duel {
    type Controls = Keys;
    const MAX_PLAYERS: usize = 2;

    fn step(&mut self, players: &Players<Keys>, _: &QueryResults, dt: f32) -> Vec<Command> {
        let Duel(pong) = self;
        pong.ball.jumped = false;
        let mut hands = Both::<Hand>::default();
        for player in players.iter() {
            let (push, serves) =
                (player.controls().push.signum().into(), player.pressed(|it| it.confirm));
            hands[Side::BOTH[player.index()]] = Hand { push, serves };
        }
        let is_over = matches!(pong.phase, Phase::Won(_)) && pong.clock > REMATCH_AFTER;
        if players.iter().any(|it| it.has_just_joined() || is_over && it.pressed(|it| it.confirm)) {
            pong.start_match(Mode::TwoPlayers);
        }
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            let computer = pong.computers[side].unwrap_or_else(Computer::default);
            pong.computers[side] = players.get(index).is_none().then_some(computer);
        }
        pong.advance(hands, dt)
    }
}

/// Where a player chooses a room, and then plays in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lobby {
    /// What the player has typed.
    pub(crate) room: String,
    pub(crate) name: String,
    /// Whether they have asked to join.
    pub(crate) has_joined: bool,
    /// Why that has failed.
    pub(crate) trouble: Option<String>,
    /// What is played.
    pub duel: Online<Duel>,
}

impl Lobby {
    /// The match as this machine shows it.
    pub(crate) fn shown(&self, own: &Pong) -> Pong {
        Pong { fancy: own.fancy, window: own.window, ..self.duel.state().0.clone() }
    }

    pub(crate) fn side(&self) -> Option<Side> {
        self.duel.local_player(0).map(|index| Side::BOTH[index])
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        if !self.has_joined {
            for (id, text) in [("room", &mut self.room), ("name", &mut self.name)] {
                input.edited(id).into_iter().for_each(|edited| *text = edited.into());
            }
            self.has_joined = input.clicked("join") || input.submitted("room");
            return Vec::from_iter(
                self.has_joined.then(|| Command::join_as(&self.room, &self.name)),
            );
        }
        let (letters, arrows) = pushes(input);
        let confirm = CONFIRM.into_iter().any(|key| input.held(key) || input.pressed(key));
        let commands =
            self.duel.step([Keys { push: (letters + arrows) as i8, confirm }], input, results, dt);
        if let RoomStatus::Failed(reason) = self.duel.status() {
            (self.has_joined, self.trouble) = (false, Some(reason.clone()));
        }
        commands
    }
}

impl Pong {
    /// `None` while the player is not online.
    pub(crate) fn step_online(
        &mut self,
        input: &Input,
        results: &QueryResults,
        dt: f32,
    ) -> Option<Vec<Command>> {
        let opens = input.pressed(Key::Digit3) || input.pressed(Key::Numpad3);
        if self.lobby.is_none() && self.phase == Phase::Title && opens {
            let (room, duel) = (room_code(&mut self.rng), Online::new(Duel(self.clone())));
            self.lobby = Some(Box::new(Lobby {
                room,
                name: String::new(),
                has_joined: false,
                trouble: None,
                duel,
            }));
            return Some(Vec::new());
        }
        if self.lobby.take_if(|_| input.pressed(Key::Escape) || input.clicked("back")).is_some() {
            return Some(vec![Command::Leave]);
        }
        Some(self.lobby.as_mut()?.step(input, results, dt))
    }
}
