//! Cuts a polygon into convex pieces.

use glam::Vec2;

/// Cutting takes cubic time at worst, so polygons with more corners are refused.
const MOST_CORNERS: usize = 512;

/// Positive where the way from `a` through `b` to `c` turns left.
fn turn(a: Vec2, b: Vec2, c: Vec2) -> f32 {
    (b - a).perp_dot(c - b)
}

/// The corner at `at`, between its two neighbours.
fn corner(ring: &[Vec2], at: usize) -> [Vec2; 3] {
    [at + ring.len() - 1, at, at + 1].map(|at| ring[at % ring.len()])
}

fn is_convex(ring: &[Vec2]) -> bool {
    (0..ring.len()).map(|at| corner(ring, at)).all(|[a, b, c]| turn(a, b, c) >= 0.0)
}

fn edges(ring: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

fn crosses_itself(ring: &[Vec2]) -> bool {
    let parts = |(a, b), (c, d)| turn(a, b, c) * turn(a, b, d) < 0.0;
    edges(ring).any(|one| edges(ring).any(|other| parts(one, other) && parts(other, one)))
}

fn drop_straight_corners(ring: &mut Vec<Vec2>) {
    let is_straight = |[a, b, c]: [Vec2; 3]| turn(a, b, c) == 0.0;
    while let Some(at) = (0..ring.len()).find(|&at| is_straight(corner(ring, at))) {
        ring.remove(at);
    }
}

/// Anticlockwise convex pieces that cover a simple polygon exactly; `None` if it is not one.
pub fn convex_pieces(points: &[Vec2]) -> Option<Vec<Vec<Vec2>>> {
    if points.len() > MOST_CORNERS {
        return None;
    }
    let mut ring = points.to_vec();
    drop_straight_corners(&mut ring);
    if ring.len() < 3 || crosses_itself(&ring) {
        return None;
    }
    if edges(&ring).map(|(a, b)| (a - ring[0]).perp_dot(b - ring[0])).sum::<f32>() < 0.0 {
        ring.reverse();
    }
    let mut pieces = Vec::new();
    while !is_convex(&ring) {
        let at = (0..ring.len()).find(|&at| is_ear(&ring, corner(&ring, at)))?;
        add(&mut pieces, corner(&ring, at).into());
        ring.remove(at);
        drop_straight_corners(&mut ring);
    }
    if ring.len() >= 3 {
        add(&mut pieces, ring);
    }
    pieces.iter_mut().for_each(drop_straight_corners);
    Some(pieces)
}

/// Whether a corner can be cut off: it turns left, and no other corner lies in its triangle.
fn is_ear(ring: &[Vec2], ear @ [a, b, c]: [Vec2; 3]) -> bool {
    let is_inside = |point| edges(&ear).all(|(from, to)| turn(from, to, point) >= 0.0);
    turn(a, b, c) > 0.0 && !ring.iter().any(|point| !ear.contains(point) && is_inside(*point))
}

/// Adds a piece, joined to a neighbour if the two are convex together.
fn add(pieces: &mut Vec<Vec<Vec2>>, piece: Vec<Vec2>) {
    for other in pieces.iter_mut() {
        let shared = edges(&piece)
            .enumerate()
            .find_map(|(mine, (a, b))| Some((mine, edges(other).position(|edge| edge == (b, a))?)));
        let Some((mine, theirs)) = shared else { continue };
        let after = |ring: &[Vec2], edge: usize| -> Vec<Vec2> {
            ring.iter().copied().cycle().skip(edge + 1).take(ring.len() - 1).collect()
        };
        let joined = [after(&piece, mine), after(other, theirs)].concat();
        if is_convex(&joined) {
            *other = joined;
            return;
        }
    }
    pieces.push(piece);
}
