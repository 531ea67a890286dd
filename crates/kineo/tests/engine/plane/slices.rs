use super::*;
use crate::pictures::stills;

/// A region of 6 × 6 texels whose red and green count its columns and rows, in a blue sheet.
fn sheet() -> Asset {
    image("sheet", 16, 16, |x, y| match (x, y) {
        (3..9, 5..11) => [(x - 3) as u8 * 50, (y - 5) as u8 * 50, 0, 255],
        _ => [0, 0, 255, 255],
    })
}

fn panel(width: f32, height: f32) -> Sprite {
    let sprite = Sprite::new(1, Image::named("sheet")).with_region(Region::new(3, 5, 6, 6));
    sprite.with_size(vec2(width, height)).with_smooth(false)
}

/// The columns of the region along the middle of a Sprite, and its rows down it.
fn texels(sprite: Sprite) -> [String; 2] {
    let size = sprite.size().unwrap() * sprite.transform.scale();
    let picture = stills::picture(&mut stills::made([sheet()]), &plane().with(sprite), 32);
    let steps = |length: f32| (0..length as u32).map(move |at| at as f32 + 0.5 - length / 2.0);
    let digit = |byte: u8| char::from(b'0' + byte / 50);
    [
        steps(size.x).map(|x| digit(pixel_at(&picture, x, 0.5)[0])).collect(),
        steps(size.y).map(|y| digit(pixel_at(&picture, 0.5, -y)[1])).collect(),
    ]
}

#[test]
fn a_nine_slice_keeps_its_borders_and_stretches_or_repeats_the_rest() {
    let sliced = panel(12.0, 14.0).with_nine_slice(Insets::new(1.0, 3.0, 2.0, 1.0));
    assert_eq!(texels(sliced.clone()), ["011122233345", "01233333444445"]);
    assert_eq!(texels(sliced.clone().with_repeat(true)), ["012312312345", "01234343434345"]);
    assert_eq!(texels(sliced.with_flip(true, false))[0], "543332221110");
    let doubled = panel(8.0, 6.0).with_nine_slice(2.0).with_scale(Vec2::splat(2.0));
    assert_eq!(texels(doubled), ["0011222233334455", "001122334455"]);
}

#[test]
fn borders_that_do_not_fit_shrink_together() {
    let narrow = panel(2.0, 4.0).with_nine_slice(2.0).with_scale(Vec2::splat(2.0));
    assert_eq!(texels(narrow), ["0145", "01223345"]);
}

#[test]
fn a_repeated_region_starts_at_the_top_left_and_is_cut_off_at_the_other_sides() {
    assert_eq!(texels(panel(14.0, 8.0).with_repeat(true)), ["01234501234501", "01234501"]);
}

#[test]
fn nothing_bleeds_in_from_the_sheet_at_any_zoom() {
    let mut run = stills::made([sheet()]);
    let large = panel(200.0, 200.0).with_smooth(true).with_rotation(17.0);
    for zoom in [0.13, 0.4, 1.0, 3.7] {
        for sprite in [large.clone().with_repeat(true), large.clone().with_nine_slice(2.0)] {
            let scene = Scene::new(Camera2d::default().with_zoom(zoom)).with(sprite);
            assert!(stills::picture(&mut run, &scene, 64).pixels().iter().all(|it| it[2] == 0));
        }
    }
}

#[test]
fn smooth_copies_run_into_one_another() {
    let sprite = panel(12.0, 6.0).with_repeat(true).with_smooth(true).with_scale(Vec2::splat(2.0));
    let picture = stills::picture(&mut stills::made([sheet()]), &plane().with(sprite), 32);
    let last = Color::hex(250).b;
    assert!((red_at(&picture, -0.5, 0.5) - 0.75 * last).abs() < 0.01);
    assert!((red_at(&picture, 0.5, 0.5) - 0.25 * last).abs() < 0.01);
}

#[test]
fn a_sliced_sprites_size_is_interpolated() {
    let scene = |width| plane().with(panel(width, 8.0).with_nine_slice(2.0));
    let frame = kineo::testing::Frame::between(&scene(10.0), &scene(20.0), 0.5);
    assert_eq!(frame.sprite(1).unwrap().size(), Some(vec2(15.0, 8.0)));
}
