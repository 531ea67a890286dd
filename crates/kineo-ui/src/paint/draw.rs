//! Makes the quads of items that are laid out, and leaves out those that would not show.

use std::mem;
use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec4, vec2};
use kineo_assets::{Library, Texture};
use kineo_core::text::Styled;

use crate::glyphs::Glyphs;
use crate::layout::field::FieldLayout;
use crate::layout::item::{Item, Visual, tinted};
use crate::layout::patch::Patch;
use crate::layout::places::{Layer, Place};
use crate::layout::rect::Rect;
use crate::layout::surface::Surface;
use crate::paint::theme::{Looks, RoundedBox};
use crate::text::ink::{Ink, Mark};
use crate::widgets::state::WidgetState;
use crate::{Canvas, Quad, Run};

/// The next Canvas in the making, and buffers to reuse.
#[derive(Default)]
pub struct QuadBuilder {
    /// What the quads that are being added are cut to.
    clip: Rect,
    /// The items to draw in their order, each with its part of `marks`.
    items: Vec<(usize, Range<usize>)>,
    /// The glyphs in or near the window.
    marks: Vec<Mark>,
    /// Those of the text fields among `items`, in their order.
    fields: Vec<FieldLayout>,
    quads: Vec<Quad>,
    runs: Vec<Run>,
    /// The quads of each item that is being drawn, through to its ring if it has one.
    spans: Vec<Range<u32>>,
    /// The same for the whole Canvas, by index, if its items are in that order.
    painted: Vec<Range<u32>>,
}

impl QuadBuilder {
    /// Begins a drawing of one subtree or of all, and gives the glyphs that it will need.
    pub fn start(
        &mut self,
        surface: &mut Surface,
        subtree: Option<Range<usize>>,
        state: &WidgetState,
        library: &Library,
    ) -> &[Mark] {
        self.marks.clear();
        self.fields.clear();
        self.items.clear();
        let is_shown = |index: &usize| {
            surface.places[*index].layer != Layer::Hidden
                && (state.uses_touch || !surface.items[*index].is_for_touch)
        };
        match subtree {
            Some(subtree) => self.items.extend(subtree.filter(is_shown).map(|index| (index, 0..0))),
            None => self
                .items
                .extend(surface.painting_order().filter(is_shown).map(|index| (index, 0..0))),
        }
        for (index, marks) in &mut self.items {
            let (item, Place { rect, clip, .. }) = (&surface.items[*index], surface.places[*index]);
            let (id, origin, width) = match item.visual {
                Visual::Text { id, color } if color.w > 0.0 => {
                    let width = (surface.layout.size(*index).x - item.frame.inset.sum().x).max(0.0);
                    (id, rect.inside(item.frame.inset).snapped().min, width)
                }
                Visual::Field { .. } => {
                    let Some(field) = surface.field(*index, state, Some(library)) else { continue };
                    let field = self.fields.push_mut(field);
                    (field.text, field.origin, field.width)
                }
                _ => continue,
            };
            let (item, entry) = (&surface.items[*index], &surface.tree.entries()[*index]);
            let text = entry.content.text().unwrap_or(Styled::plain(""));
            let reveal = entry.rare.as_ref().and_then(|rare| rare.reveal);
            let (ink, first) = (
                Ink { text, effects: item.effects(), scale: item.scale, reveal },
                self.marks.len(),
            );
            ink.mark(surface.texts.glyphs(id, width), origin, Some(clip), &mut self.marks);
            *marks = first..self.marks.len();
        }
        &self.marks
    }

    /// Makes the quads of the drawing that has begun.
    pub fn build(
        &mut self,
        surface: &Surface,
        state: &WidgetState,
        glyphs: &Glyphs,
        library: &Library,
    ) {
        self.quads.clear();
        self.runs.clear();
        self.spans.clear();
        let (items, fields) = (mem::take(&mut self.items), mem::take(&mut self.fields));
        let (looks, mut next_fields) = (Looks { surface, state, library }, fields.iter());
        // The marks of the focus, each with its item's subtree, over which it is drawn.
        let mut rings: Vec<(Range<usize>, RoundedBox, usize)> = Vec::new();
        for (index, marks) in items.iter().cloned().chain([(usize::MAX, 0..0)]) {
            while let Some((inside, ring, span)) =
                rings.pop_if(|(inside, ..)| !inside.contains(&index))
            {
                self.clip = surface.places[inside.start].clip;
                self.add_shape(ring, &surface.items[inside.start], library);
                self.spans[span].end = self.quads.len() as u32;
            }
            let Some(item) = surface.items.get(index) else { break };
            let Place { rect, clip, .. } = surface.places[index];
            let field =
                matches!(item.visual, Visual::Field { .. }).then(|| next_fields.next()).flatten();
            let first = self.quads.len() as u32;
            self.clip = clip;
            looks.boxes(index, field, &mut |shape| self.add_shape(shape, item, library));
            rings.extend(
                looks.ring(index).map(|ring| (surface.tree.subtree(index), ring, self.spans.len())),
            );
            match &item.visual {
                Visual::Text { color, .. } => self.add_text(marks, *color, item, glyphs),
                Visual::Field { .. } => {
                    self.clip = field.map_or(clip, |field| field.window.within(clip));
                    self.add_text(marks, item.text_color, item, glyphs);
                }
                Visual::Image(patch) => {
                    let inset = item.frame.inset;
                    let radius =
                        (item.radius - inset.before.min(inset.after).min_element()).max(0.0);
                    let to = (rect.inside(inset).snapped(), radius);
                    self.add_image(&patch.texture, patch.region, to, item.tint, item.smooth);
                }
                Visual::NineSlice(patch) => {
                    let rect = rect.snapped().shrunk(Vec2::splat(item.border));
                    self.add_nine_slice(patch, rect, item.tint, item.smooth);
                }
                _ => {}
            }
            self.spans.push(first..self.quads.len() as u32);
        }
        (self.items, self.fields) = (items, fields);
    }

    /// Gives `canvas` a drawing of all, unless it has the same quads.
    pub fn replace(&mut self, surface: &Surface, canvas: &mut Canvas) {
        self.painted.clear();
        if surface.is_in_order() {
            self.painted.resize(surface.items.len(), 0..0);
            self.note_spans(0..surface.items.len(), 0);
        }
        if self.quads != canvas.quads || self.runs != canvas.runs {
            mem::swap(&mut self.quads, &mut canvas.quads);
            mem::swap(&mut self.runs, &mut canvas.runs);
            canvas.revision += 1;
        }
    }

    /// Lets go of the last drawing's images, so that one that is unloaded is freed.
    pub fn release_images(&mut self) {
        self.runs.clear();
    }

    /// Puts a drawing of a subtree in the place of its old quads, if both lie in one run and show its
    /// image. Tells whether so.
    pub fn splice(&mut self, subtree: Range<usize>, canvas: &mut Canvas) -> bool {
        let Some(spans) = self.painted.get(subtree.clone()) else { return false };
        let old = spans[0].start..spans.iter().map(|span| span.end).max().unwrap_or(0);
        let at = canvas.runs.partition_point(|run| run.quads.end < old.end);
        let ([new], Some(run)) = (&self.runs[..], canvas.runs.get(at)) else { return false };
        if old.is_empty()
            || run.quads.start > old.start
            || (Run { quads: new.quads.clone(), ..run.clone() }) != *new
        {
            return false;
        }
        let replaced = old.start as usize..old.end as usize;
        if canvas.quads[replaced.clone()] != self.quads {
            canvas.quads.splice(replaced, self.quads.iter().copied());
            canvas.revision += 1;
        }
        let end = old.start + new.quads.end;
        if end != old.end {
            let (before, after) = self.painted.split_at_mut(subtree.end);
            let moved = |at: &mut u32| *at = *at - old.end + end;
            let runs = canvas.runs[at + 1..].iter_mut().map(|run| &mut run.quads);
            after
                .iter_mut()
                .chain(runs)
                .flat_map(|it| [&mut it.start, &mut it.end])
                .for_each(moved);
            // The rings around it come after it.
            let rings = before[..subtree.start]
                .iter_mut()
                .map(|it| &mut it.end)
                .filter(|it| **it >= old.end);
            rings.chain([&mut canvas.runs[at].quads.end]).for_each(moved);
        }
        self.note_spans(subtree, old.start);
        true
    }

    fn note_spans(&mut self, items: Range<usize>, first_quad: u32) {
        let mut drawn = self.items.iter().zip(&self.spans).peekable();
        for index in items {
            let next = drawn.peek().map_or(self.quads.len() as u32, |(_, span)| span.start);
            let span =
                drawn.next_if(|((at, _), _)| *at == index).map_or(next..next, |it| it.1.clone());
            self.painted[index] = span.start + first_quad..span.end + first_quad;
        }
    }

    fn add_shape(&mut self, shape: RoundedBox, item: &Item, library: &Library) {
        match shape.skin {
            Some(skin) => {
                let patch = Patch::of(skin, item.scale, library);
                self.add_nine_slice(
                    &patch,
                    shape.rect,
                    tinted(skin.tint, shape.color),
                    item.smooth,
                );
                self.add_box(RoundedBox { color: Vec4::ZERO, ..shape });
            }
            None => self.add_box(shape),
        }
    }

    fn add_box(&mut self, shape: RoundedBox) {
        let rect = shape.rect.snapped();
        let border_color = if shape.border > 0.0 { shape.border_color } else { shape.color };
        if shape.color.w == 0.0 && border_color.w == 0.0 {
            return;
        }
        // A clear middle takes the border's hue, or blending the two would leave a dark fringe.
        let color = if shape.color.w > 0.0 { shape.color } else { border_color.with_w(0.0) };
        let half = rect.size().min_element() / 2.0;
        let quad = Quad {
            color: color.into(),
            border_color: border_color.into(),
            radius: shape.radius.min(half),
            border: shape.border.min(half.ceil()),
            kind: Quad::BOX,
            ..Quad::default()
        };
        self.add(rect, quad, None);
    }

    fn add_text(&mut self, marks: Range<usize>, color: Vec4, item: &Item, glyphs: &Glyphs) {
        let faded = item.tint.with_w(color.w);
        for at in marks {
            let mark = self.marks[at];
            let Some(entry) = glyphs.atlas_entry(mark.key) else { continue };
            let color = mark.color.map_or(color, |own| tinted(own, faded));
            // An emoji fades with its text, but keeps its own colours.
            let (kind, color) = match entry.has_color {
                true => (Quad::COLOR_GLYPH, faded.with_w(color.w).into()),
                false => (Quad::GLYPH, color.into()),
            };
            let quad = Quad { uv: entry.texels.to_array(), color, kind, ..Quad::default() };
            self.add(Rect::new(mark.pen + entry.offset, entry.texels.size()), quad, None);
        }
    }

    fn add_image(
        &mut self,
        image: &Arc<Texture>,
        texels: Rect,
        (rect, radius): (Rect, f32),
        tint: Vec4,
        smooth: bool,
    ) {
        if tint.w > 0.0 {
            let quad = Quad {
                uv: texels.to_array(),
                color: tint.into(),
                radius: radius.min(rect.size().min_element() / 2.0),
                kind: if smooth { Quad::IMAGE } else { Quad::SHARP_IMAGE },
                ..Quad::default()
            };
            self.add(rect, quad, Some(image));
        }
    }

    fn add_nine_slice(&mut self, patch: &Patch, rect: Rect, tint: Vec4, smooth: bool) {
        let cuts = |outer: Rect, inner: Rect| [outer.min, inner.min, inner.max, outer.max];
        let cell = |cuts: [Vec2; 4], x: usize, y: usize| Rect {
            min: vec2(cuts[x].x, cuts[y].y),
            max: vec2(cuts[x + 1].x, cuts[y + 1].y),
        };
        let (from, rect) = (cuts(patch.region, patch.region.inside(patch.texels)), rect.snapped());
        let to = cuts(rect, rect.inside(patch.edges).snapped());
        for (x, y) in (0..9).map(|at| (at % 3, at / 3)) {
            self.add_image(&patch.texture, cell(from, x, y), (cell(to, x, y), 0.0), tint, smooth);
        }
    }

    fn add(&mut self, rect: Rect, quad: Quad, image: Option<&Arc<Texture>>) {
        if !rect.overlaps(self.clip) {
            return;
        }
        let index = self.quads.len() as u32;
        self.quads.push(Quad { rect: rect.to_array(), clip: self.clip.to_array(), ..quad });
        match self.runs.last_mut() {
            Some(run) if run.image.as_ref().zip(image).is_none_or(|(a, b)| Arc::ptr_eq(a, b)) => {
                run.quads.end += 1;
                if run.image.is_none() {
                    run.image = image.cloned();
                }
            }
            _ => self.runs.push(Run { quads: index..index + 1, image: image.cloned() }),
        }
    }
}
