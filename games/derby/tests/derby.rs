//! Derby, played through the Harness.

use derby::{Derby, Driver, FLAGS_TO_WIN, Meeting, Race, Screen};
use kineo::prelude::*;
use kineo::testing::{Harness, Network};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/playthrough.txt");

fn start(saves: Saves) -> Harness<Derby> {
    Harness::open(
        Config::default().with_saves(saves),
        concat!(env!("CARGO_MANIFEST_DIR"), "/assets"),
    )
    .unwrap()
}

fn after(script: &str) -> Harness<Derby> {
    let mut run = start(Saves::default());
    run.play(script).unwrap();
    run
}

fn words(run: &Harness<Derby>) -> String {
    run.scene().ui.iter().flat_map(Ui::texts).collect::<Vec<_>>().join("\n")
}

/// Has a Driver race with the keys, and gives what it pressed.
fn race_by_keys(run: &mut Harness<Derby>) -> String {
    let (mut driver, mut lines) = (Driver::new(21.0), Vec::<(String, u32)>::new());
    while run.model().race().winner.is_none() && run.steps() < 60 * 180 {
        let Meeting { race, roads, .. } = run.model().meeting.state();
        let wish = driver.step(race.body(0), race.flag().1, roads.as_ref().unwrap(), 0.05);
        let keys = [
            (wish.throttle > 0.0, "W"),
            (wish.throttle < -0.9, "S"),
            (wish.steering < -0.4, "A"),
            (wish.steering > 0.4, "D"),
        ];
        let keys = Vec::from_iter(keys.iter().filter(|it| it.0).map(|it| it.1)).join(" ");
        let line = if keys.is_empty() { "wait".into() } else { format!("hold {keys} for") };
        run.play(&format!("{line} 3")).unwrap();
        match lines.last_mut() {
            Some((last, steps)) if *last == line => *steps += 3,
            _ => lines.push((line, 3)),
        }
    }
    lines.iter().map(|(line, steps)| format!("{line} {steps}\n")).collect()
}

#[test]
fn a_fast_driver_wins_by_keys_and_the_best_time_is_kept() {
    let opening = "version 1\ntap Enter\nwait 3s\n";
    let mut run = after(opening);
    let keys = race_by_keys(&mut run);
    if std::env::var_os("REWRITE_PLAYTHROUGH").is_some() {
        let heading =
            "# Derby, from start to finish: scripts/run derby --input games/derby/playthrough.txt";
        std::fs::write(SCRIPT, format!("{heading}\n{opening}{keys}wait 1s\n")).unwrap();
    }
    run.play("wait 1").unwrap();
    assert!(run.model().won && words(&run).contains("You win!"), "{:?}", run.model().race().cars);
    let next = start(run.saves());
    assert_eq!(next.model().options.best, Some(run.model().race().time));
    assert!(!words(&next).contains("Continue"));
}

#[test]
fn the_playthrough_wins_without_a_warning_and_rewinds_exactly() {
    let (mut run, mut races) = (start(Saves::default()).with_recording(), Vec::new());
    for (at, line) in std::fs::read_to_string(SCRIPT).unwrap().lines().enumerate() {
        run.play(line).unwrap();
        if at % 40 == 5 {
            races.push((run.steps(), run.model().race().clone()));
        }
    }
    assert!(run.model().won, "README.md says how to write the playthrough anew");
    let moved = run.model().race().physics.bodies().zip(races[0].1.physics.bodies());
    assert!(moved.filter(|(now, then)| now.pos().distance(then.pos()) > 2.0).count() > 20);
    assert_eq!((run.frame(0.5).warnings(), run.warnings()), (&[][..], &[][..]));
    for (step, race) in races.iter().rev() {
        run.seek(*step);
        assert!(run.model().race() == race, "step {step}");
    }
}

#[test]
fn rivals_of_each_pace_find_their_own_way_to_beat_a_player_who_waits() {
    for pace in 0..3 {
        let mut run = start(Saves::default());
        run.model_mut().options.rivals = pace;
        run.play("tap Enter").unwrap();
        let ends = (0..240)
            .any(|_| (run.play("wait 1s").unwrap(), run.model().screen == Screen::Results).1);
        let race = run.model().race();
        assert!(
            ends && !run.model().won && words(&run).contains("Beaten"),
            "{pace}: {:?}",
            race.cars
        );
        assert_eq!(race.cars[race.winner.unwrap()].flags, FLAGS_TO_WIN);
    }
}

#[test]
fn a_race_that_is_left_goes_on_from_its_save_as_one_that_is_only_paused() {
    let mut paused = after("tap Enter\nwait 3s\nhold W for 4s\ntap Escape\nwait 1s");
    let mut restored = start(paused.saves());
    for run in [&mut paused, &mut restored] {
        assert!(words(run).contains("Continue"));
        run.play("tap Enter\nhold W D for 5s").unwrap();
    }
    assert!(paused.model().race().time > 8.9 && paused.model().race() == restored.model().race());
}

#[test]
fn a_car_on_its_roof_is_put_back_on_its_wheels() {
    let mut run = after("tap Enter\nwait 1");
    let id = run.model().race().body(0).id();
    let car = run.model_mut().meeting.state_mut().unwrap().race.physics.body_mut(id).unwrap();
    car.set_pos(vec3(30.0, 2.0, -25.0));
    car.set_rot(Quat::from_rotation_z(3.0));
    run.play("wait 5s").unwrap();
    assert!(run.model().race().body(0).wheels().all(|wheel| wheel.ground().is_some()));
}

#[test]
fn the_touch_controls_drive_and_the_engine_is_heard() {
    let mut run = after("tap Enter\nwait 3s");
    run.start_mix();
    run.play("touch 895 475\nwait 1s").unwrap();
    assert!(run.model().race().body(0).velocity().z > 5.0);
    assert!(run.take_mix().samples().iter().flatten().any(|it| it.abs() > 0.05));
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_in_a_window_replays_headless() {
    kineo_probe::check_replay(
        env!("CARGO_BIN_EXE_derby"),
        "key Return keydown w key space keyup w",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn the_playthrough_ends_the_same_with_jobs_inline() {
    kineo_probe::check_inline_jobs(
        env!("CARGO_BIN_EXE_derby"),
        &std::fs::read_to_string(SCRIPT).unwrap(),
    );
}

#[test]
fn the_default_bake_goes_through_bodies_and_obstacles_go_round_them() {
    let mut physics = Physics::default();
    physics.insert(RigidBody::new(2, Shape::cuboid(vec3(1.0, 4.0, 6.0))).with_layers(3));
    let floor = Collider::new(1, Shape::cuboid(vec3(20.0, 1.0, 20.0))).with_pos(Vec3::Y * -0.5);
    let results = kineo::testing::answer(&Scene::default().with(floor).with_all(physics.nodes()));
    let mut mesh = NavMesh::bake(results.colliders(), NavSettings::default());
    let length = |mesh: &NavMesh| mesh.path(Vec3::X * -4.0, Vec3::X * 4.0).unwrap().length();
    assert!(length(&mesh) < 8.01);
    assert!(mesh.update_obstacles(results.colliders(), 2) && length(&mesh) > 10.0);
}

#[test]
fn three_players_meet_in_the_lobby_and_race_and_a_fourth_joins_the_race() {
    let mut net = Network::<Derby>::new(3, Config::default()).with_lag(0.05).with_loss(0.05);
    for (peer, name) in ["Ann", "Bo", "Cy"].into_iter().enumerate() {
        let run = net.peer_mut(peer);
        run.click("online");
        let edit = |id: &str, text: &str| UiEvent::Edited(id.into(), text.into());
        run.step(
            Input::default().with_ui_event(edit("name", name)).with_ui_event(edit("room", "Pit")),
        );
        run.click("join");
    }
    net.play(["wait 4s"]).unwrap();
    assert!(
        ["Room Pit", "Ann, 1", "Bo (you)", "Cy, 1"]
            .iter()
            .all(|it| words(net.peer(1)).contains(it)),
        "{}",
        words(net.peer(1))
    );
    net.play(["wait 3.5s\nhold W D for 3s", "tap Enter\nwait 3s\nhold W for 3s"]).unwrap();
    net.add(Harness::new(Config::default().with_args(["pit", "Di"])));
    net.play(["hold S A for 5s", "hold W A for 4s", "", "wait 3s\nhold S for 1s"]).unwrap();
    for run in (0..4).map(|peer| net.peer(peer)) {
        let Derby { meeting, screen, .. } = run.model();
        assert_eq!(
            (*screen, meeting.players().len(), run.warnings()),
            (Screen::Racing, 4, &[][..])
        );
        assert!(meeting.confirmed().race.time > 7.0);
        let car = |name| meeting.players().iter().find(|it| it.name() == name).unwrap().index();
        let moved = |name| {
            run.model().race().body(car(name)).pos().distance(Race::new(0.0).body(car(name)).pos())
        };
        assert!(moved("Bo") > 5.0 && moved("Cy") < 3.0, "{} {}", moved("Bo"), moved("Cy"));
    }
    net.peer_mut(0).play("tap Escape").unwrap();
    net.peer_mut(0).click("leave");
    net.play(["wait 1s"]).unwrap();
    assert_eq!(
        (net.peer(0).model().screen, net.peer(3).model().meeting.players().len()),
        (Screen::Lobby, 3)
    );
}

#[test]
fn the_race_passes_the_sync_test() {
    let mut run = start(Saves::default()).with_sync_test();
    run.play("tap Enter\nwait 3s\nhold W for 3s").unwrap();
    assert!(run.warnings().is_empty() && run.model().race().time > 2.9, "{:?}", run.warnings());
}
