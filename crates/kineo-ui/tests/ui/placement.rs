//! Positions, percentages, grids, wrapping, clipping, cameras and pins.

use glam::{Vec2, Vec3, vec2, vec3};
use kineo_core::{Align, Anchor, Camera, Camera2d, Color, Insets, Scene, Ui};
use kineo_ui::Shot;

use crate::{RED, Window, block, boxes, label, rects};

fn panel(width: f32, height: f32) -> Ui {
    Ui::column().with_size(vec2(width, height))
}

#[test]
fn a_position_leaves_the_line_and_an_offset_does_not() {
    let placed = block(10.0, 10.0).with_pos(vec2(30.0, 40.0));
    let from_corner = block(10.0, 10.0).with_pos(vec2(-5.0, -5.0)).with_anchor(Anchor::BottomRight);
    let by_percent = block(10.0, 10.0).with_pos_percent(vec2(25.0, 50.0)).with_pos(Vec2::X);
    let lifted = block(10.0, 10.0).with_offset(vec2(3.0, 4.0)).with(block(2.0, 2.0));
    let all =
        panel(200.0, 100.0).with_all([placed, from_corner, by_percent, lifted, block(10.0, 10.0)]);
    let corners: Vec<_> = rects(all).iter().map(|rect| [rect[0], rect[1]]).collect();
    assert_eq!(corners, [[30., 40.], [185., 85.], [51., 50.], [3., 4.], [3., 4.], [0., 10.]]);
}

#[test]
fn percentages_are_of_the_room_inside_the_parent_or_of_the_window() {
    let part = |width, height| {
        Ui::row().with_background(RED).with_width_percent(width).with_height_percent(height)
    };
    assert_eq!(rects(part(50.0, 10.0).with_anchor(Anchor::Bottom)), [[100., 270., 300., 300.]]);
    let row = Ui::row().with_size(vec2(220.0, 120.0)).with_padding(10.0, 10.0);
    assert_eq!(
        rects(row.clone().with_all([part(25.0, 100.0), part(50.0, 50.0)])),
        [[10., 10., 60., 110.], [60., 10., 160., 60.]]
    );
    // Two halves make room for the gap between them.
    let halves = row.with_gap(20.0).with_all([part(50.0, 10.0), part(50.0, 10.0)]);
    assert_eq!(rects(halves), [[10., 10., 100., 20.], [120., 10., 210., 20.]]);
    // A row whose height is its highest child's.
    assert_eq!(
        rects(Ui::row().with(block(10.0, 80.0)).with(part(0.0, 50.0).with_width(5.0)))[1],
        [10., 0., 15., 40.]
    );
}

#[test]
fn an_image_with_a_percentage_for_its_height_keeps_its_shape() {
    let mut window = Window::new();
    let image = Ui::image(window.load_image("wide", 8, 4)).with_height_percent(50.0);
    assert_eq!(window.rects(Ui::row().with_fill(true).with(image)), [[0., 0., 300., 150.]]);
}

#[test]
fn each_side_has_its_own_margin_and_padding_and_the_last_call_counts() {
    let sides = Insets::new(1.0, 2.0, 3.0, 4.0);
    let outer = Ui::row().with_background(RED).with_padding_sides(sides);
    let inner = block(10.0, 10.0).with_margin_sides(Insets::new(10.0, 20.0, 30.0, 40.0));
    assert_eq!(
        rects(outer.clone().with(inner.clone())),
        [[0., 0., 54., 76.], [11., 22., 21., 32.]]
    );
    assert_eq!(
        rects(outer.with_padding(0.0, 0.0).with(inner.with_margin(1.0, 1.0)))[0],
        [0., 0., 12., 12.]
    );
    assert_eq!(boxes(label("i").with_min_width(50.0).with_min_height(60.0)), [[0., 0., 50., 60.]]);
}

#[test]
fn a_row_that_wraps_goes_on_under_itself_and_is_as_high_as_its_lines() {
    let row = Ui::row()
        .with_wrap(true)
        .with_gap(5.0)
        .with_all([10.0, 20.0, 10.0].map(|it| block(40.0, it)));
    let all = Ui::column().with_width(100.0).with(row).with(block(1.0, 1.0));
    assert_eq!(
        rects(all),
        [[0., 0., 40., 10.], [45., 0., 85., 20.], [0., 25., 40., 35.], [0., 35., 1., 36.]]
    );
}

#[test]
fn a_grid_lines_its_cells_up_and_shares_out_what_is_left() {
    let cells =
        [(10.0, 5.0), (20.0, 8.0), (30.0, 5.0), (5.0, 5.0), (10.0, 2.0)].map(|(x, y)| block(x, y));
    let grid = Ui::grid(2).with_gap(2.0).with_background(RED).with_all(cells);
    let corners = |ui| Vec::from_iter(rects(ui).iter().map(|rect| [rect[0], rect[1]]));
    assert_eq!(rects(grid.clone())[0], [0., 0., 52., 19.]);
    assert_eq!(corners(grid.clone())[1..], [[0., 0.], [32., 0.], [0., 10.], [32., 10.], [0., 17.]]);
    assert_eq!(corners(grid.clone().with_size(vec2(72.0, 49.0)))[4], [42., 20.]);
    assert_eq!(corners(grid.with_align(Align::End))[1], [20., 3.]);

    let stretched =
        Ui::grid(4).with_width(100.0).with(Ui::row().with_background(RED).with(block(5.0, 5.0)));
    assert_eq!(rects(stretched)[0], [0., 0., 25., 5.], "a cell is as wide when others are missing");
    assert_eq!(rects(Ui::grid(0).with(block(1.0, 1.0)).with(block(1.0, 1.0)))[1], [0., 1., 1., 2.]);
    assert_eq!(rects(Ui::grid(usize::MAX).with(block(1.0, 1.0))).len(), 1);
}

#[test]
fn text_wraps_in_a_narrow_grid_and_its_row_grows() {
    let grid = Ui::grid(2).with_width(120.0).with_all([
        label("0000 0000"),
        label("0000 0000"),
        block(1.0, 1.0),
    ]);
    assert_eq!(boxes(grid), [[0., 0., 60., 48.], [60., 0., 120., 48.], [0., 48., 1., 49.]]);
}

#[test]
fn a_panel_that_clips_cuts_its_children_off_inside_its_border() {
    let clipping = panel(20.0, 20.0).with_border(2.0, RED).with_clip(true);
    let mut window = Window::new();
    let quads = &window.paint(&[clipping.with(block(50.0, 50.0)).with(block(5.0, 5.0))]).quads;
    assert_eq!((quads.len(), quads[1].clip), (2, [2., 2., 18., 18.]));
}

#[test]
fn an_item_in_a_2d_cameras_picture_has_its_units_and_its_corners() {
    let mut window = Window::new();
    let camera =
        Camera2d::new(vec2(7.0, 9.0)).with_view_size(vec2(120.0, 80.0)).with_pixel_art(true);
    window.scene = Scene::new(camera.with_zoom(2.0));
    let right = Camera::default().with_viewport(vec2(0.5, 0.0), vec2(0.5, 1.0));
    window.scene.extra_cameras.push(right);
    // Three pixels to a unit, with bars of 20 and of 30.
    let corner = block(10.0, 10.0).with_anchor(Anchor::BottomRight);
    assert_eq!(window.rects(corner.clone().with_camera(0)), [[350., 240., 380., 270.]]);
    assert_eq!(window.rects(block(10.0, 10.0).with_camera(1)), [[200., 0., 210., 10.]]);
    assert_eq!(window.rects(corner.with_camera(9)), [[390., 290., 400., 300.]]);
    let image = Ui::image(window.load_image("dot", 1, 1)).with_camera(0);
    assert_eq!(window.paint(&[image]).quads[0].kind, kineo_ui::Quad::SHARP_IMAGE);
}

#[test]
fn a_pin_stands_on_its_point_and_is_hidden_behind_the_camera() {
    let mut window = Window::new();
    window.scene = Scene::new(Camera2d::new(vec2(10.0, 0.0)).with_zoom(2.0));
    let pinned = block(20.0, 10.0).with_pin_2d(1, vec2(30.0, 25.0));
    assert_eq!(window.rects(pinned.clone()), [[230., 90., 250., 100.]]);
    let inside = panel(5.0, 5.0).with_margin(50.0, 50.0).with(pinned.with_anchor(Anchor::Left));
    assert_eq!(window.rects(inside), [[240., 95., 260., 105.]]);

    window.scene =
        Scene::new(Camera::look_at(Vec3::ZERO, Vec3::NEG_Z).with_fov_y(90_f32.to_radians()));
    assert_eq!(
        window.rects(block(2.0, 2.0).with_pin(1, vec3(1.0, 0.0, -3.0))),
        [[249., 148., 251., 150.]]
    );
    assert!(window.rects(label("behind").with_pin(1, Vec3::Z)).is_empty());
}

#[test]
fn a_pin_is_interpolated_from_the_one_with_its_id() {
    let pin = |id: u32, x| block(2.0, 2.0).with_pin_2d(id, vec2(x, 0.0));
    let scene = Scene::new(Camera2d::default()).with_ui(pin(2, 100.0)).with_ui(pin(3, 50.0));
    let (previous, mut window) = ([pin(1, -100.0), pin(2, 20.0)], Window::new());
    let shot = Shot { previous: &previous, alpha: 0.25, ..Shot::of(&scene, (400, 300), 1.0) };
    let canvas =
        window.painter.paint(&mut window.widgets, shot, &window.library, &mut window.warnings);
    assert_eq!([0, 1].map(|at| canvas.quads[at].rect[0]), [239.0, 249.0]);
}

#[test]
fn only_an_empty_bar_looks_empty_and_only_a_full_one_full() {
    let bar = |fraction| {
        rects(Ui::bar(fraction).with_border(1.0, Color::WHITE).with_size(vec2(102.0, 10.0)))
    };
    assert_eq!(bar(0.25), [[0., 0., 102., 10.], [1., 1., 26., 9.]]);
    assert_eq!([1e-4, 0.9999, 7.0].map(|it| bar(it)[1][2]), [2.0, 100.0, 101.0]);
    assert_eq!(bar(-1.0).len(), 1);
}

#[test]
fn a_new_setting_that_is_not_finite_is_named() {
    for (ui, setting) in [
        (block(1.0, 1.0).with_pos(Vec2::NAN), "with_pos"),
        (block(1.0, 1.0).with_width_percent(f32::INFINITY), "with_width_percent"),
        (block(1.0, 1.0).with_pin(1, Vec3::NAN), "with_pin"),
        (label("a").with_text_outline(f32::NAN, RED), "with_text_outline"),
        (Ui::text(kineo_core::Text::new("a").with_scale(f32::NAN)), "Text"),
        (Ui::bar(f32::NAN), "Ui::bar"),
        (Ui::list(1, 5, f32::NAN, 0..0, |_| Ui::row()), "Ui::list"),
    ] {
        let mut window = Window::new();
        assert!(window.rects(ui).is_empty());
        assert!(window.message(0).contains(&format!("`{setting}`")), "{}", window.message(0));
    }
}
