//! What the viewer needs to know of a model: its clips and its lights.

use kineo_assets::{MeshAsset, Posed};
use kineo_core::{Animation, Clip, Draw, Mesh};
use serde::{Deserialize, Serialize};

/// Where the viewer is in the model's clips.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Playback {
    /// The clip's index, or `None` for the rest pose.
    pub clip: Option<usize>,
    pub time: f32,
    pub paused: bool,
}

impl Playback {
    fn animation(self) -> Animation {
        let at_time = |clip| Animation::new(Clip::index(clip as u32), self.time);
        self.clip.map(at_time).unwrap_or_default()
    }

    pub fn pose(self, mesh: &MeshAsset) -> Posed {
        let mut posed = Posed::default();
        posed.evaluate(mesh, &self.animation());
        posed
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Exhibit {
    pub name: String,
    pub triangles: u64,
    /// Each one's name, and the times of its first and last keys.
    pub clips: Vec<(String, f32, f32)>,
    pub has_lights: bool,
}

impl Exhibit {
    pub fn of(name: &str, mesh: &MeshAsset) -> Exhibit {
        Exhibit {
            name: name.into(),
            triangles: mesh.triangles(),
            clips: mesh.clips.iter().map(|it| (it.name.clone(), it.start, it.duration)).collect(),
            has_lights: mesh.nodes.iter().any(|node| node.light.is_some()),
        }
    }

    /// The model, with its own lights.
    pub fn draw(&self, playback: Playback) -> Draw {
        let model = Draw::new(1, Mesh::named(&self.name)).with_animation(playback.animation());
        model.with_lights(self.has_lights)
    }
}
