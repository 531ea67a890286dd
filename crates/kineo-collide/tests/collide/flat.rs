//! 2D, at the scale of pixels.

use glam::{IVec2, Vec2, ivec2, vec2};
use kineo_core::{
    Character2d, Collider2d, Group, Id, Image, Query, Query2d, Shape2d, SpriteSheet, TileMap,
    TileShape, Tileset,
};

use super::*;

pub const SOLID: u32 = 0;
pub const SLOPE: u32 = 1;
const PLANK: u32 = 2;
const FALL: u32 = 3;
const STAIR: u32 = 5;

pub fn tileset() -> Tileset {
    let slope = |top: Vec2| TileShape::polygon([Vec2::ZERO, vec2(16.0, 0.0), top]);
    Tileset::sheet(SpriteSheet::new(Image::named("tiles.png"), 16, 16, 8), 1)
        .with_solid([SOLID])
        .with_shape(SLOPE, slope(vec2(16.0, 16.0)))
        .with_shape(STAIR, slope(vec2(16.0, 16.0)).with_one_way(true))
        .with_shape(FALL, slope(vec2(0.0, 16.0)))
        .with_shape(
            PLANK,
            TileShape::rectangle(vec2(0.0, 12.0), vec2(16.0, 16.0)).with_one_way(true),
        )
}

pub fn map(rows: &[&str]) -> TileMap {
    let legend = [('#', SOLID), ('/', SLOPE), ('-', PLANK), ('L', FALL), ('~', 4), ('s', STAIR)];
    TileMap::new(tileset(), Vec2::splat(16.0)).with_rows(rows, &legend)
}

pub fn cave(map: &TileMap) -> Colliders {
    world([Collider2d::new(1, Shape2d::tiles(map))])
}

/// A rectangle and a capsule, each 10 wide and 14 high.
fn heroes(feet: Vec2) -> [Character2d; 2] {
    [Shape2d::rectangle(vec2(10.0, 14.0)), Shape2d::capsule(5.0, 14.0)]
        .map(|shape| Character2d::new(9, shape).with_pos(feet + Vec2::Y * 7.0))
}

pub fn step(world: &Colliders, hero: &mut Character2d, run: f32) {
    hero.velocity = vec2(run, hero.velocity.y - 900.0 * DT);
    world.move_and_slide_2d(hero, DT);
}

#[track_caller]
fn near(found: Vec2, expected: Vec2, tolerance: f32) {
    super::near(found.extend(0.0), expected.extend(0.0), tolerance);
}

#[test]
fn a_2d_ray_meets_each_shape_where_geometry_says() {
    let notch =
        [(-20.0, -20.0), (20.0, -20.0), (20.0, 0.0), (2.0, 0.0), (2.0, 20.0), (-20.0, 20.0)];
    let half = std::f32::consts::FRAC_1_SQRT_2;
    // The ray comes down −x, at y = 6.
    let cases = [
        (Shape2d::rectangle(vec2(30.0, 20.0)), 0.0, 15.0, Vec2::X),
        (Shape2d::circle(10.0), 0.0, 8.0, vec2(0.8, 0.6)),
        (Shape2d::capsule(5.0, 16.0), 0.0, 4.0, vec2(0.8, 0.6)),
        (Shape2d::polygon(notch.map(Vec2::from)), 0.0, 2.0, Vec2::X),
        // Turned clockwise, its top leans to the right.
        (Shape2d::rectangle(vec2(2.0, 90.0)), 45.0, 6.0 + 2.0 * half, vec2(half, -half)),
    ];
    for (shape, degrees, x, normal) in cases {
        let world = world([Collider2d::new(1, shape).with_rotation(degrees)]);
        let hit = world.hit_2d(&Query2d::ray(vec2(100.0, 6.0), Vec2::NEG_X, 500.0)).unwrap();
        near(hit.point, vec2(x, 6.0), 1e-4);
        near(hit.normal, normal, 1e-5);
    }
}

#[test]
fn contacts_in_2d_push_within_the_plane_and_ignore_3d_and_a_groups_z() {
    let square = |id, pos| Collider2d::new(id, Shape2d::rectangle(Vec2::splat(16.0))).with_pos(pos);
    let scene = Scene::default()
        .with(square(1, Vec2::ZERO))
        .with(Group::new(1).with_pos(vec3(10.0, 0.0, 50.0)).with(square(2, vec2(0.0, 3.0))))
        .with(Collider::new(3, Shape::sphere(9.0)))
        .with_queries([Query2d::contacts(1), Query2d::ray(vec2(99.0, 0.0), Vec2::NEG_X, 99.0)])
        .with_query(Query::contacts(3));
    let results = answer(scene);
    let [contact] = results.contacts_2d() else { panic!("{results:?}") };
    assert_eq!((contact.b, contact.normal, contact.depth), (Id::from(2), Vec2::X, 6.0));
    assert_eq!(results.hit_2d(Id::NONE, 0).unwrap().distance, 81.0);
    assert!(results.contacts().is_empty() && results.all_hits().is_empty());
}

#[test]
fn a_hit_on_a_tile_map_names_the_cell() {
    let map = map(&["~~~#", "####"]).with_pos(vec2(100.0, 0.0));
    let world = world([Collider2d::new(1, Shape2d::tiles(&map)).with_pos(vec2(0.0, -16.0))]);
    let hit = world.hit_2d(&Query2d::ray(vec2(0.0, 8.0), Vec2::X, f32::INFINITY)).unwrap();
    assert_eq!((hit.cell, hit.distance, hit.normal), (Some(ivec2(3, 1)), 148.0, Vec2::NEG_X));
    let cells = world.hits_2d(&Query2d::overlap(Shape2d::circle(6.0), vec2(146.0, 2.0)));
    let cells = Vec::from_iter(cells.iter().flat_map(|hit| hit.cell));
    assert_eq!(cells, [ivec2(2, 0), ivec2(3, 0), ivec2(3, 1)]);
    let at_join = world.hit_2d(&Query2d::ray(vec2(106.0, 10.0), vec2(1.0, -1.0), 99.0)).unwrap();
    near(at_join.normal, Vec2::Y, 1e-6);
}

#[test]
fn a_tile_map_answers_as_a_collider_for_each_tile_does() {
    let (rng, mut map, mut singles) = (&mut Rng::new(9), map(&[]), Vec::new());
    for cell in (0..400).flat_map(|x| (0..12).map(move |y| ivec2(x, y))) {
        if rng.chance(if cell.x < 30 { 0.1 } else { 0.001 }) {
            map.set(cell, SOLID);
            singles.push(
                Collider2d::new(Id::NONE, Shape2d::rectangle(Vec2::splat(16.0)))
                    .with_pos(map.cell_center(cell)),
            );
        }
    }
    let turned = || Group::new(1).with_rot(Quat::from_rotation_z(0.4));
    let whole = world([turned().with(Collider2d::new(1, Shape2d::tiles(&map)))]);
    let (singles, turn) = (world([turned().with_all(singles)]), Vec2::from_angle(0.4));
    for _ in 0..300 {
        let pos = turn.rotate(vec2(
            rng.range(-6000.0..900.0).max(rng.range(-9000.0..400.0)),
            rng.range(0.0..190.0),
        ));
        let dir = turn.rotate(vec2(rng.range(-1.0..40.0), rng.range(-1.0..1.0) * rng.next_f32()));
        let shape = || Shape2d::capsule(9.0, 50.0);
        for query in [
            Query2d::ray(pos, dir, f32::INFINITY),
            Query2d::cast(shape(), pos, dir, 1e4),
            Query2d::overlap(shape(), pos),
        ] {
            let sum = |world: &Colliders| {
                world.hits_2d(&query).iter().map(|hit| 1.0 + hit.distance + hit.depth).sum()
            };
            about(sum(&whole), sum(&singles), 0.01);
        }
    }
}

#[test]
fn a_huge_map_costs_a_query_no_more_than_a_small_one() {
    let bytes = |side: i32| {
        let mut map = map(&[]);
        map.fill(IVec2::ZERO, IVec2::splat(side - 1), SLOPE);
        let queries = [
            Query2d::ray(vec2(-50.0, 9.0), Vec2::ONE, f32::INFINITY),
            Query2d::overlap(Shape2d::circle(20.0), Vec2::splat(99.0)),
        ];
        let scene =
            Scene::default().with(Collider2d::new(1, Shape2d::tiles(&map))).with_queries(queries);
        // Each slope that is looked at is allocated, so this counts them.
        allocation_counter::measure(|| assert!(answer(scene).all_hits_2d().len() > 5)).count_total
    };
    // The first answer also makes the Library.
    bytes(32);
    assert_eq!(bytes(32), bytes(4096));
}

#[test]
fn tile_joins_catch_nothing_on_floors_or_walls_however_far_out() {
    for first in [IVec2::ZERO, IVec2::splat(4000)] {
        let (mut map, origin) = (map(&[]), first.as_vec2() * 16.0);
        map.fill(first - ivec2(0, 2), first + ivec2(50, -1), SOLID);
        map.fill(first + ivec2(40, 0), first + ivec2(41, 20), SOLID);
        let world = cave(&map);
        for mut hero in heroes(origin + vec2(20.0, 0.0)) {
            for count in 1..=300 {
                step(&world, &mut hero, 240.0);
                near(hero.pos - origin, vec2(20.0 + count as f32 * 2.0, 7.0), 0.15);
                assert!(hero.on_ground() && hero.wall().is_none());
            }
            (0..20).for_each(|_| step(&world, &mut hero, 240.0));
            assert_eq!(hero.wall().unwrap().cell, Some(first + ivec2(40, 0)));
            hero.velocity.y = 450.0;
            for count in 1..=118 {
                step(&world, &mut hero, 240.0);
                near(hero.velocity, vec2(0.0, 450.0 - 7.5 * count as f32), 1e-3);
                assert!(!hero.on_ground() && hero.ceiling().is_none() && hero.wall().is_some());
            }
        }
    }
}

#[test]
fn a_hill_of_tiles_is_run_over_without_leaving_it() {
    let world = cave(&map(&["     /#L     ", "    /###L /L ", "###############"]));
    for run in [30.0, 120.0, 600.0] {
        for mut hero in heroes(vec2(20.0, 16.0)) {
            let mut highest = 0.0_f32;
            for _ in 0..(200.0 / run / DT).round() as u32 {
                step(&world, &mut hero, run);
                highest = highest.max(hero.pos.y);
                assert!(hero.on_ground() && hero.wall().is_none(), "{run} {hero:?}");
            }
            near(vec2(hero.pos.x, highest), vec2(220.0, 55.0), 0.2);
        }
    }
    let [hero, _] = heroes(vec2(20.0, 16.0));
    let mut hero = hero.with_max_slope(40.0);
    (0..120).for_each(|_| step(&world, &mut hero, 120.0));
    near(hero.pos, vec2(59.0, 23.0), 0.2);
}

#[test]
fn one_way_tiles_are_jumped_through_walked_along_and_dropped_through() {
    let world = cave(&map(&["------", "      ", "######"]));
    for hero in heroes(vec2(14.0, 16.0)) {
        let mut hero = hero.with_velocity(Vec2::Y * 280.0);
        (0..120).for_each(|_| step(&world, &mut hero, 50.0));
        near(hero.pos, vec2(64.0, 55.0), 0.1);
        hero.drop_through();
        (0..60).for_each(|_| step(&world, &mut hero, 0.0));
        near(hero.pos, vec2(64.0, 23.0), 0.1);
    }
}

#[test]
fn a_2d_platform_carries_and_turns_clockwise() {
    let deck = Collider2d::new(1, Shape2d::rectangle(vec2(200.0, 8.0))).with_pos(vec2(0.0, -4.0));
    for mut hero in heroes(vec2(60.0, 0.0)) {
        step(&world([deck.clone()]), &mut hero, 0.0);
        step(&world([deck.clone().with_velocity(vec2(120.0, 0.0))]), &mut hero, 0.0);
        near(hero.pos, vec2(61.0, 7.05), 1e-3);
        step(&world([deck.clone().with_spin(1_f32.to_degrees())]), &mut hero, 0.0);
        near(hero.platform_velocity(), vec2(4.0, -61.0), 0.4);
    }
}

#[test]
fn seen_from_above_it_slides_along_walls_and_round_corners_alike_in_every_direction() {
    let ends = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| {
        [(11.0, Vec2::X), (0.0, Vec2::X), (-26.0, vec2(1.0, 0.9))].map(|(aside, heading)| {
            let world = world([Collider2d::new(1, Shape2d::rectangle(Vec2::splat(16.0)))]);
            let start = way.rotate(vec2(-40.0, aside));
            let mut hero =
                Character2d::new(9, Shape2d::circle(6.0)).with_top_down(true).with_pos(start);
            for _ in 0..(1.0 / DT) as u32 {
                hero.velocity = way.rotate(heading) * 100.0;
                world.move_and_slide_2d(&mut hero, DT);
                assert!(!hero.on_ground() && hero.ceiling().is_none());
            }
            (vec2(way.x, -way.y).rotate(hero.pos), hero.wall().is_some())
        })
    });
    let [(past_corner, _), (stopped, touches), (past_side, _)] = ends[0];
    assert!(past_corner.x > 45.0 && (past_corner.y - 14.0).abs() < 0.5, "{past_corner}");
    assert!(stopped.abs_diff_eq(vec2(-14.0, 0.0), 0.1) && touches, "{stopped}");
    assert!(past_side.x > 20.0 && past_side.y > 55.0, "{past_side}");
    for (other, first) in ends.as_flattened().iter().zip(ends[0].iter().cycle()) {
        assert!(other.0.abs_diff_eq(first.0, 0.05) && other.1 == first.1, "{ends:?}");
    }
}

#[test]
fn one_way_slopes_and_planks_are_walked_onto_along_and_off_on_the_ground() {
    let hills = [
        ["    s--####", "   s       ", "###########"],
        ["    s######", "   s       ", "###########"],
        ["    /------", "   /#      ", "###########"],
        ["    s------", "   /       ", "###--------"],
        ["    /#-#-##", "   s       ", "-----------"],
    ];
    let shapes = [
        Shape2d::rectangle(vec2(10.0, 14.0)),
        Shape2d::rectangle(Vec2::splat(16.0)),
        Shape2d::rectangle(vec2(12.0, 28.0)),
        Shape2d::capsule(5.0, 14.0),
        Shape2d::capsule(6.0, 28.0),
        Shape2d::circle(8.0),
    ];
    for (rows, shape) in hills.iter().flat_map(|rows| shapes.iter().map(move |it| (rows, it))) {
        let world = cave(&map(rows));
        for run in [12.0, 100.0, 240.0, 900.0] {
            let mut hero = Character2d::new(9, shape.clone()).with_pos(vec2(16.0, 31.0));
            (0..40).for_each(|_| step(&world, &mut hero, 0.0));
            let start = hero.pos;
            for (way, end) in [(1.0, start + vec2(120.0, 32.0)), (-1.0, start)] {
                for _ in 0..(120.0 / run / DT).round() as u32 {
                    step(&world, &mut hero, run * way);
                    assert!(
                        hero.on_ground() && hero.wall().is_none(),
                        "{rows:?} {run} {way} {hero:?}"
                    );
                }
                assert!(hero.pos.abs_diff_eq(end, 0.3), "{rows:?} {run} {way} {hero:?}");
            }
        }
    }
}

#[test]
fn a_one_way_slope_is_walked_through_from_behind_and_jumped_onto_from_below() {
    let world = cave(&map(&["     s    ", "    s     ", "   s      ", "##########"]));
    for run in [12.0, 100.0, 900.0] {
        for mut hero in heroes(vec2(130.0, 16.0)) {
            for _ in 0..(120.0 / run / DT).round() as u32 {
                step(&world, &mut hero, -run);
                assert!(
                    hero.on_ground() && hero.wall().is_none() && !hero.crushed(),
                    "{run} {hero:?}"
                );
            }
            near(hero.pos, vec2(10.0, 23.0), 0.3);
        }
    }
    for hero in heroes(vec2(72.0, 16.0)) {
        let mut hero = hero.with_velocity(Vec2::Y * 300.0);
        (0..120).for_each(|_| step(&world, &mut hero, 0.0));
        assert!(hero.on_ground() && hero.pos.x == 72.0 && hero.pos.y > 47.0, "{hero:?}");
    }
}
