//! An OBJ or FBX file being read: how much it has unpacked to, its images, and its flaws.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::sync::Arc;

use kineo_core::AssetErrorKind;
use kineo_core::asset::limit::MAX_BYTES;

use crate::fault::{Fault, Flaws, Result};
use crate::formats::image_file::Picture;
use crate::formats::map_files::excerpt_of_path;
use crate::library::decode::Decoder;
use crate::source::path;
use crate::texture::{Encoding, Texture};

/// Past this many, a file's flaws would only bury the first.
const MOST_FLAWS: usize = 32;

pub struct Import<'a> {
    pub decoder: &'a Decoder,
    pub path: &'a str,
    spent: u64,
    images: BTreeMap<(String, Encoding), Option<Arc<Texture>>>,
    lost: BTreeMap<String, Fault>,
    mended: BTreeSet<String>,
}

impl<'a> Import<'a> {
    pub fn new(decoder: &'a Decoder, path: &'a str) -> Import<'a> {
        let (images, lost, mended) = Default::default();
        Import { decoder, path, spent: 0, images, lost, mended }
    }

    /// Counts `count` things of `size` bytes towards the limit, before they are allocated.
    pub fn spend(&mut self, count: usize, size: usize) -> Result<()> {
        self.spent = self.spent.saturating_add((count as u64).saturating_mul(size as u64));
        if self.spent > MAX_BYTES { Err(Fault::past_limit("it unpacks to")) } else { Ok(()) }
    }

    /// Notes something wrong that the model can do without.
    pub fn mend(&mut self, place: impl Display, what: impl Display) {
        if self.mended.len() < MOST_FLAWS {
            self.mended.insert(format!("{place}: {what}"));
        }
    }

    /// Opens what the file at `from` refers to. These formats often hold paths on the artist's own
    /// machine, so the file is also looked for by its name, where exporters and shops put it.
    pub fn follow<T>(
        &self,
        from: &str,
        reference: &str,
        open: impl Fn(&str) -> Result<T>,
    ) -> Result<T> {
        let name = reference.rsplit(['/', '\\']).next().unwrap_or(reference);
        let own = self.path.rsplit('/').next().unwrap_or(self.path);
        let unpacked = format!("{}.fbm/", own.rsplit_once('.').map_or(own, |(stem, _)| stem));
        let folders = ["", "textures/", "Textures/", &unpacked, "../textures/", "../Textures/"];
        let places =
            [reference.into()].into_iter().chain(folders.map(|folder| format!("{folder}{name}")));
        let mut miscased = None;
        for place in places {
            match path::beside(from, &place).and_then(|path| open(&path)) {
                Err(fault) if fault.kind == AssetErrorKind::WrongCase => {
                    _ = miscased.get_or_insert(fault)
                }
                Err(Fault {
                    kind: AssetErrorKind::NotFound | AssetErrorKind::OutsideAssets,
                    ..
                }) => {}
                found => return found,
            }
        }
        let cause = "it is not there, beside the 3D model, or in a folder named textures";
        Err(miscased.unwrap_or_else(|| Fault::new(AssetErrorKind::NotFound, cause)))
    }

    /// An image that the file at `from` names, and may also hold. If it does not load, the placeholder
    /// stands in for colours, and nothing for data.
    pub fn image<'b>(
        &mut self,
        from: &str,
        reference: &str,
        held: impl FnOnce() -> Option<Cow<'b, [u8]>>,
        encoding: Encoding,
    ) -> Option<Arc<Texture>> {
        let key = (format!("{from}#{reference}"), encoding);
        if let Some(known) = self.images.get(&key) {
            return known.clone();
        }
        let image = match held().as_deref() {
            Some(bytes) => Picture::open(bytes).and_then(|picture| {
                self.spend(picture.unpacked_bytes() as usize, 1)?;
                picture.decode(&key.0, encoding).map(Arc::new)
            }),
            None => self.follow(from, reference, |path| self.decoder.texture(path, encoding)),
        };
        let image = image.map(Some).unwrap_or_else(|fault| {
            self.lost.insert(excerpt_of_path(reference), fault);
            (encoding == Encoding::Srgb).then(|| self.decoder.fallback_image().clone())
        });
        self.images.entry(key).or_insert(image).clone()
    }

    pub fn into_flaws(self) -> Flaws {
        let (lost, mended) = (self.lost.into_iter().collect(), self.mended.into_iter().collect());
        Flaws { lost, mended, told: Vec::new() }
    }
}
