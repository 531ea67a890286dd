//! Skinned characters that walk on the spot, all in view and each at its own clip time.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use super::{count, lit_scene, plain_launch};
use crate::placement::{CHARACTER, CLIP, field_eye, field_place, phase};

const MESH: Mesh = Mesh::named(CHARACTER);
const WALK: Clip = Clip::named(CLIP);

/// Characters that walk.
#[derive(Clone, Serialize, Deserialize)]
pub struct Walk {
    /// The clip's, in seconds.
    duration: f32,
    /// Each one's place, and how far through the clip it is.
    walkers: Vec<(Vec3, f32)>,
}

impl Walk {
    pub fn new(walkers: impl Iterator<Item = (Vec3, f32)>) -> Walk {
        Walk { duration: 1.0, walkers: walkers.collect() }
    }

    pub fn measure_clip(&mut self, manifest: &Manifest) {
        let clips = manifest.mesh(CHARACTER).map_or(&[][..], MeshInfo::clips);
        if let Some(clip) = clips.iter().find(|clip| clip.name() == CLIP) {
            self.duration = clip.duration();
        }
    }

    pub fn step(&mut self, dt: f32) {
        for (_, phase) in &mut self.walkers {
            *phase = (*phase + dt / self.duration).fract();
        }
    }

    pub fn draws(&self) -> impl Iterator<Item = Draw> {
        self.walkers.iter().enumerate().map(|(id, (pos, phase))| {
            Draw::new(id as u64, MESH)
                .with_pos(*pos)
                .with_animation(Animation::new(WALK, phase * self.duration))
        })
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Crowd(Walk);

impl Game for Crowd {
    fn launch(_: &Config) -> Launch {
        plain_launch()
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let count = count(config);
        let walkers = (0..count).map(|index| (field_place(index, count).into(), phase(index)));
        (Crowd(Walk::new(walkers)), vec![Command::load("art", [CHARACTER])])
    }

    fn loaded(&mut self, _: &str, manifest: &Manifest) {
        self.0.measure_clip(manifest);
    }

    fn step(&mut self, _: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.0.step(dt);
        vec![]
    }

    fn view(&self) -> Scene {
        let camera = Camera::look_at(field_eye(self.0.walkers.len()).into(), Vec3::ZERO);
        lit_scene(camera, false).with_all(self.0.draws())
    }
}
