//! The values that a Tween can move.

use glam::{Quat, Vec2, Vec3, Vec4};

use crate::math::pose::{shorter_arc, unit};
use crate::{Bounds2d, Color, Pose};

/// A value that a [`Tween`](crate::Tween) can move. Implement it for a type of your own.
pub trait Tweenable: Clone + PartialEq {
    /// The value the share `t` of the way to `to`. An ease that overshoots takes `t` a little below
    /// 0 or above 1.
    fn interpolate(&self, to: &Self, t: f32) -> Self;
}

macro_rules! along_a_line {
    ($($type:ty),*) => {$(
        impl Tweenable for $type {
            fn interpolate(&self, to: &Self, t: f32) -> Self {
                *self + (*to - *self) * t
            }
        }
    )*};
}

along_a_line!(f32, Vec2, Vec3, Vec4);

impl Tweenable for f64 {
    fn interpolate(&self, to: &Self, t: f32) -> Self {
        self + (to - self) * f64::from(t)
    }
}

macro_rules! to_the_nearest {
    ($($type:ty),*) => {$(
        /// Rounds to the nearest.
        impl Tweenable for $type {
            fn interpolate(&self, to: &Self, t: f32) -> Self {
                libm::round(f64::from(*self).interpolate(&f64::from(*to), t)) as $type
            }
        }
    )*};
}

to_the_nearest!(i32, u32);

/// Turns the shorter way, at an even rate.
impl Tweenable for Quat {
    fn interpolate(&self, to: &Self, t: f32) -> Self {
        shorter_arc(unit(*self), unit(*to), t)
    }
}

/// Mixes in linear light. An overshoot stops at black, at clear and at opaque.
impl Tweenable for Color {
    fn interpolate(&self, to: &Self, t: f32) -> Self {
        let mixed = self.lerp(*to, t).to_array();
        let [r, g, b, a] = mixed.map(|channel| channel.clamp(0.0, f32::INFINITY));
        Color::rgba(r, g, b, a.clamp(0.0, 1.0))
    }
}

impl Tweenable for Pose {
    fn interpolate(&self, to: &Self, t: f32) -> Self {
        Pose::new(self.pos.interpolate(&to.pos, t), self.rot.interpolate(&to.rot, t))
    }
}

impl Tweenable for Bounds2d {
    fn interpolate(&self, to: &Self, t: f32) -> Self {
        (self.min, self.max).interpolate(&(to.min, to.max), t).into()
    }
}

impl<A: Tweenable, B: Tweenable> Tweenable for (A, B) {
    fn interpolate(&self, to: &Self, t: f32) -> Self {
        (self.0.interpolate(&to.0, t), self.1.interpolate(&to.1, t))
    }
}

impl<A: Tweenable, B: Tweenable, C: Tweenable> Tweenable for (A, B, C) {
    fn interpolate(&self, to: &Self, t: f32) -> Self {
        (self.0.interpolate(&to.0, t), self.1.interpolate(&to.1, t), self.2.interpolate(&to.2, t))
    }
}

impl<T: Tweenable, const N: usize> Tweenable for [T; N] {
    fn interpolate(&self, to: &Self, t: f32) -> Self {
        std::array::from_fn(|at| self[at].interpolate(&to[at], t))
    }
}
