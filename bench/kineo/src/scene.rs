//! The scenes, their sizes, and what kineo aims for in each.

use clap::ValueEnum;

use crate::placement::CUBES_TO_A_HUB;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Scene {
    /// 100,000 cubes, all moving
    Moving,
    /// 10,000 turning Groups, each a cube and 10 children
    Hierarchy,
    /// 100,000 cubes that never move
    Static,
    /// 1,000,000 cubes, of which 1% move
    Big,
    /// big in a Graph, with a different 1% moving in each second
    Graph,
    /// moving, with 1% removed and added at each step
    Churn,
    /// moving, under a sun that casts shadows
    Shadows,
    /// 100,000 moving Sprites of one sheet
    Sprites,
    /// 1,000 skinned characters
    Crowd,
    /// moving, as Instances
    Packed,
    /// sprites, as Instances2d
    PackedSprites,
    /// moving, with two steps to a frame, as kineo has by default
    #[value(name = "moving-120")]
    Moving120,
    /// 20,000 objects of 200 meshes and 500 materials, under 205 lights, with shadows, MSAA and bloom
    Varied,
    /// 10,000 buttons, of which one changes its label at each step, under a moving pointer
    Ui,
}

impl Scene {
    pub fn name(self) -> String {
        self.to_possible_value().map_or_else(String::new, |value| value.get_name().into())
    }

    /// The scene that Bevy plays against it.
    pub fn for_bevy(self) -> Scene {
        match self {
            Scene::Packed | Scene::Moving120 => Scene::Moving,
            Scene::PackedSprites => Scene::Sprites,
            _ => self,
        }
    }

    /// Its cubes, Sprites, characters or buttons, at a multiple of its full size.
    pub fn objects(self, scale: f64) -> usize {
        let scaled = |count: f64| ((count * scale).round() as usize).max(1);
        match self {
            Scene::Hierarchy => scaled(1e4) * CUBES_TO_A_HUB,
            Scene::Big | Scene::Graph => scaled(1e6),
            Scene::Crowd => scaled(1e3),
            Scene::Varied => scaled(2e4),
            Scene::Ui => scaled(1e4),
            _ => scaled(1e5),
        }
    }

    /// The Nodes that are written anew for each frame.
    pub fn moving_nodes(self, scale: f64) -> usize {
        let objects = self.objects(scale);
        match self {
            Scene::Static | Scene::Packed | Scene::PackedSprites => 0,
            Scene::Moving120 => objects * 2,
            Scene::Varied => objects / 5,
            Scene::Big | Scene::Graph => objects / 100,
            Scene::Hierarchy => objects + objects / CUBES_TO_A_HUB,
            _ => objects,
        }
    }

    /// How many times as fast as Bevy kineo should be.
    pub fn aim(self) -> f64 {
        match self {
            Scene::Moving120 => 4.0,
            Scene::Hierarchy | Scene::Varied | Scene::Ui => 5.0,
            Scene::Moving | Scene::Churn | Scene::Sprites => 6.0,
            Scene::Shadows | Scene::Crowd | Scene::PackedSprites => 10.0,
            Scene::Packed => 12.0,
            Scene::Graph => 25.0,
            Scene::Big => 40.0,
            Scene::Static => 50.0,
        }
    }

    /// The most memory that kineo should take, as a share of Bevy's.
    pub fn memory_aim(self) -> f64 {
        if self == Scene::Graph { 1.0 / 3.0 } else { 0.25 }
    }

    /// The ways in which Bevy can draw it, of which the fastest counts; see bench/bevy/src/mode.rs.
    pub fn bevy_modes(self, on_device: bool) -> &'static [&'static str] {
        match self.for_bevy() {
            Scene::Sprites => &["cpu-culling", "no-cpu-culling", "sprite-mesh"],
            Scene::Ui => &["cpu-culling"],
            _ if on_device => &["cpu-culling", "no-cpu-culling", "direct"],
            _ => &["cpu-culling", "no-cpu-culling"],
        }
    }
}
