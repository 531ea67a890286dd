use super::*;
use crate::pixels::*;

fn surface(name: &str, color: &str) -> Asset {
    let source = format!(
        "// kineo 2
        fn surface(point: Point, base: Surface) -> Surface {{
            let uv = screen_uv(point.position);
            var out = base;
            out.color = {color};
            return out;
        }}"
    );
    Asset::shader(name, &source)
}

fn shaded(name: &str) -> Material {
    unlit().with_shader(Shader::named(name))
}

#[test]
fn meshes_and_sprites_each_read_their_own_images_as_colours_and_as_data() {
    let dot = |name, byte| Asset::image(name, ImageData::new(1, 1, vec![[byte; 4]]));
    let read = "vec3f(textureSample(texture_0, repeat_sampler, uv).r, textureLoad(data_0, vec2u(), 0).r, textureSample(texture_3, nearest_sampler, uv).r)";
    let run = &mut stills::made([surface("read", read), dot("dark", 51), dot("light", 204)]);
    let material = |name| shaded("read").with_shader_textures([Image::named(name)]);
    let sprite = |x, name| {
        Sprite::rectangle(Id::NONE, Vec2::ONE).with_pos(vec2(x, -1.0)).with_material(material(name))
    };
    let draw = |x, name| card(vec3(x, 1.0, 0.0), Color::WHITE).with_material(material(name));
    let scene = flat_scene()
        .with_all([draw(-1.0, "dark"), draw(1.0, "light")])
        .with_all([sprite(-1.0, "dark"), sprite(1.0, "light")]);
    let picture = picture(run, &scene);
    for (x, byte, y) in [(-1.0, 51, 1.0), (1.0, 204, 1.0), (-1.0, 51, -1.0), (1.0, 204, -1.0)] {
        assert_shows(at(&picture, x, y), vec3(linear(byte), f32::from(byte) / 255.0, 1.0));
    }
}

#[test]
fn water_shows_what_is_under_it_by_its_depth_and_casts_no_shadow() {
    let water = "scene_color(uv) * exp(view_depth(point.position) - scene_depth(uv))";
    let run = &mut stills::made([surface("water", water)]);
    let sheet = wall().with_pos(Vec3::Z).with_material(shaded("water"));
    let sunlit = Draw::new(1, Mesh::QUAD).with_pos(vec3(1.0, 1.0, 0.5));
    let ball = Draw::new(2, Mesh::SPHERE).with_material(unlit().with_double_sided(true));
    let scene = flat_scene()
        .with(Light::sun(Vec3::NEG_Z, Color::gray(3.0)))
        .with(Shared::new([sheet]))
        .with_all([sunlit, card(vec3(-1.0, 1.0, -1.0), Color::gray(4.0))])
        .with(card(vec3(-1.0, -1.0, 2.0), Color::gray(0.3)))
        .with(ball.with_pos(vec3(1.0, -1.0, 2.0)).with_tint(Color::WHITE.with_alpha(0.5)));
    for (samples, occlusion) in [(1, false), (4, false), (4, true)] {
        let scene =
            with_msaa(&scene, samples).with_quality(Quality::default().with_occlusion(occlusion));
        let picture = picture(run, &scene);
        assert_shows(at(&picture, 1.0, 1.0), matte(Vec3::Z) * 3.0 * kineo::math::exp(-0.5));
        assert_shows(at(&picture, -1.0, 1.0), Vec3::splat(4.0 * kineo::math::exp(-2.0)));
        assert_shows(at(&picture, -1.0, -1.0), Vec3::splat(0.3));
        assert_shows(at(&picture, 1.0, -1.0), Vec3::splat(0.5));
    }
}

#[test]
fn a_sprite_reads_what_is_drawn_under_it() {
    let run = &mut stills::made([
        surface("mirror", "scene_color(vec2f(uv.x, 1.0 - uv.y)) * 0.5"),
        Asset::target("map", SIDE, SIDE),
    ]);
    let square = |x, y| Sprite::rectangle(Id::NONE, Vec2::splat(8.0)).with_pos(vec2(x, y));
    let mirror = |x, y| square(x, y).with_material(shaded("mirror")).with_camera_layers(1);
    let sprites =
        [square(10.0, 10.0), mirror(10.0, -10.0), square(-10.0, 10.0), mirror(10.0, 10.0)];
    let camera = Camera::from(Camera2d::default());
    let direct = Scene::new(camera).with_all(sprites.clone());
    let shown = Sprite::new(Id::NONE, Image::named("map")).with_camera_layers(2);
    let by_image = Scene::new(camera.with_mask(2))
        .with_extra_camera(camera.with_mask(1).with_image(Image::named("map")))
        .with_all(sprites)
        .with(shown);
    for scene in [direct, by_image] {
        let picture = picture(run, &scene);
        for (x, y, light) in
            [(1.0, -1.0, 0.5), (-1.0, 1.0, 1.0), (1.0, 1.0, 0.25), (-1.0, -1.0, 0.0)]
        {
            assert_shows(at(&picture, x, y), Vec3::splat(light));
        }
    }
}
