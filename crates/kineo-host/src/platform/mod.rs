//! What the host needs of the system, beyond kineo-platform's clock, jobs and files to read.
//!
//! The names below are the interface. Behind them is one module for each kind of system, chosen
//! when compiling, which no other code names.

#[cfg(not(target_family = "wasm"))]
mod native;

#[cfg(not(target_family = "wasm"))]
use self::native as system;
pub use self::system::output;
pub(crate) use self::system::process::{program_name, random_seed};
pub(crate) use self::system::saves::{SaveStore, players_folder};
pub use self::system::stack::with_main_stack;
pub(crate) use self::system::tape_files::{RecordingFile, SpillFile};
pub(crate) use self::system::{signals, window};
