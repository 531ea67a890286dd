use kineo::prelude::*;

use crate::pictures::stills;
use crate::pixels::*;

fn shaded(name: &str) -> Material {
    Material::default().with_shader(Shader::named(name))
}

#[test]
fn a_surface_function_gets_each_field_of_the_contract_and_may_use_any_names() {
    let source = "
        const PI = 3.0;
        fn lit(view: Point) -> vec3f {
            let fields = array(view.position, view.local, view.origin, vec3f(view.uv, view.time), view.normal * view.to_eye, view.params[3].xyz);
            return fields[u32(view.params[0].x)] * PI / 3.0;
        }
        fn surface(point: Point, base: Surface) -> Surface {
            var changed = base;
            changed.emissive = lit(point);
            return changed;
        }";
    let mut run = stills::made([Asset::shader("probe", source)]);
    let expected = [
        vec3(0.9, 0.4, 0.1),
        vec3(0.2, 0.1, 0.0),
        vec3(0.5, 0.2, 0.1),
        vec3(0.7, 0.4, 4.0 / 12.0),
        Vec3::Z,
        vec3(0.3, 0.2, 0.1),
    ];
    for (field, expected) in expected.into_iter().enumerate() {
        let params = [
            vec4(field as f32, 0.0, 0.0, 0.0),
            Default::default(),
            Default::default(),
            vec4(0.3, 0.2, 0.1, 0.0),
        ];
        let draw = Draw::new(Id::NONE, Mesh::QUAD)
            .with_scale(Vec3::splat(2.0))
            .with_material(shaded("probe").with_params(params));
        let scene = flat_scene()
            .with_time_scale(10.0)
            .with(Group::new(Id::NONE).with_pos(vec3(0.5, 0.2, 0.1)).with(draw));
        assert_shows(at(&stills::picture(&mut run, &scene, SIDE), 0.9, 0.4), expected);
    }
    assert_eq!(run.warnings(), []);
}

#[test]
fn derivatives_are_right_along_the_edges_of_triangles() {
    let source = "fn surface(point: Point, base: Surface) -> Surface {
        var changed = base;
        changed.emissive = fwidth(point.local * point.params[0].x + point.origin);
        return changed;
    }";
    let mut run = stills::made([Asset::shader("slope", source)]);
    let material = shaded("slope").with_params([vec4(30.0, 0.0, 0.0, 0.0)]);
    let scene = flat_scene().with(wall().with_pos(Vec3::splat(0.33)).with_material(material));
    let picture = stills::picture(&mut run, &scene, SIDE);
    for pixel in picture.pixels() {
        // A pixel is a hundredth of the wall.
        assert_shows(*pixel, vec3(0.3, 0.3, 0.0));
    }
}

#[test]
fn displaced_vertices_are_drawn_culled_and_shadowed_where_they_end_up() {
    let mut run = stills::made([Asset::shader(
        "shift",
        "fn displace(point: Point) -> vec3f { return point.params[0].xyz; }",
    )]);
    let material =
        shaded("shift").with_params([vec4(-50.0, 0.0, 0.0, 0.0)]).with_displacement(50.0);
    let card = Draw::new(1, Mesh::QUAD)
        .with_pos(vec3(49.0, 0.0, 1.0))
        .with_tint(Color::rgb(1.0, 0.0, 0.0))
        .with_material(material);
    for occlusion in [false, true, true] {
        let scene = flat_scene()
            .with(Light::sun(vec3(2.0, 0.0, -1.0), Color::gray(3.0)))
            .with(wall())
            .with(card.clone());
        let picture = stills::picture(
            &mut run,
            &scene.with_quality(Quality::default().with_occlusion(occlusion)),
            SIDE,
        );
        let [card, lit, shadow] = [-1.0, 0.0, 1.0].map(|x| at(&picture, x, 0.0));
        assert!(
            card[0] > 150 && card[1] < 40 && lit[1] > 150 && shadow[1] == 0,
            "{card:?} {lit:?} {shadow:?}"
        );
    }
}

#[test]
fn a_wgsl_error_names_the_file_and_line_and_the_fallback_draws() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("wave.wgsl"), "\u{feff}// kineo 1\r\nfn displace(point: Point) -> vec3f {\r\n    return pint.normal;\r\n}\r\n").unwrap();
    let mut run = stills::open(folder.path(), ["wave.wgsl"]);
    let error = run.model().manifest.error("wave.wgsl").unwrap().to_string();
    assert!(
        error.starts_with("wave.wgsl: line 3, column 12: ") && error.contains("pint"),
        "{error}"
    );
    for name in ["wave.wgsl", "absent.wgsl"] {
        let picture =
            stills::picture(&mut run, &flat_scene().with(wall().with_material(shaded(name))), SIDE);
        assert_eq!(at(&picture, 0.0, 0.0), [255, 0, 255, 255]);
    }
    assert_eq!(
        run.warnings().iter().map(|warning| warning.code()).collect::<Vec<_>>(),
        ["asset-failed", "unknown-shader"]
    );
}

#[test]
fn a_shader_that_breaks_the_engines_side_warns_and_the_fallback_draws() {
    let source =
        "fn saturate() {} fn surface(point: Point, base: Surface) -> Surface { return base; }";
    let mut run = stills::made([Asset::shader("rude", source)]);
    let picture =
        stills::picture(&mut run, &flat_scene().with(wall().with_material(shaded("rude"))), SIDE);
    assert_eq!(
        (at(&picture, 0.0, 0.0), run.warnings()[0].code()),
        ([255, 0, 255, 255], "shader-refused")
    );
}
