//! A model's transform in its parent, from the pivots, offsets and Euler angles that FBX keeps.

use glam::{Affine3A, DAffine3, DQuat, DVec3};

use super::document::Object;

/// The properties that clips change, and their values by default.
pub const CHANNELS: [(&str, f64); 3] =
    [("Lcl Translation", 0.0), ("Lcl Rotation", 0.0), ("Lcl Scaling", 1.0)];

/// The values of the [`CHANNELS`].
pub type Channels = [DVec3; 3];

/// Which of its parent's scale a model takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Inherits {
    /// All of it, as a matrix would.
    All,
    /// All of it, but along its own axes.
    Upright,
    /// None of the parent's own, as Maya's joints do.
    Nothing,
}

pub struct Placement {
    pub rest: Channels,
    pub inherits: Inherits,
    /// The axes, in the order in which it turns around them.
    order: [usize; 3],
    before: DQuat,
    after: DQuat,
    /// Each with its offset.
    turn_pivot: (DVec3, DVec3),
    scale_pivot: (DVec3, DVec3),
}

fn euler(degrees: DVec3, order: [usize; 3]) -> DQuat {
    let around =
        |axis: usize| DQuat::from_axis_angle(DVec3::AXES[axis], degrees[axis].to_radians());
    around(order[2]) * around(order[1]) * around(order[0])
}

const XYZ: [usize; 3] = [0, 1, 2];

/// With its lengths multiplied by `unit`.
pub fn narrowed(matrix: DAffine3, unit: f64) -> Affine3A {
    Affine3A::from_mat3_translation(matrix.matrix3.as_mat3(), (matrix.translation * unit).as_vec3())
}

/// What places a model's mesh in it, and is not passed on to its children.
pub fn geometric(model: Object) -> DAffine3 {
    let vector = |name: &str, usual| model.vector(name).unwrap_or(DVec3::splat(usual));
    let rot = euler(vector("GeometricRotation", 0.0), XYZ);
    DAffine3::from_scale_rotation_translation(
        vector("GeometricScaling", 1.0),
        rot,
        vector("GeometricTranslation", 0.0),
    )
}

impl Placement {
    pub fn of(model: Object) -> Placement {
        let vector = |name: &str| model.vector(name).unwrap_or(DVec3::ZERO);
        let orders = [XYZ, [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]];
        Placement {
            rest: CHANNELS.map(|(name, usual)| model.vector(name).unwrap_or(DVec3::splat(usual))),
            inherits: match model.number("InheritType").map(|it| it as i64) {
                None | Some(0) => Inherits::Upright,
                Some(2) => Inherits::Nothing,
                Some(_) => Inherits::All,
            },
            order: model
                .number("RotationOrder")
                .and_then(|it| orders.get(it as usize).copied())
                .unwrap_or(XYZ),
            before: euler(vector("PreRotation"), XYZ),
            after: euler(vector("PostRotation"), XYZ).conjugate(),
            turn_pivot: (vector("RotationPivot"), vector("RotationOffset")),
            scale_pivot: (vector("ScalingPivot"), vector("ScalingOffset")),
        }
    }

    /// Its position, rotation and scale.
    pub fn at(&self, [pos, degrees, scale]: Channels) -> (DVec3, DQuat, DVec3) {
        let rot = self.before * euler(degrees, self.order) * self.after;
        let ((turn_pivot, turn_offset), (scale_pivot, scale_offset)) =
            (self.turn_pivot, self.scale_pivot);
        let inner = scale_offset + scale_pivot - scale * scale_pivot - turn_pivot;
        (pos + turn_offset + turn_pivot + rot * inner, rot, scale)
    }
}
