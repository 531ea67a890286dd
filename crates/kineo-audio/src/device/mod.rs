//! Where the mix is heard: one module for each kind of system.

#[cfg(not(target_family = "wasm"))]
mod native;
#[cfg(not(target_family = "wasm"))]
mod underruns;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
pub use self::native::Device;
#[cfg(target_family = "wasm")]
pub use self::web::Device;
