//! Reads materials, with their textures and samplers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};
use kineo_core::{AlphaMode, Color};
use kineo_platform::jobs;

use super::file::{File, embedded};
use super::layers;
use super::pointers::{Owner, Pointers};
use super::schema::{self, Material, TextureUse, Whole};
use crate::animation::properties;
use crate::fault::{Fault, Result};
use crate::formats::image_file::Picture;
use crate::mesh::{Filter, Layers, Map, Sampler, Surface, Wrap};
use crate::texture::{Encoding, Texture};

/// The field of each of a Surface's maps, and what the bytes of its image mean.
pub(super) const MAPS: [(&str, Encoding); 5] = [
    ("pbrMetallicRoughness.baseColorTexture", Encoding::Srgb),
    ("pbrMetallicRoughness.metallicRoughnessTexture", Encoding::Linear),
    ("normalTexture", Encoding::Linear),
    ("occlusionTexture", Encoding::Linear),
    ("emissiveTexture", Encoding::Srgb),
];

/// In the order of [`MAPS`].
pub(super) fn own_texture_uses(material: &Material) -> [Option<&TextureUse>; 5] {
    let pbr = &material.pbr_metallic_roughness;
    let [color, metal] = match &material.extensions.glossy {
        Some(glossy) => [&glossy.diffuse_texture, &None],
        None => [&pbr.base_color_texture, &pbr.metallic_roughness_texture],
    };
    [
        color,
        metal,
        &material.normal_texture,
        &material.occlusion_texture,
        &material.emissive_texture,
    ]
    .map(Option::as_ref)
}

/// Each map that a material has, with its slot: its place in [`MAPS`], or after those in its Layers'.
/// The last is its lightmap.
fn texture_uses(material: &Material) -> impl Iterator<Item = (usize, &TextureUse)> {
    let all = own_texture_uses(material).into_iter().chain(layers::texture_uses(material));
    let all = all.chain([material.extensions.lightmap.as_ref()]);
    all.enumerate().filter_map(|(slot, texture)| Some((slot, texture?)))
}

fn map_in(slot: usize) -> (&'static str, Encoding) {
    let listed = MAPS.iter().chain(&layers::MAPS).nth(slot);
    *listed.unwrap_or(&("extensions.MOZ_lightmap", Encoding::Srgb))
}

fn uv_set(texture: &TextureUse) -> usize {
    texture.extensions.transform.tex_coord.unwrap_or(texture.tex_coord).0
}

/// What a material needs of its primitives' vertices.
pub(super) struct Mapping {
    /// The two of the file's sets of coordinates that a vertex keeps.
    pub sets: [usize; 2],
    /// Which of those two the tangents follow, if any are needed.
    pub normal_set: Option<usize>,
}

impl Mapping {
    /// For the primitive at `place`.
    pub fn of(file: &File, primitive: &schema::Primitive, place: &str) -> Result<Mapping> {
        let of = |index: Whole, field: &str| {
            let place = format_args!("{place}.{field}");
            index.in_list(&file.document.materials, "materials", place).map(Mapping::new)
        };
        let own = primitive.material.map(|index| of(index, "material")).transpose()?;
        let mut mapping = own.unwrap_or_else(|| Mapping::new(&Material::default()));
        for (at, variant) in primitive.extensions.variants.mappings.iter().enumerate() {
            let field = format!("extensions.KHR_materials_variants.mappings[{at}].material");
            mapping.normal_set = mapping.normal_set.or(of(variant.material, &field)?.normal_set);
        }
        Ok(mapping)
    }

    /// Sets 0 and 1 keep their places, unless another set is needed and they are not.
    fn new(material: &Material) -> Mapping {
        let needed: Vec<usize> = texture_uses(material).map(|(_, it)| uv_set(it)).collect();
        let mut sets = [0, 1];
        for &set in &needed {
            let spare = sets.iter().rposition(|kept| !needed.contains(kept));
            if let Some(spare) = spare.filter(|_| !sets.contains(&set)) {
                sets[spare] = set;
            }
        }
        let slot = |texture| usize::from(sets[1] == uv_set(texture));
        let all = &material.extensions;
        let bumps =
            material.normal_texture.as_ref().or(all.clearcoat.clearcoat_normal_texture.as_ref());
        let is_brushed = all.anisotropy.anisotropy_strength.is_some_and(|it| it > 0.0);
        Mapping { sets, normal_set: bumps.map(slot).or(is_brushed.then_some(0)) }
    }
}

/// The Surface of each material in use, lit or not.
pub(super) struct Surfaces(BTreeMap<(Option<Whole>, bool), Arc<Surface>>);

impl Surfaces {
    /// Materials that are out of range are left to [`Mapping::of`] to report.
    pub fn read(file: &File, used: BTreeSet<Whole>, pointers: &Pointers) -> Result<Surfaces> {
        let materials =
            used.into_iter().filter_map(|at| Some((at, file.document.materials.get(at.0)?)));
        let materials: Vec<_> = materials.collect();
        let mut sources = BTreeMap::new();
        for &(index, material) in &materials {
            for (slot, texture) in texture_uses(material) {
                let place = format!("materials[{index}].{}.index", map_in(slot).0);
                sources.extend(
                    source(file, texture.index, &place)?.map(|source| ((index, slot), source)),
                );
            }
        }
        let images = sources.iter().map(|(&(_, slot), &(image, _))| (image, map_in(slot).1));
        let images = Vec::from_iter(images.collect::<BTreeSet<_>>());
        let decoded = jobs::map(&images, |&(at, encoding)| image(file, at, encoding));
        let decoded = decoded.into_iter().collect::<Result<Vec<_>>>()?;
        let textures: BTreeMap<_, _> = images.into_iter().zip(decoded).collect();

        let mut surfaces =
            BTreeMap::from([((None, false), Arc::new(surface(&Material::default())))]);
        for (index, material) in materials {
            let (mut surface, mut layers) = (surface(material), layers::values(material));
            let sets = Mapping::new(material).sets;
            for (slot, used) in texture_uses(material) {
                let Some(&(image, sampler)) = sources.get(&(index, slot)) else { continue };
                if !sets.contains(&uv_set(used)) {
                    let what =
                        "a material can use two sets of coordinates; the first is used instead";
                    file.mend(format_args!("materials[{index}].{}.texCoord", map_in(slot).0), what);
                }
                let map = textures[&(image, map_in(slot).1)].clone().map(|texture| Map {
                    texture,
                    sampler,
                    uv_set: (sets[1] == uv_set(used)).into(),
                    uv_transform: uv_transform(&used.extensions.transform),
                });
                match (slot.checked_sub(MAPS.len()), map) {
                    (None, map) => surface.maps[slot] = map,
                    (Some(Layers::ROLES), map) => {
                        surface.lightmap = map.zip(Some(used.intensity.unwrap_or(1.0).max(0.0)));
                    }
                    (Some(role), Some(map)) => {
                        layers.roles[role] = place_among(&mut layers.maps, map);
                        if layers.roles[role].is_none() {
                            let what = format_args!(
                                "it is left out, as a material's extensions can have {} textures; pack their maps into the channels of fewer",
                                Layers::MOST_MAPS
                            );
                            file.mend(format_args!("materials[{index}].{}", map_in(slot).0), what);
                        }
                    }
                    (Some(_), None) => {}
                }
            }
            surface.layers = (layers.matter() && !surface.unlit).then(|| Box::new(layers));
            surface.values = pointers.start_of(Owner::Material(index.0));
            surfaces.insert((Some(index), false), Arc::new(surface));
        }
        Ok(Surfaces(surfaces))
    }

    pub fn get(&mut self, material: Option<Whole>, unlit: bool) -> Arc<Surface> {
        let own = self.0[&(material, false)].clone();
        let made_unlit = || Arc::new(Surface { unlit: true, ..Surface::clone(&own) });
        self.0.entry((material, unlit)).or_insert_with(made_unlit).clone()
    }
}

/// Adds a map to those of some Layers, unless it is among them or there is no room.
fn place_among(maps: &mut Vec<Map>, map: Map) -> Option<u8> {
    let at = maps.iter().position(|it| *it == map).unwrap_or(maps.len());
    if at == maps.len() && at < Layers::MOST_MAPS {
        maps.push(map);
    }
    (at < maps.len()).then_some(at as u8)
}

/// A material without its maps and Layers.
pub(super) fn surface(material: &Material) -> Surface {
    let pbr = &material.pbr_metallic_roughness;
    let fraction = |value: Option<f32>| value.unwrap_or(1.0).clamp(0.0, 1.0);
    let (color, metallic, roughness) = match &material.extensions.glossy {
        Some(glossy) => (glossy.diffuse_factor, 0.0, 1.0 - fraction(glossy.glossiness_factor)),
        None => {
            (pbr.base_color_factor, fraction(pbr.metallic_factor), fraction(pbr.roughness_factor))
        }
    };
    let [r, g, b, a] = color.unwrap_or([1.0; 4]).map(|channel| channel.max(0.0));
    let strength = material.extensions.glow.emissive_strength.unwrap_or(1.0);
    let emissive = (Vec3::from(material.emissive_factor) * strength).clamp(Vec3::ZERO, Vec3::MAX);
    Surface {
        base_color: Color::rgba(r, g, b, a.min(1.0)),
        metallic,
        roughness,
        emissive: Color::rgb(emissive.x, emissive.y, emissive.z),
        normal_scale: material.normal_texture.as_ref().and_then(|it| it.scale).unwrap_or(1.0),
        occlusion_strength: fraction(
            material.occlusion_texture.as_ref().and_then(|it| it.strength),
        ),
        alpha_mode: match material.alpha_mode {
            None | Some(schema::AlphaMode::Opaque) => AlphaMode::Opaque,
            Some(schema::AlphaMode::Mask) => AlphaMode::Mask(material.alpha_cutoff.unwrap_or(0.5)),
            Some(schema::AlphaMode::Blend) => AlphaMode::Blend,
        },
        double_sided: material.double_sided,
        unlit: material.extensions.unlit.is_some(),
        ..Surface::default()
    }
}

fn uv_transform(transform: &schema::TextureTransform) -> Affine2 {
    let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
    properties::uv_transform(transform.offset.into(), transform.rotation, scale)
}

/// The image and the sampler of the texture whose index is written at `place`, if it has an image.
fn source(file: &File, index: Whole, place: &str) -> Result<Option<(usize, Sampler)>> {
    let document = file.document;
    let texture = index.in_list(&document.textures, "textures", place)?;
    let Some(image) = texture.image() else {
        file.mend(format_args!("textures[{index}]"), "it has no source, and is left out");
        return Ok(None);
    };
    image.in_list(&document.images, "images", format_args!("textures[{index}].source"))?;
    let place = format_args!("textures[{index}].sampler");
    let declared = texture.sampler.map(|it| it.in_list(&document.samplers, "samplers", place));
    Ok(Some((image.0, declared.transpose()?.map(sampler).unwrap_or_default())))
}

fn sampler(sampler: &schema::Sampler) -> Sampler {
    const NEAREST: usize = 9728;
    const LINEAR: usize = 9729;
    const NEAREST_MIPMAP_NEAREST: usize = 9984;
    const LINEAR_MIPMAP_NEAREST: usize = 9985;
    const NEAREST_MIPMAP_LINEAR: usize = 9986;
    const CLAMP_TO_EDGE: usize = 33071;
    const MIRRORED_REPEAT: usize = 33648;

    let nearest_if = |code: Whole, codes: &[usize]| {
        if codes.contains(&code.0) { Filter::Nearest } else { Filter::Linear }
    };
    let least = sampler.min_filter;
    Sampler {
        wrap: [sampler.wrap_s, sampler.wrap_t].map(|code| match code.0 {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        }),
        magnify: nearest_if(sampler.mag_filter, &[NEAREST]),
        minify: nearest_if(least, &[NEAREST, NEAREST_MIPMAP_NEAREST, NEAREST_MIPMAP_LINEAR]),
        mipmap: nearest_if(least, &[NEAREST_MIPMAP_NEAREST, LINEAR_MIPMAP_NEAREST]),
        no_mipmaps: matches!(least.0, NEAREST | LINEAR),
    }
}

/// Decodes an image. If it is missing or broken the placeholder stands in for colours, and nothing
/// for data, where a checker would only bend the light.
fn image(file: &File, index: usize, encoding: Encoding) -> Result<Option<Arc<Texture>>> {
    let decode = |bytes: &[u8]| {
        let picture = Picture::open(bytes)?;
        file.spend(picture.unpacked_bytes() as usize, 1)?;
        Ok(Arc::new(picture.decode(&format!("{}#images[{index}]", file.path), encoding)?))
    };
    let image = &file.document.images[index];
    let decoded = match (image.buffer_view, &image.uri) {
        (Some(view), _) => decode(file.view(view, format_args!("images[{index}].bufferView"))?),
        (None, Some(uri)) => match embedded(uri) {
            Some(bytes) => bytes.and_then(|bytes| decode(&bytes)),
            None => file.follow(uri, |path| file.decoder.texture(path, encoding)),
        },
        (None, None) => Err(Fault::malformed("it has no uri and no bufferView")),
    };
    Ok(decoded.map(Some).unwrap_or_else(|fault| {
        file.lose(index, fault);
        (encoding == Encoding::Srgb).then(|| file.decoder.fallback_image().clone())
    }))
}
