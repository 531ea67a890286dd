//! Carries out a list of Commands, with those that its Loads lead to.

use kineo_assets::Library;
use kineo_core::game::program::Program;
use kineo_core::scene::id::hash_name;
use kineo_core::{Command, Warnings};

use super::Outside;

/// How many times in a row `after_load` may lead to another Load.
const LONGEST_CHAIN: usize = 32;

/// Carries the Commands out. The files of all Loads must be at hand.
pub fn run(
    commands: Vec<Command>,
    (program, library): (&mut dyn Program, &mut Library),
    warnings: &mut Warnings,
    outside: Outside,
) {
    Run { program, library, warnings, outside, awaited: None, is_endless: false }.list(commands, 0);
    library.stop_awaiting();
}

/// Carries out Commands whose files may have yet to be downloaded: all of them, or none.
#[derive(Default)]
pub struct Attempts {
    /// The Loads and Preloads that the last attempt came to. Only an attempt can tell which those
    /// are, and undoing one may decode a Pack again, so the next waits for their files.
    awaited: Vec<Command>,
}

impl Attempts {
    /// Loads and unloads, and gives the Commands that are left to do. With `None` the Library has
    /// the Packs that it had, and the caller must put the Model back and try the same list again.
    pub fn run(
        &mut self,
        commands: Vec<Command>,
        (program, library): (&mut dyn Program, &mut Library),
        warnings: &mut Warnings,
    ) -> Option<Vec<Command>> {
        if !library.is_ready_for(if self.awaited.is_empty() { &commands } else { &self.awaited }) {
            return None;
        }
        self.awaited = commands.iter().filter(|it| needs_files(it)).cloned().collect();
        if self.awaited.is_empty() {
            return Some(commands);
        }
        let (packs, mut left) = (library.packs(), Vec::new());
        let outside: Outside = &mut |command, _| left.push(command);
        let awaited = Some(&mut self.awaited);
        let mut run = Run { program, library, warnings, outside, awaited, is_endless: false };
        if run.list(commands, 0).is_none() {
            library.restore(&packs, warnings);
            return None;
        }
        self.awaited.clear();
        Some(left)
    }
}

fn needs_files(command: &Command) -> bool {
    matches!(command, Command::Load { .. } | Command::Preload { .. })
}

struct Run<'a> {
    program: &'a mut dyn Program,
    library: &'a mut Library,
    warnings: &'a mut Warnings,
    outside: Outside<'a>,
    /// The Loads and Preloads so far, if their files may be missing.
    awaited: Option<&'a mut Vec<Command>>,
    /// Whether a chain of Loads has passed the limit. `after_load` is then called no more, as
    /// each link may branch.
    is_endless: bool,
}

impl Run<'_> {
    /// Stops with `None` where a file is missing. `depth` counts the Loads that led to the list.
    fn list(&mut self, commands: Vec<Command>, depth: usize) -> Option<()> {
        for command in commands {
            match command {
                Command::Load { pack, assets, .. } => {
                    if let Some(manifest) = self.library.load(&pack, &assets, self.warnings) {
                        self.program.loaded(&pack, &manifest);
                        if self.may_go_on(&pack, depth) {
                            let next = self.program.after_load(&pack, &manifest);
                            self.has_files_for(&next).then_some(())?;
                            self.list(next, depth + 1)?;
                        }
                    }
                }
                Command::Preload { pack, assets, .. } => {
                    self.library.preload(&pack, &assets, self.warnings);
                }
                Command::Unload { pack, .. } => self.library.unload(&pack, self.warnings),
                other => (self.outside)(other, self.warnings),
            }
        }
        Some(())
    }

    fn may_go_on(&mut self, pack: &str, depth: usize) -> bool {
        if depth == LONGEST_CHAIN {
            self.is_endless = true;
            self.warnings.warn("load-loop", hash_name(pack), || {
                format!(
                    "`after_load` has led to a Load {LONGEST_CHAIN} times in a row, the last of \
                     {pack:?}, and is not called again in this step; have it test the Pack's name"
                )
            });
        }
        !self.is_endless
    }

    fn has_files_for(&mut self, commands: &[Command]) -> bool {
        let Some(awaited) = &mut self.awaited else { return true };
        let known = awaited.len();
        awaited.extend(commands.iter().filter(|it| needs_files(it)).cloned());
        // The earlier ones are asked for too, which keeps them decoded if this attempt is undone.
        awaited.len() == known || self.library.is_ready_for(awaited)
    }
}
