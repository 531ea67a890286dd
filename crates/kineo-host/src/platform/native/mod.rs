//! Linux, Windows and macOS.

mod gamepads;
pub mod output;
pub(crate) mod process;
pub(crate) mod saves;
pub(crate) mod signals;
pub(crate) mod stack;
pub(crate) mod tape_files;
pub(crate) mod window;
