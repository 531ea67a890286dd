//! Paths within a Source: parts joined by `/`, with no `.`, and `..` only at the start.

use kineo_core::AssetErrorKind;

use crate::fault::{Fault, Result};

/// The path that an asset's name stands for.
pub(crate) fn normal(name: &str) -> Result<String> {
    beside("", name)
}

/// The path that `reference` leads to from the folder of the file at `from`.
pub(crate) fn beside(from: &str, reference: &str) -> Result<String> {
    let has_drive =
        matches!(reference.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    if has_drive || reference.starts_with(['/', '\\']) || reference.contains("://") {
        let cause = "an absolute path or URL leads out of the assets folder; use a relative path";
        return Err(Fault::new(AssetErrorKind::OutsideAssets, cause));
    }
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in reference.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

/// Whether a path leads out of its Source.
pub(super) fn leaves(path: &str) -> bool {
    path.split('/').next() == Some("..")
}

/// Whether a file or folder of this name is hidden, or is one that macOS or Windows leaves behind.
pub(super) fn is_hidden(name: &str) -> bool {
    let litter = ["__MACOSX", "Icon\r", "Thumbs.db", "ehthumbs.db", "desktop.ini"];
    name.starts_with('.') || litter.iter().any(|litter| litter.eq_ignore_ascii_case(name))
}

pub(super) fn outside() -> Fault {
    Fault::new(AssetErrorKind::OutsideAssets, "it leads out of the assets folder; move it inside")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_start_from_the_folder_of_their_file() {
        let from = |reference| beside("kit/models/a.gltf", reference).unwrap();
        assert_eq!(from("./b.bin"), "kit/models/b.bin");
        assert_eq!(from("..\\textures\\\\c.png"), "kit/textures/c.png");
        assert_eq!(from("x/../../../../../d.png"), "../../d.png");
    }

    #[test]
    fn absolute_paths_are_refused_on_every_platform() {
        for path in ["/a.png", "\\\\server\\a.png", "C:\\a.png", "c:a.png", "file:///a.png"] {
            assert_eq!(normal(path).unwrap_err().kind, AssetErrorKind::OutsideAssets);
        }
    }
}
