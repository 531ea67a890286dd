//! The tree, the properties and the assets, by mouse and keys.

use glam::{Vec2, Vec3, vec2};
use kineo_graph::builtin::{Light2dBehaviour, LightBehaviour};

use super::{Folder, Guard, LAMP, LEVEL, Mood, YARD};

#[test]
fn each_kind_of_field_of_a_games_own_behaviour_is_edited() {
    let folder = Folder::with(YARD);
    std::fs::write(folder.path("halt.wav"), "").unwrap();
    let mut it = folder.open();
    it.press(&["guard"]);
    it.set("health", "300");
    it.click(it.beside("coat") + vec2(30.0, 0.0));
    it.enter("2");
    it.set("motto", "Who goes \"there\"?");
    it.set("shout", "halt");
    it.click(it.beside("nap"));
    it.drag(it.find("crate"), it.beside("friend"));
    it.press(&["Calm", "Chasing"]);
    it.set("pace", "1.5");
    it.press(&["purse", "Add an entry"]);
    it.set("key", "gold");
    it.set("value", "-4");
    it.press(&["route (0)", "Add an item", "Add an item"]);
    it.key("ctrl+S");

    let graph = folder.graph();
    let expected = Guard {
        health: 255,
        coat: kineo_core::Color::gray(2.0),
        mood: Mood::Chasing { pace: 1.5 },
        friend: 11.into(),
        shout: "halt.wav".into(),
        motto: "Who goes \"there\"?".into(),
        nap: Some(1.0),
        route: vec![Vec3::ZERO; 2],
        purse: [("gold".into(), -4)].into(),
    };
    assert_eq!(graph.behaviour(graph.node("guard").unwrap()), Some(&expected));
    assert!(folder.read(LEVEL).contains("\"health\": 255"), "{}", folder.read(LEVEL));
    (0..20).for_each(|_| it.key("ctrl+Z"));
    assert_eq!(it.text().as_deref(), Some(YARD));
}

#[test]
fn a_field_that_is_left_out_at_its_default_shows_that_default() {
    let folder = Folder::with(YARD);
    let mut fields =
        (folder.project().types.complete)("kineo.Light2d", &crate::text::values::object([]))
            .unwrap()
            .0;
    assert_eq!(fields.get("shadow_mask"), None);
    folder.project().schema.fill("kineo.Light2d", &mut fields);
    assert_eq!(
        kineo_graph::editing::json::from_json::<Light2dBehaviour>(&fields).unwrap(),
        Light2dBehaviour::default()
    );
    assert!(fields.get("shadow_mask").is_some());
}

#[test]
fn the_tree_searches_renames_reparents_and_pastes() {
    let folder = Folder::with(YARD);
    let mut it = folder.open();
    it.drag(it.find("crate"), it.find("guard"));
    let graph = &it.level().mirror.graph;
    assert_eq!(
        (graph.container(graph.node("crate").unwrap()), it.pos("crate")),
        (graph.node("guard"), Vec3::ZERO)
    );

    it.key("F2");
    it.enter("hat");
    assert!(it.shows("has an entity named \"hat\" already"));
    it.key("F2");
    it.enter("box");
    it.send([egui::Event::Copy]);
    it.send([egui::Event::Paste(String::new())]);
    assert_eq!(it.selected(), ["box 2"]);
    it.key("ArrowUp");
    it.key("Delete");
    assert!(!it.texts().any(|it| it.0 == "box"));

    it.press(&["Search the entities"]);
    it.enter("mesh HA");
    assert!(it.shows("hat") && !it.shows("box 2"));
}

#[test]
fn a_prefab_is_made_placed_overridden_and_opened() {
    let folder = Folder::with(YARD);
    let mut it = folder.open();
    it.press(&["guard", "Edit", "Make a prefab…"]);
    it.key("Enter");
    assert!(folder.read("prefabs/guard.scene").contains("/* weak */"));
    let spot = it.place_of(Vec3::new(1.5, 0.0, 1.0)).unwrap();
    for by in [Vec2::ZERO, vec2(-150.0, 0.0)] {
        it.drag(it.asset("lamp"), spot + by);
    }
    it.press(&["Override its fields"]);
    it.key("ArrowRight");
    it.key("ArrowDown");
    it.set("range", "4");
    it.key("ctrl+S");
    let ranges = |folder: &Folder| {
        let mut all = Vec::from_iter(folder.graph().all::<LightBehaviour>().map(|it| it.1.range));
        all.sort_by(f32::total_cmp);
        all
    };
    assert_eq!((ranges(&folder), folder.read("lamp.scene")), (vec![4.0, 10.0], LAMP.into()));
    let graph = folder.graph();
    assert_eq!(graph.world_pose(graph.node("hat").unwrap()).unwrap().pos, Vec3::X * 3.0);

    it.press(&["Open the prefab", "bulb"]);
    it.set("range", "20");
    it.key("ctrl+S");
    assert_eq!(ranges(&folder), [4.0, 20.0]);
    it.drag(it.asset("level"), spot);
    assert!(it.shows("would then hold a copy of itself"));

    it.key("ctrl+W");
    it.right_click(it.find("● range"));
    it.press(&["Use the prefab's"]);
    it.key("ctrl+S");
    assert!(ranges(&folder) == [20.0; 2] && !folder.read(LEVEL).contains("overrides"));
}

#[test]
fn an_override_of_a_field_that_has_been_renamed_holds_and_can_be_edited() {
    let overrides = r#"[{"of": [12], "behaviour": "test.Guard", "fields": {"hp": 9}}]"#;
    let folder = Folder::with(format!(
        r#"{{"behaviours": [{{"typeID": "kineo.Prefab", "scene": "yard.scene", "overrides": {overrides}}}]}}"#
    ));
    std::fs::write(folder.path("yard.scene"), YARD).unwrap();
    let health = || folder.graph().all::<Guard>().next().unwrap().1.health;
    assert_eq!(health(), 9);
    let mut it = folder.open();
    it.press(&["Search the entities"]);
    it.enter("test.guard");
    it.press(&["guard"]);
    it.set("● health", "20");
    it.key("ctrl+S");
    assert_eq!(health(), 20);
}
