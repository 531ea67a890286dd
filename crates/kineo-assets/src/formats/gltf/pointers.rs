//! Reads what animation pointers point at, and gives each such property a place among the weights.

use std::collections::BTreeMap;

use super::file::File;
use super::material::{self, MAPS};
use super::schema::{Document, Whole};
use crate::SurfaceValues as Values;
use crate::fault::Result;

/// What a channel changes.
pub(super) enum Aim<'a> {
    /// What a channel without a pointer could: this node's path.
    Node(Whole, &'a str),
    /// This many of the model's weights, from `first` on.
    Properties { first: u32, count: usize },
}

/// What has properties, by its place in the file's list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Owner {
    Material(usize),
    Light(usize),
    Node(usize),
}

#[derive(Default)]
pub(super) struct Pointers {
    /// The properties at rest.
    pub values: Vec<f32>,
    /// Where those of each owner start.
    starts: BTreeMap<Owner, u32>,
}

impl Pointers {
    pub fn of(file: &File) -> Result<Pointers> {
        let mut pointers = Pointers::default();
        for channel in file.document.animations.iter().flat_map(|it| &it.channels) {
            let Some((owner, ..)) = property(&channel.target.extensions.pointer.pointer) else {
                continue;
            };
            let is_new = !pointers.starts.contains_key(&owner);
            if let Some(values) = is_new.then(|| at_rest(file.document, owner)).flatten() {
                file.spend(values.len(), size_of::<f32>())?;
                pointers.starts.insert(owner, pointers.values.len() as u32);
                pointers.values.extend(values);
            }
        }
        Ok(pointers)
    }

    /// Where an owner's properties start, if a clip changes any.
    pub fn start_of(&self, owner: Owner) -> Option<u32> {
        self.starts.get(&owner).copied()
    }

    /// `None` if it is nothing that can be animated.
    pub fn aim<'a>(&self, pointer: &'a str) -> Option<Aim<'a>> {
        if let Some((node, path @ ("translation" | "rotation" | "scale" | "weights"))) =
            item(pointer, "/nodes/")
        {
            return Some(Aim::Node(Whole(node), path));
        }
        let (owner, offset, count) = property(pointer)?;
        Some(Aim::Properties { first: self.start_of(owner)? + offset as u32, count })
    }
}

/// The index that follows `list` in a pointer, and the rest.
fn item<'a>(pointer: &'a str, list: &str) -> Option<(usize, &'a str)> {
    let (index, rest) = pointer.strip_prefix(list)?.split_once('/')?;
    Some((index.parse().ok()?, rest))
}

/// Whose property a pointer names, where it is among that owner's, and how many numbers it has.
fn property(pointer: &str) -> Option<(Owner, usize, usize)> {
    if let Some((node, "extensions/KHR_node_visibility/visible")) = item(pointer, "/nodes/") {
        return Some((Owner::Node(node), 0, 1));
    }
    match item(pointer, "/extensions/KHR_lights_punctual/lights/") {
        Some((light, "color")) => return Some((Owner::Light(light), 0, 3)),
        Some((light, "intensity")) => return Some((Owner::Light(light), 3, 1)),
        _ => {}
    }
    let (material, field) = item(pointer, "/materials/")?;
    let (offset, count) = match field {
        "pbrMetallicRoughness/baseColorFactor" => (Values::BASE_COLOR, 4),
        "pbrMetallicRoughness/metallicFactor" => (Values::METALLIC, 1),
        "pbrMetallicRoughness/roughnessFactor" => (Values::ROUGHNESS, 1),
        "emissiveFactor" => (Values::EMISSIVE, 3),
        "extensions/KHR_materials_emissive_strength/emissiveStrength" => {
            (Values::EMISSIVE_STRENGTH, 1)
        }
        "alphaCutoff" => (Values::CUTOFF, 1),
        _ => {
            let (map, part) = field.split_once("/extensions/KHR_texture_transform/")?;
            let map = MAPS.iter().position(|(name, _)| name.split('.').eq(map.split('/')))?;
            let parts = [("offset", 0, 2), ("rotation", 2, 1), ("scale", 3, 2)];
            let (_, offset, count) = parts.into_iter().find(|(name, ..)| *name == part)?;
            (Values::MAPS + 5 * map + offset, count)
        }
    };
    Some((Owner::Material(material), offset, count))
}

fn at_rest(document: &Document, owner: Owner) -> Option<Vec<f32>> {
    Some(match owner {
        Owner::Node(at) => {
            let is_shown = document.nodes.get(at)?.extensions.visibility.visible != Some(false);
            vec![f32::from(is_shown)]
        }
        Owner::Light(at) => {
            let light = document.extensions.punctual.lights.get(at)?;
            let intensity = (light.intensity.unwrap_or(1.0) as f32).min(f32::MAX);
            [&light.color.unwrap_or([1.0; 3])[..], &[intensity]].concat()
        }
        Owner::Material(at) => {
            let declared = document.materials.get(at)?;
            let surface = material::surface(declared);
            let mut values = Vec::from(surface.base_color.to_array());
            values.extend(declared.emissive_factor);
            values.push(declared.extensions.glow.emissive_strength.unwrap_or(1.0));
            values.extend([
                surface.metallic,
                surface.roughness,
                declared.alpha_cutoff.unwrap_or(0.5),
            ]);
            for map in material::own_texture_uses(declared) {
                let transform = map.map(|it| &it.extensions.transform);
                values.extend(transform.map_or([0.0; 2], |it| it.offset));
                values.push(transform.map_or(0.0, |it| it.rotation));
                values.extend(transform.and_then(|it| it.scale).unwrap_or([1.0; 2]));
            }
            values
        }
    })
}
