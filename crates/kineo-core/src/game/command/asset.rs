//! What a Load or a Preload lists.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{ImageData, MeshData};

/// One item of a Pack: a file, given by its name as a string, or something that the game made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Asset {
    name: String,
    origin: Origin,
}

/// Where an [`Asset`]'s contents come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// The file of that name.
    File,
    /// The game's own triangles.
    Mesh(Arc<MeshData>),
    /// The game's own pixels.
    Image(Arc<ImageData>),
    /// An image of this size for a camera to draw to.
    Target(u32, u32),
    /// The game's own WGSL.
    Shader(Arc<str>),
    /// A font from the image file of that name: rows of letters, in cells of this size.
    Letters(Arc<str>, u32, u32),
    /// The 3D model of that name, with the clips of these files. One with a name gives only its first.
    Animated(Vec<(String, Option<String>)>),
}

impl Asset {
    /// A mesh made by the game, to be drawn as `Mesh::named(name)`.
    pub fn mesh(name: impl Into<String>, data: MeshData) -> Asset {
        Asset { name: name.into(), origin: Origin::Mesh(Arc::new(data)) }
    }

    /// An image made by the game, to be shown as `Image::named(name)`.
    pub fn image(name: impl Into<String>, data: ImageData) -> Asset {
        Asset { name: name.into(), origin: Origin::Image(Arc::new(data)) }
    }

    /// An image for a camera to draw to, with `Camera::with_image`. It is transparent until then.
    pub fn target(name: impl Into<String>, width: u32, height: u32) -> Asset {
        Asset { name: name.into(), origin: Origin::Target(width, height) }
    }

    /// WGSL that is part of the program, as an add-on's is, to be used as `Shader::named(name)`.
    pub fn shader(name: impl Into<String>, source: &str) -> Asset {
        Asset { name: name.into(), origin: Origin::Shader(source.into()) }
    }

    /// A font from an image file whose letters stand in cells of `width` × `height` texels, to be
    /// used as `Font::named(file)`. `letters` lists them row by row. Its own size is `height`, and each
    /// letter is as wide as its pixels, with one more to the next.
    pub fn font_sheet(file: impl Into<String>, width: u32, height: u32, letters: &str) -> Asset {
        Asset { name: file.into(), origin: Origin::Letters(letters.into(), width, height) }
    }

    /// Gives a 3D model the clips of another file too, after its own. Joints are matched by name. It
    /// does nothing to an asset that the game made.
    pub fn with_clips(self, file: impl Into<String>) -> Self {
        self.borrowing(file.into(), None)
    }

    /// The same for the first clip of a file, under this name. Mixamo gives all its clips one name.
    pub fn with_clip(self, name: impl Into<String>, file: impl Into<String>) -> Self {
        self.borrowing(file.into(), Some(name.into()))
    }

    fn borrowing(mut self, file: String, name: Option<String>) -> Self {
        match &mut self.origin {
            Origin::File => self.origin = Origin::Animated(vec![(file, name)]),
            Origin::Animated(files) => files.push((file, name)),
            _ => {}
        }
        self
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// Where an asset's contents come from.
pub fn origin(asset: &Asset) -> &Origin {
    &asset.origin
}

impl<Name: AsRef<str>> From<Name> for Asset {
    fn from(name: Name) -> Self {
        Asset { name: name.as_ref().into(), origin: Origin::File }
    }
}
