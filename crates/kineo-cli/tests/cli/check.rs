//! `kineo check`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{corpus, kineo};

/// A game's folder. Its model is a unit triangle whose clip "slide" takes it 4 along x in two
/// seconds, and whose buffer is in a folder beside the model's.
fn game() -> TempDir {
    let floats: [f32; 17] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 2., 0., 0., 0., 4., 0., 0.];
    let accessor = |offset: u32, count: u32, shape: &str| {
        json!({
            "bufferView": 0, "byteOffset": offset, "componentType": 5126,
            "count": count, "type": shape,
        })
    };
    let model = json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "../data/ship.bin", "byteLength": 68}],
        "bufferViews": [{"buffer": 0, "byteLength": 68}],
        "accessors": [accessor(0, 3, "VEC3"), accessor(36, 2, "SCALAR"), accessor(44, 2, "VEC3")],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0, "name": "Hull"}],
        "animations": [{
            "name": "slide",
            "samplers": [{"input": 1, "output": 2}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
        }],
    });
    let game = tempfile::tempdir().unwrap();
    write(&game, "assets/data/ship.bin", floats.map(f32::to_le_bytes).as_flattened());
    write(&game, SHIP, model.to_string());
    game
}

const SHIP: &str = "assets/models/ship.gltf";

fn write(game: &TempDir, path: &str, bytes: impl AsRef<[u8]>) {
    let path = game.path().join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn edit_ship(game: &TempDir, edit: impl FnOnce(&mut Value)) {
    let mut model = serde_json::from_slice(&fs::read(game.path().join(SHIP)).unwrap()).unwrap();
    edit(&mut model);
    write(game, SHIP, model.to_string());
}

/// The exit code, and what `--json` printed.
fn check(folder: impl AsRef<Path>, arguments: &[&str]) -> (i32, Value) {
    let output = kineo(folder.as_ref(), &["check", "--json"]).args(arguments).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap())
}

fn paths(reports: &Value) -> Vec<String> {
    let reports = reports.as_array().unwrap().iter();
    reports.map(|report| report["path"].as_str().unwrap().replace('\\', "/")).collect()
}

#[track_caller]
fn assert_says(text: &Value, part: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(part)), "{text} does not say {part:?}");
}

#[test]
fn a_model_is_reported_with_its_triangles_bounds_and_clips() {
    let expected = json!([{
        "path": SHIP, "ok": true, "errors": [], "warnings": [], "triangles": 1,
        "bounds": {"min": [0.0, 0.0, 0.0], "max": [1.0, 1.0, 0.0]},
        "clips": [{"name": "slide", "duration": 2.0}],
    }]);
    assert_eq!(check(game(), &[SHIP]), (0, expected));
}

#[test]
fn a_clip_poses_the_bounds_by_index_or_by_name() {
    let game = game();
    let left =
        |flags: &[&str]| check(&game, &[&[SHIP], flags].concat()).1[0]["bounds"]["min"][0].take();
    assert_eq!(left(&["--clip", "0", "--time", "0.5"]), 1.0);
    assert_eq!(left(&["--clip", "slide", "--time", "99"]), 4.0);
    assert_eq!(left(&["--time", "1"]), 2.0);
    assert_eq!(left(&["--time", "-1"]), 0.0);
}

#[test]
fn an_unknown_clip_fails_a_file_but_only_warns_in_a_folder() {
    let game = game();
    let (code, reports) = check(&game, &[SHIP, "--clip", "1"]);
    assert_eq!(code, 1);
    assert_eq!(reports[0]["errors"][0], r#"ship.gltf: there is no clip "1"; it has 0 "slide""#);
    let (code, reports) = check(&game, &["assets", "--clip", "walk"]);
    assert_eq!(code, 0);
    assert_says(&reports[1]["warnings"][0], "no clip \"walk\"");
}

#[test]
fn a_folder_reports_every_file_in_order_and_one_fault_fails_the_run() {
    let game = game();
    write(&game, "assets/broken.PNG", "not a picture");
    write(&game, "assets/.DS_Store", "");
    let (code, reports) = check(&game, &["assets"]);
    assert_eq!(paths(&reports), ["assets/broken.PNG", "assets/data/ship.bin", SHIP]);
    assert_eq!((code, [0, 1, 2].map(|at| reports[at]["ok"] == true)), (1, [false, true, true]));
    assert_says(&reports[0]["errors"][0], "broken.PNG: it is not a PNG");
    assert!(reports[1].get("triangles").is_none());
}

#[test]
fn a_sound_is_reported_with_its_length_or_its_fault() {
    let (game, whole) = (game(), include_bytes!("../../../../games/pong/assets/paddle.wav"));
    write(&game, "whole.wav", whole);
    write(&game, "cut.wav", &whole[..whole.len() / 2]);
    let output = kineo(game.path(), &["check", "whole.wav"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("a sound of 0.28 s"));
    let (code, reports) = check(&game, &["cut.wav"]);
    assert_eq!(code, 1);
    assert_says(&reports[0]["errors"][0], "cut.wav: it is cut short");
}

#[test]
fn with_assets_a_file_goes_by_its_path_or_its_name_and_cannot_reach_outside() {
    let game = game();
    for file in [SHIP, "models/ship.gltf", "models/ship.gltf#Hull", "./assets/models/", "models"] {
        let (code, reports) = check(&game, &["--assets", "assets", file]);
        assert_eq!((code, paths(&reports).len()), (0, 1), "{reports}");
        assert_eq!(reports[0]["triangles"], 1);
    }
    let (code, reports) = check(&game, &["--assets", "assets/models", SHIP]);
    assert_eq!(code, 1);
    assert_says(&reports[0]["errors"][0], "buffers[0].uri: \"../data/ship.bin\": it leads out");
    let (_, reports) = check(&game, &["--assets", "assets/data", SHIP]);
    assert_says(&reports[0]["errors"][0], "not in the assets folder");
}

#[test]
fn a_missing_file_is_reported_among_the_others() {
    let (code, reports) =
        check(game(), &["gone.glb", "no/such/folder", "assets/models/SHIP.gltf", SHIP]);
    assert_eq!((code, &reports[3]["ok"]), (1, &json!(true)));
    assert_says(&reports[0]["errors"][0], "gone.glb: no such file");
    assert_says(&reports[1]["errors"][0], "no such file");
    assert_says(&reports[2]["errors"][0], "letter case");
}

#[test]
fn faults_that_a_model_survives_are_reported_once_beside_its_facts() {
    let game = game();
    edit_ship(&game, |model| {
        model["meshes"][0]["primitives"][0]["material"] = json!(0);
        model["materials"] =
            json!([{"emissiveTexture": {"index": 0}, "normalTexture": {"index": 1}}]);
        model["textures"] = json!([{"source": 0}, {}]);
        model["images"] = json!([{"uri": "gone.png"}]);
    });
    let (code, reports) = check(&game, &[SHIP]);
    assert_eq!((code, &reports[0]["triangles"]), (1, &json!(1)));
    assert_says(&reports[0]["errors"][0], "ship.gltf: images[0]: \"gone.png\": no such file");
    let warning =
        "warning[asset-flawed]: ship.gltf: textures[1]: it has no source, and is left out";
    assert_eq!(reports[0]["warnings"], json!([warning]));
}

#[test]
fn art_in_another_format_is_said_to_be_only_data() {
    let game = game();
    write(&game, "ship.DAE", "<COLLADA>");
    let (code, reports) = check(&game, &["ship.DAE"]);
    assert_eq!(code, 0);
    assert_says(&reports[0]["warnings"][0], "export it as glTF");

    write(&game, "art/level.ogmo", "{}");
    write(&game, "art/notes.txt", "caffeine");
    write(&game, "art/voice.aac", "ADIF");
    let output = kineo(game.path(), &["check", "art"]).output().unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    let verdicts = said.lines().filter_map(|line| line.split_once(" art"));
    assert_eq!(Vec::from_iter(verdicts.map(|it| it.0.trim())), ["warned", "ok", "warned"]);
    for part in ["Ogmo format", "export it as a Tiled map", "AAC format", "save it as Ogg Vorbis"] {
        assert!(said.contains(part), "{said}");
    }
}

#[test]
fn the_text_report_has_a_line_for_each_file_and_fault() {
    let game = game();
    write(&game, "cut.gltf", "{\n  \"asset\": {");
    let output = kineo(game.path(), &["check", SHIP, "cut.gltf"]).output().unwrap();
    let lines = [
        "ok     assets/models/ship.gltf: 1 triangle, 1 clip, from (0, 0, 0) to (1, 1, 0)",
        "FAILED cut.gltf",
        "       error: cut.gltf: line 2, column 12: asset: the file is cut short",
        "2 files, 1 failed, 0 warnings",
    ];
    assert_eq!(Vec::from_iter(String::from_utf8(output.stdout).unwrap().lines()), lines);
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn wrong_usage_exits_with_2_and_a_missing_assets_folder_with_1() {
    let game = game();
    let cases: [(&[&str], i32); 4] = [
        (&[], 2),
        (&[SHIP, "--time", "NaN"], 2),
        (&[SHIP, "--what"], 2),
        (&[SHIP, "--assets", "gone"], 1),
    ];
    for (arguments, code) in cases {
        let output = kineo(game.path(), &["check"]).args(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{arguments:?}");
        assert!(output.stdout.is_empty() && output.stderr.starts_with(b"error: "));
    }
}

#[test]
fn a_closed_stdout_changes_nothing_but_the_printing() {
    let game = game();
    for (last, code) in [(SHIP, 0), ("gone.glb", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = kineo(game.path(), &["check", SHIP, last]).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(code), &b""[..]));
    }
}

fn corners(bounds: &Value) -> [[f64; 3]; 2] {
    ["min", "max"].map(|corner| [0, 1, 2].map(|axis| bounds[corner][axis].as_f64().unwrap()))
}

/// Whether two boxes agree within a thousandth of the expected one's diagonal.
fn same_bounds(found: &Value, expected: &Value) -> bool {
    let (found, [min, max]) = (corners(found), corners(expected));
    let diagonal = (0..3).map(|axis| max[axis] - min[axis]).map(|it| it * it).sum::<f64>().sqrt();
    let mut pairs = found.as_flattened().iter().zip(min.iter().chain(&max));
    pairs.all(|(found, expected)| (found - expected).abs() <= diagonal / 1000.0)
}

#[test]
fn real_models_match_three_js_at_rest_and_posed() {
    let Some(corpus) = corpus() else { return };
    let lists = ["gltf-expected.json", "gltf-extensions/expected.json"].map(|name| {
        serde_json::from_slice::<serde_json::Map<_, _>>(&fs::read(corpus.join(name)).unwrap())
    });
    let expected = serde_json::Map::from_iter(lists.into_iter().flat_map(Result::unwrap));
    let (_, reports) = check(&corpus, &Vec::from_iter(expected.keys().map(String::as_str)));
    assert_eq!(paths(&reports), Vec::from_iter(expected.keys().cloned()));

    let mut wrong = Vec::new();
    for ((path, expected), report) in expected.iter().zip(reports.as_array().unwrap()) {
        let clean = report["ok"] == true && report["warnings"] == json!([]);
        if !clean || report["triangles"] != expected["triangles"] {
            wrong.push(format!("{report}, expected {expected}"));
            continue;
        }
        let (clips, durations) =
            (report["clips"].as_array().unwrap(), expected["clips"].as_array().unwrap());
        let same_clips = clips.len() == durations.len()
            && clips.iter().zip(durations).all(|(clip, duration)| {
                (clip["duration"].as_f64().unwrap() - duration.as_f64().unwrap()).abs() < 1e-4
            });
        if !same_clips || !same_bounds(&report["bounds"], &expected["bounds"]) {
            wrong.push(format!("{report}, expected {expected}"));
        }
        if let Some(posed) = expected.get("posed") {
            let (clip, time) = (posed["clip"].to_string(), posed["time"].to_string());
            let (_, reports) = check(&corpus, &[path, "--clip", &clip, "--time", &time]);
            if !same_bounds(&reports[0]["bounds"], &posed["bounds"]) {
                wrong.push(format!("{path} posed: {}, expected {posed}", reports[0]["bounds"]));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn real_images_and_fonts_load() {
    let Some(corpus) = corpus() else { return };
    let (code, reports) = check(&corpus, &["env", "kits", "ktx2", "tiled"]);
    let failed = reports.as_array().unwrap().iter().filter(|report| report["ok"] != true);
    assert_eq!((code, Vec::from_iter(failed)), (0, vec![]));
}
