//! Values that make no sense, and limits.

use std::thread;

use kineo_core::{Align, Anchor, Color, Rng, Ui};

use crate::{RED, Window, block, label, rects};

type Setter = fn(Ui, f32) -> Ui;

const SETTERS: [(&str, Setter); 19] = [
    ("with_width", Ui::with_width),
    ("with_height", Ui::with_height),
    ("with_max_width", Ui::with_max_width),
    ("with_max_height", Ui::with_max_height),
    ("with_accent_color", |ui, x| ui.with_accent_color(Color::gray(x))),
    ("Ui::slider", |ui, x| Ui::slider(1, "", x, -x..=9.0).with(ui)),
    ("with_step", |ui, x| Ui::slider(1, "", 0.0, 0.0..=1.0).with_step(x).with(ui)),
    ("with_grow", Ui::with_grow),
    ("with_gap", Ui::with_gap),
    ("with_corner_radius", Ui::with_corner_radius),
    ("with_nine_slice", Ui::with_nine_slice),
    ("with_scale", Ui::with_scale),
    ("with_font_size", Ui::with_font_size),
    ("with_margin", |ui, x| ui.with_margin(x, x)),
    ("with_padding", |ui, x| ui.with_padding(x, x)),
    ("with_border", |ui, x| ui.with_border(x, RED)),
    ("with_background", |ui, x| ui.with_background(Color::gray(x))),
    ("with_tint", |ui, x| ui.with_tint(Color::gray(x))),
    ("with_text_color", |ui, x| ui.with_text_color(RED.with_alpha(x))),
];

#[test]
fn an_element_that_is_not_finite_is_skipped_and_named_once() {
    for (name, set) in SETTERS {
        for value in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            let bad = set(block(7.0, 7.0).with(block(1.0, 1.0)), value);
            let ui = Ui::row().with_all([block(5.0, 5.0), Ui::row(), bad, block(5.0, 5.0)]);
            let mut window = Window::new();
            window.rects(ui.clone());
            assert_eq!(window.rects(ui), [[0., 0., 5., 5.], [5., 0., 10., 5.]]);
            assert_eq!(window.codes(), ["not-finite"]);
            let message = window.message(0);
            assert!(message.contains("ui[0].children[2] ") && message.contains(name), "{message}");
        }
    }
}

#[test]
fn negative_lengths_count_as_zero_except_margins() {
    let row = Ui::row().with_gap(-3.0).with_padding(-9.0, -9.0).with(block(-5.0, 5.0));
    let row = row.with(block(10.0, 5.0)).with(block(10.0, 5.0).with_margin(-4.0, 0.0));
    assert_eq!(rects(row), [[0., 0., 10., 5.], [6., 0., 16., 5.]]);
}

#[test]
fn extreme_values_give_only_finite_quads() {
    let values = [f32::MIN, -7.0, -0.0, 1e-40, 1e-6, 0.4, 9.0, 300.0, 1e9, f32::MAX];
    let (mut rng, mut window) = (Rng::new(3), Window::new());
    let image = Ui::image(window.load_image("a.png", 3, 5));
    let kinds = [
        Ui::row(),
        Ui::column().with_fill(true),
        label("a b"),
        image,
        Ui::scroll(1),
        Ui::text_field(2, "", "a"),
    ];
    for _ in 0..2000 {
        let mut pick = |count: usize| rng.below(count);
        let ui = (0..6).fold(label("c"), |inner, _| {
            let mut ui =
                kinds[pick(kinds.len())].clone().with_align([Align::Fill, Align::End][pick(2)]);
            for _ in 0..3 {
                ui = SETTERS[pick(SETTERS.len())].1(ui, values[pick(values.len())]);
            }
            ui.with(inner).with(block(3.0, 3.0).with_grow(1.0))
        });
        window.scale = [1.0, 1.5, 1.0, 0.0, f32::NAN, f32::MAX][pick(6)];
        window.size = [(400, 300), (400, 300), (0, 0), (u32::MAX, 1)][pick(4)];
        for quad in &window.paint(&[ui]).quads {
            let numbers = &bytemuck::cast_ref::<_, [f32; 24]>(quad)[..22];
            assert!(numbers.iter().all(|number| number.is_finite()), "{quad:?}");
            assert!(quad.radius >= 0.0 && quad.border >= 0.0, "{quad:?}");
        }
    }
}

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

/// Rows and columns in turn, each with a padding of 1, around a text on the last level.
fn nested(levels: usize) -> Ui {
    (1..levels).fold(label("0000 0000 0000"), |inner, level| {
        let panel = if level % 2 == 0 { Ui::row() } else { Ui::column() };
        let align = [Align::Start, Align::Fill, Align::Start][level % 3];
        panel.with_padding(1.0, 1.0).with_align(align).with(inner.with_grow(1.0))
    })
}

#[test]
fn nesting_works_to_the_limit() {
    on_a_small_stack(|| {
        let mut window = Window { size: (620, 900), ..Window::new() };
        assert_eq!(window.boxes(nested(256)), [[255., 255., 365., 303.]]);
        assert!(window.codes().is_empty());
    });
}

#[test]
fn nesting_past_the_limit_is_left_out_with_a_warning() {
    on_a_small_stack(|| {
        for levels in [257, 100_000] {
            let mut window = Window::new();
            let ui = [block(5.0, 5.0), nested(levels)];
            window.paint(&ui);
            assert_eq!(window.paint(&ui).quads.len(), 1);
            assert_eq!(window.codes(), ["too-deep"]);
            assert!(window.message(0).contains("ui[1]") && window.message(0).contains("256"));
        }
    });
}

#[test]
fn a_glyph_too_large_for_the_atlas_warns_and_harms_nothing() {
    for size in [8000.0, 1e30] {
        let mut window = Window::new();
        let canvas = window.paint(&[Ui::text("W").with_font_size(size), Ui::text("ok")]);
        assert_eq!((canvas.quads.len(), canvas.atlas.side), (2, 256));
        assert_eq!(window.codes(), ["text-too-large"]);
    }
}

#[test]
fn giant_glyphs_that_overfill_the_atlas_leave_small_text_whole_and_come_back_later() {
    let mut window = Window { size: (4000, 4000), ..Window::new() };
    let giant = |letter: char| Ui::text(letter).with_font_size(3000.0).with_anchor(Anchor::Center);
    let ui = Ui::row().with_fill(true).with_all("MNOW".chars().map(giant)).with(Ui::text("ok"));
    let picture = window.picture(ui);
    assert!(picture.len() < 6 && picture.ends_with(&Window::new().picture(Ui::text("ok"))));
    assert_eq!(window.codes(), ["text-too-large"]);
    assert_eq!(window.rects(giant('W')).len(), 1);
    assert_eq!(window.paint(&[]).atlas.side, 4096);
}

#[test]
fn very_long_texts_are_painted() {
    for piece in ["word ", "w", "\n", "\u{301}", "אa", "\u{202e}\u{2067}", "\0"] {
        assert!(!rects(Ui::text(format!("a{}", piece.repeat(70_000)))).is_empty(), "{piece:?}");
    }
}
