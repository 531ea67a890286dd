//! Pong in 3D, against the computer or a second player.
//!
//! The rules play out on a flat [`court`]; `view` lifts it into the world.

mod ball;
mod camera;
mod computer;
pub mod court;
mod effects;
mod hud;
mod markings;
mod paddle;
mod rules;
mod sounds;
mod world;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

pub use crate::ball::Ball;
use crate::computer::Computer;
use crate::court::{Both, Side};
use crate::effects::Effects;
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

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        if self.phase == Phase::Title && input.pressed(Key::Escape) {
            return vec![Command::Quit];
        }
        self.window = input.window_size();
        self.ball.jumped = false;
        self.fancy ^= input.pressed(Key::G);
        self.choose(input);
        let mut sounds = Vec::new();
        if !self.paused {
            self.clock += dt;
            Side::BOTH.into_iter().for_each(|side| self.steer(side, input, dt));
            self.play(input, dt, &mut sounds);
            self.effects.age(&self.ball, dt);
        }
        // The match behind the title is only for show.
        if self.phase == Phase::Title { Vec::new() } else { sounds }
    }

    fn view(&self) -> Scene {
        let camera = camera::fitted(self.window, self.effects.shake());
        let scene = world::scene(self, camera);
        let scene = hud::panels(self).into_iter().fold(scene, Scene::with_ui);
        let playing = self.phase == Phase::Rally && !self.paused;
        scene.with_cursor(if playing { Cursor::Hidden } else { Cursor::Free })
    }
}
