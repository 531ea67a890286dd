//! The 2D half of the stage: Sprites, tile maps and 2D lights, to quads in painting order.
//!
//! - Once for each Shared: `static_batch` places its 2D Nodes and sorts them into an octree.
//! - Once for each Scene: `extract` checks the 2D Nodes and lists them as items.
//! - Once for each camera of a frame: `view` finds the rectangle that it sees. Each
//!   `sprite_batcher` takes a share of the items, has `interpolate` place them, and makes a `quad`
//!   for each in view. Their runs are sorted into a `draw_list`, to which `lights` adds the lights
//!   that reach it, and `shadows` their shadows.
//! - A polygon or a polyline becomes an `outline`, which `patches` cuts into quads.
//!
//! A new 2D Node is listed in `extract`, and makes its quads in `sprite_batcher`.

mod draw_list;
mod extract;
pub(crate) mod inspect;
mod interpolate;
mod lights;
mod outline;
mod patches;
mod quad;
mod shadows;
mod sprite_batcher;
mod static_batch;
mod view;

use std::mem;

use glam::Vec2;
use kineo_core::memory::sort::CompactSort;
use kineo_core::{Blend, Id, Image, Sprite, Transform2d, Warnings};
use kineo_platform::jobs::{self, parallel};

pub use self::draw_list::{Batch2d, DrawList2d, Label, Style};
pub(crate) use self::extract::FlatScene2d;
use self::interpolate::{InterpolatedSprite, Parent};
pub use self::lights::{Glow, LIGHT_GRID, Lights2d, PlacedLight};
pub use self::quad::{Extra, Quad2d};
use self::shadows::Shadows;
use self::sprite_batcher::{QuadRun, Share, SpriteBatcher, SpriteJob, UnknownTile, shares};
pub(crate) use self::static_batch::StaticBatch2d;
pub use self::view::Rect;
use self::view::{Pose2d, View2d};
use crate::cull::chunk::FrameContext;
use crate::cull::view_test::ViewTest;
use crate::extract::validation::Checker;
use crate::frame::CameraView;
use crate::particles::Particle;

/// With fewer runs than this, one thread sorts them sooner than several.
const THREADS_FROM: usize = 16 << 10;

/// Turns 2D Nodes into DrawList2ds, and keeps the buffers that this takes.
#[derive(Default)]
pub(crate) struct SpriteStage {
    parents: Vec<Parent>,
    shares: Vec<Share>,
    batchers: Vec<SpriteBatcher>,
    runs: Vec<QuadRun>,
    pub shadows: Shadows,
    /// While a test inspects a frame: for each camera, the Sprites that it sees.
    pub traces: Option<Vec<Vec<sprite_batcher::Trace>>>,
}

impl SpriteStage {
    /// Fills each camera's DrawList2d. Returns how many quads and texts they hold.
    pub fn paint(
        &mut self,
        cameras: &mut [CameraView],
        tests: &[ViewTest],
        context: &FrameContext,
        time: f64,
        checker: &mut Checker,
    ) -> usize {
        let flat = &context.pair.current.flat.plane;
        self.parents.clear();
        if !flat.items.is_empty() || !flat.lights.is_empty() {
            interpolate::place_parents(context, &mut self.parents);
        }
        shares(context.pair.current.flat, &mut self.shares);
        let mut painted = 0;
        for (view, test) in cameras.iter_mut().zip(tests) {
            let view_2d = View2d::of(view, test.layers);
            // One more batcher than the items need takes the particles and the debug lines.
            let batchers = view_2d.as_ref().map_or(0, |_| self.shares.len() + 1);
            self.batchers.resize_with(batchers, SpriteBatcher::default);
            self.exchange_blocks(&mut view.draw_list);
            if let Some(view_2d) = &view_2d {
                self.make_quads(view, view_2d, context, time, checker);
                view.draw_list.lights.gather(&flat.lights, &self.parents, view_2d, context.library);
                (view.draw_list.eye, view.draw_list.clip) = (view_2d.eye, view_2d.clip);
                (view.draw_list.pixel, view.draw_list.snapped) =
                    (view_2d.pixel, view_2d.is_snapped());
            }
            painted += self.arrange(&mut view.draw_list, checker.warnings);
            self.exchange_blocks(&mut view.draw_list);
            if let Some(view_2d) = view_2d.filter(|_| !view.draw_list.batches.is_empty()) {
                let (draw_list, parents) = (&mut view.draw_list, &self.parents);
                self.shadows.cast(draw_list, context, parents, &view_2d, checker.warnings);
            }
        }
        painted
    }

    /// Quads are written into the DrawList2d's own blocks, so they are never copied.
    fn exchange_blocks(&mut self, draw_list: &mut DrawList2d) {
        draw_list.blocks.resize_with(self.batchers.len(), Vec::new);
        for (batcher, block) in self.batchers.iter_mut().zip(&mut draw_list.blocks) {
            mem::swap(&mut batcher.quads, block);
        }
    }

    fn make_quads(
        &mut self,
        view: &CameraView,
        view_2d: &View2d,
        context: &FrameContext,
        time: f64,
        checker: &mut Checker,
    ) {
        let Some((last, batchers)) = self.batchers.split_last_mut() else { return };
        let flat = &context.pair.current.flat.plane;
        let (lit, traced) = (!flat.lights.is_empty(), self.traces.is_some());
        let shadowed = flat.has_shadows();
        let job = SpriteJob { context, view_2d, parents: &self.parents, lit, shadowed, traced };
        batchers.iter_mut().enumerate().for_each(|(number, batcher)| batcher.start(number));
        parallel::each(batchers.iter_mut().zip(&self.shares), |(batcher, share)| {
            batcher.paint(&job, share)
        });
        for image in batchers.iter().flat_map(|batcher| &batcher.missing) {
            checker.unknown("unknown-image", (*image).into(), || "a TileMap".into());
        }
        for UnknownTile { cell, index, count } in
            batchers.iter().flat_map(|batcher| &batcher.unknown_tiles)
        {
            checker.warnings.warn("unknown-tile", (*index).into(), || {
                format!(
                    "the cell {cell} of a TileMap shows nothing: its Tileset, of {count} tiles, \
                     lacks the tile {index}; tiles are numbered from 0"
                )
            });
        }

        last.start(batchers.len());
        let job = SpriteJob { view_2d: &view_2d.seeing_all(), lit: false, traced: false, ..job };
        let mut add = |sprite: Sprite| {
            let parent = Parent { place: Pose2d::ORIGIN, anchor: sprite.transform.pos };
            last.sprite(&job, &InterpolatedSprite::unpaired(&sprite, parent));
        };
        for (_, life, group) in context.particles.at(time) {
            let Some(layer) = life.layer_2d.filter(|_| life.layers & view_2d.layers != 0) else {
                continue;
            };
            let look = Sprite::new(Id::NONE, life.image.unwrap_or(Image::WHITE))
                .with_layer(layer)
                .with_blend(if life.additive { Blend::Add } else { Blend::Alpha });
            for Particle { pos, size, color, angle, velocity, fraction, .. } in group {
                let stretch = velocity.truncate() * life.stretch.max(0.0);
                let angle =
                    if stretch == Vec2::ZERO { angle } else { libm::atan2f(-stretch.x, stretch.y) };
                let transform = Transform2d::at(pos.truncate()).with_rotation(-angle.to_degrees());
                let cell = life
                    .region(fraction)
                    .map_or_else(|| look.clone(), |it| look.clone().with_region(it));
                add(cell
                    .with_transform(transform)
                    .with_size(Vec2::new(size, size + stretch.length()))
                    .with_tint(color));
            }
        }
        // The Debug pass lies under all that is painted, where a 2D game would never see it.
        let lines = if view.framing.is_some() { &view.lines[..] } else { &[] };
        for line in lines.iter().filter(|line| line.color().is_finite()) {
            let [from, to] = line.ends().map(|end| end.truncate());
            add(Sprite::line(Id::NONE, from, to, view_2d.pixel)
                .with_tint(line.color())
                .with_layer(i32::MAX));
        }
    }

    /// Sorts the batchers' runs into a DrawList2d. Returns how many quads and texts it then holds.
    fn arrange(&mut self, draw_list: &mut DrawList2d, warnings: &mut Warnings) -> usize {
        draw_list.clear();
        self.runs.clear();
        for batcher in &mut self.batchers {
            batcher.hand_extras_to(&mut draw_list.extras);
            if !batcher.hand_edges_to(&mut draw_list.edges) {
                warnings.warn("too-many-points", 0, || {
                    "a camera sees polygons and polylines with millions of edges, and some are left \
                     out; use fewer points"
                        .into()
                });
            }
            self.runs.extend_from_slice(&batcher.runs);
        }
        // Both sorts are stable, which keeps the Scene's order.
        if self.runs.len() < THREADS_FROM {
            self.runs.sort_by_key(|run| run.depth);
        } else {
            jobs::sort_by_key(&mut self.runs, |run| run.depth);
        }
        let mut overflowed = self.batchers.iter().any(SpriteBatcher::is_full);
        for run in &self.runs {
            let batcher = &self.batchers[run.batcher as usize];
            let style = &batcher.styles[run.style as usize];
            if style.text {
                draw_list.add_labels(style, &batcher.labels[run.start as usize..run.end as usize]);
            } else {
                overflowed |= !draw_list.add_quads(style, run.batcher, run.start..run.end);
            }
        }
        if overflowed {
            warnings.warn("too-many-sprites", 0, || {
                let most = draw_list::MOST_QUADS;
                format!("a camera sees more than {most} Sprites and tiles, and the rest are left out; zoom in")
            });
        }
        if let Some(traces) = &mut self.traces {
            let mut seen: Vec<_> =
                self.batchers.iter().flat_map(|batcher| &batcher.traces).copied().collect();
            seen.compact_sort_by_key(|trace| trace.depth);
            traces.push(seen);
        }
        draw_list.quads as usize + draw_list.labels.len()
    }
}
