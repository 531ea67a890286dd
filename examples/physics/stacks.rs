//! Bodies on a level: a wall of crates, balls to throw at it, a Character who pushes them, and a
//! conveyor. A hard knock makes a crate flash.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
struct Stacks {
    physics: Physics,
    hero: Character,
    thrown: u32,
    /// What was knocked, and for how much longer it flashes.
    flashes: Vec<(Id, f32)>,
    outlines: bool,
}

fn camera() -> Camera {
    Camera::look_at(vec3(0.0, 6.0, 13.0), Vec3::Y * 1.5)
}

fn block(pos: Vec3, size: Vec3, color: u32) -> Group {
    Group::new(Id::NONE)
        .with_pos(pos)
        .with(Draw::new(Id::NONE, Mesh::CUBE).with_scale(size).with_tint(Color::hex(color)))
        .with(Collider::new(Id::NONE, Shape::cuboid(size)))
}

impl Game for Stacks {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("stacks")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        let mut physics = Physics::default();
        let places = (0..6).flat_map(|row| (0..6 - row).map(move |at| (row as f32, at as f32)));
        for ((row, at), index) in places.zip(0..) {
            let pos = vec3((at + row / 2.0 - 2.5) * 1.1, row + 0.5, -1.0);
            physics.insert(
                RigidBody::new(Id::new("crate", index), Shape::default())
                    .with_pos(pos)
                    .with_mass(8.0),
            );
        }
        let hero = Character::new("hero", Shape::capsule(0.4, 1.6)).with_pos(vec3(-4.0, 1.0, 2.0));
        (Stacks { physics, hero, thrown: 0, flashes: Vec::new(), outlines: false }, vec![])
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        let aimed = input
            .pressed(MouseButton::Left)
            .then(|| camera().ray(input.pointer(), input.window_size()).dir);
        if let Some(way) = aimed.or(input.pressed(Key::Space).then_some(vec3(0.0, -0.2, -1.0))) {
            let ball = RigidBody::new(Id::new("ball", self.thrown % 20), Shape::sphere(0.4));
            let ball = ball.with_pos(camera().eye()).with_velocity(way * 25.0);
            self.physics.insert(ball.with_mass(20.0).with_bounce(0.4).with_spin_damping(1.0));
            self.thrown += 1;
        }
        let way = vec3(input.axis(Key::Left, Key::Right), 0.0, input.axis(Key::Up, Key::Down));
        self.hero.velocity = (way * 4.0).with_y(self.hero.velocity.y - 20.0 * dt);
        results.colliders().move_and_slide(&mut self.hero, dt);
        if self.hero.pos.y < -20.0 {
            self.hero.pos = Vec3::Y * 9.0;
        }

        self.physics.step(results.colliders(), dt);
        self.physics.retain(|body| body.pos().y > -20.0);

        self.flashes.retain_mut(|(_, left)| (*left -= dt, *left > 0.0).1);
        let knocks = self.physics.began().into_iter().filter(|it| it.impulse > 30.0);
        self.flashes.extend(knocks.flat_map(|it| [(it.a, 0.15), (it.b, 0.15)]));
        self.outlines ^= input.pressed(Key::C);
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let bodies = self.physics.bodies().map(|body| {
            let color = match body.id().index_in("crate") {
                _ if self.flashes.iter().any(|it| it.0 == body.id()) => 0xffffff,
                Some(index) => [0xc08848, 0xa87038, 0xd8a060][index as usize % 3],
                None => 0x4878d0,
            };
            let is_ball = body.id().index_in("ball").is_some();
            let (mesh, size) = if is_ball { (Mesh::SPHERE, 0.8) } else { (Mesh::CUBE, 1.0) };
            Draw::new(body.id(), mesh)
                .with_pose(body.pose())
                .with_scale(Vec3::splat(size))
                .with_tint(Color::hex(color))
        });
        let hero =
            Draw::new("hero", Mesh::CAPSULE).with_pos(self.hero.pos).with_scale(Vec3::splat(1.6));
        let conveyor = block(vec3(0.0, -0.5, -6.5), vec3(20.0, 1.0, 3.0), 0x404850)
            .with_velocity(Vec3::X * 2.0);
        let help = "Click or Space: throw   Arrows: walk and push   C: outlines";
        Scene::new(camera())
            .with_clear_color(Color::hex(0x6898c8))
            .with(Light::ambient(Color::gray(0.35)))
            .with(Light::sun(vec3(-1.5, -3.0, -2.0), Color::gray(2.5)))
            .with(block(vec3(0.0, -0.5, 0.0), vec3(20.0, 1.0, 10.0), 0x68a058))
            .with(conveyor)
            .with_all(self.physics.nodes())
            .with_all(bodies)
            .with(hero.with_tint(Color::hex(0xe04848)))
            .with(self.hero.collider())
            .with_debug(self.outlines.then_some(DebugView::Colliders))
            .with_lines(if self.outlines { self.physics.lines() } else { Vec::new() })
            .with_ui(Ui::text(help).with_margin(16.0, 12.0).with_anchor(Anchor::BottomLeft))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Stacks>()
}
