//! Holds the stage to a slow, recursive reading of the rules, on random Scenes.

use glam::{Mat4, Quat, Vec3, vec3};
use kineo_core::{Camera, Draw, Group, Id, Mesh, Pose, Rng};

use super::*;

/// A Draw or a Group, with all that the rules ask about it.
#[derive(Clone, Copy)]
struct Found<'a> {
    node: &'a Node,
    parent: Option<Id>,
    world: Pose,
}

/// Whether it is a Group, its id, its local Pose and whether it is cut.
fn facts(node: &Node) -> (bool, Id, Pose, bool) {
    match node {
        Node::Draw(draw) => (false, draw.id, draw.pose(), draw.cut()),
        Node::Group(group) => (true, group.id, group.pose(), group.cut()),
        _ => unreachable!(),
    }
}

fn walk<'a>(nodes: &'a [Node], parent: Option<Id>, parent_world: Pose, all: &mut Vec<Found<'a>>) {
    for node in nodes {
        let world = parent_world.compose(facts(node).2);
        all.push(Found { node, parent, world });
        if let Node::Group(group) = node {
            walk(&group.children, Some(group.id), world, all);
        }
    }
}

struct Reference<'a> {
    /// The first Node of the previous Scene with each kind and id that has not been claimed.
    unclaimed: foldhash::HashMap<(bool, Id), Found<'a>>,
    alpha: f32,
    /// Every Draw in world space, depth first.
    draws: Vec<Draw>,
}

impl Reference<'_> {
    fn draws(previous: &Scene, current: &Scene, alpha: f32) -> Vec<Draw> {
        let mut all = Vec::new();
        walk(&previous.nodes, None, Pose::IDENTITY, &mut all);
        let keyed =
            all.into_iter().rev().map(|found| ((facts(found.node).0, facts(found.node).1), found));
        let mut reference = Reference { unclaimed: keyed.collect(), alpha, draws: Vec::new() };
        reference.show(&current.nodes, None, Pose::IDENTITY, Pose::IDENTITY);
        reference.draws
    }

    fn show(&mut self, nodes: &[Node], parent: Option<Id>, parent_exact: Pose, parent_shown: Pose) {
        let alpha = self.alpha;
        let mix = |from: Pose, to: Pose| {
            Pose::new(from.pos.lerp(to.pos, alpha), from.rot.slerp(to.rot, alpha))
        };
        for node in nodes {
            let (is_group, id, local, cut) = facts(node);
            let partner = self.unclaimed.remove(&(is_group, id)).filter(|_| id != Id::NONE && !cut);
            let exact = parent_exact.compose(local);
            let shown = match partner {
                None => parent_shown.compose(local),
                Some(before) if before.parent == parent => {
                    parent_shown.compose(mix(facts(before.node).2, local))
                }
                Some(before) => mix(before.world, exact),
            };
            match (node, partner.map(|found| found.node)) {
                (Node::Group(group), _) => self.show(&group.children, Some(id), exact, shown),
                (Node::Draw(draw), Some(Node::Draw(before)))
                    if (before.scale * draw.scale).min_element() >= 0.0 =>
                {
                    self.draws.push(
                        draw.clone()
                            .with_pose(shown)
                            .with_scale(before.scale.lerp(draw.scale, alpha)),
                    );
                }
                (Node::Draw(draw), _) => self.draws.push(draw.clone().with_pose(shown)),
                _ => unreachable!(),
            }
        }
    }
}

/// How far a cube's corners reach inside the side of the view that it is most outside of.
pub fn reach_into_view(draw: &Draw, camera: &Camera) -> f32 {
    let back = (camera.eye() - camera.target()).normalize();
    let right = Vec3::Y.cross(back).normalize();
    let model = Mat4::from_scale_rotation_translation(draw.scale, draw.rot, draw.pos);
    let slope = libm::sincosf(camera.fov_y() / 2.0);
    let (tall, wide) = (slope.0 / slope.1, slope.0 / slope.1 * 960.0 / 540.0);
    let insides = (0..8).map(|corner| {
        let corner = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -0.5 } else { 0.5 }));
        let offset = model.transform_point3(corner) - camera.eye();
        let (x, y, depth) = (offset.dot(right), offset.dot(back.cross(right)), -offset.dot(back));
        [
            depth * wide - x,
            depth * wide + x,
            depth * tall - y,
            depth * tall + y,
            depth - camera.near(),
        ]
    });
    let most = insides.reduce(|a, b| std::array::from_fn(|side| a[side].max(b[side]))).unwrap();
    most.into_iter().fold(f32::MAX, f32::min)
}

pub struct Maker {
    pub rng: Rng,
    pub ids: usize,
}

impl Maker {
    pub fn vector(&mut self, size: f32) -> Vec3 {
        vec3(self.rng.range(-size..size), self.rng.range(-size..size), self.rng.range(-size..size))
    }

    pub fn node(&mut self, depth: u32) -> Node {
        let id =
            if self.rng.chance(0.1) { Id::NONE } else { Id::from(self.rng.below(self.ids) as u64) };
        let pose = Pose::new(self.vector(12.0), Quat::from_scaled_axis(self.vector(2.0)));
        if depth < 4 && self.rng.chance(0.2) {
            let children: Vec<_> = (0..self.rng.below(7)).map(|_| self.node(depth + 1)).collect();
            return Group::new(id).with_pose(pose).with_all(children).into();
        }
        Draw::new(id, Mesh::CUBE).with_pose(pose).with_scale(self.vector(2.0) + 1.9).into()
    }

    /// Moves, removes, adds, shuffles and re-parents; `loose` holds Nodes on their way elsewhere.
    pub fn change(&mut self, nodes: &mut Vec<Node>, rate: f32, loose: &mut Vec<Node>) {
        for node in nodes.iter_mut() {
            let (step, turn, cut) =
                (self.vector(3.0), Quat::from_scaled_axis(self.vector(0.5)), self.rng.chance(0.03));
            match node {
                Node::Draw(draw) => {
                    let scale = draw.scale + self.vector(0.3);
                    *draw = draw
                        .clone()
                        .with_pos(draw.pos + step)
                        .with_rot((turn * draw.rot).normalize())
                        .with_scale(scale)
                        .with_cut(cut);
                }
                Node::Group(group) => {
                    *group = group
                        .clone()
                        .with_pos(group.pos + step)
                        .with_rot((turn * group.rot).normalize())
                        .with_cut(cut);
                    self.change(&mut group.children, rate, loose);
                }
                _ => unreachable!(),
            }
        }
        for node in std::mem::take(nodes) {
            if self.rng.chance(rate) {
                nodes.push(loose.pop().unwrap_or_else(|| self.node(3)));
            }
            (if self.rng.chance(rate) { &mut *loose } else { &mut *nodes }).push(node);
        }
        if self.rng.chance(rate) {
            self.rng.shuffle(nodes);
        }
    }
}

/// Runs a Stage through a changing Scene, showing most steps, and returns how many Draws it saw.
fn compare(seed: u64, top_nodes: usize, steps: usize) -> usize {
    let mut maker = Maker { rng: Rng::new(seed), ids: [top_nodes * 2, 1 << 40][seed as usize % 2] };
    let camera = Camera::look_at(maker.vector(10.0), maker.vector(10.0));
    let mut current = Scene::new(camera).with_all((0..top_nodes).map(|_| maker.node(0)));
    let mut stage = Stage::new(&Launch::default(), current.clone());
    let (library, mut total) = (Library::default(), 0);
    for step in 0..steps {
        let previous = current.clone();
        let rate = *maker.rng.pick(&[0.0, 0.02, 0.3]).unwrap();
        maker.change(&mut current.nodes, rate, &mut Vec::new());
        stage.advance(current.clone());
        if maker.rng.chance(0.3) {
            continue;
        }
        let alpha = maker.rng.next_f32();
        let frame = inspect(&mut stage, alpha, (960, 540), &library, &mut Warnings::default());
        let expected = Reference::draws(&previous, &current, alpha);
        let mut met = foldhash::HashSet::default();
        for draw in expected.iter().filter(|draw| draw.id != Id::NONE && met.insert(draw.id)) {
            let found = frame.draw(draw.id).unwrap();
            let same = found.pos.abs_diff_eq(draw.pos, 2e-2)
                && found.rot.dot(draw.rot).abs() > 0.9999
                && found.scale.abs_diff_eq(draw.scale, 1e-4);
            assert!(same, "seed {seed}, step {step}: {found:?} should be {draw:?}");
        }
        let repeats = met.len() < expected.iter().filter(|draw| draw.id != Id::NONE).count();
        assert_eq!(
            codes(&frame).contains(&"duplicate-draw-id"),
            repeats,
            "seed {seed}, step {step}"
        );

        let seen: foldhash::HashSet<_> = stage.seen(0).collect();
        for (index, draw) in expected.iter().enumerate() {
            let reach = reach_into_view(draw, &camera);
            assert!(
                reach.abs() < 0.05 || seen.contains(&index) == (reach > 0.0),
                "seed {seed}, step {step}: {draw:?}"
            );
        }
        total += seen.len();
    }
    total
}

impl Stage {
    /// The places in the Scene of the solid Draws that a view saw in the last Frame.
    fn seen(&self, view: usize) -> impl Iterator<Item = usize> {
        self.jobs.outputs().flat_map(move |found| {
            let parts = found.sets[view].traces.iter();
            parts.map(|seen| found.writer.parts[seen.part as usize].draw as usize)
        })
    }
}

#[test]
fn the_stage_agrees_with_a_plain_recursive_one_on_random_trees() {
    assert!((0..300).map(|seed| compare(seed, 1 + seed as usize % 40, 8)).sum::<usize>() > 5000);
}

#[test]
fn the_stage_agrees_with_it_on_trees_large_enough_for_threads() {
    assert!((0..2).map(|seed| compare(seed, 15_000, 4)).sum::<usize>() > 5000);
}
