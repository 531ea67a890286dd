//! `kineo edit`: opens the editor, inside the game's own program if there is a game.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use kineo_assets::Format;

use crate::cargo::Game;
use crate::dev::{self, Role};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file, by its path or its name in the assets. It need not exist [default: the game's first]
    file: Option<PathBuf>,
    /// Do not build the game. Its own behaviours are then shown as plain fields, and it cannot be played
    #[arg(long, requires = "file", conflicts_with = "flags")]
    no_game: bool,
    /// The flags that Play starts the game with, such as --seed 3
    #[arg(value_name = "FLAGS", last = true)]
    flags: Vec<OsString>,
}

fn package_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join("Cargo.toml").is_file())
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    let Some(typed) = &arguments.file else {
        return dev::watch(&Game::here(None)?, Role::Editor(None), &arguments.flags);
    };
    if Format::of(&typed.to_string_lossy()) != Format::Scene {
        return Err(format!(
            "{}: the editor opens scene files, whose names end in .scene",
            typed.display()
        ));
    }
    let here = env::current_dir().map_err(|error| format!("this folder is gone: {error}"))?;
    let (mut file, package) = (here.join(typed), package_of(&here));
    if let Some(assets) = package
        .map(|it| it.join("assets"))
        .filter(|it| !file.exists() && !file.starts_with(it) && it.is_dir())
    {
        file = assets.join(typed);
    }
    // A file that is in no game's folder belongs to the one that it is opened from.
    let mut homes = package_of(&file).into_iter().chain(package).filter(|_| !arguments.no_game);
    match homes.find(|home| home.join("src").is_dir()) {
        Some(home) => {
            env::set_current_dir(home).map_err(|error| format!("{}: {error}", home.display()))?;
            let game = Game::here(None).map_err(|cause| {
                format!("{cause}. With --no-game the editor opens all the same")
            })?;
            dev::watch(&game, Role::Editor(Some(&file)), &arguments.flags)
        }
        None => {
            let folder = file.parent().unwrap_or(&here);
            let assets = folder.ancestors().find(|it| it.ends_with("assets")).unwrap_or(folder);
            kineo_editor::run(assets, &file).map(|()| ExitCode::SUCCESS)
        }
    }
}
