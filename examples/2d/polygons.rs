//! Polygons, lines of many points with each join and cap, and nine-slice and repeated Sprites.

use kineo::math::{direction_2d, sin};
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const FRAME: Region = Region::new(0, 0, 16, 16);
const CHECKS: Region = Region::new(16, 0, 16, 16);

fn sheet() -> ImageData {
    let texels = (0..32 * 16).map(|at: u32| {
        let (x, y) = (at % 32, at / 32);
        let from_middle = (vec2(x as f32, y as f32) - 7.5).abs();
        let color: u32 = match (from_middle - 2.0).max(Vec2::ZERO).length() {
            _ if x >= 16 && (x / 8 + y / 8) % 2 == 0 => 0x58a840ff,
            _ if x >= 16 => 0x3c8030ff,
            ..3.5 => 0x22283aff,
            ..6.0 => 0xf0c060ff,
            _ => 0,
        };
        color.to_be_bytes()
    });
    ImageData::new(32, 16, texels.collect())
}

#[derive(Clone, Serialize, Deserialize)]
struct Gallery {
    time: f32,
}

impl Game for Gallery {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("polygons")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Gallery { time: 0.0 }, vec![Command::load("art", [Asset::image("sheet", sheet())])])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.time += dt;
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let (sheet, glass) = (Image::named("sheet"), Color::WHITE.with_alpha(0.4));
        let star = (0..10).map(|at| direction_2d(at as f32 * 36.0) * [60.0, 26.0][at % 2]);
        let spin = Group::new(1)
            .with_pos_2d(vec2(-230.0, 100.0))
            .with_rotation_2d(self.time * 20.0)
            .with(Sprite::polygon(1, star.clone()).with_tint(Color::hex(0xf0c060)))
            .with(Sprite::polyline(2, star, 3.0).with_closed(true));

        let zigzag = [(0.0, 0.0), (60.0, 70.0), (90.0, 10.0), (10.0, 60.0)].map(Vec2::from);
        let styles = [
            (LineJoin::Miter, LineCap::Butt),
            (LineJoin::Bevel, LineCap::Square),
            (LineJoin::Round, LineCap::Round),
        ];
        let lines = (0..3).zip(styles).map(|(at, (join, cap))| {
            let line = Sprite::polyline(Id::NONE, zigzag, 16.0).with_join(join).with_cap(cap);
            line.with_pos(vec2(at as f32 * 140.0 - 110.0, 65.0)).with_tint(glass)
        });

        let ridge = (-80..=80).map(|at| at as f32 * 4.0);
        let ridge = ridge.map(|x| vec2(x, 18.0 * sin(x * 0.03 + self.time) - 110.0));
        let hill = ridge.clone().chain([vec2(320.0, -180.0), vec2(-320.0, -180.0)]);
        let size = vec2(90.0 + 20.0 * sin(self.time), 36.0);
        let part = |id: u64, region| Sprite::new(id, sheet).with_region(region).with_size(size);

        Scene::new(Camera2d::default().with_view_size(vec2(640.0, 360.0)).with_smooth(false))
            .with_clear_color(Color::hex(0x3d6a80))
            .with(spin)
            .with_all(lines)
            .with(Sprite::polygon(3, hill).with_image(sheet).with_region(CHECKS).with_repeat(true))
            .with(Sprite::polyline(4, ridge, 4.0).with_tint(Color::hex(0x22283a)))
            .with(
                part(5, FRAME)
                    .with_nine_slice(6.0)
                    .with_scale(Vec2::splat(2.0))
                    .with_pos(vec2(-130.0, -20.0)),
            )
            .with(
                part(6, CHECKS)
                    .with_repeat(true)
                    .with_scale(Vec2::splat(2.0))
                    .with_pos(vec2(130.0, -20.0)),
            )
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Gallery>()
}
