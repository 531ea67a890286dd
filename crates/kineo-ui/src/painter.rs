//! Takes a UI through each stage, and keeps what the next paint can reuse.

use std::mem;

use kineo_assets::Library;
use kineo_core::{Ui, Warnings};

use crate::draw::Drawing;
use crate::glyphs::Glyphs;
use crate::sheet::Sheet;
use crate::{Canvas, Marks};

/// Paints the UI of one window, with the assets of one Library. It allocates nothing until there
/// is a UI, and reads no font until there is a text.
#[derive(Default)]
pub struct Painter {
    sheet: Sheet,
    marks: Marks,
    has_new_marks: bool,
    glyphs: Glyphs,
    drawing: Drawing,
    canvas: Canvas,
}

impl Painter {
    /// Sets how the widgets are shown from now on.
    pub fn mark(&mut self, marks: &Marks) {
        if self.marks != *marks {
            self.marks.clone_from(marks);
            self.has_new_marks = true;
        }
    }

    /// Warns of the faults in `ui` that can be found without laying it out.
    pub fn check(&mut self, ui: &[Ui], library: &Library, warnings: &mut Warnings) {
        self.sheet.read(ui, library, warnings);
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
        let Painter { sheet, marks, has_new_marks, glyphs, drawing, canvas } = self;
        sheet.read(ui, library, warnings);
        if sheet.texts.are_outdated(library) {
            glyphs.clear(&mut canvas.atlas);
        }
        if sheet.arrange(size, scale, library, warnings) | mem::take(has_new_marks) {
            sheet.scroll(marks);
            let needed = drawing.start(sheet, marks);
            glyphs.prepare(needed, sheet.texts.faces(), &mut canvas.atlas, warnings);
            drawing.finish(sheet, marks, glyphs, canvas);
        }
        canvas
    }
}
