//! `kineo ship`: puts a release build and its assets in a folder and a zip.
//!
//! `target` builds the game as `trim` says, `contents` chooses its own files, and `notices` gathers the
//! licences. `web`, `order` and `windows` add what those platforms need, and `package` writes it all.

mod contents;
mod notices;
mod order;
pub mod package;
pub mod target;
mod trim;
pub mod web;
mod windows;

use std::fs::File;
use std::io::{self, Cursor, Write};
use std::path::Path;
use std::process::ExitCode;

use kineo_assets::Source;
use kineo_assets::icon::Icon;
use zip::{ZipArchive, ZipWriter};

use self::contents::Selection;
use self::package::{Content, Files};
use self::target::Target;
use self::trim::Trim;
use crate::cargo::{Game, all_packages};

const NOTICES: &str = "THIRD-PARTY-NOTICES.txt";
const ASSETS_ZIP: &str = "assets.zip";

#[derive(clap::Args)]
pub struct Arguments {
    /// The platform to build for
    #[arg(long, value_enum, default_value = "native")]
    target: Target,
    /// The cargo profile to build with [default: one that is fast and small, with only the readers that the game's files need]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// The executable to ship, in a package that has several
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
}

/// What players get of the files in a game's folder.
pub struct Own {
    pub files: Files,
    pub icon: Option<Icon>,
    /// Each with the reason.
    left_out: Vec<(String, &'static str)>,
}

impl Own {
    /// The web gets a zip of assets unpacked, so that each can be downloaded when it is needed.
    pub fn of(game: &Game, target: Target) -> Result<Own, String> {
        let home = game.package.folder();
        let mut selection = Selection::new(home, &game.package.metadata)?;
        let names = selection.files(home)?.into_iter();
        let mut files: Files =
            names.map(|name| (name.clone(), Content::File(home.join(name)))).collect();
        let (folder, zip) = (home.join("assets"), home.join(ASSETS_ZIP));
        let place = [&folder, &zip].into_iter().find(|place| place.exists());
        let assets = place.map_or(Ok(Source::empty()), |place| Source::open(place))?;
        if place == Some(&zip) && target == Target::Web {
            for name in assets
                .names()
                .into_iter()
                .filter(|it| selection.takes_asset(&format!("assets/{it}")))
            {
                let bytes =
                    assets.file(&name).map_err(|cause| format!("{ASSETS_ZIP}: {name}: {cause}"))?;
                files.insert(format!("assets/{name}"), Content::Bytes(bytes));
            }
        } else if place == Some(&zip) {
            let chosen = copy_chosen(&zip, &mut selection)
                .map_err(|error| format!("{ASSETS_ZIP}: {error}"))?;
            files.insert(ASSETS_ZIP.into(), Content::Bytes(chosen));
        }
        let icon = (target != Target::Native).then(|| Icon::of(&assets)).transpose()?.flatten();
        Ok(Own { files, icon, left_out: selection.left_out })
    }
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    let (game, target) = (Game::here(arguments.bin.as_deref())?, arguments.target.resolved());
    let Own { mut files, icon, left_out } = Own::of(&game, target)?;
    let profile = arguments.profile.as_deref().unwrap_or(target.default_profile());
    let mut packages = all_packages(&target.tuple()?)?;
    let trim = Trim::of(&game, profile, &files, &packages)?;
    let built = target.build(&game, profile, trim).map_err(|cause| {
        // The compiler's errors have been passed on already.
        if cause.starts_with("error") || cause.is_empty() {
            "the game does not build".into()
        } else {
            cause
        }
    })?;
    if built.engine.1.iter().any(|feature| feature == "dev") {
        let manifest = game.package.manifest_path.display();
        return Err(format!(
            "{manifest}: kineo's `dev` feature is on, so the inspector would be shipped. Take it \
             out; `kineo dev` turns it on by itself"
        ));
    }
    packages.retain(|package| built.packages.contains(&package.id));
    files.insert(NOTICES.into(), Content::Bytes(notices::write(&game.package, &packages)?.into()));

    let name = format!("{}-{}-{}", game.program, game.package.version, target.label());
    let program = built.file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    match target {
        Target::Native => _ = files.insert(program.clone(), Content::File(built.file)),
        Target::Windows => {
            let finished = windows::finish(&Content::File(built.file).read()?, icon.as_ref());
            let finished =
                finished.map_err(|error| format!("{program}: cannot be edited: {error}"))?;
            files.insert(program.clone(), Content::Bytes(finished));
        }
        Target::Web => {
            let code = web::Program::new(&game.program, &built.file, &packages, true)?;
            files = web::site(files, &code, icon.as_ref(), None)?;
            if let Some(cause) = web::too_large_for_itch(&files) {
                let _ = writeln!(io::stderr(), "warning: itch.io will not take the zip: {cause}");
            }
        }
    }
    let out = game.target_folder.join("ship");
    let (folder, zip) = (out.join(&name), out.join(format!("{name}.zip")));
    // itch.io looks for the page at the zip's root.
    let prefix = if target == Target::Web { String::new() } else { format!("{name}/") };
    package::write(&files, &program, &folder, &zip, &prefix)
        .map_err(|error| format!("{}: cannot be written: {error}", folder.display()))?;
    for (path, why) in &left_out {
        let _ = writeln!(io::stderr(), "left out {}: {why}", path.escape_debug());
    }
    if !left_out.is_empty() {
        let way = "list it under `include` in [package.metadata.kineo.ship] of Cargo.toml";
        let _ = writeln!(io::stderr(), "If the game needs one of these, {way}.");
    }
    let _ = writeln!(io::stdout(), "{}\n{}", folder.display(), zip.display());
    Ok(ExitCode::SUCCESS)
}

/// Copies a zip of assets, less the files that players are not to get.
fn copy_chosen(from: &Path, selection: &mut Selection) -> io::Result<Vec<u8>> {
    let mut old = ZipArchive::new(io::BufReader::new(File::open(from)?))?;
    let mut new = ZipWriter::new(Cursor::new(Vec::new()));
    for at in 0..old.len() {
        let file = old.by_index_raw(at)?;
        let name = file.name()?.replace('\\', "/");
        let name = name.trim_start_matches("./");
        let path = format!("assets/{}", name.strip_prefix("assets/").unwrap_or(name));
        if !path.ends_with('/') && selection.takes_asset(&path) {
            new.raw_copy_file(file)?;
        }
    }
    Ok(new.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use zip::write::SimpleFileOptions;

    use super::*;

    #[test]
    fn a_zip_of_assets_loses_the_same_files_as_a_folder() {
        let home = tempfile::tempdir().unwrap();
        let from = home.path().join("from");
        let mut zip = ZipWriter::new(File::create(&from).unwrap());
        for name in [".DS_Store", "assets/hero.blend", "assets/hero.txt", "__MACOSX/assets/a"] {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(b"text").unwrap();
        }
        zip.finish().unwrap();
        let mut selection = Selection::new(home.path(), &serde_json::Value::Null).unwrap();
        let chosen = copy_chosen(&from, &mut selection).unwrap();
        let mut copy = ZipArchive::new(Cursor::new(chosen)).unwrap();
        assert_eq!((copy.len(), selection.left_out.len()), (1, 3));
        assert_eq!(io::read_to_string(copy.by_name("assets/hero.txt").unwrap()).unwrap(), "text");
    }
}
