//! What fingers do: they work the touch controls, and one of them stands in for the mouse.

use std::collections::BTreeSet;
use std::mem;

use glam::{Vec2, vec2};
use kineo_core::input::pad::{Axes, PRESS_POINT, RELEASE_POINT, with_axes};
use kineo_core::ui::widget::Kind;
use kineo_core::{Button, Id, Input, MouseButton, Touch};

use super::Widgets;
use super::registry::Member;

/// A thumb is not looked at, so a control reaches this far past its edge, in logical pixels.
const MARGIN: f32 = 16.0;

/// The shares of a stick's radius that count as its middle, and as pushed all the way.
const DEAD_ZONE: f32 = 0.12;
const FULL: f32 = 0.7;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Pointer,
    /// With what it presses, if it is a button.
    Control(Id, Option<Button>),
    /// Only the game hears it.
    Free,
}

#[derive(Clone, Copy)]
struct Finger {
    id: u32,
    role: Role,
    is_on_ui: bool,
}

#[derive(Clone, Default)]
pub struct Fingers {
    down: Vec<Finger>,
    /// The buttons that the controls held at the last step.
    held: BTreeSet<Button>,
    /// Whether the controls have plugged pad 0 in. It stays while the player uses touch.
    has_pad: bool,
    /// Where a finger left the pointer, and where the mouse was then.
    left_pointer: Option<(Vec2, Vec2)>,
    /// The finger that is the pointer in this step.
    pub pointer: Option<Touch>,
}

impl Fingers {
    /// Whether there is nothing to do for an Input.
    pub fn are_idle(&self, input: &Input) -> bool {
        let is_at_rest = self.down.is_empty() && self.held.is_empty() && !self.has_pad;
        is_at_rest && input.touches().is_empty() && self.left_pointer.is_none()
    }

    /// Whether the pointer is only where a finger has been, and so hovers over nothing.
    pub fn have_left_pointer(&self) -> bool {
        self.left_pointer.is_some() && self.pointer.is_none_or(|touch| touch.released())
    }
}

impl Widgets {
    /// Adds what the fingers do to an Input. The UI must be laid out if there are any.
    pub(super) fn hear_fingers(&mut self, mut input: Input) -> Input {
        let before = mem::take(&mut self.fingers.down);
        let (mut touched, mut held) = (BTreeSet::new(), BTreeSet::new());
        let mut axes = Axes::default();
        self.fingers.pointer = None;
        self.state.touched.clear();
        for touch in input.touches().to_vec().into_iter().filter(|it| it.pos().is_finite()) {
            let known = before.iter().find(|it| it.id == touch.id() && !touch.pressed());
            let mut finger = known.copied().unwrap_or_else(|| self.land(touch));
            if finger.role == Role::Pointer {
                self.fingers.pointer = Some(touch);
            } else if let Some(control) = self.control_of(&mut finger, touch.pos()) {
                let place = self.stick_place(control, touch.pos());
                match *self.kind(control) {
                    Kind::TouchButton(button) => {
                        touched.insert(button);
                        held.extend(touch.held().then_some(button));
                    }
                    Kind::TouchStick(side) if touch.held() => axes.sticks[side.min(1)] = place,
                    _ => {}
                }
                self.state.touched.extend(touch.held().then_some((control.id, place)));
            }
            self.fingers.down.extend(touch.held().then_some(finger));
            input = input.with_touch(touch.with_on_ui(touch.on_ui() || finger.is_on_ui));
        }
        for (direction, far) in (0..2).flat_map(|side| axes.directions(side)) {
            let was_held = self.fingers.held.contains(&direction.into());
            let point = if was_held { RELEASE_POINT } else { PRESS_POINT };
            held.extend((far >= point).then_some(Button::from(direction)));
        }
        let input = self.add_controls(input, axes, &touched, held);
        self.add_pointer(input)
    }

    fn land(&self, touch: Touch) -> Finger {
        let widget = self.are_there().then(|| self.hit_by_finger(touch.start())).flatten();
        // A menu that is open over the controls comes first.
        let control = self.control_at(touch.start()).filter(|it| widget < Some(it.index));
        let role = match control {
            Some(control) => Role::Control(control.id, self.button_of(control)),
            None if self.fingers.pointer.is_none() => Role::Pointer,
            None => Role::Free,
        };
        Finger { id: touch.id(), role, is_on_ui: control.is_some() || widget.is_some() }
    }

    /// The nearest touch control within reach of a logical place.
    fn control_at(&self, at: Vec2) -> Option<Member> {
        let at = at * self.scale;
        let controls = self.registry.members().iter().copied();
        let controls = controls.filter(|it| it.is_active && self.kind(*it).is_touch_control());
        let distances = controls.map(|control| {
            let rect = self.surface.places[control.index].rect;
            (control, at.distance(at.max(rect.min).min(rect.max)))
        });
        let near = distances.filter(|(_, distance)| *distance <= MARGIN * self.scale);
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(control, _)| control)
    }

    /// A finger keeps its control wherever it goes, except that it can slide from button to button.
    fn control_of(&self, finger: &mut Finger, at: Vec2) -> Option<Member> {
        let Role::Control(id, button) = finger.role else { return None };
        let is_button = |control: Member| self.button_of(control).is_some();
        // A button's Id changes with its label.
        let mut active = self.registry.members().iter().copied().filter(|it| it.is_active);
        let relabelled = || active.find(|it| is_button(*it) && self.button_of(*it) == button);
        let own = self.registry.find(id).or_else(relabelled).filter(|it| it.is_active)?;
        let control = self.control_at(at).filter(|it| is_button(own) && is_button(*it));
        let control = control.unwrap_or(own);
        finger.role = Role::Control(control.id, self.button_of(control));
        Some(control)
    }

    fn button_of(&self, control: Member) -> Option<Button> {
        match *self.kind(control) {
            Kind::TouchButton(button) => Some(button),
            _ => None,
        }
    }

    /// With +y up, and at most 1 long.
    fn stick_place(&self, stick: Member, at: Vec2) -> Vec2 {
        let rect = self.surface.places[stick.index].rect;
        let radius = (rect.size().min_element() / 2.0).max(1.0);
        let offset = (at * self.scale - rect.center()) * vec2(1.0, -1.0) / radius;
        offset.normalize_or_zero()
            * ((offset.length() - DEAD_ZONE) / (FULL - DEAD_ZONE)).clamp(0.0, 1.0)
    }

    /// `touched` has the buttons that were down at any time in this step.
    fn add_controls(
        &mut self,
        mut input: Input,
        axes: Axes,
        touched: &BTreeSet<Button>,
        held: BTreeSet<Button>,
    ) -> Input {
        let before = mem::replace(&mut self.fingers.held, held.clone());
        let pad = *input.pad(0);
        if axes != Axes::default() {
            let own = [pad.left_stick(), pad.right_stick()];
            let stick = |side: usize| Some(axes.sticks[side]).filter(|it| *it != Vec2::ZERO);
            let sticks = [0, 1].map(|side| stick(side).unwrap_or(own[side]));
            let triggers = [0, 1].map(|side| pad.value(axes.trigger(side).0));
            input = input.with_pad(0, with_axes(pad, Axes { sticks, triggers }));
        }
        for &button in held.iter().chain(touched).chain(&before) {
            input = if before.contains(&button) { input } else { input.with_pressed(button) };
            input = match held.contains(&button) {
                true => input.with_held(button),
                false => input.with_released(button),
            };
        }
        self.fingers.has_pad = (self.fingers.has_pad && input.uses_touch()) || *input.pad(0) != pad;
        let pad = *input.pad(0);
        input.with_pad(0, pad.with_connected(pad.connected() || self.fingers.has_pad))
    }

    fn add_pointer(&mut self, mut input: Input) -> Input {
        let (mouse, fingers) = (input.pointer(), &mut self.fingers);
        fingers.left_pointer.take_if(|(_, mouse_then)| *mouse_then != mouse);
        if let Some(touch) = fingers.pointer {
            fingers.left_pointer = Some((touch.pos(), mouse));
            input = if touch.pressed() { input.with_pressed(MouseButton::Left) } else { input };
            input = match touch.held() {
                true => input.with_held(MouseButton::Left),
                false => input.with_released(MouseButton::Left),
            };
        }
        input.with_pointer(fingers.left_pointer.map_or(mouse, |(place, _)| place))
    }
}
