//! The one-cube game's stripped size, and the time from its start until a virtual screen shows it.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::bench::Bench;
use crate::programs::{build, output, output_folder};
use crate::report::{Report, figure, percent, verdict};
use crate::timing::Result;

const MOST_MIB: f64 = 20.0;
/// The most time that kineo should take to its first frame, as a share of Bevy's.
const START_AIM: f64 = 0.5;
const PATIENCE: Duration = Duration::from_secs(60);

/// With no window manager, both games' windows are 960×540 at the top left.
const MIDDLE: (u64, u64) = (480, 270);
const CORNER: (u64, u64) = (8, 8);

/// A process that ends with its measurement, even if that fails.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The file in which Xvfb keeps its screen, in the XWD format.
struct Screen(File);

impl Screen {
    fn word(&mut self, offset: u64) -> Result<[u8; 4]> {
        let mut bytes = [0; 4];
        self.0.seek(SeekFrom::Start(offset))?;
        self.0.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn pixel(&mut self, (x, y): (u64, u64)) -> Result<u32> {
        let mut field = |offset| self.word(offset).map(|it| u64::from(u32::from_be_bytes(it)));
        let (header, row, colors) = (field(0)?, field(48)?, field(76)?);
        Ok(u32::from_ne_bytes(self.word(header + colors * 12 + y * row + x * 4)?) & 0xff_ffff)
    }
}

/// The milliseconds until the window shows anything, and until it shows the cube. Bevy draws its
/// background while its shaders still compile.
fn start_ms(game: &Path) -> Result<[f64; 2]> {
    let folder = output_folder()?;
    let server = Command::new("Xvfb")
        .args("-displayfd 1 -nolisten tcp -noreset -nocursor -screen 0 1024x768x24".split(' '))
        .arg("-fbdir")
        .arg(&folder)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let mut server = Process(server.map_err(|error| format!("Xvfb could not start: {error}"))?);
    let mut number = String::new();
    BufReader::new(server.0.stdout.as_mut().ok_or("Xvfb is mute")?).read_line(&mut number)?;
    let mut screen = Screen(File::open(folder.join("Xvfb_screen0"))?);

    let mut command = Command::new(game);
    command.env("DISPLAY", format!(":{}", number.trim())).env_remove("WAYLAND_DISPLAY");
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

pub fn run(bench: &mut Bench) -> Result<Report> {
    let mut games = vec![build("kineo", "cube", None)?];
    if let Some(target) = &bench.bevy_target {
        games.push(build("bevy", "cube", Some(target))?);
    }
    // For each engine: its MiB, and its two best times.
    let mut figures = Vec::new();
    for (game, engine) in games.iter_mut().zip(["kineo", "bevy"]) {
        let stripped = output_folder()?.join(format!("cube-{engine}"));
        output(Command::new("strip").arg("-o").arg(&stripped).arg(&game))?;
        figures.push([stripped.metadata()?.len() as f64 / f64::from(1 << 20), f64::MAX, f64::MAX]);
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
    Ok(report)
}
