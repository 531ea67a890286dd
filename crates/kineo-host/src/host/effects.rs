//! Carries out the Commands that act on the world outside the Simulation.

use kineo_core::{Command, Pad, Play, Rumble, Warnings};

use crate::online::Rooms;
use crate::saves::Store;

pub struct Effects {
    /// Whether the game has quit, or had its closing step.
    pub quit: bool,
    /// Those that the window or the Harness has not taken yet, at most one for each pad.
    pub rumbles: Vec<Rumble>,
    /// Those that wait for the next `view`.
    pub plays: Vec<Play>,
    pub saves: Store,
    pub rooms: Rooms,
}

impl Effects {
    pub fn new(saves: Store) -> Effects {
        Effects {
            quit: false,
            rumbles: Vec::new(),
            plays: Vec::new(),
            saves,
            rooms: Rooms::default(),
        }
    }

    /// Keeps the latest for each pad, as it would replace the others at once.
    fn rumble(&mut self, rumble: Rumble, warnings: &mut Warnings) {
        let (heavy, light) = rumble.motors();
        let is_sound = |number: f32| number.is_finite() && number >= 0.0;
        if rumble.pad() < Pad::SLOTS && [heavy, light, rumble.seconds()].into_iter().all(is_sound) {
            self.rumbles.retain(|earlier| earlier.pad() != rumble.pad());
            return self.rumbles.push(rumble);
        }
        warnings.warn("bad-rumble", rumble.pad() as u64, || {
            format!(
                "{rumble:?} is ignored. Give it a slot from 0 to 3, and strengths and a time \
                 that are finite and not negative"
            )
        });
    }

    pub fn run(&mut self, command: Command, warnings: &mut Warnings) {
        match command {
            Command::Quit => self.quit = true,
            Command::Rumble(rumble) => self.rumble(rumble, warnings),
            Command::Play(play) => self.plays.push(play),
            Command::Save { slot, contents, .. } => self.saves.save(slot, &contents, warnings),
            Command::Restore { slot, .. } => self.saves.restore(slot, warnings),
            Command::Join { .. } | Command::Leave | Command::Report(_) => {
                self.rooms.run(command, warnings)
            }
            _ => {}
        }
    }
}
