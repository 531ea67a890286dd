use std::f32::consts::TAU;

use super::*;

/// The mean time between the moments at which a value rises through 0.
fn period(values: impl Iterator<Item = f32>) -> f32 {
    let values = Vec::from_iter(values);
    let rises =
        Vec::from_iter((1..values.len()).filter(|at| values[at - 1] < 0.0 && values[*at] >= 0.0));
    (rises[rises.len() - 1] - rises[0]) as f32 * DT / (rises.len() - 1) as f32
}

fn joined(
    bodies: impl IntoIterator<Item = RigidBody>,
    joints: impl IntoIterator<Item = Joint>,
) -> Physics {
    let mut physics = world(bodies);
    joints.into_iter().for_each(|joint| physics.insert_joint(joint));
    physics
}

#[test]
fn a_pendulum_has_its_period_on_a_hinge_a_ball_or_a_rope() {
    let start = Quat::from_rotation_z(0.15) * Vec3::Y * -2.0;
    let expected = TAU * (2.0 / G).sqrt() * (1.0 + 0.15 * 0.15 / 16.0);
    for joint in [
        Joint::hinge(9, 1, Id::NONE, Vec3::ZERO, Vec3::Z),
        Joint::ball(9, 1, Id::NONE, Vec3::ZERO),
        Joint::rope(9, 1, Id::NONE, [start, Vec3::ZERO]),
    ] {
        let (mut physics, mut level) = (
            joined([RigidBody::new(1, Shape::sphere(0.1)).with_pos(start)], [joint]),
            Level::default(),
        );
        let swing = Vec::from_iter(
            (0..steps(15.0)).map(|_| (level.step(&mut physics), pos(&physics, 1).x).1),
        );
        assert_near(period(swing.iter().copied()), expected, 0.01);
        assert!(swing[swing.len() - 400..].iter().any(|x| *x > start.x * 0.93));
        assert_near(physics.joint(9).unwrap().force(), G, 0.4);
    }
    let mut flat =
        world_2d([RigidBody2d::new(1, Shape2d::circle(5.0)).with_pos(start.truncate() * 100.0)]);
    flat.insert_joint(Joint2d::hinge(9, 1, Id::NONE, Vec2::ZERO));
    let mut level = Level::default();
    let swing =
        (0..steps(15.0)).map(|_| (level.step_2d(&mut flat), flat.body(1).unwrap().pos().x).1);
    assert_near(period(swing), expected, 0.01);
}

#[test]
fn a_spring_stretches_by_the_weight_and_bobs_with_its_period() {
    let spring = |damping| Joint::spring(9, 1, Id::NONE, [Vec3::NEG_Y, Vec3::ZERO], 40.0, damping);
    let (mut level, weight) = (Level::default(), || [cube(1, Vec3::NEG_Y).with_mass(2.0)]);
    let (mut free, mut damped) =
        (joined(weight(), [spring(0.0)]), joined(weight(), [spring(12.0)]));
    let rest = 1.0 + 2.0 * G / 40.0;
    let bob = (0..steps(8.0)).map(|_| (level.step(&mut free), pos(&free, 1).y + rest).1);
    assert_near(period(bob), TAU * (2.0_f32 / 40.0).sqrt(), 0.01);
    level.run(&mut damped, 4.0);
    assert_near(damped.joint(9).unwrap().position(), rest, 0.01);
    assert_near(damped.joint(9).unwrap().force(), 2.0 * G, 0.5);
}

#[test]
fn motors_have_their_speed_and_stop_at_their_limits() {
    let hinge = Joint::hinge(8, 1, Id::NONE, Vec3::ZERO, Vec3::Y)
        .with_limits(-0.2, 2.5)
        .with_motor(1.0, 100.0);
    let slider =
        Joint::slider(9, 2, Id::NONE, Vec3::Z * 9.0, vec3(0.0, 3.0, 4.0)).with_limits(-1.0, 0.5);
    let mut physics =
        joined([cube(1, Vec3::X), cube(2, Vec3::Z * 9.0)], [hinge, slider.with_motor(0.04, 100.0)]);
    let (mut level, at) =
        (Level::default(), |physics: &Physics, id: i32| physics.joint(id).unwrap().position());
    level.run(&mut physics, 2.0);
    assert_near(at(&physics, 8), 2.0, 0.03);
    assert!(pos(&physics, 1).distance(Quat::from_rotation_y(2.0) * Vec3::X) < 0.03);
    assert_near(at(&physics, 9), 0.08, 0.005);
    physics.joint_mut(9).unwrap().set_motor(1.0, 0.5 * G);
    level.run(&mut physics, 3.0);
    assert_near(at(&physics, 8), 2.5, 0.01);
    assert!(
        pos(&physics, 2).distance(vec3(0.0, -0.6, 8.2)) < 0.01,
        "too weak a motor lets it slide down"
    );
    physics.joint_mut(8).unwrap().set_servo(0.4, 100.0);
    physics.joint_mut(9).unwrap().set_servo(0.3, 100.0);
    level.run(&mut physics, 2.0);
    assert_near(at(&physics, 8), 0.4, 0.01);
    assert_near(at(&physics, 9), 0.3, 0.01);
}

#[test]
fn a_2d_hinge_counts_in_degrees_clockwise_and_a_slider_along_its_axis() {
    let mut physics = world_2d([
        square(1, Vec2::X * 50.0),
        square(2, Vec2::X * 500.0),
        square(3, Vec2::X * 900.0),
    ]);
    physics.insert_joint(Joint2d::hinge(7, 1, Id::NONE, Vec2::ZERO).with_limits(-10.0, 30.0));
    physics.insert_joint(Joint2d::hinge(8, 2, Id::NONE, Vec2::X * 500.0).with_motor(-50.0, 1e6));
    physics.insert_joint(
        Joint2d::slider(9, 3, Id::NONE, Vec2::X * 900.0, vec2(-1.0, -1.0)).with_limits(0.0, 70.7),
    );
    Level::default().run_2d(&mut physics, 2.0);
    assert_near(physics.joint(7).unwrap().position(), 30.0, 0.5);
    assert_near(physics.body(1).unwrap().rotation(), 30.0, 0.5);
    assert_near(physics.body(2).unwrap().rotation(), -100.0, 1.0);
    assert!(physics.body(3).unwrap().pos().distance(vec2(850.0, -50.0)) < 0.5);
}

#[test]
fn a_cone_holds_an_arm_at_its_swing_and_a_weld_holds_it_level() {
    let arm =
        |id, z| RigidBody::new(id, Shape::cuboid(vec3(1.0, 0.2, 0.2))).with_pos(vec3(0.5, 0.0, z));
    let cone = Joint::cone(8, 1, Id::NONE, Vec3::ZERO, Vec3::X, 0.5, 0.2);
    let mut physics =
        joined([arm(1, 0.0), arm(2, 3.0)], [cone, Joint::fixed(9, 2, Id::NONE, Vec3::Z * 3.0)]);
    Level::default().run(&mut physics, 3.0);
    assert_near(pos(&physics, 1).angle_between(Vec3::X), 0.5, 0.02);
    assert!(pos(&physics, 2).distance(vec3(0.5, 0.0, 3.0)) < 2e-3);
}

#[test]
fn a_chain_with_a_heavy_end_keeps_its_length() {
    let link = |at: u32| RigidBody::new(at, Shape::sphere(0.1)).with_pos(Vec3::X * 0.3 * at as f32);
    let links = (1..=12).map(|at| link(at).with_mass(if at == 12 { 20.0 } else { 1.0 }));
    let above = |at: u32| if at == 1 { Id::NONE } else { Id::from(at - 1) };
    let joints =
        (1..=12).map(|at| Joint::ball(at, at, above(at), Vec3::X * 0.3 * (at as f32 - 0.5)));
    let (mut physics, mut level) = (joined(links, joints), Level::default());
    for _ in 0..steps(5.0) {
        level.step(&mut physics);
        assert!(pos(&physics, 12).distance(Vec3::X * 0.15) < 3.45 * 1.03, "{}", pos(&physics, 12));
    }
}

#[test]
fn a_joint_breaks_under_more_than_its_break_force_and_not_under_less() {
    for (mass, breaks) in [(9.0, false), (11.0, true)] {
        let rope = Joint::rope(8, 1, Id::NONE, [Vec3::ZERO, Vec3::Y]).with_break_force(10.0 * G);
        let weld = Joint::fixed(9, 2, Id::NONE, Vec3::X * 5.0).with_break_force(10.0 * G);
        let mut physics = joined(
            [cube(1, Vec3::ZERO), cube(2, Vec3::X * 5.0)].map(|it| it.with_mass(mass)),
            [rope, weld],
        );
        let (mut level, mut broken) = (Level::default(), Vec::new());
        for _ in 0..120 {
            level.step(&mut physics);
            broken.extend(physics.broken().iter().map(Joint::id));
        }
        assert_eq!((broken.len(), physics.joints().len()), if breaks { (2, 0) } else { (0, 2) });
        assert!(physics.bodies().all(|body| (body.pos().y < -3.0) == breaks));
    }
}

#[test]
fn a_knock_breaks_a_joint_whenever_in_a_step_it_comes() {
    for (gap, (speed, breaks)) in
        (0..12).flat_map(|gap| [(8.0, true), (0.4, false)].map(|it| (gap, it)))
    {
        let ball =
            RigidBody::new(2, Shape::sphere(0.2)).with_pos(Vec3::X * (-0.75 - gap as f32 * 0.007));
        let weld = Joint::fixed(9, 1, Id::NONE, Vec3::ZERO).with_break_force(300.0);
        let mut physics =
            joined([cube(1, Vec3::ZERO), ball.with_velocity(Vec3::X * speed)], [weld])
                .with_gravity(Vec3::ZERO);
        Level::default().run(&mut physics, 1.0);
        assert_eq!(physics.joint(9).is_none(), breaks, "{gap} {speed}");
    }
}

#[test]
fn a_joint_goes_with_its_body_and_a_removed_one_lets_go() {
    let welds = [
        Joint::fixed(8, 1, Id::NONE, Vec3::ZERO),
        Joint::fixed(9, 2, 1, Vec3::ZERO),
        Joint::fixed(7, 3, 1, Vec3::ZERO),
    ];
    let mut physics = joined((1..=3).map(|id| cube(id, Vec3::X * 0.6 * id as f32)), welds);
    let mut level = Level::default();
    level.run(&mut physics, 2.0);
    assert!(physics.bodies().all(RigidBody::asleep) && !physics.lines().is_empty());
    physics.remove(2);
    physics.remove_joint(7).unwrap();
    level.run(&mut physics, 1.0);
    assert!(pos(&physics, 1).y.abs() < 0.01 && pos(&physics, 3).y < -4.0);
    assert_eq!((physics.joints().len(), level.warnings()), (1, vec![]));
}

#[test]
fn a_light_ornament_stays_welded_to_a_heavy_lamp() {
    let weld = Joint::fixed(9, 2, 1, Vec3::NEG_Y).with_break_force(20.0);
    let bodies = [cube(1, Vec3::ZERO).with_mass(100.0), cube(2, Vec3::NEG_Y).with_mass(0.1)];
    let mut physics = joined(bodies, [Joint::ball(8, 1, Id::NONE, Vec3::Y), weld]);
    Level::default().run(&mut physics, 0.3);
    assert_near(physics.joint(9).unwrap().force(), 0.1 * G, 0.5);
    assert_near(physics.joint(8).unwrap().force(), 100.1 * G, 10.0);
}

#[test]
fn a_hinge_reads_its_position_past_half_a_turn_within_its_limits() {
    let mut physics = world([cube(1, Vec3::ZERO)]);
    let hinge = Joint::hinge(1, 1, Id::NONE, Vec3::ZERO, Vec3::Y);
    physics.insert_joint(hinge.with_limits(0.0, 4.0).with_motor(4.0, 50.0));
    Level::default().run(&mut physics, 2.0);
    assert_near(physics.joint(1).unwrap().position(), 4.0, 0.01);
    assert_eq!(physics.joint(1).unwrap().limits(), Some((0.0, 4.0)));
}

#[test]
fn angles_in_degrees_in_3d_are_refused_with_the_joints_place() {
    let (at, mut level) = (Vec3::X * 7.0, Level::default());
    let mut physics = world([cube(1, at)]);
    physics.insert_joint(Joint::hinge(1, 1, Id::NONE, at, Vec3::Y).with_limits(0.0, 90.0));
    physics.insert_joint(Joint::cone(2, 1, Id::NONE, at, Vec3::Y, 45.0, 20.0));
    level.step(&mut physics);
    let warnings = level.warnings();
    let names_it = |it: &String| it.contains("in radians") && it.contains("[7.00, 0.00, 0.00]");
    assert!(warnings.len() == 2 && warnings.iter().all(names_it), "{warnings:?}");
}
