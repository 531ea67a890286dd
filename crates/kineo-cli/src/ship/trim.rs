//! Makes a game's WebAssembly small, since a player waits for each byte.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use kineo_assets::formats::readers::{self, Reader};

use super::package::Files;
use crate::cargo::{Game, Package};

pub const PROFILE: &str = "web-release";

/// Crates that go through every Node or body in every step. They and the game are optimised for speed.
const HOT: [&str; 7] =
    ["kineo-stage", "kineo-nav", "kineo-physics", "parry2d", "parry3d", "rapier2d", "rapier3d"];

/// Those that also work in every frame. All the rest is as small as it can be.
const WARM: [&str; 7] =
    ["kineo-audio", "kineo-collide", "kineo-core", "kineo-render", "kineo-ui", "kira", "taffy"];

/// Cargo's flags and variables for [`PROFILE`].
#[derive(Default)]
pub struct Trim {
    pub flags: Vec<String>,
    pub variables: Vec<(&'static str, OsString)>,
}

impl Trim {
    pub fn of(game: &Game, files: &Files, packages: &[Package]) -> Result<Trim, String> {
        let level = |package: &Package| match package.name.as_str() {
            name if name == game.package.name || HOT.contains(&name) => Some("3"),
            name => WARM.contains(&name).then_some("'s'"),
        };
        let own = packages.iter().filter_map(|it| {
            Some(format!("package.'{}@{}'.opt-level={}", it.name, it.version, level(it)?))
        });
        let all = ["inherits='release'", "lto='fat'", "codegen-units=1", "opt-level='z'"];
        let flags = all
            .map(String::from)
            .into_iter()
            .chain(own)
            .map(|it| format!("--config=profile.{PROFILE}.{it}"));

        let mut needed = 0;
        for (name, content) in files.iter().filter(|file| file.0.starts_with("assets/")) {
            needed |= readers::needed_by(name, &content.read()?);
        }
        // `Asset::shader` and `Asset::mesh` take theirs from the game's code, or from an add-on's.
        let mut users = with_dependencies(&game.package, packages);
        users.retain(|it| it.depends_on("kineo"));
        for (text, reader) in [("::shader", Reader::Shader), ("::mesh", Reader::Simplifier)] {
            if users.iter().any(|it| mentions(it.folder(), text)) {
                needed |= reader as u32;
            }
        }
        Ok(Trim {
            flags: flags.collect(),
            variables: vec![(readers::VARIABLE, needed.to_string().into())],
        })
    }
}

/// A package, and all that have the name of one that it depends on, however indirectly.
fn with_dependencies<'a>(first: &'a Package, packages: &'a [Package]) -> Vec<&'a Package> {
    let (mut found, mut left, mut done) = (vec![first], Vec::from_iter(packages), 0);
    while let Some(&user) = found.get(done) {
        found.extend(left.extract_if(.., |it| user.depends_on(&it.name)));
        done += 1;
    }
    found
}

/// Whether any Rust file in or under a folder has this text.
fn mentions(folder: &Path, text: &str) -> bool {
    fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| {
        let path = entry.path();
        match entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            true => !path.join("CACHEDIR.TAG").exists() && mentions(&path, text),
            false => {
                path.extension().is_some_and(|it| it == "rs")
                    && fs::read_to_string(path).is_ok_and(|it| it.contains(text))
            }
        }
    })
}
