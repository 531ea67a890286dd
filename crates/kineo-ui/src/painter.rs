//! Takes a UI through each stage, and keeps what the next paint can reuse.

use glam::{Vec2, vec2};
use kineo_assets::Library;
use kineo_core::{Ui, Warnings};

use crate::Canvas;
use crate::draw::Drawing;
use crate::glyphs::Glyphs;
use crate::item::{Item, Resolver};
use crate::layout::Layout;
use crate::rect::Rect;
use crate::text::Texts;
use crate::tree::Tree;

/// All that a picture depends on besides the UI.
#[derive(Clone, Copy, PartialEq)]
struct Setting {
    size: (u32, u32),
    scale: f32,
    library_revision: u64,
}

/// Paints the UI of one window, with the assets of one Library. It allocates nothing until there
/// is a UI, and reads no font until there is a text.
#[derive(Default)]
pub struct Painter {
    setting: Option<Setting>,
    tree: Tree,
    items: Vec<Item>,
    texts: Texts,
    layout: Layout,
    glyphs: Glyphs,
    drawing: Drawing,
    canvas: Canvas,
}

impl Painter {
    /// Paints `ui` for a window of `size` physical pixels, with `scale` of them to a logical one.
    /// A scale that is not positive and finite counts as 1.
    ///
    /// If nothing changed since the last call, this costs one comparison of the UI.
    pub fn paint(
        &mut self,
        ui: &[Ui],
        size: (u32, u32),
        scale: f32,
        library: &Library,
        warnings: &mut Warnings,
    ) -> &Canvas {
        let scale = if scale.is_normal() && scale > 0.0 { scale.clamp(0.01, 100.0) } else { 1.0 };
        let setting = Some(Setting { size, scale, library_revision: library.revision() });
        if !self.tree.update(ui, warnings) && self.setting == setting {
            return &self.canvas;
        }
        self.setting = setting;

        let Painter { tree, items, texts, layout, glyphs, drawing, canvas, .. } = self;
        if texts.are_outdated(library) {
            *texts = Texts::default();
            glyphs.clear(&mut canvas.atlas);
        }
        texts.start_paint();
        Resolver { scale, library, texts, warnings }.resolve(tree.entries(), items);
        let window = Rect::new(Vec2::ZERO, vec2(size.0 as f32, size.1 as f32));
        layout.arrange(items, window, texts);
        let needed = drawing.start(items, layout, window, texts);
        glyphs.prepare(needed, texts.faces(), &mut canvas.atlas, warnings);
        drawing.finish(items, layout, glyphs, canvas);
        canvas
    }
}
