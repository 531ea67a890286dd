//! The files and images that a map refers to, and the limit on what they unpack to together.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kineo_core::Image;
use kineo_core::asset::is_aseprite;
use kineo_core::asset::limit::MAX_BYTES;
use kineo_core::asset::manifest::Entry;

use crate::fault::{Fault, Flaws, Result};
use crate::formats::image_file::Picture;
use crate::formats::text::base64;
use crate::library::decode::{Content, Decoded, Decoder};
use crate::source::path;
use crate::texture::mipmap::with_mipmaps;
use crate::texture::{Encoding, Texture};

/// Images by their asset names; `None` for one that could not be loaded.
pub(crate) type Images = BTreeMap<String, Option<Arc<Texture>>>;

/// The memory of a TileMap's 32 × 32 cells, which it takes however few of them are filled.
pub(crate) const CHUNK_BYTES: u64 = 32 * 32 * 4;

pub(crate) struct MapFiles<'a> {
    decoder: &'a Decoder,
    spent: u64,
    images: BTreeMap<String, Result<Arc<Texture>>>,
    /// Those that need asset names of their own, since loading the file by itself gives another
    /// image: one that is turned by its EXIF data, or that has all of Aseprite's frames.
    renamed: BTreeSet<String>,
    /// The images that failed, with the place in the map that first shows each.
    lost: BTreeMap<Image, Lost>,
    pub flaws: Flaws,
}

struct Lost {
    place: String,
    shown_in: Option<String>,
    fault: Fault,
}

/// Where an image's bytes are.
#[derive(Clone, Copy)]
pub(crate) enum ImageSource<'a> {
    /// A path from the file that shows it.
    Path(&'a str),
    Base64(&'a str),
}

impl<'a> MapFiles<'a> {
    pub fn new(decoder: &'a Decoder) -> MapFiles<'a> {
        let (images, renamed, lost, flaws) = Default::default();
        MapFiles { decoder, spent: 0, images, renamed, lost, flaws }
    }

    /// Counts memory against the limit, before it is taken.
    pub fn spend(&mut self, bytes: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent > MAX_BYTES { Err(Fault::past_limit("the map unpacks to")) } else { Ok(()) }
    }

    /// The contents of the file at `path`.
    pub fn read(&mut self, path: &str) -> Result<Vec<u8>> {
        let bytes = self.decoder.source.read(path)?;
        self.spend(bytes.len() as u64)?;
        Ok(bytes)
    }

    /// Loads an image of the file at `file`, with the colour `key` made transparent, and gives its
    /// id and size. One that fails has no size, and is reported as lost from `owner`.
    pub fn load_image(
        &mut self,
        (file, source): (&str, ImageSource),
        key: Option<[u8; 3]>,
        owner: &str,
    ) -> Result<(Image, Option<(u32, u32)>)> {
        let path = match source {
            ImageSource::Path(source) => path::beside(file, source).map_err(|it| (source, it)),
            ImageSource::Base64(_) => Ok(format!("{file}#image{}", self.images.len())),
        };
        let plain = path.clone().unwrap_or_else(|(source, _)| source.into());
        let name = match key {
            Some([r, g, b]) => format!("{plain}#without-{r:02x}{g:02x}{b:02x}"),
            None => plain.clone(),
        };
        if !self.images.contains_key(&name) {
            let texture = path.map_err(|(_, fault)| fault).and_then(|path| match source {
                ImageSource::Base64(data) => {
                    let bytes = base64(data.as_bytes())?;
                    Picture::open(&bytes)?.decode(&path, Encoding::Srgb).map(Arc::new)
                }
                ImageSource::Path(_) => {
                    let (texture, about) = self.decoder.image(&path, Encoding::Srgb, false)?;
                    let differs = about.is_askew || is_aseprite(&path);
                    self.renamed.extend((differs && key.is_none()).then(|| name.clone()));
                    Ok(texture)
                }
            });
            self.spend(texture.as_ref().map_or(0, |it| it.levels[0].len() as u64))?;
            self.images.insert(name.clone(), texture.map(|it| without(it, key, &name)));
        }
        let id = Image::named(&self.asset_name(&name));
        match &self.images[&name] {
            Ok(texture) => Ok((id, Some(texture.size))),
            Err(fault) => {
                let place = format!("{owner}: image {}", excerpt_of_path(&plain));
                self.lost.entry(id).or_insert(Lost { place, shown_in: None, fault: fault.clone() });
                Ok((id, None))
            }
        }
    }

    fn asset_name(&self, name: &str) -> String {
        format!("{name}{}", if self.renamed.contains(name) { "#as-stored" } else { "" })
    }

    /// Notes that a layer shows an image, so that its loss can be told of that layer.
    pub fn shown(&mut self, image: Image, layer: &str) {
        if let Some(lost) = self.lost.get_mut(&image) {
            lost.shown_in.get_or_insert_with(|| layer.into());
        }
    }

    pub fn finish(mut self, entry: Entry) -> Decoded {
        let images = self.images.iter().map(|(name, it)| (self.asset_name(name), it.clone().ok()));
        let images = images.collect();
        for Lost { place, shown_in, fault } in self.lost.into_values() {
            let place = shown_in.map_or(place.clone(), |layer| format!("{layer}: {place}"));
            self.flaws.lost.push((place, fault));
        }
        Decoded { content: Content::Tiles(images), entry, flaws: self.flaws }
    }
}

/// A path is told whole unless it is far too long to be one.
pub(crate) fn excerpt_of_path(path: &str) -> String {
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

/// The start of a value, for a message.
pub(crate) fn excerpt(value: &str) -> String {
    match value.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}…", &value[..end]),
        None => format!("{value:?}"),
    }
}
