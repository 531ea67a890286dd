//! `kineo dev --web`: builds the game's page anew whenever its source or an asset is saved.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use super::server::Server;
use super::sources::Sources;
use super::{say, stamp};
use crate::cargo::{Game, all_packages};
use crate::ship::Own;
use crate::ship::package::Files;
use crate::ship::target::Target;
use crate::ship::web::{self, Program};

/// A Program, with the file that it was made from as that was then.
type Bound = ((PathBuf, Option<SystemTime>), Program);

pub fn run(game: &Game, mut sources: Sources, port: Option<u16>) -> Result<ExitCode, String> {
    let server = Server::start(port)?;
    let (mut bound, mut is_announced) = (None, false);
    loop {
        sources.add_assets();
        let site = build(game, &mut sources, &mut bound, &server.next_changes());
        match &site {
            Ok(_) if is_announced => say("reloaded"),
            Ok(_) => {}
            // No edit mends a missing target.
            Err(cause) if cause.contains("Run: rustup") => return Err(cause.clone()),
            // The compiler's errors have been passed on already.
            Err(cause) if cause.starts_with("error") => say("the game does not build"),
            Err(cause) => say(cause),
        }
        let is_first = site.is_ok() && !is_announced;
        server.publish(site);
        if is_first {
            is_announced = true;
            let _ = writeln!(io::stdout(), "{}", server.address());
            say("Open that in a browser. Ctrl+C stops the server.");
        }
        while sources.next_change(Duration::MAX).is_none() {}
    }
}

fn build(
    game: &Game,
    sources: &mut Sources,
    bound: &mut Option<Bound>,
    changes: &str,
) -> Result<Files, String> {
    let module = Target::Web.build(game, "dev", Default::default())?.file;
    sources.add_listed(&module.with_extension("d"), game.package.folder());
    let (_, program) = match bound.take().filter(|(made_from, _)| *made_from == stamp(&module)) {
        Some(unchanged) => bound.insert(unchanged),
        None => {
            let packages = all_packages(&Target::Web.tuple()?)?;
            bound.insert((stamp(&module), Program::new(&game.program, &module, &packages, false)?))
        }
    };
    let Own { files, icon, .. } = Own::of(game, Target::Web)?;
    web::site(files, program, icon.as_ref(), Some(changes))
}
