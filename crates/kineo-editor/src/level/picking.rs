//! Finds the entities under a ray or inside a box, at a cost that does not grow with the scene.

use glam::{Vec3, Vec4};
use kineo_assets::Library;
use kineo_core::{Bounds, Node, Ray};
use kineo_graph::builtin::{RigidBody2dBehaviour, RigidBodyBehaviour};
use kineo_graph::editing::behaviour_names;
use kineo_graph::editing::mirror::{self, Viewer};
use kineo_graph::{Entity, Graph, Handle};
use kineo_host::tooling::catch;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode};

use super::shapes::{self, Shape};

/// The behaviours that show nothing, and so get a marker even on an entity that shows something else.
const MARKED: [&str; 7] = [
    "kineo.Light",
    "kineo.Light2d",
    "kineo.Camera",
    "kineo.Camera2d",
    "kineo.Speaker",
    "kineo.Emitter",
    "kineo.Emitter2d",
];

/// Two trees of boxes, whose leaves are slots: of what entities show, and of the origins of those that need
/// a marker or an outline.
#[derive(Default)]
pub struct Index {
    trees: [Bvh; 2],
    /// They are entered when the trees are next searched, so a drag does not pay for it.
    stale: foldhash::HashSet<usize>,
}

pub fn has_marker(entity: &Entity, graph: &Graph, node: Handle, shows: bool) -> bool {
    behaviour_names(entity).any(|name| MARKED.contains(&name))
        || !shows && graph.children(node).len() == 0 && node != graph.root()
}

/// Calls `each` for what one entity shows. A game's `view` that panics shows nothing.
pub fn visit(
    viewer: &mut Viewer,
    node: Handle,
    nodes: &mut Vec<Node>,
    library: &Library,
    each: &mut dyn FnMut(Shape),
) {
    _ = catch(|| {
        viewer.view(node, nodes);
        Ok(())
    });
    shapes::visit(nodes, library, &mut |shape| each(shape));
}

fn leaves(
    graph: &Graph,
    viewer: &mut Viewer,
    node: Handle,
    nodes: &mut Vec<Node>,
    library: &Library,
) -> [Option<Aabb>; 2] {
    let Some(entity) = graph.entity(node) else { return [None; 2] };
    let mut bounds = None::<Bounds>;
    visit(viewer, node, nodes, library, &mut |it| {
        bounds = Some(bounds.map_or(it.bounds(), |all| all.union(it.bounds())))
    });
    let is_body = entity.behaviour::<RigidBodyBehaviour>().is_some()
        || entity.behaviour::<RigidBody2dBehaviour>().is_some();
    let is_marked = is_body || has_marker(entity, graph, node, bounds.is_some());
    let origin = is_marked
        .then(|| graph.world_pose(node))
        .flatten()
        .map(|it| Bounds { min: it.pos, max: it.pos });
    [bounds, origin].map(|it| {
        it.filter(|it| it.size().abs().max_element() < 1e18 && it.min.is_finite())
            .map(|it| Aabb::new(it.min, it.max))
    })
}

fn tree_of(leaves: Vec<(usize, Aabb)>) -> Bvh {
    // `from_iter` takes one or two leaves to be numbered from 0.
    if leaves.len() > 2 {
        return Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
    }
    let mut tree = Bvh::new();
    leaves.into_iter().for_each(|(slot, leaf)| tree.insert(leaf, slot as u32));
    tree
}

/// Whether a box is at least partly on the inner side of all the planes.
fn is_within(planes: &[Vec4], node: &BvhNode) -> bool {
    planes.iter().all(|plane| {
        plane.dot(
            Vec3::select(plane.truncate().cmpge(Vec3::ZERO), node.maxs(), node.mins()).extend(1.0),
        ) >= 0.0
    })
}

impl Index {
    pub fn new(graph: &Graph, library: &Library) -> Index {
        let (mut viewer, mut nodes, mut lists) =
            (Viewer::new(graph), Vec::new(), [Vec::new(), Vec::new()]);
        for node in [graph.root()].into_iter().chain(graph.descendants(graph.root())) {
            for (list, leaf) in
                lists.iter_mut().zip(leaves(graph, &mut viewer, node, &mut nodes, library))
            {
                list.extend(leaf.map(|leaf| (mirror::slot(node), leaf)));
            }
        }
        Index { trees: lists.map(tree_of), stale: Default::default() }
    }

    pub fn touch(&mut self, node: Handle) {
        self.stale.insert(mirror::slot(node));
    }

    /// Enters what has changed. Call it before a search.
    pub fn update(&mut self, graph: &Graph, library: &Library) {
        if self.stale.len() > 1000 + self.trees[0].leaf_count() as usize / 4 {
            *self = Index::new(graph, library);
        }
        let (mut viewer, mut nodes) = (Viewer::new(graph), Vec::new());
        for slot in std::mem::take(&mut self.stale) {
            let leaves =
                leaves(graph, &mut viewer, mirror::handle(graph, slot), &mut nodes, library);
            for (tree, leaf) in self.trees.iter_mut().zip(leaves) {
                if tree.leaf_node(slot as u32).is_some() {
                    tree.remove(slot as u32);
                }
                leaf.into_iter().for_each(|leaf| tree.insert(leaf, slot as u32));
            }
        }
    }

    /// A box around all that shows, or else around the markers.
    pub fn bounds(&self) -> Option<Bounds> {
        let Aabb { mins, maxs } = self.trees.iter().find(|tree| !tree.is_empty())?.root_aabb();
        Some(Bounds { min: mins, max: maxs })
    }

    /// The entities that a ray meets, each with how far along it: the one in front first.
    pub fn under(&self, ray: Ray, graph: &Graph, library: &Library) -> Vec<(Handle, f32)> {
        let (probe, mut viewer, mut nodes) =
            (parry3d::query::Ray::new(ray.origin, ray.dir), Viewer::new(graph), Vec::new());
        let mut hits = Vec::new();
        for slot in self.trees[0].leaves(|node| node.cast_ray(&probe, f32::MAX) < f32::MAX) {
            let node = mirror::handle(graph, slot as usize);
            visit(&mut viewer, node, &mut nodes, library, &mut |shape| {
                hits.extend(shape.hit(ray).map(|distance| (node, distance, shape.layer())));
            });
        }
        // Sprites are painted over all else, by their layers and then in the order of the tree.
        hits.sort_by(|a, b| a.1.total_cmp(&b.1));
        hits.sort_by_cached_key(|(node, _, layer)| {
            std::cmp::Reverse(layer.map(|it| (it, mirror::painting_order(graph, *node))))
        });
        hits.into_iter().map(|(node, distance, _)| (node, distance)).collect()
    }

    /// The entities that show something on the inner side of all the planes, with their boxes.
    pub fn shown_within<'a>(
        &'a self,
        planes: &'a [Vec4],
        graph: &'a Graph,
    ) -> impl Iterator<Item = (Handle, Bounds)> + 'a {
        self.within(0, planes, graph)
    }

    /// Likewise, those that may need a marker or an outline, with their origins.
    pub fn marked_within<'a>(
        &'a self,
        planes: &'a [Vec4],
        graph: &'a Graph,
    ) -> impl Iterator<Item = Handle> + 'a {
        self.within(1, planes, graph).map(|(node, _)| node)
    }

    pub fn shows(&self, node: Handle) -> bool {
        self.trees[0].leaf_node(mirror::slot(node) as u32).is_some()
    }

    fn within<'a>(
        &'a self,
        tree: usize,
        planes: &'a [Vec4],
        graph: &'a Graph,
    ) -> impl Iterator<Item = (Handle, Bounds)> + 'a {
        let tree = &self.trees[tree];
        tree.leaves(|node| is_within(planes, node)).filter_map(|slot| {
            let (leaf, node) = (tree.leaf_node(slot)?, mirror::handle(graph, slot as usize));
            graph.entity(node).map(|_| (node, Bounds { min: leaf.mins(), max: leaf.maxs() }))
        })
    }
}
