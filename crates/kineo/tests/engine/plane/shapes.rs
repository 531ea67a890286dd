use std::f32::consts::PI;

use kineo::testing::render;

use super::*;

/// How many pixels' worth of white a Sprite puts on black.
fn area(sprite: Sprite, zoom: f32) -> f32 {
    let picture =
        render(&Scene::new(Camera2d::default().with_zoom(zoom)).with(sprite), 96, 96).unwrap();
    picture.pixels().iter().map(|pixel| Color::hex(pixel[0].into()).b).sum()
}

#[test]
fn shapes_cover_their_areas() {
    let line = |width| Sprite::line(1, vec2(-20.0, -11.0), vec2(20.0, 19.0), width);
    for (sprite, expected) in [
        (Sprite::circle(1, 20.0), PI * 400.0),
        (Sprite::circle(1, 20.0).with_outline(2.0), PI * (400.0 - 324.0)),
        (Sprite::circle(1, 10.0).with_scale(vec2(3.0, 1.0)).with_rotation(20.0), PI * 300.0),
        (block(1, 30.0, 20.0).with_rotation(25.0), 600.0),
        (block(1, 30.0, 20.0).with_outline(1.0), 600.0 - 28.0 * 18.0),
        (block(1, 30.0, 20.0).with_corner_radius(8.0), 600.0 - (4.0 - PI) * 64.0),
        (line(3.0), 150.0),
        (line(0.4), 20.0),
    ] {
        for zoom in [1.0, 1.5] {
            let found = area(sprite.clone(), zoom) / (zoom * zoom);
            assert!((found / expected - 1.0).abs() < 0.02, "{found} for {expected} at {zoom}");
        }
    }
}

#[test]
fn a_line_runs_between_its_ends() {
    let line = Sprite::line(1, vec2(3.0, 10.0), vec2(3.0, -2.0), 2.0);
    let picture = render(&plane().with(line), 32, 32).unwrap();
    assert_eq!(extent(&picture, |pixel| pixel[0] > 2), [18, 6, 2, 12]);
}

#[test]
fn a_text_in_the_world_is_as_sharp_as_the_uis_at_any_zoom() {
    let ui = render(
        &plane().with_ui(Ui::text("Hi, fox").with_font_size(24.0).with_anchor(Anchor::TopLeft)),
        96,
        32,
    )
    .unwrap();
    assert!(ui.pixels().contains(&[255; 4]));
    for zoom in [1.0, 4.0] {
        let text = Sprite::text(1, "Hi, fox").with_font_size(24.0 / zoom).with_origin(Vec2::Y);
        let camera = Camera2d::new(vec2(48.0, -16.0) / zoom).with_zoom(zoom);
        let world = render(&Scene::new(camera).with(text), 96, 32).unwrap();
        assert!(ui.pixels().iter().zip(world.pixels()).all(|(a, b)| a[0].abs_diff(b[0]) <= 2));
    }
}

#[test]
fn a_text_wraps_turns_and_is_painted_in_its_layer() {
    let text = Sprite::text(1, "mmm mmm").with_font_size(12.0);
    let drawn = |scene: Scene| extent(&render(&scene, 96, 96).unwrap(), |pixel| pixel[0] > 100);
    let [left, _, width, height] = drawn(plane().with(text.clone()));
    assert!((2 * left + width).abs_diff(96) <= 2 && width > 60 && height < 10);
    assert_eq!(drawn(plane().with(text.clone().with_rotation(90.0)))[2..], [height, width]);
    assert!(matches!(drawn(plane().with(text.clone().with_wrap(50.0))), [_, _, 30..40, 18..24]));
    let cover = block(2, 48.0, 96.0).with_origin(vec2(0.0, 0.5)).with_tint(BLUE);
    assert!(drawn(plane().with(text).with(cover))[2] <= width / 2);
}
