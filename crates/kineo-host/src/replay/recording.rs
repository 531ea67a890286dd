//! The loop's part in replays: starting to record, and starting from a recording.

use std::path::Path;

use kineo_assets::Library;

use crate::error::Error;
use crate::host::{Host, Pace};
use crate::replay::{HASHING, Header, Playback, Replay, Tape, warn_unhashable};
use crate::simulation::program::{Entry, Program};
use crate::timings::Phase;

impl Host {
    /// Starts as the recorded run did. Its saves are only in memory.
    pub(crate) fn start_replay(
        entry: Entry,
        replay: Replay,
        library: Library,
        pace: Pace,
    ) -> Result<Host, Error> {
        let mut host = Host::start(entry, &replay.header.config, library, pace)?;
        // If the recorded run had obeyed a Quit from `init`, it would have no steps.
        host.running.quit = false;
        let mut playback = Playback::new(replay);
        playback.check(0, &*host.running.program, &host.library, &mut host.warnings);
        host.playback = Some(playback);
        Ok(host)
    }

    /// Keeps every Input from the first step on, and if `checked` hashes of the Model.
    pub(crate) fn record(&mut self, checked: bool) {
        let digest = checked.then(|| self.program().digest(HASHING)).and_then(|digest| {
            digest.map_err(|cause| warn_unhashable(&cause, &mut self.warnings)).ok()
        });
        let tape = self.tape.insert(Tape::new(Header {
            game: self.entry.name.into(),
            config: self.config.clone(),
            step_hz: Some(self.launch.step_hz()),
            hash: digest.map(|digest| digest.hash),
        }));
        tape.note(&*self.running.program, &self.library, &mut self.warnings);
    }

    /// Has the recording, the snapshots and the replay's check take in the step just taken.
    pub(crate) fn note_step(&mut self) {
        let Host { running, tape, playback, library, warnings, steps, .. } = self;
        if let Some(tape) = tape {
            self.timings.time(Phase::Record, || tape.note(&*running.program, library, warnings));
        }
        if let Some(playback) = playback {
            playback.check(*steps, &*running.program, library, warnings);
        }
        self.snapshot_if_due();
    }

    /// The tape, and the Model that its last step led to, if that is the one at hand.
    fn tape_and_model(&mut self, panicked: bool) -> Option<(&mut Tape, Option<&dyn Program>)> {
        let tape = self.tape.as_mut()?;
        let is_last = !panicked && self.steps == tape.steps();
        Some((tape, is_last.then_some(&*self.running.program)))
    }

    /// Writes the run so far, which `panic` may have ended.
    pub(crate) fn save_replay(&mut self, path: &Path, panic: Option<&str>) -> Result<(), Error> {
        let recorded = self.tape_and_model(panic.is_some());
        recorded.map_or(Ok(()), |(tape, model)| tape.save(path, model, panic))
    }

    /// Ends the file of `--record`.
    pub(crate) fn finish_recording(&mut self, panic: Option<&str>) -> Result<(), Error> {
        let recorded = self.tape_and_model(panic.is_some());
        recorded.map_or(Ok(()), |(tape, model)| tape.finish(model, panic))
    }
}
