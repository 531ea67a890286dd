//! Baked light: the sky gets in only by the window, and the sunlight bounces off the floor and the walls.
//!
//! After a change, run it with `--headless --steps 1 --bake examples/assets/room.light`.

use kineo::math::sin;
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
struct Room {
    is_baked: bool,
    time: f32,
}

/// It has no id, so it is baked.
fn block(min: [f32; 3], max: [f32; 3], color: u32) -> Draw {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    let block = Draw::new(Id::NONE, Mesh::CUBE).with_pos(min.midpoint(max)).with_scale(max - min);
    block.with_tint(Color::hex(color))
}

impl Game for Room {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("indoors")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Room { is_baked: true, time: 0.0 }, vec![Command::load("room", ["room.light"])])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.is_baked ^= input.pressed(Key::Space);
        self.time += dt;
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        const WHITE: u32 = 0xe0e0e0;
        let walls = [
            block([-3.2, -0.2, -3.2], [3.2, 0.0, 3.2], WHITE),
            block([-3.2, 3.0, -3.2], [3.2, 3.2, 3.2], WHITE),
            block([-3.2, 0.0, -3.2], [-3.0, 3.0, 3.2], 0xe03020),
            block([-3.0, 0.0, -3.2], [3.2, 3.0, -3.0], WHITE),
            block([-3.0, 0.0, 3.0], [3.2, 3.0, 3.2], WHITE),
            // The window is between these.
            block([3.0, 0.0, -3.0], [3.2, 0.8, 3.0], WHITE),
            block([3.0, 2.7, -3.0], [3.2, 3.0, 3.0], WHITE),
            block([3.0, 0.8, -3.0], [3.2, 2.7, -2.2], WHITE),
            block([3.0, 0.8, 1.0], [3.2, 2.7, 3.0], WHITE),
        ];
        let chrome = Material::default().with_metallic(1.0).with_roughness(0.15);
        let ball = |id, pos| Draw::new(id, Mesh::SPHERE).with_pos(pos);
        let sky = Sky::gradient(Color::hex(0x5090e0), Color::hex(0xd8e8f4), Color::hex(0x607050));
        Scene::new(Camera::look_at(vec3(0.3, 1.6, 2.9), vec3(0.0, 1.2, 0.0)).with_fov_y(1.15))
            .with_sky(sky.with_light(1.0))
            .with_baked_light(self.is_baked.then_some(BakedLight::named("room.light")))
            .with_ambient_occlusion(AmbientOcclusion::default())
            .with(Light::sun(vec3(-1.0, -0.38, -0.1), Color::rgb(9.0, 8.0, 6.5)))
            .with_all(walls)
            .with(ball(1, vec3(-0.6, 0.5, -0.8)).with_material(chrome))
            .with(ball(2, vec3(2.2 * sin(self.time * 0.6 + 0.7), 0.5, -2.2)))
            .with_ui(Ui::text("Space: baked light on and off   Esc: quit").with_margin(16.0, 12.0))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Room>()
}
