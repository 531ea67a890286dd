//! Takes a UI through each stage, and keeps what the next paint can reuse.

use std::mem;

use kineo_assets::Library;
use kineo_core::{Ui, Warnings};

use crate::glyphs::Glyphs;
use crate::layout::surface::Surface;
use crate::paint::draw::QuadBuilder;
use crate::{Canvas, WidgetState};

/// Paints the UI of one window, with the assets of one Library. It allocates nothing until there
/// is a UI, and reads no font until there is a text.
#[derive(Default)]
pub struct Painter {
    surface: Surface,
    state: WidgetState,
    state_changed: bool,
    glyphs: Glyphs,
    builder: QuadBuilder,
    canvas: Canvas,
}

impl Painter {
    /// Sets how the widgets are shown from now on.
    pub fn mark(&mut self, state: &WidgetState) {
        if self.state != *state {
            self.state.clone_from(state);
            self.state_changed = true;
        }
    }

    /// Warns of the faults in `ui` that can be found without laying it out.
    pub fn check(&mut self, ui: &[Ui], library: &Library, warnings: &mut Warnings) {
        self.surface.read(ui, library, warnings);
    }

    /// Paints `ui` for a window of `size` physical pixels, with `scale` of them to a logical one.
    /// A scale that is not positive and finite counts as 1.
    ///
    /// If nothing changed since the last call, this costs one comparison of the UI, and a lookup
    /// of each image and font that it names.
    pub fn paint(
        &mut self,
        ui: &[Ui],
        size: (u32, u32),
        scale: f32,
        library: &Library,
        warnings: &mut Warnings,
    ) -> &Canvas {
        let Painter { surface, state, state_changed, glyphs, builder, canvas } = self;
        surface.read(ui, library, warnings);
        if surface.texts.are_outdated(library) {
            glyphs.clear(&mut canvas.atlas);
        }
        if surface.arrange(size, scale, library, warnings) | mem::take(state_changed) {
            surface.scroll(state);
            let needed = builder.start(surface, state);
            glyphs.prepare(needed, surface.texts.faces(), &mut canvas.atlas, warnings);
            builder.finish(surface, state, glyphs, canvas);
        }
        canvas
    }
}
