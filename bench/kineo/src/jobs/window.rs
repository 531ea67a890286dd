//! `sprites` in a window on a virtual screen, beside macroquad. Both are timed from outside, by how
//! often the screen changes.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::bench::Bench;
use crate::placement::SIZE;
use crate::programs::build;
use crate::report::{Report, figure, times, verdict};
use crate::scene::Scene;
use crate::screen::{Process, Screen};
use crate::timing::{Limit, Result};

const PATIENCE: Duration = Duration::from_secs(60);

/// The median milliseconds from one picture to the next.
fn frame_ms(game: &Path, arguments: &[&str], bench: &Bench) -> Result<f64> {
    let (mut screen, mut command) = (Screen::start()?, Command::new(game));
    screen.show(command.args(arguments));
    let _running = Process(command.env("KINEO_AUDIO", "off").stdout(Stdio::null()).spawn()?);
    let mut row = move || screen.row(u64::from(SIZE.1 / 2), SIZE.0 as usize);
    let mut last = row()?;
    let mut next_picture = || {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(1));
            if std::mem::replace(&mut last, row()?) != last {
                return Ok(());
            }
        }
        Err(format!("{} shows nothing new; run it to see why", game.display()).into())
    };
    (0..5).try_for_each(|_| next_picture())?;
    let limit = bench.flags.limit();
    let [ms, _] = Limit { seconds: limit.seconds * 4.0, ..limit }.percentiles(&mut next_picture)?;
    Ok(ms)
}

pub fn run(bench: &mut Bench) -> Result<Report> {
    let ours = build("kineo", "flock", None)?;
    let theirs = bench.bevy_target.as_deref();
    let theirs = theirs.map(|it| build("macroquad", "macroquad-bench", Some(it))).transpose()?;
    let count = Scene::Sprites.objects(bench.flags.scale).to_string();
    let (mut kineo, mut macroquad) = (f64::MAX, None::<f64>);
    for _ in 0..bench.flags.runs {
        kineo = kineo.min(frame_ms(&ours, &["--", &count], bench)?);
        if let Some(theirs) = &theirs {
            let ms = frame_ms(theirs, &[&count], bench)?;
            macroquad = Some(macroquad.map_or(ms, |best| best.min(ms)));
        }
    }
    let columns = &["Scene", "kineo ms", "macroquad ms", "Speed", "Aim"];
    let (mut report, speed) = (Report::new("In a window", columns), macroquad.map(|it| it / kineo));
    let aim = verdict("1×", speed.map(|speed| speed > 1.0));
    let cells = vec!["`sprites`".into(), figure(kineo), figure(macroquad), times(speed), aim];
    report.add("sprites", json!({ "kineo_ms": kineo, "macroquad_ms": macroquad }), cells);
    Ok(report)
}
