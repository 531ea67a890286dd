//! The Node that lights Sprites and tile maps.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::math::transform2d::{degrees_of, right_at};
use crate::serial::is_default;
use crate::{Color, Image};

/// How a [`Light2d`] spreads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LightKind2d {
    /// Evenly, everywhere.
    Ambient,
    /// From a point, in all directions.
    Point,
    /// From a point, in a wedge.
    Spot,
    /// As an image says.
    Sprite,
}

/// A light in the plane. Once a Scene has one, its Sprites and tile maps show their colour times
/// the sum of the lights that reach them, and are black where none does. Meshes ignore it.
///
/// It has no id and is not interpolated; put it in a Group to move it smoothly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light2d {
    kind: LightKind2d,
    color: Color,
    intensity: f32,
    mask: u32,
    pos: Vec2,
    rotation: f32,
    range: f32,
    inner_range: f32,
    height: f32,
    cone: (f32, f32),
    image: Image,
    size: Vec2,
    flip: (bool, bool),
    /// Whether it is a Spot that was given a zero `dir`, which no rotation stands for.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    aimless: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    shadow: bool,
    #[serde(default = "every_layer", skip_serializing_if = "is_every_layer")]
    shadow_mask: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    radius: f32,
}

fn every_layer() -> u32 {
    u32::MAX
}

/// Whether a mask has all its bits, and so is left out of what is stored.
pub fn is_every_layer(mask: &u32) -> bool {
    *mask == every_layer()
}

impl Light2d {
    /// The same light everywhere. A Scene's Ambients add up.
    pub fn ambient(color: Color) -> Light2d {
        Light2d {
            kind: LightKind2d::Ambient,
            color,
            intensity: 1.0,
            mask: u32::MAX,
            pos: Vec2::ZERO,
            rotation: 0.0,
            range: 0.0,
            inner_range: 0.0,
            height: 0.0,
            cone: (0.0, 0.0),
            image: Image::WHITE,
            size: Vec2::ZERO,
            flip: (false, false),
            aimless: false,
            shadow: false,
            shadow_mask: every_layer(),
            radius: 0.0,
        }
    }

    /// Light from above `pos`, which fades evenly to nothing at `range`. At a distance d in the
    /// plane it gives colour × intensity × clamp((range − d) / (range − inner range), 0, 1) × N·L,
    /// where N is the surface's normal and L the direction towards the light.
    pub fn point(pos: Vec2, color: Color, range: f32) -> Light2d {
        let height = range * 0.5;
        Light2d { kind: LightKind2d::Point, pos, range, height, ..Light2d::ambient(color) }
    }

    /// A [`Light2d::point`] that shines only in a wedge around `dir`; see
    /// [`Light2d::with_cone`]. With a zero `dir` it is left out, with a warning.
    pub fn spot(pos: Vec2, dir: Vec2, color: Color, range: f32) -> Light2d {
        let (kind, rotation, aimless) = (LightKind2d::Spot, degrees_of(dir), dir == Vec2::ZERO);
        Light2d { kind, rotation, aimless, cone: (20.0, 35.0), ..Light2d::point(pos, color, range) }
    }

    /// Light in the shape of an image, centred on `pos` and stretched to `size`: a window's
    /// pattern or a sunbeam. It gives colour × intensity × the texel's colour × its alpha, whichever
    /// way the surface faces.
    pub fn sprite(pos: Vec2, image: Image, color: Color, size: Vec2) -> Light2d {
        Light2d { kind: LightKind2d::Sprite, pos, image, size, ..Light2d::ambient(color) }
    }

    /// Sets its colour.
    pub fn with_color(self, color: Color) -> Self {
        Light2d { color, ..self }
    }

    /// Multiplies its colour. Default: 1.
    pub fn with_intensity(self, intensity: f32) -> Self {
        Light2d { intensity, ..self }
    }

    /// It reaches what has one of these bits in its `light_layers`. Default: all.
    pub fn with_mask(self, mask: u32) -> Self {
        Light2d { mask, ..self }
    }

    /// Moves it.
    pub fn with_pos(self, pos: Vec2) -> Self {
        Light2d { pos, ..self }
    }

    /// Turns a light sprite, or aims a Spot, in degrees clockwise from +x.
    pub fn with_rotation(self, rotation: f32) -> Self {
        Light2d { rotation, aimless: false, ..self }
    }

    /// The distance at which a Point or Spot starts to fade. Default: 0.
    pub fn with_inner_range(self, inner_range: f32) -> Self {
        Light2d { inner_range, ..self }
    }

    /// How far above the plane a Point or Spot hangs. A low one grazes: it brings out normal
    /// maps, and leaves flat surfaces dim. Default: half its range.
    pub fn with_height(self, height: f32) -> Self {
        Light2d { height, ..self }
    }

    /// A Spot is at full strength within `inner` degrees of its axis, and dark past `outer`,
    /// which is at most 180. Default: 20 and 35.
    pub fn with_cone(self, inner: f32, outer: f32) -> Self {
        Light2d { cone: (inner, outer), ..self }
    }

    /// Mirrors a light sprite along its x, and along its y. Default: neither.
    pub fn with_flip(self, x: bool, y: bool) -> Self {
        Light2d { flip: (x, y), ..self }
    }

    /// Whether the Scene's [`Collider2d`](crate::Collider2d)s, those of tiles too, cast shadows in
    /// its light. Sensors cast none, nor does a Collider that it is inside. An Ambient has no
    /// shadows. Default: false.
    pub fn with_shadow(self, shadow: bool) -> Self {
        Light2d { shadow, ..self }
    }

    /// Only Colliders that have one of these bits in their `layers` cast its shadows. Default: all.
    pub fn with_shadow_mask(self, shadow_mask: u32) -> Self {
        Light2d { shadow_mask, ..self }
    }

    /// The radius of its source, in units. The larger it is, the softer are the edges of its
    /// shadows. Default: 0, which makes them hard.
    pub fn with_radius(self, radius: f32) -> Self {
        Light2d { radius, ..self }
    }

    /// How it spreads.
    pub fn kind(&self) -> LightKind2d {
        self.kind
    }

    /// Its colour.
    pub fn color(&self) -> Color {
        self.color
    }

    /// What its colour is multiplied by.
    pub fn intensity(&self) -> f32 {
        self.intensity
    }

    /// What it reaches.
    pub fn mask(&self) -> u32 {
        self.mask
    }

    /// Where it is.
    pub fn pos(&self) -> Vec2 {
        self.pos
    }

    /// How it is turned, in degrees clockwise.
    pub fn rotation(&self) -> f32 {
        self.rotation
    }

    /// The way that a Spot shines, with length 1; or zero, if it was given that.
    pub fn dir(&self) -> Vec2 {
        if self.aimless { Vec2::ZERO } else { right_at(self.rotation) }
    }

    /// How far a Point or Spot reaches; zero for the others.
    pub fn range(&self) -> f32 {
        self.range
    }

    /// The distance at which it starts to fade.
    pub fn inner_range(&self) -> f32 {
        self.inner_range
    }

    /// How far above the plane it hangs.
    pub fn height(&self) -> f32 {
        self.height
    }

    /// A Spot's inner and outer angles from its axis, in degrees.
    pub fn cone(&self) -> (f32, f32) {
        self.cone
    }

    /// A light sprite's image.
    pub fn image(&self) -> Option<Image> {
        (self.kind == LightKind2d::Sprite).then_some(self.image)
    }

    /// A light sprite's size; zero for the others.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// Whether a light sprite is mirrored along its x, and along its y.
    pub fn flip(&self) -> (bool, bool) {
        self.flip
    }

    /// Whether it has shadows.
    pub fn shadow(&self) -> bool {
        self.shadow && self.kind != LightKind2d::Ambient
    }

    /// The layers of the Colliders that cast its shadows.
    pub fn shadow_mask(&self) -> u32 {
        self.shadow_mask
    }

    /// The radius of its source.
    pub fn radius(&self) -> f32 {
        self.radius
    }
}

/// Whether no value is NaN or infinite.
pub fn is_finite(light: &Light2d) -> bool {
    let Light2d { intensity, rotation, range, inner_range, height, cone, radius, .. } = *light;
    let numbers = [intensity, rotation, range, inner_range, height, cone.0, cone.1, radius];
    numbers.iter().all(|number| number.is_finite())
        && light.color.is_finite()
        && light.pos.is_finite()
        && light.size.is_finite()
}
