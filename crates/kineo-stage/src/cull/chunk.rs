//! One thread's share of a Scene's Draws: bounds them, culls them and packs what may be seen.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4};
use glam::Vec3;
use kineo_assets::Library;
use kineo_core::math::bounds::placed_box;
use kineo_core::memory::prefetch::{fetch, fetch_ahead};
use kineo_core::scene::instances::columns;
use kineo_core::{Bounds, Draw, Instances, Pose};

use crate::batch::instance_writer::{InstanceWriter, MeshLookup};
use crate::cull::spheres::Spheres;
use crate::cull::view_test::ViewTest;
use crate::cull::visible_set::{CullOutput, Owners, PartSource};
use crate::cull::volume::pose_matrix;
use crate::extract::fast_path::greatest;
use crate::extract::flat_scene::{FlatDraw, Shown};
use crate::interpolate::ScenePairRef;
use crate::interpolate::instances::PairedInstances;
use crate::particles::Particles;

/// How many Draws before its turn a Draw is prefetched.
const LEAD: usize = 6;

const UNPACKED: u16 = u16::MAX;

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

impl DrawRun {
    #[inline]
    fn new(list: u32, draws: Range<usize>, bounds: Bounds) -> DrawRun {
        let radius = bounds.size().length() * 0.5;
        let center = if radius.is_finite() { bounds.center() } else { Vec3::ZERO };
        DrawRun { list, draws, bounds, center, radius }
    }
}

/// Neighbouring Draws.
#[derive(Default)]
pub struct Chunk {
    /// Which of the Scene's Instances they are copies in, if any.
    instances: Option<usize>,
    first: usize,
    length: usize,
    /// Whether `spheres` and `runs` are those of the current Scene.
    bounded: bool,
    /// For each Draw, a sphere in its parent's space that holds it throughout the step.
    spheres: Spheres,
    runs: Vec<DrawRun>,
    /// The spheres of the runs, in the world.
    run_spheres: Spheres,
    /// For each Draw, its turn to be packed, once a view has needed it.
    turns: Vec<u16>,
    /// Where the parts of each turn start, and where the last end.
    starts: Vec<u32>,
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
    /// Takes some Draws of a new Scene, or some copies in one of its Instances.
    pub fn take(&mut self, instances: Option<usize>, draws: Range<usize>) {
        (self.instances, self.first, self.length) = (instances, draws.start, draws.len());
        self.bounded = false;
    }

    /// Bounds its Draws, unless that has been done. It is put off until they are culled, so that
    /// the spheres are still in the cache then.
    pub fn bound(&mut self, context: &FrameContext) {
        if !std::mem::replace(&mut self.bounded, true) {
            self.runs.clear();
            match self.instances.and_then(|index| context.pair.instances(index)) {
                Some(copies) => dispatch!(context.simd, simd => self.bound_copies(simd, &copies)),
                None => dispatch!(context.simd, simd => self.bound_draws(simd, &context.pair)),
            }
        }
    }

    #[inline(always)]
    fn bound_draws<S: Simd>(&mut self, simd: S, pair: &ScenePairRef) {
        let first = self.first;
        let draws = &pair.current.flat.draws[first..first + self.length];
        let earlier = &pair.previous.flat.draws[..];
        let partners = &pair.draw_partners[first..][..draws.len()];
        let (mut spheres, mut at) = (self.spheres.columns(draws.len()), 0);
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
                let (mut center, mut radius) =
                    swept_sphere(lanes(simd, before), lanes(simd, draw), draw.reach);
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
            self.runs.push(DrawRun::new(
                list,
                start..at,
                Bounds { min: point(min), max: point(max) },
            ));
        }
    }

    #[inline(always)]
    fn bound_copies<S: Simd>(&mut self, simd: S, copies: &PairedInstances<Instances>) {
        let Shown::Draw { reach, slack, .. } = copies.flat.shown else { return };
        let (before, now) = (Extents::of(simd, copies.before), Extents::of(simd, copies.now));
        let (mut min, mut max) = (f32x4::splat(simd, f32::MAX), f32x4::splat(simd, f32::MIN));
        let mut spheres = self.spheres.columns(self.length);
        for (place, at) in (self.first..self.first + self.length).enumerate() {
            if copies.flat.is_broken(at) {
                spheres.set(place, Vec3::ZERO, f32::NEG_INFINITY);
                continue;
            }
            let to = now.lanes(simd, at);
            let from = match copies.partner(at) {
                Some(partner) => before.lanes(simd, partner),
                None => to,
            };
            let (center, radius) = swept_sphere(from, to, reach);
            spheres.set(place, point(center), radius + slack);
            (min, max) = (min.min(center - radius), max.max(center + radius));
        }
        if min[0] <= max[0] {
            let bounds = Bounds { min: point(min) - slack, max: point(max) + slack };
            self.runs.push(DrawRun::new(copies.flat.list, 0..self.length, bounds));
        }
    }

    /// A box around its Draws in the world.
    pub fn bounds(&self, context: &FrameContext) -> Option<Bounds> {
        let around =
            |center: Vec3, radius: f32| Bounds { min: center - radius, max: center + radius };
        let boxes = self.runs.iter().filter_map(|run| {
            if run.radius.is_finite() || self.instances.is_some() {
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
        let owners = self.instances.map_or(Owners::Draws, |_| Owners::Instances);
        self.output.reset(owners, first..tests.len(), context.library);
        if first == 0 {
            self.turns.clear();
            self.turns.resize(self.length, UNPACKED);
            self.starts.clear();
            self.starts.push(0);
            self.run_spheres.fill(self.runs.iter().map(|run| {
                let parent = context.poses[run.list as usize];
                (parent.pos + parent.rot * run.center, run.radius)
            }));
        }
        for (view, test) in tests.iter().enumerate().skip(first).filter(|it| it.1.layers != 0) {
            self.cull(context, test);
            self.pack(context);
            let CullOutput { writer, sets, .. } = &mut self.output;
            let order = self.instances.map(|at| context.pair.current.flat.instances[at].order);
            let source =
                PartSource { writer, test, owner: self.instances.unwrap_or(0) as u32, order };
            let set = &mut sets[view];
            for &(at, inside) in &self.candidates {
                let turn = usize::from(self.turns[at as usize]);
                for part in self.starts[turn]..self.starts[turn + 1] {
                    set.add_if_visible(&source, part, inside);
                }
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
            count += usize::from(self.turns[at as usize] == UNPACKED);
        }
        self.unpacked.truncate(count);
        let mut note_turn = |index: usize, writer: &InstanceWriter| {
            self.turns[index - self.first] = self.starts.len() as u16 - 1;
            self.starts.push(writer.parts.len() as u32);
        };
        if let Some(instances) = self.instances.filter(|_| count > 0)
            && let Some(mut copies) = pair.instance_draws(instances, poses, *alpha)
        {
            for &at in &self.unpacked {
                if let Some(shown) = copies.get(at) {
                    writer.pack_copy(&shown, instances, at as u32, meshes);
                }
                note_turn(at, writer);
            }
            return;
        }
        self.unpacked.iter().take(LEAD).for_each(|index| pair.fetch(*index));
        for (turn, &index) in self.unpacked.iter().enumerate() {
            // Its entries tell where a Draw is, so they are prefetched sooner still.
            if let Some(&later) = self.unpacked.get(turn + LEAD * 2) {
                fetch(&pair.current.flat.draws[later].slot);
                let partner = pair.previous.flat.draws.get(pair.draw_partners[later] as usize);
                partner.inspect(|partner| fetch(&partner.slot));
            }
            self.unpacked.get(turn + LEAD).inspect(|soon| pair.fetch(**soon));
            writer.pack(&pair.draw(index, poses, *alpha), index as u32, meshes);
            note_turn(index, writer);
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

/// The places and sizes of the copies in one Instances.
struct Extents<'a, S: Simd> {
    pos: &'a [Vec3],
    scale: &'a [Vec3],
    own_scale: Vec3,
    /// The template's position, and in the fourth lane the `max_scale` of a copy that has no scale.
    template: f32x4<S>,
}

impl<'a, S: Simd> Extents<'a, S> {
    #[inline(always)]
    fn of(simd: S, instances: &'a Instances) -> Self {
        let (Draw { pos, scale, .. }, columns) = (instances.template(), columns(instances));
        let template = f32x4::simd_from(simd, [pos.x, pos.y, pos.z, scale.abs().max_element()]);
        Extents { pos: &columns.pos, scale: &columns.scale, own_scale: *scale, template }
    }

    /// As [`lanes`].
    #[inline(always)]
    fn lanes(&self, simd: S, at: usize) -> f32x4<S> {
        let Vec3 { x, y, z } = self.pos[at];
        let mut lanes = f32x4::simd_from(simd, [x, y, z, 0.0]) + self.template;
        if let Some(scale) = self.scale.get(at) {
            lanes[3] = greatest((self.own_scale * scale).abs());
        }
        lanes
    }
}

/// The centre and radius of a sphere that holds a Draw all the way from its partner, given their
/// [`lanes`].
#[inline(always)]
fn swept_sphere<S: Simd>(from: f32x4<S>, to: f32x4<S>, reach: f32) -> (f32x4<S>, f32) {
    let way = (from - to) * 0.5;
    (to + way, reach * from.max(to)[3] + point(way.abs()).element_sum())
}
