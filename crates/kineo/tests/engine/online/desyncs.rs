//! Matches that break the rules.

use std::cell::Cell;
use std::sync::{Arc, Mutex};

use super::*;

thread_local!(static MACHINE: Cell<u64> = const { Cell::new(0) });

/// From its 600th step on, it has one of four faults.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Leaky {
    fault: String,
    steps: u32,
    cars: [(u32, f32); 3],
    #[serde(skip)]
    skipped: u32,
    shared: Arc<Mutex<u32>>,
}

impl Match for Leaky {
    type Controls = [u64; 4];

    fn step(&mut self, _: &Players<[u64; 4]>, _: &QueryResults, _: f32) -> Vec<Command> {
        self.steps += 1;
        self.skipped += u32::from(self.steps >= 600);
        match self.fault.as_str() {
            "once" if self.steps == 600 && MACHINE.get() == 2 => self.cars[1].1 = 2.5,
            "always" if self.steps >= 600 => self.cars[2].0 += MACHINE.get() as u32,
            "skip" => self.cars[0].0 = self.skipped,
            "share" if self.steps >= 600 => *self.shared.lock().unwrap() += 1,
            _ => {}
        }
        vec![]
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Garage(Online<Leaky>, u64);

impl Game for Garage {
    fn init(config: &Config) -> (Self, Vec<Command>) {
        let leaky = Leaky { fault: config.args()[0].clone(), ..Leaky::default() };
        let join = Command::join_as("a", format!("p{}", config.seed()));
        (Garage(Online::new(leaky), config.seed()), vec![join])
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        MACHINE.set(self.1);
        self.0.step([[0; 4]], input, results, dt)
    }

    fn view(&self) -> Scene {
        Scene::default()
    }
}

#[test]
fn within_a_second_each_peer_names_the_step_and_the_field_and_leaves_a_replay_and_then_it_heals() {
    let mut net = Network::<Garage>::new(0, Config::default()).with_lag(0.05).with_loss(0.05);
    for seed in 0..3 {
        net.add(
            Harness::new(Config::default().with_seed(seed).with_args(["once"])).with_recording(),
        );
    }
    while net.peer(0).model().0.state().steps < 600 {
        net.play(["wait 1"]).unwrap();
    }
    wait(&mut net, 1.0);
    for (peer, words) in [
        (0, "from that of \"p2\" at step 600: cars[1][1] is 0 here, and 2.5 there"),
        (1, "from that of \"p2\" at step 600: cars[1][1] is 0 here, and 2.5 there"),
        (2, "from that of \"p0\" at step 600: cars[1][1] is 2.5 here, and 0 there"),
    ] {
        let said = warnings(net.peer(peer));
        assert!(said.starts_with("warning[desync]") && said.contains(words), "{said}");
        assert!(net.peer(peer).model().0.confirmed_steps() < 600);
        let path = said.split("--replay ").nth(1).unwrap().lines().next().unwrap();
        let replayed = Harness::<Garage>::replay(path).unwrap();
        assert_eq!(replayed.model().0.state().cars[1].1 == 2.5, peer == 2);
        std::fs::remove_file(path).unwrap();
    }
    wait(&mut net, 5.0);
    for online in [0, 1, 2].map(|it| &net.peer(it).model().0) {
        assert_eq!((online.players().len(), online.confirmed().cars[1].1), (3, 0.0));
        assert!(online.confirmed_steps() > 1100);
    }
}

#[test]
fn a_peer_that_keeps_differing_gives_up_and_the_first_plays_on() {
    let mut net = Network::<Garage>::new(2, Config::default().with_args(["always"])).with_lag(0.02);
    wait(&mut net, 12.0);
    assert!(
        matches!(net.peer(1).model().0.status(), RoomStatus::Failed(it) if it.contains("--sync-test"))
    );
    let first = &net.peer(0).model().0;
    assert_eq!((first.players().len(), first.state().cars[2].0), (1, 0));
    assert!(first.confirmed_steps() > 1200, "{}", first.confirmed_steps());
}

#[test]
fn the_sync_test_finds_a_field_that_serde_skips_or_clones_share_and_passes_a_sound_match() {
    let said = |fault: &str| {
        let mut run = Harness::<Garage>::new(Config::default().with_args([fault])).with_sync_test();
        run.play("wait 6s").unwrap();
        warnings(&run)
    };
    assert_eq!(said("none"), "");
    assert!(said("share").contains("shared was 0, and then 1"), "{}", said("share"));
    let words =
        "step 601 came out differently when it was taken again: cars[0][0] was 2, and then 1";
    assert!(said("skip").contains(words) && said("skip").lines().count() == 1, "{}", said("skip"));
}

#[test]
fn controls_that_are_too_large_to_send_are_named_even_when_played_alone() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Wide(u64);
    impl Match for Wide {
        type Controls = [u64; 5];
        fn step(&mut self, players: &Players<[u64; 5]>, _: &QueryResults, _: f32) -> Vec<Command> {
            self.0 += players.iter().map(|it| it.controls()[0] + 1).sum::<u64>();
            vec![]
        }
    }
    #[derive(Clone, Serialize, Deserialize)]
    struct Model(Online<Wide>);
    impl Game for Model {
        fn init(_: &Config) -> (Self, Vec<Command>) {
            (Model(Online::default()), vec![])
        }
        fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
            self.0.step([[7; 5]], input, results, dt)
        }
        fn view(&self) -> Scene {
            Scene::default()
        }
    }
    let mut run = Harness::<Model>::new(Config::default());
    run.play("wait 3").unwrap();
    assert!(
        warnings(&run).contains("[bad-controls]")
            && warnings(&run).contains("40 bytes, and may take 32")
    );
    assert_eq!(run.model().0.state().0, 3);
}
