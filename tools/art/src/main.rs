//! Makes the art in this repository: `cargo run --bin kineo-art` writes every file again, and
//! with an argument only those whose paths hold it.
//!
//! The files are committed, and come out the same on every machine. `shape`, `raster`, `pixels`,
//! `noise` and `synth` are the tools, `gltf` and `aseprite` pack their work, and each folder of
//! recipes has a `FILES` list.

mod aseprite;
mod caverns;
mod derby;
mod examples;
mod gltf;
mod icons;
mod islands;
mod noise;
mod outpost;
mod pixels;
mod pong;
mod raster;
mod shape;
mod synth;
mod village;
mod warren;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

/// A file's name in its assets folder, and what makes its contents.
type Recipe = (&'static str, fn() -> Vec<u8>);

/// Each assets folder, from the repository's root, with its files.
const FOLDERS: &[(&str, &[Recipe])] = &[
    ("examples/assets", examples::FILES),
    ("games/caverns/assets", caverns::FILES),
    ("games/derby/assets", derby::FILES),
    ("games/islands/assets", islands::FILES),
    ("games/outpost/assets", outpost::FILES),
    ("games/pong/assets", pong::FILES),
    ("games/village/assets", village::FILES),
    ("games/warren/assets", warren::FILES),
];

fn files(part: &str) -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    FOLDERS.iter().flat_map(move |(folder, recipes)| {
        let chosen = recipes.iter().filter(move |it| format!("{folder}/{}", it.0).contains(part));
        let folder = root.join(folder);
        chosen.map(move |(name, make)| (folder.join(name), make()))
    })
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, bytes)
}

fn main() -> ExitCode {
    for (path, bytes) in files(&std::env::args().nth(1).unwrap_or_default()) {
        if let Err(error) = write(&path, &bytes) {
            eprintln!("error: {}: cannot be written: {error}", path.display());
            return ExitCode::FAILURE;
        }
        println!("{:>8} bytes  {}", bytes.len(), path.display());
    }
    ExitCode::SUCCESS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_files_are_what_the_generator_makes() {
        for (path, bytes) in files("") {
            let same = fs::read(&path).is_ok_and(|committed| committed == bytes);
            assert!(same, "{} is stale; run `cargo run --bin kineo-art`", path.display());
        }
    }
}
