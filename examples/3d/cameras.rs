//! Split screen for two players, and a third camera that draws to an image, which a Draw and the
//! UI both show.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const MAP: Image = Image::named("map");
/// The layer of the billboard, which the camera that draws its image leaves out.
const BILLBOARD: u32 = 0b10;
/// Each player's keys for left, right, back and forwards.
const KEYS: [[Key; 4]; 2] =
    [[Key::A, Key::D, Key::S, Key::W], [Key::Left, Key::Right, Key::Down, Key::Up]];

#[derive(Clone, Serialize, Deserialize)]
struct Cameras {
    players: [Pose; 2],
}

impl Game for Cameras {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("cameras").with_shadow_map_size(1024)
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        let start = |x: f32| Pose::new(vec3(x, 0.0, -2.0), Quat::from_rotation_y(-0.2 * x));
        let load = Command::load("arena", [Asset::target("map", 256, 256)]);
        (Cameras { players: [start(1.5), start(-1.5)] }, vec![load])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        for (pose, [left, right, back, forwards]) in self.players.iter_mut().zip(KEYS) {
            let turn = Quat::from_rotation_y(input.axis(right, left) * 2.0 * dt);
            let pos = pose.pos + pose.front() * input.axis(back, forwards) * 4.0 * dt;
            *pose = Pose::new(pos.clamp_length_max(6.0), (turn * pose.rot).normalize());
        }
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let [left, right] = [0, 1].map(|at| {
            let pose = self.players[at];
            Camera::follow(pose.pos + Vec3::Y * 1.4, pose.rot * vec3(0.0, 1.0, -4.5))
                .with_viewport(vec2(0.502 * at as f32, 0.0), vec2(0.498, 1.0))
        });
        let above = Camera::look_at(Vec3::Y * 20.0, Vec3::ZERO)
            .with_up(Vec3::Z)
            .with_orthographic(17.0)
            .with_mask(!BILLBOARD)
            .with_image(MAP);

        let shape = |mesh, pos, scale, color| {
            Draw::new(Id::NONE, mesh).with_pos(pos).with_scale(scale).with_tint(Color::hex(color))
        };
        let players =
            (0..).zip(self.players).zip([0xe84830, 0x3078e8]).map(|((id, pose), color)| {
                Group::new(id)
                    .with_pose(pose)
                    .with(shape(Mesh::SPHERE, Vec3::Y * 0.5, Vec3::ONE, color))
                    .with(shape(Mesh::CUBE, vec3(0.0, 0.7, 0.45), vec3(0.6, 0.2, 0.4), 0xffffff))
            });
        let posts = (0..12).map(|at| {
            let pos = Quat::from_rotation_y(at as f32 * 30_f32.to_radians()) * vec3(7.2, 0.6, 0.0);
            shape(Mesh::CONE, pos, vec3(0.9, 1.2, 0.9), 0xf0c050)
        });
        let billboard = shape(Mesh::QUAD, vec3(0.0, 3.4, 8.0), Vec3::splat(4.0), 0xffffff)
            .with_rot(Quat::from_rotation_y(180_f32.to_radians()))
            .with_material(Material::default().with_texture(MAP).with_unlit(true))
            .with_camera_layers(BILLBOARD);
        let stand = shape(Mesh::CUBE, vec3(0.0, 2.7, 8.15), vec3(4.3, 5.7, 0.2), 0x303038);

        let help = Ui::text("WASD: red   Arrows: blue   Esc: quit")
            .with_padding(16.0, 10.0)
            .with_background(Color::BLACK.with_alpha(0.6));
        let sky = Sky::gradient(Color::hex(0x3870c8), Color::hex(0xd0e0f0), Color::hex(0x506070));
        Scene::new(left)
            .with_extra_camera(right)
            .with_extra_camera(above)
            .with_sky(sky)
            .with(Light::ambient(Color::rgb(0.25, 0.3, 0.4)))
            .with(Light::sun(vec3(1.0, -1.5, 0.6), Color::gray(2.6)))
            .with(shape(Mesh::CYLINDER, Vec3::NEG_Y * 0.2, vec3(17.0, 0.4, 17.0), 0x78a060))
            .with_all(players)
            .with_all(posts)
            .with_all([billboard, stand])
            .with_ui(Ui::image(MAP).with_width(110.0).with_anchor(Anchor::Top))
            .with_ui(help.with_anchor(Anchor::Bottom))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Cameras>()
}
