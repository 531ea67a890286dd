//! Turns the last two Scenes into a [`Frame`]: what to draw, where, and in which order.
//!
//! It uses no GPU. The [`Stage`] runs these steps in order:
//!
//! 1. `extract` checks a Scene's tree and flattens it into arrays, once for each Scene that is
//!    shown.
//! 2. `interpolate` pairs its Nodes with the previous Scene's, and blends the two for each frame.
//! 3. `views` sets up a view for each camera, with the lights and shadow views from `lights`.
//! 4. `cull` finds what each view sees. A Shared is packed once, into a [`StaticBatch`] with an
//!    octree.
//! 5. `batch` sorts the visible parts into instanced draws.
//!
//! `sprites` does the same work for Sprites, tile maps and 2D lights, `particles` runs the
//! Emitters, and `debug_lines` makes the lines of the Debug pass. `frame` is the result that the
//! renderer reads, and `inspect` is the same for tests.
//!
//! To show a new kind of Node, start in `extract`.

mod batch;
mod cull;
mod debug_lines;
mod extract;
mod frame;
pub mod inspect;
mod interpolate;
mod lights;
mod particles;
pub mod sprites;
mod stage;
mod views;

#[cfg(test)]
mod tests;

pub use batch::batch_key::{Alpha, BatchKey, Binding, Drawn, Images, State};
pub use batch::instance_layout::Row;
pub use cull::static_batch::StaticBatch;
pub use frame::{Batch, Batches, CameraView, Counts, Frame, LightShadow, ShadowView, Target};
pub use lights::clusters::Clusters;
pub use lights::shadow_views::CASCADES;
pub use particles::billboards::Billboards;
pub use stage::Stage;
pub use views::lens::Lens;
pub use views::post_settings::{Backdrop, Grading, PostSettings};
