use std::process::Command as Program;

use glam::{IVec2, Quat, Vec2};
use kineo_core::{Color, Tile, Transform2d};
use kineo_graph::builtin::*;
use kineo_graph::{ContainerKind, GraphErrorKind, Part, Transform};

use super::*;

const SAMPLE: &str = include_str!("../../fixtures/scene-1.scene");

fn resaved(text: &str) -> String {
    Graph::from_json(text).unwrap().to_json().unwrap()
}

fn changed_lines(before: &str, after: &str) -> usize {
    let (before, after): (Vec<_>, Vec<_>) = (before.lines().collect(), after.lines().collect());
    let same_start = before.iter().zip(&after).take_while(|(a, b)| a == b).count();
    let rest = before[same_start..].iter().rev().zip(after[same_start..].iter().rev());
    before.len().max(after.len()) - same_start - rest.take_while(|(a, b)| a == b).count()
}

#[test]
fn a_file_of_the_first_version_is_read_and_written_back_byte_for_byte() {
    let graph = Graph::from_json(SAMPLE).unwrap();
    assert_eq!((graph.to_json().unwrap().as_str(), graph.warnings()), (SAMPLE, vec![]));
    let door = graph.entity(graph.node("door").unwrap()).unwrap();
    assert_eq!((door.instance_id(), door.pos()), (10.into(), vec3(1.0, 2.5, -3.0)));
    assert_eq!(door.behaviour::<MeshBehaviour>().unwrap().tint, Color::rgb(1.0, 0.1, 0.0));
    let key = graph.entity(graph.resolve(door.behaviour::<Door>().unwrap().key).unwrap()).unwrap();
    assert_eq!((key.name(), key.extra("worth")), (Some("key \"é\""), Some(7)));
    let map = key.behaviour::<TileMapBehaviour>().unwrap().map();
    let tiles = [(2, 2), (1, 2), (40, 2)].map(|cell| map.get(IVec2::from(cell)));
    assert_eq!(
        tiles,
        [Some(Tile::new(2).with_flip(true, true)), None, Some(Tile::new(3).with_rotation(90.0))]
    );
}

#[test]
fn changing_one_value_changes_one_line() {
    let changes: [fn(&mut Graph, Handle); 5] = [
        |graph, door| graph.set_pos(door, vec3(0.1, 0.2, 0.3)).unwrap(),
        |graph, door| graph.rename(door, "").unwrap(),
        |graph, door| graph.set_moving(door, true).unwrap(),
        |graph, door| graph.behaviour_mut::<MeshBehaviour>(door).unwrap().shadow = false,
        |graph, door| graph.behaviour_mut::<Door>(door).unwrap().hinge.creak = Some(1),
    ];
    for change in changes {
        let mut graph = Graph::from_json(SAMPLE).unwrap();
        let door = graph.node("door").unwrap();
        change(&mut graph, door);
        assert_eq!(changed_lines(SAMPLE, &graph.to_json().unwrap()), 1);
    }
}

/// An entity with every built-in part and behaviour, and `number` in many of their fields.
fn everything(number: f32) -> Entity {
    let (vector, material) =
        (Vec3::splat(number), MaterialSettings::default().with_metallic(number));
    Entity::named("all")
        .with_container(ContainerKind::custom(Shelf { room: 2 }))
        .with_part(Part::Located(vector))
        .with_part(Part::Sized(vector))
        .with_part(Part::Oriented { orientation: vector, up: Vec3::Z })
        .with_part(Part::Rotated(Quat::from_xyzw(number, 0.0, 0.0, 1.0)))
        .with_part(Part::AxisRotated { axis: vector, angle: number })
        .with_part(Part::Pivoted(vector))
        .with_part(Part::Scaled(vector))
        .with_part(Transform::default().with_scaling(vector))
        .with_part(Transform2d::at(Vec2::splat(number)))
        .with(MeshBehaviour::default().with_time(number).with_material(material))
        .with(SpriteBehaviour::default().with_size(Vec2::splat(number)))
        .with(FlipbookBehaviour::default().with_rate(number))
        .with(
            TileMapBehaviour::new([TileSheet::default()], Vec2::ONE).with_pos(Vec2::splat(number)),
        )
        .with(LightBehaviour::default().with_color(Color::gray(number)).with_gltf_falloff(true))
        .with(Light2dBehaviour::default().with_height(number))
        .with(CameraBehaviour::default().with_far(number))
        .with(Camera2dBehaviour::default().with_zoom(number))
        .with(ColliderBehaviour::new(ColliderShape::Capsule { radius: number, height: 1.0 }))
        .with(Collider2dBehaviour::new(ColliderShape2d::Polygon(vec![Vec2::splat(number)])))
        .with(RigidBodyBehaviour::default().with_mass(number))
        .with(RigidBody2dBehaviour::default().with_spin(number))
        .with(SpeakerBehaviour::new("a.ogg").with_gain(number))
        .with(EmitterBehaviour::default().with_size(vec![number; 5]))
        .with(Emitter2dBehaviour::default().with_spread(number))
        .with(PrefabBehaviour::new("a.scene"))
}

#[test]
fn every_built_in_type_comes_back_with_the_very_same_floats() {
    let mut rng = Rng::new(3);
    let random =
        (0..200).map(|_| f32::from_bits(rng.next_u64() as u32)).filter(|it| it.is_finite());
    for number in random.chain([-0.0, f32::MAX, f32::from_bits(1), 7.038531e-26]) {
        let graph = Graph::from_root(1, everything(number));
        let back = Graph::from_json(&graph.to_json().unwrap()).unwrap();
        assert_eq!(back.entity(back.root()), graph.entity(graph.root()));
        assert_eq!((back.to_json(), back.warnings()), (graph.to_json(), graph.warnings()));
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Tank<T> {
    holds: T,
}

impl Behaviour for Tank<u8> {
    const NAME: &'static str = "test.Tank<u8>";
}

impl Behaviour for Tank<String> {
    const NAME: &'static str = "test.Tank<String>";
}

impl Behaviour for Tank<bool> {
    const NAME: &'static str = "test.Tank<bool>";
}

register_behaviour!(Tank<u8>);
register_behaviour!(Tank<String>);

fn with_behaviours(objects: &str) -> Graph {
    Graph::from_json(&format!("{{\"behaviours\": [{objects}]}}")).unwrap()
}

#[test]
fn the_register_knows_generic_types_and_old_names_and_misses_the_unregistered() {
    let graph = with_behaviours(
        r#"{"typeID": "test.Tank<u8>", "holds": 3.0}, {"typeID": "test.Tank<String>", "holds": "oil"},
           {"typeID": "test.Gate"}"#,
    );
    assert_eq!(graph.behaviour(graph.root()), Some(&Tank { holds: 3_u8 }));
    assert_eq!(graph.behaviour(graph.root()), Some(&Tank { holds: "oil".to_owned() }));
    assert!(graph.to_json().unwrap().contains("\"typeID\": \"test.Door\""));
    let error =
        Graph::from_root(1, Entity::named("a").with(Tank { holds: true })).to_json().unwrap_err();
    assert_eq!(error.kind(), GraphErrorKind::Unsavable);
    assert!(
        error.to_string().contains("behaviours[0]: test.Tank<bool> is not registered"),
        "{error}"
    );
}

#[test]
fn a_missing_field_takes_its_default_and_plain_values_load_in_either_form() {
    let graph = with_behaviours(
        r#"{"typeID": "test.Door", "pace": 4, "hinge": {"at": {"x": 1, "y": 2, "z": 3, "typeID": "Vec3"}}},
           {"typeID": "kineo.Mesh", "tint": {"r": 1, "g": 0, "b": 0, "typeID": "Color"}},
           {"typeID": "kineo.Light", "color": [0, 1, 0]}"#,
    );
    let hinge = Hinge { at: vec3(1.0, 2.0, 3.0), creak: Some(3) };
    let root = graph.entity(graph.root()).unwrap();
    assert_eq!(root.behaviour(), Some(&Door { speed: 4.0, hinge, ..Door::default() }));
    assert_eq!(
        root.behaviour(),
        Some(&MeshBehaviour::default().with_tint(Color::rgb(1.0, 0.0, 0.0)))
    );
    assert_eq!(root.behaviour::<LightBehaviour>().unwrap().color, Color::rgb(0.0, 1.0, 0.0));
    assert_eq!(graph.warnings(), []);
}

#[test]
fn unknown_types_and_fields_warn_and_are_written_back() {
    for (from, to, code) in [
        ("\"kineo.Mesh\"", "\"mod.Hologram\"", "unknown-type"),
        ("\"kineo.AxisRotated\"", "\"mod.Wobbling\"", "unknown-type"),
        ("\"kineo.Layered\"", "\"mod.Heap\"", "unknown-type"),
        ("\"kineo.Entity\"", "\"mod.Actor\"", "unknown-type"),
        ("\"kineo.Layered\"", "\"kineo.Bag\"", "unknown-field"),
        ("\"moving\": true", "\"mystery\": 1.50e3", "unknown-field"),
        (
            "\"creak\": null\n",
            "\"creak\": null,\n            \"rust\": 123456789012345678901234\n",
            "unknown-field",
        ),
        ("\"mesh\":", "\"model\":", "unknown-field"),
        ("\"angle\": 0.3,", "\"angle\": 0.3,\n          \"arc\": [],", "unknown-field"),
        ("\"rows\": 2,", "\"rows\": 2,\n              \"rust\": {},", "unknown-field"),
    ] {
        let text = SAMPLE.replace(from, to);
        let graph = Graph::from_json(&text).unwrap();
        assert_eq!(graph.warnings().iter().map(|it| it.code()).collect::<Vec<_>>(), [code], "{to}");
        assert_eq!(graph.to_json().unwrap(), text);
    }
    let graph = Graph::from_json(&SAMPLE.replace("\"mesh\":", "\"model\":")).unwrap();
    let said =
        "warning[unknown-field]: 7:20: children[0].behaviours[0].model: kineo.Mesh has no field";
    assert!(graph.warnings()[0].to_string().starts_with(said), "{:?}", graph.warnings());
}

#[test]
fn a_type_that_starts_as_ours_do_is_kept_and_the_warning_says_what_was_meant() {
    for (name, said) in [
        ("kineo.Mesch", "is it \"kineo.Mesh\"?"),
        ("Kineo.lightBehaviour", "is it \"kineo.Light\"?"),
        ("kineo.Located", "kineo.Located belongs under \"parts\""),
        ("kineo.Hologram", "this release of kineo has no type \"kineo.Hologram\""),
    ] {
        let graph = with_behaviours(&format!("{{\"typeID\": \"{name}\"}}"));
        let warning = &graph.warnings()[0];
        assert!(
            warning.code() == "unknown-built-in" && warning.message().ends_with(said),
            "{warning}"
        );
        assert!(graph.to_json().unwrap().contains(name));
    }
}

#[test]
fn repeated_ids_and_names_and_a_negative_2d_scale_are_mended() {
    let graph = Graph::from_json(
        r#"{"children": [{"name": "a", "instanceID": 5}, {"name": "a", "instanceID": 5}, {"name": "a#2"}],
            "parts": [{"typeID": "kineo.Transform2d", "scale": [-1, 2]}]}"#,
    )
    .unwrap();
    assert_eq!(names(&graph, graph.root()), ["a", "a#3", "a#2"]);
    assert_eq!(graph.resolve(5.into()), graph.node("a"));
    let flat = Transform2d::default().with_scale(Vec2::Y * 2.0);
    assert_eq!(graph.entity(graph.root()).unwrap().parts(), [flat.into()]);
    let codes: Vec<_> = graph.warnings().iter().map(|it| it.code().to_owned()).collect();
    assert_eq!(codes, ["negative-scale", "duplicate-instance-id"]);
}

#[test]
fn a_file_as_people_save_it_loads_like_a_clean_one() {
    // With an id missing, each must also draw the same new one.
    let clean = SAMPLE.replace("\"instanceID\": 11,", "");
    for text in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', " // note\r"),
        clean.replace("  ", "\t"),
        clean.replace("\": ", "\" /* a\n*/ : "),
        clean.replace("0]", "0,]").replace("Entity\"\n", "Entity\",\n"),
        clean.replace(".0,", ",").replace("\"layer\": 1", "\"layer\": 1.0"),
        clean.replace('é', "\\u00e9"),
    ] {
        assert_eq!(resaved(&text), resaved(&clean));
    }
    assert_eq!(changed_lines(SAMPLE, &resaved(&clean)), 1);
}

#[test]
fn a_fault_is_told_with_its_line_column_path_and_what_was_expected() {
    for (from, to, expected) in [
        (
            "1e-7",
            "\"far\"",
            "19:20: children[0].behaviours[1].speed: expected a number, found \"far\"",
        ),
        ("1e-7", "1e99", "19:20: children[0].behaviours[1].speed: expected a number of a size"),
        ("1e-7", "NaN", "19:20: children[0].behaviours[1].speed: expected a value, found NaN"),
        ("1e-7,", "1e-7", "20:11: children[0].behaviours[1]: expected ',' or '}', found '\"'"),
        (
            "2.5, -3.0",
            "2.5",
            "32:23: children[0].parts[1].location: expected [x, y, z], found a list of 2",
        ),
        (
            "\"layer\": 1",
            "\"layer\": 1.5",
            "66:16: children[1].layer: expected a whole number from",
        ),
        ("\"layer\": 1", "\"moving\": 1", "67:17: children[1].moving: duplicate key \"moving\""),
        ("      \"layer\"", "<<<<<<< HEAD\n", "66:1: children[1]: found a merge-conflict marker"),
        ("991,", "992,", "76:17: instanceID: expected a whole number from 0 to 2^53 - 1"),
        ("\"version\": 1", "\"version\": 2", "78:14: version: expected version 1, the newest"),
        (
            "\"typeID\": \"kineo.Mesh\"",
            "",
            "5:9: children[0].behaviours[0]: expected a field \"typeID\"",
        ),
        (
            "3r90",
            "3x",
            "56:13: children[1].behaviours[0].tiles[1]: expected a tile's index or a dot",
        ),
        ("door.glb", "art\\door.glb", "7:23: children[0].behaviours[0].mesh: this is no escape"),
    ] {
        let error = Graph::from_json(&SAMPLE.replacen(from, to, 1)).unwrap_err();
        assert!(error.to_string().starts_with(expected), "{error}");
        assert!(error.with_file("a.scene").to_string().starts_with(&format!("a.scene:{expected}")));
    }
    let error = |text: &str| Graph::from_json(text).unwrap_err().to_string();
    assert_eq!(error(""), "1:1: expected a value, found the end of the file");
    assert_eq!(error("[]"), "1:1: expected an object, found a list of 0");
    assert!(error(&"[".repeat(1_000_000)).ends_with("values nest past the limit of 1024 levels"));
}

#[test]
fn what_json_lacks_is_refused_at_its_place() {
    for (value, column, cause) in [
        ("'a'", 1, "expected a value, found '\\''"),
        ("+1", 1, "expected a value, found '+'"),
        (".5", 1, "expected a value, found '.'"),
        ("-.5", 2, "expected a digit, found '.'"),
        ("5.", 3, "expected a digit, found '}'"),
        ("5e", 3, "expected a digit, found '}'"),
        ("0x1F", 2, "expected a digit, found x1F"),
        ("-Infinity", 2, "expected a digit, found Infinity"),
        ("-01", 1, "a number may not start with a needless 0"),
        ("\u{a0}1", 1, "expected a value, found '\\u{a0}'"),
        (" \u{c}1", 2, "expected a value, found '\\u{c}'"),
        ("\"a\tb\"", 3, "expected a closing '\"', found '\\t'"),
        ("\"é", 4, "expected a closing '\"', found the end of the file"),
        (r#""\x41""#, 2, "this is no escape; write \\\\ for a backslash"),
        (r#""a\ud83e""#, 3, "this \\u escape is half of a character"),
        ("/* 1", 1, "this comment has no */"),
        ("{b: 1}", 2, "expected a key in double quotes, found b"),
        ("{\"b\" 1}", 6, "expected ':', found 1"),
        ("[1 2]", 4, "expected ',' or ']', found 2"),
    ] {
        let error = Graph::from_json(&format!("{{\"a\":\n{value}}}")).unwrap_err();
        assert_eq!(error.to_string(), format!("2:{column}: a: {cause}"));
    }
    for text in ["{,}", "{\"a\": [,]}", "{\"a\": [1,,]}", "{},", "{} {}", "{}\u{a0}"] {
        assert!(Graph::from_json(text).is_err(), "{text}");
    }
}

#[test]
fn no_damage_to_a_file_makes_it_panic_and_what_loads_saves_stably() {
    let (mut rng, mut loaded) = (Rng::new(4), 0);
    let sound: Vec<char> = (SAMPLE.replace("\"layer\": 1,", "\"odd\": [{}],")).chars().collect();
    for _ in 0..3000 {
        let (mut text, at) = (sound.clone(), rng.below(sound.len()));
        let letter = *rng.pick(&"\"\\{}[],:-.e09/*ué ".chars().collect::<Vec<_>>()).unwrap();
        text.splice(at..(at + rng.below(4)).min(sound.len()), rng.chance(0.8).then_some(letter));
        if let Ok(graph) = Graph::from_json(&String::from_iter(text)) {
            let saved = graph.to_json().unwrap();
            assert_eq!(resaved(&saved), saved);
            loaded += graph.nodes().len().min(1);
        }
    }
    assert!(loaded > 300);
}

#[test]
fn two_branches_that_change_different_entities_merge_and_load() {
    let mut base = Graph::new(1);
    for (name, container) in
        [("east", ""), ("west", ""), ("a", "east"), ("b", "east"), ("c", "west")]
    {
        let entity = Entity::named(name).with_part(Part::Located(Vec3::ZERO));
        spawn(&mut base, entity.with(MeshBehaviour::default()), container);
    }
    let (base, folder) = (base.to_json().unwrap(), tempfile::tempdir().unwrap());
    let edited = |moved: &str, added: &str, container: &str| {
        let mut graph = Graph::from_json(&base).unwrap();
        graph.set_pos(graph.node(moved).unwrap(), Vec3::ONE).unwrap();
        spawn(&mut graph, Entity::named(added).with(MeshBehaviour::default()), container);
        graph.to_json().unwrap()
    };
    for [mine, theirs] in [["east", "west"], ["a", "b"], ["", "west"], ["c", "west"], ["b", ""]] {
        let versions = [edited("a", "mine", mine), base.clone(), edited("b", "theirs", theirs)];
        let files = ["mine", "base", "theirs"].map(|name| folder.path().join(name));
        files.iter().zip(versions).for_each(|(file, text)| std::fs::write(file, text).unwrap());
        let Ok(merged) = Program::new("git").args(["merge-file", "-p"]).args(files).output() else {
            return println!("skipped: git is not installed");
        };
        assert!(merged.status.success(), "a conflict between {mine:?} and {theirs:?}");
        let graph = Graph::from_json(str::from_utf8(&merged.stdout).unwrap()).unwrap();
        let entity = |name| graph.entity(graph.node(name).unwrap()).unwrap();
        assert_eq!(
            (entity("a").pos(), entity("b").pos(), graph.warnings()),
            (Vec3::ONE, Vec3::ONE, vec![])
        );
        assert!(names(&graph, graph.node(mine).unwrap_or(graph.root())).contains(&"mine"));
        assert!(names(&graph, graph.node(theirs).unwrap_or(graph.root())).contains(&"theirs"));
    }
}

#[test]
fn the_schema_and_the_manual_list_each_field_of_each_built_in_type() {
    use kineo_graph::editing::{Types, probe};
    use serde_json::Value;
    let schema: Value =
        serde_json::from_str(include_str!("../../../../docs/scene.schema.json")).unwrap();
    let check = |name: &str, mut fields: Vec<&str>| {
        let is_own = |key: &&str| !["typeID", "instanceID", "overrides"].contains(key);
        let described = schema["definitions"][name]["properties"].as_object().expect(name).keys();
        fields.retain(is_own);
        fields.sort_unstable();
        assert_eq!(Vec::from_iter(described.map(String::as_str).filter(is_own)), fields, "{name}");
        let mut rows = include_str!("../../../../docs/scene-files.md").lines();
        let row = rows.find(|row| row.starts_with(&format!("| `{name}` |"))).expect(name);
        assert!(fields.iter().all(|field| row.contains(&format!("`{field}`"))), "{row}");
    };
    // A type knows the fields that it does not write, too.
    let types = Types::linked();
    let fields = |name: &str, path: &[probe::Step]| match (types.kind)(name, path) {
        probe::Kind::Struct(fields) => fields.to_vec(),
        other => panic!("{name}: {other:?}"),
    };
    let built_in = (types.behaviours)().into_iter().filter(|name| name.starts_with("kineo."));
    built_in.for_each(|name| check(name, fields(name, &[])));
    for (name, behaviour, field) in [
        ("MaterialSettings", "kineo.Mesh", "material"),
        ("DrawSettings", "kineo.Mesh", "draw"),
        ("EmitterSheet", "kineo.Emitter", "sheet"),
        ("TileSheet", "kineo.TileMap", "sheets"),
    ] {
        check(
            name,
            fields(behaviour, &[probe::Step::Named(field.into()), probe::Step::After(Vec::new())]),
        );
    }
    let file: Value =
        serde_json::from_str(&Graph::from_root(1, everything(2.0)).to_json().unwrap()).unwrap();
    for part in file["parts"].as_array().unwrap() {
        check(
            part["typeID"].as_str().unwrap(),
            part.as_object().unwrap().keys().map(String::as_str).collect(),
        );
    }
}

#[test]
fn the_rarer_settings_reach_the_nodes_and_their_assets_are_asked_for() {
    use kineo_core::{
        Billboard, DepthTest, Draw, Emitter, Id, Image, Material, Mesh, Node, SpriteSheet,
    };
    let graph = Graph::from_json(
        r#"{"moving": true, "behaviours": [
            {"typeID": "kineo.Mesh", "draw": {"billboard": "Flat", "variant": "red", "levels": [[9, "far.glb"]]},
             "material": {"tiling": [4, 2], "depth_test": "Always", "lightmap": "sun.png"}},
            {"typeID": "kineo.Emitter", "image": "fire.png", "sheet": {"columns": 4, "cells": [1, 3]}, "softness": 2}]}"#,
    );
    let graph = graph.unwrap();
    let mut nodes = Vec::new();
    kineo_graph::editing::mirror::Viewer::new(&graph).view(graph.root(), &mut nodes);
    let [Node::Draw(draw), Node::Emitter(emitter)] = &nodes[..] else { panic!("{nodes:?}") };
    let material = Material::default()
        .with_tiling(glam::vec2(4.0, 2.0), glam::Vec2::ZERO)
        .with_depth_test(DepthTest::Always);
    let expected = Draw::new(draw.id, Mesh::CUBE)
        .with_billboard(Billboard::Flat)
        .with_variant("red")
        .with_level(9.0, Mesh::named("far.glb"));
    assert_eq!(*draw, expected.with_material(material.with_lightmap(Image::named("sun.png"), 1.0)));
    let id: Id = emitter.id;
    assert_eq!(
        *emitter,
        Emitter::new(id)
            .with_sheet(SpriteSheet::new(Image::named("fire.png"), 16, 16, 4), 1..3)
            .with_softness(2.0)
    );
    assert_eq!(graph.assets(), ["far.glb", "fire.png", "sun.png"]);
}
