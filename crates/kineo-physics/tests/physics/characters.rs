use kineo_core::{Character, Character2d};

use super::*;

/// Plays with the hero speeding up towards a speed along x.
fn play(level: &mut Level, physics: &mut Physics, hero: &mut Character, speed: f32, seconds: f32) {
    for _ in 0..steps(seconds) {
        let colliders = level.with([physics.nodes(), vec![hero.collider().into()]].concat());
        let run = hero.velocity.with_y(0.0).move_towards(Vec3::X * speed, 40.0 * DT);
        hero.velocity = run.with_y(hero.velocity.y - G * DT);
        colliders.move_and_slide(hero, DT);
        physics.step(&colliders, DT);
        assert!(!hero.crushed());
    }
}

fn hero(pos: Vec3) -> Character {
    Character::new("hero", Shape::capsule(0.4, 1.8)).with_pos(pos + Vec3::Y * 0.91)
}

#[test]
fn a_character_pushes_a_crate_at_a_walk_and_cannot_shift_a_heavy_one() {
    for (mass, least, most) in [(1.0, 7.0, 10.5), (30.0, 6.0, 10.0), (400.0, 0.0, 0.1)] {
        let mut physics = world([cube(1, vec3(1.0, 0.5, 0.0)).with_mass(mass)]);
        let mut hero = hero(Vec3::ZERO);
        play(&mut Level::of([floor()]), &mut physics, &mut hero, 3.0, 3.0);
        let body = physics.body(1).unwrap();
        assert!((least..most).contains(&(body.pos().x - 1.0 + 1e-3)), "{mass}: {}", body.pos());
        assert!(
            hero.pos.x < body.pos().x && body.rot().angle_between(Quat::IDENTITY) < 0.2,
            "{mass}: {body:?}"
        );
    }
}

#[test]
fn a_character_stands_still_on_a_light_crate_and_rides_a_moving_one() {
    let (mut physics, mut level) = (world([cube(1, Vec3::Y * 0.5)]), Level::of([floor()]));
    let mut hero = hero(vec3(0.3, 2.0, 0.2));
    play(&mut level, &mut physics, &mut hero, 0.0, 3.0);
    assert!(
        hero.pos.distance(vec3(0.3, 1.9, 0.2)) < 0.05 && hero.ground().unwrap().id == 1.into(),
        "{hero:?}"
    );
    physics.body_mut(1).unwrap().set_friction(0.0);
    physics.body_mut(1).unwrap().set_velocity(Vec3::Z * 2.0);
    play(&mut level, &mut physics, &mut hero, 0.0, 2.0);
    assert_near(pos(&physics, 1).z, 4.0, 0.1);
    assert_near(hero.pos.z, 4.2, 0.1);
}

#[test]
fn a_character_tips_a_seesaw_only_if_it_is_the_heavier() {
    for (mass, tips) in [(70.0, true), (20.0, false)] {
        let plank = RigidBody::new(1, Shape::cuboid(vec3(6.0, 0.2, 2.0)))
            .with_pos(Vec3::Y * 0.6)
            .with_mass(20.0);
        let mut physics = world([plank, cube(2, vec3(-2.5, 1.2, 0.0)).with_mass(40.0)]);
        physics.insert_joint(Joint::hinge(9, 1, Id::NONE, Vec3::Y * 0.6, Vec3::Z));
        let mut hero = hero(vec3(2.5, 0.7, 0.0)).with_mass(mass);
        play(&mut Level::of([floor()]), &mut physics, &mut hero, 0.0, 4.0);
        assert_near(physics.joint(9).unwrap().position(), if tips { -0.167 } else { 0.167 }, 0.02);
        assert_eq!(hero.ground().unwrap().id, 1.into());
    }
}

#[test]
fn a_heavy_body_pushes_a_character_along_and_a_light_one_stops_at_it() {
    for (mass, least, most) in [(2000.0, 3.5, 5.5), (1.0, -0.01, 0.2)] {
        let block =
            RigidBody::new(1, Shape::cuboid(Vec3::splat(2.0))).with_pos(vec3(-2.0, 1.0, 0.0));
        let mut physics =
            world([block.with_mass(mass).with_friction(0.0).with_velocity(Vec3::X * 3.0)]);
        let mut hero = hero(Vec3::ZERO);
        play(&mut Level::of([floor()]), &mut physics, &mut hero, 0.0, 2.0);
        assert!(
            (least..most).contains(&hero.pos.x) && pos(&physics, 1).x < hero.pos.x - 1.35,
            "{mass}: {}",
            hero.pos
        );
    }
}

#[test]
fn a_character_that_is_seen_from_above_pushes_along_y() {
    let mut physics =
        world_2d([square(1, Vec2::Y * 30.0).with_damping(5.0).with_locked_rotation(true)])
            .with_gravity(Vec2::ZERO);
    let (mut level, mut hero) =
        (Level::default(), Character2d::new(9, Shape2d::circle(8.0)).with_top_down(true));
    for _ in 0..240 {
        let colliders = level.with([physics.nodes(), vec![hero.collider().into()]].concat());
        hero.velocity = Vec2::Y * 80.0;
        colliders.move_and_slide_2d(&mut hero, DT);
        physics.step(&colliders, DT);
    }
    assert!(hero.pos.y > 130.0 && physics.body(1).unwrap().pos().y > hero.pos.y + 23.0, "{hero:?}");
}
