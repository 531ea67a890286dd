//! What the engine needs of the system below its host: a [`clock`], [`jobs`] and [`files`] to read.
//!
//! Those three modules are the interface. Behind them is one module for each kind of system, chosen
//! when compiling, and only it names the standard library's threads, files and clocks. What needs
//! the host's types, such as the event loop and the save store, is in kineo-host's `platform`.

pub mod files;
pub mod jobs;
#[cfg(not(target_family = "wasm"))]
mod native;

#[cfg(not(target_family = "wasm"))]
use native as system;

/// Measures real time, which no Model may depend on.
pub mod clock {
    pub use crate::system::clock::now;
}
