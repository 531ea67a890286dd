//! Joins the `targets` to libFuzzer. `scripts/fuzz` runs them.
//!
//! The host's readers are private, and the host would bring a renderer to compile, so their files
//! are taken in here under the paths that they have there.

#![allow(dead_code, reason = "the host's files hold more than their readers")]

#[path = "../../crates/kineo-host/src/error.rs"]
mod error;
#[path = "../../crates/kineo-host/src/input"]
mod input {
    pub mod events;
    pub mod pads;
    pub mod script;
}
#[path = "../../crates/kineo-host/src/replay"]
mod replay {
    pub mod format;
}
#[path = "../../crates/kineo-host/src/saves"]
mod saves {
    pub mod format;
}
pub mod targets;

use kineo_core::Rng;

use crate::targets::Target;

/// Makes a program of one of the `targets`.
#[macro_export]
macro_rules! fuzz {
    ($target:ident) => {
        use $crate::targets::$target;

        libfuzzer_sys::fuzz_target!(init: $crate::keep_to_one_thread(), |bytes: &[u8]| {
            ($target.run)(bytes);
        });
        libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate(&$target, bytes, size, most, seed)
        });
    };
}

/// Has an input cover the same code each time.
pub fn keep_to_one_thread() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
}

/// Mixes libFuzzer's changes with ours, and now and then starts again from one of the seeds.
pub fn mutate(target: &Target, bytes: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let rng = &mut Rng::new(seed.into());
    let changed = match rng.below(1000) {
        0..500 if size > 0 => targets::garble(rng, &bytes[..size]),
        0..998 => return libfuzzer_sys::fuzzer_mutate(bytes, size, most),
        _ => rng.pick(&(target.seeds)()).cloned().unwrap_or_default(),
    };
    let size = changed.len().min(most);
    bytes[..size].copy_from_slice(&changed[..size]);
    size
}
