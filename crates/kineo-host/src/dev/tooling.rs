//! What the editor shares with the inspector and with a game's window.

pub use super::inspector::context;
pub use super::inspector::painter::Painter;
pub use super::library::GameLibrary;
pub use super::watch::{AssetWatch, news};
pub use crate::input::clipboard::SystemClipboard;
pub use crate::platform::desktop::*;
pub use crate::run::crash::catch;
use kineo_core::game::program::Build;

use kineo_core::{Command, Config};

/// The names in the Loads and Preloads of a game's `init`.
pub fn first_assets(build: &Build, config: &Config) -> Vec<String> {
    let commands = catch(|| Ok((build.entry.init)(config).1)).unwrap_or_default();
    let lists = commands.into_iter().filter_map(|command| match command {
        Command::Load { assets, .. } | Command::Preload { assets, .. } => Some(assets),
        _ => None,
    });
    lists.flatten().map(|asset| asset.name().into()).collect()
}
