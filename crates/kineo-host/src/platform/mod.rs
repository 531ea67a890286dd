//! What the host needs of the system, beyond kineo-platform's clock, console, jobs and files to read.
//!
//! The names below are the interface. Behind them is one module for each kind of system, chosen
//! when compiling, which no other code names.

#[cfg(not(target_family = "wasm"))]
mod native;
pub mod output;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
use self::native as system;
#[cfg(feature = "dev")]
pub(crate) use self::native::window::{desktop, tools};
#[cfg(not(target_family = "wasm"))]
pub use self::native::{launch::play, stack::with_main_stack};
#[cfg(not(target_family = "wasm"))]
pub(crate) use self::native::{output::make_folder, signals, workers};
pub use self::system::launch::run;
pub(crate) use self::system::process::{pause, program_name, random_seed};
pub(crate) use self::system::saves::{SaveStore, players_folder};
pub(crate) use self::system::tape_files::{RecordingFile, SpillFile};
#[cfg(target_family = "wasm")]
use self::web as system;
