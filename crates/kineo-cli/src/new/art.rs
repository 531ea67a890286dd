//! The images that each new game starts with, as PNG files.

use std::io::Cursor;

use image::{ImageFormat, Rgba, RgbaImage};

fn png(width: u32, height: u32, color: impl Fn(u32, u32) -> u32) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let picture = RgbaImage::from_fn(width, height, |x, y| Rgba(color(x, y).to_be_bytes()));
    picture.write_to(&mut file, ImageFormat::Png).expect("a PNG can be written to memory");
    file.into_inner()
}

/// A mown lawn of eight by eight squares, with a sandy rim.
pub fn floor() -> Vec<u8> {
    png(512, 512, |x, y| match (x.min(y).min(511 - x.max(y)), (x / 64 + y / 64) % 2) {
        (..6, _) => 0xe8d8a8ff,
        (_, 0) => 0x7cb85cff,
        _ => 0x6ca850ff,
    })
}

/// A coin.
pub fn icon() -> Vec<u8> {
    png(256, 256, |x, y| match glam::vec2(x as f32 - 127.5, y as f32 - 127.5).length() {
        ..84.0 if (114..142).contains(&x) && (76..180).contains(&y) => 0xd89820ff,
        ..96.0 => 0xffc838ff,
        edge => 0xd8982000 | ((124.0 - edge).clamp(0.0, 1.0) * 255.0) as u32,
    })
}

/// A small round bird.
pub fn hero() -> Vec<u8> {
    const ROWS: [&[u8; 12]; 12] = [
        b"....####....",
        b"..##oooo##..",
        b".#oooooooo#.",
        b".#oooowwoo#.",
        b"#ooooow#oo##",
        b"#oooooooo#yy",
        b"#o###oooo#y#",
        b"#oo#ooowww#.",
        b".#ooowwwww#.",
        b".##owwwww#..",
        b"...######...",
        b"...y...y....",
    ];
    png(12, 12, |x, y| match ROWS[y as usize][x as usize] {
        b'#' => 0x38203cff,
        b'o' => 0xe85c48ff,
        b'w' => 0xfff0dcff,
        b'y' => 0xffc838ff,
        _ => 0,
    })
}
