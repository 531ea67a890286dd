//! Each Shape, there and back over generated stairs, slopes and doorways.
//!
//! A course is drawn from the side, and in 3D it is as deep as need be. So a Character is clear of
//! it if its outline is, which plane geometry can tell.

use glam::{Vec2, vec2};
use kineo_core::{Collider2d, Id, Shape2d};

use super::heroes::{Hero, KINDS, Kind, PIXELS};
use super::roaming::outside;
use super::*;

const BOTTOM: f32 = -30.0;
const DEPTH: f32 = 4.0;

#[derive(Debug, Default)]
struct Course {
    /// Anticlockwise.
    solids: Vec<[Vec2; 4]>,
    /// Where each doorway begins and ends, and half of its width.
    doors: Vec<(f32, f32, f32)>,
    /// Where the ground ends so far.
    end: Vec2,
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.below(choices.len())]
}

fn rectangle(min: Vec2, max: Vec2) -> [Vec2; 4] {
    [min, vec2(max.x, min.y), max, vec2(min.x, max.y)]
}

/// The two ends of an outline that is drawn out between two values of z.
fn prism(outline: [Vec2; 4], ends: [f32; 2]) -> [[Vec3; 4]; 2] {
    ends.map(|z| outline.map(|corner| corner.extend(z)))
}

impl Course {
    /// For a Character that is this wide along the course and across it, and this high.
    fn new(rng: &mut Rng, size: Vec2) -> Course {
        let (mut course, step) =
            (Course { end: vec2(-2.0, 0.0), ..Course::default() }, size.y * 0.2);
        course.ground(vec2(4.0, 0.0));
        for _ in 0..3 {
            let way = pick(rng, &[1.0, -1.0]);
            match rng.below(3) {
                0 => {
                    for _ in 0..1 + rng.below(3) {
                        let slope = Vec2::from_angle(rng.range(-49.0_f32..49.0).to_radians());
                        course.ground(slope * rng.range(0.3..2.5));
                    }
                }
                1 => {
                    let (riser, tread) = (step * rng.range(0.1..0.98), rng.range(0.15..0.6));
                    let slant = pick(rng, &[0.0, 0.0, 0.1, 0.7]);
                    for _ in 0..1 + rng.below(7) {
                        course.ground(vec2(slant, way) * riser);
                        course.ground(vec2(tread, 0.0));
                    }
                }
                _ => {
                    let slack =
                        |rng: &mut Rng| pick(rng, &[0.0, 0.0, 0.002, 0.005, 0.01, 0.05, 0.3]);
                    let (sill, thick) =
                        (step * pick(rng, &[0.0, 0.02, 0.5, 0.95]), rng.range(0.05..1.5));
                    course.ground(vec2(0.0, sill));
                    let lintel = course.end + Vec2::Y * (size.y + slack(rng));
                    course.solids.push(rectangle(lintel, lintel + vec2(thick, 3.0)));
                    course.doors.push((lintel.x, lintel.x + thick, (size.x + slack(rng)) * 0.5));
                    course.ground(vec2(thick, 0.0));
                    course.ground(vec2(0.0, pick(rng, &[-sill, 0.0])));
                }
            }
            course.ground(vec2(size.x * rng.range(1.1..2.0), 0.0));
        }
        course.ground(vec2(2.0, 0.0));
        for foot in [vec2(-2.0, 0.0), course.end] {
            course.solids.push(rectangle(foot - Vec2::ONE * 0.01, foot + vec2(0.0, 9.0)));
        }
        course
    }

    fn ground(&mut self, by: Vec2) {
        let (from, to) = (self.end, self.end + by);
        if by.x > 0.0 {
            self.solids.push([from.with_y(BOTTOM), to.with_y(BOTTOM), to, from]);
        }
        self.end = to;
    }

    fn in_2d(&self) -> Colliders {
        let polygon = |it: &[Vec2; 4]| Shape2d::polygon(it.map(|corner| corner * PIXELS));
        world(self.solids.iter().map(|it| Collider2d::new(Id::NONE, polygon(it))))
    }

    /// As hulls or as one mesh. Each solid is given by its two ends.
    fn in_3d(solids: &[[[Vec3; 4]; 2]], rot: Quat, as_mesh: bool) -> Colliders {
        let prisms = solids.iter().map(|ends| ends.map(|end| end.map(|corner| rot * corner)));
        if !as_mesh {
            return world(prisms.map(|it| Collider::new(Id::NONE, Shape::hull(it.concat()))));
        }
        let faces = prisms.flat_map(|[back, front]| {
            let side =
                move |at: usize| [back[at], back[(at + 1) % 4], front[(at + 1) % 4], front[at]];
            (0..4).map(side).chain([back, front])
        });
        triangles(faces.flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).collect())
    }

    /// Whether a rectangle with rounded corners is outside all solids, but for rounding.
    fn is_clear(&self, middle: Vec2, size: Vec2, radius: f32) -> bool {
        let half = (size * 0.5 - radius - 0.001).max(Vec2::splat(1e-4));
        let (core, radius) = (rectangle(middle - half, middle + half), (radius - 0.001).max(0.0));
        let parts = |one: &[Vec2; 4], other: &[Vec2; 4]| {
            (0..4).any(|at| {
                other.iter().all(|it| (one[(at + 1) % 4] - one[at]).perp_dot(it - one[at]) <= 0.0)
            })
        };
        let keeps_off =
            |one: &[Vec2; 4], other: &[Vec2; 4]| one.iter().all(|it| outside(*it, other) >= radius);
        let mut near =
            self.solids.iter().filter(|it| it[0].x < middle.x + 1.0 && it[1].x > middle.x - 1.0);
        near.all(|it| {
            (parts(&core, it) || parts(it, &core)) && keeps_off(&core, it) && keeps_off(it, &core)
        })
    }
}

/// What stands beside the course in 3D.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Sides {
    Nothing,
    /// Those of the doorways.
    Jambs,
    /// A wall or a steep bank, which the Character presses against.
    Wall,
}

fn run_course(kind: Kind, seed: u64) -> Result<(), String> {
    let rng = &mut Rng::new(seed);
    let sides = if kind.is_2d() {
        Sides::Nothing
    } else {
        pick(rng, &[Sides::Nothing, Sides::Jambs, Sides::Wall])
    };
    let turn = if kind.is_2d() || rng.chance(0.4) { 0.0 } else { rng.range(0.0..6.3) };
    // A box is wider across its corners.
    let spread = if kind == Kind::Box { Vec2::from_angle(turn).abs().element_sum() } else { 1.0 };
    let (rot, size) = (Quat::from_rotation_y(turn), kind.size() * vec2(spread, 1.0));
    let (course, as_mesh) = (Course::new(rng, size), rng.chance(0.4));
    let speed = pick(rng, &[0.7, 2.0, 4.0, 6.0, 9.0, 14.0, 25.0, 60.0]) * rng.range(0.8..1.2);
    let mut solids = Vec::from_iter(course.solids.iter().map(|it| prism(*it, [-DEPTH, DEPTH])));
    let upright = |from: f32, to: f32| rectangle(vec2(from, BOTTOM), vec2(to, -BOTTOM));
    let lean = pick(rng, &[0.0, 0.1, 0.3]);
    let mut drift = match sides {
        Sides::Nothing => rng.range(-2.0..2.0),
        Sides::Jambs => {
            for &(from, to, half) in &course.doors {
                solids.extend(
                    [[-DEPTH, -half], [half, DEPTH]].map(|ends| prism(upright(from, to), ends)),
                );
            }
            0.0
        }
        Sides::Wall => {
            let wall = prism(upright(-9.0, 90.0), [1.0, 2.0]);
            solids.push(wall.map(|end| end.map(|it| it + Vec3::Z * it.y * lean)));
            rng.range(0.1..2.0)
        }
    };
    let world = if kind.is_2d() { course.in_2d() } else { Course::in_3d(&solids, rot, as_mesh) };

    let mut hero = Hero::new(kind, 9, Vec3::Y * 0.01);
    hero.steps(&world, Vec3::ZERO, 9);
    for (way, wall) in [(1.0, course.end - Vec2::X * 0.01), (-1.0, vec2(-2.0, 0.0))] {
        let goal = wall + size * vec2(-way, 1.0) * 0.5;
        let place = |hero: &Hero| rot.inverse() * hero.pos();
        let fault = |what: &str, hero: &Hero| {
            Err(format!(
                "{kind:?}, seed {seed}: {what} at {}; {sides:?}, turn {turn}, lean {lean}, mesh {as_mesh}, speed {}",
                place(hero),
                speed * way
            ))
        };
        // Steps may hold it up a little.
        let mut ended = 0;
        for _ in 0..((goal.x - place(&hero).x).abs() * 1.1 / speed / DT) as u32 + 6 {
            if sides == Sides::Nothing && place(&hero).z * drift.signum() > 1.0 {
                drift = -drift;
            }
            if sides == Sides::Jambs {
                drift = -place(&hero).z / (speed * DT).max(0.1);
            }
            hero.step(&world, rot * vec3(way, 0.0, drift) * speed);
            let pos = place(&hero);
            // It is widest across its middle, or across two of its corners.
            let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)];
            let widest = corners.map(|(x, z)| match kind {
                Kind::Box => pos + rot.inverse() * vec3(x, 0.0, z) * 0.4,
                _ => pos + Vec3::Z * z * 0.4,
            });
            let beside = |&(from, to, half): &(f32, f32, f32)| {
                widest.iter().any(|it| {
                    (from + 0.001..to - 0.001).contains(&it.x) && it.z.abs() > half + 0.001
                })
            };
            let is_in_a_side = match sides {
                Sides::Nothing => false,
                Sides::Jambs => course.doors.iter().any(beside),
                Sides::Wall => {
                    let (inward, core) = (vec2(1.0, -lean).normalize(), size * 0.5 - kind.radius());
                    vec2(pos.z - 1.0, pos.y).dot(inward) + core.dot(inward.abs()) + kind.radius()
                        > 0.001
                }
            };
            if is_in_a_side
                || hero.crushed()
                || !course.is_clear(pos.truncate(), size, kind.radius())
            {
                return fault("inside a solid", &hero);
            }
            if !hero.on_ground() {
                return fault("in the air", &hero);
            }
            ended += u32::from((pos.x - goal.x).abs() < 0.02);
            if ended == 5 {
                break;
            }
        }
        if !place(&hero).truncate().abs_diff_eq(goal, 0.02) {
            return fault("not at the end wall, but", &hero);
        }
    }
    Ok(())
}

#[test]
fn every_shape_gets_over_stairs_and_slopes_and_through_doorways_on_the_ground() {
    let runs = KINDS.into_iter().flat_map(|kind| (0..32).map(move |seed| (kind, seed)));
    let faults = Vec::from_iter(runs.filter_map(|(kind, seed)| run_course(kind, seed).err()));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
