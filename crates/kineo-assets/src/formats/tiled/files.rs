//! Reads the files and images that Tiled's Elements refer to.

use std::ops::{Deref, DerefMut};

use kineo_core::Image;
use kineo_core::asset::manifest::Entry;

use super::element::{self, Element, missing};
use super::project::Classes;
use crate::fault::Result;
pub(super) use crate::formats::map_files::excerpt_of_path;
use crate::formats::map_files::{ImageSource, MapFiles};
use crate::library::decode::{Decoded, Decoder};

pub(super) struct Files<'a> {
    shared: MapFiles<'a>,
    pub classes: Classes,
}

impl<'a> Deref for Files<'a> {
    type Target = MapFiles<'a>;

    fn deref(&self) -> &MapFiles<'a> {
        &self.shared
    }
}

impl DerefMut for Files<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.shared
    }
}

impl<'a> Files<'a> {
    /// For the file at `file`, with the classes of its project.
    pub fn new(decoder: &'a Decoder, file: &str) -> Files<'a> {
        let mut shared = MapFiles::new(decoder);
        let classes = decoder.projects.classes(&decoder.source, file, &mut shared.flaws);
        Files { shared, classes }
    }

    /// Reads the file at `path`, which should hold a `root`.
    pub fn open(&mut self, path: &str, root: &str) -> Result<Element> {
        element::parse(&self.read(path)?, root)
    }

    /// Loads the `image` of the file at `file`, and gives its id and size. One that fails is
    /// reported as lost from `owner`, and keeps the size that the file declares.
    pub fn image(
        &mut self,
        image: &Element,
        file: &str,
        owner: &str,
    ) -> Result<(Image, (u32, u32))> {
        let key = image.color_bytes("trans")?.map(|[_, rgb @ ..]| rgb);
        let declared = (image.count("width")?.unwrap_or(0), image.count("height")?.unwrap_or(0));
        let source = match (image.get("source"), image.child("data")) {
            (Some(source), _) => ImageSource::Path(source),
            (None, Some(data)) => ImageSource::Base64(&data.text),
            (None, None) => return Err(missing("source").at(image.place("image"))),
        };
        let (id, size) = self.load_image((file, source), key, owner)?;
        Ok((id, size.unwrap_or(declared)))
    }

    /// Loads the image that a file property names.
    pub fn named_image(&mut self, path: &str, owner: &str) -> Result<Image> {
        Ok(self.load_image(("", ImageSource::Path(path)), None, owner)?.0)
    }

    pub fn finish(self, entry: Entry) -> Decoded {
        self.shared.finish(entry)
    }
}
