//! How the lit picture is finished: fog, bloom and the tone map.

use serde::{Deserialize, Serialize};

use crate::Color;

/// How linear light, which may exceed 1, is fitted to the display.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ToneMap {
    /// Khronos PBR Neutral: colours stay as they were authored, and only highlights roll off.
    #[default]
    Neutral,
    /// A fit of the ACES film curve: more contrast.
    Aces,
    /// AgX: soft, and very bright colours fade to white.
    Agx,
    /// Values above 1 are clipped, and the rest left alone.
    None,
}

/// A glow around bright things.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bloom {
    strength: f32,
    threshold: f32,
}

impl Default for Bloom {
    fn default() -> Self {
        Bloom { strength: 0.3, threshold: 1.0 }
    }
}

impl Bloom {
    /// The share of the light above the threshold that is added as a glow. Default: 0.3.
    pub fn with_strength(self, strength: f32) -> Self {
        Bloom { strength, ..self }
    }

    /// The linear brightness, after exposure, above which things glow. Default: 1.
    pub fn with_threshold(self, threshold: f32) -> Self {
        Bloom { threshold, ..self }
    }

    /// The share of the light above the threshold that glows.
    pub fn strength(&self) -> f32 {
        self.strength
    }

    /// The brightness above which things glow.
    pub fn threshold(&self) -> f32 {
        self.threshold
    }
}

/// Haze that hides surfaces with their distance from the eye. It leaves the sky alone, so give
/// it the colour of the horizon or the clear colour. Its colour's alpha is the most that it hides.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fog {
    color: Color,
    falloff: Falloff,
}

/// How much a [`Fog`] hides at each distance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Falloff {
    /// See [`Fog::linear`].
    Linear(f32, f32),
    /// See [`Fog::exponential`].
    Exponential(f32),
}

impl Fog {
    /// Clear up to the distance `start`, and thickening evenly until it hides all at `end`.
    pub fn linear(color: Color, start: f32, end: f32) -> Fog {
        Fog { color, falloff: Falloff::Linear(start, end) }
    }

    /// Like real haze: at a distance d, the share e^(−`density`·d) of a surface still shows.
    pub fn exponential(color: Color, density: f32) -> Fog {
        Fog { color, falloff: Falloff::Exponential(density) }
    }

    /// Its colour.
    pub fn color(&self) -> Color {
        self.color
    }
}

/// How much a Fog hides at each distance.
pub fn falloff(fog: &Fog) -> Falloff {
    fog.falloff
}
