use std::sync::Arc;

use kineo_core::Manifest;
use kineo_core::asset::manifest::{Entry, manifest};
use kineo_graph::GraphErrorKind;

use super::*;

const HOUSE: &str = r#"{"name": "house", "instanceID": 1, "children": [
    {"name": "key", "instanceID": 2},
    {"name": "door", "instanceID": 3, "behaviours": [
        {"typeID": "test.Door", "instanceID": 4, "key": 2, "spares": [4, 99]}]}]}"#;

#[test]
fn copies_get_new_ids_and_names_and_their_references_follow() {
    let (house, mut graph) = (Graph::from_json(HOUSE).unwrap(), Graph::new(1));
    let copies = [(); 20].map(|()| graph.instantiate(&house, graph.root()).unwrap());
    assert_eq!(graph.resolve(1.into()), Some(copies[0]));
    for (number, copy) in (1..).zip(copies) {
        let suffix = if number == 1 { String::new() } else { format!("#{number}") };
        let [own, key, door] =
            ["house", "key", "door"].map(|it| graph.node(&format!("{it}{suffix}")).unwrap());
        assert_eq!((own, graph.entity(door).unwrap().label()), (copy, Some("door")));
        let lock: &Door = graph.behaviour(door).unwrap();
        assert_eq!([lock.key, lock.spares[0]].map(|id| graph.resolve(id)), [Some(key), Some(door)]);
        assert_eq!((lock.spares[1], graph.resolve(lock.spares[1])), (99.into(), None));
        assert!(u64::from(lock.key) < 1 << 53);
    }
    let again = graph.instantiate(&graph.subtree(copies[4]).unwrap(), copies[0]).unwrap();
    assert_eq!(names(&graph, again), ["key#21", "door#21"]);
}

#[test]
fn a_refused_copy_leaves_no_trace() {
    let picky = Probe { calls: 0, refuses: Some(("register".into(), 0)) };
    let mut graph = Graph::from_root(1, Entity::named("key").with(picky));
    let spare = graph.create(Entity::default());
    graph.destroy(spare).unwrap();
    let before = graph.clone();
    let error = graph.instantiate(&Graph::from_json(HOUSE).unwrap(), graph.root()).unwrap_err();
    assert_eq!((error.kind(), &*error.to_string()), (GraphErrorKind::Refused, "no register"));
    assert!(graph.spawn(Entity::default(), graph.root()).is_err());
    assert!(graph == before && graph.resolve(2.into()).is_none());
}

fn pack(files: &[(&str, &str)]) -> Manifest {
    let entry = |text: &str| Entry::Data(Arc::from(text.as_bytes()), Some(text.into()));
    manifest(files.iter().map(|(name, text)| (name.to_string(), entry(text))).collect())
}

fn holding(scenes: &[&str]) -> String {
    let plot =
        |it: &&str| format!(r#"{{"behaviours": [{{"typeID": "kineo.Prefab", "scene": "{it}"}}]}}"#);
    format!(r#"{{"children": [{}]}}"#, scenes.iter().map(plot).collect::<Vec<_>>().join(","))
}

#[test]
fn a_scene_file_brings_in_the_files_that_it_names() {
    let (town, street) = (holding(&["street", "gone", "street"]), holding(&["house", "house"]));
    let pack = pack(&[("town", &town), ("street", &street), ("house", HOUSE)]);
    let graph = Graph::from_manifest(&pack, "town").unwrap();
    assert_eq!(graph.all::<Door>().count(), 4);
    for (door, lock) in graph.all::<Door>() {
        assert_eq!(graph.container(graph.resolve(lock.key).unwrap()), graph.container(door));
    }
    assert_eq!(graph.assets(), ["gone"]);
    let warnings = graph.warnings();
    assert!(matches!(&warnings[..], [only] if only.code() == "missing-prefab"), "{warnings:?}");
}

#[test]
fn a_fault_in_a_prefab_names_that_file_and_a_circle_is_refused() {
    let (a, b, c) = (holding(&["b"]), holding(&["a"]), holding(&["broken"]));
    let pack = pack(&[("a", &a), ("b", &b), ("c", &c), ("broken", "{\n\"layer\": true}")]);
    let error = |name| Graph::from_manifest(&pack, name).unwrap_err().to_string();
    assert_eq!(error("a"), "a: it holds itself as a prefab, through a, b");
    assert!(
        error("c").starts_with("broken:2:10: layer: expected a whole number"),
        "{}",
        error("c")
    );
    assert_eq!(error("d"), "the Pack has no scene file or model named \"d\"");
}

#[test]
fn prefabs_that_multiply_past_a_limit_are_refused_before_any_is_copied() {
    let heavy = format!("{{\"extras\": \"{}\"}}", "x".repeat(50_000));
    for (levels, copies, last, limit) in [
        (12, 10, "{}", "16000000 nodes"),
        (5, 10, &heavy, "2 GiB"),
        (300, 1, "{}", "prefabs nest past the limit of 256 levels"),
    ] {
        let level = |at: usize| holding(&vec![(at + 1).to_string().as_str(); copies]);
        let texts = (0..levels).map(level).chain([last.into()]);
        let files = Vec::from_iter(texts.enumerate().map(|(at, text)| (at.to_string(), text)));
        let pack = pack(&Vec::from_iter(files.iter().map(|(name, text)| (&**name, &**text))));
        let error = Graph::from_manifest(&pack, "0").unwrap_err();
        assert!(
            error.kind() == GraphErrorKind::TooLarge && error.to_string().contains(limit),
            "{error}"
        );
    }
}

#[test]
fn what_would_nest_too_deeply_to_be_read_back_is_not_written() {
    let deep = format!("{{\"extras\": {}{}}}", "[".repeat(1023), "]".repeat(1023));
    let pack = pack(&[("outer", &holding(&["deep"])), ("deep", &deep)]);
    let written = |name| Graph::from_manifest(&pack, name).unwrap().to_json();
    assert!(written("deep").unwrap().lines().all(|line| line.len() < 140));
    assert_eq!(written("outer").unwrap_err().kind(), GraphErrorKind::TooLarge);
}

fn overriding(scene: &str, overrides: &str) -> String {
    format!(
        r#"{{"instanceID": 7, "behaviours": [{{"typeID": "kineo.Prefab", "scene": "{scene}", "overrides": [{overrides}]}}]}}"#
    )
}

#[test]
fn an_override_changes_one_copy_and_an_outer_one_wins() {
    let spares = |of: &str, spares: &str| {
        format!(r#"{{"of": [{of}], "behaviour": "test.Door", "fields": {{"spares": {spares}}}}}"#)
    };
    let moved = r#"{"of": ["door"], "fields": {"parts": [{"typeID": "kineo.Located", "location": [1, 2, 3]}]}}"#;
    let plot = overriding("house", &format!("{}, {moved}", spares("3", "[2]")));
    let town = format!(
        r#"{{"children": [{}, {}, {}]}}"#,
        holding(&["house"]),
        holding(&["plot"]),
        overriding("plot", &spares("7, 3", "[]"))
    );
    let graph =
        Graph::from_manifest(&pack(&[("town", &town), ("plot", &plot), ("house", HOUSE)]), "town")
            .unwrap();
    let doors = ["door", "door#2", "door#3"].map(|name| {
        let (door, lock) = (
            graph.node(name).unwrap(),
            graph.behaviour::<Door>(graph.node(name).unwrap()).unwrap(),
        );
        assert_eq!(graph.container(graph.resolve(lock.key).unwrap()), graph.container(door));
        (
            lock.spares.len(),
            lock.spares.contains(&lock.key),
            graph.world_pose(door).unwrap().pos.y as u8,
        )
    });
    assert_eq!(
        std::collections::BTreeSet::from(doors),
        [(2, false, 0), (1, true, 2), (0, false, 2)].into()
    );
    assert_eq!(graph.warnings(), []);
}

#[test]
fn an_override_that_has_lost_its_entity_warns_and_a_wrong_one_is_an_error_with_its_place() {
    let load = |overrides| {
        Graph::from_manifest(
            &pack(&[("plot", &overriding("house", overrides)), ("house", HOUSE)]),
            "plot",
        )
    };
    let warnings = load(r#"{"of": [55], "fields": {"layer": 1}}"#).unwrap().warnings();
    assert!(matches!(&warnings[..], [only] if only.code() == "lost-override"), "{warnings:?}");
    for (wrong, cause) in [
        (r#"{"of": [], "fields": {}}"#, "overrides[0].of"),
        (r#"{"of": [3], "fields": {"children": []}}"#, "cannot override \"children\""),
        (
            r#"{"of": [3], "behaviour": "test.Door", "fields": {"spares": 1}}"#,
            "overrides[0].fields.spares",
        ),
    ] {
        let error = load(wrong).unwrap_err().to_string();
        assert!(error.starts_with("plot:1:") && error.contains(cause), "{error}");
    }
}
