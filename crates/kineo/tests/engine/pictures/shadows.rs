use kineo::prelude::*;
use kineo::testing::{Picture, render};

use crate::pictures::stills;
use crate::pixels::*;

fn floor() -> Draw {
    Draw::new(Id::NONE, Mesh::PLANE).with_scale(Vec3::splat(40.0))
}

fn from_above(height: f32) -> Scene {
    let camera =
        Camera::look_at(Vec3::Y * 0.5, Vec3::ZERO).with_up(Vec3::NEG_Z).with_orthographic(height);
    Scene::new(camera)
        .with_tone_map(ToneMap::None)
        .with_quality(Quality::default().with_shadow_map_size(1024))
}

/// The same Scene with its Lights' shadows off.
fn unshadowed(scene: &Scene) -> Scene {
    let mut scene = scene.clone();
    scene.quality = scene
        .quality
        .with_pass(kineo::Pass::Depth, false)
        .with_pass(kineo::Pass::DepthParaboloid, false);
    scene
}

fn differing(a: &Picture, b: &Picture, tolerance: u8) -> usize {
    a.pixels().iter().zip(b.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > tolerance).count()
}

fn lamps(pos: Vec3, color: Color) -> [Light; 4] {
    let spot = Light::spot(pos, -pos, color, 30.0);
    let point = Light::point(pos, color, 30.0);
    [spot.with_cone(0.8, 0.9), spot.with_cone(1.4, 1.5), point, point.with_paraboloid(true)]
        .map(|light| light.with_shadow(true))
}

#[test]
fn each_kind_of_light_casts_a_shadow_where_geometry_says() {
    // Above the camera, so the card is out of its view. From (0, 4, 0) its shadow is twice its size.
    let card =
        Draw::new(1, Mesh::SPHERE).with_pos(vec3(0.25, 2.0, 0.0)).with_scale(vec3(1.0, 0.01, 1.0));
    let sun = (Light::sun(vec3(-0.25, -1.0, 0.0), Color::gray(2.0)), -0.25, 0.5);
    for (light, center, radius) in lamps(Vec3::Y * 4.0, Color::gray(30.0))
        .map(|lamp| (lamp, 0.5, 1.0))
        .into_iter()
        .chain([sun])
    {
        let scene = from_above(SIDE as f32 / 10.0).with(light).with(floor()).with(card.clone());
        let (shadowed, plain) = (shot(&scene), shot(&unshadowed(&scene)));
        for (x, y) in
            (-20..=20).flat_map(|x| (-20..=20).map(move |y| (x as f32 / 10.0, y as f32 / 10.0)))
        {
            let outside = vec2(x - center, y).length() - radius;
            assert!(outside > -0.15 || at(&shadowed, x, y)[0] == 0, "{light:?} lights {x}, {y}");
            assert!(
                outside < 0.15
                    || (at(&shadowed, x, y) == at(&plain, x, y) && at(&plain, x, y)[0] > 99),
                "{light:?} darkens {x}, {y}"
            );
        }
    }
}

#[test]
fn a_surface_does_not_shadow_itself_at_any_angle_or_distance() {
    for slope in [0.05, 0.3, 1.0, 10.0] {
        let to_light = vec3(0.8, slope, 0.6).normalize();
        let sun = Light::sun(-to_light, Color::gray(2.0 / to_light.y));
        for light in lamps(to_light * 5.0, Color::gray(60.0 / to_light.y)).into_iter().chain([sun])
        {
            let scene = Scene::new(Camera::look_at(vec3(1.0, 1.5, 4.0), Vec3::ZERO))
                .with(light)
                .with(floor().with_scale(Vec3::splat(600.0)));
            let [shadowed, plain] =
                [&scene, &unshadowed(&scene)].map(|scene| render(scene, 160, 90).unwrap());
            assert_eq!(differing(&shadowed, &plain, 2), 0, "{light:?}");
        }
    }
}

#[test]
fn a_surface_is_not_shadowed_by_its_own_finer_level_of_detail() {
    for light in lamps(vec3(0.3, 0.4, 2.0), Color::gray(4.0)) {
        for distance in [3.0, 12.0, 30.0] {
            let scene = Scene::new(Camera::look_at(Vec3::Z * distance, Vec3::ZERO))
                .with(light)
                .with(Draw::new(1, Mesh::SPHERE));
            let [shadowed, plain] =
                [&scene, &unshadowed(&scene)].map(|scene| render(scene, 300, 300).unwrap());
            let lit = |at: &usize| plain.pixels()[*at][0] > 100;
            assert!(
                (0..90_000)
                    .filter(lit)
                    .all(|at| plain.pixels()[at][0] - shadowed.pixels()[at][0] < 4),
                "{light:?} at {distance}"
            );
        }
    }
}

#[test]
fn a_shadow_starts_at_its_casters_foot() {
    let post =
        Draw::new(1, Mesh::CUBE).with_pos(vec3(-0.01, 0.2, 0.0)).with_scale(vec3(0.02, 0.4, 1.0));
    let sun = Light::sun(vec3(1.0, -1.0, 0.0), Color::gray(3.0));
    for light in lamps(vec3(-2.0, 2.0, 0.0), Color::gray(30.0))
        .into_iter()
        .filter(|lamp| !lamp.paraboloid())
        .chain([sun])
    {
        let picture =
            render(&from_above(2.0).with(light).with(floor()).with(post.clone()), 200, 200)
                .unwrap();
        // Under 1% of the light, in the very first pixel.
        assert!(
            [100, 101, 110].iter().all(|x| f32::from(picture.pixel(*x, 100)[0]) < srgb(0.01)),
            "{light:?}"
        );
        assert!(picture.pixel(95, 100)[0] > 100 && picture.pixel(160, 100)[0] > 100);
    }
}

#[test]
fn every_draw_is_within_the_suns_reach_unless_the_scene_sets_a_distance() {
    for distance in [3.0, 80.0, 5000.0] {
        let ground =
            floor().with_pos(vec3(0.0, -0.2, -1.0) * distance).with_scale(Vec3::splat(distance));
        let roof = floor()
            .with_pos(vec3(0.0, 9.0, -1.0) * distance)
            .with_scale(Vec3::splat(distance * 0.3));
        let scene = Scene::new(Camera::look_at(Vec3::ZERO, ground.pos))
            .with(Light::sun(Vec3::NEG_Y, Color::gray(3.0)))
            .with_all([ground, roof]);
        let near_only =
            scene.clone().with_quality(Quality::default().with_shadow_distance(distance / 2.0));
        assert!(middle(&scene)[0] == 0 && middle(&near_only)[0] > 200, "at {distance}");
    }
}

#[test]
fn the_suns_shadow_does_not_shimmer_as_the_camera_moves() {
    // A pixel is 0.01 wide, and a texel about 0.02: edges that followed the camera would show.
    let blade =
        Draw::new(1, Mesh::CUBE).with_pos(Vec3::Y * 2.0).with_rot(Quat::from_rotation_y(0.4));
    let shifted = |pixels: u32| {
        let target = Vec3::X * pixels as f32 * 0.01;
        let camera =
            Camera::follow(target, Vec3::Y * 0.5).with_up(Vec3::NEG_Z).with_orthographic(2.0);
        let scene = Scene::new(camera).with_quality(Quality::default().with_shadow_map_size(256));
        let picture = render(
            &scene
                .with(Light::sun(vec3(0.1, -1.0, 0.05), Color::gray(2.0)))
                .with(floor())
                .with(blade.clone()),
            200,
            200,
        )
        .unwrap();
        (0..200)
            .flat_map(|y| (20..200).map(move |x| (x, y)))
            .map(|(x, y)| picture.pixel(x - pixels, y)[0])
            .collect::<Vec<_>>()
    };
    let first = shifted(0);
    assert!(first.iter().filter(|value| (20..180).contains(*value)).count() > 500);
    for pixels in [1, 3, 7, 19] {
        assert!(
            shifted(pixels).iter().zip(&first).all(|(a, b)| a.abs_diff(*b) <= 6),
            "after {pixels} pixels"
        );
    }
}

#[test]
fn paraboloid_and_cube_shadows_agree_on_finely_divided_casters() {
    let mut rng = Rng::new(6);
    let ball = |id| {
        let dir =
            vec3(rng.range(-1.0..1.0), rng.range(-1.0..1.0), rng.range(-1.0..0.0)).normalize();
        Draw::new(id, Mesh::SPHERE).with_pos(dir * 1.5 + Vec3::Z * 2.0).with_scale(Vec3::splat(0.4))
    };
    let balls: Vec<_> = (0..20).map(ball).collect();
    let scene = |paraboloid| {
        let light = Light::point(Vec3::Z * 2.0, Color::gray(20.0), 20.0)
            .with_shadow(true)
            .with_paraboloid(paraboloid);
        Scene::default().with(light).with(wall().with_shadow(false)).with_all(balls.clone())
    };
    let [cube, paraboloid, plain] = [scene(false), scene(true), unshadowed(&scene(false))]
        .map(|scene| render(&scene, 200, 200).unwrap());
    assert!(differing(&cube, &plain, 48) > 4000, "{}", differing(&cube, &plain, 48));
    assert!(differing(&cube, &paraboloid, 48) < 300, "{}", differing(&cube, &paraboloid, 48));
}

#[test]
fn cut_outs_cut_their_shadows_and_what_is_faded_casts_that_much() {
    let texels = (0..64).map(|at| [255, 255, 255, if at % 8 < 4 { 255 } else { 0 }]);
    let mut run = stills::made([Asset::image("half", ImageData::new(8, 8, texels.collect()))]);
    let roof = floor().with_pos(Vec3::Y * 2.0).with_scale(Vec3::splat(4.0));
    let cut = Material::default()
        .with_texture(Image::named("half"))
        .with_alpha_mode(AlphaMode::Mask(0.5));
    for (roof, left, right) in [
        (roof.clone().with_material(cut), 0.0, 1.0),
        (roof.clone().with_tint(Color::WHITE.with_alpha(0.75)), 0.25, 0.25),
        (roof.with_shadow(false), 1.0, 1.0),
    ] {
        let scene = from_above(SIDE as f32 / 10.0)
            .with(Light::sun(Vec3::NEG_Y, Color::WHITE))
            .with(floor())
            .with(roof);
        let picture = stills::picture(&mut run, &scene, SIDE);
        assert_shows(at(&picture, -1.0, 0.0), matte(Vec3::Z) * left);
        assert_shows(at(&picture, 1.0, 0.0), matte(Vec3::Z) * right);
    }
}

/// How many pixels the shadows of a figure and a post darken, on a ground whose top is at `at`.
fn shadow_area(camera: Camera, at: Vec3, ground: impl Into<Node>) -> f32 {
    let scene = Scene::new(camera)
        .with(Light::sun(vec3(1.0, -0.8, 0.2), Color::gray(3.0)))
        .with(Group::new(1).with_pos(at).with(ground.into()))
        .with(
            Draw::new(2, Mesh::CAPSULE)
                .with_pos(at + vec3(-2.0, 0.85, 0.0))
                .with_scale(Vec3::splat(1.7)),
        )
        .with(Draw::new(3, Mesh::CUBE).with_pos(at + Vec3::ONE).with_scale(vec3(0.12, 2.0, 0.12)));
    let [shadowed, plain] = [&scene, &unshadowed(&scene)].map(|it| render(it, 320, 180).unwrap());
    differing(&shadowed, &plain, 40) as f32
}

#[test]
fn a_shadow_keeps_its_area_on_a_vast_ground_and_far_from_the_origin() {
    let cameras: [fn(Vec3) -> Camera; 3] = [
        |at| Camera::follow(at, vec3(0.0, 4.0, 7.0)),
        |at| Camera::follow(at, vec3(0.0, 20.0, 35.0)).with_orthographic(9.0),
        |at| Camera::follow(at, vec3(600.0, 900.0, 600.0)).with_orthographic(9.0),
    ];
    let plane = |side: f32| floor().with_scale(Vec3::splat(side));
    let block = Draw::new(1, Mesh::CUBE).with_pos(Vec3::Y * -500.0).with_scale(Vec3::splat(1000.0));
    for (case, camera) in cameras.into_iter().enumerate() {
        let small = shadow_area(camera(Vec3::ZERO), Vec3::ZERO, plane(40.0));
        assert!(small > 150.0, "camera {case}: {small}");
        let grounds = [
            (Vec3::ZERO, Node::from(plane(1000.0))),
            (Vec3::ZERO, plane(10_000.0).into()),
            (Vec3::ZERO, plane(100_000.0).into()),
            (Vec3::ZERO, Shared::new([plane(10_000.0)]).into()),
            (Vec3::ZERO, block.clone().into()),
            (vec3(9000.0, 300.0, -7000.0), plane(10_000.0).into()),
            (vec3(60_000.0, 2000.0, 80_000.0), plane(40.0).into()),
        ];
        let shares = grounds.map(|(at, ground)| shadow_area(camera(at), at, ground) / small);
        assert!(shares.iter().all(|it| (0.8..1.25).contains(it)), "camera {case}: {shares:?}");
    }
}
