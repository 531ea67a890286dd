//! Plays a game's playthrough for `scripts/bench spikes`, and prints each frame's second in the
//! game and its milliseconds. As a crate of its own, it spares other jobs the building of games.

use std::error::Error;
use std::marker::PhantomData;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use caverns::Caverns;
use islands::Islands;
use kineo::prelude::*;
use kineo::testing::Harness;
use serde::{Deserialize, Serialize};

const USAGE: &str = "usage: kineo-spikes islands|caverns FRAMES_A_SECOND WIDTH HEIGHT gpu|cpu";

/// Keeps the Inputs that a script would give `G`. A Harness plays a script in one go, so frames can
/// be drawn between its steps only by feeding them one at a time.
#[derive(Clone, Serialize, Deserialize)]
struct Tape<G> {
    inputs: Vec<Input>,
    game: PhantomData<G>,
}

impl<G: Game> Game for Tape<G> {
    fn launch(config: &Config) -> Launch {
        G::launch(config)
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Tape { inputs: Vec::new(), game: PhantomData }, vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        self.inputs.push(input.clone());
        vec![]
    }

    fn view(&self) -> Scene {
        Scene::default()
    }
}

fn play<G: Game>(arguments: &[&str], has_won: fn(&G) -> bool) -> Result<(), Box<dyn Error>> {
    let [name, rate, width, height, renderer @ ("gpu" | "cpu")] = *arguments else {
        return Err(USAGE.into());
    };
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games").join(name);
    let mut tape = Harness::<Tape<G>>::open(Config::default(), folder.join("assets"))?;
    tape.play(&std::fs::read_to_string(folder.join("playthrough.txt"))?)?;

    let step_hz = G::launch(&Config::default()).step_hz() as usize;
    let steps_to_a_frame = step_hz.div_ceil(rate.parse::<std::num::NonZeroUsize>()?.get());
    let (width, height) = (width.parse()?, height.parse()?);
    let mut game = Harness::<G>::open(Config::default(), folder.join("assets"))?;
    let (mut steps, mut frames) = (0, Vec::new());
    for inputs in tape.model().inputs.chunks(steps_to_a_frame) {
        let start = Instant::now();
        for input in inputs {
            game.step(input.clone().with_software_rendering(renderer == "cpu"));
        }
        game.measure(0.5, width, height)?;
        steps += inputs.len();
        frames.push((steps as f64 / step_hz as f64, start.elapsed().as_secs_f64() * 1000.0));
    }
    if !has_won(game.model()) {
        return Err(format!("the playthrough of {name} did not win").into());
    }
    println!("{}", serde_json::to_string(&frames)?);
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let played = match arguments.first() {
        Some(&"islands") => play(&arguments, |game: &Islands| game.won),
        Some(&"caverns") => play(&arguments, |game: &Caverns| game.won),
        _ => Err(USAGE.into()),
    };
    let Err(error) = played else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
