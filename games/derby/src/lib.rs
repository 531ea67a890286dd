//! Four cars race for flags, through stacks, ramps and hinged things.
//!
//! [`Race`] has the rules, and all that moves: the `car`s and the `props` in the `arena`. A [`Driver`]
//! steers each rival. What happens in a step becomes sound and sparks in `feedback`, and `menus`
//! decides whether the Race runs. The [`Meeting`] holds what players share, and `lobby` brings them
//! together online.

mod arena;
mod car;
mod driver;
mod feedback;
mod lobby;
mod meeting;
mod menus;
mod props;
mod race;
mod view;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

pub use crate::car::{Car, Controls};
pub use crate::driver::Driver;
use crate::lobby::Lobby;
pub use crate::meeting::{Meeting, Wishes};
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
    /// What is played.
    pub meeting: Online<Meeting>,

    lobby: Lobby,
    camera: Chase,
    /// The flags of each car that the player has been told of.
    flags_heard: [u32; 4],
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
        let mut derby = Derby {
            won: false,
            screen: Screen::Title,
            lobby: Lobby::new(config),
            camera: Chase::behind(race.body(0)),
            flags_heard: race.cars.each_ref().map(|car| car.flags),
            meeting: Online::new(Meeting::new(race, options.pace())),
            options,
            trouble: trouble.or(options_trouble),
            software_rendering: true,
        };
        let join = (!config.args().is_empty()).then(|| derby.join());
        (derby, [Command::load("sounds", feedback::SOUNDS)].into_iter().chain(join).collect())
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.software_rendering = input.software_rendering();
        let controls = if self.screen == Screen::Racing { controls(input) } else { Controls::STOP };
        let mut commands = self.work_menus(input);
        // Others play on while this player is in a menu.
        if self.is_online() || matches!(self.screen, Screen::Racing | Screen::Results) {
            let wishes = Wishes { controls, starts: input.clicked("start") };
            commands.extend(self.meeting.step([wishes], input, results, dt));
            commands.extend(self.follow_room());
            commands.extend(self.follow_scores());
            self.camera.follow(self.meeting.state().race.body(self.car()), results.colliders(), dt);
        }
        commands
    }

    fn view(&self) -> Scene {
        view::scene(self)
    }
}

impl Derby {
    /// The race that is shown.
    pub fn race(&self) -> &Race {
        &self.meeting.state().race
    }

    /// The player's car, or for one who watches the first.
    pub fn car(&self) -> usize {
        self.meeting.local_player(0).unwrap_or(0)
    }

    /// A flag or a win is told only once no rollback can take it away.
    fn follow_scores(&mut self) -> Vec<Command> {
        let (race, player) = (&self.meeting.confirmed().race, self.meeting.local_player(0));
        let (winner, flags) = (race.winner, race.cars.each_ref().map(|car| car.flags));
        let before = std::mem::replace(&mut self.flags_heard, flags);
        let takers = (0..flags.len()).filter(|car| flags[*car] > before[*car]);
        let mut commands =
            Vec::from_iter(takers.map(|car| feedback::flag_taken(Some(car) == player)));
        self.won = winner.is_some() && winner == player;
        if winner.is_some() && !commands.is_empty() {
            commands.extend(self.won.then(feedback::fanfare));
            commands.extend(self.finish());
        }
        commands
    }
}
