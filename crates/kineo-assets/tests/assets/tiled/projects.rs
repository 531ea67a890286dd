//! The defaults of a project's classes, and worlds.

use glam::{IVec2, vec2};
use kineo_core::{AssetErrorKind, Color, Properties};
use serde_json::{Value, json};

use super::*;
use crate::builder::assert_says;

fn member(name: &str, kind: &str, class: &str, value: Value) -> Value {
    json!({"name": name, "type": kind, "propertyType": class, "value": value})
}

fn class(name: &str, uses: &[&str], members: &[Value]) -> Value {
    json!({"name": name, "type": "class", "useAs": uses, "members": members})
}

fn project() -> String {
    let int = |name, value| member(name, "int", "", json!(value));
    let loot = [
        int("coins", 1),
        int("gems", 2),
        member("icon", "file", "", json!("coin.png")),
        member("glow", "color", "", json!("")),
    ];
    let classes = [
        class(
            "Enemy",
            &["object", "tile"],
            &[int("health", 10), member("loot", "class", "Loot", json!({"coins": 5}))],
        ),
        class("Loot", &["property"], &loot),
        class("Wall", &["tile"], &[member("solid", "bool", "", json!(true)), int("health", 99)]),
        class("Cave", &["map", "layer"], &[int("echo", 3)]),
    ];
    json!({"folders": ["../maps"], "propertyTypes": classes}).to_string()
}

fn load_with(path: &str, project: &str, map: &str) -> Game {
    let mut game = game();
    game.write(path, project);
    game.write(MAP, map);
    game.load("pack", [MAP]);
    game
}

fn all(properties: &Properties) -> Value {
    json!(properties)
}

#[test]
fn what_a_map_does_not_set_comes_from_its_class() {
    let map = "<map class='Cave' width='2' height='2' tilewidth='16' tileheight='16'>
        <tileset firstgid='1' tilewidth='16' tileheight='16'>
          <image source='letters.png'/><tile id='0' type='Wall'/>
        </tileset>
        <objectgroup class='Cave'>
          <object type='Enemy'/>
          <object type='Enemy' gid='1'/>
          <object type='Cave'><properties>
            <property name='boss' type='class' propertytype='Enemy'><properties>
              <property name='loot' type='class' propertytype='Loot'><properties>
                <property name='gems' type='int' value='7'/>
              </properties></property>
            </properties></property>
          </properties></object>
          <object gid='1'><properties><property name='health' type='int' value='4'/></properties></object>
        </objectgroup></map>";
    let game = load_with("game.tiled-project", &project(), map);
    let map = game.manifest.tiled_map(MAP).unwrap();
    let enemy = |gems| json!({"health": 10, "loot": {"coins": 5, "gems": gems, "icon": "coin.png", "glow": null}});
    let objects = Vec::from_iter(map.objects().map(|it| all(it.properties())));
    assert_eq!(
        objects,
        [enemy(2), enemy(2), json!({"boss": enemy(7)}), json!({"solid": true, "health": 4})]
    );
    assert_eq!(
        [map.properties(), map.layers()[0].properties()].map(|it| it.get("echo")),
        [Some(3); 2]
    );
    assert_eq!((map.tileset().shapes(0).len(), game.codes()), (1, vec![]));
}

#[test]
fn the_project_gives_the_members_of_a_json_map_their_types() {
    let bag = json!({"name": "bag", "type": "class", "propertytype": "Loot", "value": {"icon": "a.png", "glow": "#ffff0000"}});
    let map = json!({"tilewidth": 8, "tileheight": 8, "properties": [bag]}).to_string();
    let game = load_with("tiled/game.tiled-project", &project(), &map);
    let bag = game.manifest.tiled_map(MAP).unwrap().properties().get::<Value>("bag").unwrap();
    assert_eq!(
        bag,
        json!({"coins": 1, "gems": 2, "icon": "maps/a.png", "glow": Color::rgb(1.0, 0.0, 0.0)})
    );
}

const CAVE: &str = "<map class='Cave' tilewidth='8' tileheight='8'/>";

#[test]
fn the_nearest_project_counts_and_an_edit_of_it_reloads_the_map() {
    let mut game = game();
    game.write("a.tiled-project", project());
    game.write("maps/z.tiled-project", project().replace(":3", ":4"));
    game.write(MAP, CAVE);
    game.load("pack", [MAP]);
    assert_eq!(game.manifest.tiled_map(MAP).unwrap().properties().get("echo"), Some(4));
    game.write("maps/z.tiled-project", project().replace(":3", ":5"));
    let (_, manifest) = game.library.reload(|_| true, &mut game.warnings).remove(0);
    assert_eq!(manifest.tiled_map(MAP).unwrap().properties().get("echo"), Some(5));
}

#[test]
fn a_project_that_is_outside_the_assets_or_broken_is_reported() {
    let outside = load_with("../game.tiled-project", &project(), CAVE);
    assert_says(&outside.warnings.all()[0], "move game.tiled-project into the assets folder");
    let broken = load_with("a.tiled-project", "{\n\"folders\": [", CAVE);
    assert_says(broken.error(MAP), "project \"a.tiled-project\": line 2");

    let within = |outer: u32, inner: u32, count: u32| {
        let members =
            (0..count).map(|at| member(&at.to_string(), "class", &inner.to_string(), json!({})));
        class(&outer.to_string(), &[], &Vec::from_iter(members))
    };
    let multiplying = Vec::from_iter((0..40).map(|at| within(at, at + 1, 2)));
    for (classes, says) in [(vec![within(0, 0, 1)], "64 levels"), (multiplying, "1 MiB")] {
        let game =
            Game::with_file("a.tiled-project", json!({"propertyTypes": classes}).to_string());
        assert_says(game.error("a.tiled-project"), says);
        assert_eq!(game.error("a.tiled-project").kind(), AssetErrorKind::TooLarge);
    }
}

const WORLD: &str = "maps/land.world";

fn load_world(world: Value) -> Game {
    let mut game = game();
    let layers = "<layer width='2' height='2'><data encoding='csv'>1,0,0,0</data></layer>
        <objectgroup><object name='spot' x='3' y='4'/></objectgroup>";
    for name in ["home.tmx", "x1-y0.tmx", "x-1-y2.tmx", "x5-y5.tmx.bak"] {
        game.write(&format!("maps/{name}"), with_layers(layers));
    }
    game.write(WORLD, world.to_string());
    game.load("pack", [WORLD]);
    game
}

#[test]
fn a_world_places_the_maps_that_it_lists_and_those_that_fit_its_patterns() {
    let pattern = json!({"regexp": r"x(-?\d+)-y(-?\d+)\.tmx", "multiplierX": 32, "multiplierY": 32, "offsetX": 100});
    let game = load_world(
        json!({"maps": [{"fileName": "home.tmx", "x": 100, "y": 16}], "patterns": [pattern]}),
    );
    let world = game.manifest.map_world(WORLD).unwrap();
    let corners = Vec::from_iter(world.maps().iter().map(|map| (map.name(), map.bounds().min)));
    let expected = [
        ("maps/home.tmx", vec2(100.0, -48.0)),
        ("maps/x-1-y2.tmx", vec2(68.0, -96.0)),
        ("maps/x1-y0.tmx", vec2(132.0, -32.0)),
    ];
    assert_eq!(corners, expected);
    let home = &world.maps()[0];
    assert_eq!(home.object("spot").unwrap().pos(), vec2(103.0, -20.0));
    assert_eq!(home.layers()[0].tiles().unwrap().bounds().unwrap().min, vec2(100.0, -32.0));
    assert_eq!(Vec::from_iter(world.neighbors(home)), [(IVec2::X, &world.maps()[2])]);
}

#[test]
fn a_fault_of_a_world_is_named_with_its_place() {
    for (world, says) in [
        (json!({"maps": [{"fileName": "lost.tmx"}]}), "map \"maps/lost.tmx\": no such file"),
        (json!({"maps": [{"fileName": "home.tmx", "x": "far"}]}), "maps[0].x"),
        (json!({"patterns": [{"regexp": "(a"}]}), "patterns[0].regexp"),
        (json!({"patterns": [{"regexp": "(a)"}]}), "two groups"),
        (json!({}), "it is not a Tiled world"),
    ] {
        assert_says(load_world(world).error(WORLD), says);
    }
}
