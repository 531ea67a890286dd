//! The one-cube game's release build from nothing, with its sources already fetched.

use std::time::Instant;

use serde_json::json;

use crate::bench::Bench;
use crate::programs::{build, cargo, output, output_folder};
use crate::report::{Report, figure, percent, verdict};
use crate::timing::Result;

const AIM: f64 = 0.6;

fn seconds(package: &str) -> Result<f64> {
    output(&mut cargo("fetch", package))?;
    let target = output_folder()?.join("cold");
    if target.exists() {
        std::fs::remove_dir_all(&target)?;
    }
    let start = Instant::now();
    build(package, "cube", Some(&target))?;
    let seconds = start.elapsed().as_secs_f64();
    std::fs::remove_dir_all(&target)?;
    Ok(seconds)
}

pub fn run(bench: &mut Bench) -> Result<Report> {
    let mut report = Report::new("Building one cube", &["What", "kineo", "Bevy", "Share", "Aim"]);
    let ours = seconds("kineo")?;
    let theirs = bench.bevy_target.is_some().then(|| seconds("bevy")).transpose()?;
    let share = theirs.map(|theirs| ours / theirs);
    let cells = vec![
        "Cold release build, s".into(),
        figure(ours),
        figure(theirs),
        percent(share),
        verdict(&percent(Some(AIM)), share.map(|share| share <= AIM)),
    ];
    report.add("seconds", json!({ "kineo": ours, "bevy": theirs }), cells);
    Ok(report)
}
