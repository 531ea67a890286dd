//! Reads `level.glb`. A node's name up to the dot says what it is, and its extras say the rest.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::assets::{FOX_FILE, LEVEL_FILE};
use crate::{Enemy, Shuttle, Species};

/// How long a raft waits at each end, in seconds.
const RAFT_REST: f32 = 1.6;

/// Where the fox starts, or starts again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// What the place is called.
    pub name: String,
    /// On the ground, facing the way on.
    pub pose: Pose,
    /// The foot of its flagpole.
    pub pole: Option<Vec3>,
}

/// What the level holds, and where.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Level {
    /// In the order of the course. The first is the start.
    pub checkpoints: Vec<Checkpoint>,
    /// Where the fox stands behind the title, and the way that the camera looks.
    pub title: Pose,
    /// Their middles.
    pub coins: Vec<Vec3>,
    /// Their middles.
    pub gems: Vec<Vec3>,
    /// As they are before they are met.
    pub enemies: Vec<Enemy>,
    /// The ways of the moving platforms' tops, each with how it is turned.
    pub rafts: Vec<(Shuttle, Quat)>,
    /// The tops of the platforms that fall.
    pub slabs: Vec<Pose>,
    /// The feet of the mushrooms.
    pub springs: Vec<Vec3>,
    /// The star.
    pub goal: Option<Vec3>,
    /// The signs, and what each is about.
    pub hints: Vec<(Vec3, String)>,
    /// The lighthouse's.
    pub lamps: Vec<Vec3>,
    /// The windmill's.
    pub sails: Vec<Pose>,
    /// Where water goes over an edge.
    pub waterfalls: Vec<Vec3>,
    /// The fox's.
    pub clips: Vec<ClipInfo>,
    /// All that is solid, and all else that keeps still.
    pub scenery: Shared,
    /// Grass, flowers, clouds and far islands, which the lowest quality does without.
    pub frills: Shared,
    /// The pools and their falls.
    pub water: Shared,
}

fn kind(node: &NodeInfo) -> &str {
    node.name().split('.').next().unwrap_or_default()
}

fn shuttle(node: &NodeInfo, rest: f32) -> Shuttle {
    let from = node.pose().pos;
    Shuttle {
        ends: [from, from + node.extra::<Vec3>("to").unwrap_or_default()],
        seconds: node.extra("seconds").unwrap_or(3.0_f32).max(0.1),
        rest,
        late: node.extra("late").unwrap_or(false),
    }
}

fn role(node: &NodeInfo) -> Role {
    match (node.extra("seen"), node.extra("solid")) {
        _ if matches!(kind(node), "Grass" | "Flowers" | "Water" | "Clouds" | "Distant") => {
            Role::LeftOut
        }
        (Some(false), _) => Role::Barrier,
        (_, Some(false)) => Role::Decoration,
        _ => Role::Solid,
    }
}

impl Level {
    pub(crate) fn read(manifest: &Manifest) -> Level {
        let clips = manifest.mesh(FOX_FILE).map_or(Vec::new(), |fox| fox.clips().to_vec());
        let Some(file) = manifest.mesh(LEVEL_FILE) else {
            return Level { clips, ..Level::default() };
        };
        let mut level = Level { clips, scenery: file.level(role), ..Level::default() };
        let shaded = |file: &str| Material::default().with_shader(Shader::named(file));
        let wind = shaded("shaders/wind.wgsl").with_displacement(0.3);
        let water = shaded("shaders/water.wgsl").with_alpha_mode(AlphaMode::Blend);
        let (mut frills, mut pools) = (Vec::new(), Vec::new());
        for node in file.nodes() {
            let (pose, pos) = (node.pose(), node.pose().pos);
            let text = |key: &str| node.extra::<String>(key).unwrap_or_default();
            let draw =
                node.mesh().map(|it| Draw::new(Id::NONE, it).with_pose(pose).with_shadow(false));
            match kind(node) {
                "Checkpoint" => level.checkpoints.push(Checkpoint {
                    name: text("name"),
                    pose,
                    pole: node.extra("pole"),
                }),
                "Title" => level.title = pose,
                "Coin" => level.coins.push(pos),
                "Gem" => level.gems.push(pos),
                "Slime" => level.enemies.push(Enemy::new(Species::Slime, shuttle(node, 0.5))),
                "Bee" => level.enemies.push(Enemy::new(Species::Bee, shuttle(node, 0.2))),
                "Urchin" => level.enemies.push(Enemy::new(Species::Urchin, shuttle(node, 0.4))),
                "Raft" => level.rafts.push((shuttle(node, RAFT_REST), pose.rot)),
                "Slab" => level.slabs.push(pose),
                "Spring" => level.springs.push(pos),
                "Goal" => level.goal = Some(pos),
                "Hint" => level.hints.push((pos, text("about"))),
                "Lamp" => level.lamps.push(pos),
                "Sails" => level.sails.push(pose),
                "Waterfall" => level.waterfalls.push(pos),
                "Grass" | "Flowers" => {
                    frills.extend(draw.map(|it| it.with_material(wind).with_level(55.0, None)))
                }
                "Water" => pools.extend(draw.map(|it| it.with_material(water))),
                "Clouds" | "Distant" => frills.extend(draw),
                _ => {}
            }
        }
        Level { frills: Shared::new(frills), water: Shared::new(pools), ..level }
    }
}
