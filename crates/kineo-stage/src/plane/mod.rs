//! The 2D half of the stage: Sprites, tile maps and 2D lights, to quads in painting order.
//!
//! - Once for each Shared: `index` places its 2D Nodes and sorts them into an octree.
//! - Once for each Scene: `intake` checks the 2D Nodes and lists them as items.
//! - Once for each camera of a frame: `sight` finds what of the plane it sees. Each `brush` takes
//!   a share of the items, has `shown` interpolate them, and makes the quads of those in view.
//!   Their runs are sorted into a `painting`, to which `lights` adds the lights that reach it.

mod brush;
mod index;
pub(crate) mod inspect;
mod intake;
mod lights;
mod painting;
mod quad;
mod shown;
mod sight;

use std::mem;

use glam::Vec2;
use kineo_core::{Blend, Id, Image, Sprite, Transform2d, Warnings};
use rayon::prelude::*;

use self::brush::{Brush, Job, Run, SHARE, Stray};
pub(crate) use self::index::Index2d;
pub(crate) use self::intake::Flat2d;
pub use self::lights::{Glow, LIGHT_GRID, Lamp, Lights2d};
pub use self::painting::{Batch2d, Label, Painting, Style};
pub use self::quad::{Extra, Quad2d};
use self::shown::{Parent, Shown};
pub use self::sight::Rect;
use self::sight::{Place, Sight};
use crate::chunk::Moment;
use crate::crew;
use crate::faults::Checker;
use crate::frame::CameraView;
use crate::particles::Particle;
use crate::view::Test;

/// With fewer runs than this, one thread sorts them sooner than several.
const THREADS_FROM: usize = 16 << 10;

/// The buffers that painting takes.
#[derive(Default)]
pub(crate) struct Plane {
    parents: Vec<Parent>,
    brushes: Vec<Brush>,
    runs: Vec<Run>,
    /// While a test inspects a frame: for each camera, the Sprites that it sees.
    pub traces: Option<Vec<Vec<brush::Trace>>>,
}

impl Plane {
    /// Fills each camera's Painting. Returns how many quads and texts they hold.
    pub fn paint(
        &mut self,
        cameras: &mut [CameraView],
        tests: &[Test],
        moment: &Moment,
        time: f64,
        checker: &mut Checker,
    ) -> usize {
        let flat = &moment.pair.current.flat.plane;
        self.parents.clear();
        if !flat.items.is_empty() || !flat.lights.is_empty() {
            shown::place_parents(moment, &mut self.parents);
        }
        let mut painted = 0;
        for (view, test) in cameras.iter_mut().zip(tests) {
            let sight = Sight::of(view, test.layers);
            // One more brush than the items need takes the particles and the debug lines.
            let brushes = sight.as_ref().map_or(0, |_| flat.items.len().div_ceil(SHARE) + 1);
            self.brushes.resize_with(brushes, Brush::default);
            self.exchange_blocks(&mut view.painting);
            if let Some(sight) = &sight {
                self.make_quads(view, sight, moment, time, checker);
                view.painting.lights.gather(&flat.lights, &self.parents, sight, moment.library);
                (view.painting.eye, view.painting.clip) = (sight.eye, sight.clip);
                (view.painting.pixel, view.painting.snapped) = (sight.pixel, sight.is_snapped());
            }
            painted += self.arrange(&mut view.painting, checker.warnings);
            self.exchange_blocks(&mut view.painting);
        }
        painted
    }

    /// Quads are written into the Painting's own blocks, so they are never copied.
    fn exchange_blocks(&mut self, painting: &mut Painting) {
        painting.blocks.resize_with(self.brushes.len(), Vec::new);
        for (brush, block) in self.brushes.iter_mut().zip(&mut painting.blocks) {
            mem::swap(&mut brush.quads, block);
        }
    }

    fn make_quads(
        &mut self,
        view: &CameraView,
        sight: &Sight,
        moment: &Moment,
        time: f64,
        checker: &mut Checker,
    ) {
        let Some((last, brushes)) = self.brushes.split_last_mut() else { return };
        let flat = &moment.pair.current.flat.plane;
        let (lit, traced) = (!flat.lights.is_empty(), self.traces.is_some());
        let job = Job { moment, sight, parents: &self.parents, lit, traced };
        brushes.iter_mut().enumerate().for_each(|(number, brush)| brush.start(number));
        crew::each(brushes.iter_mut(), |brush| brush.paint(&job));
        for image in brushes.iter().flat_map(|brush| &brush.missing) {
            checker.unknown("unknown-image", (*image).into(), || "a TileMap".into());
        }
        for Stray { cell, index, count } in brushes.iter().flat_map(|brush| &brush.strays) {
            checker.warnings.warn("unknown-tile", (*index).into(), || {
                format!(
                    "the cell {cell} of a TileMap shows nothing: its Tileset, of {count} tiles, \
                     lacks the tile {index}; tiles are numbered from 0"
                )
            });
        }

        last.start(brushes.len());
        let job = Job { sight: &sight.seeing_all(), lit: false, traced: false, ..job };
        let mut add = |sprite: Sprite| {
            let parent = Parent { place: Place::ORIGIN, anchor: sprite.transform.pos };
            last.sprite(&job, &Shown::still(&sprite, parent));
        };
        for (_, life, cloud) in moment.particles.at(time) {
            let Some(layer) = life.layer_2d.filter(|_| life.layers & sight.layers != 0) else {
                continue;
            };
            let look = Sprite::new(Id::NONE, life.image.unwrap_or(Image::WHITE))
                .with_layer(layer)
                .with_blend(if life.additive { Blend::Add } else { Blend::Alpha });
            for Particle { pos, size, color, angle } in cloud {
                let transform = Transform2d::at(pos.truncate()).with_rotation(-angle.to_degrees());
                add(look
                    .clone()
                    .with_transform(transform)
                    .with_size(Vec2::splat(size))
                    .with_tint(color));
            }
        }
        // The Debug pass lies under all that is painted, where a 2D game would never see it.
        let lines = if view.framing.is_some() { &view.lines[..] } else { &[] };
        for line in lines.iter().filter(|line| line.color().is_finite()) {
            let [from, to] = line.ends().map(|end| end.truncate());
            add(Sprite::line(Id::NONE, from, to, sight.pixel)
                .with_tint(line.color())
                .with_layer(i32::MAX));
        }
    }

    /// Sorts the brushes' runs into a Painting. Returns how many quads and texts it then holds.
    fn arrange(&mut self, painting: &mut Painting, warnings: &mut Warnings) -> usize {
        painting.clear();
        self.runs.clear();
        for brush in &mut self.brushes {
            brush.hand_extras_to(&mut painting.extras);
            self.runs.extend_from_slice(&brush.runs);
        }
        // Both sorts are stable, which keeps the Scene's order.
        if self.runs.len() < THREADS_FROM {
            self.runs.sort_by_key(|run| run.depth);
        } else {
            self.runs.par_sort_by_key(|run| run.depth);
        }
        let mut overflowed = self.brushes.iter().any(Brush::is_full);
        for run in &self.runs {
            let brush = &self.brushes[run.brush as usize];
            let style = &brush.styles[run.style as usize];
            if style.text {
                painting.add_labels(style, &brush.labels[run.start as usize..run.end as usize]);
            } else {
                overflowed |= !painting.add_quads(style, run.brush, run.start..run.end);
            }
        }
        if overflowed {
            warnings.warn("too-many-sprites", 0, || {
                let most = painting::MOST_QUADS;
                format!("a camera sees more than {most} Sprites and tiles, and the rest are left out; zoom in")
            });
        }
        if let Some(traces) = &mut self.traces {
            let mut seen: Vec<_> =
                self.brushes.iter().flat_map(|brush| &brush.traces).copied().collect();
            seen.sort_by_key(|trace| trace.depth);
            traces.push(seen);
        }
        painting.quads as usize + painting.labels.len()
    }
}
