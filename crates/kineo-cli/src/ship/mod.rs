//! `kineo ship`: puts a release build and its assets in a folder and a zip.

mod contents;
mod notices;

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use self::contents::Selection;
use crate::cargo::Game;

const NOTICES: &str = "THIRD-PARTY-NOTICES.txt";
const ASSETS_ZIP: &str = "assets.zip";

#[derive(clap::Args)]
pub struct Arguments {
    /// The cargo profile to build with
    #[arg(long, value_name = "NAME", default_value = "release")]
    profile: String,
}

/// A file to ship: its name in the folder, with `/`, and where it is now.
type Parcel = (String, PathBuf);

pub fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    let game = Game::here()?;
    let home = game.package.folder();
    let mut selection = Selection::new(home, &game.package.metadata)?;
    let own = selection.files(home)?.into_iter();
    let mut files: Vec<Parcel> = own.map(|name| (name.clone(), home.join(name))).collect();
    let flags =
        ["--profile", &arguments.profile, "--bin", &game.program, "--", "-C", "strip=symbols"];
    let built = game.build(&flags, &[], false).map_err(|_| "the game does not build")?;
    if built.engine.1.iter().any(|feature| feature == "dev") {
        let manifest = game.package.manifest_path.display();
        return Err(format!(
            "{manifest}: kineo's `dev` feature is on, so the inspector would be shipped. Take it \
             out; `kineo dev` turns it on by itself"
        ));
    }
    let notices = notices::write(&game.package, &built.packages)?;
    let program = built.file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    files.push((program.clone(), built.file));

    let name = format!("{}-{}-{OS}-{ARCH}", game.program, game.package.version);
    let out = game.target_folder.join("ship");
    let (folder, zip) = (out.join(&name), out.join(format!("{name}.zip")));
    let mut pack = || -> io::Result<()> {
        fs::create_dir_all(&out)?;
        let scratch = tempfile::tempdir_in(&out)?;
        let [new_folder, new_zip, text, assets, old] =
            ["new", "zip", "text", "assets", "old"].map(|it| scratch.path().join(it));
        fs::write(&text, &notices)?;
        files.retain(|(name, _)| name != NOTICES);
        files.push((NOTICES.into(), text));
        if !home.join("assets").is_dir() && home.join(ASSETS_ZIP).is_file() {
            copy_chosen(&home.join(ASSETS_ZIP), &assets, &mut selection)
                .map_err(|error| io::Error::other(format!("{ASSETS_ZIP}: {error}")))?;
            files.retain(|(name, _)| name != ASSETS_ZIP);
            files.push((ASSETS_ZIP.into(), assets));
        }
        let mut archive = ZipWriter::new(io::BufWriter::new(File::create(&new_zip)?));
        for (file, from) in &files {
            let named = |error: io::Error| io::Error::other(format!("{}: {error}", from.display()));
            let to = new_folder.join(file);
            to.parent().map_or(Ok(()), fs::create_dir_all)?;
            let length = fs::copy(from, &to).map_err(named)?;
            let options = SimpleFileOptions::default()
                .unix_permissions(if *file == program { 0o755 } else { 0o644 })
                .large_file(length >= 1 << 31);
            archive.start_file(format!("{name}/{file}"), options)?;
            io::copy(&mut File::open(&to)?, &mut archive)?;
        }
        archive.finish()?.flush()?;
        if folder.exists() {
            fs::rename(&folder, old)?;
        }
        fs::rename(new_folder, &folder)?;
        fs::rename(new_zip, &zip)
    };
    pack().map_err(|error| format!("{}: cannot be written: {error}", folder.display()))?;
    for (path, why) in &selection.left_out {
        let _ = writeln!(io::stderr(), "left out {}: {why}", path.escape_debug());
    }
    if !selection.left_out.is_empty() {
        let way = "list it under `include` in [package.metadata.kineo.ship] of Cargo.toml";
        let _ = writeln!(io::stderr(), "If the game needs one of these, {way}.");
    }
    let _ = writeln!(io::stdout(), "{}\n{}", folder.display(), zip.display());
    Ok(ExitCode::SUCCESS)
}

/// Copies a zip of assets, less the files that players are not to get.
fn copy_chosen(from: &Path, to: &Path, selection: &mut Selection) -> io::Result<()> {
    let mut old = ZipArchive::new(io::BufReader::new(File::open(from)?))?;
    let mut new = ZipWriter::new(io::BufWriter::new(File::create(to)?));
    for at in 0..old.len() {
        let file = old.by_index_raw(at)?;
        let name = file.name()?.replace('\\', "/");
        let name = name.trim_start_matches("./");
        let path = format!("assets/{}", name.strip_prefix("assets/").unwrap_or(name));
        if !path.ends_with('/') && selection.takes_asset(&path) {
            new.raw_copy_file(file)?;
        }
    }
    new.finish()?.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zip_of_assets_loses_the_same_files_as_a_folder() {
        let home = tempfile::tempdir().unwrap();
        let [from, to] = ["from", "to"].map(|name| home.path().join(name));
        let mut zip = ZipWriter::new(File::create(&from).unwrap());
        for name in [".DS_Store", "assets/hero.blend", "assets/hero.txt", "__MACOSX/assets/a"] {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(b"text").unwrap();
        }
        zip.finish().unwrap();
        let mut selection = Selection::new(home.path(), &serde_json::Value::Null).unwrap();
        copy_chosen(&from, &to, &mut selection).unwrap();
        let mut copy = ZipArchive::new(File::open(to).unwrap()).unwrap();
        assert_eq!((copy.len(), selection.left_out.len()), (1, 3));
        assert_eq!(io::read_to_string(copy.by_name("assets/hero.txt").unwrap()).unwrap(), "text");
    }
}
