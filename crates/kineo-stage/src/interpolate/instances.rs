//! The copies of a template, each with its partner in the previous Scene.

use kineo_core::scene::instances;
use kineo_core::{Draw, Id, Instances, Instances2d, Node, Pose};

use super::{InterpolatedDraw, ScenePairRef, SceneRef, blend, local_pose};
use crate::extract::flat_scene::FlatInstances;
use crate::interpolate::pairing::UNPAIRED;

/// Instances or Instances2d, in two Scenes.
pub struct PairedInstances<'a, T> {
    pub flat: &'a FlatInstances,
    pub now: &'a T,
    /// Their partner, or else they themselves.
    pub before: &'a T,
    partners: &'a [u32],
    ids: &'a [Id],
}

impl<T> Clone for PairedInstances<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for PairedInstances<'_, T> {}

impl<T> PairedInstances<'_, T> {
    /// A copy's place in `before`.
    #[inline(always)]
    pub fn partner(&self, at: usize) -> Option<usize> {
        self.partners.get(at).filter(|it| **it != UNPAIRED).map(|it| *it as usize)
    }

    /// The id by which tests know a copy.
    pub fn id(&self, at: usize) -> Id {
        self.ids.get(at).map_or(Id::NONE, |id| id.in_scope(self.flat.id))
    }
}

/// Makes the Draws that Instances stand for, one at a time.
pub struct InstanceDraws<'a> {
    pub pair: PairedInstances<'a, Instances>,
    parent: Option<Pose>,
    alpha: f32,
    before: Draw,
    now: Draw,
}

impl InstanceDraws<'_> {
    /// `None` for one that cannot be drawn.
    #[inline(always)]
    pub fn get(&mut self, at: usize) -> Option<InterpolatedDraw<'_>> {
        if self.pair.flat.is_broken(at) {
            return None;
        }
        instances::place(self.pair.now, at, &mut self.now);
        let Some(partner) = self.pair.partner(at).filter(|_| !self.now.cut()) else {
            return Some(InterpolatedDraw::unpaired(&self.now, self.parent.unwrap_or_default()));
        };
        instances::place(self.pair.before, partner, &mut self.before);
        let local = blend(local_pose(&self.before), local_pose(&self.now), self.alpha);
        let pose = self.parent.map_or(local, |parent| parent.compose(local));
        Some(InterpolatedDraw::between(&self.before, &self.now, pose, self.alpha))
    }
}

/// Which of a Scene's Draws one is.
#[derive(Clone, Copy)]
pub enum DrawPlace {
    /// This one of its own.
    Own(usize),
    /// A copy in this one of its Instances.
    Copy { instances: usize, id: Id },
}

impl<'a> ScenePairRef<'a> {
    fn paired<T>(
        &self,
        index: usize,
        cast: fn(&Node) -> Option<&T>,
    ) -> Option<PairedInstances<'a, T>> {
        let node_of = |SceneRef { tree, flat }: SceneRef<'a>, index: usize| {
            cast(flat.node(tree, flat.lists[flat.instances[index].list as usize].slot))
        };
        let (now, (partner, pairing)) =
            (node_of(self.current, index)?, &self.instance_partners[index]);
        let before = partner.and_then(|partner| node_of(self.previous, partner));
        let flat = &self.current.flat.instances[index];
        Some(PairedInstances {
            flat,
            now,
            before: before.unwrap_or(now),
            partners: before.map_or(&[], |_| &pairing.partners),
            ids: &self.current.flat.instance_ids[flat.ids.clone()],
        })
    }

    /// One of the Scene's Instances, if it is of Draws.
    pub fn instances(&self, index: usize) -> Option<PairedInstances<'a, Instances>> {
        self.paired(index, |node| if let Node::Instances(it) = node { Some(it) } else { None })
    }

    /// The same, if it is of Sprites.
    pub fn instances_2d(&self, index: usize) -> Option<PairedInstances<'a, Instances2d>> {
        self.paired(index, |node| if let Node::Instances2d(it) = node { Some(it) } else { None })
    }

    /// The Draws of one of the Scene's Instances, if it is of Draws.
    pub fn instance_draws(
        &self,
        index: usize,
        poses: &[Pose],
        alpha: f32,
    ) -> Option<InstanceDraws<'a>> {
        let pair = self.instances(index)?;
        let (before, now) = (pair.before.template().clone(), pair.now.template().clone());
        let parent = Some(poses[pair.flat.list as usize]).filter(|it| *it != Pose::IDENTITY);
        Some(InstanceDraws { pair, parent, alpha, before, now })
    }

    /// Visits all Draws in the Scene's order, with those that Instances stand for.
    pub fn each_draw(
        &self,
        poses: &[Pose],
        alpha: f32,
        visit: &mut dyn FnMut(&InterpolatedDraw, DrawPlace),
    ) {
        let (flat, mut next) = (self.current.flat, 0);
        for instances in 0..=flat.instances.len() {
            let following = flat.instances.get(instances);
            let end = following.map_or(flat.draws.len(), |it| it.order[0] as usize);
            for index in std::mem::replace(&mut next, end)..end {
                visit(&self.draw(index, poses, alpha), DrawPlace::Own(index));
            }
            let copies = following.and_then(|_| self.instance_draws(instances, poses, alpha));
            let Some(mut copies) = copies else { continue };
            for at in 0..copies.pair.flat.count {
                let place = DrawPlace::Copy { instances, id: copies.pair.id(at) };
                copies.get(at).inspect(|shown| visit(shown, place));
            }
        }
    }
}
