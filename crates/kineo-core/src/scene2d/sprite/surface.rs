//! How a Sprite is coloured, lit and mixed with what is behind it.

use serde::{Deserialize, Serialize};

use super::{BLEND_AT, SMOOTH_AT, Sprite, UNLIT, rare};
use crate::{Color, Image, Material};

/// How a colour is mixed with what is behind it, in linear light and as strongly as its alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Blend {
    /// It covers what is behind.
    #[default]
    Alpha,
    /// It adds to it: fire, sparks and glows.
    Add,
    /// It multiplies it: shadows and stains.
    Multiply,
    /// It brightens it, but never past white: 1 − (1 − a)(1 − b).
    Screen,
}

impl Sprite {
    /// How it is mixed with what is behind it. Default: [`Blend::Alpha`].
    #[inline]
    pub fn with_blend(self, blend: Blend) -> Self {
        self.with_choice(BLEND_AT, blend as u16)
    }

    /// Whether its texels run into one another, or show as sharp squares. Default: as the camera
    /// says.
    #[inline]
    pub fn with_smooth(self, smooth: bool) -> Self {
        self.with_choice(SMOOTH_AT, 1 + u16::from(smooth))
    }

    /// Whether it shows its own colours even in a Scene that has 2D lights. Default: false.
    #[inline]
    pub fn with_unlit(self, unlit: bool) -> Self {
        self.switched(UNLIT, unlit)
    }

    /// Paints over its lit colour, as strongly as the overlay's alpha, and keeps its outline: a
    /// hit flash. Default: transparent.
    pub fn with_overlay(self, overlay: Color) -> Self {
        self.with_rare(|rare| rare.overlay = overlay)
    }

    /// Gives it a WGSL shader with its params and displacement, an emissive colour, or an alpha
    /// cutoff; or makes it unlit. The Material's other settings are for meshes.
    pub fn with_material(self, material: Material) -> Self {
        self.with_rare(|rare| rare.material = material)
    }

    /// A 2D light reaches it if this shares a bit with that light's mask. Default: 1.
    pub fn with_light_layers(self, layers: u32) -> Self {
        self.with_rare(|rare| rare.light_layers = layers)
    }

    /// An image, laid out as its own, of the way that each texel faces: red is right, green is up
    /// and blue is towards the viewer. It turns and flips with the Sprite. Default: flat.
    pub fn with_normal_map(self, normal_map: Image) -> Self {
        self.with_rare(|rare| rare.normal_map = Some(normal_map))
    }

    /// How much of its normal map shows: 0 is flat. Default: 1.
    pub fn with_normal_strength(self, strength: f32) -> Self {
        self.with_rare(|rare| rare.normal_strength = strength)
    }

    /// An image, laid out as its own, whose red channel multiplies all light but the ambient.
    /// Default: none.
    pub fn with_light_map(self, light_map: Image) -> Self {
        self.with_rare(|rare| rare.light_map = Some(light_map))
    }

    /// How it is mixed with what is behind it.
    #[inline]
    pub fn blend(&self) -> Blend {
        [Blend::Alpha, Blend::Add, Blend::Multiply, Blend::Screen][self.choice(BLEND_AT)]
    }

    /// Whether its texels run into one another, if that is not left to the camera.
    #[inline]
    pub fn smooth(&self) -> Option<bool> {
        [None, Some(false), Some(true), None][self.choice(SMOOTH_AT)]
    }

    /// Whether it ignores 2D lights.
    #[inline]
    pub fn unlit(&self) -> bool {
        self.is(UNLIT)
    }

    /// The colour painted over it.
    pub fn overlay(&self) -> Color {
        rare(self).map_or(Color::TRANSPARENT, |rare| rare.overlay)
    }

    /// Its Material.
    pub fn material(&self) -> Material {
        rare(self).map(|rare| rare.material).unwrap_or_default()
    }

    /// Which 2D lights reach it.
    pub fn light_layers(&self) -> u32 {
        rare(self).map_or(1, |rare| rare.light_layers)
    }

    /// Its normal map, if it has one.
    pub fn normal_map(&self) -> Option<Image> {
        rare(self)?.normal_map
    }

    /// How much of its normal map shows.
    pub fn normal_strength(&self) -> f32 {
        rare(self).map_or(1.0, |rare| rare.normal_strength)
    }

    /// Its light map, if it has one.
    pub fn light_map(&self) -> Option<Image> {
        rare(self)?.light_map
    }
}
