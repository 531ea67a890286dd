//! Sprites from one sheet that bounce about inside the view.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use super::{count, plain_launch};
use crate::placement::{CELL_SIDE, SHEET_COLUMNS, SPRITE_REACH, cell, sheet, sprite};

const SHEET: SpriteSheet =
    SpriteSheet::new(Image::named("sheet"), CELL_SIDE, CELL_SIDE, SHEET_COLUMNS);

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
        let birds = (0..count(config)).map(sprite).map(|(pos, speed)| (pos.into(), speed.into()));
        let (side, texels) = sheet();
        let sheet = Asset::image("sheet", ImageData::new(side, side, texels));
        (Flock { birds: birds.collect() }, vec![Command::load("art", [sheet])])
    }

    fn step(&mut self, _: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        for (pos, velocity) in &mut self.birds {
            *pos += *velocity * dt;
            let outside = pos.abs().cmpgt(SPRITE_REACH.into());
            *velocity = Vec2::select(outside, velocity.copysign(-*pos), *velocity);
        }
        vec![]
    }

    fn view(&self) -> Scene {
        let sprite = |(index, (pos, _)): (usize, &(Vec2, Vec2))| {
            SHEET.sprite(index as u64, cell(index)).with_pos(*pos)
        };
        Scene::new(Camera2d::default()).with_all(self.birds.iter().enumerate().map(sprite))
    }
}
