//! Typed ids of assets. Each is the hash of a name, so it needs no lookup and survives saves.
//!
//! `manifest` describes a loaded Pack, and `procedural` holds the meshes and images that a game
//! makes. The file readers are in `kineo-assets`; they share the sizes in `limit`, and `suggest`
//! finds the nearest name to a misspelt one.

pub mod limit;
pub mod manifest;
pub mod procedural;
pub mod suggest;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::scene::id::hash_name;

macro_rules! asset_id {
    ($(#[$doc:meta])* $kind:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $kind(u64);

        impl $kind {
            /// The id of the asset with this name: its path under `assets/`, with `/` and the
            /// extension. The asset must also be loaded, by a `Command::load`.
            pub const fn named(name: &str) -> Self {
                Self(hash_name(name))
            }
        }

        impl From<$kind> for u64 {
            #[inline]
            fn from(id: $kind) -> u64 {
                id.0
            }
        }

        impl fmt::Debug for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!(stringify!($kind), "(#{:016x})"), self.0)
            }
        }
    };
}

asset_id! {
    /// What a Draw shows: a built-in shape, a whole 3D model (`"fox.glb"`), one of its nodes
    /// with its children (`"level.glb#Door"`), or a mesh that the game made.
    Mesh
}
asset_id! {
    /// A picture from a file, or one that the game made.
    Image
}
asset_id! {
    /// A TrueType, OpenType or bitmap font.
    Font
}
asset_id! {
    /// A surface or a screen effect written in WGSL, from a `.wgsl` file or from `Asset::shader`.
    Shader
}
asset_id! {
    /// A `.light` file: the light in a level, as `kineo bake` has worked it out.
    BakedLight
}
asset_id! {
    /// A WAV, Ogg Vorbis, Opus, FLAC or MP3 file, for a Play or a Speaker.
    Sound
}

/// The names of the images and meshes that need no loading.
pub const BUILT_IN: [&str; 8] = [
    "kineo:white",
    "kineo:cube",
    "kineo:sphere",
    "kineo:plane",
    "kineo:cylinder",
    "kineo:capsule",
    "kineo:cone",
    "kineo:quad",
];

impl Image {
    /// One white texel, which needs no loading. A tint gives it any colour.
    pub const WHITE: Image = Image::named("kineo:white");
}

/// The built-in meshes need no loading. They are centred, fit a cube of side 1, and are white and
/// matte, so a Draw's tint is their colour.
impl Mesh {
    /// A cube of side 1.
    pub const CUBE: Mesh = Mesh::named("kineo:cube");
    /// A sphere of diameter 1.
    pub const SPHERE: Mesh = Mesh::named("kineo:sphere");
    /// A square of side 1 that faces +y: a floor.
    pub const PLANE: Mesh = Mesh::named("kineo:plane");
    /// A cylinder along y, of height and diameter 1.
    pub const CYLINDER: Mesh = Mesh::named("kineo:cylinder");
    /// A capsule along y, of height 1 and diameter 0.5.
    pub const CAPSULE: Mesh = Mesh::named("kineo:capsule");
    /// A cone with its tip towards +y, of height and diameter 1.
    pub const CONE: Mesh = Mesh::named("kineo:cone");
    /// A square of side 1 that faces +z: a poster.
    pub const QUAD: Mesh = Mesh::named("kineo:quad");
}

/// Whether a file of this name is a 3D model, by its extension in any letter case.
pub fn is_model(name: &str) -> bool {
    has_extension(name, &["gltf", "glb", "fbx", "obj"])
}

/// Whether a file of this name is one of Aseprite's, by its extension in any letter case.
pub fn is_aseprite(name: &str) -> bool {
    has_extension(name, &["aseprite", "ase"])
}

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    extensions.iter().any(|it| extension.eq_ignore_ascii_case(it))
}

/// Splits `level.glb#Door` into the file and the node. Any other `#` is part of a name.
pub fn split_node(name: &str) -> (&str, Option<&str>) {
    split_part(name, is_model)
}

/// Splits `hero.aseprite#Sword` into the file and the layer.
pub fn split_layer(name: &str) -> (&str, Option<&str>) {
    split_part(name, is_aseprite)
}

fn split_part(name: &str, is_file: fn(&str) -> bool) -> (&str, Option<&str>) {
    match name.match_indices('#').find(|&(at, _)| is_file(&name[..at])) {
        Some((at, _)) => (&name[..at], Some(&name[at + 1..])),
        None => (name, None),
    }
}
