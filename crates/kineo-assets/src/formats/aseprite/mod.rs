//! Reads Aseprite's files, and the sheets that it exports, into an image of whole frames.
//!
//! `file` parses a file's chunks with `bytes`, and `paint` flattens a frame's layers with `blend`.
//! `sheet` reads the JSON of an export. Both lay their frames out in an `atlas`.

mod atlas;
mod blend;
mod bytes;
mod file;
mod paint;
mod sheet;

use std::ops::RangeInclusive;
use std::sync::Arc;

use kineo_core::asset::manifest::{Contents, Entry, image_info};
use kineo_core::asset::split_layer;
use kineo_core::scene2d::aseprite::{AsepriteFacts, aseprite, aseprite_tag};
use kineo_core::{AsepriteTag, AssetErrorKind};

use self::atlas::Atlas;
use self::file::File;
use self::paint::Painter;
pub(crate) use self::sheet::{is_sheet, load as load_sheet};
use crate::fault::{Fault, Flaws, Result};
use crate::library::decode::{Content, Decoded, Decoder};
use crate::source::path;
use crate::texture::{Encoding, Texture};

pub(crate) fn has_signature(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(b"\xe0\xa5")
}

/// Loads the asset `name`: a file, or some of its layers.
pub(crate) fn load(decoder: &Decoder, name: &str) -> Result<Decoded> {
    let (path, layers) = split_layer(name);
    let bytes = decoder.source.read(&path::normal(path)?)?;
    let file = File::read(&bytes)?;
    let (atlas, texture) = flatten(&file, layers, file.frames.len(), name, Encoding::Srgb)?;
    let facts = AsepriteFacts {
        name: name.into(),
        frames: atlas.regions().zip(file.frames.iter().map(|it| it.milliseconds)).collect(),
        layers: file.layers.into_iter().map(|layer| layer.path).collect(),
        tags: file.tags,
        slices: file.slices,
    };
    Ok(decoded(facts, atlas.size, Some(texture), (bytes.into(), None), Flaws::default()))
}

/// The first frame of a file, which is what a map's editor shows of it.
pub(crate) fn first_frame(bytes: &[u8], name: &str, encoding: Encoding) -> Result<Texture> {
    Ok(flatten(&File::read(bytes)?, None, 1, name, encoding)?.1)
}

fn flatten(
    file: &File,
    layers: Option<&str>,
    frames: usize,
    name: &str,
    encoding: Encoding,
) -> Result<(Atlas, Texture)> {
    let atlas = Atlas::new(vec![file.size; frames])?;
    let painter = Painter::new(file, shown(file, layers)?, frames, atlas.bytes())?;
    let texture = atlas.texture(name, encoding, |frame, canvas| {
        painter.paint(frame, canvas).map_err(|fault| fault.at(format!("frame {}", frame + 1)))
    })?;
    Ok((atlas, texture))
}

/// For each layer, whether it is drawn. One that is `wanted` is, even if it is hidden.
fn shown(file: &File, wanted: Option<&str>) -> Result<Vec<bool>> {
    let has = |name: &str| file.layers.iter().any(|layer| layer.is_called(name));
    let names: Vec<&str> = match wanted {
        Some(whole) if has(whole) => vec![whole],
        _ => wanted.iter().flat_map(|list| list.split(',')).map(str::trim).collect(),
    };
    if let Some(name) = names.iter().find(|name| !has(name)) {
        let some = Vec::from_iter(file.layers.iter().take(16).map(|it| format!("{:?}", it.path)));
        let more = if file.layers.len() > some.len() { " and more" } else { "" };
        let cause = format!("it has no layer {name:?}; it has {}{more}", some.join(", "));
        return Err(Fault::new(AssetErrorKind::NotFound, cause));
    }
    let mut shown: Vec<bool> = Vec::new();
    for layer in &file.layers {
        let is_inside = layer.groups.last().map_or(wanted.is_none(), |&group| shown[group]);
        shown.push(is_inside && layer.is_visible || names.iter().any(|it| layer.is_called(it)));
    }
    Ok(shown)
}

/// Aseprite's directions, in the order in which its files number them.
const DIRECTIONS: [&str; 4] = ["forward", "reverse", "pingpong", "pingpong_reverse"];

/// `direction` is a place in [`DIRECTIONS`], and a `repeat` of 0 is for ever.
fn tag(name: String, frames: RangeInclusive<u32>, direction: usize, repeat: u32) -> AsepriteTag {
    let mut tag = aseprite_tag(name, *frames.start()..frames.end().saturating_add(1));
    (tag.reverse, tag.ping_pong) = (matches!(direction, 1 | 3), matches!(direction, 2 | 3));
    tag.repeat = (repeat > 0).then_some(repeat);
    tag
}

fn decoded(
    mut facts: AsepriteFacts,
    size: (u32, u32),
    texture: Option<Texture>,
    contents: Contents,
    mut flaws: Flaws,
) -> Decoded {
    let count = facts.frames.len() as u32;
    facts.tags.retain_mut(|tag| {
        tag.frames.end = tag.frames.end.min(count);
        flaws.mended.extend(tag.frames.is_empty().then(|| {
            format!("the tag {:?} has none of its {count} frames, and is left out", tag.name)
        }));
        !tag.frames.is_empty()
    });
    facts.slices.iter_mut().for_each(|slice| slice.keys.sort_by_key(|key| key.frame));
    let content = Content::Tiles([(facts.name.clone(), texture.map(Arc::new))].into());
    let art = aseprite(facts);
    let image = image_info(art.image(), size);
    Decoded { content, entry: Entry::Aseprite(art, image, contents), flaws }
}
