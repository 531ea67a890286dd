//! Makes the quads of items that are laid out, and leaves out those that would not show.

use std::mem;
use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec4, vec2};
use kineo_assets::Texture;

use crate::glyphs::Glyphs;
use crate::layout::item::{Item, Visual};
use crate::layout::rect::Rect;
use crate::layout::surface::{ScrolledRect, Surface};
use crate::paint::theme::{RoundedBox, widget_boxes};
use crate::text::{Glyph, ONE_LINE};
use crate::widgets::state::WidgetState;
use crate::{Canvas, Quad, Run};

/// How far a glyph is taken to reach from its origin, in font sizes, before its image is known.
const REACH: f32 = 4.0;

/// The next Canvas in the making, and buffers to reuse.
#[derive(Default)]
pub struct QuadBuilder {
    /// What the quads that are being added are cut to.
    clip: Rect,
    /// The glyphs in or near the window, and which of them each item has.
    glyphs: Vec<Glyph>,
    glyphs_of: Vec<Range<usize>>,
    quads: Vec<Quad>,
    runs: Vec<Run>,
}

impl QuadBuilder {
    /// Begins a drawing, and gives the glyphs that it will need.
    pub fn start(&mut self, surface: &mut Surface, state: &WidgetState) -> &[Glyph] {
        self.glyphs.clear();
        self.glyphs_of.clear();
        for index in 0..surface.items.len() {
            let (item, first) = (&surface.items[index], self.glyphs.len());
            let ScrolledRect { rect, clip, .. } = surface.places[index];
            let text = match item.visual {
                _ if item.is_for_touch && !state.uses_touch => None,
                Visual::Text { id, color } if color.w > 0.0 => {
                    let width = (surface.layout.size(index).x - 2.0 * item.inset.x).max(0.0);
                    Some((id, rect.shrunk(item.inset).snapped().min, width))
                }
                Visual::Field(id) => {
                    surface.field(index, state).map(|it| (id, it.origin, ONE_LINE))
                }
                _ => None,
            };
            if let Some((id, origin, width)) = text {
                let glyphs = surface.texts.glyphs(id, width).iter();
                let glyphs = glyphs.map(|glyph| Glyph { pen: origin + glyph.pen, ..*glyph });
                self.glyphs.extend(glyphs.filter(|glyph| {
                    let reach = glyph.key.size() * REACH;
                    clip.overlaps(Rect { min: glyph.pen - reach, max: glyph.pen + reach })
                }));
            }
            self.glyphs_of.push(first..self.glyphs.len());
        }
        &self.glyphs
    }

    /// Makes the quads, and gives them to `canvas` unless it has the same ones.
    pub fn finish(
        &mut self,
        surface: &mut Surface,
        state: &WidgetState,
        glyphs: &Glyphs,
        canvas: &mut Canvas,
    ) {
        for index in 0..surface.items.len() {
            let field = surface.field(index, state);
            let (item, ScrolledRect { rect, clip, .. }) =
                (&surface.items[index], surface.places[index]);
            if item.is_for_touch && !state.uses_touch {
                continue;
            }
            self.clip = clip;
            let shape = RoundedBox {
                rect,
                color: item.background,
                radius: item.radius,
                border: item.border,
                border_color: item.border_color,
            };
            widget_boxes(surface, index, shape, state, field, |shape| self.add_box(shape));
            match &item.visual {
                Visual::Panel | Visual::Switch | Visual::Track | Visual::Picker => {}
                Visual::Text { color, .. } => self.add_text(index, *color, item.tint, glyphs),
                Visual::Field(_) => {
                    self.clip = field.map_or(clip, |field| field.window.within(clip));
                    self.add_text(index, item.text_color, item.tint, glyphs);
                }
                Visual::Image { texture, region, .. } => {
                    let rect = rect.shrunk(item.inset).snapped();
                    let radius = (item.radius - item.inset.min_element()).max(0.0);
                    self.add_image(texture, rect, *region, item, radius);
                }
                Visual::NineSlice { texture, region, texels, edge, .. } => {
                    let rect = rect.snapped().shrunk(Vec2::splat(item.border)).snapped();
                    self.add_nine_slice(texture, rect, *region, *texels, *edge, item);
                }
            }
        }
        if self.quads != canvas.quads || self.runs != canvas.runs {
            mem::swap(&mut self.quads, &mut canvas.quads);
            mem::swap(&mut self.runs, &mut canvas.runs);
            canvas.revision += 1;
        }
        self.quads.clear();
        self.runs.clear();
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

    fn add_text(&mut self, index: usize, color: Vec4, tint: Vec4, glyphs: &Glyphs) {
        for at in self.glyphs_of[index].clone() {
            let Glyph { key, pen } = self.glyphs[at];
            let Some(atlas_entry) = glyphs.atlas_entry(key) else { continue };
            // An emoji fades with its text, but keeps its own colours.
            let (kind, color) = match atlas_entry.has_color {
                true => (Quad::COLOR_GLYPH, tint.with_w(color.w).into()),
                false => (Quad::GLYPH, color.into()),
            };
            let quad = Quad { uv: atlas_entry.texels.to_array(), color, kind, ..Quad::default() };
            self.add(Rect::new(pen + atlas_entry.offset, atlas_entry.texels.size()), quad, None);
        }
    }

    fn add_image(
        &mut self,
        image: &Arc<Texture>,
        rect: Rect,
        texels: Rect,
        item: &Item,
        radius: f32,
    ) {
        if item.tint.w > 0.0 {
            let quad = Quad {
                uv: texels.to_array(),
                color: item.tint.into(),
                radius: radius.min(rect.size().min_element() / 2.0),
                kind: if item.smooth { Quad::IMAGE } else { Quad::SHARP_IMAGE },
                ..Quad::default()
            };
            self.add(rect, quad, Some(image));
        }
    }

    fn add_nine_slice(
        &mut self,
        image: &Arc<Texture>,
        rect: Rect,
        region: Rect,
        texels: f32,
        edge: f32,
        item: &Item,
    ) {
        let cuts = |outer: Rect, inner: Rect| [outer.min, inner.min, inner.max, outer.max];
        let cell = |cuts: [Vec2; 4], x: usize, y: usize| Rect {
            min: vec2(cuts[x].x, cuts[y].y),
            max: vec2(cuts[x + 1].x, cuts[y + 1].y),
        };
        let from = cuts(region, region.shrunk(Vec2::splat(texels)));
        let to = cuts(rect, rect.shrunk(Vec2::splat(edge)).snapped());
        for y in 0..3 {
            for x in 0..3 {
                self.add_image(image, cell(to, x, y), cell(from, x, y), item, 0.0);
            }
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
