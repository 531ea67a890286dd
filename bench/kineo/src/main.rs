//! The program behind `scripts/bench`. docs/performance.md gives the method.
//!
//! Each of `jobs` makes one table. They have `bench` start the runs, each in a process of its own
//! so that its peak memory is its own. A run is Bevy's program, or this one again, in which `run`
//! plays one of `games`. Physics and navigation have programs of their own, which a `contest` runs.

mod bench;
mod chart;
mod contest;
mod flags;
mod games;
mod jobs;
mod programs;
mod report;
mod run;
mod scene;
mod screen;

use std::io::{Write, stdout};
use std::process::ExitCode;

use kineo_bench_shared::{placement, timing};

use clap::Parser;

use crate::bench::Bench;
use crate::flags::Flags;
use crate::timing::Result;

fn do_jobs(flags: &Flags) -> Result<()> {
    let (mut bench, mut json, mut faults) = (Bench::new(flags), serde_json::Map::new(), Vec::new());
    for job in flags.jobs() {
        let Some(report) = job.run(&mut bench)? else { continue };
        if !flags.json {
            writeln!(stdout(), "{report}")?;
        }
        match job.key() {
            Some(key) => drop(json.insert(key, report.json.into())),
            None => json.extend(report.json),
        }
        faults.extend(report.faults);
    }
    if flags.json {
        writeln!(stdout(), "{:#}", serde_json::Value::from(json))?;
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("; ").into()) }
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    let Err(error) = (if flags.run { run::once(&flags) } else { do_jobs(&flags) }) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
