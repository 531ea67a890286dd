//! How the miner runs, jumps, swings and gets hurt. Lengths are in texels.

use std::ops::Range;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cave::GROUND;
use crate::controls::Intent;
use crate::effects::{Event, Happening};

pub const SIZE: Vec2 = vec2(8.0, 14.0);
pub const HEARTS: u32 = 3;

const RUN_SPEED: f32 = 100.0;
const GRIP: f32 = 1100.0;
const AIR_GRIP: f32 = 800.0;
/// With [`RISING_GRAVITY`], a held jump is 290² / (2 × 760) = 55 high: three tiles and a half.
const JUMP_SPEED: f32 = 290.0;
const RISING_GRAVITY: f32 = 760.0;
/// Once the button is let go, which cuts the jump short.
const BRAKING_GRAVITY: f32 = 2200.0;
const FALLING_GRAVITY: f32 = 1050.0;
const FASTEST_FALL: f32 = 320.0;
/// How long after leaving a ledge a jump still works.
const COYOTE_TIME: f32 = 0.1;
/// How long a press waits for the ground, or for the last swing to end.
const BUFFER_TIME: f32 = 0.12;
pub const SWING_TIME: f32 = 0.26;
/// The part of a swing that hits.
pub const STRIKE: Range<f32> = 0.04..0.17;
pub const STUN_TIME: f32 = 0.25;
pub const MERCY_TIME: f32 = 1.3;

/// The player's character.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hero {
    /// Where it is, and how fast it moves.
    pub body: Character2d,
    /// 1 for right, −1 for left.
    pub facing: f32,
    /// How many more hits it takes.
    pub hearts: u32,
    /// Seconds since each of these last happened.
    pub(crate) since: Since,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Since {
    ground: f32,
    jump_press: f32,
    swing_press: f32,
    pub swing: f32,
    pub hurt: f32,
    pub jump: f32,
    pub landing: f32,
}

const LONG_AGO: f32 = 100.0;

impl Default for Hero {
    fn default() -> Self {
        Hero::new(Vec2::ZERO, HEARTS)
    }
}

impl Hero {
    /// At rest with its feet at a place.
    pub fn new(feet: Vec2, hearts: u32) -> Hero {
        let body = Character2d::new(Id::new("hero", 0), Shape2d::rectangle(SIZE))
            .with_mask(GROUND)
            .with_pos(feet + vec2(0.0, SIZE.y / 2.0));
        let [ground, jump_press, swing_press, swing, hurt, jump, landing] = [LONG_AGO; 7];
        let since = Since { ground, jump_press, swing_press, swing, hurt, jump, landing };
        Hero { body, facing: 1.0, hearts, since }
    }

    /// The middle of its bottom edge.
    pub fn feet(&self) -> Vec2 {
        self.body.pos - vec2(0.0, SIZE.y / 2.0)
    }

    /// Notes presses, also in steps in which the world stands still.
    pub(crate) fn listen(&mut self, intent: Intent) {
        if intent.jumps {
            self.since.jump_press = 0.0;
        }
        if intent.swings {
            self.since.swing_press = 0.0;
        }
    }

    pub(crate) fn step(
        &mut self,
        intent: Intent,
        colliders: &Colliders,
        dt: f32,
        events: &mut Vec<Event>,
    ) {
        if self.since.hurt >= STUN_TIME {
            self.obey(intent, dt, events);
        }
        let velocity = &mut self.body.velocity;
        let gravity = match velocity.y > 0.0 {
            true if intent.holds_jump || self.since.jump > 0.5 => RISING_GRAVITY,
            true => BRAKING_GRAVITY,
            false => FALLING_GRAVITY,
        };
        velocity.y = (velocity.y - gravity * dt).max(-FASTEST_FALL);
        let falls_hard = velocity.y < -150.0;
        colliders.move_and_slide_2d(&mut self.body, dt);

        let Since { ground, jump_press, swing_press, swing, hurt, jump, landing } = &mut self.since;
        for clock in [ground, jump_press, swing_press, swing, hurt, jump, landing] {
            *clock += dt;
        }
        if self.body.on_ground() {
            self.since.ground = 0.0;
            if falls_hard {
                self.since.landing = 0.0;
                events.push(Happening::Land.at(self.feet()));
            }
        }
    }

    fn obey(&mut self, intent: Intent, dt: f32, events: &mut Vec<Event>) {
        let grip = if self.body.on_ground() { GRIP } else { AIR_GRIP } * dt;
        self.body.velocity.x += (intent.run * RUN_SPEED - self.body.velocity.x).clamp(-grip, grip);
        if intent.run != 0.0 && self.since.swing >= STRIKE.end {
            self.facing = intent.run.signum();
        }
        if self.since.jump_press < BUFFER_TIME && self.since.ground < COYOTE_TIME {
            (self.since.jump_press, self.since.ground) = (LONG_AGO, LONG_AGO);
            if intent.down && intent.run.abs() < 0.5 {
                self.body.drop_through();
            } else {
                (self.body.velocity.y, self.since.jump) = (JUMP_SPEED, 0.0);
                events.push(Happening::Jump.at(self.feet()));
            }
        }
        if self.since.swing_press < BUFFER_TIME && self.since.swing >= SWING_TIME {
            (self.since.swing_press, self.since.swing) = (LONG_AGO, 0.0);
            events.push(Happening::Swing.at(self.body.pos));
        }
    }

    /// The middle and the size of what its pick hits in this step.
    pub(crate) fn strike(&self) -> Option<(Vec2, Vec2)> {
        let center = self.body.pos + vec2(self.facing * 12.0, 3.0);
        STRIKE.contains(&self.since.swing).then_some((center, vec2(22.0, 22.0)))
    }

    /// Springs off an enemy, as high as a jump if the button is held.
    pub(crate) fn bounce(&mut self) {
        (self.body.velocity.y, self.since.jump) = (JUMP_SPEED, 0.0);
    }

    /// Loses a heart and is thrown away from `source`.
    pub(crate) fn hurt(&mut self, source: Vec2) {
        self.hearts = self.hearts.saturating_sub(1);
        (self.since.hurt, self.since.jump, self.since.ground) = (0.0, LONG_AGO, LONG_AGO);
        self.body.velocity = vec2((self.body.pos.x - source.x).signum() * 90.0, 150.0);
    }
}
