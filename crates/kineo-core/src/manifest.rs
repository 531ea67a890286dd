//! What a Load tells the game about its assets.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use glam::{Mat4, Vec3};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Bounds, Clip, Image, Light, Mesh, Pose, SoundInfo};

/// What a Load found: for each asset of the Pack, its facts or the reason why it failed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    entries: BTreeMap<String, Entry>,
    #[serde(default)]
    changed: Vec<String>,
}

/// What is known of one asset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    /// A model, or a mesh that the game made.
    Mesh(Arc<MeshInfo>),
    /// An image.
    Image(ImageInfo),
    /// A font.
    Font,
    /// A shader.
    Shader,
    /// A Tiled map.
    TiledMap(crate::TiledMap),
    /// A Tiled tileset.
    Tileset(crate::Tileset),
    /// A sound.
    Sound(SoundInfo),
    /// Any other file, with its contents, and its text if it is text.
    Data(Arc<[u8]>, Option<Arc<str>>),
    /// An asset that could not be loaded.
    Failed(AssetError),
}

/// A Manifest of these entries, by name.
pub fn manifest(entries: BTreeMap<String, Entry>) -> Manifest {
    Manifest { entries, changed: Vec::new() }
}

/// The Manifest of a Pack that was loaded again because these of its assets changed.
pub fn with_changed(manifest: Manifest, changed: Vec<String>) -> Manifest {
    Manifest { changed, ..manifest }
}

impl Manifest {
    /// The names of all the Pack's assets, failed ones too, sorted. An image that a model
    /// has lost is listed as `"model.glb#images[N]"`.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// Whether `loaded` is being called again for a Pack in use, as it is when its files change
    /// under `kineo dev`.
    pub fn is_reload(&self) -> bool {
        !self.changed.is_empty()
    }

    /// The names of the assets that such a reload is for, sorted. For a Load there are none.
    pub fn changed(&self) -> impl Iterator<Item = &str> {
        self.changed.iter().map(String::as_str)
    }

    /// The facts of a model or made mesh that loaded.
    pub fn mesh(&self, name: &str) -> Option<&MeshInfo> {
        match self.entries.get(name)? {
            Entry::Mesh(info) => Some(info),
            _ => None,
        }
    }

    /// The facts of an image that loaded.
    pub fn image(&self, name: &str) -> Option<&ImageInfo> {
        match self.entries.get(name)? {
            Entry::Image(info) => Some(info),
            _ => None,
        }
    }

    /// A Tiled map that loaded.
    pub fn tiled_map(&self, name: &str) -> Option<&crate::TiledMap> {
        match self.entries.get(name)? {
            Entry::TiledMap(map) => Some(map),
            _ => None,
        }
    }

    /// The facts of a sound that loaded.
    pub fn sound(&self, name: &str) -> Option<&SoundInfo> {
        match self.entries.get(name)? {
            Entry::Sound(info) => Some(info),
            _ => None,
        }
    }

    /// A Tiled tileset that loaded by itself, for maps that the game builds.
    pub fn tileset(&self, name: &str) -> Option<&crate::Tileset> {
        match self.entries.get(name)? {
            Entry::Tileset(tileset) => Some(tileset),
            _ => None,
        }
    }

    /// The contents of a data file: one that is not a model, image, font, shader, sound or map.
    pub fn bytes(&self, name: &str) -> Option<&[u8]> {
        match self.entries.get(name)? {
            Entry::Data(bytes, _) => Some(bytes),
            _ => None,
        }
    }

    /// The contents of a data file in UTF-8 or UTF-16, without its byte-order mark.
    pub fn text(&self, name: &str) -> Option<&str> {
        match self.entries.get(name)? {
            Entry::Data(_, text) => text.as_deref(),
            _ => None,
        }
    }

    /// Why an asset failed, if it did. A model that has only lost an image has an error too, and
    /// is still drawn.
    pub fn error(&self, name: &str) -> Option<&AssetError> {
        self.errors().find(|error| error.name == name)
    }

    /// Every failure, sorted by the asset's name.
    pub fn errors(&self) -> impl Iterator<Item = &AssetError> {
        self.entries.values().filter_map(|entry| match entry {
            Entry::Failed(error) => Some(error),
            _ => None,
        })
    }
}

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
}

/// The facts of a clip that `id` selects.
pub fn clip_info(id: Clip, name: String, duration: f32) -> ClipInfo {
    ClipInfo { id, name, duration }
}

impl ClipInfo {
    /// A clip of this name that lasts `duration` seconds, for testing an
    /// [`Animator`](crate::Animator) without loading a model.
    pub fn new(name: &str, duration: f32) -> ClipInfo {
        clip_info(Clip::named(name), name.into(), duration)
    }

    /// What to give an Animation: its name, or its index if no name selects it.
    pub fn id(&self) -> Clip {
        self.id
    }

    /// Its name, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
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

    /// Its light, already placed in the model's space.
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

/// The facts of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImageInfo {
    id: Image,
    size: (u32, u32),
}

/// The facts of an image of this size.
pub fn image_info(id: Image, size: (u32, u32)) -> ImageInfo {
    ImageInfo { id, size }
}

impl ImageInfo {
    /// What to give a Material, a Sky or a UI image.
    pub fn id(&self) -> Image {
        self.id
    }

    /// Width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }
}

/// The kind of an [`AssetError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AssetErrorKind {
    /// There is no such file, or no such node in it.
    NotFound,
    /// A file's name matches only in another letter case.
    WrongCase,
    /// A name or a reference leads out of the assets folder.
    OutsideAssets,
    /// The system would not read the file.
    Unreadable,
    /// The file is cut short, garbled or contradicts itself.
    Malformed,
    /// The file needs something that kineo cannot read.
    Unsupported,
    /// The file is past one of kineo's limits.
    TooLarge,
}

/// Why an asset did not load. Displayed, it names the file, the place in it and the cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AssetError {
    name: String,
    kind: AssetErrorKind,
    cause: String,
}

/// An error in the asset `name`. `cause` starts with the place in the file, if there is one.
pub fn asset_error(name: &str, kind: AssetErrorKind, cause: String) -> AssetError {
    AssetError { name: name.into(), kind, cause }
}

impl AssetError {
    /// The name of the asset that failed.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What kind of fault it is.
    pub fn kind(&self) -> AssetErrorKind {
        self.kind
    }
}

impl fmt::Display for AssetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A line and a column join the name, as editors expect: `dock.scene:41:18: …`.
        let mut start = self.cause.splitn(3, ':').take(2);
        let gap = if start.all(|it| it.parse::<u32>().is_ok()) { "" } else { " " };
        write!(f, "{}:{gap}{}", self.name, self.cause)
    }
}

impl std::error::Error for AssetError {}
