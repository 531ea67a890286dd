use kineo::prelude::*;
use kineo::testing::Harness;
use serde::{Deserialize, Serialize};

/// Falls onto a floor that is loaded only from step 50 to step 150, and saves at each step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Faller {
    body: Character,
    steps: u32,
    loads: u32,
    outcomes: u32,
}

impl Game for Faller {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        let body = Character::new(1, Shape::sphere(0.5)).with_pos(Vec3::Y * 1.2);
        (Faller { body, steps: 0, loads: 0, outcomes: 0 }, vec![])
    }

    fn loaded(&mut self, _: &str, _: &Manifest) {
        self.loads += 1;
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.steps += 1;
        self.outcomes += u32::from(input.saved("steps").is_some());
        self.body.velocity = vec3(input.wheel().x, -1.0, 0.0);
        results.colliders().move_and_slide(&mut self.body, dt);
        let corners = vec![vec3(-9.0, 0.0, 9.0), vec3(9.0, 0.0, 9.0), vec3(0.0, 0.0, -9.0)];
        vec![match self.steps {
            50 => Command::load(
                "level",
                [Asset::mesh("floor", MeshData::new(corners, vec![0, 1, 2]))],
            ),
            150 => Command::unload("level"),
            steps => Command::save("steps", 1, &steps),
        }]
    }

    fn view(&self) -> Scene {
        let floor = Collider::new(2, Shape::mesh(Mesh::named("floor"), Vec3::ONE));
        Scene::default().with_all((50..150).contains(&self.steps).then_some(floor))
    }
}

fn fall() -> (Harness<Faller>, Vec<Faller>) {
    let mut run = Harness::<Faller>::new(Config::default()).with_recording();
    let (mut rng, mut models) = (Rng::new(1), vec![run.model().clone()]);
    for _ in 0..200 {
        run.step(Input::default().with_wheel(vec2(rng.range(-1.0..1.0), 0.0)));
        models.push(run.model().clone());
    }
    assert!(models[140].body.on_ground() && !models[200].body.on_ground());
    (run, models)
}

#[test]
fn any_step_is_as_it_was_with_the_packs_of_its_time_and_nothing_is_saved_again() {
    let (mut run, models) = fall();
    let mut steps: Vec<usize> = (0..=200).collect();
    Rng::new(2).shuffle(&mut steps);
    for step in steps {
        run.seek(step as u64);
        assert_eq!(run.model(), &models[step]);
    }
    assert_eq!(run.saves().slot("steps").read(), Ok(200));
    assert_eq!(run.warnings(), []);
}

#[test]
fn a_step_after_a_rewind_starts_a_new_future_which_replays() {
    let folder = tempfile::tempdir().unwrap();
    for step in [0, 64, 65, 149] {
        let (mut run, models) = fall();
        run.seek(step as u64);
        run.step(Input::default());
        assert_eq!(run.model().outcomes, models[step + 1].outcomes);
        run.play("wait 40").unwrap();
        run.save_replay(folder.path().join("new")).unwrap();
        assert_eq!(
            Harness::<Faller>::replay(folder.path().join("new")).unwrap().model(),
            run.model()
        );
    }
}

#[test]
fn a_model_changed_by_a_test_rewinds_and_its_replay_is_checked_up_to_the_change() {
    let (mut run, _) = fall();
    run.model_mut().loads = 70;
    run.play("wait 5").unwrap();
    for (step, loads) in [(199, 1), (203, 70)] {
        run.seek(step);
        assert_eq!(run.model().loads, loads);
    }
    let folder = tempfile::tempdir().unwrap();
    run.save_replay(folder.path().join("new")).unwrap();
    let again = Harness::<Faller>::replay(folder.path().join("new")).unwrap();
    assert!(again.model().loads == 1 && again.warnings()[0].message().contains("before step 201"));
}
