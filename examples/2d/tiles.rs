//! Digs and builds in a TileMap of 4,096 × 4,096 cells, which the Model holds as a plain value.

use kineo::math::sin;
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const SIDE: i32 = 4096;
const GRASS: u32 = 0;
const EARTH: u32 = 1;
const BRICK: u32 = 2;
const WATER: u32 = 3;

#[derive(Clone, Serialize, Deserialize)]
struct Digger {
    map: TileMap,
    camera: Camera2d,
}

/// A row of five tiles of 16 × 16 texels: grass, earth, brick, and two frames of water.
fn sheet() -> ImageData {
    let mut rng = Rng::new(1);
    let texels = (0..80 * 16).map(|at: u32| {
        let (tile, x, y) = (at % 80 / 16, at % 16, at / 80);
        let color: u32 = match tile {
            GRASS if y < 4 + x % 3 => 0x58a840,
            GRASS | EARTH => 0x805030,
            BRICK if y % 8 == 7 || (x + y / 8 * 8) % 16 == 0 => 0x504848,
            BRICK => 0xb05040,
            _ if (x + y * 5 + tile * 8) % 16 < 3 && y % 4 == 0 => 0x90c8e8,
            _ => 0x3070c0,
        };
        let ([_, r, g, b], grain) = (color.to_be_bytes(), rng.below(16) as u8);
        [r + grain, g + grain, b + grain, 255]
    });
    ImageData::new(80, 16, texels.collect())
}

impl Game for Digger {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        let tileset = Tileset::sheet(SpriteSheet::new(Image::named("tiles"), 16, 16, 5), 1)
            .with_animation(WATER, [(WATER, 0.4), (WATER + 1, 0.4)]);
        let mut map = TileMap::new(tileset, vec2(16.0, 16.0));
        map.fill(ivec2(-SIDE / 2, -SIDE), ivec2(SIDE / 2 - 1, -1), EARTH);
        for x in -SIDE / 2..SIDE / 2 {
            let top = (3.5 + 2.0 * sin(x as f32 * 0.3) + 1.4 * sin(x as f32 * 0.11)) as i32;
            map.fill(ivec2(x, 0), ivec2(x, 2), WATER);
            map.fill(ivec2(x, 0), ivec2(x, top), EARTH);
            map.set(ivec2(x, top), if top < 2 { EARTH } else { GRASS });
        }
        let camera = Camera2d::new(vec2(0.0, 32.0)).with_zoom(2.0).with_pixel_art(true);
        (Digger { map, camera }, vec![Command::load("tiles", [Asset::image("tiles", sheet())])])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        let way = vec2(input.axis(Key::Left, Key::Right), input.axis(Key::Down, Key::Up));
        self.camera = self.camera.with_center(self.camera.center() + way * 300.0 * dt);
        let cell = self.map.cell_at(self.camera.to_world(input.pointer(), input));
        if input.held(MouseButton::Left) {
            self.map.remove(cell);
        } else if input.held(MouseButton::Right) {
            self.map.set(cell, BRICK);
        }
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let help = "Click: dig   Right click: build   Arrows: move";
        Scene::new(self.camera)
            .with_clear_color(Color::hex(0x304868))
            .with(self.map.clone())
            .with_ui(Ui::text(help).with_margin(16.0, 12.0))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Digger>()
}
