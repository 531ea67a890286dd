//! What is kept from one paint to the next.

use std::thread;

use kineo_core::{Align, Anchor, Color, Image, Rng, Scene, Ui};
use kineo_ui::{Canvas, Quad};

use crate::{Window, block, label};

#[test]
fn a_painter_without_text_has_no_atlas_and_can_move_to_another_thread() {
    let mut window = Window::new();
    let side = thread::spawn(move || window.paint(&[block(5.0, 5.0)]).atlas.side);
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

/// A UI whose shape follows `shape`, and each of whose elements follows its own number.
fn varied(shape: &mut Rng, numbers: &[u64], next: &mut usize, depth: u32) -> Ui {
    let mut own = Rng::new(numbers[*next % numbers.len()]);
    *next += 1;
    let count = if depth == 0 { 0 } else { shape.below(5) };
    let ui = match if count == 0 { 5 + own.below(3) } else { shape.below(5) } {
        0 => Ui::row(),
        1 => Ui::row().with_wrap(true),
        2 => Ui::grid(2),
        3 if shape.below(3) == 0 => Ui::scroll(*next).with_max_height(70.0),
        3 | 4 => Ui::column().with_align(Align::Fill),
        5 => Ui::bar(own.range(0.0..1.0)),
        _ if own.below(8) == 0 => Ui::image(Image::named(["a", "b"][own.below(2)])),
        _ => Ui::text(["a", "b", "one two", "three four five"][own.below(4)]),
    };
    let ui = ui.with_background(Color::gray(own.range(0.1..1.0)));
    let ui = match shape.below(8) {
        0 if count == 0 => Ui::button(*next + 1000, "").with(ui),
        1 => ui.with_id(*next + 1000).with_focusable(true),
        _ => ui,
    };
    let ui = match own.below(14) {
        0 => ui.with_width(own.range(10.0..90.0)),
        1 => ui.with_height(own.range(10.0..50.0)),
        2 => ui.with_grow(1.0),
        3 => ui.with_padding(3.0, 2.0),
        4 => ui.with_anchor(Anchor::Center),
        5 => ui.with_font_size(12.0),
        6 => ui.with_width_percent(60.0),
        7 => ui.with_height_percent(40.0),
        8 => ui.with_margin(2.0, 1.0),
        9 => ui.with_offset(glam::vec2(3.0, 4.0)),
        10 if own.below(20) == 0 => ui.with_layer(1),
        _ => ui,
    };
    (0..count).fold(ui, |ui, _| ui.with(varied(shape, numbers, next, depth - 1)))
}

#[test]
fn a_ui_that_changes_a_little_at_a_time_looks_as_if_it_were_new() {
    for seed in 0..40 {
        let (mut rng, mut window, mut fresh) = (Rng::new(seed), Window::new(), Window::new());
        let mut numbers: Vec<u64> = (0..64).map(|_| rng.next_u64()).collect();
        (window.size, fresh.size) = ((900, 2000), (900, 2000));
        for step in 0..40 {
            (0..=rng.below(2)).for_each(|_| numbers[rng.below(64)] = rng.next_u64());
            let ui = varied(&mut Rng::new(seed), &numbers, &mut 0, 4);
            fresh.paint(&[]);
            assert_eq!(window.rects(ui.clone()), fresh.rects(ui), "seed {seed}, step {step}");
        }
    }
}

#[test]
fn painting_only_what_changed_gives_the_quads_that_painting_all_does() {
    let shown = |canvas: &Canvas| {
        let quads = canvas
            .runs
            .iter()
            .flat_map(|run| run.quads.clone().map(|at| (canvas.quads[at as usize], &run.image)));
        let name = |image: &Option<std::sync::Arc<kineo_assets::Texture>>| {
            image.as_ref().map(|it| it.name.clone())
        };
        Vec::from_iter(quads.map(|(it, image)| {
            (it.rect, it.color, it.border, name(image).filter(|_| it.kind == Quad::IMAGE))
        }))
    };
    for seed in 0..40 {
        let (mut rng, mut window) = (Rng::new(seed), Window::new());
        let mut numbers: Vec<u64> = (0..64).map(|_| rng.next_u64()).collect();
        ["a", "b"].into_iter().for_each(|name| _ = window.load_image(name, 8, 8));
        for step in 0..40 {
            numbers[rng.below(64)] = rng.next_u64();
            let scene = Scene::default().with_ui(varied(&mut Rng::new(seed), &numbers, &mut 0, 3));
            let pointer = glam::vec2(rng.range(0.0..200.0), rng.range(0.0..100.0));
            let input = kineo_core::Input::default().with_window_size(glam::vec2(400.0, 300.0));
            let Window { widgets, library, warnings, .. } = &mut window;
            widgets.follow(&scene, library, warnings);
            widgets.step(input.with_pointer(pointer), 0.01, library, warnings);
            let patched = shown(window.paint(&scene.ui));
            let kept = std::mem::take(&mut window.painter);
            assert_eq!(patched, shown(window.paint(&scene.ui)), "seed {seed}, step {step}");
            window.painter = kept;
        }
    }
}
