use kineo_assets::Source;
use kineo_core::{Asset, Id, Mesh, MeshData, Query, Role, Shared, Warnings};
use serde_json::json;

use super::*;

/// Level triangles that stand around x = 0, 10, 20, 30 and 40, at y = 1.
fn level() -> (Library, kineo_core::Manifest) {
    let corners: [f32; 9] = [-1.0, 0.0, -1.0, 0.0, 0.0, 1.0, 1.0, 0.0, -1.0];
    let file = json!({
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_lights_punctual"],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}},
        "buffers": [{"uri": "level.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-1, 0, -1], "max": [1, 0, 1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "scenes": [{"nodes": [0, 3, 4, 5]}],
        "nodes": [
            {"name": "Ground", "mesh": 0, "translation": [0, 1, 0], "scale": [2, 2, 2], "children": [1]},
            {"name": "Coin", "mesh": 0, "translation": [5, 0, 0], "children": [2]},
            {"name": "Glint", "mesh": 0, "translation": [5, 0, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}},
            {"name": "Grass", "mesh": 0, "translation": [30, 1, 0]},
            {"name": "Fence", "mesh": 0, "translation": [40, 1, 0]},
            {"name": "Lamp", "extensions": {"KHR_lights_punctual": {"light": 0}}},
        ],
    });
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("level.gltf"), file.to_string()).unwrap();
    std::fs::write(folder.path().join("level.bin"), corners.map(f32::to_le_bytes).concat())
        .unwrap();
    let mut library = Library::new(Source::open(folder.path()).unwrap());
    let manifest = library.load("level", &[Asset::from("level.gltf")], &mut Warnings::default());
    (library, manifest.unwrap())
}

/// The node that a ray down at each of the five places hits.
fn found(collisions: &mut Collisions, library: &Library, level: &Shared) -> [Option<u32>; 5] {
    let results = collisions.answer(Scene::default().with(level.clone()).into(), library);
    [0.0, 10.0, 20.0, 30.0, 40.0].map(|x| {
        let hit = results.colliders().hit(&Query::ray(vec3(x, 5.0, 0.0), Vec3::NEG_Y, 9.0))?;
        assert_eq!(hit.distance, 4.0);
        hit.id.index_in("level")
    })
}

#[test]
fn a_level_becomes_a_shared_with_colliders_without_what_the_filter_leaves_out() {
    let ((library, manifest), collisions) = (level(), &mut Collisions::default());
    let info = manifest.mesh("level.gltf").unwrap();
    assert_eq!(found(collisions, &library, &info.level(|_| true)), [0, 0, 0, 3, 4].map(Some));
    let level = info.level(|node| match node.name() {
        "Coin" => Role::LeftOut,
        "Grass" => Role::Decoration,
        "Fence" => Role::Barrier,
        _ => Role::Solid,
    });
    assert_eq!(found(collisions, &library, &level), [Some(0), None, None, None, Some(4)]);
    let [
        Node::Light(_),
        Node::Draw(ground),
        Node::Collider(_),
        Node::Draw(grass),
        Node::Collider(_),
    ] = level.nodes()
    else {
        panic!("{level:?}")
    };
    let whole =
        kineo_core::Draw::new(Id::NONE, ground.mesh).with_pos(Vec3::Y).with_scale(Vec3::splat(2.0));
    assert_eq!((ground, grass.pos.x), (&whole.with_hidden(["Coin"]), 30.0));
}

#[test]
fn an_unloaded_level_stops_colliding_and_is_named() {
    let ((mut library, manifest), collisions) = (level(), &mut Collisions::default());
    let level = manifest.mesh("level.gltf").unwrap().level(|node| node.name() == "Fence");
    assert_eq!(found(collisions, &library, &level)[4], Some(4));
    let mut warnings = Warnings::default();
    library.unload("level", &mut warnings);
    assert_eq!(found(collisions, &library, &level), [None; 5]);
    collisions.warn(&library, &mut warnings);
    assert_eq!(warnings.all()[0].code(), "unknown-mesh");
}

#[test]
fn the_hull_of_a_mesh_that_is_nearly_a_line_reaches_both_its_ends() {
    for axis in [Vec3::X, Vec3::Y, Vec3::Z, vec3(0.6, 0.0, 0.8)] {
        let corners = vec![axis * 0.7 + axis.any_orthonormal_vector() * 1e-4, axis, -axis];
        let (mut library, needle) = (Library::default(), MeshData::new(corners, vec![0, 1, 2]));
        library.load("all", &[Asset::mesh("needle", needle)], &mut Warnings::default());
        let hull = Collider::new(1, Shape::mesh_hull(Mesh::named("needle"), Vec3::ONE));
        let ends = [(2, axis), (3, -axis)];
        let balls = ends.map(|(id, end)| Collider::new(id, Shape::sphere(0.1)).with_pos(end));
        let scene = Scene::default().with(hull).with_all(balls).with_query(Query::contacts(1));
        assert_eq!(
            Collisions::default().answer(scene.into(), &library).contacts().len(),
            2,
            "{axis}"
        );
    }
}
