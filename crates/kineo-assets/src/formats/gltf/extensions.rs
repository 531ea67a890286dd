//! Which extensions are read, and what is said of the others.

use std::collections::BTreeMap;

use serde_json::Value;

use super::file::File;
use super::schema::Document;
use crate::fault::{Fault, Result};

const READ: [&str; 10] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
];

/// These only say who made the model, and under what licence.
const METADATA: [&str; 2] = ["KHR_xmp", "KHR_xmp_json_ld"];

/// These give a texture another image, beside which it may have one that is read.
const IMAGE_FORMATS: [&str; 3] = ["EXT_texture_avif", "KHR_texture_basisu", "MSFT_texture_dds"];

const POINTER: &str = "KHR_animation_pointer";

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
    let mut channels = document.animations.iter().flat_map(|animation| &animation.channels);
    if channels.any(|channel| channel.target.path == "pointer") {
        matters.insert(POINTER, true);
    }
    let lacks_image =
        document.textures.iter().any(|it| it.source.or(it.extensions.webp.source).is_none());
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
    let is = |field: &str, default: f64| match &values[field] {
        Value::Null => true,
        Value::Array(channels) => channels.iter().all(|it| it.as_f64() == Some(default)),
        value => value.as_f64() == Some(default),
    };
    match name {
        "KHR_materials_anisotropy" => is("anisotropyStrength", 0.0),
        "KHR_materials_clearcoat" => is("clearcoatFactor", 0.0),
        "KHR_materials_diffuse_transmission" => is("diffuseTransmissionFactor", 0.0),
        "KHR_materials_dispersion" => is("dispersion", 0.0),
        "KHR_materials_ior" => is("ior", 1.5),
        "KHR_materials_iridescence" => is("iridescenceFactor", 0.0),
        "KHR_materials_sheen" => is("sheenColorFactor", 0.0),
        "KHR_materials_specular" => {
            ["specularFactor", "specularColorFactor"].iter().all(|it| is(it, 1.0))
                && ["specularTexture", "specularColorTexture"].iter().all(|it| values[it].is_null())
        }
        "KHR_materials_transmission" => is("transmissionFactor", 0.0),
        "KHR_materials_volume" => is("thicknessFactor", 0.0),
        "KHR_node_visibility" => values["visible"] != false,
        _ => false,
    }
}

/// What a model loses with an extension, and what its maker can do about that.
fn loss(name: &str) -> (&'static str, &'static str) {
    match name {
        "KHR_materials_transmission" | "KHR_materials_volume" => {
            ("glass is drawn opaque", "export it with alpha blending for glass instead")
        }
        "KHR_materials_pbrSpecularGlossiness" => (
            "its materials lose their colours and textures",
            "export its materials as metallic-roughness, or convert it with `gltf-transform metalrough`",
        ),
        "KHR_materials_variants" => {
            ("only the default materials are drawn", "export each variant as a model of its own")
        }
        "KHR_node_visibility" => (
            "hidden nodes are drawn",
            "export it without its hidden nodes, or show them and use Draw::with_hidden",
        ),
        POINTER => (
            "the channels that use it do not play",
            "export it without animation pointers, and animate those values in the game",
        ),
        _ if IMAGE_FORMATS.contains(&name) => {
            ("its textures are left out", "export its images as PNG, JPEG or WebP")
        }
        _ if name.starts_with("KHR_materials_") => (
            "its materials are drawn as plain metallic-roughness",
            "export the model without it, and bake the look into its textures",
        ),
        _ => ("the model may not look as it was made", "export the model without it"),
    }
}
