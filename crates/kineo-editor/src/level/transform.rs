//! An entity's position, rotation and scale, whichever parts it has them in.

use glam::{Mat4, Quat, Vec3};
use kineo_core::Transform2d;
use kineo_core::math::transform2d::{degrees_of, right_of, rot_of};
use kineo_graph::Part;
use kineo_graph::editing::{part_from_json, part_to_json};

use super::{Level, Target};
use crate::document::tree::NodeId;
use crate::project::Project;
use crate::text::values::{Owned, field, index, items, list, type_id};

/// Takes off the noise that arithmetic leaves, so that a file has `2.5` and not `2.4999998`.
pub fn tidy(number: f32) -> f32 {
    let digits = if number.abs() < 1.0 {
        1e6
    } else if number.abs() < 100.0 {
        1e4
    } else {
        1e2
    };
    ((f64::from(number) * digits).round() / digits) as f32 + 0.0
}

pub fn first_part(pos: Vec3, is_flat: bool) -> Option<Owned> {
    let pos = pos.map(tidy);
    part_to_json(&if is_flat { Transform2d::at(pos.truncate()).into() } else { Part::Located(pos) })
}

/// An entity's parts. Each of the three values is in the last part that can hold it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parts(pub Vec<Part>);

impl Parts {
    fn located(&self) -> Option<usize> {
        self.0.iter().rposition(|it| {
            matches!(it, Part::Located(_) | Part::Transformed(_) | Part::Transform2d(_))
        })
    }

    fn rotated(&self) -> Option<usize> {
        self.0.iter().rposition(|it| {
            !matches!(it, Part::Located(_) | Part::Pivoted(_) | Part::Scaled(_) | Part::Sized(_))
        })
    }

    fn scaled(&self) -> Option<usize> {
        self.0.iter().rposition(|it| {
            matches!(it, Part::Scaled(_) | Part::Transformed(_) | Part::Transform2d(_))
        })
    }

    /// Whether it is placed in the plane.
    pub fn is_flat(&self) -> bool {
        self.located().is_some_and(|at| matches!(self.0[at], Part::Transform2d(_)))
    }

    /// What the parts after one do.
    fn after(&self, at: Option<usize>) -> Mat4 {
        let later = &self.0[at.map_or(self.0.len(), |at| at + 1)..];
        later.iter().fold(Mat4::IDENTITY, |inner, part| part.matrix() * inner)
    }

    /// From the space that its position is in, and its rotation, to its container's.
    pub fn frames(&self) -> [Mat4; 2] {
        [self.after(self.located()), self.after(self.rotated().or(self.located()))]
    }

    pub fn pos(&self) -> Vec3 {
        self.located().map_or(Vec3::ZERO, |at| self.0[at].matrix().w_axis.truncate())
    }

    pub fn rot(&self) -> Quat {
        match self.rotated().map(|at| self.0[at]) {
            Some(Part::Transformed(it)) => it.rotation().normalize(),
            Some(Part::Transform2d(it)) => rot_of(it.rotation),
            Some(part) => Quat::from_mat4(&part.matrix()),
            None => Quat::IDENTITY,
        }
    }

    pub fn scale(&self) -> Vec3 {
        match self.scaled().map(|at| self.0[at]) {
            Some(Part::Scaled(scale)) => scale,
            Some(Part::Transformed(it)) => it.scaling(),
            Some(Part::Transform2d(it)) => it.scale().extend(1.0),
            _ => Vec3::ONE,
        }
    }

    /// Only what has changed is tidied.
    fn merged(old: Vec3, new: Vec3) -> Vec3 {
        Vec3::select((new - old).abs().cmple(old.abs() * 2e-7 + 1e-7), old, new.map(tidy))
    }

    pub fn set_pos(&mut self, pos: Vec3) {
        let pos = Parts::merged(self.pos(), pos);
        match self.located().map(|at| &mut self.0[at]) {
            Some(Part::Transformed(it)) => *it = it.with_location(pos),
            Some(Part::Transform2d(it)) => it.pos = pos.truncate(),
            Some(part) => *part = Part::Located(pos),
            None => self.0.extend((pos != Vec3::ZERO).then_some(Part::Located(pos))),
        }
    }

    pub fn set_rot(&mut self, rot: Quat) {
        let old = self.rot();
        if rot.abs_diff_eq(old, 1e-6) || rot.abs_diff_eq(-old, 1e-6) {
            return;
        }
        let rot = Quat::from_array(rot.normalize().to_array().map(tidy));
        match self.rotated().map(|at| &mut self.0[at]) {
            Some(Part::Transformed(it)) => *it = it.with_rotation(rot),
            Some(Part::Transform2d(it)) => {
                it.rotation = (degrees_of(right_of(rot)) * 1000.0).round() / 1000.0 + 0.0
            }
            Some(Part::AxisRotated { axis, angle })
                if rot.xyz().cross(axis.normalize_or(Vec3::X)).length() < 1e-5
                    && *axis != Vec3::ZERO =>
            {
                *angle = tidy(2.0 * libm::atan2f(rot.xyz().dot(axis.normalize()), rot.w));
            }
            Some(part) => *part = Part::Rotated(rot),
            None => self.0.insert(self.located().unwrap_or(self.0.len()), Part::Rotated(rot)),
        }
    }

    pub fn set_scale(&mut self, scale: Vec3) {
        let scale = Parts::merged(self.scale(), scale);
        match self.scaled().map(|at| &mut self.0[at]) {
            Some(Part::Transformed(it)) => *it = it.with_scaling(scale),
            Some(Part::Transform2d(it)) => *it = it.with_scale(scale.truncate()),
            Some(part) => *part = Part::Scaled(scale),
            None if scale != Vec3::ONE => self.0.insert(0, Part::Scaled(scale)),
            None => {}
        }
    }
}

impl Level {
    pub fn parts(&self, target: Target) -> Parts {
        Parts(self.entity(target).map_or(Vec::new(), |it| it.parts().into()))
    }

    /// From an entity's own space to the world's.
    pub fn world_matrix(&self, target: Target) -> Mat4 {
        self.mirror
            .handle(target)
            .and_then(|it| self.mirror.graph.world_matrix(it))
            .unwrap_or(Mat4::IDENTITY)
    }

    /// From an entity's container's space to the world's.
    pub fn outer_matrix(&self, target: Target) -> Mat4 {
        let container = self.mirror.handle(target).and_then(|it| self.mirror.graph.container(it));
        container.and_then(|it| self.mirror.graph.world_matrix(it)).unwrap_or(Mat4::IDENTITY)
    }

    /// It leaves the mirror to be synced, as many may be set at once.
    pub fn set_parts(
        &mut self,
        target: Target,
        parts: &Parts,
        project: &mut Project,
    ) -> Result<(), String> {
        let new: Option<Vec<Owned>> = parts.0.iter().map(part_to_json).collect();
        let new = new.ok_or("a transform must be finite")?;
        if target.member.is_some() {
            let is_new = *parts != self.parts(target);
            return if is_new {
                self.set_overrides(target, None, &[("parts", Some(list(new)))], project)
            } else {
                Ok(())
            };
        }
        let key = || field("parts");
        self.patch(target.node, project, |own| {
            // The parts of known types, with their places among all that the file has.
            let written = own.get(&[key()]);
            let known = items(written.as_ref())
                .iter()
                .enumerate()
                .filter_map(|(at, it)| Some((at, part_to_json(&part_from_json(it)?)?)));
            let (old, count) = (Vec::from_iter(known), items(written.as_ref()).len());
            if count == 0 {
                return Some(new)
                    .filter(|it| !it.is_empty())
                    .into_iter()
                    .for_each(|new| own.set(&[key()], &list(new)));
            }
            // Backwards, so that the places of those to come stay as they are.
            let (mut old, mut new, mut end) = (&old[..], &new[..], count);
            while !old.is_empty() || !new.is_empty() {
                let is_same_type = old
                    .last()
                    .zip(new.last())
                    .is_some_and(|(old, new)| type_id(&old.1) == type_id(new));
                match (old.split_last(), new.split_last()) {
                    (Some(((at, was), olds)), Some((part, news)))
                        if is_same_type || old.len() == new.len() =>
                    {
                        own.change(&[key(), index(*at)], was, part);
                        (old, new, end) = (olds, news, *at);
                    }
                    (_, Some((part, news))) if new.len() > old.len() => {
                        own.insert(&[key()], end, None, part);
                        new = news;
                    }
                    (Some(((at, _), olds)), _) => {
                        own.remove(&[key(), index(*at)]);
                        (old, end) = (olds, *at);
                    }
                    (None, _) => break,
                }
            }
        })
    }

    /// Applies a matrix to an entity, as nearly as a position, a rotation and a scale can.
    pub(super) fn shift(
        &mut self,
        node: NodeId,
        by: Mat4,
        project: &mut Project,
    ) -> Result<(), String> {
        let mut parts = self.parts(node.into());
        let (scale, rot, _) = by.to_scale_rotation_translation();
        if by.abs_diff_eq(Mat4::IDENTITY, 1e-6) || !(by.is_finite() && rot.is_finite()) {
            return Ok(());
        }
        let [of_pos, of_rot] = parts.frames();
        let (frame, own) = (of_rot.to_scale_rotation_translation().1, parts.rot());
        // Each of its own axes is stretched as much as the matrix stretches that direction.
        let stretch = Vec3::from(Vec3::AXES.map(|axis| (scale * (frame * own * axis)).length()));
        parts.set_pos((of_pos.inverse() * by * of_pos).transform_point3(parts.pos()));
        parts.set_rot(frame.inverse() * rot * frame * own);
        parts.set_scale(parts.scale() * stretch);
        self.set_parts(node.into(), &parts, project)
    }
}
