//! Slimes, which patrol a floor, and bats, which swoop.

use kineo::math::sin;
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cave::{DANGER, GROUND};

pub const SIZE: Vec2 = vec2(11.0, 8.0);
/// How long a hit shows, and how long the enemy then neither hurts nor is hurt.
pub const FLASH_TIME: f32 = 0.12;
const REEL_TIME: f32 = 0.25;

const SLIME_SPEED: f32 = 22.0;
const BAT_SPEED: f32 = 48.0;
const BAT_SIGHT: f32 = 72.0;

/// A kind of enemy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Species {
    /// It turns at walls, ledges and spikes.
    Slime,
    /// It circles its roost until the hero comes near that.
    Bat,
}

/// Something that hurts to touch, and takes two blows or one stomp.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enemy {
    /// Its kind.
    pub species: Species,
    /// Where it is, and how fast it moves.
    pub body: Character2d,
    /// How many more blows it takes.
    pub health: u32,
    /// 1 for right, −1 for left.
    pub facing: f32,
    pub(crate) since_hit: f32,
    home: Vec2,
}

impl Enemy {
    pub(crate) fn new(species: Species, object: &MapObject) -> Enemy {
        let home = object.pos() + vec2(0.0, SIZE.y / 2.0);
        let body = Character2d::new(Id::new("enemy", object.id()), Shape2d::rectangle(SIZE));
        let body = body.with_mask(GROUND).with_pos(home);
        Enemy { species, body, health: 2, facing: -1.0, since_hit: REEL_TIME, home }
    }

    pub(crate) fn is_reeling(&self) -> bool {
        self.since_hit < REEL_TIME
    }

    pub(crate) fn is_gone(&self) -> bool {
        self.health == 0 && self.since_hit >= FLASH_TIME
    }

    pub(crate) fn hit(&mut self, damage: u32, push: Vec2) {
        self.health = self.health.saturating_sub(damage);
        (self.since_hit, self.body.velocity) = (0.0, push);
    }

    pub(crate) fn step(&mut self, hero: Vec2, time: f32, colliders: &Colliders, dt: f32) {
        self.since_hit += dt;
        match self.species {
            Species::Slime => self.crawl(colliders, dt),
            Species::Bat => self.fly(hero, time, dt),
        }
        colliders.move_and_slide_2d(&mut self.body, dt);
    }

    fn crawl(&mut self, colliders: &Colliders, dt: f32) {
        self.body.velocity.y -= 900.0 * dt;
        if !self.body.on_ground() || self.is_reeling() {
            return;
        }
        let ahead = self.body.pos + vec2(self.facing * (SIZE.x / 2.0 + 1.0), 0.0);
        let below =
            |mask| colliders.hit_2d(&Query2d::ray(ahead, Vec2::NEG_Y, SIZE.y).with_mask(mask));
        if below(GROUND).is_none_or(|floor| floor.inside) || below(DANGER).is_some() {
            self.facing = -self.facing;
        }
        self.body.velocity.x = self.facing * SLIME_SPEED;
    }

    fn fly(&mut self, hero: Vec2, time: f32, dt: f32) {
        let round = self.home + vec2(sin(time * 1.1) * 22.0, sin(time * 2.2) * 7.0);
        let goal = if hero.distance(self.home) < BAT_SIGHT { hero } else { round };
        let wanted = ((goal - self.body.pos) * 3.0).clamp_length_max(BAT_SPEED);
        self.body.velocity = self.body.velocity.lerp(wanted, 3.0 * dt);
        self.facing = self.body.velocity.x.signum();
    }
}
