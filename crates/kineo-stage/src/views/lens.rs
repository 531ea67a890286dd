//! Projections, and the regions that they see.

use glam::{Mat4, Vec2, Vec3, Vec4, vec3, vec4};
use kineo_core::math::bounds::corners;
use kineo_core::{Bounds, Pose};

use crate::cull::volume::Volume;

/// A projection, placed in the world. It looks along its −z.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lens {
    /// Where it is.
    pub pose: Pose,
    /// Half the width and height of its picture: at a distance of 1, unless it is orthographic.
    pub half: Vec2,
    /// Whether its rays are parallel.
    pub orthographic: bool,
    /// The distance of its near plane.
    pub near: f32,
    /// The distance of its far plane, which only a perspective Lens may have at infinity.
    pub far: f32,
}

impl Lens {
    /// From its own space to clip space. Depth is 1 at the near plane and 0 at the far one, which
    /// spreads a float's precision evenly over the distance.
    pub fn projection(&self) -> Mat4 {
        let (x, y) = (Vec4::X / self.half.x, Vec4::Y / self.half.y);
        let span = self.far - self.near;
        if self.orthographic {
            return Mat4::from_cols(x, y, Vec4::Z / span, vec4(0.0, 0.0, self.far / span, 1.0));
        }
        let tilt = self.near / span;
        Mat4::from_cols(x, y, vec4(0.0, 0.0, tilt, -1.0), Vec4::Z * self.near * (1.0 + tilt))
    }

    /// From an offset from the eye, in the world's axes, to clip space. Taking the eye away first
    /// keeps the precision far from the origin.
    pub fn clip_from_offset(&self) -> Mat4 {
        self.projection() * Mat4::from_quat(self.pose.rot.conjugate())
    }

    pub(crate) fn volume(&self) -> Volume {
        let side = |inward: Vec3, half: f32| match self.orthographic {
            true => inward.extend(half),
            false => (inward + vec3(0.0, 0.0, -half)).normalize().extend(0.0),
        };
        let far = if self.far.is_finite() { Vec3::Z.extend(self.far) } else { Volume::OPEN };
        let (x, y) = (self.half.x, self.half.y);
        let near = Vec3::NEG_Z.extend(-self.near);
        let planes = [
            side(Vec3::X, x),
            side(Vec3::NEG_X, x),
            side(Vec3::Y, y),
            side(Vec3::NEG_Y, y),
            near,
            far,
        ];
        Volume { planes }.placed(self.pose)
    }

    /// The world corners of what it sees between two depths, in the order of [`corners`].
    pub(crate) fn corners(&self, from: f32, to: f32) -> [Vec3; 8] {
        corners(Bounds { min: vec3(-1.0, -1.0, from), max: vec3(1.0, 1.0, to) }).map(|corner| {
            let across =
                corner.truncate() * self.half * if self.orthographic { 1.0 } else { corner.z };
            self.pose.pos + self.pose.rot * across.extend(-corner.z)
        })
    }
}

/// The distance from `eye` to the furthest corner of `content`, kept to what a float can square.
pub fn reach_from(eye: Vec3, content: Option<Bounds>) -> f32 {
    content.map_or(0.0, |bounds| {
        (bounds.min - eye).abs().max((bounds.max - eye).abs()).length().min(1e15)
    })
}
