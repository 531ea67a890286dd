//! How a TileMap is lit and sampled, and who sees it. Each setting is as a Sprite's.

use serde::{Deserialize, Serialize};

use super::TileMap;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Surface {
    unlit: bool,
    smooth: Option<bool>,
    light_layers: u32,
    camera_layers: u32,
}

impl Default for Surface {
    fn default() -> Self {
        Surface { unlit: false, smooth: None, light_layers: 1, camera_layers: 1 }
    }
}

impl TileMap {
    /// Whether it shows its own colours whatever the lights. Default: false.
    pub fn with_unlit(self, unlit: bool) -> Self {
        self.with_layout(|layout| layout.surface.unlit = unlit)
    }

    /// Whether texels are blended when it is scaled. Default: as the camera has it.
    pub fn with_smooth(self, smooth: bool) -> Self {
        self.with_layout(|layout| layout.surface.smooth = Some(smooth))
    }

    /// A 2D light reaches it if this shares a bit with that light's mask. Default: 1.
    pub fn with_light_layers(self, layers: u32) -> Self {
        self.with_layout(|layout| layout.surface.light_layers = layers)
    }

    /// A camera sees it if this shares a bit with that camera's mask. Default: 1.
    pub fn with_camera_layers(self, layers: u32) -> Self {
        self.with_layout(|layout| layout.surface.camera_layers = layers)
    }

    /// Whether lights leave it alone.
    pub fn unlit(&self) -> bool {
        self.layout.surface.unlit
    }

    /// Whether texels are blended, if that was set.
    pub fn smooth(&self) -> Option<bool> {
        self.layout.surface.smooth
    }

    /// The layers of the 2D lights that reach it.
    pub fn light_layers(&self) -> u32 {
        self.layout.surface.light_layers
    }

    /// The layers of the cameras that see it.
    pub fn camera_layers(&self) -> u32 {
        self.layout.surface.camera_layers
    }
}
