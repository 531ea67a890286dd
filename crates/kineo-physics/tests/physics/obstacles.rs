//! Bodies among the Scene's Colliders.

use glam::ivec2;
use kineo_core::{Asset, Group, Mesh, MeshData, Query, Shared, TileMap, TileShape, Tileset};

use super::*;

/// Level ground of many triangles, `side` cells across.
pub fn terrain(side: u32, height: f32) -> Asset {
    let corner = |at: u32| {
        vec3(
            (at % (side + 1)) as f32 - side as f32 / 2.0,
            height,
            (at / (side + 1)) as f32 - side as f32 / 2.0,
        )
    };
    let cells = (0..side * side).map(|at| at / side * (side + 1) + at % side);
    let indices =
        cells.flat_map(|at| [0, side + 1, 1, 1, side + 1, side + 2].map(|step| at + step));
    Asset::mesh(
        "terrain",
        MeshData::new((0..(side + 1) * (side + 1)).map(corner).collect(), indices.collect()),
    )
}

pub fn on_terrain(side: u32) -> Level {
    let mut level =
        Level::of([Collider::new("terrain", Shape::mesh(Mesh::named("terrain"), Vec3::ONE))]);
    level.library.load("level", &[terrain(side, 0.0)], &mut Warnings::default());
    level
}

/// Tile 0 is solid and tile 1 is one-way. The ground's top is at y = 0.
pub fn tiles() -> TileMap {
    let tileset = Tileset::sheet(
        kineo_core::SpriteSheet::new(kineo_core::Image::named("tiles"), 16, 16, 2),
        1,
    );
    let tileset = tileset.with_solid([0]).with_shape(1, TileShape::CELL.with_one_way(true));
    let mut map = TileMap::new(tileset, Vec2::splat(16.0));
    map.fill(ivec2(-300, -3), ivec2(300, -1), 0_u32);
    map
}

#[test]
fn a_sliding_box_trips_on_no_seam_between_triangles_boxes_or_tiles() {
    let slab = |at: i32| {
        Collider::new(Id::NONE, Shape::cuboid(vec3(2.0, 1.0, 9.0))).with_pos(vec3(
            at as f32 * 2.0,
            -0.5,
            0.0,
        ))
    };
    for speed in [1.3, 9.0] {
        for mut level in [on_terrain(100), Level::of([Shared::new((-2..30).map(slab))])] {
            let mut physics =
                world([cube(1, Vec3::Y * 0.5).with_friction(0.0).with_velocity(Vec3::X * speed)]);
            level.run(&mut physics, 5.0);
            assert!(
                pos(&physics, 1).distance(vec3(speed * 5.0, 0.5, 0.0)) < 0.02,
                "{}",
                pos(&physics, 1)
            );
        }
        let mut flat = world_2d([square(1, Vec2::Y * 16.0)
            .with_friction(0.0)
            .with_velocity(Vec2::X * speed * -100.0)]);
        Level::of([Collider2d::new(7, Shape2d::tiles(&tiles()))]).run_2d(&mut flat, 5.0);
        let end = flat.body(1).unwrap().pos();
        assert!(end.distance(vec2(speed * -500.0, 16.0)) < 1.0, "{end}");
    }
}

#[test]
fn a_low_kerb_still_stops_a_box() {
    let kerb = Collider::new(Id::NONE, Shape::cuboid(vec3(2.0, 0.1, 9.0))).with_pos(Vec3::X * 3.0);
    let mut physics = world([cube(1, Vec3::Y * 0.5).with_friction(0.0).with_velocity(Vec3::X)]);
    Level::of([floor(), kerb]).run(&mut physics, 4.0);
    assert!(pos(&physics, 1).x < 1.55);
}

#[test]
fn a_sleeper_falls_when_its_floor_tile_or_mesh_goes() {
    let (mut physics, mut level) = (world([cube(1, Vec3::Y * 0.5)]), on_terrain(4));
    level.run(&mut physics, 1.0);
    assert!(physics.body(1).unwrap().asleep());
    level.library.unload("level", &mut Warnings::default());
    level.library.load("level", &[terrain(4, -2.0)], &mut Warnings::default());
    level.run(&mut physics, 2.0);
    assert_near(pos(&physics, 1).y, -1.5, 0.01);
    level.nodes.clear();
    level.run(&mut physics, 1.0);
    assert_near(pos(&physics, 1).y, -1.5 - G / 2.0, 0.1);

    let (mut flat, mut map) = (world_2d([square(1, vec2(256.0, 16.0))]), tiles());
    Level::of([Collider2d::new(7, Shape2d::tiles(&map))]).run_2d(&mut flat, 1.0);
    (14..18).for_each(|x| _ = map.remove(ivec2(x, -1)));
    Level::of([Collider2d::new(7, Shape2d::tiles(&map))]).run_2d(&mut flat, 1.0);
    assert_near(flat.body(1).unwrap().pos().y, 0.0, 0.6);
    assert!(matches!(flat.contacts()[..], [it] if it.cell.is_some_and(|cell| cell.y == -2)));
}

#[test]
fn a_platform_carries_a_stack_and_a_conveyor_moves_a_box() {
    let mut physics =
        world([cube(1, Vec3::Y * 0.5), cube(2, Vec3::Y * 1.5), cube(3, vec3(0.0, 0.5, 90.0))]);
    let (mut level, plate) =
        (Level::default(), Collider::new(Id::NONE, Shape::cuboid(vec3(30.0, 1.0, 4.0))));
    let at = |time: f32| vec3(1.0, 1.5, 0.0) * (time - 1.0).clamp(0.0, 3.0);
    for time in (0..steps(5.0)).map(|step| step as f32 * DT) {
        let lift =
            Group::new(Id::NONE).with_pos(at(time)).with_velocity((at(time + DT) - at(time)) / DT);
        let belt = plate.clone().with_pos(vec3(0.0, -0.5, 90.0)).with_velocity(Vec3::X * 2.0);
        level.nodes = vec![lift.with(plate.clone().with_pos(Vec3::Y * -0.5)).into(), belt.into()];
        level.step(&mut physics);
        assert!(!(2.0..=3.9).contains(&time) || physics.began().is_empty());
    }
    assert!(pos(&physics, 2).distance(vec3(3.0, 6.0, 0.0)) < 0.25, "{}", pos(&physics, 2));
    assert_near(pos(&physics, 3).x, 10.0 - 4.0 / G, 0.1);
}

#[test]
fn a_body_goes_up_through_a_one_way_collider_and_lands_on_it() {
    let plank = Collider::new(7, Shape::cuboid(vec3(9.0, 0.2, 9.0)))
        .with_pos(Vec3::Y * 2.9)
        .with_one_way(true);
    for (speed, rests) in [(9.0, 3.5), (40.0, 3.5), (6.5, 0.5)] {
        let mut physics = world([cube(1, Vec3::Y * 0.5).with_velocity(Vec3::Y * speed)]);
        Level::of([floor(), plank.clone()]).run(&mut physics, 10.0);
        assert_near(pos(&physics, 1).y, rests, 0.01);
    }
    let mut map = tiles();
    map.fill(ivec2(-4, 5), ivec2(4, 5), 1_u32);
    let mut flat = world_2d([square(1, Vec2::Y * 16.0).with_velocity(Vec2::Y * 600.0)]);
    Level::of([Collider2d::new(7, Shape2d::tiles(&map))]).run_2d(&mut flat, 3.0);
    assert_near(flat.body(1).unwrap().pos().y, 112.0, 0.6);
}

#[test]
fn layers_and_dimensions_decide_what_a_body_meets_and_ids_do_not() {
    let bodies = [
        cube(1, Vec3::Y * 0.5).with_mask(!2),
        cube("floor", vec3(3.0, 0.5, 0.0)),
        cube(5, vec3(9.0, 2.0, 0.0)),
        cube(3, vec3(6.0, 0.5, 0.0)),
        cube(4, vec3(6.0, 2.0, 0.0)).with_layers(4).with_mask(!1),
    ];
    let ground = Shared::new([floor().with_layers(2)]).with_scope("yard");
    let namesake = Collider::new(3, Shape::default()).with_pos(vec3(9.0, 0.5, 0.0));
    let mut level = Level::of([Node::from(ground), namesake.into(), floor_2d().into()]);
    let mut physics = world(bodies);
    level.run(&mut physics, 2.0);
    assert!(pos(&physics, 1).y < -9.0);
    [Id::from("floor"), 3.into(), 4.into()]
        .into_iter()
        .for_each(|id| assert_near(pos(&physics, id).y, 0.5, 0.01));
    assert_near(pos(&physics, 5).y, 1.5, 0.01);
    assert_eq!(physics.contacts_of(3)[0].scope_b, Id::from("yard"));
}

#[test]
fn queries_meet_bodies_awake_or_asleep() {
    let mut physics = world((1..=100).map(|id| cube(id, vec3(id as f32 * 2.0 - 100.0, 3.0, 0.0))));
    let mut level = Level::of([floor()]);
    for (seconds, top) in [(0.0, 3.5), (3.0, 1.0)] {
        level.run(&mut physics, seconds);
        let hit = level
            .with(physics.nodes())
            .hit(&Query::ray(vec3(40.0, 9.0, 0.0), Vec3::NEG_Y, 20.0))
            .unwrap();
        assert!(hit.id == Id::from(70) && (hit.point.y - top).abs() < 0.01);
    }
}
