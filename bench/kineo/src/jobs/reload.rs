//! The time from saving an edit of the game that `kineo new` makes until a virtual screen shows it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::bench::Bench;
use crate::programs::{build, output};
use crate::report::{Report, figure, verdict};
use crate::screen::{Process, Screen};
use crate::timing::Result;

const EDITS: usize = 50;
const PATIENCE: Duration = Duration::from_secs(120);

/// Each kind of edit, with the most milliseconds that it should take.
const KINDS: [(&str, &str, f64); 2] =
    [("number", "A number", 900.0), ("field", "A new field too", 1200.0)];

/// A pixel of the floor, which the Sun lights.
const FLOOR: (u64, u64) = (300, 400);

pub fn run(_: &mut Bench) -> Result<Report> {
    let (kineo, folder) = (build("../crates/kineo-cli", "kineo", None)?, tempfile::tempdir()?);
    output(Command::new(&kineo).args(["new", "reloaded"]).current_dir(&folder))?;
    let game = folder.path().join("reloaded");
    let mut screen = Screen::start()?;
    let mut dev = Command::new(kineo);
    screen.show(dev.arg("dev").current_dir(&game).env("KINEO_AUDIO", "off"));
    let mut dev = Process(dev.stderr(Stdio::piped()).spawn()?);
    let mut lines = BufReader::new(dev.0.stderr.take().ok_or("kineo dev is mute")?).lines();
    let mut hear = |words: &str| -> Result<String> {
        for line in lines.by_ref() {
            match line? {
                line if line.starts_with(words) => return Ok(line),
                line if line.starts_with("error") || line.starts_with("not reloaded") => {
                    return Err(line.into());
                }
                _ => {}
            }
        }
        Err("kineo dev ended".into())
    };
    hear("running")?;

    // The times of edits that change only a number, and of those that add a field too.
    let (mut times, mut source) =
        ([Vec::new(), Vec::new()], fs::read_to_string(game.join("src/lib.rs"))?);
    for edit in 0..EDITS {
        // Nobody edits the moment that a game appears.
        std::thread::sleep(Duration::from_millis(if edit == 0 { 10_000 } else { 200 }));
        let suns = ["Color::gray(2.6)", "Color::gray(0.5)"];
        source = source.replace(suns[edit % 2], suns[1 - edit % 2]);
        let adds_field = edit % 5 == 4;
        if adds_field {
            source = source.replace("score: u32,", &format!("score: u32, new_{edit}: f32,"));
            source = source.replace("score: 0,", &format!("score: 0, new_{edit}: 1.0,"));
        }
        let (before, saved) = (screen.pixel(FLOOR)?, Instant::now());
        fs::write(game.join("src/lib.rs"), &source)?;
        eprintln!("{}", hear("reloaded in ")?);
        while screen.pixel(FLOOR)? == before {
            if saved.elapsed() > PATIENCE {
                return Err("an edit never showed".into());
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        times[usize::from(adds_field)].push(saved.elapsed().as_secs_f64() * 1000.0);
    }

    let mut report = Report::new(
        "From a save to the screen",
        &["Edit", "Times", "Median ms", "Worst ms", "Aim"],
    );
    for ((key, what, most_ms), mut times) in KINDS.into_iter().zip(times) {
        times.sort_by(f64::total_cmp);
        let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
        let cells = vec![
            what.into(),
            times.len().to_string(),
            figure(median),
            figure(worst),
            verdict(&format!("{most_ms} ms"), median <= most_ms),
        ];
        report.add(key, json!({ "median_ms": median, "worst_ms": worst }), cells);
    }
    Ok(report)
}
