use std::f32::consts::{FRAC_PI_2, SQRT_2};
use std::sync::Arc;

use kineo_core::{Group, Id, Mesh, Query, Shared, Warnings};

use super::*;

fn ball(id: u64, pos: Vec3) -> Collider {
    Collider::new(id, Shape::sphere(1.0)).with_pos(pos)
}

fn ids(hits: &[kineo_core::Hit]) -> Vec<u64> {
    hits.iter().map(|hit| hit.id.into()).collect()
}

#[test]
fn a_ray_meets_each_shape_where_geometry_says() {
    let corners = [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis, -axis]);
    // The ray comes down −x, at y = 0.6 and z = 0.
    let cases = [
        (Shape::cuboid(Vec3::splat(2.0)), 1.0, Vec3::X),
        (Shape::sphere(1.0), 0.8, vec3(0.8, 0.6, 0.0)),
        (Shape::capsule(0.5, 1.6), 0.4, vec3(0.8, 0.6, 0.0)),
        (Shape::cylinder(0.7, 2.0), 0.7, Vec3::X),
        (Shape::mesh(Mesh::CUBE, vec3(-3.0, 2.0, 1.0)), 1.5, Vec3::X),
        (Shape::mesh_hull(Mesh::CUBE, vec3(3.0, 2.0, 1.0)), 1.5, Vec3::X),
        (Shape::hull(corners), 0.4, vec3(1.0, 1.0, 0.0) / SQRT_2),
    ];
    for (shape, x, normal) in cases {
        let ray = Query::ray(vec3(5.0, 0.6, 0.0), Vec3::NEG_X * 7.0, f32::INFINITY);
        let hit = world([Collider::new(1, shape)]).hit(&ray).unwrap();
        about(hit.distance, 5.0 - x, 1e-6);
        near(hit.point, vec3(x, 0.6, 0.0), 1e-4);
        near(hit.normal, normal, 1e-4);
        assert!(!hit.inside);
    }
}

#[test]
fn a_ray_gives_the_nearest_hit_within_its_length_and_ties_go_to_the_lower_id() {
    let world = world([
        ball(1, Vec3::X * 9.0),
        ball(7, Vec3::X * 5.0),
        ball(3, Vec3::X * 5.0),
        ball(4, Vec3::X * 5.0),
    ]);
    let ray = |length| world.hits(&Query::ray(Vec3::ZERO, Vec3::X, length));
    assert_eq!((ids(&ray(100.0)), ray(100.0)[0].distance), (vec![3], 4.0));
    assert_eq!([ray(4.0).len(), ray(3.99).len(), ray(-1.0).len()], [1, 0, 0]);
}

#[test]
fn a_ray_from_inside_hits_at_distance_zero_and_says_so() {
    let hit = world([floor()]).hit(&Query::ray(vec3(3.0, -0.25, 0.0), Vec3::X, 1.0)).unwrap();
    assert_eq!((hit.inside, hit.distance, hit.depth), (true, 0.0, 0.25));
    assert_eq!((hit.point, hit.normal), (vec3(3.0, -0.25, 0.0), Vec3::Y));
    assert_eq!(world([floor()]).hit(&Query::ray(Vec3::ZERO, Vec3::Y, 1.0)), None);
}

#[test]
fn a_ray_into_the_join_of_two_triangles_gets_their_normal() {
    let world = world([Collider::new(1, Shape::mesh(Mesh::PLANE, vec3(1000.0, 0.0, 1000.0)))]);
    for from in [vec3(3.0, 2.0, 0.0), vec3(-3.0, 2.0, 1.0), vec3(0.0, -2.0, 5.0)] {
        let hit = world.hit(&Query::ray(from, -from, 10.0)).unwrap();
        near(hit.normal, Vec3::Y * from.y.signum(), 1e-6);
    }
}

#[test]
fn a_cast_stops_where_its_shape_first_touches() {
    let world = world([floor()]);
    let cube = Query::cast(Shape::default(), Vec3::Y * 3.0, Vec3::NEG_Y, 9.0);
    let hit = world.hit(&cube.with_rot(Quat::from_rotation_z(FRAC_PI_2 / 2.0))).unwrap();
    about(hit.distance, 3.0 - SQRT_2 / 2.0, 1e-6);
    let hit = world.hit(&Query::cast(Shape::sphere(1.0), Vec3::Y * 4.0, vec3(4.0, -3.0, 0.0), 9.0));
    assert_eq!(hit.map(|hit| (hit.distance, hit.normal)), Some((5.0, Vec3::Y)));
    near(hit.unwrap().point, Vec3::X * 4.0, 1e-5);
}

#[test]
fn a_query_skips_its_owner_its_exclusions_and_other_layers() {
    let world = world((1..=5).map(|id| ball(id, Vec3::ZERO).with_layers(1 << (id % 2))));
    let all = || Query::overlap(Shape::sphere(1.0), Vec3::X);
    assert_eq!(ids(&world.hits(&all().with_owner(2))), [1, 3, 4, 5]);
    assert_eq!(ids(&world.hits(&all().without([1, 4]))), [2, 3, 5]);
    assert_eq!(ids(&world.hits(&all().with_mask(0b01))), [2, 4]);
}

#[test]
fn rays_pass_sensors_and_the_back_of_one_way_colliders_but_overlaps_find_both() {
    let world = world([ball(2, Vec3::Y * 2.0).with_sensor(true), floor().with_one_way(true)]);
    let down = Query::ray(Vec3::Y * 9.0, Vec3::NEG_Y, 99.0);
    assert_eq!(ids(&world.hits(&down)), [1]);
    assert_eq!(ids(&world.hits(&down.with_sensors(true))), [2]);
    assert_eq!(world.hit(&Query::ray(Vec3::Y * -9.0, Vec3::Y, 99.0)), None);
    assert_eq!(ids(&world.hits(&Query::overlap(Shape::sphere(2.0), Vec3::Y))), [1, 2]);
}

#[test]
fn contacts_come_once_a_pair_sorted_with_the_normal_from_a_to_b() {
    let twice = [ball(2, Vec3::X * -1.5), ball(2, Vec3::X * -1.9)];
    let scene = Scene::default()
        .with_all([ball(9, Vec3::Y * 1.75), ball(5, Vec3::ZERO), ball(3, Vec3::Z * 2.0)])
        .with_all(twice)
        .with_queries([9, 5, 2].map(Query::contacts));
    let results = answer(scene);
    let found = results.contacts().iter().map(|it| (it.a.into(), it.b.into(), it.normal, it.depth));
    assert_eq!(Vec::from_iter(found), [(2_u64, 5_u64, Vec3::X, 0.5), (5, 9, Vec3::Y, 0.25)]);
    assert_eq!(results.contacts()[0].point, Vec3::X * -0.75);
    assert_eq!([5, 7].map(|id| results.contacts()[0].other(id)), [Some(Id::from(2)), None]);
}

#[test]
fn hits_come_in_query_order_then_by_id_and_are_found_by_owner_and_slot() {
    let at = |x: f32| Query::overlap(Shape::sphere(0.5), Vec3::X * x);
    let scene = Scene::default()
        .with_all([ball(8, Vec3::ZERO), ball(4, Vec3::ZERO), ball(2, Vec3::X * 9.0)])
        .with_queries([
            at(0.0).with_owner(7).with_slot(1),
            at(9.0).with_owner(7),
            at(50.0).with_owner(6),
        ]);
    let results = answer(scene);
    assert_eq!(ids(results.all_hits()), [4, 8, 2]);
    assert_eq!(ids(&Vec::from_iter(results.hits(7, 1))), [4, 8]);
    assert_eq!((results.hit(7, 0).unwrap().id, results.hit(6, 0)), (Id::from(2), None));
}

#[test]
fn colliders_in_groups_answer_in_world_space() {
    let inner = Group::new(2).with_pos(Vec3::Z * 3.0).with(ball(1, Vec3::Z * 2.0));
    let outer = Group::new(1).with_pos(Vec3::Y).with_rot(Quat::from_rotation_y(FRAC_PI_2));
    let hit = world([outer.with(inner)]).hit(&Query::ray(Vec3::Y, Vec3::X, 9.0)).unwrap();
    near(hit.point, vec3(4.0, 1.0, 0.0), 1e-5);
}

#[test]
fn a_scope_comes_back_in_hits_and_keeps_equal_ids_apart() {
    let tree = Shared::new([ball(1, Vec3::ZERO)]);
    let used = |scope: u64| {
        Group::new(scope).with_pos(Vec3::X * scope as f32).with(tree.clone().with_scope(scope))
    };
    let world = world([used(10), used(11)]);
    let ray = Query::ray(Vec3::ZERO, Vec3::X, 99.0);
    let named = |query: &Query| world.hit(query).map(|hit| (hit.id.into(), hit.scope.into()));
    assert_eq!(named(&ray), Some((1_u64, 10_u64)));
    assert_eq!(named(&ray.clone().with_owner(1).with_scope(10)), Some((1, 11)));
    assert_eq!(named(&ray.without([Id::from(1).in_scope(10)])), Some((1, 11)));
    let contacts = world.contacts(&Query::contacts(1).with_scope(11));
    let scopes = contacts.iter().map(|it| (it.scope_a.into(), it.scope_b.into(), it.normal));
    assert_eq!(Vec::from_iter(scopes), [(10_u64, 11_u64, Vec3::X)]);
}

#[test]
fn a_game_that_asks_nothing_has_its_colliders_left_unread() {
    let (mut collisions, library) = (Collisions::default(), Library::default());
    let broken = Scene::default().with(ball(1, Vec3::NAN));
    let (results, mut warnings) =
        (collisions.answer(Arc::new(broken), &library), Warnings::default());
    collisions.warn(&library, &mut warnings);
    assert!(warnings.all().is_empty());
    assert_eq!(results.colliders().hit(&Query::ray(Vec3::ZERO, Vec3::X, 1.0)), None);
    collisions.warn(&library, &mut warnings);
    assert_eq!(warnings.all().len(), 1);
}

#[test]
fn an_unchanged_shared_costs_a_step_the_same_whatever_its_size() {
    let bytes = |count: u64| {
        let rocks = Shared::new((0..count).map(|id| ball(id, Vec3::X * 3.0 * id as f32)));
        let queries = [Query::ray(vec3(3.0, 5.0, 0.0), Vec3::NEG_Y, 9.0), Query::contacts(2)];
        let scene = Arc::new(Scene::default().with(rocks).with_queries(queries));
        let (mut collisions, library) = (Collisions::default(), Library::default());
        let mut step =
            || assert_eq!(ids(collisions.answer(scene.clone(), &library).all_hits()), [1]);
        step();
        allocation_counter::measure(step).bytes_total
    };
    assert_eq!(bytes(20), bytes(20_000));
}

#[test]
fn the_default_colliders_are_empty() {
    let (results, [mut hero, ..]) = (QueryResults::default(), heroes(Vec3::ZERO));
    assert_eq!(results.colliders().hit(&Query::ray(Vec3::ZERO, Vec3::X, 1.0)), None);
    hero.velocity = Vec3::X * 2.0;
    results.colliders().move_and_slide(&mut hero, 0.5);
    assert_eq!((hero.pos.x, hero.on_ground()), (1.0, false));
}

#[test]
fn hulls_that_meet_at_their_first_corners_are_measured() {
    let corner = |id: u64| Collider::new(id, Shape::hull([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]));
    let results =
        answer(Scene::default().with_all([1, 2].map(corner)).with_query(Query::contacts(1)));
    about(results.contacts()[0].depth, 1.0 / 3.0_f32.sqrt(), 1e-4);
    let hit = results.colliders().hit(&Query::ray(Vec3::ZERO, Vec3::ONE, 9.0));
    assert_eq!(hit.unwrap().distance, 0.0);
}
