//! The camera that follows the fox.

use kineo::math::{EulerRot, FloatExt, atan2, exp};
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Hero;
use crate::world::layers;

/// How far each count of the mouse turns the camera.
pub const RADIANS_PER_COUNT: f32 = 0.0025;

const DISTANCE: f32 = 6.5;
/// It looks at a point this far above the fox's feet.
const LIFT: f32 = 1.6;
const REST_PITCH: f32 = 0.27;

/// An eye on a boom, which the player turns and walls shorten.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Follow {
    /// The way that it looks, in radians from +z towards +x.
    pub yaw: f32,
    /// How far it looks down.
    pub pitch: f32,
    /// Where it is.
    pub eye: Vec3,
    /// What it looks at.
    pub target: Vec3,
    /// How much of its boom is out, up to 1.
    reach: f32,
    fov_y: f32,
    /// Seconds since the player last turned it.
    left_alone: f32,
}

/// The share of a gap that is closed in `dt`, at this rate.
fn ease(rate: f32, dt: f32) -> f32 {
    1.0 - exp(-rate * dt)
}

impl Follow {
    /// Behind someone who stands at this Pose.
    pub(crate) fn behind(pose: Pose) -> Follow {
        let (yaw, target) = (atan2(pose.front().x, pose.front().z), pose.pos + Vec3::Y * LIFT);
        let follow =
            Follow { yaw, pitch: REST_PITCH, target, reach: 1.0, fov_y: 0.98, ..Follow::default() };
        Follow { eye: target + follow.boom(), ..follow }
    }

    fn boom(&self) -> Vec3 {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0) * Vec3::NEG_Z * DISTANCE
    }

    /// The direction in the world of a wish to walk to the right and ahead.
    pub fn to_world(&self, walk: Vec2) -> Vec3 {
        Quat::from_rotation_y(self.yaw) * vec3(-walk.x, 0.0, walk.y)
    }

    pub(crate) fn turn(&mut self, look: Vec2, dt: f32) {
        self.yaw -= look.x;
        self.pitch = (self.pitch - look.y).clamp(-0.35, 1.25);
        self.left_alone = if look == Vec2::ZERO { self.left_alone + dt } else { 0.0 };
    }

    pub(crate) fn follow(&mut self, hero: &Hero, colliders: &Colliders, dt: f32) {
        let feet = hero.feet();
        if self.left_alone > 1.0 {
            // As on a leash, it swings round behind a fox that runs across the picture.
            self.yaw -= hero.body.velocity.dot(self.to_world(Vec2::X)) / DISTANCE * 0.7 * dt;
        }
        // It keeps nearly level through a jump, so that the place to land on holds still.
        let above = feet.y - hero.foothold;
        let height = hero.foothold + (above * 0.25).max(above - 1.6).min(above) + LIFT;
        let y = self.target.y.lerp(height, ease(if above.abs() > 2.2 { 9.0 } else { 5.0 }, dt));
        self.target = self.target.lerp(feet, ease(9.0, dt)).with_y(y);
        self.place_eye(hero, colliders, dt);
    }

    /// Swings to face this way from low down, with the lighthouse behind the fox.
    pub(crate) fn admire(&mut self, hero: &Hero, dir: Vec3, colliders: &Colliders, dt: f32) {
        let to_go = vec2(dir.z, dir.x).angle_to(Vec2::from_angle(self.yaw));
        self.yaw -= to_go * ease(1.5, dt);
        self.pitch = self.pitch.lerp(-0.38, ease(1.8, dt));
        self.fov_y = self.fov_y.lerp(1.22, ease(1.8, dt));
        let target = hero.feet() + Vec3::Y * 3.4 + self.to_world(Vec2::X) * 1.8;
        self.target = self.target.lerp(target, ease(1.8, dt));
        self.place_eye(hero, colliders, dt);
    }

    /// Keeps a clear line from the fox's head to the eye. A thick cast starts to draw the eye in
    /// before a thin one forces it to, so that it seldom jumps.
    fn place_eye(&mut self, hero: &Hero, colliders: &Colliders, dt: f32) {
        let head = hero.body.pos + Vec3::Y * 0.3;
        let line = self.target + self.boom() - head;
        let clear = |radius: f32, from: f32| {
            let cast = Query::cast(
                Shape::sphere(radius),
                head + line * from,
                line,
                line.length() * (1.0 - from),
            );
            let hit = colliders.hit(&cast.with_mask(layers::SCENERY));
            hit.map_or(1.0, |hit| from + hit.distance / line.length())
        };
        let wanted = clear(0.6, 0.55);
        let eased = self.reach.lerp(wanted, ease(if wanted < self.reach { 7.0 } else { 2.5 }, dt));
        self.reach = eased.min(clear(0.22, 0.0));
        self.eye = head + line * self.reach;
    }

    /// It looks along its boom, however short that is.
    pub(crate) fn camera(&self) -> Camera {
        Camera::look_at(self.eye, self.eye - self.boom()).with_fov_y(self.fov_y)
    }
}
