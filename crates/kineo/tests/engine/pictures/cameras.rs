use kineo::prelude::*;
use kineo::testing::render;

use crate::pictures::stills;
use crate::pixels::*;

fn yard(camera: Camera) -> Scene {
    let thing = |id: u64| {
        let pos = Quat::from_rotation_y(id as f32) * vec3(2.0, 0.5, 0.0);
        Draw::new(id, [Mesh::SPHERE, Mesh::CUBE][id as usize % 2])
            .with_pos(pos)
            .with_camera_layers(1 << (id % 3))
    };
    Scene::new(camera)
        .with_sky(Sky::gradient(Color::rgb(0.1, 0.3, 0.9), Color::WHITE, Color::BLACK))
        .with_bloom(Bloom::default())
        .with(Light::sun(vec3(1.0, -2.0, 0.5), Color::gray(3.0)))
        .with(Light::point(Vec3::Y, Color::rgb(9.0, 2.0, 0.0), 6.0).with_shadow(true))
        .with(Draw::new(Id::NONE, Mesh::PLANE).with_scale(Vec3::splat(30.0)))
        .with_all((0..6).map(thing))
        .with(
            Draw::new(9, Mesh::CONE)
                .with_pos(Vec3::Y * 2.0)
                .with_tint(Color::WHITE.with_alpha(0.5)),
        )
}

#[test]
fn each_half_of_a_split_screen_matches_its_camera_drawn_alone() {
    let left = Camera::look_at(vec3(0.0, 3.0, 6.0), Vec3::ZERO);
    let right = Camera::look_at(vec3(-9.0, 1.0, 2.0), Vec3::Y).with_fov_y(0.6).with_mask(0b011);
    let half = vec2(0.5, 1.0);
    for occlusion in [false, true] {
        let split = yard(left.with_viewport(Vec2::ZERO, half))
            .with_extra_camera(right.with_viewport(vec2(0.5, 0.0), half));
        let both =
            render(&split.with_quality(Quality::default().with_occlusion(occlusion)), 140, 60)
                .unwrap();
        for (camera, offset) in [(left, 0), (right, 70)] {
            let alone = render(&yard(camera), 70, 60).unwrap();
            assert!(
                (0..70 * 60).all(
                    |at| alone.pixel(at % 70, at / 70) == both.pixel(offset + at % 70, at / 70)
                )
            );
        }
    }
}

#[test]
fn what_no_camera_draws_to_is_black() {
    let camera = Camera::default().with_viewport(Vec2::splat(0.5), Vec2::splat(0.25));
    let picture = render(
        &Scene::new(camera).with_tone_map(ToneMap::None).with_clear_color(Color::WHITE),
        8,
        8,
    )
    .unwrap();
    assert_eq!([3, 4, 5, 6].map(|at| picture.pixel(at, at)[0]), [0, 255, 255, 0]);
}

#[test]
fn a_camera_draws_to_an_image_that_a_draw_and_the_ui_show_in_the_same_frame() {
    const SCREEN: Image = Image::named("screen");
    let mut run = stills::made([Asset::target("screen", 16, 16)]);
    let unlit = Material::default().with_unlit(true);
    for color in [vec3(0.2, 0.6, 0.0), vec3(0.9, 0.0, 0.3)] {
        let watched = wall()
            .with_pos(vec3(100.0, 5.0, 0.0))
            .with_tint(Color::rgb(color.x, color.y, color.z))
            .with_material(unlit);
        let scene = flat_scene()
            .with_extra_camera(Camera::follow(Vec3::X * 100.0, Vec3::Z).with_image(SCREEN))
            .with(watched)
            .with(wall().with_scale(Vec3::splat(2.0)).with_material(unlit.with_texture(SCREEN)))
            .with_ui(Ui::image(SCREEN).with_width(8.0));
        let picture = stills::picture(&mut run, &scene, SIDE);
        assert_shows(at(&picture, 0.0, 0.5), color);
        assert_shows(at(&picture, 0.0, -0.5), Vec3::ZERO);
        assert_shows(picture.pixel(4, 1), color);
    }
    assert_eq!(run.warnings(), []);
}

#[test]
fn debug_lines_are_drawn_unless_something_is_in_front() {
    let line = Line::new(vec3(-2.0, 0.0, -1.0), vec3(2.0, 0.0, -1.0), Color::rgb(0.0, 1.0, 0.0));
    let picture = shot(&flat_scene().with_lines([line]).with(Draw::default()));
    assert_eq!(
        [at(&picture, 1.0, 0.0), at(&picture, 0.0, 0.0), at(&picture, 1.0, 0.3)],
        [[0, 255, 0, 255], [0, 0, 0, 255], [0, 0, 0, 255]]
    );
}

/// A 3D and a 2D camera that both show ten pixels to a unit.
fn flat_cameras() -> [Camera; 2] {
    [flat_scene().camera, Camera2d::default().with_zoom(10.0).into()]
}

/// Only cameras with the second bit of the mask see it. Its right edge halves the pixels at x = 1.
fn badge(color: Color) -> Draw {
    let draw = wall().with_scale(Vec3::splat(2.0)).with_tint(color).with_camera_layers(2);
    draw.with_material(Material::default().with_unlit(true))
}

#[test]
fn a_later_camera_is_mixed_over_an_earlier_one_by_its_clear_colours_alpha() {
    let ground =
        badge(Color::rgb(0.0, 1.0, 0.0)).with_scale(Vec3::splat(9.0)).with_camera_layers(1);
    for (first, second) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        for alpha in [0.0, 0.25, 1.0] {
            let empty = Scene::new(flat_cameras()[first].with_mask(1))
                .with_extra_camera(flat_cameras()[second].with_mask(2))
                .with_tone_map(ToneMap::None)
                .with_clear_color(Color::rgba(0.0, 0.0, 1.0, alpha))
                .with(ground.clone());
            let veiled = Vec3::Y.lerp(Vec3::Z, alpha);
            assert_shows(middle(&empty), veiled);
            let picture = shot(&empty.with(badge(Color::rgb(1.0, 0.0, 0.0))));
            assert_shows(at(&picture, 0.0, 0.0), Vec3::X);
            assert_shows(at(&picture, 1.0, 0.3), veiled.midpoint(Vec3::X));
            assert_shows(at(&picture, 1.5, 0.0), veiled);
        }
    }
}

#[test]
fn an_edge_over_a_transparent_clear_is_tone_mapped_as_its_surface_and_a_glow_is_added() {
    let camera = flat_scene().camera;
    let over = |color| {
        Scene::new(camera.with_mask(1))
            .with_extra_camera(camera.with_mask(2))
            .with_clear_color(Color::TRANSPARENT)
            .with(badge(Color::gray(0.5)).with_scale(Vec3::splat(9.0)).with_camera_layers(1))
            .with(badge(color))
    };
    for tone_map in [ToneMap::Neutral, ToneMap::Aces, ToneMap::Agx] {
        let picture = shot(&over(Color::gray(0.5)).with_tone_map(tone_map));
        let first = picture.pixel(0, 0)[0];
        assert!(picture.pixels().iter().all(|it| it[0].abs_diff(first) <= 1), "{tone_map:?}");
    }
    let glowing = over(Color::rgb(9.0, 0.0, 0.0)).with_tone_map(ToneMap::None);
    let [red, green, ..] = at(&shot(&glowing.with_bloom(Bloom::default())), 1.3, 0.0);
    assert!(red > 200 && green.abs_diff(188) <= 1, "{red} {green}");
}

#[test]
fn a_sprite_that_adds_or_multiplies_leaves_no_black_in_a_cameras_image() {
    const PLATE: Image = Image::named("plate");
    let mut run = stills::made([Asset::target("plate", SIDE, SIDE)]);
    let (camera, block) = (flat_cameras()[1], Sprite::rectangle(1, Vec2::splat(9.0)));
    for blend in [Blend::Add, Blend::Screen, Blend::Multiply] {
        let scene = Scene::new(camera.with_mask(1))
            .with_extra_camera(camera.with_mask(2).with_image(PLATE))
            .with_clear_color(Color::TRANSPARENT)
            .with(block.clone().with_tint(Color::BLACK).with_blend(blend).with_camera_layers(2))
            .with(block.clone())
            .with_ui(Ui::image(PLATE));
        assert_shows(at(&stills::picture(&mut run, &scene, SIDE), 0.0, 0.0), Vec3::ONE);
    }
}

#[test]
fn a_cameras_image_has_the_alpha_of_its_picture_wherever_it_is_shown() {
    const PLATE: Image = Image::named("plate");
    let mut run = stills::made([Asset::target("plate", SIDE, SIDE)]);
    let (red, side) = (Color::rgb(1.0, 0.0, 0.0), SIDE as f32 / 10.0);
    let ground =
        badge(Color::rgb(0.0, 1.0, 0.0)).with_scale(Vec3::splat(9.0)).with_camera_layers(1);
    let blended = ground.material().with_texture(PLATE).with_alpha_mode(AlphaMode::Blend);
    for (camera, alpha) in flat_cameras().into_iter().flat_map(|it| [(it, 0.5), (it, 0.0)]) {
        let faint = Sprite::rectangle(1, Vec2::ONE).with_pos(vec2(-1.5, 0.0)).with_camera_layers(2);
        let scene = Scene::new(flat_scene().camera.with_mask(1))
            .with_extra_camera(camera.with_mask(2).with_image(PLATE))
            .with_tone_map(ToneMap::None)
            .with_clear_color(Color::rgba(0.0, 0.0, 1.0, alpha))
            .with_all([ground.clone().with_pos(Vec3::NEG_Z), badge(red)])
            .with(faint.with_tint(red.with_alpha(0.5)));
        let sprite = Sprite::new(2, PLATE).with_size(Vec2::splat(side));
        let shown = [
            scene.clone().with(wall().with_scale(Vec3::splat(side)).with_material(blended)),
            scene.clone().with(sprite.clone()),
            scene.clone().with(sprite.with_smooth(false)),
            scene.with_ui(Ui::image(PLATE)),
        ];
        for scene in shown {
            let (picture, veiled) =
                (stills::picture(&mut run, &scene, SIDE), Vec3::Y.lerp(Vec3::Z, alpha));
            assert_shows(at(&picture, 0.0, 0.0), Vec3::X);
            assert_shows(at(&picture, 1.5, 0.0), veiled);
            for x in [1.0, -1.5] {
                assert_within(at(&picture, x, 0.3), veiled.midpoint(Vec3::X), 2.5);
            }
        }
    }
}
