//! The camera, which looks ahead of the hero and stays inside the map.

use kineo::math::sin;
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Hero;

/// How much of a cave shows, in texels.
pub const VIEW: Vec2 = vec2(320.0, 180.0);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Follow {
    center: Vec2,
    bounds: Bounds2d,
    /// How far ahead it looks, and the height that it keeps through a jump.
    lead: f32,
    height: f32,
    /// How far it shakes, in texels.
    pub shake: f32,
    /// Whether it, and the hero, jumped in this step.
    pub cut: bool,
}

impl Follow {
    pub fn new(hero: &Hero, bounds: Bounds2d) -> Follow {
        let follow = Follow { bounds, height: hero.body.pos.y, cut: true, ..Follow::default() };
        Follow { center: follow.goal(hero), ..follow }
    }

    pub fn jump_to(&mut self, hero: &Hero) {
        *self = Follow::new(hero, self.bounds);
    }

    fn goal(&self, hero: &Hero) -> Vec2 {
        let goal = vec2(hero.body.pos.x + self.lead, self.height + 16.0);
        goal.min(self.bounds.max - VIEW / 2.0).max(self.bounds.min + VIEW / 2.0)
    }

    pub fn step(&mut self, hero: &Hero, dt: f32) {
        let y = hero.body.pos.y;
        self.height = if hero.body.on_ground() { y } else { self.height.clamp(y - 56.0, y) };
        self.lead = (self.lead + hero.body.velocity.x * 0.6 * dt).clamp(-40.0, 40.0);
        self.center += (self.goal(hero) - self.center) * vec2(7.0, 6.0) * dt;
        self.shake = (self.shake - 14.0 * dt).max(0.0);
    }

    pub fn center(&self) -> Vec2 {
        self.center + vec2(sin(self.shake * 7.0), sin(self.shake * 11.0)) * self.shake
    }

    /// Whether something that reaches `radius` from a point may show.
    pub fn is_near(&self, point: Vec2, radius: f32) -> bool {
        (point - self.center).abs().cmplt(VIEW / 2.0 + radius).all()
    }

    pub fn camera(&self) -> Camera2d {
        Camera2d::new(self.center())
            .with_view_size(VIEW)
            .with_pixel_art(true)
            .with_srgb_blending(true)
            .with_cut(self.cut)
    }
}
