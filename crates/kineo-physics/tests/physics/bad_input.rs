use kineo_core::Mesh;
use kineo_physics::Wheel;

use super::*;

fn stack() -> Physics {
    world([cube(1, Vec3::Y * 0.5), cube(2, Vec3::Y * 1.7)])
}

/// Sees that the stack fares as it does alone, and that one warning of physics has these words.
#[track_caller]
fn assert_warns(spoil: impl FnOnce(&mut Physics), words: &[&str]) {
    let (mut physics, mut alone, mut level) = (stack(), stack(), Level::of([floor()]));
    spoil(&mut physics);
    level.run(&mut physics, 1.0);
    let warnings =
        Vec::from_iter(level.warnings().into_iter().filter(|it| it.starts_with("invalid-")));
    assert!(warnings.len() == 1 && words.iter().all(|it| warnings[0].contains(it)), "{warnings:?}");
    level.run(&mut alone, 1.0);
    assert!(pos(&physics, 2).distance(pos(&alone, 2)) < 1e-4);
}

#[test]
fn a_body_that_cannot_be_simulated_is_named_and_spoils_no_other() {
    let (bad, nan) = (|| cube(77, Vec3::Y), f32::NAN);
    let shaped = |shape| RigidBody::new(77, shape).with_pos(Vec3::Y);
    for (body, cause) in [
        (bad().with_pos(Vec3::NAN), "pos"),
        (bad().with_pos(Vec3::X * 1e20), "pos"),
        (bad().with_rot(Quat::NAN), "rotation"),
        (bad().with_velocity(Vec3::INFINITY), "velocity"),
        (bad().with_spin(Vec3::NAN), "spin"),
        (bad().with_mass(0.0), "mass is 0"),
        (bad().with_mass(-1.0), "mass is -1"),
        (bad().with_mass(nan), "mass"),
        (bad().with_friction(nan), "friction"),
        (bad().with_bounce(-1.0), "bounce"),
        (bad().with_damping(nan), "damping"),
        (bad().with_gravity_scale(nan), "gravity scale"),
        (bad().with_center_of_mass(Vec3::NAN), "centre of mass"),
        (bad().with_part(Shape::sphere(1.0), Pose::new(Vec3::NAN, Quat::IDENTITY)), "parts"),
        (bad().with_wheel(Wheel::new(Vec3::ZERO, 0.0)), "wheel 0"),
        (shaped(Shape::sphere(0.0)), "Shape"),
        (shaped(Shape::cuboid(vec3(1.0, nan, 1.0))), "Shape"),
        (shaped(Shape::hull([])), "Shape"),
        (shaped(Shape::hull([Vec3::X, Vec3::NAN])), "Shape"),
        (shaped(Shape::mesh(Mesh::CUBE, Vec3::ZERO)), "Shape"),
        (shaped(Shape::mesh_hull(Mesh::named("missing"), Vec3::ONE)), "not loaded"),
    ] {
        assert_warns(|physics| physics.insert(body), &["invalid-body", "77", cause]);
    }
    assert_warns(|physics| physics.insert(cube(Id::NONE, Vec3::Y)), &["id of its own"]);
    assert_warns(|physics| physics.body_mut(1).unwrap().apply_force(Vec3::NAN), &["force", "1"]);
    assert_warns(
        |physics| physics.body_mut(1).unwrap().apply_impulse(Vec3::X * 1e30),
        &["impulse"],
    );
}

#[test]
fn a_joint_that_cannot_be_used_is_named_and_removed() {
    let hinge = || Joint::hinge(55, 1, 2, Vec3::Y, Vec3::X);
    for (joint, cause) in [
        (Joint::ball(55, 1, 404, Vec3::Y), "404"),
        (Joint::ball(55, 1, 1, Vec3::Y), "itself"),
        (Joint::ball(55, 1, 2, Vec3::NAN), "anchor"),
        (Joint::hinge(55, 1, 2, Vec3::Y, Vec3::ZERO), "axis"),
        (hinge().with_limits(1.0, -1.0), "limits"),
        (hinge().with_motor(f32::NAN, 1.0), "motor"),
        (Joint::fixed(55, 1, 2, Vec3::Y).with_motor(1.0, 1.0), "only a hinge"),
        (Joint::rope(55, 1, 2, [Vec3::Y; 2]).with_length(-1.0), "length"),
        (Joint::spring(55, 1, 2, [Vec3::Y; 2], f32::INFINITY, 0.0), "stiffness"),
    ] {
        assert_warns(|physics| physics.insert_joint(joint), &["invalid-joint", "55", cause]);
    }
}

#[test]
fn a_body_that_is_mended_or_whose_mesh_arrives_joins_in_with_its_joint() {
    let late = RigidBody::new(3, Shape::mesh_hull(Mesh::named("terrain"), Vec3::ONE))
        .with_pos(vec3(9.0, 2.0, 0.0));
    let (mut physics, mut level) =
        (world([cube(1, Vec3::Y * 5.0).with_mass(0.0), late]), Level::of([floor()]));
    physics.insert_joint(Joint::rope(9, 1, Id::NONE, [Vec3::Y * 5.0; 2]).with_length(2.0));
    level.run(&mut physics, 1.0);
    assert_eq!((pos(&physics, 1).y, pos(&physics, 3).y), (5.0, 2.0));
    physics.body_mut(1).unwrap().set_mass(1.0);
    level.library.load("late", &[obstacles::terrain(2, 0.0)], &mut Warnings::default());
    level.run(&mut physics, 2.0);
    assert_near(pos(&physics, 1).y, 3.0, 0.02);
    assert_near(pos(&physics, 3).y, 0.0, 0.02);
}

#[test]
fn a_bad_step_or_gravity_moves_nothing() {
    let (mut physics, mut level) = (stack(), Level::of([floor()]));
    let colliders = level.with(Vec::new());
    [0.0, -1.0, f32::NAN, f32::INFINITY].into_iter().for_each(|dt| physics.step(&colliders, dt));
    physics.set_gravity(Vec3::NAN);
    physics.step(&colliders, DT);
    assert!(pos(&physics, 2).y == 1.7 && level.warnings()[0].starts_with("invalid-physics"));
}

#[test]
fn extreme_but_finite_numbers_panic_nowhere_and_leave_a_far_body_alone() {
    let mut rng = kineo_core::Rng::new(5);
    let mut size = || [1e-6, 1e-3, 1.0, 1.0, 1e3, 1e7][rng.below(6)] * rng.range(0.5..1.0);
    for _ in 0..40 {
        let mut physics = world([cube(99, vec3(-3e8, 0.0, 0.0)).with_gravity_scale(0.0)]);
        for id in 1..5_u32 {
            let shapes = [
                Shape::cuboid(vec3(size(), size(), size())),
                Shape::hull([Vec3::ZERO, Vec3::X * size()]),
                Shape::cylinder(size(), size()),
            ];
            let body = RigidBody::new(id, shapes[id as usize % 3].clone())
                .with_mass(size() * 2.0)
                .with_pos(Vec3::Y * size());
            physics.insert(
                body.with_velocity(Vec3::X * size())
                    .with_spin(Vec3::Z * size())
                    .with_wheel(Wheel::new(Vec3::ZERO, size())),
            );
            physics.insert_joint(Joint::spring(
                id,
                id,
                id % 4 + 1,
                [Vec3::ZERO, Vec3::X * size()],
                size(),
                size(),
            ));
        }
        Level::of([floor()]).run(&mut physics, 0.1);
        assert!(physics.bodies().all(|body| body.pos().is_finite() && body.velocity().is_finite()));
        assert_eq!(pos(&physics, 99), vec3(-3e8, 0.0, 0.0));
    }
}

#[test]
fn a_body_that_is_overwritten_with_another_id_is_found_by_that() {
    let (mut physics, mut level) = (stack(), Level::of([floor()]));
    level.step(&mut physics);
    *physics.body_mut(1).unwrap() = cube(5, vec3(9.0, 3.0, 0.0));
    level.run(&mut physics, 2.0);
    assert!(physics.body(1).is_none());
    [2, 5].into_iter().for_each(|id| assert_near(pos(&physics, id).y, 0.5, 0.01));
    *physics.body_mut(2).unwrap() = cube(6, Vec3::Y);
    physics.remove(5).unwrap();
    level.step(&mut physics);
    assert_eq!(Vec::from_iter(physics.bodies().map(RigidBody::id)), [6.into()]);
}

#[test]
fn forces_do_not_pile_up_over_steps_of_no_length() {
    let mut physics = world([cube(1, Vec3::ZERO)]).with_gravity(Vec3::ZERO);
    for dt in [0.0, 0.0, 0.0, 0.25] {
        physics.body_mut(1).unwrap().apply_force(Vec3::X);
        physics.step(&Colliders::default(), dt);
    }
    assert_near(physics.body(1).unwrap().velocity().x, 0.25, 1e-4);
}
