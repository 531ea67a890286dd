//! Files that change while their Packs are loaded.

use std::sync::Arc;

use kineo_core::{Asset, Image, Mesh};
use serde_json::json;

use crate::builder::*;

/// The Packs that are loaded again, each with its assets that changed.
fn reload(game: &mut Game) -> Vec<String> {
    let packs = game.library.reload(|_| true, &mut game.warnings);
    packs
        .iter()
        .map(|(pack, it)| format!("{pack}: {}", Vec::from_iter(it.changed()).join(" ")))
        .collect()
}

fn wood(game: &Game) -> u8 {
    game.library.image(Image::named("wood.png")).unwrap().levels[0][0]
}

fn stocked() -> Game {
    let game = Game::new();
    game.write("wood.png", png([9; 4]));
    let model = Gltf::triangle().with("nodes/0/name", json!("Top"));
    game.write("plain.glb", model.glb());
    game.write("wooden.glb", model.textured(json!({"uri": "wood.png"})).glb());
    game
}

#[test]
fn a_file_reloads_all_that_was_made_from_it_and_nothing_else() {
    let mut game = stocked();
    game.load("image", ["wood.png"]);
    game.load("models", ["plain.glb", "wooden.glb#Top"]);
    game.load("other", ["plain.glb"]);
    let (plain, wooden) = (game.mesh("plain.glb"), Arc::downgrade(&game.mesh("wooden.glb#Top")));
    assert!(reload(&mut game).is_empty());

    game.write("wood.png", png([70; 4]));
    assert_eq!(reload(&mut game), ["image: wood.png", "models: wooden.glb#Top"]);
    assert!(wood(&game) == 70 && wooden.strong_count() == 0 && game.codes().is_empty());
    assert!(Arc::ptr_eq(&plain, &game.mesh("plain.glb")));
}

#[test]
fn a_half_written_image_keeps_the_old_one_also_in_a_model() {
    let mut game = stocked();
    game.load("all", ["wood.png", "wooden.glb"]);
    game.write("wood.png", &png([70; 4])[..40]);
    assert!(reload(&mut game).is_empty());
    assert_eq!((wood(&game), game.codes()), (9, vec!["asset-kept"; 2]));
    game.write("wood.png", png([70; 4]));
    assert_eq!((reload(&mut game).len(), wood(&game)), (1, 70));
}

#[test]
fn a_missing_file_loads_once_it_is_there_and_a_preload_does_not_go_stale() {
    let mut game = stocked();
    game.load("late", ["late.glb"]);
    game.library.preload("next", &[Asset::from("wood.png")], &mut game.warnings);
    game.library.finish_preloads();
    game.write("late.glb", Gltf::triangle().glb());
    game.write("wood.png", png([70; 4]));
    assert_eq!(reload(&mut game), ["late: late.glb"]);
    game.load("next", ["wood.png"]);
    assert!(wood(&game) == 70 && game.library.mesh(Mesh::named("late.glb")).is_some());
}
