use kineo_graph::Part;
use serde_json::{Value, json};

use super::*;

/// Has a detached node, a free slot, a node that moves, and events.
fn sample() -> Graph {
    let mut graph = Graph::from_json(include_str!("../../fixtures/scene-1.scene")).unwrap();
    let gone = spawn(&mut graph, Entity::default(), "");
    graph.create(Entity::named("spare").with(Probe::default()));
    graph.destroy(gone).unwrap();
    graph.set_pos(graph.node("door").unwrap(), Vec3::Z).unwrap();
    graph
}

#[test]
fn a_snapshot_goes_on_as_the_graph_would() {
    let mut graph = sample();
    let mut restored: Graph =
        serde_json::from_value(serde_json::to_value(&graph).unwrap()).unwrap();
    for graph in [&mut graph, &mut restored] {
        spawn(graph, Entity::default().with(Door::default()), "door");
        step(graph);
    }
    assert_eq!(graph, restored);
    assert_eq!(graph.nodes(), restored.nodes());
}

#[test]
fn a_snapshot_of_the_first_version_is_read() {
    let stored: Graph =
        serde_json::from_str(include_str!("../../fixtures/snapshot-1.json")).unwrap();
    let today = sample();
    assert_eq!(stored.to_json(), today.to_json());
    assert!(stored.is_moving(today.node("door").unwrap()) && stored.events().count() == 2);
}

#[test]
fn a_snapshot_keeps_numbers_that_a_scene_file_refuses() {
    let graph = Graph::from_root(1, Entity::named("far").with_part(Part::Located(Vec3::INFINITY)));
    let restored: Graph = rmp_serde::from_slice(&rmp_serde::to_vec_named(&graph).unwrap()).unwrap();
    assert_eq!(restored, graph);
    let error = graph.to_json().unwrap_err().to_string();
    assert_eq!(error, "\"far\" cannot be saved: parts[0].location[0]: JSON cannot hold inf");
}

#[test]
fn a_damaged_snapshot_is_an_error() {
    let sound = serde_json::to_value(sample()).unwrap();
    let id = sound["slots"][0]["entity"]["id"].clone();
    for (path, value) in [
        ("/version", json!(2)),
        ("/slots", json!([])),
        ("/slots/1/children", json!([0])),
        ("/slots/1/children", json!([1])),
        ("/slots/1/children", json!([77])),
        ("/slots/1/entity", Value::Null),
        ("/slots/1/entity/id", id),
        ("/slots/2/entity/name", json!("door")),
        ("/free", json!([1])),
    ] {
        let mut damaged = sound.clone();
        *damaged.pointer_mut(path).unwrap() = value;
        assert!(serde_json::from_value::<Graph>(damaged).is_err(), "{path}");
    }
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
struct Visited {
    rooms: std::collections::HashSet<u32>,
}

impl kineo_graph::Behaviour for Visited {
    const NAME: &'static str = "test.Visited";
}

kineo_graph::register_behaviour!(Visited);

#[test]
fn a_hash_set_in_a_behaviour_hashes_alike_in_any_order() {
    let hash = |count| {
        let root = Entity::default().with(Visited { rooms: (0..count).collect() });
        kineo_core::serial::digest::digest(&Graph::from_root(1, root)).unwrap().hash
    };
    assert!(hash(99) == hash(99) && hash(99) != hash(98));
}

#[test]
fn a_loaded_graph_draws_its_new_ids_from_the_text_of_its_file() {
    let next = |name: &str| {
        let mut graph = Graph::from_json(&format!(r#"{{"name": "{name}"}}"#)).unwrap();
        let made = graph.create(Entity::default());
        u64::from(graph.entity(made).unwrap().instance_id())
    };
    assert!(next("dock") == next("dock") && next("dock") != next("yard") && next("dock") < 1 << 53);
}

#[test]
fn a_hash_set_in_a_behaviour_is_written_sorted_so_that_its_file_stays_as_it_is() {
    let root = Entity::default().with(Visited { rooms: (0..99).collect() });
    let text = Graph::from_root(1, root).to_json().unwrap();
    let file: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(file["behaviours"][0]["rooms"], json!(Vec::from_iter(0..99)));
    assert_eq!(Graph::from_json(&text).unwrap().to_json().unwrap(), text);
}
