//! What a game asks of a gamepad's motors.

use serde::{Deserialize, Serialize};

/// A shake of one pad. It takes the place of any that the pad is still playing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rumble {
    pad: usize,
    motors: (f32, f32),
    seconds: f32,
}

impl Rumble {
    /// Runs both motors of the pad in this slot at a strength from 0 to 1.
    pub fn new(pad: usize, strength: f32, seconds: f32) -> Rumble {
        Rumble { pad, motors: (strength, strength), seconds }
    }

    /// Gives each motor its own strength: the heavy one thuds, and the light one buzzes.
    pub fn with_motors(self, heavy: f32, light: f32) -> Self {
        Rumble { motors: (heavy, light), ..self }
    }

    /// The pad's slot.
    pub fn pad(&self) -> usize {
        self.pad
    }

    /// The strengths of the heavy and the light motor.
    pub fn motors(&self) -> (f32, f32) {
        self.motors
    }

    /// How long it lasts.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }
}
