//! Lays out the kineo game engine's UI as quads. It uses no GPU, files, threads or system fonts.
//!
//! A [`Painter`] takes `Scene::ui` through these modules to a [`Canvas`]:
//!
//! 1. `tree` copies it to a flat list, leaves out what is broken, and tells whether it changed.
//! 2. `item` turns each element into physical pixels, with its image or its shaped `text`.
//! 3. `layout` gives each item its rectangle, and `sheet`, which holds all this, scrolls it.
//! 4. `draw` makes the quads, once `glyphs` has put what they need into the `atlas`; `dress` gives
//!    widgets their looks. A glyph's picture comes from `raster`, with `bitmap`, `colr` and
//!    `pixel_font`.
//!
//! [`Widgets`] works by steps, not frames. It has a sheet of its own, makes events of each Input,
//! and tells the Painter of the hover, the focus and the like by [`WidgetState`].
//!
//! A [`Lettering`] uses the same `text`, `glyphs` and `atlas` for texts that stand in the world.

mod glyphs;
mod layout;
mod paint;
mod text;
mod widgets;

pub use glyphs::atlas::{Atlas, AtlasState};
pub use paint::canvas::{Canvas, Quad, Run};
pub use paint::painter::Painter;
pub use text::world_text::{Letter, Lettering, Passage};
pub use widgets::Widgets;
pub use widgets::state::WidgetState;
