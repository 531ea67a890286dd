//! Each format of glyph, in the fonts that `fixtures/make.py` describes. Their baseline is at
//! 1.1 font sizes from the top of a line.

use std::path::Path;

use image::{Rgba, RgbaImage};
use kineo_assets::{Library, Source};
use kineo_core::{Align, Asset, Font, Rng, Ui};
use kineo_ui::Quad;

use crate::Window;
use crate::fonts::window_with;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures");

fn window(name: &str) -> Window {
    let library = Library::new(Source::open(Path::new(FIXTURES)).unwrap());
    let mut window = Window { library, ..Window::new() };
    window.library.load("fonts", &[Asset::from(name)], &mut window.warnings);
    window
}

fn text(words: impl Into<String>, font: &str, size: f32) -> Ui {
    Ui::text(words).with_font(Font::named(font)).with_font_size(size)
}

/// The texels of one glyph at 64 pixels to the em, in its em square.
fn em_square(window: &mut Window, letter: char) -> RgbaImage {
    let canvas = window.paint(&[text(letter, "colr.ttf", 64.0)]);
    let mut square = RgbaImage::new(64, 64);
    for Quad { rect, uv, .. } in &canvas.quads {
        for (x, y, pixel) in square.enumerate_pixels_mut() {
            let (u, v) = (uv[0] + x as f32 - rect[0], uv[1] + y as f32 + 6.0 - rect[1]);
            if (uv[0]..uv[2]).contains(&u) && (uv[1]..uv[3]).contains(&v) {
                pixel.0 = canvas.atlas.pixels[v as usize * canvas.atlas.side as usize + u as usize];
            }
        }
    }
    square
}

#[test]
fn each_paint_of_colr_version_1_looks_as_skia_draws_it() {
    let answers = image::open(format!("{FIXTURES}/colr.png")).unwrap().into_rgba8();
    let mut window = window("colr.ttf");
    let on_black =
        |Rgba([r, g, b, a]): Rgba<u8>| [r, g, b, 255].map(|it| u32::from(it) * u32::from(a) / 255);
    for (at, letter) in (0..answers.width() / 64).zip('\u{e000}'..) {
        let square = em_square(&mut window, letter);
        let errors = Vec::from_iter(square.enumerate_pixels().map(|(x, y, pixel)| {
            let (found, wanted) = (on_black(*pixel), on_black(*answers.get_pixel(64 * at + x, y)));
            (0..4).map(|channel| found[channel].abs_diff(wanted[channel])).max().unwrap()
        }));
        // The two smooth a slanted edge each in its own way.
        let [unlike, wrong] = [4, 80].map(|most| errors.iter().filter(|it| **it > most).count());
        assert!(unlike < 200 && wrong < 10, "paint {at}: {unlike} unlike, {wrong} wrong");
    }
    assert!(window.codes().is_empty());
}

#[test]
fn a_colr_glyph_in_the_colour_of_its_text_takes_that_and_a_giant_one_warns() {
    let mut window = window("colr.ttf");
    let kinds = window.paint(&[text("i\u{e000}", "colr.ttf", 20.0)]).quads.iter().map(|it| it.kind);
    assert!(kinds.eq([Quad::GLYPH, Quad::COLOR_GLYPH]));
    assert!(window.rects(text("\u{e004}", "colr.ttf", 9000.0)).is_empty());
    assert_eq!(window.codes(), ["text-too-large"]);
}

#[test]
fn a_colour_font_damaged_at_random_does_no_harm() {
    let mut rng = Rng::new(5);
    let letters = String::from_iter(('\u{e000}'..'\u{e014}').chain("abcdH".chars()));
    for name in ["colr.ttf", "colr.ttf", "sbix.ttf", "ebdt.ttf"].repeat(100) {
        let mut bytes = std::fs::read(format!("{FIXTURES}/{name}")).unwrap();
        for _ in 0..8 {
            let at = 200 + rng.below(bytes.len() - 200);
            bytes[at] = rng.below(256) as u8;
        }
        let rects = window_with(&bytes).rects(text(&*letters, "font.ttf", 12.0));
        assert!(rects.as_flattened().iter().all(|edge| edge.is_finite()));
    }
}

#[test]
fn an_sbix_picture_stands_at_the_corner_of_its_outline_if_it_has_one() {
    let mut window = window("sbix.ttf");
    // From the glyph's origin, as Skia has them at 32 pixels to the em.
    let (alone, outlined) = ([2.0, -7.0, 18.0, 1.0], [6.0, 1.0, 22.0, 9.0]);
    for (letter, edges) in [("a", alone), ("b", outlined), ("c", alone)] {
        for (scale, baseline) in [(1.0, 35.0), (2.0, 70.0)] {
            let [left, top, right, bottom] = edges.map(|edge: f32| edge * scale);
            let found = window.rects(text(letter, "sbix.ttf", 32.0 * scale));
            assert_eq!(found, [[left, top + baseline, right, bottom + baseline]], "{letter}");
        }
    }
}

#[test]
fn glyphs_that_are_not_drawn_get_a_warning_that_names_their_format_and_the_way_out() {
    for (name, letter, format, way_out) in [
        ("svg.ttf", "a", "SVG", "COLR"),
        ("svg-only.ttf", "a", "SVG", "COLR"),
        ("sbix.ttf", "d", "tiff", "PNG"),
        ("colr.ttf", "o", "damaged COLR", "undamaged"),
        ("web.woff2", "a", "WOFF2", "TTF"),
    ] {
        let mut window = window(name);
        window.paint(&[text(letter, name, 20.0)]);
        let said = window.message(0);
        assert!([name, format, way_out].iter().all(|part| said.contains(part)), "{said}");
    }
    let window = window_with(&std::fs::read(format!("{FIXTURES}/web.woff2")).unwrap());
    assert!(window.message(0).contains("WOFF2"));
}

#[test]
fn a_pixel_font_is_sharp_at_whole_multiples_of_its_size_wherever_its_lines_start() {
    for (name, squares) in [("pixel-8.ttf", 8.0), ("pixel-12.ttf", 12.0), ("ebdt.ttf", 8.0)] {
        let mut window = window(name);
        for align in [Align::Start, Align::Center, Align::End, Align::Fill] {
            for (times, scale) in [(1, 1), (3, 1), (1, 2), (2, 3), (14, 1)] {
                (window.scale, window.size) = (scale as f32, (2000, 2000));
                let ui = text("HH H H HHH\nH", name, squares * times as f32).with_text_align(align);
                let ui = ui.with_width(36.3 * times as f32).with_margin(0.4, 0.7);
                let filled = |(_, texels): &(_, Vec<u8>)| {
                    texels.iter().all(|it| [0, 255].contains(it))
                        && texels.iter().filter(|it| **it > 0).count()
                            == 12 * usize::pow(times * scale, 2)
                };
                let whole = window.picture(ui).into_iter().filter(filled).count();
                assert_eq!(whole, 8, "{name}, {align:?}, {times} times at {scale}");
            }
        }
    }
}
