//! Characters that move at random through clutter, checked by geometry that is not the engine's.

use glam::{IVec2, Vec2, ivec2, vec2};
use kineo_core::{Character2d, Collider2d, Mesh, Pose, Shape2d, TileMap};
use parry3d::shape::SharedShape;

use super::flat::{SLOPE, SOLID, tileset};
use super::random::{apart, convex};
use super::*;

const MOVES: u32 = 100_000;

/// Mostly a walk, sometimes a jump or a wild throw, and now and then a crawl.
fn impulse(rng: &mut Rng, velocity: Vec3) -> Vec3 {
    match rng.below(40) {
        0 => vector(rng, 600.0),
        1 => vector(rng, 12.0),
        2 | 3 => vector(rng, 9.0).with_y(velocity.y),
        4 => vector(rng, 0.3).with_y(velocity.y),
        _ => velocity,
    }
}

#[test]
fn a_character_never_ends_inside_a_wall() {
    let (rng, mut touched) = (&mut Rng::new(7), 0);
    let own = [
        SharedShape::capsule_y(0.5, 0.4),
        SharedShape::cuboid(0.4, 0.9, 0.4),
        SharedShape::cylinder(0.9, 0.4),
    ];
    for round in 0..50 {
        let clutter =
            (0..30).map(|_| (convex(rng), Pose::new(vector(rng, 6.0) - Vec3::Y * 3.0, turn(rng))));
        let clutter: Vec<_> = clutter.filter(|it| it.1.pos.distance(Vec3::Y * 5.0) > 5.0).collect();
        let room = Collider::new(0, Shape::mesh(Mesh::CUBE, Vec3::splat(12.0)));
        let things = clutter
            .iter()
            .map(|((shape, _), pose)| Collider::new(1, shape.clone()).with_pose(*pose));
        let world = world(things.chain([room]));
        let (mut hero, mut wish) = (heroes(Vec3::Y * 4.0)[round % 3].clone(), Vec3::ZERO);
        for _ in 0..MOVES / 50 {
            wish = impulse(rng, wish.with_y(hero.velocity.y)).clamp_length_max(900.0);
            hero.velocity.y = wish.y;
            step(&world, &mut hero, wish);
            touched += u32::from(hero.wall().is_some());
            assert!((hero.pos.abs() + vec3(0.4, 0.9, 0.4)).max_element() < 6.0, "{hero:?}");
            assert!(!hero.crushed(), "{round} {hero:?}");
            let pose = Pose::new(hero.pos, Quat::IDENTITY);
            for ((_, shape), at) in clutter.iter().filter(|it| it.1.pos.distance(hero.pos) < 5.0) {
                // parry's answer is itself only good to about a thousandth.
                assert!(apart((pose, &own[round % 3]), (*at, shape)) > -0.002, "{round} {hero:?}");
            }
        }
    }
    assert!(touched > MOVES / 5, "{touched}");
}

/// How far a point is outside a convex, anticlockwise polygon; negative inside.
pub fn outside(point: Vec2, polygon: &[Vec2]) -> f32 {
    let edges =
        || polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(a, b)| (point - a, b - a));
    let nearest = edges().map(|(from, edge)| {
        from.distance(edge * (from.dot(edge) / edge.dot(edge)).clamp(0.0, 1.0))
    });
    let is_inside = edges().all(|(from, edge)| edge.perp_dot(from) > 0.0);
    nearest.fold(f32::INFINITY, f32::min) * if is_inside { -1.0 } else { 1.0 }
}

#[test]
fn a_2d_character_never_ends_inside_a_wall() {
    let (rng, mut touched) = (&mut Rng::new(8), 0);
    let square = [vec2(0.0, 0.0), vec2(16.0, 0.0), vec2(16.0, 16.0), vec2(0.0, 16.0)];
    let corners = [vec2(-5.0, -7.0), vec2(5.0, -7.0), vec2(5.0, 7.0), vec2(-5.0, 7.0)];
    for round in 0..50 {
        // Every other cave is where a map of 4,096 tiles ends, and 32 bits are coarse.
        let first = IVec2::splat(if round % 4 < 2 { 0 } else { 4080 });
        let (mut map, mut walls) = (TileMap::new(tileset(), Vec2::splat(16.0)), Vec::new());
        for cell in (0..16).flat_map(|x| (0..12).map(move |y| ivec2(x, y))) {
            let is_rim = cell.min_element() == 0 || cell.x == 15 || cell.y == 11;
            if is_rim || (cell.y < 9 && rng.chance(0.2)) {
                let tile = if is_rim || rng.chance(0.5) { SOLID } else { SLOPE };
                map.set(first + cell, tile);
                let outline = &square[..if tile == SOLID { 4 } else { 3 }];
                walls.push(Vec::from_iter(outline.iter().map(|it| it + cell.as_vec2() * 16.0)));
            }
        }
        let origin = first.as_vec2() * 16.0;
        let mut colliders = vec![Collider2d::new(1, Shape2d::tiles(&map))];
        for _ in 0..4 {
            let (pos, degrees) = (
                vec2(rng.range(20.0..230.0), rng.range(20.0..110.0)).round(),
                rng.range(0.0..180.0),
            );
            let plank = Collider2d::new(2, Shape2d::rectangle(vec2(50.0, 2.8)));
            colliders.push(plank.with_pos(origin + pos).with_rotation(degrees));
            let turn = Vec2::from_angle(-degrees.to_radians());
            walls.push(Vec::from(corners.map(|it| pos + turn.rotate(it * vec2(5.0, 0.2)))));
        }
        let (world, is_round) = (world(colliders), round % 2 == 0);
        let shape =
            if is_round { Shape2d::circle(6.0) } else { Shape2d::rectangle(vec2(10.0, 14.0)) };
        let (mut hero, mut wish) =
            (Character2d::new(9, shape).with_pos(origin + vec2(128.0, 160.0)), Vec3::ZERO);
        for _ in 0..MOVES / 50 {
            wish = impulse(rng, wish.with_y(hero.velocity.y / 30.0));
            hero.velocity = wish.truncate() * 30.0 - Vec2::Y * 900.0 * DT;
            world.move_and_slide_2d(&mut hero, DT);
            touched += u32::from(hero.wall().is_some());
            let pos = hero.pos - origin;
            assert!(pos.cmpgt(Vec2::splat(16.0)).all() && pos.cmplt(vec2(240.0, 176.0)).all());
            let own = corners.map(|corner| pos + corner);
            // Two convex polygons are apart if an edge of one has all of the other outside it.
            let parts = |one: &[Vec2], other: &[Vec2]| {
                let mut edges = one.iter().zip(one.iter().cycle().skip(1));
                edges.any(|(a, b)| other.iter().all(|point| (b - a).perp_dot(point - a) <= 0.0))
            };
            for wall in walls.iter().filter(|wall| wall[0].distance(pos) < 64.0) {
                let is_clear = if is_round {
                    outside(pos, wall) >= 6.0
                } else {
                    parts(&own, wall) || parts(wall, &own)
                };
                assert!(is_clear, "{round} {wall:?} {hero:?}");
            }
        }
    }
    assert!(touched > MOVES / 5, "{touched}");
}
