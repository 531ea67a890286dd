//! Gives real pads their slots, and takes the dead zones out of what they report.

use glam::Vec2;
use kineo_core::input::names::brand_of;
use kineo_core::{Pad, PadButton};

use crate::input::events::{Event, Events};
use crate::input::pads::PadEvent;

/// The share of a stick's reach, in any direction, that counts as the middle.
const STICK_DEAD_ZONE: f32 = 0.2;

/// A worn trigger does not come all the way back.
const TRIGGER_DEAD_ZONE: f32 = 0.04;

/// What a device says. A side is 0 for the left, and an axis 0 for x.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Report {
    Plug,
    Unplug,
    Button(PadButton, bool),
    Stick { side: usize, axis: usize, at: f32 },
    Trigger(usize, f32),
}

/// Which device has each slot, and where its sticks are.
pub struct Slots<Device>([Option<(Device, [Vec2; 2])>; Pad::SLOTS]);

impl<Device: Copy> Default for Slots<Device> {
    fn default() -> Self {
        Slots([None; Pad::SLOTS])
    }
}

impl<Device: Copy + PartialEq> Slots<Device> {
    pub fn device(&self, slot: usize) -> Option<Device> {
        Some(self.0.get(slot)?.as_ref()?.0)
    }

    fn slot(&self, device: Device) -> Option<usize> {
        (0..Pad::SLOTS).find(|slot| self.device(*slot) == Some(device))
    }

    /// Has a device's buttons named for the maker with this USB id, if it has a slot.
    pub fn name(&self, device: Device, vendor: Option<u16>, events: &mut Events) {
        let brand = vendor.map(brand_of).unwrap_or_default();
        self.slot(device).into_iter().for_each(|slot| events.push(Event::Brand(slot, brand)));
    }

    /// For a device that may be a wheel, pedals or a flight stick. Their axes rest anywhere, and
    /// tremble, so it takes a slot only when the player presses one of its buttons.
    pub fn report_of_stranger(&mut self, device: Device, report: Report, events: &mut Events) {
        if matches!(report, Report::Button(_, true)) || self.slot(device).is_some() {
            self.report(device, report, events);
        }
    }

    /// A device without a slot takes the lowest free one. So a fifth pad joins as soon as it is
    /// touched after another has left.
    pub fn report(&mut self, device: Device, report: Report, events: &mut Events) {
        let free = self.0.iter().position(Option::is_none).filter(|_| report != Report::Unplug);
        let Some(slot) = self.slot(device).or(free) else { return };
        let (_, sticks) = self.0[slot].get_or_insert((device, [Vec2::ZERO; 2]));
        // A device that declares an axis with no range gives NaN.
        let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
        let event = match report {
            Report::Plug => PadEvent::Plug,
            Report::Unplug => {
                self.0[slot] = None;
                PadEvent::Unplug
            }
            Report::Button(button, true) => PadEvent::Down(button),
            Report::Button(button, false) => PadEvent::Up(button),
            Report::Stick { side, axis, at } => {
                sticks[side][axis] = finite(at);
                let (direction, length) = sticks[side].normalize_and_length();
                PadEvent::Stick(side, direction * past(STICK_DEAD_ZONE, length))
            }
            Report::Trigger(side, pull) => {
                PadEvent::Trigger(side, past(TRIGGER_DEAD_ZONE, finite(pull)))
            }
        };
        events.push(Event::Pad(slot, event));
    }
}

/// Stretches what lies past a dead zone over 0 to 1, so that there is no jump at its edge.
fn past(dead_zone: f32, far: f32) -> f32 {
    ((far - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn a_pad_takes_the_lowest_free_slot_and_keeps_it() {
        let (mut slots, mut events) = (Slots::default(), Events::new(Vec2::ONE));
        let mut after = |device: char, report| {
            slots.report(device, report, &mut events);
            let input = events.take(1);
            assert!((0..4).all(|at| input.pad(at).connected() == slots.device(at).is_some()));
            (0..4).map(|slot| slots.device(slot).unwrap_or('-')).collect::<String>()
        };
        let plugged = ['a', 'b', 'c', 'd', 'e'].map(|device| after(device, Report::Plug));
        assert_eq!(plugged, ["a---", "ab--", "abc-", "abcd", "abcd"]);
        assert_eq!(['c', 'a', 'x'].map(|it| after(it, Report::Unplug)), ["ab-d", "-b-d", "-b-d"]);
        assert_eq!(after('c', Report::Plug), "cb-d");
        assert_eq!(after('e', Report::Button(PadButton::South, true)), "cbed");
    }

    #[test]
    fn a_wheel_takes_no_slot_until_one_of_its_buttons_is_pressed() {
        let (mut slots, mut events) = (Slots::default(), Events::new(Vec2::ONE));
        let turn = Report::Stick { side: 0, axis: 0, at: 1.0 };
        for report in [turn, Report::Trigger(0, 1.0), Report::Button(PadButton::Up, false)] {
            slots.report_of_stranger('w', report, &mut events);
        }
        slots.report('p', Report::Plug, &mut events);
        assert_eq!([slots.device(0), slots.device(1)], [Some('p'), None]);
        slots.report_of_stranger('w', Report::Button(PadButton::South, true), &mut events);
        slots.report_of_stranger('w', turn, &mut events);
        let wheel = *events.take(1).pad(1);
        assert!(wheel.pressed(PadButton::South) && wheel.left_stick() == Vec2::X);
    }

    #[test]
    fn the_dead_zone_is_a_circle_of_a_fifth_and_the_rest_is_stretched() {
        let (mut slots, mut events) = (Slots::default(), Events::new(Vec2::ONE));
        for (raw, seen) in [
            (vec2(0.14, -0.14), Vec2::ZERO),
            // Each axis alone is inside the zone: (0.25 − 0.2) / 0.8 = 1/16 along (0.6, 0.8).
            (vec2(0.15, 0.2), vec2(0.0375, 0.05)),
            (vec2(0.0, -0.6), vec2(0.0, -0.5)),
            (vec2(1.0, 1.0), Vec2::splat(0.5_f32.sqrt())),
            (vec2(f32::NAN, 1.0), Vec2::Y),
        ] {
            for axis in 0..2 {
                slots.report(7, Report::Stick { side: 1, axis, at: raw[axis] }, &mut events);
            }
            assert!(events.take(1).pad(0).right_stick().abs_diff_eq(seen, 1e-6), "{raw}");
        }
    }

    #[test]
    fn a_trigger_goes_from_zero_to_one() {
        let (mut slots, mut events) = (Slots::default(), Events::new(Vec2::ONE));
        let seen = [0.02, 1.0, f32::NAN].map(|pull| {
            slots.report(7, Report::Trigger(0, pull), &mut events);
            events.take(1).value(PadButton::LeftTrigger)
        });
        assert_eq!(seen, [0.0, 1.0, 0.0]);
    }
}
