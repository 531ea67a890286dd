//! A game's type, in any of serde's forms, comes back from a scene file or is refused.

use std::collections::BTreeMap;

use kineo_graph::GraphErrorKind;

use super::*;

values! {
    struct Stats {
        #[serde(alias = "hp")]
        health: u32,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        buffs: Vec<u8>,
    }
    #[serde(tag = "kind")]
    enum Order { #[default] Wait, Go { speed: f32 } }
    #[serde(untagged)]
    enum Price { #[default] Free, Coins { coins: u32 } }
    struct Troop { #[serde(flatten)] stats: Stats, orders: Vec<Order>, price: Price }

    struct Maybe { inner: Option<Option<u8>> }
    struct Purse { gold: u128 }
    struct Rich { #[serde(flatten)] purse: Purse }
    struct Slots { items: BTreeMap<u8, u8> }
    struct Bag { #[serde(flatten)] slots: Slots }
    struct Twice { health: u32, #[serde(flatten)] stats: Stats }
    #[serde(untagged)]
    enum Word { #[default] Blank, Letter(char), Text(String) }
    struct Sign { word: Word }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Turret {
    range: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    ammo: Option<u8>,
    #[serde(skip)]
    heat: f32,
}

impl Default for Turret {
    fn default() -> Self {
        Turret { range: f32::INFINITY, ammo: Some(9), heat: 0.0 }
    }
}

behaviours!(Troop Maybe Rich Bag Twice Sign Turret);

fn saved(behaviour: impl Behaviour) -> Result<String, GraphError> {
    Graph::from_root(1, Entity::default().with(behaviour)).to_json()
}

fn loaded(object: &str) -> Graph {
    Graph::from_json(&format!("{{\"behaviours\": [{object}]}}")).unwrap()
}

#[test]
fn what_would_not_load_as_it_is_is_not_saved() {
    for (result, said) in [
        (saved(Maybe { inner: Some(None) }), "behaviours[0].inner: JSON cannot tell Some(None)"),
        (saved(Rich::default()), "test.Rich would not load"),
        (saved(Bag { slots: Slots { items: [(1, 2)].into() } }), "test.Bag would not load"),
        (saved(Twice::default()), "two fields have the key \"health\""),
        (saved(Turret { range: 1.0, ammo: None, heat: 0.0 }), "would load with other values"),
    ] {
        let error = result.unwrap_err();
        assert_eq!(error.kind(), GraphErrorKind::Unsavable);
        assert!(error.to_string().contains(said), "{error}");
    }
    saved(Maybe { inner: Some(Some(1)) }).unwrap();
    saved(Sign { word: Word::Text("ab".into()) }).unwrap();
    saved(Turret { range: 1.0, ammo: Some(1), heat: 5.0 }).unwrap();
}

#[test]
fn missing_fields_take_their_defaults_under_flatten_and_beside_an_infinite_one() {
    let graph = loaded(r#"{"typeID": "test.Troop"}, {"typeID": "test.Turret"}"#);
    assert_eq!(graph.behaviour(graph.root()), Some(&Troop::default()));
    assert_eq!(graph.behaviour(graph.root()), Some(&Turret::default()));
}

#[test]
fn unknown_fields_under_flatten_tag_and_untagged_warn_and_are_written_back() {
    let graph = loaded(
        r#"{"typeID": "test.Troop", "hp": 4, "buffs": [], "mood": 71, "price": {"coins": 2, "tax": 72},
            "orders": [{"kind": "Wait", "speed": 73}, {"kind": "Go", "speed": 1, "gait": 74}]}"#,
    );
    assert_eq!(graph.behaviour::<Troop>(graph.root()).unwrap().stats.health, 4);
    assert_eq!(graph.warnings().iter().filter(|it| it.code() == "unknown-field").count(), 4);
    let text = graph.to_json().unwrap();
    let file: serde_json::Value = serde_json::from_str(&text).unwrap();
    let troop = &file["behaviours"][0];
    let kept = ["/mood", "/price/tax", "/orders/0/speed", "/orders/1/gait", "/health", "/hp"];
    let expected = [Some(71), Some(72), Some(73), Some(74), Some(4), None];
    assert_eq!(kept.map(|path| troop.pointer(path).and_then(|it| it.as_u64())), expected);
    assert_eq!(Graph::from_json(&text).unwrap().to_json().unwrap(), text);
}
