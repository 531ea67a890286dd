//! Placements in the plane.

mod degrees;

use glam::{Affine2, Mat2, Vec2};
use serde::{Deserialize, Deserializer, Serialize};

pub use self::degrees::{degrees_of, right_at, right_of, rot_of, shorter_turn};

/// A position, a rotation and a scale in the plane, where +x is right and +y is up.
///
/// A point is scaled along the object's own axes, then turned, then moved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Transform2d {
    /// Where its origin is. Default: (0, 0).
    pub pos: Vec2,
    /// How far it is turned about its origin, in degrees, clockwise. Default: 0.
    pub rotation: f32,
    #[serde(deserialize_with = "read_scale")]
    scale: Vec2,
}

fn read_scale<'de, D: Deserializer<'de>>(from: D) -> Result<Vec2, D::Error> {
    Vec2::deserialize(from).map(not_negative)
}

/// Unlike `max`, it keeps a NaN, which the host then warns of.
#[inline]
pub(crate) fn not_negative(value: Vec2) -> Vec2 {
    Vec2::select(value.cmplt(Vec2::ZERO), Vec2::ZERO, value)
}

impl Default for Transform2d {
    fn default() -> Self {
        Transform2d::IDENTITY
    }
}

impl Transform2d {
    /// At the origin, not turned, and at its own size.
    pub const IDENTITY: Transform2d = Transform2d::at(Vec2::ZERO);

    /// At `pos`, not turned, and at its own size.
    #[inline]
    pub const fn at(pos: Vec2) -> Transform2d {
        Transform2d { pos, rotation: 0.0, scale: Vec2::ONE }
    }

    /// Sets `pos`.
    #[inline]
    pub fn with_pos(self, pos: Vec2) -> Self {
        Transform2d { pos, ..self }
    }

    /// Sets `rotation`, in degrees, clockwise.
    #[inline]
    pub fn with_rotation(self, rotation: f32) -> Self {
        Transform2d { rotation, ..self }
    }

    /// Multiplies the object's own size along its own axes. Zero hides it, and less counts as
    /// zero: to mirror a Sprite, flip it. Default: 1.
    #[inline]
    pub fn with_scale(self, scale: Vec2) -> Self {
        Transform2d { scale: not_negative(scale), ..self }
    }

    /// As [`Transform2d::with_scale`], in place.
    #[inline]
    pub fn set_scale(&mut self, scale: Vec2) {
        self.scale = not_negative(scale);
    }

    /// Turned so that its [`right`](Transform2d::right) points at `target`.
    pub fn looking_at(self, target: Vec2) -> Self {
        self.with_rotation(degrees_of(target - self.pos))
    }

    /// Its scale, which is never negative.
    #[inline]
    pub fn scale(&self) -> Vec2 {
        self.scale
    }

    /// The direction of its own +x: (1, 0) at 0 degrees, and (0, −1) at 90.
    #[inline]
    pub fn right(&self) -> Vec2 {
        right_at(self.rotation)
    }

    /// The direction of its own +y: (0, 1) at 0 degrees, and (1, 0) at 90.
    #[inline]
    pub fn up(&self) -> Vec2 {
        self.right().perp()
    }

    /// Where one of its own points lies in its parent.
    pub fn to_parent(&self, point: Vec2) -> Vec2 {
        self.pos + self.right().rotate(point * self.scale)
    }

    /// Undoes [`Transform2d::to_parent`]. Along an axis whose scale is zero it is not finite.
    pub fn to_local(&self, point: Vec2) -> Vec2 {
        right_at(-self.rotation).rotate(point - self.pos) / self.scale
    }
}

/// From its own space to its parent's.
#[inline]
pub fn matrix(transform: &Transform2d) -> Affine2 {
    let (right, scale) = (transform.right(), transform.scale);
    let axes = Mat2::from_cols(right * scale.x, right.perp() * scale.y);
    Affine2::from_mat2_translation(axes, transform.pos)
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn rotation_is_clockwise_and_exact_at_quarter_turns() {
        let right = |degrees| Transform2d::default().with_rotation(degrees).right();
        let quarters = [Vec2::X, Vec2::NEG_Y, Vec2::NEG_X, Vec2::Y, Vec2::Y, Vec2::NEG_Y];
        let angles = [0.0, 90.0, 180.0, 270.0, -90.0, 450.0];
        assert_eq!(angles.map(right), quarters);
        assert_eq!(angles.map(|degrees| right_of(rot_of(degrees))), quarters);
        for degrees in (-4000..4000).map(|tenth| tenth as f32 * 0.37) {
            let (sine, cosine) = libm::sincos(f64::from(degrees).to_radians());
            let expected = vec2(cosine as f32, -sine as f32);
            assert!(right(degrees).abs_diff_eq(expected, 2e-7), "{degrees}");
            assert!(right_of(rot_of(degrees)).abs_diff_eq(expected, 1e-6), "{degrees}");
        }
    }

    #[test]
    fn scale_acts_along_the_objects_own_axes() {
        let transform =
            Transform2d::at(vec2(10.0, 0.0)).with_rotation(90.0).with_scale(vec2(3.0, 1.0));
        assert_eq!(transform.to_parent(vec2(1.0, 2.0)), vec2(12.0, -3.0));
        assert_eq!(matrix(&transform).transform_point2(vec2(1.0, 2.0)), vec2(12.0, -3.0));
        assert_eq!(transform.to_local(vec2(12.0, -3.0)), vec2(1.0, 2.0));
        assert_eq!(transform.looking_at(vec2(10.0, 5.0)).rotation, -90.0);
    }

    #[test]
    fn a_negative_scale_becomes_zero() {
        let mut transform = Transform2d::default().with_scale(vec2(-1.0, 2.0));
        assert_eq!(transform.scale(), vec2(0.0, 2.0));
        transform.set_scale(vec2(3.0, -0.5));
        assert_eq!(transform.scale(), vec2(3.0, 0.0));
        let read: Transform2d = serde_json::from_str(r#"{"scale": [-4, 1]}"#).unwrap();
        assert_eq!(read.scale(), vec2(0.0, 1.0));
    }
}
