//! Skinned characters that walk on the spot, all in view and each at its own clip time.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use super::{count, lit_scene, plain_launch};
use crate::placement::{CHARACTER, CLIP, field_eye, field_place, phase};

const MESH: Mesh = Mesh::named(CHARACTER);
const WALK: Clip = Clip::named(CLIP);

#[derive(Clone, Serialize, Deserialize)]
pub struct Crowd {
    /// The clip's, in seconds.
    duration: f32,
    /// Each one's place, and how far through the clip it is.
    walkers: Vec<(Vec3, f32)>,
}

impl Game for Crowd {
    fn launch(_: &Config) -> Launch {
        plain_launch()
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let count = count(config);
        let walkers = (0..count).map(|index| (field_place(index, count).into(), phase(index)));
        let crowd = Crowd { duration: 1.0, walkers: walkers.collect() };
        (crowd, vec![Command::load("art", [CHARACTER])])
    }

    fn loaded(&mut self, _: &str, manifest: &Manifest) {
        let clips = manifest.mesh(CHARACTER).map_or(&[][..], MeshInfo::clips);
        if let Some(clip) = clips.iter().find(|clip| clip.name() == CLIP) {
            self.duration = clip.duration();
        }
    }

    fn step(&mut self, _: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        for (_, phase) in &mut self.walkers {
            *phase = (*phase + dt / self.duration).fract();
        }
        vec![]
    }

    fn view(&self) -> Scene {
        let walkers = self.walkers.iter().enumerate().map(|(id, (pos, phase))| {
            Draw::new(id as u64, MESH)
                .with_pos(*pos)
                .with_animation(Animation::new(WALK, phase * self.duration))
        });
        let camera = Camera::look_at(field_eye(self.walkers.len()).into(), Vec3::ZERO);
        lit_scene(camera, false).with_all(walkers)
    }
}
