//! Geometry as seen from above. A 2D point is kept as the 3D point (x, 0, y).

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles, vec3};

/// No coordinate may be greater, as for Colliders.
pub const FURTHEST: f32 = 1e9;

pub fn is_in_range(point: Vec3) -> bool {
    point.abs().element_sum() <= FURTHEST
}

pub fn from_2d(point: Vec2) -> Vec3 {
    vec3(point.x, 0.0, point.y)
}

pub fn to_2d(point: Vec3) -> Vec2 {
    point.xz()
}

pub fn from_above(point: Vec3) -> DVec2 {
    point.xz().as_dvec2()
}

pub fn at_height(point: DVec2, height: f32) -> Vec3 {
    vec3(point.x as f32, height, point.y as f32)
}

pub fn nearest_on_segment(point: DVec2, from: DVec2, to: DVec2) -> DVec2 {
    let (along, span) = ((point - from).dot(to - from), from.distance_squared(to));
    match along {
        ..=0.0 => from,
        _ if along >= span => to,
        _ => from + (to - from) * (along / span),
    }
}

/// Each item of a closed ring, with the one after it.
pub fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> + Clone {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// Above 0 if the ring runs anticlockwise.
pub fn signed_area(ring: &[DVec2]) -> f64 {
    sides(ring).map(|(from, to)| (from - ring[0]).perp_dot(to - ring[0])).sum::<f64>() / 2.0
}

/// The convex ring around some points, anticlockwise, by Andrew's monotone chain.
pub fn hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let chain = |points: &mut dyn Iterator<Item = &DVec2>| {
        let mut chain: Vec<DVec2> = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat()
}
