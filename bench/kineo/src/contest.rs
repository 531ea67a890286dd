//! Runs the programs of bench/physics and bench/peers in turn, and makes a table of their ratios.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;

use crate::bench::Bench;
use crate::programs::{build, json_output};
use crate::report::{Report, figure, times, verdict};
use crate::timing::Result;

/// A run that takes longer is not repeated.
const LONG: Duration = Duration::from_secs(60);

/// The share by which the outcomes of the same job may differ.
const MOST_OUTCOME_GAP: f64 = 0.2;

/// Each figure that the runs of one program gave, at its least.
#[derive(Default, Deserialize)]
pub struct Figures(BTreeMap<String, f64>);

impl Figures {
    pub fn get(&self, key: &str) -> Option<f64> {
        self.0.get(key).copied()
    }

    pub fn ms(&self) -> Option<f64> {
        self.get("ms")
    }
}

pub struct Contest {
    ours: PathBuf,
    peers: Option<PathBuf>,
    runs: u32,
    pub report: Report,
}

impl Contest {
    pub fn new(bench: &Bench, title: &'static str, has_peers: bool) -> Result<Contest> {
        let target = bench.bevy_target.as_deref().filter(|_| has_peers);
        Ok(Contest {
            ours: build("physics", "kineo-bench-physics", None)?,
            peers: target.map(|it| build("peers", "peers-bench", Some(it))).transpose()?,
            runs: bench.flags.runs,
            report: Report::new(title, &["What", "ms", "Against", "ms", "Ratio", "Aim"]),
        })
    }

    pub fn ours(&self, args: &[&str]) -> Option<Command> {
        let mut command = Command::new(&self.ours);
        command.args(args);
        Some(command)
    }

    /// `None` if kineo is measured alone.
    pub fn peer(&self, args: &[&str]) -> Option<Command> {
        let mut command = Command::new(self.peers.as_ref()?);
        command.args(args);
        Some(command)
    }

    pub fn run<const N: usize>(&self, mut commands: [Option<Command>; N]) -> Result<[Figures; N]> {
        let mut best: [Figures; N] = std::array::from_fn(|_| Figures::default());
        for _ in 0..self.runs {
            for (slot, best) in commands.iter_mut().zip(&mut best) {
                let (Some(command), start) = (slot.as_mut(), Instant::now()) else { continue };
                let Figures(figures) = json_output(command)?;
                eprintln!("{command:?}: {figures:?}");
                for (key, value) in figures {
                    best.0
                        .entry(key)
                        .and_modify(|least| *least = least.min(value))
                        .or_insert(value);
                }
                slot.take_if(|_| start.elapsed() > LONG);
            }
        }
        Ok(best)
    }

    /// Adds a row whose first time should be at most `most` times its second.
    pub fn compare(&mut self, key: &str, sides: [(&str, Option<f64>); 2], most: f64) {
        let [(what, ms), (against, against_ms)] = sides;
        let ratio = ms.zip(against_ms).map(|(ms, against)| ms / against);
        let aim =
            verdict(&format!("{}×", (most * 100.0).round() / 100.0), ratio.map(|it| it <= most));
        let cells =
            [what.into(), figure(ms), against.into(), figure(against_ms), times(ratio), aim];
        self.report.add(key, json!({ "ms": ms, "against_ms": against_ms }), cells.into());
    }

    /// Notes a fault unless two programs came to about the same end.
    pub fn check_alike(&mut self, what: &str, sides: [&Figures; 2]) {
        if let [Some(ours), Some(theirs)] = sides.map(|it| it.get("outcome"))
            && (ours - theirs).abs() > MOST_OUTCOME_GAP * theirs.abs()
        {
            self.report.faults.push(format!("{what} is {theirs}, but in kineo it is {ours}"));
        }
    }
}
