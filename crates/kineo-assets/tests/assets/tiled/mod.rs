//! Tiled's maps. The tests of `kineo view` compare their pictures with Tiled's own.

mod bad_files;
mod contents;
mod projects;

use std::fs;
use std::path::Path;

use kineo_core::TiledMap;

use crate::builder::Game;

pub fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/tiled").join(name)).unwrap()
}

/// With the tilesets, images and template that the maps use, in `maps/`.
fn game() -> Game {
    let game = Game::new();
    for name in ["letters.tsx", "letters.tsj", "letters.png", "flag.png", "crate.tx"] {
        game.write(&format!("maps/{name}"), fixture(name));
    }
    game
}

fn load(text: impl AsRef<[u8]>) -> Game {
    let mut game = game();
    game.write(MAP, text);
    game.load("pack", [MAP]);
    game
}

const MAP: &str = "maps/map.tmx";

#[track_caller]
fn map_of(text: impl AsRef<[u8]>) -> TiledMap {
    let game = load(text);
    assert_eq!(game.warnings.all(), []);
    game.manifest.tiled_map(MAP).unwrap().clone()
}

/// A map of 2 × 2 cells with the tileset of four letters.
fn with_layers(layers: &str) -> String {
    format!(
        "<map width='2' height='2' tilewidth='16' tileheight='16'>\n\
         <tileset firstgid='1' source='letters.tsx'/>\n{layers}</map>"
    )
}

fn with_data(coding: &str, data: &str) -> String {
    with_layers(&format!(
        "<layer name='ground' width='2' height='2'><data {coding}>{data}</data></layer>"
    ))
}
