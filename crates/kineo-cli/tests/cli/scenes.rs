//! Scene files in `kineo check`, `convert` and `view`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use glam::Vec3;
use image::{Rgb, RgbImage};
use kineo_graph::builtin::{Light2dBehaviour, SpriteBehaviour, TileMapBehaviour};
use kineo_graph::{Graph, Part};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{corpus, kineo};

/// The exit code, stdout and stderr.
fn run(folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    let output = kineo(folder, arguments).output().unwrap();
    let [out, said] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.code().unwrap(), out, said)
}

fn converted(folder: &Path, file: &str) -> Graph {
    let (code, text, said) = run(folder, &["convert", file, "-"]);
    assert_eq!(code, 0, "{said}");
    Graph::from_json(&text).unwrap()
}

fn screenshot(folder: &Path, file: &str) -> RgbImage {
    let out = tempfile::tempdir().unwrap();
    let png = out.path().join("view.png");
    let (code, _, said) =
        run(folder, &["view", file, "--size", "320x180", "--screenshot", png.to_str().unwrap()]);
    assert!(code == 0 && !said.contains("asset") && !said.contains("tristeon-file"), "{said}");
    image::open(png).unwrap().into_rgb8()
}

fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), bytes).unwrap();
}

fn plain_image(folder: &Path, name: &str, (width, height): (u32, u32), color: [u8; 3]) {
    write(folder, name, "");
    let image = RgbImage::from_pixel(width, height, Rgb(color));
    image.save_with_format(folder.join(name), image::ImageFormat::Png).unwrap();
}

/// `assets/levels/dock.scene`, in UTF-16, holds a prefab that shows a red image.
fn game() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let at = |x| json!([{"typeID": "kineo.Located", "location": [x, 2, 0]}]);
    let buoy = json!({"name": "buoy", "instanceID": 3, "parts": at(1),
        "behaviours": [{"typeID": "kineo.Sprite", "image": "art/red.png"}]});
    let dock = json!({"instanceID": 1, "children": [{"name": "bay", "instanceID": 2, "parts": at(10),
        "behaviours": [{"typeID": "kineo.Prefab", "scene": "buoy.scene"}]}]});
    let dock: Vec<u8> =
        format!("\u{feff}{dock:#}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    write(folder.path(), "assets/levels/dock.scene", dock);
    write(folder.path(), "assets/buoy.scene", buoy.to_string());
    plain_image(folder.path(), "assets/art/red.png", (8, 8), [255, 0, 0]);
    folder
}

#[test]
fn check_lists_a_scenes_entities_and_fails_if_what_it_names_is_missing() {
    let (game, check) = (game(), ["check", "--json", "assets/levels/dock.scene"]);
    let (code, out, _) = run(game.path(), &check);
    let entities = json!([
        {"name": null, "instanceID": 1, "position": [0.0, 0.0, 0.0]},
        {"name": "bay", "instanceID": 2, "position": [10.0, 2.0, 0.0]},
        {"name": "buoy", "instanceID": 3, "position": [11.0, 4.0, 0.0]},
    ]);
    assert_eq!(
        (code, &serde_json::from_str::<Value>(&out).unwrap()[0]["entities"]),
        (0, &entities)
    );
    fs::remove_file(game.path().join("assets/art/red.png")).unwrap();
    let (code, out, _) = run(game.path(), &check);
    assert!(code == 1 && out.contains("art/red.png: no such file"), "{out}");
}

#[test]
fn check_fails_for_a_misspelt_type_of_ours_and_only_warns_of_a_games_own() {
    let folder = tempfile::tempdir().unwrap();
    for (name, code, said) in
        [("kineo.Ligth", 1, "is it \"kineo.Light\"?"), ("mine.Ligth", 0, "warning[unknown-type]")]
    {
        write(folder.path(), "a.scene", json!({"behaviours": [{"typeID": name}]}).to_string());
        let (found, out, _) = run(folder.path(), &["check", "a.scene"]);
        assert!(found == code && out.contains(said), "{out}");
    }
}

#[test]
fn convert_names_a_model_as_the_scene_file_will_find_it() {
    let folder = tempfile::tempdir().unwrap();
    for home in ["assets", "plain"] {
        let [model, scene] = ["props/a.glb", "a.scene"].map(|name| format!("{home}/{name}"));
        write(folder.path(), &model, include_bytes!("../../../../examples/assets/sword.glb"));
        assert_eq!(run(folder.path(), &["convert", &model, &scene]).0, 0);
        assert!(fs::read_to_string(folder.path().join(&scene)).unwrap().contains("\"props/a.glb#"));
        assert_eq!(run(folder.path(), &["check", &scene]).0, 0);
    }
}

#[test]
fn view_frames_a_scene_with_its_prefabs_and_their_images() {
    let picture = screenshot(game().path(), "assets/levels/dock.scene");
    assert_eq!([160, 10].map(|x| picture.get_pixel(x, 90).0), [[255, 0, 0], [0, 0, 0]]);
}

#[test]
fn convert_rewrites_a_file_in_place_and_a_fault_leaves_the_old_one() {
    let (game, dock) = (game(), "assets/levels/dock.scene");
    assert_eq!(run(game.path(), &["convert", dock, dock]).0, 0);
    let text = fs::read_to_string(game.path().join(dock)).unwrap();
    assert!(
        text.contains("\"scene\": \"buoy.scene\"") && text.ends_with("\"version\": 1\n}\n"),
        "{text}"
    );

    write(game.path(), "broken.scene", "{\n  \"children\": [{\"layer\": \"top\"}]\n}");
    let (code, _, said) = run(game.path(), &["convert", "broken.scene", dock]);
    assert!(
        said.starts_with("error: broken.scene:2:26: children[0].layer: expected a whole"),
        "{said}"
    );
    assert_eq!((code, fs::read_to_string(game.path().join(dock)).unwrap()), (1, text));
    assert_eq!(run(game.path(), &["convert", dock, "assets/art/red.png"]).0, 1);
}

#[test]
fn no_output_replaces_a_file_that_is_read_or_of_another_kind_or_loses_comments() {
    let (game, dock) = (game(), "assets/levels/dock.scene");
    write(game.path(), "lib.rs", "fn main() {}");
    write(game.path(), "items.json", "{\"axe\": 3}");
    write(game.path(), "noted.scene", "{\"name\": \"a/\\\"b\" // why\n}");
    for (arguments, says) in [
        (&["convert", dock, "lib.rs"][..], "is not a scene file"),
        (&["convert", dock, "items.json"], "is not a scene file"),
        (&["convert", dock, "assets/art/../buoy.scene"], "which this run reads"),
        (&["convert", "noted.scene", "./noted.scene"], "comments"),
        (&["view", dock, "--screenshot", "assets/art/red.png"], "which this run reads"),
        (&["view", dock, "--screenshot", "lib.rs"], "is not a PNG"),
    ] {
        let read = || fs::read(game.path().join(arguments.last().unwrap())).unwrap();
        let (before, (code, _, said)) = (read(), run(game.path(), arguments));
        assert!(code == 1 && said.contains(says) && read() == before, "{arguments:?}: {said}");
    }
    for [from, to] in [["noted.scene", "plain.json"], ["plain.json", "plain.json"]] {
        assert_eq!(run(game.path(), &["convert", from, to]).0, 0);
    }
}

#[test]
fn a_models_nodes_become_entities_that_look_as_the_model_does() {
    let folder = tempfile::tempdir().unwrap();
    let corners = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat();
    write(folder.path(), "tower.bin", corners);
    let gltf = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"name": "foot", "mesh": 0, "scale": [2, 2, 2], "children": [1, 2], "extras": {"hp": 5}},
            {"name": "top", "mesh": 0, "translation": [0, 1, 0]},
            {"mesh": 0, "translation": [1, 0, 0]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "tower.bin", "byteLength": 36}],
    });
    write(folder.path(), "tower.gltf", gltf.to_string());
    let graph = converted(folder.path(), "tower.gltf");
    let [foot, top] = ["foot", "top"].map(|name| graph.node(name).unwrap());
    assert_eq!(
        (graph.container(top), graph.world_pose(top).unwrap().pos),
        (Some(foot), Vec3::Y * 2.0)
    );
    assert_eq!(graph.entity(foot).unwrap().extra("hp"), Some(5));

    let with_extra_camera = |more: Value| {
        let camera = json!({"parts": [{"typeID": "kineo.Located", "location": [2, 2, 6]}], "behaviours": [{"typeID": "kineo.Camera"}]});
        write(
            folder.path(),
            "shown.scene",
            json!({"children": [camera], "behaviours": [more]}).to_string(),
        );
        screenshot(folder.path(), "shown.scene")
    };
    let whole = with_extra_camera(
        json!({"typeID": "kineo.Mesh", "mesh": "tower.gltf", "tint": [1, 1, 1, 1]}),
    );
    assert!(whole == with_extra_camera(json!({"typeID": "kineo.Prefab", "scene": "tower.gltf"})));
    assert!(whole != with_extra_camera(json!({"typeID": "kineo.Mesh", "mesh": "tower.gltf#top"})));
}

fn copy_folder(from: &Path, to: &Path) {
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => {
                write(to, entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap())
            }
        }
    }
}

/// Tristeon's projects in a temporary folder, with a plain stand-in for each of their images.
fn tristeon() -> Option<TempDir> {
    let (corpus, folder) = (corpus()?.join("tristeon"), tempfile::tempdir().unwrap());
    copy_folder(&corpus, folder.path());
    for line in fs::read_to_string(corpus.join("IMAGES.tsv")).unwrap().lines().skip(1) {
        let [path, guid, width, height] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let [r, g, b, ..] =
            kineo_core::scene::id::hash_name(path).to_le_bytes().map(|byte| byte | 0x40);
        // The list lacks some sizes, and the largest images would only slow the test.
        let size = [width, height].map(|side| side.parse().unwrap_or(64).min(320)).into();
        plain_image(folder.path(), path, size, [r, g, b]);
        write(folder.path(), &format!("{path}.meta"), format!("{{\"GUID\": {guid}}}"));
    }
    Some(folder)
}

fn check_actor(graph: &Graph, actor: &Value) {
    let id = actor["instanceID"].as_u64().unwrap().into();
    let entity = graph.entity(graph.resolve(id).unwrap()).unwrap();
    let number = |pointer| actor.pointer(pointer).unwrap().as_f64().unwrap() as f32;
    let [Part::Transform2d(transform)] = entity.parts() else { panic!("{entity:?}") };
    assert_eq!((entity.instance_id(), entity.label()), (id, actor["name"].as_str()));
    assert_eq!(transform.pos.to_array(), ["/position/x", "/position/y"].map(number));
    assert_eq!(
        transform.scale().to_array(),
        ["/scale/x", "/scale/y"].map(|it| number(it).max(0.0))
    );
    assert_eq!(transform.rotation, number("/rotation"));
    if actor.pointer("/albedo/guid").is_some_and(|guid| *guid != 0) {
        assert_ne!(entity.behaviour::<SpriteBehaviour>().unwrap().image, "kineo:white");
    }
    for behaviour in actor["behaviours"].as_array().unwrap() {
        assert_eq!(
            graph.resolve(behaviour["instanceID"].as_u64().unwrap().into()),
            graph.resolve(id)
        );
    }
}

#[test]
fn tristeons_own_scenes_convert_whole_and_draw() {
    let Some(folder) = tristeon() else { return };
    let original =
        |file: &str| serde_json::from_slice::<Value>(&fs::read(folder.path().join(file)).unwrap());
    let ambient = converted(folder.path(), "ambient-actor.json");
    check_actor(&ambient, &original("ambient-actor.json").unwrap());
    assert_eq!(ambient.behaviour::<Light2dBehaviour>(ambient.root()).unwrap().intensity, 0.5);

    for file in ["Project/Scene.scene", "Project/NormalMapped.scene", "Lost Crypt/Scene.scene"] {
        let file = &format!("examples/{file}");
        let (graph, mut cameras) = (converted(folder.path(), file), 0);
        for layer in original(file).unwrap()["layers"].as_array().unwrap() {
            for actor in layer["actors"].as_array().into_iter().flatten() {
                check_actor(&graph, actor);
                cameras += usize::from(actor["typeID"] == "Tristeon::Camera");
            }
            if let Some(data) = layer["tileData"].as_str() {
                let node = graph.resolve(layer["instanceID"].as_u64().unwrap().into()).unwrap();
                let set = data.split(',').step_by(2).filter(|index| !["-1", ""].contains(index));
                assert_eq!(
                    graph.behaviour::<TileMapBehaviour>(node).unwrap().map().tiles().count(),
                    set.count()
                );
            }
        }
        assert_eq!(graph.cameras().len(), cameras);
        let colors: BTreeSet<_> =
            screenshot(folder.path(), file).pixels().map(|pixel| pixel.0).collect();
        assert!(colors.len() > 1, "{file} shows {} colours", colors.len());
    }
}
