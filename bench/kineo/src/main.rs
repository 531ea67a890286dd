//! Times whole frames of the benchmark scenes. docs/performance.md gives the method.

mod flock;
mod graph;
mod scenes;

use std::collections::BTreeMap;
use std::error::Error;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use clap::{Parser, ValueEnum};
use kineo::testing::Harness;
use kineo::{Config, Game, Input};
use serde::{Deserialize, Serialize};

use crate::flock::Flock;
use crate::graph::Retained;
use crate::scenes::{Drift, Hierarchy};

#[derive(Clone, Copy, ValueEnum)]
enum Scene {
    Moving,
    Hierarchy,
    Static,
    Big,
    Graph,
    Churn,
    Shadows,
    Sprites,
}

/// Times whole frames of kineo: step, view, pairing, interpolation, culling and submitting.
#[derive(Parser)]
#[command(name = "scripts/bench")]
struct Flags {
    /// The scenes to time [default: all]
    scenes: Vec<Scene>,
    /// Print an object keyed by scene
    #[arg(long)]
    json: bool,
    /// Draw on the real GPU and wait for it, instead of timing the CPU's side alone
    #[arg(long)]
    gpu: bool,
    /// Multiply each scene's number of objects
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// The runs of each scene, of which the best median counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The frames timed in each run
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// Be one run. Each has a process of its own, so that its peak memory is its own.
    #[arg(long, hide = true)]
    run: bool,
}

#[derive(Serialize, Deserialize)]
struct Measured {
    kineo_ms: f64,
    kineo_rss_mib: Option<f64>,
    kineo_visible: usize,
}

fn measure<G: Game>(count: u32, name: &str, flags: &Flags) -> Result<Measured, kineo::Error> {
    let count = (f64::from(count) * flags.scale) as usize;
    let mut game =
        Harness::<G>::new(Config::default().with_seed(1).with_args([&count.to_string(), name]));
    let (mut times, mut kineo_visible) = (Vec::new(), 0);
    let warm_up = flags.frames.div_ceil(10);
    for _ in 0..warm_up + flags.frames {
        let start = Instant::now();
        game.step(Input::default());
        let stats = game.draw(0.5, 640, 360)?;
        kineo_visible = stats.visible() + stats.sprites();
        times.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    let times = &mut times[warm_up as usize..];
    times.sort_by(f64::total_cmp);
    Ok(Measured { kineo_ms: times[times.len() / 2], kineo_rss_mib: peak_memory(), kineo_visible })
}

/// The most that this process has had resident, where the system tells.
fn peak_memory() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    kib.parse::<f64>().ok().map(|kib| kib / 1024.0)
}

fn one_run(scene: Scene, flags: &Flags) -> Result<Measured, kineo::Error> {
    match scene {
        Scene::Moving => measure::<Drift>(100_000, "moving", flags),
        Scene::Static => measure::<Drift>(100_000, "static", flags),
        Scene::Big => measure::<Drift>(1_000_000, "big", flags),
        Scene::Graph => measure::<Retained>(1_000_000, "graph", flags),
        Scene::Shadows => measure::<Drift>(100_000, "shadows", flags),
        Scene::Hierarchy => measure::<Hierarchy>(10_000, "hierarchy", flags),
        Scene::Sprites => measure::<Flock>(100_000, "sprites", flags),
        Scene::Churn => measure::<Drift>(100_000, "churn", flags),
    }
}

fn best_run(name: &str, flags: &Flags) -> Result<Measured, Box<dyn Error>> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args([
        name,
        "--run",
        "--scale",
        &flags.scale.to_string(),
        "--frames",
        &flags.frames.to_string(),
    ]);
    if !flags.gpu {
        command.env("KINEO_BACKEND", "noop");
    }
    let mut runs: Vec<Measured> = Vec::new();
    for _ in 0..flags.runs {
        let output = command.stderr(Stdio::inherit()).output()?;
        runs.push(
            serde_json::from_slice(&output.stdout)
                .map_err(|_| format!("a run of {name} ended with {}", output.status))?,
        );
    }
    Ok(runs.into_iter().min_by(|a, b| a.kineo_ms.total_cmp(&b.kineo_ms)).ok_or("no runs")?)
}

fn report(flags: &Flags) -> Result<(), Box<dyn Error>> {
    if let (true, [scene]) = (flags.run, &flags.scenes[..]) {
        println!("{}", serde_json::to_string(&one_run(*scene, flags)?)?);
        return Ok(());
    }
    if !flags.json {
        println!("{:<12}{:>10}{:>10}{:>10}", "scene", "ms", "MiB", "visible");
    }
    let scenes = if flags.scenes.is_empty() { Scene::value_variants() } else { &flags.scenes };
    let mut all = BTreeMap::new();
    for scene in scenes.iter().filter_map(Scene::to_possible_value) {
        let (name, best) = (scene.get_name().to_owned(), best_run(scene.get_name(), flags)?);
        if !flags.json {
            let memory = best.kineo_rss_mib.map_or("-".into(), |mib| format!("{mib:.0}"));
            println!("{name:<12}{:>10.3}{memory:>10}{:>10}", best.kineo_ms, best.kineo_visible);
        }
        all.insert(name, best);
    }
    if flags.json {
        println!("{}", serde_json::to_string_pretty(&all)?);
    }
    Ok(())
}

fn main() -> ExitCode {
    report(&Flags::parse()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
