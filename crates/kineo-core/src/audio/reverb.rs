//! The sound of a room.

use serde::{Deserialize, Serialize};

/// The echoes of a room, which `Buses::with_reverb` adds to a bus.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Reverb {
    /// The seconds in which the echoes fall by 60 dB, from 0.1 to 20: about 0.5 in a room, 2 in a
    /// hall and 5 in a cave. Default: 1.5.
    pub decay: f32,
    /// The gain of the echoes, from 0 to 4. At 1 those of a steady noise are as loud as the noise,
    /// before damping. Default: 0.5.
    pub amount: f32,
    /// How much sooner high notes die away, from 0 for hard walls to 1 for soft ones. Default: 0.5.
    pub damping: f32,
}

impl Default for Reverb {
    fn default() -> Self {
        Reverb::new(1.5)
    }
}

impl Reverb {
    /// Echoes that die away in `decay` seconds.
    pub const fn new(decay: f32) -> Reverb {
        Reverb { decay, amount: 0.5, damping: 0.5 }
    }

    /// Sets [`Reverb::amount`].
    pub const fn with_amount(self, amount: f32) -> Self {
        Reverb { amount, ..self }
    }

    /// Sets [`Reverb::damping`].
    pub const fn with_damping(self, damping: f32) -> Self {
        Reverb { damping, ..self }
    }
}
