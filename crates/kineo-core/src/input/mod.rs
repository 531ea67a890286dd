//! The [`Input`]: all that reaches one step from outside.
//!
//! `key` and `pad` have the buttons, `actions` binds them to a game's own actions, and `labels` and
//! `names` name them for players. `rumble` drives a gamepad's motors, and `touch` has the fingers.
//! `reads` tells the play tester which of them a game uses.
//!
//! A new kind of device gets a file here and its state in [`Input`]. Add that state to `change`
//! too, which is how replays store it. `kineo-host` reads the device itself.

pub mod actions;
pub mod change;
pub mod key;
pub(crate) mod labels;
pub mod names;
pub mod pad;
pub mod reads;
pub(crate) mod rumble;
pub mod touch;
pub mod typing;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::game::payload::Payload;
use crate::game::save::Outcomes;
use crate::input::pad::{DIRECTIONS, UNPLUGGED};
use crate::input::reads::{Control, ReadLog};
use crate::input::typing::Typing;
use crate::ui::event::{Outcome, Places};
use crate::{Button, ButtonNames, Pad, PadButton, SaveError, Slot, Touch};

/// What the player did since the last step, and the state of the window.
///
/// The default is a focused 960×540 window in which nothing happens. Tests build the rest with
/// the `with_…` methods.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    held: BTreeSet<Button>,
    pressed: BTreeSet<Button>,
    released: BTreeSet<Button>,
    pads: [Pad; Pad::SLOTS],
    /// `None` until the widgets have seen this Input.
    pub(crate) ui: Option<Outcome>,
    pointer: Vec2,
    mouse_motion: Vec2,
    wheel: Vec2,
    text: String,
    window_size: Vec2,
    display_scale: f32,
    focused: bool,
    closing: bool,
    software_rendering: bool,
    progress: BTreeMap<String, f32>,
    saves: Outcomes,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    touches: Vec<Touch>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    uses_touch: bool,
    /// Who is in the room, which seldom changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    room: Option<Payload>,
    /// How the Match is to go on.
    #[serde(skip_serializing_if = "Option::is_none")]
    orders: Option<Payload>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) places: Places,
    #[serde(skip_serializing_if = "Typing::is_empty")]
    typing: Typing,
    #[serde(skip_serializing_if = "names::are_usual")]
    names: ButtonNames,
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<Arc<str>>,
    #[serde(skip)]
    reads: ReadLog,
}

/// What an Input has for a game's `Online`: the room, and the orders.
pub fn online(input: &Input) -> [Option<&Payload>; 2] {
    [input.room.as_ref(), input.orders.as_ref()]
}

/// Sets both.
pub fn with_online(input: Input, [room, orders]: [Option<Payload>; 2]) -> Input {
    Input { room, orders, ..input }
}

impl Default for Input {
    fn default() -> Self {
        Input {
            held: BTreeSet::new(),
            pressed: BTreeSet::new(),
            released: BTreeSet::new(),
            pads: [UNPLUGGED; Pad::SLOTS],
            ui: None,
            pointer: Vec2::ZERO,
            mouse_motion: Vec2::ZERO,
            wheel: Vec2::ZERO,
            text: String::new(),
            window_size: vec2(960.0, 540.0),
            display_scale: 1.0,
            focused: true,
            closing: false,
            software_rendering: false,
            progress: BTreeMap::new(),
            saves: Outcomes::default(),
            touches: Vec::new(),
            uses_touch: false,
            room: None,
            orders: None,
            places: None,
            typing: Typing::default(),
            names: ButtonNames::default(),
            language: None,
            reads: ReadLog::default(),
        }
    }
}

impl Input {
    /// Whether the button is down now. A pad's button counts on any pad.
    pub fn held(&self, button: impl Into<Button>) -> bool {
        self.has(self.note(button.into(), Control::Level), &self.held, Pad::held)
    }

    /// Whether the button went down since the last step. Each press reaches exactly one step,
    /// and key repeat is no press.
    pub fn pressed(&self, button: impl Into<Button>) -> bool {
        self.has(self.note(button.into(), Control::Edge), &self.pressed, Pad::pressed)
    }

    /// Whether the button came up since the last step. A quick tap is pressed and released in
    /// one step, and never held.
    pub fn released(&self, button: impl Into<Button>) -> bool {
        self.has(self.note(button.into(), Control::Edge), &self.released, Pad::released)
    }

    #[inline]
    fn note(&self, button: Button, how: fn(Button) -> Control) -> Button {
        self.reads.note(how(button));
        button
    }

    fn has(&self, button: Button, set: &BTreeSet<Button>, on: fn(&Pad, PadButton) -> bool) -> bool {
        match button {
            Button::Pad(button) => self.pads.iter().any(|pad| on(pad, button)),
            _ => set.contains(&button),
        }
    }

    /// How far a trigger is pulled or a stick is pushed that way, from 0 to 1, on the pad where it
    /// is furthest. Any other button is 0 or 1.
    pub fn value(&self, button: impl Into<Button>) -> f32 {
        match self.note(button.into(), Control::Level) {
            Button::Pad(button) => {
                let plugged = self.pads.iter().filter(|pad| pad.connected());
                plugged.map(|pad| pad.value(button)).fold(0.0, f32::max)
            }
            button => f32::from(self.held(button)),
        }
    }

    /// −1 while only `less` is held, 1 while only `more` is, and otherwise 0. Triggers and the
    /// directions of sticks give the values between.
    pub fn axis(&self, less: impl Into<Button>, more: impl Into<Button>) -> f32 {
        self.value(more) - self.value(less)
    }

    /// Every button that went down since the last step, for "press any key".
    pub fn presses(&self) -> impl Iterator<Item = Button> + '_ {
        self.reads.note(Control::AnyButton);
        let of_pads = self.pads.iter().enumerate().flat_map(move |(slot, pad)| {
            pad.presses().filter(move |it| !self.pads[..slot].iter().any(|pad| pad.pressed(*it)))
        });
        self.pressed.iter().copied().chain(of_pads.map(Button::Pad))
    }

    /// The pad in a slot from 0 to 3. An empty slot, or any other, gives a pad at rest that is not
    /// connected.
    pub fn pad(&self, slot: usize) -> &Pad {
        self.pads.get(slot).inspect(|_| self.reads.note(Control::Pad(slot))).unwrap_or(&UNPLUGGED)
    }

    /// The left stick of the pad where it is pushed furthest; see [`Pad::left_stick`].
    pub fn left_stick(&self) -> Vec2 {
        self.furthest(0, Pad::left_stick)
    }

    /// The right stick of the pad where it is pushed furthest.
    pub fn right_stick(&self) -> Vec2 {
        self.furthest(1, Pad::right_stick)
    }

    fn furthest(&self, side: usize, stick: fn(&Pad) -> Vec2) -> Vec2 {
        DIRECTIONS[side].into_iter().for_each(|way| self.reads.note(Control::Level(way.into())));
        let further =
            |a: Vec2, b: Vec2| if b.length_squared() > a.length_squared() { b } else { a };
        self.pads.iter().filter(|pad| pad.connected()).map(stick).fold(Vec2::ZERO, further)
    }

    /// Where the pointer was last seen, in logical pixels from the window's top left corner.
    pub fn pointer(&self) -> Vec2 {
        self.reads.note(Control::Pointer);
        self.pointer
    }

    /// How far the mouse moved since the last step, in the mouse's own counts; +y is down. It
    /// goes on while the cursor is locked.
    pub fn mouse_motion(&self) -> Vec2 {
        self.reads.note(Control::Motion);
        self.mouse_motion
    }

    /// How far the wheel turned since the last step, in notches; +y is away from the player.
    pub fn wheel(&self) -> Vec2 {
        self.reads.note(Control::Wheel);
        self.wheel
    }

    /// The characters typed since the last step, in the player's layout and with key repeat.
    pub fn text(&self) -> &str {
        self.reads.note(Control::Text);
        &self.text
    }

    /// The tag of the language that the player's system is set to, such as `fr-CA`. It is empty if
    /// that is not known, as it is without a window.
    pub fn language(&self) -> &str {
        self.language.as_deref().unwrap_or_default()
    }

    /// What the player's keyboard and pads call their buttons. Keep it in the Model, for `view`.
    pub fn button_names(&self) -> ButtonNames {
        self.names.clone()
    }

    /// The window's size in logical pixels. It is never zero: a minimised window keeps its size.
    pub fn window_size(&self) -> Vec2 {
        self.reads.note(Control::Size);
        self.window_size
    }

    /// The physical pixels to a logical one: 2 on many laptops. Default: 1.
    pub fn display_scale(&self) -> f32 {
        self.display_scale
    }

    /// Whether the window has the keyboard.
    pub fn focused(&self) -> bool {
        self.reads.note(Control::Focus);
        self.focused
    }

    /// Whether the window was closed. This step is then the last; its Commands still run.
    pub fn closing(&self) -> bool {
        self.reads.note(Control::Closing);
        self.closing
    }

    /// Whether the window is drawn by a CPU that stands in for a GPU, so that a game can start at
    /// its lowest quality. It is false without a window.
    pub fn software_rendering(&self) -> bool {
        self.software_rendering
    }

    /// How much of a `Command::preload` is done, from 0 to 1. At 1, loading the Pack takes no
    /// time. It is `None` for a Pack that is not being preloaded, or has since been loaded.
    pub fn progress(&self, pack: &str) -> Option<f32> {
        self.progress.get(pack).copied()
    }

    /// How the last step's `Command::save` to this slot went, if it had one.
    pub fn saved(&self, slot: &str) -> Option<Result<(), &SaveError>> {
        self.saves.saved.get(slot).map(|outcome| outcome.as_ref().copied())
    }

    /// What the last step's `Command::restore` found in this slot, if it had one.
    pub fn restored(&self, slot: &str) -> Option<&Slot> {
        self.saves.restored.get(slot)
    }

    /// The button is down, and was before. Here and in the next two, a pad's button is pad 0's.
    pub fn with_held(mut self, button: impl Into<Button>) -> Self {
        match button.into() {
            Button::Pad(button) => self.pads[0] = self.pads[0].with_held(button),
            button => _ = self.held.insert(button),
        }
        self
    }

    /// The button goes down: it is pressed and held.
    pub fn with_pressed(mut self, button: impl Into<Button>) -> Self {
        let button = button.into();
        match button {
            Button::Pad(button) => self.pads[0] = self.pads[0].with_pressed(button),
            _ => _ = self.pressed.insert(button),
        }
        self.with_held(button)
    }

    /// The button comes up: it is released and no longer held.
    pub fn with_released(mut self, button: impl Into<Button>) -> Self {
        match button.into() {
            Button::Pad(button) => self.pads[0] = self.pads[0].with_released(button),
            button => {
                self.released.insert(button);
                self.held.remove(&button);
            }
        }
        self
    }

    /// Sets the pad in a slot from 0 to 3. Any other slot stays empty.
    pub fn with_pad(mut self, slot: usize, pad: Pad) -> Self {
        if let Some(own) = self.pads.get_mut(slot) {
            *own = pad;
        }
        self
    }

    /// Sets the pointer's place.
    pub fn with_pointer(self, pointer: Vec2) -> Self {
        Input { pointer, ..self }
    }

    /// Sets the mouse's motion.
    pub fn with_mouse_motion(self, mouse_motion: Vec2) -> Self {
        Input { mouse_motion, ..self }
    }

    /// Sets the wheel's turn.
    pub fn with_wheel(self, wheel: Vec2) -> Self {
        Input { wheel, ..self }
    }

    /// Sets the typed text.
    pub fn with_text(self, text: impl Into<String>) -> Self {
        Input { text: text.into(), ..self }
    }

    /// Sets the system's language.
    pub fn with_language(self, language: impl Into<Arc<str>>) -> Self {
        Input { language: Some(language.into()).filter(|it| !it.is_empty()), ..self }
    }

    /// Sets the names of the buttons.
    pub fn with_button_names(self, names: ButtonNames) -> Self {
        Input { names, ..self }
    }

    /// Sets the window's size.
    pub fn with_window_size(self, window_size: Vec2) -> Self {
        Input { window_size, ..self }
    }

    /// Sets the display scale.
    pub fn with_display_scale(self, display_scale: f32) -> Self {
        Input { display_scale, ..self }
    }

    /// Sets whether the window has the keyboard.
    pub fn with_focused(self, focused: bool) -> Self {
        Input { focused, ..self }
    }

    /// Sets whether the window was closed.
    pub fn with_closing(self, closing: bool) -> Self {
        Input { closing, ..self }
    }

    /// Sets how a Save went.
    pub fn with_saved(mut self, slot: impl Into<String>, outcome: Result<(), SaveError>) -> Self {
        self.saves.saved.insert(slot.into(), outcome);
        self
    }

    /// Sets what a Restore found.
    pub fn with_restored(mut self, slot: impl Into<String>, found: Slot) -> Self {
        self.saves.restored.insert(slot.into(), found);
        self
    }

    /// Sets whether a CPU draws the window.
    pub fn with_software_rendering(self, software_rendering: bool) -> Self {
        Input { software_rendering, ..self }
    }

    /// Sets a preloading Pack's progress.
    pub fn with_progress(mut self, pack: impl Into<String>, progress: f32) -> Self {
        self.progress.insert(pack.into(), progress);
        self
    }
}
