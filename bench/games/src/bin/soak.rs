//! Plays one of the games under random input, recorded, mixed and drawn, for `scripts/bench soak`.
//! It prints a row of the table in docs/performance.md, and fails if memory is not flat.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use kineo::prelude::*;
use kineo::testing::Harness;
use kineo_bench_games::resident_mib;
use serde::{Deserialize, Serialize};

const USAGE: &str = "usage: kineo-soak pong|islands|caverns|village [MINUTES]";

/// What memory may grow by in the last two thirds of a run, by when the snapshots are at their most.
const MOST_GROWTH_MIB: f64 = 8.0;

/// Buttons, and how often a second the player takes up or lets go of one of them.
const HABITS: [(&str, f32); 4] = [
    ("W A S D D Up Down Left Right", 5.0),
    ("Space Z X J MouseLeft MouseRight", 3.0),
    ("Enter", 0.5),
    ("Escape Tab P Q G F5 F9 Digit1 Digit2", 0.1),
];

/// A game that cannot be quit.
#[derive(Clone, Serialize, Deserialize)]
struct Endless<G>(G);

impl<G: Game> Game for Endless<G> {
    fn launch(config: &Config) -> Launch {
        G::launch(config)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let (game, commands) = G::init(config);
        (Endless(game), commands)
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        let mut commands = self.0.step(input, results, dt);
        commands.retain(|command| !matches!(command, Command::Quit));
        commands
    }

    fn loaded(&mut self, pack: &str, manifest: &Manifest) {
        self.0.loaded(pack, manifest);
    }

    fn view(&self) -> Scene {
        self.0.view()
    }
}

/// A player whose mouse moves at every step.
struct Player {
    rng: Rng,
    held: Vec<&'static str>,
    size: (u32, u32),
}

impl Player {
    fn script_for_a_second(&mut self, step_hz: u32) -> String {
        let (rng, mut script) = (&mut self.rng, String::new());
        if rng.chance(0.01) {
            self.size = (320 + rng.below(1600) as u32, 240 + rng.below(840) as u32);
            script += &format!("size {}x{}\n", self.size.0, self.size.1);
        }
        for _ in 0..step_hz {
            for (buttons, rate) in HABITS {
                if rng.chance(rate / step_hz as f32) {
                    let buttons: Vec<_> = buttons.split(' ').collect();
                    let button = buttons[rng.below(buttons.len())];
                    let at = self.held.iter().position(|held| *held == button);
                    script += &format!("{} {button}\n", if at.is_some() { "up" } else { "down" });
                    match at {
                        Some(at) => _ = self.held.remove(at),
                        None => self.held.push(button),
                    }
                }
            }
            let [x, y] = [self.size.0, self.size.1].map(|side| rng.below(side as usize));
            let [right, down] = [(); 2].map(|()| rng.range(-4.0..4.0).round());
            script += &format!("pointer {x} {y}\nmotion {right} {down}\nwait 1\n");
        }
        script
    }
}

fn soak<G: Game>(name: &str, minutes: usize, plays: fn(&G) -> bool) -> Result<(), Box<dyn Error>> {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../games/{name}/assets"));
    let mut run = Harness::<Endless<G>>::open(Config::default(), assets)?.with_recording();
    run.start_mix();
    let launch = G::launch(&Config::default());
    let mut player = Player { rng: Rng::new(1), held: Vec::new(), size: launch.size() };
    let (seconds, mut in_play) = (minutes * 60, 0);
    // The most that is resident in each sixth of the run.
    let mut peaks = [0.0_f64; 6];
    for second in 0..seconds {
        run.play(&player.script_for_a_second(launch.step_hz()))?;
        run.measure(0.5, player.size.0, player.size.1)?;
        if !run.take_mix().samples().as_flattened().iter().all(|value| value.abs() <= 1.0) {
            return Err(format!("the sound of {name} is out of range in second {second}").into());
        }
        in_play += usize::from(plays(&run.model().0));
        let peak = &mut peaks[second * 6 / seconds];
        *peak = peak.max(resident_mib().ok_or("only Linux tells a process its memory here")?);
    }
    run.warnings().iter().for_each(|warning| eprintln!("{warning}"));
    let replay = std::env::temp_dir().join(format!("kineo-soak-{}.replay", std::process::id()));
    run.save_replay(&replay)?;
    let tape_mib = replay.metadata()?.len() as f64 / f64::from(1 << 20);
    std::fs::remove_file(replay)?;

    let (shown, share) = (peaks.map(|peak| format!("{peak:.1}")), in_play * 100 / seconds);
    println!("| {name} | {} | {share}% | {} | {tape_mib:.1} |", run.steps(), shown.join(", "));
    match peaks[5] - peaks[1] {
        grown if grown > MOST_GROWTH_MIB => Err(format!("{name} grew by {grown:.1} MiB").into()),
        _ => Ok(()),
    }
}

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let name = arguments.next().unwrap_or_default();
    let minutes = arguments.next().map_or(Some(60), |it| it.parse().ok().filter(|it| *it > 0));
    let soaked = match (name.as_str(), minutes) {
        ("pong", Some(minutes)) => soak(&name, minutes, |_: &pong::Pong| true),
        ("village", Some(minutes)) => soak(&name, minutes, |_: &village::Village| true),
        ("islands", Some(minutes)) => {
            soak(&name, minutes, |it: &islands::Islands| it.screen == islands::Screen::Playing)
        }
        ("caverns", Some(minutes)) => {
            soak(&name, minutes, |it: &caverns::Caverns| it.screen == caverns::Screen::Playing)
        }
        _ => Err(USAGE.into()),
    };
    let Err(error) = soaked else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
