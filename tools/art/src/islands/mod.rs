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
    ("icon.png", crate::icons::islands),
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
    ("sounds/buzz.flac", sounds::buzz),
    ("sounds/checkpoint.flac", sounds::checkpoint),
    ("sounds/click.flac", sounds::click),
    ("sounds/coin.flac", sounds::coin),
    ("sounds/crumble.flac", sounds::crumble),
    ("sounds/fall.flac", sounds::fall),
    ("sounds/fanfare.flac", sounds::fanfare),
    ("sounds/footstep.flac", sounds::footstep),
    ("sounds/gem.flac", sounds::gem),
    ("sounds/hurt.flac", sounds::hurt),
    ("sounds/jump.flac", sounds::jump),
    ("sounds/land.flac", sounds::land),
    ("sounds/music.flac", music::file),
    ("sounds/spring.flac", sounds::spring),
    ("sounds/stomp.flac", sounds::stomp),
    ("sounds/waterfall.flac", sounds::waterfall),
];
