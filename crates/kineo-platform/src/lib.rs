//! What the engine needs of the system below its host: a [`clock`], a [`console`], [`jobs`] and
//! [`files`] to read.
//!
//! Those modules are the interface. Behind them is one module for each kind of system, chosen
//! when compiling, and only it names the standard library's threads, files and clocks. What needs
//! the host's types, such as the event loop and the save store, is in kineo-host's `platform`.

pub mod files;
pub mod jobs;
#[cfg(not(target_family = "wasm"))]
mod native;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
use native as system;
#[cfg(target_family = "wasm")]
use web as system;

/// Measures real time, which no Model may depend on.
pub mod clock {
    pub use crate::system::clock::now;
}

/// Prints for whoever started the game.
pub mod console {
    pub use crate::system::console::{message, result};
}
