//! Four cars race for flags, through stacks, ramps and hinged things.
//!
//! [`Race`] has the rules, and all that moves: the `car`s and the `props` in the `arena`. A [`Driver`]
//! steers each rival. What happens in a step becomes sound and sparks in `feedback`, and `menus`
//! decides whether the Race runs.

mod arena;
mod car;
mod driver;
mod feedback;
mod menus;
mod props;
mod race;
mod view;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

pub use crate::car::{Car, Controls};
pub use crate::driver::Driver;
use crate::feedback::Feedback;
pub use crate::menus::{Options, Screen};
pub use crate::race::{Event, FLAGS_TO_WIN, Race};
use crate::view::Chase;

kineo::reloadable!(Derby);

/// The Model.
#[derive(Clone, Serialize, Deserialize)]
pub struct Derby {
    /// Whether the player has won the race that is shown.
    pub won: bool,
    /// Which menu is up, if any.
    pub screen: Screen,
    /// What the player has chosen, and their best time.
    pub options: Options,
    /// All that changes in play. It is what Continue goes back to.
    pub race: Race,
    /// Where cars can drive. It is baked in the first step.
    pub roads: Option<NavMesh>,

    arena: Shared,
    camera: Chase,
    feedback: Feedback,
    /// A fault to tell the player of, such as a failed save.
    trouble: Option<String>,
    software_rendering: bool,
}

/// The player's wishes, from the keys, a pad or the touch controls.
fn controls(input: &Input) -> Controls {
    let keys = |less: [Key; 2], more: [Key; 2]| {
        input.axis(less[0], more[0]) + input.axis(less[1], more[1])
    };
    let pedals = input.axis(PadButton::LeftTrigger, PadButton::RightTrigger);
    Controls {
        throttle: (keys([Key::S, Key::Down], [Key::W, Key::Up]) + pedals).clamp(-1.0, 1.0),
        steering: (keys([Key::A, Key::Left], [Key::D, Key::Right]) + input.left_stick().x)
            .clamp(-1.0, 1.0),
        brake: input.held(Key::Space) || input.held(PadButton::West),
    }
}

impl Game for Derby {
    const SAVE_FOLDER: Option<&str> = Some("kineo-derby");

    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("Derby").with_step_hz(60)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let (options, options_trouble) = menus::read::<Options>(config.saves(), menus::OPTIONS);
        let (race, trouble) = menus::read::<Option<Race>>(config.saves(), menus::RACE);
        let race = race.unwrap_or_else(|| Race::new(options.pace()));
        let derby = Derby {
            won: false,
            screen: Screen::Title,
            options,
            camera: Chase::behind(race.body(0)),
            race,
            roads: None,
            arena: arena::nodes(),
            feedback: Feedback::default(),
            trouble: trouble.or(options_trouble),
            software_rendering: true,
        };
        (derby, vec![Command::load("sounds", feedback::SOUNDS)])
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        let colliders = results.colliders();
        self.software_rendering = input.software_rendering();
        let wish = if self.screen == Screen::Racing { controls(input) } else { Controls::STOP };
        let mut commands = self.work_menus(input);
        let roads = self.roads.get_or_insert_with(|| arena::roads(colliders));
        if matches!(self.screen, Screen::Racing | Screen::Results) {
            for event in self.race.step(wish, roads, colliders, dt) {
                commands.extend(self.feedback.react(event));
                if let Event::Finished(winner) = event {
                    commands.extend(self.finish(winner == 0));
                }
            }
            self.camera.follow(self.race.body(0), colliders, dt);
        }
        commands
    }

    fn view(&self) -> Scene {
        view::scene(self)
    }
}
