//! Runs, icons, outlines, shadows and reveals. A digit of the built-in font is 12.7 pixels wide.

use glam::vec2;
use kineo_core::{Asset, Color, Image, ImageData, Region, Text, Ui};
use kineo_ui::Quad;

use crate::{RED, Window, boxes, rects};

const BLUE: Color = Color::rgb(0.0, 0.0, 1.0);

fn colors(ui: Ui) -> Vec<[f32; 4]> {
    Window::new().paint(&[ui]).quads.iter().map(|quad| quad.color).collect()
}

#[test]
fn runs_of_colour_wrap_as_the_plain_words_do() {
    let rich = Text::new("00 0").with(Text::new("0 00").with_color(RED)).with("0\t0");
    assert_eq!(
        rects(Ui::text(&rich).with_width(60.0)),
        rects(Ui::text("00 00 000\t0").with_width(60.0))
    );
    let (red, blue) = (RED.with_alpha(0.5).to_array(), BLUE.with_alpha(0.5).to_array());
    let faded = Ui::text(rich).with_text_color(BLUE.with_alpha(0.5));
    assert_eq!(colors(faded), [blue, blue, blue, red, red, red, blue, blue]);
}

#[test]
fn colours_follow_their_letters_from_right_to_left() {
    let text = Text::new("א").with_color(RED).with("בג");
    assert_eq!(colors(Ui::text(text)).iter().position(|it| *it == RED.to_array()), Some(2));
}

#[test]
fn a_larger_run_makes_its_line_higher_and_lines_can_be_spread() {
    let text = Text::new("0\n0").with(Text::new("0").with_scale(2.0));
    assert_eq!(boxes(Ui::text(text).with_background(RED)), [[0., 0., 39., 72.]]);
    assert_eq!(boxes(Ui::text("0\n0").with_line_height(2.0).with_background(RED))[0][3], 80.0);
}

#[test]
fn an_icon_is_a_letter_as_high_as_the_font_with_its_own_texels() {
    let mut window = Window::new();
    let texels =
        (0..8).map(|at| if at % 4 < 2 { [0; 4] } else { [at * 10, 0, 255, 255] }).collect();
    window.library.load(
        "art",
        &[Asset::image("icons", ImageData::new(4, 2, texels))],
        &mut window.warnings,
    );
    let icon = Text::icon(Image::named("icons")).with_region(Region::new(2, 1, 2, 1));
    let ui =
        Ui::text(Text::new("0").with(&icon).with("0")).with_text_color(RED).with_background(RED);
    let canvas = window.paint(&[ui]);
    let [area, _, shown, after] = canvas.quads[..] else { panic!() };
    assert_eq!((area.rect, shown.rect), ([0., 0., 66., 24.], [13., 2., 53., 22.]));
    assert_eq!((shown.kind, shown.color), (Quad::COLOR_GLYPH, [1.0; 4]));
    assert!(after.rect[0] >= 53.0);
    let row = &canvas.atlas.pixels
        [(shown.uv[1] * canvas.atlas.side as f32 + shown.uv[0]) as usize..][..40];
    assert_eq!(row, [[[60, 0, 255, 255]; 20], [[70, 0, 255, 255]; 20]].concat());

    let wrapped = Ui::text(Text::new("00 ").with(&icon)).with_width(50.0);
    assert_eq!(window.rects(wrapped.clone())[2][..2], [0.0, 26.0]);
    window.library.unload("art", &mut window.warnings);
    window.paint(&[wrapped]);
    assert_eq!(window.codes(), ["unknown-image"]);
}

#[test]
fn a_reveal_shows_letters_where_the_whole_text_has_them() {
    let text = Text::new("0e\u{301}\t0 ").with(Text::new("0000").with_color(RED));
    assert_eq!(text.letters(), 9);
    let ui = Ui::text(text).with_width(90.0).with_background(RED);
    let whole = rects(ui.clone());
    for (letters, quads) in [(0, 1), (1, 2), (2, 3), (3, 3), (4, 4), (6, 5), (9, 8), (99, 8)] {
        assert_eq!(rects(ui.clone().with_reveal(letters)), whole[..quads], "{letters}");
    }
}

#[test]
fn shadows_and_then_outlines_lie_under_all_the_letters() {
    let plain = rects(Ui::text("00").with_margin(9.0, 9.0));
    let ui = Ui::column().with_text_outline(2.0, RED).with_text_shadow(vec2(3.0, 4.0), BLUE);
    let ui = ui.with(Ui::text("00").with_margin(9.0, 9.0));
    let moved =
        |by: [f32; 4]| plain.iter().map(move |rect| [0, 1, 2, 3].map(|at| rect[at] + by[at]));
    let expected = [[1., 2., 5., 6.], [-2., -2., 2., 2.], [0.; 4]].into_iter().flat_map(moved);
    assert_eq!(rects(ui.clone()), expected.collect::<Vec<_>>());
    assert_eq!(colors(ui), [BLUE, BLUE, RED, RED, Color::WHITE, Color::WHITE].map(Color::to_array));
}

#[test]
fn an_outline_adds_the_area_that_geometry_gives() {
    // A disc of area a, grown by r, has the area a + 2√(πa) r + π r².
    let ui = Ui::text("●").with_font_size(60.0).with_margin(20.0, 20.0).with_text_outline(5.0, RED);
    let picture = Window::new().picture(ui);
    let [outer, inner] =
        [0, 1].map(|at| picture[at].1.iter().map(|it| f32::from(*it) / 255.0).sum::<f32>());
    let radius = (inner / std::f32::consts::PI).sqrt() + 5.0;
    assert!(
        (outer / (std::f32::consts::PI * radius * radius) - 1.0).abs() < 0.03,
        "{outer} {inner}"
    );
}
