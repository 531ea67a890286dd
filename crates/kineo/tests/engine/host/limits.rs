use kineo::prelude::*;
use kineo::testing::Harness;
use serde::{Deserialize, Serialize};

const FAR_TOO_DEEP: usize = 50_000;

fn tower() -> Group {
    (0..FAR_TOO_DEEP).fold(Group::new(Id::NONE), |inner, _| Group::new(Id::NONE).with(inner))
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Tower {}

impl Behaviour for Tower {
    const NAME: &'static str = "test.Tower";

    fn view(&self, view: &mut View) {
        // A Graph looks through static Nodes only where there are enough to be worth a Shared.
        (0..8).for_each(|_| view.add(Group::new(Id::NONE)));
        view.add(tower());
    }
}

/// Nests Groups, Shareds and panels far past the limit, also under a Graph's scale.
#[derive(Clone, Serialize, Deserialize)]
struct Abyss;

impl Game for Abyss {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Abyss, vec![])
    }

    fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        vec![]
    }

    fn view(&self) -> Scene {
        let scaled = Entity::default().with_part(Part::Scaled(Vec3::splat(2.0))).with(Tower {});
        Scene::default()
            .with(Draw::new(1, Mesh::CUBE))
            .with(tower())
            .with((0..FAR_TOO_DEEP).fold(Shared::default(), |inner, _| Shared::new([inner])))
            .with_all(Graph::from_root(1, scaled).nodes())
            .with_ui((0..FAR_TOO_DEEP).fold(Ui::button(1, "a"), |inner, _| Ui::row().with(inner)))
            .with_query(Query::ray(Vec3::Y, Vec3::NEG_Y, 5.0))
    }
}

#[test]
fn a_view_that_nests_far_past_the_limit_is_warned_of_and_the_rest_is_shown() {
    let play = || {
        let mut run = Harness::<Abyss>::new(Config::default());
        run.step(Input::default());
        assert!(run.frame(0.5).draw(1).is_some());
        run.warnings().to_vec()
    };
    // Without optimisation, the levels that are allowed take a little more than a test's stack.
    let warnings =
        std::thread::Builder::new().stack_size(4 << 20).spawn(play).unwrap().join().unwrap();
    assert!(!warnings.is_empty() && warnings.iter().all(|it| it.message().contains("256 levels")));
}
