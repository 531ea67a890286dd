//! What a Scene trades between the picture and the time that it takes.

use serde::{Deserialize, Serialize};

/// One way of drawing what a view sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Pass {
    /// A camera's lit picture.
    Color,
    /// The shadows of the Sun, of Spots, and of Points on a cube.
    Depth,
    /// The shadows of Points in two hemispheres; see `Light::with_paraboloid`.
    DepthParaboloid,
    /// The Scene's lines, and what its `debug` asks for.
    Debug,
}

/// Settings for shadows, resolution, anti-aliasing, levels of detail and culling.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Quality {
    shadow_distance: Option<f32>,
    shadow_map_size: Option<u32>,
    detail_tolerance: f32,
    pixel_size: u32,
    frustum_culling: bool,
    occlusion: bool,
    #[serde(skip_serializing_if = "crate::serial::is_default")]
    fxaa: bool,
    /// A bit for each Pass that is left out.
    skipped: u32,
}

impl Default for Quality {
    fn default() -> Self {
        Quality {
            shadow_distance: None,
            shadow_map_size: None,
            detail_tolerance: 0.5,
            pixel_size: 1,
            frustum_culling: true,
            occlusion: false,
            fxaa: false,
            skipped: 0,
        }
    }
}

impl Quality {
    /// Shadows fade out at this distance from the camera, and are sharper and cheaper for it.
    /// Default: they reach every Draw.
    pub fn with_shadow_distance(self, distance: f32) -> Self {
        Quality { shadow_distance: Some(distance), ..self }
    }

    /// The side of the Sun's shadow maps, from 256 to 8,192. Those of Points and Spots are a
    /// quarter as wide. Default: the Launch's.
    pub fn with_shadow_map_size(self, size: u32) -> Self {
        Quality { shadow_map_size: Some(size), ..self }
    }

    /// How many pixels a generated level of detail may be off by; 0 always draws the whole mesh.
    /// Default: 0.5.
    pub fn with_detail_tolerance(self, pixels: f32) -> Self {
        Quality { detail_tolerance: pixels, ..self }
    }

    /// Draws the world in blocks of this many pixels a side, so 2 leaves a quarter of the pixels
    /// to light. The UI stays sharp. 0 counts as 1. Default: 1.
    pub fn with_pixel_size(self, pixels: u32) -> Self {
        Quality { pixel_size: pixels, ..self }
    }

    /// Whether what is outside a view is skipped. The picture is the same either way; turn it off
    /// to check a Custom node's bounds. Default: true.
    pub fn with_frustum_culling(self, frustum_culling: bool) -> Self {
        Quality { frustum_culling, ..self }
    }

    /// Whether what is hidden behind other things is skipped. The picture is the same either
    /// way; it pays where most is hidden, as in streets and rooms. Default: false.
    pub fn with_occlusion(self, occlusion: bool) -> Self {
        Quality { occlusion, ..self }
    }

    /// Whether the edges of the 3D picture are smoothed after it is drawn, by FXAA. That costs far
    /// less than MSAA, and softens textures a little. Default: false.
    pub fn with_fxaa(self, fxaa: bool) -> Self {
        Quality { fxaa, ..self }
    }

    /// Whether a pass is tested and drawn. Default: all are.
    pub fn with_pass(self, pass: Pass, on: bool) -> Self {
        let bit = 1 << pass as u32;
        Quality { skipped: if on { self.skipped & !bit } else { self.skipped | bit }, ..self }
    }

    /// The distance at which shadows end, if set.
    pub fn shadow_distance(&self) -> Option<f32> {
        self.shadow_distance
    }

    /// The side of the Sun's shadow maps, if set.
    pub fn shadow_map_size(&self) -> Option<u32> {
        self.shadow_map_size
    }

    /// How many pixels a generated level of detail may be off by.
    pub fn detail_tolerance(&self) -> f32 {
        self.detail_tolerance
    }

    /// The side of the blocks of pixels that the world is drawn in.
    pub fn pixel_size(&self) -> u32 {
        self.pixel_size.max(1)
    }

    /// Whether what is outside a view is skipped.
    pub fn frustum_culling(&self) -> bool {
        self.frustum_culling
    }

    /// Whether what is hidden is skipped.
    pub fn occlusion(&self) -> bool {
        self.occlusion
    }

    /// Whether edges are smoothed by FXAA.
    pub fn fxaa(&self) -> bool {
        self.fxaa
    }

    /// Whether a pass is tested and drawn.
    pub fn pass(&self, pass: Pass) -> bool {
        self.skipped & 1 << pass as u32 == 0
    }
}
