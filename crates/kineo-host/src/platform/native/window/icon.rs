//! The window's icon.

use kineo_assets::{Source, icon};
use kineo_core::Warnings;
use winit::window::Icon;

/// As large as a desktop shows it, and small enough for one request to an X server.
const SIDE: u32 = 128;

pub fn of(assets: &Source, warnings: &mut Warnings) -> Option<Icon> {
    let found = icon::Icon::of(assets).map_err(|fault| warnings.warn("icon-failed", 0, || fault));
    Icon::from_rgba(found.ok()??.square(SIDE).into_raw(), SIDE, SIDE).ok()
}
