//! Keeps the whole court in view, whatever the window's shape.

use kineo::math::tan;
use kineo::prelude::*;

use crate::court::{HALF_LENGTH, HALF_WIDTH, lift};

const FOV_Y: f32 = 36_f32.to_radians();
/// How far it looks down.
const PITCH: f32 = 54_f32.to_radians();
/// The share of the window that the court may fill. The rest is for the score and the keys.
const FILL: Vec2 = vec2(0.95, 0.82);
/// Room around the court, for its walls.
const RIM: f32 = 0.5;

pub fn fitted(window: Vec2, shake: Vec3) -> Camera {
    let turn = Quat::from_rotation_x(-PITCH);
    let target = Vec3::Z * 0.2;
    let slope = vec2(window.x / window.y, 1.0) * tan(FOV_Y / 2.0) * FILL;
    // From d along the camera's z, a point shows if |x| and |y| are at most slope · (d − z).
    let distance_for = |y: f32| {
        let corner = turn.inverse() * (lift(vec2(HALF_LENGTH + RIM, y), 0.0) - target);
        corner.z + (corner.truncate().abs() / slope).max_element()
    };
    let distance = distance_for(HALF_WIDTH + RIM).max(distance_for(-HALF_WIDTH - RIM));
    Camera::follow(target + shake, turn * Vec3::Z * distance).with_fov_y(FOV_Y)
}
