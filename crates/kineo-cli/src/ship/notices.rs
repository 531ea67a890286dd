//! Gathers the licences of all that is built into a game.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};

use super::contents::is_paper;
use crate::cargo::Package;

/// How the names of such files start, in any letter case.
const PAPERS: [&str; 7] =
    ["license", "licence", "unlicense", "copying", "copyright", "notice", "credits"];

/// The licences and credits in a folder, and in those down to `depth` below it, where C code that
/// a crate carries has its own.
fn papers(folder: &Path, depth: u8) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if path.is_dir() {
            if depth > 0
                && !name.starts_with(['.'])
                && !["target", "tests", "examples"].contains(&&*name)
            {
                found.extend(papers(&path, depth - 1));
            }
        } else if PAPERS.iter().any(|start| name.starts_with(start)) && !name.ends_with(".rs") {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// A crate of a workspace often leaves its licence to the workspace's root.
fn papers_of(package: &Package) -> Vec<PathBuf> {
    let above = package.folder().ancestors().skip(1).filter(|it| it.join("Cargo.toml").is_file());
    let places = [papers(package.folder(), 2)].into_iter().chain(above.map(|it| papers(it, 0)));
    // What a published crate holds is public, but a folder on this machine may have anything.
    let is_public = |path: &PathBuf| {
        package.source.is_some()
            || path.file_name().is_some_and(|it| is_paper(&it.to_string_lossy()))
    };
    let mut places = places.map(|papers| Vec::from_iter(papers.into_iter().filter(is_public)));
    places.find(|papers| !papers.is_empty()).unwrap_or_default()
}

/// The terms of the built-in font, which only the font's own file has.
fn font_terms() -> String {
    let Ok(font) = FontRef::new(dejavu::sans::regular()) else { return String::new() };
    let text = |id| font.localized_strings(id).english_or_first().map(|text| text.to_string());
    [StringId::COPYRIGHT_NOTICE, StringId::LICENSE_DESCRIPTION]
        .into_iter()
        .filter_map(text)
        .collect::<Vec<_>>()
        .join("\n")
}

/// The notices of the packages that are built into a game. A text that several have stands once.
pub fn write(game: &Package, packages: &[Package]) -> Result<String, String> {
    let mut packages = Vec::from_iter(packages.iter().filter(|package| package.id != game.id));
    packages.sort_by(|a, b| (&a.name, &a.version).cmp(&(&b.name, &b.version)));

    let mut text =
        format!("{} is built with the software below. Its licences follow.\n\n", game.name);
    let mut terms = BTreeMap::from([(font_terms(), vec!["the font DejaVu Sans".to_owned()])]);
    for package in &packages {
        let name = format!("{} {}", package.name, package.version);
        let _ = writeln!(
            text,
            "{name}: {}",
            package.license.as_deref().unwrap_or("see its licence below")
        );
        for line in package.repository.iter().chain(&package.authors) {
            let _ = writeln!(text, "    {line}");
        }
        for paper in papers_of(package) {
            let bytes =
                fs::read(&paper).map_err(|error| format!("{}: {error}", paper.display()))?;
            let paper = String::from_utf8_lossy(&bytes).replace('\r', "");
            terms.entry(paper.trim().into()).or_default().push(name.clone());
        }
    }
    let mut terms: Vec<_> = terms.into_iter().collect();
    terms.sort_by(|a, b| a.1.cmp(&b.1));
    for (paper, users) in terms {
        let _ = write!(text, "\n{}\nFor {}\n\n{paper}\n", "=".repeat(80), users.join(", "));
    }
    Ok(text)
}
