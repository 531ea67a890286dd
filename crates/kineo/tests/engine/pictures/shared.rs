use kineo::prelude::*;
use kineo::testing::Harness;
use serde::{Deserialize, Serialize};

/// Rocks on a turntable. Typing changes what it shows.
#[derive(Clone, Serialize, Deserialize)]
struct Rocks {
    rocks: Shared,
    inline: bool,
    angle: f32,
    extra: u64,
}

fn rocks(seed: u64) -> Shared {
    let mut rng = Rng::new(seed);
    Shared::new((0..3000).map(|_| {
        let pos = vec3(rng.range(-9.0..9.0), rng.range(-9.0..9.0), rng.range(-9.0..9.0));
        let draw =
            Draw::new(Id::NONE, Mesh::named("rock")).with_pos(pos).with_scale(Vec3::splat(0.3));
        let glow = Material::default().with_emissive(Color::rgb(rng.next_f32(), 0.0, 0.0));
        draw.with_tint(Color::rgba(
            1.0,
            rng.next_f32(),
            0.5,
            if rng.chance(0.2) { 0.5 } else { 1.0 },
        ))
        .with_material(glow)
    }))
}

impl Game for Rocks {
    fn init(config: &Config) -> (Self, Vec<Command>) {
        (Rocks { rocks: rocks(0), inline: !config.args().is_empty(), angle: 0.0, extra: 0 }, vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        match input.text() {
            "turn" => self.angle += 0.3,
            "others" => self.rocks = rocks(1),
            "crowd" => self.extra = 5000,
            "load" => {
                return vec![Command::load(
                    "a",
                    [Asset::mesh(
                        "rock",
                        MeshData::new(vec![-Vec3::X, Vec3::X, Vec3::Y * 2.0], vec![0, 1, 2]),
                    )],
                )];
            }
            "load more" => return vec![Command::load("b", [Asset::target("unrelated", 1, 1)])],
            _ => {}
        }
        vec![]
    }

    fn view(&self) -> Scene {
        let table =
            Group::new(1).with_pos(Vec3::NEG_Z * 9.0).with_rot(Quat::from_rotation_y(self.angle));
        let table = if self.inline {
            table.with_all(self.rocks.nodes().to_vec())
        } else {
            table.with(self.rocks.clone())
        };
        let specks = (0..self.extra).map(|_| Draw::default().with_scale(Vec3::splat(0.01)));
        Scene::default()
            .with(Light::directional(vec3(-1.0, -1.0, -2.0), Color::gray(3.0)))
            .with(table)
            .with_all(specks)
    }
}

#[test]
fn a_shared_draws_as_its_nodes_do_inline_through_every_change() {
    let mut runs = [&[][..], &["inline"]]
        .map(|args| Harness::<Rocks>::new(Config::default().with_args(args.iter().copied())));
    for change in ["", "turn", "load", "turn", "others", "", "crowd", "turn"] {
        let [shared, inline] = runs.each_mut().map(|run| {
            run.step(Input::default().with_text(change));
            run.screenshot(96, 64).unwrap()
        });
        let unlike = shared
            .pixels()
            .iter()
            .zip(inline.pixels())
            .filter(|(a, b)| (0..3).any(|at| a[at].abs_diff(b[at]) > 2));
        // The two multiply their matrices in another order, which can move an edge by a sample.
        assert!(
            unlike.count() < 20
                && shared.pixels().iter().filter(|pixel| pixel[0] > 0).count() > 1000,
            "after {change:?}"
        );
    }
}

#[test]
fn an_unchanged_shared_is_neither_walked_nor_uploaded() {
    let mut run = Harness::<Rocks>::new(Config::default());
    let mut after = |change: &str| {
        run.step(Input::default().with_text(change));
        run.measure(1.0, 96, 64).unwrap()
    };
    assert!(after("load").shared_bytes() > 3000 * 64);
    for change in ["", "turn", "load more", "turn"] {
        let stats = after(change);
        assert_eq!(
            (stats.draws(), stats.nodes_taken_in(), stats.shared_bytes()),
            (3000, 3, 0),
            "after {change:?}"
        );
        assert!(stats.uploaded_bytes() < 4096 + 8 * stats.visible() as u64);
    }
    assert!(after("").uploaded_bytes() < 4096);
}
