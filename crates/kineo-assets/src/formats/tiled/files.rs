//! The files and images that a map refers to, and the limit on what they unpack to together.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kineo_core::Image;
use kineo_core::asset::limit::MAX_BYTES;

use super::element::{self, Element, excerpt, missing};
use crate::fault::{Fault, Flaws, Result};
use crate::formats::image_file::Picture;
use crate::formats::text::base64;
use crate::library::decode::Decoder;
use crate::source::path;
use crate::texture::mipmap::with_mipmaps;
use crate::texture::{Encoding, Texture};

/// Images by their asset names; `None` for one that could not be loaded.
pub(crate) type Images = BTreeMap<String, Option<Arc<Texture>>>;

pub(super) struct Files<'a> {
    decoder: &'a Decoder,
    spent: u64,
    images: BTreeMap<String, Result<Arc<Texture>>>,
    /// Those that EXIF data says to turn. Tiled does not, so they need asset names of their own.
    askew: BTreeSet<String>,
    /// The images that failed, with the place in the map that first shows each.
    lost: BTreeMap<Image, Lost>,
    pub flaws: Flaws,
}

struct Lost {
    place: String,
    shown_in: Option<String>,
    fault: Fault,
}

impl<'a> Files<'a> {
    pub fn new(decoder: &'a Decoder) -> Files<'a> {
        let (images, askew, lost, flaws) = Default::default();
        Files { decoder, spent: 0, images, askew, lost, flaws }
    }

    /// Counts memory against the limit, before it is taken.
    pub fn spend(&mut self, bytes: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent > MAX_BYTES { Err(Fault::past_limit("the map unpacks to")) } else { Ok(()) }
    }

    /// Reads the file at `path`, which should hold a `root`.
    pub fn open(&mut self, path: &str, root: &str) -> Result<Element> {
        let bytes = self.decoder.source.read(path)?;
        self.spend(bytes.len() as u64)?;
        element::parse(&bytes, root)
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
        let (path, data) = match (image.get("source"), image.child("data")) {
            (Some(source), _) => (path::beside(file, source).map_err(|it| (source, it)), None),
            (None, Some(data)) => (Ok(format!("{file}#image{}", self.images.len())), Some(data)),
            (None, None) => return Err(missing("source").at(image.place("image"))),
        };
        let plain = path.clone().unwrap_or_else(|(source, _)| source.into());
        let name = match key {
            Some([r, g, b]) => format!("{plain}#without-{r:02x}{g:02x}{b:02x}"),
            None => plain.clone(),
        };
        if !self.images.contains_key(&name) {
            let texture = path.map_err(|(_, fault)| fault).and_then(|path| match data {
                Some(data) => {
                    let bytes = base64(data.text.as_bytes())?;
                    Picture::open(&bytes)?.decode(&path, Encoding::Srgb).map(Arc::new)
                }
                None => {
                    let (texture, about) = self.decoder.image(&path, Encoding::Srgb, false)?;
                    self.askew.extend((about.is_askew && key.is_none()).then(|| name.clone()));
                    Ok(texture)
                }
            });
            self.spend(texture.as_ref().map_or(0, |it| it.levels[0].len() as u64))?;
            self.images.insert(name.clone(), texture.map(|it| without(it, key, &name)));
        }
        let id = Image::named(&self.asset_name(&name));
        match &self.images[&name] {
            Ok(texture) => Ok((id, texture.size)),
            Err(fault) => {
                let place = format!("{owner}: image {}", excerpt_of_path(&plain));
                self.lost.entry(id).or_insert(Lost { place, shown_in: None, fault: fault.clone() });
                Ok((id, declared))
            }
        }
    }

    fn asset_name(&self, name: &str) -> String {
        format!("{name}{}", if self.askew.contains(name) { "#as-stored" } else { "" })
    }

    /// Loads the image that a file property names.
    pub fn named_image(&mut self, path: &str, owner: &str) -> Result<Image> {
        let image =
            Element { attributes: vec![("source".into(), path.into())], ..Element::default() };
        Ok(self.image(&image, "", owner)?.0)
    }

    /// Notes that a layer shows an image, so that its loss can be told of that layer.
    pub fn shown(&mut self, image: Image, layer: &str) {
        if let Some(lost) = self.lost.get_mut(&image) {
            lost.shown_in.get_or_insert_with(|| layer.into());
        }
    }

    pub fn finish(mut self) -> (Images, Flaws) {
        let images = self.images.iter().map(|(name, it)| (self.asset_name(name), it.clone().ok()));
        let images = images.collect();
        for Lost { place, shown_in, fault } in self.lost.into_values() {
            let place = shown_in.map_or(place.clone(), |layer| format!("{layer}: {place}"));
            self.flaws.lost.push((place, fault));
        }
        (images, self.flaws)
    }
}

/// A path is told whole unless it is far too long to be one.
pub(super) fn excerpt_of_path(path: &str) -> String {
    if path.len() > 500 { excerpt(path) } else { format!("{path:?}") }
}

/// The texture with one colour made transparent.
fn without(texture: Arc<Texture>, key: Option<[u8; 3]>, name: &str) -> Arc<Texture> {
    let Some(key) = key.filter(|_| texture.encoding == Encoding::Srgb) else { return texture };
    let mut texels = texture.levels[0].clone();
    for texel in texels.as_chunks_mut::<4>().0.iter_mut().filter(|it| it[..3] == key) {
        *texel = [0; 4];
    }
    Arc::new(with_mipmaps(name, texture.size, Encoding::Srgb, texels))
}
