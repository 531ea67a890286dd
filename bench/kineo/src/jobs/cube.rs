//! The one-cube game's stripped size, and the time from its start until a virtual screen shows it.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::bench::Bench;
use crate::programs::{build, output, output_folder, repository};
use crate::report::{Report, figure, percent, verdict};
use crate::screen::{Process, Screen};
use crate::timing::Result;

const MOST_MIB: f64 = 20.0;
const MOST_SHIPPED_MIB: f64 = 10.0;
/// The most time that kineo should take to its first frame, as a share of Bevy's.
const START_AIM: f64 = 0.5;
const PATIENCE: Duration = Duration::from_secs(60);

/// With no window manager, both games' windows are 960×540 at the top left.
const MIDDLE: (u64, u64) = (480, 270);
const CORNER: (u64, u64) = (8, 8);

/// The milliseconds until the window shows anything, and until it shows the cube. Bevy draws its
/// background while its shaders still compile.
fn start_ms(game: &Path) -> Result<[f64; 2]> {
    let (mut screen, mut command) = (Screen::start()?, Command::new(game));
    screen.show(&mut command);
    let (start, mut first) = (Instant::now(), None);
    let mut running = Process(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
    while running.0.try_wait()?.is_none() && start.elapsed() < PATIENCE {
        let (middle, ms) = (screen.pixel(MIDDLE)?, start.elapsed().as_secs_f64() * 1000.0);
        if middle != 0 {
            let first = *first.get_or_insert(ms);
            if middle != screen.pixel(CORNER)? {
                return Ok([first, ms]);
            }
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    Err(format!("{} showed no cube; run it to see why", game.display()).into())
}

fn mib(file: &Path) -> Result<f64> {
    Ok(file.metadata()?.len() as f64 / f64::from(1 << 20))
}

/// The size of the program that `kineo ship` makes, which has to show its cube too.
fn shipped_mib() -> Result<f64> {
    let mut ship = Command::new(build("../crates/kineo-cli", "kineo", None)?);
    let places = output(ship.arg("ship").current_dir(repository().join("bench/cube")))?;
    let places = String::from_utf8(places)?;
    let game = Path::new(places.lines().next().unwrap_or_default()).join("cube");
    start_ms(&game).and_then(|_| mib(&game))
}

pub fn run(bench: &mut Bench) -> Result<Report> {
    let mut games = vec![build("cube", "cube", None)?];
    if let Some(target) = &bench.bevy_target {
        games.push(build("bevy", "cube", Some(target))?);
    }
    // For each engine: its MiB, and its two best times.
    let mut figures = Vec::new();
    for (game, engine) in games.iter_mut().zip(["kineo", "bevy"]) {
        let stripped = output_folder()?.join(format!("cube-{engine}"));
        output(Command::new("strip").arg("-o").arg(&stripped).arg(&game))?;
        figures.push([mib(&stripped)?, f64::MAX, f64::MAX]);
        *game = stripped;
    }
    for _ in 0..bench.flags.runs {
        for (game, [_, first, cube]) in games.iter().zip(&mut figures) {
            let times = start_ms(game)?;
            (*first, *cube) = (first.min(times[0]), cube.min(times[1]));
        }
    }

    let mut report = Report::new("One cube", &["What", "kineo", "Bevy", "Share", "Aim"]);
    let rows = [
        ("stripped_mib", "Stripped size, MiB"),
        ("first_frame_ms", "Start to the first frame, ms"),
        ("cube_shown_ms", "Start to the first frame with the cube, ms"),
    ];
    for (at, (key, what)) in rows.into_iter().enumerate() {
        let (ours, theirs) = (figures[0][at], figures.get(1).map(|bevy| bevy[at]));
        let share = theirs.map(|theirs| ours / theirs);
        let aim = match at {
            0 => verdict(&format!("{MOST_MIB} MiB"), ours < MOST_MIB),
            _ => verdict(&percent(Some(START_AIM)), share.map(|share| share <= START_AIM)),
        };
        let cells = vec![what.into(), figure(ours), figure(theirs), percent(share), aim];
        report.add(key, json!({ "kineo": ours, "bevy": theirs }), cells);
    }
    let ours = shipped_mib()?;
    let aim = verdict(&format!("{MOST_SHIPPED_MIB} MiB"), ours < MOST_SHIPPED_MIB);
    let what = "Size from `kineo ship`, MiB".into();
    let cells = vec![what, figure(ours), figure(None), figure(None), aim];
    report.add("shipped_mib", json!({ "kineo": ours }), cells);
    Ok(report)
}
