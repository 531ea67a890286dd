//! The convex pieces that every shape is made of.

use std::sync::Arc;

use glam::{DMat3, DVec3, Vec3};

/// The form of a [`Convex`] before its axes and its radius are applied.
#[derive(Clone, Debug)]
pub enum Core {
    /// From −1 to 1 along each axis. With axes of length zero it is a rectangle, a line or a point.
    Cube,
    /// The origin, and the ends of the x and y axes.
    Triangle,
    /// From −1 to 1 along y, with a radius of 1.
    Cylinder,
    /// The hull of some points, which in 2D are in order.
    Hull(Arc<[Vec3]>),
}

/// All points within `radius` of a core, in world space.
#[derive(Clone, Debug)]
pub struct Convex {
    pub core: Core,
    pub origin: DVec3,
    pub axes: DMat3,
    pub radius: f64,
    /// Whether it is 2D.
    pub flat: bool,
}

impl Convex {
    pub fn point(origin: DVec3, flat: bool) -> Convex {
        Convex { core: Core::Cube, origin, axes: DMat3::ZERO, radius: 0.0, flat }
    }

    /// Whether its core is a point.
    #[inline]
    pub fn is_ball(&self) -> bool {
        self.axes == DMat3::ZERO
    }

    /// The point of its core that is furthest along `dir`, measured from `origin`.
    #[inline(always)]
    pub fn support(&self, dir: DVec3) -> DVec3 {
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = self.axes;
        let (along_x, along_y, along_z) = (x.dot(dir), y.dot(dir), z.dot(dir));
        let end = |axis: DVec3, along: f64| if along < 0.0 { -axis } else { axis };
        match &self.core {
            Core::Cube => end(x, along_x) + end(y, along_y) + end(z, along_z),
            Core::Triangle if along_x <= 0.0 && along_y <= 0.0 => DVec3::ZERO,
            Core::Triangle if along_x >= along_y => x,
            Core::Triangle => y,
            Core::Cylinder => {
                let across = (along_x * along_x + along_z * along_z).sqrt();
                let rim = if across > 0.0 { (x * along_x + z * along_z) / across } else { x };
                rim + end(y, along_y)
            }
            Core::Hull(points) => {
                let local = DVec3::new(along_x, along_y, along_z);
                let mut best = (f64::NEG_INFINITY, DVec3::ZERO);
                for point in points.iter().map(|point| point.as_dvec3()) {
                    if point.dot(local) > best.0 {
                        best = (point.dot(local), point);
                    }
                }
                self.axes * best.1
            }
        }
    }

    /// The corners of the box around it.
    pub fn bounds(&self) -> (DVec3, DVec3) {
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = self.axes;
        let (min, max) = match self.core {
            Core::Cube => {
                let half = x.abs() + y.abs() + z.abs();
                (-half, half)
            }
            Core::Triangle => (x.min(y).min(DVec3::ZERO), x.max(y).max(DVec3::ZERO)),
            _ => {
                let reach = |sign: f64| DVec3::AXES.map(|it| self.support(it * sign).dot(it));
                (reach(-1.0).into(), reach(1.0).into())
            }
        };
        (self.origin + min - self.radius, self.origin + max + self.radius)
    }

    /// The directions of its core's straight edges, but for those of a hull in 3D.
    pub fn edges(&self) -> Vec<DVec3> {
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = self.axes;
        let edges = match &self.core {
            Core::Cube | Core::Cylinder => vec![x, y, z],
            Core::Triangle => vec![x, y, y - x],
            Core::Hull(points) if self.flat => {
                let ends = points.iter().zip(points.iter().cycle().skip(1));
                ends.map(|(from, to)| self.axes * (to.as_dvec3() - from.as_dvec3())).collect()
            }
            Core::Hull(_) => Vec::new(),
        };
        edges.into_iter().filter_map(DVec3::try_normalize).collect()
    }
}
