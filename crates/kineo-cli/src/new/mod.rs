//! `kineo new`: makes a small game to start from, out of the files in `template/`.

mod art;
mod engine;

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use self::engine::Engine;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to make, which names the game
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Make a 2D game
    #[arg(long = "2d")]
    is_2d: bool,
    /// The kineo to depend on; a URL may end in #COMMIT [default: the one that this command was built from]
    #[arg(long, value_name = "PATH-OR-GIT-URL")]
    engine: Option<String>,
}

/// Rust's keywords, and names that cargo or the game's own code has a use for.
const TAKEN: &str = "abstract alloc as async await become box break build const continue core crate \
    deps do dyn else enum examples extern false final fn for gen if impl in incremental kineo let \
    loop macro match mod move mut override priv pub ref return self serde static std struct super \
    test trait true try type typeof unsafe unsized use virtual where while yield";

/// A name for the package that cargo and Rust both take.
fn package_name(folder: &str) -> String {
    let lower = folder.to_lowercase();
    let words = lower
        .split(|it: char| !it.is_ascii_alphanumeric() && it != '_')
        .filter(|it| !it.is_empty());
    let name = words.collect::<Vec<_>>().join("-");
    match name.chars().next() {
        None => "game".into(),
        Some(first) if !first.is_ascii_alphabetic() => format!("game-{name}"),
        _ if TAKEN.split(' ').any(|taken| taken == name) => format!("{name}-game"),
        _ => name,
    }
}

/// A name among the player's saves that no other game has, though many are called `game`.
fn save_folder(package: &str) -> String {
    // The standard library keys each of its hashers from the system's randomness.
    format!("{package:.55}-{:08x}", RandomState::new().hash_one(package) as u32)
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    let shown = arguments.folder.display();
    let fault = |error: io::Error| format!("{shown}: cannot be made: {error}");
    let engine = arguments.engine.as_deref().map_or_else(|| Ok(Engine::own()), Engine::named)?;
    let folder = arguments
        .folder
        .canonicalize()
        .or_else(|_| std::path::absolute(&arguments.folder))
        .map_err(fault)?;
    let is_in_the_way =
        |entry: io::Result<fs::DirEntry>| !entry.is_ok_and(|it| it.file_name() == ".git");
    if folder.exists()
        && fs::read_dir(&folder).map_or(true, |mut entries| entries.any(is_in_the_way))
    {
        return Err(format!("{shown}: it exists and is not an empty folder; choose another name"));
    }
    let name = package_name(&folder.file_name().unwrap_or_default().to_string_lossy());
    write(&folder, files(&name, &engine, arguments.is_2d)).map_err(fault)?;
    let _ = writeln!(
        io::stderr(),
        "Made the package `{name}` in {shown}, with kineo = {}.\n\
         There, `kineo dev` plays it and `cargo test` tests it.",
        engine.dependency()
    );
    Ok(ExitCode::SUCCESS)
}

fn files(name: &str, engine: &Engine, is_2d: bool) -> Vec<(&'static str, Vec<u8>)> {
    let filled = |text: &str| {
        let text = text.replace("{{name}}", name).replace("{{crate}}", &name.replace('-', "_"));
        text.replace("{{engine}}", &engine.dependency()).into_bytes()
    };
    let (game, picture) = match is_2d {
        true => (include_str!("../../template/game_2d.rs"), ("assets/hero.png", art::hero())),
        false => (include_str!("../../template/game_3d.rs"), ("assets/floor.png", art::floor())),
    };
    let mut files = vec![
        ("Cargo.toml", filled(include_str!("../../template/manifest.toml"))),
        (".cargo/config.toml", include_bytes!("../../template/config.toml").into()),
        ("clippy.toml", include_bytes!("../../template/lints.toml").into()),
        (".gitignore", b"/target\n*.new.png\n*.diff.png\n".into()),
        ("README.md", filled(include_str!("../../template/README.md"))),
        (
            "src/main.rs",
            filled(
                "fn main() -> std::process::ExitCode {\n    kineo::run::<{{crate}}::Model>()\n}\n",
            ),
        ),
        ("src/lib.rs", game.replace("{{saves}}", &save_folder(name)).into()),
        picture,
        ("assets/icon.png", art::icon()),
    ];
    files.extend(engine.lock_file().map(|lock| ("Cargo.lock", lock)));
    files
}

/// Writes them all under a temporary name, so that a failure leaves no half of a game.
fn write(folder: &Path, files: Vec<(&str, Vec<u8>)>) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let scratch = tempfile::tempdir_in(folder)?;
    for (name, bytes) in files {
        let path = scratch.path().join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, bytes)?;
    }
    let entries: Vec<_> = fs::read_dir(&scratch)?.collect::<io::Result<_>>()?;
    entries.iter().try_for_each(|entry| fs::rename(entry.path(), folder.join(entry.file_name())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_folder_gives_a_name_that_cargo_takes() {
        let names = ["space_rocks", "My Game!", "2048", "test", "żółw", "日本"].map(package_name);
        assert_eq!(names, ["space_rocks", "my-game", "game-2048", "test-game", "w", "game"]);
    }
}
