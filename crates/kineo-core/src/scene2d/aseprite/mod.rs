//! The frames, tags and slices of an Aseprite file.

mod slice;
mod tag;

use std::sync::Arc;

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

pub use self::slice::{AsepriteSlice, SliceFacts, SliceKey};
pub(crate) use self::tag::Run;
pub use self::tag::{AsepriteTag, aseprite_tag};
use crate::serial::digest::{Hashed, large};
use crate::{Clip, Id, Image, Region, Sprite};

/// The frames, tags and slices of an Aseprite file or of a sheet exported from one. A
/// [`SpriteAnimator`](crate::SpriteAnimator) plays it. Cloning it costs as much as cloning a pointer.
///
/// Frames are numbered from 0, where Aseprite's timeline starts at 1. A frame past the last one
/// counts as the last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Aseprite(Arc<Hashed<AsepriteFacts>>);

large!(AsepriteFacts);

/// The fields of an [`Aseprite`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct AsepriteFacts {
    /// The asset's name, which is also that of its image.
    pub name: String,
    /// Each one's texels, and how many milliseconds it lasts.
    pub frames: Vec<(Region, u32)>,
    pub tags: Vec<AsepriteTag>,
    pub slices: Vec<SliceFacts>,
    pub layers: Vec<String>,
}

/// Wraps the facts of a file.
pub fn aseprite(facts: AsepriteFacts) -> Aseprite {
    Aseprite(Arc::new(facts.into()))
}

/// The image of a Sprite whose tag the file lacks. No Pack holds it, so the host warns of it.
pub fn unknown_tag_image(art: &Aseprite) -> Image {
    Image::named(&format!("{}#kineo:unknown-tag", art.0.name))
}

impl Aseprite {
    /// A Sprite that shows one frame, with its origin at the file's pivot: that of the slice named
    /// `pivot` or `origin`, or else of the first slice that has one, or else the frame's centre.
    pub fn sprite(&self, id: impl Into<Id>, frame: u32) -> Sprite {
        let region = self.region(frame);
        let origin = self.origin(frame) / region.size().max(Vec2::ONE);
        let sprite = Sprite::new(id, self.image()).with_origin(vec2(origin.x, 1.0 - origin.y));
        if self.0.frames.is_empty() { sprite } else { sprite.with_region(region) }
    }

    /// The image that holds all its frames. Its name is the asset's.
    pub fn image(&self) -> Image {
        Image::named(&self.0.name)
    }

    /// The texels of a frame in that image. A frame is never trimmed.
    pub fn region(&self, frame: u32) -> Region {
        self.frame(frame).0
    }

    /// How many frames it has.
    pub fn frame_count(&self) -> u32 {
        self.0.frames.len() as u32
    }

    /// How many seconds a frame lasts.
    pub fn frame_duration(&self, frame: u32) -> f32 {
        self.frame(frame).1 as f32 / 1000.0
    }

    /// Its tags, in the file's order.
    pub fn tags(&self) -> &[AsepriteTag] {
        &self.0.tags
    }

    /// The slices that a frame has.
    pub fn slices(&self, frame: u32) -> impl Iterator<Item = AsepriteSlice> {
        let origin = self.origin(frame);
        self.0.slices.iter().filter_map(move |slice| slice.at(self, frame, origin))
    }

    /// The first slice of this name that a frame has.
    pub fn slice(&self, name: &str, frame: u32) -> Option<AsepriteSlice> {
        let mut named = self.0.slices.iter().filter(|slice| slice.name == name);
        named.find_map(|slice| slice.at(self, frame, self.origin(frame)))
    }

    /// The names of its layers and groups from the bottom up, each after those of the groups that
    /// it is in, such as `"arms/sword"`. Load `"FILE#NAME"` to get one alone. A sheet has none.
    pub fn layers(&self) -> &[String] {
        &self.0.layers
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.name
    }

    pub(crate) fn tag(&self, clip: Clip) -> Option<&AsepriteTag> {
        let mut tags = (0..).zip(self.tags());
        let found =
            tags.find(|(at, tag)| clip == Clip::index(*at) || clip == Clip::named(&tag.name));
        found.map(|(_, tag)| tag)
    }

    fn frame(&self, frame: u32) -> (Region, u32) {
        let frames = &self.0.frames;
        frames.get(frame as usize).or(frames.last()).copied().unwrap_or_default()
    }

    /// In texels from the frame's top left.
    fn origin(&self, frame: u32) -> Vec2 {
        let is_named = |slice: &&SliceFacts| {
            ["pivot", "origin"].iter().any(|name| slice.name.eq_ignore_ascii_case(name))
        };
        let slices = || self.0.slices.iter();
        let mut named = slices().filter(is_named).filter_map(|slice| slice.nearest_key(frame));
        let own = named.next().map(|key| key.pos + key.pivot.unwrap_or(key.size * 0.5));
        let pivot = |slice: &SliceFacts| slice.nearest_key(frame).and_then(SliceKey::pivot);
        own.or_else(|| slices().find_map(pivot)).unwrap_or(self.region(frame).size() * 0.5)
    }
}
