//! The nearest points of two convex cores, by the method of Gilbert, Johnson and Keerthi.
//!
//! The differences between the points of two convex sets are a convex set too, whose point nearest
//! the origin is the shortest way from one to the other. A simplex of up to four of its corners
//! closes in on that point.

use glam::DVec3;

use crate::shapes::convex::Convex;

/// Flat faces need a handful of rounds; a cylinder's side gains two bits in each.
const MOST_ROUNDS: usize = 64;

/// A corner of the set of differences, and the point of the second core that gave it.
#[derive(Clone, Copy, Default)]
struct Corner {
    at: DVec3,
    of_b: DVec3,
}

/// The fewest corners that hold the nearest point so far, and that point.
#[derive(Clone, Copy)]
struct Simplex {
    corners: [Corner; 3],
    count: usize,
    nearest: Corner,
}

/// How two cores lie to each other.
pub struct Nearest {
    /// The shortest way from the second to the first; `None` if they meet.
    pub way: Option<DVec3>,
    /// Where that starts.
    pub point: DVec3,
    /// The size of the numbers involved, which sets how large rounding errors are.
    pub scale: f64,
}

/// Measures from the core of `b` to that of `a`, moved by `offset`.
#[inline]
pub fn nearest(a: &Convex, offset: DVec3, b: &Convex) -> Nearest {
    let between = a.origin + offset - b.origin;
    let scale = between.abs().element_sum() + a.radius + b.radius;
    if !(a.is_ball() && b.is_ball()) {
        return close_in(a, between, b, scale);
    }
    let is_apart = between.length_squared() > (scale * 1e-12) * (scale * 1e-12);
    Nearest { way: is_apart.then_some(between), point: b.origin, scale }
}

fn close_in(a: &Convex, between: DVec3, b: &Convex, mut scale: f64) -> Nearest {
    let mut corner = |dir: DVec3| {
        let (of_a, of_b) = (a.support(dir), b.support(-dir));
        scale = scale.max(of_a.abs().element_sum() + of_b.abs().element_sum());
        (Corner { at: between + of_a - of_b, of_b }, scale * 1e-12)
    };
    let (first, mut tiny) = corner(-between);
    let (mut simplex, mut apart) = (point(first), true);
    for _ in 0..MOST_ROUNDS {
        let way = simplex.nearest.at;
        let squared = way.length_squared();
        if squared <= tiny * tiny {
            apart = false;
            break;
        }
        let next;
        (next, tiny) = corner(-way);
        if squared - way.dot(next.at) <= tiny * squared.sqrt() {
            break;
        }
        let [p, q, r] = simplex.corners;
        let closer = match simplex.count {
            1 => Some(line(p, next)),
            2 => Some(triangle(p, q, next)),
            _ => tetrahedron(p, q, r, next),
        };
        match closer {
            Some(closer) if closer.nearest.at.length_squared() < squared => simplex = closer,
            Some(_) => break,
            None => {
                apart = false;
                break;
            }
        }
    }
    let Corner { at, of_b } = simplex.nearest;
    Nearest { way: (apart && at != DVec3::ZERO).then_some(at), point: b.origin + of_b, scale }
}

fn point(p: Corner) -> Simplex {
    Simplex { corners: [p; 3], count: 1, nearest: p }
}

fn nearer(one: Simplex, other: Simplex) -> Simplex {
    if other.nearest.at.length_squared() < one.nearest.at.length_squared() { other } else { one }
}

fn line(p: Corner, q: Corner) -> Simplex {
    let along = q.at - p.at;
    let (reached, whole) = (-p.at.dot(along), along.length_squared());
    if reached <= 0.0 {
        return point(p);
    }
    if reached >= whole {
        return point(q);
    }
    // Two cross products keep it square to the line, however short it is.
    let at = along.cross(p.at.cross(along)) / whole;
    let nearest = Corner { at, of_b: p.of_b.lerp(q.of_b, reached / whole) };
    Simplex { corners: [p, q, q], count: 2, nearest }
}

/// `new` was found by a search towards the origin, so the edge without it cannot be the nearest.
fn triangle(p: Corner, q: Corner, new: Corner) -> Simplex {
    let (to_p, to_q) = (p.at - new.at, q.at - new.at);
    let normal = to_p.cross(to_q);
    let whole = normal.length_squared();
    let (of_p, of_q) = (normal.dot(to_q.cross(new.at)), normal.dot(new.at.cross(to_p)));
    let is_thin = whole <= to_p.length_squared() * to_q.length_squared() * 1e-24;
    if is_thin || of_p <= 0.0 || of_q <= 0.0 || of_p + of_q >= whole {
        return nearer(line(p, new), line(q, new));
    }
    let of_b = new.of_b + ((p.of_b - new.of_b) * of_p + (q.of_b - new.of_b) * of_q) / whole;
    let nearest = Corner { at: normal * (normal.dot(new.at) / whole), of_b };
    Simplex { corners: [p, q, new], count: 3, nearest }
}

/// `None` if the origin is inside.
fn tetrahedron(p: Corner, q: Corner, r: Corner, new: Corner) -> Option<Simplex> {
    let faces = [(p, q, r), (q, r, p), (r, p, q)];
    let holds_origin = faces.iter().all(|(one, other, opposite)| {
        let normal = (one.at - new.at).cross(other.at - new.at);
        let height = normal.dot(opposite.at - new.at);
        height != 0.0 && normal.dot(-new.at) * height >= 0.0
    });
    if holds_origin {
        return None;
    }
    faces.into_iter().map(|(one, other, _)| triangle(one, other, new)).reduce(nearer)
}
