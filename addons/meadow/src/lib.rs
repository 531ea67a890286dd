//! Grass that waves in the wind and parts around a walker: an add-on made of one [`Custom`] node
//! and one WGSL material. It draws the blades only; put your own ground under them.
//!
//! ```
//! use kineo::prelude::*;
//! use kineo_meadow::Grass;
//!
//! // In `init`:
//! let load = Command::load("meadow", kineo_meadow::assets());
//! // In `view`:
//! let scene = Scene::default().with_all(Grass::default().field("lawn", 8));
//! ```
//!
//! [`Custom`]: kineo::Custom

mod blades;
mod grass;
mod trail;

use kineo::Asset;

pub use crate::grass::Grass;

const SHADER: &str = "meadow/grass.wgsl";

/// The meshes and the shader that [`Grass`] draws with, for the game to Load.
pub fn assets() -> impl Iterator<Item = Asset> {
    let shader = Asset::shader(SHADER, include_str!("grass.wgsl"));
    blades::LEVELS.iter().map(blades::Level::asset).chain([shader])
}
