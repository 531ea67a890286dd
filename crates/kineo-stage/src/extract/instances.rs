//! Checks Instances and Instances2d, a column at a time.

use kineo_core::math::finite::first_broken;
use kineo_core::scene::{draw, instances};
use kineo_core::scene2d::instances as instances_2d;
use kineo_core::{Animation, Color, Id, Instances, Instances2d, Pose};

use crate::extract::Extractor;
use crate::extract::flat_scene::{FlatInstances, NodeList, Shown, Slot};

/// They pair among the Groups, in these scopes.
const SCOPE: Id = Id::new("kineo.instances", 0);
const SCOPE_2D: Id = Id::new("kineo.instances", 1);

/// Whether no number is NaN or infinite, in vector instructions.
fn are_finite(numbers: &[f32]) -> bool {
    const EXPONENT: u32 = 0x7f80_0000;
    // The carry out of an exponent of all ones is the only way to the top bit.
    let carries = numbers.iter().map(|it| (it.to_bits() & EXPONENT) + (1 << 23));
    carries.fold(0, |all, carry| all | carry) >> 31 == 0
}

fn are_finite_colors(colors: &[Color]) -> bool {
    colors.iter().fold(true, |all, color| all & are_finite(&color.to_array()))
}

impl Extractor<'_, '_, '_> {
    #[inline(never)]
    pub(super) fn instances(&mut self, node: &Instances, slot: Slot) {
        let (template, columns) = (node.template(), instances::columns(node));
        let Some(reach) = self.reach(template, slot) else { return };
        let (mut last, mut times_are_finite) = (None, true);
        for (at, (clip, time)) in
            columns.clip.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?)))
        {
            times_are_finite &= time.is_finite();
            if last.replace(clip) != Some(clip) {
                let user = || format!("the instance at place {at} of {}", self.flat.path(slot));
                self.checker.clips(template.mesh, &Animation::new(clip, 0.0), &user);
            }
        }
        let vectors = [&columns.pos, &columns.scale].map(|it| bytemuck::cast_slice(it));
        let is_sound = times_are_finite
            && vectors.into_iter().all(are_finite)
            && are_finite(bytemuck::cast_slice(&columns.rot))
            && are_finite_colors(&columns.tint);
        let broken_field = |at: usize| {
            let it = columns.get(at);
            first_broken([
                ("pos", it.pos.is_finite()),
                ("rot", it.rot.is_finite()),
                ("scale", it.scale.is_finite()),
                ("tint", it.tint.is_finite()),
                ("clip's time", it.clip().is_none_or(|(_, time)| time.is_finite())),
            ])
        };
        let rare = draw::rare(template);
        let shown = Shown::Draw {
            reach,
            slack: rare.map_or(0.0, |rare| rare.material.displacement().abs()),
            animated: last.is_some() || rare.is_some_and(|rare| rare.animation.clip().is_some()),
        };
        let copies = Copies { template: template.id, ids: &columns.id, count: columns.pos.len() };
        self.add_instances(copies, shown, (!is_sound).then_some(&broken_field), slot);
    }

    #[inline(never)]
    pub(super) fn instances_2d(&mut self, node: &Instances2d, slot: Slot) {
        let (template, columns) = (node.template(), instances_2d::columns(node));
        if !self.check_sprite(template, slot) {
            return;
        }
        if let Some(size) = self.checker.library.image(template.image).map(|it| it.size) {
            let mut regions = columns.region.iter().flatten();
            if let Some(region) = regions.find(|it| !kineo_assets::region_fits(**it, size)) {
                self.check_sprite(&template.clone().with_region(*region), slot);
            }
        }
        let vectors = [&columns.pos, &columns.scale].map(|it| bytemuck::cast_slice(it));
        let is_sound = vectors.into_iter().all(are_finite)
            && are_finite(&columns.rotation)
            && are_finite_colors(&columns.tint);
        let broken_field = |at: usize| {
            let it = columns.get(at);
            first_broken([
                ("pos", it.transform.pos.is_finite()),
                ("rotation", it.transform.rotation.is_finite()),
                ("scale", it.transform.scale().is_finite()),
                ("tint", it.tint.is_finite()),
            ])
        };
        self.flat.plane.push_instances(slot, self.flat.instances.len());
        let copies = Copies { template: template.id, ids: &columns.id, count: columns.pos.len() };
        self.add_instances(copies, Shown::Sprite, (!is_sound).then_some(&broken_field), slot);
    }

    /// `broken_field` is given if any copy has one.
    fn add_instances(
        &mut self,
        copies: Copies,
        shown: Shown,
        broken_field: Option<&dyn Fn(usize) -> Option<&'static str>>,
        slot: Slot,
    ) {
        let (id, count) = (copies.template.in_scope(self.scope), self.make_room(copies.count));
        let own_ids = if id == Id::NONE { &[] } else { &copies.ids[..copies.ids.len().min(count)] };
        let start = self.flat.instance_ids.len();
        self.flat.instance_ids.extend_from_slice(own_ids);

        let mut broken = Vec::new();
        let fields =
            broken_field.iter().flat_map(|of| (0..count).filter_map(|at| Some((at, of(at)?))));
        for (at, field) in fields {
            if broken.is_empty() {
                let own = copies.ids.get(at).filter(|own| **own != Id::NONE);
                let own = || own.map_or(String::new(), |own| format!(" ({own:?})"));
                let place = || format!("place {at}{} of {}", own(), self.flat.path(slot));
                self.checker.not_finite("instance", id, field, &place);
            }
            broken.push(at as u32);
            // Nothing is interpolated from it.
            self.flat.instance_ids.get_mut(start + at).into_iter().for_each(|id| *id = Id::NONE);
        }

        let scope = if matches!(shown, Shown::Draw { .. }) { SCOPE } else { SCOPE_2D };
        let list = NodeList::new(slot, None, Pose::IDENTITY, false);
        let (list, order) = (self.add_list(list, id.in_scope(scope)), self.order());
        let ids = start..start + own_ids.len();
        self.flat.instances.push(FlatInstances { list, order, id, count, ids, broken, shown });
    }
}

struct Copies<'a> {
    /// Its id.
    template: Id,
    ids: &'a [Id],
    count: usize,
}

#[cfg(test)]
mod tests {
    use super::are_finite;

    #[test]
    fn only_nan_and_the_infinities_are_not_finite() {
        assert!(are_finite(&[0.0, -0.0, f32::MAX, f32::MIN, f32::MIN_POSITIVE, -1e-45]));
        for broken in [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            assert!(!are_finite(&[1.0, broken, -2.0]));
        }
    }
}
