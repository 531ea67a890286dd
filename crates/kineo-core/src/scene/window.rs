//! What a Scene asks of the window.

use serde::{Deserialize, Serialize};

/// What the mouse pointer does over the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cursor {
    /// It is seen, and may leave the window.
    #[default]
    Free,
    /// It is hidden and held in the window, for mouse look: read `Input::mouse_motion`.
    Locked,
    /// It is hidden, and may leave the window.
    Hidden,
    /// It is seen, and moves only inside the window, for aiming. On macOS it may leave.
    Confined,
    /// As `Confined`, but hidden, for a game that draws its own crosshair.
    ConfinedHidden,
}

/// Changes to what `launch` asked for, as an options screen makes them. Whatever is left unset
/// has its Launch value.
///
/// The host acts when a value changes, so the player can still resize the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct WindowSettings {
    size: Option<(u32, u32)>,
    fullscreen: Option<bool>,
    vsync: Option<bool>,
    msaa: Option<u32>,
}

impl WindowSettings {
    /// Asks for a size in logical pixels, each side from 1 to 16,384.
    pub fn with_size(self, width: u32, height: u32) -> Self {
        WindowSettings { size: Some((width, height)), ..self }
    }

    /// Asks to fill the screen, or not to.
    pub fn with_fullscreen(self, fullscreen: bool) -> Self {
        WindowSettings { fullscreen: Some(fullscreen), ..self }
    }

    /// Asks for frames to wait for the display, or not to.
    pub fn with_vsync(self, vsync: bool) -> Self {
        WindowSettings { vsync: Some(vsync), ..self }
    }

    /// Asks for 1, 2, 4 or 8 samples per pixel.
    pub fn with_msaa(self, msaa: u32) -> Self {
        WindowSettings { msaa: Some(msaa), ..self }
    }

    /// The size asked for.
    pub fn size(&self) -> Option<(u32, u32)> {
        self.size
    }

    /// Whether filling the screen is asked for.
    pub fn fullscreen(&self) -> Option<bool> {
        self.fullscreen
    }

    /// Whether waiting for the display is asked for.
    pub fn vsync(&self) -> Option<bool> {
        self.vsync
    }

    /// The samples per pixel asked for.
    pub fn msaa(&self) -> Option<u32> {
        self.msaa
    }
}
