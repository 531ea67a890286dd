//! One thread's share of a Scene's Draws: bounds them, culls them and packs what may be seen.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4};
use glam::Vec3;
use kineo_assets::Library;
use kineo_core::math::bounds::placed_box;
use kineo_core::memory::prefetch::{fetch, fetch_ahead};
use kineo_core::{Bounds, Pose};

use crate::batch::instance_writer::MeshLookup;
use crate::cull::spheres::Spheres;
use crate::cull::view_test::ViewTest;
use crate::cull::visible_set::{CullOutput, Owners, PartSource};
use crate::cull::volume::pose_matrix;
use crate::extract::flat_scene::FlatDraw;
use crate::interpolate::ScenePairRef;
use crate::particles::Particles;

/// How many Draws before its turn a Draw is prefetched.
const LEAD: usize = 6;

const UNPACKED: (u32, u32) = (u32::MAX, u32::MAX);

/// Neighbouring Draws with one parent. They are culled in its space, so their spheres are never
/// transformed.
struct DrawRun {
    list: u32,
    draws: Range<usize>,
    /// The box around all their spheres, and the sphere around that.
    bounds: Bounds,
    center: Vec3,
    radius: f32,
}

/// Neighbouring Draws.
#[derive(Default)]
pub struct Chunk {
    first: usize,
    length: usize,
    /// Whether `spheres` and `runs` are those of the current Scene.
    bounded: bool,
    /// For each Draw, a sphere in its parent's space that holds it throughout the step.
    spheres: Spheres,
    runs: Vec<DrawRun>,
    /// The spheres of the runs, in the world.
    run_spheres: Spheres,
    /// For each Draw, its range among the packed parts once a view has needed it.
    parts: Vec<(u32, u32)>,
    /// The runs and the Draws that the view in hand may see, with `true` for those that it does.
    near: Vec<(u32, bool)>,
    candidates: Vec<(u32, bool)>,
    /// The candidates that no earlier view has had packed.
    unpacked: Vec<usize>,
    pub output: CullOutput,
}

/// What the jobs of one frame read: the two Scenes, and the moment between them.
#[derive(Clone, Copy)]
pub struct FrameContext<'a> {
    pub pair: ScenePairRef<'a>,
    pub alpha: f32,
    /// The seconds that shaders see.
    pub time: f32,
    /// Each list's world Pose.
    pub poses: &'a [Pose],
    pub library: &'a Library,
    pub particles: &'a Particles,
    pub simd: Level,
}

impl Chunk {
    /// Takes up to `length` Draws of a new Scene, from `first` on.
    pub fn take(&mut self, first: usize, length: usize) {
        (self.first, self.length, self.bounded) = (first, length, false);
    }

    /// Bounds its Draws, unless that has been done. It is put off until they are culled, so that
    /// the spheres are still in the cache then.
    pub fn bound(&mut self, context: &FrameContext) {
        if !std::mem::replace(&mut self.bounded, true) {
            dispatch!(context.simd, simd => self.bound_with(simd, &context.pair));
        }
    }

    #[inline(always)]
    fn bound_with<S: Simd>(&mut self, simd: S, pair: &ScenePairRef) {
        let (all, first) = (&pair.current.flat.draws, self.first);
        let draws = &all[first..all.len().min(first + self.length)];
        let earlier = &pair.previous.flat.draws[..];
        let partners = &pair.draw_partners[first..][..draws.len()];
        let (mut spheres, mut at) = (self.spheres.columns(draws.len()), 0);
        self.runs.clear();
        while let Some(list) = draws.get(at).map(|draw| draw.slot.list) {
            let (mut min, mut max) = (f32x4::splat(simd, f32::MAX), f32x4::splat(simd, f32::MIN));
            let start = at;
            // The last earlier list that was found to have the same parent.
            let mut akin = u32::MAX;
            while let Some(draw) = draws.get(at).filter(|draw| draw.slot.list == list) {
                let partner = earlier.get(partners[at] as usize);
                let before = partner.unwrap_or(draw);
                fetch_ahead(draw);
                fetch_ahead(before);
                let (mut center, mut radius) = swept_sphere(simd, before, draw);
                if before.slot.list != akin && partner.is_some() {
                    match pair.same_parent(before.slot.list, list) {
                        true => akin = before.slot.list,
                        // It travels in world space, which this sphere cannot follow.
                        false => (center, radius) = (lanes(simd, draw), f32::INFINITY),
                    }
                }
                spheres.set(at, point(center), radius);
                (min, max) = (min.min(center - radius), max.max(center + radius));
                at += 1;
            }
            let bounds = Bounds { min: point(min), max: point(max) };
            let radius = bounds.size().length() * 0.5;
            let center = if radius.is_finite() { bounds.center() } else { Vec3::ZERO };
            self.runs.push(DrawRun { list, draws: start..at, bounds, center, radius });
        }
    }

    /// A box around its Draws in the world.
    pub fn bounds(&self, context: &FrameContext) -> Option<Bounds> {
        let around =
            |center: Vec3, radius: f32| Bounds { min: center - radius, max: center + radius };
        let boxes = self.runs.iter().filter_map(|run| {
            if run.radius.is_finite() {
                return Some(placed_box(
                    &pose_matrix(context.poses[run.list as usize]),
                    run.bounds,
                ));
            }
            let boxes = run.draws.clone().map(|at| {
                let shown = context.pair.draw(self.first + at, context.poses, context.alpha);
                let reach = context.pair.current.flat.draws[self.first + at].reach;
                around(shown.pose.pos, reach * shown.scale.abs().max_element())
            });
            boxes.reduce(Bounds::union)
        });
        boxes.reduce(Bounds::union)
    }

    /// Finds what each view from `first` on sees.
    pub fn find(&mut self, context: &FrameContext, tests: &[ViewTest], first: usize) {
        self.bound(context);
        self.output.reset(Owners::Draws, first..tests.len());
        if first == 0 {
            self.parts.clear();
            self.parts.resize(self.length, UNPACKED);
            self.run_spheres.fill(self.runs.iter().map(|run| {
                let parent = context.poses[run.list as usize];
                (parent.pos + parent.rot * run.center, run.radius)
            }));
        }
        for (view, test) in tests.iter().enumerate().skip(first).filter(|it| it.1.layers != 0) {
            self.cull(context, test);
            self.pack(context);
            let CullOutput { writer, sets, .. } = &mut self.output;
            for &(at, inside) in &self.candidates {
                let (index, (start, end)) = (self.first + at as usize, self.parts[at as usize]);
                let source = PartSource { writer, test, owner: 0, order: [index as u32, u32::MAX] };
                (start..end).for_each(|part| {
                    sets[view].add_if_visible(&source, part, inside, |batch_key| batch_key)
                });
            }
        }
    }

    /// Lists the candidates of one view.
    fn cull(&mut self, context: &FrameContext, test: &ViewTest) {
        self.near.clear();
        self.candidates.clear();
        self.run_spheres.cull(context.simd, 0..self.runs.len(), &test.volume, &mut self.near);
        for &(run, inside) in &self.near {
            let DrawRun { list, draws, .. } = &self.runs[run as usize];
            if inside {
                self.candidates.extend(draws.clone().map(|at| (at as u32, true)));
            } else {
                let volume = test.volume.local_to(context.poses[*list as usize]);
                self.spheres.cull(context.simd, draws.clone(), &volume, &mut self.candidates);
            }
            if *list != 0 {
                context.pair.fetch_group(*list);
            }
        }
    }

    /// Packs the candidates that have not been.
    fn pack(&mut self, FrameContext { pair, poses, alpha, library, .. }: &FrameContext) {
        let (writer, meshes) = (&mut self.output.writer, &mut MeshLookup::new(library));
        // Without a branch, which would be mispredicted for each later view.
        self.unpacked.resize(self.candidates.len(), 0);
        let mut count = 0;
        for &(at, _) in &self.candidates {
            self.unpacked[count] = self.first + at as usize;
            count += usize::from(self.parts[at as usize] == UNPACKED);
        }
        self.unpacked.truncate(count);
        self.unpacked.iter().take(LEAD).for_each(|index| pair.fetch(*index));
        for (turn, &index) in self.unpacked.iter().enumerate() {
            // Its entries tell where a Draw is, so they are prefetched sooner still.
            if let Some(&later) = self.unpacked.get(turn + LEAD * 2) {
                fetch(&pair.current.flat.draws[later].slot);
                let partner = pair.previous.flat.draws.get(pair.draw_partners[later] as usize);
                partner.inspect(|partner| fetch(&partner.slot));
            }
            self.unpacked.get(turn + LEAD).inspect(|soon| pair.fetch(**soon));
            let start = writer.parts.len() as u32;
            writer.pack(&pair.draw(index, poses, *alpha), index as u32, meshes);
            self.parts[index - self.first] = (start, writer.parts.len() as u32);
        }
    }
}

/// A Draw's position, and its `max_scale` in the fourth lane: they lie side by side.
#[inline(always)]
fn lanes<S: Simd>(simd: S, FlatDraw { pos, max_scale, .. }: &FlatDraw) -> f32x4<S> {
    f32x4::simd_from(simd, [pos.x, pos.y, pos.z, *max_scale])
}

#[inline(always)]
fn point<S: Simd>(lanes: f32x4<S>) -> Vec3 {
    Vec3::new(lanes[0], lanes[1], lanes[2])
}

/// The centre and radius of a sphere that holds a Draw all the way from its partner.
#[inline(always)]
fn swept_sphere<S: Simd>(simd: S, before: &FlatDraw, draw: &FlatDraw) -> (f32x4<S>, f32) {
    let (from, to) = (lanes(simd, before), lanes(simd, draw));
    let way = (from - to) * 0.5;
    (to + way, draw.reach * from.max(to)[3] + point(way.abs()).element_sum())
}
