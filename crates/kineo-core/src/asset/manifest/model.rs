//! What a Manifest tells of a model: its clips and its nodes.

use glam::{Mat4, Vec3};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Bounds, Clip, Light, Mesh, Pose};

/// The facts of a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MeshInfo(MeshFacts);

/// The fields of a [`MeshInfo`], each described at its accessor there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct MeshFacts {
    pub id: Mesh,
    pub bounds: Bounds,
    pub triangles: u64,
    pub clips: Vec<ClipInfo>,
    pub nodes: Vec<NodeInfo>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<String>,
}

/// Wraps the facts of a model.
pub fn mesh_info(facts: MeshFacts) -> MeshInfo {
    MeshInfo(facts)
}

impl MeshInfo {
    /// What to give a Draw.
    pub fn id(&self) -> Mesh {
        self.0.id
    }

    /// The tight box around it at rest.
    pub fn bounds(&self) -> Bounds {
        self.0.bounds
    }

    /// How many triangles it draws.
    pub fn triangles(&self) -> u64 {
        self.0.triangles
    }

    /// Its animation clips, in the file's order.
    pub fn clips(&self) -> &[ClipInfo] {
        &self.0.clips
    }

    /// The names that [`Draw::with_variant`](crate::Draw::with_variant) takes.
    pub fn variants(&self) -> &[String] {
        &self.0.variants
    }

    /// Its nodes, parents before their children: a level's objects, or a character's joints.
    pub fn nodes(&self) -> &[NodeInfo] {
        &self.0.nodes
    }

    /// The first node of this name.
    pub fn node(&self, name: &str) -> Option<&NodeInfo> {
        self.nodes().iter().find(|node| node.name() == name)
    }
}

/// The facts of an animation clip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClipInfo {
    id: Clip,
    name: String,
    duration: f32,
    #[serde(default, skip_serializing_if = "is_zero")]
    start: f32,
    /// Where it begins when it is played once.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) cue: f32,
}

pub(crate) fn is_zero(seconds: &f32) -> bool {
    *seconds == 0.0
}

/// The facts of a clip that `id` selects.
pub fn clip_info(id: Clip, name: String, [cue, start, duration]: [f32; 3]) -> ClipInfo {
    ClipInfo { id, name, duration, start, cue }
}

impl ClipInfo {
    /// A clip of this name that lasts `duration` seconds, for testing an
    /// [`Animator`](crate::Animator) without loading a model.
    pub fn new(name: &str, duration: f32) -> ClipInfo {
        clip_info(Clip::named(name), name.into(), [0.0, 0.0, duration])
    }

    /// What to give an Animation: its name, or its index if no name selects it.
    pub fn id(&self) -> Clip {
        self.id
    }

    /// Its name, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of its first key, in seconds, which is where a loop goes back to. It is 1/24 for
    /// a clip from Blender that starts on frame 1.
    pub fn start(&self) -> f32 {
        self.start
    }

    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }
}

/// The facts of one node of a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeInfo(NodeFacts);

/// The fields of a [`NodeInfo`], each described at its accessor there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct NodeFacts {
    pub name: String,
    pub parent: Option<usize>,
    pub local_matrix: Mat4,
    /// The Pose and the scale that `local_matrix` is made of.
    pub local: (Pose, Vec3),
    pub matrix: Mat4,
    pub pose: Pose,
    pub scale: Vec3,
    pub mesh: Option<Mesh>,
    /// The name of `mesh`, if the node draws something itself.
    pub own_mesh: Option<String>,
    pub light: Option<Light>,
    pub extras: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub camera: Option<crate::Camera>,
    #[serde(default, skip_serializing_if = "crate::serial::is_default")]
    pub is_hidden: bool,
}

/// A node's Pose and scale at rest, local to its parent.
pub fn local_transform(node: &NodeInfo) -> (Pose, Vec3) {
    node.0.local
}

/// The name of a node's [`NodeInfo::mesh`], if it draws something besides its children.
pub fn own_mesh(node: &NodeInfo) -> Option<&str> {
    node.0.own_mesh.as_deref()
}

/// Wraps the facts of a node.
pub fn node_info(facts: NodeFacts) -> NodeInfo {
    NodeInfo(facts)
}

impl NodeInfo {
    /// Its name, which may be empty.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its parent's place in [`MeshInfo::nodes`].
    pub fn parent(&self) -> Option<usize> {
        self.0.parent
    }

    /// Its transform at rest, local to its parent.
    pub fn local_matrix(&self) -> Mat4 {
        self.0.local_matrix
    }

    /// Its transform at rest, in the model's space.
    pub fn matrix(&self) -> Mat4 {
        self.0.matrix
    }

    /// Its position and rotation at rest, in the model's space.
    pub fn pose(&self) -> Pose {
        self.0.pose
    }

    /// Its scale at rest, in the model's space; x is negative if it is mirrored.
    pub fn scale(&self) -> Vec3 {
        self.0.scale
    }

    /// It and its children as a mesh of their own, at the origin; `None` if they draw nothing.
    /// A Draw of it with [`NodeInfo::pose`] and [`NodeInfo::scale`] stands where the node does.
    pub fn mesh(&self) -> Option<Mesh> {
        self.0.mesh
    }

    /// Whether the file hides it or a node above it, at rest. It still collides in a level.
    pub fn is_hidden(&self) -> bool {
        self.0.is_hidden
    }

    /// Its camera, already placed in the model's space.
    pub fn camera(&self) -> Option<crate::Camera> {
        self.0.camera
    }

    /// Its light, already placed in the model's space; `None` if it is hidden.
    pub fn light(&self) -> Option<Light> {
        self.0.light
    }

    /// Its `extras` as JSON text: Blender's custom properties.
    pub fn extras(&self) -> Option<&str> {
        self.0.extras.as_deref()
    }

    /// One of its `extras`, if it has that key and the value is a `T`.
    pub fn extra<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        T::deserialize(serde_json::from_str::<serde_json::Value>(self.extras()?).ok()?.get(key)?)
            .ok()
    }
}
