//! Fonts from Packs.

use std::fs;
use std::io::Cursor;

use image::{ImageFormat, Rgba, RgbaImage};
use kineo_assets::{Library, Source};
use kineo_core::{Asset, Font, Rng, Ui};
use kineo_ui::Quad;

use crate::{RED, Window};

const FONT: Font = Font::named("font.ttf");

/// A window that has loaded these bytes as [`FONT`].
pub fn window_with(bytes: &[u8]) -> Window {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("font.ttf"), bytes).unwrap();
    let library = Library::new(Source::open(folder.path()).unwrap());
    let mut window = Window { library, ..Window::new() };
    window.library.load("fonts", &[Asset::from("font.ttf")], &mut window.warnings);
    window
}

#[test]
fn a_pack_font_is_used_while_it_is_loaded_and_lacking_letters_fall_back() {
    let Some(corpus) = crate::others::corpus() else { return };
    let folder = corpus.join("kits/kenney-3d-platformer/fonts");
    let name = "lilita_one_regular.ttf";
    let text = |text| Ui::text(text).with_font(Font::named(name));
    let built_in = |text| Window::new().picture(Ui::text(text));
    let library = Library::new(Source::open(&folder).unwrap());
    let mut window = Window { library, ..Window::new() };
    assert_eq!(window.picture(Ui::text("Play")), built_in("Play"));

    window.library.load("fonts", &[Asset::from(name)], &mut window.warnings);
    assert_ne!(window.picture(text("Play")), built_in("Play"));
    assert_eq!(window.picture(Ui::text("Play")), built_in("Play"));
    assert_eq!(window.picture(text("Ж"))[0].1, built_in("Ж")[0].1);
    assert!(window.codes().is_empty());

    window.library.unload("fonts", &mut window.warnings);
    assert_eq!(window.picture(text("Play")), built_in("Play"));
    assert_eq!(window.codes(), ["unknown-font"]);
    assert!(window.message(0).contains(name));
}

#[test]
fn a_letter_that_the_built_in_font_lacks_comes_from_a_loaded_one() {
    // DejaVu Serif has the mathematical italics, and DejaVu Sans does not.
    let text = Ui::text("\u{1d434}").with_font_size(100.0);
    let mut window = window_with(dejavu::serif::regular());
    let borrowed = window.picture(text.clone());
    assert_eq!(borrowed[0].1, window.picture(text.clone().with_font(FONT))[0].1);
    assert_ne!(borrowed[0].1, Window::new().picture(text)[0].1);
}

#[test]
fn an_unknown_font_warns_once_and_falls_back() {
    let mut window = Window::new();
    for text in ["one", "two"] {
        let expected = Window::new().picture(Ui::text(text));
        assert_eq!(window.picture(Ui::text(text).with_font(FONT)), expected);
    }
    assert_eq!(window.codes(), ["unknown-font"]);
}

#[test]
fn a_font_that_cannot_be_read_warns_once_by_name_and_falls_back() {
    let whole = dejavu::serif::regular();
    // The `head` table has its units to the em 6 bytes after this magic number.
    let magic = whole.windows(4).position(|word| word == [0x5f, 0x0f, 0x3c, 0xf5]).unwrap();
    let mut without_units = whole.to_vec();
    without_units[magic + 6..][..2].fill(0);
    for bytes in [b"not a font", &whole[..12], &whole[..whole.len() / 2], &without_units] {
        let mut window = window_with(bytes);
        let expected = Window::new().picture(Ui::text("Play"));
        assert_eq!(window.picture(Ui::text("Play").with_font(FONT)), expected);
        assert_eq!(window.codes().len(), 1);
        assert!(window.message(0).contains("font.ttf"));
    }
}

#[test]
fn a_font_damaged_at_random_does_no_harm() {
    let mut rng = Rng::new(2);
    for _ in 0..100 {
        let mut bytes = dejavu::serif::regular().to_vec();
        for _ in 0..200 {
            // The tables that describe the rest are near the start.
            let reach = bytes.len() >> rng.below(5);
            bytes[rng.below(reach)] = rng.below(256) as u8;
        }
        let text = Ui::text("The quick fiord, Ж x\u{301} 0123456789").with_font(FONT);
        let rects = window_with(&bytes).rects(text);
        assert!(rects.as_flattened().iter().all(|edge| edge.is_finite()));
    }
}

/// DejaVu Serif with an `sbix` table in place of its last one. It has one strike, of 40 pixels to
/// the em, in which the glyph for missing characters is this PNG.
fn font_with_png(png: &[u8]) -> Vec<u8> {
    let glyph = [b"\0\0\0\0png ", png].concat();
    let ends = 8192; // More than the font has glyphs.
    let start = 8 + 4 * ends;
    let words = [0x0001_0001, 1, 12, 40 << 16 | 72, start].into_iter();
    let words = words.chain((0..ends).map(|_| start + glyph.len() as u32));
    let table: Vec<u8> = words.flat_map(u32::to_be_bytes).chain(glyph.iter().copied()).collect();

    let mut font = dejavu::serif::regular().to_vec();
    let record =
        [*b"sbix", [0; 4], (font.len() as u32).to_be_bytes(), (table.len() as u32).to_be_bytes()];
    let last = 12 + 16 * (usize::from(font[5]) - 1);
    font[last..][..16].copy_from_slice(record.as_flattened());
    font.extend(table);
    font
}

#[test]
fn a_color_glyph_is_scaled_and_takes_only_the_alpha_of_its_text() {
    let mut png = Cursor::new(Vec::new());
    let image = RgbaImage::from_pixel(32, 16, Rgba([10, 200, 30, 255]));
    image.write_to(&mut png, ImageFormat::Png).unwrap();
    let ui = [Ui::text("日").with_font(FONT).with_text_color(RED.with_alpha(0.5))];
    let mut window = window_with(&font_with_png(png.get_ref()));
    let canvas = window.paint(&ui);
    let Quad { rect, uv, color, kind, .. } = canvas.quads[0];
    assert_eq!((kind, color), (Quad::COLOR_GLYPH, [1.0, 1.0, 1.0, 0.5]));
    assert_eq!((rect[2] - rect[0], rect[3] - rect[1]), (16.0, 8.0));
    let corner = uv[1] as usize * canvas.atlas.side as usize + uv[0] as usize;
    assert_eq!(canvas.atlas.pixels[corner], [10, 200, 30, 255]);

    // With a width of two thousand million in its header, the outline stands in.
    png.get_mut()[16] = 0x7f;
    assert_eq!(window_with(&font_with_png(png.get_ref())).paint(&ui).quads[0].kind, Quad::GLYPH);
}
