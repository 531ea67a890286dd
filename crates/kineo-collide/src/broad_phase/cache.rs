//! What outlasts a Scene: the indexes of Shareds, and the triangles of meshes.

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::HashMap;
use glam::{Vec3, ivec3};
use kineo_assets::{Derived, Library, MeshAsset, MeshTable, Posed, Topology};
use kineo_core::collision::obstacle::MeshGeometry;
use kineo_core::scene::shared::{SharedNodes, allocation};
use kineo_core::serial::digest::digest;
use kineo_core::{Bounds, Mesh, Rng, Shared};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::transformation::try_convex_hull;

use crate::broad_phase::Index;
use crate::validation::{Faults, is_in_range};

/// Nothing here is left half changed, so a panic in a game's `step` does no harm to it.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A tree over some boxes, whose leaves are their places in the list.
pub fn tree(boxes: impl Iterator<Item = Bounds>) -> Bvh {
    let leaves = boxes.map(|bounds| Aabb::new(bounds.min, bounds.max));
    Bvh::from_iter(BvhBuildStrategy::Binned, leaves.enumerate())
}

/// A mesh at rest, unscaled.
pub struct Triangles {
    pub corners: Vec<[Vec3; 3]>,
    pub tree: Bvh,
    pub bounds: Bounds,
    hull: OnceLock<Arc<[Vec3]>>,
    hash: OnceLock<u64>,
}

impl Triangles {
    fn of(asset: &MeshAsset, hidden: &[u64]) -> Triangles {
        let (posed, mut corners) = (Posed::rest(asset), Vec::new());
        let surfaces = asset.parts.iter().filter(|it| it.primitive.topology == Topology::Triangles);
        for part in surfaces.filter(|part| !asset.hides(part.node, hidden)) {
            let points: Vec<Vec3> = part.points(asset, &posed).collect();
            let triples = part.primitive.indices.chunks_exact(3);
            let all = triples.map(|triple| [0, 1, 2].map(|at| points[triple[at] as usize]));
            corners.extend(all.filter(|corners| corners.iter().all(|it| is_in_range(*it))));
        }
        let boxes = || corners.iter().filter_map(|corners| Bounds::around(*corners));
        let (tree, bounds) = (tree(boxes()), boxes().reduce(Bounds::union).unwrap_or_default());
        Triangles { corners, tree, bounds, hull: OnceLock::new(), hash: OnceLock::new() }
    }

    /// Points whose hull is its hull. Where parry finds none, or a wrong one, they are all.
    pub fn hull(&self) -> &Arc<[Vec3]> {
        self.hull.get_or_init(|| {
            let (points, slack) = (self.corners.as_flattened(), self.bounds.size().length() * 1e-3);
            match try_convex_hull(points) {
                Ok((hull, _)) if reaches_as_far(&hull, points, slack) => hull.into(),
                _ => points.into(),
            }
        })
    }
}

impl MeshGeometry for Triangles {
    fn triangles(&self) -> &[[Vec3; 3]] {
        &self.corners
    }

    fn hull_points(&self) -> &[Vec3] {
        self.hull()
    }

    fn reach(&self) -> Vec3 {
        self.bounds.min.abs().max(self.bounds.max.abs())
    }

    fn hash(&self) -> u64 {
        *self.hash.get_or_init(|| digest(&self.corners).map_or(0, |it| it.hash))
    }
}

/// Along 26 directions. For a mesh that is nearly a line or flat, parry can leave out its ends.
fn reaches_as_far(hull: &[Vec3], points: &[Vec3], slack: f32) -> bool {
    (0..27).map(|at| (ivec3(at % 3, at / 3 % 3, at / 9) - 1).as_dvec3()).all(|dir| {
        let reach =
            |all: &[Vec3]| all.iter().map(|it| it.as_dvec3().dot(dir)).fold(f64::MIN, f64::max);
        reach(points) - reach(hull) <= f64::from(slack)
    })
}

/// All that is kept for one revision of the Library.
pub struct Cache {
    pub revision: u64,
    pub meshes: MeshTable,
    pub faults: Faults,
    /// See [`Collisions::shareds_searched`](crate::Collisions::shareds_searched).
    pub searched: AtomicUsize,
    /// By mesh, and a hash of its hidden nodes.
    triangles: Mutex<HashMap<(Mesh, u64), Arc<Triangles>>>,
    shareds: Mutex<Derived<SharedNodes, Arc<Index>>>,
}

impl Cache {
    /// It takes over from `older` the triangles of the meshes that are still loaded.
    pub fn new(library: &Library, older: Option<&Cache>) -> Cache {
        let cache = Cache {
            revision: library.revision(),
            meshes: library.mesh_table(),
            faults: Faults::default(),
            searched: 0.into(),
            triangles: Mutex::default(),
            shareds: Mutex::default(),
        };
        older.into_iter().for_each(|older| cache.adopt(older));
        cache
    }

    /// Takes another's triangles of the meshes that both have.
    pub fn adopt(&self, other: &Cache) {
        let mut kept = locked(&other.triangles).clone();
        kept.retain(|(mesh, _), _| self.meshes.agrees_with(&other.meshes, *mesh));
        locked(&self.triangles).extend(kept);
    }

    /// Those of a loaded mesh, without the nodes whose names have these hashes.
    pub fn triangles(&self, mesh: Mesh, hidden: &[u64]) -> Option<Arc<Triangles>> {
        let key = (mesh, hidden.iter().fold(0, |hash, name| Rng::new(hash ^ name).next_u64()));
        let mut all = locked(&self.triangles);
        if let Some(known) = all.get(&key) {
            return Some(known.clone());
        }
        let triangles = Arc::new(Triangles::of(self.meshes.mesh(mesh)?, hidden));
        all.insert(key, triangles.clone());
        Some(triangles)
    }

    /// That of a Shared, which is made on first use; `depth` is how deeply it is nested there.
    pub fn index(&self, shared: &Shared, depth: usize) -> Arc<Index> {
        let nodes = allocation(shared);
        if let Some(index) = locked(&self.shareds).find(nodes) {
            return index.clone();
        }
        let index = Arc::new(Index::new(nodes, self, depth));
        locked(&self.shareds).get(nodes, || index).clone()
    }

    /// Forgets the Shareds that the game has dropped.
    pub fn sweep(&self) {
        locked(&self.shareds).sweep();
    }
}
