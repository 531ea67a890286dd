//! Measures the play tester, for `scripts/bench explore`: how soon it finds bugs that are planted in
//! the games, beside random input; and its steps a second, beside a plain headless run.

mod bugs;
mod random;

use std::path::Path;
use std::time::{Duration, Instant};

use kineo::prelude::*;
use kineo::testing::{Explorer, Harness};

use crate::bugs::*;

/// How long each player has for each bug.
const TIME: Duration = Duration::from_secs(120);

fn assets(game: &str) -> String {
    format!("{}/../../games/{game}/assets", env!("CARGO_MANIFEST_DIR"))
}

fn explorer<G: Game>(game: &str, seed: u64) -> Explorer<G> {
    let (explorer, assets) = (Explorer::new(Config::default().with_seed(seed)), assets(game));
    if Path::new(&assets).is_dir() { explorer.with_assets(assets) } else { explorer }
}

fn harness<G: Game>(game: &str) -> Harness<G> {
    let assets = assets(game);
    match Path::new(&assets).is_dir() {
        true => Harness::open(Config::default(), assets).expect("the game starts"),
        false => Harness::new(Config::default()),
    }
}

struct Plan {
    /// The bugs or games to try; all if there is none.
    names: Vec<String>,
    seed: u64,
    with_random: bool,
}

impl Plan {
    fn has(&self, name: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|it| it == name)
    }

    fn hunt<B: Bug>(&self) {
        if !self.has(B::NAME) && !self.has("bugs") {
            return;
        }
        let start = Instant::now();
        // The clock is no part of the Model, so this goal only ends the run.
        let explorer = explorer::<Planted<B>>(B::GAME, self.seed).with_early_stop(true);
        let outcome =
            explorer.with_goal("time is up", move |_| start.elapsed() > TIME).run(u64::MAX);
        let (outcome, seconds) = (outcome.expect("the game starts"), start.elapsed().as_secs_f32());
        let found = outcome.findings().first();
        found.iter().for_each(|it| eprintln!("{it}"));
        let lines =
            found.map(|it| format!("{seconds:.0} s, {} lines", it.script().lines().count()));
        let random = self.with_random.then(|| random::time_to::<B>(self.seed, TIME));
        let random = random
            .map(|time| time.map_or("not found".into(), |it| format!("{:.0} s", it.as_secs_f32())));
        let (lines, random) = (lines.unwrap_or("not found".into()), random.unwrap_or_default());
        println!("| {} | {} | {lines} | {random} |", B::GAME, B::WHAT);
    }

    /// Both on one thread. The plain run plays what random input does, so that it leaves the menus.
    fn race<G: Game>(&self, game: &str) {
        if !self.has(game) && !self.has("speed") {
            return;
        }
        let (steps, start) = random::plain_run::<G>(game, self.seed, Duration::from_secs(4));
        let plain = steps as f64 / start.as_secs_f64();
        let start = Instant::now();
        let outcome =
            explorer::<G>(game, self.seed).with_threads(1).run(2 * steps).expect("the game starts");
        let rate = outcome.steps() as f64 / start.elapsed().as_secs_f64();
        println!("| {game} | {plain:.0} | {rate:.0} | {:.2} |", rate / plain);
    }
}

fn main() {
    let (flags, names): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|it| it.starts_with("--"));
    let seed = flags.iter().find_map(|it| it.strip_prefix("--seed=")?.parse().ok()).unwrap_or(0);
    let plan = Plan { names, seed, with_random: !flags.iter().any(|it| it == "--alone") };

    println!("| Game | Bug | The play tester | Random input |\n|---|---|---|---|");
    plan.hunt::<KeyInGate>();
    plan.hunt::<AppleFromOrchard>();
    plan.hunt::<SilentMusic>();
    plan.hunt::<GuardedChest>();
    plan.hunt::<SecondBrazier>();
    plan.hunt::<PausedAtLastHeart>();
    plan.hunt::<InvertedLook>();
    plan.hunt::<FirstCheckpoint>();
    plan.hunt::<MatchPoint>();
    plan.hunt::<LastGrenade>();

    println!("\n| Game | Plain steps a second | Explored | Ratio |\n|---|---|---|---|");
    plan.race::<caverns::Caverns>("caverns");
    plan.race::<derby::Derby>("derby");
    plan.race::<islands::Islands>("islands");
    plan.race::<outpost::Outpost>("outpost");
    plan.race::<pong::Pong>("pong");
    plan.race::<village::Village>("village");
    plan.race::<warren::Warren>("warren");
}
