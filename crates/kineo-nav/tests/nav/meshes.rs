use glam::vec3;
use kineo_core::{Id, Rng};
use kineo_nav::{NavLink, NavLink2d, NavMesh};

use super::*;

/// Whether a segment goes into a convex, anticlockwise ring by more than a hair.
fn enters(ring: &[Vec2], from: Vec2, to: Vec2) -> bool {
    let (mut first, mut last) = (0.0_f32, 1.0_f32);
    for (a, b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        let [start, end] = [from, to].map(|it| (b - a).normalize().perp_dot(it - a) - 1e-4);
        match (start > 0.0, end > 0.0) {
            (false, false) => return false,
            (false, true) => first = first.max(start / (start - end)),
            (true, false) => last = last.min(start / (start - end)),
            (true, true) => {}
        }
    }
    first < last
}

/// The distances from the first of some points to the rest, by Dijkstra's search of all that is in sight.
fn slow_distances(rings: &[Vec<Vec2>], points: &[Vec2], inside: Bounds2d) -> Vec<f32> {
    let is_inside =
        |it: &&Vec2| it.cmpge(inside.min - 1e-4).all() && it.cmple(inside.max + 1e-4).all();
    let all =
        Vec::from_iter(points.iter().chain(rings.iter().flatten().filter(is_inside)).copied());
    let (mut distances, mut left) = (vec![f32::INFINITY; all.len()], Vec::from_iter(0..all.len()));
    distances[0] = 0.0;
    while let Some(nearest) =
        (0..left.len()).min_by(|a, b| distances[left[*a]].total_cmp(&distances[left[*b]]))
    {
        let from = left.swap_remove(nearest);
        for &to in &left {
            let through = distances[from] + all[from].distance(all[to]);
            if through < distances[to] && !rings.iter().any(|ring| enters(ring, all[from], all[to]))
            {
                distances[to] = through;
            }
        }
    }
    distances
}

/// `rings` are the walls, grown by the radius.
fn check_against_slow_search(
    walls: Vec<Collider2d>,
    rings: &[Vec<Vec2>],
    radius: f32,
    mut pick: impl FnMut() -> Vec2,
) {
    let is_free = |point: &Vec2| !rings.iter().any(|ring| enters(ring, *point, *point));
    let points = Vec::from_iter(std::iter::repeat_with(&mut pick).filter(is_free).take(25));
    let inside = Bounds2d { min: Vec2::splat(radius), max: Vec2::splat(12.0 - radius) };
    let expected = slow_distances(rings, &points, inside);
    // The same walls as obstacles, cut out of a floor of many polygons.
    let floor = (0..36).map(|at| vec2((at % 6) as f32, (at / 6) as f32) * 2.0).map(|low| {
        let corners = rectangle(low.max(inside.min).into(), (low + 2.0).min(inside.max).into());
        corners.map(|it| vec3(it.x, 0.0, it.y))
    });
    let mut carved = NavMesh::from_polygons(floor).unwrap().with_radius(radius);
    let posts = walls.iter().map(|wall| {
        let kineo_core::collision::shape::Form::Rectangle(size) =
            kineo_core::collision::shape::form_2d(&wall.shape)
        else {
            panic!()
        };
        Collider::new(1, Shape::cuboid(vec3(size.x, 1.0, size.y)))
            .with_pos(vec3(wall.pos.x, 0.0, wall.pos.y))
            .with_rot(glam::Quat::from_rotation_y(wall.rotation.to_radians()))
    });
    assert!(carved.update_obstacles(&world(posts), 1));
    let baked = room(12.0, radius, walls);
    for (to, expected) in points.iter().zip(expected) {
        let [from_3d, to_3d] = [points[0], *to].map(|it| vec3(it.x, 0.0, it.y));
        let (path, path_3d) = (baked.path(points[0], *to), carved.path(from_3d, to_3d));
        for length in [path.as_ref().map(|it| it.length()), path_3d.map(|it| it.length())] {
            assert_near(length.unwrap_or(999.0), expected.min(999.0), 2e-3);
        }
        for leg in path.iter().flat_map(|path| path.points().windows(2)) {
            assert!(!rings.iter().any(|ring| enters(ring, leg[0], leg[1])));
        }
    }
}

#[test]
fn paths_among_turned_boxes_are_the_shortest() {
    let mut rng = Rng::new(3);
    for _ in 0..60 {
        let (mut walls, mut rings) = (Vec::new(), Vec::new());
        for _ in 0..18 {
            let [pos, size] =
                [0.0..12.0, 0.1..4.0].map(|it| vec2(rng.range(it.clone()), rng.range(it)));
            let (size, degrees) = (size * vec2(1.0, 0.4), rng.range(0.0..360.0));
            walls.push(
                Collider2d::new(1, Shape2d::rectangle(size)).with_pos(pos).with_rotation(degrees),
            );
            let corners = rectangle((size / -2.0).into(), (size / 2.0).into());
            rings.push(
                corners.map(|it| pos + Vec2::from_angle(-degrees.to_radians()).rotate(it)).to_vec(),
            );
        }
        check_against_slow_search(walls, &rings, 0.0, || {
            vec2(rng.range(0.0..12.0), rng.range(0.0..12.0))
        });
    }
}

#[test]
fn paths_among_tiles_are_the_shortest_though_all_their_corners_are_in_line() {
    let (mut rng, radius) = (Rng::new(4), 0.25);
    for _ in 0..40 {
        let cells = (0..144).map(|at| vec2((at % 12) as f32, (at / 12) as f32));
        let cells = Vec::from_iter(cells.filter(|_| rng.chance(0.25)));
        let (long, short) = (0.5 + radius, 0.5 + radius * (2_f32.sqrt() - 1.0));
        let quarters = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        let octagon =
            quarters.map(|turn| [vec2(long, short), vec2(short, long)].map(|it| turn.rotate(it)));
        let ring = |cell: &Vec2| octagon.as_flattened().iter().map(|it| cell + 0.5 + it).collect();
        let walls = cells.iter().map(|cell| wall((*cell).into(), (cell + 1.0).into())).collect();
        // Many are on an edge or a wall.
        let pick = || vec2(rng.range_int(1..48) as f32, rng.range_int(1..48) as f32) / 4.0;
        check_against_slow_search(walls, &Vec::from_iter(cells.iter().map(ring)), radius, pick);
    }
}

fn level(min: [f32; 2], max: [f32; 2], height: f32) -> [Vec3; 4] {
    rectangle(min, max).map(|it| vec3(it.x, height, it.y))
}

#[test]
fn polygons_join_along_part_of_an_edge_but_not_at_a_point_or_across_a_drop() {
    let ell = [(4, 1), (4, 2), (7, 2), (7, -3), (6, -3), (6, 1)]
        .map(|(x, z)| vec3(x as f32, 0.0, z as f32));
    let rooms = [
        level([0.0, 0.0], [4.0, 4.0], 0.0),
        level([-3.0, -3.0], [0.0, 0.0], 0.0),
        level([0.0, 4.0], [4.0, 8.0], 0.5),
    ];
    let mesh =
        NavMesh::from_polygons(rooms.map(Vec::from).into_iter().chain([ell.into()])).unwrap();
    let start = vec3(1.0, 0.0, 1.0);
    assert_eq!(
        mesh.path(start, vec3(6.0, 0.0, -2.0)).unwrap().points(),
        [start, vec3(6.0, 0.0, 1.0), vec3(6.0, 0.0, -2.0)]
    );
    assert_eq!(
        mesh.path(start, vec3(-2.0, 0.0, -2.0)).or(mesh.path(start, vec3(2.0, 0.5, 6.0))),
        None
    );
    assert_eq!(mesh.path(start, start).unwrap().length(), 0.0);

    let crossed = NavMesh2d::from_polygons([
        rectangle([0.0, 4.0], [9.0, 5.0]),
        rectangle([4.0, 0.0], [5.0, 9.0]),
    ]);
    assert_eq!(crossed.unwrap().path(vec2(0.0, 5.0), vec2(4.0, 9.0)).unwrap().length(), 8.0);
}

/// A ramp that winds three times round a square well, rising by 4 each time.
pub fn spiral() -> NavMesh {
    let corner = |at: usize, out: f32| {
        let Vec2 { x, y } = rectangle([-out, -out], [out, out])[at % 4];
        vec3(x, at as f32, y)
    };
    let flights = (0..12)
        .map(|at| [corner(at, 1.0), corner(at, 3.0), corner(at + 1, 3.0), corner(at + 1, 1.0)]);
    NavMesh::from_polygons(flights).unwrap()
}

#[test]
fn floors_above_each_other_are_told_apart() {
    let path = spiral().path(vec3(-1.0, 0.0, -1.0), vec3(-1.0, 12.0, -1.0)).unwrap();
    assert_eq!(
        Vec::from_iter(path.points().iter().map(|it| it.y)),
        Vec::from_iter((0..=12).map(|it| it as f32))
    );
    assert_near(path.cost(), 24.0, 1e-4);
    assert_eq!(spiral().nearest(vec3(4.0, 5.4, -4.0)), Some(vec3(3.0, 5.0, -3.0)));

    let mut mesh = spiral();
    mesh.update_obstacles(&world([block([-0.2, 4.0, -4.0], [0.2, 6.0, 0.0])]), 1);
    let reaches = |from, to| mesh.path(vec3(2.0, from, 2.0), vec3(2.0, to, 2.0)).is_some();
    assert_eq!([reaches(2.0, 6.0), reaches(6.0, 10.0)], [false, true]);
}

#[test]
fn a_path_is_found_between_any_places_that_are_a_hair_from_corners() {
    let (mesh, mut rng) = (spiral(), Rng::new(8));
    let corners = mesh.polygons().concat();
    let mut place = || {
        let hair = *rng.pick(&[0.0, 2e-7, 4e-6, 1.2e-5, 1e-4]).unwrap();
        rng.pick(&corners).unwrap() + vec3(rng.range(-1.0..1.0), 0.0, rng.range(-1.0..1.0)) * hair
    };
    for _ in 0..3000 {
        let (from, to) = (place(), place());
        let [there, back] = [mesh.path(from, to), mesh.path(to, from)].map(|it| it.unwrap().cost());
        assert_near(there, back, 1e-3);
    }
}

#[test]
fn a_goal_snaps_only_so_far_and_a_start_from_anywhere() {
    let mesh = NavMesh2d::from_polygons([rectangle([0.0, 0.0], [4.0, 4.0])]).unwrap();
    assert_eq!(
        mesh.path(vec2(-900.0, 1.0), vec2(4.9, 1.0)).unwrap().points(),
        [vec2(0.0, 1.0), vec2(4.0, 1.0)]
    );
    for bad in [vec2(5.1, 1.0), Vec2::NAN, Vec2::INFINITY, Vec2::MAX] {
        assert_eq!(mesh.path(Vec2::ONE, bad), None);
    }
    assert!(mesh.with_snap_distance(f32::INFINITY).path(Vec2::ONE, Vec2::splat(1e6)).is_some());
    assert_eq!(NavMesh::default().path(Vec3::ZERO, Vec3::ZERO), None);
}

#[test]
fn links_are_taken_where_they_pay_in_their_direction_and_while_they_are_there() {
    let ledges = [level([0.0, 0.0], [4.0, 4.0], 3.0), level([5.0, 0.0], [99.0, 4.0], 0.0)];
    let mut mesh = NavMesh::from_polygons(ledges).unwrap();
    let [top, edge, foot, far] =
        [(1.0, 3.0), (4.0, 3.0), (8.0, 0.0), (90.0, 0.0)].map(|(x, y)| vec3(x, y, 2.0));
    assert_eq!(mesh.path(top, far), None);
    mesh.insert_link(NavLink::new("jump", edge, foot).with_one_way(true)).unwrap();
    let path = mesh.path(top, far).unwrap();
    assert_eq!((path.points(), path.cost()), (&[top, edge, foot, far][..], 90.0));
    assert_eq!([1, 2, 3].map(|at| path.link_to(at)), [None, Some(Id::from("jump")), None]);
    assert_eq!(mesh.path(far, top), None);

    // It lies away from the goal.
    mesh.insert_link(NavLink::new(7, vec3(6.0, 0.0, 2.0), vec3(93.0, 0.0, 2.0)).with_cost(0.0))
        .unwrap();
    assert_eq!(
        [mesh.path(top, far), mesh.path(far, foot)].map(|it| it.unwrap().cost()),
        [13.0, 5.0]
    );
    assert_eq!(mesh.path(foot, foot + Vec3::X).unwrap().points().len(), 2);
    assert!(mesh.remove_link("jump") && !mesh.remove_link("jump") && mesh.path(top, far).is_none());
}

#[test]
fn an_obstacle_comes_and_goes_and_a_tremor_rebuilds_nothing() {
    let open = room(10.0, 0.5, [wall([4.0, 0.0], [5.0, 4.0]), wall([4.0, 6.0], [5.0, 10.0])]);
    let (mut mesh, from, to) = (open.clone(), vec2(1.0, 5.0), vec2(9.0, 5.0));
    let door = |x: f32| wall([x, 4.0], [x + 0.2, 6.0]).with_layers(2);
    assert!(
        !mesh.update_obstacles(&world([door(4.0).with_sensor(true), door(4.0).with_layers(4)]), 2)
    );
    assert!(mesh.update_obstacles(&world([door(4.0)]), 2) && mesh.path(from, to).is_none());
    assert!(!mesh.update_obstacles(&world([door(4.03)]), 2));
    assert!(
        mesh.update_obstacles(&world([door(7.0)]), 2)
            && mesh.path(from, to).unwrap().length() > 8.5
    );
    assert!(mesh.update_obstacles(&Colliders::default(), 2) && mesh == open);
    assert_eq!(mesh.path(from, to).unwrap().length(), 8.0);
}

#[test]
fn bad_polygons_and_links_are_named_and_odd_ones_do_no_harm() {
    let square = Vec::from(rectangle([0.0, 0.0], [4.0, 4.0]));
    let error =
        |bad: Vec<Vec2>| NavMesh2d::from_polygons([square.clone(), bad]).unwrap_err().to_string();
    assert_eq!(error(vec![Vec2::X]), "polygon 1 has fewer than 3 corners");
    assert!(error(vec![Vec2::X, Vec2::Y, Vec2::NAN]).starts_with("corner 2 of polygon 1 is NaN"));
    let mut mesh = NavMesh2d::from_polygons([square]).unwrap();
    let link = |to| NavLink2d::new(9, Vec2::ONE, to);
    for (link, cause) in [
        (link(Vec2::NAN), "`to` is NaN"),
        (link(Vec2::X * 9.0), "off the mesh"),
        (link(Vec2::X).with_cost(-1.0), "cost is -1"),
    ] {
        let error = mesh.insert_link(link).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains('9'), "{error}");
    }

    // Corners repeat, edges cross, and polygons overlap or have no area.
    let mut rng = Rng::new(5);
    for _ in 0..300 {
        let mut point = || {
            vec3(rng.range_int(0..4) as f32, rng.range_int(0..2) as f32, rng.range_int(0..4) as f32)
        };
        let polygons =
            Vec::from_iter((0..8).map(|at| Vec::from_iter((0..3 + at % 4).map(|_| point()))));
        let flat = polygons.iter().map(|it| it.iter().map(|it| vec2(it.x, it.z)));
        let (flat, mesh) =
            (NavMesh2d::from_polygons(flat).unwrap(), NavMesh::from_polygons(polygons).unwrap());
        let (from, to) = (point(), point());
        assert!(mesh.path(from, to).is_none_or(|it| it.length().is_finite()));
        assert!(flat.path(from.truncate(), to.truncate()).is_none_or(|it| it.length() < 99.0));
    }
}
