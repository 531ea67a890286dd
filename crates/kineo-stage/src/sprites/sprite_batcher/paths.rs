//! Makes the quads of polygons and polylines.

use glam::{Affine2, Vec2};
use kineo_core::Sprite;

use super::{SpriteBatcher, SpriteJob};
use crate::sprites::draw_list::{EdgeRow, MOST_EDGE_ROWS, Style};
use crate::sprites::outline::{InterpolatedPath, Outline};
use crate::sprites::patches::Patches;
use crate::sprites::quad::Quad2d;
use crate::sprites::view::Rect;

/// What a SpriteBatcher keeps for them.
#[derive(Default)]
pub(super) struct Paths {
    outline: Outline,
    patches: Patches,
    starts: Vec<u32>,
    table: Vec<EdgeRow>,
    overflowed: bool,
}

impl Paths {
    pub fn clear(&mut self) {
        self.table.clear();
        self.overflowed = false;
    }
}

impl SpriteBatcher {
    /// `place` leads from the Sprite's own space to offsets.
    #[inline(never)]
    pub(super) fn path(
        &mut self,
        job: &SpriteJob,
        (sprite, shown): (&Sprite, InterpolatedPath),
        place: Affine2,
        (depth, mut style, mut quad): (u64, Style, Quad2d),
    ) {
        let Paths { outline, patches, starts, table, overflowed } = &mut self.paths;
        let view = job.view_2d.rect.grown(sprite.material().displacement().abs());
        let middle = place.transform_point2(shown.bounds().corners().iter().sum::<Vec2>() / 4.0);
        let pixel = job.view_2d.pixel_at(middle.max(view.min).min(view.max));
        let stretch = place.matrix2.x_axis.length().max(place.matrix2.y_axis.length());
        outline.trace(shown, pixel / stretch);
        let Some(own) = Rect::of(outline.edges.iter().map(|edge| edge[0])) else { return };
        let corners = own.corners().map(|corner| place.transform_point2(corner));
        outline.edges.iter_mut().flatten().for_each(|end| *end = place.transform_point2(*end));

        starts.clear();
        let rect = Rect::around(corners).grown(pixel).within(view);
        *overflowed |= !patches.cut(&outline.edges, rect, pixel, table, |start| starts.push(start));
        self.add_rare(job, sprite, own, place.translation, &mut quad, &mut style);
        (quad.corners, style.patches) = (bytemuck::cast(corners), true);
        for at in 0..self.paths.starts.len() {
            let edge = self.paths.starts[at] << Quad2d::PATCH_SHIFT | Quad2d::PATCH;
            self.add(depth, &style, Quad2d { edge, ..quad });
        }
    }

    /// Moves its patches to the end of `all`, where its quads then find them. Returns whether there
    /// was room for them all.
    pub fn hand_edges_to(&mut self, all: &mut Vec<EdgeRow>) -> bool {
        if self.paths.table.is_empty() {
            return !self.paths.overflowed;
        }
        let fits = all.len() + self.paths.table.len() <= MOST_EDGE_ROWS;
        if fits {
            let patches =
                self.quads.iter_mut().filter(|it| it.edge & Quad2d::PATCH == Quad2d::PATCH);
            patches.for_each(|quad| quad.edge += (all.len() as u32) << Quad2d::PATCH_SHIFT);
            all.append(&mut self.paths.table);
        } else {
            self.runs.retain(|run| !self.styles[run.style as usize].patches);
        }
        fits && !self.paths.overflowed
    }
}
