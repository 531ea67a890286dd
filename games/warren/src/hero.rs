//! How the rabbit walks and strikes. Lengths are in texels.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::horde::RATS;
use crate::room::SOLID;

pub const ID: Id = Id::new("hero", 0);
pub const RADIUS: f32 = 5.0;

/// Each hero's name, speed and health.
pub const HEROES: [(&str, f32, u32); 2] = [("Bramble", 80.0, 10), ("Sorrel", 66.0, 14)];

/// The player's rabbit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hero {
    /// Where its feet are.
    pub body: Character2d,
    pub(crate) animator: SpriteAnimator,
    /// Runs after a bite, while no other can hurt.
    pub(crate) mercy: Timer,
    /// The end of its tags' names.
    facing: String,
    speed: f32,
}

impl Hero {
    pub(crate) fn new(art: &Aseprite, speed: f32, pos: Vec2) -> Hero {
        let body = Character2d::new(ID, Shape2d::circle(RADIUS)).with_top_down(true);
        let (body, animator) = (body.with_mask(SOLID).with_pos(pos), SpriteAnimator::new(art));
        Hero { body, animator, mercy: Timer::default(), facing: "down".into(), speed }
    }

    /// Returns whether a blow starts.
    pub(crate) fn step(&mut self, way: Vec2, strikes: bool, walls: &Colliders, dt: f32) -> bool {
        let is_busy = self.is_striking() && !self.animator.finished();
        if !is_busy {
            if way != Vec2::ZERO {
                let (x, y) = (["left", "right"], ["down", "up"]);
                let (names, along) =
                    if way.x.abs() >= way.y.abs() { (x, way.x) } else { (y, way.y) };
                self.facing = names[usize::from(along > 0.0)].into();
            }
            match (strikes, way == Vec2::ZERO) {
                (true, _) => self.animator.play_once(&self.tag("strike")),
                (false, true) => self.animator.play(&self.tag("idle")),
                (false, false) => self.animator.play(&self.tag("walk")),
            }
        }
        self.body.velocity = way * self.speed * if self.is_striking() { 0.3 } else { 1.0 };
        walls.move_and_slide_2d(&mut self.body, dt);
        self.animator.advance(dt);
        self.mercy.advance(dt);
        strikes && !is_busy
    }

    /// What finds the rats under a blow that lands in this step. Its reach is a slice of the art.
    pub(crate) fn blow(&self) -> Option<Query2d> {
        let lands = self.is_striking() && self.animator.crossed_frame(1);
        let reach = self.animator.slice("blow").filter(|_| lands)?.bounds;
        let shape = Shape2d::rectangle(reach.size());
        Some(Query2d::overlap(shape, self.body.pos + reach.center()).with_mask(RATS))
    }

    fn tag(&self, deed: &str) -> String {
        format!("{deed}-{}", self.facing)
    }

    fn is_striking(&self) -> bool {
        self.animator.is_playing(&self.tag("strike"))
    }
}
