//! What the viewer needs to know of a model: its clips and its lights.

use kineo_assets::{MeshAsset, Posed, Transform};
use kineo_core::scene::id::hash_name;
use kineo_core::scene::light::{is_finite, placed};
use kineo_core::{Animation, Clip, Draw, Group, Mesh, Node, Pose};
use serde::{Deserialize, Serialize};

/// The id of the model's Draw.
const MODEL: u64 = 1;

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
    pub lights: Vec<Node>,
}

impl Exhibit {
    pub fn of(name: &str, mesh: &MeshAsset, start: Playback) -> Exhibit {
        Exhibit {
            name: name.into(),
            triangles: mesh.triangles(),
            clips: mesh.clips.iter().map(|it| (it.name.clone(), it.start, it.duration)).collect(),
            lights: lights(mesh, &start.pose(mesh)),
        }
    }

    /// The model and its own lights.
    pub fn nodes(&self, playback: Playback) -> impl Iterator<Item = Node> {
        let model = Draw::new(MODEL, Mesh::named(&self.name)).with_animation(playback.animation());
        self.lights.iter().cloned().chain([model.into()])
    }
}

/// A light follows the clips if a name selects its node, and otherwise stays as it is `posed`.
fn lights(mesh: &MeshAsset, posed: &Posed) -> Vec<Node> {
    let nodes = (0..).zip(&mesh.nodes).zip(&posed.nodes);
    let lights = nodes.filter_map(|((index, node), matrix)| {
        let light = node.light?;
        if node.moves && mesh.node_named(hash_name(&node.name)) == Some(index) {
            let carrier = Group::new(u64::from(index)).with_joint(MODEL, &node.name);
            return Some(carrier.with(light).into());
        }
        let Transform { pos, rot, .. } = Transform::of_matrix(matrix);
        Some(placed(&light, Pose::new(pos, rot))).filter(is_finite).map(Node::from)
    });
    lights.collect()
}
