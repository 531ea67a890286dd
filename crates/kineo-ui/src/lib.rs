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
//! and tells the Painter of the hover, the focus and the like by [`Marks`].
//!
//! A [`Lettering`] uses the same `text`, `glyphs` and `atlas` for texts that stand in the world.

mod atlas;
mod bitmap;
mod canvas;
mod colr;
mod draw;
mod dress;
mod fonts;
mod glyphs;
mod item;
mod layout;
mod lettering;
mod marks;
mod painter;
mod pixel_font;
mod raster;
mod rect;
mod sheet;
mod slider;
mod text;
mod tree;
mod widgets;

pub use atlas::{Atlas, AtlasState};
pub use canvas::{Canvas, Quad, Run};
pub use lettering::{Letter, Lettering, Passage};
pub use marks::Marks;
pub use painter::Painter;
pub use widgets::Widgets;
