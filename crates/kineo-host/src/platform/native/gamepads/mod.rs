//! Turns gilrs's events into ours, and drives the pads' motors.

pub(crate) mod bindings;
pub(crate) mod mapping;

use std::collections::HashMap;
use std::env;

use gilrs::ev::AxisOrBtn;
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{EventType, GamepadId, Gilrs, GilrsBuilder, MappingSource};
use kineo_core::{Pad, Rumble, Warnings};

use super::gamepads::mapping::{Device, Mapping};
use crate::input::events::Events;
use crate::input::pad_slots::{Report, Slots};

/// Longer rumbles are cut to this, in seconds, so that gilrs's milliseconds cannot overflow.
const LONGEST_RUMBLE: f32 = 3600.0;

/// The system's pads.
pub struct Gamepads {
    gilrs: Gilrs,
    slots: Slots<GamepadId>,
    /// Of each device that is plugged in, with whether it is surely a pad.
    devices: HashMap<GamepadId, (Mapping, bool)>,
    /// gilrs plays an effect for as long as its handle is kept.
    effects: [Option<Effect>; Pad::SLOTS],
}

impl Gamepads {
    /// Seats the pads that are plugged in already; gilrs has no event for them. It leaves out a
    /// device that the user may not read.
    pub fn open(events: &mut Events, warnings: &mut Warnings) -> Option<Gamepads> {
        // Its own filters would add a second dead zone, of a size that differs from pad to pad.
        let built = GilrsBuilder::new().with_default_filters(false).build();
        let warn = |cause| {
            warnings.warn("no-pads", 0, || {
                format!(
                    "gamepads cannot be read: {cause}. On Linux they need udev, and the right to \
                     read /dev/input"
                )
            })
        };
        let gilrs = built.map_err(warn).ok()?;
        let plugged: Vec<_> = gilrs.gamepads().map(|(id, _)| id).collect();
        let (slots, devices, effects) = Default::default();
        let mut pads = Gamepads { gilrs, slots, devices, effects };
        plugged.into_iter().for_each(|id| pads.plug(id, events));
        Some(pads)
    }

    fn plug(&mut self, id: GamepadId, events: &mut Events) {
        let Some(pad) = self.gilrs.connected_gamepad(id) else { return };
        let code = |name| match name {
            AxisOrBtn::Axis(axis) => pad.axis_code(axis),
            AxisOrBtn::Btn(button) => pad.button_code(button),
        };
        let device = Device {
            os: env::consts::OS,
            uuid: pad.uuid(),
            vendor: pad.vendor_id(),
            is_mapped: pad.mapping_source() == MappingSource::SdlMappings,
            code: &|name| Some(code(name)?.into_u32()),
        };
        let user = env::var("SDL_GAMECONTROLLERCONFIG").unwrap_or_default();
        self.devices.insert(id, (Mapping::of(&device, &user), device.is_surely_a_pad()));
        if device.is_surely_a_pad() {
            self.slots.report(id, Report::Plug, events);
            self.slots.name(id, device.vendor, events);
        }
    }

    /// Hands over all that has happened since the last call.
    pub fn poll(&mut self, events: &mut Events) {
        while let Some(gilrs::Event { id, event, .. }) = self.gilrs.next_event() {
            // Each press and release comes as a change too.
            let (name, value, code) = match event {
                EventType::ButtonChanged(it, value, code) => (AxisOrBtn::Btn(it), value, code),
                EventType::AxisChanged(it, value, code) => (AxisOrBtn::Axis(it), value, code),
                EventType::Connected => {
                    self.plug(id, events);
                    continue;
                }
                EventType::Disconnected => {
                    self.devices.remove(&id);
                    self.slots.report(id, Report::Unplug, events);
                    continue;
                }
                _ => continue,
            };
            let Some((mapping, is_pad)) = self.devices.get_mut(&id) else { continue };
            for report in mapping.reports(name, value, code.into_u32()) {
                match is_pad {
                    true => self.slots.report(id, report, events),
                    false => self.slots.report_of_stranger(id, report, events),
                }
            }
            // It may have taken a slot only now.
            self.slots.name(
                id,
                self.gilrs.connected_gamepad(id).and_then(|pad| pad.vendor_id()),
                events,
            );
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
