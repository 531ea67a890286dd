//! Turns the last two Scenes into a [`Frame`]: what to draw, where, and in which order.
//!
//! It uses no GPU. The work is in two halves:
//!
//! - Once for each Scene that a frame shows: `flat` takes it into arrays, `pairing` finds each
//!   Node's partner, and `chunk` bounds each Draw over the whole step.
//! - Once for each frame: `world` interpolates the Groups, `view` sets up what is looked
//!   through, `cull` finds the Draws that may be seen, `pack` interpolates only those and writes
//!   their records, and `batch` sorts them into instanced draws.

mod batch;
mod chunk;
mod clusters;
mod cull;
mod flat;
mod frame;
pub mod inspect;
mod kind;
mod look;
mod pack;
mod pairing;
mod set;
mod stage;
mod view;
mod volume;
mod world;

#[cfg(test)]
mod tests;

pub use clusters::Clusters;
pub use frame::{Batch, Batches, CameraView, Counts, Frame};
pub use kind::{Alpha, Kind, State};
pub use look::{Backdrop, Look};
pub use pack::Row;
pub use stage::Stage;
pub use view::Lens;
