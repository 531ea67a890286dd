//! All that reaches one step from outside.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::save::Outcomes;
use crate::{Button, SaveError, Slot};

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
    pointer: Vec2,
    mouse_motion: Vec2,
    wheel: Vec2,
    text: String,
    window_size: Vec2,
    display_scale: f32,
    focused: bool,
    closing: bool,
    progress: BTreeMap<String, f32>,
    saves: Outcomes,
}

impl Default for Input {
    fn default() -> Self {
        Input {
            held: BTreeSet::new(),
            pressed: BTreeSet::new(),
            released: BTreeSet::new(),
            pointer: Vec2::ZERO,
            mouse_motion: Vec2::ZERO,
            wheel: Vec2::ZERO,
            text: String::new(),
            window_size: vec2(960.0, 540.0),
            display_scale: 1.0,
            focused: true,
            closing: false,
            progress: BTreeMap::new(),
            saves: Outcomes::default(),
        }
    }
}

impl Input {
    /// Whether the button is down now.
    pub fn held(&self, button: impl Into<Button>) -> bool {
        self.held.contains(&button.into())
    }

    /// Whether the button went down since the last step. Each press reaches exactly one step,
    /// and key repeat is no press.
    pub fn pressed(&self, button: impl Into<Button>) -> bool {
        self.pressed.contains(&button.into())
    }

    /// Whether the button came up since the last step. A quick tap is pressed and released in
    /// one step, and never held.
    pub fn released(&self, button: impl Into<Button>) -> bool {
        self.released.contains(&button.into())
    }

    /// −1 while only `less` is held, 1 while only `more` is, and otherwise 0.
    pub fn axis(&self, less: impl Into<Button>, more: impl Into<Button>) -> f32 {
        f32::from(self.held(more)) - f32::from(self.held(less))
    }

    /// Every button that went down since the last step, for "press any key".
    pub fn presses(&self) -> impl Iterator<Item = Button> + '_ {
        self.pressed.iter().copied()
    }

    /// Where the pointer was last seen, in logical pixels from the window's top left corner.
    pub fn pointer(&self) -> Vec2 {
        self.pointer
    }

    /// How far the mouse moved since the last step, in the mouse's own counts; +y is down. It
    /// goes on while the cursor is locked.
    pub fn mouse_motion(&self) -> Vec2 {
        self.mouse_motion
    }

    /// How far the wheel turned since the last step, in notches; +y is away from the player.
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }

    /// The characters typed since the last step, in the player's layout and with key repeat.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The window's size in logical pixels. It is never zero: a minimised window keeps its size.
    pub fn window_size(&self) -> Vec2 {
        self.window_size
    }

    /// The physical pixels to a logical one: 2 on many laptops. Default: 1.
    pub fn display_scale(&self) -> f32 {
        self.display_scale
    }

    /// Whether the window has the keyboard.
    pub fn focused(&self) -> bool {
        self.focused
    }

    /// Whether the window was closed. This step is then the last; its Commands still run.
    pub fn closing(&self) -> bool {
        self.closing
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

    /// The button is down, and was before.
    pub fn with_held(mut self, button: impl Into<Button>) -> Self {
        self.held.insert(button.into());
        self
    }

    /// The button goes down: it is pressed and held.
    pub fn with_pressed(mut self, button: impl Into<Button>) -> Self {
        let button = button.into();
        self.pressed.insert(button);
        self.with_held(button)
    }

    /// The button comes up: it is released and no longer held.
    pub fn with_released(mut self, button: impl Into<Button>) -> Self {
        let button = button.into();
        self.released.insert(button);
        self.held.remove(&button);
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

    /// Sets a preloading Pack's progress.
    pub fn with_progress(mut self, pack: impl Into<String>, progress: f32) -> Self {
        self.progress.insert(pack.into(), progress);
        self
    }
}
