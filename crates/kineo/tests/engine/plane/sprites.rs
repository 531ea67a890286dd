use kineo::math::{IVec2, cos, sin, vec4};
use kineo::testing::render;
use kineo::{Tile, TileMap, Tileset};

use super::*;
use crate::pictures::stills;
use crate::pixels::assert_shows;

const ART: Image = Image::named("art");

/// Every texel is different.
fn texel(x: u32, y: u32) -> [u8; 4] {
    [(x * 31 + 3) as u8, (y * 29 + 1) as u8, (x * y * 5) as u8, 255]
}

#[test]
fn a_sprite_turns_clockwise_on_screen() {
    for degrees in [0.0_f32, 45.0, 90.0, 135.0, 180.0] {
        let hand = block(1, 14.0, 3.0).with_origin(vec2(0.0, 0.5)).with_rotation(degrees);
        let picture = render(&plane().with(hand), 32, 32).unwrap();
        let lit = |degrees: f32| {
            // Pixels count downwards, so a clockwise turn adds to their y.
            let [x, y] = [cos, sin].map(|wave| 16.0 + 10.0 * wave(degrees.to_radians()));
            picture.pixel(x as u32, y as u32)[0] > 250
        };
        let found: Vec<_> = (0..8).map(|at| at as f32 * 45.0).filter(|at| lit(*at)).collect();
        assert_eq!(found, [degrees]);
    }
}

#[test]
fn at_90_degrees_the_x_scale_stretches_a_sprite_vertically() {
    let sprite = block(1, 4.0, 4.0).with_rotation(90.0).with_scale(vec2(3.0, 1.0));
    let picture = render(&plane().with(sprite.clone()), 32, 32).unwrap();
    assert_eq!(extent(&picture, |pixel| pixel != BLACK), [14, 10, 4, 12]);
    let hidden = render(&plane().with(sprite.with_scale(vec2(-1.0, 1.0))), 32, 32).unwrap();
    assert!(hidden.pixels().iter().all(|pixel| *pixel == BLACK));
}

#[test]
fn unlit_texels_are_exact_in_any_region_and_flip() {
    let mut run = stills::made([image("art", 8, 8, texel)]);
    let part = Sprite::new(1, ART).with_region(Region::new(1, 2, 4, 4));
    for (flip_x, flip_y, smooth) in
        [(false, false, true), (true, false, true), (false, true, false)]
    {
        let sprite = part.clone().with_flip(flip_x, flip_y).with_smooth(smooth);
        let scene = Scene::new(Camera2d::default()).with_clear_color(Color::hex(0x102030));
        let picture = stills::picture(&mut run, &scene.with_exposure(3.0).with(sprite), 6);
        for (x, y) in (0..16).map(|at| (at % 4, at / 4)) {
            let from = |at: u32, flipped| if flipped { 3 - at } else { at };
            assert_eq!(
                picture.pixel(1 + x, 1 + y),
                texel(1 + from(x, flip_x), 2 + from(y, flip_y))
            );
        }
        assert_eq!(picture.pixel(0, 0), [0x10, 0x20, 0x30, 255]);
    }
    assert_eq!(run.warnings(), []);
}

#[test]
fn a_sprite_flips_and_shears_about_its_origin() {
    let corner = block(1, 6.0, 2.0).with_origin(Vec2::ZERO);
    let drawn = |sprite| extent(&render(&plane().with(sprite), 32, 32).unwrap(), |it| it[0] > 128);
    assert_eq!(drawn(corner.clone()), [16, 14, 6, 2]);
    assert_eq!(drawn(corner.clone().with_flip(true, true)), [10, 16, 6, 2]);
    // With its scale's axes a quarter turned, the x scale acts along y.
    assert_eq!(drawn(corner.with_scale(vec2(3.0, 1.0)).with_scale_rotation(90.0)), [16, 10, 6, 6]);
}

#[test]
fn the_colour_of_clear_texels_leaves_no_fringe() {
    let texel = |x, _| if x == 0 { [255; 4] } else { [255, 0, 0, 0] };
    let mut run = stills::made([image("art", 2, 1, texel)]);
    let scene = plane().with(Sprite::new(1, ART).with_size(vec2(16.0, 16.0)));
    let picture = stills::picture(&mut run, &scene, 16);
    assert!(picture.pixels().iter().all(|[red, green, ..]| red == green));
    assert_shows(picture.pixel(7, 8), Vec3::splat(0.5625));
}

#[test]
fn blend_modes_and_overlays_mix_in_linear_light() {
    let (below, above) = (vec3(0.5, 0.2, 0.8), vec3(0.4, 0.9, 0.1));
    let sprite = block(1, 9.0, 9.0).with_tint(Color::rgba(0.4, 0.9, 0.1, 0.5));
    for (sprite, expected) in [
        (sprite.clone(), above),
        (sprite.clone().with_blend(Blend::Add), below + above),
        (sprite.clone().with_blend(Blend::Multiply), below * above),
        (sprite.clone().with_blend(Blend::Screen), 1.0 - (1.0 - below) * (1.0 - above)),
        (sprite.with_overlay(BLUE.with_alpha(0.25)), above.lerp(Vec3::Z, 0.25)),
    ] {
        let scene = plane().with_clear_color(Color::rgb(0.5, 0.2, 0.8)).with(sprite);
        assert_shows(render(&scene, 4, 4).unwrap().pixel(1, 1), below.lerp(expected, 0.5));
    }
}

#[test]
fn a_shader_colours_and_moves_a_sprite() {
    let source = "
        fn displace(point: Point) -> vec3f { return point.params[1].xyz; }
        fn surface(point: Point, base: Surface) -> Surface {
            let style = array(vec3f(point.uv, 0.0), point.local / 8.0, (point.origin - point.position) / 100.0);
            var changed = base;
            changed.color *= style[u32(point.params[0].x)];
            return changed;
        }";
    let mut run = stills::made([Asset::shader("probe", source)]);
    let expected = [vec3(0.8125, 0.3125, 0.0), vec3(0.3125, 0.1875, 0.0), vec3(0.475, 0.0, 0.0)];
    for (field, expected) in expected.into_iter().enumerate() {
        let params = [vec4(field as f32, 0.0, 0.0, 0.0), vec4(-50.0, 0.0, 0.0, 0.0)];
        let material = Material::default().with_shader(Shader::named("probe")).with_params(params);
        let sprite = block(1, 8.0, 8.0).with_pos(vec2(50.0, 0.0));
        let scene = plane().with(sprite.with_material(material.with_displacement(50.0)));
        assert_shows(pixel_at(&stills::picture(&mut run, &scene, 16), 2.5, 1.5), expected);
    }
    assert_eq!(run.warnings(), []);
}

#[test]
fn what_is_not_loaded_warns_and_shows_magenta() {
    let mut run = stills::made([image("art", 8, 8, texel)]);
    let broken = Material::default().with_shader(Shader::named("none.wgsl"));
    let tiles = TileMap::image(Image::named("tiles.png"), (8, 8));
    let scene = plane()
        .with(
            Sprite::new(1, Image::named("none.png"))
                .with_size(Vec2::splat(8.0))
                .with_pos(vec2(-4.0, 4.0)),
        )
        .with(block(2, 8.0, 8.0).with_pos(vec2(-4.0, -4.0)).with_material(broken))
        .with(Sprite::new(3, ART).with_region(Region::new(4, 4, 8, 8)).with_pos(vec2(4.0, -4.0)))
        .with(tiles);
    let picture = stills::picture(&mut run, &scene, 16);
    for [red, green, blue, _] in [(4, 4), (4, 12), (12, 4)].map(|(x, y)| picture.pixel(x, y)) {
        assert!(red == blue && red > 60 && green == 0);
    }
    let expected = ["unknown-image", "unknown-shader", "region-outside", "unknown-image"];
    assert_eq!(codes(run.warnings()), expected);
}

#[test]
fn tiles_show_in_all_eight_flips_among_the_sprites_of_their_layer() {
    let mut run = stills::made([image("art", 8, 8, texel)]);
    let map = TileMap::new(Tileset::sheet(SpriteSheet::new(ART, 4, 4, 2), 2), Vec2::splat(4.0))
        .with_pos(Vec2::splat(-2.0));
    for (quarters, flipped) in (0..8).map(|at| (at % 4, at >= 4)) {
        let tile = Tile::new(1).with_flip(flipped, false).with_rotation(quarters as f32 * 90.0);
        let scene = plane()
            .with(block(1, 9.0, 9.0).with_layer(2))
            .with(map.clone().with_tiles([(IVec2::ZERO, tile)]).with_layer(2))
            .with(block(2, 9.0, 9.0).with_layer(1));
        let picture = stills::picture(&mut run, &scene, 4);
        for (x, y) in (0..16).map(|at| (at % 4, at / 4)) {
            let start = (if flipped { 3 - x } else { x }, y);
            let (to_x, to_y) = (0..quarters).fold(start, |(x, y), _| (3 - y, x));
            assert_eq!(picture.pixel(to_x, to_y), texel(4 + x, y), "{quarters} {flipped}");
        }
    }
}

#[test]
fn a_map_with_parallax_scrolls_by_its_share_of_the_cameras_way() {
    let map = TileMap::new(Tileset::image(Image::WHITE, (1, 1)), Vec2::ONE)
        .with_tiles([(IVec2::ZERO, 0)])
        .with_parallax(vec2(0.25, 0.0));
    let picture = render(&Scene::new(Camera2d::new(vec2(20.0, 300.0))).with(map), 16, 16).unwrap();
    assert_eq!(extent(&picture, |pixel| pixel != BLACK), [3, 7, 1, 1]);
}

#[test]
fn particles_are_painted_among_the_sprites_of_their_layer() {
    let mut run = stills::made([]);
    let puff = Emitter2d::new(1)
        .with_layer(1)
        .with_bursts(1, 1)
        .with_velocity(Vec2::ZERO)
        .with_color([GREEN]);
    let scene = plane()
        .with(puff.with_pos(vec2(2.0, 0.0)))
        .with(block(1, 4.0, 16.0).with_tint(RED).with_layer(2))
        .with(block(2, 16.0, 16.0).with_tint(BLUE).with_layer(1));
    stills::show(&mut run, &scene);
    let picture = stills::picture(&mut run, &scene, 16);
    assert_eq!(extent(&picture, |pixel| pixel[1] == 255), [10, 6, 2, 4]);
}

#[test]
fn the_time_scale_hurries_and_pauses_animated_tiles() {
    let mut run = stills::made([image("art", 8, 8, texel)]);
    let tileset = Tileset::sheet(SpriteSheet::new(ART, 1, 1, 8), 1)
        .with_animation(0, (0..8).map(|at| (at, 1.0)));
    let map = TileMap::new(tileset, Vec2::ONE).with_tiles([(IVec2::ZERO, 0)]);
    // A step is 1/120 s, so these add 2.5 seconds, none and 1.
    for (time_scale, frame) in [(300.0, 2), (0.0, 2), (120.0, 3)] {
        let scene = plane().with(map.clone()).with_time_scale(time_scale);
        assert_eq!(stills::picture(&mut run, &scene, 2).pixel(1, 0), texel(frame, 0));
    }
}
