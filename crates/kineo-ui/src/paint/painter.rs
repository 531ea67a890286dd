//! Takes a UI through each stage, and keeps what the next paint can reuse.

use std::mem;
use std::ops::Range;

use kineo_assets::Library;
use kineo_core::{Camera, Scene, Ui, Warnings};

use crate::glyphs::Glyphs;
use crate::layout::cameras::{self, Moment};
use crate::paint::draw::QuadBuilder;
use crate::widgets::state::WidgetState;
use crate::{Canvas, Widgets};

/// What one frame shows.
pub struct Shot<'a> {
    /// The latest Scene.
    pub scene: &'a Scene,
    /// Its UI, and after that any that the host adds.
    pub ui: &'a [Ui],
    /// The UI of the Scene before, and how far the frame is from that one to the latest.
    pub previous: &'a [Ui],
    /// From 0 to 1.
    pub alpha: f32,
    /// Gives the cameras at that moment.
    pub cameras: Option<&'a dyn Fn() -> Vec<Camera>>,
    /// The window's size in physical pixels.
    pub size: (u32, u32),
    /// The physical pixels to a logical one. One that is not positive and finite counts as 1.
    pub scale: f32,
}

impl<'a> Shot<'a> {
    /// A Scene by itself.
    pub fn of(scene: &'a Scene, size: (u32, u32), scale: f32) -> Shot<'a> {
        Shot { scene, ui: &scene.ui, previous: &[], alpha: 1.0, cameras: None, size, scale }
    }
}

/// Paints the UI of one window, with the assets of one Library. It allocates nothing until there
/// is a UI, and reads no font until there is a text.
#[derive(Default)]
pub struct Painter {
    /// The Surface's revision and the edition of its texts, and the state, that were painted last.
    revision: u64,
    texts_edition: u64,
    state: WidgetState,
    glyphs: Glyphs,
    builder: QuadBuilder,
    canvas: Canvas,
}

impl Painter {
    /// Paints a frame. The layout is kept by `widgets`, which must be the same ones at each call.
    ///
    /// If nothing changed since the last call, this costs one comparison of the UI, and a lookup
    /// of each image and font that it names. If only the hover and a few subtrees did, only those are painted.
    pub fn paint(
        &mut self,
        widgets: &mut Widgets,
        shot: Shot,
        library: &Library,
        warnings: &mut Warnings,
    ) -> &Canvas {
        let hovers = [self.state.hover, widgets.hovered_widget()];
        let hovers = hovers.map(|id| id.map(|id| (id, widgets.index_of(id))));
        let (surface, state) = widgets.lend(shot.ui, library, warnings);
        let cameras =
            || shot.cameras.map_or_else(|| cameras::of_scene(shot.scene).collect(), |it| it());
        surface.watch(shot.scene, || Moment::between(shot.previous, cameras(), shot.alpha));
        surface.arrange(shot.size, shot.scale, library, warnings);
        surface.place(&state.shifts);
        if self.texts_edition != surface.texts_edition {
            self.texts_edition = surface.texts_edition;
            self.glyphs.clear(&mut self.canvas.atlas);
            surface.touched = None;
        }
        if self.revision == surface.revision && self.state == *state {
            return &self.canvas;
        }
        let has_painted = self.revision != 0;
        let mut touched = surface.touched.replace(Vec::new()).filter(|_| has_painted);
        if mem::replace(&mut self.state.hover, state.hover) != state.hover {
            for (id, index) in hovers.into_iter().flatten() {
                let index = index
                    .filter(|it| *it < surface.items.len() && surface.tree.id(*it) == Some(id));
                touched = touched
                    .zip(index)
                    .map(|(all, index)| [all, vec![surface.tree.subtree(index)]].concat());
            }
        }
        let Painter { builder, glyphs, canvas, .. } = self;
        let repaint = |subtree: Range<usize>| {
            let needed = builder.start(surface, Some(subtree.clone()), state, library);
            let fits = glyphs.extend(needed, surface.texts.faces(), &mut canvas.atlas, warnings);
            builder.build(surface, state, glyphs, library);
            fits && builder.splice(subtree, canvas)
        };
        if !touched.is_some_and(|touched| self.state == *state && touched.into_iter().all(repaint))
        {
            let needed = builder.start(surface, None, state, library);
            glyphs.prepare(needed, surface.texts.faces(), &mut canvas.atlas, warnings);
            builder.build(surface, state, glyphs, library);
            builder.replace(surface, canvas);
        }
        builder.release_images();
        self.revision = surface.revision;
        self.state.clone_from(state);
        &self.canvas
    }
}
