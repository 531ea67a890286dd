//! A rollback is not seen or heard, and a game in a room replays, rewinds and saves.

use kineo::Slot;

use super::*;

const BANG: Sound = Sound::named("bang.wav");
const GOAL: f32 = 3.0;

/// A ball that the second player pushes into a wall. It bangs, bursts and saves as it passes the goal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Lane {
    x: f32,
    /// Where the ball's ray last found the wall.
    gap: f32,
    goals: u32,
}

impl Match for Lane {
    type Controls = (bool, bool);

    fn step(
        &mut self,
        players: &Players<(bool, bool)>,
        results: &QueryResults,
        dt: f32,
    ) -> Vec<Command> {
        self.gap = results.hit("ball", 0).map_or(0.0, |hit| hit.distance);
        let Some(player) = players.get(1) else { return vec![] };
        let before = self.x;
        self.x += f32::from(player.controls().0) * (6.0 * dt).min(self.gap);
        let mut commands = Vec::from_iter(player.controls().1.then(|| Command::play(BANG)));
        if before < GOAL && self.x >= GOAL {
            self.goals += 1;
            commands.extend([Command::play(BANG), Command::save("goals", 1, &self.goals)]);
        }
        commands
    }

    fn view(&self) -> Scene {
        let wall =
            Collider::new("wall", Shape::cuboid(vec3(2.0, 9.0, 9.0))).with_pos(Vec3::X * 9.0);
        Scene::default()
            .with(wall)
            .with_query(Query::ray(Vec3::X * self.x, Vec3::X, 99.0).with_owner("ball"))
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Alley {
    lane: Online<Lane>,
    clock: f32,
}

impl Game for Alley {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        (
            Alley { lane: Online::default().with_input_delay(0.0), clock: 0.0 },
            vec![Command::join("alley")],
        )
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.clock += dt;
        self.lane.step([(input.held(Key::Right), input.pressed(Key::Space))], input, results, dt)
    }

    fn view(&self) -> Scene {
        let Lane { x, goals, .. } = *self.lane.state();
        let sparks = |id| Emitter::new(id).with_bursts(goals, 10).with_lifetime(9.0..9.0);
        Scene::new(Camera::look_at(vec3(x, 0.0, 9.0), Vec3::X * x))
            .with(Draw::new("ball", Mesh::SPHERE).with_pos(Vec3::X * x))
            .with(Draw::new("own", Mesh::CUBE).with_pos(Vec3::Y * self.clock))
            .with(sparks("always"))
            .with_all((goals > 0).then(|| sparks("once")))
    }
}

fn alley() -> Network<Alley> {
    let mut net = Network::new(0, Config::default()).with_lag(0.1);
    (0..2).for_each(|_| _ = net.add(Harness::new(Config::default()).with_recording()));
    wait(&mut net, 4.0);
    net
}

/// The second peer holds each key for so many steps in turn, and `look` sees the first after each step.
fn watch(
    net: &mut Network<Alley>,
    holds: &[(&str, usize)],
    mut look: impl FnMut(&mut Harness<Alley>),
) {
    for (key, steps) in holds {
        for at in 0..*steps {
            let (down, up) = (format!("down {key}\n"), format!("up {key}"));
            let (down, up) =
                (if at == 0 { &*down } else { "" }, if at + 1 == *steps { &*up } else { "" });
            net.play(["", &format!("{down}wait 1\n{up}")]).unwrap();
            look(net.peer_mut(0));
        }
    }
}

/// It stops just short of the goal, which the first peer predicts that it passes.
const NEAR_MISS: [(&str, usize); 2] = [("Right", 55), ("A", 16)];

#[test]
fn a_match_has_its_own_colliders_and_queries_which_roll_back_with_it() {
    let mut net = alley();
    net.play(["", "hold Right for 0.2s\nwait 0.1s\nhold Right for 2s\nwait 1s"]).unwrap();
    let [first, second] = [0, 1].map(|it| net.peer(it).model().lane.state());
    assert!(first == second && (first.x - 8.0).abs() < 1e-3, "{first:?}");
    assert_eq!(net.peer(0).results().colliders().hit(&Query::ray(Vec3::ZERO, Vec3::X, 99.0)), None);
}

#[test]
fn a_sound_and_a_burst_that_a_rollback_takes_back_and_brings_again_happen_once() {
    let (mut net, mut bangs, mut goals) = (alley(), 0, vec![0]);
    let holds = [NEAR_MISS[0], NEAR_MISS[1], ("Right", 30), ("A", 120)];
    watch(&mut net, &holds, |peer| {
        bangs += peer.sounds().len();
        goals.push(peer.model().lane.state().goals);
    });
    goals.dedup();
    assert_eq!((goals, bangs), (vec![0, 1, 0, 1], 1));
    let frame = net.peer_mut(0).frame(1.0);
    assert_eq!(["always", "once"].map(|id| frame.particles(id).len()), [10, 10]);
}

#[test]
fn each_press_is_heard_once_though_it_is_predicted_to_go_on() {
    let (mut net, mut bangs) = (alley(), 0);
    watch(&mut net, &[[("Space", 1), ("A", 9)]; 6].concat(), |peer| bangs += peer.sounds().len());
    watch(&mut net, &[("A", 60)], |peer| bangs += peer.sounds().len());
    assert_eq!(bangs, 6);
}

#[test]
fn a_save_waits_until_its_step_is_confirmed_and_one_that_is_rolled_back_never_happens() {
    let (mut net, mut was_predicted) = (alley(), false);
    let holds = [NEAR_MISS[0], ("A", 120), ("Right", 30), ("A", 120)];
    watch(&mut net, &holds, |peer| {
        let lane = &peer.model().lane;
        was_predicted |= lane.state().goals == 1 && peer.steps() < 480 + 150;
        assert_eq!(
            peer.saves().slot("goals").read().ok(),
            (lane.confirmed().goals == 1).then_some(1)
        );
    });
    assert!(
        was_predicted && [0, 1].iter().all(|it| !net.peer(*it).saves().slot("goals").is_empty())
    );
}

#[test]
fn a_correction_is_eased_in_and_what_is_not_in_the_match_is_left_alone() {
    let (mut net, mut real, mut shown) = (alley(), Vec::new(), Vec::new());
    watch(&mut net, &[("A", 2), ("Right", 40), ("A", 90)], |peer| {
        let frame = peer.frame(1.0);
        let x = frame.draw("ball").unwrap().pos.x;
        assert!((frame.views()[0].camera().eye().x - x).abs() < 1e-4);
        assert_eq!(frame.draw("own").unwrap().pos.y, peer.model().clock);
        real.push(peer.model().lane.state().x);
        shown.push(x);
    });
    let longest = |xs: &[f32]| xs.windows(2).map(|it| (it[1] - it[0]).abs()).fold(0.0, f32::max);
    // Twelve steps of 0.05 are corrected at once, and shown by 15% of what is left at each step.
    assert!(
        longest(&real) > 0.55 && longest(&shown) < 0.16,
        "{} {}",
        longest(&real),
        longest(&shown)
    );
    assert_eq!(shown.last(), real.last());
}

#[test]
fn a_game_in_a_room_replays_with_no_network_and_rewinds() {
    let (mut net, mut states) = (alley(), Vec::new());
    watch(&mut net, &[NEAR_MISS[0], NEAR_MISS[1], ("Right", 20)], |peer| {
        states.push((peer.steps(), peer.model().lane.clone()))
    });
    let folder = tempfile::tempdir().unwrap();
    for peer in 0..2 {
        let path = folder.path().join(format!("{peer}.replay"));
        net.peer_mut(peer).save_replay(&path).unwrap();
        let replayed = Harness::<Alley>::replay(&path).unwrap();
        assert_eq!(replayed.model().lane, net.peer(peer).model().lane);
        assert_eq!(replayed.model().lane.peers(), net.peer(peer).model().lane.peers());
    }
    for (step, lane) in states.iter().rev().step_by(7) {
        net.peer_mut(0).seek(*step);
        assert_eq!(net.peer(0).model().lane, *lane);
    }
    // It goes on from there, and so has to take the room's Match.
    wait(&mut net, 5.0);
    assert_eq!(net.peer(0).model().lane.state(), net.peer(1).model().lane.state());
    assert!(
        net.peer(0).model().lane.players().len() == 2 && !warnings(net.peer(1)).contains("desync")
    );
}

#[test]
fn a_stored_replay_of_an_online_game_still_plays() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/online-1.replay");
    let lane = Harness::<Alley>::replay(path).unwrap().model().lane.clone();
    assert_eq!((lane.state().goals, lane.local_player(0), lane.peers().len()), (1, Some(1), 2));
}

#[test]
fn a_model_that_goes_through_serde_at_every_step_plays_on_in_its_room_and_alone_from_a_save() {
    let mut net = alley();
    watch(
        &mut net,
        &[NEAR_MISS[0], NEAR_MISS[1], ("Right", 20), ("A", 50), ("Right", 14)],
        |peer| {
            *peer.model_mut() = Slot::new(1, peer.model()).read().unwrap();
        },
    );
    let saved: Alley = Slot::new(1, net.peer(0).model()).read().unwrap();
    wait(&mut net, 1.0);
    assert_eq!(net.peer(0).model().lane.state(), net.peer(1).model().lane.state());
    assert!(
        net.peer(0).model().lane.players().len() == 2 && !warnings(net.peer(0)).contains("desync")
    );

    let mut alone = saved.clone();
    assert_eq!(alone.step(&Input::default(), &QueryResults::default(), 0.01), []);
    assert_eq!(
        (alone.lane.status(), alone.lane.state().x),
        (&RoomStatus::Alone, saved.lane.state().x)
    );
    assert_eq!((alone.lane.local_player(0), alone.lane.players().left().count()), (Some(0), 1));
}
