//! A top-down room whose walls are auto-tiled, sorted by y with the hero, and cast shadows.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const ROOM: [&str; 11] = [
    "####################",
    "#          #       #",
    "#  T       #   T   #",
    "#      ##  ###     #",
    "#      ##          #",
    "#                  #",
    "#   T        #  ####",
    "#            #     #",
    "######   T   #     #",
    "#            #     #",
    "####################",
];
const TREE: u32 = 16;
const FLOOR: u32 = 17;

/// A row of tiles of 16 × 24 texels: 16 walls in the order of [`Terrain::edges`], a tree and a floor.
fn sheet() -> ImageData {
    let texels = (0..288 * 24).map(|at: u32| {
        let (tile, x, y) = (at % 288 / 16, at % 16, at / 288);
        let rims = [y == 0, x == 15, y == 15, x == 0];
        let color: u32 = match tile {
            TREE if vec2(x as f32, y as f32).distance(vec2(7.5, 7.5)) < 8.0 => 0x58a840ff,
            TREE if (6..10).contains(&x) && y > 8 => 0x805030ff,
            TREE => 0,
            FLOOR if x == 0 || y % 8 == 0 => 0x8c8478ff,
            FLOOR => 0xa09888ff,
            _ if y >= 16 && (y % 4 == 3 || (x + y / 4 * 4) % 8 == 0) => 0x504848ff,
            _ if y >= 16 => 0xb07060ff,
            _ if (0..4).any(|side| rims[side] && tile >> side & 1 == 0) => 0xe0d8d0ff,
            _ => 0x807888ff,
        };
        color.to_be_bytes()
    });
    ImageData::new(288, 24, texels.collect())
}

#[derive(Clone, Serialize, Deserialize)]
struct Dungeon {
    map: TileMap,
    hero: Character2d,
    soft: bool,
}

fn camera() -> Camera2d {
    Camera2d::new(vec2(160.0, 92.0)).with_view_size(vec2(320.0, 184.0)).with_smooth(false)
}

impl Game for Dungeon {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("dungeon")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        let tileset = Tileset::sheet(SpriteSheet::new(Image::named("tiles"), 16, 24, 18), 1)
            .with_terrain("wall", Terrain::edges(0..16))
            .with_solid(0..16)
            .with_shape(TREE, TileShape::rectangle(vec2(6.0, 0.0), vec2(10.0, 4.0)));
        let map = TileMap::new(tileset, vec2(16.0, 16.0))
            .with_rows(&ROOM, &[('#', 15), ('T', TREE)])
            .with_terrains_matched()
            .with_y_sort(true);
        let hero = Character2d::new(1, Shape2d::circle(4.0))
            .with_top_down(true)
            .with_pos(vec2(122.0, 78.0));
        let art = Command::load("tiles", [Asset::image("tiles", sheet())]);
        (Dungeon { map, hero, soft: true }, vec![art])
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        let way = vec2(input.axis(Key::Left, Key::Right), input.axis(Key::Down, Key::Up));
        self.hero.velocity = way * 70.0;
        results.colliders().move_and_slide_2d(&mut self.hero, dt);
        let cell = self.map.cell_at(camera().to_world(input.pointer(), input));
        if input.held(MouseButton::Left) {
            self.map.remove_terrain(cell);
        } else if input.held(MouseButton::Right) {
            self.map.set_terrain(cell, "wall");
        }
        self.soft ^= input.pressed(Key::Space);
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let torch = |pos: Vec2, color: Color| {
            let light = Light2d::point(pos, color, 150.0).with_shadow(true);
            light.with_radius(if self.soft { 4.0 } else { 0.0 })
        };
        let floor = self.map.tileset().sprite(Id::NONE, FLOOR, 0.0).with_origin(Vec2::ZERO);
        let cloak =
            [vec2(-6.0, 0.0), vec2(6.0, 0.0), vec2(3.0, 12.0), vec2(0.0, 18.0), vec2(-3.0, 12.0)];
        let hero = Group::new(1)
            .with_pos_2d(self.hero.pos)
            .with(Sprite::polygon(1, cloak).with_tint(Color::hex(0xd8402c)).with_y_sort(true))
            .with(torch(Vec2::ZERO, Color::rgb(1.3, 0.9, 0.5)));
        let help = "Arrows: walk   Click: dig   Right click: build   Space: soft or hard";
        Scene::new(camera())
            .with(Light2d::ambient(Color::rgb(0.04, 0.04, 0.07)))
            .with(torch(vec2(270.0, 118.0), Color::rgb(0.3, 0.6, 1.2)))
            .with(floor.with_size(vec2(320.0, 176.0)).with_repeat(true))
            .with(self.map.clone())
            .with(Collider2d::new(2, Shape2d::tiles(&self.map)))
            .with(hero)
            .with(self.hero.collider())
            .with_ui(Ui::text(help).with_margin(16.0, 12.0).with_anchor(Anchor::BottomLeft))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Dungeon>()
}
