use kineo::math::cos;
use kineo::testing::{Frame, render};
use kineo::{TileMap, Tileset};

use super::*;
use crate::pictures::stills;
use crate::pixels::assert_shows;

fn floor() -> Sprite {
    block(1, 100.0, 100.0)
}

/// The middle of each pixel of a [`plane`] whose side is 32, with that pixel.
fn each_point(picture: &Picture, check: impl Fn(Vec2, [u8; 4])) {
    for (x, y) in (0..32 * 32).map(|at| (at % 32, at / 32)) {
        check(vec2(x as f32 - 15.5, 15.5 - y as f32), picture.pixel(x, y));
    }
}

/// What a Point of intensity 1 gives a surface, by the manual.
fn point_light(light: Vec3, (inner, range): (f32, f32), at: Vec2, normal: Vec3) -> f32 {
    let fade = ((range - light.truncate().distance(at)) / (range - inner)).clamp(0.0, 1.0);
    fade * normal.dot((light - at.extend(0.0)).normalize()).max(0.0)
}

#[test]
fn ambients_and_points_add_up_as_the_formula_says() {
    let rng = &mut Rng::new(3);
    let mut place = || vec2(rng.range(-22.0..22.0), rng.range(-22.0..22.0));
    let places: Vec<Vec2> = (0..12).map(|_| place()).collect();
    let points = places.iter().map(|pos| {
        Light2d::point(*pos, Color::rgb(0.5, 0.25, 0.1), 9.0)
            .with_inner_range(2.0)
            .with_height(3.0)
            .with_intensity(1.5)
    });
    let scene = plane()
        .with_all([Light2d::ambient(Color::gray(0.05)), Light2d::ambient(BLUE).with_intensity(0.1)])
        .with_all(points)
        .with(floor().with_tint(Color::rgb(0.5, 1.0, 1.0)));
    each_point(&render(&scene, 32, 32).unwrap(), |at, pixel| {
        let sum: f32 =
            places.iter().map(|pos| point_light(pos.extend(3.0), (2.0, 9.0), at, Vec3::Z)).sum();
        assert_shows(
            pixel,
            vec3(0.5, 1.0, 1.0) * (vec3(0.05, 0.05, 0.15) + vec3(0.75, 0.375, 0.15) * sum),
        );
    });
}

#[test]
fn a_spot_fades_between_its_angles_and_turns_with_its_group() {
    let spot = Light2d::spot(vec2(-10.0, 0.0), Vec2::X, Color::WHITE, 30.0).with_cone(15.0, 50.0);
    let scene = plane().with(floor()).with(Group::new(1).with_rotation_2d(90.0).with(spot));
    let placed = Frame::between(&scene, &scene, 1.0).lights_2d()[0];
    assert!(
        placed.pos().abs_diff_eq(vec2(0.0, 10.0), 1e-5)
            && placed.dir().abs_diff_eq(Vec2::NEG_Y, 1e-6)
    );
    let [inner, outer] = [15.0_f32, 50.0].map(|degrees| cos(degrees.to_radians()));
    each_point(&render(&scene, 32, 32).unwrap(), |at, pixel| {
        let wedge = (-(at - vec2(0.0, 10.0)).normalize().y - outer) / (inner - outer);
        let light = point_light(vec3(0.0, 10.0, 15.0), (0.0, 30.0), at, Vec3::Z);
        assert_shows(pixel, Vec3::splat(light * wedge.clamp(0.0, 1.0)));
    });
}

#[test]
fn a_normal_map_turns_and_flips_with_its_sprite_or_tile() {
    let mut run = stills::made([
        image("slope", 1, 1, |_, _| [204, 153, 230, 255]),
        image("mask", 1, 1, |_, _| [102, 0, 0, 255]),
    ]);
    let (slope, [x, y, z]) =
        (Image::named("slope"), [204.0, 153.0, 230.0].map(|byte| byte / 127.5 - 1.0));
    let bumpy = floor().with_normal_map(slope);
    let tiles =
        TileMap::new(Tileset::image(Image::WHITE, (1, 1)).with_normal_map(slope), Vec2::ONE);
    let tiles = tiles.with_rows(&["#"], &[('#', 0)]).with_scale(40.0).with_pos(Vec2::splat(-20.0));
    let cases: [(Node, Vec3, f32); 6] = [
        (bumpy.clone().into(), vec3(x, y, z), 1.0),
        (bumpy.clone().with_rotation(90.0).into(), vec3(y, -x, z), 1.0),
        (bumpy.clone().with_flip(true, false).into(), vec3(-x, y, z), 1.0),
        (bumpy.clone().with_normal_strength(0.5).into(), Vec3::Z.lerp(vec3(x, y, z), 0.5), 1.0),
        (bumpy.with_light_map(Image::named("mask")).into(), vec3(x, y, z), 0.4),
        (tiles.into(), vec3(x, y, z), 1.0),
    ];
    for (node, normal, share) in cases {
        let lights = [
            Light2d::ambient(Color::gray(0.1)),
            Light2d::point(Vec2::ZERO, Color::gray(0.8), 16.0),
        ];
        each_point(
            &stills::picture(&mut run, &plane().with_all(lights).with(node), 32),
            |at, pixel| {
                let light = point_light(Vec3::Z * 8.0, (0.0, 16.0), at, normal.normalize());
                assert_shows(pixel, Vec3::splat(0.1 + 0.8 * light * share));
            },
        );
    }
}

#[test]
fn a_light_of_any_kind_reaches_only_the_masks_that_it_shares_a_bit_with() {
    let everywhere = Light2d::point(Vec2::ZERO, GREEN, 2e4).with_inner_range(1e4);
    let lights = [
        Light2d::ambient(RED),
        everywhere,
        Light2d::sprite(Vec2::ZERO, Image::WHITE, BLUE, Vec2::splat(99.0)),
    ];
    let strips = (0..8).map(|mask| {
        block(mask, 1.0, 8.0).with_pos(vec2(mask as f32 - 3.5, 0.0)).with_light_layers(mask as u32)
    });
    let scene = plane()
        .with_all((0..3).map(|at| lights[at].with_mask(1 << at)))
        .with_all(strips)
        .with(block(9, 8.0, 2.0).with_pos(vec2(0.0, 3.0)).with_light_layers(0).with_unlit(true));
    let picture = render(&scene, 8, 8).unwrap();
    for mask in 0..8 {
        assert_shows(picture.pixel(mask, 4), [0, 1, 2].map(|bit| (mask >> bit & 1) as f32).into());
        assert_eq!(picture.pixel(mask, 0), [255; 4]);
    }
}

#[test]
fn a_light_sprite_adds_its_colour_times_its_alpha_in_its_own_viewport() {
    let texel = |x: u32, _| if x < 4 { [255, 255, 0, 51] } else { [0, 0, 255, 255] };
    let mut run = stills::made([image("window", 8, 8, texel)]);
    let light = Light2d::sprite(
        Vec2::ZERO,
        Image::named("window"),
        Color::rgb(1.0, 0.5, 0.25),
        Vec2::splat(8.0),
    );
    let camera = Camera2d::default().with_viewport(Vec2::splat(0.5), Vec2::splat(0.5));
    let scene = Scene::new(camera).with_tone_map(ToneMap::None).with(floor());
    let scene = scene.with(light.with_intensity(2.0).with_flip(true, false).with_rotation(90.0));
    let picture = stills::picture(&mut run, &scene, 32);
    assert_shows(picture.pixel(24, 22), vec3(0.0, 0.0, 0.5));
    assert_shows(picture.pixel(24, 26), vec3(0.4, 0.2, 0.0));
    assert_eq!(picture.pixel(24, 29), BLACK);
}

#[test]
fn lit_sprites_are_exposed_and_tone_mapped_as_meshes_are() {
    let color = Color::rgb(1.5, 0.4, 0.1);
    for tone_map in [ToneMap::Neutral, ToneMap::Aces, ToneMap::Agx] {
        let look = |scene: Scene| {
            render(&scene.with_tone_map(tone_map).with_exposure(0.8), 2, 2).unwrap().pixel(0, 0)
        };
        let unlit = Material::default().with_unlit(true);
        let mesh = look(
            plane().with(
                Draw::new(1, Mesh::QUAD)
                    .with_scale(Vec3::splat(9.0))
                    .with_tint(color)
                    .with_material(unlit),
            ),
        );
        let sprite = look(plane().with(Light2d::ambient(color)).with(floor()));
        assert!((0..3).all(|at| mesh[at].abs_diff(sprite[at]) <= 1), "{mesh:?} {sprite:?}");
    }
}

#[test]
fn a_tile_map_can_be_unlit_masked_from_a_light_or_hidden_from_a_camera() {
    let map = TileMap::image(Image::WHITE, (1, 1)).with_scale(40.0).with_pos(Vec2::splat(-20.0));
    let light = Light2d::ambient(Color::rgb(1.0, 0.0, 0.0)).with_mask(1);
    let cases = [
        (map.clone(), [255, 0, 0, 255]),
        (map.clone().with_unlit(true), [255; 4]),
        (map.clone().with_light_layers(2), [0, 0, 0, 255]),
        (map.with_camera_layers(2), [0, 0, 255, 255]),
    ];
    for (map, expected) in cases {
        let scene = Scene::new(Camera2d::default().with_mask(1)).with_tone_map(ToneMap::None);
        let scene = scene.with_clear_color(Color::rgb(0.0, 0.0, 1.0)).with(light).with(map);
        assert_eq!(render(&scene, 8, 8).unwrap().pixel(4, 4), expected);
    }
}
