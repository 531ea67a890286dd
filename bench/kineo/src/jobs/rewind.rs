//! What recording and rewinding cost in ten minutes of Islands, which bench/games plays.

use std::process::Command;

use serde_json::Value;

use crate::bench::Bench;
use crate::programs::{build, json_output};
use crate::report::{Report, figure, verdict};
use crate::timing::Result;

const MOST_PERCENT: f64 = 5.0;
const MOST_SEEK_MS: f64 = 200.0;

pub fn run(_: &mut Bench) -> Result<Report> {
    let figures: Value = json_output(&mut Command::new(build("games", "kineo-rewind", None)?))?;
    let of = |key: &str| figures[key].as_f64();
    let added = of("recorded_step_us")
        .zip(of("step_us"))
        .map(|(with, without)| (with / without - 1.0) * 100.0);
    let seek = of("slowest_seek_ms");
    let rows = [
        ("step_us", "A step, µs", of("step_us"), String::new()),
        (
            "recording_percent",
            "What recording adds to it, %",
            added,
            verdict("5", added.map(|it| it < MOST_PERCENT)),
        ),
        (
            "slowest_seek_ms",
            "The slowest of 300 seeks, ms",
            seek,
            verdict("200", seek.map(|it| it < MOST_SEEK_MS)),
        ),
        ("grown_mib", "What memory grows by, MiB", of("grown_mib"), String::new()),
    ];
    let mut report = Report::new("Rewinding ten minutes of Islands", &["What", "kineo", "Aim"]);
    for (key, what, value, aim) in rows {
        report.add(key, value.into(), vec![what.into(), figure(value), aim]);
    }
    Ok(report)
}
