//! Makes a shipped game small: the profile that it is built with, and the readers that it gets.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use kineo_assets::Source;
use kineo_assets::formats::readers::{self, Reader};

use super::ASSETS_ZIP;
use super::package::Files;
use crate::cargo::{Game, Package};

pub const WEB_PROFILE: &str = "web-release";
pub const DESKTOP_PROFILE: &str = "ship-release";

/// Crates that go through every Node or body in every step. They and the game are optimised for speed.
const HOT: [&str; 7] =
    ["kineo-stage", "kineo-nav", "kineo-physics", "parry2d", "parry3d", "rapier2d", "rapier3d"];

/// Those that also work in every frame. On the web, where a player waits for each byte, they are
/// optimised for size too, though less than the rest.
const WARM: [&str; 7] =
    ["kineo-audio", "kineo-collide", "kineo-core", "kineo-render", "kineo-ui", "kira", "taffy"];

/// On the desktop, these are optimised for speed as well.
const WARM_ON_THE_DESKTOP: [&str; 4] = ["kineo-assets", "kineo-graph", "wgpu-core", "wgpu-hal"];

/// How the names start of those that only talk to the desktop or read flags. They are as small as can be.
const COLD: [&str; 11] = [
    "accesskit",
    "atspi",
    "clap",
    "gilrs",
    "sctk",
    "smithay",
    "wayland",
    "winit",
    "x11",
    "zbus",
    "zvariant",
];

/// Cargo's flags and variables for one of the two profiles.
#[derive(Default)]
pub struct Trim {
    pub flags: Vec<String>,
    pub variables: Vec<(&'static str, OsString)>,
}

impl Trim {
    /// Any other profile is left as the game's Cargo.toml has it, with every reader.
    pub fn of(
        game: &Game,
        profile: &str,
        files: &Files,
        packages: &[Package],
    ) -> Result<Trim, String> {
        let (warm, rest) = match profile {
            WEB_PROFILE => ("'s'", "opt-level='z'"),
            DESKTOP_PROFILE => ("3", "opt-level='s'"),
            _ => return Ok(Trim::default()),
        };
        let level = |package: &Package| match package.name.as_str() {
            name if name == game.package.name || HOT.contains(&name) => Some("3"),
            name if WARM.contains(&name) => Some(warm),
            _ if profile == WEB_PROFILE => None,
            name if WARM_ON_THE_DESKTOP.contains(&name) => Some(warm),
            name => COLD.iter().any(|start| name.starts_with(start)).then_some("'z'"),
        };
        let own = packages.iter().filter_map(|it| {
            Some(format!("package.'{}@{}'.opt-level={}", it.name, it.version, level(it)?))
        });
        let all = ["inherits='release'", "lto='fat'", "codegen-units=1", rest];
        let flags = all
            .map(String::from)
            .into_iter()
            .chain(own)
            .map(|it| format!("--config=profile.{profile}.{it}"));

        let mut needed = 0;
        for (name, content) in files.iter().filter(|file| file.0.starts_with("assets/")) {
            needed |= readers::needed_by(name, &content.read()?);
        }
        if files.contains_key(ASSETS_ZIP) {
            let zip = Source::open(&game.package.folder().join(ASSETS_ZIP))?;
            for name in zip.names() {
                let bytes = zip.file(&name).map_err(|it| format!("{ASSETS_ZIP}: {name}: {it}"))?;
                needed |= readers::needed_by(&name, &bytes);
            }
        }
        // `Asset::shader` and `Asset::mesh` take theirs from the game's code, or from an add-on's.
        let users = users_of_kineo(with_dependencies(&game.package, packages));
        for (text, reader) in [("::shader", Reader::Shader), ("::mesh", Reader::Simplifier)] {
            if users.iter().any(|it| !it.is_in_its_folder() || may_mention(it.folder(), text)) {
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

/// Those of the packages that depend on kineo, however indirectly.
fn users_of_kineo(mut left: Vec<&Package>) -> Vec<&Package> {
    let mut found = Vec::from_iter(left.extract_if(.., |it| it.depends_on("kineo")));
    let mut done = 0;
    while let Some(&used) = found.get(done) {
        found.extend(left.extract_if(.., |it| it.depends_on(&used.name)));
        done += 1;
    }
    found
}

/// Whether any Rust file in or under a folder has this text, or may take in code from elsewhere.
fn may_mention(folder: &Path, text: &str) -> bool {
    fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| {
        let path = entry.path();
        if path.is_dir() {
            let is_built = path.join("CACHEDIR.TAG").exists();
            return !is_built && (path.is_symlink() || may_mention(&path, text));
        }
        let has =
            |source: String| [text, "include!(", "#[path"].iter().any(|it| source.contains(it));
        path.extension().is_some_and(|it| it == "rs") && fs::read_to_string(path).is_ok_and(has)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn source_that_takes_in_other_source_may_mention_anything() {
        let folder = tempfile::tempdir().unwrap();
        for (source, may) in [
            ("Asset::image(..); include_str!(..)", false),
            ("Asset::shader(..)", true),
            ("include!(concat!(env!(..)));", true),
            ("#[path = ..] mod art;", true),
        ] {
            std::fs::write(folder.path().join("lib.rs"), source).unwrap();
            assert_eq!(super::may_mention(folder.path(), "::shader"), may, "{source}");
        }
    }
}
