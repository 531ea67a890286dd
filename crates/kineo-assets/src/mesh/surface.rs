//! How a primitive is shaded: its material's values and maps.

use std::sync::Arc;

use glam::{Affine2, Vec3};
use kineo_core::{AlphaMode, Color};

use crate::texture::Texture;

/// A glTF metallic-roughness material.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Surface {
    pub base_color: Color,
    pub metallic: f32,
    pub roughness: f32,
    /// With its strength multiplied in.
    pub emissive: Color,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub alpha_mode: AlphaMode,
    pub double_sided: bool,
    pub unlit: bool,
    /// Base colour, metallic-roughness, normal, occlusion and emissive, in that order.
    pub maps: [Option<Map>; 5],
    /// Its baked light, with the strength of that.
    pub lightmap: Option<(Map, f32)>,
    /// What glTF's extensions add, if anything.
    pub layers: Option<Box<Layers>>,
    /// Where a pose has its [`SurfaceValues`](crate::SurfaceValues), if a clip changes any.
    pub values: Option<u32>,
}

impl Surface {
    /// Whether light passes through it.
    #[inline]
    pub fn transmits(&self) -> bool {
        self.layers.as_ref().is_some_and(|layers| layers.transmission > 0.0)
    }
}

/// The values of glTF's material extensions.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Layers {
    /// 0 stands for infinity, at which `specular_color` is all the reflectance.
    pub ior: f32,
    pub specular: f32,
    pub specular_color: Vec3,
    pub clearcoat: f32,
    pub clearcoat_roughness: f32,
    pub clearcoat_normal_scale: f32,
    pub sheen_color: Vec3,
    pub sheen_roughness: f32,
    pub anisotropy: f32,
    pub anisotropy_rotation: f32,
    pub iridescence: f32,
    pub iridescence_ior: f32,
    /// The least and the greatest, in nanometres.
    pub iridescence_thickness: [f32; 2],
    pub transmission: f32,
    pub thickness: f32,
    /// How much of each channel is absorbed in a unit of distance, as an exponent.
    pub absorption: Vec3,
    /// No two alike, and [`Layers::MOST_MAPS`] at most.
    pub maps: Vec<Map>,
    /// The place among those of the map for: specular, specular colour, glossiness, clearcoat, its
    /// roughness, its normal, sheen colour, its roughness, anisotropy, iridescence, its thickness,
    /// transmission and thickness.
    pub roles: [Option<u8>; Layers::ROLES],
}

impl Layers {
    /// With the five of the Surface and the engine's own, these are what every GPU can bind.
    pub const MOST_MAPS: usize = 4;
    /// How many things they may be maps of.
    pub const ROLES: usize = 13;

    /// Whether it changes anything.
    pub(crate) fn matter(&self) -> bool {
        let factors = [self.clearcoat, self.anisotropy, self.iridescence, self.transmission];
        (self.ior, self.specular, self.specular_color) != (1.5, 1.0, Vec3::ONE)
            || (factors, self.sheen_color) != ([0.0; 4], Vec3::ZERO)
            || !self.maps.is_empty()
    }
}

/// White and matte, as the built-in meshes are.
impl Default for Surface {
    fn default() -> Self {
        Surface {
            base_color: Color::WHITE,
            metallic: 0.0,
            roughness: 1.0,
            emissive: Color::BLACK,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            maps: Default::default(),
            lightmap: None,
            layers: None,
            values: None,
        }
    }
}

/// A texture, and how a [`Surface`] reads it.
#[derive(Clone, Debug)]
pub struct Map {
    /// The texels.
    pub texture: Arc<Texture>,
    /// How they are filtered and repeated.
    pub sampler: Sampler,
    /// Which of a vertex's two sets of coordinates is used.
    pub uv_set: u32,
    /// Applied to those coordinates.
    pub uv_transform: Affine2,
}

impl PartialEq for Map {
    fn eq(&self, other: &Map) -> bool {
        let settings =
            |it: &Map| (Arc::as_ptr(&it.texture), it.sampler, it.uv_set, it.uv_transform);
        settings(self) == settings(other)
    }
}

/// How a texture is read. The default is smooth, with mipmaps, and repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// Along u and v.
    pub wrap: [Wrap; 2],
    /// Where texels are larger than pixels.
    pub magnify: Filter,
    /// Where texels are smaller than pixels.
    pub minify: Filter,
    /// Between mipmap levels.
    pub mipmap: Filter,
    /// Whether only the largest level is read.
    pub no_mipmaps: bool,
}

/// What lies past a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

/// How texels are mixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Filter {
    #[default]
    Linear,
    Nearest,
}
