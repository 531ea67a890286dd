use kineo_physics::{Wheel, Wheel2d};

use super::*;

/// It stands with its origin at 0.7, and its wheels are 2.6 apart.
pub fn car(id: impl Into<Id>, pos: Vec3) -> RigidBody {
    let body = RigidBody::new(id, Shape::cuboid(vec3(1.8, 0.6, 4.0)))
        .with_mass(1000.0)
        .with_pos(pos + Vec3::Y * 0.7);
    [(-0.8, 1.3), (0.8, 1.3), (-0.8, -1.3), (0.8, -1.3)].into_iter().fold(body, |body, (x, z)| {
        let wheel = Wheel::new(vec3(x, -0.35, z), 0.35).with_drive(1000.0);
        body.with_wheel(wheel.with_steering(if z > 0.0 { 0.5 } else { 0.0 }))
    })
}

#[test]
fn a_car_settles_at_its_height_speeds_up_by_its_drive_and_brakes_by_its_grip() {
    let (mut physics, mut level) = (world([car(1, Vec3::Y)]), Level::of([floor()]));
    level.run(&mut physics, 3.0);
    let body = physics.body(1).unwrap();
    assert!(body.asleep() && body.wheels().all(|wheel| wheel.ground() == Some("floor".into())));
    assert_near(body.pos().y, 0.7, 0.01);
    physics.body_mut(1).unwrap().drive(1.0, 0.0, 0.0);
    level.run(&mut physics, 4.0);
    assert!(physics.body(1).unwrap().velocity().distance(Vec3::Z * 16.0) < 0.2);
    let from = pos(&physics, 1).z;
    physics.body_mut(1).unwrap().drive(0.0, 0.0, 1.0);
    level.run(&mut physics, 4.0);
    assert_near(pos(&physics, 1).z - from, 16.0 * 16.0 / (2.0 * 1.2 * G), 0.4);
    level.nodes.clear();
    level.run(&mut physics, 1.0);
    assert!(pos(&physics, 1).y < -3.0);
}

#[test]
fn a_slow_car_turns_right_on_the_circle_of_its_steering_and_a_fast_one_skids_upright() {
    let (mut physics, mut level) =
        (world([car(1, Vec3::ZERO).with_velocity(Vec3::Z * 3.0)]), Level::of([floor()]));
    physics.body_mut(1).unwrap().drive(0.0, 0.5, 0.0);
    level.run(&mut physics, 2.0);
    let body = physics.body(1).unwrap();
    assert_near(body.velocity().length() / -body.spin().y, 2.6 / libm::tanf(0.25), 0.4);
    assert!(body.pos().x < -1.0 && body.wheels().all(|wheel| wheel.skid() == 0.0));

    physics.insert(car(1, Vec3::ZERO).with_velocity(Vec3::Z * 30.0));
    physics.body_mut(1).unwrap().drive(1.0, 1.0, 0.0);
    level.run(&mut physics, 1.0);
    assert!(physics.body(1).unwrap().wheels().any(|wheel| wheel.skid() > 0.2));
    level.run(&mut physics, 4.0);
    assert!((physics.body(1).unwrap().rot() * Vec3::Y).y > 0.95);
}

#[test]
fn a_braked_car_holds_on_a_slope_but_not_on_ice() {
    let tilt = Pose::new(Vec3::ZERO, Quat::from_euler(glam::EulerRot::XZY, 0.25, 0.2, 0.0));
    for (friction, holds) in [(9.0, true), (0.1, false)] {
        let start = tilt.compose(car(1, Vec3::ZERO).pose());
        let mut physics = world([car(1, Vec3::ZERO).with_pose(start)]);
        physics.body_mut(1).unwrap().drive(0.0, 0.0, 1.0);
        Level::of([floor().with_pose(tilt.compose(floor().pose())).with_friction(friction)])
            .run(&mut physics, 5.0);
        assert_eq!(
            pos(&physics, 1).distance(start.pos) < 0.05,
            holds,
            "{}",
            pos(&physics, 1) - start.pos
        );
    }
}

#[test]
fn a_car_weighs_down_the_body_that_it_stands_on() {
    let deck = RigidBody::new(2, Shape::cuboid(vec3(6.0, 0.2, 9.0)))
        .with_mass(500.0)
        .with_pos(Vec3::Y * -0.1);
    let mut physics = world([car(1, Vec3::ZERO), deck]);
    physics.insert_joint(Joint::slider(8, 2, Id::NONE, Vec3::ZERO, Vec3::Y));
    physics.insert_joint(Joint::spring(
        9,
        2,
        Id::NONE,
        [Vec3::ZERO, Vec3::Y * 5.0],
        30_000.0,
        9000.0,
    ));
    Level::default().run(&mut physics, 6.0);
    assert_near(physics.joint(8).unwrap().position(), -1500.0 * G / 30_000.0, 0.02);
}

#[test]
fn a_2d_cart_drives_to_the_right_with_its_wheels_turning_clockwise() {
    let wheel = |x| Wheel2d::new(vec2(x, -15.0), 12.0).with_drive(1000.0);
    let cart = RigidBody2d::new(1, Shape2d::rectangle(vec2(90.0, 20.0)))
        .with_mass(10.0)
        .with_pos(Vec2::Y * 27.0);
    let mut physics = world_2d([cart.with_wheel(wheel(-35.0)).with_wheel(wheel(35.0))]);
    let mut level = Level::of([floor_2d()]);
    level.step_2d(&mut physics);
    physics.body_mut(1).unwrap().drive(1.0, 0.0);
    level.run_2d(&mut physics, 0.5);
    let cart = physics.body(1).unwrap();
    assert!(cart.pos().distance(vec2(25.0, 27.0)) < 1.5, "{}", cart.pos());
    cart.wheels()
        .for_each(|wheel| assert_near(wheel.rotation(), (25.0_f32 / 12.0).to_degrees(), 6.0));
}

#[test]
fn a_car_that_sleeps_on_a_slope_rolls_when_its_brake_is_let_go() {
    let tilt = Pose::new(Vec3::ZERO, Quat::from_rotation_x(0.2));
    let mut physics =
        world([car(1, Vec3::ZERO).with_pose(tilt.compose(car(1, Vec3::ZERO).pose()))]);
    let mut level = Level::of([floor().with_pose(tilt.compose(floor().pose()))]);
    physics.body_mut(1).unwrap().drive(0.0, 0.0, 1.0);
    level.run(&mut physics, 3.0);
    assert!(physics.body(1).unwrap().asleep());
    physics.body_mut(1).unwrap().drive(0.0, 0.0, 0.0);
    level.run(&mut physics, 2.0);
    assert_near(physics.body(1).unwrap().velocity().length(), 2.0 * G * libm::sinf(0.2), 0.1);
}
