//! Runs steps as fast as they go, with no window and no devices.

use glam::vec2;

use crate::host::Host;
use crate::input::events::Events;
use crate::input::script::Script;
use crate::run::flags::Flags;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    AsAsked,
    Signal,
}

/// Runs until the game quits, or else for `--steps`, or else to the end of the script or the replay.
pub fn play(
    host: &mut Host,
    flags: &Flags,
    mut script: Script,
    is_asked_to_end: fn() -> bool,
) -> Ending {
    let (width, height) = flags.size.unwrap_or(host.launch.size());
    let mut events = Events::new(vec2(width as f32, height as f32));
    let goes_on = |host: &Host, script: &Script| match flags.steps {
        Some(steps) => host.steps() < steps,
        None => host.playback.is_some() || !script.is_over(),
    };
    while !host.is_over() && goes_on(host, &script) {
        if is_asked_to_end() {
            host.close(&mut events, &mut script);
            return Ending::Signal;
        }
        host.run_steps(1, &mut events, &mut script);
        host.diagnostics.print_warnings();
    }
    Ending::AsAsked
}
