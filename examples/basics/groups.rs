//! Groups: each part of a robot arm is placed in the one before, and is carried along by it.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const LINK: f32 = 1.5;

#[derive(Clone, Serialize, Deserialize)]
struct Arm {
    turn: f32,
    bend: f32,
    /// Where the crate is in the world, or `None` while the arm holds it.
    dropped: Option<Pose>,
}

impl Arm {
    /// The base, the shoulder, the elbow and the grip, each local to the one before.
    fn poses(&self) -> [Pose; 4] {
        [
            Pose::new(Vec3::ZERO, Quat::from_rotation_y(self.turn)),
            Pose::new(Vec3::Y * 0.5, Quat::from_rotation_x(self.bend * 0.5)),
            Pose::new(Vec3::Y * LINK, Quat::from_rotation_x(self.bend)),
            Pose::new(Vec3::Y * (LINK + 0.25), Quat::IDENTITY),
        ]
    }
}

impl Game for Arm {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("groups")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Arm { turn: 1.2, bend: 1.1, dropped: None }, vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.turn += input.axis(Key::Left, Key::Right) * 2.0 * dt;
        self.bend = (self.bend + input.axis(Key::Up, Key::Down) * dt).clamp(0.0, 1.6);
        if input.pressed(Key::Space) {
            let grip = self.poses().into_iter().fold(Pose::IDENTITY, Pose::compose);
            self.dropped = self.dropped.is_none().then_some(grip);
        }
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        // These never move within their Groups, so they need no ids.
        let part = |mesh, y, size, color| {
            Draw::new(Id::NONE, mesh)
                .with_pos(Vec3::Y * y)
                .with_scale(size)
                .with_tint(Color::hex(color))
        };
        let link = || {
            [
                part(Mesh::SPHERE, 0.0, Vec3::splat(0.5), 0x505868),
                part(Mesh::CUBE, LINK / 2.0, vec3(0.25, LINK, 0.25), 0xffb030),
            ]
        };
        // The crate keeps its id when it changes parents, so it is still interpolated.
        let load =
            Draw::new(1, Mesh::CUBE).with_scale(Vec3::splat(0.5)).with_tint(Color::hex(0x40b0a0));
        let held = self.dropped.is_none().then(|| load.clone());

        let [base, shoulder, elbow, grip] = self.poses();
        let grip = Group::new(4).with_pose(grip).with_all(held);
        let elbow = Group::new(3).with_pose(elbow).with_all(link()).with(grip);
        let shoulder = Group::new(2).with_pose(shoulder).with_all(link()).with(elbow);
        let foot = part(Mesh::CYLINDER, 0.15, vec3(1.2, 0.3, 1.2), 0x505868);

        let help = "←/→: turn   ↑/↓: bend   Space: let go or take back   Esc: quit";
        Scene::new(Camera::look_at(vec3(0.0, 3.0, 5.5), Vec3::Y * 1.2))
            .with_clear_color(Color::hex(0x303850))
            .with(Light::ambient(Color::gray(0.3)))
            .with(Light::sun(vec3(1.0, -2.0, -1.5), Color::gray(2.5)))
            .with(part(Mesh::CYLINDER, -0.1, vec3(7.0, 0.2, 7.0), 0x8890a0))
            .with(Group::new(1).with_pose(base).with(foot).with(shoulder))
            .with_all(self.dropped.map(|pose| load.with_pose(pose)))
            .with_ui(Ui::text(help).with_margin(16.0, 12.0))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Arm>()
}
