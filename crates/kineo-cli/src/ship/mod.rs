//! `kineo ship`: puts a release build and its assets in a folder and a zip.

mod notices;

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use kineo_assets::Source;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::cargo::Game;

const NOTICES: &str = "THIRD-PARTY-NOTICES.txt";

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
    let mut files = belongings(game.package.folder())?;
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
    let pack = || -> io::Result<()> {
        fs::create_dir_all(&out)?;
        let scratch = tempfile::tempdir_in(&out)?;
        let [new_folder, new_zip, text, old] =
            ["new", "zip", "text", "old"].map(|it| scratch.path().join(it));
        fs::write(&text, notices)?;
        files.push((NOTICES.into(), text));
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
    let _ = writeln!(io::stdout(), "{}\n{}", folder.display(), zip.display());
    Ok(ExitCode::SUCCESS)
}

/// The game's assets, and the licences and credits beside its Cargo.toml.
fn belongings(home: &Path) -> Result<Vec<Parcel>, String> {
    let (assets, mut names) = (home.join("assets"), Vec::new());
    if assets.is_dir() {
        names.extend(Source::open(&assets)?.names().iter().map(|name| format!("assets/{name}")));
    } else if home.join("assets.zip").is_file() {
        names.push("assets.zip".to_owned());
    }
    let papers = notices::papers(home, 0);
    names.extend(papers.iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())));
    Ok(names.into_iter().map(|name| (name.clone(), home.join(name))).collect())
}
