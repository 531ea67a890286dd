//! Runs the engines in turn, and keeps each one's best run.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::flags::Flags;
use crate::programs::{build, json_output, output_folder};
use crate::scene::Scene;
use crate::timing::{Limit, Result};

/// Bevy's first round tries each way of drawing, its second those within this factor of the
/// fastest, and later ones only the fastest.
const CONTENDER: f64 = 1.25;

/// The share by which the engines' counts of what is in view may differ.
const MOST_VISIBLE_GAP: f64 = 0.05;

/// What one run measured.
#[derive(Clone, Deserialize)]
pub struct Run {
    pub ms: f64,
    pub p99_ms: f64,
    pub rss_mib: Option<f64>,
    pub visible: usize,
    /// How bright each block of its picture is, if it took one.
    pub blocks: Option<Vec<u32>>,
}

/// Puts a run in the place of the best so far if it is faster. The picture stays.
fn keep_best(best: &mut Option<Run>, run: Run) {
    match best {
        Some(best) if run.ms < best.ms => *best = Run { blocks: best.blocks.take(), ..run },
        Some(_) => {}
        None => *best = Some(run),
    }
}

/// Both engines' best runs of one scene.
pub struct Match {
    pub scene: Scene,
    pub kineo: Run,
    /// One for each way of drawing, the fastest first.
    modes: Vec<(&'static str, Run)>,
    /// The ways that did not work on the device.
    pub failed_modes: Vec<&'static str>,
}

impl Match {
    pub fn bevy(&self) -> Option<&Run> {
        self.modes.first().map(|(_, run)| run)
    }

    pub fn bevy_mode(&self) -> Option<&'static str> {
        self.modes.first().map(|(mode, _)| *mode)
    }

    /// How many times as fast as Bevy kineo is.
    pub fn speed(&self) -> Option<f64> {
        Some(self.bevy()?.ms / self.kineo.ms)
    }

    /// What makes the comparison unsound, if anything does.
    pub fn fault(&self) -> Option<String> {
        let (name, ours, theirs) = (self.scene.name(), self.kineo.visible, self.bevy()?.visible);
        (ours.abs_diff(theirs) as f64 > MOST_VISIBLE_GAP * theirs as f64)
            .then(|| format!("in {name}, kineo sees {ours} objects but Bevy sees {theirs}"))
    }

    pub fn json(&self) -> Value {
        let (kineo, bevy) = (&self.kineo, self.bevy());
        let modes: Value = self.modes.iter().map(|(mode, run)| (*mode, run.ms)).collect();
        json!({
            "kineo_ms": kineo.ms,
            "kineo_p99_ms": kineo.p99_ms,
            "kineo_rss_mib": kineo.rss_mib,
            "kineo_visible": kineo.visible,
            "bevy_ms": bevy.map(|run| run.ms),
            "bevy_p99_ms": bevy.map(|run| run.p99_ms),
            "bevy_rss_mib": bevy.and_then(|run| run.rss_mib),
            "bevy_visible": bevy.map(|run| run.visible),
            "bevy_ms_by_mode": modes,
        })
    }
}

/// What the jobs share.
pub struct Bench<'a> {
    pub flags: &'a Flags,
    /// Where Bevy is built, unless kineo is measured alone. `scripts/bench` always names a folder.
    pub bevy_target: Option<PathBuf>,
    bevy_program: Option<PathBuf>,
    /// kineo's best median in each scene that has been timed at its full size, on no device.
    full_size_ms: BTreeMap<Scene, f64>,
}

impl<'a> Bench<'a> {
    pub fn new(flags: &'a Flags) -> Self {
        let bevy_target =
            std::env::var_os("BEVY_TARGET_DIR").filter(|_| !flags.alone).map(PathBuf::from);
        Bench { flags, bevy_target, bevy_program: None, full_size_ms: BTreeMap::new() }
    }

    /// A run of kineo on no device, ready to start.
    pub fn kineo(name: &str, scale: f64, limit: Limit) -> Result<Command> {
        let mut command = Command::new(std::env::current_exe()?);
        command.env("KINEO_BACKEND", "noop").args([name, "--run"]).args([
            format!("--scale={scale}"),
            format!("--frames={}", limit.frames),
            format!("--seconds={}", limit.seconds),
        ]);
        Ok(command)
    }

    /// kineo's best median in a scene at a share of its full size.
    pub fn kineo_ms(&self, scene: Scene, share: f64) -> Result<f64> {
        let mut run = Bench::kineo(&scene.name(), self.flags.scale * share, self.flags.limit())?;
        (0..self.flags.runs)
            .try_fold(f64::MAX, |best, _| Ok(best.min(json_output::<Run>(&mut run)?.ms)))
    }

    /// The same at its full size, which is measured only once for all jobs.
    pub fn full_size_ms(&mut self, scene: Scene) -> Result<f64> {
        let known = self.full_size_ms.get(&scene).copied();
        let ms = known.map_or_else(|| self.kineo_ms(scene, 1.0), Ok)?;
        self.full_size_ms.insert(scene, ms);
        Ok(ms)
    }

    /// Times a scene in both engines. On a device, the first runs also take pictures.
    pub fn compare(&mut self, scene: Scene, on_device: bool) -> Result<Match> {
        if let (Some(target), None) = (&self.bevy_target, &self.bevy_program) {
            self.bevy_program = Some(build("bevy", "bevy-bench", Some(target))?);
        }
        let (name, limit, scale) = (scene.name(), self.flags.limit(), self.flags.scale);
        let (mut ours, mut failed_modes) = (None, Vec::new());
        let mut theirs: Vec<(&str, Option<Run>)> =
            scene.bevy_modes(on_device).iter().map(|mode| (*mode, None)).collect();
        for round in 0..self.flags.runs {
            let folder = (on_device && round == 0).then(output_folder).transpose()?;
            let picture = |by: &str| folder.as_ref().map(|it| it.join(format!("{name}-{by}.png")));

            let mut kineo = Bench::kineo(&name, scale, limit)?;
            if on_device {
                kineo.env_remove("KINEO_BACKEND");
            }
            kineo.args(picture("kineo").into_iter().flat_map(|path| ["--picture".into(), path]));
            keep_best(&mut ours, run(&mut kineo, &format!("{name}, kineo"))?);

            let Some(program) = &self.bevy_program else { continue };
            let times = theirs.iter().filter_map(|(_, best)| Some(best.as_ref()?.ms));
            let bar = times.fold(f64::INFINITY, f64::min) * if round < 2 { CONTENDER } else { 1.0 };
            for (mode, best) in &mut theirs {
                if round > 0 && best.as_ref().is_none_or(|best| best.ms > bar) {
                    continue;
                }
                let mut bevy = Command::new(program);
                bevy.args([&scene.for_bevy().name(), &scene.objects(scale).to_string(), *mode])
                    .arg(if on_device { "gpu" } else { "noop" })
                    .args([limit.frames.to_string(), limit.seconds.to_string()])
                    .args(picture(&format!("bevy-{mode}")));
                match run(&mut bevy, &format!("{name}, Bevy, {mode}")) {
                    Ok(run) => keep_best(best, run),
                    // A device may lack room for what a mode needs.
                    Err(_) if on_device && round == 0 => failed_modes.push(*mode),
                    Err(error) => return Err(error),
                }
            }
            if failed_modes.len() == theirs.len() {
                return Err(format!("Bevy could not draw {name}").into());
            }
        }
        let kineo = ours.ok_or("there were no runs")?;
        if !on_device {
            self.full_size_ms.insert(scene, kineo.ms);
        }
        let mut modes: Vec<_> =
            theirs.into_iter().filter_map(|(mode, best)| Some((mode, best?))).collect();
        modes.sort_by(|(_, a), (_, b)| a.ms.total_cmp(&b.ms));
        Ok(Match { scene, kineo, modes, failed_modes })
    }
}

/// Does a run, and tells how it went.
pub fn run(command: &mut Command, label: &str) -> Result<Run> {
    let run: Run = json_output(command)?;
    eprintln!("{label}: {:.3} ms, p99 {:.3} ms", run.ms, run.p99_ms);
    Ok(run)
}
