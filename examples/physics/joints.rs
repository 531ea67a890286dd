//! Each kind of joint: a mill on a hinge, a lift on a slider, a chain of ball joints, a weight on a
//! spring, a ball on a rope, and a shelf whose weld breaks.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
struct Joints {
    physics: Physics,
    /// What each body looks like.
    looks: Vec<(Id, Vec3, u32)>,
    is_lift_up: bool,
}

impl Joints {
    fn add(&mut self, pos: Vec3, size: Vec3, mass: f32, color: u32) -> Id {
        let id = Id::new("body", self.looks.len() as u32);
        self.physics.insert(RigidBody::new(id, Shape::cuboid(size)).with_pos(pos).with_mass(mass));
        self.looks.push((id, size, color));
        id
    }

    fn build(&mut self) -> Vec<Joint> {
        let (world, at) = (Id::NONE, |x: f32, y: f32| vec3(x, y, 0.0));
        let mill = self.add(at(-7.0, 3.0), vec3(3.4, 0.4, 0.4), 5.0, 0xe04848);
        let lift = self.add(at(-3.8, 0.4), vec3(1.8, 0.3, 1.8), 10.0, 0x4878d0);
        self.add(at(-3.8, 1.0), Vec3::splat(0.8), 2.0, 0xc08848);
        let weight = self.add(at(2.0, 4.5), Vec3::splat(0.8), 2.0, 0x58b058);
        let bob = self.add(at(6.0, 5.5), Vec3::splat(0.7), 2.0, 0x9060c0);
        let shelf = self.add(at(7.5, 2.0), vec3(2.0, 0.2, 1.5), 2.0, 0xe8d8b0);
        let mut joints = vec![
            Joint::hinge("mill", mill, world, at(-7.0, 3.0), Vec3::Z).with_motor(1.5, 200.0),
            Joint::slider("lift", lift, world, at(-3.8, 0.4), Vec3::Y).with_limits(0.0, 4.0),
            Joint::spring("spring", weight, world, [at(2.0, 4.9), at(2.0, 6.5)], 15.0, 0.1),
            Joint::rope("rope", bob, world, [at(6.0, 5.85), at(4.2, 6.5)]).with_length(2.4),
            Joint::fixed("weld", shelf, world, at(8.5, 2.0)).with_break_force(500.0),
        ];
        let mut above = world;
        for x in (0..7).map(|link| -1.0 - link as f32 * 0.55) {
            let link = self.add(at(x - 0.275, 6.5), vec3(0.5, 0.2, 0.2), 1.0, 0xffc820);
            joints.push(Joint::ball(link, link, above, at(x, 6.5)));
            above = link;
        }
        joints
    }
}

impl Game for Joints {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("joints")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        let mut model =
            Joints { physics: Physics::default(), looks: Vec::new(), is_lift_up: false };
        model.build().into_iter().for_each(|joint| model.physics.insert_joint(joint));
        (model, vec![])
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.is_lift_up ^= input.pressed(Key::Space);
        if let Some(lift) = self.physics.joint_mut("lift") {
            lift.set_motor(if self.is_lift_up { 1.5 } else { -1.5 }, 1000.0);
        }
        if input.pressed(Key::B) {
            self.add(vec3(7.3, 7.0, 0.0), Vec3::ONE, 30.0, 0x485060);
        }
        self.physics.step(results.colliders(), dt);
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let bodies = self.looks.iter().filter_map(|&(id, size, color)| {
            let draw = Draw::new(id, Mesh::CUBE).with_pose(self.physics.body(id)?.pose());
            Some(draw.with_scale(size).with_tint(Color::hex(color)))
        });
        let (ground, size) = (Vec3::Y * -0.5, vec3(30.0, 1.0, 12.0));
        let help = "Space: work the lift   B: drop a weight on the shelf";
        Scene::new(Camera::look_at(vec3(0.0, 4.5, 11.0), Vec3::Y * 3.0))
            .with_clear_color(Color::hex(0x304868))
            .with(Light::ambient(Color::gray(0.35)))
            .with(Light::sun(vec3(-1.0, -3.0, -2.0), Color::gray(2.5)))
            .with(
                Draw::new("ground", Mesh::CUBE)
                    .with_pos(ground)
                    .with_scale(size)
                    .with_tint(Color::gray(0.25)),
            )
            .with(Collider::new("ground", Shape::cuboid(size)).with_pos(ground))
            .with_all(bodies)
            .with_lines(self.physics.lines())
            .with_ui(Ui::text(help).with_margin(16.0, 12.0).with_anchor(Anchor::BottomLeft))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Joints>()
}
