//! The named rectangles of an Aseprite file.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::{Aseprite, Bounds2d, Id, Image, Insets, Region, Sprite, Ui};

/// A named rectangle of an [`Aseprite`], as it is in one frame: a hit box, an icon, a panel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AsepriteSlice {
    /// Its name.
    pub name: String,
    /// The text of its user data, which may be empty.
    pub data: String,
    /// Its rectangle, in texels from the origin of the frame's Sprite, with +y up.
    pub bounds: Bounds2d,
    /// Its pivot, measured as `bounds` is.
    pub pivot: Option<Vec2>,
    /// For a nine-slice, the texels from each of its sides to its centre.
    pub insets: Option<Insets>,
    /// The image that holds it.
    pub image: Image,
    /// Its texels in that image, without any that are outside the frame.
    pub region: Region,
}

impl AsepriteSlice {
    /// A Sprite that shows it, with its origin at its pivot, or else at its centre.
    pub fn sprite(&self, id: impl Into<Id>) -> Sprite {
        let origin = self.pivot.map(|pivot| (pivot - self.bounds.min) / self.bounds.size());
        let origin = origin.filter(|origin| origin.is_finite()).unwrap_or(Vec2::splat(0.5));
        Sprite::new(id, self.image).with_region(self.region).with_origin(origin)
    }

    /// A UI image that shows it.
    pub fn ui(&self) -> Ui {
        Ui::image(self.image).with_region(self.region)
    }
}

/// A slice in all frames.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct SliceFacts {
    pub name: String,
    pub data: String,
    /// By rising frame.
    pub keys: Vec<SliceKey>,
}

/// A slice from one frame on, in texels with +y down. One with no area hides the slice.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct SliceKey {
    pub frame: u32,
    /// From the frame's top left.
    pub pos: Vec2,
    pub size: Vec2,
    /// The position and size of a nine-slice's centre, from `pos`.
    pub center: Option<(Vec2, Vec2)>,
    /// From `pos`.
    pub pivot: Option<Vec2>,
}

impl SliceKey {
    /// From the frame's top left.
    pub(super) fn pivot(&self) -> Option<Vec2> {
        Some(self.pos + self.pivot?)
    }

    fn is_shown(&self) -> bool {
        self.size.min_element() > 0.0
    }
}

impl SliceFacts {
    fn keys_until(&self, frame: u32) -> &[SliceKey] {
        &self.keys[..self.keys.partition_point(|key| key.frame <= frame)]
    }

    /// The last key that shows it, or else the first that will. A pivot that was drawn on a later
    /// frame then holds for the earlier ones, and the Sprite does not jump.
    pub(super) fn nearest_key(&self, frame: u32) -> Option<&SliceKey> {
        self.keys_until(frame).iter().rev().chain(&self.keys).find(|key| key.is_shown())
    }

    pub(super) fn at(&self, art: &Aseprite, frame: u32, origin: Vec2) -> Option<AsepriteSlice> {
        let key = self.keys_until(frame).last().filter(|key| key.is_shown())?;
        let from_origin = |point: Vec2| vec2(point.x - origin.x, origin.y - point.y);
        let (first, last) = (from_origin(key.pos), from_origin(key.pos + key.size));
        let whole = art.region(frame);
        let inside = |point: Vec2| point.max(Vec2::ZERO).min(whole.size()).as_uvec2();
        let (min, [left, top, ..]) = (inside(key.pos), whole.to_array());
        let size = inside(key.pos + key.size).saturating_sub(min);
        let insets = key.center.map(|(pos, size)| {
            let rest = key.size - pos - size;
            Insets::new(pos.x, pos.y, rest.x, rest.y)
        });
        Some(AsepriteSlice {
            name: self.name.clone(),
            data: self.data.clone(),
            bounds: (first.min(last), first.max(last)).into(),
            pivot: key.pivot().map(from_origin),
            insets,
            image: art.image(),
            region: Region::new(left + min.x, top + min.y, size.x, size.y),
        })
    }
}
