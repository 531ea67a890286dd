//! What is read from the level's file.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const TUFTS: SpriteSheet = SpriteSheet::new(Image::named("tufts.png"), 256, 256, 2);

/// The layers of the Colliders.
pub mod layer {
    pub const LEVEL: u32 = 1;
    pub const CRATES: u32 = 2;
    pub const GLASS: u32 = 4;
    pub const PEOPLE: u32 = 8;
    pub const GRENADES: u32 = 16;
}

/// What stands still, and where the rest starts.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Level {
    /// The reactor's switch.
    pub switch: Vec3,
    pub(crate) scenery: Shared,
    pub(crate) fence: Shared,
    pub(crate) core: Vec3,
    pub(crate) pond: (Vec3, Vec3),
    pub(crate) start: Pose,
    pub(crate) sentries: Vec<Vec3>,
    pub(crate) crates: Vec<Pose>,
    pub(crate) panes: Vec<(Pose, Vec3)>,
    pub(crate) sentry_clips: Vec<ClipInfo>,
}

impl Level {
    pub(crate) fn new(manifest: &Manifest) -> Level {
        let (Some(file), Some(sentry)) = (manifest.mesh("level.glb"), manifest.mesh("sentry.glb"))
        else {
            return Level::default();
        };
        let mut level = Level { sentry_clips: sentry.clips().to_vec(), ..Level::default() };
        let mut scenery =
            vec![Node::from(file.level(|node| match node.name().split('.').next() {
                Some("Decor") => Role::Decoration,
                Some("Fence") => Role::LeftOut,
                _ => Role::Solid,
            }))];
        let fence =
            file.level(|it| if it.name() == "Fence" { Role::Barrier } else { Role::LeftOut });
        level.fence = fence.with_scope("fence");
        for node in file.nodes() {
            let (pose, scale) = (node.pose(), node.scale());
            match node.name() {
                "Start" => level.start = pose,
                "Switch" => level.switch = pose.pos,
                "Core" => level.core = pose.pos,
                "Water" => level.pond = (pose.pos, scale),
                "Sentry" => level.sentries.push(pose.pos),
                "Crate" => level.crates.push(pose),
                "Pane" => level.panes.push((pose, scale)),
                "Sign" => {
                    let sign = Draw::text(Id::NONE, "OUTPOST 7").with_pose(pose).with_scale(scale);
                    scenery.push(sign.with_tint(Color::rgb(3.0, 1.6, 0.6)).into());
                }
                name @ ("Grass" | "Reeds") => {
                    let tuft = TUFTS.draw(Id::NONE, u32::from(name == "Reeds")).with_scale(scale);
                    let tuft = tuft.with_pos(pose.pos + Vec3::Y * scale.y * 0.45);
                    scenery.push(tuft.with_billboard(Billboard::Upright).into());
                }
                _ => {}
            }
        }
        Level { scenery: Shared::new(scenery), ..level }
    }

    /// Where a shot between two points enters the pond, if it does.
    pub(crate) fn splash(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let top = self.pond.0.y;
        (from.y > top && to.y < top).then(|| from.lerp(to, (from.y - top) / (from.y - to.y)))
    }
}
