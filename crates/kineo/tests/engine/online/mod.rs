//! Online play, between Harnesses on a simulated network.

mod agreement;
mod desyncs;
mod rollbacks;
mod rooms;
mod tutorial;

use kineo::prelude::*;
use kineo::testing::{Harness, Network};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Wish {
    /// True for the one step of a press.
    tap: bool,
    push: i8,
    aim: f32,
}

/// Keeps what each player has done, and a hash of it all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Ledger {
    seed: u64,
    trail: u64,
    /// How far each player has pushed.
    places: [i32; 8],
    /// As in `+ann+bo-ann`.
    log: String,
    /// As in `ann,bo,ann,`.
    taps: String,
}

impl Match for Ledger {
    type Controls = Wish;

    fn step(&mut self, players: &Players<Wish>, _: &QueryResults, _: f32) -> Vec<Command> {
        self.log.extend(players.left().map(|it| format!("-{}", it.name())));
        for player in players.iter() {
            let Wish { tap, push, aim } = player.controls();
            self.log.extend(player.has_just_joined().then(|| format!("+{}", player.name())));
            self.taps.extend(tap.then(|| format!("{},", player.name())));
            self.places[player.index()] += i32::from(push);
            let word = (player.index() as u64) << 50
                | u64::from(aim.to_bits()) << 9
                | u64::from(push as u8) << 1
                | u64::from(tap);
            self.trail = Rng::new(self.trail ^ word).next_u64();
        }
        vec![]
    }
}

/// J joins and L leaves. Its arguments are its name, how many play at it, and `restless`.
#[derive(Clone, Serialize, Deserialize)]
struct Club {
    ledger: Online<Ledger>,
    name: String,
    players: usize,
    /// Its aim, if that changes at every step.
    aim: Option<f32>,
    is_paused: bool,
}

impl Game for Club {
    fn init(config: &Config) -> (Self, Vec<Command>) {
        let arg = |at: usize| config.args().get(at);
        let club = Club {
            ledger: Online::new(Ledger { seed: config.seed(), ..Ledger::default() }),
            name: arg(0).cloned().unwrap_or(format!("p{}", config.seed())),
            players: arg(1).map_or(1, |it| it.parse().unwrap()),
            aim: arg(2).map(|_| 0.0),
            is_paused: false,
        };
        let join = Command::join_as("Club", &club.name);
        (club, vec![join])
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.aim = self.aim.map(|aim| aim + 0.37);
        let push = input.axis(Key::Left, Key::Right) as i8;
        let wish = Wish { tap: input.pressed(Key::Space), push, aim: self.aim.unwrap_or(0.0) };
        let wishes = (0..self.players).map(|nth| Wish { push: push * (nth as i8 + 1), ..wish });
        let mut commands =
            if self.is_paused { vec![] } else { self.ledger.step(wishes, input, results, dt) };
        commands.extend(input.pressed(Key::J).then(|| Command::join_as(" club ", &self.name)));
        commands.extend(input.pressed(Key::L).then_some(Command::Leave));
        commands
    }

    fn view(&self) -> Scene {
        Scene::default()
    }
}

fn club(args: &[&str]) -> Harness<Club> {
    Harness::new(Config::default().with_seed(99).with_args(args.iter().copied()))
}

fn wait<G: Game>(net: &mut Network<G>, seconds: f32) {
    net.play([format!("wait {seconds}s")]).unwrap();
}

/// Plays a script on one peer.
fn play<G: Game>(net: &mut Network<G>, peer: usize, script: &str) {
    net.play((0..=peer).map(|it| if it == peer { script } else { "" })).unwrap();
}

fn ledger(net: &Network<Club>, peer: usize) -> &Online<Ledger> {
    &net.peer(peer).model().ledger
}

fn names(net: &Network<Club>, peer: usize) -> Vec<&str> {
    ledger(net, peer).players().iter().map(|it| it.name()).collect()
}

fn settled(peers: usize) -> Network<Club> {
    let mut net = Network::new(peers, Config::default()).with_lag(0.05).with_loss(0.05);
    wait(&mut net, 4.0);
    assert!((0..peers).all(|it| names(&net, it).len() == peers), "{:?}", names(&net, 0));
    net
}

fn warnings<G: Game>(peer: &Harness<G>) -> String {
    peer.warnings().iter().map(|it| format!("{it}\n")).collect()
}
