//! The CPU's side of a frame, and peak memory, in both engines.

use crate::bench::{Bench, Run};
use crate::chart::chart;
use crate::programs::output_folder;
use crate::report::{Report, figure, percent, times, verdict, whole};
use crate::timing::Result;

/// Whether the 99th percentile is within three times the median, or under a millisecond.
fn is_steady(run: &Run) -> bool {
    run.p99_ms <= 3.0 * run.ms || run.p99_ms < 1.0
}

pub fn run(bench: &mut Bench) -> Result<Report> {
    let mut report = Report::new(
        "Frames on the CPU",
        &[
            "Scene",
            "kineo ms",
            "Bevy ms",
            "Speed",
            "Aim",
            "p99 ms",
            "kineo MiB",
            "Bevy MiB",
            "Memory",
            "In view",
            "Bevy's mode",
        ],
    );
    let mut matches = Vec::new();
    for scene in bench.flags.scenes() {
        let it = bench.compare(scene, false)?;
        let bevy_mib = it.bevy().and_then(|run| run.rss_mib);
        let memory = it.kineo.rss_mib.zip(bevy_mib).map(|(ours, theirs)| ours / theirs);
        let visible = [Some(&it.kineo), it.bevy()].into_iter().flatten().map(|run| run.visible);
        let cells = vec![
            format!("`{}`", scene.name()),
            figure(it.kineo.ms),
            figure(it.bevy().map(|run| run.ms)),
            times(it.speed()),
            verdict(&format!("{}×", scene.aim()), it.speed().map(|speed| speed >= scene.aim())),
            verdict(&figure(it.kineo.p99_ms), is_steady(&it.kineo)),
            figure(it.kineo.rss_mib),
            figure(bevy_mib),
            verdict(&percent(memory), memory.map(|share| share <= scene.memory_aim())),
            visible.map(whole).collect::<Vec<_>>().join(" / "),
            it.bevy_mode().map_or(figure(None), String::from),
        ];
        report.add(&scene.name(), it.json(), cells);
        report.faults.extend(it.fault());
        matches.push(it);
    }
    if bench.bevy_target.is_some() {
        let path = bench.flags.chart.clone().unwrap_or(output_folder()?.join("chart.svg"));
        match std::fs::write(&path, chart(&matches)) {
            Ok(()) => eprintln!("The chart is {}", path.display()),
            Err(error) => report.faults.push(format!("{}: {error}", path.display())),
        }
    }
    Ok(report)
}
