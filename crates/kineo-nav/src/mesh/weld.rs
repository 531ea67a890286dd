//! Joins loose polygons into a Surface.
//!
//! Corners that nearly meet become one vertex, and an edge is split at each vertex that lies on it. Two
//! polygons are then neighbours where they have the same edge.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{DVec2, Vec3, vec3};
use kineo_core::Bounds;
use kineo_core::serial::digest::Hashed;
use parry3d::partitioning::{Bvh, BvhNode};

use super::patch::{Patch, Patches};
use super::surface::{Corner, Edge, Polygon, Surface, overlaps, tree};
use crate::plane::{at_height, from_above, sides, signed_area};

/// `polygons` are convex and anticlockwise, each with its patch.
pub fn weld(patches: Arc<Hashed<Patches>>, polygons: Vec<(u32, Vec<DVec2>)>) -> Surface {
    let vertices = Vertices::new(&patches, &polygons);
    let (mut edges, mut welded, mut boxes) = (Vec::new(), Vec::new(), Vec::new());
    let (mut by_ends, mut first) = (HashMap::<(u32, u32), u32>::default(), 0);
    for (patch, corners) in &polygons {
        let ground = &patches.all[*patch as usize];
        let ring = vertices.ring(&vertices.merged[first..][..corners.len()], ground);
        let points = Vec::from_iter(ring.iter().map(|at| vertices.points[*at as usize].0));
        first += corners.len();
        if ring.len() < 3 || signed_area(&points) <= 0.0 {
            continue;
        }
        let (polygon, start) = (welded.len() as u32, edges.len() as u32);
        for ((a, b), (from, to)) in sides(&ring).zip(sides(&points)) {
            let (own, twin) = (edges.len() as u32, by_ends.remove(&(b, a)));
            edges.push(Edge { from, to, polygon, twin, corner: None });
            match twin {
                Some(twin) => edges[twin as usize].twin = Some(own),
                None => _ = by_ends.insert((a, b), own),
            }
        }
        welded.push(Polygon { edges: start..edges.len() as u32, patch: *patch, island: u32::MAX });
        let Bounds { min, max } = ground.bounds();
        let corners = points.iter().flat_map(|it| [at_height(*it, min.y), at_height(*it, max.y)]);
        boxes.extend(Bounds::around(corners));
    }
    let (tolerance, tree) = (patches.tolerance(), tree(boxes.into_iter()));
    let mut surface = Surface {
        patches,
        edges,
        polygons: welded,
        corners: Vec::new(),
        islands: 0,
        tree,
        tolerance,
    };
    find_corners(&mut surface);
    find_islands(&mut surface);
    surface
}

/// The corners of all the polygons in turn.
struct Vertices {
    /// Each with its height.
    points: Vec<(DVec2, f32)>,
    /// For each, the one that stands for it.
    merged: Vec<u32>,
    tree: Bvh,
    tolerance: f64,
    /// How far apart in height two may be and still meet.
    rise: f32,
}

impl Vertices {
    fn new(patches: &Patches, polygons: &[(u32, Vec<DVec2>)]) -> Vertices {
        let points = Vec::from_iter(polygons.iter().flat_map(|(patch, ring)| {
            ring.iter().map(|point| (*point, patches.all[*patch as usize].height_at(*point)))
        }));
        let place = |&(point, height): &(DVec2, f32)| at_height(point, height);
        let tree = tree(points.iter().map(place).map(|at| Bounds { min: at, max: at }));
        let tolerance = patches.tolerance();
        let rise = (patches.height / 2.0).max(tolerance as f32 * 64.0);
        let reach = vec3(tolerance as f32 * 2.0, rise, tolerance as f32 * 2.0);
        let mut merged = vec![u32::MAX; points.len()];
        for (index, own) in points.iter().enumerate() {
            if merged[index] != u32::MAX {
                continue;
            }
            merged[index] = index as u32;
            let around = Bounds { min: place(own) - reach, max: place(own) + reach };
            for other in tree.leaves(|node| overlaps(node, around)).map(|it| it as usize) {
                if merged[other] == u32::MAX && points[other].0.distance(own.0) <= tolerance {
                    merged[other] = index as u32;
                }
            }
        }
        Vertices { points, merged, tree, tolerance, rise }
    }

    /// A polygon's corners and the vertices on its edges, less any part that has no width.
    fn ring(&self, corners: &[u32], ground: &Patch) -> Vec<u32> {
        let Bounds { min, max } = ground.bounds();
        let mut ring: Vec<u32> = Vec::new();
        for (from, to) in sides(corners) {
            // Both polygons of an edge must find the same vertices on it.
            let mut between = self.between(from.min(to), from.max(to), (min.y, max.y));
            between.retain(|at| {
                let (point, height) = self.points[*at as usize];
                (ground.height_at(point) - height).abs() <= self.rise
            });
            if to < from {
                between.reverse();
            }
            for vertex in [from].into_iter().chain(between) {
                match ring[..] {
                    [.., last] if last == vertex => {}
                    [.., before, _] if before == vertex => _ = ring.pop(),
                    _ => ring.push(vertex),
                }
            }
        }
        loop {
            match ring[..] {
                [first, .., last] if first == last => _ = ring.pop(),
                [first, .., before, _] if first == before => _ = ring.pop(),
                [_, second, .., last] if second == last => _ = ring.remove(0),
                _ => return ring,
            }
        }
    }

    /// The vertices on an edge, in order, that are about as high as something between two heights.
    fn between(&self, from: u32, to: u32, (low, high): (f32, f32)) -> Vec<u32> {
        let [start, end] = [from, to].map(|at| self.points[at as usize].0);
        let Some(along) = (end - start).try_normalize() else { return Vec::new() };
        let margin = self.tolerance * 2.0;
        let min = at_height(start.min(end) - margin, low - self.rise);
        let bounds = Bounds { min, max: at_height(start.max(end) + margin, high + self.rise) };
        let is_crossed = |node: &BvhNode| {
            let [min, max] = [node.mins(), node.maxs()].map(|it: Vec3| from_above(it));
            let reach = along.perp().abs().dot(max - min) / 2.0 + margin;
            overlaps(node, bounds) && along.perp_dot((min + max) / 2.0 - start).abs() <= reach
        };
        let near = self.tree.leaves(is_crossed).filter(|at| self.merged[*at as usize] == *at);
        let mut found =
            Vec::from_iter(near.filter(|at| ![from, to].contains(at)).filter_map(|at| {
                let offset = self.points[at as usize].0 - start;
                let is_between = offset.dot(along) > 0.0 && offset.dot(along) < start.distance(end);
                (is_between && along.perp_dot(offset).abs() <= self.tolerance)
                    .then(|| (offset.dot(along), at))
            }));
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.into_iter().map(|(_, at)| at).collect()
    }
}

/// From each wall, turns about its start through the polygons there until it meets the next wall.
fn find_corners(Surface { edges, polygons, corners, .. }: &mut Surface) {
    let mut fan = Vec::new();
    for wall in 0..edges.len() {
        let Edge { from: point, to, polygon, twin: None, .. } = edges[wall] else { continue };
        let (out, mut back) = (to - point, to - point);
        let (mut next, mut is_reflex) = (Some(wall as u32), false);
        fan.clear();
        while let Some(edge) = next {
            fan.push(edge);
            let all = &polygons[edges[edge as usize].polygon as usize].edges;
            let before = edges[if edge == all.start { all.end } else { edge } as usize - 1];
            // Two half turns end where they began, on the other side of a wall with no thickness.
            let was_past_quarter = out.dot(back) < 0.0;
            (back, next) = (before.from - point, before.twin);
            is_reflex |= out.perp_dot(back) < 0.0 || (was_past_quarter && out.dot(back) > 0.0);
        }
        if is_reflex {
            fan.iter().for_each(|edge| edges[*edge as usize].corner = Some(corners.len() as u32));
            corners.push(Corner {
                point,
                polygon,
                walls: [out, back].map(DVec2::normalize_or_zero),
            });
        }
    }
}

fn find_islands(surface: &mut Surface) {
    for first in 0..surface.polygons.len() as u32 {
        if surface.polygons[first as usize].island != u32::MAX {
            continue;
        }
        let mut waiting = vec![first];
        while let Some(polygon) = waiting.pop() {
            if surface.polygons[polygon as usize].island == u32::MAX {
                surface.polygons[polygon as usize].island = surface.islands;
                waiting
                    .extend(surface.edges_of(polygon).iter().filter_map(|it| surface.across(it)));
            }
        }
        surface.islands += 1;
    }
}
