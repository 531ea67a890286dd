//! Interpolation: where each Group and Draw stands at one moment between two steps.
//!
//! `pairing` matches two lists of ids, and `partners` applies it to each kind of Node. `joints`
//! places the Groups that are attached to animated meshes, and `instances` the copies of a template.
//! A Draw's field that should change smoothly between steps is blended in [`InterpolatedDraw`].

pub(crate) mod instances;
pub(crate) mod joints;
pub(crate) mod pairing;
pub(crate) mod partners;

use glam::{Affine3A, Quat, Vec3};
use kineo_assets::{Library, Posed};
use kineo_core::math::pose::{shorter_arc, unit};
use kineo_core::memory::prefetch::{fetch, fetch_ahead};
use kineo_core::scene::draw;
use kineo_core::{Animation, Draw, Node, Pose, animation};

use crate::extract::flat_scene::FlatScene;
use crate::interpolate::joints::{JointAttachment, joint_pose};
use crate::interpolate::pairing::{Pairing, UNPAIRED};
use crate::interpolate::partners::Partners;

/// A Scene's Nodes, with their arrays.
#[derive(Clone, Copy)]
pub struct SceneRef<'a> {
    pub tree: &'a [Node],
    pub flat: &'a FlatScene,
}

/// Two Scenes, and which of their Nodes are partners.
#[derive(Clone, Copy)]
pub struct ScenePairRef<'a> {
    pub previous: SceneRef<'a>,
    pub current: SceneRef<'a>,
    pub draw_partners: &'a [u32],
    pub sprite_partners: &'a [u32],
    pub list_partners: &'a [u32],
    instance_partners: &'a [(Option<usize>, Pairing)],
}

/// A Draw as a frame shows it.
pub struct InterpolatedDraw<'a> {
    /// The current Draw, for all that is not interpolated.
    pub draw: &'a Draw,
    pub pose: Pose,
    pub scale: Vec3,
    pub scale_rot: Quat,
    /// Its partner, and how far the frame is from that.
    before: Option<(&'a Draw, f32)>,
}

impl<'a> InterpolatedDraw<'a> {
    /// A Draw without a partner, under a parent with this Pose.
    #[inline]
    pub fn unpaired(draw: &'a Draw, parent: Pose) -> InterpolatedDraw<'a> {
        let pose = parent.compose(local_pose(draw));
        InterpolatedDraw {
            draw,
            pose,
            scale: draw.scale,
            scale_rot: unit(draw.scale_rot()),
            before: None,
        }
    }

    /// A Draw at `pose` in the world, a fraction `alpha` of the way from its partner.
    #[inline(always)]
    fn between(before: &'a Draw, draw: &'a Draw, pose: Pose, alpha: f32) -> InterpolatedDraw<'a> {
        // A mirror image is not reached by shrinking through nothing.
        let flipped = || (before.scale * draw.scale).min_element() < 0.0;
        InterpolatedDraw {
            draw,
            pose,
            scale: match before.scale == draw.scale || flipped() {
                true => draw.scale,
                false => lerp(before.scale, draw.scale, alpha),
            },
            scale_rot: match draw::rare(before).or(draw::rare(draw)) {
                Some(_) => shorter_arc(unit(before.scale_rot()), unit(draw.scale_rot()), alpha),
                None => Quat::IDENTITY,
            },
            before: Some((before, alpha)),
        }
    }

    #[inline(always)]
    pub fn matrix(&self) -> Affine3A {
        draw::matrix(self.pose, self.scale, self.scale_rot)
    }

    /// Its points are in the mesh's own space.
    pub fn animation(&self) -> Animation {
        let now = draw::own_animation(self.draw);
        match self.before.filter(|(before, _)| draw::rare(before).is_some()) {
            Some((before, alpha)) => animation::between(&draw::own_animation(before), &now, alpha),
            None => now.into_owned(),
        }
    }
}

#[inline]
fn local_pose(draw: &Draw) -> Pose {
    Pose::new(draw.pos, unit(draw.rot))
}

/// Exact at both ends, and along each axis that has not changed.
#[inline]
pub fn lerp(from: Vec3, to: Vec3, alpha: f32) -> Vec3 {
    Vec3::select(from.cmpeq(to), to, from * (1.0 - alpha) + to * alpha)
}

#[inline(always)]
fn blend(from: Pose, to: Pose, alpha: f32) -> Pose {
    Pose::new(lerp(from.pos, to.pos, alpha), shorter_arc(from.rot, to.rot, alpha))
}

impl<'a> ScenePairRef<'a> {
    pub fn new(previous: SceneRef<'a>, current: SceneRef<'a>, partners: &'a Partners) -> Self {
        ScenePairRef {
            previous,
            current,
            draw_partners: &partners.draws.partners,
            sprite_partners: &partners.sprites.partners,
            list_partners: &partners.lists.partners,
            instance_partners: &partners.instances,
        }
    }

    /// Whether a Node that was in one list and is now in another kept its parent.
    #[inline]
    pub fn same_parent(&self, previous_list: u32, list: u32) -> bool {
        self.list_partners[list as usize] == previous_list
            || self.previous.flat.lists[previous_list as usize].owner
                == self.current.flat.lists[list as usize].owner
    }

    /// The world Pose of a Node that went from one list and local Pose to another.
    #[inline(always)]
    fn place(&self, from: (u32, Pose), to: (u32, Pose), poses: &[Pose], alpha: f32) -> Pose {
        if !self.same_parent(from.0, to.0) {
            let from = self.previous.flat.exact_pose(from.0).compose(from.1);
            return blend(from, self.current.flat.exact_pose(to.0).compose(to.1), alpha);
        }
        let local = blend(from.1, to.1, alpha);
        if to.0 == 0 { local } else { poses[to.0 as usize].compose(local) }
    }

    /// Prefetches a Draw and its partner, which are scattered over both Scenes.
    #[inline(always)]
    pub fn fetch(&self, index: usize) {
        let ask = |SceneRef { tree, flat }: &SceneRef, index: usize| {
            flat.draws.get(index).inspect(|draw| fetch(flat.node(tree, draw.slot)));
        };
        ask(&self.current, index);
        ask(&self.previous, self.draw_partners[index] as usize);
    }

    /// Prefetches the Group of a list and for its partner, which tell where their children are.
    #[inline]
    pub fn fetch_group(&self, list: u32) {
        let ask = |SceneRef { tree, flat }: &SceneRef, list: u32| {
            flat.lists.get(list as usize).inspect(|list| fetch(flat.node(tree, list.slot)));
        };
        ask(&self.current, list);
        ask(&self.previous, self.list_partners[list as usize]);
    }

    /// One Draw. `poses` holds the world Poses of the lists, at least up to its own.
    #[inline(always)]
    pub fn draw(&self, index: usize, poses: &[Pose], alpha: f32) -> InterpolatedDraw<'a> {
        let slot = self.current.flat.draws[index].slot;
        let draw = self.current.flat.draw(self.current.tree, slot);
        let partner = self.draw_partners[index];
        if partner == UNPAIRED || draw.cut() {
            return InterpolatedDraw::unpaired(draw, poses[slot.list as usize]);
        }
        let old_slot = self.previous.flat.draws[partner as usize].slot;
        let before = self.previous.flat.draw(self.previous.tree, old_slot);
        let (from, to) = ((old_slot.list, local_pose(before)), (slot.list, local_pose(draw)));
        InterpolatedDraw::between(before, draw, self.place(from, to, poses, alpha), alpha)
    }

    /// Fills `poses` with each list's world Pose.
    pub fn place_lists(
        &self,
        attachments: &[JointAttachment],
        library: &Library,
        alpha: f32,
        poses: &mut Vec<Pose>,
    ) {
        poses.clear();
        poses.push(Pose::IDENTITY);
        let mut attachments = attachments.iter().peekable();
        let mut posed = Posed::default();
        for (index, list) in self.current.flat.lists.iter().enumerate().skip(1) {
            let partner = self.list_partners[index];
            let before = (partner != UNPAIRED && !list.cut)
                .then(|| &self.previous.flat.lists[partner as usize]);
            fetch_ahead(list);
            before.inspect(|before| fetch_ahead(*before));
            let pose = if let Some(attachment) =
                attachments.next_if(|attachment| attachment.list == index as u32)
            {
                // Local Poses compare only if the Group hung from the same joint before.
                let before = before.filter(|_| attachment.was_attached);
                let local = before.map_or(list.pose, |before| blend(before.pose, list.pose, alpha));
                joint_pose(
                    &self.draw(attachment.draw, poses, alpha),
                    attachment.node,
                    library,
                    &mut posed,
                )
                .compose(local)
            } else if let Some(before) =
                before.filter(|_| self.previous.flat.joint_of(partner).is_none())
            {
                self.place(
                    (before.slot.list, before.pose),
                    (list.slot.list, list.pose),
                    poses,
                    alpha,
                )
            } else {
                poses[list.slot.list as usize].compose(list.pose)
            };
            poses.push(pose);
        }
    }

    /// Gives the world Pose, at the current step, of any of `lists`. Only a joint calls for posing
    /// the meshes, and with them all Groups, into `poses`.
    pub fn poses_at_step<'b, I: Iterator<Item = u32>>(
        &self,
        mut lists: I,
        attachments: &[JointAttachment],
        library: &Library,
        poses: &'b mut Vec<Pose>,
    ) -> impl Fn(u32) -> Pose + use<'a, 'b, I> {
        let flat = self.current.flat;
        let posed = lists.any(|list| flat.hangs_from_joint(list));
        if posed {
            self.place_lists(attachments, library, 1.0, poses);
        }
        move |list| if posed { poses[list as usize] } else { flat.exact_pose(list) }
    }
}
