//! Writes the rooms as an LDtk project, with the definitions and rules that the editor needs.

use glam::{IVec2, ivec2};
use serde_json::{Value, json};

use super::rooms::{ROOMS, Room};
use super::scenery::{FACE, FLOOR, RIM_LEFT, RIM_RIGHT, RIM_UP, SIZE, TOP};
use crate::pixels::{chance, places};

const TILESET: i32 = 1;
const ITEM: i32 = 2;
/// Each layer's name and type, from the front. Their uids count from 10.
const LAYERS: [(&str, &str); 3] =
    [("Things", "Entities"), ("Walls", "IntGrid"), ("Floor", "Tiles")];
/// Each entity's name, its height, and the x of its tile. Their uids count from 20.
const ENTITIES: [(&str, i32, Option<i32>); 9] = [
    ("Chest", 16, Some(32)),
    ("Elder", 16, None),
    ("Gate", 32, Some(16)),
    ("King", 16, None),
    ("Nest", 16, Some(48)),
    ("Pillar", 32, Some(0)),
    ("Rat", 16, None),
    ("Start", 16, None),
    ("Torch", 16, None),
];
/// Each field's entity, name, type and the editor's word for that. Their uids count from 40.
const FIELDS: [(&str, &str, &str, &str); 4] = [
    ("Chest", "loot", "Array<LocalEnum.Item>", "F_Enum(2)"),
    ("Elder", "plea", "Array<String>", "F_String"),
    ("Elder", "thanks", "Array<String>", "F_String"),
    ("Nest", "rats", "Int", "F_Int"),
];
/// The tile that a wall gets if there is none on that side, from the front. Uids count from 50.
const RULES: [(i32, Option<IVec2>); 5] = [
    (FACE, Some(IVec2::Y)),
    (RIM_LEFT, Some(IVec2::NEG_X)),
    (RIM_RIGHT, Some(IVec2::X)),
    (RIM_UP, Some(IVec2::NEG_Y)),
    (TOP, None),
];

fn iid(level: i32, part: i32) -> String {
    format!("77a22e00-0000-4000-8000-{level:04}{part:08}")
}

fn tags(entity: &str) -> Vec<&str> {
    Vec::from_iter(matches!(entity, "Chest" | "Elder" | "Gate").then_some("usable"))
}

fn picture(height: i32, x: Option<i32>) -> Value {
    json!(x.map(|x| json!({"tilesetUid": TILESET, "x": x, "y": 16, "w": 16, "h": height})))
}

fn definitions() -> Value {
    let rules = (50..).zip(RULES).map(|(uid, (tile, open))| {
        let wish = |at: IVec2| i32::from(at == IVec2::ONE) - i32::from(Some(at - 1) == open);
        json!({"uid": uid, "active": true, "size": 3, "tileRectsIds": [[tile]], "alpha": 1, "chance": 1,
            "breakOnMatch": tile == FACE, "pattern": Vec::from_iter(places(IVec2::splat(3)).map(wish)),
            "xModulo": 1, "yModulo": 1, "checker": "None", "tileMode": "Single", "outOfBoundsValue": 1})
    });
    let rules =
        json!([{"uid": 49, "name": "Walls", "active": true, "rules": Vec::from_iter(rules)}]);
    let values = json!([{"value": 1, "identifier": "wall", "color": "#6C4C3C", "groupUid": 0},
        {"value": 2, "identifier": "taken", "color": "#8C8498", "groupUid": 0}]);
    let layers = (10..).zip(LAYERS).map(|(uid, (name, kind))| {
        let if_walls = |value: &Value| if name == "Walls" { value.clone() } else { json!([]) };
        json!({"__type": kind, "identifier": name, "type": kind, "uid": uid, "gridSize": 16,
            "displayOpacity": 1, "intGridValues": if_walls(&values), "intGridValuesGroups": [],
            "autoRuleGroups": if_walls(&rules), "tilesetDefUid": (name != "Things").then_some(TILESET)})
    });
    let entities = (20..).zip(ENTITIES).map(|(uid, (name, height, x))| {
        let fields = (40..).zip(FIELDS).filter(|it| it.1.0 == name).map(|(uid, (_, name, kind, word))| {
            json!({"identifier": name, "__type": kind, "uid": uid, "type": word,
                "isArray": kind.starts_with("Array"), "canBeNull": false})
        });
        json!({"identifier": name, "uid": uid, "tags": tags(name), "width": 16, "height": height,
            "color": "#FFC838", "renderMode": if x.is_some() { "Tile" } else { "Ellipse" },
            "tilesetId": x.map(|_| TILESET), "tileRenderMode": "FitInside", "tileRect": picture(height, x),
            "pivotX": 0.5, "pivotY": 1, "fieldDefs": Vec::from_iter(fields)})
    });
    let items = ["Carrot", "Thorn", "Key", "SunCarrot"].map(|id| json!({"id": id, "color": 0}));
    json!({"layers": Vec::from_iter(layers), "entities": Vec::from_iter(entities),
        "tilesets": [{"__cWid": SIZE.x / 16, "__cHei": SIZE.y / 16, "identifier": "Tiles", "uid": TILESET,
            "relPath": "tiles.png", "pxWid": SIZE.x, "pxHei": SIZE.y, "tileGridSize": 16, "spacing": 0,
            "padding": 0, "tags": [], "enumTags": [], "customData": [], "savedSelections": []}],
        "enums": [{"identifier": "Item", "uid": ITEM, "values": items, "tags": []}],
        "externalEnums": [], "levelFields": []})
}

fn entity(room: &Room, cell: IVec2, iid: String) -> Option<Value> {
    let letter = room.at(cell)?;
    let (uid, (name, height, x)) = (20..).zip(ENTITIES).find(|it| it.1.0.starts_with(letter))?;
    let fields = (40..).zip(FIELDS).filter(|it| it.1.0 == name).map(|(uid, (_, name, kind, _))| {
        let value = match name {
            "loot" => json!(room.loot),
            "plea" => json!(["plea-1", "plea-2", "plea-3"]),
            "thanks" => json!(["thanks-1", "thanks-2"]),
            _ => json!(room.rats_in_a_nest),
        };
        let each = value.as_array().cloned().unwrap_or(vec![value.clone()]);
        let id = if kind == "Int" { "V_Int" } else { "V_String" };
        let edited = Vec::from_iter(each.iter().map(|it| json!({"id": id, "params": [it]})));
        json!({"__identifier": name, "__type": kind, "__value": value, "defUid": uid, "realEditorValues": edited})
    });
    Some(
        json!({"__identifier": name, "__grid": cell.to_array(), "__pivot": [0.5, 1], "__tags": tags(name),
        "__tile": picture(height, x), "iid": iid, "width": 16, "height": height, "defUid": uid,
        "px": (cell * 16 + ivec2(8, 16)).to_array(), "fieldInstances": Vec::from_iter(fields)}),
    )
}

fn level(number: i32, room: &Room) -> Value {
    let size = room.size();
    let cells = || (0..).zip(places(size));
    let tile = |cell: IVec2, tile: i32, source: &[i32]| json!({"px": (cell * 16).to_array(), "src": [tile * 16, 0], "f": 0, "t": tile, "d": source, "a": 1});
    let is_wall = |cell: IVec2| room.at(cell).is_none_or(|it| it == '#');
    let matches = |(face, open): (i32, Option<IVec2>), cell: IVec2| {
        let is_reached = face == FACE || is_wall(cell + IVec2::Y);
        is_wall(cell) && is_reached && open.is_none_or(|side| !is_wall(cell + side))
    };
    let layers = (10..).zip(LAYERS).map(|(uid, (name, kind))| {
        let mut layer = json!({"__identifier": name, "__type": kind, "__cWid": size.x, "__cHei": size.y,
            "__gridSize": 16, "__opacity": 1, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0,
            "__tilesetDefUid": (name != "Things").then_some(TILESET), "iid": iid(number, uid),
            "levelId": number, "layerDefUid": uid, "pxOffsetX": 0, "pxOffsetY": 0, "visible": true,
            "intGridCsv": [], "autoLayerTiles": [], "gridTiles": [], "entityInstances": [], "seed": 1});
        if name == "Things" {
            let entities = cells().filter_map(|(at, cell)| entity(room, cell, iid(number, 100 + at)));
            layer["entityInstances"] = entities.collect();
        } else if name == "Walls" {
            let value = |cell| room.at(cell).map_or(0, |it| i32::from(it == '#') + 2 * i32::from("CEPT".contains(it)));
            layer["intGridCsv"] = places(size).map(value).collect();
            let tiles = (50..55).zip(RULES).rev().flat_map(|(uid, rule)| {
                let matched = cells().filter(move |it| matches(rule, it.1));
                matched.map(move |(at, cell)| tile(cell, rule.0, &[uid, at]))
            });
            layer["autoLayerTiles"] = tiles.collect();
        } else {
            let floor = |(at, cell)| tile(cell, FLOOR + (chance(cell, 1) * 3.99) as i32, &[at]);
            layer["gridTiles"] = cells().filter(|it| !is_wall(it.1)).map(floor).collect();
        }
        layer
    });
    json!({"identifier": room.name, "iid": iid(number, 0), "uid": number, "worldX": room.corner.x * 16,
        "worldY": room.corner.y * 16, "worldDepth": 0, "pxWid": size.x * 16, "pxHei": size.y * 16,
        "__bgColor": "#17101F", "fieldInstances": [], "__neighbours": [], "layerInstances": Vec::from_iter(layers)})
}

pub fn project() -> Vec<u8> {
    let levels = Vec::from_iter((100..).zip(&ROOMS).map(|(number, room)| level(number, room)));
    let mut project = json!({"__header__": {"fileType": "LDtk Project JSON", "app": "LDtk", "appVersion": "1.5.3"},
        "iid": iid(0, 0), "dummyWorldIid": iid(0, 1), "jsonVersion": "1.5.3", "nextUid": 200,
        "worldLayout": "Free", "defaultGridSize": 16, "bgColor": "#17101F", "defaultLevelBgColor": "#17101F",
        "minifyJson": true, "externalLevels": false, "flags": [], "toc": [], "worlds": [],
        "defs": definitions(), "levels": levels});
    project.sort_all_objects();
    format!("{project}\n").into()
}
