//! The test that a view puts each part to.

use glam::Vec3;
use kineo_core::{Pass, Pose};

use crate::cull::volume::Volume;
use crate::views::lens::Lens;

/// The tangent of half the field of view that distances are scaled to: 60°.
const PLAIN_SLOPE: f32 = 0.577_350_3;

/// What decides whether a view sees a part, and how finely.
#[derive(Clone, Copy)]
pub struct ViewTest {
    pub volume: Volume,
    /// 0 for a view that draws nothing.
    pub layers: u32,
    pub pass: Pass,
    pub viewer: Viewer,
    /// Whether to note which parts it sees, and not only their records.
    pub traces: bool,
}

impl ViewTest {
    /// Whether it looks for what casts a shadow.
    #[inline]
    pub fn casts(&self) -> bool {
        self.pass != Pass::Color
    }

    /// The same test, in the local space of `pose`.
    pub fn local_to(&self, pose: Pose) -> ViewTest {
        let back = pose.rot.conjugate();
        let viewer = Viewer {
            eye: back * (self.viewer.eye - pose.pos),
            forward: back * self.viewer.forward,
            ..self.viewer
        };
        ViewTest { volume: self.volume.local_to(pose), viewer, ..*self }
    }
}

/// What depths and levels of detail are measured from.
#[derive(Clone, Copy)]
pub struct Viewer {
    eye: Vec3,
    forward: Vec3,
    orthographic: bool,
    /// How much wider than 60° it sees.
    spread: f32,
    /// The error that a level may have for each unit of [`Viewer::distance`].
    pub tolerance: f32,
}

impl Viewer {
    /// Of a picture that is `height` pixels tall, and may be off by `tolerance` of them.
    pub fn new(lens: &Lens, height: u32, tolerance: f32) -> Viewer {
        Viewer {
            eye: lens.pose.pos,
            forward: -lens.pose.front(),
            orthographic: lens.orthographic,
            spread: lens.half.y / PLAIN_SLOPE,
            tolerance: tolerance * 2.0 * PLAIN_SLOPE / height as f32,
        }
    }

    /// How far in front of the eye a point is.
    #[inline]
    pub fn depth(&self, point: Vec3) -> f32 {
        self.forward.dot(point - self.eye)
    }

    /// The distance at which a 60° camera would see the near side of a sphere as large as this
    /// does.
    #[inline]
    pub fn distance(&self, center: Vec3, radius: f32) -> f32 {
        if self.orthographic {
            self.spread
        } else {
            (center.distance_squared(self.eye).sqrt() - radius).max(0.0) * self.spread
        }
    }
}
