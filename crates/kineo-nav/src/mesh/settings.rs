//! The walker that a mesh is baked for.

use kineo_core::Bounds;
use serde::{Deserialize, Serialize};

/// The walker that `NavMesh::bake` finds ground for, and what it looks at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NavSettings {
    pub(crate) radius: f32,
    pub(crate) height: f32,
    pub(crate) step_height: Option<f32>,
    pub(crate) max_slope: f32,
    pub(crate) cell_size: Option<f32>,
    pub(crate) mask: u32,
    pub(crate) bounds: Option<Bounds>,
}

impl Default for NavSettings {
    fn default() -> Self {
        NavSettings {
            radius: 0.4,
            height: 1.8,
            step_height: None,
            max_slope: 45_f32.to_radians(),
            cell_size: None,
            mask: u32::MAX,
            bounds: None,
        }
    }
}

impl NavSettings {
    /// How far the walker's middle stays from walls and ledges. Default: 0.4.
    pub fn with_radius(self, radius: f32) -> Self {
        NavSettings { radius, ..self }
    }

    /// The room that it needs overhead. Default: 1.8.
    pub fn with_height(self, height: f32) -> Self {
        NavSettings { height, ..self }
    }

    /// The highest step that it takes. Default: a fifth of its height, as for a Character.
    pub fn with_step_height(self, height: f32) -> Self {
        NavSettings { step_height: Some(height), ..self }
    }

    /// The steepest slope that it walks on, in radians, up to 85°. Default: 45°.
    pub fn with_max_slope(self, radians: f32) -> Self {
        NavSettings { max_slope: radians, ..self }
    }

    /// The width of the columns that the level is cut into. Half the size finds narrower doors, and
    /// takes four times as long. Default: a third of the radius, and at least a twentieth of the height.
    pub fn with_cell_size(self, size: f32) -> Self {
        NavSettings { cell_size: Some(size), ..self }
    }

    /// The layers whose Colliders count, a bit each. Default: all.
    pub fn with_mask(self, mask: u32) -> Self {
        NavSettings { mask, ..self }
    }

    /// Bakes only what is within a box. Default: all.
    pub fn with_bounds(self, bounds: Bounds) -> Self {
        NavSettings { bounds: Some(bounds), ..self }
    }
}
