use glam::{Vec2, ivec2, vec2};
use kineo_core::scene2d::tilemap::{TileQuad, sort_point, visit_quads, visit_shapes};
use kineo_core::{Color, Image, Node, ObjectShape, Tile, TileMap, TiledMap};

use super::*;

fn level() -> TiledMap {
    map_of(fixture("level.tmx"))
}

fn quads(map: &TileMap, time: f64) -> Vec<TileQuad> {
    let mut quads = Vec::new();
    visit_quads(map, Vec2::splat(-500.0), Vec2::splat(500.0), time, |quad| quads.push(quad));
    quads
}

fn shapes(map: &TileMap) -> Vec<(Vec<Vec2>, bool)> {
    let mut all = Vec::new();
    let (min, max) = (Vec2::splat(-500.0), Vec2::splat(500.0));
    visit_shapes(map, min, max, |shape| all.push((shape.points.to_vec(), shape.one_way)));
    all
}

#[track_caller]
fn assert_same_corners(found: &[Vec2], expected: [[f32; 2]; 4]) {
    assert!(found.len() == 4 && expected.iter().all(|&it| found.contains(&it.into())), "{found:?}");
}

#[test]
fn what_tiled_saves_as_json_loads_as_its_xml_does() {
    assert_eq!(map_of(fixture("level.tmj")), level());
    let mut game = game();
    game.write("maps/level.json", fixture("level.tmj"));
    game.write("other.json", r#"{"about": ["tilesets", "layers", "tilewidth"]}"#);
    game.load("pack", ["maps/level.json", "maps/letters.tsx", "maps/letters.tsj", "other.json"]);
    assert_eq!(game.manifest.tiled_map("maps/level.json"), Some(&level()));
    assert!(game.manifest.text("other.json").is_some());
    let tileset = game.manifest.tileset("maps/letters.tsx").unwrap();
    assert_eq!((tileset.len(), game.manifest.tileset("maps/letters.tsj")), (4, Some(tileset)));
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let codings = [
        ("", "<tile gid='1'/><tile/><tile gid='2147483651'/><tile gid='2'/>"),
        ("encoding='csv'", "\r\n1,0,\r\n2147483651, 2\r\n"),
        ("encoding='base64'", " AQAAAAAAAAADAACAAgAAAA== "),
        ("encoding='base64' compression='zlib'", "eJxjZIAAZgaGBiYgDQACwACH"),
        ("encoding='base64' compression='gzip'", "H4sIAAAAAAACA2NkgABmBoYGJiANAD6ls9cQAAAA"),
        ("encoding='base64' compression='zstd'", "KLUv/SAQgQAAAQAAAAAAAAADAACAAgAAAA=="),
    ];
    let flipped = Tile::new(2).with_flip(true, false);
    let expected = [([0, -2], flipped), ([1, -2], Tile::new(1)), ([0, -1], Tile::new(0))];
    for (coding, data) in codings {
        let map = map_of(with_data(coding, data));
        let tiles = map.layers()[0].tiles().unwrap().tiles();
        assert_eq!(Vec::from_iter(tiles.map(|(cell, it)| (cell.to_array(), it))), expected);
    }
}

#[test]
fn an_infinite_map_keeps_its_chunks_where_they_are() {
    let json = r#"{"infinite": true, "tilewidth": 16.0, "tileheight": 16,
        "tilesets": [{"firstgid": 1, "source": "letters.tsj"}],
        "layers": [{"type": "tilelayer", "chunks": [
            {"x": -100, "y": -50, "width": 2, "height": 1, "data": [0, 2]},
            {"x": 7, "y": 9, "width": 1, "height": 1, "data": [3]}]}]}"#;
    let map = map_of(json);
    let tiles = map.layers()[0].tiles().unwrap();
    assert_eq!(tiles.get(ivec2(-99, 49)), Some(Tile::new(1)));
    assert_eq!(tiles.get(ivec2(7, -10)), Some(Tile::new(2)));
    assert_eq!(map.bounds(), (vec2(-99.0, -10.0) * 16.0, vec2(8.0, 50.0) * 16.0).into());
}

#[test]
fn groups_fold_into_their_layers_and_hidden_layers_give_no_nodes() {
    let map = level();
    assert_eq!(map.bounds(), (vec2(0.0, -32.0), vec2(48.0, 0.0)).into());
    let layer = map.layer("world/ground").unwrap();
    assert_eq!((layer.name(), layer.layer()), ("ground", 1));
    assert_eq!(layer.properties().get("wet"), Some(true));
    let tiles = layer.tiles().unwrap();
    assert_eq!((tiles.pos, tiles.parallax()), (vec2(0.0, -10.0), vec2(0.25, 1.0)));
    assert_eq!((tiles.tint, tiles.layer()), (Color::WHITE.with_alpha(0.25), 1));
    let nodes: Vec<Node> = map.nodes().collect();
    let [Node::TileMap(sky), Node::TileMap(_)] = &nodes[..] else { panic!("{nodes:?}") };
    assert!(quads(sky, 0.0).iter().any(|quad| quad.corner == vec2(1.0 - 24.0, -10.0)));
    assert_eq!(map.layer("things").unwrap().nodes().count(), 2);
}

#[test]
fn tiles_keep_their_properties_shapes_and_animations() {
    let map = level();
    let tiles = map.layer("ground").unwrap().tiles().unwrap();
    assert_eq!(tiles.properties(ivec2(0, -2)).get("health"), Some(3));
    assert_eq!(tiles.properties(ivec2(0, -2)).get("class"), Some("crate".to_owned()));
    let [(post, false), (ledge, true)] = &shapes(tiles)[..] else { panic!() };
    // The cell's bottom is at −42, and the tile is 20 tall and moved by (2, 1).
    assert_same_corners(post, [[2.0, -21.0], [6.0, -21.0], [2.0, -31.0], [6.0, -31.0]]);
    assert_same_corners(ledge, [[16.0, -42.0], [32.0, -42.0], [16.0, -26.0], [32.0, -26.0]]);
    let left_edges = [0.2, 0.3, 0.8].map(|time| quads(tiles, time)[1].region[0]);
    assert_eq!(left_edges, [19, 1, 19]);
}

#[test]
fn properties_have_their_types() {
    let map = level();
    let properties = map.properties();
    assert_eq!(map.background(), Some(Color::hex(0xff8000)));
    assert_eq!(properties.get("fog"), Some(Color::hex(0xff0000).with_alpha(128.0 / 255.0)));
    assert_eq!(properties.get("gravity"), Some(9.5));
    assert_eq!(properties.get::<String>("music").unwrap(), "maps/sounds/cave.ogg");
    assert_eq!(properties.get::<String>("story").unwrap(), "Fish & chips\nfor René");

    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Door {
        keys: Vec<u32>,
    }
    let xml = "<properties><property name='door' type='class'><properties>\
               <property name='keys' type='list'><item type='int' value='7'/></property>\
               </properties></property></properties>";
    let json = r#"{"tilewidth": 1, "tileheight": 1,
        "properties": [{"name": "door", "type": "class", "value": {"keys": [7]}}]}"#;
    for map in [map_of(with_layers(xml)), map_of(json)] {
        assert_eq!(map.properties().get("door"), Some(Door { keys: vec![7] }));
    }
}

#[test]
fn lists_and_colours_inside_a_class_read_alike_from_xml_and_json() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Chest {
        glow: Color,
        coins: Vec<u32>,
        grid: Vec<Vec<f32>>,
        empty: Vec<bool>,
        sounds: Vec<String>,
        keys: Vec<Key>,
    }
    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Key {
        r#type: String,
        value: u32,
        tints: Vec<Option<Color>>,
    }
    let xml = "<properties><property name='loot' type='class' propertytype='Chest'><properties>
        <property name='glow' type='color' value='#ffff8000'/>
        <property name='coins' type='list'><item type='int' value='1'/><item type='object' value='5'/></property>
        <property name='grid' type='list'><item type='list'><item type='float' value='0.5'/></item></property>
        <property name='empty' type='list'/>
        <property name='sounds' type='list'><item type='file' value='../a.ogg'/><item value='b'/></property>
        <property name='keys' type='list'><item type='class' propertytype='Key'><properties>
          <property name='type' value='gold'/><property name='value' type='int' value='3'/>
          <property name='tints' type='list'><item type='color' value='#ff0000ff'/><item type='color' value=''/></property>
        </properties></item></property>
        </properties></property></properties>";
    let json = r##"{"tilewidth": 1, "tileheight": 1, "properties": [{"name": "loot", "type": "class", "value": {
        "glow": "#ffff8000",
        "coins": [{"type": "int", "value": 1}, {"type": "object", "value": 5}],
        "grid": [{"type": "list", "value": [{"type": "float", "value": 0.5}]}],
        "empty": [],
        "sounds": [{"type": "file", "value": "../a.ogg"}, {"type": "string", "value": "b"}],
        "keys": [{"type": "class", "propertytype": "Key", "value": {"type": "gold", "value": 3,
            "tints": [{"type": "color", "value": "#ff0000ff"}, {"type": "color", "value": ""}]}}]
    }}]}"##;
    for map in [map_of(with_layers(xml)), map_of(json)] {
        let expected = Chest {
            glow: Color::hex(0xff8000),
            coins: vec![1, 5],
            grid: vec![vec![0.5]],
            empty: vec![],
            sounds: vec!["a.ogg".into(), "b".into()],
            keys: vec![Key {
                r#type: "gold".into(),
                value: 3,
                tints: vec![Some(Color::hex(0xff)), None],
            }],
        };
        assert_eq!(map.properties().get("loot"), Some(expected));
    }
}

#[test]
fn hexagons_of_odd_sizes_are_as_far_apart_as_in_the_tiled_that_saved_them() {
    // A pitch is the side and half of the rest of the size, rounded down. Before Tiled 1.10.1 the
    // size was first rounded down to an even number.
    let cases = [
        ("version='1.10' tiledversion='1.11.2'", 65, 33, 49.0),
        ("version='1.10' tiledversion='1.10.1'", 65, 32, 48.0),
        ("version='1.8' tiledversion='1.12.0'", 33, 17, 25.0),
        ("version='1.10'", 18, 7, 12.0),
        ("", 65, 33, 49.0),
        ("version='1.10' tiledversion='1.10.0'", 65, 33, 48.0),
        ("version='1.9'", 65, 33, 48.0),
    ];
    for (version, size, side, pitch) in cases {
        for (axis, along) in [("x", ivec2(1, 0)), ("y", ivec2(0, -1))] {
            let map = map_of(format!(
                "<map {version} orientation='hexagonal' staggeraxis='{axis}' hexsidelength='{side}' \
                 tilewidth='{size}' tileheight='{size}' width='1' height='1'>\
                 <layer width='1' height='1'><data encoding='csv'>0</data></layer></map>"
            ));
            let (tiles, first) = (map.layers()[0].tiles().unwrap(), ivec2(0, -1));
            let apart =
                |cells| (tiles.cell_center(first + cells) - tiles.cell_center(first)).length();
            assert_eq!(apart(along * 10), pitch * 10.0, "{version}, {axis}");
            assert_eq!(apart(along.perp()), (size / 2 * 2) as f32);
            if !version.contains("1.10.0") && version != "version='1.9'" {
                let top_left = tiles.cell_center(first) + tiles.cell_size() * vec2(-0.5, 0.5);
                assert_eq!(top_left, Vec2::ZERO, "{version}, {axis}");
            }
        }
    }
}

/// A map whose one cell shows the animated tile 0, of 12 × 8, and then the tiles `frames`. The
/// tile 2 is of 36 × 44.
fn animated(settings: &str, frames: &[u32]) -> String {
    let frames = frames.iter().map(|it| format!("<frame tileid='{it}' duration='1000'/>"));
    let tileset = format!(
        "<tileset firstgid='1' name='props' {settings}><tileoffset x='9' y='0'/>\
         <tile id='0'><image source='flag.png'/><animation>{}</animation></tile>\
         <tile id='2'><image source='letters.png'/></tile></tileset>",
        frames.collect::<String>()
    );
    with_data("encoding='csv'", "1,0,0,0")
        .replace("<tileset firstgid='1' source='letters.tsx'/>", &tileset)
}

#[test]
fn the_frames_of_an_animation_are_stretched_to_its_tile() {
    let narrow = 36.0 * 8.0 / 44.0;
    let cases = [
        ("", vec2(12.0, 8.0), 3.0),
        ("fillmode='preserve-aspect-fit'", vec2(narrow, 8.0), narrow / 4.0 + (12.0 - narrow) / 2.0),
        ("tilerendersize='grid'", vec2(16.0, 16.0), 4.0),
    ];
    for (settings, size, left) in cases {
        let map = map_of(animated(settings, &[0, 2]));
        let quad = quads(map.layers()[0].tiles().unwrap(), 1.5)[0];
        assert_eq!(quad.region, [0, 0, 36, 44]);
        assert!((quad.right + quad.up).abs_diff_eq(size, 1e-4), "{settings}: {quad:?}");
        assert!(quad.corner.abs_diff_eq(vec2(left, -16.0), 1e-4), "{settings}: {quad:?}");
    }
}

#[test]
fn the_frames_of_a_deleted_tile_are_left_out_with_a_warning() {
    for (frames, widths) in [(&[2, 1, 0][..], [36, 12, 36]), (&[1, 7], [12; 3])] {
        let game = load(animated("", frames));
        let tiles = game.manifest.tiled_map(MAP).unwrap().layers()[0].tiles().unwrap();
        assert_eq!([0.5, 1.5, 2.5].map(|time| quads(tiles, time)[0].region[2]), widths);
        let warning = game.warnings.all()[0].message();
        assert!(warning.contains("\"props\"") && warning.contains("shows tile 1,"), "{warning}");
    }
}

#[test]
fn objects_are_sorted_by_y_among_sprites_unless_their_layer_has_a_manual_order() {
    let sorted_at = |node: Node| match node {
        Node::Sprite(sprite) => sprite.y_sort().then_some(sprite.transform.pos.y),
        Node::TileMap(map) => sort_point(&map).map(|point| point.y),
        _ => panic!("{node:?}"),
    };
    // Tile 4 is animated.
    let objects = "<object gid='1' y='30'/><object gid='4' y='20' rotation='90'/>\
                   <object y='10'><text>Hi</text></object>";
    let by_y = [Some(-10.0), Some(-20.0), Some(-30.0)];
    for (layer, expected) in [("", by_y), ("parallaxx='2'", by_y), ("draworder='index'", [None; 3])]
    {
        let map = map_of(with_layers(&format!("<objectgroup {layer}>{objects}</objectgroup>")));
        let text = serde_json::to_string(&map).unwrap();
        assert!(!text.contains("in_order"), "a replay's hash of a map must stay as it is");
        assert_eq!(serde_json::from_str::<TiledMap>(&text).unwrap(), map);
        assert_eq!(Vec::from_iter(map.nodes().map(sorted_at)), expected);
        let one_by_one = map.layers()[0].objects().iter().rev().filter_map(|it| it.node());
        assert_eq!(Vec::from_iter(one_by_one.map(sorted_at)), expected);
    }
}

#[test]
fn objects_are_in_our_axes() {
    let map = level();
    let object = |name| map.object(name).unwrap();
    let start = object("start");
    assert_eq!((start.shape(), start.class()), (ObjectShape::Point, "spawn"));
    assert_eq!(start.pos(), vec2(8.0, -24.0));
    assert_eq!(start.properties().get("next"), Some(object("door").id()));
    let door = [[10.0, -20.0], [10.0, -24.0], [4.0, -20.0], [4.0, -24.0]];
    assert_same_corners(object("door").outline(), door);
    assert_eq!(object("route").outline(), [vec2(5.0, -5.0), vec2(15.0, -5.0), vec2(15.0, -2.0)]);
    assert!(object("pond").center().abs_diff_eq(vec2(10.0, -5.0), 1e-4));
    assert_eq!(object("sign").text(), Some("Mind the gap"));
}

#[test]
fn objects_on_an_isometric_map_lie_along_its_grid() {
    let objects = "<objectgroup><object x='16' y='0' width='16' height='16'/></objectgroup>";
    let text =
        with_layers(objects).replace("tilewidth='16'", "tilewidth='32' orientation='isometric'");
    let diamond = [[48.0, -8.0], [64.0, -16.0], [48.0, -24.0], [32.0, -16.0]];
    assert_same_corners(map_of(text).objects().next().unwrap().outline(), diamond);
}

#[test]
fn an_object_takes_what_it_lacks_from_its_template_and_its_tile() {
    let map = level();
    let object = map.object("box").unwrap();
    assert_eq!((object.class(), object.tile()), ("crate", Some(Tile::new(3))));
    let properties = object.properties();
    assert_eq!((properties.get("health"), properties.get("heavy")), (Some(5), Some(false)));
    assert_eq!(properties.get::<String>("loot").unwrap(), "coin");

    let alone = "<map tilewidth='8' tileheight='8'><objectgroup><object template='crate.tx'/>\
                 </objectgroup></map>";
    assert_eq!(map_of(alone).nodes().count(), 1);
}

#[test]
fn a_tile_objects_picture_and_collider_are_stretched_and_turned_alike() {
    let map = level();
    let object = map.object("box").unwrap();
    // Twice as wide as its tile, offset by (4, 1), and turned so that its right points down.
    let tiles = object.tile_map().unwrap();
    let quad = quads(&tiles, 0.0)[0];
    let picture = (vec2(41.0, -34.0), vec2(0.0, -32.0), vec2(20.0, 0.0));
    assert_eq!((quad.corner, quad.right, quad.up), picture);
    let post = [[61.0, -34.0], [51.0, -34.0], [61.0, -42.0], [51.0, -42.0]];
    assert_same_corners(&shapes(&tiles)[0].0, post);
    let sprite = object.sprite(1).unwrap();
    let corner = sprite.transform.to_parent(-sprite.origin() * sprite.size().unwrap());
    assert!(corner.abs_diff_eq(quad.corner, 1e-4), "{corner}");
}

#[test]
fn a_maps_images_load_with_it_and_go_with_their_last_holder() {
    let mut game = load(fixture("level.tmx"));
    let loaded = |game: &Game| {
        ["maps/flag.png", "maps/letters.png"]
            .map(|it| game.library.image(Image::named(it)).is_some())
    };
    assert_eq!(loaded(&game), [true, true]);
    game.load("flag", ["maps/flag.png"]);
    game.unload("pack");
    assert_eq!(loaded(&game), [true, false]);
    game.unload("flag");
    assert_eq!(loaded(&game), [false, false]);
}

#[test]
fn a_normal_map_is_named_by_a_property() {
    let tileset = "<tileset firstgid='1' tilewidth='4' tileheight='4'><image source='flag.png'/>\
                   <properties><property name='normal_map' type='file' value='letters.png'/>\
                   </properties></tileset>";
    let text = with_data("encoding='csv'", "1,0,0,0");
    let game = load(text.replace("<tileset firstgid='1' source='letters.tsx'/>", tileset));
    let tiles = game.manifest.tiled_map(MAP).unwrap().layers()[0].tiles().unwrap();
    let normals = Image::named("maps/letters.png");
    assert_eq!(quads(tiles, 0.0)[0].normal_map, Some(normals));
    assert!(game.library.image(normals).is_some());
}

#[test]
fn a_map_survives_serde() {
    let text = serde_json::to_string(&level()).unwrap();
    assert_eq!(serde_json::from_str::<TiledMap>(&text).unwrap(), level());
}

#[test]
fn a_collision_shape_may_come_from_a_template() {
    let body =
        "width='8' height='4'><properties><property name='one_way' value='true'/></properties>";
    let shapes = |object: &str| {
        let mut game = game();
        game.write("maps/ledge.tx", format!("<template><object {body}</object></template>"));
        let tile = format!(
            "<tile id='0'><objectgroup><object x='2' {object}</object></objectgroup></tile>"
        );
        let image = "<image source='letters.png'/>";
        game.write(
            "maps/a.tsx",
            format!("<tileset tilewidth='16' tileheight='16'>{image}{tile}</tileset>"),
        );
        game.load("pack", ["maps/a.tsx"]);
        game.manifest.tileset("maps/a.tsx").unwrap().shapes(0).to_vec()
    };
    assert_eq!(shapes("template='ledge.tx'>"), shapes(body));
    assert!(shapes(body)[0].one_way());
}
