//! Makes an executable one that Windows shows as a game: with its icon, and without a console.
//!
//! It is done after linking, so that a game's source and its `cargo run` stay as they are.

use std::error::Error;

use editpe::Image;
use editpe::constants::IMAGE_SUBSYSTEM_WINDOWS_GUI;
use ico::{IconDir, IconDirEntry, IconImage, ResourceType};
use kineo_assets::icon::Icon;

/// The sizes that Explorer and the taskbar ask for.
const SIDES: [u32; 6] = [256, 64, 48, 32, 24, 16];

pub fn finish(executable: &[u8], icon: Option<&Icon>) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut image = Image::parse(executable)?;
    image.set_subsystem(IMAGE_SUBSYSTEM_WINDOWS_GUI);
    if let Some(icon) = icon {
        let (mut sizes, mut file) = (IconDir::new(ResourceType::Icon), Vec::new());
        for side in SIDES {
            let pixels = IconImage::from_rgba_data(side, side, icon.square(side).into_raw());
            sizes.add_entry(IconDirEntry::encode(&pixels)?);
        }
        sizes.write(&mut file)?;
        let mut resources = image.resource_directory().cloned().unwrap_or_default();
        resources.set_main_icon(file)?;
        image.set_resource_directory(resources)?;
    }
    Ok(image.data().into())
}
