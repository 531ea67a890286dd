//! What a frame is looked at through: the interpolated camera, its projection and its volume.

use std::f32::consts::PI;

use glam::{Mat4, Vec2, Vec3, Vec4, vec3, vec4};
use kineo_core::{Bounds, Camera, Pose, Warnings, camera};

use crate::volume::Volume;
use crate::world::lerp;

/// What decides whether a view sees a part.
#[derive(Clone, Copy)]
pub struct Test {
    pub volume: Volume,
    pub layers: u32,
    eye: Vec3,
    forward: Vec3,
}

impl Test {
    pub fn new(lens: &Lens, layers: u32) -> Test {
        Test { volume: lens.volume(), layers, eye: lens.pose.pos, forward: -lens.pose.front() }
    }

    /// How far in front of the eye a point is.
    #[inline]
    pub fn depth(&self, point: Vec3) -> f32 {
        self.forward.dot(point - self.eye)
    }
}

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
    /// A camera's Lens. `content` gives the box around all that is drawn: an orthographic camera
    /// needs a far plane, and gets one behind everything.
    pub(crate) fn of(
        camera: &Camera,
        aspect: f32,
        content: impl FnOnce() -> Option<Bounds>,
    ) -> Lens {
        let orthographic = camera.orthographic().is_some();
        let far = match camera.far() {
            Some(far) => far,
            None if orthographic => {
                reach_from(camera.eye(), content()).max(camera.near() + 1.0) * 1.01
            }
            None => f32::INFINITY,
        };
        let (pose, half) = (camera::orientation(camera).0, camera::half_extent(camera, aspect));
        Lens { pose, half, orthographic, near: camera.near(), far }
    }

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
}

/// The distance from `eye` to the furthest corner of `content`, kept to what a float can square.
pub fn reach_from(eye: Vec3, content: Option<Bounds>) -> f32 {
    content.map_or(0.0, |bounds| {
        (bounds.min - eye).abs().max((bounds.max - eye).abs()).length().min(1e15)
    })
}

/// The camera at one moment, with all that is unusable in it replaced.
pub fn camera_between(previous: &Camera, current: &Camera, alpha: f32) -> Camera {
    let placed = |camera: &Camera| {
        camera.eye().is_finite() && camera.target().is_finite() && camera.up().is_finite()
    };
    let (from, to) = match (placed(previous), placed(current)) {
        (true, true) if !current.cut() => (previous, current),
        (_, true) => (current, current),
        (true, false) => (previous, previous),
        (false, false) => (&Camera::default(), &Camera::default()),
    };
    let lens = if lens_fault(current).is_some() {
        Camera::default().with_layers(current.layers())
    } else {
        *current
    };
    camera::moved(&lens, lerp(from.eye(), to.eye(), alpha), lerp(from.target(), to.target(), alpha))
        .with_up(lerp(from.up(), to.up(), alpha))
}

fn lens_fault(camera: &Camera) -> Option<&'static str> {
    let positive = |value: f32| value.is_finite() && value > 1e-9;
    match camera.orthographic() {
        Some(height) if !positive(height) => Some("its orthographic height must be above 0"),
        Some(_) if !camera.near().is_finite() => Some("its near plane must be finite"),
        None if !(positive(camera.fov_y()) && camera.fov_y() < PI) => {
            Some("its fov_y must be between 0 and π; it is in radians")
        }
        None if !positive(camera.near()) => Some("its near plane must be above 0"),
        _ if camera.far().is_some_and(|far| !positive(far - camera.near())) => {
            Some("its far plane must be finite and beyond the near one")
        }
        _ => None,
    }
}

/// Warns of all that [`camera_between`] has to replace.
pub fn check_camera(camera: &Camera, warnings: &mut Warnings) {
    if !(camera.eye().is_finite() && camera.target().is_finite() && camera.up().is_finite()) {
        warnings.warn("not-finite", 0, || {
            "the camera's eye, target or up is NaN or infinite, so another is used; look for a division by zero".into()
        });
    } else if camera.eye() == camera.target() {
        warnings.warn("camera-target", 0, || {
            "the camera's target is its eye, so it looks along −z; move them apart".into()
        });
    } else if !camera::orientation(camera).1 {
        warnings.warn("camera-up", 0, || {
            "the camera's up is zero or along its view, so an axis is used; set one with Camera::with_up".into()
        });
    }
    if let Some(fault) = lens_fault(camera) {
        warnings.warn("camera-lens", kineo_core::id::hash_name(fault), || {
            format!("the camera has the default lens instead of its own: {fault}")
        });
    }
}
