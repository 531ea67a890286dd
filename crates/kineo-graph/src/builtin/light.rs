//! Lights, in space and in the plane.

use glam::{Vec2, Vec3};
use kineo_core::scene::light::{gltf_falloff, with_gltf_falloff};
use kineo_core::scene2d::light::is_every_layer;
use kineo_core::serial::is_default;
use kineo_core::{Color, Image, Light, Light2d, LightKind, LightKind2d};

use crate::{Behaviour, View};

settings! {
    /// A Light at its entity.
    LightBehaviour {
        /// How it spreads. Default: from a point.
        kind: LightKind = LightKind::Point, with_kind(LightKind);
        /// Its colour and intensity. Default: white.
        color: Color = Color::WHITE, with_color(Color);
        /// The way that a Directional's or Spot's light travels, in its entity. Default: −z.
        dir: Vec3 = Vec3::NEG_Z, with_dir(Vec3);
        /// How far a Point or Spot reaches. Default: 10.
        range: f32 = 10.0, with_range(f32);
        /// A Spot's inner and outer angles, in radians. Default: 0.4 and 0.6.
        cone: (f32, f32) = (0.4, 0.6), with_cone((f32, f32));
        /// Whether it casts shadows. Default: false.
        shadow: bool = false, with_shadow(bool);
        /// Whether a Point or Spot fades by 1 − (d / range)⁴, as one from a glTF file does.
        /// Default: false.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        gltf_falloff: bool = false, with_gltf_falloff(bool);
    }
}

/// The same Light, but for its position.
impl From<Light> for LightBehaviour {
    fn from(light: Light) -> Self {
        let (kind, color, shadow) = (light.kind(), light.color(), light.shadow());
        let plain = LightBehaviour { kind, color, shadow, ..LightBehaviour::default() }
            .with_gltf_falloff(gltf_falloff(&light));
        match kind {
            LightKind::Directional => plain.with_dir(light.dir()),
            LightKind::Point => plain.with_range(light.range()),
            LightKind::Spot => {
                plain.with_dir(light.dir()).with_range(light.range()).with_cone(light.cone())
            }
            _ => plain,
        }
    }
}

impl Behaviour for LightBehaviour {
    const NAME: &'static str = "kineo.Light";

    fn view(&self, view: &mut View) {
        let LightBehaviour { color, dir, range, cone, .. } = *self;
        let light = match self.kind {
            LightKind::Directional => Light::directional(dir, color),
            LightKind::Point => Light::point(Vec3::ZERO, color, range),
            LightKind::Spot => Light::spot(Vec3::ZERO, dir, color, range).with_cone(cone.0, cone.1),
            _ => Light::ambient(color),
        };
        view.add(with_gltf_falloff(light, self.gltf_falloff).with_shadow(self.shadow));
    }
}

settings! {
    /// A Light2d at its entity.
    Light2dBehaviour {
        /// How it spreads. Default: from a point.
        kind: LightKind2d = LightKind2d::Point, with_kind(LightKind2d);
        /// Its colour. Default: white.
        color: Color = Color::WHITE, with_color(Color);
        /// Multiplies its colour. Default: 1.
        intensity: f32 = 1.0, with_intensity(f32);
        /// It reaches what has one of these bits in its `light_layers`. Default: all.
        mask: u32 = u32::MAX, with_mask(u32);
        /// How far a Point or Spot reaches. Default: 256.
        range: f32 = 256.0, with_range(f32);
        /// The distance at which it starts to fade. Default: 0.
        inner_range: f32 = 0.0, with_inner_range(f32);
        /// How far above the plane it hangs. Default: half its range.
        height: Option<f32> = None, with_height(f32);
        /// The way that a Spot shines, in its entity. Default: +x.
        dir: Vec2 = Vec2::X, with_dir(Vec2);
        /// A Spot's inner and outer angles, in degrees. Default: 20 and 35.
        cone: (f32, f32) = (20.0, 35.0), with_cone((f32, f32));
        /// A light sprite's image. Default: `"kineo:white"`.
        image: String = "kineo:white".into(), with_image(&str);
        /// A light sprite's size. Default: 256 each way.
        size: Vec2 = Vec2::splat(256.0), with_size(Vec2);
        /// Whether a light sprite is mirrored along its x, and along its y. Default: neither.
        flip: (bool, bool) = (false, false), with_flip((bool, bool));
        /// Whether Colliders cast shadows in its light. Default: false.
        #[serde(skip_serializing_if = "is_default")]
        shadow: bool = false, with_shadow(bool);
        /// The layers of the Colliders that cast them. Default: all.
        #[serde(skip_serializing_if = "is_every_layer")]
        shadow_mask: u32 = u32::MAX, with_shadow_mask(u32);
        /// The radius of its source, which softens them. Default: 0.
        #[serde(skip_serializing_if = "is_default")]
        radius: f32 = 0.0, with_radius(f32);
    }
}

impl Behaviour for Light2dBehaviour {
    const NAME: &'static str = "kineo.Light2d";

    fn view(&self, view: &mut View) {
        let Light2dBehaviour { color, range, cone, flip, .. } = *self;
        let ranged = |light: Light2d| {
            light
                .with_inner_range(self.inner_range)
                .with_height(self.height.unwrap_or(light.height()))
        };
        let light = match self.kind {
            LightKind2d::Point => ranged(Light2d::point(Vec2::ZERO, color, range)),
            LightKind2d::Spot => {
                ranged(Light2d::spot(Vec2::ZERO, self.dir, color, range)).with_cone(cone.0, cone.1)
            }
            LightKind2d::Sprite => {
                Light2d::sprite(Vec2::ZERO, Image::named(&self.image), color, self.size)
                    .with_flip(flip.0, flip.1)
            }
            _ => Light2d::ambient(color),
        };
        let light = light.with_shadow(self.shadow).with_shadow_mask(self.shadow_mask);
        view.add(
            light.with_radius(self.radius).with_intensity(self.intensity).with_mask(self.mask),
        );
    }

    fn assets(&self) -> Vec<String> {
        vec![self.image.clone()]
    }
}
