//! A 3D model as the stage and the renderer use it: plain, checked data.
//!
//! Every index in it is in range and every number finite, so its users need not check again.
//!
//! A reader finishes its vertices with `geometry`, `tangent` and `lod`, and the whole model with
//! `assemble`; processing that every format should get goes in those. `bounds` and `pose_bounds`
//! measure a model, `subtree` cuts a node out of one, and `info` describes it for the Manifest.
//! `builtin` and `procedural` make meshes without a file. `lanes` multiplies the matrices of a pose.

pub(crate) mod assemble;
pub(crate) mod bounds;
pub(crate) mod builtin;
pub(crate) mod geometry;
pub(crate) mod info;
pub(crate) mod lanes;
#[cfg(feature = "3d")]
pub(crate) mod lod;
pub(crate) mod pose_bounds;
pub(crate) mod procedural;
pub(crate) mod subtree;
pub(crate) mod surface;
pub(crate) mod tangent;
pub(crate) mod transform;

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3};
use kineo_core::{Bounds, Camera, Light, Mesh};

pub use self::surface::{Filter, Layers, Map, Sampler, Surface, Wrap};
use crate::animation::clip::ClipData;
use crate::animation::properties::{LightValues, Visibility};
use crate::mesh::transform::Transform;

/// All that one `Mesh` id draws: a tree of nodes, and the parts that they place.
#[derive(Debug, Default)]
pub struct MeshAsset {
    /// Depth first: each node is followed by all its descendants.
    pub nodes: Vec<MeshNode>,
    /// What is drawn, in the order of its nodes.
    pub parts: Vec<Part>,
    /// The skeletons that parts are bound to.
    pub skins: Vec<Skin>,
    /// The names of its variants, each of which gives some parts other surfaces.
    pub variants: Vec<String>,
    /// The animation clips, in the file's order.
    pub clips: Vec<ClipData>,
    /// At rest: the [properties](crate::animation::properties) that clips change, and then all
    /// nodes' morph weights, end to end.
    pub weights: Vec<f32>,
    /// How many of those are properties.
    pub properties: usize,
    /// Whether any node is hidden, or may be.
    pub has_hidden: bool,
    /// The tight box around it at rest; a point at the origin if it has no parts.
    pub bounds: Bounds,
    /// No vertex is further than this from the origin, at rest or in any mix of its clips.
    pub reach: f32,
    /// The same when the game also turns any of its nodes, and holds its root in place.
    pub loose_reach: f32,
    /// The parent of the nodes that have none. It brings one node of a file to the origin.
    pub origin: Affine3A,
    /// The hash of each name that a node has, with the first node that has it, sorted.
    pub names: Vec<(u64, u32)>,
}

impl MeshAsset {
    /// The first node whose name has this `hash_name`.
    pub fn node_named(&self, name_hash: u64) -> Option<u32> {
        let found = self.names.binary_search_by_key(&name_hash, |&(hash, _)| hash).ok()?;
        Some(self.names[found].1)
    }

    /// A node and all under it.
    pub(crate) fn below(&self, node: u32) -> Range<u32> {
        let later = self.nodes[node as usize + 1..].iter();
        node..node + 1 + later.take_while(|it| it.parent >= Some(node)).count() as u32
    }

    /// Whether a node, or one above it, has a name with one of these hashes.
    #[inline(never)]
    pub fn hides(&self, node: u32, names: &[u64]) -> bool {
        let chain = || std::iter::successors(Some(node), |node| self.nodes[*node as usize].parent);
        names
            .iter()
            .filter_map(|name| self.node_named(*name))
            .any(|hidden| chain().any(|node| node == hidden))
    }

    /// How many triangles it draws.
    pub fn triangles(&self) -> u64 {
        let primitives = self.parts.iter().map(|part| &part.primitive);
        let surfaces = primitives.filter(|primitive| primitive.topology == Topology::Triangles);
        surfaces.map(|primitive| primitive.indices.len() as u64 / 3).sum()
    }
}

/// One node of a [`MeshAsset`].
#[derive(Clone, Debug, Default)]
pub struct MeshNode {
    /// Its name, which may be empty.
    pub name: String,
    /// Its parent's index, which is lower than its own.
    pub parent: Option<u32>,
    /// Its transform at rest, local to its parent.
    pub rest: Transform,
    /// Its transform at rest, in the model's space.
    pub matrix: Affine3A,
    /// Whether any clip moves it or one of its ancestors.
    pub moves: bool,
    /// The id of it and its children as a mesh of their own, if they draw anything.
    pub mesh: Option<Mesh>,
    /// The name of that id, if it has parts of its own.
    pub own_mesh: Option<String>,
    /// Its light, local to it.
    pub light: Option<Light>,
    /// Where a pose has that light's colour, if a clip changes it.
    pub light_values: Option<LightValues>,
    /// Its camera, local to it.
    pub camera: Option<Camera>,
    /// Whether it and its children are drawn and give light.
    pub visibility: Visibility,
    /// Its `extras`, as JSON.
    pub extras: Option<String>,
}

/// A primitive, placed by a node or bound to a skin.
#[derive(Clone, Debug)]
pub struct Part {
    /// What is drawn. Parts that share one are drawn together.
    pub primitive: Arc<Primitive>,
    /// The node that places it.
    pub node: u32,
    /// Its transform local to the node, if it is one of the node's many instances.
    pub instance: Option<Affine3A>,
    /// Its transform at rest in the model's space: the node's, times `instance`.
    pub matrix: Affine3A,
    /// The skin that places it, in which case the three fields above do not.
    pub skin: Option<u32>,
    /// Where its morph weights start among the model's; it has one for each target.
    pub first_weight: u32,
}

/// The joints that skinned vertices refer to.
#[derive(Clone, Debug)]
pub struct Skin {
    /// Each joint's node, and its inverse bind matrix.
    pub joints: Vec<(u32, Affine3A)>,
}

/// What a [`Primitive`]'s indices are lists of. Strips, fans and loops are unrolled on loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Topology {
    Points,
    Lines,
    Triangles,
}

/// Geometry with one surface.
#[derive(Debug)]
pub struct Primitive {
    /// What the indices are lists of.
    pub topology: Topology,
    /// Never empty, and a whole number of points, lines or triangles.
    pub indices: Vec<u32>,
    /// Coarser lists of indices, the finest first.
    pub levels: Vec<Level>,
    /// The vertices.
    pub vertices: Vec<Vertex>,
    /// One for each vertex.
    pub details: Vec<VertexDetail>,
    /// Whether any vertex's colour is other than opaque white.
    pub colored: bool,
    /// For each vertex in turn, the same number of influences; empty if it is not skinned. A
    /// vertex's weights are not negative and add up to 1.
    pub influences: Vec<Influence>,
    /// Its morph targets.
    pub targets: Vec<MorphTarget>,
    /// The tight box around its vertices, neither morphed nor skinned.
    pub bounds: Bounds,
    /// How far the furthest of those vertices is from the origin.
    pub radius: f32,
    /// Each joint that has any weight, with the box around the vertices that it pulls.
    pub joint_bounds: Vec<(u32, Bounds)>,
    /// How it is shaded.
    pub surface: Arc<Surface>,
    /// How it is shaded in each of its model's variants that changes that, by the hash of its name.
    pub variants: Vec<(u64, Arc<Surface>)>,
}

impl Primitive {
    /// The number of the variant whose name has this hash, from 1; or 0 if it has none such.
    pub fn variant_named(&self, name: u64) -> u16 {
        self.variants.iter().position(|it| it.0 == name).map_or(0, |at| at as u16 + 1)
    }

    /// Its surface in the variant of that number.
    #[inline]
    pub fn surface_in(&self, variant: u16) -> &Arc<Surface> {
        variant.checked_sub(1).map_or(&self.surface, |at| &self.variants[at as usize].1)
    }

    /// The most levels of detail, counting the whole primitive as one.
    pub const MOST_LEVELS: usize = 8;
}

/// A coarser form of a [`Primitive`].
#[derive(Debug)]
pub struct Level {
    /// Its triangles, of the primitive's own vertices.
    pub indices: Vec<u32>,
    /// About how far it strays from the whole, in the primitive's units.
    pub error: f32,
}

/// What every pass needs of a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Vertex {
    pub pos: Vec3,
    pub normal: Vec3,
}

/// What only textured and coloured surfaces need of a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct VertexDetail {
    /// Both sets of texture coordinates.
    pub uvs: [[f32; 2]; 2],
    /// The tangent, and in w the sign of the bitangent; zero if there is no normal map.
    pub tangent: [f32; 4],
    /// Linear red, green, blue and alpha, where 65,535 is 1.
    pub color: [u16; 4],
}

impl VertexDetail {
    /// Opaque white, with no coordinates or tangent.
    pub const PLAIN: VertexDetail =
        VertexDetail { uvs: [[0.0; 2]; 2], tangent: [0.0; 4], color: [u16::MAX; 4] };
}

/// The pull of four joints on a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Influence {
    /// Places in [`Skin::joints`]; in range even where the weight is 0.
    pub joints: [u32; 4],
    /// How strongly each pulls.
    pub weights: [f32; 4],
}

/// What is added to each vertex at a weight of 1.
#[derive(Clone, Debug)]
pub struct MorphTarget {
    /// For each vertex, the change to its position, normal and tangent.
    pub deltas: Vec<[Vec3; 3]>,
    /// The box around the changes of position.
    pub bounds: Bounds,
}
