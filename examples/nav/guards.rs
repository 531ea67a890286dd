//! A NavMesh baked from a level, and a Crowd that walks on it to where you click: up a ramp, down by
//! a link, and round a gate while it is shut.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const LEVEL: u32 = 1;
const GATE: u32 = 2;

#[derive(Clone, Serialize, Deserialize)]
struct Guards {
    yard: Shared,
    mesh: Option<NavMesh>,
    crowd: Crowd,
    goal: Vec3,
    is_shut: bool,
}

fn camera() -> Camera {
    Camera::look_at(vec3(0.0, 19.0, 16.0), vec3(0.0, 0.0, 1.0))
}

/// A box that is seen and collides.
fn block(pos: Vec3, size: Vec3, color: u32, layers: u32) -> Group {
    Group::new(Id::NONE)
        .with_pos(pos)
        .with(Draw::new(Id::NONE, Mesh::CUBE).with_scale(size).with_tint(Color::hex(color)))
        .with(Collider::new(Id::NONE, Shape::cuboid(size)).with_layers(layers))
}

fn bake(colliders: &Colliders) -> NavMesh {
    let mut mesh = NavMesh::bake(colliders, NavSettings::default().with_mask(LEVEL));
    let jump = NavLink::new("jump", vec3(5.0, 2.0, -3.6), vec3(5.0, 0.0, -1.8)).with_one_way(true);
    mesh.insert_link(jump).expect("both ends are on the yard");
    mesh
}

impl Game for Guards {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("guards")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        let yard = Shared::new([
            block(vec3(0.0, -0.5, 0.0), vec3(26.0, 1.0, 18.0), 0x68a058, LEVEL),
            block(vec3(-2.0, 1.0, -4.5), vec3(1.0, 2.0, 9.0), 0xc8b890, LEVEL),
            block(vec3(-2.0, 1.0, 4.5), vec3(1.0, 2.0, 3.0), 0xc8b890, LEVEL),
            block(vec3(8.0, 1.0, -6.0), vec3(10.0, 2.0, 6.0), 0xe8d8b0, LEVEL),
            block(vec3(10.0, 0.86, -0.2), vec3(4.0, 0.3, 6.1), 0xd08850, LEVEL)
                .with_rot(Quat::from_rotation_x(0.335)),
        ]);
        let goal = vec3(7.0, 2.0, -6.0);
        let places = (0..30).map(|at| vec3(-11.0 + (at % 5) as f32, 0.0, -6.0 + (at / 5) as f32));
        let crowd = places.zip(0..).map(|(pos, at)| Agent::new(Id::new("guard", at), pos));
        (Guards { yard, mesh: None, crowd: crowd.collect(), goal, is_shut: false }, vec![])
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        let colliders = results.colliders();
        let mesh = self.mesh.get_or_insert_with(|| bake(colliders));
        mesh.update_obstacles(colliders, GATE);

        if input.pressed(MouseButton::Left) {
            let ray = camera().ray(input.pointer(), input.window_size());
            let hit = colliders.hit(&Query::ray(ray.origin, ray.dir, 100.0));
            self.goal = hit.and_then(|hit| mesh.nearest(hit.point)).unwrap_or(self.goal);
        }
        self.crowd.agents_mut().for_each(|guard| guard.go_to(self.goal));
        self.crowd.step(mesh, dt);

        self.is_shut ^= input.pressed(Key::Space);
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let guards = self.crowd.agents().map(|guard| {
            let hop = guard.link().map_or(0.0, |(_, done)| 6.0 * done * (1.0 - done));
            let color = if guard.status() == AgentStatus::Arrived { 0x4878d0 } else { 0xe04848 };
            Draw::new(guard.id(), Mesh::CAPSULE)
                .with_pos(guard.pos() + Vec3::Y * (0.8 + hop))
                .with_scale(Vec3::splat(1.6))
                .with_tint(Color::hex(color))
        });
        let gate = block(vec3(-2.0, 1.0, 1.5), vec3(0.4, 2.0, 3.0), 0x704828, GATE);
        let flag = Draw::new("goal", Mesh::SPHERE).with_pos(self.goal + Vec3::Y * 2.4);
        let help = "Click: send the guards   Space: shut or open the gate";
        Scene::new(camera())
            .with_clear_color(Color::hex(0x4878a8))
            .with(Light::ambient(Color::gray(0.35)))
            .with(Light::sun(vec3(-1.5, -3.0, -1.0), Color::gray(2.5)))
            .with(self.yard.clone())
            .with_all(self.is_shut.then_some(gate))
            .with_all(guards)
            .with(flag.with_scale(Vec3::splat(0.6)).with_tint(Color::hex(0xffc820)))
            .with_lines(self.mesh.iter().flat_map(NavMesh::lines))
            .with_ui(Ui::text(help).with_margin(16.0, 12.0).with_anchor(Anchor::BottomLeft))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Guards>()
}
