//! Puts together the Input of each step.
//!
//! Devices and a `script` report `events`, which are dealt out to steps; `pads` and `touches` do that
//! for gamepads and fingers, and the `clipboard` for text fields. [`assemble`] then adds all that the host itself has to tell. Nothing
//! changes an Input after that, so a recording holds exactly what `step` got.

pub mod clipboard;
pub mod events;
#[cfg(any(feature = "gamepads", target_family = "wasm"))]
pub mod pad_slots;
pub mod pads;
pub mod script;
pub mod touches;

use kineo_core::{Input, Warnings};
use kineo_ui::Widgets;

use crate::replay::Timeline;
use crate::saves::Store;
use crate::simulation::Simulation;

/// What adds to an Input, besides the devices.
pub struct Sources<'a> {
    pub simulation: &'a Simulation,
    pub saves: &'a mut Store,
    pub widgets: &'a mut Widgets,
    pub timeline: &'a mut Timeline,
}

/// Completes an Input that came from the devices, a replay or a test, and records it. What it has
/// already is left as it is.
pub fn assemble(input: Input, sources: Sources, warnings: &mut Warnings) -> Input {
    let Sources { simulation, saves, widgets, timeline } = sources;
    let input = simulation.library.progress().fold(input, |input, (pack, done)| {
        let done = input.progress(pack).unwrap_or(done);
        input.with_progress(pack, done)
    });
    let input = saves.deliver(input, warnings);
    let input = widgets.step(input, simulation.dt(), &simulation.library, warnings);
    timeline.add(input, simulation.steps(), warnings)
}
