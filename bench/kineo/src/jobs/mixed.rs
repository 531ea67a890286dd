//! The largest power of two of entities at which `mixed` keeps to 60 frames a second.

use serde_json::json;

use crate::bench::{self, Bench, Run};
use crate::flags::Flags;
use crate::report::{Report, figure, verdict, whole};
use crate::timing::{Limit, Result};

const AIM: usize = 65_536;
const MOST_P99_MS: f64 = 16.7;

pub fn entities(scale: f64) -> usize {
    ((AIM as f64 * scale).round() as usize).max(1)
}

/// The run with the best p99. They end once one holds, or shows that none will.
fn best_run(count: usize, flags: &Flags) -> Result<Run> {
    // Twice the usual time gives a 99th percentile over a hundred frames to stand on.
    let limit = Limit { seconds: flags.limit().seconds * 2.0, ..flags.limit() };
    let mut command = Bench::kineo("mixed", count as f64 / AIM as f64, limit)?;
    let mut run = || bench::run(&mut command, &format!("mixed, {count}"));
    let mut best = run()?;
    for _ in 1..flags.runs {
        if best.p99_ms < MOST_P99_MS || best.ms > 2.0 * MOST_P99_MS {
            break;
        }
        best = std::cmp::min_by(best, run()?, |a, b| a.p99_ms.total_cmp(&b.p99_ms));
    }
    Ok(best)
}

pub fn run(bench: &mut Bench) -> Result<Report> {
    let mut report = Report::new("A little of everything", &["Entities", "Median ms", "p99 ms"]);
    let (mut count, mut largest) = (entities(bench.flags.scale).next_power_of_two(), 0);
    let mut runs = std::collections::BTreeMap::new();
    while count > 0 && !runs.contains_key(&count) {
        let run = best_run(count, bench.flags)?;
        let holds = run.p99_ms < MOST_P99_MS;
        runs.insert(count, run);
        (largest, count) = if holds { (count, count * 2) } else { (largest, count / 2) };
    }
    for (count, run) in runs {
        let json = json!({ "kineo_ms": run.ms, "kineo_p99_ms": run.p99_ms });
        report.add(
            &count.to_string(),
            json,
            vec![whole(count), figure(run.ms), figure(run.p99_ms)],
        );
    }
    report.json.insert("largest".into(), largest.into());
    report.notes.push(format!(
        "The largest with a p99 under {MOST_P99_MS} ms is {}. The aim is {}.",
        whole(largest),
        verdict(&whole(AIM), largest >= AIM)
    ));
    Ok(report)
}
