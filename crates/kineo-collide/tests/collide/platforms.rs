use kineo_core::{Group, Id, Shared};

use super::*;

fn deck() -> Collider {
    block(2, [-4.0, -0.1, -4.0], [4.0, 0.0, 4.0])
}

/// Stands on the deck.
fn riders(feet: Vec3) -> [Character; 3] {
    heroes(feet).map(|mut hero| {
        step(&world([deck()]), &mut hero, Vec3::ZERO);
        hero
    })
}

#[test]
fn a_platform_carries_its_rider_without_lag_and_tells_its_velocity() {
    for one_way in [false, true] {
        for mut hero in riders(Vec3::X) {
            let mut pos = Vec3::ZERO;
            for count in 0..200 {
                let velocity = vec3(3.0, 9.0, -1.0) * if count % 50 < 25 { 1.0 } else { -1.2 };
                let deck = deck().with_pos(deck().pos + pos).with_velocity(velocity);
                step(&world([deck.with_one_way(one_way)]), &mut hero, Vec3::ZERO);
                pos += velocity * DT;
                near(hero.pos - pos, vec3(1.0, 0.904, 0.0), 1e-3);
                near(hero.platform_velocity(), velocity, 1e-4);
                assert!(hero.on_ground() && hero.velocity == Vec3::ZERO);
            }
        }
    }
}

#[test]
fn a_turning_group_carries_its_rider_round_without_drift() {
    let arm = Shared::new([deck().with_pos(deck().pos + Vec3::Z * 3.0)]);
    for mut hero in riders(Vec3::Z * 3.0) {
        for count in 0..600 {
            let rot = Quat::from_rotation_y(count as f32 * 2.0 * DT);
            let group = Group::new(1).with_rot(rot).with_spin(Vec3::Y * 2.0).with(arm.clone());
            step(&world([group]), &mut hero, Vec3::ZERO);
        }
        near(hero.pos, Quat::from_rotation_y(10.0) * vec3(0.0, 0.904, 3.0), 1e-3);
        near(hero.platform_spin(), Vec3::Y * 2.0, 1e-4);
        about(hero.platform_velocity().length(), 6.0, 0.01);
    }
}

#[test]
fn a_restored_character_moves_as_the_original_does() {
    let ([mut hero, ..], scene) =
        (riders(Vec3::X), || world([deck().with_velocity(Vec3::X).with_spin(Vec3::Y)]));
    steps(&scene(), &mut hero, Vec3::Z, 10);
    let mut restored: Character =
        serde_json::from_str(&serde_json::to_string(&hero).unwrap()).unwrap();
    step(&scene(), &mut hero, Vec3::Z);
    step(&scene(), &mut restored, Vec3::Z);
    assert!(hero == restored && hero.platform_velocity().x > 0.9);
}

#[test]
fn a_wall_scrapes_a_rider_off_its_platform() {
    let wall = block(3, [2.0, 0.5, -9.0], [2.01, 5.0, 9.0]);
    for mut hero in riders(Vec3::ZERO) {
        for count in 0..120 {
            let deck = deck().with_pos(deck().pos + Vec3::X * 3.0 * DT * count as f32);
            step(&world([deck.with_velocity(Vec3::X * 3.0), wall.clone()]), &mut hero, Vec3::ZERO);
        }
        near(hero.pos, vec3(1.6, 0.9, 0.0), 0.01);
    }
}

#[test]
fn a_moving_wall_pushes_and_at_last_crushes_but_never_through_another() {
    let thin = block(3, [3.0, 0.0, -9.0], [3.01, 5.0, 9.0]);
    for mut hero in heroes(Vec3::ZERO) {
        for count in 0..200 {
            let face = -1.0 + 2.0 * DT * count as f32;
            let pusher =
                block(2, [face - 5.0, 0.0, -9.0], [face, 5.0, 9.0]).with_velocity(Vec3::X * 2.0);
            step(&world([floor(), pusher, thin.clone()]), &mut hero, Vec3::ZERO);
            let face = face + 2.0 * DT;
            about(hero.pos.x, (face + 0.4).clamp(0.0, 2.6), 0.01);
            assert!(hero.crushed() == (face > 2.2) || (face - 2.2).abs() < 0.01, "{face}");
        }
    }
}

#[test]
fn one_who_is_crushed_stays_on_its_side_of_a_press_that_comes_and_goes() {
    let around = [
        floor(),
        block(3, [-9.0, 1.9, -9.0], [9.0, 3.0, 9.0]),
        block(4, [0.5, 0.0, -9.0], [2.0, 3.0, 9.0]),
    ];
    // From above, from below and from the side, each with the still Colliders that it presses on.
    let presses = [
        (block(2, [-5.0, 2.0, -5.0], [5.0, 2.3, 5.0]), Vec3::NEG_Y * 1.9, &around[..1]),
        (block(2, [-5.0, -0.3, -5.0], [5.0, 0.0, 5.0]), Vec3::Y * 1.8, &around[1..2]),
        (block(2, [-0.8, -5.0, -5.0], [-0.6, 5.0, 5.0]), Vec3::X, &around[..]),
    ];
    for (press, stroke, still) in presses {
        for mut hero in heroes(Vec3::ZERO) {
            let mut pos = press.pos;
            for way in [1.0, 0.0, -1.0] {
                for _ in 0..20 {
                    let velocity = stroke * way / (20.0 * DT);
                    let press = press.clone().with_pos(pos).with_velocity(velocity);
                    step(&world(still.iter().cloned().chain([press])), &mut hero, Vec3::ZERO);
                    pos += velocity * DT;
                    near(hero.pos, Vec3::Y * 0.9, 0.15);
                }
                assert_eq!(hero.crushed(), way >= 0.0, "{stroke} {way}");
            }
        }
    }
}

#[test]
fn a_one_way_platform_is_jumped_through_stood_on_and_dropped_through() {
    let plank = |x: f32| block(2, [x, 1.9, -4.0], [x + 4.0, 2.0, 4.0]).with_one_way(true);
    let world = world([floor(), plank(-4.0), plank(0.0)]);
    for hero in heroes(Vec3::X * 0.2) {
        let mut hero = hero.with_velocity(Vec3::Y * 10.0);
        for _ in 0..120 {
            step(&world, &mut hero, Vec3::ZERO);
            assert!(hero.ceiling().is_none() && hero.wall().is_none());
        }
        about(hero.pos.y, 2.9, 0.01);
        for _ in 0..2 {
            hero.drop_through();
            steps(&world, &mut hero, Vec3::ZERO, 90);
            assert_eq!(hero.ground().unwrap().id, Id::from(1));
        }
        // A jump that gets only half way through falls back.
        hero.velocity.y = 6.5;
        steps(&world, &mut hero, Vec3::ZERO, 120);
        near(hero.pos, vec3(0.2, 0.9, 0.0), 0.01);
    }
}

#[test]
fn a_rising_one_way_platform_catches_one_who_falls() {
    for mut hero in heroes(Vec3::Y * 3.0) {
        for count in 0..120 {
            let lift = deck().with_pos(deck().pos + Vec3::Y * 30.0 * DT * count as f32);
            step(
                &world([lift.with_velocity(Vec3::Y * 30.0).with_one_way(true)]),
                &mut hero,
                Vec3::ZERO,
            );
        }
        about(hero.pos.y, 30.9, 0.01);
    }
}
