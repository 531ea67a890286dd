//! What the system tells this process about itself.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

/// The name of the executable, without its extension.
pub fn program_name() -> Option<OsString> {
    Some(std::env::current_exe().ok()?.file_stem()?.to_owned())
}

/// Another number at each call, and in each run.
pub fn random_seed() -> u64 {
    // The standard library keys each of its hashers from the system's randomness.
    RandomState::new().hash_one(0)
}

/// Waits, and gives whether the time has passed, which here it always has.
pub fn pause(time: Duration) -> bool {
    std::thread::sleep(time);
    true
}
