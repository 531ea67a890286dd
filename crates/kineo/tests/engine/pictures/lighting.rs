use std::f32::consts::PI;

use kineo::math::{atan2, cos, pow};
use kineo::prelude::*;
use kineo::testing::render;
use serde_json::json;

use crate::pictures::stills;
use crate::pixels::*;
use crate::quads::{square, write_gltf};

fn point_light(light: Light, point: Vec3) -> Vec3 {
    let (offset, color) = (light.pos() - point, light.color());
    let window = (1.0 - offset.length_squared() / pow(light.range(), 2.0)).clamp(0.0, 1.0);
    vec3(color.r, color.g, color.b) * matte(offset) * window * window / offset.length_squared()
}

#[test]
fn without_lights_a_surface_is_black() {
    let scene = flat_scene().with_clear_color(Color::WHITE).with(Draw::default());
    assert_eq!(
        [at(&shot(&scene), 0.0, 0.0), at(&shot(&scene), 1.0, 1.0)],
        [[0, 0, 0, 255], [255; 4]]
    );
}

#[test]
fn an_ambient_shows_the_tint_times_its_colour() {
    let scene = flat_scene()
        .with(Light::ambient(Color::rgb(0.5, 1.0, 2.0)))
        .with(wall().with_tint(Color::rgb(1.0, 0.2, 0.1)));
    assert_shows(middle(&scene), vec3(0.5, 0.2, 0.2));
}

#[test]
fn head_on_a_directional_of_pi_makes_white_matte_nearly_one() {
    // 96% is diffuse; of the 4% that is specular, a quarter comes straight back.
    let scene =
        flat_scene().with(Light::directional(Vec3::NEG_Z * 7.0, Color::gray(PI))).with(wall());
    assert_shows(middle(&scene), Vec3::splat(0.97));
    assert_shows(
        middle(&flat_scene().with(Light::directional(Vec3::Z, Color::gray(PI))).with(wall())),
        Vec3::ZERO,
    );
}

#[test]
fn surfaces_follow_the_metallic_roughness_model() {
    let (color, to_light) = (vec3(0.9, 0.5, 0.1), vec3(0.5, 0.3, 1.0).normalize());
    for (metallic, roughness) in [(0.0, 1.0), (0.0, 0.3), (1.0, 0.5), (0.5, 0.7)] {
        for tilt in [0.0, 0.3, 1.1] {
            let turn = Quat::from_rotation_y(tilt);
            let material = Material::default().with_metallic(metallic).with_roughness(roughness);
            let draw = wall()
                .with_rot(turn)
                .with_tint(Color::rgb(color.x, color.y, color.z))
                .with_material(material);
            let scene =
                flat_scene().with(Light::directional(-to_light, Color::gray(1.5))).with(draw);
            assert_shows(
                middle(&scene),
                gltf_brdf(color, metallic, roughness, turn * Vec3::Z, to_light) * 1.5,
            );
        }
    }
}

#[test]
fn a_point_light_falls_off_to_nothing_at_its_range() {
    let light = Light::point(vec3(-1.0, 0.5, 1.0), Color::rgb(3.0, 2.0, 1.0), 2.5);
    let picture = shot(&flat_scene().with(light).with(wall()));
    for x in [-1.0, -0.3, 0.4, 1.0, 2.0] {
        assert_shows(at(&picture, x, 0.5), point_light(light, vec3(x, 0.5, 0.0)));
    }
    assert_eq!(at(&picture, 2.0, 0.5), [0, 0, 0, 255]);
}

#[test]
fn a_spot_fades_between_its_two_angles() {
    let light = Light::spot(Vec3::Z * 2.0, Vec3::NEG_Z, Color::gray(9.0), 20.0).with_cone(0.2, 0.6);
    let picture = shot(&flat_scene().with(light).with(wall()));
    for x in [0.0, 0.3, 0.8, 1.1, 1.5] {
        let cone = ((cos(atan2(x, 2.0)) - cos(0.6)) / (cos(0.2) - cos(0.6))).clamp(0.0, 1.0);
        assert_shows(at(&picture, x, 0.0), point_light(light, Vec3::X * x) * cone * cone);
    }
}

#[test]
fn every_pixel_gets_all_of_a_thousand_lights_that_reach_it() {
    let mut rng = Rng::new(4);
    let mut light = |_| {
        let pos = vec3(rng.range(-6.0..6.0), rng.range(-4.0..4.0), rng.range(0.2..1.0));
        Light::point(
            pos,
            Color::rgb(rng.next_f32(), rng.next_f32(), rng.next_f32()) * 0.1,
            rng.range(0.5..1.5),
        )
    };
    let lights: Vec<_> = (0..1000).map(&mut light).collect();
    let (camera, size) = (Camera::look_at(vec3(1.0, -2.0, 5.0), Vec3::ZERO), vec2(96.0, 54.0));
    for camera in [camera, camera.with_orthographic(6.0)] {
        let scene = Scene::new(camera).with_tone_map(ToneMap::None).with_all(lights.clone());
        let picture = render(&scene.with(wall().with_scale(Vec3::splat(60.0))), 96, 54).unwrap();
        for (x, y) in (0..96).step_by(5).flat_map(|x| (0..54).step_by(5).map(move |y| (x, y))) {
            let ray = camera.ray(vec2(x as f32, y as f32) + 0.5, size);
            let point = ray.at(-ray.origin.z / ray.dir.z);
            // The slight gloss of matte is worked out for an eye along +z, hence the tolerance.
            assert_within(
                picture.pixel(x, y),
                lights.iter().map(|light| point_light(*light, point)).sum(),
                3.0,
            );
        }
    }
}

#[test]
fn normals_stay_true_under_uneven_scale_and_shear() {
    let lit = |draw: Draw| {
        flat_scene().with(Light::directional(Vec3::NEG_Z, Color::gray(3.0))).with(draw)
    };
    // Doubling lengths along (1, 0, 1) takes the wall's x axis to (1.5, 0, 0.5).
    let sheared = Draw::new(1, Mesh::QUAD)
        .with_scale(vec3(1.0, 1.0, 2.0))
        .with_scale_rot(Quat::from_rotation_y(PI / 4.0));
    assert_shows(
        middle(&lit(sheared)),
        gltf_brdf(Vec3::ONE, 0.0, 1.0, vec3(-0.5, 0.0, 1.5).normalize(), Vec3::Z) * 3.0,
    );
}

#[test]
fn a_mirrored_draw_is_not_inside_out() {
    let ball = |x: f32| {
        let light = Light::directional(vec3(-1.0, -1.0, -1.0), Color::gray(3.0));
        shot(
            &flat_scene()
                .with(light)
                .with(Draw::new(1, Mesh::SPHERE).with_scale(vec3(x, 3.0, 3.0))),
        )
    };
    let (plain, mirrored) = (ball(3.0), ball(-3.0));
    for (x, y) in [(0.0, 0.0), (1.0, 0.5), (-0.8, 0.2)] {
        assert!(
            at(&plain, x, y)[0] > 50 && at(&plain, x, y)[0].abs_diff(at(&mirrored, x, y)[0]) <= 2
        );
    }
}

#[test]
fn the_fallback_is_a_magenta_cube_whatever_the_tint() {
    let missing = |tint| {
        shot(
            &flat_scene()
                .with(Light::ambient(Color::WHITE))
                .with(Draw::new(1, Mesh::named("no.glb")).with_tint(tint)),
        )
    };
    assert_eq!(missing(Color::rgba(0.0, 1.0, 0.0, 0.5)), missing(Color::WHITE));
    let picture = missing(Color::WHITE);
    assert_eq!(
        [at(&picture, 0.4, 0.4), at(&picture, 0.6, 0.0)],
        [[255, 0, 255, 255], [0, 0, 0, 255]]
    );
}

#[test]
fn built_in_meshes_are_centred_white_and_of_unit_size() {
    let circle = PI / 4.0;
    let front = Quat::IDENTITY;
    for (mesh, rot, area) in [
        (Mesh::CUBE, front, 1.0),
        (Mesh::QUAD, front, 1.0),
        (Mesh::PLANE, Quat::from_rotation_x(PI / 2.0), 1.0),
        (Mesh::SPHERE, front, circle),
        (Mesh::CYLINDER, front, 1.0),
        (Mesh::CYLINDER, Quat::from_rotation_x(PI / 2.0), circle),
        (Mesh::CONE, front, 0.5),
        (Mesh::CAPSULE, front, 0.25 + circle / 4.0),
    ] {
        let scene =
            Scene::new(Camera::default().with_orthographic(2.0)).with_tone_map(ToneMap::None);
        let picture = render(
            &scene.with(Light::ambient(Color::WHITE)).with(Draw::new(1, mesh).with_rot(rot)),
            200,
            200,
        )
        .unwrap();
        let covered =
            picture.pixels().iter().filter(|pixel| pixel[0] > 160).count() as f32 / 10_000.0;
        assert!(
            (covered - area).abs() < 0.02 && picture.pixel(100, 100) == [255; 4],
            "{mesh:?} covers {covered}"
        );
    }
}

#[test]
fn msaa_smooths_edges_unless_the_scene_turns_it_off() {
    let grays = |msaa| {
        let draw =
            Draw::default().with_rot(Quat::from_rotation_z(0.3)).with_scale(Vec3::splat(2.0));
        let scene = flat_scene()
            .with_window(WindowSettings::default().with_msaa(msaa))
            .with(Light::ambient(Color::WHITE));
        shot(&scene.with(draw)).pixels().iter().filter(|pixel| (1..255).contains(&pixel[0])).count()
    };
    assert!(grays(1) == 0 && grays(4) > 40);
}

#[test]
fn a_picture_without_size_is_an_error() {
    assert_eq!(render(&flat_scene(), 0, 10).unwrap_err().kind(), kineo::ErrorKind::Gpu);
}

#[test]
fn a_light_from_a_gltf_file_fades_as_that_format_says_by_every_route() {
    let folder = tempfile::tempdir().unwrap();
    for (kind, distance) in [("point", 7.0), ("point", 9.0), ("spot", 5.0)] {
        let light = json!({"type": kind, "intensity": 100, "range": 10, "spot": {}});
        let node = json!({
            "translation": [0, 0, distance], "extensions": {"KHR_lights_punctual": {"light": 0}},
        });
        let rest = json!({
            "materials": [{}], "nodes": [node], "extensionsUsed": ["KHR_lights_punctual"],
            "extensions": {"KHR_lights_punctual": {"lights": [light]}},
        });
        write_gltf(folder.path(), "lamp.gltf", &[vec![square(Vec3::ZERO, 1.0, 1.0)]], rest);
        let run = stills::open(folder.path(), ["lamp.gltf"]);
        let model = run.model().manifest.mesh("lamp.gltf").unwrap();
        let graph = Graph::from_manifest(&run.model().manifest, "lamp.gltf").unwrap();
        let converted = Graph::from_json(&graph.to_json().unwrap()).unwrap();
        let window = 1.0 - kineo::math::pow(distance / 10.0, 4.0);
        for scene in [
            flat_scene().with(model.level(|_| true)),
            flat_scene().with_all(graph.nodes()),
            flat_scene().with_all(converted.nodes()),
        ] {
            let expected = matte(Vec3::Z) * 100.0 * window / (distance * distance);
            assert_shows(middle(&scene.with(wall())), expected);
        }
    }
}
