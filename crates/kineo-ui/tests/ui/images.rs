//! Images, and the runs that they divide the quads into.

use std::sync::Arc;

use kineo_core::{Asset, Image, Region, Ui};
use kineo_ui::Quad;

use crate::{RED, Window, block, label};

#[test]
fn an_image_has_a_logical_pixel_for_each_texel_and_keeps_its_shape() {
    let mut window = Window { scale: 2.0, ..Window::new() };
    let image = Ui::image(window.load_image("a.png", 40, 20));
    assert_eq!(window.rects(image.clone()), [[0., 0., 80., 40.]]);
    assert_eq!(window.rects(image.clone().with_width(10.0)), [[0., 0., 20., 10.]]);
    assert_eq!(window.rects(image.clone().with_height(30.0)), [[0., 0., 120., 60.]]);
    assert_eq!(window.rects(image.clone().with_max_width(20.0)), [[0., 0., 40., 20.]]);
    let quad = window.paint(&[image.with_width(5.0).with_height(7.0).with_tint(RED)]).quads[0];
    assert_eq!((quad.kind, quad.color), (Quad::IMAGE, [1., 0., 0., 1.]));
    assert_eq!((quad.rect, quad.uv), ([0., 0., 10., 14.], [0., 0., 40., 20.]));
}

#[test]
fn an_image_lies_inside_its_padding_and_under_its_children() {
    let mut window = Window::new();
    let image = Ui::image(window.load_image("a.png", 40, 20)).with_width(30.0);
    let ui = image.with_padding(5.0, 5.0).with_background(RED).with(block(4.0, 4.0));
    assert_eq!(window.rects(ui), [[0., 0., 30., 20.], [5., 5., 25., 15.], [5., 5., 9., 9.]]);
}

#[test]
fn a_nine_slice_frames_its_children_and_stretches_only_its_middle() {
    let mut window = Window { scale: 2.0, ..Window::new() };
    let frame = Ui::image(window.load_image("a.png", 48, 32)).with_nine_slice(8.0);
    let quads = &window.paint(&[frame.clone().with(block(100.0, 10.0))]).quads;
    assert_eq!((quads[0].rect, quads[0].uv), ([0., 0., 16., 16.], [0., 0., 8., 8.]));
    assert_eq!((quads[4].rect, quads[4].uv), ([16., 16., 216., 36.], [8., 8., 40., 24.]));
    assert_eq!((quads[8].rect, quads[8].uv), ([216., 36., 232., 52.], [40., 24., 48., 32.]));
    assert_eq!(quads[9].rect, quads[4].rect);
    assert_eq!(window.rects(frame.with_width(100.0))[8], [184., 48., 200., 64.]);
}

#[test]
fn a_region_is_sized_and_sliced_like_an_image_of_its_own() {
    let mut window = Window::new();
    let cell =
        Ui::image(window.load_image("a.png", 64, 64)).with_region(Region::new(16, 8, 24, 12));
    let quad = window.paint(&[cell.clone().with_width(48.0)]).quads[0];
    assert_eq!((quad.rect, quad.uv), ([0., 0., 48., 24.], [16., 8., 40., 20.]));
    let quads = &window.paint(&[cell.with_nine_slice(4.0).with(block(50.0, 10.0))]).quads;
    assert_eq!([quads[0].uv, quads[8].uv], [[16., 8., 20., 12.], [36., 16., 40., 20.]]);
    assert!(window.codes().is_empty());
}

#[test]
fn a_region_that_is_empty_outside_or_of_no_image_still_has_a_size() {
    let mut window = Window::new();
    let image = Ui::image(window.load_image("a.png", 8, 8));
    let empty = image.clone().with_region(Region::default()).with_width(5.0);
    assert_eq!(window.rects(empty), [[0., 0., 5., 5.]]);
    let outside = Region::new(6, 0, 4, 2);
    assert_eq!(window.rects(image.with_region(outside)), [[0., 0., 4., 2.]]);
    let missing = Ui::image(Image::named("b.png")).with_region(outside);
    assert_eq!(window.rects(missing), [[0., 0., 4., 2.]]);
    assert_eq!(window.codes(), ["region-outside", "unknown-image"]);
    assert!(window.message(0).contains("4×2 texels from (6, 0), and a.png has only 8×8"));
}

#[test]
fn only_another_image_starts_a_run() {
    let mut window = Window::new();
    let [a, b] = ["a.png", "b.png"].map(|name| Ui::image(window.load_image(name, 8, 8)));
    let row = Ui::row().with_all([label("x"), a.clone(), label("y"), a.clone(), b, label("z"), a]);
    let runs = &window.paint(&[row]).runs;
    let runs: Vec<_> =
        runs.iter().map(|run| (run.quads.clone(), &*run.image.as_ref().unwrap().name)).collect();
    assert_eq!(runs, [(0..6, "a.png"), (6..9, "b.png"), (9..10, "a.png")]);
}

#[test]
fn an_unloaded_image_is_let_go_and_warns_once_by_name() {
    let mut window = Window::new();
    let ui = [Ui::image(window.load_image("a.png", 8, 8))];
    let texture = Arc::downgrade(window.paint(&ui).runs[0].image.as_ref().unwrap());
    window.library.unload("a.png", &mut window.warnings);
    let shown = window.paint(&ui).runs[0].image.clone().unwrap();
    assert!(Arc::ptr_eq(&shown, window.library.fallback_image()));
    assert_eq!(texture.strong_count(), 0);
    window.paint(&[ui[0].clone(), ui[0].clone()]);
    assert_eq!(window.codes(), ["unknown-image"]);
    assert!(window.message(0).contains("a.png"));
}

#[test]
fn an_image_that_failed_to_load_is_not_warned_of_again() {
    let mut window = Window::new();
    window.library.load("pack", &[Asset::from("missing.png")], &mut window.warnings);
    assert_eq!(window.rects(Ui::image(Image::named("missing.png"))).len(), 1);
    assert_eq!(window.codes().len(), 1);
}
