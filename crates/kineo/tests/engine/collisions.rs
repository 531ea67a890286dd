use kineo::prelude::*;
use kineo::testing::Harness;
use serde::{Deserialize, Serialize};

use crate::pictures::stills;

/// A ball that goes 1 further at each step, and a ray after it.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Chase {
    distances: Vec<[f32; 2]>,
}

fn ray() -> Query {
    Query::ray(Vec3::ZERO, Vec3::X, 99.0)
}

impl Game for Chase {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Chase::default(), vec![])
    }

    fn step(&mut self, _: &Input, results: &QueryResults, _: f32) -> Vec<Command> {
        let hits = [results.hit(Id::NONE, 0), results.colliders().hit(&ray())];
        self.distances.push(hits.map(|hit| hit.unwrap().distance));
        results.colliders().hit(&Query::ray(Vec3::ZERO, Vec3::ZERO, 1.0));
        vec![Command::load(format!("pack {}", self.distances.len()), None::<Asset>)]
    }

    fn view(&self) -> Scene {
        let group = Group::new(1).with_pos(Vec3::X * (5 + self.distances.len()) as f32);
        Scene::default().with(group.with(Collider::new(1, Shape::sphere(1.0)))).with_query(ray())
    }
}

#[test]
fn each_step_is_answered_from_the_exact_poses_of_the_scene_before_it_and_the_first_too() {
    let mut run = Harness::<Chase>::new(Config::default());
    for _ in 0..3 {
        run.frame(0.5);
        run.step(Input::default());
    }
    assert_eq!(run.model().distances, [[4.0; 2], [5.0; 2], [6.0; 2]]);
    let told: Vec<_> = run.warnings().iter().map(|warning| warning.code()).collect();
    assert_eq!(told, ["query-without-direction"]);
}

#[test]
fn a_collider_on_a_joint_is_where_a_draw_on_it_shows() {
    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/assets");
    let mut run = stills::open(assets.as_ref(), ["fox.glb"]);
    let places = [0.0, 0.2].map(|time| {
        let fox = Draw::new(1, Mesh::named("fox.glb")).with_animation(Animation::new("Run", time));
        let hand = Group::new(1).with_joint(1, "Hand.R").with(Draw::new(2, Mesh::CUBE));
        let scene = Scene::default()
            .with(hand.with(Collider::new(2, Shape::sphere(0.5))))
            .with(fox.with_pos(Vec3::X * 3.0).with_scale(Vec3::splat(2.0)));
        stills::show(&mut run, &scene);
        let shown = run.frame(1.0).draw(2).unwrap().pos;
        let hit = run.results().colliders().hit(&Query::ray(shown + Vec3::Y, Vec3::NEG_Y, 9.0));
        assert!((hit.unwrap().distance - 0.5).abs() < 1e-4);
        shown
    });
    assert!(places[0].distance(places[1]) > 0.05);
}

#[test]
fn the_debug_pass_outlines_colliders_when_asked() {
    let mut run = stills::made([]);
    let scene = Scene::default().with(Collider::new(1, Shape::cuboid(vec3(2.0, 4.0, 6.0))));
    let mut ends = |scene: &Scene| {
        stills::show(&mut run, scene);
        Vec::from_iter(run.frame(1.0).views()[0].lines().iter().flat_map(Line::ends))
    };
    assert!(ends(&scene).is_empty());
    let ends = ends(&scene.with_debug([DebugView::Colliders]));
    assert!(ends.len() >= 24 && ends.iter().all(|end| end.abs() == vec3(1.0, 2.0, 3.0)));
}
