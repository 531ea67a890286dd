//! Gaps of a Character's own size.

use glam::{IVec2, Vec2, vec2};
use kineo_core::{Character2d, Shape2d};

use super::flat::{self, cave, map};
use super::heroes::{Hero, KINDS, Kind};
use super::*;

/// Each a tile wide and high, or a hair less.
fn tile_sized(pos: Vec2) -> impl Iterator<Item = Character2d> + Clone {
    let shapes = [16.0, 15.96, 15.9, 15.8]
        .map(|it| [Shape2d::rectangle(Vec2::splat(it)), Shape2d::circle(it / 2.0)]);
    shapes.into_iter().flatten().map(move |shape| Character2d::new(9, shape).with_pos(pos))
}

fn square(side: f32, pos: Vec2) -> Character2d {
    Character2d::new(9, Shape2d::rectangle(Vec2::splat(side))).with_pos(pos)
}

#[test]
fn a_hero_one_tile_large_walks_through_a_tunnel_one_tile_high_and_back() {
    for first in [IVec2::ZERO, IVec2::splat(1000)] {
        let origin = first.as_vec2() * 16.0;
        let world = cave(&map(&["  ### #   ", "          ", "##########"]).with_pos(origin));
        for run in [6.0, 100.0, 1200.0] {
            for mut hero in tile_sized(origin + vec2(10.0, 24.1)) {
                (0..9).for_each(|_| flat::step(&world, &mut hero, 0.0));
                for (way, end) in [(1.0, 130.0), (-1.0, 10.0)] {
                    for _ in 0..(120.0 / run / DT).round() as u32 {
                        flat::step(&world, &mut hero, run * way);
                        assert!(hero.on_ground() && !hero.crushed(), "{run} {hero:?}");
                        about(hero.pos.y - origin.y, 24.0, 0.11);
                    }
                    // Far out, a slow walk loses to rounding.
                    assert!((hero.pos.x - origin.x - end).abs() < 2.0, "{run} {hero:?}");
                }
            }
        }
    }
}

#[test]
fn a_hero_that_starts_in_a_tight_tunnel_stands_still_and_cannot_jump_out() {
    let world = cave(&map(&["##########", "          ", "##########"]));
    for mut hero in [24.0, 24.2, 23.7].into_iter().flat_map(|y| tile_sized(vec2(40.0, y))) {
        (0..9).for_each(|_| flat::step(&world, &mut hero, 0.0));
        let rested = hero.pos;
        for count in 0..30 {
            hero.velocity.y = if count == 10 { 400.0 } else { hero.velocity.y };
            flat::step(&world, &mut hero, 0.0);
            assert!(count >= 10 || hero.pos == rested, "{rested} {hero:?}");
            assert!(!hero.crushed() && hero.pos.abs_diff_eq(vec2(40.0, 24.0), 0.11), "{hero:?}");
        }
        assert!(hero.on_ground(), "{hero:?}");
    }
}

#[test]
fn a_gap_that_is_a_little_too_small_is_not_entered() {
    let world = cave(&map(&["  ###     ", "          ", "####### ##"]));
    for shape in [Shape2d::rectangle(Vec2::splat(16.05)), Shape2d::circle(8.025)] {
        let mut hero = Character2d::new(9, shape).with_pos(vec2(10.0, 24.2));
        (0..120).for_each(|_| flat::step(&world, &mut hero, 100.0));
        assert!(hero.pos.x < 32.0 && !hero.crushed(), "{hero:?}");
        hero.pos = vec2(120.0, 30.0);
        (0..120).for_each(|_| flat::step(&world, &mut hero, 0.0));
        assert!(hero.pos.y > 16.0 && hero.on_ground() && !hero.crushed(), "{hero:?}");
    }
}

#[test]
fn a_shaft_one_tile_wide_is_fallen_down_and_jumped_up() {
    let world = cave(&map(&["### ###", "### ###", "### ###", "       ", "       ", "#######"]));
    for mut hero in tile_sized(vec2(56.0, 110.0)) {
        for count in 0..120 {
            flat::step(&world, &mut hero, 0.0);
            assert!(!hero.on_ground() || hero.pos.y < 24.2, "{count} {hero:?}");
        }
        assert!(hero.pos.abs_diff_eq(vec2(56.0, 24.0), 0.11), "{hero:?}");
        // In the open it would rise by 109.
        hero.velocity.y = 446.0;
        (0..59).for_each(|_| flat::step(&world, &mut hero, 0.0));
        assert!(hero.pos.abs_diff_eq(vec2(56.0, 132.7), 1.0), "{hero:?}");
    }
}

#[test]
fn a_box_that_runs_over_a_shaft_of_its_width_falls_in() {
    let world = cave(&map(&["### ######", "### ######", "### ######", "##########"]));
    for side in [16.0, 15.9, 15.0] {
        for run in [7.0, 100.0, 133.0, 700.0] {
            let mut hero = square(side, vec2(40.3, 72.1));
            (0..9).for_each(|_| flat::step(&world, &mut hero, 0.0));
            (0..400).for_each(|_| flat::step(&world, &mut hero, run));
            assert!(hero.pos.abs_diff_eq(vec2(56.0, 24.0), 0.6), "{side} {run} {hero:?}");
        }
    }
}

#[test]
fn a_box_that_presses_on_a_wall_as_it_falls_or_rises_gets_into_a_tunnel_of_its_height() {
    let world = cave(&map(&["  ####", "  ####", "  ####", "      ", "  ####", "  ####", "######"]));
    for side in [16.0, 15.9, 14.0] {
        for (y, speed) in [(100.0, 0.0), (97.3, -500.0), (26.0, 300.0), (25.1, 900.0)] {
            let mut hero = square(side, vec2(23.0, y)).with_velocity(Vec2::Y * speed);
            (0..70).for_each(|_| flat::step(&world, &mut hero, 100.0));
            assert!(
                hero.pos.x > 40.0 && (hero.pos.y - 56.0).abs() < 1.1,
                "{side} {speed} {hero:?}"
            );
        }
    }
}

#[test]
fn seen_from_above_a_hero_one_tile_large_follows_a_maze_of_corridors_one_tile_wide() {
    let world = cave(&map(&["#######", "#     #", "### ###", "### # #", "#     #", "#######"]));
    let legs = [
        (Vec2::X, vec2(88.0, 24.0)),
        (Vec2::Y, vec2(88.0, 40.0)),
        (Vec2::NEG_ONE, vec2(24.0, 24.0)),
        // It turns off at the first opening on the side that it presses.
        (vec2(1.0, 0.8), vec2(88.0, 72.0)),
        (Vec2::NEG_X, vec2(24.0, 72.0)),
    ];
    for speed in [20.0, 100.0, 450.0] {
        for hero in tile_sized(vec2(24.0, 24.0)) {
            let mut hero = hero.with_top_down(true);
            for (heading, end) in legs {
                for _ in 0..(200.0 / speed / DT) as u32 {
                    hero.velocity = heading * speed;
                    world.move_and_slide_2d(&mut hero, DT);
                    assert!(!hero.crushed(), "{speed} {heading} {hero:?}");
                }
                assert!(hero.pos.abs_diff_eq(end, 0.11), "{speed} {heading} {hero:?}");
            }
        }
    }
}

#[test]
fn seen_from_above_a_box_passes_a_block_that_it_is_flush_with() {
    let world = cave(&map(&["   #   ", "       ", "     # "]));
    let mut hero = square(16.0, vec2(8.0, 24.0)).with_top_down(true).with_velocity(Vec2::X * 100.0);
    (0..120).for_each(|_| world.move_and_slide_2d(&mut hero, DT));
    assert!(hero.pos.abs_diff_eq(vec2(108.0, 24.0), 0.5), "{hero:?}");
}

#[test]
fn each_shape_finds_a_doorway_of_its_own_size_as_it_slides_along_the_wall() {
    for kind in KINDS.into_iter().filter(|it| !it.is_2d()) {
        let world = world([
            kind.floor(),
            kind.wall([1.0, 0.0, -9.0], [3.0, 4.0, 2.0]),
            kind.wall([1.0, 0.0, 2.8], [3.0, 4.0, 90.0]),
            kind.wall([1.0, kind.size().y, 2.0], [3.0, 4.0, 2.8]),
        ]);
        for speed in [0.6, 4.0, 15.0] {
            let mut hero = Hero::new(kind, 9, Vec3::ZERO);
            hero.steps(&world, vec3(1.0, 0.0, 0.9) * speed, (7.0 / speed / DT) as u32);
            assert!(hero.pos().x > 4.0 && hero.on_ground(), "{speed} {hero:?}");
        }
    }
}

#[test]
fn each_shape_falls_down_a_square_shaft_of_its_own_size_and_rides_a_lift_up_it() {
    for kind in KINDS {
        let mut shaft = vec![
            kind.wall([-9.0, 0.0, -9.0], [-0.4, 5.0, 9.0]),
            kind.wall([0.4, 0.0, -9.0], [9.0, 5.0, 9.0]),
        ];
        if !kind.is_2d() {
            shaft.extend([
                kind.wall([-0.4, 0.0, -9.0], [0.4, 5.0, -0.4]),
                kind.wall([-0.4, 0.0, 0.4], [0.4, 5.0, 9.0]),
            ]);
        }
        let with_lift = |y: f32, speed: f32| {
            let lift = kind.block(2.into(), [-0.4, y - 0.2, -0.4], [0.4, y, 0.4], Vec3::Y * speed);
            world(shaft.iter().cloned().chain([lift]))
        };
        let (mut hero, middle) = (Hero::new(kind, 9, Vec3::Y * 5.5), Vec3::Y * kind.size().y * 0.5);
        hero.steps(&with_lift(0.0, 0.0), Vec3::ZERO, 120);
        for count in 0..240 {
            let y = 3.0 * DT * count as f32;
            assert!(hero.pos().abs_diff_eq(middle + Vec3::Y * y, 0.01), "{y} {hero:?}");
            assert!(hero.on_ground() && !hero.crushed(), "{y} {hero:?}");
            hero.step(&with_lift(y, 3.0), Vec3::ZERO);
        }
    }
}

#[test]
fn a_ceiling_that_slopes_down_to_the_floor_is_no_gap() {
    for degrees in [5.0_f32, 15.0] {
        let rot = Quat::from_rotation_z(-degrees.to_radians());
        let roof = Collider::new(2, Shape::cuboid(vec3(40.0, 1.0, 9.0))).with_rot(rot);
        let world = world([floor(), roof.with_pos(Vec3::Y * 2.0 + rot * Vec3::Y * 0.5)]);
        for kind in [Kind::Capsule, Kind::Box, Kind::Cylinder] {
            let mut hero = Hero::new(kind, 9, Vec3::NEG_X);
            hero.steps(&world, Vec3::X * 3.0, 200);
            let held = hero.pos();
            for _ in 0..20 {
                hero.step(&world, Vec3::X * 3.0);
                assert!(hero.pos().abs_diff_eq(held, 1e-4) && held.y > 0.901, "{held} {hero:?}");
            }
        }
    }
}

#[test]
fn a_hero_one_tile_large_that_roams_a_maze_never_gets_into_a_tile() {
    let rng = &mut Rng::new(3);
    for (round, hero) in tile_sized(Vec2::splat(24.0)).cycle().take(24).enumerate() {
        let (mut map, mut solids) = (map(&[]), Vec::new());
        for cell in (0..144).map(|at| IVec2::new(at % 12, at / 12)) {
            let is_rim = cell.min_element() == 0 || cell.max_element() == 11;
            if is_rim || (cell.min_element() > 1 && rng.chance(0.35)) {
                map.set(cell, flat::SOLID);
                solids.push(map.cell_center(cell));
            }
        }
        let (world, mut hero, mut wish) =
            (cave(&map), hero.with_top_down(round % 3 == 0), Vec2::ZERO);
        let (half, is_round) = ([8.0, 7.98, 7.95, 7.9][round % 8 / 2], round % 2 == 1);
        for _ in 0..2000 {
            if rng.chance(0.05) {
                wish =
                    vector(rng, 1.0).truncate().round() * [9.0, 100.0, 400.0, 3000.0][rng.below(4)];
                hero.velocity.y = wish.y;
            }
            hero.velocity =
                if round % 3 == 0 { wish } else { wish.with_y(hero.velocity.y - 900.0 * DT) };
            world.move_and_slide_2d(&mut hero, DT);
            let clear =
                solids.iter().map(|it| (hero.pos - it).abs() - 8.0).map(|apart| match is_round {
                    true => apart.max(Vec2::ZERO).length() - half,
                    false => apart.max_element() - half,
                });
            let clear = clear.fold(f32::INFINITY, f32::min);
            assert!(clear > -0.001 && !hero.crushed(), "{round} {clear} {wish} {hero:?}");
            assert!((hero.pos - 96.0).abs().max_element() < 80.0, "{round} {hero:?}");
        }
    }
}

#[test]
fn each_shape_is_led_into_a_turned_corridor_of_about_its_width_from_any_angle() {
    let rng = &mut Rng::new(5);
    for round in 0..160 {
        let kind = KINDS[round % 4];
        let turn = if kind == Kind::Box { 0.0 } else { rng.range(0.0..6.3) };
        let rot = Quat::from_rotation_y(turn);
        let half = 0.4 + [0.0, 0.001, 0.003, 0.005, 0.008, 0.02][rng.below(6)];
        let sides = [[-9.0, -half], [half, 9.0]].map(|[from, to]| {
            let side = block(2, [1.0, 0.0, from], [3.0, 3.0, to]);
            Collider::new(2, side.shape).with_pos(rot * side.pos).with_rot(rot)
        });
        let world = world(sides.into_iter().chain([floor()]));
        let (speed, slant) = ([0.5, 3.0, 12.0][rng.below(3)], rng.range(0.05..0.9));
        let mut hero = Hero::new(kind, 9, rot * vec3(0.5, 0.004, -slant));
        for _ in 0..(5.0 / speed / DT) as u32 {
            hero.step(&world, rot * vec3(1.0, 0.0, slant) * speed);
            let pos = rot.inverse() * hero.pos();
            let is_clear = !(1.0..3.0).contains(&pos.x) || pos.z.abs() + 0.4 < half + 2e-4;
            assert!(is_clear && hero.on_ground() && !hero.crushed(), "{round} {pos} {hero:?}");
        }
        let pos = rot.inverse() * hero.pos();
        assert!(pos.x > 3.4, "{round} {kind:?} {half} {speed} {slant} {pos}");
    }
}
