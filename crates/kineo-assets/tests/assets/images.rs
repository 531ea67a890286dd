//! Image, font and data files.

use std::sync::Arc;

use half::f16;
use image::ImageFormat;
use kineo_assets::{Encoding, Texture};
use kineo_core::{AssetErrorKind, Font, Image};

use crate::builder::*;

fn texture(name: &str, bytes: &[u8]) -> Arc<Texture> {
    let game = Game::with_file(name, bytes);
    game.library.image(Image::named(name)).unwrap_or_else(|| panic!("{}", game.error(name))).clone()
}

#[test]
fn images_are_known_by_their_contents_and_get_every_mipmap() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
        let texture = texture("a.JPG", &picture(format, (10, 3), [90, 90, 90, 255]));
        assert_eq!((texture.size, texture.encoding), ((10, 3), Encoding::Srgb));
        assert_eq!(Vec::from_iter(texture.levels.iter().map(Vec::len)), [120, 20, 8, 4]);
        assert_eq!(texture.levels[3], [90, 90, 90, 255]);
    }
}

/// Two pixels: (4, 2, 1), and one far too bright for a half float.
pub const HDR: &[u8] =
    b"#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x40\x20\x83\xff\xff\xff\xc8";

#[test]
fn an_hdr_image_is_finite_half_floats() {
    let texture = texture("sky.hdr", HDR);
    let halves =
        texture.levels[0].as_chunks::<2>().0.iter().map(|&it| f16::from_ne_bytes(it).to_f32());
    assert_eq!(Vec::from_iter(halves), [4.0, 2.0, 1.0, 1.0, 65504.0, 65504.0, 65504.0, 1.0]);
    assert_eq!((texture.encoding, texture.levels[1].len()), (Encoding::Half, 8));
}

#[test]
fn a_cut_image_is_an_error_in_every_format() {
    let files = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP].map(|format| {
        let noise =
            image::RgbImage::from_fn(64, 64, |x, y| [(x * y) as u8, (x ^ y) as u8, 0].into());
        let mut file = std::io::Cursor::new(Vec::new());
        noise.write_to(&mut file, format).unwrap();
        file.into_inner()
    });
    for file in files.iter().map(Vec::as_slice).chain([HDR]) {
        let game = Game::with_file("cut.png", &file[..file.len() * 9 / 10]);
        assert_says(game.error("cut.png"), "cut short");
    }
}

#[test]
fn an_image_past_the_limit_or_its_own_length_is_refused_by_its_header() {
    let wide = Game::with_file("a.png", picture(ImageFormat::Png, (16_385, 1), [0; 4]));
    assert_eq!(wide.error("a.png").kind(), AssetErrorKind::TooLarge);
    assert_says(wide.error("a.png"), "16385 × 1 pixels, and the limit is 16384");
    let hollow =
        Game::with_file("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 9000 +X 9000\n");
    assert_says(
        hollow.error("a.hdr"),
        "declares 9000 × 9000 pixels, which its 51 bytes cannot hold",
    );
}

#[test]
fn other_image_formats_and_lfs_pointers_are_named() {
    assert_says(Game::with_file("a.png", "GIF89a").error("a.png"), "GIF format");
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n";
    assert_says(Game::with_file("a.glb", pointer).error("a.glb"), "git lfs pull");
}

/// A font's directory, with three tables of four bytes each.
pub fn font() -> Vec<u8> {
    let record = |tag: &[u8; 4]| [*tag, [0; 4], 60_u32.to_be_bytes(), 4_u32.to_be_bytes()].concat();
    [
        vec![0, 1, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0],
        record(b"cmap"),
        record(b"head"),
        record(b"maxp"),
        vec![0; 4],
    ]
    .concat()
}

#[test]
fn fonts_are_listed_by_name_and_broken_ones_are_errors() {
    let mut game = Game::new();
    game.write("z.ttf", font());
    game.write("a.OTF", font());
    game.write("cut.ttf", &font()[..62]);
    game.write("web.ttf", "wOF2 and so on");
    game.write("many.ttc", b"ttcf\0\x01\0\0\xff\xff\xff\xff");
    game.load("fonts", ["z.ttf", "a.OTF", "cut.ttf", "web.ttf", "many.ttc"]);
    let fonts = game.library.fonts().map(|(id, font)| (id, font.name.as_str()));
    assert_eq!(Vec::from_iter(fonts), ["a.OTF", "z.ttf"].map(|name| (Font::named(name), name)));
    assert_eq!(*game.library.font(Font::named("z.ttf")).unwrap().bytes, font());
    assert_says(game.error("cut.ttf"), "table cmap: it ends at byte 64");
    assert_says(game.error("web.ttf"), "WOFF");
    assert_eq!(game.error("many.ttc").kind(), AssetErrorKind::Malformed);
}

#[test]
fn a_data_file_has_its_bytes_and_if_it_is_text_its_text() {
    let notes = Game::with_file("notes", b"\xff\xfeh\0i\0\n\0").manifest;
    assert_eq!((notes.text("notes"), notes.bytes("notes").unwrap().len()), (Some("hi\n"), 8));
    let film = Game::with_file("a.avi", b"RIFF\x24\0\0\0AVI ").manifest;
    assert_eq!((film.text("a.avi"), film.bytes("a.avi").unwrap().len()), (None, 12));
}
