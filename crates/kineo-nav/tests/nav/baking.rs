use glam::{Quat, ivec2, vec3};
use kineo_core::{Bounds, Character, Image, SpriteSheet, TileMap, Tileset, Warnings};
use kineo_nav::{NavMesh, NavSettings};

use super::*;

fn floor() -> Collider {
    block([-12.0, -1.0, -12.0], [12.0, 0.0, 12.0])
}

fn baked(extras: impl IntoIterator<Item = Collider>) -> NavMesh {
    NavMesh::bake(&world(extras.into_iter().chain([floor()])), NavSettings::default())
}

const WEST: Vec3 = vec3(-8.0, 0.0, 0.0);
const EAST: Vec3 = vec3(8.0, 0.0, 0.0);

#[test]
fn a_path_keeps_about_its_radius_from_every_kind_of_shape_and_lies_on_the_floor() {
    let hull = Shape::hull(
        [-2.0, 2.0]
            .into_iter()
            .flat_map(|y| [vec3(0.0, y, 2.0), vec3(1.0, y, -2.0), vec3(-1.0, y, -2.0)]),
    );
    let cube = Shape::mesh(kineo_core::Mesh::CUBE, Vec3::splat(4.0));
    let round = [Shape::sphere(2.0), Shape::capsule(2.0, 9.0), Shape::cylinder(2.0, 4.0)];
    for shape in round.into_iter().chain([hull, cube, Shape::cuboid(Vec3::splat(4.0))]) {
        let path =
            baked([Collider::new(2, shape.clone()).with_pos(Vec3::Y)]).path(WEST, EAST).unwrap();
        let widest = path.points().iter().map(|it| it.z.abs()).fold(0.0, f32::max);
        assert!((2.25..3.0).contains(&widest), "{shape:?}: {widest}");
        assert!(path.points().iter().all(|it| it.y.abs() < 1e-4), "{shape:?}: {path:?}");
    }
}

#[test]
fn doors_steps_slopes_and_ceilings_are_passed_as_the_settings_say() {
    let passes = |extras: Vec<Collider>| baked(extras).path(WEST, EAST).is_some();
    let door = |half: f32| {
        vec![block([0.0, 0.0, half], [0.3, 3.0, 12.0]), block([0.0, 0.0, -12.0], [0.3, 3.0, -half])]
    };
    let sill = |height| vec![block([0.0, 0.0, -12.0], [2.0, height, 12.0])];
    let beam = |height| vec![block([0.0, height, -12.0], [2.0, 4.0, 12.0])];
    assert_eq!([door(0.6), door(0.35)].map(passes), [true, false]);
    assert_eq!([sill(0.3), sill(0.45)].map(passes), [true, false]);
    assert_eq!([beam(1.95), beam(1.7)].map(passes), [true, false]);
    for (degrees, is_climbed) in [(20_f32, true), (43.0, true), (48.0, false)] {
        let turn = Quat::from_rotation_z(degrees.to_radians());
        let ramp = block([-7.0, -0.01, -2.0], [7.0, 0.01, 2.0]).with_rot(turn);
        let top = turn * Vec3::X * 5.0;
        let path = baked([ramp]).with_snap_distance(0.3).path(WEST, top);
        assert_eq!(
            path.is_some_and(|it| it.points().last().unwrap().distance(top) < 0.15),
            is_climbed,
            "{degrees}"
        );
    }
}

#[test]
fn there_is_ground_on_and_under_a_bridge_but_none_inside_a_solid() {
    let mesh = baked([
        block([-9.0, 2.5, -2.0], [-3.0, 2.7, 2.0]),
        block([2.0, 0.0, -4.0], [10.0, 20.0, 4.0]),
    ]);
    let height = |y| mesh.nearest(vec3(-6.0, y, 0.0)).unwrap().y;
    [(0.0, 0.0), (0.9, 0.0), (2.7, 2.7), (3.6, 2.7)]
        .into_iter()
        .for_each(|(y, ground)| assert_near(height(y), ground, 1e-4));
    assert!(mesh.nearest(vec3(6.0, 0.0, 0.0)).unwrap().distance(vec3(6.0, 0.0, 0.0)) > 4.2);
}

#[test]
fn sensors_characters_other_layers_and_what_is_out_of_bounds_are_left_out() {
    let post = block([-1.0, 0.0, -1.0], [1.0, 3.0, 1.0]);
    let hero = Character::new(3, Shape::cuboid(Vec3::splat(2.0))).collider();
    let level = world([floor(), post.clone().with_sensor(true), post.with_layers(2), hero]);
    let bounds = Bounds { min: vec3(-10.0, -5.0, -3.0), max: vec3(10.0, 5.0, 3.0) };
    let mesh = NavMesh::bake(&level, NavSettings::default().with_mask(1).with_bounds(bounds));
    assert_eq!(mesh.path(WEST, EAST).unwrap().points().len(), 2);
    assert!(mesh.polygons().concat().iter().all(|it| it.z.abs() <= 3.0));
}

#[test]
fn in_2d_a_corridor_of_tiles_takes_exactly_the_discs_that_fit() {
    let tileset =
        Tileset::sheet(SpriteSheet::new(Image::named("tiles"), 16, 16, 1), 1).with_solid([0]);
    let mut map = TileMap::new(tileset, Vec2::splat(16.0));
    map.fill(ivec2(3, 0), ivec2(6, 9), 0_u32);
    (3..=6).for_each(|x| _ = map.remove(ivec2(x, 4)));
    let length = |radius| {
        let mesh = room(160.0, radius, [Collider2d::new(1, Shape2d::tiles(&map))]);
        mesh.path(vec2(20.0, 72.0), vec2(140.0, 72.0)).map(|it| it.length())
    };
    assert_eq!([7.9, 8.1].map(length), [Some(120.0), None]);
}

#[test]
fn settings_that_cannot_be_baked_are_named_in_a_warning() {
    let default = NavSettings::default();
    for (level, settings, cause) in [
        (floor(), default.with_radius(f32::NAN), "radius must be"),
        (floor(), default.with_height(0.0), "height must be"),
        (floor(), default.with_max_slope(45.0), "in radians"),
        (floor(), default.with_cell_size(-1.0), "cell_size must be"),
        (floor(), default.with_mask(2), "no 3D Collider"),
        (floor(), default.with_radius(13.0).with_height(99.0), "no ground has room"),
        (block([-1e5, -1.0, -1e5], [1e5, 0.0, 1e5]), default, "give it bounds"),
    ] {
        let (mut collisions, library, mut warnings) =
            (Collisions::default(), Library::default(), Warnings::default());
        let results = collisions.answer(Scene::default().with(level).into(), &library);
        assert!(NavMesh::bake(results.colliders(), settings).polygons().is_empty());
        collisions.warn(&library, &mut warnings);
        let [warning] = warnings.all() else { panic!("{cause}: {warnings:?}") };
        assert!(
            warning.code() == "nav-bake-failed" && warning.message().contains(cause),
            "{warning}"
        );
    }
}
