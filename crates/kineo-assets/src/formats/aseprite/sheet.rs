//! Reads the JSON of an exported sheet, and puts each frame back on its whole canvas.

use std::fmt;
use std::sync::Arc;

use glam::{IVec2, ivec2};
use kineo_core::scene2d::aseprite::{AsepriteFacts, SliceFacts, SliceKey};
use kineo_core::{AsepriteTag, AssetErrorKind};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::DIRECTIONS;
use super::atlas::{Atlas, Pixel};
use crate::fault::{Fault, Flaws, Result};
use crate::formats::json;
use crate::library::decode::{Decoded, Decoder, contents};
use crate::source::path;
use crate::texture::{Encoding, Texture};

#[derive(Deserialize)]
struct Sheet {
    #[serde(deserialize_with = "in_order")]
    frames: Vec<Frame>,
    meta: Meta,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    /// In the sheet's image. If it is `rotated`, it lies on its side there.
    frame: Rectangle,
    #[serde(default)]
    rotated: bool,
    /// The part of the canvas that was not trimmed away.
    sprite_source_size: Rectangle,
    source_size: Size,
    duration: u32,
}

#[derive(Clone, Copy, Deserialize)]
struct Rectangle {
    x: i16,
    y: i16,
    w: u16,
    h: u16,
}

#[derive(Clone, Copy, Deserialize)]
struct Size {
    w: u32,
    h: u32,
}

#[derive(Clone, Copy, Deserialize)]
struct Point {
    x: i16,
    y: i16,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: Option<String>,
    frame_tags: Vec<Tag>,
    slices: Vec<Slice>,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: u32,
    to: u32,
    direction: Option<String>,
    /// Aseprite writes the number as a text.
    #[serde(default)]
    repeat: Value,
}

#[derive(Deserialize)]
struct Slice {
    name: String,
    #[serde(default)]
    data: String,
    keys: Vec<Key>,
}

#[derive(Deserialize)]
struct Key {
    frame: u32,
    bounds: Rectangle,
    center: Option<Rectangle>,
    pivot: Option<Point>,
}

/// Whether a `.json` file is one of Aseprite's sheets. Other packers write no durations.
pub(crate) fn is_sheet(text: &str) -> bool {
    json::looks_like(text, &["frames", "spriteSourceSize", "duration"], &["frames", "meta"])
}

/// Loads the asset `name` from the `bytes` of the file at `file`.
pub(crate) fn load(decoder: &Decoder, name: &str, file: &str, bytes: Vec<u8>) -> Result<Decoded> {
    let Sheet { frames, meta } = json::read(&bytes, "JSON")?;
    if frames.is_empty() {
        return Err(Fault::malformed("frames: there are none"));
    }
    let atlas = Atlas::new(frames.iter().map(|it| (it.source_size.w, it.source_size.h)).collect())?;
    let mut flaws = Flaws::default();
    let texture = match image(decoder, file, meta.image.as_deref()) {
        Ok(image) => Some(atlas.texture(name, Encoding::Srgb, |at, canvas| {
            frames[at].paint(&image, canvas).map_err(|fault| fault.at(format!("frames[{at}]")))
        })?),
        Err(lost) => {
            flaws.lost.push(lost);
            None
        }
    };
    let facts = AsepriteFacts {
        name: name.into(),
        frames: atlas.regions().zip(frames.iter().map(|frame| frame.duration)).collect(),
        tags: meta.frame_tags.into_iter().map(Tag::read).collect::<Result<_>>()?,
        slices: meta.slices.into_iter().map(Slice::read).collect(),
        layers: Vec::new(),
    };
    Ok(super::decoded(facts, atlas.size, texture, contents(bytes), flaws))
}

/// Aseprite may write the path as it was on the artist's machine, so an image that is not there is
/// looked for beside the sheet. The error comes with its place.
fn image(
    decoder: &Decoder,
    file: &str,
    named: Option<&str>,
) -> std::result::Result<Arc<Texture>, (String, Fault)> {
    let last_part = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or(path).to_owned();
    let own = format!("{}.png", last_part(file.rsplit_once('.').map_or(file, |it| it.0)));
    let named = named.unwrap_or(&own);
    let read = |name: &str| decoder.texture(&path::beside(file, name)?, Encoding::Srgb);
    let found = read(named).or_else(|fault| match fault.kind {
        AssetErrorKind::NotFound | AssetErrorKind::OutsideAssets => read(&last_part(named)),
        _ => Err(fault),
    });
    let found = found.and_then(|texture| match texture.encoding {
        Encoding::Srgb => Ok(texture),
        _ => Err(Fault::unsupported("a sheet cannot be an HDR image; export it as PNG")),
    });
    found.map_err(|fault| (format!("image {named:?}"), fault))
}

impl Rectangle {
    fn parts(self) -> (IVec2, IVec2) {
        (ivec2(self.x.into(), self.y.into()), ivec2(self.w.into(), self.h.into()))
    }
}

impl Frame {
    fn paint(&self, image: &Texture, canvas: &mut [Pixel]) -> Result<()> {
        let ((corner, size), (pos, kept)) = (self.frame.parts(), self.sprite_source_size.parts());
        let (width, height) = (image.size.0 as i32, image.size.1 as i32);
        let end = corner + if self.rotated { ivec2(size.y, size.x) } else { size };
        if corner.min_element() < 0 || end.x > width || end.y > height {
            return Err(Fault::malformed(format!(
                "it reaches from {corner} to {end}, and the image is {width} × {height}; export \
                 both again"
            )));
        }
        // Inner padding makes a frame larger than what was kept of it.
        let padding = (size - kept).max(IVec2::ZERO) / 2;
        let whole = ivec2(self.source_size.w as i32, self.source_size.h as i32);
        let (first, last) = (pos.max(IVec2::ZERO), (pos + kept.min(size)).min(whole));
        let texels = image.levels[0].as_chunks::<4>().0;
        for y in first.y..last.y {
            for x in first.x..last.x {
                let at = ivec2(x, y) - pos + padding;
                let at = corner + if self.rotated { ivec2(size.y - 1 - at.y, at.x) } else { at };
                canvas[(y * whole.x + x) as usize] = texels[(at.y * width + at.x) as usize];
            }
        }
        Ok(())
    }
}

impl Tag {
    fn read(self) -> Result<AsepriteTag> {
        let wrong = |cause: String| Fault::malformed(cause).at(format!("tag {:?}", self.name));
        let named = self.direction.as_deref().unwrap_or("forward");
        let direction = DIRECTIONS.iter().position(|it| *it == named).ok_or_else(|| {
            wrong(format!("direction: expected one of {}, found {named:?}", DIRECTIONS.join(", ")))
        })?;
        let repeat = match &self.repeat {
            Value::Null => Ok(0),
            Value::String(text) => text.parse(),
            other => other.to_string().parse::<u16>(),
        };
        let repeat = repeat.map_err(|_| wrong("repeat: expected a count up to 65535".into()))?;
        Ok(super::tag(self.name, self.from..=self.to, direction, repeat.into()))
    }
}

impl Slice {
    fn read(self) -> SliceFacts {
        let floats = |it: Rectangle| (it.parts().0.as_vec2(), it.parts().1.as_vec2());
        let keys = self.keys.iter().map(|key| {
            let (pos, size) = floats(key.bounds);
            let pivot = key.pivot.map(|it| glam::vec2(it.x.into(), it.y.into()));
            SliceKey { frame: key.frame, pos, size, center: key.center.map(floats), pivot }
        });
        SliceFacts { keys: keys.collect(), name: self.name, data: self.data }
    }
}

/// The frames of a list, or of an object in the order in which they are written.
fn in_order<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<Vec<Frame>, D::Error> {
    struct Frames;

    impl<'de> Visitor<'de> for Frames {
        type Value = Vec<Frame>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a list or an object")
        }

        fn visit_seq<A: SeqAccess<'de>>(
            self,
            mut all: A,
        ) -> std::result::Result<Vec<Frame>, A::Error> {
            std::iter::from_fn(|| all.next_element().transpose()).collect()
        }

        fn visit_map<A: MapAccess<'de>>(
            self,
            mut all: A,
        ) -> std::result::Result<Vec<Frame>, A::Error> {
            let entries = std::iter::from_fn(|| all.next_entry::<String, _>().transpose());
            entries.map(|entry| entry.map(|(_, frame)| frame)).collect()
        }
    }
    from.deserialize_any(Frames)
}
