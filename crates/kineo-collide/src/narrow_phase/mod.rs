//! How far apart two convex pieces are, how deeply they overlap, and when one runs into the other.

pub(crate) mod gjk;

use glam::{DVec3, Vec3};
use parry3d::math::Pose;
use parry3d::query::details::contact_support_map_support_map;
use parry3d::shape::SupportMap;

use crate::narrow_phase::gjk::nearest;
use crate::shapes::convex::{Convex, Core};

/// How one piece lies to another.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// Negative by as much as they overlap.
    pub width: f64,
    /// The way out of the second, towards the first.
    pub normal: DVec3,
    /// On the second.
    pub point: DVec3,
    /// A width nearer to zero than this is only a touch.
    rounding: f64,
}

impl Gap {
    /// One that is known without measuring.
    pub fn new(width: f64, normal: DVec3, point: DVec3) -> Gap {
        Gap { width, normal, point, rounding: 0.0 }
    }

    pub fn overlaps(&self) -> bool {
        self.width < -self.rounding
    }
}

/// How `a`, moved by `offset`, lies to `b`.
pub fn gap(a: &Convex, offset: DVec3, b: &Convex) -> Gap {
    let mut cores = nearest(a, offset, b);
    let rounding = cores.scale * 1e-9;
    let (width, normal) = match cores.way {
        Some(way) => (way.length(), way.normalize()),
        None => {
            let (depth, normal) = way_out(a, offset, b, cores.scale);
            cores = nearest(a, offset + normal * (depth + rounding), b);
            (-depth, normal)
        }
    };
    let point = cores.point + normal * b.radius;
    Gap { width: width - a.radius - b.radius, normal, point, rounding }
}

/// The shortest move that takes the core of `a` out of that of `b`: its length and direction.
///
/// Between boxes, triangles and polygons it is square to two of their edges. For the rest parry
/// gives one more direction to try. Each is measured here, so a poor one is long, but never wrong.
fn way_out(a: &Convex, offset: DVec3, b: &Convex, scale: f64) -> (f64, DVec3) {
    let between = a.origin + offset - b.origin;
    let mut best = (f64::INFINITY, DVec3::Y);
    let mut consider = |axis: DVec3| {
        for dir in axis.try_normalize().into_iter().flat_map(|dir| [dir, -dir]) {
            let depth = (b.support(dir) - a.support(-dir) - between).dot(dir);
            if depth < best.0 - scale * 1e-12 {
                best = (depth, dir);
            }
        }
    };
    let edges = [a.edges(), b.edges()].concat();
    consider(DVec3::Y);
    consider(DVec3::X);
    if a.flat {
        edges.iter().for_each(|edge| consider(edge.cross(DVec3::Z)));
        return best;
    }
    consider(DVec3::Z);
    for (at, edge) in edges.iter().enumerate() {
        edges[..at].iter().for_each(|other| consider(edge.cross(*other)));
    }
    edges.first().inspect(|edge| consider(edge.any_orthonormal_vector()));
    for piece in [a, b].into_iter().filter(|piece| matches!(piece.core, Core::Cylinder)) {
        consider(between.reject_from(piece.axes.y_axis));
    }
    if [a, b].iter().any(|piece| matches!(piece.core, Core::Cylinder | Core::Hull(_))) {
        // `scale` is of the corners met so far, which can all lie at the origin.
        let [size_a, size_b] = [a, b].map(Convex::bounds).map(|(min, max)| min.distance(max));
        let scale = scale.max((size_a + size_b) * 0.01).max(f64::MIN_POSITIVE);
        let (a, b) = (Shrunk(a, scale), Shrunk(b, scale));
        let apart = Pose::from_translation((between / scale).as_vec3());
        let contact = contact_support_map_support_map(&apart, &b, &a, 1.0);
        contact.inspect(|contact| consider(contact.normal1.as_dvec3()));
    }
    best
}

/// A core at about unit size, which parry's tolerances are made for.
struct Shrunk<'a>(&'a Convex, f64);

impl SupportMap for Shrunk<'_> {
    fn local_support_point(&self, dir: Vec3) -> Vec3 {
        (self.0.support(dir.as_dvec3()) / self.1).as_vec3()
    }
}

/// How far `a` goes from `offset` along `dir` until it is within `margin` of `b`, if that is no
/// more than `length`. From within `margin` it hits at once if it overlaps or is closing in.
///
/// The gap is a convex function of the distance gone, so Newton's method never oversteps.
pub fn cast(
    a: &Convex,
    offset: DVec3,
    (dir, length): (DVec3, f64),
    margin: f64,
    b: &Convex,
) -> Option<(f64, Gap)> {
    let (mut gone, mut last) = (0.0, gap(a, offset, b));
    if last.width <= margin + last.rounding {
        return (last.overlaps() || dir.dot(last.normal) < -1e-6).then_some((0.0, last));
    }
    for _ in 0..64 {
        let (closing, left) = (-dir.dot(last.normal), last.width - margin);
        if left <= last.rounding {
            gone += if closing > 0.01 { left / closing } else { 0.0 };
            break;
        }
        // It stops a hair short, since pieces that touch have no direction between them.
        gone += (left - last.rounding * 0.01) / closing;
        if closing <= 0.0 || gone > length {
            return None;
        }
        let next = gap(a, offset + dir * gone, b);
        if next.width <= 0.0 {
            last = Gap { width: 0.0, normal: last.normal, ..next };
            break;
        }
        last = next;
    }
    Some((gone.min(length), last))
}
