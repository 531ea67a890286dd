//! Bakes the grid of light probes. Each bounce lights what the probes see by the last bounce's grid.

use std::f32::consts::PI;

use glam::{UVec3, Vec2, Vec3, uvec3, vec2, vec3};
use kineo_assets::LightProbes;
use kineo_assets::formats::baked_light::{Grid, Probe};
use kineo_core::Bounds;
use kineo_platform::jobs;

use crate::links;
use crate::tracer::{Hit, Tracer};

/// The rays for the light that a probe sees directly, which may come through a small window.
const FIRST_RAYS: u32 = 1024;
const BOUNCE_RAYS: u32 = 192;
const BOUNCES: u32 = 4;

/// How many probes there are at most, unless the spacing is given.
const USUAL_PROBES: u64 = 40_000;

/// How far a point is moved off its surface before it is looked up, in cells.
const LIFT: f32 = 0.3;

type Distances = [[u8; Probe::SIDE]; Probe::SIDE];

/// What a white matte surface shows under a white sky, and by lamps.
pub type Shown = [Vec3; 2];

/// That for a surface that faces along each axis, and against it.
type AmbientCube = [[Shown; 2]; 3];

/// A grid that reaches two cells past `covered`.
pub fn fit(covered: Bounds, spacing: Option<f32>) -> Result<Grid, String> {
    let at = |spacing: f32| {
        let counts = ((covered.size() / spacing).ceil() + 5.0).min(Vec3::splat(1e6)).as_uvec3();
        // Walls are mostly at round numbers, and a probe in one's plane would be on neither side.
        Grid { origin: covered.min - spacing * vec3(1.613, 1.457, 1.571), spacing, counts }
    };
    let count = |grid: &Grid| grid.counts.to_array().map(u64::from).iter().product::<u64>();
    let mut usual = at((covered.size().max_element() / 8.0).clamp(1e-3, 1.0));
    while count(&usual) > USUAL_PROBES {
        usual = at(usual.spacing * 1.25);
    }
    let (grid, most) = (spacing.map_or(usual, at), LightProbes::MOST_PROBES);
    if count(&grid) > most {
        return Err(format!(
            "a spacing of {} takes {} light probes, and the limit is {most}; try {}",
            grid.spacing,
            count(&grid),
            usual.spacing
        ));
    }
    Ok(grid)
}

pub struct LitGrid {
    pub grid: Grid,
    /// Where each probe is.
    pub points: Vec<Vec3>,
    distances: Vec<Distances>,
    light: Vec<AmbientCube>,
}

impl LitGrid {
    pub fn bake(tracer: &Tracer, grid: Grid) -> LitGrid {
        let UVec3 { x, y, z } = grid.counts;
        let cells = (0..x * y * z).map(|at| uvec3(at % x, at / x % y, at / (x * y)));
        let points: Vec<_> =
            cells.map(|cell| grid.origin + cell.as_vec3() * grid.spacing).collect();
        let distances =
            jobs::map(&points, |point| distances(tracer, *point, Probe::SIGHT * grid.spacing));
        let (first_ways, ways) = (spread_ways(FIRST_RAYS), spread_ways(BOUNCE_RAYS));
        let first = jobs::map(&points, |point| {
            gather(&first_ways, |way| {
                tracer
                    .hit(*point, way)
                    .map_or([Vec3::ONE, Vec3::ZERO], |hit| [Vec3::ZERO, tracer.lamplight(&hit)])
            })
        });
        let mut lit = LitGrid { grid, points, distances, light: first.clone() };
        for _ in 0..BOUNCES {
            lit.light = jobs::map(&lit.points, |point| {
                gather(&ways, |way| {
                    tracer.hit(*point, way).map_or([Vec3::ZERO; 2], |hit| lit.reflected(&hit))
                })
            });
            let all = lit.light.as_flattened_mut().as_flattened_mut().as_flattened_mut();
            all.iter_mut()
                .zip(first.as_flattened().as_flattened().as_flattened())
                .for_each(|(it, first)| *it += first);
        }
        lit
    }

    /// What a surface that has been hit shows of the grid's light. It is coarser than the renderer's `survey`.
    pub fn reflected(&self, Hit { point, normal, albedo, .. }: &Hit) -> Shown {
        let Grid { origin, spacing, counts } = self.grid;
        let unbounded = (point - origin) / spacing + normal * LIFT;
        let place = unbounded.clamp(Vec3::ZERO, (counts - 1).as_vec3());
        let share = (1.0 - place.distance(unbounded)).max(0.0);
        let (cell, mut sums, mut total, mut least) =
            (place.as_uvec3().min(counts - 2), [Vec3::ZERO; 2], 0.0, 2.0_f32);
        for at in (0..8).map(|corner| cell + uvec3(corner & 1, corner >> 1 & 1, corner >> 2)) {
            let (probe, arm) =
                (((at.z * counts.y + at.y) * counts.x + at.x) as usize, place - at.as_vec3());
            let hidden = (arm.length() - sight(&self.distances[probe], arm)).max(0.0);
            let seen = if hidden > 0.0 { libm::exp2f(-hidden.min(0.5) * 160.0) } else { 1.0 };
            let weight = (1.001 - arm.abs()).element_product() * seen;
            for (sides, along) in self.light[probe].iter().zip(normal.to_array()) {
                let side = sides[usize::from(along < 0.0)];
                sums = [0, 1].map(|at| sums[at] + side[at] * (weight * along * along));
            }
            (total, least) = (total + weight, least.min(hidden));
        }
        let [sky, lamps] = sums.map(|sum| sum * ((2.0 - 4.0 * least).clamp(0.0, 1.0) / total));
        [Vec3::ONE.lerp(sky, share) * albedo, lamps * share * albedo]
    }

    pub fn into_probes(self, tracer: &Tracer) -> Vec<Probe> {
        let words =
            |[along, against]: [Shown; 2]| [along[0], against[0], along[1], against[1]].map(rgb9e5);
        let probe = |((cube, distances), links): ((AmbientCube, _), _)| Probe {
            light: cube.map(words),
            distances,
            links: [links, 0, 0, 0],
        };
        let links = links::bake(tracer, self.grid, &self.points);
        self.light.into_iter().zip(self.distances).zip(links).map(probe).collect()
    }
}

/// Directions that are spread evenly over the sphere, on Fibonacci's spiral.
fn spread_ways(count: u32) -> Vec<Vec3> {
    let way = |at: u32| {
        let y = 1.0 - (2 * at + 1) as f32 / count as f32;
        let (sine, cosine) = libm::sincosf(at as f32 * PI * (3.0 - 5.0_f32.sqrt()));
        (vec3(cosine, 0.0, sine) * (1.0 - y * y).sqrt()).with_y(y)
    };
    (0..count).map(way).collect()
}

fn gather(ways: &[Vec3], seen: impl Fn(Vec3) -> Shown) -> AmbientCube {
    let mut sums = [[([Vec3::ZERO; 2], 0.0); 2]; 3];
    for way in ways {
        let light = seen(*way);
        for (sides, along) in sums.iter_mut().zip(way.to_array()) {
            let (sum, weight) = &mut sides[usize::from(along < 0.0)];
            (*sum, *weight) =
                ([0, 1].map(|at| sum[at] + light[at] * along.abs()), *weight + along.abs());
        }
    }
    sums.map(|sides| sides.map(|(sum, weight)| sum.map(|it| it / weight)))
}

/// Both halves of an octahedral map are mirror images of each other across this fold.
fn folded(place: Vec2) -> Vec2 {
    (1.0 - vec2(place.y, place.x).abs())
        * Vec2::select(place.cmpge(Vec2::ZERO), Vec2::ONE, Vec2::NEG_ONE)
}

/// Each node has the least distance within a node of it, so that no mix of four sees through a wall.
fn distances(tracer: &Tracer, point: Vec3, reach: f32) -> Distances {
    const FINE: usize = 2 * Probe::SIDE - 1;
    if !tracer.is_near(point, reach) {
        return [[u8::MAX; Probe::SIDE]; Probe::SIDE];
    }
    let fine: [[u8; FINE]; FINE] = std::array::from_fn(|row| {
        std::array::from_fn(|column| {
            let place = vec2(column as f32, row as f32) / (Probe::SIDE - 1) as f32 - 1.0;
            let up = 1.0 - place.abs().element_sum();
            let Vec2 { x, y: z } = if up < 0.0 { folded(place) } else { place };
            tracer
                .distance(point, vec3(x, up, z).normalize(), reach)
                .map_or(u8::MAX, |it| (it / reach * 255.0) as u8)
        })
    });
    let around = |node: usize| (2 * node).saturating_sub(2)..(2 * node + 3).min(FINE);
    std::array::from_fn(|row| {
        std::array::from_fn(|column| {
            fine[around(row)].iter().flat_map(|it| &it[around(column)]).copied().min().unwrap_or(0)
        })
    })
}

/// How many cells a probe sees along `arm`.
fn sight(distances: &Distances, arm: Vec3) -> f32 {
    let unit = arm / arm.abs().element_sum().max(1e-6);
    let flat = if unit.y < 0.0 { folded(vec2(unit.x, unit.z)) } else { vec2(unit.x, unit.z) };
    let place = (flat * 0.5 + 0.5) * (Probe::SIDE - 1) as f32;
    let [x, y] = place.to_array().map(|it| (it as usize).min(Probe::SIDE - 2));
    let column = |x: usize| vec2(distances[y][x].into(), distances[y + 1][x].into());
    let rows = column(x).lerp(column(x + 1), place.x - x as f32);
    (rows.x + (rows.y - rows.x) * (place.y - y as f32)) / 255.0 * Probe::SIGHT
}

/// Nine bits for each channel, and five for an exponent that they share.
fn rgb9e5(color: Vec3) -> u32 {
    let color = color.max(Vec3::ZERO).min(Vec3::splat(6e4));
    let exponent = (libm::frexpf((color.max_element() * 1.002).max(1e-9)).1 + 15).max(0);
    let [r, g, b] = color.to_array().map(|it| (libm::ldexpf(it, 24 - exponent) + 0.5) as u32);
    r | g << 9 | b << 18 | (exponent as u32) << 27
}
