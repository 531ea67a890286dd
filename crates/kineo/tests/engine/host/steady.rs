//! What a frame costs once a game has settled, in counts that no machine's speed changes.

use kineo::prelude::*;
use kineo::testing::{Harness, Stats};
use serde::{Deserialize, Serialize};

/// As many of one kind of thing as its seed says, all in view.
#[derive(Clone, Serialize, Deserialize)]
struct Many {
    kind: String,
    count: u64,
    still: Shared,
    time: f32,
}

fn place(at: u64, time: f32) -> Vec3 {
    vec3((at % 40) as f32 - 20.0 + time, (at / 40) as f32 * 0.3 - 12.0, 0.0)
}

fn cube(at: u64, time: f32) -> Draw {
    Draw::new(at, Mesh::CUBE).with_pos(place(at, time)).with_scale(Vec3::splat(0.2))
}

impl Game for Many {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_msaa(1).with_shadow_map_size(256)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let (kind, count) = (config.args()[0].clone(), config.seed());
        let still = Shared::new((0..count).map(|at| cube(at, 0.0)));
        (Many { kind, count, still, time: 0.0 }, vec![])
    }

    fn step(&mut self, _: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.time += dt;
        vec![]
    }

    fn view(&self) -> Scene {
        let (all, time) = (0..self.count, self.time);
        let light = Light::directional(vec3(0.1, -0.2, -1.0), Color::WHITE);
        let scene = Scene::new(Camera::look_at(Vec3::Z * 60.0, Vec3::ZERO));
        match &*self.kind {
            "moving" => scene.with(light).with_all(all.map(|at| cube(at, time))),
            "shadows" => scene.with(light.with_shadow(true)).with_all(all.map(|at| cube(at, time))),
            "still" => scene.with(light).with(self.still.clone()),
            "materials" => scene.with(light).with_all(all.map(|at| {
                cube(at, time).with_material(Material::default().with_roughness(at as f32 / 3000.0))
            })),
            "packed" => {
                let copies = all.map(|at| Instance::new(at).with_pos(place(at, time)));
                let template =
                    Draw::new(1, Mesh::CUBE).with_material(Material::default().with_metallic(1.0));
                scene.with(light).with(Instances::new(template).with_all(copies))
            }
            "packed sprites" => {
                let copies = all.map(|at| Instance2d::new(at).with_pos(place(at, time).truncate()));
                let sprites = Instances2d::new(Sprite::new(1, Image::WHITE)).with_all(copies);
                Scene::new(Camera2d::default()).with(sprites)
            }
            _ => {
                let sprite =
                    |at| Sprite::new(at, Image::WHITE).with_pos(place(at, time).truncate());
                Scene::new(Camera2d::default()).with_all(all.map(sprite))
            }
        }
    }
}

/// The fewest allocations of a few frames, as wgpu now and then makes more; and the last's counts.
fn steady(kind: &str, count: u64) -> (u64, Stats) {
    let mut run = Harness::<Many>::new(Config::default().with_seed(count).with_args([kind]));
    let mut stats = Stats::default();
    let frame = |_| {
        let counted = allocation_counter::measure(|| {
            run.step(Input::default());
            stats = run.measure(0.5, 64, 64).unwrap();
        });
        counted.count_total
    };
    let allocations = (0..8).map(frame).min().unwrap();
    assert_eq!((stats.visible() + stats.sprites()) as u64, count);
    (allocations, stats)
}

/// Nearly all the allocations are wgpu's. Lower a ceiling when a change leaves room under it.
#[test]
fn a_steady_frame_keeps_to_its_allocations_uploads_and_draw_calls() {
    let ceilings = [
        ("moving", 170, 64, 1),
        ("shadows", 300, 64, 4),
        ("still", 160, 0, 1),
        ("sprites", 180, 64, 1),
        ("materials", 170, 112, 1),
        ("packed", 180, 64, 1),
        ("packed sprites", 180, 64, 1),
    ];
    for (kind, most_allocations, most_bytes_each, most_calls) in ceilings {
        let [(few, small), (many, large)] = [300, 3000].map(|count| steady(kind, count));
        let bytes_each = (large.uploaded_bytes() - small.uploaded_bytes()) / 2700;
        let told =
            format!("{kind}: {few} and {many} allocations, {bytes_each} bytes each, {large:?}");
        assert!(many <= few + 16 && many <= most_allocations, "{told}");
        assert!(bytes_each <= most_bytes_each && large.shared_bytes() == 0, "{told}");
        assert!(large.draw_calls() <= most_calls, "{told}");
    }
}
