//! The 3D particles that one camera sees, sorted and in runs of one image.

use std::ops::Range;

use glam::{UVec2, UVec4, Vec2Swizzles, Vec4, vec4};
use kineo_assets::Library;
use kineo_core::Image;
use kineo_core::scene::emitter::Body;

use crate::cull::view_test::ViewTest;
use crate::particles::Particles;

/// Squares that face a camera, from back to front.
#[derive(Default)]
pub struct Billboards {
    /// For each, the five vectors that `particles.wgsl` reads.
    pub records: Vec<[Vec4; 5]>,
    /// Each run of them that shows one image, or the plain dot.
    pub runs: Vec<(Option<Image>, Range<u32>)>,
    /// Whether any is lit.
    pub lit: bool,
    /// Whether any fades in front of what is opaque.
    pub soft: bool,
    seen: Vec<(Option<Image>, [Vec4; 5])>,
    /// The depth and the place of each in `seen`.
    order: Vec<(f32, u32)>,
}

impl Billboards {
    /// One plain dot of no size, to rehearse with.
    pub fn one() -> Billboards {
        let (records, runs) = (vec![[Vec4::ZERO; 5]], vec![(None, 0..1)]);
        Billboards { records, runs, ..Billboards::default() }
    }

    /// How many of them are further off than this depth.
    pub(crate) fn behind(&self, depth: f32) -> u32 {
        self.order.partition_point(|it| it.0 > depth) as u32
    }

    pub(crate) fn gather(
        &mut self,
        particles: &Particles,
        time: f64,
        test: &ViewTest,
        library: &Library,
    ) {
        self.seen.clear();
        self.order.clear();
        (self.lit, self.soft) = (false, false);
        let groups = particles
            .at(time)
            .filter(|(_, life, _)| life.layer_2d.is_none() && life.body == Body::Square);
        for (_, life, group) in groups.filter(|(_, life, _)| life.layers & test.layers != 0) {
            let (is_lit, softness, before) =
                (life.lit == Some(true), life.softness.max(0.0), self.seen.len());
            let texels = life
                .image
                .and_then(|image| library.image(image))
                .map(|it| UVec2::from(it.size).as_vec2());
            for particle in group.filter(|particle| particle.size > 0.0 && particle.color.a > 0.0) {
                let stretch = particle.velocity * life.stretch.max(0.0);
                // Half the diagonal of its square.
                if !test
                    .volume
                    .meets_sphere(particle.pos, (particle.size + stretch.length()) * 0.71)
                {
                    continue;
                }
                let region = life.region(particle.fraction).zip(texels);
                let record = [
                    particle.pos.extend(particle.size),
                    particle.color.to_array().into(),
                    vec4(
                        particle.angle,
                        life.additive.into(),
                        life.image.is_some().into(),
                        is_lit.into(),
                    ),
                    region.map_or(vec4(0.0, 0.0, 1.0, 1.0), |(region, texels)| {
                        UVec4::from(region.to_array()).as_vec4() / texels.xyxy()
                    }),
                    stretch.extend(softness),
                ];
                self.order.push((test.viewer.depth(particle.pos), self.seen.len() as u32));
                self.seen.push((life.image, record));
            }
            self.lit |= is_lit && self.seen.len() > before;
            self.soft |= softness > 0.0 && self.seen.len() > before;
        }
        self.order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));

        self.records.clear();
        self.runs.clear();
        for (at, (_, place)) in (0..).zip(&self.order) {
            let (image, record) = self.seen[*place as usize];
            self.records.push(record);
            match self.runs.last_mut() {
                // A dot reads no image, so it joins any run.
                Some((run, range)) if image.is_none() || run.is_none() || *run == image => {
                    (*run, range.end) = (run.or(image), at + 1);
                }
                _ => self.runs.push((image, at..at + 1)),
            }
        }
    }
}
