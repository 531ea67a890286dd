//! A level as a list of nodes: their names say what they are, their extras what they are worth,
//! and their lights light it.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const LEVEL: &str = "island.glb";

#[derive(Clone, Default, Serialize, Deserialize)]
struct Level {
    scenery: Shared,
    coins: Vec<(Draw, u32)>,
    player: Pose,
    score: u32,
}

impl Game for Level {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("level")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Level::default(), vec![Command::load("level", [LEVEL, "fox.glb"])])
    }

    fn loaded(&mut self, _pack: &str, manifest: &Manifest) {
        let Some(level) = manifest.mesh(LEVEL) else { return };
        self.player = level.node("Spawn").map_or(Pose::IDENTITY, |spawn| spawn.pose());
        let is_coin = |node: &NodeInfo| node.name().starts_with("Coin");
        self.scenery = level.level(|node| !is_coin(node));
        for (id, node) in (1..).zip(level.nodes()).filter(|(_, node)| is_coin(node)) {
            let Some(mesh) = node.mesh() else { continue };
            let draw = Draw::new(id, mesh).with_pose(node.pose()).with_scale(node.scale());
            self.coins.push((draw, node.extra("value").unwrap_or(1)));
        }
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        let way = vec3(input.axis(Key::Left, Key::Right), 0.0, input.axis(Key::Up, Key::Down));
        if let Some(way) = way.try_normalize() {
            let facing = Quat::from_rotation_y(kineo::math::atan2(way.x, way.z));
            self.player.rot = self.player.rot.rotate_towards(facing, 12.0 * dt);
            self.player.pos = (self.player.pos + way * 3.0 * dt).clamp_length_max(4.2);
        }
        self.coins.retain_mut(|(coin, value)| {
            coin.rot = (Quat::from_rotation_y(2.0 * dt) * coin.rot).normalize();
            let taken = coin.pos.distance(self.player.pos) < 0.9;
            self.score += if taken { *value } else { 0 };
            !taken
        });
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let night = Sky::gradient(Color::hex(0x5868b8), Color::hex(0xc088a0), Color::hex(0x384070));
        let help = format!("Score {}\nArrows: collect the coins   Esc: quit", self.score);
        Scene::new(Camera::follow(self.player.pos * 0.3, vec3(0.0, 6.0, 12.0)).with_fov_y(0.75))
            .with_sky(night.with_light(1.5))
            .with_bloom(Bloom::default())
            .with(Light::sun(vec3(2.0, -3.0, -2.0), Color::hex(0xc0c8ff) * 1.5))
            .with(self.scenery.clone())
            .with_all(self.coins.iter().map(|(coin, _)| coin.clone()))
            .with(Draw::new(0, Mesh::named("fox.glb")).with_pose(self.player))
            .with_ui(Ui::text(help).with_margin(16.0, 12.0).with_anchor(Anchor::BottomLeft))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Level>()
}
