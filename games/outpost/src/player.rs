//! The one through whose eyes the game is seen.

use kineo::math::{EulerRot, sin};
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::controls::Wish;
use crate::level::layer;

pub const PLAYER: Id = Id::new("player", 0);

/// Where the rifle is held, from the eye.
const GRIP: Vec3 = vec3(0.2, -0.2, -0.46);

/// The one through whose eyes the game is seen.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Player {
    /// Where it is.
    pub body: Character,
    /// Radians to the left of −z, and up.
    pub look: Vec2,
    /// From 0 to 1.
    pub health: f32,
    /// How many it has left.
    pub grenades: u32,
    /// Seconds since it was last hit, and since it last fired.
    pub(crate) since_hit: f32,
    pub(crate) since_shot: f32,
    walked: f32,
}

impl Player {
    pub(crate) fn new(start: Pose) -> Player {
        let body = Character::new(PLAYER, Shape::capsule(0.35, 1.8)).with_mask(!layer::GRENADES);
        Player {
            body: body.with_pos(start.pos + Vec3::Y * 0.9),
            look: vec2(start.rot.to_euler(EulerRot::YXZ).0, 0.0),
            health: 1.0,
            grenades: 4,
            since_hit: 9.0,
            since_shot: 9.0,
            walked: 0.0,
        }
    }

    pub(crate) fn step(&mut self, wish: &Wish, colliders: &Colliders, dt: f32) {
        self.look = (self.look + wish.turn).with_y((self.look.y + wish.turn.y).clamp(-1.5, 1.5));
        let wanted =
            Quat::from_rotation_y(self.look.x) * vec3(wish.walk.x, 0.0, -wish.walk.y) * 5.0;
        let velocity = self.body.velocity;
        let rise = if wish.jumps && self.body.on_ground() { 6.5 } else { velocity.y - 18.0 * dt };
        self.body.velocity = velocity.with_y(0.0).move_towards(wanted, 45.0 * dt).with_y(rise);
        colliders.move_and_slide(&mut self.body, dt);

        self.walked += self.body.velocity.with_y(0.0).length() * dt;
        (self.since_hit, self.since_shot) = (self.since_hit + dt, self.since_shot + dt);
        if self.since_hit > 4.0 {
            self.health = (self.health + 0.15 * dt).min(1.0);
        }
    }

    pub(crate) fn hurt(&mut self, harm: f32) {
        (self.health, self.since_hit) = (self.health - harm, 0.0);
    }

    /// It looks along its own −z.
    pub fn eye(&self) -> Pose {
        let rot = Quat::from_euler(EulerRot::YXZ, self.look.x, self.look.y, 0.0);
        Pose::new(self.body.pos + Vec3::Y * 0.75, rot)
    }

    /// It sways with each stride, and kicks with each shot.
    pub(crate) fn rifle(&self) -> Pose {
        let kick = (1.0 - self.since_shot * 9.0).max(0.0);
        let sway =
            vec3(sin(self.walked * 1.6) * 0.006, sin(self.walked * 3.2) * 0.004, kick * 0.025);
        self.eye().compose(Pose::new(GRIP + sway, Quat::from_rotation_x(kick * 0.03)))
    }

    pub(crate) fn muzzle(&self) -> Vec3 {
        let rifle = self.rifle();
        rifle.pos - rifle.front() * 0.55
    }
}
