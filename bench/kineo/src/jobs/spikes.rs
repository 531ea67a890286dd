//! The slow frames in the playthroughs of whole games, which bench/spikes plays.

use std::process::Command;

use serde_json::json;

use crate::bench::Bench;
use crate::programs::{build, json_output};
use crate::report::{Report, figure, verdict, whole};
use crate::timing::Result;

/// A frame that takes more than this many medians is a spike.
const SPIKE: f64 = 3.0;
/// The worst spikes that are named under the table. `--json` has them all.
const NAMED: usize = 8;

/// How the games are drawn.
struct Setting {
    name: &'static str,
    /// What `KINEO_BACKEND` is.
    backend: &'static str,
    /// The frames to a second of the game, the size, and the kind of renderer that it is told of.
    arguments: [&'static str; 4],
    most_plays: u32,
}

const SETTINGS: [Setting; 2] = [
    Setting {
        name: "noop",
        backend: "noop",
        arguments: ["60", "640", "360", "gpu"],
        most_plays: 3,
    },
    Setting { name: "device", backend: "", arguments: ["3", "320", "180", "cpu"], most_plays: 2 },
];

/// Its second in the game, and its milliseconds.
type Frame = (f64, f64);

/// The frames after the first second, the slowest first. There is at least one.
struct Ranking(Vec<Frame>);

impl Ranking {
    fn of(frames: &[Frame]) -> Result<Ranking> {
        let mut frames: Vec<Frame> = frames.iter().copied().filter(|(at, _)| *at > 1.0).collect();
        frames.sort_by(|a, b| b.1.total_cmp(&a.1));
        if frames.is_empty() {
            Err("the playthrough is too short".into())
        } else {
            Ok(Ranking(frames))
        }
    }

    fn median(&self) -> f64 {
        self.0[self.0.len() / 2].1
    }

    fn spikes(&self) -> &[Frame] {
        &self.0[..self.0.partition_point(|(_, ms)| *ms > SPIKE * self.median())]
    }
}

pub fn run(bench: &mut Bench) -> Result<Report> {
    let mut report = Report::new(
        "Spikes",
        &["Game", "Drawn by", "Frames", "Median ms", "Worst ms", "Over 3× the median", "Aim"],
    );
    let program = build("spikes", "kineo-spikes", None)?;
    for game in ["islands", "caverns"] {
        for Setting { name, backend, arguments, most_plays } in SETTINGS {
            let mut play = Command::new(&program);
            // A player's first play has no compiled shaders to draw on.
            play.env("MESA_SHADER_CACHE_DISABLE", "true").env("KINEO_BACKEND", backend);
            play.arg(game).args(arguments);
            let mut frames: Vec<Frame> = json_output(&mut play)?;
            let mut ranking = Ranking::of(&frames)?;
            // The game's own spikes come in every play, and the machine's do not.
            for _ in 1..bench.flags.runs.min(most_plays) {
                if !ranking.spikes().is_empty() {
                    let again: Vec<Frame> = json_output(&mut play)?;
                    frames.iter_mut().zip(again).for_each(|((_, ms), again)| *ms = ms.min(again.1));
                    ranking = Ranking::of(&frames)?;
                }
            }
            let (spikes, median, worst) = (ranking.spikes(), ranking.median(), ranking.0[0].1);

            let cells = vec![
                format!("`{game}`"),
                name.into(),
                whole(ranking.0.len()),
                figure(median),
                figure(worst),
                whole(spikes.len()),
                verdict("none", spikes.is_empty()),
            ];
            let listed: Vec<_> =
                spikes.iter().map(|(at, ms)| json!({ "second": at, "ms": ms })).collect();
            let json = json!({ "median_ms": median, "worst_ms": worst, "spikes": listed });
            report.add(&format!("{game}_{name}"), json, cells);
            if !spikes.is_empty() {
                let named = spikes.iter().take(NAMED);
                let named: Vec<_> =
                    named.map(|(at, ms)| format!("{} ms at {at:.2} s", figure(*ms))).collect();
                report.notes.push(format!("- `{game}`, {name}: {}", named.join(", ")));
            }
        }
    }
    Ok(report)
}
