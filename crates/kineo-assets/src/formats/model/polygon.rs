//! Cuts a polygon in space into triangles.

use glam::{Vec2, Vec3, vec2};

/// Cutting ears takes time with the square of this. A concave polygon with more corners is refused.
pub const MOST_CORNERS: usize = 4096;

/// Perpendicular to a polygon, and twice as long as its area.
pub fn across(points: &[Vec3]) -> Vec3 {
    points.windows(2).map(|edge| (edge[0] - points[0]).cross(edge[1] - points[0])).sum()
}

/// Visits two triangles fewer than it has corners, wound as it is, unless it has too many.
pub fn triangulate(points: &[Vec3], mut visit: impl FnMut([usize; 3])) -> bool {
    let (count, normal) = (points.len(), across(points));
    let turns_in = |at: usize| {
        let [a, b, c] = [0, 1, 2].map(|step| points[(at + step) % count]);
        (b - a).cross(c - b).dot(normal)
            < -1e-4 * (b - a).length() * (c - b).length() * normal.length()
    };
    if count == 3 || !(0..count).any(turns_in) {
        (2..count).for_each(|at| visit([0, at - 1, at]));
        return true;
    }
    if count > MOST_CORNERS {
        return false;
    }
    let (right, up) = normal.normalize_or(Vec3::Z).any_orthonormal_pair();
    let flat =
        points.iter().map(|point| *point - points[0]).map(|it| vec2(it.dot(right), it.dot(up)));
    let mut ring: Vec<(usize, Vec2)> = flat.enumerate().collect();
    // One that crosses itself may have no ears. The tries are counted, and then any corner goes.
    let (mut at, mut tries) = (0, 16 * count);
    while ring.len() > 2 {
        let [a, b, c] = [0, 1, 2].map(|step| ring[(at + step) % ring.len()]);
        let is_inside = |&(_, point): &(usize, Vec2)| {
            let sides = [(a.1, b.1), (b.1, c.1), (c.1, a.1)];
            sides
                .iter()
                .all(|&(from, to)| point != from && (to - from).perp_dot(point - from) >= 0.0)
        };
        let is_ear = || (b.1 - a.1).perp_dot(c.1 - b.1) >= 0.0 && !ring.iter().any(is_inside);
        if tries == 0 || is_ear() {
            visit([a.0, b.0, c.0]);
            let gone = (at + 1) % ring.len();
            ring.remove(gone);
            // The corner before the ear may have become one.
            at = (gone + 2 * ring.len() - 2) % ring.len();
        } else {
            (at, tries) = ((at + 1) % ring.len(), tries - 1);
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use glam::Quat;
    use kineo_core::Rng;

    use super::*;

    #[test]
    fn the_triangles_of_a_star_face_its_way_and_have_its_area() {
        let mut rng = Rng::new(1);
        for count in 3..200 {
            let turn =
                Quat::from_rotation_x(count as f32) * Quat::from_rotation_y(0.7 * count as f32);
            let corner = |at| {
                Vec2::from_angle(at as f32 / count as f32 * std::f32::consts::TAU)
                    * (1 + rng.below(9)) as f32
            };
            let points = Vec::from_iter((0..count).map(corner).map(|it| turn * it.extend(2.0)));
            let mut areas = Vec::new();
            triangulate(&points, |corners| {
                areas.push(across(&corners.map(|it| points[it])).dot(turn * Vec3::Z))
            });
            assert_eq!(areas.len(), count - 2);
            let whole = areas.iter().map(|area| area.abs()).sum::<f32>();
            assert!((whole / across(&points).length() - 1.0).abs() < 1e-4, "{count}");
        }
    }
}
