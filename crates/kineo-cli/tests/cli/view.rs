//! `kineo view`, through its screenshots and its messages.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Output;

use image::RgbImage;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{corpus, kineo};

/// A square of side 2 that faces +z, under `node`. It is unlit and red, and its clip "squash"
/// halves its height in a second.
fn square(node: Value) -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [node, {"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0}]}],
        "materials": [{
            "pbrMetallicRoughness": {"baseColorFactor": [0.25, 0, 0, 1]},
            "extensions": {"KHR_materials_unlit": {}},
        }],
        "animations": [{
            "name": "squash",
            "samplers": [{"input": 1, "output": 2}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "scale"}}],
        }],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {
                "bufferView": 0, "byteOffset": 48, "componentType": 5126,
                "count": 2, "type": "SCALAR",
            },
            {"bufferView": 0, "byteOffset": 56, "componentType": 5126, "count": 2, "type": "VEC3"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 80}],
        "buffers": [{"uri": "square.bin", "byteLength": 80}],
    })
}

fn plain_square() -> Value {
    square(json!({"children": [1]}))
}

/// A folder with `gltf` as square.gltf.
fn folder_with(gltf: &Value) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let corners = [-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, -1.0, 1.0, 0.0, 1.0, 1.0, 0.0];
    let keys = [0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.5, 1.0];
    let bytes: Vec<u8> = corners.into_iter().chain(keys).flat_map(f32::to_le_bytes).collect();
    fs::write(folder.path().join("square.bin"), bytes).unwrap();
    fs::write(folder.path().join("square.gltf"), gltf.to_string()).unwrap();
    folder
}

fn view(folder: &Path, arguments: &[&str]) -> Output {
    let mut command = kineo(folder, &["view"]);
    command.args(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command.env_remove("WAYLAND_SOCKET").output().unwrap()
}

fn screenshot(folder: &Path, arguments: &[&str]) -> RgbImage {
    let out = tempfile::tempdir().unwrap();
    let file = out.path().join("view.png");
    let flags = ["--size", "200x100", "--screenshot", file.to_str().unwrap()];
    let output = view(folder, &[arguments, &flags].concat());
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !said.contains("warning["), "{said}");
    image::open(file).unwrap().into_rgb8()
}

fn from_the_front(gltf: &Value, flags: &[&str]) -> RgbImage {
    screenshot(folder_with(gltf).path(), &[&["square.gltf", "--from", "0,0"], flags].concat())
}

/// The left, top, right and bottom edges of what is not gray, as the sky is.
fn edges(picture: &RgbImage) -> [u32; 4] {
    let colored = picture.enumerate_pixels().filter(|(_, _, it)| it[0].abs_diff(it[2]) > 40);
    colored.fold([u32::MAX, u32::MAX, 0, 0], |[left, top, right, bottom], (x, y, _)| {
        [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
    })
}

#[test]
fn a_model_of_any_size_fills_nine_tenths_of_the_picture() {
    for size in [1e-3, 1.0, 1e4] {
        let place = [70.0 * size, -20.0 * size, 5.0 * size];
        let node = json!({"children": [1], "scale": [size, size, size], "translation": place});
        assert_eq!(edges(&from_the_front(&square(node), &[])), [55, 5, 145, 95], "at {size}");
    }
}

#[test]
fn a_screenshot_holds_the_models_colour_and_no_caption() {
    let picture = from_the_front(&plain_square(), &[]);
    assert_eq!(picture.dimensions(), (200, 100));
    // A linear 0.25 is 137 in sRGB, and the tone map leaves a pure hue that dark alone.
    assert_eq!(picture.get_pixel(100, 50).0, [137, 0, 0]);
    let mirrored = |x: u32, y| picture.get_pixel(199 - x, y)[1];
    assert!(picture.enumerate_pixels().all(|(x, y, it)| it[1].abs_diff(mirrored(x, y)) <= 1));
}

#[test]
fn a_clip_by_name_or_index_poses_the_model_and_the_pose_is_framed() {
    for clip in ["squash", "0"] {
        let picture = from_the_front(&plain_square(), &["--clip", clip, "--time", "1"]);
        assert_eq!(edges(&picture), [10, 5, 190, 95]);
    }
}

#[test]
fn a_models_own_light_is_added_to_the_viewers() {
    let mut gltf = plain_square();
    let matte = json!({"baseColorFactor": [0.2, 0.2, 0.2, 1], "metallicFactor": 0});
    gltf["materials"][0] = json!({"pbrMetallicRoughness": matte});
    let linear = |gltf: &Value| {
        let pixel = from_the_front(gltf, &[]).get_pixel(100, 50).0;
        pixel.map(|byte| kineo_core::math::color::srgb_to_linear(f32::from(byte) / 255.0))
    };
    let before = linear(&gltf);
    assert!((0.1..0.25).contains(&before[1]), "the viewer's lights alone give {before:?}");

    let green = json!({"type": "directional", "color": [0, 1, 0], "intensity": 3});
    gltf["extensions"] = json!({"KHR_lights_punctual": {"lights": [green]}});
    gltf["nodes"][1]["name"] = json!("moved by the clip");
    // Head-on, 96% of the light is diffused by albedo/π, and 4% reflected by 1/4π.
    let added = 3.0 * (0.96 * 0.2 + 0.04 / 4.0) / std::f32::consts::PI;
    for node in [0, 1] {
        let mut gltf = gltf.clone();
        gltf["nodes"][node]["extensions"] = json!({"KHR_lights_punctual": {"light": 0}});
        let after = linear(&gltf);
        assert!((after[1] - before[1] - added).abs() < 0.01 && after[0] == before[0], "{after:?}");
    }
}

#[test]
fn a_fault_in_the_input_exits_with_1_and_names_the_file_and_the_cause() {
    let folder = folder_with(&plain_square());
    fs::write(folder.path().join("cut.gltf"), "{\"asset\":").unwrap();
    let vast = square(json!({"children": [1], "scale": [1e18, 1, 1]}));
    fs::write(folder.path().join("vast.gltf"), vast.to_string()).unwrap();
    let cases: [(&[&str], &str); 6] = [
        (&["absent.glb"], "absent.glb: no such file"),
        (&["cut.gltf"], "cut.gltf: "),
        (&["square.bin"], "square.bin: it cannot be shown"),
        (&["square.gltf#Door"], "square.gltf#Door: the scene has no node"),
        (
            &["square.gltf", "--clip", "Run"],
            "square.gltf: there is no clip \"Run\"; it has 0 \"squash\"",
        ),
        (&["vast.gltf"], "vast.gltf: it reaches further than"),
    ];
    for (arguments, message) in cases {
        let output = view(folder.path(), &[arguments, &["--screenshot", "out.png"]].concat());
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && said.contains(message), "{said}");
        assert!(!folder.path().join("out.png").exists());
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    let cases: [&[&str]; 4] = [
        &[],
        &["a.glb", "--size", "0x9"],
        &["a.glb", "--time", "soon"],
        &["a.glb", "--from", "0,91"],
    ];
    for arguments in cases {
        assert_eq!(view(Path::new("."), arguments).status.code(), Some(2), "{arguments:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_it_advises_a_screenshot() {
    let output = view(folder_with(&plain_square()).path(), &["square.gltf"]);
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1));
    assert!(said.contains("no display") && said.contains("use --screenshot"), "{said}");
}

#[test]
fn a_reference_may_leave_the_files_folder_but_not_the_assets() {
    let mut gltf = plain_square();
    gltf["buffers"][0]["uri"] = json!("../square.bin");
    let folder = folder_with(&gltf);
    fs::create_dir(folder.path().join("inner")).unwrap();
    fs::rename(folder.path().join("square.gltf"), folder.path().join("inner/square.gltf")).unwrap();
    assert_eq!(screenshot(folder.path(), &["inner/square.gltf"]).get_pixel(100, 50).0, [137, 0, 0]);
    let confined =
        view(folder.path(), &["square.gltf", "--assets", "inner", "--screenshot", "a.png"]);
    assert_eq!(confined.status.code(), Some(1));
}

/// The sky alone, as a model that draws nothing shows it.
fn backdrop(from: &str) -> RgbImage {
    let folder = folder_with(&square(json!({})));
    screenshot(folder.path(), &["square.gltf", "--from", from])
}

/// The width of what stands out from the sky, over its height; and the colours in it.
fn outline(picture: &RgbImage, sky: &RgbImage) -> (f32, Vec<[u8; 3]>) {
    let mut marked = RgbImage::new(picture.width(), picture.height());
    let mut colors = Vec::new();
    for (x, y, pixel) in picture.enumerate_pixels() {
        if pixel[1].abs_diff(sky.get_pixel(x, y)[1]) > 2 || pixel[0] != pixel[2] {
            marked.put_pixel(x, y, [255, 0, 0].into());
            colors.push(pixel.0);
        }
    }
    let [left, top, right, bottom] = edges(&marked);
    ((right - left) as f32 / (bottom - top) as f32, colors)
}

fn share(colors: &[[u8; 3]], test: impl Fn([f32; 3]) -> bool) -> f32 {
    colors.iter().filter(|color| test(color.map(f32::from))).count() as f32 / colors.len() as f32
}

#[test]
fn the_milk_truck_is_long_and_white_with_a_blue_and_green_badge() {
    let Some(corpus) = corpus() else { return };
    let truck = "gltf/CesiumMilkTruck/glTF-Binary/CesiumMilkTruck.glb";
    let (shape, colors) =
        outline(&screenshot(&corpus, &[truck, "--from", "90,0"]), &backdrop("90,0"));
    // The corpus gives its length and height. Its narrow nose is further from the eye.
    assert!((shape / (4.869 / 2.583) - 0.95).abs() < 0.07, "{shape}");
    assert!(share(&colors, |color| color.iter().all(|&it| it > 200.0)) > 0.4);
    assert!(share(&colors, |[r, g, b]| b > g + 30.0 && g > r + 30.0) > 0.04);
    assert!(share(&colors, |[r, g, b]| g > r + 30.0 && r > b + 30.0) > 0.04);
}

#[test]
fn kenneys_models_have_their_shapes_and_their_colours_from_the_kits_palette() {
    let Some(corpus) = corpus() else { return };
    let models = corpus.join("kits/kenney-3d-platformer/models");
    let palette = image::open(models.join("Textures/colormap.png")).unwrap().into_rgb8();
    // Gray light changes a colour's brightness, and the tone map its grayness, but not its hue.
    let hue = |[r, g, b]: [f32; 3]| glam::vec2(2.0 * r - g - b, (g - b) * 3_f32.sqrt());
    let swatches: BTreeSet<[u8; 3]> = palette.pixels().map(|it| it.0).collect();
    let hues: Vec<_> = swatches.iter().map(|it| hue(it.map(f32::from))).collect();
    let (orange, green) = (hue([255.0, 140.0, 60.0]), hue([60.0, 200.0, 130.0]));
    let kit = [
        ("brick.glb", "0,0", 1.0, orange),
        ("coin.glb", "0,0", 0.415 / 0.417, orange),
        ("platform-grass-large-round.glb", "0,90", 1.0, green),
    ];
    for (name, from, expected_shape, main_hue) in kit {
        let (shape, colors) =
            outline(&screenshot(&models, &[name, "--from", from]), &backdrop(from));
        assert!((shape / expected_shape - 1.0).abs() < 0.03, "{name}: {shape}");
        assert!(share(&colors, |it| hue(it).angle_to(main_hue).abs() < 0.35) > 0.7, "{name}");
        let in_palette = |color| hues.iter().any(|it| it.angle_to(hue(color)).abs() < 0.08);
        assert!(share(&colors, in_palette) > 0.9, "{name}");
    }
}

#[test]
fn an_image_is_shown_as_it_is_and_a_cube_map_as_a_sky() {
    let folder = tempfile::tempdir().unwrap();
    // A TGA file of one blue, green and red texel.
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0];
    fs::write(folder.path().join("dot.tga"), [&header[..], &[30, 20, 200]].concat()).unwrap();
    assert_eq!(screenshot(folder.path(), &["dot.tga"])[(100, 50)].0, [200, 20, 30]);

    let Some(corpus) = corpus() else { return };
    let cube = "ktx2/ryfjallet/Ryfjallet_cubemap_bc7.ktx2";
    let [top, ground] = [5, 95].map(|y| screenshot(&corpus, &[cube])[(100, y)].0);
    assert!(top[2] > top[0] + 20 && top != ground, "{top:?} {ground:?}");
}
