//! Vectors, quaternions and matrices from glam, and functions that give the same bits on every
//! platform.
//!
//! `f32::sin` and its kin call the system's maths library, so their last digit varies between
//! machines, and a game that uses them in `step` may not play alike on two. Use these instead.
//! `+`, `-`, `*`, `/` and `sqrt` are exact everywhere, and so are glam's types as kineo builds them.

pub use glam::{
    EulerRot, FloatExt, IVec2, Mat2, Mat3, Mat4, Quat, Vec2, Vec3, Vec3Swizzles, Vec4, ivec2, vec2,
    vec3, vec4,
};

/// The sine of an angle in radians.
pub fn sin(angle: f32) -> f32 {
    libm::sinf(angle)
}

/// The cosine of an angle in radians.
pub fn cos(angle: f32) -> f32 {
    libm::cosf(angle)
}

/// The tangent of an angle in radians.
pub fn tan(angle: f32) -> f32 {
    libm::tanf(angle)
}

/// The angle with this sine, from −π/2 to π/2.
pub fn asin(sine: f32) -> f32 {
    libm::asinf(sine)
}

/// The angle with this cosine, from 0 to π.
pub fn acos(cosine: f32) -> f32 {
    libm::acosf(cosine)
}

/// The angle from +x to the point (`x`, `y`), from −π to π.
pub fn atan2(y: f32, x: f32) -> f32 {
    libm::atan2f(y, x)
}

/// e to this power.
pub fn exp(power: f32) -> f32 {
    libm::expf(power)
}

/// The natural logarithm.
pub fn ln(value: f32) -> f32 {
    libm::logf(value)
}

/// `base` to the power `power`.
pub fn pow(base: f32, power: f32) -> f32 {
    libm::powf(base, power)
}

/// The 2D rotation, in degrees clockwise from −180 to 180, that turns +x to point along `dir`.
pub fn rotation_2d(dir: Vec2) -> f32 {
    kineo_core::math::transform2d::degrees_of(dir)
}

/// Where +x points after a 2D rotation in degrees clockwise: the inverse of [`rotation_2d`].
pub fn direction_2d(rotation: f32) -> Vec2 {
    kineo_core::math::transform2d::right_at(rotation)
}
