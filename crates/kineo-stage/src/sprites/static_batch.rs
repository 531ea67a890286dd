//! What is kept of a Shared's 2D Nodes: their places, and an octree over the Sprites.

use std::sync::OnceLock;

use foldhash::HashMap;
use glam::{Vec2, Vec3};
use kineo_assets::Library;
use kineo_core::{Bounds, Image, Light2d, Node};

use super::interpolate::{InterpolatedSprite, Parent};
use super::lights::placed_light;
use super::shadows::StaticCasters;
use super::sprite_batcher::image_size;
use super::view::{Pose2d, Rect};
use crate::cull::octree::Octree;
use crate::cull::volume::Volume;
use crate::extract::shared_contents::SharedContents;

/// The most members in a leaf of the octree. Each in a leaf that is found is tested by itself.
const LEAF: usize = 48;

/// The 2D contents of one Shared, in its own space.
pub struct StaticBatch2d {
    /// The Nodes that paint, in order, each with its parent's place. Instances2d are there as Sprites.
    pub(super) members: Vec<(Pose2d, Node)>,
    pub lights: Vec<Light2d>,
    pub(super) index: RectIndex,
    /// Made when a light first needs them.
    pub(super) casters: OnceLock<StaticCasters>,
    /// The size that each of its images had.
    images: HashMap<Image, Option<(u32, u32)>>,
}

fn size_in(library: &Library, image: Image) -> Option<(u32, u32)> {
    library.image(image).map(|texture| texture.size)
}

impl StaticBatch2d {
    pub fn new(contents: &SharedContents, library: &Library) -> StaticBatch2d {
        let (tree, flat) = (contents.pair().current.tree, &contents.flat);
        let place = |list: u32| Pose2d::of(contents.poses[list as usize]);
        let mut members = Vec::with_capacity(flat.plane.items.len());
        for (item, slot) in flat.plane.items.iter().enumerate() {
            let Some(copies) = contents.pair().copies_of(item) else {
                members.push((place(slot.list), flat.node(tree, *slot).clone()));
                continue;
            };
            let all = copies.now.sprites().take(copies.flat.count).enumerate();
            let sound = all.filter(|(at, _)| !copies.flat.is_broken(*at));
            members.extend(sound.map(|(_, sprite)| (place(slot.list), sprite.into())));
        }
        let mut images = HashMap::default();
        let index = RectIndex::new(members.iter().map(|(place, node)| {
            let Node::Sprite(sprite) = node else { return None };
            for image in
                [Some(sprite.image), sprite.normal_map(), sprite.light_map()].into_iter().flatten()
            {
                images.entry(image).or_insert_with(|| size_in(library, image));
            }
            let shown = InterpolatedSprite::unpaired(sprite, Parent::at(*place));
            let own = shown.own_box(image_size(library, sprite.image).0);
            let corners = shown.corners(own, shown.axes()).map(|corner| place.point(corner));
            Some(Rect::around(corners).grown(shown.slack()))
        }));
        let lights =
            flat.plane.lights.iter().map(|(list, light)| placed_light(light, place(*list)));
        StaticBatch2d { members, lights: lights.collect(), index, casters: OnceLock::new(), images }
    }

    /// Whether it has anything to paint.
    pub fn paints(&self) -> bool {
        !self.members.is_empty()
    }

    /// Whether its images are still as they were.
    pub fn is_current(&self, library: &Library) -> bool {
        self.images.iter().all(|(image, size)| *size == size_in(library, *image))
    }
}

/// Finds the members of a list that are near a rectangle.
pub(super) struct RectIndex {
    octree: Octree,
    /// The member that each of the octree's items is.
    bounded: Vec<u32>,
    /// The members that are always found.
    unbounded: Vec<u32>,
}

impl RectIndex {
    /// A member without a box finds for itself what is near.
    pub fn new(members: impl Iterator<Item = Option<Rect>>) -> RectIndex {
        let (mut boxes, mut bounded, mut unbounded) = (Vec::new(), Vec::new(), Vec::new());
        for (member, rect) in (0..).zip(members) {
            let Some(Rect { min, max }) = rect else {
                unbounded.push(member);
                continue;
            };
            // The octree halves the space between centres, so those must be finite.
            let [min, max] = [min, max].map(|at| at.max(Vec2::splat(-1e18)).min(Vec2::splat(1e18)));
            boxes.push(Bounds { min: min.extend(0.0), max: max.extend(0.0) });
            bounded.push(member);
        }
        let (octree, order) = Octree::new(&boxes, LEAF);
        let bounded = order.into_iter().map(|at| bounded[at as usize]).collect();
        RectIndex { octree, bounded, unbounded }
    }

    /// Fills `found` with the members that may touch a rectangle, in order.
    pub fn find(&self, Rect { min, max }: Rect, found: &mut Vec<u32>) {
        found.clone_from(&self.unbounded);
        if !self.bounded.is_empty() {
            let (left, right) = (Vec3::X.extend(-min.x), Vec3::NEG_X.extend(max.x));
            let (bottom, top) = (Vec3::Y.extend(-min.y), Vec3::NEG_Y.extend(max.y));
            let volume = Volume { planes: [left, right, bottom, top, Volume::OPEN, Volume::OPEN] };
            self.octree.cells_in(0, &volume, &mut |cell, _| {
                found.extend(&self.bounded[cell.items.start as usize..cell.items.end as usize]);
            });
            found.sort_unstable();
        }
    }
}
