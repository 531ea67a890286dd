use super::*;

#[test]
fn a_landing_begins_once_with_its_whole_impulse_from_any_height() {
    for height in (0..24).map(|at| 0.3 + at as f32 * 0.37) {
        let mut physics = world([cube(1, Vec3::Y * (0.5 + height)).with_mass(3.0)]);
        let (mut level, mut began) = (Level::of([floor()]), Vec::new());
        for _ in 0..steps(2.5) {
            level.step(&mut physics);
            began.extend(physics.began());
            assert_eq!(physics.ended(), []);
        }
        let [landing] = began[..] else { panic!("{began:?}") };
        assert_near(landing.impulse / 3.0, (2.0 * G * height).sqrt(), 0.3 + landing.impulse * 0.01);
        assert_eq!((landing.a, landing.b, landing.sensor), (1.into(), "floor".into(), false));
        assert!(
            landing.normal.distance(Vec3::NEG_Y) < 1e-3 && landing.point.length() < 0.1,
            "{landing:?}"
        );
        assert_near(physics.contacts()[0].impulse, 3.0 * G * DT, 0.01);
    }
}

#[test]
fn two_balls_trade_their_momentum_and_part() {
    let ball = |id, x, speed| {
        RigidBody2d::new(id, Shape2d::circle(10.0))
            .with_pos(Vec2::X * x)
            .with_velocity(Vec2::X * speed)
    };
    let balls =
        [ball(2, 0.0, 300.0), ball(1, 101.0, 0.0)].map(|it| it.with_bounce(1.0).with_mass(2.0));
    let (mut physics, mut level, mut log) =
        (world_2d(balls).with_gravity(Vec2::ZERO), Level::default(), Vec::new());
    for _ in 0..120 {
        level.step_2d(&mut physics);
        log.extend([physics.began(), physics.ended()].concat());
    }
    assert_near(physics.body(1).unwrap().velocity().x, 300.0, 3.0);
    let [began, ended] = log[..] else { panic!("{log:?}") };
    assert_eq!((began.a, began.normal, ended.other(1)), (1.into(), Vec2::NEG_X, Some(2.into())));
    assert_near(began.impulse, 600.0, 10.0);
}

#[test]
fn a_sensor_reports_a_compound_once_on_its_way_in_and_once_on_its_way_out() {
    let zone = Collider::new("zone", Shape::cuboid(vec3(4.0, 9.0, 9.0)))
        .with_pos(Vec3::X * 6.0)
        .with_sensor(true);
    let long =
        |body: RigidBody| body.with_part(Shape::sphere(0.5), Pose::new(Vec3::X, Quat::IDENTITY));
    for (speed, kinematic) in [(6.0, false), (6.0, true), (3000.0, false)] {
        let body = cube(1, Vec3::ZERO).with_velocity(Vec3::X * speed).with_kinematic(kinematic);
        let mut physics = world([long(body)]).with_gravity(Vec3::ZERO);
        let (mut level, mut log) = (Level::of([zone.clone()]), String::new());
        for _ in 0..240 {
            level.step(&mut physics);
            log.extend(physics.began().iter().filter(|it| it.sensor).map(|_| '+'));
            log.extend(physics.ended().iter().map(|_| '-'));
            assert_eq!(physics.contacts_of("zone").len(), usize::from(log == "+"));
        }
        assert_eq!((&*log, physics.body(1).unwrap().velocity().x), ("+-", speed));
    }
}

#[test]
fn removing_a_body_ends_its_contacts_and_a_sensor_body_holds_nothing_up() {
    let coin = cube(3, Vec3::Y).with_sensor(true).with_kinematic(true);
    let mut physics = world([cube(1, Vec3::Y * 0.5), cube(2, Vec3::Y * 2.5), coin]);
    let mut level = Level::of([floor()]);
    level.run(&mut physics, 2.0);
    assert_near(pos(&physics, 2).y, 1.5, 0.01);
    let others = |all: Vec<kineo_physics::BodyContact>| {
        Vec::from_iter(all.iter().filter_map(|it| it.other(1)))
    };
    let expected = [2.into(), 3.into(), "floor".into()];
    assert_eq!(others(physics.contacts_of(1)), expected);
    physics.retain(|body| body.id() != 1.into());
    level.step(&mut physics);
    assert_eq!(others(physics.ended()), expected);
}
