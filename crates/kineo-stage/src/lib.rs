//! Turns the last two Scenes into a [`Frame`]: what to draw, where, and in which order.
//!
//! It uses no GPU. The work comes at three rates:
//!
//! - Once for each Shared: `index` packs the Draws among its `contents` and builds an `octree`
//!   over them.
//! - Once for each Scene that a frame shows: `intake` walks it into `flat` arrays, a long list in
//!   `pieces`; `pairing` finds each Node's partner, and `chunk` bounds each Draw over the whole
//!   step. Its Emitters give birth to `particles`.
//! - Once for each frame: `world` interpolates the Groups, with those on `joints`, and `views` sets
//!   up the `cameras` and `shadows`. Then three kinds of `jobs` fill each view's `set`: a `chunk`
//!   culls moving Draws and has `pack` write the records of those that may be seen, a `search` walks
//!   octrees, and `customs` runs the Custom nodes. Last, `batch` sorts the sets into instanced draws.
//!   An orthographic camera may be searched first, for the `depths` that its cascades must cover.
//! - Once after each Load: `foresight` lists what later frames may draw.
//!
//! Sprites, tile maps and 2D lights share the intake and the Groups, and go on in `plane`. The
//! `crew` shares jobs out among threads, and `inspect` reads a Frame for tests.

mod batch;
mod cull;
mod debug_lines;
mod extract;
mod frame;
pub mod inspect;
mod interpolate;
mod lights;
mod parallel;
mod particles;
pub mod sprites;
mod stage;
mod views;

#[cfg(test)]
mod tests;

pub use batch::batch_key::{Alpha, BatchKey, State};
pub use batch::instance_layout::Row;
pub use cull::static_batch::StaticBatch;
pub use frame::{Batch, Batches, CameraView, Counts, Frame, LightShadow, ShadowView, Target};
pub use lights::clusters::Clusters;
pub use lights::shadow_views::CASCADES;
pub use particles::billboards::Billboards;
pub use stage::Stage;
pub use views::lens::Lens;
pub use views::post_settings::{Backdrop, PostSettings};
