//! Pong in 3D, against the computer, a second player, or one who is `online`.
//!
//! The rules play out on a flat [`court`]; `view` lifts it into the world.

mod ball;
mod camera;
mod computer;
pub mod court;
mod effects;
mod hud;
mod markings;
mod online;
mod paddle;
mod rules;
mod sounds;
mod world;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

pub use crate::ball::Ball;
use crate::computer::Computer;
use crate::court::Both;
use crate::effects::Effects;
pub use crate::online::{Duel, Lobby};
pub use crate::paddle::Paddle;
pub use crate::rules::{Mode, Phase, WINNING_SCORE};

kineo::reloadable!(Pong);

/// The Model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pong {
    /// Who plays on the right.
    pub mode: Mode,
    /// What is going on.
    pub phase: Phase,
    /// Whether all stands still.
    pub paused: bool,
    /// The points of this match.
    pub score: Both<u32>,
    /// The ball.
    pub ball: Ball,
    /// The paddles.
    pub paddles: Both<Paddle>,
    /// Whether MSAA, bloom, shadows and the grid are on. They are slow on a software GPU.
    pub fancy: bool,
    /// It takes the place of all the above while the player is online.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lobby: Option<Box<Lobby>>,
    /// `None` where a person plays.
    computers: Both<Option<Computer>>,
    /// Seconds since the phase began.
    clock: f32,
    effects: Effects,
    rng: Rng,
    /// `view` needs it, to fit the camera and the text.
    window: Vec2,
    focused: bool,
}

impl Game for Pong {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("Pong").with_msaa(1).with_shadow_map_size(1024)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let mut rng = Rng::new(config.seed());
        let mut pong = Pong {
            mode: Mode::Computer,
            phase: Phase::Title,
            paused: false,
            score: Both::default(),
            ball: Ball::default(),
            paddles: Both::default(),
            fancy: false,
            lobby: None,
            computers: Both::default(),
            clock: 0.0,
            effects: Effects::new(rng.next_u64()),
            rng,
            window: Input::default().window_size(),
            focused: true,
        };
        pong.show_title();
        (pong, vec![Command::load("court", [markings::asset()]), sounds::load()])
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.window = input.window_size();
        self.fancy ^= input.pressed(Key::G) && !input.ui_is_typing();
        if let Some(commands) = self.step_online(input, results, dt) {
            return commands;
        }
        if self.phase == Phase::Title && input.pressed(Key::Escape) {
            return vec![Command::Quit];
        }
        self.ball.jumped = false;
        self.choose(input);
        if self.paused { Vec::new() } else { self.advance(self.hands(input), dt) }
    }

    fn view(&self) -> Scene {
        let online = self.lobby.as_ref().map(|lobby| lobby.shown(self));
        let pong = online.as_ref().unwrap_or(self);
        let scene = world::scene(pong, camera::fitted(self.window, pong.effects.shake()));
        let scene =
            hud::panels(pong, self.lobby.as_deref()).into_iter().fold(scene, Scene::with_ui);
        let playing = pong.phase == Phase::Rally && !pong.paused;
        scene.with_cursor(if playing { Cursor::Hidden } else { Cursor::Free })
    }
}
