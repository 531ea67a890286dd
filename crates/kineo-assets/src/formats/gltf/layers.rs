//! Reads the values of the material extensions, and lists their maps.

use glam::Vec3;

use super::schema::{Material, TextureUse};
use crate::mesh::Layers;
use crate::texture::Encoding::{self, Linear, Srgb};

/// The field of each of [`Layers::roles`], and what the bytes of its image mean. Alpha is linear in
/// any image, so a map of that alone can share its texture with one of colours.
pub(super) const MAPS: [(&str, Encoding); Layers::ROLES] = [
    ("extensions.KHR_materials_specular.specularTexture", Srgb),
    ("extensions.KHR_materials_specular.specularColorTexture", Srgb),
    ("extensions.KHR_materials_pbrSpecularGlossiness.specularGlossinessTexture", Srgb),
    ("extensions.KHR_materials_clearcoat.clearcoatTexture", Linear),
    ("extensions.KHR_materials_clearcoat.clearcoatRoughnessTexture", Linear),
    ("extensions.KHR_materials_clearcoat.clearcoatNormalTexture", Linear),
    ("extensions.KHR_materials_sheen.sheenColorTexture", Srgb),
    ("extensions.KHR_materials_sheen.sheenRoughnessTexture", Srgb),
    ("extensions.KHR_materials_anisotropy.anisotropyTexture", Linear),
    ("extensions.KHR_materials_iridescence.iridescenceTexture", Linear),
    ("extensions.KHR_materials_iridescence.iridescenceThicknessTexture", Linear),
    ("extensions.KHR_materials_transmission.transmissionTexture", Linear),
    ("extensions.KHR_materials_volume.thicknessTexture", Linear),
];

/// In the order of [`MAPS`]. A map whose factor is 0 changes nothing, and is left out.
pub(super) fn texture_uses(material: &Material) -> [Option<&TextureUse>; Layers::ROLES] {
    let (all, values) = (&material.extensions, values(material));
    let glossy = all.glossy.as_ref().and_then(|it| it.specular_glossiness_texture.as_ref());
    let (coated, has_sheen) = (values.clearcoat > 0.0, values.sheen_color != Vec3::ZERO);
    let (filmed, transmits) = (values.iridescence > 0.0, values.transmission > 0.0);
    [
        (all.specular.specular_texture.as_ref(), true),
        (all.specular.specular_color_texture.as_ref(), true),
        (glossy, true),
        (all.clearcoat.clearcoat_texture.as_ref(), coated),
        (all.clearcoat.clearcoat_roughness_texture.as_ref(), coated),
        (all.clearcoat.clearcoat_normal_texture.as_ref(), coated),
        (all.sheen.sheen_color_texture.as_ref(), has_sheen),
        (all.sheen.sheen_roughness_texture.as_ref(), has_sheen),
        (all.anisotropy.anisotropy_texture.as_ref(), values.anisotropy > 0.0),
        (all.iridescence.iridescence_texture.as_ref(), filmed),
        (all.iridescence.iridescence_thickness_texture.as_ref(), filmed),
        (all.transmission.transmission_texture.as_ref(), transmits),
        (all.volume.thickness_texture.as_ref(), transmits),
    ]
    .map(|(texture, matters)| texture.filter(|_| matters))
}

/// A material's Layers, without their maps.
pub(super) fn values(material: &Material) -> Layers {
    let all = &material.extensions;
    let (coat, film, volume) = (&all.clearcoat, &all.iridescence, &all.volume);
    let within =
        |value: Option<f32>, default: f32, most: f32| value.unwrap_or(default).clamp(0.0, most);
    let fraction = |value| within(value, 0.0, 1.0);
    let color = |value: Option<[f32; 3]>, default: Vec3, most: f32| {
        value.map_or(default, Vec3::from).clamp(Vec3::ZERO, Vec3::splat(most))
    };
    let distance = volume.attenuation_distance.filter(|it| *it > 0.0).unwrap_or(f32::INFINITY);
    let absorbed = |left: f32| (-libm::logf(left.max(1e-6)) / distance).min(1e9);
    let ior = within(all.ior.ior, 1.5, 1e4);
    // Specular-glossiness is a dielectric whose reflectance is all given.
    let glossy = all.glossy.as_ref().map(|it| color(it.specular_factor, Vec3::ONE, 1.0));
    Layers {
        ior: if glossy.is_some() || ior == 0.0 { 0.0 } else { ior.max(1.0) },
        specular: within(all.specular.specular_factor, 1.0, 1.0),
        specular_color: glossy.unwrap_or(color(all.specular.specular_color_factor, Vec3::ONE, 1e4)),
        clearcoat: fraction(coat.clearcoat_factor),
        clearcoat_roughness: fraction(coat.clearcoat_roughness_factor),
        clearcoat_normal_scale: coat
            .clearcoat_normal_texture
            .as_ref()
            .and_then(|it| it.scale)
            .unwrap_or(1.0),
        sheen_color: color(all.sheen.sheen_color_factor, Vec3::ZERO, 1.0),
        sheen_roughness: fraction(all.sheen.sheen_roughness_factor),
        anisotropy: fraction(all.anisotropy.anisotropy_strength),
        anisotropy_rotation: all.anisotropy.anisotropy_rotation.unwrap_or(0.0),
        iridescence: fraction(film.iridescence_factor),
        iridescence_ior: within(film.iridescence_ior, 1.3, 1e4).max(1.0),
        iridescence_thickness: [
            within(film.iridescence_thickness_minimum, 100.0, 1e6),
            within(film.iridescence_thickness_maximum, 400.0, 1e6),
        ],
        transmission: fraction(all.transmission.transmission_factor),
        thickness: within(volume.thickness_factor, 0.0, 1e9),
        absorption: color(volume.attenuation_color, Vec3::ONE, 1.0).map(absorbed),
        maps: Vec::new(),
        roles: [None; Layers::ROLES],
    }
}
