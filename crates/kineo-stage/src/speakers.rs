//! Hands on the Speakers that `intake` came across, so that sound needs no walk of its own.

use kineo_assets::Library;
use kineo_core::{Speaker, sound};

use crate::Stage;
use crate::flat::Flat;

impl Stage {
    /// Whether either of the last Scenes to be taken in had a Speaker.
    pub fn had_speakers(&self) -> bool {
        let pair = self.scenes.pair();
        !pair.current.flat.speakers.is_empty() || !pair.previous.flat.speakers.is_empty()
    }

    /// The current Scene's Speakers, in world space and with their scopes applied. It must have
    /// been taken in, by [`Stage::check`].
    pub fn speakers(&mut self, library: &Library) -> Vec<Speaker> {
        let pair = self.scenes.pair();
        let flat = pair.current.flat;
        // Only a joint calls for posing the meshes, and with them all Groups.
        let posed = flat.speakers.iter().any(|(list, _)| hangs_from_joint(flat, *list));
        if posed {
            pair.place_lists(&self.hangers, library, 1.0, &mut self.poses);
        }
        let pose =
            |list: u32| if posed { self.poses[list as usize] } else { flat.exact_pose(list) };
        flat.speakers.iter().map(|(list, speaker)| sound::placed(speaker, pose(*list))).collect()
    }
}

fn hangs_from_joint(flat: &Flat, list: u32) -> bool {
    let parent = flat.lists[list as usize].slot.list;
    list != 0 && (flat.joint_of(list).is_some() || hangs_from_joint(flat, parent))
}
