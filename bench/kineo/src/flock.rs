//! The benchmark's 2D game: Sprites from one sheet that bounce about inside the view.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::scenes::{count, plain_launch};

const SHEET: SpriteSheet = SpriteSheet::new(Image::named("sheet"), 8, 8, 4);

/// How far from the centre they turn back.
const REACH: Vec2 = vec2(310.0, 170.0);

#[derive(Clone, Serialize, Deserialize)]
pub struct Flock {
    /// Each one's position and velocity.
    birds: Vec<(Vec2, Vec2)>,
}

impl Game for Flock {
    fn launch(_: &Config) -> Launch {
        plain_launch()
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let mut rng = Rng::new(config.seed());
        let mut random = || vec2(rng.range(-1.0..1.0), rng.range(-1.0..1.0));
        let birds = (0..count(config)).map(|_| (random() * REACH, random() * 60.0)).collect();
        let texels = (0..32 * 32).map(|at: u32| [(at % 32 * 8) as u8, (at / 4) as u8, 200, 255]);
        let sheet = Asset::image("sheet", ImageData::new(32, 32, texels.collect()));
        (Flock { birds }, vec![Command::load("art", [sheet])])
    }

    fn step(&mut self, _: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        for (pos, velocity) in &mut self.birds {
            *pos += *velocity * dt;
            *velocity = Vec2::select(pos.abs().cmpgt(REACH), velocity.copysign(-*pos), *velocity);
        }
        vec![]
    }

    fn view(&self) -> Scene {
        let sprite = |(id, (pos, _)): (usize, &(Vec2, Vec2))| {
            SHEET.sprite(id as u64, id as u32 % 16).with_pos(*pos)
        };
        Scene::new(Camera2d::default()).with_all(self.birds.iter().enumerate().map(sprite))
    }
}
