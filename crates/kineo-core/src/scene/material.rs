//! A Draw's changes to the surfaces of its mesh.

use glam::{Vec2, Vec4};
use serde::{Deserialize, Serialize};

use crate::serial::is_default;
use crate::{Color, Image, Region, Shader};

/// What a surface's alpha does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Nothing: the surface is solid.
    #[default]
    Opaque,
    /// The surface is cut away where its alpha is below this value, as for leaves.
    Mask(f32),
    /// The surface is mixed with what is behind it, as for glass.
    Blend,
    /// The surface's light, times its alpha, is added to what is behind it, as for a flame or a
    /// beam. It casts no shadow.
    Add,
}

/// Where a surface is drawn, by what is in front of it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[non_exhaustive]
pub enum DepthTest {
    /// Where nothing hides it.
    #[default]
    Visible,
    /// Only where something hides it, as for the silhouette of a friend behind a wall.
    Hidden,
    /// Everywhere, as for a marker.
    Always,
}

/// The four images of a game's shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ShaderTextures(pub [Image; 4]);

impl Default for ShaderTextures {
    fn default() -> Self {
        ShaderTextures::new([])
    }
}

impl ShaderTextures {
    pub(crate) fn new<const N: usize>(images: [Image; N]) -> ShaderTextures {
        const { assert!(N <= 4, "a shader has four textures at most") };
        ShaderTextures(std::array::from_fn(|at| images.get(at).copied().unwrap_or(Image::WHITE)))
    }
}

pub(crate) fn four_params<const N: usize>(params: [Vec4; N]) -> [Vec4; 4] {
    const { assert!(N <= 4, "a shader has four params at most") };
    std::array::from_fn(|at| params.get(at).copied().unwrap_or_default())
}

/// Changes to the surfaces of one Draw, in glTF's metallic-roughness model. Whatever is left
/// unset stays as the mesh has it.
///
/// Draws that differ only in `metallic`, `roughness`, `emissive` and `params` are still drawn
/// together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Material {
    metallic: Option<f32>,
    roughness: Option<f32>,
    emissive: Option<Color>,
    texture: Option<Image>,
    alpha_mode: Option<AlphaMode>,
    unlit: Option<bool>,
    double_sided: Option<bool>,
    shader: Option<Shader>,
    params: [Vec4; 4],
    displacement: f32,
    #[serde(skip_serializing_if = "is_default")]
    shader_textures: ShaderTextures,
    #[serde(skip_serializing_if = "is_default")]
    depth_test: DepthTest,
    #[serde(skip_serializing_if = "is_default")]
    no_depth_write: bool,
    #[serde(skip_serializing_if = "is_default")]
    depth_bias: f32,
    #[serde(skip_serializing_if = "is_default")]
    region: Option<Region>,
    /// The scale and the offset.
    #[serde(skip_serializing_if = "is_default")]
    tiling: Option<(Vec2, Vec2)>,
    #[serde(skip_serializing_if = "is_default")]
    smooth: Option<bool>,
    /// With its strength.
    #[serde(skip_serializing_if = "is_default")]
    lightmap: Option<(Image, f32)>,
}

impl Material {
    /// 0 for paint, stone or skin, 1 for bare metal. The built-in meshes have 0.
    pub fn with_metallic(self, metallic: f32) -> Self {
        Material { metallic: Some(metallic), ..self }
    }

    /// 0 for a mirror, 1 for matte. The built-in meshes have 1.
    pub fn with_roughness(self, roughness: f32) -> Self {
        Material { roughness: Some(roughness), ..self }
    }

    /// The light that the surface gives off; it may exceed 1. It lights nothing else.
    pub fn with_emissive(self, emissive: Color) -> Self {
        Material { emissive: Some(emissive), ..self }
    }

    /// The image that colours the surface, repeating, in place of the mesh's own.
    pub fn with_texture(self, texture: Image) -> Self {
        Material { texture: Some(texture), ..self }
    }

    /// Shows one part of the base colour map in place of all of it, such as a cell of a
    /// [`SpriteSheet`](crate::SpriteSheet). The other maps show the same part of themselves.
    pub fn with_region(self, region: Region) -> Self {
        Material { region: Some(region), ..self }
    }

    /// Multiplies the texture coordinates by `scale` and adds `offset`, to repeat a texture over a
    /// wall or to scroll it. Default: 1 and 0.
    pub fn with_tiling(self, scale: Vec2, offset: Vec2) -> Self {
        Material { tiling: Some((scale, offset)), ..self }
    }

    /// Whether the base colour map's texels run into one another. Turn it off for pixel art.
    pub fn with_smooth(self, smooth: bool) -> Self {
        Material { smooth: Some(smooth), ..self }
    }

    /// Light that was baked elsewhere, in the mesh's second texture coordinates. Times `strength`, it
    /// takes the place of the diffuse light from the sky and from probes.
    pub fn with_lightmap(self, lightmap: Image, strength: f32) -> Self {
        Material { lightmap: Some((lightmap, strength)), ..self }
    }

    /// What the surface's alpha does.
    pub fn with_alpha_mode(self, alpha_mode: AlphaMode) -> Self {
        Material { alpha_mode: Some(alpha_mode), ..self }
    }

    /// Whether the surface shows its own colour whatever the lights.
    pub fn with_unlit(self, unlit: bool) -> Self {
        Material { unlit: Some(unlit), ..self }
    }

    /// Whether the backs of triangles are drawn too.
    pub fn with_double_sided(self, double_sided: bool) -> Self {
        Material { double_sided: Some(double_sided), ..self }
    }

    /// WGSL that changes the surface at each pixel, and may move the vertices. One that is not
    /// loaded, or has an error, draws magenta.
    pub fn with_shader(self, shader: Shader) -> Self {
        Material { shader: Some(shader), ..self }
    }

    /// Up to four vectors for the shader, which reads them as `point.params`. Default: zeros.
    pub fn with_params<const N: usize>(self, params: [Vec4; N]) -> Self {
        Material { params: four_params(params), ..self }
    }

    /// Up to four images for the shader, which reads them as `texture_0` and so on. Default: white.
    pub fn with_shader_textures<const N: usize>(self, images: [Image; N]) -> Self {
        Material { shader_textures: ShaderTextures::new(images), ..self }
    }

    /// Where the surface is drawn. With any test but the default it is sorted among the transparent
    /// surfaces, and hides nothing.
    pub fn with_depth_test(self, depth_test: DepthTest) -> Self {
        Material { depth_test, ..self }
    }

    /// Whether the surface hides what is drawn behind it later. If not, it is sorted among the
    /// transparent surfaces. Default: true.
    pub fn with_depth_write(self, depth_write: bool) -> Self {
        Material { no_depth_write: !depth_write, ..self }
    }

    /// The surface is tested as if it were this many world units nearer to the camera, so that a
    /// poster wins over its wall. Default: 0.
    pub fn with_depth_bias(self, depth_bias: f32) -> Self {
        Material { depth_bias, ..self }
    }

    /// The furthest that the shader moves a vertex, in world units, so that culling allows for
    /// it. Default: 0.
    pub fn with_displacement(self, displacement: f32) -> Self {
        Material { displacement, ..self }
    }

    /// Its shader, if set.
    pub fn shader(&self) -> Option<Shader> {
        self.shader
    }

    /// What the shader is given.
    pub fn params(&self) -> [Vec4; 4] {
        self.params
    }

    /// With the image of `other`, and the way in which that is cut out, where it sets none.
    pub(super) fn or_picture_of(self, other: &Material) -> Material {
        Material {
            texture: self.texture.or(other.texture),
            region: self.region.or(other.region.filter(|_| self.texture.is_none())),
            alpha_mode: self.alpha_mode.or(other.alpha_mode),
            double_sided: self.double_sided.or(other.double_sided),
            ..self
        }
    }

    /// The images that the shader is given.
    pub fn shader_textures(&self) -> [Image; 4] {
        self.shader_textures.0
    }

    /// Where it is drawn, by what is in front of it.
    pub fn depth_test(&self) -> DepthTest {
        self.depth_test
    }

    /// Whether it hides what is drawn behind it later.
    pub fn depth_write(&self) -> bool {
        !self.no_depth_write
    }

    /// How much nearer to the camera it is tested.
    pub fn depth_bias(&self) -> f32 {
        self.depth_bias
    }

    /// The furthest that the shader moves a vertex.
    pub fn displacement(&self) -> f32 {
        self.displacement
    }

    /// How metallic the surface is, if set.
    pub fn metallic(&self) -> Option<f32> {
        self.metallic
    }

    /// How rough the surface is, if set.
    pub fn roughness(&self) -> Option<f32> {
        self.roughness
    }

    /// The light that it gives off, if set.
    pub fn emissive(&self) -> Option<Color> {
        self.emissive
    }

    /// The image that colours it, if set.
    pub fn texture(&self) -> Option<Image> {
        self.texture
    }

    /// The part of its maps that it shows, if set.
    pub fn region(&self) -> Option<Region> {
        self.region
    }

    /// The scale and the offset of its texture coordinates, if set.
    pub fn tiling(&self) -> Option<(Vec2, Vec2)> {
        self.tiling
    }

    /// Whether its texels run into one another, if set.
    pub fn smooth(&self) -> Option<bool> {
        self.smooth
    }

    /// Its lightmap and the strength of that, if set.
    pub fn lightmap(&self) -> Option<(Image, f32)> {
        self.lightmap
    }

    /// What its alpha does, if set.
    pub fn alpha_mode(&self) -> Option<AlphaMode> {
        self.alpha_mode
    }

    /// Whether it ignores the lights, if set.
    pub fn unlit(&self) -> Option<bool> {
        self.unlit
    }

    /// Whether its back is drawn, if set.
    pub fn double_sided(&self) -> Option<bool> {
        self.double_sided
    }
}

/// Whether no number that is set is NaN or infinite.
pub fn is_finite(material: &Material) -> bool {
    material.metallic.is_none_or(f32::is_finite)
        && material.roughness.is_none_or(f32::is_finite)
        && material.emissive.is_none_or(Color::is_finite)
        && material.params.iter().all(|param| param.is_finite())
        && material.displacement.is_finite()
        && material.depth_bias.is_finite()
        && material.lightmap.is_none_or(|(_, strength)| strength.is_finite())
        && material.tiling.is_none_or(|(scale, offset)| scale.is_finite() && offset.is_finite())
        && !matches!(material.alpha_mode, Some(AlphaMode::Mask(cutoff)) if !cutoff.is_finite())
}
