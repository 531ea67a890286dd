//! Chooses which of a game's own files players get.

use std::fs;
use std::path::Path;

use glob::{MatchOptions, Pattern};
use kineo_assets::Source;
use serde::Deserialize;

/// The endings of the files that are left out, each with what such a file is.
const ENDINGS: [(&str, &str); 4] = [
    (
        "an art source",
        "afdesign afphoto ai als aup aup3 blend c4d clip cpr flp kra logicx ma max mb mmp mmpz pdn \
         procreate psb psd rpp sai sai2 sbs sketch spp tiled-session xcf zpr ztl",
    ),
    ("a backup", "autosave backup bak old orig rej swo swp tmp"),
    ("a key or a password file", "env gpg jks kdbx key keystore p12 pem pfx ppk"),
    ("a replay, which holds what was typed", "replay"),
];

/// The names of licences and credits, and the words that may follow one, as in `LICENSE-MIT`.
const PAPERS: &str = "copying copyright credit credits licence licences license licenses notice \
    notices unlicense";
const PAPER_WORDS: &str = "agpl apache art assets audio boost bsd bsl by cc clause code font fonts \
    gpl isc lesser lgpl lib llvm mit mpl music nc nd ofl party sa sounds third unicode unlicense v \
    zlib";
const PAPER_ENDINGS: &str = "adoc htm html markdown md pdf rst rtf txt";

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|it| it == word)
}

/// Whether a file of this name is a licence or credits, and not a `license_key.txt`.
pub fn is_paper(name: &str) -> bool {
    let name = name.to_lowercase();
    let stem = name.rsplit_once('.').filter(|it| is_among(it.1, PAPER_ENDINGS)).map(|it| it.0);
    let words = stem.unwrap_or(&name).split(|it: char| !it.is_alphabetic());
    let mut words = words.filter(|word| !word.is_empty());
    !name.starts_with('.')
        && words.next().is_some_and(|first| is_among(first, PAPERS))
        && words.all(|word| is_among(word, PAPER_WORDS))
}

/// Why an asset of this name is no part of the game, if it is not.
fn why_left_out(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    let file = name.rsplit('/').next().unwrap_or(&name);
    // Blender numbers its backups: .blend1, .blend2.
    let ending = file.rsplit_once('.').map_or("", |(_, ending)| ending);
    let ending = if ending.starts_with("blend") { "blend" } else { ending };
    if name.split('/').any(|part| part.starts_with('.') || part == "__macosx") {
        Some("hidden")
    } else if is_among(file, "thumbs.db ehthumbs.db desktop.ini icon\r") {
        Some("a system's own file")
    } else if file.ends_with('~') || file.starts_with('#') && file.ends_with('#') {
        Some("a backup")
    } else if ["ldtk", "ldtkl"].contains(&ending) && name.contains("/backups/") {
        Some("a backup of LDtk's")
    } else {
        ENDINGS.iter().find(|(_, endings)| is_among(ending, endings)).map(|(what, _)| *what)
    }
}

/// `[package.metadata.kineo.ship]`: patterns of paths from the game's folder.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    include: Vec<String>,
    exclude: Vec<String>,
}

/// Decides on each file, and remembers those that it has left out.
pub struct Selection {
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
    /// All of the game's source, to tell which files it loads by name.
    code: String,
    /// Each with the reason.
    pub left_out: Vec<(String, &'static str)>,
}

impl Selection {
    /// For the game in `home`, whose package has this `metadata`.
    pub fn new(home: &Path, metadata: &serde_json::Value) -> Result<Selection, String> {
        let fault = |cause: &dyn std::fmt::Display| {
            format!("{}: package.metadata.kineo.ship: {cause}", home.join("Cargo.toml").display())
        };
        let settings = Option::<Settings>::deserialize(&metadata["kineo"]["ship"]);
        let Settings { include, exclude } = settings.map_err(|it| fault(&it))?.unwrap_or_default();
        let pattern = |text: &String| {
            Pattern::new(text.trim_end_matches('/'))
                .map_err(|error| fault(&format_args!("{text:?}: {}", error.msg)))
        };
        let sources = Source::open(&home.join("src")).map(|src| src.names()).unwrap_or_default();
        let sources = sources.iter().filter(|name| name.ends_with(".rs"));
        Ok(Selection {
            include: include.iter().map(pattern).collect::<Result<_, _>>()?,
            exclude: exclude.iter().map(pattern).collect::<Result<_, _>>()?,
            code: sources
                .filter_map(|it| fs::read_to_string(home.join("src").join(it)).ok())
                .collect(),
            left_out: Vec::new(),
        })
    }

    /// Whether to ship the asset at this path from the game's folder, which starts with `assets/`.
    pub fn takes_asset(&mut self, path: &str) -> bool {
        let name = path.strip_prefix("assets/").unwrap_or(path);
        let why = why_left_out(name).filter(|_| !self.code.contains(&format!("\"{name}\"")));
        self.takes(path, why)
    }

    fn takes(&mut self, path: &str, unless: Option<&'static str>) -> bool {
        let why = match matches(&self.exclude, path) {
            true => Some("excluded by Cargo.toml"),
            false => unless.filter(|_| !matches(&self.include, path)),
        };
        self.left_out.extend(why.map(|why| (path.to_owned(), why)));
        why.is_none()
    }

    /// The paths to ship of the folder `assets`, and of the files beside Cargo.toml.
    pub fn files(&mut self, home: &Path) -> Result<Vec<String>, String> {
        let mut paths = Vec::new();
        if home.join("assets").is_dir() {
            let listed = Source::open(&home.join("assets"))?.names();
            paths.extend(listed.iter().map(|name| format!("assets/{name}")));
            let mut unlisted = Vec::new();
            find_unlisted(home, "assets", &paths, &mut unlisted);
            paths.retain(|path| self.takes_asset(path));
            for path in unlisted {
                let stays_inside = !home.join(&path).is_symlink() && home.join(&path).is_file();
                match stays_inside {
                    true => paths.extend(self.takes_asset(&path).then_some(path)),
                    false => self.left_out.push((path, "hidden, or no file that a game can load")),
                }
            }
        }
        for name in entries(home).into_iter().filter(|name| home.join(name).is_file()) {
            let lower = name.to_lowercase();
            let looks_like_paper = PAPERS.split(' ').any(|start| lower.starts_with(start));
            let why = (!is_paper(&name)).then_some("not named as a licence or credits are");
            if (looks_like_paper || matches(&self.include, &name)) && self.takes(&name, why) {
                paths.push(name);
            }
        }
        Ok(paths)
    }
}

/// Whether a pattern fits the path, or a folder that it is in.
fn matches(patterns: &[Pattern], path: &str) -> bool {
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let mut paths = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
    paths.any(|path| patterns.iter().any(|pattern| pattern.matches_with(path, options)))
}

fn entries(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names = Vec::from_iter(entries.map(|it| it.file_name().to_string_lossy().into_owned()));
    names.sort();
    names
}

/// Finds what is in `folder` and not among the sorted paths that a game sees `listed`.
fn find_unlisted(home: &Path, folder: &str, listed: &[String], found: &mut Vec<String>) {
    for name in entries(&home.join(folder)) {
        let (path, inside) = (format!("{folder}/{name}"), format!("{folder}/{name}/"));
        let next = listed.get(listed.partition_point(|it| *it < inside));
        let place = home.join(&path);
        if place.is_dir() && !place.is_symlink() && !name.starts_with('.') {
            find_unlisted(home, &path, listed, found);
        } else if listed.binary_search(&path).is_err()
            && !next.is_some_and(|it| it.starts_with(&inside))
        {
            found.push(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// What is shipped of a game with these files, and what is said to be left out.
    fn shipped(files: &str, settings: serde_json::Value) -> (String, String) {
        let home = tempfile::tempdir().unwrap();
        for name in files.split_whitespace().chain(["src/lib.rs"]) {
            fs::create_dir_all(home.path().join(name).parent().unwrap()).unwrap();
            fs::write(home.path().join(name), r#"Command::load("all", ["doors/red.key"])"#)
                .unwrap();
        }
        let mut selection =
            Selection::new(home.path(), &json!({"kineo": {"ship": settings}})).unwrap();
        let mut paths = selection.files(home.path()).unwrap();
        let mut left_out = Vec::from_iter(selection.left_out.into_iter().map(|(path, _)| path));
        paths.sort();
        left_out.sort();
        (paths.join(" "), left_out.join(" "))
    }

    #[test]
    fn private_files_art_sources_and_litter_are_left_out_and_named() {
        let game = "COPYING.LESSER CREDITS.md LICENSE LICENSE-APACHE-2.0.txt Licence_MIT \
            assets/a/hero.png assets/doors/red.key assets/hero.aseprite assets/items.csv \
            assets/maps.tiled-project";
        let others = "assets/#notes.txt# assets/.DS_Store assets/.git assets/Thumbs.db \
            assets/a/cover.PSD assets/a/hero.png~ assets/hero.blend assets/hero.blend12 \
            assets/land/backups/1/land.ldtk assets/level.tmx.bak \
            assets/steam.pem assets/typed.replay copyright-dispute.pdf \
            credits-payments.csv license.key license_key.txt";
        let files =
            format!("{game} {} notes.txt Cargo.toml", others.replace(".git", ".git/config"));
        assert_eq!(shipped(&files, json!(null)), (game.into(), others.into()));
    }

    #[test]
    fn cargo_toml_can_add_and_take_away() {
        let files = "README.txt .env assets/a.key assets/b.png assets/raw/c.png assets/raw/d.key";
        let settings = json!({"include": ["*.txt", "*.key", "*env"], "exclude": ["assets/raw/"]});
        let expected =
            ["README.txt assets/a.key assets/b.png", "assets/raw/c.png assets/raw/d.key"];
        assert_eq!(shipped(files, settings), expected.map(String::from).into());
    }

    #[test]
    fn a_wrong_setting_is_named() {
        for (settings, says) in
            [(json!({"exlude": []}), "exlude"), (json!({"include": ["[a"]}), "[a")]
        {
            let fault = Selection::new(Path::new("."), &json!({"kineo": {"ship": settings}})).err();
            assert!(fault.is_some_and(|it| it.contains("Cargo.toml") && it.contains(says)));
        }
    }
}
