//! Carries out Commands.

use kineo_assets::Library;
use kineo_core::{Command, Pad, Play, Rumble, Warnings};

use crate::saves::Store;
use crate::simulation::program::Program;

/// The Model, and all that its Commands act on.
pub(crate) struct Running {
    pub program: Box<dyn Program>,
    /// How many reloads came before the code of `program`.
    pub build: u32,
    pub quit: bool,
    /// Those that the window or the Harness has not taken yet.
    pub rumbles: Vec<Rumble>,
    /// The Plays that wait for the next `view`.
    pub held_back: Vec<Play>,
    pub store: Store,
}

impl Running {
    pub fn new(program: Box<dyn Program>, store: Store) -> Running {
        Running {
            program,
            build: 0,
            quit: false,
            rumbles: Vec::new(),
            held_back: Vec::new(),
            store,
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

    pub fn obey(&mut self, commands: Vec<Command>, library: &mut Library, warnings: &mut Warnings) {
        for command in commands {
            match command {
                Command::Quit => self.quit = true,
                Command::Rumble(rumble) => self.rumble(rumble, warnings),
                Command::Load { pack, assets, .. } => {
                    if let Some(manifest) = library.load(&pack, &assets, warnings) {
                        self.program.loaded(&pack, &manifest);
                    }
                }
                Command::Preload { pack, assets, .. } => library.preload(&pack, &assets, warnings),
                Command::Unload { pack, .. } => library.unload(&pack, warnings),
                Command::Play(play) => self.held_back.push(play),
                Command::Save { slot, contents, .. } => self.store.save(slot, &contents, warnings),
                Command::Restore { slot, .. } => self.store.restore(slot, warnings),
                _ => {}
            }
        }
    }
}

/// Whether a step that is played again needs this Command. The others act on the world outside,
/// and what came of them is in the recorded Inputs.
pub fn is_repeated(command: &Command) -> bool {
    matches!(command, Command::Load { .. } | Command::Preload { .. } | Command::Unload { .. })
}
