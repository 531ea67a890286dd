//! Hands on the Speakers that extraction came across, so that sound needs no walk of its own.

use kineo_assets::Library;
use kineo_core::Speaker;
use kineo_core::audio::sound;

use crate::Stage;

impl Stage {
    /// Whether either of the last Scenes to be extracted had a Speaker.
    pub fn had_speakers(&self) -> bool {
        let pair = self.scenes.pair();
        !pair.current.flat.speakers.is_empty() || !pair.previous.flat.speakers.is_empty()
    }

    /// The current Scene's Speakers, in world space and with their scopes applied. It must have
    /// been extracted, by [`Stage::check`].
    pub fn speakers(&mut self, library: &Library) -> Vec<Speaker> {
        let pair = self.scenes.pair();
        let speakers = &pair.current.flat.speakers;
        let lists = speakers.iter().map(|(list, _)| *list);
        let pose = pair.poses_at_step(lists, &self.attachments, library, &mut self.poses);
        speakers.iter().map(|(list, speaker)| sound::placed(speaker, pose(*list))).collect()
    }
}
