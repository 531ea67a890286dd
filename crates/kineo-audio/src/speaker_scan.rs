//! Which Speakers a Scene holds, found by a walk that looks at nothing else.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use kineo_core::scene::MAX_DEPTH;
use kineo_core::scene::shared::{SharedNodes, allocation};
use kineo_core::{Id, Node, Scene, Shared, Sound, Speaker};

/// Nested uses of Shareds can stand for more Speakers than there is memory for.
const MOST_SPEAKERS: usize = 1 << 16;

/// Each Speaker's id, with its scopes applied, and its sound.
type SpeakerIds = Vec<(Id, Sound)>;

#[derive(Default)]
pub struct SpeakerScan {
    /// Of the Scene that was followed last.
    followed: SpeakerIds,
    /// What each Shared holds, by its address, which the Weak keeps from being used again. `None`
    /// is past a limit.
    shareds: BTreeMap<usize, (Weak<SharedNodes>, Option<SpeakerIds>)>,
}

impl SpeakerScan {
    pub fn set(&mut self, speakers: &[Speaker]) {
        self.followed.clear();
        self.followed.extend(speakers.iter().map(|speaker| (speaker.id(), speaker.sound())));
    }

    /// A Scene that is past a limit counts as different.
    pub fn differs_from(&mut self, scene: &Scene) -> bool {
        self.shareds.retain(|_, (nodes, _)| nodes.strong_count() > 0);
        let mut ids = Vec::new();
        self.walk(&scene.nodes, 0, &mut ids).is_none() || ids != self.followed
    }

    fn walk(&mut self, nodes: &[Node], depth: usize, ids: &mut SpeakerIds) -> Option<()> {
        for node in nodes {
            match node {
                Node::Speaker(speaker) => ids.push((speaker.id(), speaker.sound())),
                Node::Group(_) | Node::Shared(_) if depth == MAX_DEPTH => return None,
                Node::Group(group) => self.walk(&group.children, depth + 1, ids)?,
                Node::Shared(shared) => self.shared(shared, depth + 1, ids)?,
                _ => {}
            }
        }
        Some(())
    }

    fn shared(&mut self, shared: &Shared, depth: usize, ids: &mut SpeakerIds) -> Option<()> {
        let address = Arc::as_ptr(allocation(shared)).addr();
        if !self.shareds.contains_key(&address) {
            let mut inner = Vec::new();
            let inner = self.walk(shared.nodes(), depth, &mut inner).map(|()| inner);
            self.shareds.insert(address, (Arc::downgrade(allocation(shared)), inner));
        }
        let inner = self.shareds[&address].1.as_ref()?;
        ids.extend(inner.iter().map(|(id, sound)| (id.in_scope(shared.scope()), *sound)));
        (ids.len() <= MOST_SPEAKERS).then_some(())
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use kineo_core::audio::sound::scoped;
    use kineo_core::{Draw, Group, Mesh};

    use super::*;

    #[test]
    fn a_scene_differs_only_if_a_speaker_comes_goes_or_changes_its_sound() {
        let speaker = |id, name| Speaker::new(id, Sound::named(name));
        let inner = Shared::new([Shared::new([speaker(2, "b")]).with_scope(8)]);
        let scene = |first: Speaker, scope| {
            Scene::default().with(Group::new(1).with(first)).with(inner.clone().with_scope(scope))
        };
        let mut scan = SpeakerScan::default();
        assert!(!scan.differs_from(&Scene::default().with(Draw::new(1, Mesh::CUBE))));
        scan.set(&[speaker(1, "a"), scoped(scoped(speaker(2, "b"), 8.into()), 9.into())]);
        assert!(!scan.differs_from(&scene(speaker(1, "a").with_pos(Vec3::X).with_gain(0.5), 9)));
        for other in [(speaker(3, "a"), 9), (speaker(1, "c"), 9), (speaker(1, "a"), 7)] {
            assert!(scan.differs_from(&scene(other.0, other.1)));
        }
        assert_eq!(scan.shareds.len(), 2);
        drop(inner);
        assert!(scan.differs_from(&Scene::default()) && scan.shareds.is_empty());
    }

    #[test]
    fn shareds_that_double_at_each_level_are_not_unfolded() {
        let double = |it: Shared, _| Shared::new([it.clone().with_scope(1), it.with_scope(2)]);
        let scene = |leaf: Node| Scene::default().with((0..60).fold(Shared::new([leaf]), double));
        assert!(!SpeakerScan::default().differs_from(&scene(Draw::new(1, Mesh::CUBE).into())));
        assert!(
            SpeakerScan::default().differs_from(&scene(Speaker::new(1, Sound::named("a")).into()))
        );
    }
}
