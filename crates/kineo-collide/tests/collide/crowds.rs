//! Characters among each other.

use glam::{Vec2, vec2};
use kineo_core::{Character2d, Id, Shape2d};

use super::heroes::{Hero, KINDS, Kind};
use super::*;

fn spawn(kinds: impl IntoIterator<Item = Kind>, feet: Vec3) -> Vec<Hero> {
    kinds.into_iter().zip(0..).map(|(kind, at)| Hero::new(kind, Id::new("orc", at), feet)).collect()
}

fn among(scenery: &[Node], crowd: &[Hero]) -> Colliders {
    world(scenery.iter().cloned().chain(crowd.iter().map(Hero::collider)))
}

/// The least distance between two of some places.
fn closest(places: impl Iterator<Item = Vec3>) -> f32 {
    let all = Vec::from_iter(places);
    let pairs = (0..all.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.map(|(a, b)| all[a].distance(all[b])).fold(f32::INFINITY, f32::min)
}

/// Lets a crowd stand, and checks that it parts at no more than four widths a second, on the floor.
fn stand(scenery: &[Node], crowd: &mut [Hero], count: u32) {
    for _ in 0..count {
        let world = among(scenery, crowd);
        for hero in &mut *crowd {
            let before = hero.pos();
            hero.step(&world, Vec3::ZERO);
            assert!(hero.pos().distance(before) < 3.3 * DT, "{before} {hero:?}");
            assert!(hero.on_ground() && !hero.crushed() && hero.pos().y < 0.91, "{hero:?}");
        }
    }
}

#[test]
fn two_of_any_shapes_on_one_spot_part_gently_and_then_stand_still() {
    let pairs = KINDS.into_iter().flat_map(|a| KINDS.map(|b| [a, b]));
    for kinds in pairs.filter(|[a, b]| a.is_2d() == b.is_2d()) {
        for apart in [Vec3::ZERO, Vec3::Z * 0.01, vec3(0.3, 0.0, 0.1)] {
            let (floor, mut pair) = ([kinds[0].floor()], spawn(kinds, Vec3::Y * 0.004));
            let first = pair[1].pos();
            pair[1].put(first + apart);
            let second = pair[1].pos();
            stand(&floor, &mut pair, 60);
            let parted = pair.clone();
            stand(&floor, &mut pair, 10);
            let [a, b] = [0, 1].map(|at| pair[at].pos().with_y(0.0));
            assert!((0.8..1.15).contains(&a.distance(b)), "{kinds:?} {a} {b}");
            near(a.midpoint(b), second.with_y(0.0) * 0.5, 0.01);
            assert_eq!(pair, parted);
        }
    }
}

#[test]
fn fifty_on_one_spot_part_whatever_their_order_and_then_cost_as_fifty_elsewhere_do() {
    for kinds in [&KINDS[..1], &KINDS[1..2], &KINDS[..4]] {
        let (floor, mut crowd) =
            ([kinds[0].floor()], spawn(kinds.iter().copied().cycle().take(50), Vec3::Y * 0.004));
        let mut reversed = Vec::from_iter(crowd.iter().rev().cloned());
        let cost = |crowd: &mut [Hero]| {
            allocation_counter::measure(|| stand(&floor, crowd, 1)).count_total
        };
        let piled = cost(&mut crowd);
        stand(&floor, &mut reversed, 1);
        for (one, other) in crowd.iter().zip(reversed.iter().rev()) {
            near(one.pos(), other.pos(), 1e-6);
        }
        stand(&floor, &mut crowd, 360);
        let places = || crowd.iter().map(|it| it.pos().with_y(0.0));
        assert!(closest(places()) > 0.79, "{kinds:?} {}", closest(places()));
        assert!(places().all(|it| it.length() < 6.0), "{kinds:?}");
        let parted = cost(&mut crowd);
        for (hero, at) in crowd.iter_mut().zip(0..) {
            hero.put(vec3(at as f32 * 3.0 - 75.0, hero.pos().y, 0.0));
        }
        let apart = cost(&mut crowd);
        assert!(piled.max(parted) < apart * 6, "{kinds:?} {piled} {parted} {apart}");
    }
}

#[test]
fn a_crowd_that_starts_against_a_wall_parts_away_from_it() {
    for kind in KINDS {
        let scenery = [kind.floor(), kind.wall([0.404, 0.0, -9.0], [0.41, 3.0, 9.0])];
        let mut crowd = spawn([kind; 5], Vec3::Y * 0.004);
        stand(&scenery, &mut crowd, 360);
        assert!(closest(crowd.iter().map(Hero::pos)) > 0.79, "{kind:?} {crowd:?}");
        assert!(crowd.iter().all(|it| it.pos().x < 0.003), "{kind:?}");
    }
}

#[test]
fn two_on_one_spot_of_a_moving_platform_part_and_ride_on() {
    for kind in KINDS {
        let mut pair = spawn([kind; 2], Vec3::Y * 0.004);
        for count in 0..120 {
            let x = 5.0 * DT * count as f32;
            let deck =
                kind.block(2.into(), [x - 2.0, -1.0, -2.0], [x + 2.0, 0.0, 2.0], Vec3::X * 5.0);
            let world = among(&[deck], &pair);
            pair.iter_mut().for_each(|it| it.step(&world, Vec3::ZERO));
        }
        let [a, b] = [0, 1].map(|at| pair[at].pos().with_y(0.0));
        assert!((0.8..1.15).contains(&a.distance(b)), "{kind:?} {a} {b}");
        near(a.midpoint(b), Vec3::X * 5.0, 0.1);
    }
}

#[test]
fn two_that_run_at_each_other_stop_face_to_face() {
    for (kind, speed) in KINDS.into_iter().flat_map(|kind| [2.0, 7.0, 20.0].map(|it| (kind, it))) {
        let mut pair =
            [(1, -1.03), (2, 1.03)].map(|(id, x)| Hero::new(kind, id, vec3(x, 0.004, 0.0)));
        for count in 0..90 {
            let world = among(&[kind.floor()], &pair);
            pair[0].step(&world, Vec3::X * speed);
            pair[1].step(&world, Vec3::NEG_X * speed);
            let apart = pair[1].pos().x - pair[0].pos().x;
            assert!(count < 60 || (apart - 0.8).abs() < 0.01, "{kind:?} {speed} {count} {apart}");
        }
    }
}

#[test]
fn one_stands_on_the_head_of_another() {
    for kind in KINDS {
        let mut pair = [(1, 0.004), (2, 3.0)].map(|(id, y)| Hero::new(kind, id, Vec3::Y * y));
        for _ in 0..90 {
            let world = among(&[kind.floor()], &pair);
            pair.iter_mut().for_each(|it| it.step(&world, Vec3::ZERO));
        }
        near(pair[1].pos(), Vec3::Y * kind.size().y * 1.5, 0.02);
        assert!(pair[1].on_ground());
    }
}

#[test]
fn seen_from_above_a_crowd_parts_in_the_plane() {
    for shape in [Shape2d::circle(6.0), Shape2d::rectangle(Vec2::splat(12.0))] {
        let spawn = |at| Character2d::new(Id::new("orc", at), shape.clone()).with_top_down(true);
        let mut crowd = Vec::from_iter((0..12).map(spawn));
        for _ in 0..240 {
            let world = world(crowd.iter().map(Character2d::collider));
            crowd.iter_mut().for_each(|it| world.move_and_slide_2d(it, DT));
        }
        assert!(closest(crowd.iter().map(|it| it.pos.extend(0.0))) > 11.9);
        assert!(
            crowd
                .iter()
                .all(|it| it.pos.abs().cmplt(vec2(40.0, 40.0)).all() && it.velocity == Vec2::ZERO)
        );
    }
}

#[test]
fn two_whose_colliders_the_game_makes_itself_part_too() {
    let smaller =
        [Shape::capsule(0.3, 1.4), Shape::cuboid(vec3(0.6, 1.4, 0.6)), Shape::cylinder(0.3, 1.4)];
    let own = heroes(Vec3::Y * 0.004);
    let others =
        own.iter().map(|it| (it.shape.clone(), 0.904)).chain(smaller.map(|it| (it, 0.703)));
    for (hero, (shape, y)) in others.flat_map(|other| own.clone().map(|it| (it, other.clone()))) {
        let mut pair = [hero, Character::new(8, shape).with_pos(Vec3::Y * y)];
        for _ in 0..120 {
            let own = pair.iter().map(|it| Collider::new(it.id, it.shape.clone()).with_pos(it.pos));
            let world = world(own.chain([floor()]));
            pair.iter_mut().for_each(|it| step(&world, it, Vec3::ZERO));
        }
        assert!(pair[0].pos.distance(pair[1].pos) > 0.7, "{pair:?}");
        assert!(pair.iter().all(|it| it.pos.length() < 1.5 && it.on_ground()), "{pair:?}");
    }
}

#[test]
fn one_without_an_id_does_not_flee_from_its_own_collider() {
    for kind in KINDS {
        let mut alone = [Hero::new(kind, Id::NONE, Vec3::Y * 0.004)];
        for _ in 0..60 {
            let world = among(&[kind.floor()], &alone);
            alone[0].step(&world, Vec3::X * 2.0);
        }
        near(alone[0].pos(), vec3(1.0, kind.size().y * 0.5, 0.0), 0.01);
    }
}
