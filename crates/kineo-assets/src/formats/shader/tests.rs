//! What the checker accepts, and what it says of the rest.

use super::*;

const OPENING: &str = "fn surface(point: Point, base: Surface) -> Surface {";

fn effect(color: &str) -> String {
    format!("// kineo 2\nfn effect(pixel: Pixel) -> vec3f {{ return {color}; }}")
}

#[test]
fn any_one_function_is_enough() {
    let kinds = |text: &str| {
        let shader = check("a", text).unwrap();
        (shader.is_material, shader.displaces, shader.is_effect)
    };
    assert_eq!(kinds(&format!("// kineo 1\n{OPENING} return base; }}")), (true, false, false));
    assert_eq!(kinds("fn displace(p: Point) -> vec3f { return p.normal; }"), (true, true, false));
    assert_eq!(kinds(&effect("pixel.color")), (false, false, true));
}

#[test]
fn the_names_of_version_2_are_free_in_version_1() {
    let text = format!(
        "struct Pixel {{ a: f32 }} var<private> kineo_color: f32; fn effect() {{}}
        fn scene_color() -> f32 {{ effect(); return kineo_color; }}
        {OPENING} let texture_0 = Pixel(scene_color()); return base; }}"
    );
    let shader = check("a", &text).unwrap();
    assert!(!shader.is_effect && shader.material_inputs == ShaderInputs::default());
}

#[test]
fn only_what_a_function_reaches_counts_as_read() {
    let text = effect("helper() + scene_normal(pixel.uv)")
        + "\nfn helper() -> vec3f { return textureSample(data_1, clamp_sampler, vec2f()).rgb; }
        fn spare() -> vec4f { return textureLoad(texture_3, vec2u(), 0); }"
        + &format!(
            "{OPENING} _ = textureDimensions(texture_2); _ = scene_color(point.uv); return base; }}"
        );
    let shader = check("a", &text).unwrap();
    let of_effect = ShaderInputs { bindings: 1 << 5 | 1 << 9, color: false, depth: true };
    assert_eq!(shader.effect_inputs, of_effect);
    assert_eq!(
        shader.material_inputs,
        ShaderInputs { bindings: 1 << 2, color: true, depth: false }
    );
}

#[test]
fn a_shader_that_lacks_only_its_version_is_told_so() {
    let cause = check("a", effect("pixel.color").split_once('\n').unwrap().1).unwrap_err().cause;
    assert!(cause.ends_with("`Pixel`; make `// kineo 2` the shader's first line"), "{cause}");
}

#[test]
fn an_error_names_its_line_and_cause() {
    let five = ["texture_0", "texture_1", "texture_2", "texture_3", "data_0"]
        .map(|name| format!("textureLoad({name}, vec2u(), 0).rgb"));
    for (text, expected) in [
        (
            format!("\n{OPENING}\n    return bass;\n}}"),
            "line 3, column 12: no definition in scope for identifier: `bass`",
        ),
        (
            format!("{OPENING}\r\n    let a = 1\r\n    return base;\r\n}}"),
            "line 3, column 5: expected `;`",
        ),
        (format!("{OPENING}\n    return view.eye;\n}}"), "line 2, column 12: no definition"),
        (format!("{OPENING}\n    return point.uv;\n}}"), "line 2"),
        (format!("{OPENING}\n    return base;\n"), "line 2"),
        (
            "\n\nfn surface(a: f32) -> f32 { return a; }".into(),
            "line 3, column 1: the function must be `fn surface(",
        ),
        (
            "fn displace(p: Point) -> vec3f { return dpdx(p.normal); }".into(),
            "line 1, column 1: the function must be `fn displace(",
        ),
        (
            "@group(0) @binding(0) var<uniform> a: f32;".into(),
            "line 1, column 23: a shader has no bindings",
        ),
        (
            format!("{OPENING} return base; }}\nfn displase() {{}}"),
            "line 2, column 1: nothing calls",
        ),
        ("fn other() {}".into(), "line 1: expected `fn surface("),
        ("// kineo 3\n".into(), "line 1: it is written for version 3"),
        ("\n  // kineo 3\n".into(), "line 2: it is written for version 3"),
        (effect("texture_4"), "line 2, column 43: no definition"),
        (effect(&five.join(" + ")), "line 2, column 1: a shader may read 4 textures at most"),
        (effect("pixel.color") + "\nfn scene_color() {}", "line 3, column 4: redefinition"),
        (
            "// kineo 2\nfn displace(p: Point) -> vec3f { return scene_color(p.uv); }".into(),
            "line 2, column 1: `displace` cannot read the scene",
        ),
        (
            format!("// kineo 2\n{OPENING} _ = scene_normal(point.uv); return base; }}"),
            "line 2, column 1: only `effect` may",
        ),
    ] {
        let cause = check("a", &text).unwrap_err().cause;
        assert!(cause.starts_with(expected), "{cause}");
    }
}
