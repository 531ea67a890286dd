//! Under any network, all agree on every confirmed step, and every press counts once.

use std::collections::BTreeMap;

use super::*;

struct Trial {
    net: Network<Club>,
    rng: Rng,
    /// For each peer: its presses while it had a player, and the rounds until it is to go.
    peers: Vec<(usize, Option<i32>)>,
    trails: BTreeMap<u64, u64>,
    compared: usize,
}

impl Trial {
    fn add(&mut self) {
        let name = format!("p{}", self.peers.len());
        let args = [name.as_str(), "1", "restless"];
        self.net.add(club(&args[..2 + self.rng.below(2)]));
        self.peers.push((0, None));
    }

    fn staying(&self) -> Vec<usize> {
        (0..self.peers.len()).filter(|it| self.peers[*it].1.is_none()).collect()
    }

    /// Two seconds, in which everyone who stays presses at random if `presses`.
    fn round(&mut self, presses: bool) {
        for _ in 0..120 {
            let mut scripts = Vec::new();
            for (peer, (taps, leaves)) in self.peers.iter_mut().enumerate() {
                let online = ledger(&self.net, peer);
                let is_seated =
                    online.local_player(0).is_some() && *online.status() == RoomStatus::Playing;
                let line = match self.rng.below(24) {
                    _ if !presses || !is_seated || leaves.is_some() => "wait 2",
                    0 | 1 => "hold Space for 1\nwait 1",
                    2 => "down Left\nwait 2",
                    3 => "up Left\nwait 2",
                    _ => "wait 2",
                };
                *taps += usize::from(line.contains("Space"));
                scripts.push(line);
            }
            self.net.play(scripts).unwrap();
            self.compare();
        }
    }

    fn compare(&mut self) {
        for online in (0..self.peers.len()).map(|peer| ledger(&self.net, peer)) {
            if matches!(online.status(), RoomStatus::Playing | RoomStatus::Watching) {
                let (steps, trail) = (online.confirmed_steps(), online.confirmed().trail);
                self.compared += usize::from(self.trails.contains_key(&steps));
                assert_eq!(*self.trails.entry(steps).or_insert(trail), trail, "step {steps}");
            }
        }
    }

    /// One who is to go stops pressing three rounds before, since a killed machine takes its last
    /// presses with it.
    fn come_and_go(&mut self) {
        for peer in 0..self.peers.len() {
            self.peers[peer].1 = self.peers[peer].1.map(|rounds| rounds - 1);
            match self.peers[peer].1 {
                Some(0) if self.rng.chance(0.5) => self.net.kill(peer),
                Some(0) => play(&mut self.net, peer, "tap L"),
                _ => {}
            }
        }
        let present = self.peers.iter().filter(|it| it.1.is_none_or(|rounds| rounds > 0)).count();
        if present < 8 && self.rng.chance(0.5) {
            self.add();
        }
        let is_member = |peer: &usize| ledger(&self.net, *peer).local_player(0).is_some();
        let members = Vec::from_iter(self.staying().into_iter().filter(is_member));
        if members.len() > 1 && self.rng.chance(0.5) {
            let peer = if self.rng.chance(0.5) { 0 } else { self.rng.below(members.len()) };
            self.peers[members[peer]].1 = Some(3);
        }
    }
}

fn check(seed: u64) {
    let mut rng = Rng::new(seed);
    let is_worst = seed.is_multiple_of(3);
    let (lag, loss) =
        if is_worst { (0.25, 0.2) } else { (rng.range(0.0..0.25), rng.range(0.0..0.2)) };
    let net = Network::new(0, Config::default())
        .with_seed(seed)
        .with_lag(lag)
        .with_loss(loss)
        .with_jitter(rng.range(0.0..0.04))
        .with_reordering(rng.range(0.0..0.1));
    let count = if seed.is_multiple_of(6) { 8 } else { 2 + rng.below(5) };
    let mut trial = Trial { net, rng, peers: Vec::new(), trails: BTreeMap::new(), compared: 0 };
    (0..count).for_each(|_| trial.add());
    for _ in 0..12 {
        trial.round(true);
        trial.come_and_go();
    }
    for (peer, _) in
        trial.peers.clone().iter().enumerate().filter(|it| it.1.1.is_some_and(|rounds| rounds > 0))
    {
        trial.peers[peer].1 = None;
    }
    (0..6).for_each(|_| trial.round(false));

    let Trial { net, peers, compared, .. } = &trial;
    assert!(*compared > 500 && peers.iter().any(|it| it.0 > 20), "{compared} {peers:?}");
    for peer in trial.staying() {
        assert_eq!(
            names(net, peer).len(),
            trial.staying().len(),
            "{peer}: {:?}",
            ledger(net, peer).state().log
        );
        assert_eq!(warnings(net.peer(peer)), "");
        let confirmed = ledger(net, peer).confirmed();
        for (other, (taps, _)) in peers.iter().enumerate() {
            let counted = confirmed.taps.matches(&format!("p{other},")).count();
            assert_eq!(counted, *taps, "p{other}'s presses at p{peer}: {:?}", confirmed.log);
        }
    }
}

#[test]
fn up_to_eight_peers_agree_through_lag_loss_joins_and_leaves_and_each_press_counts_once() {
    let seeds = std::env::var("SEEDS").map_or(6, |it| it.parse().unwrap());
    // With seed 15, a leader goes just as two newcomers enter.
    let failed = Vec::from_iter(
        (0..seeds).chain([15]).filter(|seed| std::panic::catch_unwind(|| check(*seed)).is_err()),
    );
    assert_eq!(failed, [0; 0], "the seeds that fail");
}

#[test]
fn the_same_seed_gives_the_same_run_and_another_seed_another() {
    let run = |seed| {
        let mut net = Network::<Club>::new(3, Config::default())
            .with_seed(seed)
            .with_lag(0.08)
            .with_jitter(0.05)
            .with_loss(0.3);
        net.play(["wait 5s\nhold Left for 1s", "wait 5.5s\ntap Space"]).unwrap();
        serde_json::to_string(&[0, 1, 2].map(|it| net.peer(it).model())).unwrap()
    };
    assert!(run(1) == run(1) && run(1) != run(2));
}

#[test]
fn on_a_fair_network_the_match_keeps_time_and_a_hold_keeps_its_length() {
    let mut net = settled(4);
    let before = ledger(&net, 0).steps();
    net.play(["hold Right for 1s\nwait 19s", "wait 5s\nhold Left for 0.25s"]).unwrap();
    assert!(
        (2400..2410).contains(&(ledger(&net, 0).steps() - before)),
        "{}",
        ledger(&net, 0).steps() - before
    );
    for peer in 0..4 {
        let online = ledger(&net, peer);
        let index = |name| online.players().iter().find(|it| it.name() == name).unwrap().index();
        let seat = |name| online.confirmed().places[index(name)];
        assert!((120..=122).contains(&seat("p0")) && (-32..=-30).contains(&seat("p1")));
        assert!(ledger(&net, peer).steps().abs_diff(ledger(&net, 0).steps()) <= 3);
    }
}

#[test]
fn presses_during_a_stall_count_once_when_it_ends() {
    let mut net = settled(2);
    net.partition(&[0], &[1]);
    net.play(["tap Space\nwait 0.2s\n".repeat(10)]).unwrap();
    let stalled = ledger(&net, 0).steps();
    wait(&mut net, 0.2);
    assert_eq!(
        (ledger(&net, 0).steps(), ledger(&net, 0).peers()[1].state()),
        (stalled, PeerState::Interrupted)
    );
    net.heal();
    wait(&mut net, 2.0);
    assert_eq!([0, 1].map(|it| ledger(&net, it).confirmed().taps.matches("p0").count()), [10, 10]);
    assert_eq!(ledger(&net, 1).state().log, "+p0+p1");
}
