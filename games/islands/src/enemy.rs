//! The creatures that are in the way.

use kineo::math::{atan2, exp, sin};
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Shuttle;
use crate::world::layers;

/// A kind of enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Species {
    /// It hops.
    Slime,
    /// It flies.
    Bee,
    /// It rolls, and cannot be jumped on.
    Urchin,
}

/// An enemy on its beat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enemy {
    /// What it is.
    pub species: Species,
    /// Its middle.
    pub pos: Vec3,
    /// Seconds since it was jumped on.
    pub beaten: Option<f32>,
    pub(crate) beat: Shuttle,
    pub(crate) rot: Quat,
}

impl Enemy {
    pub(crate) const RADIUS: f32 = 0.48;

    /// One at the start of its beat.
    pub fn new(species: Species, beat: Shuttle) -> Enemy {
        let pos = beat.pos(0.0) + Vec3::Y * Enemy::RADIUS;
        Enemy { species, pos, beaten: None, beat, rot: Quat::IDENTITY }
    }

    /// How far through a hop or a bob it is, as an angle.
    pub(crate) fn phase(&self, time: f32) -> f32 {
        time * 5.0 + self.beat.ends[0].x
    }

    pub(crate) fn step(&mut self, time: f32, colliders: &Colliders, dt: f32) {
        if let Some(seconds) = &mut self.beaten {
            *seconds += dt;
            return;
        }
        let on_beat = self.beat.pos(time);
        let ground = || {
            let down = Query::ray(on_beat + Vec3::Y * 1.5, Vec3::NEG_Y, 3.0);
            colliders.hit(&down.with_mask(layers::SCENERY)).map_or(on_beat, |hit| hit.point)
        };
        let wave = sin(self.phase(time));
        let foot = match self.species {
            Species::Slime => ground() + Vec3::Y * 0.4 * (wave.abs() - 0.3).max(0.0),
            Species::Bee => on_beat + Vec3::Y * (0.12 * wave - 0.4),
            Species::Urchin => ground() + Vec3::Y * 0.12,
        };
        self.pos = foot + Vec3::Y * Enemy::RADIUS;

        let from = self.beat.last_stop(time).0;
        let way = self.beat.ends[1 - from] - self.beat.ends[from];
        let wanted = Quat::from_rotation_y(atan2(way.x, way.z));
        self.rot = self.rot.slerp(wanted, 1.0 - exp(-7.0 * dt)).normalize();
    }
}
