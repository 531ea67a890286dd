//! Queues what one pad reports, and deals it out to steps.

use std::collections::{BTreeSet, VecDeque};

use glam::Vec2;
use kineo_core::input::pad::{Axes, PRESS_POINT, RELEASE_POINT, unchanged, with_axes};
use kineo_core::{Pad, PadButton};

/// One thing that a pad, or a script, reports. A side is 0 for the left and 1 for the right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadEvent {
    Plug,
    Unplug,
    Down(PadButton),
    Up(PadButton),
    /// A side, and the stick's place with the dead zone taken out.
    Stick(usize, Vec2),
    Trigger(usize, f32),
}

#[derive(Clone)]
enum Change {
    Connected(bool),
    Down(PadButton),
    Up(PadButton),
    Axes(Axes),
}

/// One slot: the changes that no step has had yet, and the state that earlier ones left.
#[derive(Clone, Default)]
pub struct PadQueue {
    queue: VecDeque<Change>,
    /// What is down, and whether a pad is there, after the whole queue.
    down: BTreeSet<PadButton>,
    connected: bool,
    /// Where the sticks and triggers really are, even while the game is not told.
    axes: Axes,
    /// Whether another window has the focus. Pads report to every program.
    muted: bool,
    last: Pad,
}

impl PadQueue {
    pub fn push(&mut self, event: PadEvent) {
        if event == PadEvent::Unplug {
            self.axes = Axes::default();
            self.release_all();
        }
        if self.connected != (event != PadEvent::Unplug) {
            self.connected = !self.connected;
            self.queue.push_back(Change::Connected(self.connected));
        }
        match event {
            PadEvent::Plug | PadEvent::Unplug => {}
            PadEvent::Down(button) => self.set(button, true),
            PadEvent::Up(button) => self.set(button, false),
            PadEvent::Stick(side, place) => {
                self.axes.sticks[side] = place.clamp_length_max(1.0);
                self.moved(self.axes.directions(side));
            }
            PadEvent::Trigger(side, pull) => {
                self.axes.triggers[side] = pull.clamp(0.0, 1.0);
                self.moved([self.axes.trigger(side)]);
            }
        }
    }

    /// A pad reports only changes, so a stick that is still pushed when the focus comes back is
    /// told again from here.
    pub fn set_focus(&mut self, focused: bool) {
        let was_muted = std::mem::replace(&mut self.muted, !focused);
        if !focused {
            self.release_all();
        } else if was_muted {
            for side in 0..2 {
                self.moved(self.axes.directions(side).chain([self.axes.trigger(side)]));
            }
        }
    }

    fn release_all(&mut self) {
        self.queue.extend(std::mem::take(&mut self.down).into_iter().map(Change::Up));
        self.queue.push_back(Change::Axes(Axes::default()));
    }

    fn set(&mut self, button: PadButton, down: bool) {
        if down && !self.muted && self.down.insert(button) {
            self.queue.push_back(Change::Down(button));
        } else if !down && self.down.remove(&button) {
            self.queue.push_back(Change::Up(button));
        }
    }

    fn moved(&mut self, buttons: impl IntoIterator<Item = (PadButton, f32)>) {
        if self.muted {
            return;
        }
        self.queue.push_back(Change::Axes(self.axes));
        for (button, far) in buttons {
            let point = if self.down.contains(&button) { RELEASE_POINT } else { PRESS_POINT };
            self.set(button, far >= point);
        }
    }

    /// The pad for the next step. As with keys, a button's second press or release waits for the
    /// step after, unless there is none.
    pub fn take(&mut self, is_last: bool) -> Pad {
        let mut pad = unchanged(self.last);
        let fits = |change: &Change, pad: &Pad| match change {
            Change::Down(button) => !pad.pressed(*button),
            Change::Up(button) => !pad.released(*button),
            _ => true,
        };
        while let Some(change) = self.queue.pop_front_if(|change| is_last || fits(change, &pad)) {
            pad = match change {
                Change::Connected(connected) => pad.with_connected(connected),
                Change::Down(button) => pad.with_pressed(button),
                Change::Up(button) => pad.with_released(button),
                Change::Axes(axes) => with_axes(pad, axes),
            };
        }
        self.last = pad;
        pad
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use kineo_core::PadButton::{LeftStickRight, RightTrigger, South};
    use kineo_core::Rng;

    use super::*;

    fn step(queue: &mut PadQueue, events: impl IntoIterator<Item = PadEvent>) -> Pad {
        events.into_iter().for_each(|event| queue.push(event));
        queue.take(false)
    }

    #[test]
    fn every_press_and_release_of_a_pad_reaches_exactly_one_step() {
        let (mut rng, mut queue) = (Rng::new(3), PadQueue::default());
        let (mut sent, mut presses, mut releases) = (0, 0, 0);
        for frame in 0..2000 {
            for _ in 0..if frame < 1000 { rng.below(4) } else { 0 } {
                let up = if rng.below(5) == 0 { PadEvent::Unplug } else { PadEvent::Up(South) };
                queue.push(if sent % 2 == 0 { PadEvent::Down(South) } else { up });
                sent += 1;
            }
            for _ in 0..rng.below(4) {
                let pad = queue.take(false);
                presses += i32::from(pad.pressed(South));
                releases += i32::from(pad.released(South));
                assert_eq!(pad.held(South), presses > releases);
            }
        }
        assert_eq!((presses, releases), ((sent + 1) / 2, sent / 2));
    }

    #[test]
    fn a_pad_unplugged_mid_press_releases_all_and_comes_to_rest() {
        let mut queue = PadQueue::default();
        let busy = [PadEvent::Down(South), PadEvent::Stick(0, Vec2::X), PadEvent::Trigger(1, 1.0)];
        let pad = step(&mut queue, busy);
        assert!(pad.connected() && pad.presses().eq([South, RightTrigger, LeftStickRight]));
        let pad = step(&mut queue, [PadEvent::Unplug]);
        for button in [South, RightTrigger, LeftStickRight] {
            assert!(pad.released(button) && !pad.held(button) && pad.value(button) == 0.0);
        }
        assert!(!pad.connected());
        assert_eq!(step(&mut queue, []), Pad::default());
        assert_eq!(step(&mut queue, [PadEvent::Plug]), Pad::default().with_connected(true));
    }

    #[test]
    fn a_trigger_that_trembles_at_half_way_is_pressed_once() {
        let mut queue = PadQueue::default();
        let pads = [0.3, 0.51, 0.49, 0.52, 0.45, 0.2]
            .map(|pull| step(&mut queue, [PadEvent::Trigger(1, pull)]));
        assert_eq!(pads.map(|pad| u8::from(pad.pressed(RightTrigger))), [0, 1, 0, 0, 0, 0]);
        assert_eq!(pads.map(|pad| u8::from(pad.held(RightTrigger))), [0, 1, 1, 1, 1, 0]);
        assert_eq!(pads[2].value(RightTrigger), 0.49);
    }

    #[test]
    fn without_the_focus_a_pad_is_at_rest_and_its_stick_comes_back_with_it() {
        let mut queue = PadQueue::default();
        step(&mut queue, [PadEvent::Down(South), PadEvent::Stick(1, Vec2::Y)]);
        queue.set_focus(false);
        assert!(step(&mut queue, []).released(South));
        let unheard =
            [PadEvent::Up(South), PadEvent::Down(South), PadEvent::Stick(1, vec2(0.3, 0.0))];
        assert_eq!(step(&mut queue, unheard), Pad::default().with_connected(true));
        queue.set_focus(true);
        assert_eq!(step(&mut queue, []), Pad::default().with_right_stick(vec2(0.3, 0.0)));
    }
}
