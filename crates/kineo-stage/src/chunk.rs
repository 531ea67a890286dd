//! One thread's share of a Scene's Draws: bounds them, culls them and packs what may be seen.

use std::ops::Range;

use fearless_simd::Level;
use glam::Vec3;
use kineo_assets::Library;
use kineo_core::bounds::placed_box;
use kineo_core::{Bounds, Pose};

use crate::cull::Spheres;
use crate::pack::Meshes;
use crate::pairing::UNPAIRED;
use crate::particles::Particles;
use crate::set::{Found, Offer, Owners};
use crate::view::Test;
use crate::volume::pose_matrix;
use crate::world::Pair;

/// Neighbouring Draws with one parent. They are culled in its space, so their spheres are never
/// transformed.
struct Run {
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
    runs: Vec<Run>,
    /// For each Draw that a view has needed, its range among the packed parts.
    parts: Vec<(u32, u32)>,
    /// For each Draw, its place in `parts` plus 1, or 0.
    places: Vec<u16>,
    candidates: Vec<(u32, bool)>,
    pub found: Found,
}

/// One moment between two Scenes.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub pair: Pair<'a>,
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
    pub fn bound(&mut self, pair: &Pair) {
        if std::mem::replace(&mut self.bounded, true) {
            return;
        }
        let (all, first) = (&pair.current.flat.draws, self.first);
        let draws = &all[first..all.len().min(first + self.length)];
        let earlier = &pair.previous.flat.draws[..];
        // The last two lists that were compared, and whether they have the same parent.
        let mut compared = ((0, 0), true);
        self.spheres.fill(draws.iter().zip(&pair.draw_partners[first..]).map(
            |(draw, &partner)| {
                let before = if partner == UNPAIRED { draw } else { &earlier[partner as usize] };
                let radius = draw.reach
                    * if before.stretch > draw.stretch { before.stretch } else { draw.stretch };
                let way = (before.pos - draw.pos) * 0.5;
                let lists = (before.slot.list, draw.slot.list);
                if partner != UNPAIRED && lists != compared.0 {
                    compared = (lists, pair.same_parent(lists.0, lists.1));
                }
                if partner != UNPAIRED && !compared.1 {
                    // It travels in world space, which this sphere cannot follow.
                    return (draw.pos, f32::INFINITY);
                }
                (draw.pos + way, radius + way.abs().element_sum())
            },
        ));

        self.runs.clear();
        let mut start = 0;
        for run in draws.chunk_by(|a, b| a.slot.list == b.slot.list) {
            let draws = start..start + run.len();
            let bounds = self.spheres.bounds(draws.clone());
            let radius = bounds.size().length() * 0.5;
            let center = if radius.is_finite() { bounds.center() } else { Vec3::ZERO };
            start = draws.end;
            self.runs.push(Run { list: run[0].slot.list, draws, bounds, center, radius });
        }
    }

    /// A box around its Draws in the world.
    pub fn bounds(&self, moment: &Moment) -> Option<Bounds> {
        let around =
            |center: Vec3, radius: f32| Bounds { min: center - radius, max: center + radius };
        let boxes = self.runs.iter().filter_map(|run| {
            if run.radius.is_finite() {
                return Some(placed_box(&pose_matrix(moment.poses[run.list as usize]), run.bounds));
            }
            let boxes = run.draws.clone().map(|at| {
                let shown = moment.pair.draw(self.first + at, moment.poses, moment.alpha);
                let reach = moment.pair.current.flat.draws[self.first + at].reach;
                around(shown.pose.pos, reach * shown.scale.abs().max_element())
            });
            boxes.reduce(Bounds::union)
        });
        boxes.reduce(Bounds::union)
    }

    /// Finds what each view sees.
    pub fn find(&mut self, moment: &Moment, tests: &[Test]) {
        self.bound(&moment.pair);
        self.found.reset(Owners::Draws, tests.len());
        self.parts.clear();
        self.places.clear();
        self.places.resize(self.length, 0);
        let mut meshes = Meshes::new(moment.library);
        let Found { packer, sets, .. } = &mut self.found;
        for (test, set) in tests.iter().zip(sets).filter(|(test, _)| test.layers != 0) {
            self.candidates.clear();
            for run in &self.runs {
                let parent = moment.poses[run.list as usize];
                if test.volume.meets_sphere(parent.pos + parent.rot * run.center, run.radius) {
                    let volume = test.volume.local_to(parent);
                    self.spheres.cull(
                        moment.simd,
                        run.draws.clone(),
                        &volume,
                        &mut self.candidates,
                    );
                }
            }
            let unpacked = self.candidates.iter().filter(|(at, _)| self.places[*at as usize] == 0);
            moment.pair.fetch(unpacked.map(|(at, _)| self.first + *at as usize));
            for &(at, inside) in &self.candidates {
                let (index, place) = (self.first + at as usize, &mut self.places[at as usize]);
                if *place == 0 {
                    let (shown, start) =
                        (moment.pair.draw(index, moment.poses, moment.alpha), packer.parts.len());
                    packer.pack(&shown, index as u32, &mut meshes);
                    self.parts.push((start as u32, packer.parts.len() as u32));
                    *place = self.parts.len() as u16;
                }
                let (start, end) = self.parts[usize::from(*place - 1)];
                let offer = Offer { packer, test, owner: 0, order: [index as u32, u32::MAX] };
                (start..end).for_each(|part| set.admit(&offer, part, inside, |kind| kind));
            }
        }
    }
}
