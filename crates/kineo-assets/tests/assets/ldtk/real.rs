//! Projects that LDtk saved, against its own pictures and the values that it wrote.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use glam::{IVec2, Vec2, ivec2, vec2};
use kineo_assets::{Library, Source};
use kineo_core::{Color, Manifest, MapLayer, ObjectShape, Warnings};
use serde_json::Value;

use super::{corners, quads};
use crate::others::corpus;

fn load(path: &Path) -> (Library, Manifest, String) {
    let mut library = Library::new(Source::loose(path.parent().unwrap()));
    let name = path.file_name().unwrap().to_str().unwrap();
    let manifest = library.load("pack", &[name.into()], &mut Warnings::default()).unwrap();
    (library, manifest, name.into())
}

fn json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn pair(x: &Value, y: &Value) -> Vec2 {
    vec2(x.as_f64().unwrap() as f32, -y.as_f64().unwrap() as f32)
}

#[test]
fn tiles_and_int_grids_match_the_pictures_that_ldtk_exported() {
    let Some(folder) = corpus().map(|it| it.join("ldtk/png-export")) else { return };
    let (library, manifest, name) = load(&folder.join("levelBgs.ldtk"));
    let errors = Vec::from_iter(manifest.errors().map(ToString::to_string));
    assert!(errors.len() == 1 && errors[0].contains("level \"Level_0\": image \"bg/Daweed.png\""));
    let levels = manifest.map_world(&name).unwrap().maps();
    assert_eq!(levels.len(), 4);
    for level in levels {
        let open = |ending: &str| {
            let name = format!("levelBgs/png/{}__Collisions{ending}.png", level.name());
            image::open(folder.join(name)).unwrap().into_rgba8()
        };
        let (layer, left) = (level.layer("Collisions").unwrap(), level.bounds().min.x);
        let drawn = quads(layer);
        assert_eq!(level.bounds().size().as_uvec2(), open("").dimensions().into());
        for (x, y, theirs) in open("").enumerate_pixels() {
            let point = vec2(left + x as f32 + 0.5, -0.5 - y as f32);
            let ours = drawn.iter().rev().find_map(|(quad, _)| {
                let along = |side: Vec2| (point - quad.corner).dot(side) / side.length_squared();
                let share = vec2(along(quad.right), 1.0 - along(quad.up));
                (share.min_element() > 0.0 && share.max_element() < 1.0).then(|| {
                    let ([left, top, width, height], image) =
                        (quad.region, library.image(quad.image).unwrap());
                    let at = (share * vec2(width as f32, height as f32)).as_uvec2();
                    image.levels[0].as_chunks::<4>().0
                        [((top + at.y) * image.size.0 + left + at.x) as usize]
                })
            });
            let ours = ours.unwrap_or_default();
            assert!(
                ours == theirs.0 || ours[3] == 0 && theirs[3] == 0,
                "{}: {x}, {y}",
                level.name()
            );
        }
        for (x, y, theirs) in open("-int").enumerate_pixels() {
            let value = layer.int_grid().unwrap().get(ivec2(x as i32, -1 - y as i32));
            assert_eq!(value, u32::from(theirs[3] != 0));
        }
    }
}

/// For each square of 4 texels, the tiles over its middle from the bottom up: where each is, where
/// it is in its image, and how it is mirrored.
type Piles = BTreeMap<[i32; 2], Vec<([i32; 2], [u32; 2], u64)>>;

fn pile(piles: &mut Piles, top_left: Vec2, side: i32, source: [u32; 2], flips: u64) {
    let first = (top_left.as_ivec2() - ivec2(0, side) + 1).div_euclid(IVec2::splat(4));
    for (x, y) in (0..side / 4).flat_map(|x| (0..side / 4).map(move |y| (x, y))) {
        piles.entry((first + ivec2(x, y)).into()).or_default().push((
            top_left.as_ivec2().into(),
            source,
            flips,
        ));
    }
}

fn assert_same_layer(ours: &MapLayer, theirs: &Value, corner: Vec2) {
    let corner = corner + pair(&theirs["__pxTotalOffsetX"], &theirs["__pxTotalOffsetY"]);
    let side = theirs["__gridSize"].as_i64().unwrap() as i32;
    let (mut drawn, mut listed) = (Piles::new(), Piles::new());
    for (quad, _) in quads(ours) {
        let ((min, max), [x, y, ..]) = (corners(&quad), quad.region);
        let flips = u64::from(quad.right.x < 0.0) + 2 * u64::from(quad.up.y < 0.0);
        pile(&mut drawn, vec2(min.x, max.y), side, [x, y], flips);
    }
    for tile in items(&theirs["autoLayerTiles"]).chain(items(&theirs["gridTiles"])) {
        let source = [0, 1].map(|at| tile["src"][at].as_u64().unwrap() as u32);
        pile(
            &mut listed,
            corner + pair(&tile["px"][0], &tile["px"][1]),
            side,
            source,
            tile["f"].as_u64().unwrap(),
        );
    }
    assert!(drawn == listed, "{}", ours.name());
    let columns = theirs["__cWid"].as_i64().unwrap() as i32;
    for (value, at) in items(&theirs["intGridCsv"]).zip(0..) {
        let point = corner + (ivec2(at % columns, -1 - at / columns).as_vec2() + 0.5) * side as f32;
        assert_eq!(ours.int_grid().unwrap().value_at(point), *value);
    }
    assert_eq!(ours.objects().len(), items(&theirs["entityInstances"]).count());
    for (ours, theirs) in ours.objects().iter().zip(items(&theirs["entityInstances"])) {
        assert_eq!(ours.pos(), corner + pair(&theirs["px"][0], &theirs["px"][1]));
        assert_eq!(ours.properties().names().count(), items(&theirs["fieldInstances"]).count());
    }
}

#[test]
fn samples_have_the_tiles_values_entities_and_neighbours_that_ldtk_wrote() {
    let Some(folder) = corpus().map(|it| it.join("ldtk")) else { return };
    for (path, has_places) in [
        ("samples/AutoLayers_5_Advanced.ldtk", false),
        ("samples/Entities.ldtk", false),
        ("samples/Typical_2D_platformer_example.ldtk", true),
        ("samples/WorldMap_GridVania_layout.ldtk", true),
        ("external-levels/all_features_external.ldtk", false),
    ] {
        let path = folder.join(path);
        let ((_, manifest, name), project) = (load(&path), json(&path));
        assert_eq!(manifest.errors().next(), None);
        let world = manifest.map_world(&name).unwrap();
        assert_eq!(world.maps().len(), items(&project["levels"]).count());
        for (ours, listed) in world.maps().iter().zip(items(&project["levels"])) {
            let external =
                listed["externalRelPath"].as_str().map(|it| json(&path.with_file_name(it)));
            let theirs = external.as_ref().unwrap_or(listed);
            let corner = vec2(ours.bounds().min.x, ours.bounds().max.y);
            for layer in items(&theirs["layerInstances"]) {
                assert_same_layer(
                    ours.layer(layer["__identifier"].as_str().unwrap()).unwrap(),
                    layer,
                    corner,
                );
            }
            if !has_places {
                continue;
            }
            assert_eq!(corner, pair(&theirs["worldX"], &theirs["worldY"]));
            let mut found = Vec::from_iter(
                world.neighbors(ours).map(|(side, it)| (it.name(), side.to_array())),
            );
            let mut expected = Vec::from_iter(items(&theirs["__neighbours"]).map(|it| {
                let level = items(&project["levels"]).find(|level| level["iid"] == it["levelIid"]);
                let has = |letter| i32::from(it["dir"].as_str().unwrap().contains(letter));
                (
                    level.unwrap()["identifier"].as_str().unwrap(),
                    [has('e') - has('w'), has('n') - has('s')],
                )
            }));
            found.sort();
            expected.sort();
            assert_eq!(found, expected, "{}", ours.name());
        }
    }
}

#[test]
fn real_fields_have_their_types() {
    let Some(folder) = corpus().map(|it| it.join("ldtk/external-levels")) else { return };
    let (_, manifest, name) = load(&folder.join("all_features_external.ldtk"));
    let world = manifest.map_world(&name).unwrap();
    let level = world.map("Everything").unwrap();
    let fields = level.object("EntityFieldsTest").unwrap().properties();
    assert_eq!((fields.get("Integer"), fields.get("Float")), (Some(1), Some(1.5)));
    assert_eq!(
        (fields.get("Color"), fields.get("Point")),
        (Some(Color::hex(0xd181e8)), Some(vec2(72.0, -280.0)))
    );
    assert_eq!(fields.get("Array_Enum"), Some(['A', 'B', 'C']));
    assert_eq!(fields.get("ExternEnum"), Some(String::from("Value1")));
    let target = level.object("EntityRefTest").unwrap().properties().get("target").unwrap();
    assert_eq!(world.object_by_id(target).unwrap().1.pos(), vec2(328.0, -424.0));
    assert_eq!(level.object("CircleRegion").unwrap().shape(), ObjectShape::Ellipse);
    assert_eq!(world.maps()[1].bounds().max.y, -568.0);
}
