//! The scene `sprites` as an ordinary game, to be timed in a window.

use kineo_bench_shared::placement;

#[allow(dead_code, unused_imports, reason = "it plays only one of them")]
#[path = "../games/mod.rs"]
mod games;

fn main() -> std::process::ExitCode {
    kineo::run::<games::Flock>()
}
