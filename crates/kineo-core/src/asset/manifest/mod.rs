//! What a Load tells the game about its assets.

mod error;
mod model;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::error::{AssetError, AssetErrorKind, asset_error};
pub(crate) use self::model::is_zero;
pub use self::model::{ClipInfo, MeshFacts, MeshInfo, NodeFacts, NodeInfo};
pub use self::model::{clip_info, local_transform, mesh_info, node_info, own_mesh};
use crate::{Image, SoundInfo};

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
    /// An image such as a `.bmp`, with the file's contents, since games also read these as data.
    Bitmap(ImageInfo, Arc<[u8]>),
    /// An Aseprite file or sheet, with the image of its frames.
    Aseprite(crate::Aseprite, ImageInfo, Contents),
    /// The worlds of an LDtk project, or the one of a Tiled world.
    Worlds(Vec<crate::MapWorld>, Contents),
    /// An OBJ or FBX model.
    Model(Arc<MeshInfo>, Contents),
    /// A `.light` file.
    BakedLight,
}

/// The bytes of a file that games may also read as data, and its text if it is text.
pub type Contents = (Arc<[u8]>, Option<Arc<str>>);

impl Entry {
    fn error(&self) -> Option<&AssetError> {
        if let Entry::Failed(error) = self { Some(error) } else { None }
    }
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
            Entry::Mesh(info) | Entry::Model(info, _) => Some(info),
            _ => None,
        }
    }

    /// The facts of an image that loaded.
    pub fn image(&self, name: &str) -> Option<&ImageInfo> {
        match self.entries.get(name)? {
            Entry::Image(info) | Entry::Bitmap(info, _) | Entry::Aseprite(_, info, _) => Some(info),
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

    /// An Aseprite file, one of its layers as `"FILE#LAYER"`, or an exported sheet that loaded.
    pub fn aseprite(&self, name: &str) -> Option<&crate::Aseprite> {
        match self.entries.get(name)? {
            Entry::Aseprite(art, ..) => Some(art),
            _ => None,
        }
    }

    /// The levels of an LDtk project, or the maps of a Tiled world, that loaded. Of a project with
    /// several worlds, this is the first.
    pub fn map_world(&self, name: &str) -> Option<&crate::MapWorld> {
        self.map_worlds(name).first()
    }

    /// All the worlds of such a file; none if it did not load.
    pub fn map_worlds(&self, name: &str) -> &[crate::MapWorld] {
        match self.entries.get(name) {
            Some(Entry::Worlds(worlds, _)) => worlds,
            _ => &[],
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
    /// BMP, OBJ, FBX, Aseprite and LDtk files, Aseprite's sheets and Tiled's worlds are data too.
    pub fn bytes(&self, name: &str) -> Option<&[u8]> {
        match self.entries.get(name)? {
            Entry::Data(bytes, _) | Entry::Bitmap(_, bytes) => Some(bytes),
            Entry::Aseprite(.., (bytes, _))
            | Entry::Worlds(_, (bytes, _))
            | Entry::Model(_, (bytes, _)) => Some(bytes),
            _ => None,
        }
    }

    /// The contents of a data file in UTF-8 or UTF-16, without its byte-order mark and with each
    /// CRLF as `\n`.
    pub fn text(&self, name: &str) -> Option<&str> {
        match self.entries.get(name)? {
            Entry::Data(_, text) => text.as_deref(),
            Entry::Aseprite(.., (_, text))
            | Entry::Worlds(_, (_, text))
            | Entry::Model(_, (_, text)) => text.as_deref(),
            _ => None,
        }
    }

    /// Why an asset failed, if it did. A model that has only lost an image has an error too, and
    /// is still drawn.
    pub fn error(&self, name: &str) -> Option<&AssetError> {
        let parts = self.entries.range(format!("{name}#")..format!("{name}$"));
        let entries = self.entries.get(name).into_iter().chain(parts.map(|(_, entry)| entry));
        entries.filter_map(Entry::error).find(|error| error.name() == name)
    }

    /// Every failure, sorted by the asset's name.
    pub fn errors(&self) -> impl Iterator<Item = &AssetError> {
        self.entries.values().filter_map(Entry::error)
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
