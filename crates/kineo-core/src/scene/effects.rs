//! Effects on the whole picture: those that are built in, and a game's own.

use glam::Vec4;
use serde::{Deserialize, Serialize};

use crate::scene::material::{ShaderTextures, four_params};
use crate::{Color, Image, Shader};

/// Darkens creases and corners, by taking away the ambient and sky light that nearby surfaces
/// would block.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AmbientOcclusion {
    radius: f32,
    strength: f32,
}

impl Default for AmbientOcclusion {
    fn default() -> Self {
        AmbientOcclusion { radius: 1.0, strength: 1.0 }
    }
}

impl AmbientOcclusion {
    /// How far away a surface still blocks light, in world units. Default: 1.
    pub fn with_radius(self, radius: f32) -> Self {
        AmbientOcclusion { radius, ..self }
    }

    /// The power to which the share of light that is left is raised: 0 changes nothing, 1 is true
    /// to life, and 2 is darker. Default: 1.
    pub fn with_strength(self, strength: f32) -> Self {
        AmbientOcclusion { strength, ..self }
    }

    /// How far away a surface still blocks light.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The power to which the share of light that is left is raised.
    pub fn strength(&self) -> f32 {
        self.strength
    }
}

/// Blurs what is nearer or further than one distance, as a real lens does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DepthOfField {
    focus: f32,
    range: f32,
    blur: f32,
}

impl DepthOfField {
    /// Sharp at the distance `focus` in front of the camera.
    pub fn new(focus: f32) -> DepthOfField {
        DepthOfField { focus, range: 0.0, blur: 0.008 }
    }

    /// All within this distance of the focus is sharp too. Default: 0.
    pub fn with_range(self, range: f32) -> Self {
        DepthOfField { range, ..self }
    }

    /// The radius by which the horizon is blurred, as a fraction of the picture's height, up to
    /// 0.05. Default: 0.008.
    pub fn with_blur(self, blur: f32) -> Self {
        DepthOfField { blur, ..self }
    }

    /// The distance that is sharp.
    pub fn focus(&self) -> f32 {
        self.focus
    }

    /// How far from the focus all is still sharp.
    pub fn range(&self) -> f32 {
        self.range
    }

    /// The radius by which the horizon is blurred.
    pub fn blur(&self) -> f32 {
        self.blur
    }
}

/// Changes the finished picture's colours by a lookup table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColorGrading {
    lut: Image,
    strength: f32,
}

impl ColorGrading {
    /// `lut` is a `.cube` file, or an image of n squares of n × n texels. In each square red rises
    /// to the right and green downwards, and blue rises from one square to the next.
    pub fn new(lut: Image) -> ColorGrading {
        ColorGrading { lut, strength: 1.0 }
    }

    /// From 0, which changes nothing, to 1. Default: 1.
    pub fn with_strength(self, strength: f32) -> Self {
        ColorGrading { strength, ..self }
    }

    /// The lookup table.
    pub fn lut(&self) -> Image {
        self.lut
    }

    /// How much of the change is made.
    pub fn strength(&self) -> f32 {
        self.strength
    }
}

/// Fades the picture to a colour towards its corners.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Vignette {
    color: Color,
    strength: f32,
    start: f32,
}

impl Default for Vignette {
    fn default() -> Self {
        Vignette { color: Color::BLACK, strength: 0.7, start: 0.4 }
    }
}

impl Vignette {
    /// What the picture fades to. Default: black.
    pub fn with_color(self, color: Color) -> Self {
        Vignette { color, ..self }
    }

    /// How much of the picture it hides at the corners, from 0 to 1. Default: 0.7.
    pub fn with_strength(self, strength: f32) -> Self {
        Vignette { strength, ..self }
    }

    /// Where it begins, as a fraction of the way from the centre to a corner. Default: 0.4.
    pub fn with_start(self, start: f32) -> Self {
        Vignette { start, ..self }
    }

    /// What the picture fades to.
    pub fn color(&self) -> Color {
        self.color
    }

    /// How much it hides at the corners.
    pub fn strength(&self) -> f32 {
        self.strength
    }

    /// Where it begins.
    pub fn start(&self) -> f32 {
        self.start
    }
}

/// A game's own effect on the finished picture: a shader that defines `effect`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScreenEffect {
    shader: Shader,
    params: [Vec4; 4],
    textures: ShaderTextures,
}

impl ScreenEffect {
    /// Runs `shader` for each pixel. One that is not loaded, or has an error, is left out.
    pub fn new(shader: Shader) -> ScreenEffect {
        ScreenEffect { shader, params: [Vec4::ZERO; 4], textures: ShaderTextures::default() }
    }

    /// Up to four vectors for the shader, which reads them as `pixel.params`. Default: zeros.
    pub fn with_params<const N: usize>(self, params: [Vec4; N]) -> Self {
        ScreenEffect { params: four_params(params), ..self }
    }

    /// Up to four images for the shader, which reads them as `texture_0` and so on. Default: white.
    pub fn with_shader_textures<const N: usize>(self, images: [Image; N]) -> Self {
        ScreenEffect { textures: ShaderTextures::new(images), ..self }
    }

    /// Its shader.
    pub fn shader(&self) -> Shader {
        self.shader
    }

    /// The vectors that the shader is given.
    pub fn params(&self) -> [Vec4; 4] {
        self.params
    }

    /// The images that the shader is given.
    pub fn shader_textures(&self) -> [Image; 4] {
        self.textures.0
    }
}
