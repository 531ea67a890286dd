//! What is seen behind everything.

use serde::{Deserialize, Serialize};

use crate::{Color, Image};

/// The background of a Scene, which can also light it. The default is no sky: the Scene's clear
/// colour shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sky {
    source: Source,
    brightness: f32,
    light: f32,
    yaw: f32,
}

/// What a [`Sky`] is made of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    /// No sky.
    None,
    /// The zenith's, the horizon's and the ground's colours.
    Gradient([Color; 3]),
    /// An equirectangular image.
    Panorama(Image),
    /// Six images, in the order of [`Sky::faces`].
    Cube([Image; 6]),
}

/// What a Sky is made of.
pub fn source(sky: &Sky) -> Source {
    sky.source
}

impl Default for Sky {
    fn default() -> Self {
        Sky::NONE
    }
}

impl Sky {
    /// No sky.
    pub const NONE: Sky = Sky { source: Source::None, brightness: 1.0, light: 0.0, yaw: 0.0 };

    /// Blends from `horizon` up to `zenith`, and quickly down to `ground`.
    pub fn gradient(zenith: Color, horizon: Color, ground: Color) -> Sky {
        Sky { source: Source::Gradient([zenith, horizon, ground]), ..Sky::NONE }
    }

    /// An equirectangular panorama, such as an `.hdr` file. Its middle is towards −z.
    pub fn image(image: Image) -> Sky {
        Sky { source: Source::Panorama(image), ..Sky::NONE }
    }

    /// Six square images of one size: right (+x), left (−x), top (+y), bottom (−y), front (−z)
    /// and back (+z), as a viewer who faces −z sees them.
    pub fn faces(images: [Image; 6]) -> Sky {
        Sky { source: Source::Cube(images), ..Sky::NONE }
    }

    /// Multiplies the sky as it is seen. Default: 1.
    pub fn with_brightness(self, brightness: f32) -> Self {
        Sky { brightness, ..self }
    }

    /// Lets the sky light the Scene and show in reflections, multiplied by this. Default: 0.
    pub fn with_light(self, light: f32) -> Self {
        Sky { light, ..self }
    }

    /// Turns the sky about +y, in radians. Default: 0.
    pub fn with_yaw(self, yaw: f32) -> Self {
        Sky { yaw, ..self }
    }

    /// What the sky as it is seen is multiplied by.
    pub fn brightness(&self) -> f32 {
        self.brightness
    }

    /// What the light from the sky is multiplied by.
    pub fn light(&self) -> f32 {
        self.light
    }

    /// Its turn about +y, in radians.
    pub fn yaw(&self) -> f32 {
        self.yaw
    }
}
