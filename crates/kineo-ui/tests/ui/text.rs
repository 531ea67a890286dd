//! Text in the built-in font. DejaVu Sans has 2,048 units to the em; a digit is 1,303 wide, and a
//! space 651. At the default size of 20 that makes 12.72 and 6.36 pixels.

use kineo_core::{Align, Color, Ui};
use kineo_ui::Quad;

use crate::{RED, Window, boxes, label, rects};

fn coverages(text: &str) -> Vec<Vec<u8>> {
    // At this size a glyph has one picture, wherever in a pixel it starts.
    let picture = Window::new().picture(Ui::text(text).with_font_size(100.0));
    picture.into_iter().map(|(_, coverage)| coverage).collect()
}

#[test]
fn a_text_is_as_wide_as_its_advances_and_as_high_as_its_lines() {
    assert_eq!(boxes(label("0000")), [[0., 0., 51., 24.]]);
    assert_eq!(boxes(label("00\n0000\r\n0")), [[0., 0., 51., 72.]]);
    assert_eq!(
        boxes(label("0000").with_font_size(40.0).with_padding(3., 2.)),
        [[0., 0., 108., 52.]]
    );
    assert_eq!(boxes(label("").with_padding(1.0, 0.0)), [[0., 0., 2., 24.]]);
}

#[test]
fn text_wraps_at_its_max_width_and_at_the_window() {
    assert_eq!(boxes(label("0000 0000 0000").with_max_width(110.0)), [[0., 0., 110., 48.]]);
    assert_eq!(boxes(label("0000 0000 0000").with_max_width(107.0)), [[0., 0., 107., 72.]]);
    assert_eq!(boxes(label(&"0000 ".repeat(8))), [[0., 0., 400., 48.]]);
}

#[test]
fn a_word_longer_than_its_panel_is_broken() {
    assert_eq!(boxes(Ui::column().with_width(52.0).with(label("000000"))), [[0., 0., 52., 48.]]);
}

#[test]
fn lines_are_aligned_in_their_box() {
    let lefts = |align| -> Vec<f32> {
        let ui = Ui::text("0 0 00000000000").with_width(151.0).with_text_align(align);
        rects(ui).iter().map(|rect| rect[0]).collect()
    };
    // The first line is 31.8 long, which leaves 119.2.
    let start = lefts(Align::Start);
    for (align, shifts) in
        [(Align::Center, [59.6, 59.6]), (Align::End, [119.2, 119.2]), (Align::Fill, [0.0, 119.2])]
    {
        let moved = lefts(align);
        assert!((0..2).all(|at| (moved[at] - start[at] - shifts[at]).abs() <= 1.0), "{align:?}");
    }
}

#[test]
fn text_settings_pass_down_until_a_child_sets_its_own() {
    let panel = Ui::column().with_font_size(40.0).with_text_color(RED);
    let own = label("0").with_font_size(20.0).with_text_color(Color::BLACK);
    let mut window = Window::new();
    let quads = &window.paint(&[panel.with(Ui::row().with(label("0"))).with(own)]).quads;
    assert_eq!((quads[0].rect, quads[1].color), ([0., 0., 26., 48.], [1., 0., 0., 1.]));
    assert_eq!((quads[2].rect, quads[3].color), ([0., 48., 13., 72.], [0., 0., 0., 1.]));
}

#[test]
fn glyphs_have_a_pixel_for_each_texel_at_every_scale() {
    for scale in [1.0, 1.25, 1.5, 2.0] {
        let mut window = Window { scale, ..Window::new() };
        let quads = &window.paint(&[Ui::text("Hand on").with_margin(3.3, 7.7)]).quads;
        assert_eq!(quads.len(), 6);
        for Quad { rect, uv, kind, .. } in quads {
            assert_eq!((*kind, *rect), (Quad::GLYPH, rect.map(f32::round)));
            assert_eq!((rect[2] - rect[0], rect[3] - rect[1]), (uv[2] - uv[0], uv[3] - uv[1]));
        }
        // A capital is 1,493 units high.
        assert!((quads[0].rect[3] - quads[0].rect[1] - 14.58 * scale).abs() < 1.0);
    }
}

#[test]
fn pairs_are_kerned() {
    let width = |text| boxes(label(text).with_font_size(100.0))[0][2];
    assert!(width("AV") < width("A") + width("V") - 5.0);
}

#[test]
fn f_and_i_become_a_ligature() {
    assert_eq!(coverages("fi"), coverages("\u{fb01}"));
}

#[test]
fn a_combining_mark_sits_over_its_letter() {
    assert_eq!(boxes(label("x\u{301}")), boxes(label("x")));
    let [letter, mark] = rects(Ui::text("x\u{301}"))[..] else { panic!() };
    assert!(mark[3] <= letter[1] && mark[0] > letter[0] && mark[0] < letter[2]);
}

#[test]
fn arabic_letters_join_from_right_to_left() {
    // Beh's final, medial and initial forms also have code points of their own.
    let forms = ["\u{fe90}", "\u{fe92}", "\u{fe91}"].map(coverages).concat();
    assert_eq!(coverages("ببب"), forms);
}

#[test]
fn hebrew_inside_latin_is_reversed_in_place() {
    assert_eq!(coverages("aאבz"), ["a", "ב", "א", "z"].map(coverages).concat());
}

#[test]
fn right_to_left_lines_start_at_the_right() {
    assert!(rects(Ui::text("אב").with_width(200.0)).iter().all(|rect| rect[0] > 150.0));
}

#[test]
fn control_characters_are_not_drawn() {
    assert_eq!(rects(Ui::text("a\tb\r\nc\0\u{1b}\u{200b}\u{feff}")).len(), 3);
    assert_eq!(rects(Ui::text("a\tb")), rects(Ui::text("a    b")));
}
