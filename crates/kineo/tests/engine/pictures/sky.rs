use std::f32::consts::FRAC_PI_2;

use kineo::prelude::*;

use crate::pictures::stills;
use crate::pixels::*;

fn towards(dir: Vec3, sky: Sky) -> Scene {
    let up = if dir.y == 0.0 { Vec3::Y } else { Vec3::Z * dir.y };
    Scene::new(Camera::look_at(Vec3::ZERO, dir).with_up(up))
        .with_tone_map(ToneMap::None)
        .with_sky(sky)
}

/// Right, left, top, bottom, front and back.
const FACES: [(Vec3, [u8; 4]); 6] = [
    (Vec3::X, [255, 0, 0, 255]),
    (Vec3::NEG_X, [0, 255, 255, 255]),
    (Vec3::Y, [0, 255, 0, 255]),
    (Vec3::NEG_Y, [255, 0, 255, 255]),
    (Vec3::NEG_Z, [0, 0, 255, 255]),
    (Vec3::Z, [255, 255, 0, 255]),
];

fn face_towards(dir: Vec3) -> [u8; 4] {
    FACES.iter().max_by(|a, b| a.0.dot(dir).total_cmp(&b.0.dot(dir))).unwrap().1
}

/// The six colours as a panorama, and as faces whose top left corner is black.
fn skies() -> (kineo::testing::Harness<stills::Still>, [Sky; 2]) {
    let texel = |at: u32| {
        let (across, down) = (((at % 128) as f32 + 0.5) / 128.0, ((at / 128) as f32 + 0.5) / 64.0);
        face_towards(
            Quat::from_rotation_y((0.5 - across) * 4.0 * FRAC_PI_2)
                * Quat::from_rotation_x((0.5 - down) * 2.0 * FRAC_PI_2)
                * Vec3::NEG_Z,
        )
    };
    let face = |index: usize| {
        let texel =
            |at: u32| if at % 32 < 4 && at / 32 < 4 { [0, 0, 0, 255] } else { FACES[index].1 };
        Asset::image(format!("{index}"), ImageData::new(32, 32, (0..1024).map(texel).collect()))
    };
    let panorama = Asset::image("all", ImageData::new(128, 64, (0..128 * 64).map(texel).collect()));
    let faces = Sky::faces(std::array::from_fn(|index| Image::named(&format!("{index}"))));
    (stills::made((0..6).map(face).chain([panorama])), [Sky::image(Image::named("all")), faces])
}

#[test]
fn a_gradient_has_its_three_colours_up_level_and_down() {
    let sky = Sky::gradient(
        Color::rgb(0.0, 0.0, 1.0),
        Color::rgb(0.0, 1.0, 0.0),
        Color::rgb(1.0, 0.0, 0.0),
    )
    .with_brightness(0.5);
    for (dir, color) in [(Vec3::Y, Vec3::Z), (Vec3::X, Vec3::Y), (Vec3::NEG_Y, Vec3::X)] {
        assert_shows(middle(&towards(dir, sky)), color * 0.5);
    }
}

#[test]
fn images_face_the_documented_ways_and_turn_with_the_sky() {
    let (mut run, skies) = skies();
    for sky in skies {
        for (dir, color) in FACES {
            assert_eq!(
                at(&stills::picture(&mut run, &towards(dir, sky), SIDE), 0.0, 0.0),
                color,
                "{dir}"
            );
        }
        let turned = towards(Vec3::NEG_Z, sky.with_yaw(FRAC_PI_2));
        assert_eq!(at(&stills::picture(&mut run, &turned, SIDE), 0.0, 0.0), face_towards(Vec3::X));
    }
    for (dir, color) in FACES {
        let mut scene = towards(dir, skies[1]);
        scene.camera = scene.camera.with_fov_y(FRAC_PI_2);
        let picture = stills::picture(&mut run, &scene, SIDE);
        assert_eq!(
            [picture.pixel(2, 2), picture.pixel(38, 2), picture.pixel(2, 38)],
            [[0, 0, 0, 255], color, color],
            "{dir}"
        );
    }
}

#[test]
fn a_sky_lights_the_scene_only_when_asked() {
    let sky = Sky::gradient(Color::WHITE, Color::WHITE, Color::WHITE);
    assert_shows(middle(&flat_scene().with_sky(sky).with(wall())), Vec3::ZERO);
    // Under an even sky, any white surface sends back just what it gets.
    for (metallic, roughness) in [(0.0, 1.0), (0.0, 0.2), (1.0, 0.0), (1.0, 0.8)] {
        let material = Material::default().with_metallic(metallic).with_roughness(roughness);
        let ball = Draw::new(1, Mesh::SPHERE).with_scale(Vec3::splat(4.0)).with_material(material);
        let picture = shot(&flat_scene().with_sky(sky.with_light(0.5)).with(ball));
        for x in [0.0, 1.5] {
            assert_shows(at(&picture, x, 0.0), Vec3::splat(0.5));
        }
    }
}

#[test]
fn matte_takes_the_cosine_weighted_mean_of_the_sky_and_a_mirror_reflects_it() {
    let (mut run, [sky, _]) = skies();
    let mut seen = |sky: Sky, draw: Draw| {
        at(
            &stills::picture(
                &mut run,
                &flat_scene().with_sky(sky.with_light(1.0)).with(draw),
                SIDE,
            ),
            0.0,
            0.0,
        )
    };
    // A face of a cube sends 55.4% of the light to its opposite, and each of the four sides 11.15%.
    assert_within(seen(sky, wall()), vec3(0.554, 0.554, 0.0) + 0.223, 5.0);
    let mirror = wall().with_material(Material::default().with_metallic(1.0).with_roughness(0.0));
    assert_shows(seen(sky, mirror.clone()), vec3(1.0, 1.0, 0.0));
    assert_shows(
        seen(sky, mirror.clone().with_rot(Quat::from_rotation_y(FRAC_PI_2 / 2.0))),
        Vec3::X,
    );
    assert_shows(seen(sky.with_yaw(FRAC_PI_2), mirror), vec3(0.0, 1.0, 1.0));
}

#[test]
fn a_sun_too_bright_for_a_half_float_gives_all_its_light() {
    let folder = tempfile::tempdir().unwrap();
    // A sky of 1/4, with a sun of 4 × 4 texels behind the camera whose light is 2 to this power.
    for power in [14, 17, 20, 24] {
        let mut file = b"#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 128 +X 256\n".to_vec();
        let is_sun = |at: u32| (62..66).contains(&(at / 256)) && (at + 2) % 256 < 4;
        file.extend(
            (0..128 * 256)
                .flat_map(|at| [128, 128, 128, if is_sun(at) { 129 + power } else { 127 }]),
        );
        std::fs::write(folder.path().join("sky.hdr"), file).unwrap();
        let (mut run, sky) =
            (stills::open(folder.path(), ["sky.hdr"]), Sky::image(Image::named("sky.hdr")));

        // It spans π/32 each way, and white matte gives back 1/π of what falls on it.
        let given = (1 << power) as f32 * std::f32::consts::PI / 1024.0;
        let scene = flat_scene().with_sky(sky.with_light(0.5 / given)).with(wall());
        assert_within(
            at(&stills::picture(&mut run, &scene, SIDE), 0.0, 0.0),
            Vec3::splat(0.5),
            6.0,
        );
        let picture = stills::picture(&mut run, &towards(Vec3::NEG_Z, sky), SIDE);
        assert_shows(at(&picture, 0.0, 0.0), Vec3::splat(0.25));
    }
}
