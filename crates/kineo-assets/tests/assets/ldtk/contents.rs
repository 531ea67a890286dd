//! A small project, and edits of it.

use glam::{IVec2, ivec2, vec2};
use kineo_core::serial::encoding::{decode, encode};
use kineo_core::{AssetErrorKind, Color, Image, MapWorld, Region};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{corners, quads};
use crate::builder::{Game, assert_says};
use crate::tiled::fixture;

const NAME: &str = "maps/keep.ldtk";

fn load_text(text: impl AsRef<[u8]>) -> Game {
    let mut game = Game::new();
    for name in ["cellar.ldtkl", "letters.png", "flag.png"] {
        game.write(&format!("maps/{name}"), fixture(name));
    }
    game.write(NAME, text);
    game.load("pack", [NAME]);
    game
}

/// With the values at some JSON pointers replaced.
fn load(edits: &[(&str, Value)]) -> Game {
    let mut project: Value = serde_json::from_slice(&fixture("keep.ldtk")).unwrap();
    for (pointer, value) in edits {
        *project.pointer_mut(pointer).unwrap() = value.clone();
    }
    load_text(format!("{project:#}"))
}

#[track_caller]
fn world(edits: &[(&str, Value)]) -> MapWorld {
    let game = load(edits);
    assert_eq!(game.warnings.all(), []);
    game.manifest.map_world(NAME).unwrap().clone()
}

#[test]
fn levels_are_at_their_places_and_know_their_neighbours() {
    let free = world(&[]);
    let [hall, cellar] = free.maps() else { panic!() };
    assert_eq!(hall.bounds(), (vec2(96.0, 0.0), vec2(144.0, 32.0)).into());
    assert_eq!(
        (hall.background(), hall.properties().get("dark")),
        (Some(Color::hex(0x203040)), Some(true))
    );
    assert_eq!(Vec::from_iter(free.neighbors(hall)), [(IVec2::X, cellar)]);
    assert_eq!(
        [free.map_at(vec2(150.0, -10.0)), free.map_at(vec2(100.0, -10.0))],
        [Some(cellar), None]
    );
    assert_eq!(decode::<MapWorld>(&encode(&free).unwrap()).unwrap(), free);

    for (layout, corner) in
        [("LinearHorizontal", vec2(48.0, -32.0)), ("LinearVertical", vec2(0.0, -64.0))]
    {
        assert_eq!(world(&[("/worldLayout", json!(layout))]).maps()[1].bounds().min, corner);
    }
}

#[test]
fn another_floor_is_a_neighbour_only_where_it_overlaps_and_is_not_drawn() {
    let at = |x| world(&[("/levels/1/worldDepth", json!(1)), ("/levels/1/worldX", json!(x))]);
    let sides = |world: MapWorld| Vec::from_iter(world.neighbors(&world.maps()[0]).map(|it| it.0));
    assert_eq!([sides(at(144)), sides(at(100))], [vec![], vec![IVec2::ZERO]]);
    assert_eq!(at(100).map_at(vec2(110.0, 8.0)).unwrap().name(), "Hall");
    assert_eq!(world(&[("/levels/0/worldDepth", json!(-1))]).nodes().count(), 0);
}

#[test]
fn a_project_may_have_several_worlds() {
    let project: Value = serde_json::from_slice(&fixture("keep.ldtk")).unwrap();
    let one = |name, at: usize| json!({"identifier": name, "worldLayout": "Free", "levels": [project["levels"][at]]});
    let game =
        load(&[("/worlds", json!([one("Over", 0), one("Under", 1)])), ("/levels", json!([]))]);
    let [over, under] = game.manifest.map_worlds(NAME) else { panic!() };
    let to = over.maps()[0].object("Door").unwrap().properties().get("to").unwrap();
    assert_eq!((under.name(), under.object_by_id(to).unwrap().0.name()), ("Under", "Cellar"));
}

#[test]
fn stacked_shifted_and_faded_tiles_keep_their_order() {
    let world = world(&[]);
    let walls = world.maps()[0].layer("Walls").unwrap();
    let drawn = Vec::from_iter(quads(walls).iter().map(|(quad, alpha)| (corners(quad).0, *alpha)));
    let (first, second) = (vec2(96.0, 16.0), vec2(112.0, 0.0));
    assert_eq!(
        drawn,
        [(first, 1.0), (second, 1.0), (first, 1.0), (vec2(108.0, 3.0), 0.5), (second, 1.0)]
    );
    let bottom = walls.tiles().unwrap();
    assert_eq!(bottom.get(ivec2(1, -2)).unwrap().flip(), (true, false));
    assert_eq!(bottom.properties(ivec2(1, -2)).get("tags"), Some([String::from("Hot")]));
    assert_eq!(bottom.properties(ivec2(1, -2)).get("data"), Some(String::from("ouch")));
}

#[test]
fn a_layer_has_its_offset_opacity_and_parallax() {
    let far = |scaling| {
        let world = world(&[("/defs/layers/2/parallaxScaling", json!(scaling))]);
        let layer = world.maps()[0].layer("Far").unwrap();
        let ((quad, alpha), tiles) = (quads(layer)[0], layer.tiles().unwrap());
        assert_eq!((alpha, tiles.parallax(), layer.layer()), (0.5, vec2(0.75, 0.5), 0));
        (corners(&quad), kineo_core::scene2d::tilemap::parallax_shift(tiles, vec2(120.0, 16.0)))
    };
    assert_eq!(far(false), ((vec2(132.0, 14.0), vec2(148.0, 30.0)), vec2(0.0, 0.0)));
    assert_eq!(far(true), ((vec2(123.0, 18.5), vec2(135.0, 30.5)), vec2(6.0, -8.0)));
}

#[test]
fn a_background_is_cropped_and_scaled_or_repeated_within_its_level() {
    let placed = quads(&world(&[]).maps()[0].layers()[0])[0].0;
    assert_eq!(
        (placed.region, corners(&placed)),
        ([1, 0, 4, 5], (vec2(100.0, 15.0), vec2(108.0, 30.0)))
    );

    let repeated = world(&[("/levels/0/bgPos", json!("Repeat"))]);
    let (level, mut area) = (&repeated.maps()[0], 0.0);
    for (quad, _) in quads(&level.layers()[0]) {
        let (min, max) = corners(&quad);
        assert!(level.bounds().contains(min) && level.bounds().contains(max), "{min} {max}");
        area += (max - min).element_product();
    }
    assert_eq!(area, 48.0 * 32.0);
}

#[test]
fn an_int_grid_answers_by_value_and_name_and_blocks_what_the_game_picks() {
    let world = world(&[]);
    let grid = world.maps()[0].int_grid("Walls").unwrap();
    assert_eq!(
        (grid.get(ivec2(0, -2)), grid.value("water"), grid.name(1)),
        (2, Some(3), Some("stone"))
    );
    assert_eq!(
        [vec2(120.0, 8.0), vec2(120.0, 24.0)].map(|it| grid.name_at(it)),
        [Some("water"), None]
    );
    let blocks = |map: kineo_core::TileMap| {
        assert_eq!(map.extent(), Some((ivec2(0, -2), ivec2(2, -1))));
        [0, 1, 2, 3].map(|value| map.tileset().shapes(value).len())
    };
    assert_eq!(grid.solid(["walls"]).map(blocks), Some([0, 1, 1, 0]));
    assert_eq!(grid.solid(["wood", "water"]).map(blocks), Some([0, 0, 1, 1]));
    assert_eq!(blocks(grid.solid_where(|value| value == 0)), [1, 0, 0, 0]);
    assert_eq!((grid.solid(["wall"]), grid.nodes().count()), (None, 3));
}

#[test]
fn an_entity_has_typed_fields_and_a_picture_that_the_level_does_not_draw() {
    #[derive(Debug, PartialEq, Deserialize)]
    enum Key {
        Gold,
    }
    let world = world(&[]);
    let (door, other) =
        (world.maps()[0].object("Door").unwrap(), world.maps()[1].object("Door").unwrap());
    assert_eq!((door.pos(), door.bounds().max), (vec2(120.0, 16.0), vec2(124.0, 28.0)));
    assert_eq!((door.class(), Vec::from_iter(door.tags())), ("Door", vec!["scenery"]));
    let fields = door.properties();
    assert_eq!((fields.get("to"), fields.get("key")), (Some(other.id()), Some(Key::Gold)));
    assert_eq!((fields.get("glow"), fields.get("uses")), (Some(Color::hex(0xff8000)), Some(3)));
    assert_eq!(fields.get("path"), Some([vec2(104.0, 24.0), vec2(136.0, 8.0)]));
    assert_eq!(
        fields.get("icon"),
        Some((Image::named("maps/letters.png"), Region::new(16, 0, 16, 16)))
    );
    assert_eq!(fields.get::<(Image, Region)>("editorIcon"), None);
    assert_eq!(
        ["sound", "unset"].map(|it| fields.get::<String>(it)),
        [Some("creak.wav".into()), None]
    );

    let sprite = door.sprite(1).unwrap();
    assert_eq!((sprite.size(), sprite.origin()), (Some(vec2(8.0, 8.0)), vec2(0.5, 0.0)));
    assert!(
        other.sprite(1).is_none() && world.maps()[0].layer("Things").unwrap().nodes().count() == 0
    );
}

#[test]
fn an_entity_keeps_its_id_when_others_go() {
    let id = |world: MapWorld| world.map("Cellar").unwrap().objects().next().unwrap().id();
    assert_eq!(id(world(&[])), id(world(&[("/levels/0/layerInstances", json!([]))])));
}

#[test]
fn a_project_is_read_however_it_was_saved_and_reloads_with_a_level() {
    let text = format!("\u{feff}{}", String::from_utf8(fixture("keep.ldtk")).unwrap())
        .replace('\n', "\r\n");
    let mut game = load_text(Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    assert_eq!(game.manifest.map_world(NAME), Some(&world(&[])));
    assert!(game.manifest.text(NAME).unwrap().starts_with("{\n"));

    let cellar = String::from_utf8(fixture("cellar.ldtkl")).unwrap();
    game.write("maps/cellar.ldtkl", cellar.replace("Door", "Hatch"));
    let (_, manifest) = game.library.reload(|_| true, &mut game.warnings).remove(0);
    assert!(manifest.map_world(NAME).unwrap().maps()[1].object("Hatch").is_some());
}

#[test]
fn a_fault_is_named_with_its_place() {
    use AssetErrorKind::{Malformed, NotFound, TooLarge, Unsupported};
    let (things, walls) = ("/levels/0/layerInstances/0", "/levels/0/layerInstances/1");
    let color = format!("{things}/entityInstances/0/fieldInstances/2/__value");
    for (pointer, value, kind, says) in [
        ("/jsonVersion", json!("0.9.3"), Unsupported, "open it in version 1.0"),
        (
            "/levels/1/externalRelPath",
            json!("a.ldtkl"),
            NotFound,
            "level \"Cellar\": \"a.ldtkl\": no such",
        ),
        (
            "/defs/tilesets/0/relPath",
            json!("a.png"),
            NotFound,
            "layer \"Far\": tileset \"Letters\": image",
        ),
        ("/levels/0/worldX", json!(1e30), Malformed, "levels[0].worldX: 1e30 is past the limit"),
        (
            &format!("{walls}/__gridSize"),
            json!(0),
            Malformed,
            "__gridSize: expected a whole number",
        ),
        (
            &format!("{walls}/__cWid"),
            json!(4),
            Malformed,
            "layer \"Walls\": intGridCsv: it has 6 values",
        ),
        (&format!("{walls}/__tilesetDefUid"), json!(9), Malformed, "no tileset with the uid 9"),
        (&color, json!("red"), Malformed, "entity \"Door\" at (24, 16): field \"glow\": expected"),
    ] {
        let game = load(&[(pointer, value)]);
        assert_says(game.error(NAME), says);
        assert_eq!(game.error(NAME).kind(), kind, "{says}");
    }
    let vast = [("/levels/0/bgPos", json!("Repeat")), ("/levels/0/pxWid", json!(1e9))];
    assert_eq!(load(&vast).error(NAME).kind(), TooLarge);
    assert_says(
        load_text("{\n\"defs\": {").error(NAME),
        "line 2, column 9: defs: the file is cut short",
    );
    let stray = load(&[(&format!("{walls}/autoLayerTiles/0/t"), json!(99))]);
    assert_says(&stray.warnings.all()[0], "the tile at (0, 0) has the id 99");
}
