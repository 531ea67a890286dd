//! Camera shake, after Squirrel Eiserloh's "Juicing Your Cameras With Math" (GDC 2016).

use glam::{Quat, Vec2, Vec3, vec2};
use serde::{Deserialize, Serialize};

use super::ticks;
use crate::scene::camera::{self, half_extent, orientation};
use crate::{Camera, Ease, Rng};

/// Shakes a camera. Each blow [adds](Shake::add) trauma, which wears off at an even rate, and the
/// picture moves with the square of it. The same calls give the same motion.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Shake {
    strength: f32,
    roll: f32,
    frequency: f32,
    duration: f32,
    /// The ticks until the trauma is gone.
    left: u64,
    /// The ticks for which it has shaken, in all.
    time: u64,
}

impl Default for Shake {
    fn default() -> Self {
        Shake { strength: 0.05, roll: 0.0, frequency: 25.0, duration: 0.8, left: 0, time: 0 }
    }
}

impl Shake {
    /// How far the picture moves at most, as a share of its height. 0 turns all motion off, for
    /// players whom it makes ill. Default: 0.05.
    pub fn with_strength(self, strength: f32) -> Self {
        Shake { strength, ..self }
    }

    /// How far the picture turns at most, in radians. Pixel art never turns. Default: 0.
    pub fn with_roll(self, roll: f32) -> Self {
        Shake { roll, ..self }
    }

    /// How many times a second the picture heads for a new place. Default: 25.
    pub fn with_frequency(self, frequency: f32) -> Self {
        Shake { frequency, ..self }
    }

    /// The seconds in which a trauma of 1 wears off. Default: 0.8.
    pub fn with_duration(self, duration: f32) -> Self {
        Shake { duration, ..self }
    }

    /// Adds trauma, up to 1 in all: about 0.3 for a hit, and 1 for a blast. A negative amount calms
    /// it.
    pub fn add(&mut self, trauma: f32) {
        let change = ticks::of_duration(trauma.abs() * self.duration);
        self.left = match trauma < 0.0 {
            true => self.left.saturating_sub(change),
            false => self.left.saturating_add(change).min(ticks::of_duration(self.duration)),
        };
    }

    /// Moves on by `dt` seconds.
    pub fn advance(&mut self, dt: f32) {
        if self.left > 0 {
            let step = ticks::of_step(dt).min(self.left);
            (self.left, self.time) = (self.left - step, self.time.wrapping_add(step));
        }
    }

    /// The trauma now, from 0 to 1.
    pub fn trauma(&self) -> f32 {
        ticks::share(self.left, ticks::of_duration(self.duration).max(1))
    }

    /// The camera, shaken. One with perspective turns, so that what is far shakes too, and any
    /// other slides. Without trauma it is unchanged.
    pub fn apply(&self, camera: impl Into<Camera>) -> Camera {
        let camera = camera.into();
        if self.left == 0 {
            return camera;
        }
        let (eye, target, rot) = (camera.eye(), camera.target(), orientation(&camera).0.rot);
        let pixel_art = camera::framing(&camera).is_some_and(|framing| framing.pixel_art);
        let (offset, roll) = self.sway(half_extent(&camera, 1.0).y * 2.0, pixel_art);
        let offset = rot * offset.extend(0.0);
        let moved = match camera.orthographic() {
            Some(_) => camera::moved(&camera, eye + offset, target + offset),
            None => camera::moved(&camera, eye, target + offset * eye.distance(target)),
        };
        // With its own `up`, a camera that looks almost straight down would spin as it turns.
        moved.with_up(rot * Quat::from_rotation_z(roll) * Vec3::Y)
    }

    /// How far a picture of this height can move along each axis.
    pub(super) fn reach(&self, height: f32) -> f32 {
        self.strength.abs() * height
    }

    /// How far a picture of this height is moved now, and how far it is turned anticlockwise.
    pub(super) fn sway(&self, height: f32, pixel_art: bool) -> (Vec2, f32) {
        let force = self.trauma() * self.trauma();
        let offset = vec2(self.noise(0), self.noise(1)) * force * self.reach(height);
        // A texel is a whole number of pixels, so all that is drawn moves as one.
        let offset = if pixel_art { offset.round() } else { offset };
        let rolls = !pixel_art && self.strength != 0.0;
        (offset, if rolls { self.noise(2) * force * self.roll } else { 0.0 })
    }

    /// Value noise, from −1 to 1.
    fn noise(&self, channel: u64) -> f32 {
        let phase = ticks::seconds(self.time) * f64::from(self.frequency.abs());
        let knot = |at: u64| Rng::new(at.wrapping_mul(3).wrapping_add(channel)).range(-1.0..1.0);
        let (from, to) = (knot(phase as u64), knot((phase as u64).wrapping_add(1)));
        from + (to - from) * Ease::SmoothStep.apply((phase - libm::floor(phase)) as f32)
    }
}
