//! The trail, sparks, flashes and shake. They have a generator of their own, and never change how
//! a match goes.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use kineo::math::{cos, sin};
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ball::{Ball, Contact};
use crate::court::{Both, HALF_LENGTH, HALF_WIDTH, Side, lift};

/// How many steps of the ball's past the trail shows.
const TRAIL_STEPS: usize = 36;
const GRAVITY: f32 = 16.0;
const FIREWORKS_A_SECOND: f32 = 4.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effects {
    /// How brightly each paddle flashes, from 0 to 1.
    pub paddle_flash: Both<f32>,
    /// How brightly each goal flashes, from 0 to 1.
    pub goal_flash: Both<f32>,
    /// Who touched the ball last.
    hitter: Option<Side>,
    /// Where the ball has been, latest first.
    trail: VecDeque<Vec2>,
    sparks: Vec<Spark>,
    sparks_made: u32,
    /// From 1 after a goal down to 0.
    jolt: f32,
    rng: Rng,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Spark {
    number: u32,
    pos: Vec3,
    velocity: Vec3,
    /// Seconds left.
    life: f32,
    side: Option<Side>,
}

fn color_of(side: Option<Side>) -> Color {
    side.map_or(Color::gray(0.7), Side::color)
}

/// A Draw that shines in this colour whatever the lights, and casts no shadow.
pub fn neon(id: Id, mesh: Mesh, color: Color) -> Draw {
    let material = Material::default().with_unlit(true);
    Draw::new(id, mesh).with_tint(color).with_material(material).with_shadow(false)
}

impl Effects {
    pub fn new(seed: u64) -> Effects {
        Effects {
            paddle_flash: Both::default(),
            goal_flash: Both::default(),
            hitter: None,
            trail: VecDeque::new(),
            sparks: Vec::new(),
            sparks_made: 0,
            jolt: 0.0,
            rng: Rng::new(seed),
        }
    }

    /// `velocity` is the ball's, after the contact.
    pub fn strike(&mut self, contact: Contact, at: Vec2, velocity: Vec2) {
        match contact {
            Contact::Wall => self.burst(6, at, velocity * 0.25, 2.0, self.hitter),
            Contact::Paddle(side) => {
                self.hitter = Some(side);
                self.paddle_flash[side] = 1.0;
                self.jolt = self.jolt.max(velocity.length() * 0.02);
                self.burst(16, at, velocity * 0.3, 3.5, self.hitter);
            }
            Contact::Goal(side) => {
                self.hitter = None;
                self.goal_flash[side] = 1.0;
                self.jolt = 1.0;
                self.burst(60, at, Vec2::X * side.sign() * -4.0, 7.0, Some(side.other()));
            }
        }
    }

    pub fn celebrate(&mut self, winner: Side, dt: f32) {
        if self.rng.chance(FIREWORKS_A_SECOND * dt) {
            let x = self.rng.range(-HALF_LENGTH..HALF_LENGTH);
            let y = self.rng.range(-HALF_WIDTH..HALF_WIDTH);
            self.burst(30, vec2(x, y) * 0.8, Vec2::ZERO, 5.0, Some(winner));
        }
    }

    fn burst(&mut self, count: u32, at: Vec2, drift: Vec2, speed: f32, side: Option<Side>) {
        for _ in 0..count {
            let angle = self.rng.range(0.0..TAU);
            let outwards = vec2(cos(angle), sin(angle)) * speed * self.rng.range(0.2..1.0);
            self.sparks_made = self.sparks_made.wrapping_add(1);
            self.sparks.push(Spark {
                number: self.sparks_made,
                pos: lift(at, Ball::RADIUS),
                velocity: lift(drift + outwards, speed * self.rng.range(0.3..1.3)),
                life: self.rng.range(0.4..0.9),
                side,
            });
        }
    }

    pub fn age(&mut self, ball: &Ball, dt: f32) {
        let fade = |value: &mut f32, seconds: f32| *value = (*value - dt / seconds).max(0.0);
        for side in Side::BOTH {
            fade(&mut self.paddle_flash[side], 0.3);
            fade(&mut self.goal_flash[side], 0.9);
        }
        fade(&mut self.jolt, 0.45);

        let flying = !ball.jumped && ball.velocity != Vec2::ZERO;
        self.trail.truncate(if flying { TRAIL_STEPS } else { 0 });
        self.trail.push_front(ball.pos);

        self.sparks.retain_mut(|spark| {
            spark.velocity.y -= GRAVITY * dt;
            spark.pos += spark.velocity * dt;
            if spark.pos.y < 0.05 {
                spark.velocity.y = spark.velocity.y.abs() * 0.5;
            }
            spark.life -= dt;
            spark.life > 0.0
        });
    }

    /// How far the camera is knocked aside.
    pub fn shake(&self) -> Vec3 {
        vec3(sin(self.jolt * 27.0), 0.0, cos(self.jolt * 19.0)) * (0.16 * self.jolt * self.jolt)
    }

    /// The colour that the ball glows in: that of who hit it last.
    pub fn glow(&self) -> Color {
        color_of(self.hitter)
    }

    /// A ribbon that narrows and dims behind the ball.
    pub fn trail(&self) -> impl Iterator<Item = Draw> {
        let links = self.trail.iter().zip(self.trail.iter().skip(1));
        links.zip(0..).map(|((head, tail), index)| {
            let fresh = 1.0 - index as f32 / TRAIL_STEPS as f32;
            let along = *head - *tail;
            let color = self.glow() * (0.15 + 1.6 * fresh * fresh);
            neon(Id::new("trail", index), Mesh::PLANE, color)
                .with_pos(lift(head.midpoint(*tail), Ball::RADIUS))
                .with_rot(Quat::from_rotation_y(along.to_angle()))
                .with_scale(vec3(along.length() * 1.1, 1.0, Ball::RADIUS * 1.6 * fresh))
        })
    }

    pub fn sparks(&self) -> impl Iterator<Item = Draw> {
        self.sparks.iter().map(|spark| {
            let size = 0.16 * spark.life.min(0.45);
            neon(Id::new("spark", spark.number), Mesh::CUBE, color_of(spark.side) * 2.0)
                .with_pos(spark.pos)
                .with_rot(Quat::from_rotation_arc(Vec3::X, spark.velocity.normalize_or(Vec3::X)))
                .with_scale(vec3(size * 2.5, size, size))
        })
    }
}
