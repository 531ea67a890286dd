//! The assets of the game Islands.

mod builder;
pub mod buildings;
mod course;
mod hero;
mod music;
pub mod palette;
mod pictures;
pub mod plants;
mod props;
mod scenery;
mod sky;
pub mod sounds;
mod terrain;

use crate::Recipe;

pub const FILES: &[Recipe] = &[
    ("fox.glb", hero::glb),
    ("level.glb", course::glb),
    ("props.glb", props::glb),
    ("sky.png", sky::png),
    ("ui/coin.png", pictures::coin),
    ("ui/gem.png", pictures::gem),
    ("ui/heart.png", pictures::heart),
    ("ui/spark.png", pictures::spark),
    ("ui/spot.png", pictures::spot),
    ("ui/title.png", pictures::title),
    ("sounds/buzz.wav", sounds::buzz),
    ("sounds/checkpoint.wav", sounds::checkpoint),
    ("sounds/click.wav", sounds::click),
    ("sounds/coin.wav", sounds::coin),
    ("sounds/crumble.wav", sounds::crumble),
    ("sounds/fall.wav", sounds::fall),
    ("sounds/fanfare.wav", sounds::fanfare),
    ("sounds/footstep.wav", sounds::footstep),
    ("sounds/gem.wav", sounds::gem),
    ("sounds/hurt.wav", sounds::hurt),
    ("sounds/jump.wav", sounds::jump),
    ("sounds/land.wav", sounds::land),
    ("sounds/music.flac", music::file),
    ("sounds/spring.wav", sounds::spring),
    ("sounds/stomp.wav", sounds::stomp),
    ("sounds/waterfall.wav", sounds::waterfall),
];
