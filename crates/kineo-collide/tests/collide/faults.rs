use glam::{Vec2, vec2};
use kineo_core::{Collider2d, Group, Id, Mesh, Query, Shape2d, Shared, Warnings};

use super::*;

/// The warnings for a Scene with a floor added, which a ray must still hit.
fn told(scene: Scene, also: impl FnOnce(&Colliders)) -> Vec<String> {
    let (mut collisions, library) = (Collisions::default(), Library::default());
    let scene = scene.with(floor()).with_query(Query::ray(Vec3::Y * 9.0, Vec3::NEG_Y, 99.0));
    let (results, mut warnings) = (collisions.answer(scene.into(), &library), Warnings::default());
    assert_eq!(Vec::from_iter(results.all_hits().iter().map(|hit| hit.distance)), [9.0]);
    also(results.colliders());
    collisions.warn(&library, &mut warnings);
    warnings.all().iter().map(ToString::to_string).collect()
}

#[track_caller]
fn says(told: Vec<String>, words: &[&str]) {
    assert!(told.len() == 1 && words.iter().all(|word| told[0].contains(word)), "{told:?}");
}

#[test]
fn a_shape_without_a_size_is_left_out_with_a_warning_wherever_it_is_used() {
    let shapes = [
        (Shape::cuboid(vec3(1.0, 0.0, 1.0)), "empty-shape"),
        (Shape::sphere(-1.0), "empty-shape"),
        (Shape::sphere(f32::NAN), "not-finite"),
        (Shape::capsule(1.0, f32::NAN), "not-finite"),
        (Shape::cylinder(f32::INFINITY, 1.0), "not-finite"),
        (Shape::cuboid(Vec3::splat(1e30)), "not-finite"),
        (Shape::hull([]), "empty-shape"),
        (Shape::hull([Vec3::X, Vec3::NAN]), "not-finite"),
        (Shape::mesh(Mesh::CUBE, Vec3::ZERO), "empty-shape"),
        (Shape::mesh_hull(Mesh::named("gone.glb"), Vec3::ONE), "unknown-mesh"),
        (Shape::mesh(Mesh::named("gone.glb"), Vec3::ONE), "unknown-mesh"),
    ];
    for (shape, code) in shapes {
        let group = Group::new(1).with(Collider::new(7, shape.clone()));
        says(told(Scene::default().with(group), |_| ()), &[code, "nodes[0].children[0], Id(7)"]);
        let query = Query::overlap(shape.clone(), Vec3::ZERO).with_slot(3);
        says(told(Scene::default().with_query(query), |_| ()), &[code, "Query in slot 3"]);
        let mut hero = Character::new(8, shape).with_velocity(Vec3::X);
        says(
            told(Scene::default(), |it| it.move_and_slide(&mut hero, DT)),
            &[code, "Character, Id(8)"],
        );
        assert_eq!(hero.pos, Vec3::ZERO);
    }
}

#[test]
fn a_slope_in_degrees_warns() {
    let mut hero = Character::new(8, Shape::sphere(1.0)).with_max_slope(45.0);
    says(told(Scene::default(), |it| it.move_and_slide(&mut hero, DT)), &["slope-out", "radians"]);
}

#[test]
fn a_polygon_that_is_none_is_left_out_with_a_warning() {
    let bow = vec![Vec2::ZERO, Vec2::ONE, Vec2::X, Vec2::Y];
    for points in
        [bow, vec![], vec![Vec2::ZERO, Vec2::X, vec2(2.0, 0.0)], vec![Vec2::X, Vec2::Y, Vec2::NAN]]
    {
        let scene = Scene::default().with(Collider2d::new(2, Shape2d::polygon(points)));
        says(told(scene, |_| ()), &["empty-shape", "edges that do not cross"]);
    }
}

#[test]
fn a_ray_without_a_direction_hits_nothing_and_warns_once() {
    let ray = |origin, dir, distance| {
        Scene::default().with_queries(vec![Query::ray(origin, dir, distance); 2])
    };
    says(told(ray(Vec3::NEG_Y * 0.5, Vec3::ZERO, 1.0), |_| ()), &["query-without-direction"]);
    says(told(ray(Vec3::Y, Vec3::NAN, 1.0), |_| ()), &["not-finite", "its dir"]);
    says(told(ray(Vec3::NAN, Vec3::Y, 1.0), |_| ()), &["not-finite", "its pos"]);
    says(told(ray(Vec3::Y, Vec3::NEG_Y, f32::NAN), |_| ()), &["not-finite", "its distance"]);
}

#[test]
fn a_pose_or_a_velocity_that_is_not_finite_harms_nothing_else() {
    let rock = || Collider::new(2, Shape::sphere(3.0));
    let nodes: [(Node, &str); 4] = [
        (rock().with_pos(Vec3::NAN).into(), "its pos"),
        (rock().with_rot(Quat::NAN).into(), "its rotation"),
        (Shared::new([rock().with_spin(Vec3::INFINITY)]).into(), "a Shared's nodes[0]"),
        (Group::new(1).with_velocity(Vec3::NAN).with(rock()).into(), "its velocity"),
    ];
    for (node, words) in nodes {
        says(told(Scene::default().with(node), |_| ()), &["not-finite", words]);
    }
    let [hero, ..] = heroes(Vec3::Y);
    let mut hero = hero.with_velocity(Vec3::NAN);
    says(told(Scene::default(), |it| it.move_and_slide(&mut hero, DT)), &["its velocity"]);
    assert_eq!(hero.pos, Vec3::Y * 1.9);
}

#[test]
fn nesting_and_repeating_past_the_limits_ends_quickly() {
    let rock = || Collider::new(2, Shape::sphere(1.0)).with_pos(Vec3::X * 50.0);
    let deep =
        (0..10_000).fold(Group::new(0).with(rock()), |inner, _| Group::new(Id::NONE).with(inner));
    assert!(told(Scene::default().with(deep), |_| ()).is_empty());
    let doubled =
        (0..100).fold(Shared::new([rock()]), |inner, _| Shared::new([inner.clone(), inner]));
    says(told(Scene::default().with(doubled), |_| ()), &["too-many-colliders"]);
}
