//! The shadows of 2D lights, as edges that the shader tests each lit pixel against.
//!
//! `casters` finds the Colliders, and `silhouette` the edges that cast one light's shadows. They are
//! sorted here into sectors around the light, nearest first, so that a pixel tests only a few. That
//! takes no pass and no texture, and a penumbra is exact.

mod casters;
mod silhouette;

use std::f32::consts::{PI, TAU};

use glam::Vec2;
use kineo_core::Warnings;
use kineo_platform::jobs::parallel;

use self::casters::Caster;
pub(super) use self::casters::{Casters, StaticCasters};
use self::silhouette::{MOST_PIECES, ShadowEdge, Silhouette};
use super::draw_list::{DrawList2d, EdgeRow, MOST_EDGE_ROWS};
use super::interpolate::Parent;
use super::lights::ShadowSource;
use super::view::{Pose2d, Rect, View2d};
use crate::cull::chunk::FrameContext;
use crate::interpolate::ScenePairRef;

/// Narrower sectors would list each edge many times over, and spare a pixel little.
const EDGES_PER_SECTOR: usize = 4;
const MOST_SECTORS: usize = 256;

/// More than the error of a GPU's `atan2`, in radians.
const ANGLE_SLACK: f32 = 0.005;

/// Makes the shadows of each camera's lights, and keeps the buffers that this takes.
#[derive(Default)]
pub struct Shadows {
    casters: Casters,
    jobs: Vec<ShadowJob>,
}

/// One light's share of the work.
#[derive(Default)]
struct ShadowJob {
    silhouette: Silhouette,
    found: Vec<u32>,
    /// A sector, how near an edge in it comes to the light, and that edge.
    entries: Vec<(u32, f32, u32)>,
    /// The light's place, radius and count of sectors; each sector's range of entries; the entries;
    /// and each edge with its owner's box. Rows are counted from the first. It is empty if nothing
    /// casts a shadow.
    table: Vec<EdgeRow>,
}

impl Shadows {
    /// Finds the casters of a new pair of Scenes.
    pub fn gather(&mut self, pair: ScenePairRef) {
        if pair.current.flat.plane.has_shadows() {
            self.casters.gather(pair);
        }
    }

    /// Gives their shadows to the lights of a DrawList2d that ask for them.
    pub fn cast(
        &mut self,
        draw_list: &mut DrawList2d,
        context: &FrameContext,
        parents: &[Parent],
        view_2d: &View2d,
        warnings: &mut Warnings,
    ) {
        let DrawList2d { lights, edges, .. } = draw_list;
        if lights.sources.is_empty() {
            return;
        }
        let casters = self.casters.place(context, parents, view_2d);
        let shareds = context.pair.current.flat.uses.iter().filter_map(|used| {
            let (kept, parent) = (&used.static_batch.plane.casters, parents[used.list as usize]);
            let casters = kept.get_or_init(|| StaticCasters::new(&used.shared, context.library));
            (!casters.is_empty()).then(|| (casters, view_2d.offset(parent.place, parent.anchor)))
        });
        let shareds: Vec<_> = shareds.collect();
        if self.jobs.len() < lights.sources.len() {
            self.jobs.resize_with(lights.sources.len(), ShadowJob::default);
        }
        parallel::each(self.jobs.iter_mut().zip(&lights.sources), |(job, source)| {
            job.run(source, &casters, &shareds, view_2d);
        });
        for (source, job) in self.jobs[..lights.sources.len()].iter().enumerate() {
            let fits = edges.len() + job.table.len() <= MOST_EDGE_ROWS;
            if fits && !job.table.is_empty() {
                lights.set_shadow(source, edges.len() as u32 + 1);
                edges.extend_from_slice(&job.table);
            }
            if !fits || job.silhouette.is_full() {
                warnings.warn("too-many-shadows", 0, || {
                    format!(
                        "some 2D shadows are left out: a light may have {MOST_PIECES} shapes in its \
                         range, and a camera's lights about a million edges in all; shorten their \
                         ranges, or narrow their shadow masks"
                    )
                });
            }
        }
    }
}

impl ShadowJob {
    fn run(
        &mut self,
        source: &ShadowSource,
        casters: &[Caster],
        shareds: &[(&StaticCasters, Pose2d)],
        view_2d: &View2d,
    ) {
        let ShadowSource { pos, radius, mask, lit, .. } = *source;
        let (pixel, silhouette) = (view_2d.pixel, &mut self.silhouette);
        let slack =
            (pixel / 64.0).max((view_2d.eye + pos).abs().max_element() * 4.0 * f32::EPSILON);
        // A caster matters if it stands between the source and what it lights in view.
        let rect = Rect { min: lit.min.min(pos), max: lit.max.max(pos) }.grown(radius + pixel);
        silhouette.start(pixel, slack);
        let mut add = |caster: Caster| {
            if caster.layers & mask != 0 && caster.bounds.touches(rect) {
                silhouette.add(&caster, pos, rect);
            }
        };
        casters.iter().copied().for_each(&mut add);
        for (casters, parent) in shareds {
            casters.near(*parent, rect, &mut self.found).for_each(&mut add);
        }
        silhouette.finish(radius);
        let reach = (lit.min - pos).abs().max((lit.max - pos).abs()).length().min(source.range);
        self.write_table(pos, radius.max(slack * 0.25), radius.max(pixel), reach.max(radius));
    }

    /// No ray to a pixel is further than `spread` from the one from the source's centre, and none is
    /// longer than `reach`.
    fn write_table(&mut self, pos: Vec2, radius: f32, spread: f32, reach: f32) {
        let ShadowJob { silhouette: Silhouette { edges, .. }, entries, table, .. } = self;
        let sectors = (edges.len() / EDGES_PER_SECTOR).next_power_of_two().clamp(8, MOST_SECTORS);
        entries.clear();
        for (index, ShadowEdge { ends: [a, b], .. }) in (0..).zip(edges.iter()) {
            let along = (-a.dot(b - a) / a.distance_squared(*b)).clamp(0.0, 1.0);
            let near = a.lerp(*b, along).length();
            if near <= reach && entries.len() < MOST_EDGE_ROWS {
                let crossed = sectors_of([*a, *b], spread / near, sectors as i32);
                entries.extend(crossed.map(|sector| (sector, near, index)));
            }
        }
        table.clear();
        if entries.is_empty() {
            return;
        }
        entries.sort_unstable_by_key(|(sector, near, _)| (*sector, near.to_bits()));
        let (first_entry, first_edge) = (1 + sectors, 1 + sectors + entries.len());
        let start_of = |sector| (first_entry + entries.partition_point(|it| it.0 < sector)) as f32;
        table.push([pos.x, pos.y, radius, sectors as f32]);
        table.extend((0..sectors as u32).map(|at| [start_of(at), start_of(at + 1), 0.0, 0.0]));
        table.extend(entries.iter().map(|&(_, near, index)| {
            let faces_away = edges[index as usize].faces_away;
            [near, (first_edge + 2 * index as usize) as f32, faces_away.into(), 0.0]
        }));
        let rows = edges.iter().flat_map(|edge| [edge.ends, [edge.owner.min, edge.owner.max]]);
        table.extend(rows.map(bytemuck::cast::<_, EdgeRow>));
    }
}

/// The sectors, anticlockwise from +x, in which an edge may shade a pixel. Its shadow is wider than
/// itself by the angle whose sine is `widening`.
fn sectors_of([a, b]: [Vec2; 2], widening: f32, sectors: i32) -> impl Iterator<Item = u32> {
    let (start, sweep) = (libm::atan2f(a.y, a.x), libm::atan2f(a.perp_dot(b), a.dot(b)));
    let wider = if widening < 1.0 { libm::asinf(widening) + ANGLE_SLACK } else { PI };
    let sector = |angle: f32| (angle / TAU * sectors as f32).floor() as i32;
    let range = sector(start + sweep.min(0.0) - wider)..=sector(start + sweep.max(0.0) + wider);
    range.take(sectors as usize).map(move |sector| sector.rem_euclid(sectors) as u32)
}
