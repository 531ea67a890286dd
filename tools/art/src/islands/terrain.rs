//! One floating island: its outline, the lie of its ground, and its mesh.

use glam::{Vec3, vec3};
use kineo_core::Color;

use super::palette::{Season, mix};
use crate::noise::{curve, ramp, smooth, white};
use crate::shape::{Shape, around};

#[derive(Clone, Copy)]
pub struct Isle {
    /// At the height of its near edge.
    pub middle: Vec3,
    /// The way that the course enters it, in turns as for [`around`].
    pub heading: f32,
    pub radius: f32,
    /// How much higher its far side is.
    pub rise: f32,
    /// The height of its hummocks.
    pub bumps: f32,
    pub seed: f32,
    pub season: Season,
}

impl Isle {
    /// From the middle to the edge, in this direction.
    pub fn reach(&self, turns: f32) -> f32 {
        let wobble = |lobes: f32| smooth(around(turns) * lobes + self.seed * 7.3) - 0.5;
        self.radius * (1.0 + 0.3 * wobble(1.3) + 0.13 * wobble(3.4))
    }

    /// The point of the ground above or below this one.
    pub fn ground(&self, pos: Vec3) -> Vec3 {
        let local = (pos - self.middle).with_y(0.0);
        let slope = ramp(-0.65, 0.65, local.dot(around(self.heading)) / self.radius);
        let hummock = (smooth(local * 0.2 + self.seed) - 0.5) * self.bumps;
        let inland = ramp(0.9, 0.6, local.length() / self.radius);
        pos.with_y(self.middle.y + self.rise * slope + hummock * inland)
    }

    /// The ground this far to the right of the middle and ahead of it, as one enters.
    pub fn at(&self, right: f32, ahead: f32) -> Vec3 {
        self.ground(
            self.middle + around(self.heading - 0.25) * right + around(self.heading) * ahead,
        )
    }

    /// The ground `inset` from the edge.
    pub fn edge(&self, turns: f32, inset: f32) -> Vec3 {
        self.ground(self.middle + around(turns) * (self.reach(turns) - inset))
    }

    /// The grass's colour at a point.
    pub fn green(&self, pos: Vec3) -> Color {
        let patches = smooth(pos.with_y(0.0) * 0.22) * 0.7 + smooth(pos.with_y(9.0) * 0.6) * 0.3;
        mix(self.season.grass(), ramp(0.05, 0.85, patches))
    }

    /// Its mesh, about its middle. `tint` may change the grass's colour at each point.
    pub fn shape(&self, tint: impl Fn(Vec3, Color) -> Color) -> Shape {
        let hem = Color::hex(self.season.grass()[0]) * 0.62;
        let turf = self.turf().smoothed().shaded(|at| {
            let hanging = ramp(0.05, 0.6, self.ground(at).y - at.y);
            tint(at, self.green(at)).lerp(hem, hanging)
        });
        (turf + self.cliff()).moved(-self.middle)
    }

    fn ring(&self, sides: u32, point: impl Fn(u32, f32) -> Vec3) -> Vec<Vec3> {
        (0..sides).map(|side| point(side, side as f32 / sides as f32)).collect()
    }

    /// The top, which hangs over the edge in scallops.
    fn turf(&self) -> Shape {
        let sides = (self.radius * 1.1 + 8.0) as u32 * 3;
        let rim = |inset: f32, drop: f32, scallop: f32| {
            self.ring(sides, |side, turns| {
                let lobe = white(vec3((side / 3) as f32, self.seed, 0.0)) + 0.4;
                let hang = if side % 3 == 0 { 0.0 } else { scallop * lobe };
                self.edge(turns, inset) - Vec3::Y * (drop + hang)
            })
        };
        let mut rings = vec![
            rim(0.55, 0.3, 0.0),
            rim(-0.14, 0.32, 0.3),
            rim(-0.2, 0.16, 0.03),
            rim(-0.04, 0.03, 0.0),
        ];
        let bands = (self.radius / 1.15) as u32;
        rings.extend((0..=bands).rev().map(|band| {
            self.ring(sides, |_, turns| {
                let share = band as f32 / bands as f32;
                self.ground(self.middle + around(turns) * (self.reach(turns) - 0.25) * share)
            })
        }));
        Shape::loft(&rings)
    }

    /// The rock below: ledges that narrow to a point, with lesser points about it.
    fn cliff(&self) -> Shape {
        let (sides, depth) = ((self.radius * 1.7 + 7.0) as u32, self.radius * 1.2 + 0.9);
        // Shares of the reach and of the depth.
        let ledges = [(0.0, 1.0), (0.2, 0.86), (0.36, 0.62), (0.56, 0.55), (0.68, 0.33)];
        let ledges = ledges.into_iter().chain([(0.86, 0.28), (0.96, 0.13), (0.99, 0.0)]);
        let kept =
            ledges.enumerate().filter(|(at, _)| self.radius > 4.0 || ![1, 3, 5].contains(at));
        let rings = kept.map(|(_, (width, down))| {
            self.ring(sides, |side, turns| {
                let shake = |by: f32| white(vec3(side as f32, by, self.seed)) - 0.5;
                let wild = if width == 0.0 { 0.0 } else { ramp(0.0, 0.2, down) };
                let width = width * (1.0 + wild * (0.2 * shake(-1.0) + 0.08 * shake(down)));
                let pos = self.middle + around(turns) * (self.reach(turns) - 0.1) * width;
                let top = self.middle.y + (self.ground(pos).y - self.middle.y) * (1.0 - down);
                pos.with_y(top - 0.22 - depth * (down + wild * 0.09 * shake(down + 2.0)))
            })
        });
        let body = Shape::loft(&rings.collect::<Vec<_>>());
        let points = (0..(self.radius / 2.2) as u32).map(|at| {
            let random = |by: f32| white(vec3(at as f32, self.seed, by));
            let (width, length) = (self.radius * 0.26, depth * (0.4 + 0.25 * random(0.0)));
            let outline = [(0.0, -length), (width * 0.6, -length * 0.6), (width, 0.0)];
            let out = around(at as f32 * 0.382 + self.seed) * self.radius * 0.52;
            let spike = Shape::lathe(&outline, 6).moved(self.middle + out - Vec3::Y * depth * 0.2);
            spike.roughened(Vec3::splat(width * 0.14))
        });
        (body + points.sum()).shaded_by_facet(|at, facet| {
            let down = (self.middle.y - at.y) / depth;
            let warm = mix([0xc4855a, 0xe2aa74], white(facet));
            let deep = curve(&[(0.1, 0.0), (0.55, 0.6), (1.0, 1.0)], down);
            warm.lerp(Color::hex(0x8c78b4), deep)
        })
    }
}
