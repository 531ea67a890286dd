//! Linux, Windows and macOS.

mod console;
#[cfg_attr(not(feature = "gamepads"), path = "gamepads/absent.rs")]
mod gamepads;
pub(crate) mod launch;
pub(crate) mod output;
pub(crate) mod process;
pub(crate) mod saves;
pub(crate) mod signals;
pub(crate) mod stack;
pub(crate) mod tape_files;
pub(crate) mod window;
pub(crate) mod workers;
