use kineo::prelude::*;
use kineo::testing::render;

use crate::pixels::*;
use crate::stills;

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
