//! Placements in the plane, and clockwise degrees.

use glam::{Affine2, Mat2, Quat, Vec2, vec2};
use serde::{Deserialize, Deserializer, Serialize};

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

/// Where (1, 0) points once it is turned clockwise. It is exact at each quarter turn, so that
/// neighbours which are turned by one still meet.
#[inline]
pub fn right_at(degrees: f32) -> Vec2 {
    if degrees == 0.0 {
        return Vec2::X;
    }
    let degrees = if degrees.abs() < 1e6 { degrees } else { degrees % 360.0 };
    let quarters = (degrees * (1.0 / 90.0) + 0.5_f32.copysign(degrees)) as i32;
    let x = (degrees - quarters as f32 * 90.0).to_radians();
    // Within 45°, these terms of the Taylor series are as exact as an f32.
    let xx = x * x;
    let sine =
        x + x * xx * (-1.0 / 6.0 + xx * (1.0 / 120.0 + xx * (-1.0 / 5040.0 + xx / 362_880.0)));
    let cosine = 1.0 + xx * (-0.5 + xx * (1.0 / 24.0 + xx * (-1.0 / 720.0 + xx / 40_320.0)));
    [Vec2::X, Vec2::NEG_Y, Vec2::NEG_X, Vec2::Y][(quarters & 3) as usize]
        .rotate(vec2(cosine, -sine))
}

/// The clockwise turn that takes (1, 0) to `right`, from −180 to 180.
pub fn degrees_of(right: Vec2) -> f32 {
    libm::atan2f(0.0 - right.y, right.x).to_degrees()
}

/// The angle a fraction `t` of the way round the shorter side. It is exact at both ends.
#[inline]
pub fn shorter_turn(from: f32, to: f32, t: f32) -> f32 {
    let mut turn = to - from;
    if turn.abs() > 180.0 {
        turn = (turn + 180.0).rem_euclid(360.0) - 180.0;
    }
    if t == 1.0 || !turn.is_finite() { to } else { from + turn * t }
}

/// The rotation about z that a clockwise turn in the plane is.
#[inline]
pub fn rot_of(degrees: f32) -> Quat {
    let half = right_at(degrees * 0.5);
    Quat::from_xyzw(0.0, 0.0, half.y, half.x)
}

/// Where a rotation takes +x, as the plane sees it. It is exact at each quarter turn about z.
#[inline]
pub fn right_of(rot: Quat) -> Vec2 {
    let Quat { x, y, z, w } = rot;
    let right = vec2((w * w - z * z) + (x * x - y * y), 2.0 * (x * y + z * w));
    match right.to_array().map(|part| part.abs() < 3e-7) {
        [true, true] => Vec2::X,
        [true, false] => vec2(0.0, right.y.signum()),
        [false, true] => vec2(right.x.signum(), 0.0),
        [false, false] => right.normalize(),
    }
}

#[cfg(test)]
mod tests {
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
