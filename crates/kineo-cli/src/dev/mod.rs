//! `kineo dev`: runs the game here, and builds its library anew whenever its source is saved.

mod sources;

use std::env::{self, consts};
use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, ExitCode, Stdio};
use std::time::{Duration, SystemTime};

use kineo_host::{DEV_VARIABLE, News};

use self::sources::Sources;
use crate::cargo::{Built, Game, rustc_print};

/// The program and its libraries share one standard library, and with it one allocator and one
/// kind of panic, which could not otherwise be caught across them.
const SHARED: [&str; 7] = ["--features", "kineo/dev", "--", "-C", "prefer-dynamic", "-C", "rpath"];

/// How often it looks whether the game has ended.
const GLANCE: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Arguments {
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

pub fn run(_: &Arguments) -> Result<ExitCode, String> {
    let game = Game::here()?;
    let mut sources = Sources::watch(game.package.folder())?;
    let program = loop {
        match game.build(&[&["--bin", &game.program][..], &SHARED].concat(), false) {
            Ok(built) => break built,
            Err(_) => say("the game does not build; it starts once a change has mended that"),
        }
        while sources.next_change(Duration::MAX).is_none() {}
    };
    let mut child = start(&game, &program.file)?;
    let mut reloader = Reloader::new(&game, &program, &mut child);
    if game.has_library {
        // The first build of the library is the slow one, so it does not wait for an edit.
        reloader.build(&mut sources).map(drop).unwrap_or_default();
    } else {
        say("this game has no src/lib.rs, so its assets reload but its code does not");
    }
    loop {
        if let Some(status) = child.try_wait().map_err(|error| error.to_string())? {
            let code = status.code().ok_or_else(|| format!("the game ended with {status}"))?;
            return Ok(ExitCode::from(u8::try_from(code).unwrap_or(1)));
        }
        if let Some(saved) = sources.next_change(GLANCE).filter(|_| game.has_library) {
            reloader.reload(saved, &mut sources);
        }
    }
}

fn start(game: &Game, program: &Path) -> Result<Child, String> {
    let mut command = Command::new(program);
    // Taken as they were typed: clap would drop a first `--`.
    command.args(env::args_os().skip(2)).stdin(Stdio::piped());
    command.env(DEV_VARIABLE, "1").env("CARGO_MANIFEST_DIR", game.package.folder());
    if cfg!(windows) {
        // Elsewhere the program itself knows where the standard library is.
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = env::split_paths(&path).chain([rustc_print("target-libdir")?.into()]);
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
    copies: PathBuf,
    count: u32,
}

impl<'a> Reloader<'a> {
    fn new(game: &'a Game, program: &Built, child: &mut Child) -> Reloader<'a> {
        let (engine, copies) = (stamp(&program.engine.0), game.target_folder.join("kineo-dev"));
        // Windows keeps a library's file while it is loaded, so earlier runs leave theirs.
        let _ = fs::remove_dir_all(&copies);
        Reloader { game, stdin: child.stdin.take(), engine, sent: None, copies, count: 0 }
    }

    /// A game that has ended hears nothing, and is noticed elsewhere.
    fn tell(&mut self, news: News) {
        if let Some((stdin, Ok(line))) = self.stdin.as_mut().zip(Some(serde_json::to_string(&news)))
        {
            let _ = writeln!(stdin, "{line}");
        }
    }

    fn build(&self, sources: &mut Sources) -> Result<Built, String> {
        let library = ["--lib", "--crate-type", "cdylib"];
        let built =
            self.game.build(&[&library[..], &SHARED, &["--cfg", "kineo_reload"]].concat(), true)?;
        sources.add_those_of(&built.file);
        Ok(built)
    }

    fn reload(&mut self, saved: SystemTime, sources: &mut Sources) {
        self.tell(News::Building);
        let news = self
            .build(sources)
            .and_then(|built| self.offer(&built, saved).inspect_err(|it| say(it)));
        let news = news.unwrap_or_else(|cause| {
            say("not reloaded; the old code is still running");
            self.sent = None;
            News::Failed(cause)
        });
        self.tell(news);
    }

    fn offer(&mut self, built: &Built, saved: SystemTime) -> Result<News, String> {
        if stamp(&built.engine.0) != self.engine {
            return Err(
                "kineo itself, or how it is built, has changed; start `kineo dev` again".into()
            );
        }
        if self.sent.replace(stamp(&built.file)) == self.sent {
            return Ok(News::Unchanged);
        }
        // A system loads a library of a name that it knows from its memory, not from the file.
        self.count += 1;
        let library =
            self.copies.join(format!("{}-{}{}", process::id(), self.count, consts::DLL_SUFFIX));
        let copied =
            fs::create_dir_all(&self.copies).and_then(|()| fs::copy(&built.file, &library));
        copied.map_err(|error| format!("{}: cannot be written: {error}", library.display()))?;
        Ok(News::Built { library, saved })
    }
}
