//! Paints runs of plain images: Sprites that have no rare field, and share a parent, an image, a layer
//! and a Style. Nearly all of a large 2D Scene is such runs. The quads are those of
//! [`SpriteBatcher::sprite`], to the bit.

use std::mem;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x4};
use glam::{Vec2, vec2};
use kineo_core::memory::column::read;
use kineo_core::memory::prefetch::fetch_ahead;
use kineo_core::scene2d::instances::{Columns, columns, resolved};
use kineo_core::scene2d::sprite::{Shape, are_plain_and_alike, rare, shape};
use kineo_core::{Color, Instances2d, Node, Region, Sprite, Transform2d};

use super::{QuadRun, SizedImage, SpriteBatcher, SpriteJob, StyleKey, depth, texels};
use crate::interpolate::instances::PairedInstances;
use crate::sprites::interpolate::{Movement, Parent, lerp};
use crate::sprites::quad::Quad2d;
use crate::sprites::view::{Pose2d, Rect, View2d};

/// What a run has in common.
#[derive(Clone, Copy)]
struct Run<'a> {
    view: &'a View2d,
    /// The view's, held here so that it stays in registers.
    rect: Rect,
    alpha: f32,
    parent: Parent,
    /// The parent's place among the view's offsets, unless the view snaps.
    offset: Pose2d,
    image: SizedImage,
    style: u32,
    layer: i32,
    y_sort: bool,
    /// Where its quads start.
    start: usize,
}

/// What is each Sprite's own.
struct PlainSprite {
    /// In this frame.
    transform: Transform2d,
    /// Where that turns +x.
    right: Vec2,
    /// How far it goes in the whole step.
    step: Vec2,
    flip: (bool, bool),
    origin: Vec2,
    size: Option<Vec2>,
    region: Option<Region>,
    tint: Color,
}

fn is_plain(sprite: &Sprite, job: &SpriteJob) -> bool {
    rare(sprite).is_none()
        && shape(sprite) == Shape::Image
        && job.view_2d.layers & 1 != 0
        && !job.traced
        && !(job.shadowed && sprite.y_sort())
}

/// Two points.
#[inline(always)]
fn points<S: Simd>(simd: S, one: Vec2, other: Vec2) -> f32x4<S> {
    f32x4::simd_from(simd, [one.x, one.y, other.x, other.y])
}

/// A Sprite's corners, from its position: the bottom two, and the top two.
#[derive(Clone, Copy)]
struct Corners<S: Simd> {
    bottom: f32x4<S>,
    top: f32x4<S>,
    has_area: bool,
}

impl<S: Simd> Corners<S> {
    /// `right` is where the Sprite turns +x.
    #[inline(always)]
    fn of(simd: S, right: Vec2, scale: Vec2, flip: (bool, bool), origin: Vec2, size: Vec2) -> Self {
        let (min, max) = (-origin * size, (Vec2::ONE - origin) * size);
        let sign = |flipped: bool| if flipped { -1.0 } else { 1.0 };
        let (x, y) = (right * (scale.x * sign(flip.0)), right.perp() * (scale.y * sign(flip.1)));
        let sides = points(simd, x, x) * f32x4::simd_from(simd, [min.x, min.x, max.x, max.x]);
        let (up, has_area) = (points(simd, y, y), ((max - min) * scale).element_product() > 0.0);
        Corners { bottom: sides + up * min.y, top: sides + up * max.y, has_area }
    }

    /// Where they are in the view, unless that does not see them.
    #[inline(always)]
    fn seen(self, simd: S, pos: Vec2, parent: Pose2d, rect: Rect) -> Option<[Vec2; 4]> {
        let pos = points(simd, pos, pos);
        let (mut bottom, mut top) = (pos + self.bottom, pos + self.top);
        if parent.right != Vec2::X {
            let (cosine, sine) = (parent.right.x, parent.right.y);
            let sines = f32x4::simd_from(simd, [-sine, sine, -sine, sine]);
            bottom = bottom * cosine
                + f32x4::simd_from(simd, [bottom[1], bottom[0], bottom[3], bottom[2]]) * sines;
            top = top * cosine + f32x4::simd_from(simd, [top[1], top[0], top[3], top[2]]) * sines;
        }
        let shift = points(simd, parent.pos, parent.pos);
        let (bottom, top) = (shift + bottom, shift + top);
        let reaches = bottom.max(top).simd_ge(points(simd, rect.min, rect.min)).to_bitmask();
        let starts = bottom.min(top).simd_le(points(simd, rect.max, rect.max)).to_bitmask();
        let touches = (reaches | reaches >> 2) & (starts | starts >> 2) & 3 == 3;
        (touches && self.has_area).then(|| bytemuck::cast([bottom.to_array(), top.to_array()]))
    }
}

/// Paints copies that differ from their template in neither turn nor scale, for a view that does not
/// snap and a run that is not sorted. Those of one size and flip then share their Corners.
#[inline(always)]
fn upright_copies<S: Simd>(
    simd: S,
    Run { alpha, offset, image, rect, .. }: Run,
    pair: PairedInstances<Instances2d>,
    share: Range<usize>,
    mut quads: Vec<Quad2d>,
) -> Vec<Quad2d> {
    let (template, now) = (pair.now.template().clone(), columns(pair.now));
    let (places, tints, regions) = (&now.pos[..], &now.tint[..], &now.region[..]);
    let (flips, cuts, old_places) = (&now.flip[..], &now.cut[..], &columns(pair.before).pos[..]);
    let (transform, old_pos) = (template.transform, pair.before.template().transform.pos);
    let corners_of = |(extent, flip): ([u32; 2], (bool, bool))| {
        let size = template.size().unwrap_or(vec2(extent[0] as f32, extent[1] as f32));
        let flip = (flip.0 != template.flip().0, flip.1 != template.flip().1);
        Corners::of(simd, transform.right(), transform.scale(), flip, template.origin(), size)
    };
    let whole = template.region().map_or(texels(None, image), Region::to_array);
    let mut kind = ([whole[2], whole[3]], (false, false));
    let (mut corners, shared_tint, is_cut) = (corners_of(kind), template.tint, template.cut());
    quads.reserve(share.len());
    for (at, place) in share.clone().zip(&places[share]) {
        let region = read(regions, at, None).map_or(whole, Region::to_array);
        let own_kind = ([region[2], region[3]], read(flips, at, (false, false)));
        if own_kind != kind {
            (kind, corners) = (own_kind, corners_of(own_kind));
        }
        let to = transform.pos + *place;
        let pos = match pair.partner(at).filter(|_| !(is_cut | read(cuts, at, false))) {
            Some(partner) => lerp(old_pos + old_places[partner], to, alpha),
            None => to,
        };
        if let Some(corners) = corners.seen(simd, pos, offset, rect) {
            let (a, b) = (shared_tint, read(tints, at, Color::WHITE));
            let tint = Color::rgba(a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a);
            quads.push(Quad2d::new(corners, texels(Some(region), image), tint));
        }
    }
    quads
}

impl SpriteBatcher {
    /// Paints the run that these items start with, whose first is `first`. Returns its length, or 0 if
    /// there is none worth the name.
    #[inline(always)]
    pub(super) fn plain_sprites(
        &mut self,
        job: &SpriteJob,
        first: &Sprite,
        items: Range<usize>,
    ) -> usize {
        let current = job.context.pair.current;
        let second = current.flat.plane.items[items.clone()]
            .get(1)
            .map(|it| current.flat.node(current.tree, *it));
        match second {
            Some(Node::Sprite(second))
                if are_plain_and_alike(first, second) && is_plain(first, job) =>
            {
                self.dispatch_sprites(job, first, items)
            }
            _ => 0,
        }
    }

    #[inline(never)]
    fn dispatch_sprites(&mut self, job: &SpriteJob, first: &Sprite, items: Range<usize>) -> usize {
        dispatch!(job.context.simd, simd => self.sprites_with(simd, job, first, items))
    }

    #[inline(always)]
    fn sprites_with<S: Simd>(
        &mut self,
        simd: S,
        job: &SpriteJob,
        first: &Sprite,
        items: Range<usize>,
    ) -> usize {
        let pair = &job.context.pair;
        let (slots, partners) =
            (&pair.current.flat.plane.items[items.clone()], &pair.sprite_partners[items]);
        let (list, old_slots) = (slots[0].list, &pair.previous.flat.plane.items[..]);
        let nodes = pair.current.flat.nodes(pair.current.tree, list);
        // The last earlier list that was found to have the same parent, and its Nodes.
        let (mut akin, mut old_nodes) = (u32::MAX, &[][..]);
        let (run, mut count) = (self.begin_run(job, first, job.parents[list as usize]), 0);
        for (slot, partner) in slots.iter().zip(partners) {
            let node = nodes.get(slot.child as usize).filter(|_| slot.list == list);
            let Some(node @ Node::Sprite(sprite)) = node else { break };
            if !are_plain_and_alike(first, sprite) {
                break;
            }
            fetch_ahead(node);
            let mut from = sprite.transform;
            if let Some(old) = old_slots.get(*partner as usize).filter(|_| !sprite.cut()) {
                if old.list != akin {
                    if !pair.same_parent(old.list, list) {
                        break;
                    }
                    (akin, old_nodes) =
                        (old.list, pair.previous.flat.nodes(pair.previous.tree, old.list));
                }
                let node @ Node::Sprite(before) = &old_nodes[old.child as usize] else { break };
                if rare(before).is_some() {
                    break;
                }
                fetch_ahead(node);
                from = before.transform;
            }
            let (flip, origin, size, region) =
                (sprite.flip(), sprite.origin(), sprite.size(), sprite.region());
            let (to, tint) = (sprite.transform, sprite.tint);
            let Movement { transform, step, .. } =
                Movement::within(run.parent, from, to, run.alpha);
            let right = transform.right();
            self.add_plain(
                simd,
                &run,
                PlainSprite { transform, right, step, flip, origin, size, region, tint },
            );
            count += 1;
        }
        self.end_run(&run);
        count
    }

    /// Paints these copies, and returns true, if they are a run.
    pub(super) fn plain_copies(
        &mut self,
        job: &SpriteJob,
        pair: &PairedInstances<Instances2d>,
        share: Range<usize>,
    ) -> bool {
        let is_run = is_plain(pair.now.template(), job)
            && rare(pair.before.template()).is_none()
            && pair.flat.broken.is_empty();
        if is_run {
            dispatch!(job.context.simd, simd => self.copies_with(simd, job, pair, share));
        }
        is_run
    }

    #[inline(always)]
    fn copies_with<S: Simd>(
        &mut self,
        simd: S,
        job: &SpriteJob,
        pair: &PairedInstances<Instances2d>,
        share: Range<usize>,
    ) {
        let template = pair.now.template();
        let run = self.begin_run(job, template, job.parents[pair.flat.list as usize]);
        let (origin, size) = (template.origin(), template.size());
        let (now, before, earlier) =
            (columns(pair.now), columns(pair.before), pair.before.template().transform);
        let is_upright = |it: &Columns| it.rotation.is_empty() && it.scale.is_empty();
        if is_upright(now)
            && is_upright(before)
            && earlier.with_pos(template.transform.pos) == template.transform
            && !(run.y_sort || run.view.is_snapped())
        {
            self.quads = upright_copies(simd, run, *pair, share, mem::take(&mut self.quads));
            return self.end_run(&run);
        }
        for at in share {
            let copy = resolved(pair.now, at);
            let (to, flip, region, tint) = (copy.transform, copy.flip(), copy.region(), copy.tint);
            let from = match pair.partner(at).filter(|_| !copy.cut()) {
                Some(partner) => resolved(pair.before, partner).transform,
                None => to,
            };
            let Movement { transform, step, .. } =
                Movement::within(run.parent, from, to, run.alpha);
            let right = transform.right();
            self.add_plain(
                simd,
                &run,
                PlainSprite { transform, right, step, flip, origin, size, region, tint },
            );
        }
        self.end_run(&run);
    }

    #[inline(always)]
    fn begin_run<'a>(&mut self, job: &SpriteJob<'a>, first: &Sprite, parent: Parent) -> Run<'a> {
        Run {
            view: job.view_2d,
            rect: job.view_2d.rect,
            alpha: job.context.alpha,
            parent,
            offset: job.view_2d.offset(parent.place, Vec2::ZERO),
            image: self.sized_image(job.context.library, first.image),
            style: self.number_of_key(StyleKey::of(first, job)),
            layer: first.layer(),
            y_sort: first.y_sort(),
            start: self.quads.len(),
        }
    }

    #[inline(always)]
    fn add_plain<S: Simd>(&mut self, simd: S, run: &Run, sprite: PlainSprite) {
        let PlainSprite { transform, right, step, .. } = sprite;
        let in_world = || run.parent.place.point(transform.pos);
        let parent = match run.view.is_snapped() {
            true => run.view.offset(run.parent.place, run.parent.anchor_of(in_world(), step)),
            false => run.offset,
        };
        let size = sprite.size.unwrap_or_else(|| sprite.region.map_or(run.image.1, Region::size));
        let corners = Corners::of(simd, right, transform.scale(), sprite.flip, sprite.origin, size);
        if let Some(corners) = corners.seen(simd, transform.pos, parent, run.rect) {
            if run.y_sort {
                self.extend_run(depth(run.layer, Some(in_world().y)), run.style, self.quads.len());
            }
            let region = texels(sprite.region.map(Region::to_array), run.image);
            self.quads.push(Quad2d::new(corners, region, sprite.tint));
        }
    }

    #[inline(always)]
    fn end_run(&mut self, run: &Run) {
        if !run.y_sort && run.start < self.quads.len() {
            self.extend_run(depth(run.layer, None), run.style, run.start);
            if let Some(QuadRun { end, .. }) = self.runs.last_mut() {
                *end = self.quads.len() as u32;
            }
        }
    }
}
