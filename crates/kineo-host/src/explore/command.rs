//! `--explore`: shows the play tester's progress, and writes a script for each thing that it finds.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use kineo_assets::FileCache;
use kineo_core::game::program::Build;
use kineo_core::scene::id::hash_name;
use kineo_platform::{clock, console};

use super::MARK;
use super::player::Subject;
use super::report::{Exploration, FindingKind};
use super::search::{News, PATIENCE, Search, Settings, explore};
use crate::error::{Error, ErrorKind};
use crate::input::script::Script;
use crate::platform::output::{self, Kind};
use crate::platform::{make_folder, signals, workers};
use crate::run::{self, flags::Flags};

/// How often the progress is shown in a terminal, and in a log.
const INTERVALS: [Duration; 2] = [Duration::from_millis(200), Duration::from_secs(10)];

pub fn run(build: Build, flags: &Flags, steps: u64) -> Result<(), Error> {
    let source = run::assets(flags.assets.as_deref())?;
    // The saves are only read, and only from a folder that the flags name.
    let config =
        run::prepare(build.entry, &Flags { headless: true, ..flags.clone() }, source.clone())?
            .config;
    let opening =
        flags.input.as_deref().map(|path| Ok((Script::text(path)?, path.display().to_string())));
    let opening = opening.transpose()?.unwrap_or_default();
    flags.findings.iter().try_for_each(|folder| make_folder(folder))?;
    signals::listen();

    let (size, sync_test, seed) = (flags.size, flags.sync_test, config.seed());
    let subject = Subject {
        build,
        config,
        files: FileCache::new(source),
        size,
        sync_test,
        checks: Vec::new(),
    };
    let settings = Settings { steps, opening, patience: PATIENCE, threads: workers::cores() };
    let (began, is_terminal) = (clock::now(), io::stderr().is_terminal());
    let game = build.entry.name.split("::").next().unwrap_or_default();
    let mut teller = Teller { flags, game, seed, began, shown: began, is_terminal, fault: None };
    let outcome = explore(subject, settings, &mut |news, search| teller.hear(news, search))?;
    teller.clear();
    teller.fault.take().map_or(Ok(()), Err)?;
    for name in outcome
        .goals
        .iter()
        .filter(|(_, script)| script.is_none() && steps > 0)
        .map(|(name, _)| name)
    {
        console::message(&format!("the goal {name:?} was not reached"));
    }
    console::message(&teller.progress(&outcome));
    match outcome.findings.len() {
        0 if signals::is_asked_to_end() => {
            Err(Error::new(ErrorKind::Output, "a signal ended the run early"))
        }
        0 => Ok(()),
        1 => Err(Error::new(ErrorKind::Mismatch, "the play tester found a bug")),
        count => {
            Err(Error::new(ErrorKind::Mismatch, format!("the play tester found {count} bugs")))
        }
    }
}

struct Teller<'a> {
    flags: &'a Flags,
    game: &'a str,
    seed: u64,
    began: Duration,
    shown: Duration,
    is_terminal: bool,
    fault: Option<Error>,
}

impl Teller<'_> {
    fn hear(&mut self, news: News, search: &Search) -> bool {
        let outcome = &search.outcome;
        let told = match news {
            News::Progress(work) => {
                if clock::now() - self.shown >= INTERVALS[usize::from(!self.is_terminal)] {
                    self.shown = clock::now();
                    let line = self.progress(outcome) + work.map_or("", |_| "; shrinking a script");
                    let _ = write!(
                        io::stderr(),
                        "{}",
                        if self.is_terminal { format!("\r{line:<79}") } else { line + "\n" }
                    );
                }
                Ok(())
            }
            News::Finding => outcome.findings.last().map_or(Ok(()), |it| {
                let path = self.write(Some(it.kind), &it.message, &it.script, search)?;
                console::result(&format!("{}\n", path.display()));
                Ok(())
            }),
            News::Goal(name) => {
                let (message, script) =
                    (format!("the goal {name:?} is reached"), outcome.goal(name));
                self.write(None, &message, script.unwrap_or_default(), search).map(drop)
            }
            News::GivenUp(reason) => {
                self.clear();
                console::message(reason);
                Ok(())
            }
        };
        self.fault = self.fault.take().or(told.err());
        self.fault.is_none() && !signals::is_asked_to_end()
    }

    fn progress(&self, outcome: &Exploration) -> String {
        let (seconds, Exploration { steps, states, findings, .. }) =
            ((clock::now() - self.began).as_secs_f64(), outcome);
        let (rate, found) = (*steps as f64 / seconds.max(1e-3), findings.len());
        format!(
            "{steps} steps in {seconds:.0} s ({rate:.0} a second), {states} states, {found} found"
        )
    }

    fn clear(&self) {
        if self.is_terminal {
            let _ = write!(io::stderr(), "\r{:79}\r", "");
        }
    }

    /// The flags that repeat a script, before its path.
    fn repeating_flags(&self, kind: Option<FindingKind>, search: &Search) -> String {
        use FindingKind::{Hang, Panic, Warning};
        let shows_by_itself = matches!(kind, None | Some(Panic | Hang | Warning));
        let Flags { size, saves, assets, sync_test, .. } = self.flags;
        let flags = [
            (!shows_by_itself).then(|| "--explore 0".into()),
            Some(format!("--seed {}", self.seed)),
            size.map(|(width, height)| format!("--size {width}x{height}")),
            assets.as_ref().map(|folder| format!("--assets {folder:?}")),
            saves.as_ref().map(|_| "--saves A-COPY-OF-THE-SAVES".into()),
            // That flag keeps a game out of rooms, as the play tester does.
            (*sync_test || search.has_asked_to_join && shows_by_itself)
                .then(|| "--sync-test".into()),
        ];
        Vec::from_iter(flags.into_iter().flatten()).join(" ")
    }

    fn write(
        &self,
        kind: Option<FindingKind>,
        message: &str,
        script: &str,
        search: &Search,
    ) -> Result<PathBuf, Error> {
        let game = self.game.replace(|it: char| !it.is_alphanumeric(), "-");
        let start = format!("{game}-{}-", kind.map_or("goal".into(), |kind| kind.to_string()));
        let path = match &self.flags.findings {
            Some(folder) => folder
                .join(format!("{start}{:08x}.txt", hash_name(&[message, script].concat()) as u32)),
            None => output::reserve_temporary(&start, ".txt")?,
        };
        let own = self.flags.args.iter().map(|word| format!(" {word:?}"));
        let own = if self.flags.args.is_empty() {
            String::new()
        } else {
            format!(" --{}", String::from_iter(own))
        };
        let flags = self.repeating_flags(kind, search);
        let heading = message.replace(['\n', '\r'], " ");
        let text = format!(
            "{MARK} {heading}\n# Run the game with {flags} --input THIS-FILE{own}\n{script}"
        );
        output::write(&path, Kind::Script, text.as_bytes())?;
        self.clear();
        let (seconds, lines) = ((clock::now() - self.began).as_secs(), script.lines().count());
        console::message(&format!("Found after {seconds} s of searching: {message}"));
        console::message(&format!(
            "  To see it, in {lines} lines of input, run the game with {flags} --input {}{own}",
            path.display()
        ));
        Ok(path)
    }
}
