//! Culling of either kind must never change the picture.

use std::path::Path;

use kineo::prelude::*;
use kineo::testing::Harness;
use serde::{Deserialize, Serialize};

use crate::pictures::stills;

const WALKER: &str = "gltf/CesiumMan/glTF-Binary/CesiumMan.glb";
const FLYER: &str = "gltf/BoxAnimated/glTF-Binary/BoxAnimated.glb";

/// A walk among buildings, with a cut every few steps.
#[derive(Clone, Serialize, Deserialize)]
struct Town {
    buildings: Shared,
    quality: Quality,
    msaa: u32,
    rng: Rng,
    steps: u32,
    eye: Vec3,
    yaw: f32,
}

impl Game for Town {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_shadow_map_size(512)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let has = |word: &str| config.args().iter().any(|arg| arg == word);
        let mut rng = Rng::new(1);
        let buildings = (0..30 * 30).flat_map(|at| {
            let (corner, height) = (
                vec3((at % 30) as f32 - 14.5, 0.0, (at / 30) as f32 - 14.5) * 8.0,
                rng.range(3.0..12.0),
            );
            let tint = Color::rgb(rng.next_f32(), rng.next_f32(), rng.next_f32());
            let block = Draw::default()
                .with_pos(corner + Vec3::Y * height / 2.0)
                .with_scale(vec3(6.0, height, 6.0));
            let ball = Draw::new(Id::NONE, Mesh::SPHERE)
                .with_pos(corner + vec3(3.5, rng.range(0.3..9.0), 0.0))
                .with_scale(Vec3::splat(0.5));
            [block.with_tint(tint), ball]
        });
        let quality = Quality::default()
            .with_frustum_culling(!has("no frustum"))
            .with_occlusion(has("occlusion"));
        let (buildings, msaa) =
            (Shared::new(buildings.collect::<Vec<_>>()), if has("msaa") { 4 } else { 1 });
        (
            Town { buildings, quality, msaa, rng, steps: 0, eye: Vec3::Y * 1.5, yaw: 0.3 },
            vec![Command::load("all", [WALKER, FLYER])],
        )
    }

    fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        self.steps += 1;
        (self.eye.z, self.yaw) = (self.eye.z - 0.7, self.yaw + 0.15);
        if self.steps.is_multiple_of(5) {
            (self.eye, self.yaw) = (
                vec3(self.rng.below(9) as f32 * 8.0 - 32.0, 1.5, self.rng.range(-30.0..30.0)),
                self.rng.range(0.0..6.0),
            );
        }
        vec![]
    }

    fn view(&self) -> Scene {
        let (turn, time) = (Quat::from_rotation_y(self.yaw), self.steps as f32 * 0.21 % 2.0);
        let camera = Camera::look_at(self.eye, self.eye + turn * Vec3::NEG_Z)
            .with_cut(self.steps.is_multiple_of(5));
        // On both sides of the view's edge, and behind the camera with the sun behind them.
        let around = (0..10).map(|id| {
            let pos = self.eye.with_y(0.0)
                + turn * Quat::from_rotation_y(id as f32 * 0.37 - 1.3) * Vec3::NEG_Z * 1.3;
            let mesh = Mesh::named(if id % 3 == 0 { FLYER } else { WALKER });
            Draw::new(id, mesh)
                .with_pos(pos + Vec3::Y * id as f32 * 0.01)
                .with_scale(Vec3::splat(0.5 + id as f32 * 0.03))
                .with_animation(Animation::new(Clip::index(0), time))
        });
        Scene::new(camera)
            .with_quality(self.quality)
            .with_window(WindowSettings::default().with_msaa(self.msaa))
            .with(Light::ambient(Color::gray(0.2)))
            .with(Light::sun(turn * vec3(0.2, -1.5, -1.0), Color::gray(3.0)))
            .with(
                Light::spot(
                    self.eye + turn * vec3(0.0, 1.0, 0.8),
                    turn * Vec3::NEG_Z,
                    Color::gray(9.0),
                    9.0,
                )
                .with_shadow(true),
            )
            .with(Draw::new(Id::NONE, Mesh::PLANE).with_scale(Vec3::splat(250.0)))
            .with(self.buildings.clone())
            .with_all(around)
    }
}

#[test]
fn pictures_are_the_same_with_culling_and_occlusion_on_and_off() {
    // Without the corpus the characters are placeholders, and the rest is still tested.
    let assets =
        stills::corpus().unwrap_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("tests"));
    for (msaa, steps) in [("", 12), ("msaa", 6)] {
        let open = |mode| {
            Harness::<Town>::open(Config::default().with_args([mode, msaa]), &assets).unwrap()
        };
        let mut runs = ["no frustum", "", "occlusion"].map(open);
        for step in 0..steps {
            let [all, culled, occluded] = runs.each_mut().map(|run| {
                run.step(Input::default());
                run.screenshot(121, 67).unwrap()
            });
            assert!(all == culled, "frustum culling changed step {step} {msaa}");
            assert!(all == occluded, "occlusion changed step {step} {msaa}");
        }
        let [all, culled, occluded] =
            runs.each_mut().map(|run| [(); 2].map(|()| run.measure(1.0, 121, 67).unwrap())[1]);
        assert!(culled.visible() < all.visible() / 2 && culled.occluded() == 0);
        assert!(
            occluded.visible() == culled.visible() && occluded.occluded() > occluded.visible() / 2,
            "{occluded}"
        );
    }
}

#[test]
fn a_model_is_culled_part_by_part_where_its_clip_has_put_them() {
    // Two triangles. The second starts far to the right, and the clip brings it to the middle.
    let corners = [-1.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let keys = [0.0, 1.0, 100.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    let file = serde_json::json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "pair.bin", "byteLength": 68}],
        "bufferViews": [{"buffer": 0, "byteLength": 68}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
            {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}, {"mesh": 0, "translation": [100, 0, 0]}],
        "scenes": [{"nodes": [0, 1]}],
        "animations": [{
            "samplers": [{"input": 1, "output": 2}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
        }],
    });
    let folder = tempfile::tempdir().unwrap();
    let bytes: Vec<u8> = corners.into_iter().chain(keys).flat_map(f32::to_le_bytes).collect();
    std::fs::write(folder.path().join("pair.bin"), bytes).unwrap();
    std::fs::write(folder.path().join("pair.gltf"), file.to_string()).unwrap();
    let mut run = stills::open(folder.path(), ["pair.gltf"]);
    for (x, time, triangles) in [(0.0, 0.0, 1), (0.0, 1.0, 2), (-100.0, 0.0, 1), (-100.0, 1.0, 0)] {
        let pair = Draw::new(Id::NONE, Mesh::named("pair.gltf")).with_pos(Vec3::X * x);
        let pair = pair.with_animation(Animation::new(Clip::index(0), time));
        stills::show(&mut run, &Scene::default().with(pair));
        assert_eq!(run.frame(1.0).views()[0].triangles(), triangles, "{x} {time}");
    }
}
