//! The camera's settings, and the point that it follows.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Hero;

/// How much of a cave shows, in texels.
pub const VIEW: Vec2 = vec2(320.0, 180.0);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Follow {
    pub camera: FollowCamera2d,
    /// The height that it keeps through a jump.
    height: f32,
}

impl Follow {
    pub fn new(hero: &Hero, bounds: Bounds2d) -> Follow {
        let lens =
            Camera2d::default().with_view_size(VIEW).with_pixel_art(true).with_srgb_blending(true);
        let camera = FollowCamera2d::new(lens)
            .with_bounds(bounds)
            .with_look_ahead(vec2(40.0, 0.0))
            .with_shake(Shake::default().with_strength(0.04).with_duration(0.5));
        let mut follow = Follow { camera, height: 0.0 };
        follow.jump_to(hero);
        follow
    }

    pub fn jump_to(&mut self, hero: &Hero) {
        self.height = hero.body.pos.y;
        self.camera.cut_to(self.target(hero));
    }

    fn target(&self, hero: &Hero) -> Vec2 {
        vec2(hero.body.pos.x, self.height + 16.0)
    }

    pub fn step(&mut self, hero: &Hero, input: &Input, dt: f32) {
        let y = hero.body.pos.y;
        self.height = if hero.body.on_ground() { y } else { self.height.clamp(y - 56.0, y) };
        self.camera.follow(self.target(hero), input, dt);
    }

    /// The middle of the picture, with the shake.
    pub fn center(&self) -> Vec2 {
        self.camera.camera().center()
    }

    /// Whether something that reaches `radius` from a point may show.
    pub fn is_near(&self, point: Vec2, radius: f32) -> bool {
        (point - self.camera.center()).abs().cmplt(VIEW / 2.0 + radius).all()
    }
}
