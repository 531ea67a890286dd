//! Motions that have closed forms.

use kineo_core::Mesh;
use libm::{cosf, expf, sinf};

use super::*;

#[test]
fn a_free_fall_is_half_g_t_squared_times_the_gravity_scale() {
    let mut physics = world([
        cube(1, Vec3::ZERO),
        cube(2, Vec3::X * 5.0).with_gravity_scale(0.25).with_mass(90.0),
    ]);
    let mut flat = world_2d([square(1, Vec2::ZERO)]);
    Level::default().run(&mut physics, 2.0);
    Level::default().run_2d(&mut flat, 2.0);
    assert_near(pos(&physics, 1).y, -2.0 * G, 0.03);
    assert_near(physics.body(1).unwrap().velocity().y, -2.0 * G, 1e-3);
    assert_near(pos(&physics, 2).y, -0.5 * G, 0.01);
    assert_near(flat.body(1).unwrap().pos().y, -200.0 * G, 3.0);
}

/// How far a body goes in two seconds on a slope, from `height` above it.
fn slides(body: RigidBody, height: f32, slope: f32, friction: Option<f32>) -> f32 {
    let tilt = Pose::new(Vec3::ZERO, Quat::from_rotation_z(-slope));
    let ramp = floor().with_pose(tilt.compose(floor().pose()));
    let start = tilt.compose(Pose::new(Vec3::Y * height, body.rot()));
    let mut physics = world([body.with_pose(start)]);
    Level::of([friction.map_or(ramp.clone(), |it| ramp.with_friction(it))]).run(&mut physics, 2.0);
    pos(&physics, 1).distance(start.pos)
}

#[test]
fn a_ball_a_cylinder_and_a_disc_roll_down_a_slope_as_their_inertia_says() {
    let fall = 2.0 * G * sinf(0.3);
    assert_near(
        slides(RigidBody::new(1, Shape::sphere(0.5)), 0.5, 0.3, None),
        fall * 5.0 / 7.0,
        0.04,
    );
    let log = RigidBody::new(1, Shape::cylinder(0.5, 2.0))
        .with_rot(Quat::from_rotation_x(90_f32.to_radians()));
    assert_near(slides(log, 0.5, 0.3, None), fall * 2.0 / 3.0, 0.06);

    let (degrees, up) = (0.3_f32.to_degrees(), vec2(sinf(0.3), cosf(0.3)));
    let mut flat = world_2d([RigidBody2d::new(1, Shape2d::circle(50.0)).with_pos(up * 50.0)]);
    Level::of([floor_2d().with_pos(up * -50.0).with_rotation(degrees)]).run_2d(&mut flat, 2.0);
    let disc = flat.body(1).unwrap();
    assert_near(disc.pos().distance(up * 50.0), fall * 200.0 / 3.0, 4.0);
    assert_near(disc.spin(), (disc.velocity().length() / 50.0).to_degrees(), 3.0);
}

#[test]
fn a_box_holds_on_a_ramp_up_to_its_friction_and_then_slides_against_it() {
    let flat =
        |friction| RigidBody::new(1, Shape::cuboid(vec3(1.0, 0.2, 1.0))).with_friction(friction);
    let closed = |slope: f32, friction: f32| 2.0 * G * (sinf(slope) - friction * cosf(slope));
    assert!(slides(flat(0.6), 0.1, 0.52, None) < 0.01);
    assert_near(slides(flat(0.6), 0.1, 0.58, None), closed(0.58, 0.6), 0.05);
    assert_near(slides(flat(0.2), 0.1, 0.5, None), closed(0.5, 0.2), 0.08);
    assert!(slides(flat(1.4), 0.1, 0.9, None) < 0.01);
    assert_near(slides(flat(0.9), 0.1, 0.5, Some(0.05)), closed(0.5, 0.05), 0.08);
}

#[test]
fn a_bounce_reaches_the_square_of_its_share_of_the_height() {
    for (own, floors, share) in
        [(0.8, 0.0, 0.8), (0.5, 0.0, 0.5), (0.0, 0.7, 0.7), (0.0, 0.0, 0.0_f32)]
    {
        let ball = RigidBody::new(1, Shape::sphere(0.25)).with_pos(Vec3::Y * 4.25).with_bounce(own);
        let (mut physics, mut level) = (world([ball]), Level::of([floor().with_bounce(floors)]));
        level.run(&mut physics, 1.0);
        let heights = (0..steps(1.4)).map(|_| {
            level.step(&mut physics);
            pos(&physics, 1).y - 0.25
        });
        assert_near(heights.fold(0.0, f32::max), 4.0 * share * share, 0.08);
    }
}

#[test]
fn forces_impulses_torques_and_damping_follow_newtons_laws() {
    let bodies = (1..=5).map(|id| cube(id, Vec3::Z * 9.0 * id as f32).with_mass(4.0));
    let (mut physics, mut level) = (world(bodies).with_gravity(Vec3::ZERO), Level::default());
    physics.body_mut(2).unwrap().apply_impulse(Vec3::X * 8.0);
    physics.body_mut(3).unwrap().apply_impulse_at(Vec3::X * 8.0, vec3(0.0, 0.5, 27.0));
    physics.body_mut(5).unwrap().set_damping(1.5);
    physics.body_mut(5).unwrap().set_velocity(Vec3::X * 10.0);
    for _ in 0..steps(1.0) {
        physics.body_mut(1).unwrap().apply_force(Vec3::X * 8.0);
        physics.body_mut(4).unwrap().apply_torque(Vec3::Y * 2.0);
        level.step(&mut physics);
    }
    assert_near(physics.body(5).unwrap().velocity().x, 10.0 * expf(-1.5), 0.03);
    level.run(&mut physics, 1.0);
    let (body, inertia) = (|id: i32| physics.body(id).unwrap(), 4.0 / 6.0);
    [1, 2, 3].into_iter().for_each(|id| assert_near(body(id).velocity().x, 2.0, 1e-3));
    assert_near(body(3).spin().z, -4.0 / inertia, 1e-2);
    assert_near(body(4).spin().y, 2.0 / inertia, 1e-2);
}

#[test]
fn in_2d_spins_and_torques_are_clockwise() {
    let mut physics = world_2d([square(1, Vec2::ZERO).with_spin(40.0), square(2, Vec2::X * 99.0)])
        .with_gravity(Vec2::ZERO);
    physics.body_mut(2).unwrap().apply_torque_impulse(32.0 * 32.0 / 6.0);
    Level::default().run_2d(&mut physics, 1.0);
    assert_near(physics.body(1).unwrap().rotation(), 40.0, 0.01);
    assert_near(physics.body(2).unwrap().spin(), 1_f32.to_degrees(), 0.01);
    assert!(physics.body(1).unwrap().velocity_at(Vec2::Y).x > 0.0);
}

#[test]
fn a_slow_drift_without_gravity_goes_on() {
    let mut physics =
        world([cube(1, Vec3::ZERO).with_velocity(Vec3::X * 0.02)]).with_gravity(Vec3::ZERO);
    Level::default().run(&mut physics, 5.0);
    assert_near(pos(&physics, 1).x, 0.1, 1e-3);
}

#[test]
fn locked_axes_yield_to_nothing() {
    let body = cube(1, Vec3::ZERO)
        .with_locked_pos([false, true, true])
        .with_locked_rot([true, false, true]);
    let mut physics = world([body]);
    physics.body_mut(1).unwrap().apply_impulse_at(vec3(1.0, 2.0, 3.0), vec3(0.2, 0.3, 0.5));
    Level::default().run(&mut physics, 0.5);
    let body = physics.body(1).unwrap();
    assert_eq!((body.pos().with_x(0.0), body.spin().with_y(0.0)), (Vec3::ZERO, Vec3::ZERO));
    assert!(body.pos().x > 0.49 && body.spin().y != 0.0);
}

#[test]
fn a_stack_of_20_stands_for_a_minute_asleep_or_not() {
    for can_sleep in [true, false] {
        let mut physics = world(
            (1..=20).map(|id| cube(id, Vec3::Y * (id as f32 - 0.5)).with_can_sleep(can_sleep)),
        );
        Level::of([floor()]).run(&mut physics, 60.0);
        assert!(pos(&physics, 20).distance(Vec3::Y * 19.5) < 0.1, "{}", pos(&physics, 20));
        assert!(physics.bodies().all(|body| body.asleep() == can_sleep));
    }
    let mut flat = world_2d((1..=20).map(|id| square(id, Vec2::Y * (id as f32 - 0.5) * 32.0)));
    Level::of([floor_2d()]).run_2d(&mut flat, 60.0);
    assert!(flat.body(20).unwrap().pos().distance(Vec2::Y * 624.0) < 8.0);
}

#[test]
fn a_bullet_passes_through_no_thin_wall_sheet_or_body() {
    let bullet = |speed| {
        RigidBody::new(1, Shape::sphere(0.01)).with_mass(0.01).with_velocity(Vec3::X * speed)
    };
    let (thin, at) = (Shape::cuboid(vec3(0.02, 9.0, 9.0)), Vec3::X * 30.0);
    let sheet = Collider::new(7, Shape::mesh(Mesh::PLANE, Vec3::splat(9.0)))
        .with_rot(Quat::from_rotation_z(1.5));
    for speed in [50.0, 333.0, 900.0, 5000.0] {
        for wall in [Collider::new(7, thin.clone()), sheet.clone()] {
            let mut physics = world([bullet(speed)]).with_gravity(Vec3::ZERO);
            let mut level = Level::of([wall.with_pos(at)]);
            let hit = (0..120).find(|_| (level.step(&mut physics), !physics.began().is_empty()).1);
            assert!(hit.is_some() && pos(&physics, 1).x < 30.5, "{speed}");
        }
        let plate = RigidBody::new(7, thin.clone()).with_pos(at).with_mass(1e4);
        let mut physics =
            world([bullet(speed).with_continuous(true), plate]).with_gravity(Vec3::ZERO);
        Level::default().run(&mut physics, 1.0);
        assert!(pos(&physics, 1).x < pos(&physics, 7).x, "{speed}");

        let mut flat = world_2d([
            RigidBody2d::new(1, Shape2d::circle(1.0)).with_velocity(Vec2::X * speed * 100.0)
        ]);
        let wall =
            Collider2d::new(7, Shape2d::rectangle(vec2(1.0, 9000.0))).with_pos(Vec2::X * 3000.0);
        Level::of([wall]).run_2d(&mut flat, 1.0);
        assert!(flat.body(1).unwrap().pos().x < 3000.0, "{speed}");
    }
}

#[test]
fn no_small_fast_body_passes_a_thin_wall_at_any_speed_angle_or_step_rate() {
    let mut rng = kineo_core::Rng::new(2);
    let walls =
        [Shape::cuboid(vec3(0.02, 900.0, 900.0)), Shape::mesh(Mesh::CUBE, vec3(0.0, 900.0, 900.0))];
    for case in 0..300 {
        let size = rng.range(0.02..0.3);
        let shape = [
            Shape::sphere(size / 2.0),
            Shape::cuboid(Vec3::splat(size)),
            Shape::capsule(size / 2.0, size * 3.0),
        ];
        let velocity =
            vec3(1.0, rng.range(-0.5..0.5), rng.range(-0.5..0.5)) * rng.range(5.0..900.0);
        let body = RigidBody::new(1, shape[case % 3].clone()).with_velocity(velocity);
        let mut physics = world([body.with_rot(Quat::from_rotation_z(rng.range(0.0..3.0)))]);
        let wall =
            Collider::new(7, walls[case / 3 % 2].clone()).with_pos(Vec3::X * rng.range(1.0..3.0));
        let (colliders, dt) = (
            Level::of([wall.clone()]).with(Vec::new()),
            [DT, 1.0 / 60.0, 1.0 / 30.0][case / 6 % 3],
        );
        (0..12).for_each(|_| physics.step(&colliders, dt));
        assert!(pos(&physics, 1).x < wall.pos.x, "case {case}: {size} at {velocity}");
    }
}

#[test]
fn a_body_of_every_shape_comes_to_rest_at_its_own_height() {
    let corners = [vec3(-1.0, -0.3, -1.0), vec3(1.0, -0.3, -1.0), vec3(0.0, -0.3, 1.0), Vec3::Y];
    let shapes = [
        (Shape::sphere(0.4), 0.4),
        (Shape::capsule(0.3, 0.2), 0.3),
        (Shape::capsule(0.3, 2.0), 1.0),
        (Shape::cylinder(0.5, 0.6), 0.3),
        (Shape::hull(corners), 0.3),
        (Shape::hull(corners.map(|it| it.with_y(0.0))), 0.0),
        (Shape::mesh_hull(Mesh::CUBE, vec3(1.0, 0.5, -2.0)), 0.25),
        (Shape::mesh_hull(Mesh::PLANE, Vec3::ONE), 0.0),
        (Shape::mesh(Mesh::CUBE, Vec3::splat(2.0)), 1.0),
    ];
    let terrain = Collider::new(7, Shape::mesh(Mesh::PLANE, Vec3::splat(50.0)));
    for (shape, height) in shapes {
        for ground in [floor(), terrain.clone()] {
            let mut physics =
                world([RigidBody::new(1, shape.clone()).with_pos(vec3(3.0, height + 0.3, 1.0))]);
            Level::of([ground]).run(&mut physics, 2.0);
            let body = physics.body(1).unwrap();
            assert!((body.pos().y - height).abs() < 0.015 && body.asleep(), "{body:?}");
        }
    }
    let cup = [(-20, -10), (20, -10), (20, 30), (15, 30), (15, 0), (-15, 0), (-15, 30), (-20, 30)];
    let cup = Shape2d::polygon(cup.map(|(x, y)| vec2(x as f32, y as f32)));
    let pill = RigidBody2d::new(2, Shape2d::capsule(4.0, 20.0)).with_rotation(90.0);
    let mut flat = world_2d([
        RigidBody2d::new(1, cup).with_pos(Vec2::Y * 20.0),
        pill.with_pos(Vec2::Y * 90.0),
    ]);
    Level::of([floor_2d()]).run_2d(&mut flat, 2.0);
    assert_near(flat.body(1).unwrap().pos().y, 10.0, 0.6);
    assert_near(flat.body(2).unwrap().pos().y, 14.0, 1.0);
}

#[test]
fn a_compound_turns_about_its_centre_of_mass() {
    let heavy = Pose::new(Vec3::X * 3.0, Quat::IDENTITY);
    let hammer = cube(1, Vec3::ZERO)
        .with_part(Shape::cuboid(vec3(2.0, 1.0, 1.0)), heavy)
        .with_spin(Vec3::Y * 2.0);
    let mut physics = world([hammer]).with_gravity(Vec3::ZERO);
    Level::default().run(&mut physics, 1.0);
    let pose = physics.body(1).unwrap().pose();
    assert!(
        (pose.pos + pose.rot * Vec3::X * 2.0).distance(Vec3::X * 2.0) < 1e-3
            && pose.pos.length() > 3.0
    );
    assert_eq!(physics.nodes().len(), 2);
}

#[test]
fn a_kinematic_body_gets_where_it_is_sent_and_pushes_any_weight() {
    let ram = cube(1, Vec3::Y * 0.6).with_kinematic(true);
    let mut physics = world([ram, cube(2, vec3(2.0, 0.5, 0.0)).with_mass(1e4)]);
    let mut level = Level::of([floor()]);
    for step in 1..=480 {
        physics
            .body_mut(1)
            .unwrap()
            .move_to(Pose::new(vec3(step as f32 * DT, 0.6, 0.0), Quat::IDENTITY), DT);
        level.step(&mut physics);
    }
    assert!(pos(&physics, 1).distance(vec3(4.0, 0.6, 0.0)) < 1e-4);
    assert_near(pos(&physics, 2).x, 5.0, 0.03);
}

#[test]
fn a_body_sleeps_until_it_is_really_changed_or_hit() {
    let mut physics =
        world([cube(1, Vec3::Y * 9.0).with_asleep(true), cube(2, vec3(5.0, 0.5, 0.0))]);
    let mut level = Level::of([floor()]);
    level.run(&mut physics, 1.0);
    physics.bodies_mut().for_each(|body| body.set_pos(body.pos()));
    level.step(&mut physics);
    assert!(physics.bodies().all(RigidBody::asleep) && pos(&physics, 1).y == 9.0);
    assert!(matches!(physics.nodes()[..], [Node::Shared(_)]));

    physics.insert(cube(3, Vec3::Y * 11.0));
    physics.body_mut(2).unwrap().set_shape(Shape::sphere(0.2));
    level.run(&mut physics, 4.0);
    assert!(pos(&physics, 1).y < 1.0);
    assert_near(pos(&physics, 2).y, 0.2, 0.01);
    physics.set_gravity(Vec3::Y);
    level.run(&mut physics, 1.0);
    assert_near(pos(&physics, 2).y, 0.7, 0.02);
}

#[test]
fn a_stack_that_is_made_asleep_holds_beside_an_awake_body_until_its_base_goes() {
    let stack = (1..=4).map(|id| cube(id, Vec3::Y * (id as f32 - 0.5)).with_asleep(true));
    let mut physics = world(stack.chain([cube(9, vec3(9.0, 0.5, 0.0)).with_can_sleep(false)]));
    let mut level = Level::of([floor()]);
    for _ in 0..120 {
        level.step(&mut physics);
        assert!(pos(&physics, 4).y == 3.5 && physics.body(4).unwrap().asleep());
    }
    physics.remove(1).unwrap();
    level.run(&mut physics, 2.0);
    assert_near(pos(&physics, 4).y, 2.5, 0.02);
}

#[test]
fn one_creeping_body_does_not_keep_a_heap_awake_but_a_lively_one_does() {
    let ball_on_crates = |side: u32, speed: f32| {
        let place =
            |at: u32| vec3((at % side) as f32, 0.5, (at / side) as f32) * vec3(0.998, 1.0, 0.998);
        let ball = RigidBody::new("ball", Shape::sphere(0.5)).with_pos(vec3(0.0, 1.5, 1.0));
        let ball = ball.with_velocity(Vec3::X * speed).with_spin(Vec3::Z * speed * -2.0);
        let mut physics = world((0..side * side).map(|at| cube(at + 1, place(at))).chain([ball]));
        let mut level = Level::of([floor()]);
        level.run(&mut physics, 0.5);
        let mut restored: Physics = kineo_core::Slot::new(1, &physics).read().unwrap();
        level.run(&mut physics, 1.5);
        level.run(&mut restored, 1.5);
        assert!(physics == restored);
        physics.bodies().all(RigidBody::asleep)
    };
    assert!(ball_on_crates(11, 0.1));
    assert!(!ball_on_crates(11, 1.0));
    assert!(!ball_on_crates(4, 0.1));
}

#[test]
fn bodies_that_are_made_asleep_keep_a_pose_that_would_not_stand_until_one_is_touched() {
    let leaning = (1..=3).map(|id| cube(id, vec3(id as f32 * 0.8, id as f32 - 0.5, 0.0)));
    let mut physics =
        world(leaning.chain([cube(4, vec3(4.0, 4.0, 0.0))]).map(|it| it.with_asleep(true)));
    physics.insert_joint(Joint::ball(1, 4, 3, vec3(3.2, 3.2, 0.0)));
    let mut level = Level::of([floor()]);
    level.step(&mut physics);
    let mut restored: Physics = kineo_core::Slot::new(1, &physics).read().unwrap();
    for physics in [&mut physics, &mut restored] {
        level.run(physics, 1.0);
        assert!(physics.bodies().all(RigidBody::asleep));
        assert_near(pos(physics, 4).y, 4.0, 1e-4);
        physics.insert(cube(9, vec3(4.0, 5.2, 0.0)));
        level.run(physics, 3.0);
        assert!(pos(physics, 4).y < 2.0 && pos(physics, 3).y < 2.0);
    }
    assert!(physics == restored);
}

#[test]
fn a_body_that_is_made_asleep_wakes_if_it_is_pushed_or_joined_to_an_awake_one() {
    let mut physics =
        world([1, 2].map(|id| cube(id, vec3(id as f32 * 5.0, 9.0, 0.0)).with_asleep(true)));
    physics.insert(cube(3, vec3(12.0, 9.0, 0.0)));
    physics.insert_joint(Joint::fixed(1, 2, 3, vec3(11.0, 9.0, 0.0)));
    let mut level = Level::default();
    level.step(&mut physics);
    physics.body_mut(1).unwrap().apply_impulse(Vec3::X * 0.01);
    level.run(&mut physics, 1.0);
    (1..=3).for_each(|id| assert_near(pos(&physics, id).y, 9.0 - G / 2.0, 0.1));
}
