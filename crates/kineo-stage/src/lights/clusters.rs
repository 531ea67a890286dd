//! Sorts the lights that have a range into cells of the view, so that a pixel visits only those
//! that may reach it.

use glam::Vec2;
use kineo_core::Light;
use kineo_core::scene::light;

use crate::views::lens::Lens;

const FINEST: [u32; 3] = [16, 9, 24];

/// Above this many entries, from thousands of lights that each fill the view, cells are merged.
const MOST_ENTRIES: usize = 4 << 20;

/// A grid over a view: tiles across the picture, from its bottom left, and slices in depth.
#[derive(Default)]
pub struct Clusters {
    /// The cells across, up and deep.
    pub grid: [u32; 3],
    /// A depth d lies in the slice `log2(1 + (d − start) × rate) × slices_per_doubling`.
    pub start: f32,
    /// See `start`.
    pub rate: f32,
    /// See `start`.
    pub slices_per_doubling: f32,
    /// For each cell, and once more, where its list starts in this same array; then the lists,
    /// of places among the view's local lights.
    pub table: Vec<u32>,
    /// Each light's rectangle of tiles in each slice, as (light, slice, first tile, last tile).
    spans: Vec<(u32, u32, [u32; 2], [u32; 2])>,
}

impl Clusters {
    pub(crate) fn assign<'a>(
        &mut self,
        lens: &Lens,
        lights: impl Iterator<Item = &'a Light> + Clone,
    ) {
        let spheres = lights.map(|light| {
            let (center, radius) = light::sphere(light);
            let local = lens.pose.rot.conjugate() * (center - lens.pose.pos);
            (local.truncate(), -local.z, radius)
        });
        let nearest =
            spheres.clone().map(|(_, depth, radius)| depth - radius).fold(f32::MAX, f32::min);
        let furthest =
            spheres.clone().map(|(_, depth, radius)| depth + radius).fold(f32::MIN, f32::max);
        self.start = nearest.max(lens.near);
        let depth = (furthest - self.start).clamp(1e-6, 1e15);
        self.rate = 255.0 / depth;
        self.grid = if nearest == f32::MAX { [1; 3] } else { FINEST };
        loop {
            self.slices_per_doubling = self.grid[2] as f32 / 8.0;
            self.spans.clear();
            let mut entries = 0;
            for (light, sphere) in (0..).zip(spheres.clone()) {
                entries += self.cover(lens, light, sphere);
            }
            if entries <= MOST_ENTRIES {
                return self.fill_table();
            }
            self.grid = self.grid.map(|cells| cells.div_ceil(2));
        }
    }

    fn slice_at(&self, depth: f32) -> u32 {
        let slice =
            libm::log2f(1.0 + (depth - self.start).max(0.0) * self.rate) * self.slices_per_doubling;
        (slice as u32).min(self.grid[2] - 1)
    }

    fn slice_start(&self, slice: u32) -> f32 {
        self.start + (libm::exp2f(slice as f32 / self.slices_per_doubling) - 1.0) / self.rate
    }

    /// Adds the spans of one sphere, and counts their cells.
    fn cover(
        &mut self,
        lens: &Lens,
        light: u32,
        (center, depth, radius): (Vec2, f32, f32),
    ) -> usize {
        let tiles = Vec2::new(self.grid[0] as f32, self.grid[1] as f32);
        let mut cells = 0;
        for slice in self.slice_at(depth - radius)..=self.slice_at(depth + radius) {
            let (front, back) = (self.slice_start(slice), self.slice_start(slice + 1));
            let gap = depth - depth.max(front).min(back);
            let widest = (radius * radius - gap * gap).max(0.0).sqrt();
            let (front, back) = if lens.orthographic { (1.0, 1.0) } else { (front, back) };
            let (low, high) = ((center - widest) / lens.half, (center + widest) / lens.half);
            let (low, high) = ((low / front).min(low / back), (high / front).max(high / back));
            if low.max_element() > 1.0 || high.min_element() < -1.0 {
                continue;
            }
            let tile = |at: Vec2| {
                ((at * 0.5 + 0.5) * tiles).min(tiles - 1.0).to_array().map(|tile| tile as u32)
            };
            let (first, last) = (tile(low), tile(high));
            cells += ((last[0] + 1).saturating_sub(first[0])
                * (last[1] + 1).saturating_sub(first[1])) as usize;
            self.spans.push((light, slice, first, last));
        }
        cells
    }

    fn fill_table(&mut self) {
        let [across, up, deep] = self.grid;
        let cells = (across * up * deep) as usize;
        let cells_of = |&(_, slice, first, last): &(u32, u32, [u32; 2], [u32; 2])| {
            let row = move |y| {
                (first[0]..last[0] + 1).map(move |x| ((slice * up + y) * across + x) as usize)
            };
            (first[1]..last[1] + 1).flat_map(row)
        };
        self.table.clear();
        self.table.resize(cells + 1, 0);
        self.spans.iter().flat_map(cells_of).for_each(|cell| self.table[cell] += 1);
        // Each cell first holds the end of its list, and reaches the start as the list is filled.
        let mut end = cells as u32 + 1;
        for count in &mut self.table {
            end += *count;
            *count = end;
        }
        self.table.resize(end as usize, 0);
        for span in self.spans.iter().rev() {
            for cell in cells_of(span) {
                self.table[cell] -= 1;
                let at = self.table[cell] as usize;
                self.table[at] = span.0;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{vec2, vec3};
    use kineo_core::{Color, Pose, Rng};

    use super::*;

    #[test]
    fn a_cell_lists_every_light_that_reaches_it_and_few_others() {
        let mut rng = Rng::new(5);
        for orthographic in [false, true] {
            let half = if orthographic { vec2(40.0, 30.0) } else { vec2(1.0, 0.6) };
            let lens = Lens { pose: Pose::IDENTITY, half, orthographic, near: 0.1, far: 1000.0 };
            let lights: Vec<_> = (0..500)
                .map(|_| {
                    let pos =
                        vec3(rng.range(-40.0..40.0), rng.range(-30.0..30.0), rng.range(-60.0..3.0));
                    Light::point(pos, Color::WHITE, rng.range(0.5..6.0))
                })
                .collect();
            let mut clusters = Clusters::default();
            clusters.assign(&lens, lights.iter());
            let mut listed = 0;
            for _ in 0..2000 {
                let (unit, depth) = (vec2(rng.next_f32(), rng.next_f32()), rng.range(0.1..60.0));
                let point = ((unit * 2.0 - 1.0) * half * if orthographic { 1.0 } else { depth })
                    .extend(-depth);
                let cell = (clusters.slice_at(depth) * 9 + (unit.y * 9.0) as u32) * 16
                    + (unit.x * 16.0) as u32;
                let [start, end] =
                    [cell, cell + 1].map(|cell| clusters.table[cell as usize] as usize);
                for (index, light) in (0..).zip(&lights) {
                    let reaches = light.pos().distance(point) < light.range();
                    assert!(!reaches || clusters.table[start..end].contains(&index));
                }
                listed += end - start;
            }
            assert!(listed / 2000 < 12, "{} of 500 lights a pixel", listed / 2000);
        }
    }
}
