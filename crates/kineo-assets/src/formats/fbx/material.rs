//! Reads materials and their textures: the classic kinds, and those of Maya and 3ds Max.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, Vec2};

use super::document::{Document, Object};
use super::record::{Record, Value};
use crate::fault::Result;
use crate::formats::model::import::Import;
use crate::formats::model::material::{self, Material, Slot};
use crate::formats::text::base64;
use crate::mesh::{Map, Surface};

/// The Surfaces that have been made, by their ids and the names of the meshes' second UV sets.
#[derive(Default)]
pub struct Materials {
    made: BTreeMap<(Option<i64>, Option<String>), Arc<Surface>>,
    /// The videos that hold their files, by name. Of several with one file, only the first holds it.
    holders: Option<BTreeMap<String, i64>>,
}

/// A property's name is matched without its maker's prefix, such as `Maya|`.
fn slot(property: &str, is_from_blender: bool) -> Option<Slot> {
    Some(match property.rsplit('|').next()? {
        "DiffuseColor" | "baseColor" | "TEX_color_map" | "base_color_map" => Slot::Color,
        "TransparentColor" | "TransparencyFactor" | "opacity" | "cutout_map" | "opacity_map" => {
            Slot::Opacity
        }
        "NormalMap" | "Bump" | "normalCamera" | "TEX_normal_map" | "bump_map" | "norm_map" => {
            Slot::Normal
        }
        "EmissiveColor" | "emissionColor" | "TEX_emissive_map" | "emit_color_map" => Slot::Emissive,
        "specularRoughness" | "TEX_roughness_map" | "roughness_map" => Slot::Roughness,
        "metalness" | "TEX_metallic_map" | "metalness_map" => Slot::Metallic,
        "TEX_ao_map" | "ao_map" => Slot::Occlusion,
        "ShininessExponent" if is_from_blender => Slot::Roughness,
        "ReflectionFactor" if is_from_blender => Slot::Metallic,
        _ => return None,
    })
}

fn values(it: Object, is_from_blender: bool) -> Material {
    let number = |names: &[&str]| names.iter().find_map(|name| it.number(name)).map(|it| it as f32);
    let color = |names: &[&str]| names.iter().find_map(|name| it.vector(name)).map(DVec3::as_vec3);
    let scaled =
        |name: &str, factor: &str| Some(color(&[name])? * number(&[factor]).unwrap_or(1.0));
    let clear = color(&["TransparentColor"]).map_or(0.0, |it| it.element_sum() / 3.0);
    let usual = Material::default();
    Material {
        color: color(&["Maya|baseColor", "Maya|base_color", "3dsMax|Parameters|base_color"])
            .or(scaled("DiffuseColor", "DiffuseFactor"))
            .unwrap_or(usual.color),
        opacity: number(&["Opacity"])
            .unwrap_or(1.0 - clear * number(&["TransparencyFactor"]).unwrap_or(0.0)),
        emissive: scaled("EmissiveColor", "EmissiveFactor").unwrap_or_default(),
        roughness: number(&[
            "Maya|specularRoughness",
            "Maya|roughness",
            "3dsMax|Parameters|roughness",
        ])
        // As Blender writes it.
        .or(number(&["Shininess", "ShininessExponent"]).map(|it| 1.0 - it.max(0.0).sqrt() / 10.0))
        .unwrap_or(usual.roughness),
        metallic: number(&["Maya|metalness", "Maya|metallic", "3dsMax|Parameters|metalness"])
            .or(number(&["ReflectionFactor"]).filter(|_| is_from_blender))
            .unwrap_or(usual.metallic),
        ..usual
    }
}

fn file_of(record: &Record) -> &str {
    let names = ["RelativeFilename", "FileName", "Filename"].map(|name| record.word(name));
    names.into_iter().find(|name| !name.is_empty()).unwrap_or_default()
}

/// The file that a video holds. The text form has it in base64, in pieces.
fn content(video: &Record) -> Option<Cow<'_, [u8]>> {
    let content = video.child("Content")?;
    let bytes: Cow<[u8]> = match content.values.first()? {
        Value::Bytes(bytes) => bytes.into(),
        _ => (0..content.values.len())
            .flat_map(|at| base64(content.text(at).as_bytes()).unwrap_or_default())
            .collect(),
    };
    (!bytes.is_empty()).then_some(bytes)
}

impl Materials {
    pub fn surface<'a>(
        &mut self,
        document: &'a Document<'a>,
        import: &mut Import,
        object: Option<Object<'a>>,
        second_uv_set: Option<&str>,
    ) -> Result<Arc<Surface>> {
        let key = (object.map(|it| it.id), second_uv_set.map(String::from));
        if let Some(made) = self.made.get(&key) {
            return Ok(made.clone());
        }
        let mut material =
            object.map_or_else(Material::default, |it| values(it, document.is_from_blender));
        let layered = object.iter().flat_map(|it| it.inputs("LayeredTexture"));
        let layered = layered
            .filter_map(|(layers, property)| Some((layers.children("Texture").next()?, property)));
        for (texture, property) in layered.chain(object.iter().flat_map(|it| it.inputs("Texture")))
        {
            let Some(slot) = slot(property, document.is_from_blender) else { continue };
            if material.maps[slot as usize].is_none() && !file_of(texture.record).is_empty() {
                let map = self.map(document, import, texture, slot);
                let uv_set = (second_uv_set == Some(texture.text("UVSet"))).into();
                material.maps[slot as usize] = map.map(|map| Map { uv_set, ..map });
            }
        }
        let surface =
            material.into_surface(import, &object.map(Object::place).unwrap_or_default())?;
        Ok(self.made.entry(key).or_insert(Arc::new(surface)).clone())
    }

    fn map<'a>(
        &mut self,
        document: &'a Document<'a>,
        import: &mut Import,
        texture: Object<'a>,
        slot: Slot,
    ) -> Option<Map> {
        let holders = self.holders.get_or_insert_with(|| {
            let videos = document.all("Video").filter(|video| content(video.record).is_some());
            videos.map(|video| (file_of(video.record).into(), video.id)).collect()
        });
        let file = file_of(texture.record);
        let mut names = texture.children("Video").map(|video| file_of(video.record)).chain([file]);
        let holder = names.find_map(|name| document.object(*holders.get(name)?));
        let image = import.image(import.path, file, || content(holder?.record), slot.encoding())?;
        let pair = |name: &str, usual: f32| {
            texture.vector(name).map_or(Vec2::splat(usual), |it| it.as_vec3().truncate())
        };
        let is_clamped = ["WrapModeU", "WrapModeV"].map(|name| texture.number(name) == Some(1.0));
        Some(material::map(image, pair("Scaling", 1.0), pair("Translation", 0.0), is_clamped))
    }
}
