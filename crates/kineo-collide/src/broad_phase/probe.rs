//! The part of space that a question is about.

use std::cell::Cell;

use glam::{DVec3, Vec3, Vec3Swizzles};
use kineo_core::Bounds;
use parry3d::partitioning::Bvh;

use crate::broad_phase::boxes::Boxes;
use crate::shapes::placement::Place;

/// A box along the axes, swept along a line.
#[derive(Clone, Copy)]
pub struct Probe<'a> {
    pub center: DVec3,
    pub half: DVec3,
    /// Its direction, and how far it goes. A search shortens that as it finds nearer hits.
    pub sweep: Option<(DVec3, &'a Cell<f64>)>,
}

impl<'a> Probe<'a> {
    /// One that stays where it is.
    pub fn still((min, max): (DVec3, DVec3)) -> Probe<'static> {
        Probe { center: (min + max) * 0.5, half: (max - min) * 0.5, sweep: None }
    }

    pub fn swept(self, dir: DVec3, length: &Cell<f64>) -> Probe<'_> {
        Probe { center: self.center, half: self.half, sweep: Some((dir, length)) }
    }

    pub fn grown(self, by: f64) -> Probe<'a> {
        Probe { half: self.half + by, ..self }
    }

    /// One around it in the space of `place`, with room for rounding to 32 bits.
    #[inline]
    pub fn local_to(self, place: &Place) -> Probe<'a> {
        if *place == Place::ORIGIN {
            return self.grown((self.center.abs() + self.half).max_element() * 1e-6);
        }
        let back = place.inverse();
        let center = back.point(self.center);
        Probe {
            center,
            half: back.half(self.half) + (center.abs() + self.half).max_element() * 1e-6,
            sweep: self.sweep.map(|(dir, length)| (back.rot * dir, length)),
        }
    }

    /// The box around the stretch of its way between two distances.
    pub fn stretch(&self, from: f64, to: f64) -> (DVec3, DVec3) {
        let dir = self.sweep.map_or(DVec3::ZERO, |(dir, _)| dir);
        let (first, last) = (self.center + dir * from, self.center + dir * to);
        (first.min(last) - self.half, first.max(last) + self.half)
    }

    pub fn length(&self) -> f64 {
        self.sweep.map_or(0.0, |(_, length)| length.get())
    }

    /// Lists at least those leaves that it touches.
    pub fn search(&self, tree: &Bvh, near: &mut Vec<u32>) {
        if self.sweep.is_some() {
            return near.extend(tree.leaves(|node| self.touches(node.mins(), node.maxs())));
        }
        let Bounds { min, max } = rounded_out(self.center - self.half, self.center + self.half);
        near.extend(tree.leaves(|node| (node.mins().cmple(max) & node.maxs().cmpge(min)).all()));
    }

    /// Lists the places of at least those boxes that it touches.
    pub fn sift(&self, boxes: &Boxes, near: &mut Vec<u32>) {
        let (min, max) = self.stretch(0.0, self.length());
        let way = rounded_out(min, max);
        let Some((dir, _)) = self.sweep else {
            return boxes.keep_within(way, near, |_| Vec3::ZERO);
        };
        // A line misses a box if, seen along some axis, it passes further from the box's middle than
        // the box reaches. Both lengths are doubled here, and widened for rounding.
        let (dir, from, size) =
            (dir.as_vec3(), self.center.as_vec3() * 2.0, self.half.as_vec3() * 2.0);
        boxes.keep_within(way, near, |it| {
            let middle = it.min + it.max - from;
            let size = (it.max - it.min + size) * 1.000_01 + middle.abs() * 1e-5;
            let reach = size.yzx() * dir.abs().zxy() + size.zxy() * dir.abs().yzx();
            middle.cross(dir).abs() - reach
        });
    }

    /// The distances between which it touches a box, if it does.
    #[inline]
    pub fn span(&self, min: DVec3, max: DVec3) -> Option<(f64, f64)> {
        let (low, high) = (min - self.half - self.center, max + self.half - self.center);
        let (dir, length) = self.sweep.map_or((DVec3::ZERO, 0.0), |(dir, it)| (dir, it.get()));
        let (mut enter, mut leave) = (0.0, length);
        for (low, high, dir) in
            [(low.x, high.x, dir.x), (low.y, high.y, dir.y), (low.z, high.z, dir.z)]
        {
            if dir == 0.0 {
                if low > 0.0 || high < 0.0 {
                    return None;
                }
                continue;
            }
            let (near, far) = if dir > 0.0 { (low, high) } else { (high, low) };
            (enter, leave) = ((near / dir).max(enter), (far / dir).min(leave));
        }
        (enter <= leave).then_some((enter, leave))
    }

    #[inline]
    pub fn touches(&self, min: Vec3, max: Vec3) -> bool {
        let (min, max) = (min.as_dvec3(), max.as_dvec3());
        if self.sweep.is_some() {
            return self.span(min, max).is_some();
        }
        let (low, high) = (min - self.half - self.center, max + self.half - self.center);
        !(low.cmpgt(DVec3::ZERO) | high.cmplt(DVec3::ZERO)).any()
    }
}

/// A box in 32 bits that holds one in 64.
#[inline(always)]
pub fn rounded_out(min: DVec3, max: DVec3) -> Bounds {
    let room = (min.abs() + max.abs()) * 2e-7;
    Bounds { min: (min - room).as_vec3(), max: (max + room).as_vec3() }
}
