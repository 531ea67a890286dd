//! Which extensions are read, and what is said of the others.

use std::collections::BTreeMap;

use serde_json::Value;

use super::file::File;
use super::schema::Document;
use crate::fault::{Fault, Result};

const READ: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MOZ_lightmap",
];

/// These only say who made the model, and under what licence.
const METADATA: [&str; 2] = ["KHR_xmp", "KHR_xmp_json_ld"];

/// These give a texture another image, beside which it may have one that is read.
const IMAGE_FORMATS: [&str; 2] = ["EXT_texture_avif", "MSFT_texture_dds"];

pub(super) fn check_required(document: &Document) -> Result<()> {
    let required = document.extensions_required.iter().map(String::as_str);
    let unread: Vec<&str> = required.filter(|name| !READ.contains(name)).collect();
    let Some(first) = unread.first() else { return Ok(()) };
    let (names, (_, advice)) = (unread.join(" or "), loss(first));
    Err(Fault::unsupported(format!("extensionsRequired: kineo cannot read {names}; {advice}")))
}

/// Notes each optional extension without which the model may look or move otherwise.
pub(super) fn warn_of_unread(file: &File) {
    let document = file.document;
    // Whether each changes anything. One that is used where nothing here looks is taken to.
    let mut matters: BTreeMap<&str, bool> = BTreeMap::new();
    let materials = document.materials.iter().flat_map(|it| &it.extensions.others);
    for (name, value) in materials.chain(document.nodes.iter().flat_map(|it| &it.extensions.others))
    {
        *matters.entry(name).or_default() |= !is_neutral(name, value);
    }
    let lacks_image = document.textures.iter().any(|it| it.image().is_none());
    for name in document.extensions_used.iter().map(String::as_str) {
        matters.entry(name).or_insert(lacks_image || !IMAGE_FORMATS.contains(&name));
    }
    for (name, matters) in matters {
        if matters && !READ.contains(&name) && !METADATA.contains(&name) {
            let (loss, advice) = loss(name);
            let what = format_args!("kineo does not read {}, so {loss}", name.escape_debug());
            file.mend("extensionsUsed", format_args!("{what}; {advice}"));
        }
    }
}

/// Whether these values of an extension give the same picture as no extension does.
fn is_neutral(name: &str, values: &Value) -> bool {
    let factor = match name {
        "KHR_materials_diffuse_transmission" => "diffuseTransmissionFactor",
        "KHR_materials_dispersion" => "dispersion",
        _ => return false,
    };
    values[factor].as_f64().is_none_or(|factor| factor == 0.0)
}

/// What a model loses with an extension, and what its maker can do about that.
fn loss(name: &str) -> (&'static str, &'static str) {
    match name {
        _ if IMAGE_FORMATS.contains(&name) => {
            ("its textures are left out", "export its images as PNG, JPEG, WebP or KTX2")
        }
        _ if name.starts_with("KHR_materials_") => (
            "its materials are drawn without that effect",
            "export the model without it, and bake the look into its textures",
        ),
        _ => ("the model may not look as it was made", "export the model without it"),
    }
}
