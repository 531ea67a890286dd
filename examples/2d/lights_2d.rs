//! 2D lights on a wall with a normal map: a torch that circles, a swinging Spot and a light sprite.

use kineo::math::sin;
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

fn image(name: &str, (width, height): (u32, u32), texel: impl Fn(u32, u32) -> Vec3) -> Asset {
    let bytes =
        |at| (texel(at % width, at / width) * 255.0).extend(255.0).to_array().map(|it| it as u8);
    Asset::image(name, ImageData::new(width, height, (0..width * height).map(bytes).collect()))
}

/// Which brick a texel is in, and where in it.
fn brick(x: u32, y: u32) -> (u64, u32, u32) {
    let x = x + y / 12 % 2 * 12;
    (u64::from(x / 24 + y / 12 * 99), x % 24, y % 12)
}

fn art() -> [Asset; 3] {
    let colors = image("wall", (320, 180), |x, y| match brick(x, y) {
        (_, 0, _) | (_, _, 0) => vec3(0.3, 0.28, 0.28),
        (number, ..) => vec3(0.75, 0.62, 0.55) * Rng::new(number).range(0.75..1.0),
    });
    let normals = image("normals", (320, 180), |x, y| {
        let (_, across, down) = brick(x, y);
        let bevel = |at: u32, side: u32| f32::from(at >= side - 2) - f32::from(at <= 2);
        let grain = Rng::new(u64::from(x + y * 320)).range(-0.12..0.12);
        vec3(bevel(across, 24) + grain, grain - bevel(down, 12), 1.0).normalize() * 0.5 + 0.5
    });
    let panes = |x: u32, y: u32| Vec3::splat(f32::from(x % 8 > 1 && y % 8 > 1));
    [colors, normals, image("panes", (18, 26), panes)]
}

#[derive(Clone, Serialize, Deserialize)]
struct Cellar {
    time: f32,
    flat: bool,
}

impl Game for Cellar {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("lights_2d")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Cellar { time: 0.0, flat: false }, vec![Command::load("art", art())])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.time += dt;
        self.flat ^= input.pressed(Key::Space);
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let (fire, moon) = (Color::rgb(1.0, 0.45, 0.12), Color::rgb(0.25, 0.4, 0.9));
        let wall = Sprite::new(1, Image::named("wall"))
            .with_normal_map(Image::named("normals"))
            .with_normal_strength(if self.flat { 0.0 } else { 1.0 });
        let sparks = Emitter2d::new(1)
            .with_layer(1)
            .with_rate(60.0)
            .with_speed(0.1..0.5)
            .with_size([3.0, 1.0]);
        let torch = Group::new(2)
            .with_pos_2d(vec2(45.0, 0.0))
            .with(Light2d::point(Vec2::ZERO, fire, 110.0).with_height(22.0).with_intensity(2.5))
            .with(
                sparks.with_color([Color::WHITE, fire, fire.with_alpha(0.0)]).with_additive(true),
            );
        let lamp = Group::new(3)
            .with_pos_2d(vec2(105.0, 78.0))
            .with_rotation_2d(25.0 * sin(self.time * 1.5))
            .with(Light2d::spot(Vec2::ZERO, Vec2::NEG_Y, Color::rgb(1.0, 1.4, 1.0), 180.0))
            .with(Sprite::circle(2, 4.0).with_unlit(true));
        let window =
            Light2d::sprite(vec2(-110.0, 20.0), Image::named("panes"), moon, vec2(54.0, 90.0));

        let help = Ui::text("Space: normal map   Esc: quit");
        Scene::new(Camera2d::default().with_view_size(vec2(320.0, 180.0)).with_smooth(false))
            .with(Light2d::ambient(Color::rgb(0.1, 0.1, 0.16)))
            .with(window.with_rotation(12.0))
            .with(wall)
            .with(Group::new(1).with_rotation_2d(self.time * 50.0).with(torch))
            .with(lamp)
            .with_ui(help.with_margin(16.0, 12.0).with_anchor(Anchor::BottomLeft))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Cellar>()
}
