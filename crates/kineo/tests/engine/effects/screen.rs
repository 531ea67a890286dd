use super::*;
use crate::pixels::*;

fn effect(name: &str, color: &str) -> Asset {
    Asset::shader(
        name,
        &format!("// kineo 2\nfn effect(pixel: Pixel) -> vec3f {{ return {color}; }}"),
    )
}

fn named(name: &str) -> ScreenEffect {
    ScreenEffect::new(Shader::named(name))
}

#[test]
fn effects_run_in_order_over_sprites_with_their_params_and_images() {
    let image = Asset::image("dot", ImageData::new(1, 1, vec![[51, 102, 204, 255]]));
    let run = &mut stills::made([
        effect("add", "pixel.color + pixel.params[1].xyz"),
        effect("tint", "pixel.color * textureSample(data_1, clamp_sampler, pixel.uv).rgb"),
        effect("flip", "scene_color(vec2f(1.0 - pixel.uv.x, pixel.uv.y))"),
        image,
    ]);
    let add = named("add").with_params([vec4(9.0, 9.0, 9.0, 9.0), vec4(0.5, 0.25, 0.0, 0.0)]);
    let tint = named("tint").with_shader_textures([Image::WHITE, Image::named("dot")]);
    let square = Sprite::rectangle(1, Vec2::splat(10.0)).with_pos(vec2(10.0, 0.0));
    let scene = Scene::new(Camera2d::default()).with(square);
    let scene = [add, tint, named("flip"), add].into_iter().fold(scene, Scene::with_effect);
    let picture = picture(run, &scene);
    let (add, tint) = (vec3(0.5, 0.25, 0.0), vec3(0.2, 0.4, 0.8));
    assert_shows(at(&picture, -1.0, 0.0), (Vec3::ONE + add) * tint + add);
    assert_shows(at(&picture, 1.0, 0.0), add * tint + add);
}

#[test]
fn an_effect_sees_its_own_pane_alone() {
    let run = &mut stills::made([effect(
        "own",
        "vec3f(pixel.uv.x, pixel.size.x / 100.0, scene_color(vec2f(-3.0, 0.5)).b)",
    )]);
    let half = |left, mask| {
        Camera::default().with_viewport(vec2(left, 0.0), vec2(0.5, 1.0)).with_mask(mask)
    };
    let white = card(Vec3::ZERO, Color::WHITE).with_scale(Vec3::splat(99.0));
    let scene = Scene::new(half(0.0, 1)).with_extra_camera(half(0.5, 2)).with(white);
    let picture =
        stills::picture(run, &scene.with_tone_map(ToneMap::None).with_effect(named("own")), 40);
    assert_shows(picture.pixel(4, 9), vec3(4.5 / 20.0, 0.2, 1.0));
    assert_shows(picture.pixel(24, 9), vec3(4.5 / 20.0, 0.2, 0.0));
}

#[test]
fn an_effect_reads_the_depth_position_and_normal_of_the_world_and_of_an_overlay() {
    let run = &mut stills::made([
        effect("depth", "vec3f(scene_depth(pixel.uv) / 10.0)"),
        effect("position", "scene_position(pixel.uv) / 4.0 + 0.5"),
        effect("normal", "scene_normal(pixel.uv)"),
        effect("back", "vec3f(screen_uv(scene_position(pixel.uv)), view_depth(vec3f()) / 10.0)"),
    ]);
    let (size, normal) = (Vec2::splat(SIDE as f32), vec3(0.6, 0.0, 0.8));
    let slanted =
        card(vec3(1.0, 1.0, 0.0), Color::WHITE).with_rot(Quat::from_rotation_arc(Vec3::Z, normal));
    let held = card(vec3(-1.0, -1.0, -2.0), Color::WHITE).with_camera_layers(2);
    for camera in [Camera::default(), Camera::default().with_far(20.0), flat_scene().camera] {
        let scene = Scene::new(camera).with_extra_camera(camera.with_overlay(2));
        let scene = scene.with_all([slanted.clone(), held.clone()]);
        let [depth, position, normals, back] = ["depth", "position", "normal", "back"]
            .map(|name| picture(run, &scene.clone().with_effect(named(name))));
        for (center, normal) in [(slanted.pos, normal), (held.pos, Vec3::Z)] {
            let pixel = camera.to_screen(center, size).unwrap().floor();
            let (ray, [x, y]) = (camera.ray(pixel + 0.5, size), pixel.as_uvec2().to_array());
            let point = ray.at((center - ray.origin).dot(normal) / ray.dir.dot(normal));
            assert_shows(depth.pixel(x, y), Vec3::splat((5.0 - point.z) / 10.0));
            assert_shows(position.pixel(x, y), point / 4.0 + 0.5);
            assert_within(normals.pixel(x, y), normal, 4.0);
            assert_shows(back.pixel(x, y), ((pixel + 0.5) / size).extend(0.5));
        }
        assert_eq!([depth.pixel(0, 0), normals.pixel(0, 0)], [[255; 4], [0, 0, 0, 255]]);
    }
}

#[test]
fn a_shader_in_the_wrong_place_is_told_so_and_changes_nothing() {
    let surface =
        Asset::shader("surface", "fn displace(point: Point) -> vec3f { return vec3f(); }");
    let run = &mut stills::made([effect("effect", "vec3f()"), surface]);
    let draw =
        card(Vec3::ZERO, Color::WHITE).with_material(unlit().with_shader(Shader::named("effect")));
    let picture =
        stills::picture(run, &flat_scene().with(draw).with_effect(named("surface")), SIDE);
    assert_shows(at(&picture, 0.0, 0.0), Vec3::ONE);
    assert_eq!(run.warnings().iter().map(|it| it.code()).collect::<Vec<_>>(), ["shader-kind"; 2]);
}

#[test]
fn a_stored_shader_of_version_2_draws_as_it_did() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let run = &mut stills::open(&folder, ["shader-2.wgsl"]);
    let pane = card(Vec3::Z, Color::WHITE)
        .with_material(unlit().with_shader(Shader::named("shader-2.wgsl")));
    let scene = flat_scene().with_all([card(Vec3::NEG_Z, Color::gray(0.8)), pane]);
    let picture = picture(run, &scene.with_effect(named("shader-2.wgsl")));
    assert_shows(at(&picture, 0.0, 0.0), vec3(0.4, 0.25, 0.75));
}
