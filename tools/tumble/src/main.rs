//! A game for `scripts/platforms`, in which a difference in the last bit soon grows. Chains of every
//! Shape and joint fall into a pit, in 3D and in 2D, and agents cross a mesh that is baked round it.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const BODIES: u64 = 60;
const CHAIN: u64 = 4;

#[derive(Clone, Serialize, Deserialize)]
struct Tumble {
    space: Physics,
    plane: Physics2d,
    mesh: Option<NavMesh>,
    crowd: Crowd,
}

fn add_in_3d(physics: &mut Physics, id: u64, rng: &mut Rng) {
    let shape = match id % 5 {
        0 => Shape::cuboid(vec3(0.6, 0.4, 0.5)),
        1 => Shape::sphere(0.3),
        2 => Shape::capsule(0.2, 0.7),
        3 => Shape::cylinder(0.3, 0.5),
        _ => Shape::hull([Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_ONE].map(|it| it * 0.3)),
    };
    let pos =
        vec3((id % CHAIN) as f32 * 0.8 - 1.2, 2.0 + (id / CHAIN) as f32, rng.range(-0.1..0.1));
    let spin = Vec3::from([(); 3].map(|_| rng.range(-6.0..6.0)));
    physics.insert(RigidBody::new(id + 1, shape).with_pos(pos).with_spin(spin).with_bounce(0.3));
    let (body, other, at) = (id + 1, id, pos - Vec3::X * 0.4);
    let joint = match id % 7 {
        _ if id.is_multiple_of(CHAIN) => return,
        0 => Joint::fixed(id, body, other, at).with_break_force(300.0),
        1 => {
            Joint::hinge(id, body, other, at, Vec3::Z).with_limits(-0.7, 1.1).with_motor(3.0, 20.0)
        }
        2 => Joint::hinge(id, body, other, at, Vec3::Y).with_servo(0.9, 20.0),
        3 => Joint::slider(id, body, other, at, Vec3::X).with_limits(0.0, 0.5),
        4 => Joint::cone(id, body, other, at, Vec3::X, 0.6, 0.3),
        5 => Joint::rope(id, body, other, [pos, at]),
        _ => Joint::spring(id, body, other, [pos, at], 40.0, 0.5),
    };
    physics.insert_joint(joint);
}

fn add_in_2d(physics: &mut Physics2d, id: u64, rng: &mut Rng) {
    let shape = match id % 3 {
        0 => Shape2d::rectangle(vec2(60.0, 40.0)),
        1 => Shape2d::circle(30.0),
        _ => Shape2d::capsule(20.0, 70.0),
    };
    let pos = vec2((id % CHAIN) as f32 * 80.0 - 120.0, 200.0 + (id / CHAIN) as f32 * 100.0);
    physics
        .insert(RigidBody2d::new(id + 1, shape).with_pos(pos).with_spin(rng.range(-300.0..300.0)));
    let hinge = Joint2d::hinge(id, id + 1, id, pos - Vec2::X * 40.0);
    match id % CHAIN {
        0 => {}
        1 => physics.insert_joint(hinge.with_limits(-40.0, 60.0)),
        2 => physics.insert_joint(hinge.with_motor(200.0, 2e5)),
        _ => physics.insert_joint(hinge.with_servo(50.0, 2e5)),
    }
}

impl Game for Tumble {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        let (mut space, mut plane, mut rng) =
            (Physics::default(), Physics2d::default(), Rng::new(1));
        for id in 0..BODIES {
            add_in_3d(&mut space, id, &mut rng);
            add_in_2d(&mut plane, id, &mut rng);
        }
        let crowd = (0..BODIES).map(|id| {
            let pos = Quat::from_rotation_y(id as f32) * Vec3::X * 9.0;
            Agent::new(id, pos).with_goal(-pos)
        });
        (Tumble { space, plane, mesh: None, crowd: crowd.collect() }, vec![])
    }

    fn step(&mut self, _: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        let colliders = results.colliders();
        self.space.step(colliders, dt);
        self.plane.step(colliders, dt);
        let mesh =
            self.mesh.get_or_insert_with(|| NavMesh::bake(colliders, NavSettings::default()));
        self.crowd.step(mesh, dt);
        vec![]
    }

    fn view(&self) -> Scene {
        let walls = [0.0, 1.5, 3.0, 4.5].map(|turn| {
            let rot = Quat::from_rotation_y(turn) * Quat::from_rotation_z(1.0);
            Collider::new(Id::NONE, Shape::cuboid(vec3(4.0, 0.3, 5.0)))
                .with_pose(Pose::new(Quat::from_rotation_y(turn) * Vec3::X * 2.5, rot))
        });
        let slopes = [-1.0, 1.0].map(|side: f32| {
            let slope = Collider2d::new(Id::NONE, Shape2d::rectangle(vec2(2000.0, 50.0)));
            slope.with_pos(vec2(side * 600.0, 0.0)).with_rotation(side * -40.0)
        });
        let draw =
            |pose| Draw::new(Id::NONE, Mesh::CUBE).with_pose(pose).with_scale(Vec3::splat(0.5));
        let agents = self.crowd.agents().map(|it| Pose::new(it.pos(), Quat::IDENTITY));
        Scene::new(Camera::look_at(vec3(0.0, 9.0, 14.0), Vec3::Y))
            .with(Light::sun(vec3(-1.0, -3.0, -2.0), Color::gray(2.5)))
            .with(Collider::new("floor", Shape::cuboid(vec3(24.0, 0.2, 24.0))))
            .with_all(walls)
            .with_all(slopes)
            .with_all(self.space.bodies().map(RigidBody::pose).chain(agents).map(draw))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Tumble>()
}
