//! What is done with each kind of file: as much as a game would. Whatever the bytes are, it must not
//! panic, hang or run out of memory.
//!
//! The fuzzer runs these, and so do `kineo-host`'s tests, on a few hundred garbled seeds each.

mod assets;
mod garble;
mod model;
mod play;
mod stored;

pub use self::assets::{
    ASEPRITE, BMFONT, CUBE, FBX, FLUENT, GLTF, KTX2, LDTK, LIGHT, OBJ, OPUS, SCENE, TILED,
    TRISTEON, WORLD,
};
pub use self::garble::garble;
pub use self::stored::{REPLAY, SAVE, SCRIPT};

pub struct Target {
    /// Tells whether the file loaded.
    pub run: fn(&[u8]) -> bool,
    /// Small files that load.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

#[cfg(test)]
mod tests {
    use kineo_core::Rng;

    use super::*;

    fn survives(target: &Target, rounds: u64) {
        let seeds = (target.seeds)();
        for (index, seed) in seeds.iter().enumerate() {
            assert!((target.run)(seed), "seed {index} does not load");
        }
        let loads = |round: &u64| {
            let bytes = garble(&mut Rng::new(*round), &seeds[*round as usize % seeds.len()]);
            let outcome = std::panic::catch_unwind(|| (target.run)(&bytes));
            outcome.unwrap_or_else(|_| panic!("round {round}: {}", bytes.escape_ascii()))
        };
        let loaded = (0..rounds).filter(loads).count() as u64;
        assert!((rounds / 50..rounds).contains(&loaded), "{loaded} of {rounds} loaded");
    }

    #[test]
    fn garbled_scene_files() {
        survives(&SCENE, 400);
    }

    #[test]
    fn garbled_tristeon_projects() {
        survives(&TRISTEON, 300);
    }

    #[test]
    fn garbled_tiled_maps() {
        survives(&TILED, 400);
    }

    #[test]
    fn garbled_tiled_worlds() {
        survives(&WORLD, 300);
    }

    #[test]
    fn garbled_ldtk_projects() {
        survives(&LDTK, 400);
    }

    #[test]
    fn garbled_aseprite_files() {
        survives(&ASEPRITE, 600);
    }

    #[test]
    fn garbled_bitmap_fonts() {
        survives(&BMFONT, 200);
    }

    #[test]
    fn garbled_translations() {
        survives(&FLUENT, 300);
    }

    #[test]
    fn garbled_lookup_tables() {
        survives(&CUBE, 300);
    }

    #[test]
    fn garbled_ktx2_files() {
        survives(&KTX2, 300);
    }

    #[test]
    fn garbled_baked_light() {
        survives(&LIGHT, 300);
    }

    #[test]
    fn garbled_opus_files() {
        survives(&OPUS, 100);
    }

    #[test]
    fn garbled_models() {
        survives(&GLTF, 200);
        survives(&FBX, 400);
        survives(&OBJ, 300);
    }

    #[test]
    fn garbled_replays() {
        survives(&REPLAY, 400);
    }

    #[test]
    fn garbled_saves() {
        survives(&SAVE, 400);
    }

    #[test]
    fn garbled_input_scripts() {
        survives(&SCRIPT, 400);
    }
}
