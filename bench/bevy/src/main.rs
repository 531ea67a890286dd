//! One run of one benchmark scene in Bevy, for `scripts/bench`. docs/performance.md gives the
//! method, and each choice that is made in Bevy's favour.

mod buttons;
mod crowd;
mod cubes;
mod device;
mod engine;
mod mode;
#[path = "../../shared/placement.rs"]
mod placement;
mod props;
mod sprites;
#[path = "../../shared/timing.rs"]
mod timing;
#[path = "../../shared/varied.rs"]
mod varied;
mod view;

use std::path::Path;
use std::process::ExitCode;

use crate::engine::Engine;
use crate::mode::Mode;
use crate::timing::{Limit, Result, measure};

const USAGE: &str = "usage: bevy-bench SCENE OBJECTS MODE noop|gpu FRAMES SECONDS [PICTURE.png]";

fn run(arguments: &[&str]) -> Result<()> {
    let [scene, count, mode, device @ ("noop" | "gpu"), frames, seconds, ref picture @ ..] =
        *arguments
    else {
        return Err(USAGE.into());
    };
    let set_up: fn(&mut Engine, usize, Mode) -> Result<()> = match scene {
        "moving" => cubes::moving,
        "hierarchy" => cubes::hierarchy,
        "static" => cubes::still,
        "big" => cubes::big,
        "graph" => cubes::graph,
        "churn" => cubes::churn,
        "shadows" => cubes::shadows,
        "sprites" => sprites::flock,
        "crowd" => crowd::crowd,
        "varied" => props::varied,
        "ui" => buttons::grid,
        _ => return Err(format!("there is no scene named {scene}").into()),
    };
    let (count, mode) = (count.parse()?, mode.parse()?);
    let limit = Limit { frames: frames.parse()?, seconds: seconds.parse()? };

    let mut engine = Engine::new(device == "gpu")?;
    set_up(&mut engine, count, mode)?;
    engine.start()?;
    println!("{}", measure(&mut engine, limit, picture.first().map(Path::new))?);
    // Taking a million entities apart would only keep the next run waiting.
    engine.abandon();
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Err(error) = run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
