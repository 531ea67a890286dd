//! Image, font and data files.

use std::sync::Arc;

use half::f16;
use image::codecs::{jpeg::JpegEncoder, png::PngEncoder, webp::WebPEncoder};
use image::{ImageEncoder, ImageFormat, RgbImage};
use kineo_assets::{Encoding, Texture};
use kineo_core::scene2d::tilemap::tileset::images;
use kineo_core::{AssetErrorKind, Font, Image};
use serde_json::json;

use crate::builder::*;

fn texture(name: &str, bytes: &[u8]) -> Arc<Texture> {
    let game = Game::with_file(name, bytes);
    game.library.image(Image::named(name)).unwrap_or_else(|| panic!("{}", game.error(name))).clone()
}

#[test]
fn images_are_known_by_their_contents_and_get_every_mipmap() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Bmp] {
        let texture = texture("a.JPG", &picture(format, (10, 3), [90, 90, 90, 255]));
        assert_eq!((texture.size, texture.encoding), ((10, 3), Encoding::Srgb));
        assert_eq!(Vec::from_iter(texture.levels.iter().map(Vec::len)), [120, 20, 8, 4]);
        assert_eq!(texture.levels[3], [90, 90, 90, 255]);
    }
}

/// An image of 32 × 16 whose quarters have the grays 0 and 80 above, and 160 and 240 below.
fn with_orientation(format: ImageFormat, orientation: u8, header: &[u8]) -> Vec<u8> {
    fn write(mut encoder: impl ImageEncoder, exif: Vec<u8>) {
        let pixels =
            RgbImage::from_fn(32, 16, |x, y| [(x / 16 * 80 + y / 8 * 160) as u8; 3].into());
        encoder.set_exif_metadata(exif).unwrap();
        encoder.write_image(&pixels, 32, 16, image::ExtendedColorType::Rgb8).unwrap();
    }
    let tag = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
    let (exif, mut file) = ([header, tag, &[orientation], &[0; 6]].concat(), Vec::new());
    match format {
        ImageFormat::Png => write(PngEncoder::new(&mut file), exif),
        ImageFormat::WebP => write(WebPEncoder::new_lossless(&mut file), exif),
        _ => write(JpegEncoder::new_with_quality(&mut file, 100), exif),
    }
    file
}

/// Which stored quarter is at each corner, in rows from the top.
fn corners(texture: &Texture) -> [u8; 4] {
    let (width, height) = texture.size;
    let places = [0, width - 1, width * (height - 1), width * height - 1];
    places.map(|at| (f32::from(texture.levels[0][at as usize * 4]) / 80.0).round() as u8)
}

#[test]
fn an_image_is_turned_and_mirrored_as_its_exif_data_says() {
    // EXIF names the sides that the first row and the first column are shown on. 9 means nothing.
    let shown = [
        (1, [0, 1, 2, 3]),
        (2, [1, 0, 3, 2]),
        (3, [3, 2, 1, 0]),
        (4, [2, 3, 0, 1]),
        (5, [0, 2, 1, 3]),
        (6, [2, 0, 3, 1]),
        (7, [3, 1, 2, 0]),
        (8, [1, 3, 0, 2]),
        (9, [0, 1, 2, 3]),
    ];
    let kinds: [(_, &[u8]); 4] = [
        (ImageFormat::Jpeg, b""),
        (ImageFormat::Png, b""),
        (ImageFormat::WebP, b""),
        (ImageFormat::WebP, b"Exif\0\0"),
    ];
    for (format, header) in kinds {
        for (orientation, expected) in shown {
            let game = Game::with_file("a.jpg", with_orientation(format, orientation, header));
            let size = if (5..=8).contains(&orientation) { (16, 32) } else { (32, 16) };
            let texture = game.library.image(Image::named("a.jpg")).unwrap();
            assert_eq!((texture.size, corners(texture)), (size, expected), "{format:?}");
            assert_eq!(game.manifest.image("a.jpg").unwrap().size(), size);
        }
    }
}

#[test]
fn models_and_maps_take_an_image_as_it_is_stored_whoever_loads_it_first() {
    let map =
        "<map tilewidth='8' tileheight='8'><imagelayer><image source='a.jpg'/></imagelayer></map>";
    for order in [["a.jpg", "a.glb", "a.tmx"], ["a.glb", "a.jpg", "a.tmx"]] {
        let mut game = Game::new();
        game.write("a.jpg", with_orientation(ImageFormat::Jpeg, 6, b""));
        game.write("a.glb", Gltf::triangle().textured(json!({"uri": "a.jpg"})).glb());
        game.write("a.tmx", map);
        order.into_iter().for_each(|name| game.load(name, [name]));
        let tiles = game.manifest.tiled_map("a.tmx").unwrap().layers()[0].tiles().unwrap();
        let in_map = game.library.image(images(tiles.tileset()).next().unwrap()).unwrap();
        let surface = game.mesh("a.glb").parts[0].primitive.surface.clone();
        let alone = game.library.image(Image::named("a.jpg")).unwrap();
        assert_eq!(
            [in_map, &surface.maps[0].as_ref().unwrap().texture, alone].map(|it| corners(it)),
            [[0, 1, 2, 3], [0, 1, 2, 3], [2, 0, 3, 1]]
        );
    }
}

/// A PNG with these chunks, each its name and its data, after the header.
fn png_with(chunks: &[Vec<u8>]) -> Vec<u8> {
    let framed = chunks.iter().map(|chunk| {
        let [length, sum] = [chunk.len() as u32 - 4, crc32fast::hash(chunk)].map(u32::to_be_bytes);
        [&length[..], chunk, &sum].concat()
    });
    let plain = png([9; 4]);
    [&plain[..33], &Vec::from_iter(framed).concat(), &plain[33..]].concat()
}

#[test]
fn a_small_png_loads_whatever_its_metadata_weighs() {
    let text = |start: &[u8], mebibytes: usize| [start, &vec![b'x'; mebibytes << 20]].concat();
    let xmp = b"iTXtXML:com.adobe.xmp\0\0\0\0\0";
    for chunks in [vec![text(xmp, 17)], vec![text(b"tEXtComment\0", 9), text(xmp, 17)]] {
        assert_eq!(texture("a.png", &png_with(&chunks)).levels[0], [9; 16]);
    }
}

#[test]
fn an_animated_image_says_that_only_its_first_frame_is_read() {
    let control = b"acTL\0\0\0\x02\0\0\0\0".to_vec();
    let frame = [&b"fcTL\0\0\0\0\0\0\0\x02\0\0\0\x02"[..], &[0; 14]].concat();
    let game = Game::with_file("a.png", png_with(&[control, frame]));
    assert_eq!(game.manifest.image("a.png").unwrap().size(), (2, 2));
    assert_says(&game.warnings.all()[0], "only its first frame is read; export it as a PNG sprite");
}

#[test]
fn a_bmp_is_an_image_and_keeps_its_bytes() {
    // Two rows of one pixel, from the bottom: blue, then red.
    let header = b"BM\x3e\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\x01\0\0\0\x02\0\0\0\x01\0\x18\0";
    let file = [&header[..], &[0; 24], &[255, 0, 0, 0, 0, 0, 255, 0]].concat();
    assert_eq!(texture("a.BMP", &file).levels[0], [255, 0, 0, 255, 0, 0, 255, 255]);
    let manifest = Game::with_file("a.bmp", &file).manifest;
    assert_eq!(manifest.image("a.bmp").unwrap().size(), (1, 2));
    assert_eq!(manifest.bytes("a.bmp"), Some(&file[..]));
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
    let files =
        [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Bmp].map(|format| {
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
    for (bytes, cause) in [
        (&font()[..20], "the font is cut short at byte 20"),
        (b"<html>Not found</html>", "it is not a TrueType or OpenType font"),
        (b"ttcf\0\x01\0\0\0\0\0\0", "a collection cannot hold 0 fonts"),
        (b"ttcf\0\x01\0\0\0\0\0\x01\0\0\0\x10", "the font is cut short at byte 16"),
    ] {
        assert_says(Game::with_file("a.ttf", bytes).error("a.ttf"), cause);
    }
}

#[test]
fn a_data_file_has_its_bytes_and_if_it_is_text_its_text() {
    let notes = Game::with_file("notes", b"\xff\xfeh\0i\0\n\0").manifest;
    assert_eq!((notes.text("notes"), notes.bytes("notes").unwrap().len()), (Some("hi\n"), 8));
    let film = Game::with_file("a.avi", b"RIFF\x24\0\0\0AVI ").manifest;
    assert_eq!((film.text("a.avi"), film.bytes("a.avi").unwrap().len()), (None, 12));
}
