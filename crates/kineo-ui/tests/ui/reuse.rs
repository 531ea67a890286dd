//! What is kept from one paint to the next.

use std::thread;

use kineo_core::{Anchor, Color, Ui};

use crate::{Window, block, label};

#[test]
fn a_painter_without_text_has_no_atlas_and_can_move_to_another_thread() {
    let mut painter = kineo_ui::Painter::default();
    let side = thread::spawn(move || {
        let (library, mut warnings) = Default::default();
        painter.paint(&[block(5.0, 5.0)], (9, 9), 1.0, &library, &mut warnings).atlas.side
    });
    assert_eq!(side.join().unwrap(), 0);
}

#[test]
fn revisions_change_only_with_what_they_stand_for() {
    let mut window = Window::new();
    let mut revisions = |ui: Ui| {
        let canvas = window.paint(&[ui]);
        (canvas.revision, canvas.atlas.revision)
    };
    let first = revisions(label("ab"));
    assert_eq!(revisions(label("ab")), first);
    assert_eq!(revisions(label("ab").with_gap(3.0)), first);
    let recolored = revisions(label("ab").with_text_color(Color::BLACK));
    assert!(recolored.0 != first.0 && recolored.1 == first.1);
    let longer = revisions(label("abc"));
    assert!(longer.0 != recolored.0 && longer.1 != first.1);
}

#[test]
fn a_change_of_size_scale_or_nesting_is_painted() {
    let mut window = Window::new();
    let ui = block(10.0, 10.0).with_anchor(Anchor::BottomRight);
    assert_eq!(window.rects(ui.clone()), [[390., 290., 400., 300.]]);
    window.size = (100, 100);
    assert_eq!(window.rects(ui.clone()), [[90., 90., 100., 100.]]);
    window.scale = 2.0;
    assert_eq!(window.rects(ui.clone()), [[80., 80., 100., 100.]]);
    assert_eq!(window.paint(&[block(20.0, 20.0), ui.clone()]).quads[1].rect[0], 80.0);
    assert_eq!(window.rects(block(20.0, 20.0).with(ui))[1][0], 20.0);
    assert_eq!(window.rects(block(20.0, 20.0)).len(), 1);
    assert!(window.paint(&[]).quads.is_empty());
}

#[test]
fn text_that_keeps_changing_size_looks_as_new_and_keeps_the_atlas_small() {
    let mut window = Window::new();
    for step in 0..300 {
        let text = Ui::text(format!("Time {step}")).with_font_size(40.0 + step as f32 / 8.0);
        let ui = Ui::column().with(Ui::text("steady")).with(text);
        assert_eq!(window.picture(ui.clone()), Window::new().picture(ui), "step {step}");
    }
    assert_eq!(window.paint(&[]).atlas.side, 1024);
    assert!(window.codes().is_empty());
}

#[test]
fn one_text_can_stand_at_two_widths() {
    let text = |width| Ui::text("0000 0000").with_width(width);
    let rects = Window::new().rects(Ui::row().with(text(60.0)).with(text(200.0)));
    assert_eq!((rects[7][1] - rects[0][1], rects[15][1] - rects[8][1]), (24.0, 0.0));
}
