//! The files in `assets/`.

use kineo::prelude::*;

pub const LEVEL_FILE: &str = "level.glb";
pub const FOX_FILE: &str = "fox.glb";

pub const FOX: Mesh = Mesh::named(FOX_FILE);
pub const BEE: Mesh = Mesh::named("props.glb#Bee");
pub const COIN: Mesh = Mesh::named("props.glb#Coin");
pub const FLAG: Mesh = Mesh::named("props.glb#Flag");
pub const GEM: Mesh = Mesh::named("props.glb#Gem");
pub const MUSHROOM: Mesh = Mesh::named("props.glb#Mushroom");
pub const PROPELLER: Mesh = Mesh::named("props.glb#Propeller");
pub const RAFT: Mesh = Mesh::named("props.glb#Raft");
pub const SAILS: Mesh = Mesh::named("props.glb#Sails");
pub const SLAB: Mesh = Mesh::named("props.glb#Slab");
pub const SLIME: Mesh = Mesh::named("props.glb#Slime");
pub const STAR: Mesh = Mesh::named("props.glb#Star");
pub const URCHIN: Mesh = Mesh::named("props.glb#Urchin");
pub const WING: Mesh = Mesh::named("props.glb#Wing");

pub const MUSIC_BUS: Bus = Bus::named("music");
/// All that sounds in the world. It stops in the pause menu.
pub const WORLD_BUS: Bus = Bus::named("world");
pub const MENU_BUS: Bus = Bus::named("menu");

const FILES: [&str; 13] = [
    LEVEL_FILE,
    FOX_FILE,
    "props.glb",
    "sky.png",
    "shaders/flag.wgsl",
    "shaders/water.wgsl",
    "shaders/wind.wgsl",
    "ui/coin.png",
    "ui/gem.png",
    "ui/heart.png",
    "ui/spark.png",
    "ui/spot.png",
    "ui/title.png",
];

const SOUNDS: [&str; 16] = [
    "buzz",
    "checkpoint",
    "click",
    "coin",
    "crumble",
    "fall",
    "fanfare",
    "footstep",
    "gem",
    "hurt",
    "jump",
    "land",
    "music",
    "spring",
    "stomp",
    "waterfall",
];

fn sound_file(name: &str) -> String {
    format!("sounds/{name}.flac")
}

pub fn sound(name: &str) -> Sound {
    Sound::named(&sound_file(name))
}

pub fn load() -> Command {
    Command::load("islands", FILES.map(String::from).into_iter().chain(SOUNDS.map(sound_file)))
}
