//! What the game does to single joints, once the clips and the layers have posed them.

use std::f32::consts::PI;
use std::slice;

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::Animation;
use crate::Pose;
use crate::math::pose::{Axes, shorter_arc, unit};
use crate::scene::id::hash_name;

/// Sets or turns one joint, or any other named node. Give it to [`Animation::with_joint`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct JointOverride(Override);

/// Turns a joint towards a point. Give it to [`Animation::with_look_at`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LookAt(Aim);

/// Bends an arm or a leg so that its end is at a point. Give it to [`Animation::with_ik`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TwoBoneIk(Limb);

/// One of the three. A joint is the hash of its name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Modifier {
    Override(Override),
    Aim(Aim),
    Limb(Limb),
}

/// The fields of a [`JointOverride`], each described at its method there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Override {
    pub joint: u64,
    pub pos: Option<Vec3>,
    pub rot: Option<Quat>,
    pub scale: Option<Vec3>,
    pub pose: Option<Pose>,
    pub turn: Option<Quat>,
    pub weight: f32,
}

/// The fields of a [`LookAt`], each described at its method there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Aim {
    pub joint: u64,
    pub target: Vec3,
    pub front: Vec3,
    pub max_angle: f32,
    pub weight: f32,
}

/// The fields of a [`TwoBoneIk`], each described at its method there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Limb {
    pub joints: [u64; 3],
    pub target: Vec3,
    pub pole: Option<Vec3>,
    pub rot: Option<Quat>,
    pub weight: f32,
}

impl JointOverride {
    /// Changes nothing yet about the joint of this name.
    pub fn new(joint: &str) -> JointOverride {
        JointOverride(Override { joint: hash_name(joint), weight: 1.0, ..Override::default() })
    }

    /// Turns it from where the clips have put it, around the axes of the 3D model and not its own.
    pub fn with_turn(self, turn: Quat) -> Self {
        JointOverride(Override { turn: Some(turn), ..self.0 })
    }

    /// Puts it at a Pose in the space that the Draw stands in, such as a rigid body's.
    pub fn with_pose(self, pose: Pose) -> Self {
        JointOverride(Override { pose: Some(pose), ..self.0 })
    }

    /// Sets its position, local to its parent joint.
    pub fn with_local_pos(self, pos: Vec3) -> Self {
        JointOverride(Override { pos: Some(pos), ..self.0 })
    }

    /// Sets its rotation, local to its parent joint.
    pub fn with_local_rot(self, rot: Quat) -> Self {
        JointOverride(Override { rot: Some(rot), ..self.0 })
    }

    /// Multiplies its scale, and so that of all under it.
    pub fn with_scale(self, scale: Vec3) -> Self {
        JointOverride(Override { scale: Some(scale), ..self.0 })
    }

    /// How much of the change is made, from 0 to 1. Default: 1.
    pub fn with_weight(self, weight: f32) -> Self {
        JointOverride(Override { weight, ..self.0 })
    }
}

impl LookAt {
    /// Turns the joint of this name to face `target`, a point in the space that the Draw stands in.
    /// It turns to the side and tilts, and does not roll.
    pub fn new(joint: &str, target: Vec3) -> LookAt {
        LookAt(Aim { joint: hash_name(joint), target, front: Vec3::Z, max_angle: PI, weight: 1.0 })
    }

    /// The direction in which the joint faces at rest, in the 3D model's space. Default: +z.
    pub fn with_front(self, front: Vec3) -> Self {
        LookAt(Aim { front, ..self.0 })
    }

    /// How far it may turn from where the clips have it face, in radians. Default: any way.
    pub fn with_max_angle(self, max_angle: f32) -> Self {
        LookAt(Aim { max_angle, ..self.0 })
    }

    /// How much of that turn is made, from 0 to 1. Default: 1.
    pub fn with_weight(self, weight: f32) -> Self {
        LookAt(Aim { weight, ..self.0 })
    }
}

impl TwoBoneIk {
    /// Turns the first two joints, such as a hip and a knee, to bring the third to `target`, a point
    /// in the space that the Draw stands in. Each must be under the one before. The limb points at a
    /// target that is out of reach, and does not stretch.
    pub fn new(joints: [&str; 3], target: Vec3) -> TwoBoneIk {
        TwoBoneIk(Limb {
            joints: joints.map(hash_name),
            target,
            pole: None,
            rot: None,
            weight: 1.0,
        })
    }

    /// A point that the middle joint bends towards. Default: it bends the way that the clips bend it.
    pub fn with_pole(self, pole: Vec3) -> Self {
        TwoBoneIk(Limb { pole: Some(pole), ..self.0 })
    }

    /// The rotation of the last joint, as `QueryResults::joint` would give it. Default: it keeps the one
    /// that the clips give it, so a foot stays level.
    pub fn with_rot(self, rot: Quat) -> Self {
        TwoBoneIk(Limb { rot: Some(rot), ..self.0 })
    }

    /// How far the last joint goes towards the target, from 0 to 1. Default: 1.
    pub fn with_weight(self, weight: f32) -> Self {
        TwoBoneIk(Limb { weight, ..self.0 })
    }
}

/// These three act after the clips and all layers, in the order in which they are called.
impl Animation {
    /// Sets or turns a joint.
    pub fn with_joint(self, joint: JointOverride) -> Self {
        self.with_rare(|rare| rare.modifiers.push(Modifier::Override(joint.0)))
    }

    /// Turns a joint towards a point.
    pub fn with_look_at(self, look_at: LookAt) -> Self {
        self.with_rare(|rare| rare.modifiers.push(Modifier::Aim(look_at.0)))
    }

    /// Bends a limb to reach a point.
    pub fn with_ik(self, ik: TwoBoneIk) -> Self {
        self.with_rare(|rare| rare.modifiers.push(Modifier::Limb(ik.0)))
    }
}

type Slots<'a, T, const N: usize> = [Option<&'a mut T>; N];

/// A Modifier's values. The first of each pair is in the space that the Draw stands in.
struct Values<'a> {
    points: (Slots<'a, Vec3, 2>, Slots<'a, Vec3, 2>),
    rots: (Option<&'a mut Quat>, Slots<'a, Quat, 2>),
    numbers: Slots<'a, f32, 2>,
}

impl<'a> Values<'a> {
    fn all(self) -> (Slots<'a, Vec3, 4>, Slots<'a, Quat, 3>, Slots<'a, f32, 2>) {
        let Values { points: ([a, b], [c, d]), rots: (p, [q, r]), numbers } = self;
        ([a, b, c, d], [p, q, r], numbers)
    }
}

impl Modifier {
    pub(super) fn joints(&self) -> &[u64] {
        match self {
            Modifier::Override(Override { joint, .. }) | Modifier::Aim(Aim { joint, .. }) => {
                slice::from_ref(joint)
            }
            Modifier::Limb(limb) => &limb.joints,
        }
    }

    pub(super) fn may_stretch(&self) -> bool {
        matches!(self, Modifier::Override(it) if it.pos.or(it.scale).is_some() || it.pose.is_some())
    }

    fn values(&mut self) -> Values<'_> {
        match self {
            Modifier::Override(Override { joint: _, pos, rot, scale, pose, turn, weight }) => {
                let (place, facing) = pose.as_mut().map(|it| (&mut it.pos, &mut it.rot)).unzip();
                Values {
                    points: ([place, None], [pos.as_mut(), scale.as_mut()]),
                    rots: (facing, [rot.as_mut(), turn.as_mut()]),
                    numbers: [Some(weight), None],
                }
            }
            Modifier::Aim(Aim { joint: _, target, front, max_angle, weight }) => Values {
                points: ([Some(target), None], [Some(front), None]),
                rots: Default::default(),
                numbers: [Some(weight), Some(max_angle)],
            },
            Modifier::Limb(Limb { joints: _, target, pole, rot, weight }) => Values {
                points: ([Some(target), pole.as_mut()], Default::default()),
                rots: (rot.as_mut(), Default::default()),
                numbers: [Some(weight), None],
            },
        }
    }

    pub(super) fn is_finite(&self) -> bool {
        let mut copy = *self;
        let (points, rots, numbers) = copy.values().all();
        points.iter().flatten().all(|it| it.is_finite())
            && rots.iter().flatten().all(|it| it.is_finite())
            && numbers.iter().flatten().all(|it| it.is_finite())
    }

    /// Moves a later one back to a fraction `alpha` of the way from this.
    pub(super) fn lead_to(&self, later: &mut Modifier, alpha: f32) {
        fn each<T: Copy, const N: usize>(
            before: Slots<T, N>,
            now: Slots<T, N>,
            mix: impl Fn(T, T) -> T,
        ) {
            let pairs = before.into_iter().zip(now).filter_map(|(before, now)| before.zip(now));
            pairs.for_each(|(before, now)| *now = mix(*before, *now));
        }
        if std::mem::discriminant(self) == std::mem::discriminant(later)
            && self.joints() == later.joints()
        {
            let mut copy = *self;
            let (before, now) = (copy.values().all(), later.values().all());
            each(before.0, now.0, |from, to| from.lerp(to, alpha));
            each(before.1, now.1, |from, to| shorter_arc(unit(from), unit(to), alpha));
            each(before.2, now.2, |from, to| from + (to - from) * alpha);
        }
    }
}

/// Whether an Animation has points that go with the space that its Draw stands in.
#[inline]
pub fn has_modifiers(animation: &Animation) -> bool {
    animation.rare.as_ref().is_some_and(|rare| !rare.modifiers.is_empty())
}

/// Takes those points out of the space that `matrix` places, or else `back` into it. A modifier is
/// dropped if that has no answer, as in a Draw that is scaled to nothing.
pub fn placed(animation: Animation, matrix: &Affine3A, back: bool) -> Animation {
    if !has_modifiers(&animation) {
        return animation;
    }
    let axes = Axes::of(matrix);
    let (matrix, axes) = if back { (matrix.inverse(), axes.inverse()) } else { (*matrix, axes) };
    animation.with_rare(|rare| {
        rare.modifiers.retain_mut(|modifier| {
            let was_finite = modifier.is_finite();
            let Values { points: (points, _), rots: (rot, _), .. } = modifier.values();
            points.into_iter().flatten().for_each(|it| *it = matrix.transform_point3(*it));
            rot.into_iter().for_each(|it| *it = axes.apply(*it));
            // One that came with a NaN stays, for the host to warn of.
            modifier.is_finite() || !was_finite
        });
    })
}
