//! The pieces that an entity's transform is made of.

use glam::{Mat4, Quat, Vec3};
use kineo_core::Transform2d;
use kineo_core::math::pose::unit;
use kineo_core::math::transform2d::{degrees_of, right_of, rot_of};
use serde::{Deserialize, Serialize};

use crate::transform::placement::Placement;
use crate::transform::{Transform, about};

/// One piece of an entity's transform. The first listed acts on vertices first, so
/// `[Scaled, Rotated, Located]` is T·R·S.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Part {
    /// Moves by this much.
    Located(Vec3),
    /// Half the entity's size along each axis, for the game to read. It transforms nothing.
    Sized(Vec3),
    /// Turns `up` onto `orientation`, the shortest way. If either is zero it does nothing.
    Oriented {
        /// Where `up` ends up pointing.
        orientation: Vec3,
        /// The entity's own axis.
        up: Vec3,
    },
    /// Turns.
    Rotated(Quat),
    /// Turns about an axis.
    AxisRotated {
        /// Of any length.
        axis: Vec3,
        /// In radians.
        angle: f32,
    },
    /// Moves by this much. Listed before a turn, it sets the entity off from the point that it
    /// turns about, as a door from its hinge.
    Pivoted(Vec3),
    /// Multiplies the size along each axis.
    Scaled(Vec3),
    /// Scales, turns and moves.
    Transformed(Transform),
    /// Scales, turns and moves in the plane.
    Transform2d(Transform2d),
}

impl Part {
    /// What it does to a point.
    pub fn matrix(&self) -> Mat4 {
        let Placement { pos, rot, scale, .. } = self.placement();
        Mat4::from_scale_rotation_translation(scale, rot, pos)
    }

    #[inline]
    pub(crate) fn placement(&self) -> Placement {
        let turn = |rot| Placement { rot, ..Placement::IDENTITY };
        match *self {
            Part::Located(pos) | Part::Pivoted(pos) => Placement { pos, ..Placement::IDENTITY },
            Part::Sized(_) => Placement::IDENTITY,
            Part::Oriented { orientation, up } => {
                let ends = up.try_normalize().zip(orientation.try_normalize());
                turn(ends.map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to)))
            }
            Part::Rotated(rot) => turn(unit(rot)),
            Part::AxisRotated { axis, angle } => turn(about(axis, angle)),
            Part::Scaled(scale) => Placement { scale, ..Placement::IDENTITY },
            Part::Transformed(it) => {
                Placement::new(it.location(), unit(it.rotation()), it.scaling())
            }
            Part::Transform2d(it) => placement_2d(&it),
        }
    }

    /// The same part at another place, if it is one that gives an entity's place.
    #[inline]
    pub(crate) fn at(self, pos: Vec3) -> Option<Part> {
        match self {
            Part::Located(_) => Some(Part::Located(pos)),
            Part::Transformed(it) => Some(Part::Transformed(it.with_location(pos))),
            Part::Transform2d(it) => Some(Part::Transform2d(it.with_pos(pos.truncate()))),
            _ => None,
        }
    }

    /// The same part with another rotation, if it is one that turns.
    pub(crate) fn turned(self, rot: Quat) -> Option<Part> {
        match self {
            Part::Rotated(_) | Part::Oriented { .. } => Some(Part::Rotated(rot)),
            Part::AxisRotated { .. } => {
                let (axis, angle) = rot.to_axis_angle();
                Some(Part::AxisRotated { axis, angle })
            }
            Part::Transform2d(it) => {
                Some(Part::Transform2d(it.with_rotation(degrees_of(right_of(rot)))))
            }
            Part::Transformed(it) => Some(Part::Transformed(it.with_rotation(rot))),
            _ => None,
        }
    }
}

fn placement_2d(transform: &Transform2d) -> Placement {
    Placement::new(
        transform.pos.extend(0.0),
        rot_of(transform.rotation),
        transform.scale().extend(1.0),
    )
}

/// All the parts as one.
#[inline]
pub fn placement(parts: &[Part]) -> Placement {
    match parts {
        [only] => only.placement(),
        _ => parts.iter().fold(Placement::IDENTITY, |inner, part| part.placement().compose(&inner)),
    }
}

impl From<Transform> for Part {
    fn from(transform: Transform) -> Self {
        Part::Transformed(transform)
    }
}

impl From<Transform2d> for Part {
    fn from(transform: Transform2d) -> Self {
        Part::Transform2d(transform)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Entity, Graph};

    #[test]
    fn set_rot_replaces_any_kind_of_turn() {
        for part in [
            Part::Oriented { orientation: Vec3::X, up: Vec3::Y },
            Part::AxisRotated { axis: Vec3::Y, angle: 1.0 },
            Part::Transform2d(Transform2d::default().with_rotation(40.0)),
        ] {
            let (mut graph, rot) = (Graph::new(1), Quat::from_rotation_z(0.5));
            let node = graph.spawn(Entity::default().with_part(part), graph.root()).unwrap();
            graph.set_rot(node, rot).unwrap();
            assert!(graph.world_pose(node).unwrap().rot.abs_diff_eq(rot, 1e-5), "{part:?}");
        }
    }
}
