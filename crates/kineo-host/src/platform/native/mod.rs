//! Linux, Windows and macOS.

pub(crate) mod gamepads;
pub mod output;
pub(crate) mod signals;
pub(crate) mod stack;
pub(crate) mod window;
