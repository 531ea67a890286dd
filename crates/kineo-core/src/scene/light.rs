//! The Node that lights others.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Bounds, Color, Pose};

/// How a [`Light`] spreads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LightKind {
    /// Evenly, from everywhere.
    Ambient,
    /// In one direction, from far away.
    Directional,
    /// From a point, in all directions.
    Point,
    /// From a point, in a cone.
    Spot,
}

/// A source of light. Its colour carries its intensity, and may exceed 1.
///
/// A Light has no id and is not interpolated; put it in a Group to move it smoothly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    kind: LightKind,
    color: Color,
    pos: Vec3,
    dir: Vec3,
    range: f32,
    cone: (f32, f32),
    shadow: bool,
    paraboloid: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    gltf_falloff: bool,
}

impl Light {
    /// Light from everywhere: a surface shows its own colour times this one. Only a Scene's
    /// first Ambient is used.
    pub fn ambient(color: Color) -> Light {
        let (pos, dir) = (Vec3::ZERO, Vec3::ZERO);
        Light {
            kind: LightKind::Ambient,
            color,
            pos,
            dir,
            range: 0.0,
            cone: (0.0, 0.0),
            shadow: false,
            paraboloid: false,
            gltf_falloff: false,
        }
    }

    /// Light that travels along `dir`. Head-on, an intensity of π makes white matte about 1.
    pub fn directional(dir: Vec3, color: Color) -> Light {
        Light { kind: LightKind::Directional, dir, ..Light::ambient(color) }
    }

    /// A [`Light::directional`] with `shadow` on. The earliest in a Scene is its Sun, the only
    /// Directional that casts shadows.
    pub fn sun(dir: Vec3, color: Color) -> Light {
        Light::directional(dir, color).with_shadow(true)
    }

    /// Light from `pos`. At a distance d it is as strong as a Directional of this colour times
    /// clamp(1 − (d / `range`)², 0, 1)² / d².
    pub fn point(pos: Vec3, color: Color, range: f32) -> Light {
        Light { kind: LightKind::Point, pos, range, ..Light::ambient(color) }
    }

    /// A [`Light::point`] that shines only in a cone around `dir`; see [`Light::with_cone`].
    pub fn spot(pos: Vec3, dir: Vec3, color: Color, range: f32) -> Light {
        Light { kind: LightKind::Spot, dir, cone: (0.4, 0.6), ..Light::point(pos, color, range) }
    }

    /// A Spot is at full strength within `inner` radians of its axis, and dark past `outer`,
    /// which is at most π/2. Default: 0.4 and 0.6.
    pub fn with_cone(self, inner: f32, outer: f32) -> Self {
        Light { cone: (inner, outer), ..self }
    }

    /// Whether it casts shadows. Default: false.
    pub fn with_shadow(self, shadow: bool) -> Self {
        Light { shadow, ..self }
    }

    /// Draws a Point's shadows in two hemispheres rather than on the six faces of a cube. That is
    /// cheaper, but bends straight edges wrongly unless the casters' triangles are small.
    /// Default: false.
    pub fn with_paraboloid(self, paraboloid: bool) -> Self {
        Light { paraboloid, ..self }
    }

    /// Sets its colour and intensity.
    pub fn with_color(self, color: Color) -> Self {
        Light { color, ..self }
    }

    /// How it spreads.
    pub fn kind(&self) -> LightKind {
        self.kind
    }

    /// Its colour and intensity.
    pub fn color(&self) -> Color {
        self.color
    }

    /// Where a Point or Spot is; zero for the others.
    pub fn pos(&self) -> Vec3 {
        self.pos
    }

    /// The way that a Directional's or Spot's light travels; zero for the others.
    pub fn dir(&self) -> Vec3 {
        self.dir
    }

    /// Whether a Point's shadows are drawn in two hemispheres.
    pub fn paraboloid(&self) -> bool {
        self.paraboloid
    }

    /// A box around all that a Point or Spot lights; the others have no end.
    pub fn bounds(&self) -> Option<Bounds> {
        let (center, radius) = sphere(self);
        let ranged = matches!(self.kind, LightKind::Point | LightKind::Spot);
        ranged.then_some(Bounds { min: center - radius, max: center + radius })
    }

    /// How far a Point or Spot reaches; zero for the others.
    pub fn range(&self) -> f32 {
        self.range
    }

    /// A Spot's inner and outer angles from its axis, in radians.
    pub fn cone(&self) -> (f32, f32) {
        self.cone
    }

    /// Whether it casts shadows.
    pub fn shadow(&self) -> bool {
        self.shadow
    }
}

/// Whether a Point or Spot fades as glTF recommends, by clamp(1 − (d / range)⁴, 0, 1) / d².
pub fn gltf_falloff(light: &Light) -> bool {
    light.gltf_falloff
}

/// Sets [`gltf_falloff`].
pub fn with_gltf_falloff(light: Light, gltf_falloff: bool) -> Light {
    Light { gltf_falloff, ..light }
}

/// A Spot's outer angle, kept to its range.
pub fn outer_angle(light: &Light) -> f32 {
    light.cone.1.clamp(0.0, std::f32::consts::FRAC_PI_2)
}

/// The smallest sphere around all that a Point or Spot lights.
pub fn sphere(light: &Light) -> (Vec3, f32) {
    if light.kind != LightKind::Spot {
        return (light.pos, light.range);
    }
    let (sine, cosine) = libm::sincosf(outer_angle(light));
    // A wide cone is held by the sphere around its rim, a narrow one by that through its tip too.
    let (along, radius) = if sine > cosine { (cosine, sine) } else { (0.5 / cosine, 0.5 / cosine) };
    (light.pos + light.dir.normalize_or_zero() * (along * light.range), radius * light.range)
}

/// The Light as it stands under a parent with this Pose.
pub fn placed(light: &Light, parent: Pose) -> Light {
    let pos = match light.kind {
        LightKind::Ambient | LightKind::Directional => light.pos,
        LightKind::Point | LightKind::Spot => parent.pos + parent.rot * light.pos,
    };
    Light { pos, dir: parent.rot * light.dir, ..*light }
}

/// Whether no value is NaN or infinite.
pub fn is_finite(light: &Light) -> bool {
    let numbers = Vec3::new(light.range, light.cone.0, light.cone.1);
    light.color.is_finite() && light.pos.is_finite() && light.dir.is_finite() && numbers.is_finite()
}
