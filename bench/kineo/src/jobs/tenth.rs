//! Whether kineo's cost of an object is the same at a tenth of each scene's size.

use serde_json::json;

use crate::bench::Bench;
use crate::report::{Report, figure, times, verdict};
use crate::timing::Result;

pub fn run(bench: &mut Bench) -> Result<Report> {
    let mut report = Report::new(
        "A tenth of the size",
        &["Scene", "ms", "ns an object", "At full size", "Ratio", "Aim"],
    );
    for scene in bench.flags.scenes() {
        let (full_ms, ms) = (bench.full_size_ms(scene)?, bench.kineo_ms(scene, 0.1)?);
        let each = |ms: f64, share: f64| ms * 1e6 / scene.objects(bench.flags.scale * share) as f64;
        let (ns, full_ns) = (each(ms, 0.1), each(full_ms, 1.0));
        let cells = vec![
            format!("`{}`", scene.name()),
            figure(ms),
            figure(ns),
            figure(full_ns),
            times(ns / full_ns),
            verdict("within 2×", (0.5..=2.0).contains(&(ns / full_ns))),
        ];
        let json = json!({ "kineo_ms": ms, "ns_an_object": ns, "full_size_ns_an_object": full_ns });
        report.add(&scene.name(), json, cells);
    }
    Ok(report)
}
