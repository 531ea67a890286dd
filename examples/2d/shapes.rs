//! Rectangles, circles, lines and texts in the world: a clock, under a camera that turns and zooms.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
struct Clock {
    seconds: f32,
    zoom: f32,
    tilt: f32,
}

impl Game for Clock {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("shapes")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Clock { seconds: 36_520.0, zoom: 1.0, tilt: 0.0 }, vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.seconds = (self.seconds + dt) % 43_200.0;
        self.zoom *= 1.0 + input.axis(Key::Down, Key::Up) * dt;
        self.tilt += input.axis(Key::Left, Key::Right) * 90.0 * dt;
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let (ink, red) = (Color::hex(0x22283a), Color::hex(0xd8402c));
        let towards = |turns: f32| Transform2d::default().with_rotation(turns * 360.0).up();
        let ticks = (0..60).map(|minute| {
            let (way, width) =
                (towards(minute as f32 / 60.0), if minute % 5 == 0 { 3.0 } else { 1.0 });
            Sprite::line(Id::NONE, way * 128.0, way * 136.0, width).with_tint(ink)
        });
        let numbers = (1..=12).map(|hour| {
            let number = Sprite::text(Id::NONE, hour.to_string()).with_font_size(24.0);
            number.with_pos(towards(hour as f32 / 12.0) * 106.0).with_tint(ink)
        });
        let hand = |id: u64, size: Vec2, period: f32| {
            Sprite::rectangle(id, size)
                .with_origin(vec2(0.5, 0.12))
                .with_corner_radius(size.x)
                .with_rotation(self.seconds % period / period * 360.0)
                .with_tint(ink)
        };
        let camera = Camera2d::default().with_view_size(vec2(640.0, 360.0));
        let help = Ui::text("Up, Down: zoom   Left, Right: turn   Esc: quit");
        Scene::new(camera.with_zoom(self.zoom).with_rotation(self.tilt))
            .with_clear_color(Color::hex(0x3d6a80))
            .with(Sprite::circle(1, 148.0).with_tint(Color::hex(0xf6efdc)))
            .with(Sprite::circle(2, 150.0).with_outline(8.0).with_tint(ink))
            .with_all(ticks.chain(numbers))
            .with(hand(3, vec2(9.0, 80.0), 43_200.0))
            .with(hand(4, vec2(6.0, 125.0), 3600.0))
            .with(hand(5, vec2(2.0, 140.0), 60.0).with_tint(red))
            .with(Sprite::circle(6, 6.0).with_tint(red))
            .with_ui(help.with_margin(16.0, 12.0).with_anchor(Anchor::BottomLeft))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Clock>()
}
