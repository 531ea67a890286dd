//! `kineo dev`: runs the game here, and builds its library anew whenever its source is saved.
//! With `--web`, `web` builds a page instead, which `server` serves.

mod rustc;
mod server;
mod sources;
mod web;

use std::env::{self, consts};
use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, ExitCode, Stdio};
use std::time::{Duration, SystemTime};

use kineo_host::{COMMAND_VARIABLE, DEV_VARIABLE, DevMessage, EDIT_VARIABLE, STAND_IN_VARIABLE};

pub use self::rustc::wrap as wrap_rustc;
use self::rustc::{Calls, MARK};
use self::sources::{Change, Sources};
use crate::cargo::{Built, Game, exit_code, rustc_print};

/// The program and its libraries share one standard library, and with it one allocator and one
/// kind of panic, which could not otherwise be caught across them.
const SHARED: [&str; 5] = ["--features", "kineo/dev", "--", "-C", "prefer-dynamic"];

const OTHER_ENGINE: &str = "kineo itself, or how it is built, has changed; start `kineo dev` again";

/// How often it looks whether the game has ended.
const GLANCE: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Arguments {
    /// Serve the game to a browser on this computer, and reload its page as files change
    #[arg(long, conflicts_with = "flags")]
    web: bool,
    /// The port to serve on [default: the first that is free from 8000 on]
    #[arg(long, value_name = "N", requires = "web")]
    port: Option<u16>,
    /// The game's flags, such as --seed 3; what follows -- is the game's own
    #[arg(value_name = "FLAGS", trailing_var_arg = true, allow_hyphen_values = true)]
    flags: Vec<OsString>,
}

fn say(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// A built file as it is now.
fn stamp(file: &Path) -> (PathBuf, Option<SystemTime>) {
    (file.into(), file.metadata().and_then(|file| file.modified()).ok())
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    let game = Game::here(None)?;
    if arguments.web {
        return web::run(&game, Sources::watch(game.package.folder())?, arguments.port);
    }
    // The editor's Play ends with the editor, which holds the other end of stdin.
    if env::var_os(STAND_IN_VARIABLE).is_some() {
        std::thread::spawn(|| {
            _ = io::copy(&mut io::stdin(), &mut io::sink());
            process::exit(0)
        });
    }
    // Taken as they were typed: clap would drop a first `--`.
    watch(&game, Role::Game, &Vec::from_iter(env::args_os().skip(2)))
}

/// What the game's program is started as.
#[derive(Clone, Copy)]
pub enum Role<'a> {
    Game,
    /// Of this file, or else of the game's first.
    Editor(Option<&'a Path>),
}

/// Builds and starts the program, and sends it each change to its code until it ends.
pub fn watch(game: &Game, role: Role, its_flags: &[OsString]) -> Result<ExitCode, String> {
    let mut sources = Sources::watch(game.package.folder())?;
    let standard_library = rustc_print("target-libdir")?;
    // Windows has no such search path in a program, and is given it as the program starts.
    let search = format!("-Clink-arg=-Wl,-rpath,{standard_library}");
    let mut flags = [&["--bin", &game.program][..], &SHARED].concat();
    flags.extend(cfg!(unix).then_some(&*search));
    let program = loop {
        let turn = take_turn(game);
        let built = game.build(&flags, &[], false);
        drop(turn);
        match built {
            Ok(built) => break built,
            Err(_) => say("the game does not build; it starts once a change has mended that"),
        }
        while sources.next_change(Duration::MAX).is_none() {}
    };
    // Windows would not let Play build a program that is running.
    let copy = matches!(role, Role::Editor(_) if cfg!(windows))
        .then(|| copy_of(&program.file))
        .transpose()?;
    let mut child =
        start(game, copy.as_deref().unwrap_or(&program.file), role, its_flags, &standard_library)?;
    let mut reloader = Reloader::new(game, &program, &mut child);
    if game.has_library {
        let source = fs::read_to_string(game.package.folder().join("src/lib.rs"));
        if source.is_ok_and(|source| !source.contains("reloadable!")) {
            say("for its code to reload, add `kineo::reloadable!(YourModel);` to src/lib.rs");
        }
        // The first build of the library is the slow one, so it does not wait for an edit.
        let _turn = take_turn(game);
        let _ = reloader.build_with_cargo(&mut sources);
        reloader.calls.iter().for_each(Calls::warm_up);
    } else {
        say("this game has no src/lib.rs, so its assets reload but its code does not");
    }
    loop {
        if let Some(status) = child.try_wait().map_err(|error| error.to_string())? {
            return exit_code(status);
        }
        if let Some(change) = sources.next_change(GLANCE).filter(|_| game.has_library) {
            reloader.reload(change, &mut sources);
        }
    }
}

/// An editor and a game see the same change, and would write the same files at once. Cargo's own
/// lock does not cover a call of rustc that is repeated.
fn take_turn(game: &Game) -> Option<fs::File> {
    fs::create_dir_all(&game.target_folder).ok()?;
    fs::File::create(game.target_folder.join("kineo-dev.lock"))
        .ok()
        .filter(|file| file.lock().is_ok())
}

fn copy_of(program: &Path) -> Result<tempfile::TempPath, String> {
    let copy = tempfile::Builder::new()
        .suffix(consts::EXE_SUFFIX)
        .tempfile_in(program.with_file_name("."));
    let copy =
        copy.map(|it| it.into_temp_path()).and_then(|copy| fs::copy(program, &copy).map(|_| copy));
    copy.map_err(|error| format!("{} cannot be copied: {error}", program.display()))
}

fn start(
    game: &Game,
    program: &Path,
    role: Role,
    flags: &[OsString],
    standard_library: &str,
) -> Result<Child, String> {
    let mut command = Command::new(program);
    command.args(flags).stdin(Stdio::piped());
    if let Role::Editor(file) = role {
        let this = env::current_exe()
            .map_err(|error| format!("this command cannot find itself: {error}"))?;
        command.env(EDIT_VARIABLE, file.unwrap_or(".".as_ref())).env(COMMAND_VARIABLE, this);
    }
    command.env(DEV_VARIABLE, "1").env("CARGO_MANIFEST_DIR", game.package.folder());
    if cfg!(windows) {
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = env::split_paths(&path).chain([standard_library.into()]);
        command.env("PATH", env::join_paths(folders).map_err(|error| error.to_string())?);
    }
    command.spawn().map_err(|error| format!("{} cannot be started: {error}", program.display()))
}

struct Reloader<'a> {
    game: &'a Game,
    stdin: Option<process::ChildStdin>,
    /// The `kineo` crate in the running program.
    engine: (PathBuf, Option<SystemTime>),
    /// The library that the game was last sent, unless a build has failed since.
    sent: Option<(PathBuf, Option<SystemTime>)>,
    /// How cargo last compiled the library, unless it has had no need to since other things changed.
    calls: Option<Calls>,
    copies: PathBuf,
    count: u32,
}

impl<'a> Reloader<'a> {
    fn new(game: &'a Game, program: &Built, child: &mut Child) -> Reloader<'a> {
        let (engine, copies) = (stamp(&program.engine.0), game.target_folder.join("kineo-dev"));
        // Windows keeps a library's file while it is loaded, so earlier runs leave theirs. A new one
        // may be on its way to an editor.
        let is_old = |file: &PathBuf| {
            stamp(file).1.and_then(|it| it.elapsed().ok()).is_some_and(|age| age.as_secs() > 60)
        };
        let files = fs::read_dir(&copies).into_iter().flatten().flatten().map(|entry| entry.path());
        files.filter(is_old).for_each(|file| _ = fs::remove_file(file));
        Reloader {
            game,
            stdin: child.stdin.take(),
            engine,
            sent: None,
            calls: None,
            copies,
            count: 0,
        }
    }

    /// A game that has ended hears nothing, and is noticed elsewhere.
    fn tell(&mut self, news: DevMessage) {
        if let Some((stdin, Ok(line))) = self.stdin.as_mut().zip(Some(serde_json::to_string(&news)))
        {
            let _ = writeln!(stdin, "{line}");
        }
    }

    fn build_with_cargo(&mut self, sources: &mut Sources) -> Result<PathBuf, String> {
        let flags = [&["--lib", "--crate-type", "cdylib"][..], &SHARED, &["--cfg", MARK]].concat();
        // The note has the whole environment in it, so only this user may read it.
        let note = tempfile::NamedTempFile::new().map(|file| file.into_temp_path()).ok();
        let built =
            self.game.build(&flags, &note.as_deref().map_or(Vec::new(), rustc::noting_in), true);
        // A failed build does not tell which engine it used, so its call is not repeated.
        self.calls = None;
        let built = built?;
        sources.add_listed(&built.file.with_extension("d"), self.game.package.folder());
        if built.engine.0 != self.engine.0 {
            return Err(OTHER_ENGINE.into());
        }
        self.calls = note.and_then(|note| Calls::read(&note, &built));
        Ok(built.file)
    }

    fn build(&mut self, change: &Change, sources: &mut Sources) -> Result<PathBuf, String> {
        let Some(calls) = self.calls.as_mut().filter(|_| change.is_in_src) else {
            return self.build_with_cargo(sources);
        };
        let (library, list) = calls.repeat()?;
        sources.add_listed(&list, calls.folder());
        Ok(library)
    }

    fn reload(&mut self, change: Change, sources: &mut Sources) {
        self.tell(DevMessage::Building);
        let _turn = take_turn(self.game);
        let news =
            self.build(&change, sources).and_then(|library| self.offer(&library, change.began));
        let news = news.unwrap_or_else(|cause| {
            // The compiler's errors have been passed on already.
            if !cause.starts_with("error") {
                say(&cause);
            }
            say("not reloaded; the old code is still running");
            self.sent = None;
            DevMessage::Failed(cause)
        });
        self.tell(news);
    }

    fn offer(&mut self, built: &Path, saved: SystemTime) -> Result<DevMessage, String> {
        if stamp(&self.engine.0) != self.engine {
            return Err(OTHER_ENGINE.into());
        }
        if self.sent.replace(stamp(built)) == self.sent {
            return Ok(DevMessage::Unchanged);
        }
        // A system loads a library of a name that it knows from its memory, not from the file.
        self.count += 1;
        let library =
            self.copies.join(format!("{}-{}{}", process::id(), self.count, consts::DLL_SUFFIX));
        let copied = fs::create_dir_all(&self.copies).and_then(|()| fs::copy(built, &library));
        copied.map_err(|error| format!("{}: cannot be written: {error}", library.display()))?;
        Ok(DevMessage::Built { library, saved })
    }
}
