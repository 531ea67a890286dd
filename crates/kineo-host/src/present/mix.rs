//! The sound of a run without a device: mixed step by step, and kept as samples.

use std::path::Path;
use std::{fmt, mem};

use kineo_audio::{Audio, MIX_RATE};
use kineo_core::Warnings;

use crate::error::Error;
use crate::platform::output;

/// An hour, which takes 1.4 GB.
const MOST_SAMPLES: usize = 3600 * MIX_RATE as usize;

/// What a player would have heard.
#[derive(Clone, Default, PartialEq)]
pub struct Mix {
    samples: Vec<[f32; 2]>,
}

impl Mix {
    /// Samples a second.
    pub const RATE: u32 = MIX_RATE;

    /// The samples, each a left and a right value from −1 to 1.
    pub fn samples(&self) -> &[[f32; 2]] {
        &self.samples
    }

    /// Writes it as a 16-bit WAV file. It replaces no file of another kind.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        output::write(path.as_ref(), output::Kind::Mix, &kineo_audio::wav(&self.samples, MIX_RATE))
    }
}

impl fmt::Debug for Mix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mix({} samples)", self.samples.len())
    }
}

/// A Mix that grows.
#[derive(Default)]
pub(crate) struct Mixing {
    mix: Mix,
    /// The part of a sample, in `1 / step_hz`, that the steps so far have left over.
    carry: u32,
}

impl Mixing {
    /// Mixes the time of one step.
    pub fn step(&mut self, audio: &mut Audio, step_hz: u32, warnings: &mut Warnings) {
        let (due, samples) = (self.carry + MIX_RATE, &mut self.mix.samples);
        self.carry = due % step_hz;
        audio.mix((due / step_hz) as usize, samples);
        if samples.len() > MOST_SAMPLES {
            samples.truncate(MOST_SAMPLES);
            warnings.warn("mix-too-long", 0, || {
                "the mix has reached the limit of an hour, and the rest is left out".into()
            });
        }
    }

    pub fn take(&mut self) -> Mix {
        mem::take(&mut self.mix)
    }
}
