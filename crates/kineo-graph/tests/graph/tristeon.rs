use glam::{IVec2, Vec2, vec2};
use kineo_core::{LightKind2d, Region, Transform2d};
use kineo_graph::builtin::*;
use kineo_graph::read_scene;
use kineo_graph::tristeon::Project;

use super::*;

const SCENE: &str = r#"{"typeID": "Tristeon::Scene", "layers": [
  {"typeID": "Tristeon::TileLayer", "name": "Ground", "instanceID": 1, "columns": 2, "rows": 2,
   "tilesets": ["Assets://sets\\a.tileset"], "tileData": "-1,-1,3,-2,0,-2,-1,-1,"},
  {"typeID": "Tristeon::ActorLayer", "name": "Cast", "instanceID": 2, "actors": [
    {"typeID": "Tristeon::AnimationSprite", "name": "Hero", "instanceID": 4000000000,
     "position": {"x": 3.5, "y": -2, "typeID": "Tristeon::VectorType<float>"}, "rotation": 22.5,
     "scale": {"x": 2, "y": 4}, "flip": {"x": true, "y": false}, "clipPath": "walk.clip",
     "behaviours": [
       {"typeID": "Tristeon::BoxCollider", "instanceID": 5, "width": 10, "height": 20,
        "offset": {"x": 8, "y": 8}, "friction": 0.25},
       {"typeID": "Tristeon::PhysicsBody", "instanceID": 6, "type": 2},
       {"typeID": "Tristeon::SpotLight", "instanceID": 7, "renderMask": 255, "innerCutoff": 45}]},
    {"typeID": "Tristeon::Camera", "name": "Map", "instanceID": 8, "zoom": 0.5,
     "screenSize": {"x": 0.5, "y": 0.25}, "screenCoordinates": {"x": -0.5, "y": 0.5}}]}]}"#;

struct Files;

impl Project for Files {
    fn name(&self, path: &str) -> String {
        format!("game/{path}")
    }

    fn text(&self, path: &str) -> Option<String> {
        let text = match path {
            "settings.tristeon" => r#"{"graphics": {"tileWidth": 32, "tileHeight": 16}}"#,
            "sets/a.tileset" => {
                r#"{"id": 4294967294, "width": 2, "height": 2, "albedoPath": "a.png",
                    "spacingBottom": 10, "verticalSpacing": 1, "tileInfo": [{}, {}, {}, {"hasCollider": true}]}"#
            }
            "walk.clip" => {
                r#"{"cols": 3, "rows": 1, "startIndex": 1, "endIndex": 2, "playbackRate": 0.5,
                    "albedo": {"guid": 77}, "spacing": {"left": 2, "horizontalFrame": 1}}"#
            }
            _ => return None,
        };
        Some(text.into())
    }

    fn image_size(&self, _: &str) -> Option<(u32, u32)> {
        Some((64, 32))
    }

    fn path_of(&self, guid: u32) -> Option<String> {
        (guid == 77).then(|| "hero.png".into())
    }
}

#[test]
fn a_scene_keeps_its_names_ids_and_transforms_and_gains_our_behaviours() {
    let graph = read_scene(SCENE, None, Some(&Files)).unwrap();
    let entity = |name| graph.entity(graph.node(name).unwrap()).unwrap();
    let hero = entity("Hero");
    let transform = Transform2d::at(vec2(3.5, -2.0)).with_rotation(22.5).with_scale(vec2(2.0, 4.0));
    assert_eq!((hero.instance_id(), hero.parts()), (4_000_000_000.into(), &[transform.into()][..]));
    let sprite: &SpriteBehaviour = hero.behaviour().unwrap();
    assert_eq!((&*sprite.image, sprite.flip, sprite.layer), ("game/hero.png", (true, false), 1));
    let flipbook: &FlipbookBehaviour = hero.behaviour().unwrap();
    assert_eq!(flipbook.frames, [Region::new(23, 0, 20, 32), Region::new(44, 0, 20, 32)]);
    assert_eq!((flipbook.rate, sprite.region), (5.0, Some(flipbook.frames[0])));
    let (id, collider) = hero.behaviours::<Collider2dBehaviour>().next().unwrap();
    assert_eq!((id, collider.pos), (5.into(), vec2(4.0, 2.0)));
    let light: &Light2dBehaviour = hero.behaviour().unwrap();
    assert_eq!((light.kind, light.cone, light.range), (LightKind2d::Spot, (45.0, 180.0), 1028.0));
    assert_eq!(graph.cameras()[0].viewport(), (vec2(0.25, 0.0), vec2(0.5, 0.25)));

    let map = entity("Ground").behaviour::<TileMapBehaviour>().unwrap().map();
    let tiles: Vec<_> = [IVec2::X, IVec2::Y].map(|cell| map.get(cell).unwrap().index()).into();
    assert_eq!((tiles, map.tiles().count()), (vec![3, 0], 2));
    assert_eq!(
        [IVec2::ZERO, IVec2::ONE].map(|it| map.cell_center(it)),
        [Vec2::ZERO, vec2(32.0, 16.0)]
    );
    let picture = kineo_core::scene2d::tilemap::tileset::picture(map.tileset(), 3).unwrap();
    assert_eq!((picture.region, map.tileset().shapes(3).len()), ([32, 12, 32, 10], 1));
}

#[test]
fn what_has_no_counterpart_is_kept_through_our_own_format() {
    let graph = Graph::from_json(SCENE).unwrap();
    let text = graph.to_json().unwrap();
    for kept in
        ["\"friction\": 0.25", "Tristeon::PhysicsBody", "walk.clip", "-1,-1,3,-2,0,-2,-1,-1,"]
    {
        assert!(text.contains(kept), "{kept}");
    }
    assert_eq!(Graph::from_json(&text).unwrap().to_json().unwrap(), text);
    assert!(graph.warnings().iter().any(|it| it.code() == "tristeon-file"));
    assert_eq!(graph.resolve(6.into()), graph.node("Hero"));
}

#[test]
fn a_single_actor_loads_and_a_fault_in_one_is_placed() {
    let graph =
        Graph::from_json(r#"{"typeID": "Tristeon::Actor", "name": "A", "instanceID": 3}"#).unwrap();
    assert_eq!([graph.node("A"), graph.resolve(3.into())], [Some(graph.root()); 2]);
    let error = Graph::from_json(&SCENE.replace("22.5", "[]")).unwrap_err().to_string();
    assert_eq!(error, "6:92: layers[1].actors[0].rotation: expected a number, found a list of 0");
}

#[test]
fn a_field_that_has_the_key_of_one_of_ours_is_kept_under_another() {
    let graph = Graph::from_json(r#"{"typeID": "Tristeon::Actor", "layer": "top", "children": 3}"#);
    let text = graph.unwrap().to_json().unwrap();
    assert!(text.contains(r#""tristeon_layer": "top""#), "{text}");
    assert_eq!(Graph::from_json(&text).unwrap().to_json().unwrap(), text);
}
