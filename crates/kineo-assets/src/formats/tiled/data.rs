//! Decodes the cells of a tile layer, in each of Tiled's encodings.

use std::io::Read;

use flate2::read::{GzDecoder, ZlibDecoder};

use super::element::{Element, excerpt, whole};
use crate::fault::{Fault, Result};
use crate::formats::readers::built;
use crate::formats::text::base64;

#[derive(Clone, Copy)]
enum Compression {
    None,
    Gzip,
    Zlib,
    Zstd,
}

/// The ids of `width` × `height` cells, row by row from the top. `data` says how they are
/// encoded, and `block`, which is it or one of its chunks, holds them.
pub(super) fn gids(data: &Element, block: &Element, width: u32, height: u32) -> Result<Vec<u32>> {
    let wanted = u64::from(width) * u64::from(height);
    let gids: Vec<u32> = match data.choice("encoding", &[("csv", true), ("base64", false)])? {
        None => block.all("tile").map(|it| Ok(it.count("gid")?.unwrap_or(0))).collect(),
        Some(true) => listed(&block.text, width),
        Some(false) => packed(data, &block.text, wanted),
    }?;
    let found = gids.len() as u64;
    if found != wanted {
        let amount = if found > wanted { "more".into() } else { found.to_string() };
        let cause =
            format!("{width} × {height} cells need {wanted} ids, and the data has {amount}");
        return Err(Fault::malformed(cause));
    }
    Ok(gids)
}

fn listed(text: &str, width: u32) -> Result<Vec<u32>> {
    let items = text.split(|it: char| it == ',' || it.is_whitespace()).filter(|it| !it.is_empty());
    let gids = items.enumerate().map(|(at, item)| {
        whole(item).ok_or_else(|| {
            let width = width.max(1) as usize;
            let place = format!("column {}, row {}", at % width, at / width);
            Fault::malformed(format!("{place}: expected a tile id, found {}", excerpt(item)))
        })
    });
    gids.collect()
}

/// Unpacks at most one id more than is `wanted`, whatever the stream holds.
fn packed(data: &Element, text: &str, wanted: u64) -> Result<Vec<u32>> {
    let kinds = [
        ("", Compression::None),
        ("gzip", Compression::Gzip),
        ("zlib", Compression::Zlib),
        ("zstd", Compression::Zstd),
    ];
    let broken = |error: &dyn std::fmt::Display| {
        Fault::malformed(format!("the compressed data is cut short or garbled ({error})"))
    };
    let packed = base64(text.as_bytes())?;
    let stream: Box<dyn Read> = match data.choice("compression", &kinds)? {
        None | Some(Compression::None) => Box::new(&packed[..]),
        Some(Compression::Gzip) => Box::new(GzDecoder::new(&packed[..])),
        Some(Compression::Zlib) => Box::new(ZlibDecoder::new(&packed[..])),
        Some(Compression::Zstd) => built!("tiled", {
            let stream = ruzstd::decoding::StreamingDecoder::new(&packed[..]);
            Box::new(stream.map_err(|error| broken(&error))?)
        }),
    };
    // In pieces, so that the bytes are not held beside the ids.
    let (mut stream, mut gids, mut piece) = (stream.take((wanted + 1) * 4), Vec::new(), Vec::new());
    loop {
        piece.clear();
        (&mut stream).take(1 << 16).read_to_end(&mut piece).map_err(|error| broken(&error))?;
        match piece.as_chunks::<4>() {
            ([], []) => return Ok(gids),
            (ids, []) => gids.extend(ids.iter().map(|&gid| u32::from_le_bytes(gid))),
            _ => {
                let length = gids.len() * 4 + piece.len();
                return Err(Fault::malformed(format!("the data has {length} bytes, not 4 a cell")));
            }
        }
    }
}
