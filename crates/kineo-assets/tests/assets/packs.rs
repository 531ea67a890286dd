//! Loading, preloading and unloading.

use std::sync::{Arc, Barrier};
use std::time::{Duration, Instant};

use glam::Vec3;
use kineo_assets::Library;
use kineo_core::scene::id::hash_name;
use kineo_core::{Asset, Mesh, MeshData};
use serde_json::json;

use crate::builder::*;

fn stocked() -> Game {
    let game = Game::new();
    game.write("wood.png", png([9; 4]));
    let model =
        Gltf::triangle().textured(json!({"uri": "wood.png"})).with("nodes/0/name", json!("Top"));
    game.write("a.glb", model.glb());
    game.write("b.glb", model.glb());
    game
}

fn preload(game: &mut Game, pack: &str, names: &[&str]) {
    game.library.preload(pack, &Vec::from_iter(names.iter().map(Asset::from)), &mut game.warnings);
}

#[test]
fn a_library_can_be_shared_between_threads() {
    fn shared<T: Send + Sync>(_: T) {}
    shared(Library::default());
}

#[test]
fn an_asset_is_loaded_once_and_freed_with_its_last_pack() {
    let mut game = stocked();
    game.load("one", ["a.glb", "a.glb", "a.glb#Top"]);
    let (whole, node) =
        (Arc::downgrade(&game.mesh("a.glb")), Arc::downgrade(&game.mesh("a.glb#Top")));
    let primitive = Arc::downgrade(&game.mesh("a.glb").parts[0].primitive);
    game.load("two", ["b.glb", "a.glb", "wood.png"]);
    assert_eq!((game.library.meshes().count(), game.library.images().count()), (2, 1));
    game.unload("one");
    assert_eq!(Arc::as_ptr(&game.mesh("a.glb")), whole.as_ptr());
    game.unload("two");
    assert_eq!([whole.strong_count(), node.strong_count(), primitive.strong_count()], [0; 3]);
    assert_eq!((game.library.meshes().count(), game.library.images().count()), (0, 0));
    assert_eq!((game.library.revision(), game.codes().len()), (4, 0));
}

#[test]
fn a_second_load_or_an_unknown_unload_warns_and_does_nothing() {
    let mut game = stocked();
    game.load("one", ["a.glb"]);
    assert!(game.library.load("one", &["b.glb".into()], &mut game.warnings).is_none());
    game.unload("two");
    assert_eq!(
        (game.codes(), game.library.revision()),
        (vec!["pack-already-loaded", "unknown-pack"], 1)
    );
    assert!(game.library.mesh(Mesh::named("b.glb")).is_none());
}

#[test]
fn a_failed_asset_is_warned_of_and_tried_again_after_an_unload() {
    let mut game = stocked();
    game.load("one", ["late.glb", "a.glb"]);
    assert_eq!(Vec::from_iter(game.manifest.names()), ["a.glb", "late.glb"]);
    assert_says(&game.warnings.all()[0], "warning[asset-failed]: late.glb: no such file in ");
    assert!(game.library.failed(hash_name("late.glb")));
    game.unload("one");
    assert!(!game.library.failed(hash_name("late.glb")));
    game.write("late.glb", Gltf::triangle().glb());
    game.load("one", ["late.glb"]);
    assert_eq!(game.mesh("late.glb").triangles(), 1);
}

#[test]
fn ids_are_named_if_the_source_lists_them_or_a_load_did() {
    let mut game = stocked();
    game.load("one", ["gone.glb"]);
    game.unload("one");
    let names = ["b.glb", "gone.glb", "never.glb"].map(|name| game.library.name(hash_name(name)));
    assert_eq!(names, [Some("b.glb"), Some("gone.glb"), None]);
}

#[test]
fn a_made_asset_cannot_take_a_name_that_is_in_use() {
    let mesh = |copies| {
        Asset::mesh(
            "hill",
            MeshData::new(vec![Vec3::X, Vec3::Y, Vec3::Z], [0, 1, 2].repeat(copies)),
        )
    };
    let mut game = Game::new();
    game.library.preload("one", &[mesh(5)], &mut game.warnings);
    game.load("one", [mesh(1)]);
    game.load("same", [mesh(1)]);
    assert!(game.codes().is_empty());
    game.load("other", [mesh(2)]);
    assert_eq!((game.mesh("hill").triangles(), game.codes()), (1, vec!["asset-name-taken"]));
}

#[test]
fn a_finished_preload_is_loaded_without_reading_again() {
    let mut game = stocked();
    preload(&mut game, "next", &["a.glb", "gone.glb"]);
    preload(&mut game, "empty", &[]);
    game.library.finish_preloads();
    assert_eq!(Vec::from_iter(game.library.progress()), [("empty", 1.0), ("next", 1.0)]);
    assert!(game.library.mesh(Mesh::named("a.glb")).is_none() && game.codes().is_empty());
    game.write("a.glb", "spoiled since");
    game.load("next", ["a.glb", "b.glb", "gone.glb"]);
    assert_eq!((game.mesh("a.glb").triangles(), game.mesh("b.glb").triangles()), (1, 1));
    assert_eq!((game.codes(), game.library.progress().count()), (vec!["asset-failed"], 1));
}

#[test]
fn a_preload_advances_while_the_threads_of_frames_are_all_busy() {
    let mut game = stocked();
    let gate = Arc::new(Barrier::new(rayon::current_num_threads() + 1));
    let workers = gate.clone();
    rayon::spawn_broadcast(move |_| {
        workers.wait();
        workers.wait();
    });
    gate.wait();
    preload(&mut game, "next", &["a.glb", "b.glb"]);
    let deadline = Instant::now() + Duration::from_secs(30);
    while game.library.progress().any(|(_, done)| done < 1.0) && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(1));
    }
    let progress = Vec::from_iter(game.library.progress());
    gate.wait();
    assert_eq!(progress, [("next", 1.0)]);
}

#[test]
fn a_load_or_an_unload_may_follow_a_preload_at_once() {
    let mut game = stocked();
    for _ in 0..200 {
        preload(&mut game, "dropped", &["b.glb", "a.glb"]);
        preload(&mut game, "next", &["a.glb", "wood.png"]);
        game.unload("dropped");
        game.load("next", ["a.glb", "wood.png"]);
        assert_eq!((game.mesh("a.glb").triangles(), game.library.progress().count()), (1, 0));
        game.unload("next");
    }
    assert!(game.codes().is_empty());
}

#[test]
fn a_pack_is_preloaded_only_once() {
    let mut game = stocked();
    game.load("loaded", ["a.glb"]);
    for pack in ["loaded", "next", "next"] {
        preload(&mut game, pack, &["b.glb"]);
    }
    assert_eq!(game.codes(), ["pack-already-loaded", "pack-already-preloading"]);
}

#[test]
fn a_thousand_loads_and_unloads_leave_memory_where_it_began() {
    let mut game = stocked();
    let mut cycle = || {
        game.load("level", ["a.glb#Top", "b.glb", "wood.png", "gone.png"]);
        game.unload("level");
    };
    // On one thread, since allocations are counted by thread.
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        (0..10).for_each(|_| cycle());
        let kept = allocation_counter::measure(|| (0..1000).for_each(|_| cycle())).bytes_current;
        assert!(kept < 1000, "{kept} bytes were kept");
    });
}

#[test]
fn what_a_scene_file_names_is_preloaded_loaded_and_freed_with_it() {
    let mut game = stocked();
    let scene = |behaviours| json!({"behaviours": behaviours}).to_string();
    let prefab = |name| json!({"typeID": "kineo.Prefab", "scene": name});
    game.write("town.scene", scene(json!([prefab("hut.scene"), {"typeID": "mod.Ghost"}])));
    // The two name each other, which must not keep the Load going.
    let mesh = json!({"typeID": "kineo.Mesh", "mesh": "a.glb#Top"});
    game.write("hut.scene", scene(json!([prefab("town.scene"), mesh])));
    preload(&mut game, "town", &["town.scene"]);
    game.library.finish_preloads();
    game.write("a.glb", "it has been read by now");
    game.load("town", ["town.scene"]);
    assert_eq!(Vec::from_iter(game.manifest.names()), ["a.glb#Top", "hut.scene", "town.scene"]);
    assert_eq!((game.mesh("a.glb#Top").triangles(), game.codes()), (1, vec!["unknown-type"]));
    game.unload("town");
    assert_eq!(game.library.meshes().count(), 0);
}

#[test]
fn only_the_files_of_packs_loaded_since_are_listed() {
    let (mut game, mut seen) = (Game::with_file("a.txt", "a"), 0);
    let mut news =
        |game: &Game| Vec::from_iter(game.library.files_since(&mut seen).map(|it| it.0.clone()));
    assert_eq!([news(&game), news(&game)], [vec!["a.txt"], vec![]]);
    game.load("other", ["b.txt"]);
    assert_eq!(news(&game), ["b.txt"]);
}
