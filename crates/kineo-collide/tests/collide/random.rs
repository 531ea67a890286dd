//! Random Scenes, against formulas, against parry's own tests, and against asking one at a time.

use kineo_core::{Contact, Group, Hit, Id, Mesh, Pose, Query, Shared};
use parry3d::shape::SharedShape;

use super::*;

/// A convex Shape, and parry's for it.
pub fn convex(rng: &mut Rng) -> (Shape, SharedShape) {
    let (size, radius) = (vector(rng, 0.9) + 1.2, rng.range(0.2..0.8));
    match rng.below(5) {
        0 => (Shape::cuboid(size * 2.0), SharedShape::cuboid(size.x, size.y, size.z)),
        1 => (Shape::sphere(radius), SharedShape::ball(radius)),
        2 => (
            Shape::capsule(radius, (size.y + radius) * 2.0),
            SharedShape::capsule_y(size.y, radius),
        ),
        3 => (Shape::cylinder(radius, size.y * 2.0), SharedShape::cylinder(size.y, radius)),
        _ => {
            let points: Vec<Vec3> = (0..9).map(|_| vector(rng, 1.5)).collect();
            (Shape::hull(points.clone()), SharedShape::convex_hull(&points).unwrap())
        }
    }
}

/// How far apart parry finds two shapes; negative where they overlap.
pub fn apart(a: (Pose, &SharedShape), b: (Pose, &SharedShape)) -> f32 {
    let pose = |it: Pose| parry3d::math::Pose::from_parts(it.pos, it.rot);
    // Now and then parry fails on a pair. It then says nothing, as for one that is far apart.
    let contact = |nudge: f32| {
        let own = Pose::new(a.0.pos + nudge, a.0.rot);
        parry3d::query::contact(&pose(own), &**a.1, &pose(b.0), &**b.1, 1.0).unwrap()
    };
    [0.0, 1e-4, -1e-4].into_iter().find_map(contact).map_or(1.0, |contact| contact.dist)
}

fn crowd(rng: &mut Rng, count: u64) -> Vec<Collider> {
    let one = |id| {
        let mesh = Shape::mesh(Mesh::CUBE, vector(rng, 3.0));
        let shape = if rng.chance(0.15) { mesh } else { convex(rng).0 };
        Collider::new(id, shape).with_pos(vector(rng, 8.0)).with_rot(turn(rng))
    };
    (0..count).map(one).collect()
}

fn any_query(rng: &mut Rng) -> Query {
    let (pos, dir) = (vector(rng, 9.0), vector(rng, 1.0));
    match rng.below(3) {
        0 => Query::ray(pos, dir, f32::INFINITY),
        1 => Query::cast(convex(rng).0, pos, dir, 9.0).with_rot(turn(rng)),
        _ => Query::overlap(convex(rng).0, pos).with_rot(turn(rng)),
    }
}

#[test]
fn rays_agree_with_the_formulas_for_spheres_and_boxes() {
    let (rng, mut hits) = (&mut Rng::new(1), 0);
    for _ in 0..2000 {
        let (center, rot, half) = (vector(rng, 50.0), turn(rng), vector(rng, 1.0) + 1.5);
        let from = vector(rng, 1.0).normalize() * 9.0;
        let dir = (vector(rng, 2.5) - from).normalize();
        let along = -from.dot(dir);
        let chord = half.x * half.x - (from + dir * along).length_squared();
        let sphere = (chord > 0.0).then(|| along - chord.sqrt());
        let (low, high) = ((-half - from) / dir, (half - from) / dir);
        let (enter, leave) = (low.min(high).max_element(), low.max(high).min_element());
        let cases = [
            (Shape::sphere(half.x), sphere, chord.abs()),
            (Shape::cuboid(half * 2.0), (enter < leave).then_some(enter), (leave - enter).abs()),
            (
                Shape::mesh(Mesh::CUBE, half * 2.0),
                (enter < leave).then_some(enter),
                (leave - enter).abs(),
            ),
        ];
        // A ray that grazes is not asked: the formula's own rounding decides it.
        for (shape, expected, _) in cases.into_iter().filter(|case| case.2 > 0.01) {
            let world = world([Collider::new(1, shape).with_pos(center).with_rot(rot)]);
            let hit = world.hit(&Query::ray(center + rot * from, rot * dir, 99.0));
            about(hit.map_or(-1.0, |hit| hit.distance), expected.unwrap_or(-1.0), 1e-3);
            hits += u32::from(hit.is_some());
        }
    }
    assert!(hits > 1500, "{hits}");
}

#[test]
fn a_spheres_depth_in_a_box_agrees_with_the_formula() {
    let rng = &mut Rng::new(2);
    for _ in 0..2000 {
        let (rot, half, local) = (turn(rng), vector(rng, 1.0) + 1.5, vector(rng, 3.0));
        let over = local.abs() - half;
        let depth = 0.7 - (over.max(Vec3::ZERO).length() + over.max_element().min(0.0));
        let world = world([Collider::new(1, Shape::cuboid(half * 2.0)).with_rot(rot)]);
        let hit = world.hit(&Query::overlap(Shape::sphere(0.7), rot * local));
        about(hit.map_or(0.0, |hit| hit.depth), depth.max(0.0), 1e-5);
    }
}

#[test]
fn depths_and_casts_of_all_convex_shapes_agree_with_parry() {
    let (rng, mut inside, mut met) = (&mut Rng::new(3), 0, 0);
    for _ in 0..2000 {
        let ((a, theirs_a), (b, theirs_b)) = (convex(rng), convex(rng));
        let (own, other) =
            (Pose::new(vector(rng, 3.0), turn(rng)), Pose::new(Vec3::ZERO, turn(rng)));
        let apart =
            |by: Vec3| apart((Pose::new(own.pos + by, own.rot), &theirs_a), (other, &theirs_b));
        let dir = (vector(rng, 1.0) - own.pos).normalize();
        let cast = Query::cast(a, own.pos, dir, 9.0).with_rot(own.rot);
        match world([Collider::new(1, b).with_pose(other)]).hit(&cast) {
            Some(hit) if hit.inside => {
                about(hit.depth, -apart(Vec3::ZERO), 0.02);
                about(apart(hit.normal * (hit.depth + 0.05)), 0.05, 0.02);
                inside += 1;
            }
            Some(hit) => {
                let short = apart(dir * (hit.distance - 0.01));
                // parry's distances are good to about a hundredth.
                assert!(short.abs() < 0.02 || short == 1.0, "{short} {hit:?}");
                met += u32::from(short < 1.0);
            }
            None => assert!((0..18).all(|half| apart(dir * half as f32 * 0.5) > -0.002)),
        }
    }
    assert!(inside > 200 && met > 200, "{inside} {met}");
}

#[test]
fn a_crowd_answers_as_its_colliders_do_one_at_a_time() {
    let rng = &mut Rng::new(4);
    let crowd = crowd(rng, 120);
    let (all, singles) = (world(crowd.clone()), crowd.iter().map(|it| world([it.clone()])));
    let (singles, mut found): (Vec<Colliders>, _) = (singles.collect(), 0);
    // Enough to be answered first by looking through all boxes, and then from a tree.
    for query in (0..300).map(|_| any_query(rng)) {
        let mut each: Vec<Hit> = singles.iter().flat_map(|world| world.hits(&query)).collect();
        let is_overlap = serde_json::to_string(&query).unwrap().contains("Overlap");
        if !is_overlap {
            each.sort_by(|a, b| a.distance.total_cmp(&b.distance));
            each.truncate(1);
        }
        assert_eq!(all.hits(&query), each);
        found += each.len();
    }
    assert!(found > 200, "{found}");
}

#[test]
fn contacts_are_those_found_by_testing_every_pair() {
    let rng = &mut Rng::new(5);
    let crowd: Vec<_> =
        (0..150).map(|_| (convex(rng), Pose::new(vector(rng, 8.0), turn(rng)))).collect();
    let colliders =
        (0..).zip(&crowd).map(|(id, it)| Collider::new(id, it.0.0.clone()).with_pose(it.1));
    let results =
        answer(Scene::default().with_all(colliders).with_queries((0..150).map(Query::contacts)));
    let mut contacts = results.contacts().iter().peekable();
    for (a, b) in (0..150).flat_map(|a| (a + 1..150).map(move |b| (a, b))) {
        let pair = |it: &&Contact| (it.a, it.b) == (Id::from(a as u64), Id::from(b as u64));
        let depth = -apart((crowd[a].1, &crowd[a].0.1), (crowd[b].1, &crowd[b].0.1));
        about(contacts.next_if(pair).map_or(0.0, |it| it.depth), depth.max(0.0), 0.02);
    }
    assert!(contacts.next().is_none() && results.contacts().len() > 50);
}

#[test]
fn a_shared_collides_as_its_nodes_do_inline() {
    let rng = &mut Rng::new(6);
    let (crowd, poses) = (crowd(rng, 90), [(); 2].map(|_| Pose::new(vector(rng, 3.0), turn(rng))));
    let build = |wrap: fn(Vec<Node>) -> Vec<Node>| {
        let [first, second, third] =
            [0, 30, 60].map(|at| crowd[at..at + 30].iter().cloned().map(Node::from));
        let inner = Group::new(1).with_pose(poses[0]).with_all(wrap(first.collect()));
        let outer = Group::new(2)
            .with_pose(poses[1])
            .with_all(wrap(second.chain([inner.into()]).collect()));
        world(third.chain([outer.into()]))
    };
    let (inline, shared) = (build(|nodes| nodes), build(|nodes| vec![Shared::new(nodes).into()]));
    for query in (0..300).map(|_| any_query(rng)) {
        assert_eq!(inline.hits(&query), shared.hits(&query));
    }
    for query in (0..90).map(Query::contacts) {
        assert_eq!(inline.contacts(&query), shared.contacts(&query));
    }
    for _ in 0..20 {
        let ([mut one, ..], run) = (heroes(vector(rng, 6.0)), vector(rng, 9.0));
        let mut other = one.clone();
        steps(&inline, &mut one, run, 40);
        steps(&shared, &mut other, run, 40);
        assert_eq!(one, other);
    }
}
