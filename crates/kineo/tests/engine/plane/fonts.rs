//! Pixel fonts in the world. The H of each has 12 filled squares.

use std::path::Path;

use super::*;
use crate::pictures::stills::{open, picture};

#[test]
fn a_pixel_font_is_sharp_wherever_it_stands_under_a_pixel_art_camera() {
    let fonts = [("pixel-8.ttf", 8.0), ("pixel-12.ttf", 12.0), ("pixel-5.ttf", 5.0)];
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../kineo-ui/fixtures");
    let (mut run, mut rng) = (open(&folder, fonts.map(|(name, _)| name)), Rng::new(1));
    for (name, squares) in fonts {
        // The last two are past the size up to which glyphs are drawn into the atlas.
        for (size, scale, zoom) in
            [(1, 1, 1), (1, 1, 3), (2, 1, 1), (1, 2, 2), (3, 1, 2), (1, 1, 37), (35, 1, 1)]
                .repeat(2)
        {
            let mut point = || vec2(rng.range(-1.0..1.0), rng.range(-1.0..1.0));
            let (pos, eye, origin) = (point(), point(), point() * 0.1 + 0.5);
            let square = size * scale * zoom;
            let words = if square > 10 { "H" } else { "HH H\nH\nHH" };
            let text = Sprite::text(1, words)
                .with_font(Font::named(name))
                .with_font_size(squares * size as f32)
                .with_text_align([Align::Start, Align::Center, Align::End][rng.below(3)])
                .with_scale(Vec2::splat(scale as f32))
                .with_rotation(90.0 * rng.below(4) as f32)
                .with_origin(origin)
                .with_pos(pos);
            let camera = Camera2d::new(eye).with_zoom(zoom as f32).with_pixel_art(true);
            let side = 48 * square.min(14) + rng.below(2);
            let picture = picture(&mut run, &Scene::new(camera).with(text), side as u32);
            let count = |pixel| picture.pixels().iter().filter(|it| **it == pixel).count();
            let white = 12 * square * square * words.matches('H').count();
            let found = (count([255; 4]), count(BLACK));
            assert_eq!(found, (white, side * side - white), "{name}: {size}, {scale}, {zoom}");
        }
    }
}
