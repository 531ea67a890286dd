//! Clockwise degrees, to and from directions and rotations.

use glam::{Quat, Vec2, vec2};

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
