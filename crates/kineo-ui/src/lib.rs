//! Lays out the kineo game engine's UI as quads. It uses no GPU, files, threads or system fonts.
//!
//! - `layout` gives each element of `Scene::ui` its rectangle.
//! - `text` shapes strings into lines of glyphs. Its [`Lettering`] does so for texts in the world.
//! - `glyphs` rasterises those glyphs into the [`Atlas`].
//! - `paint` turns the result into a [`Canvas`] of quads. Its [`Painter`] runs all of this for a
//!   frame.
//! - `widgets` runs once a step, not once a frame. [`Widgets`] makes events of each Input. It
//!   keeps the layout, the hover, the focus and the caret, and lends them to the Painter.
//!
//! To add a widget, start in `widgets`.

mod glyphs;
mod layout;
mod paint;
mod text;
mod widgets;

pub use glyphs::atlas::{Atlas, AtlasState};
pub use paint::canvas::{Canvas, Quad, Run};
pub use paint::painter::{Painter, Shot};
pub use text::ruler::Ruler;
pub use text::world_text::{Letter, Lettering, Passage};
pub use widgets::Widgets;
pub use widgets::editing::ClipboardRequest;
pub use widgets::speech::{Request, Role, Spoken};
pub use widgets::tester::snapshot::WidgetSnapshot;
pub use widgets::tester::targets::Target;
