use std::f32::consts::{FRAC_PI_4, PI, SQRT_2};

use kineo::math::acos;
use kineo::testing::render;

use super::*;
use crate::pixels::*;

/// The share of a disc of radius 1 that lies beyond a line at this distance from its centre.
fn beyond(line: f32) -> f32 {
    let line = line.clamp(-1.0, 1.0);
    (acos(line) - line * (1.0 - line * line).sqrt()) / PI
}

/// Two white planes that meet at a right angle along the y axis, and open towards +z.
fn groove(camera: Camera) -> Scene {
    let side = |sign: f32| wall().with_rot(Quat::from_rotation_y(sign * FRAC_PI_4));
    let occlusion = AmbientOcclusion::default().with_radius(0.8);
    let scene = Scene::new(camera).with_tone_map(ToneMap::None).with_ambient_occlusion(occlusion);
    scene.with_all([side(1.0), side(-1.0)])
}

#[test]
fn a_wall_blocks_its_share_of_the_ambient_light_within_the_radius() {
    let size = Vec2::splat(200.0);
    for camera in [Camera::default().with_orthographic(4.0), Camera::default().with_fov_y(0.8)] {
        let picture = render(&groove(camera).with(Light::ambient(Color::WHITE)), 200, 200).unwrap();
        for (gap, y) in [0.1, 0.25, 0.4, 0.9].into_iter().flat_map(|it| [(it, 0.0), (it, 0.9)]) {
            let point = vec3(gap / SQRT_2, y, gap / SQRT_2);
            let pixel = camera.to_screen(point, size).unwrap().as_uvec2();
            let blocked = 1.0 - linear(picture.pixel(pixel.x, pixel.y)[0]);
            // Weighted by the cosine, directions fill a disc evenly. The radius fades over its last third.
            let (least, most) = (beyond(gap / (0.8 * 2.0 / 3.0)), beyond(gap / 0.8));
            assert!(
                (least - 0.05..=most + 0.02).contains(&blocked),
                "{gap}: {blocked} {least} {most}"
            );
        }
    }
}

#[test]
fn ambient_occlusion_leaves_open_ground_and_direct_light_alone() {
    let ground = Draw::new(1, Mesh::PLANE).with_scale(Vec3::splat(500.0));
    let open = Scene::new(Camera::look_at(vec3(0.0, 1.0, 4.0), Vec3::ZERO))
        .with_ambient_occlusion(AmbientOcclusion::default())
        .with(Light::ambient(Color::gray(0.5)))
        .with(ground);
    let sunlit = groove(Camera::default()).with(Light::directional(Vec3::NEG_Z, Color::WHITE));
    for scene in [open, sunlit] {
        let [on, off] = [scene.clone(), scene.with_ambient_occlusion(None)]
            .map(|it| render(&it, 120, 120).unwrap());
        assert!(on.pixels().iter().zip(off.pixels()).all(|(a, b)| a[0].abs_diff(b[0]) <= 1));
    }
}

/// A white half of the plane, right of the middle, at this distance from the camera.
fn right_half(away: f32) -> Draw {
    card(vec3(50.0, 0.0, 5.0 - away), Color::WHITE).with_scale(Vec3::splat(100.0))
}

#[test]
fn an_edge_is_blurred_by_its_circle_of_confusion() {
    let lens = DepthOfField::new(4.0).with_blur(0.05);
    // The radius is the horizon's 10 pixels, times |1 − focus / distance|.
    for (lens, away, radius) in [
        (lens, 4.0, 0.0),
        (lens, 8.0, 5.0),
        (lens, 2.0, 10.0),
        (lens.with_range(2.0), 2.0, 0.0),
        (lens.with_range(2.0), 12.0, 5.0),
    ] {
        let scene = Scene::default().with_tone_map(ToneMap::None).with_depth_of_field(lens);
        let black = card(Vec3::Z * (4.99 - away), Color::BLACK).with_scale(Vec3::splat(99.0));
        let picture = render(&scene.with(right_half(away)).with(black), 200, 200).unwrap();
        for x in 85..115 {
            let (shown, expected) =
                (linear(picture.pixel(x, 100)[0]), beyond((99.5 - x as f32) / radius));
            assert!((shown - expected).abs() < 0.05, "{away}, {x}: {shown} {expected}");
        }
    }
}

#[test]
fn a_blurred_thing_spreads_over_what_is_behind_it_and_a_sharp_one_does_not() {
    let scene = Scene::default().with_tone_map(ToneMap::None);
    let scene = scene.with_depth_of_field(DepthOfField::new(4.0).with_blur(0.05));
    let sharp = render(&scene.clone().with(right_half(4.0)), 200, 200).unwrap();
    assert_eq!([95, 99, 100].map(|x| sharp.pixel(x, 100)[0]), [0, 0, 255]);
    let black = card(Vec3::Z, Color::BLACK).with_scale(Vec3::splat(99.0));
    let near = render(&scene.with(right_half(2.0)).with(black), 200, 200).unwrap();
    for x in 85..115 {
        let (shown, expected) = (linear(near.pixel(x, 100)[0]), beyond((99.5 - x as f32) / 10.0));
        assert!((shown - expected).abs() < 0.06, "{x}: {shown} {expected}");
    }
}

#[test]
fn fxaa_gives_a_slanted_edge_the_coverage_of_its_pixels() {
    let turn = Quat::from_rotation_z(kineo::math::atan2(1.0, 8.0));
    let below = card(turn * vec3(0.0, -4.997, 0.0), Color::WHITE).with_rot(turn);
    let scene = flat_scene().with(below.with_scale(Vec3::splat(10.0)));
    let error = |fxaa| {
        let scene = with_msaa(&scene, 1).with_quality(Quality::default().with_fxaa(fxaa));
        let picture = picture(&mut stills::made([]), &scene);
        let column = |x: u32| (0..SIDE).map(|y| linear(picture.pixel(x, y)[0])).sum::<f32>();
        (8..32).map(|x| (column(x) - 20.53 - (x as f32 - 20.0) / 8.0).abs()).sum::<f32>() / 24.0
    };
    // Without it a column is off by anything up to half a pixel.
    assert!((error(false) - 0.25).abs() < 0.02 && error(true) < 0.1, "{}", error(true));
}

#[test]
fn fxaa_leaves_straight_edges_and_sprites_alone() {
    let sprite =
        Sprite::rectangle(1, Vec2::splat(0.9)).with_pos(vec2(1.0, 1.0)).with_rotation(20.0);
    let scene = flat_scene()
        .with(card(vec3(-1.0, -1.0, 0.0), Color::WHITE).with_scale(vec3(9.0, 0.9, 1.0)));
    let scene = with_msaa(&scene.with(sprite), 1);
    let run = &mut stills::made([]);
    let smoothed = picture(run, &scene.clone().with_quality(Quality::default().with_fxaa(true)));
    assert!(smoothed.pixels() == picture(run, &scene).pixels());
}

#[test]
fn each_half_of_a_split_screen_has_one_vignette_and_the_ui_has_none() {
    let half = |left| Camera::default().with_viewport(vec2(left, 0.0), vec2(0.5, 1.0));
    let red = Color::rgb(1.0, 0.0, 0.0);
    let scene = Scene::new(half(0.0))
        .with_extra_camera(half(0.5))
        .with_extra_camera(half(0.5).with_overlay(2))
        .with_tone_map(ToneMap::None)
        .with_clear_color(Color::gray(0.5))
        .with_vignette(Vignette::default().with_color(red).with_strength(0.8).with_start(0.2));
    let picture = render(&scene, 80, 40).unwrap();
    for (x, y) in (0..80).flat_map(|x| [(x, 3), (x, 20)]) {
        let outwards = (vec2((x % 40) as f32, y as f32) - 19.5).length() / (20.0 * SQRT_2);
        let along = ((outwards - 0.2) / 0.8).clamp(0.0, 1.0);
        let hidden = 0.8 * along * along * (3.0 - 2.0 * along);
        assert_shows(picture.pixel(x, y), Vec3::splat(0.5).lerp(Vec3::X, hidden));
    }
    let corner = Ui::image(Image::WHITE).with_size(Vec2::splat(8.0));
    assert_eq!(render(&scene.with_ui(corner), 80, 40).unwrap().pixel(1, 1), [255; 4]);
}

/// Turns the channels round, and inverts one. Interpolation gets such a table exactly.
fn turned([r, g, b]: [f32; 3]) -> [f32; 3] {
    [g, 1.0 - b, r]
}

fn table(columns: u32) -> ImageData {
    let (width, height) = (4 * columns, 16 / columns);
    let texel = |at: u32| {
        let (x, y) = (at % width, at / width);
        let [r, g, b] = turned([x % 4, y % 4, x / 4 + y / 4 * columns].map(|it| it as f32 / 3.0));
        [r, g, b, 1.0].map(|it| (it * 255.0).round() as u8)
    };
    ImageData::new(width, height, (0..64).map(texel).collect())
}

#[test]
fn a_lookup_table_grades_meshes_and_sprites_in_each_of_its_layouts() {
    let folder = tempfile::tempdir().unwrap();
    let entry = |at: u32| turned([at % 3, at / 3 % 3, at / 9].map(|it| it as f32 / 2.0));
    let lines: String = (0..27).map(entry).map(|[r, g, b]| format!("{r} {g} {b}\r\n")).collect();
    std::fs::write(folder.path().join("0.cube"), format!("LUT_3D_SIZE 3\r\n{lines}")).unwrap();
    let made = [4, 2, 1].map(|columns| Asset::image(columns.to_string(), table(columns)));
    let run = &mut stills::open(folder.path(), made.into_iter().chain(["0.cube".into()]));
    let colors = [0x0a3cf0, 0xff8000, 0x777777];
    let scene = flat_scene()
        .with(card(Vec3::NEG_X, Color::hex(colors[0])))
        .with(Sprite::rectangle(1, Vec2::ONE).with_tint(Color::hex(colors[1])))
        .with_clear_color(Color::hex(colors[2]));
    for (name, strength) in [("4", 1.0), ("2", 1.0), ("1", 0.25), ("0.cube", 1.0)] {
        let grading = ColorGrading::new(Image::named(name)).with_strength(strength);
        let picture = picture(run, &scene.clone().with_color_grading(grading));
        for (x, color) in [-1.0, 0.0, 1.0].into_iter().zip(colors) {
            let before = [16, 8, 0].map(|shift| f32::from((color >> shift) as u8) / 255.0);
            let [r, g, b] = Vec3::from(before).lerp(turned(before).into(), strength).to_array();
            let Color { r, g, b, .. } = Color::srgb(r, g, b);
            assert_shows(at(&picture, x, 0.0), vec3(r, g, b));
        }
    }
}

#[test]
fn a_broken_setting_is_left_out_with_a_warning() {
    let scene = || flat_scene().with_clear_color(Color::gray(0.5));
    let odd = Asset::image("odd", ImageData::new(3, 5, vec![[0; 4]; 15]));
    for (scene, code) in [
        (scene().with_color_grading(ColorGrading::new(Image::named("odd"))), "lut-size"),
        (scene().with_color_grading(ColorGrading::new(Image::named("gone"))), "unknown-image"),
        (scene().with_effect(ScreenEffect::new(Shader::named("gone"))), "unknown-shader"),
    ] {
        let run = &mut stills::made([odd.clone()]);
        assert_shows(stills::picture(run, &scene, SIDE).pixel(0, 0), Vec3::splat(0.5));
        assert_eq!(run.warnings().iter().map(|it| it.code()).collect::<Vec<_>>(), [code]);
    }
    let broken = scene()
        .with_vignette(Vignette::default().with_start(f32::NAN))
        .with_depth_of_field(DepthOfField::new(f32::NAN))
        .with_ambient_occlusion(AmbientOcclusion::default().with_radius(f32::INFINITY));
    assert_shows(shot(&broken).pixel(0, 0), Vec3::splat(0.5));
}
