//! The space that a posed model takes up: quick boxes for culling, and exact ones.

use glam::{Affine3A, Vec3, Vec3A};
use kineo_core::Bounds;
use kineo_core::math::bounds::placed_box;

use crate::animation::pose::Posed;
use crate::mesh::lanes::{around, product};
use crate::mesh::{MeshAsset, Part, Skin};

/// How many vertices are looked at for one tight box. A small file can pile up copies of a large
/// mesh, each of which might be the outermost.
const MOST_POINTS: usize = 1 << 24;

fn widened(bounds: Bounds, by: Bounds) -> Bounds {
    Bounds { min: bounds.min + by.min, max: bounds.max + by.max }
}

fn with_rounding(bounds: Bounds) -> Bounds {
    let rounding = bounds.min.abs().max(bounds.max.abs()).max_element() * 2e-6;
    Bounds { min: bounds.min - rounding, max: bounds.max + rounding }
}

impl Skin {
    /// The matrix of each joint in this pose, which takes a vertex from its bind pose to the model's space.
    #[inline]
    pub fn matrices<'a>(
        &'a self,
        posed: &'a Posed,
    ) -> impl ExactSizeIterator<Item = Affine3A> + use<'a> {
        self.joints.iter().map(|(node, bind)| product(&posed.nodes[*node as usize], bind))
    }
}

impl Part {
    /// The box around what its morph targets add to a vertex in this pose.
    fn morph(&self, posed: &Posed) -> Bounds {
        let targets = self.primitive.targets.iter().zip(self.weights_in(posed));
        targets.fold(Bounds::default(), |sum, (target, &weight)| {
            let (one, other) = (target.bounds.min * weight, target.bounds.max * weight);
            widened(sum, Bounds { min: one.min(other), max: one.max(other) })
        })
    }

    /// A box in its primitive's space that holds it with this pose's morph weights.
    pub fn morphed_bounds(&self, posed: &Posed) -> Bounds {
        widened(self.primitive.bounds, self.morph(posed))
    }

    /// A box in the model's space that holds it in this pose. It may be loose, and costs a box
    /// for each joint and morph target, however many vertices there are.
    pub fn bounds_in(&self, mesh: &MeshAsset, posed: &Posed) -> Bounds {
        match self.skin {
            None => with_rounding(placed_box(&self.matrix_in(posed), self.morphed_bounds(posed))),
            Some(skin) => self.around_joints(posed, |joint| {
                let (node, inverse_bind) = &mesh.skins[skin as usize].joints[joint];
                product(&posed.nodes[*node as usize], inverse_bind)
            }),
        }
    }

    /// The same for a skinned part, given its skin's [matrices](Skin::matrices).
    pub fn skinned_bounds(&self, joints: &[Affine3A], posed: &Posed) -> Bounds {
        self.around_joints(posed, |joint| joints[joint])
    }

    /// A skinned vertex is an average of the places where its joints would each put it.
    #[inline(always)]
    fn around_joints(&self, posed: &Posed, matrix_of: impl Fn(usize) -> Affine3A) -> Bounds {
        if self.primitive.joint_bounds.is_empty() {
            return Bounds::default();
        }
        let (morph, boxes) = (self.morph(posed), self.primitive.joint_bounds.iter());
        with_rounding(around(
            boxes.map(|(joint, it)| (matrix_of(*joint as usize), widened(*it, morph))),
        ))
    }

    /// Each of its vertices, morphed and skinned, in the model's space.
    pub fn points<'a>(
        &'a self,
        mesh: &MeshAsset,
        posed: &'a Posed,
    ) -> impl Iterator<Item = Vec3> + use<'a> {
        let primitive = &*self.primitive;
        let (matrix, weights) = (self.matrix_in(posed), self.weights_in(posed));
        let skin = self.skin.map(|skin| &mesh.skins[skin as usize]);
        let joints = Vec::from_iter(skin.into_iter().flat_map(|skin| skin.matrices(posed)));
        let sets = primitive.influences.len() / primitive.vertices.len();
        primitive.vertices.iter().enumerate().map(move |(at, vertex)| {
            let mut pos = vertex.pos;
            for (target, &weight) in primitive.targets.iter().zip(weights) {
                pos += target.deltas[at][0] * weight;
            }
            if joints.is_empty() {
                return matrix.transform_point3(pos);
            }
            (primitive.influences[at * sets..][..sets].iter())
                .flat_map(|influence| influence.joints.into_iter().zip(influence.weights))
                .map(|(joint, weight)| joints[joint as usize].transform_point3(pos) * weight)
                .sum()
        })
    }

    fn tight_bounds(&self, mesh: &MeshAsset, posed: &Posed) -> Bounds {
        let matrix = self.matrix_in(posed);
        let rigid =
            self.skin.is_none() && self.weights_in(posed).iter().all(|&weight| weight == 0.0);
        let along_an_axis =
            |row| matrix.matrix3.row(row).cmpne(Vec3A::ZERO).bitmask().count_ones() <= 1;
        if rigid && (0..3).all(along_an_axis) {
            return placed_box(&matrix, self.primitive.bounds);
        }
        Bounds::around(self.points(mesh, posed)).unwrap_or_default()
    }
}

impl MeshAsset {
    /// Every vertex of every part in turn, morphed and skinned, in the model's space.
    pub fn posed_points<'a>(&'a self, posed: &'a Posed) -> impl Iterator<Item = Vec3> {
        self.parts.iter().flat_map(move |part| part.points(self, posed))
    }

    /// The smallest box around [`MeshAsset::posed_points`]; a point at the origin if there are
    /// none. Where that takes more than 16 million vertices to find, it may be loose.
    pub fn tight_bounds(&self, posed: &Posed) -> Bounds {
        let loose: Vec<Bounds> =
            self.parts.iter().map(|part| part.bounds_in(self, posed)).collect();
        // Starting from the outermost parts, most of the others need no look at their vertices.
        let outermost = |depth: &dyn Fn(&Bounds) -> f32| {
            (0..loose.len()).min_by(|&a, &b| depth(&loose[a]).total_cmp(&depth(&loose[b])))
        };
        let mut first: Vec<usize> = (0..3)
            .flat_map(|axis| [outermost(&|it| it.min[axis]), outermost(&|it| -it.max[axis])])
            .flatten()
            .collect();
        first.sort_unstable();
        first.dedup();

        let exact = |at: usize| self.parts[at].tight_bounds(self, posed);
        let mut tight = first.iter().map(|&at| exact(at)).reduce(Bounds::union).unwrap_or_default();
        let mut looked_at = 0;
        for (at, &bounds) in loose.iter().enumerate() {
            if tight.union(bounds) != tight && !first.contains(&at) {
                tight = tight.union(if looked_at < MOST_POINTS { exact(at) } else { bounds });
                looked_at += self.parts[at].primitive.vertices.len();
            }
        }
        tight
    }
}
