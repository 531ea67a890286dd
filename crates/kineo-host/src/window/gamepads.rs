//! Turns gilrs's events into ours, and drives the pads' motors.

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, Button, EventType, GamepadId, Gilrs, GilrsBuilder};
use kineo_core::{Pad, PadButton, Rumble, Warnings};

use super::slots::{Report, Slots};
use crate::events::Events;

/// Longer rumbles are cut to this, in seconds, so that gilrs's milliseconds cannot overflow.
const LONGEST_RUMBLE: f32 = 3600.0;

/// The system's pads.
pub struct Gamepads {
    gilrs: Gilrs,
    slots: Slots<GamepadId>,
    /// gilrs plays an effect for as long as its handle is kept.
    effects: [Option<Effect>; Pad::SLOTS],
}

impl Gamepads {
    /// Seats the pads that are plugged in already; gilrs has no event for them. It leaves out a
    /// device that the user may not read.
    pub fn open(events: &mut Events, warnings: &mut Warnings) -> Option<Gamepads> {
        // Its own filters would add a second dead zone, of a size that differs from pad to pad.
        let built = GilrsBuilder::new().with_default_filters(false).set_update_state(false).build();
        let warn = |cause| {
            warnings.warn("no-pads", 0, || {
                format!(
                    "gamepads cannot be read: {cause}. On Linux they need udev, and the right to \
                     read /dev/input"
                )
            })
        };
        let gilrs = built.map_err(warn).ok()?;
        let mut slots = Slots::default();
        for (id, _) in gilrs.gamepads() {
            slots.report(id, Report::Plug, events);
        }
        Some(Gamepads { gilrs, slots, effects: Default::default() })
    }

    /// Hands over all that has happened since the last call.
    pub fn poll(&mut self, events: &mut Events) {
        while let Some(event) = self.gilrs.next_event() {
            // Many d-pads are two axes. The filter reads the state that `update` keeps.
            let Some(event) = event.filter_ev(&axis_dpad_to_button, &mut self.gilrs) else {
                continue;
            };
            self.gilrs.update(&event);
            let is_there = self.gilrs.connected_gamepad(event.id).is_some();
            if let Some(report) = report(event.event).filter(|it| is_there || *it == Report::Unplug)
            {
                self.slots.report(event.id, report, events);
            }
        }
    }

    pub fn rumble(&mut self, rumble: Rumble) {
        let Some(id) = self.slots.device(rumble.pad()) else { return };
        self.effects[rumble.pad()] = None;
        let millis = (rumble.seconds().min(LONGEST_RUMBLE) * 1000.0) as u32;
        // gilrs takes the time modulo an effect's length.
        if millis == 0 {
            return;
        }
        let play_for = Ticks::from_ms(millis);
        // It plays one tick past the end, which the delay keeps silent.
        let scheduling = Replay { play_for, with_delay: play_for, ..Replay::default() };
        let motor = |kind| BaseEffect { kind, scheduling, ..BaseEffect::default() };
        let magnitude = |strength: f32| (strength * f32::from(u16::MAX)) as u16;
        let (heavy, light) = rumble.motors();
        let effect = EffectBuilder::new()
            .add_effect(motor(BaseEffectType::Strong { magnitude: magnitude(heavy) }))
            .add_effect(motor(BaseEffectType::Weak { magnitude: magnitude(light) }))
            .repeat(Repeat::For(play_for))
            .gamepads(&[id])
            .finish(&mut self.gilrs);
        // It fails for a pad that has no motors, or has just gone.
        self.effects[rumble.pad()] = effect.ok().filter(|effect| effect.play().is_ok());
    }

    pub fn stop_rumbling(&mut self) {
        self.effects = Default::default();
    }
}

fn report(event: EventType) -> Option<Report> {
    Some(match event {
        EventType::Connected => Report::Plug,
        EventType::Disconnected => Report::Unplug,
        EventType::ButtonPressed(it, _) => Report::Button(button(it)?, true),
        EventType::ButtonReleased(it, _) => Report::Button(button(it)?, false),
        EventType::ButtonChanged(Button::LeftTrigger2, pull, _) => Report::Trigger(0, pull),
        EventType::ButtonChanged(Button::RightTrigger2, pull, _) => Report::Trigger(1, pull),
        EventType::AxisChanged(Axis::LeftStickX, at, _) => Report::Stick { side: 0, axis: 0, at },
        EventType::AxisChanged(Axis::LeftStickY, at, _) => Report::Stick { side: 0, axis: 1, at },
        EventType::AxisChanged(Axis::RightStickX, at, _) => Report::Stick { side: 1, axis: 0, at },
        EventType::AxisChanged(Axis::RightStickY, at, _) => Report::Stick { side: 1, axis: 1, at },
        _ => return None,
    })
}

/// gilrs calls the bumpers triggers, and the triggers `…Trigger2`.
fn button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        Button::LeftTrigger => PadButton::LeftBumper,
        Button::RightTrigger => PadButton::RightBumper,
        Button::LeftThumb => PadButton::LeftStick,
        Button::RightThumb => PadButton::RightStick,
        Button::Select => PadButton::Select,
        Button::Start => PadButton::Start,
        Button::Mode => PadButton::Guide,
        _ => return None,
    })
}
