//! Particles in the plane.

use std::ops::Range;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Color, Emitter, Id, Image, Node, SpriteSheet};

/// A source of particles that stay in the plane, and are painted among the Sprites.
///
/// It converts into an [`Emitter`], and is one in a Scene, so the two share their ids.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Emitter2d(Emitter);

impl Emitter2d {
    /// An Emitter that gives off nothing until it has a rate or a burst.
    pub fn new(id: impl Into<Id>) -> Emitter2d {
        Emitter2d(Emitter::new(id)).with_layer(0).with_size([4.0]).with_velocity(Vec2::Y * 40.0)
    }

    /// Where particles are born. Default: the origin.
    pub fn with_pos(self, pos: Vec2) -> Self {
        Emitter2d(self.0.with_pos(pos.extend(0.0)))
    }

    /// The layer that its particles are painted in, as for a Sprite. Default: 0.
    pub fn with_layer(self, layer: i32) -> Self {
        Emitter2d(self.0.set(|settings| settings.life.layer_2d = Some(layer)))
    }

    /// The particles that it gives off each second. Default: 0.
    pub fn with_rate(self, rate: f32) -> Self {
        Emitter2d(self.0.with_rate(rate))
    }

    /// See [`Emitter::with_bursts`].
    pub fn with_bursts(self, counter: u32, count: u32) -> Self {
        Emitter2d(self.0.with_bursts(counter, count))
    }

    /// Each particle lives for a number of seconds from this range. Default: `1.0..1.0`.
    pub fn with_lifetime(self, seconds: Range<f32>) -> Self {
        Emitter2d(self.0.with_lifetime(seconds))
    }

    /// The size of the rectangle around its position in which particles are born. Default: zero.
    pub fn with_area(self, size: Vec2) -> Self {
        Emitter2d(self.0.with_area(size.extend(0.0)))
    }

    /// The velocity at birth, in units a second, which its Group turns. Default: 40 along +y.
    pub fn with_velocity(self, velocity: Vec2) -> Self {
        Emitter2d(self.0.with_velocity(velocity.extend(0.0)))
    }

    /// How far each particle's direction may be from the velocity's, in degrees. Default: 180,
    /// which is every way.
    pub fn with_spread(self, degrees: f32) -> Self {
        Emitter2d(self.0.with_spread(degrees.to_radians()))
    }

    /// Each particle's velocity is multiplied by a number from this range. Default: `1.0..1.0`.
    pub fn with_speed(self, factors: Range<f32>) -> Self {
        Emitter2d(self.0.with_speed(factors))
    }

    /// The acceleration, in world space. Default: zero.
    pub fn with_gravity(self, gravity: Vec2) -> Self {
        Emitter2d(self.0.with_gravity(gravity.extend(0.0)))
    }

    /// See [`Emitter::with_drag`]. Default: 0.
    pub fn with_drag(self, drag: f32) -> Self {
        Emitter2d(self.0.with_drag(drag))
    }

    /// Each particle starts at any angle, and turns either way at up to this many degrees a second.
    /// Default: 0, which keeps them upright.
    pub fn with_spin(self, degrees: f32) -> Self {
        Emitter2d(self.0.with_spin(degrees.to_radians()))
    }

    /// A particle's width, as one to four values spread evenly from birth to death.
    /// Default: `[4.0]`.
    pub fn with_size<const N: usize>(self, sizes: [f32; N]) -> Self {
        Emitter2d(self.0.with_size(sizes))
    }

    /// See [`Emitter::with_color`]. Default: white, fading out.
    pub fn with_color<const N: usize>(self, colors: [Color; N]) -> Self {
        Emitter2d(self.0.with_color(colors))
    }

    /// What each particle shows. Default: a plain square.
    pub fn with_image(self, image: Image) -> Self {
        Emitter2d(self.0.with_image(image))
    }

    /// See [`Emitter::with_sheet`].
    pub fn with_sheet(self, sheet: SpriteSheet, cells: Range<u32>) -> Self {
        Emitter2d(self.0.with_sheet(sheet, cells))
    }

    /// See [`Emitter::with_stretch`]. Default: 0.
    pub fn with_stretch(self, seconds: f32) -> Self {
        Emitter2d(self.0.with_stretch(seconds))
    }

    /// Whether particles add their light to what is behind them, as fire does. Default: false.
    pub fn with_additive(self, additive: bool) -> Self {
        Emitter2d(self.0.with_additive(additive))
    }

    /// See [`Emitter::with_camera_layers`]. Default: 1.
    pub fn with_camera_layers(self, layers: u32) -> Self {
        Emitter2d(self.0.with_camera_layers(layers))
    }

    /// See [`Emitter::with_cut`].
    pub fn with_cut(self, cut: bool) -> Self {
        Emitter2d(self.0.with_cut(cut))
    }
}

/// One with [`Id::NONE`].
impl Default for Emitter2d {
    fn default() -> Self {
        Emitter2d::new(Id::NONE)
    }
}

impl From<Emitter2d> for Emitter {
    fn from(emitter: Emitter2d) -> Emitter {
        emitter.0
    }
}

impl From<Emitter2d> for Node {
    fn from(emitter: Emitter2d) -> Node {
        emitter.0.into()
    }
}
