//! Baked light and lightmaps.

use std::path::Path;

use super::*;
use crate::pixels::*;

/// A room of 4 × 4 × 4 around the origin. Its walls are at −x, +x, −y, +y, −z and +z.
fn room(thickness: f32, wall: impl Fn(usize, Draw) -> Option<Draw>) -> Shared {
    Shared::new((0..6).filter_map(|at| {
        let out = Vec3::AXES[at / 2] * [-1.0, 1.0][at % 2];
        let size = Vec3::splat(4.0 + 2.0 * thickness) - out.abs() * (4.0 + thickness);
        wall(
            at,
            Draw::new(Id::NONE, Mesh::CUBE)
                .with_pos(out * (2.0 + thickness / 2.0))
                .with_scale(size),
        )
    }))
}

fn inside(toward: Vec3) -> Scene {
    let camera = Camera::look_at(vec3(0.0, 0.0, 1e-3), toward).with_fov_y(1.9);
    Scene::new(camera).with_tone_map(ToneMap::None)
}

fn white_sky() -> Sky {
    Sky::gradient(Color::WHITE, Color::WHITE, Color::WHITE).with_light(1.0)
}

/// Bakes a Scene, and returns what then takes its pictures.
fn baked(level: &Scene) -> impl FnMut(Scene) -> Picture + use<> {
    let (folder, mut baker) = (tempfile::tempdir().unwrap(), stills::made([]));
    stills::show(&mut baker, level);
    baker.bake_light(folder.path().join("level.light")).unwrap();
    let (mut run, nodes) = (stills::open(folder.path(), ["level.light"]), level.nodes.clone());
    move |scene| {
        let scene =
            scene.with_all(nodes.clone()).with_baked_light(BakedLight::named("level.light"));
        picture(&mut run, &scene)
    }
}

fn brightest(picture: &Picture) -> u8 {
    let pixels = (0..SIDE * SIDE).map(|at| picture.pixel(at % SIDE, at / SIDE));
    pixels.flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).max().unwrap()
}

#[test]
fn no_sky_light_reaches_a_closed_room_however_thin_and_turned_its_walls() {
    let mirror = Material::default().with_metallic(1.0).with_roughness(0.1);
    let ball = Draw::new(1, Mesh::SPHERE).with_pos(vec3(0.8, -1.5, -1.2)).with_material(mirror);
    for (thickness, turn) in [(0.3, 0.0), (0.02, 0.0), (0.02, 0.6)] {
        let turned = Group::new(Id::NONE).with_rot(Quat::from_rotation_y(turn));
        let level = Scene::default().with(turned.with(room(thickness, |_, wall| Some(wall))));
        let mut shot = baked(&level);
        for toward in Vec3::AXES.into_iter().flat_map(|it| [it, -it]) {
            let picture = shot(inside(toward).with_sky(white_sky()).with(ball.clone()));
            assert_eq!(brightest(&picture), 0, "{thickness} {turn} {toward}");
        }
        let outside = Scene::new(Camera::look_at(vec3(0.0, 3.0, 8.0), Vec3::ZERO))
            .with_tone_map(ToneMap::None);
        assert_within(at(&shot(outside.with_sky(white_sky())), 0.0, 0.0), Vec3::ONE, 6.0);
    }
}

#[test]
fn a_black_room_without_a_roof_has_the_share_of_the_sky_that_its_middle_sees() {
    let level = room(0.1, |at, wall| (at != 3).then(|| wall.with_tint(Color::BLACK)));
    let mut shot = baked(&Scene::default().with(level));
    let patch = Draw::new(1, Mesh::PLANE).with_pos(Vec3::Y * -1.3);
    let picture = shot(inside(Vec3::NEG_Y).with_sky(white_sky()).with(patch));
    // The form factor of a square of side 4.2 from 3.1 below, since the light is read 0.3 cells up.
    let side = 2.0 / vec2(2.0, 3.1 + 0.15).length();
    let share = 4.0 * side * kineo::math::atan2(side, 1.0) / std::f32::consts::PI;
    assert_within(at(&picture, 0.0, 0.0), Vec3::splat(share), 8.0);
}

#[test]
fn a_red_wall_tints_the_floor_and_shows_in_a_mirror() {
    let paint = |at, wall: Draw| {
        wall.with_tint(if at == 0 { Color::rgb(0.9, 0.0, 0.0) } else { Color::gray(0.5) })
    };
    let level = Scene::default().with(room(0.1, |at, wall| Some(paint(at, wall))));
    let mut shot =
        baked(&level.with(Light::spot(Vec3::ZERO, Vec3::NEG_X, Color::gray(40.0), 50.0)));
    let floor = shot(inside(Vec3::NEG_Y));
    let [near, far] = [-1.2, 1.2].map(|x| at(&floor, x, 0.0));
    assert!(near[0] > 60 && near[0] > far[0] + 15 && near[1] == 0, "{near:?} {far:?}");

    let wall = at(&shot(inside(Vec3::NEG_X)), 0.0, 0.0);
    let mirror = Draw::new(1, Mesh::QUAD)
        .with_pos(Vec3::X)
        .with_rot(Quat::from_rotation_y(-90_f32.to_radians()));
    let mirror = mirror.with_material(Material::default().with_metallic(1.0).with_roughness(0.0));
    let mirrored = at(&shot(inside(Vec3::X).with_exposure(0.25).with(mirror)), 0.0, 0.0);
    assert!(wall[0] == 255 && mirrored[1] == 0);
    // The Spot gives 40 / 2² at the wall.
    assert_within(mirrored, Vec3::X * 0.25 * 10.0 * 0.9 / std::f32::consts::PI, 6.0);
}

#[test]
fn glowing_walls_give_the_sum_of_their_bounces() {
    let glow = Material::default().with_emissive(Color::gray(0.25));
    let walls = room(0.1, |_, wall| Some(wall.with_tint(Color::gray(0.5)).with_material(glow)));
    let mut shot = baked(&Scene::default().with(walls));
    let ball = Draw::new(1, Mesh::SPHERE).with_pos(Vec3::NEG_Z);
    // 0.25 + 0.125 + …
    assert_within(at(&shot(inside(Vec3::NEG_Z).with(ball)), 0.0, 0.0), Vec3::splat(0.5), 5.0);
}

#[test]
fn a_file_of_version_1_lights_its_room_and_a_missing_one_is_named() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let run = &mut stills::open(&fixtures, ["glow-1.light"]);
    let ball = inside(Vec3::NEG_Z).with(Draw::new(1, Mesh::SPHERE).with_pos(Vec3::NEG_Z));
    let lit = picture(run, &ball.clone().with_baked_light(BakedLight::named("glow-1.light")));
    assert_within(at(&lit, 0.0, 0.0), Vec3::splat(0.5), 5.0);
    stills::picture(run, &ball.with_baked_light(BakedLight::named("other.light")), SIDE);
    assert_eq!(run.warnings()[0].code(), "unknown-baked-light");
}

#[test]
fn a_lightmap_stands_for_the_diffuse_light_of_the_sky() {
    let run =
        &mut stills::made([Asset::image("map", ImageData::new(1, 1, vec![[255, 188, 0, 255]]))]);
    let mapped = wall().with_material(Material::default().with_lightmap(Image::named("map"), 0.5));
    let picture = picture(run, &flat_scene().with(mapped));
    assert_within(at(&picture, 0.0, 0.0), vec3(0.5, 0.5 * linear(188), 0.0), 4.0);
}
