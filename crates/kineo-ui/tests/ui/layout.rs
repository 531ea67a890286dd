//! Panels.

use kineo_core::{Align, Anchor, Color, Rng, Ui};

use crate::{RED, Window, block, boxes, label, rects};

#[test]
fn a_row_is_as_large_as_its_children_gaps_padding_and_border() {
    let row = Ui::row().with_padding(10.0, 5.0).with_border(2.0, RED).with_gap(4.0);
    let row = row.with(block(30.0, 20.0)).with(block(40.0, 10.0).with_margin(3.0, 1.0));
    assert_eq!(rects(row), [[0., 0., 104., 34.], [12., 7., 42., 27.], [49., 8., 89., 18.]]);
}

#[test]
fn each_anchor_pins_to_its_place_less_the_margin() {
    use Anchor::*;
    let rows = [[TopLeft, Top, TopRight], [Left, Center, Right], [BottomLeft, Bottom, BottomRight]];
    for (anchors, y) in rows.into_iter().zip([5.0, 140.0, 275.0]) {
        for (anchor, x) in anchors.into_iter().zip([10.0, 180.0, 350.0]) {
            let ui = block(40.0, 20.0).with_margin(10.0, 5.0).with_anchor(anchor);
            assert_eq!(rects(ui), [[x, y, x + 40.0, y + 20.0]], "{anchor:?}");
        }
    }
}

#[test]
fn an_anchored_child_takes_no_room_and_sits_inside_the_border() {
    let badge = block(10.0, 10.0).with_anchor(Anchor::BottomRight);
    let ui = Ui::column().with_border(1.0, RED).with_padding(4.0, 4.0).with_gap(50.0);
    let ui = ui.with(badge).with(block(30.0, 20.0));
    assert_eq!(rects(ui), [[0., 0., 40., 30.], [29., 19., 39., 29.], [5., 5., 35., 25.]]);
}

#[test]
fn fill_covers_the_window_or_the_parent_but_keeps_a_given_side() {
    let cover = Ui::row().with_fill(true).with_margin(10.0, 20.0).with_background(RED);
    let bar = cover.clone().with_height(30.0).with_anchor(Anchor::Bottom);
    assert_eq!(rects(cover.with(bar)), [[10., 20., 390., 280.], [20., 230., 380., 260.]]);
}

#[test]
fn grow_shares_out_what_is_left_up_to_the_max_width() {
    let part = |grow| Ui::row().with_height(10.0).with_grow(grow).with_background(RED);
    let row = Ui::row().with_width(120.0).with(block(30.0, 10.0)).with(part(1.0));
    assert_eq!(
        rects(row.clone().with(part(2.0)))[1..],
        [[30., 0., 60., 10.], [60., 0., 120., 10.]]
    );
    let capped = row.with(part(2.0).with_max_width(20.0));
    assert_eq!(rects(capped)[1..], [[30., 0., 100., 10.], [100., 0., 120., 10.]]);
    let column = Ui::column().with_height(100.0).with(block(5.0, 10.0).with_grow(1.0));
    assert_eq!(rects(column.with(block(5.0, 10.0))), [[0., 0., 5., 90.], [0., 90., 5., 100.]]);
}

#[test]
fn align_places_children_across_and_justify_along() {
    let child = Ui::row().with_padding(10.0, 5.0).with_background(RED);
    let column = Ui::column().with_width(100.0).with_height(60.0).with(child.clone()).with(child);
    let both = |align| rects(column.clone().with_align(align).with_justify(align));
    assert_eq!(both(Align::Start), [[0., 0., 20., 10.], [0., 10., 20., 20.]]);
    assert_eq!(both(Align::Center), [[40., 20., 60., 30.], [40., 30., 60., 40.]]);
    assert_eq!(both(Align::End), [[80., 40., 100., 50.], [80., 50., 100., 60.]]);
    assert_eq!(both(Align::Fill), [[0., 0., 100., 10.], [0., 50., 100., 60.]]);
}

#[test]
fn children_that_do_not_fit_overflow_rather_than_shrink() {
    let two = [block(30.0, 30.0), block(30.0, 30.0)];
    assert_eq!(rects(Ui::row().with_width(40.0).with_all(two.clone()))[1], [30., 0., 60., 30.]);
    assert_eq!(rects(Ui::column().with_height(40.0).with_all(two))[1], [0., 30., 30., 60.]);
}

#[test]
fn text_in_a_nested_row_wraps_and_makes_its_ancestors_taller() {
    // "0000" is 51 wide and two of them with a space 109, so 80 takes one to a line.
    let row = Ui::row().with(block(20.0, 10.0)).with(label("0000 0000 0000"));
    let ui = Ui::column().with_max_width(110.0).with_padding(5.0, 5.0).with_background(RED);
    assert_eq!(
        boxes(ui.with(row)),
        [[0., 0., 110., 82.], [5., 5., 25., 15.], [25., 5., 105., 77.]]
    );
}

#[test]
fn neighbours_meet_on_a_whole_pixel_at_a_fractional_scale() {
    let mut window = Window { scale: 1.25, ..Window::new() };
    let cell = block(10.0, 10.0).with_border(0.2, RED).with_corner_radius(4.0);
    let quads = &window.paint(&[Ui::row().with_all(vec![cell; 3])]).quads;
    let rects: Vec<_> = quads.iter().map(|quad| quad.rect).collect();
    assert_eq!(rects, [[0., 0., 13., 13.], [13., 0., 25., 13.], [25., 0., 38., 13.]]);
    assert_eq!((quads[0].border, quads[0].radius), (1.0, 5.0));
}

#[test]
fn tints_multiply_down_the_tree() {
    let child = block(9.0, 9.0).with_border(1.0, Color::WHITE).with_tint(Color::gray(0.5));
    let ui = Ui::row().with_tint(Color::rgba(0.5, 1.0, 1.0, 0.25)).with(child);
    let quad = Window::new().paint(&[ui]).quads[0];
    assert_eq!((quad.color, quad.border_color), ([0.25, 0., 0., 0.25], [0.25, 0.5, 0.5, 0.25]));
}

#[test]
fn what_is_clear_or_outside_the_window_makes_no_quads() {
    let ui = Ui::column().with(label("clear").with_tint(Color::TRANSPARENT).with_height(400.0));
    let mut window = Window::new();
    let canvas = window.paint(&[ui.with(label("below"))]);
    assert!(canvas.quads.is_empty() && canvas.runs.is_empty());
    assert_eq!(canvas.atlas.side, 0);
}

#[test]
fn a_panel_sized_by_its_contents_holds_them_at_any_scale() {
    fn grown(rng: &mut Rng, depth: u32) -> Ui {
        let ui = match rng.below(if depth == 0 { 2 } else { 5 }) {
            0 => block(rng.below(40) as f32, rng.below(40) as f32),
            1 => Ui::text(["OK", "New game", "a few words that may wrap"][rng.below(3)]),
            kind => (0..3).fold([Ui::row(), Ui::column()][kind % 2].clone(), |ui, _| {
                ui.with(grown(rng, depth - 1).with_grow(rng.below(2) as f32))
            }),
        };
        let aligns = [Align::Start, Align::Center, Align::End, Align::Fill];
        let ui = ui.with_align(aligns[rng.below(4)]).with_gap(rng.below(5) as f32);
        ui.with_padding(rng.below(5) as f32, rng.below(5) as f32).with_margin(1.0, 2.0)
    }
    let (mut rng, mut window) = (Rng::new(1), Window { size: (900, 9000), ..Window::new() });
    for scale in [1.0, 1.25, 1.5, 2.0].repeat(50) {
        window.scale = scale;
        let rects = window.rects(Ui::column().with_background(RED).with(grown(&mut rng, 3)));
        let [x0, y0, x1, y1] = rects[0];
        for rect in rects {
            assert!(rect[0] >= x0 - 1.0 && rect[1] >= y0 && rect[2] <= x1 + 1.0 && rect[3] <= y1);
            assert_eq!(rect, rect.map(f32::round));
        }
    }
}
