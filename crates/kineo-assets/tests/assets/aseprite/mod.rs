//! Aseprite's files and sheets, and the animator that plays them.

mod animator;
mod files;
mod real;
mod sheets;

use std::io::Write;

use flate2::write::ZlibEncoder;
use kineo_assets::Library;
use kineo_core::{Aseprite, Image, Region};

use crate::builder::Game;

type Pixel = [u8; 4];

/// The pixels of a part of a loaded image. Those that are transparent have no colour.
fn pixels(library: &Library, image: Image, region: Region) -> Vec<Pixel> {
    let (texture, [left, top, width, height]) = (library.image(image).unwrap(), region.to_array());
    let at =
        (top..top + height).flat_map(|y| (left..left + width).map(move |x| y * texture.size.0 + x));
    let texels = texture.levels[0].as_chunks::<4>().0;
    at.map(|at| texels[at as usize]).map(|it| if it[3] == 0 { [0; 4] } else { it }).collect()
}

#[track_caller]
fn art_of(game: &Game, name: &str) -> Aseprite {
    game.manifest.aseprite(name).unwrap_or_else(|| panic!("{:?}", game.warnings.all())).clone()
}

#[track_caller]
fn frame_of(game: &Game, name: &str, frame: u32) -> Vec<Pixel> {
    let art = art_of(game, name);
    pixels(&game.library, art.image(), art.region(frame))
}

fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|&it| (it as u16).to_le_bytes()).collect()
}

fn dwords(numbers: &[i64]) -> Vec<u8> {
    numbers.iter().flat_map(|&it| (it as u32).to_le_bytes()).collect()
}

fn text(text: &str) -> Vec<u8> {
    [words(&[text.len() as i32]), text.into()].concat()
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn chunk(kind: i32, parts: &[Vec<u8>]) -> Vec<u8> {
    let data = parts.concat();
    [dwords(&[data.len() as i64 + 6]), words(&[kind]), data].concat()
}

/// The numbers are its flags, type, depth, blend mode and opacity.
fn layer(name: &str, [flags, kind, depth, mode, opacity]: [i32; 5]) -> Vec<u8> {
    chunk(0x2004, &[words(&[flags, kind, depth, 0, 0, mode, opacity, 0]), text(name), dwords(&[0])])
}

const PLAIN: [i32; 5] = [1, 0, 0, 0, 255];

/// The numbers are its layer, x, z-index and type.
fn any_cel([layer, x, z, kind]: [i32; 4], data: &[Vec<u8>]) -> Vec<u8> {
    chunk(0x2005, &[words(&[layer, x, 0]), vec![255], words(&[kind, z]), vec![0; 5], data.concat()])
}

/// One row of pixels.
fn cel<const N: usize>(layer: i32, x: i32, z: i32, row: &[[u8; N]]) -> Vec<u8> {
    any_cel([layer, x, z, 2], &[words(&[row.len() as i32, 1]), deflated(row.as_flattened())])
}

/// Each has its name, and its first and last frame, direction and repeat count.
fn tags(tags: &[(&str, [i32; 4])]) -> Vec<u8> {
    let each = tags.iter().flat_map(|&(name, [from, to, direction, repeat])| {
        [words(&[from, to]), vec![direction as u8], words(&[repeat]), vec![0; 10], text(name)]
            .concat()
    });
    chunk(0x2018, &[words(&[tags.len() as i32, 0, 0, 0, 0]), each.collect()])
}

/// The header's numbers are the width, height, bits a pixel and flags. Each frame has its
/// milliseconds and its chunks.
fn file([width, height, bits, flags]: [i32; 4], frames: &[(i32, Vec<Vec<u8>>)]) -> Vec<u8> {
    let mut bytes = words(&[0, 0, 0xa5e0, frames.len() as i32, width, height, bits, flags]);
    bytes.resize(128, 0);
    for (milliseconds, chunks) in frames {
        let header = words(&[chunks.len() as i32, *milliseconds, 0, 0, 0]);
        bytes.extend(chunk(0xf1fa, &[header, chunks.concat()]));
    }
    bytes
}
