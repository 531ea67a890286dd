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
    links: Vec<u32>,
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
        let links = links::bake(tracer, grid, &points);
        let mut lit = LitGrid { grid, points, distances, links, light: first.clone() };
        for _ in 0..BOUNCES {
            lit.light = jobs::map(&lit.points, |point| {
                gather(&ways, |way| {
                    tracer
                        .hit(*point, way)
                        .map_or([Vec3::ZERO; 2], |hit| lit.reflected(tracer, &hit))
                })
            });
            let all = lit.light.as_flattened_mut().as_flattened_mut().as_flattened_mut();
            all.iter_mut()
                .zip(first.as_flattened().as_flattened().as_flattened())
                .for_each(|(it, first)| *it += first);
        }
        lit
    }

    fn index(&self, at: UVec3) -> usize {
        ((at.z * self.grid.counts.y + at.y) * self.grid.counts.x + at.x) as usize
    }

    /// A point's place among the probes, held within the grid, and the corners of its cell.
    fn cell(&self, point: Vec3) -> (Vec3, impl Iterator<Item = UVec3>) {
        let Grid { origin, spacing, counts } = self.grid;
        let place = ((point - origin) / spacing).clamp(Vec3::ZERO, (counts - 1).as_vec3());
        let cell = place.as_uvec3().min(counts - 2);
        let nearest = (place - cell.as_vec3()).round().as_uvec3();
        (place, (0..8).map(move |at| cell + (nearest ^ uvec3(at & 1, at >> 1 & 1, at >> 2))))
    }

    /// A corner of its cell that sees a point.
    fn witness(&self, tracer: &Tracer, point: Vec3) -> Option<UVec3> {
        let (place, mut corners) = self.cell(point);
        corners.find(|at| {
            let (probe, arm) = (self.index(*at), place - at.as_vec3());
            let (way, length) = (self.points[probe] - point).normalize_and_length();
            arm.length() <= sight(&self.distances[probe], arm)
                || tracer.distance(point, way, length).is_none()
        })
    }

    /// What a surface that has been hit shows of the grid's light. This is the renderer's `survey`, but
    /// for the rays that it can cast.
    pub fn reflected(&self, tracer: &Tracer, hit: &Hit) -> Shown {
        let &Hit { point, normal, albedo, to_start, .. } = hit;
        let Grid { origin, spacing, .. } = self.grid;
        let lift = LIFT * spacing;
        let nearer = point + to_start.clamp_length_max(lift);
        let (place, corners) = self.cell(nearer);
        let share = 1.0 - place.distance((nearer - origin) / spacing);
        if share <= 0.0 {
            return [albedo, Vec3::ZERO];
        }
        let Some(witness) = self.witness(tracer, nearer) else {
            return [albedo * (1.0 - share), Vec3::ZERO];
        };
        let links = self.links[self.index(witness)];
        let linked =
            corners.filter(|at| links & links::bit(at.as_ivec3() - witness.as_ivec3()) != 0);
        let weighed = linked.map(|at| {
            let ahead = (self.points[self.index(at)] - point).dot(normal) / spacing;
            let nearness = (1.001 - (place - at.as_vec3()).abs()).element_product();
            (at, nearness * (0.005 + (ahead * 2.0 + 0.5).clamp(0.0, 1.0)))
        });
        let (mut sums, mut total) = ([Vec3::ZERO; 2], 0.0);
        for (at, weight) in weighed.chain([(witness, 1e-15)]) {
            for (sides, along) in self.light[self.index(at)].iter().zip(normal.to_array()) {
                let side = sides[usize::from(along < 0.0)];
                sums = [0, 1].map(|at| sums[at] + side[at] * (weight * along * along));
            }
            total += weight;
        }
        let [sky, lamps] = sums.map(|sum| sum / total);
        [Vec3::ONE.lerp(sky, share) * albedo, lamps * share * albedo]
    }

    pub fn into_probes(self) -> Vec<Probe> {
        let words =
            |[along, against]: [Shown; 2]| [along[0], against[0], along[1], against[1]].map(rgb9e5);
        let probe = |((cube, distances), links): ((AmbientCube, _), _)| Probe {
            light: cube.map(words),
            distances,
            links: [links, 0, 0, 0],
        };
        self.light.into_iter().zip(self.distances).zip(self.links).map(probe).collect()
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
