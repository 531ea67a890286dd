//! Sprites from one sheet that bounce about inside the view: `sprites` and `packed-sprites`.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use super::{count, plain_launch, scene_name};
use crate::placement::{CELL_SIDE, SHEET_COLUMNS, SPRITE_REACH, cell, sheet, sprite};

const SHEET: SpriteSheet =
    SpriteSheet::new(Image::named("sheet"), CELL_SIDE, CELL_SIDE, SHEET_COLUMNS);

#[derive(Clone, Serialize, Deserialize)]
pub struct Flock {
    /// Each one's position and velocity.
    birds: Vec<(Vec2, Vec2)>,
    is_packed: bool,
}

impl Game for Flock {
    fn launch(_: &Config) -> Launch {
        plain_launch()
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let birds = (0..count(config)).map(sprite).map(|(pos, speed)| (pos.into(), speed.into()));
        let (side, texels) = sheet();
        let sheet = Asset::image("sheet", ImageData::new(side, side, texels));
        let is_packed = scene_name(config) == "packed-sprites";
        (Flock { birds: birds.collect(), is_packed }, vec![Command::load("art", [sheet])])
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
        let (scene, birds) = (Scene::new(Camera2d::default()), self.birds.iter().enumerate());
        if self.is_packed {
            let birds = birds.map(|(at, (pos, _))| SHEET.instance(at, cell(at)).with_pos(*pos));
            return scene.with(Instances2d::new(SHEET.sprite("birds", 0)).with_all(birds));
        }
        scene.with_all(birds.map(|(at, (pos, _))| SHEET.sprite(at, cell(at)).with_pos(*pos)))
    }
}
