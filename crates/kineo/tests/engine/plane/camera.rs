use kineo::math::{IVec2, pow};
use kineo::testing::render;
use kineo::{Tile, TileMap, Tileset};

use super::*;
use crate::pictures::stills;
use crate::pixels::assert_shows;

const SHEET: Image = Image::named("sheet");

/// Green cells among red ones, half see-through over blue: a gap, an overlap or a stray texel
/// each changes the colour.
#[test]
fn no_seam_or_bleeding_shows_over_a_thousand_pans_and_zooms() {
    const ACROSS: u32 = 5;
    let green = |inside: bool| if inside { [0, 255, 0, 255] } else { [255, 0, 0, 255] };
    // One sheet has cells that mipmaps keep apart, and the other has odd sides and a margin.
    let mut run = stills::made([
        image("sheet", 64, 64, |x, y| green(x / 16 == 1 && y / 16 == 1)),
        image("odd", 51, 51, |x, y| green((17..33).contains(&x) && (17..33).contains(&y))),
    ]);
    let (rng, tint) = (&mut Rng::new(6), Color::WHITE.with_alpha(0.5));
    let tilesets = [
        Tileset::sheet(SpriteSheet::new(SHEET, 16, 16, 3), 3),
        Tileset::sheet(SpriteSheet::new(Image::named("odd"), 16, 16, 3).with_margin(1, 1), 3),
    ];
    let cells = || (0..100).map(|at| IVec2::new(at % 10 - 5, at / 10 - 5));
    for round in 0..2 * 1000 / (ACROSS * ACROSS) {
        let tile = |cell: IVec2| (cell, Tile::new(4).with_rotation(cell.x as f32 * 90.0));
        let map = TileMap::new(tilesets[round as usize / 2 % 2].clone(), Vec2::splat(16.0))
            .with_tiles(cells().map(tile))
            .with_scale([1.0, 0.7, 1.0][round as usize % 3])
            .with_tint(tint)
            .with_repeat(true, true);
        let sprites = cells().map(|cell| {
            let sprite = SpriteSheet::new(SHEET, 16, 16, 4).sprite(Id::NONE, 5).with_tint(tint);
            sprite
                .with_pos(cell.as_vec2() * 16.0)
                .with_flip(cell.y % 2 == 0, false)
                .with_camera_layers(2)
        });
        let group = Group::new(1).with_pos_2d(vec2(rng.range(0.0..5.0), 0.3));
        let group = group.with_rotation_2d([0.0, 33.0][rng.below(2)]).with_all(sprites);
        let mut cameras = (0..ACROSS * ACROSS).map(|at| {
            let (layers, far, zooms) =
                if at % 2 == 0 { (1, 3000.0, -4.0..3.5) } else { (2, 12.0, -2.0..3.5) };
            let corner = vec2((at % ACROSS) as f32, (at / ACROSS) as f32) / ACROSS as f32;
            Camera2d::new(vec2(rng.range(-far..far), rng.range(-far..far)))
                .with_zoom(pow(2.0, rng.range(zooms)))
                .with_rotation(if at % 3 == 0 { rng.range(0.0..360.0) } else { 0.0 })
                .with_pixel_art(at % 5 == 0)
                .with_mask(layers)
                .with_viewport(corner, Vec2::splat(1.0 / ACROSS as f32))
        });
        let scene =
            Scene::new(cameras.next().unwrap()).with_clear_color(BLUE).with(map).with(group);
        let msaa = WindowSettings::default().with_msaa([1, 4][round as usize % 2]);
        let scene = cameras.fold(scene, Scene::with_extra_camera).with_window(msaa);
        for pixel in stills::picture(&mut run, &scene, 16 * ACROSS).pixels() {
            assert_shows(*pixel, vec3(0.0, 0.5, 0.5));
        }
    }
}

#[test]
fn sprites_do_not_wobble_under_a_smooth_camera_in_pixel_art_mode() {
    let mut run = stills::made([]);
    let mut seen = Vec::new();
    for step in 0..30 {
        let hero = vec2(0.13, 0.07) * step as f32;
        let rider = block(Id::NONE, 1.0, 1.0).with_pos(vec2(0.4, 3.3)).with_tint(Color::WHITE);
        let camera = Camera2d::new(hero - vec2(0.55, 0.21)).with_zoom(3.0).with_pixel_art(true);
        let scene = Scene::new(camera)
            .with(block(1, 3.0, 3.0).with_pos(hero).with_tint(RED))
            .with(Group::new(1).with_pos_2d(hero).with(rider))
            .with(block(2, 1.0, 1.0).with_pos(vec2(-2.3, -3.1)).with_tint(GREEN))
            .with(block(3, 1.0, 1.0).with_pos(vec2(5.45, -3.8)).with_tint(BLUE));
        let picture = stills::picture(&mut run, &scene, 48);
        let colors = [[255, 0, 0, 255], [255; 4], [0, 255, 0, 255], [0, 0, 255, 255]];
        seen.push(colors.map(|color| extent(&picture, |pixel| pixel == color)));
    }
    // At the first step nothing has moved yet.
    for pair in seen[1..].windows(2) {
        let ([hero, rider, rock, tree], next) = (pair[0], pair[1]);
        assert_eq!([hero, rider], next[..2], "what the camera follows stays on its pixels");
        assert_eq!(
            [tree[0] - rock[0], tree[1] - rock[1]],
            [next[3][0] - next[2][0], next[3][1] - next[2][1]]
        );
        assert!(rock[0] - next[2][0] <= 1 && rock[2..] == [3, 3] && hero[2..] == [9, 9]);
    }
    assert!(seen[1][2][0] - seen[29][2][0] >= 10);
}

#[test]
fn pixel_art_is_scaled_by_a_whole_number_between_bars() {
    let texel = |x: u32, y: u32| [40 * x as u8, 40 * y as u8, 255, 255];
    let mut run = stills::made([image("sheet", 5, 3, texel)]);
    let camera = Camera2d::default().with_view_size(vec2(5.0, 3.0)).with_pixel_art(true);
    let picture = stills::picture(&mut run, &Scene::new(camera).with(Sprite::new(1, SHEET)), 19);
    assert_eq!(extent(&picture, |pixel| pixel != BLACK), [2, 5, 15, 9]);
    for (x, y) in (0..15 * 9).map(|at| (at % 15, at / 15)) {
        assert_eq!(picture.pixel(2 + x, 5 + y), texel(x / 3, y / 3));
    }
}

#[test]
fn a_point_is_drawn_where_to_screen_says() {
    let camera = Camera2d::new(vec2(40.0, -7.0))
        .with_rotation(30.0)
        .with_zoom(1.5)
        .with_view_size(vec2(30.0, 20.0))
        .with_viewport(vec2(0.25, 0.0), vec2(0.75, 1.0));
    let (point, input) = (vec2(45.0, -4.0), Input::default().with_window_size(vec2(80.0, 64.0)));
    let picture =
        render(&Scene::new(camera).with(Sprite::circle(1, 1.0).with_pos(point)), 80, 64).unwrap();
    let [left, top, width, height] = extent(&picture, |pixel| pixel[0] > 188).map(|it| it as f32);
    let middle = vec2(left + width / 2.0, top + height / 2.0);
    assert!(middle.distance(camera.to_screen(point, &input)) < 0.7, "{middle}");
}

#[test]
fn a_sprite_shows_what_another_camera_drew() {
    let mut run = stills::made([Asset::target("map", 8, 8)]);
    let map = Image::named("map");
    let scene = plane()
        .with_extra_camera(Camera2d::new(vec2(0.0, 36.0)).with_zoom(0.1).with_image(map))
        .with(block(1, 40.0, 40.0).with_pos(vec2(20.0, 56.0)).with_tint(GREEN))
        .with(Sprite::new(2, map));
    let picture = stills::picture(&mut run, &scene, 16);
    assert_eq!(extent(&picture, |pixel| pixel == [0, 255, 0, 255]), [8, 4, 4, 4]);
    assert_eq!(run.warnings(), []);
}

#[test]
fn meshes_show_under_the_sprites_of_a_2d_camera_and_leave_its_clear_colour_exact() {
    let unlit = Material::default().with_unlit(true);
    let cube =
        Draw::new(1, Mesh::CUBE).with_scale(Vec3::splat(8.0)).with_tint(RED).with_material(unlit);
    let scene = Scene::new(Camera2d::default())
        .with_clear_color(Color::hex(0x102030))
        .with(block(1, 2.0, 2.0).with_tint(GREEN))
        .with(cube)
        .with_lines([Line::new(vec3(-9.0, -0.5, 0.0), vec3(9.0, -0.5, 0.0), BLUE)]);
    let picture = render(&scene, 16, 16).unwrap();
    assert_eq!(extent(&picture, |pixel| pixel[0] > 200), [4, 4, 8, 8]);
    let column = [0, 7, 8].map(|y| picture.pixel(8, y));
    assert_eq!(column, [[0x10, 0x20, 0x30, 255], [0, 255, 0, 255], [0, 0, 255, 255]]);
}

#[test]
fn a_3d_camera_sees_sprites_in_the_plane() {
    let camera = Camera::look_at(vec3(1.0, -6.0, 4.0), Vec3::ZERO);
    let scene = Scene::new(camera).with(block(1, 0.6, 0.6).with_pos(vec2(2.0, 1.0)));
    let pixel = camera.to_screen(vec3(2.0, 1.0, 0.0), vec2(64.0, 48.0)).unwrap();
    let picture = render(&scene, 64, 48).unwrap();
    assert_eq!(picture.pixel(pixel.x as u32, pixel.y as u32), [255; 4]);
    assert!(extent(&picture, |pixel| pixel != BLACK)[2] < 7);
}

#[test]
fn half_white_over_black_is_half_the_light_or_with_srgb_blending_half_the_number() {
    let gray = |srgb| {
        let veil = block(1, 20.0, 20.0).with_tint(Color::WHITE.with_alpha(0.5));
        let scene = Scene::new(Camera2d::default().with_srgb_blending(srgb)).with(veil);
        kineo::testing::render(&scene, 8, 8).unwrap().pixel(4, 4)[0]
    };
    assert!(gray(false).abs_diff(188) <= 1 && gray(true).abs_diff(128) <= 1);
}
