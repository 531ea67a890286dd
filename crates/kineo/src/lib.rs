//! A 2D and 3D game engine in which a game is five pure calls over one value.
//!
//! Implement [`Game`] for your Model, and hand it to [`run`]. `view` returns a [`Scene`], a plain
//! value; the host pairs it with the last one, interpolates, culls and draws. [`testing`] runs
//! the same game without a window.
//!
//! Units: +y is up, the axes are right-handed, time is in seconds, angles are in radians (in
//! 2D, degrees clockwise), and colours are linear.
//!
//! ```no_run
//! use kineo::prelude::*;
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Clone, Serialize, Deserialize)]
//! struct Spinner {
//!     angle: f32,
//! }
//!
//! impl Game for Spinner {
//!     fn init(_: &Config) -> (Self, Vec<Command>) {
//!         (Spinner { angle: 0.0 }, vec![])
//!     }
//!
//!     fn step(&mut self, _: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
//!         self.angle += dt;
//!         vec![]
//!     }
//!
//!     fn view(&self) -> Scene {
//!         Scene::new(Camera::look_at(vec3(0.0, 1.5, 3.0), Vec3::ZERO))
//!             .with(Light::sun(vec3(-1.0, -2.0, -1.5), Color::gray(3.0)))
//!             .with(Draw::new(1, Mesh::CUBE).with_rot(Quat::from_rotation_y(self.angle)))
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     kineo::run::<Spinner>()
//! }
//! ```

#[cfg(doctest)]
mod manual;

pub use kineo_api::*;
#[cfg(feature = "host")]
pub use kineo_host::{Error, ErrorKind};

kineo_api::__prelude!();

/// Runs games and draws Scenes in tests, without a window.
#[cfg(feature = "host")]
pub mod testing {
    #[cfg(feature = "net")]
    pub use kineo_host::testing::Network;
    #[cfg(not(target_family = "wasm"))]
    pub use kineo_host::testing::{Exploration, Explorer, Finding, FindingKind};
    pub use kineo_host::testing::{Harness, Mix, Picture, Stats, answer, manifest, render};
    pub use kineo_stage::inspect::{CameraView, Frame, ShadowView};
}

/// Runs a game as the command line says: in a window, or with `--headless` without one.
///
/// Call it once, from `main`. The exit code is 0 for success, 1 for a fault in the input or the
/// run, and 2 for wrong usage.
#[cfg(feature = "host")]
pub fn run<G: Game>() -> std::process::ExitCode {
    use kineo_core::game::program;
    #[cfg(feature = "dev")]
    if let Some(code) = kineo_editor::run_if_asked(program::Build::of::<G>()) {
        return code;
    }
    // A page has no play tester, and so no need of the code that reads a whole Model.
    #[cfg(target_family = "wasm")]
    return kineo_host::run(program::Entry::of::<G>());
    #[cfg(not(target_family = "wasm"))]
    kineo_host::run(program::Build::of::<G>())
}
