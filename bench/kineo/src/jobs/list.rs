//! Whether a frame of a long list costs what one of a short list does.

use serde_json::json;

use crate::bench::{self, Bench};
use crate::report::{Report, figure, times, verdict};
use crate::timing::Result;

pub fn rows(scale: f64) -> usize {
    ((1e5 * scale).round() as usize).max(1)
}

pub fn run(bench: &mut Bench) -> Result<Report> {
    let mut best = [f64::MAX; 2];
    for _ in 0..bench.flags.runs {
        for (best, scale) in best.iter_mut().zip([1.0, 1e-3]) {
            let mut command = Bench::kineo("list", scale, bench.flags.limit())?;
            *best = best.min(bench::run(&mut command, &format!("list, {}", rows(scale)))?.ms);
        }
    }
    let [long, short] = best;
    let mut report =
        Report::new("A long list", &["100,000 rows, ms", "100 rows, ms", "Ratio", "Aim"]);
    let cells =
        vec![figure(long), figure(short), times(long / short), verdict("2×", long <= 2.0 * short)];
    report.add("list", json!({ "ms": long, "against_ms": short }), cells);
    Ok(report)
}
