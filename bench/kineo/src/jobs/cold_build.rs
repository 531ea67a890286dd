//! The release builds from nothing of the smallest games, with their sources already fetched.

use std::time::Instant;

use serde_json::json;

use crate::bench::Bench;
use crate::programs::{build, cargo, output, output_folder};
use crate::report::{Report, figure, percent, verdict};
use crate::timing::Result;

/// Each game, with the most time that it should take, as a share of that of Bevy's cube.
const GAMES: [(&str, &str, f64); 2] = [
    ("cube", "One cube, with the default features", 0.4),
    ("square", "One square, with only `host`", 0.25),
];

fn seconds(package: &str, program: &str) -> Result<f64> {
    output(&mut cargo("fetch", package))?;
    let target = output_folder()?.join("cold");
    if target.exists() {
        std::fs::remove_dir_all(&target)?;
    }
    let start = Instant::now();
    build(package, program, Some(&target))?;
    let seconds = start.elapsed().as_secs_f64();
    std::fs::remove_dir_all(&target)?;
    Ok(seconds)
}

pub fn run(bench: &mut Bench) -> Result<Report> {
    let columns = &["Game", "kineo s", "Bevy's cube s", "Share", "Aim"];
    let mut report = Report::new("Cold release builds", columns);
    let theirs = bench.bevy_target.is_some().then(|| seconds("bevy", "cube")).transpose()?;
    for (game, what, aim) in GAMES {
        let ours = seconds(game, game)?;
        let share = theirs.map(|theirs| ours / theirs);
        let aim = verdict(&percent(Some(aim)), share.map(|share| share <= aim));
        let cells = vec![what.into(), figure(ours), figure(theirs), percent(share), aim];
        let key = if game == "cube" { "seconds" } else { "seconds_2d" };
        report.add(key, json!({ "kineo": ours, "bevy": theirs }), cells);
    }
    Ok(report)
}
