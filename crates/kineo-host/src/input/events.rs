//! Queues what devices report, and deals it out to steps.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use glam::Vec2;
use kineo_core::input::typing::{Typing, with_typing};
use kineo_core::{Button, ButtonNames, Input, Key, Pad, PadBrand};

use crate::input::pads::{PadEvent, PadQueue};
use crate::input::touches::{Fingers, TouchEvent};

/// One thing that a device or a script reports.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Of a key or a mouse button.
    Down(Button),
    Up(Button),
    /// What the pad in this slot did.
    Pad(usize, PadEvent),
    /// What the finger with this number of the device's did.
    Touch(u64, TouchEvent),
    /// What follows waits for the next step if something was pressed in this one. An Input does
    /// not tell the order of its presses, and widgets depend on it.
    AfterPresses,
    /// What follows waits if this step has moved the pointer with nothing pressed, so that a drag
    /// reaches its end before the button comes up.
    AfterDrag,
    Pointer(Vec2),
    Motion(Vec2),
    /// A script's motion, which reaches one step whole, so that it plays alike at any frame rate.
    StepMotion(Vec2),
    Wheel(Vec2),
    Text(String),
    /// The text that the input method has in progress, in place of the last.
    #[cfg_attr(target_family = "wasm", allow(dead_code, reason = "a page types and retypes it"))]
    Composing(String),
    /// The character that a key types without modifiers, in the player's layout.
    KeyName(Key, char),
    /// The brand of the pad in this slot.
    #[cfg_attr(not(feature = "gamepads"), allow(dead_code))]
    Brand(usize, PadBrand),
    /// The window's size in logical pixels.
    Size(Vec2),
    Focus(bool),
    Close,
}

/// The events that no step has had yet, and the state that earlier ones left.
#[derive(Clone)]
pub struct Events {
    queue: VecDeque<Event>,
    /// What is down after the whole queue.
    down: BTreeSet<Button>,
    /// What was down at the last step.
    held: BTreeSet<Button>,
    pads: [PadQueue; Pad::SLOTS],
    fingers: Fingers,
    pub uses_touch: bool,
    motion: Vec2,
    pointer: Vec2,
    size: Vec2,
    /// The physical pixels to a logical one.
    pub display_scale: f32,
    focused: bool,
    closing: bool,
    pub software_rendering: bool,
    /// The system's.
    pub language: Option<Arc<str>>,
    names: ButtonNames,
    typing: Typing,
}

impl Events {
    pub fn new(size: Vec2) -> Events {
        Events {
            queue: VecDeque::new(),
            down: BTreeSet::new(),
            held: BTreeSet::new(),
            pads: Default::default(),
            fingers: Fingers::default(),
            uses_touch: false,
            motion: Vec2::ZERO,
            pointer: Vec2::ZERO,
            size,
            display_scale: 1.0,
            focused: true,
            closing: false,
            software_rendering: false,
            language: None,
            names: ButtonNames::default(),
            typing: Typing::default(),
        }
    }

    pub fn push(&mut self, event: Event) {
        match event {
            // Key repeat, and the release of what focus has released already.
            Event::Down(button) if !self.down.insert(button) => {}
            Event::Up(button) if !self.down.remove(&button) => {}
            Event::Size(size) if size.min_element() <= 0.0 => {}
            Event::Motion(motion) => self.motion += motion,
            Event::Close => self.closing = true,
            Event::KeyName(key, typed) => self.names = self.names.clone().with_key(key, typed),
            Event::Brand(slot, brand) => {
                self.names = self.names.clone().with_pad_brand(slot, brand)
            }
            Event::Pad(slot, event) => self.pads[slot].push(event),
            Event::Focus(focused) => {
                if !focused {
                    self.queue.extend(std::mem::take(&mut self.down).into_iter().map(Event::Up));
                }
                self.pads.iter_mut().for_each(|pad| pad.set_focus(focused));
                self.queue.push_back(event);
            }
            _ => self.queue.push_back(event),
        }
    }

    /// Has the next step paste a text, before all that is queued. A recording gets no more of the
    /// player's clipboard than the field has `room` for.
    pub fn paste(&mut self, text: &str, room: usize) {
        self.typing.pasted.extend(text.chars().filter(|letter| *letter != '\r').take(room));
    }

    /// The window's size at the last step.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The next step's Input. `steps_left` counts this step and those after it in this frame.
    pub fn take(&mut self, steps_left: u32) -> Input {
        let mut input =
            self.held.iter().fold(Input::default(), |input, button| input.with_held(*button));
        let (mut wheel, mut scripted, mut text) = (Vec2::ZERO, Vec2::ZERO, String::new());
        // A step can hold one press and one release of a button. A second waits for the next
        // step, with all that came after it, unless this step is the last.
        let start = self.pointer;
        let fits = |event: &Event, input: &Input, pointer: Vec2, fingers: &Fingers| match event {
            Event::Down(button) => !input.pressed(*button),
            Event::Up(button) => !input.released(*button),
            Event::Touch(finger, event) => fingers.fits(*finger, *event),
            Event::AfterPresses => input.presses().next().is_none(),
            Event::AfterDrag => pointer == start || input.presses().next().is_some(),
            _ => true,
        };
        while let Some(event) = self
            .queue
            .pop_front_if(|event| self.closing || fits(event, &input, self.pointer, &self.fingers))
        {
            match event {
                Event::Down(button) => {
                    self.held.insert(button);
                    input = input.with_pressed(button);
                }
                Event::Up(button) => {
                    self.held.remove(&button);
                    input = input.with_released(button);
                }
                Event::Touch(finger, event) => {
                    self.fingers.apply(finger, event);
                    self.uses_touch = true;
                }
                Event::Pointer(pointer) => self.pointer = pointer,
                Event::Wheel(turn) => wheel += turn,
                Event::StepMotion(motion) => scripted += motion,
                Event::Text(typed) => text += &typed,
                Event::Composing(text) => self.typing.composing = text,
                Event::Size(size) => self.size = size,
                Event::Focus(true) => self.focused = true,
                Event::Focus(false) => {
                    self.focused = false;
                    self.fingers.cancel_all();
                }
                Event::Motion(_)
                | Event::Close
                | Event::Pad(..)
                | Event::KeyName(..)
                | Event::Brand(..)
                | Event::AfterPresses
                | Event::AfterDrag => {}
            }
        }
        for (slot, pad) in self.pads.iter_mut().enumerate() {
            input = input.with_pad(slot, pad.take(self.closing));
            if input.pad(slot).presses().next().is_some() {
                self.names = self.names.for_pad(slot);
            }
        }
        let pasted = std::mem::take(&mut self.typing.pasted);
        input = with_typing(input, Typing { pasted, composing: self.typing.composing.clone() });
        if let Some(language) = &self.language {
            input = input.with_language(language.clone());
        }
        // A keyboard on the screen has these two keys.
        let is_typed = |button| [Key::Backspace, Key::Enter].map(Button::from).contains(&button);
        self.uses_touch &= input.presses().all(is_typed);
        input = self.fingers.take(input).with_uses_touch(self.uses_touch);
        // Shares in 256ths add up without rounding, and the last step takes what is left.
        let last = steps_left <= 1 || self.closing;
        let motion = if last {
            self.motion
        } else {
            (self.motion / steps_left as f32 * 256.0).trunc() / 256.0
        };
        self.motion -= motion;
        input
            .with_pointer(self.pointer)
            .with_mouse_motion(motion + scripted)
            .with_wheel(wheel)
            .with_text(text)
            .with_button_names(self.names.clone())
            .with_window_size(self.size)
            .with_display_scale(self.display_scale)
            .with_focused(self.focused)
            .with_closing(self.closing)
            .with_software_rendering(self.software_rendering)
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use kineo_core::{MouseButton, Rng};

    use super::*;

    const A: Button = Button::Key(Key::A);

    fn after(events: impl IntoIterator<Item = Event>) -> Events {
        let mut queue = Events::new(vec2(960.0, 540.0));
        events.into_iter().for_each(|event| queue.push(event));
        queue
    }

    fn state(input: &Input) -> [bool; 3] {
        [input.pressed(A), input.held(A), input.released(A)]
    }

    #[test]
    fn a_scripts_motion_reaches_one_step_however_many_the_frame_runs() {
        let mut events = after([Event::StepMotion(vec2(30.0, -6.0))]);
        assert_eq!([3, 2, 1].map(|left| events.take(left).mouse_motion().x), [30.0, 0.0, 0.0]);
    }

    #[test]
    fn a_press_reaches_one_step_and_is_then_held() {
        let mut events = after([Event::Down(A)]);
        assert_eq!(
            [3, 2].map(|left| state(&events.take(left))),
            [[true, true, false], [false, true, false]]
        );
    }

    #[test]
    fn a_tap_between_two_steps_is_pressed_and_released_but_not_held() {
        let mut events = after([Event::Down(A), Event::Up(A)]);
        assert_eq!([1, 1].map(|left| state(&events.take(left))), [[true, false, true], [false; 3]]);
    }

    #[test]
    fn what_comes_after_a_press_can_be_kept_for_the_next_step() {
        let typed = Event::Text("b".into());
        let mut events = after([Event::AfterPresses, Event::Down(A), Event::AfterPresses, typed]);
        let inputs = [events.take(1), events.take(1)];
        assert_eq!(
            inputs.each_ref().map(|it| (it.pressed(A), it.text())),
            [(true, ""), (false, "b")]
        );
    }

    #[test]
    fn key_repeat_is_no_press_but_does_type() {
        let mut events = after([Event::Down(A)]);
        events.take(1);
        events.push(Event::Down(A));
        events.push(Event::Text("a".into()));
        let input = events.take(1);
        assert_eq!((state(&input), input.text()), ([false, true, false], "a"));
    }

    #[test]
    fn every_press_and_release_reaches_exactly_one_step() {
        let (mut rng, mut events) = (Rng::new(2), after([]));
        let (mut sent, mut presses, mut releases) = (0, 0, 0);
        for frame in 0..2000 {
            for _ in 0..if frame < 1000 { rng.below(4) } else { 0 } {
                events.push(if sent % 2 == 0 { Event::Down(A) } else { Event::Up(A) });
                sent += 1;
            }
            for left in (1..=rng.below(4) as u32).rev() {
                let input = events.take(left);
                presses += i32::from(input.pressed(A));
                releases += i32::from(input.released(A));
                assert_eq!(input.held(A), presses > releases);
            }
        }
        assert_eq!((presses, releases), ((sent + 1) / 2, sent / 2));
    }

    #[test]
    fn mouse_motion_is_shared_out_and_adds_up_exactly() {
        let total = vec2(10.0, -0.7);
        for steps in 1..=30 {
            let mut events = after([Event::Motion(total)]);
            let shares: Vec<_> =
                (1..=steps).rev().map(|left| events.take(left).mouse_motion()).collect();
            assert!(shares.iter().all(|share| share.abs_diff_eq(total / steps as f32, 0.01)));
            assert_eq!(shares.iter().sum::<Vec2>(), total);
            assert_eq!(events.take(1).mouse_motion(), Vec2::ZERO);
        }
    }

    #[test]
    fn losing_focus_releases_everything() {
        let mut events = after([Event::Down(A), Event::Down(MouseButton::Left.into())]);
        events.take(1);
        events.push(Event::Focus(false));
        let input = events.take(1);
        assert!(
            input.released(A)
                && input.released(MouseButton::Left)
                && !input.held(A)
                && !input.focused()
        );
        events.push(Event::Up(A));
        assert_eq!(state(&events.take(1)), [false; 3]);
    }

    #[test]
    fn the_pointer_and_the_size_last_while_the_wheel_and_text_pass() {
        let (place, size) = (vec2(3.0, 4.0), vec2(640.0, 480.0));
        let wheel = Event::Wheel(Vec2::Y);
        let mut events = after([
            Event::Pointer(place),
            Event::Size(size),
            Event::Size(Vec2::ZERO),
            wheel.clone(),
            wheel,
        ]);
        let lasting = Input::default().with_pointer(place).with_window_size(size);
        assert_eq!(events.take(1), lasting.clone().with_wheel(Vec2::Y * 2.0));
        assert_eq!(events.take(1), lasting);
    }
}
