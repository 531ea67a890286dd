//! Runs steps as fast as they go, with no window and no devices. In a room it keeps real time.

use glam::vec2;

use crate::host::Host;
use crate::input::events::Events;
use crate::input::script::Script;
use crate::platform;
use crate::run::flags::Flags;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    AsAsked,
    Signal,
    /// The next step is not due, on a platform that cannot wait. Call again later.
    NotYet,
}

/// What the run's Inputs start from.
pub fn events(host: &Host, flags: &Flags) -> Events {
    let (width, height) = flags.size.unwrap_or(host.launch.size());
    Events::new(vec2(width as f32, height as f32))
}

/// Runs until the game quits, or else for `--steps`, or else to the end of the script or the replay.
pub fn play(
    host: &mut Host,
    flags: &Flags,
    (events, script): (&mut Events, &mut Script),
    is_asked_to_end: fn() -> bool,
) -> Ending {
    let goes_on = |host: &Host, script: &Script| match flags.steps {
        Some(steps) => host.steps() < steps,
        None => host.playback.is_some() || !script.is_over(),
    };
    while !host.is_over() && goes_on(host, script) {
        if is_asked_to_end() {
            host.close(events, script);
            return Ending::Signal;
        }
        if host.effects.rooms.time_to_next_step().is_some_and(|time| !platform::pause(time)) {
            return Ending::NotYet;
        }
        host.run_steps(1, events, script);
        host.diagnostics.print_warnings();
    }
    Ending::AsAsked
}
