//! Coming, going, watching, and being refused.

use super::*;

#[test]
fn the_first_to_join_brings_the_match_and_all_see_who_is_there() {
    let net = settled(3);
    for peer in 0..3 {
        let online = ledger(&net, peer);
        assert_eq!((online.state().seed, online.status()), (0, &RoomStatus::Playing));
        let index = online.local_player(0).unwrap();
        assert_eq!(online.players().get(index).unwrap().name(), format!("p{peer}"));
        assert!(online.peer_of(index).unwrap().is_local());
        for (at, other) in online.peers().iter().enumerate() {
            assert_eq!(
                (other.name(), other.state(), other.is_local()),
                (&*format!("p{at}"), PeerState::Playing, at == peer)
            );
            assert!(other.is_local() || (0.09..0.125).contains(&other.ping()), "{other:?}");
        }
    }
}

#[test]
fn without_a_room_the_same_game_is_played_at_once_by_those_at_one_keyboard() {
    let mut run = club(&["solo", "3"]);
    run.play("tap L\nwait 1").unwrap();
    run.play("hold Right for 10").unwrap();
    let online = &run.model().ledger;
    assert_eq!(online.state().places[..4], [10, 20, 30, 0]);
    assert_eq!(
        (online.status(), online.input_delay(), online.peers()),
        (&RoomStatus::Alone, 0.0, &[][..])
    );
    assert!(online.confirmed() == online.state() && online.local_player(2) == Some(2));
    run.model_mut().players = 2;
    run.play("wait 1").unwrap();
    assert_eq!(run.model().ledger.players().left().map(|it| it.index()).collect::<Vec<_>>(), [2]);
    run.model_mut().ledger.state_mut().unwrap().seed = 5;
    run.play("tap J\nwait 1s").unwrap();
    let online = &mut run.model_mut().ledger;
    assert!(
        online.state_mut().is_none() && online.state().seed == 5 && online.state().log == "+++-"
    );
}

#[test]
fn two_at_one_machine_join_a_match_in_progress_and_a_spectator_follows_it() {
    let mut net = settled(2);
    play(&mut net, 1, "hold Right for 1s");
    let (pair, spectator) = (net.add(club(&["pair", "2"])), net.add(club(&["eyes", "0"])));
    let before = ledger(&net, 0).steps();
    wait(&mut net, 3.0);
    assert!(ledger(&net, 0).steps() >= before + 358, "the others waited");
    play(&mut net, pair, "hold Left for 0.5s\nwait 1s");
    for peer in [0, pair, spectator] {
        assert_eq!(names(&net, peer), ["p0", "p1", "pair", "pair"]);
        let [_, one, two, three, ..] = ledger(&net, peer).state().places;
        assert!(
            (120..123).contains(&one) && (-63..=-60).contains(&two) && three == 2 * two,
            "{one} {two}"
        );
    }
    assert_eq!(
        (ledger(&net, spectator).status(), ledger(&net, 0).peers()[3].state()),
        (&RoomStatus::Watching, PeerState::Watching)
    );
    assert!(ledger(&net, 0).steps() - ledger(&net, spectator).steps() < 60);

    let before = ledger(&net, 0).steps();
    net.kill(spectator);
    wait(&mut net, 3.0);
    assert!(ledger(&net, 0).steps() >= before + 358, "the others waited");
}

#[test]
fn those_who_find_the_match_full_watch_until_a_player_leaves() {
    let mut net = settled(1);
    net.add(club(&["crowd", "7"]));
    wait(&mut net, 3.0);
    let late = net.add(club(&["late"]));
    wait(&mut net, 4.0);
    assert_eq!((ledger(&net, late).status(), names(&net, late).len()), (&RoomStatus::Watching, 8));
    play(&mut net, 0, "tap L\nwait 6s");
    assert_eq!(ledger(&net, late).local_player(0), Some(0));
    assert_eq!(ledger(&net, late).state().log, format!("+p0{}-p0+late", "+crowd".repeat(7)));
}

#[test]
fn the_first_player_leaves_with_no_pause_and_their_last_press_counts() {
    let mut net = settled(3);
    let before = ledger(&net, 1).steps();
    net.play(["tap Space\nwait 1\ntap L", "wait 2s"]).unwrap();
    assert!(ledger(&net, 1).steps() >= before + 239, "the others waited");
    assert_eq!((ledger(&net, 0).status(), names(&net, 0)), (&RoomStatus::Alone, vec!["p0"]));
    assert_eq!(ledger(&net, 2).confirmed().taps, "p0,");
    let newcomer = net.add(club(&["new"]));
    wait(&mut net, 3.0);
    assert_eq!((ledger(&net, newcomer).state().seed, names(&net, newcomer).len()), (0, 3));
}

#[test]
fn a_killed_peer_is_dropped_and_comes_back_to_its_seat_by_its_name() {
    let mut net = settled(3);
    let seat = ledger(&net, 1).local_player(0);
    net.kill(1);
    wait(&mut net, 4.0);
    net.add(club(&["other"]));
    wait(&mut net, 3.0);
    let back = net.add(club(&["p1"]));
    wait(&mut net, 3.0);
    assert_eq!(ledger(&net, back).local_player(0), seat);
    assert_eq!(ledger(&net, 2).confirmed().log.split_once('-').unwrap().1, "p1+other+p1");
}

#[test]
fn after_a_partition_the_smaller_side_takes_the_match_of_the_larger() {
    for seconds in [5.0, 15.0] {
        let mut net = settled(3);
        let seats = [0, 1, 2].map(|it| ledger(&net, it).local_player(0));
        net.partition(&[0], &[1, 2]);
        wait(&mut net, seconds);
        net.play(["tap Space", "tap Space\nwait 1s"]).unwrap();
        assert_eq!([0, 1].map(|it| names(&net, it).len()), [1, 2]);
        net.heal();
        wait(&mut net, 4.0);
        assert_eq!([0, 1, 2].map(|it| ledger(&net, it).local_player(0)), seats);
        assert!(
            (0..3)
                .all(|it| ledger(&net, it).confirmed().taps == "p1," && names(&net, it).len() == 3)
        );
    }
}

#[test]
fn of_two_who_cannot_hear_each_other_the_later_one_watches() {
    let mut net = settled(2);
    let late = net.add(club(&["late"]));
    wait(&mut net, 3.0);
    net.partition(&[1], &[late]);
    wait(&mut net, 20.0);
    assert_eq!(
        (names(&net, 0), ledger(&net, late).status()),
        (vec!["p0", "p1"], &RoomStatus::Watching)
    );
    net.heal();
    wait(&mut net, 4.0);
    assert_eq!(names(&net, 1), ["p0", "p1", "late"]);
}

#[test]
fn a_game_that_stops_stepping_its_online_or_replaces_it_comes_back_by_itself() {
    let mut net = settled(2);
    for (seconds, entries) in [(0.5, 2), (5.0, 4)] {
        net.peer_mut(1).model_mut().is_paused = true;
        wait(&mut net, seconds);
        net.peer_mut(1).model_mut().is_paused = false;
        wait(&mut net, 4.0);
        assert_eq!(
            (names(&net, 1).len(), ledger(&net, 1).confirmed().log.matches('p').count()),
            (2, entries)
        );
    }
    net.peer_mut(0).model_mut().ledger = Online::new(Ledger { seed: 7, ..Ledger::default() });
    wait(&mut net, 5.0);
    assert_eq!((ledger(&net, 0).state().seed, names(&net, 0)), (0, vec!["p0", "p1"]));
    assert_eq!(warnings(net.peer(0)), "");
    assert!(matches!(net.peer(1).warnings(), [only] if only.code() == "online-idle"));
}

#[test]
fn the_input_delay_follows_the_ping_unless_the_game_sets_it() {
    for (lag, asked, steps) in
        [(0.0, None, 1..=1), (0.05, None, 3..=4), (0.25, None, 8..=8), (0.05, Some(0.1), 12..=12)]
    {
        let mut net = Network::<Club>::new(2, Config::default()).with_lag(lag);
        net.peer_mut(0).model_mut().ledger.set_input_delay(asked);
        wait(&mut net, 8.0);
        let mut taken = 0;
        net.play(["hold Space for 1"]).unwrap();
        while ledger(&net, 0).state().taps.is_empty() {
            net.play(["wait 1"]).unwrap();
            taken += 1;
        }
        assert!(steps.contains(&taken), "{lag}: {taken}");
        assert_eq!((ledger(&net, 0).input_delay() * 120.0).round(), taken as f32);
    }
}

#[test]
fn names_stay_text_and_a_room_without_a_name_is_refused() {
    let mut net = settled(1);
    net.add(club(&[&format!(" <b>\u{1b}[2J\u{202e}\n{}", "x".repeat(99))]));
    wait(&mut net, 3.0);
    assert_eq!(names(&net, 0)[1], format!("<b>[2J{}", "x".repeat(26)));

    #[derive(Clone, Serialize, Deserialize)]
    struct Nameless(Online<Ledger>);
    impl Game for Nameless {
        fn init(_: &Config) -> (Self, Vec<Command>) {
            (Nameless(Online::default()), vec![Command::join("  ")])
        }
        fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
            self.0.step([Wish::default()], input, results, dt)
        }
        fn view(&self) -> Scene {
            Scene::default()
        }
    }
    let mut run = Harness::<Nameless>::new(Config::default());
    run.play("wait 5").unwrap();
    assert!(
        matches!(run.model().0.status(), RoomStatus::Failed(it) if it.contains("1 to 64 characters"))
    );
    assert_eq!((run.model().0.steps(), run.warnings()[0].code()), (5, "join-failed"));
}

/// Loads what its folder has. An odd seed gives it another step rate.
#[derive(Clone, Serialize, Deserialize)]
struct Loader(Online<Ledger>);

impl Game for Loader {
    fn launch(config: &Config) -> Launch {
        Launch::default().with_step_hz(120 - config.seed() as u32 % 2 * 60)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        (Loader(Online::default()), vec![Command::load("all", config.assets()), Command::join("a")])
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.0.step([Wish::default()], input, results, dt)
    }

    fn view(&self) -> Scene {
        Scene::default()
    }
}

#[test]
fn a_peer_with_another_build_or_other_assets_is_refused_and_the_others_play_on() {
    let folders = [0, 255].map(|red| {
        let folder = tempfile::tempdir().unwrap();
        image::RgbImage::from_pixel(1, 1, [red, 0, 0].into())
            .save(folder.path().join("map.png"))
            .unwrap();
        folder
    });
    for (seed, folder, reason) in [(1, 0, "60 steps a second"), (0, 1, "the asset map.png differs")]
    {
        let mut net = Network::<Loader>::new(0, Config::default()).with_lag(0.03);
        for (seed, folder) in [(0, 0), (seed, folder), (0, 0)] {
            net.add(
                Harness::open(Config::default().with_seed(seed), folders[folder].path()).unwrap(),
            );
        }
        wait(&mut net, 4.0);
        let status = net.peer(1).model().0.status();
        assert!(matches!(status, RoomStatus::Failed(it) if it.contains(reason)), "{status:?}");
        assert!(
            warnings(net.peer(0)).contains("[peer-refused]")
                && warnings(net.peer(0)).contains(reason)
        );
        assert_eq!([0, 2].map(|it| net.peer(it).model().0.players().len()), [2, 2]);
    }
}

#[test]
fn room_codes_differ_and_have_no_letters_that_look_alike() {
    let codes = std::collections::BTreeSet::from_iter(
        (0..500).map(|seed| kineo::room_code(&mut Rng::new(seed))),
    );
    assert!(
        codes.len() == 500
            && codes.iter().all(|it| it.len() == 8 && !it.contains(['0', 'O', '1', 'I', '5', 'S']))
    );
}

#[test]
fn two_who_never_reach_each_other_are_told_and_the_later_is_told_when_its_match_is_replaced() {
    let mut net = Network::<Club>::new(2, Config::default());
    net.partition(&[0], &[1]);
    wait(&mut net, 17.0);
    assert!(
        (0..2).all(|it| warnings(net.peer(it)).contains("Launch::with_relay")
            && names(&net, it).len() == 1)
    );
    net.heal();
    let mut replaced = [0, 0];
    for _ in 0..240 {
        net.play(["wait 1"]).unwrap();
        (0..2).for_each(|it| replaced[it] += u32::from(ledger(&net, it).was_replaced()));
    }
    assert_eq!((replaced, ledger(&net, 1).state().seed), ([0, 1], 0));
}

#[test]
fn a_spectator_who_comes_first_is_watching_and_one_who_has_gone_is_not_listed() {
    let mut net = Network::<Club>::new(0, Config::default()).with_lag(0.02);
    for args in [["eyes", "0"], ["a", "1"], ["b", "1"]] {
        net.add(club(&args));
    }
    wait(&mut net, 3.0);
    assert_eq!(
        (ledger(&net, 0).status(), ledger(&net, 1).peers()[0].state()),
        (&RoomStatus::Watching, PeerState::Watching)
    );
    net.kill(2);
    wait(&mut net, 3.5);
    assert_eq!(ledger(&net, 1).peers().len(), 2);
}

#[test]
fn a_test_can_give_a_match_players_by_hand() {
    let first = Players::new([true, false, true]);
    assert!(
        first.iter().all(|it| it.has_just_joined() && it.pressed(|it| it) == (it.index() != 1))
    );
    let second = first.then([false, true]);
    assert!(second.get(0).unwrap().released(|it| it) && second.get(1).unwrap().pressed(|it| it));
    assert_eq!((second.len(), second.left().next().map(|it| it.index())), (2, Some(2)));
}
