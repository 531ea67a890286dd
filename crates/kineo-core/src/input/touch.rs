//! What one step sees of the fingers on a touch screen.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Input;
use crate::input::reads::Control;

/// One finger, from the step in which it lands to the step in which it lifts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Touch {
    id: u32,
    pos: Vec2,
    start: Vec2,
    motion: Vec2,
    pressed: bool,
    released: bool,
    cancelled: bool,
    on_ui: bool,
}

impl Touch {
    /// A finger that rests where it landed, for tests.
    pub fn new(id: u32, pos: Vec2) -> Touch {
        Touch { id, pos, start: pos, ..Touch::default() }
    }

    /// Tells it from the other fingers that are down. A finger that lands takes the lowest number
    /// that is free, from 0.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Where it is, in logical pixels from the window's top left corner.
    pub fn pos(&self) -> Vec2 {
        self.pos
    }

    /// Where it landed.
    pub fn start(&self) -> Vec2 {
        self.start
    }

    /// How far it has moved since the last step, in logical pixels; +y is down.
    pub fn motion(&self) -> Vec2 {
        self.motion
    }

    /// Whether it landed since the last step.
    pub fn pressed(&self) -> bool {
        self.pressed
    }

    /// Whether it is still down. A quick tap is pressed and released in one step, and never held.
    pub fn held(&self) -> bool {
        !self.released
    }

    /// Whether it lifted since the last step, or was cancelled. The next step does not have it.
    pub fn released(&self) -> bool {
        self.released
    }

    /// Whether the system took it away, as for a gesture of its own. That is no tap.
    pub fn cancelled(&self) -> bool {
        self.cancelled
    }

    /// Whether it landed on a widget, a widget's panel or a touch control, and so is not meant for
    /// the world.
    pub fn on_ui(&self) -> bool {
        self.on_ui
    }

    /// Moves it there, and adds the way to its motion.
    pub fn with_pos(self, pos: Vec2) -> Self {
        Touch { pos, motion: self.motion + (pos - self.pos), ..self }
    }

    /// Sets whether it lands in this step.
    pub fn with_pressed(self, pressed: bool) -> Self {
        Touch { pressed, ..self }
    }

    /// Sets whether it lifts in this step.
    pub fn with_released(self, released: bool) -> Self {
        Touch { released, ..self }
    }

    /// Sets whether it is cancelled, which also releases it.
    pub fn with_cancelled(self, cancelled: bool) -> Self {
        Touch { cancelled, released: self.released || cancelled, ..self }
    }

    /// Sets whether it landed on the UI.
    pub fn with_on_ui(self, on_ui: bool) -> Self {
        Touch { on_ui, ..self }
    }
}

/// The finger one step later, if nothing happens and it has not lifted.
pub fn unchanged(touch: Touch) -> Option<Touch> {
    touch.held().then_some(Touch { motion: Vec2::ZERO, pressed: false, ..touch })
}

impl Input {
    /// The fingers that are down, or have just lifted, in the order that they landed.
    ///
    /// The first finger that is not on a touch control also moves the pointer, and holds the left
    /// mouse button.
    pub fn touches(&self) -> &[Touch] {
        self.reads.note(Control::Touches);
        &self.touches
    }

    /// Whether the player last used a touch screen, and not a key, a mouse button or a pad. On a
    /// phone or a tablet it is true from the start.
    pub fn uses_touch(&self) -> bool {
        self.uses_touch
    }

    /// Adds a finger, in the place of any with the same id.
    pub fn with_touch(mut self, touch: Touch) -> Self {
        match self.touches.iter_mut().find(|it| it.id == touch.id) {
            Some(known) => *known = touch,
            None => self.touches.push(touch),
        }
        self
    }

    /// Sets whether the player last used a touch screen.
    pub fn with_uses_touch(self, uses_touch: bool) -> Self {
        Input { uses_touch, ..self }
    }
}
