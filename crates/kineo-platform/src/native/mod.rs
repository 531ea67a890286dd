//! Linux, Windows and macOS.

pub mod clock;
pub mod console;
pub mod files;
pub mod locate;
pub mod threads;
