use glam::{Quat, Vec3};
use kineo_core::{Camera, Color, Draw, Group, Id, Light, Mesh, Rng, Shared};

use super::reference::{Maker, reach_into_view};
use super::*;

/// The same Nodes with each Shared's put in its place, and their ids in its scope.
fn inline(nodes: &[Node], scope: Id) -> Vec<Node> {
    let each = nodes.iter().flat_map(|node| match node.clone() {
        Node::Shared(shared) => inline(
            shared.nodes(),
            if shared.scope() == Id::NONE { scope } else { shared.scope().in_scope(scope) },
        ),
        Node::Group(mut group) => {
            (group.id, group.children) = (group.id.in_scope(scope), inline(&group.children, scope));
            vec![group.into()]
        }
        Node::Draw(mut draw) => {
            draw.id = draw.id.in_scope(scope);
            vec![draw.into()]
        }
        other => vec![other],
    });
    each.collect()
}

fn ids(nodes: &[Node], all: &mut Vec<Id>) {
    for node in nodes {
        match node {
            Node::Draw(draw) if draw.id != Id::NONE => all.push(draw.id),
            Node::Group(group) => ids(&group.children, all),
            _ => {}
        }
    }
}

/// Some Nodes, that are now in a Shared and now not, under a parent that moves and changes.
struct Piece {
    nodes: Vec<Node>,
    shared: Shared,
    parent: u64,
}

#[test]
fn a_shared_looks_as_its_nodes_would_inline() {
    let (library, mut seen, mut kept_whole) = (Library::default(), 0, 0);
    for seed in 0..60 {
        let mut maker = Maker { rng: Rng::new(seed), ids: 1 << 40 };
        let camera = Camera::look_at(maker.vector(20.0), maker.vector(5.0));
        let mut nodes = |count| (0..count).map(|_| maker.node(0)).collect::<Vec<_>>();
        let glass = Draw::new(1, Mesh::CUBE).with_tint(Color::WHITE.with_alpha(0.5));
        let prefab = Shared::new(
            nodes(20)
                .into_iter()
                .chain([glass.into(), Light::point(Vec3::X, Color::WHITE, 9.0).into()]),
        );
        let piece =
            |nodes: Vec<Node>| Piece { shared: Shared::new(nodes.clone()), nodes, parent: 0 };
        let mut pieces = [5, 30, 200].map(nodes).map(piece);
        let mut nest = Shared::new([prefab.clone().with_scope(50)]);
        let mut stages: Option<[Stage; 2]> = None;

        for step in 0..12 {
            let mut groups: Vec<_> = (0..3)
                .map(|id| {
                    Group::new(id)
                        .with_pos(maker.vector(4.0))
                        .with_rot(Quat::from_scaled_axis(maker.vector(0.5)))
                })
                .collect();
            for piece in &mut pieces {
                if maker.rng.chance(0.2) {
                    maker.change(&mut piece.nodes, 0.05, &mut Vec::new());
                    piece.shared = Shared::new(piece.nodes.clone());
                }
                piece.parent =
                    if maker.rng.chance(0.1) { maker.rng.below(3) as u64 } else { piece.parent };
                let children = &mut groups[piece.parent as usize].children;
                if maker.rng.chance(0.1) {
                    children.extend(piece.nodes.clone())
                } else {
                    children.push(piece.shared.clone().into())
                }
            }
            for (scope, group) in (0..).zip(&mut groups).filter(|_| maker.rng.chance(0.9)) {
                group.children.push(prefab.clone().with_scope(scope).into());
            }
            nest = if maker.rng.chance(0.3) { Shared::new(nest.nodes().to_vec()) } else { nest };
            let scene = Scene::new(camera).with_all(groups).with(nest.clone().with_scope(9));
            let plain = Scene::new(camera).with_all(inline(&scene.nodes, Id::NONE));
            let mut all_ids = Vec::new();
            ids(&plain.nodes, &mut all_ids);

            let Some(stages) = &mut stages else {
                stages = Some([scene, plain].map(|scene| Stage::new(&Launch::default(), scene)));
                continue;
            };
            stages.iter_mut().zip([scene, plain]).for_each(|(stage, scene)| stage.advance(scene));
            if maker.rng.chance(0.3) {
                continue;
            }
            let alpha = maker.rng.next_f32();
            let [found, expected] = stages
                .each_mut()
                .map(|stage| inspect(stage, alpha, (960, 540), &library, &mut Warnings::default()));
            kept_whole += usize::from(
                stages[0].frame.counts.extracted < stages[1].frame.counts.extracted / 2,
            );
            assert_eq!(found.warnings(), []);
            for id in all_ids {
                let (draw, wanted) = (found.draw(id).unwrap(), expected.draw(id).unwrap());
                let same = draw.pos.abs_diff_eq(wanted.pos, 1e-3)
                    && draw.rot.dot(wanted.rot).abs() > 0.9999
                    && draw.scale == wanted.scale;
                assert!(same, "seed {seed}, step {step}: {draw:?} should be {wanted:?}");
                assert!(
                    found.seen_in(id) == expected.seen_in(id)
                        || reach_into_view(wanted, &camera).abs() < 1e-3,
                    "seed {seed}, step {step}"
                );
            }
            let (view, wanted) = (&found.views()[0], &expected.views()[0]);
            assert_eq!(
                (view.blended(), view.point_lights().len()),
                (wanted.blended(), wanted.point_lights().len())
            );
            assert!(view.opaque().len().abs_diff(wanted.opaque().len()) <= 1);
            seen += view.opaque().len();
        }
    }
    assert!(seen > 20_000 && kept_whole > 50, "{seen} {kept_whole}");
}

#[test]
fn cameras_and_lights_see_in_a_shared_just_what_they_see_of_loose_draws() {
    let mut maker = Maker { rng: Rng::new(3), ids: 1 };
    let draw = |id| {
        Draw::new(id, Mesh::CUBE)
            .with_pos(maker.vector(60.0))
            .with_rot(Quat::from_scaled_axis(maker.vector(2.0)))
            .with_scale(maker.vector(3.0))
    };
    let draws: Vec<_> = (0..80_000).map(draw).collect();
    let rocks = Shared::new(draws.clone());
    for _ in 0..2 {
        let lit = Scene::new(Camera::look_at(maker.vector(20.0) + Vec3::Z * 70.0, Vec3::ZERO))
            .with_extra_camera(
                Camera::look_at(maker.vector(50.0), maker.vector(50.0))
                    .with_orthographic(30.0)
                    .with_far(40.0),
            )
            .with_quality(kineo_core::Quality::default().with_shadow_distance(50.0))
            .with(Light::sun(maker.vector(1.0), Color::WHITE))
            .with(
                Light::point(maker.vector(9.0) + Vec3::Z * 30.0, Color::WHITE, 20.0)
                    .with_shadow(true),
            )
            .with(
                Light::spot(
                    maker.vector(9.0) + Vec3::Z * 30.0,
                    maker.vector(1.0),
                    Color::WHITE,
                    40.0,
                )
                .with_shadow(true),
            );
        let (found, expected) =
            (still(&lit.clone().with(rocks.clone())), still(&lit.with_all(draws.clone())));
        assert!(found.shadows().len() >= 10);
        found
            .views()
            .iter()
            .zip(expected.views())
            .for_each(|(found, expected)| assert_eq!(found.opaque(), expected.opaque()));
        for (found, expected) in found.shadows().iter().zip(expected.shadows()) {
            assert_eq!(found.casters(), expected.casters());
        }
        // A plain loop: every cube whose centre the Point reaches is among its casters.
        let point = found
            .shadows()
            .iter()
            .find(|shadow| shadow.light().kind() == kineo_core::LightKind::Point)
            .unwrap();
        let reached = draws.iter().filter(|draw| draw.pos.distance(point.light().pos()) < 20.0);
        assert!(
            reached.clone().count() > 1000
                && reached.into_iter().all(|draw| point.casters().binary_search(&draw.id).is_ok())
        );
    }
}

#[test]
fn an_unchanged_shared_is_one_node_to_take_in_wherever_it_moves() {
    let rocks = Shared::new((0..1000).map(|id| Draw::new(id, Mesh::CUBE)));
    let at =
        |x: f32, rocks: &Shared| scene([Group::new(1).with_pos(Vec3::X * x).with(rocks.clone())]);
    let mut stage = Stage::new(&Launch::default(), at(0.0, &rocks));
    let library = Library::default();
    let extracted = |stage: &mut Stage| {
        stage.frame(0.5, (9, 9), &library, &mut Warnings::default()).counts.extracted
    };
    assert_eq!(extracted(&mut stage), 1002);
    let other = Shared::new(rocks.nodes().to_vec());
    for (rocks, expected) in [(&rocks, 2), (&rocks, 2), (&other, 1002), (&other, 1002), (&other, 2)]
    {
        stage.advance(at(1.0, rocks));
        assert_eq!(extracted(&mut stage), expected);
    }
    drop(rocks);
    stage.advance(at(1.0, &other));
    assert_eq!((extracted(&mut stage), stage.frame.residents.len()), (2, 1));
}

#[test]
fn uses_of_one_shared_are_one_instanced_draw_and_keep_their_ids_apart() {
    let tree = Shared::new([Draw::new(1, Mesh::CUBE)]);
    let frame =
        still(&scene((0..3).map(|at| {
            Group::new(at).with_pos(Vec3::X * at as f32).with(tree.clone().with_scope(at))
        })));
    assert_eq!(frame.draw(Id::from(1).in_scope(2)).unwrap().pos.x, 2.0);
    assert_eq!(
        (frame.views()[0].opaque().len(), frame.views()[0].batches(), frame.warnings()),
        (3, 1, &[][..])
    );
}

#[test]
fn a_shared_that_doubles_itself_past_the_limit_is_cut_short() {
    let bomb = (0..60)
        .fold(Shared::new([Light::directional(Vec3::Y, Color::WHITE); 1000]), |inner, _| {
            Shared::new([inner.clone(), inner])
        });
    let flat = &mut crate::extract::flat_scene::FlatScene::default();
    let options = crate::extract::ExtractOptions {
        root: "",
        scope: Id::NONE,
        group_capacity: 0,
        light_capacity: 0,
        keeps: &|_| false,
    };
    let (library, warnings) = (&Library::default(), &mut Warnings::default());
    crate::extract::extract(
        flat,
        &[bomb.into()],
        options,
        None,
        crate::extract::validation::Checker { library, warnings },
    );
    assert!(
        flat.visited == 16_000_000
            && warnings.all().iter().any(|warning| warning.code() == "too-many-nodes")
    );
}

#[test]
fn hidden_draws_are_left_out_without_the_shared_being_looked_at_again() {
    let tree = |id: u64| Draw::new(id, Mesh::CUBE).with_pos(Vec3::X * (id as f32 / 100.0));
    let forest = Shared::new((0..100).map(tree));
    let felled = forest.clone().with_hidden([3, 70, 1000]);
    // Left whole, and extracted Node by Node.
    for before in [forest, Shared::default()] {
        let frame = Frame::between(&scene([before]), &scene([felled.clone()]), 0.5);
        let standing: Vec<_> = (0..100).filter(|id| ![3, 70].contains(id)).map(Id::from).collect();
        assert_eq!(frame.views()[0].opaque(), standing);
        assert!(frame.draw(3).is_none() && frame.draw(4).is_some());
    }
}
