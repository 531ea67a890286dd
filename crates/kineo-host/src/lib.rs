//! Runs a game: the one loop, and the window, the headless run and the test Harness around it.
//!
//! Each step of the [`Host`] goes through three parts, in this order:
//!
//! 1. `input` puts the step's Input together, and `replay` records it.
//! 2. `simulation` takes the step. It knows no window, GPU or device.
//! 3. `present` shows and sounds its Scene, and `saves` keeps its slots.
//!
//! The Host's three users differ only in where Input and the clock come from, and where the picture
//! goes. The `platform` plays a `run` in a window, in a page or headless, and `testing` has the
//! Harness. `dev` adds reloading and the inspector, and `online` the game's stay in a room.
//! `explore` is the play tester, which runs a Host on each core.

#[cfg(feature = "dev")]
mod dev;
mod dev_protocol;
mod diagnostics;
mod error;
#[cfg(not(target_family = "wasm"))]
mod explore;
mod frame_clock;
#[cfg(test)]
#[path = "../../../fuzz/src/targets/mod.rs"]
mod fuzzed;
mod host;
mod input;
#[cfg_attr(not(feature = "net"), path = "online/absent.rs")]
mod online;
pub mod platform;
mod present;
mod replay;
mod run;
mod saves;
mod simulation;
pub mod testing;
mod timings;

#[cfg(feature = "dev")]
pub use dev::tooling;
pub use dev_protocol::{
    COMMAND_VARIABLE, DEV_VARIABLE, DevMessage, EDIT_VARIABLE, STAND_IN_VARIABLE,
};
pub use error::{Error, ErrorKind};
pub use host::{Host, Pace};
pub use platform::run;
#[cfg(not(target_family = "wasm"))]
pub use platform::{play, with_main_stack};
pub use run::exit_code;
pub use run::flags::Flags;
#[cfg(all(feature = "3d", not(target_family = "wasm")))]
pub use run::{flags::light as light_file, results::bake};
