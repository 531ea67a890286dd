//! Interpolation in the plane: where each Sprite stands at one moment between two steps.

use glam::{Vec2, vec2};
use kineo_core::math::transform2d::{degrees_of, right_at, shorter_turn};
use kineo_core::memory::prefetch::fetch_ahead;
use kineo_core::scene2d::instances;
use kineo_core::scene2d::sprite::{Path, Shape, rare, shape};
use kineo_core::{Instances2d, Node, Sprite, Transform2d};

use super::outline::InterpolatedPath;
use super::view::{Pose2d, Rect};
use crate::cull::chunk::FrameContext;
use crate::interpolate::ScenePairRef;
use crate::interpolate::instances::PairedInstances;
use crate::interpolate::pairing::UNPAIRED;

/// The space that a 2D Node is given in.
#[derive(Clone, Copy)]
pub struct Parent {
    pub place: Pose2d,
    /// Along each axis, where the nearest thing is that moves and carries it; or else 0.
    pub anchor: Vec2,
}

impl Parent {
    /// One that does not move.
    pub fn at(place: Pose2d) -> Parent {
        Parent { place, anchor: Vec2::ZERO }
    }

    /// The anchor of a child at `pos` in the world, which has gone `step` in this one's space.
    #[inline]
    pub fn anchor_of(&self, pos: Vec2, step: Vec2) -> Vec2 {
        Vec2::select(self.place.right.rotate(step).cmpne(Vec2::ZERO), pos, self.anchor)
    }
}

/// Fills `parents` with one for each list.
pub fn place_parents(context: &FrameContext, parents: &mut Vec<Parent>) {
    let pair = context.pair;
    parents.push(Parent::at(Pose2d::ORIGIN));
    for (index, list) in pair.current.flat.lists.iter().enumerate().skip(1) {
        let before = pair.previous.flat.lists.get(pair.list_partners[index] as usize);
        let step = before.map_or(Vec2::ZERO, |before| (list.pose.pos - before.pose.pos).truncate());
        let place = Pose2d::of(context.poses[index]);
        let anchor = parents[list.slot.list as usize].anchor_of(place.pos, step);
        parents.push(Parent { place, anchor });
    }
}

/// A Sprite as a frame shows it.
pub struct InterpolatedSprite<'a> {
    /// The current Sprite, for all that is not interpolated.
    pub sprite: &'a Sprite,
    pub parent: Parent,
    pub transform: Transform2d,
    pub size: Option<Vec2>,
    pub scale_rotation: f32,
    /// How far it has gone in this step, in its parent's space.
    step: Vec2,
    /// Its partner, and how far the frame is from that.
    before: Option<(&'a Sprite, f32)>,
}

/// Where a 2D Node stands at one moment of a step.
pub struct Movement {
    pub parent: Parent,
    pub transform: Transform2d,
    /// How far it goes in the whole step, in its parent's space.
    pub step: Vec2,
}

impl Movement {
    /// From one list and transform to another. `parent` is that of the second list.
    #[inline(always)]
    pub fn between(
        pair: &ScenePairRef,
        (old_list, mut from): (u32, Transform2d),
        (list, mut to): (u32, Transform2d),
        mut parent: Parent,
        alpha: f32,
    ) -> Movement {
        if !pair.same_parent(old_list, list) {
            from = placed(from, Pose2d::of(pair.previous.flat.exact_pose(old_list)));
            to = placed(to, Pose2d::of(pair.current.flat.exact_pose(list)));
            parent = Parent::at(Pose2d::ORIGIN);
        }
        Movement::within(parent, from, to, alpha)
    }

    /// From one transform to another, under one parent.
    #[inline(always)]
    pub fn within(parent: Parent, from: Transform2d, to: Transform2d, alpha: f32) -> Movement {
        let mut transform = to.with_pos(lerp(from.pos, to.pos, alpha));
        if (from.rotation, from.scale()) != (to.rotation, to.scale()) {
            transform.rotation = shorter_turn(from.rotation, to.rotation, alpha);
            transform.set_scale(lerp(from.scale(), to.scale(), alpha));
        }
        Movement { parent, transform, step: to.pos - from.pos }
    }
}

/// The camera's own, so a Sprite that the camera follows stays where it is.
#[inline]
pub fn lerp(from: Vec2, to: Vec2, alpha: f32) -> Vec2 {
    crate::interpolate::lerp(from.extend(0.0), to.extend(0.0), alpha).truncate()
}

/// A Transform2d in the world.
pub fn placed(transform: Transform2d, parent: Pose2d) -> Transform2d {
    let rotation = transform.rotation + degrees_of(parent.right);
    transform.with_pos(parent.point(transform.pos)).with_rotation(rotation)
}

impl<'a> InterpolatedSprite<'a> {
    /// A Sprite without a partner.
    #[inline]
    pub fn unpaired(sprite: &'a Sprite, parent: Parent) -> InterpolatedSprite<'a> {
        InterpolatedSprite {
            sprite,
            parent,
            transform: sprite.transform,
            size: sprite.size(),
            scale_rotation: sprite.scale_rotation(),
            step: Vec2::ZERO,
            before: None,
        }
    }

    /// The Sprite that is the current Scene's `item`.
    #[inline(always)]
    pub fn between(
        pair: &ScenePairRef<'a>,
        item: usize,
        sprite: &'a Sprite,
        parent: Parent,
        alpha: f32,
    ) -> Self {
        let (partner, shown) =
            (pair.sprite_partners[item], InterpolatedSprite::unpaired(sprite, parent));
        if partner == UNPAIRED || sprite.cut() {
            return shown;
        }
        let (previous, current) = (pair.previous.flat, pair.current.flat);
        let (old_slot, list) =
            (previous.plane.items[partner as usize], current.plane.items[item].list);
        let node @ Node::Sprite(before) = previous.node(pair.previous.tree, old_slot) else {
            return shown;
        };
        fetch_ahead(node);
        let (from, to) = ((old_slot.list, before.transform), (list, sprite.transform));
        InterpolatedSprite::paired(
            before,
            sprite,
            Movement::between(pair, from, to, parent, alpha),
            alpha,
        )
    }

    #[inline(always)]
    fn paired(before: &'a Sprite, sprite: &'a Sprite, movement: Movement, alpha: f32) -> Self {
        let mut shown = InterpolatedSprite::unpaired(sprite, movement.parent);
        (shown.transform, shown.step) = (movement.transform, movement.step);
        shown.before = Some((before, alpha));
        if before.scale_rotation() != shown.scale_rotation {
            shown.scale_rotation =
                shorter_turn(before.scale_rotation(), shown.scale_rotation, alpha);
        }
        // A stretched image's size changes with its region, and so at once.
        let is_sliced = |sprite| rare(sprite).is_some_and(|rare| rare.is_sliced());
        if shape(sprite) != Shape::Image && shape(sprite) == shape(before)
            || is_sliced(sprite) && is_sliced(before)
        {
            shown.size = before.size().zip(shown.size).map(|(from, to)| lerp(from, to, alpha));
        }
        shown
    }

    /// Where its origin is in the world.
    #[inline]
    pub fn pos(&self) -> Vec2 {
        self.parent.place.point(self.transform.pos)
    }

    /// The point that it moves with.
    #[inline]
    pub fn anchor(&self) -> Vec2 {
        self.parent.anchor_of(self.pos(), self.step)
    }

    /// Where one unit along its own x, and along its own y, leads in its parent's space.
    #[inline(always)]
    pub fn axes(&self) -> [Vec2; 2] {
        let (right, scale) = (self.transform.right(), self.transform.scale());
        let [x, y] = if self.scale_rotation == 0.0 {
            [right * scale.x, right.perp() * scale.y]
        } else {
            let turn = right_at(self.scale_rotation);
            let back = vec2(turn.x, -turn.y);
            [back, back.perp()].map(|axis| right.rotate(turn.rotate(axis * scale)))
        };
        let (flip_x, flip_y) = self.sprite.flip();
        [if flip_x { -x } else { x }, if flip_y { -y } else { y }]
    }

    /// Its box in its own space, if its image has this size. A text's is a guess that holds it.
    #[inline(always)]
    pub fn own_box(&self, image: Vec2) -> Rect {
        let origin = self.sprite.origin();
        if let Some(text) = rare(self.sprite).and_then(|rare| rare.text.as_ref()) {
            // No glyph takes much more than a font size for each of its bytes; a tab takes 4
            // spaces.
            let length = text.longest_side();
            let reach = length * (origin.abs().max_element() + 1.0) + 4.0 * text.font_size;
            return Rect::default().grown(reach);
        }
        if let Some(path) = rare(self.sprite).and_then(|rare| rare.path.as_ref()) {
            return self.path(path).bounds();
        }
        let size = self.size.unwrap_or_else(|| self.sprite.region().map_or(image, |it| it.size()));
        Rect { min: -origin * size, max: (Vec2::ONE - origin) * size }
    }

    /// Its own Path, between its partner's and itself.
    #[inline(always)]
    pub fn path(&self, path: &'a Path) -> InterpolatedPath<'a> {
        let before = self.before.and_then(|(before, alpha)| Some((before.points()?, alpha)));
        InterpolatedPath { path, before: before.filter(|(it, _)| it.len() == path.points.len()) }
    }

    /// The corners of a box of its own, in its parent's space.
    #[inline(always)]
    pub fn corners(&self, own: Rect, [x, y]: [Vec2; 2]) -> [Vec2; 4] {
        let pos = self.transform.pos;
        let (left, right, bottom, top) =
            (x * own.min.x, x * own.max.x, y * own.min.y, y * own.max.y);
        [pos + (left + bottom), pos + (right + bottom), pos + (left + top), pos + (right + top)]
    }

    /// How far its shader may move it.
    #[inline]
    pub fn slack(&self) -> f32 {
        rare(self.sprite).map_or(0.0, |rare| rare.material.displacement().abs())
    }
}

/// Makes the Sprites that Instances2d stand for, one at a time.
pub struct InstanceSprites<'a> {
    pub pair: PairedInstances<'a, Instances2d>,
    before: Sprite,
    now: Sprite,
}

impl<'a> InstanceSprites<'a> {
    pub fn new(pair: PairedInstances<'a, Instances2d>) -> Self {
        let (before, now) = (pair.before.template().clone(), pair.now.template().clone());
        InstanceSprites { pair, before, now }
    }

    /// `None` for one that cannot be drawn.
    #[inline(always)]
    pub fn get(&mut self, at: usize, parent: Parent, alpha: f32) -> Option<InterpolatedSprite<'_>> {
        if self.pair.flat.is_broken(at) {
            return None;
        }
        instances::place(self.pair.now, at, &mut self.now);
        let Some(partner) = self.pair.partner(at).filter(|_| !self.now.cut()) else {
            return Some(InterpolatedSprite::unpaired(&self.now, parent));
        };
        instances::place(self.pair.before, partner, &mut self.before);
        let movement = Movement::within(parent, self.before.transform, self.now.transform, alpha);
        Some(InterpolatedSprite::paired(&self.before, &self.now, movement, alpha))
    }
}

impl<'a> ScenePairRef<'a> {
    /// The copies that an item of the plane has, if it is Instances2d.
    pub fn copies_of(&self, item: usize) -> Option<PairedInstances<'a, Instances2d>> {
        self.instances_2d(self.current.flat.plane.instances_of(item)?)
    }
}
