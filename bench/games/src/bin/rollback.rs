//! Times Derby's Match for four players at four machines, with a rollback of 8 steps at every step, and
//! for four at one machine. docs/performance.md gives the method.

use std::time::Instant;

use derby::{Controls, Derby, Driver, Meeting, Wishes};
use kineo::prelude::*;
use kineo::testing::{Harness, Network};
use kineo_bench_shared::timing::{Result, ms_since};
use serde::{Deserialize, Serialize};

const HZ: u32 = 60;
const DEPTH: u32 = 8;
const PLAYERS: usize = 4;
const ROUNDS: u32 = 40;

/// Counts the steps that its Meeting has taken, for this program alone.
#[derive(Clone, Serialize, Deserialize)]
struct Counted(Meeting);

thread_local!(static STEPS: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });

impl Match for Counted {
    type Controls = Wishes;
    const MAX_PLAYERS: usize = PLAYERS;

    fn step(&mut self, players: &Players<Wishes>, results: &QueryResults, dt: f32) -> Vec<Command> {
        STEPS.set(STEPS.get() + 1);
        self.0.step(players, results, dt).clear();
        Vec::new()
    }

    fn view(&self) -> Scene {
        self.0.view()
    }
}

/// A Driver for each player at this machine. Their steering trembles, so that no prediction holds.
#[derive(Clone, Serialize, Deserialize)]
struct Racers(Online<Counted>, Vec<Driver>);

impl Game for Racers {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_step_hz(HZ)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let meeting = Counted(Derby::init(&Config::default()).0.meeting.state().clone());
        let is_alone = !config.args().is_empty();
        let drivers = vec![Driver::new(15.0); if is_alone { PLAYERS } else { 1 }];
        let join = (!is_alone).then(|| Command::join("bench"));
        (Racers(Online::new(meeting).with_input_delay(0.0), drivers), join.into_iter().collect())
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        let Racers(online, drivers) = self;
        let Meeting { race, roads, .. } = &online.state().0;
        let wishes = drivers.iter_mut().enumerate().map(|(nth, driver)| {
            let drive = |(car, roads)| driver.step(race.body(car), race.flag().1, roads, dt);
            let mut controls =
                online.local_player(nth).zip(roads.as_ref()).map_or(Controls::STOP, drive);
            controls.steering += (online.steps() % 97) as f32 * 1e-5;
            Wishes { controls, starts: true }
        });
        online.step(wishes.collect::<Vec<_>>(), input, results, dt)
    }

    fn view(&self) -> Scene {
        Scene::default()
    }
}

fn main() -> Result<()> {
    let mut net = Network::<Racers>::new(PLAYERS, Config::default())
        .with_lag((DEPTH as f32 - 0.5) / HZ as f32);
    let mut alone = Harness::<Racers>::new(Config::default().with_args(["alone"]));
    net.play(["wait 6s"])?;
    let (mut online_ms, mut alone_ms, mut online_steps) = (0.0, 0.0, 0);
    for _ in 0..ROUNDS {
        // Each second, the one alone goes on from the room's Match, so both have as much to do.
        *alone.model_mut().0.state_mut().ok_or("it is in a room")? =
            net.peer(0).model().0.state().clone();
        let start = Instant::now();
        alone.play("wait 1s")?;
        alone_ms += ms_since(start);
        let (start, before) = (Instant::now(), STEPS.get());
        net.play(["wait 1s"])?;
        (online_ms, online_steps) =
            (online_ms + ms_since(start), online_steps + STEPS.get() - before);
    }
    if let Some(warning) = (0..PLAYERS).find_map(|peer| net.peer(peer).warnings().first()) {
        return Err(warning.to_string().into());
    }
    let ticks = f64::from(ROUNDS * HZ);
    let (step, tick) = (alone_ms / ticks, online_ms / ticks / PLAYERS as f64);
    // Of the steps of one tick, one is new and one is taken for the smoothing.
    let redone = f64::from(online_steps) / ticks / PLAYERS as f64 - 2.0;
    println!("A step alone: {step:.3} ms");
    println!("A step online, with a rollback of {redone:.1} steps: {tick:.3} ms");
    println!("The rollback, against those steps alone: {:.2}×", (tick - step) / (redone * step));
    Ok(())
}
