use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::FRAC_PI_2;

use glam::{Mat3, Mat4, Quat, Vec2, Vec3Swizzles, vec2};
use kineo_core::scene::light;
use kineo_core::scene::shared::allocation;
use kineo_core::{Color, Draw, Id, Node, Pose, Sprite, Transform2d};
use kineo_graph::builtin::*;
use kineo_graph::{ContainerKind, Part, Transform};

use super::*;

/// The Nodes that are neither Groups nor Shareds, in order, each with its parent's world Pose.
fn leaves(nodes: &[Node], parent: Pose) -> Vec<(Node, Pose)> {
    let each = nodes.iter().flat_map(|node| match node {
        Node::Group(group) => leaves(&group.children, parent.compose(group.pose())),
        Node::Shared(shared) => {
            let shown = shared.nodes().iter().enumerate().filter(|(at, _)| !shared.is_hidden(*at));
            leaves(&shown.map(|(_, node)| node.clone()).collect::<Vec<_>>(), parent)
        }
        _ => vec![(node.clone(), parent)],
    });
    each.collect()
}

fn shown(graph: &Graph) -> Vec<(Node, Pose)> {
    leaves(&graph.nodes(), Pose::IDENTITY)
}

fn rigid(pose: Pose) -> Mat4 {
    Mat4::from_rotation_translation(pose.rot, pose.pos)
}

fn draw_matrix(draw: &Draw) -> Mat4 {
    let axes = Mat4::from_quat(draw.scale_rot());
    rigid(draw.pose()) * axes * Mat4::from_scale(draw.scale) * axes.transpose()
}

fn sprite_matrix(sprite: &Sprite) -> Mat4 {
    let turn = |degrees: f32| Mat4::from_rotation_z(-degrees.to_radians());
    let (it, axes) = (sprite.transform, turn(sprite.scale_rotation()));
    let sign = |flipped| if flipped { -1.0 } else { 1.0 };
    Mat4::from_translation(it.pos.extend(0.0))
        * turn(it.rotation)
        * (axes * Mat4::from_scale(it.scale().extend(1.0)) * axes.transpose())
        * Mat4::from_scale(vec3(sign(sprite.flip().0), sign(sprite.flip().1), 1.0))
}

/// A part, and its matrix as the rules define it.
fn random_part(rng: &mut Rng, flat: bool) -> (Part, Mat4) {
    let (mut a, mut b, angle) = (vector(rng, 2.0), vector(rng, 2.0), rng.range(-3.0..3.0));
    match rng.below(12) {
        0 => a = Vec3::splat(a.x),
        1 => a.y = 0.0,
        _ => {}
    }
    if flat {
        (a.z, b) = (1.0, Vec3::Z);
    }
    let (rot, moved) = (Quat::from_axis_angle(b.normalize(), angle), Mat4::from_translation(a));
    match rng.below(10) {
        0 => (Part::Located(a), moved),
        1 => (Part::Sized(a), Mat4::IDENTITY),
        2 if !flat => {
            let arc = Quat::from_axis_angle(b.cross(a).normalize(), b.angle_between(a));
            (Part::Oriented { orientation: a, up: b }, Mat4::from_quat(arc))
        }
        3 => (Part::Rotated(rot), Mat4::from_quat(rot)),
        4 => (Part::AxisRotated { axis: b, angle }, Mat4::from_quat(rot)),
        5 => (Part::Pivoted(a), moved),
        6 => {
            let whole = Transform::default()
                .with_location(b)
                .with_scaling(a)
                .with_angle(angle.abs())
                .with_axis(b);
            let turn = Mat4::from_axis_angle(b.normalize(), angle.abs());
            (whole.into(), Mat4::from_translation(b) * turn * Mat4::from_scale(a))
        }
        7 => {
            let whole =
                Transform2d::at(a.xy()).with_rotation(angle.to_degrees()).with_scale(a.yx().abs());
            let scale = Mat4::from_scale(a.yx().abs().extend(1.0));
            (
                whole.into(),
                Mat4::from_translation(a.with_z(0.0)) * Mat4::from_rotation_z(-angle) * scale,
            )
        }
        _ => (Part::Scaled(a), Mat4::from_scale(a)),
    }
}

#[test]
fn random_chains_of_parts_draw_where_their_matrices_say() {
    let (rng, mut sheared) = (&mut Rng::new(5), [0, 0]);
    for round in 0..1500 {
        let (mut graph, flat) = (Graph::new(1), round % 3 == 0);
        let (mut node, mut matrix, mut expected) = (graph.root(), Mat4::IDENTITY, BTreeMap::new());
        for _ in 0..4 {
            let parts: Vec<_> = (0..rng.below(4)).map(|_| random_part(rng, flat)).collect();
            matrix = parts.iter().rev().fold(matrix, |outer, (_, inner)| outer * *inner);
            let entity =
                parts.iter().fold(Entity::default(), |entity, (part, _)| entity.with_part(*part));
            let entity = entity.with_moving(rng.chance(0.2));
            let entity = if flat {
                entity.with(SpriteBehaviour::default())
            } else {
                entity.with(MeshBehaviour::default())
            };
            node = graph.spawn(entity, node).unwrap();
            expected.insert(node, matrix);
        }
        for (leaf, parent) in shown(&graph) {
            let (id, own) = match &leaf {
                Node::Draw(draw) => (draw.id, draw_matrix(draw)),
                Node::Sprite(sprite) => (sprite.id, sprite_matrix(sprite)),
                other => panic!("{other:?}"),
            };
            let axes = Mat3::from_mat4(own);
            sheared[usize::from(flat)] += usize::from(axes.x_axis.dot(axes.y_axis).abs() > 0.01);
            let node = graph.entity_of(id).unwrap();
            let matrix = expected.remove(&node).unwrap();
            let tolerance =
                1e-3 * matrix.to_cols_array().iter().fold(1.0, |most, it| it.abs().max(most));
            assert!(graph.world_matrix(node).unwrap().abs_diff_eq(matrix, tolerance));
            for point in [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z] {
                let off =
                    (rigid(parent) * own).transform_point3(point) - matrix.transform_point3(point);
                let off = if flat { off.with_z(0.0) } else { off };
                assert!(off.length() < tolerance, "round {round}: {off} {graph:?}");
            }
        }
        assert!(expected.is_empty());
    }
    assert!(sheared.iter().all(|count| *count > 100), "{sheared:?}");
}

#[test]
fn a_moving_container_becomes_a_group_and_its_scale_goes_into_the_draws() {
    let (mut graph, turn) = (Graph::new(1), Quat::from_rotation_y(1.0));
    let hub = Entity::named("hub").with_moving(true).with_part(Part::Scaled(Vec3::splat(2.0)));
    let hub = spawn(&mut graph, hub, "");
    let moon = Entity::default().with_part(Part::Located(Vec3::X)).with(MeshBehaviour::default());
    spawn(&mut graph, moon, "hub");
    graph.set_pos(hub, Vec3::Y).unwrap();
    graph.set_rot(hub, turn).unwrap();
    let [Node::Group(group)] = &graph.nodes()[..] else { panic!("{:?}", graph.nodes()) };
    assert_eq!((Some(group.id), group.pose()), (graph.id(hub), Pose::new(Vec3::Y, turn)));
    let [Node::Draw(moon)] = &group.children[..] else { panic!("{group:?}") };
    assert_eq!((moon.pos, moon.scale), (Vec3::X * 2.0, Vec3::splat(2.0)));
}

#[test]
fn lights_speakers_and_cameras_take_the_pose_alone() {
    let place = Transform::default().with_scaling(vec3(2.0, 3.0, 4.0)).with_location(Vec3::Y);
    let lamp = Entity::default()
        .with_part(place.with_rotation(Quat::from_rotation_y(FRAC_PI_2)))
        .with(LightBehaviour::from(kineo_core::Light::spot(
            Vec3::ZERO,
            Vec3::NEG_Z,
            Color::WHITE,
            7.0,
        )))
        .with(SpeakerBehaviour::new("hum.ogg").with_range(5.0))
        .with(CameraBehaviour::default());
    let mut graph = Graph::from_root(1, lamp);
    let flat =
        Entity::default().with(Camera2dBehaviour::default()).with_part(Part::Located(Vec3::Y));
    spawn(&mut graph, flat, "");
    let [(Node::Light(spot), above), (Node::Speaker(hum), _)] = &shown(&graph)[..] else {
        panic!()
    };
    let spot = light::placed(spot, *above);
    assert!(
        spot.dir().abs_diff_eq(Vec3::NEG_X, 1e-6) && (spot.pos(), spot.range()) == (Vec3::Y, 7.0)
    );
    assert_eq!((hum.pos(), hum.range()), (Some(Vec3::Y), Some(5.0)));
    let [camera, flat] = graph.cameras()[..] else { panic!() };
    assert!(camera.eye() == Vec3::Y && camera.target().abs_diff_eq(vec3(-1.0, 1.0, 0.0), 1e-6));
    assert!(flat.target().xy().abs_diff_eq(vec2(0.0, 4.0), 1e-5));
}

#[test]
fn colliders_take_scale_by_axis_and_warn_of_shear() {
    use kineo_core::collision::shape::{Form, form};
    let mut graph =
        Graph::from_root(1, Entity::default().with_part(Part::Scaled(vec3(2.0, 3.0, 4.0))));
    let cuboid = ColliderBehaviour::new(ColliderShape::Cuboid(vec3(1.0, 1.0, 0.5)));
    let wall = spawn(&mut graph, Entity::named("wall").with(cuboid), "");
    graph.set_rot(wall, Quat::from_rotation_y(FRAC_PI_2)).unwrap();
    let [(Node::Collider(collider), _)] = &shown(&graph)[..] else { panic!() };
    let Form::Cuboid(size) = form(&collider.shape) else { panic!() };
    assert!(size.abs_diff_eq(vec3(4.0, 3.0, 1.0), 1e-5), "{size}");
    assert_eq!((graph.entity_of(collider.id), graph.warnings()), (Some(wall), vec![]));
    graph.set_rot(wall, Quat::from_rotation_y(0.5)).unwrap();
    assert!(graph.warnings()[0].to_string().starts_with("warning[sheared-collider]: \"wall\""));
}

#[test]
fn two_graphs_of_one_file_keep_their_scene_ids_apart() {
    let load = || Graph::from_json(r#"{"instanceID": 1}"#).unwrap();
    let (one, two) = (load().with_scope(1), load().with_scope(2));
    let id = one.id(one.root()).unwrap();
    assert_eq!((one.entity_of(id), two.entity_of(id)), (Some(one.root()), None));
    assert_eq!([Id::from(1), Id::NONE].map(|id| one.entity_of(id)), [None; 2]);
}

fn ids_in_order(graph: &Graph) -> (Vec<Handle>, BTreeMap<Id, [u32; 3]>) {
    let (mut sprites, mut draws) = (Vec::new(), BTreeMap::new());
    for (node, parent) in shown(graph) {
        match node {
            Node::Sprite(sprite) => sprites.push(graph.entity_of(sprite.id).unwrap()),
            Node::Draw(draw) => {
                let pos = parent.compose(draw.pose()).pos + draw.tint.r;
                assert!(draws.insert(draw.id, pos.to_array().map(f32::to_bits)).is_none());
            }
            other => panic!("{other:?}"),
        }
    }
    (sprites, draws)
}

#[test]
fn the_kept_nodes_stay_true_through_random_changes_and_sprites_keep_the_trees_order() {
    for seed in 0..4 {
        let rng = &mut Rng::new(seed);
        let mut graph =
            Graph::from_root(seed, Entity::default().with_container(ContainerKind::Array));
        let mut nodes = vec![graph.root()];
        for round in 0..150 {
            for _ in 0..if round % 50 == 0 { 500 } else { rng.below(12) } {
                let (a, b) = (*rng.pick(&nodes).unwrap(), nodes[rng.below(nodes.len().min(12))]);
                _ = match if round % 50 == 0 { 20 } else { rng.below(14) } {
                    0 if a != graph.root() => graph.set_pos(a, vector(rng, 9.0).round()),
                    1 => graph.transfer(a, b),
                    2 if graph.children(a).len() == 0 => graph.destroy(a),
                    3 => graph.reverse(b),
                    4 if a != graph.root() => graph.set_moving(a, rng.chance(0.3)),
                    5 => graph.leave(a, b),
                    6 => {
                        let mesh = graph.behaviour_mut::<MeshBehaviour>(a);
                        mesh.into_iter().for_each(|it| it.tint.r += 1.0);
                        Ok(())
                    }
                    7 => graph.add_behaviour(a, MeshBehaviour::default()).map(drop),
                    _ => {
                        let kinds = [
                            ContainerKind::Array,
                            ContainerKind::List,
                            ContainerKind::custom(Shelf { room: 99 }),
                        ];
                        let entity = Entity::default()
                            .with_container(rng.pick(&kinds).unwrap().clone())
                            .with_layer(rng.below(4) as i32)
                            .with_part(Part::Located(vector(rng, 9.0).round()));
                        let entity = if rng.chance(0.7) {
                            entity.with(SpriteBehaviour::default())
                        } else {
                            entity
                        };
                        let entity = if rng.chance(0.7) {
                            entity.with(MeshBehaviour::default())
                        } else {
                            entity
                        };
                        graph.spawn(entity, b).map(|node| nodes.push(node))
                    }
                };
            }
            step(&mut graph);
            if rng.chance(0.3) {
                continue;
            }
            let (mut sprites, mut draws) = (Vec::new(), BTreeMap::new());
            for node in [graph.root()].into_iter().chain(graph.descendants(graph.root())) {
                let entity = graph.entity(node).unwrap();
                sprites.extend(entity.behaviour::<SpriteBehaviour>().map(|_| node));
                for (id, mesh) in entity.behaviours::<MeshBehaviour>() {
                    let pos = graph.world_pose(node).unwrap().pos + mesh.tint.r;
                    let scope =
                        u64::from(graph.id(node).unwrap()) ^ u64::from(entity.instance_id());
                    draws.insert(Id::from(u64::from(id) ^ scope), pos.to_array().map(f32::to_bits));
                }
            }
            assert!(ids_in_order(&graph) == (sprites, draws), "seed {seed}, round {round}");
        }
    }
}

#[test]
fn nodes_that_start_and_stop_moving_leave_the_large_shareds_as_they_are() {
    let (rng, mut graph) = (&mut Rng::new(6), Graph::new(1));
    let cube = Entity::default().with(MeshBehaviour::default());
    let cubes: Vec<_> = (0..20_000)
        .map(|_| spawn(&mut graph, cube.clone().with_part(Part::Located(vector(rng, 500.0))), ""))
        .collect();
    let mut last = graph.nodes();
    assert!(last.len() <= 8);
    let (mut made, mut moves) = (0, 0);
    for round in 0..300 {
        for cube in &cubes[round * 10..][..50] {
            graph.set_pos(*cube, Vec2::splat(round as f32).extend(0.0)).unwrap();
        }
        step(&mut graph);
        let shareds = |nodes: &[Node]| -> BTreeSet<_> {
            let each = nodes
                .iter()
                .filter_map(|it| if let Node::Shared(it) = it { Some(it) } else { None });
            each.map(|it| (std::sync::Arc::as_ptr(allocation(it)), it.nodes().len())).collect()
        };
        let nodes = graph.nodes();
        assert!(nodes.len() < 400);
        made += shareds(&nodes).difference(&shareds(&last)).map(|(_, count)| count).sum::<usize>();
        (moves, last) = (moves + 10, nodes);
    }
    assert!(
        made < 6 * moves,
        "{made} Draws were put into new Shareds for {moves} nodes that moved"
    );
    assert_eq!(shown(&graph).len(), cubes.len());
}

#[test]
fn a_crowd_that_stops_is_filed_as_static_a_part_at_a_time_and_is_shown_throughout() {
    let mut graph = Graph::new(1);
    let cube = Entity::default().with(MeshBehaviour::default());
    let cubes = Vec::from_iter((0..5000).map(|_| spawn(&mut graph, cube.clone(), "")));
    step(&mut graph);
    graph.nodes();
    cubes.iter().for_each(|cube| graph.set_pos(*cube, Vec3::X).unwrap());
    let mut listed = Vec::new();
    while listed.last() != Some(&0) {
        step(&mut graph);
        let nodes = graph.nodes();
        listed.push(nodes.iter().filter(|node| matches!(node, Node::Draw(_))).count());
        let all = leaves(&nodes, Pose::IDENTITY);
        let is_moved = |it: &(Node, Pose)| matches!(&it.0, Node::Draw(draw) if draw.pos == Vec3::X);
        assert!(all.len() == 5000 && all.iter().all(is_moved) && listed.len() < 500);
    }
    listed.dedup();
    assert_eq!(listed, [5000, 3976, 2952, 1928, 904, 0]);
}
