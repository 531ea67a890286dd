//! Builds a glTF file and packs it as a GLB.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Mat4, Quat, Vec3};
use kineo_core::{Bounds, Color};
use serde_json::{Value, json};

use crate::shape::{Corner, Shape};

const SIGNED_BYTES: u32 = 5120;
const BYTES: u32 = 5121;
const SHORTS: u32 = 5123;
const FLOATS: u32 = 5126;

/// A surface. Its colour is that of the Shape, times that of its maps.
#[derive(Default)]
pub struct Material {
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: Option<Color>,
    pub maps: Option<Maps>,
    pub unlit: bool,
    /// More of glTF's material extensions, by name.
    pub extensions: Option<Value>,
}

impl Material {
    pub const MATTE: Material = Material::new(0.0, 0.85);
    pub const UNLIT: Material = {
        let mut it = Material::new(0.0, 1.0);
        it.unlit = true;
        it
    };

    pub const fn new(metallic: f32, roughness: f32) -> Material {
        Material { metallic, roughness, emissive: None, maps: None, unlit: false, extensions: None }
    }
}

/// PNG files.
pub struct Maps {
    pub color: Vec<u8>,
    pub normal: Vec<u8>,
    /// Occlusion in red, roughness in green and metal in blue.
    pub finish: Vec<u8>,
}

/// What a node is made from. Meshes, skins and parents are the numbers that [`Gltf`] gave them.
#[derive(Default)]
pub struct Node {
    pub parent: Option<usize>,
    pub pos: Vec3,
    pub rot: Quat,
    pub scale: Option<Vec3>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    /// A point light's colour, intensity and range.
    pub light: Option<(Color, f32, f32)>,
    pub extras: Option<Value>,
    /// The mesh is drawn with each of these places, turns and scales, if there are any.
    pub instances: Vec<(Vec3, Quat, f32)>,
}

/// One node's keys in a clip, evenly spread over it.
pub enum Keys {
    Pos(Vec<Vec3>),
    Rot(Vec<Quat>),
}

#[derive(Default)]
pub struct Gltf {
    /// The document's arrays, by name.
    lists: BTreeMap<&'static str, Vec<Value>>,
    roots: Vec<usize>,
    lights: Vec<Value>,
    binary: Vec<u8>,
    compact: bool,
}

impl Gltf {
    /// A file whose normals and colours are bytes, which makes it a third smaller.
    pub fn compact() -> Gltf {
        Gltf { compact: true, ..Gltf::default() }
    }

    /// A file of one mesh, in a node of this name.
    pub fn lone(name: &str, parts: &[(Shape, Material)]) -> Vec<u8> {
        let mut gltf = Gltf::default();
        let mesh = Some(gltf.mesh(parts));
        gltf.node(name, Node { mesh, ..Node::default() });
        gltf.glb()
    }

    /// Adds a mesh, which is skinned if any of its corners is bound to a joint but the first.
    pub fn mesh(&mut self, parts: &[(Shape, Material)]) -> usize {
        let mut corners = parts.iter().flat_map(|(shape, _)| shape.triangles.as_flattened());
        let skinned = corners.any(|corner| corner.joints.0 != [0; 2]);
        let primitives: Vec<Value> = parts
            .iter()
            .map(|(shape, material)| self.primitive(shape, material, skinned))
            .collect();
        self.push("meshes", json!({"primitives": primitives}))
    }

    pub fn node(&mut self, name: &str, node: Node) -> usize {
        let mut value = json!({
            "name": name,
            "translation": node.pos,
            "rotation": node.rot,
            "scale": node.scale,
            "mesh": node.mesh,
            "skin": node.skin,
            "extras": node.extras,
        });
        if let Some((Color { r, g, b, .. }, intensity, range)) = node.light {
            value["extensions"] = json!({"KHR_lights_punctual": {"light": self.lights.len()}});
            self.lights.push(json!({
                "type": "point", "color": [r, g, b], "intensity": intensity, "range": range,
            }));
        }
        if !node.instances.is_empty() {
            let all = || node.instances.iter();
            value["extensions"]["EXT_mesh_gpu_instancing"] = json!({"attributes": {
                "TRANSLATION": self.floats("VEC3", all().map(|it| it.0.to_array())),
                "ROTATION": self.floats("VEC4", all().map(|it| it.1.to_array())),
                "SCALE": self.floats("VEC3", all().map(|it| [it.2; 3])),
            }});
        }
        let index = self.push("nodes", value);
        match node.parent {
            None => self.roots.push(index),
            Some(parent) => match &mut self.lists.entry("nodes").or_default()[parent]["children"] {
                Value::Array(children) => children.push(index.into()),
                none => *none = json!([index]),
            },
        }
        index
    }

    /// Adds a skin of nodes that are not turned at rest, each with its place in the model.
    pub fn skin(&mut self, joints: &[(usize, Vec3)]) -> usize {
        let binds = joints.iter().map(|(_, pos)| Mat4::from_translation(-*pos).to_cols_array());
        let binds = self.floats("MAT4", binds);
        let nodes: Vec<usize> = joints.iter().map(|(node, _)| *node).collect();
        self.push("skins", json!({"joints": nodes, "inverseBindMatrices": binds}))
    }

    /// Adds a clip that moves these nodes.
    pub fn clip(&mut self, name: &str, duration: f32, tracks: &[(usize, Keys)]) {
        let (mut samplers, mut channels, mut times) = (Vec::new(), Vec::new(), BTreeMap::new());
        for (node, keys) in tracks {
            let (path, count, output) = match keys {
                Keys::Pos(it) => {
                    ("translation", it.len(), self.floats("VEC3", it.iter().map(Vec3::to_array)))
                }
                Keys::Rot(it) => {
                    ("rotation", it.len(), self.floats("VEC4", it.iter().map(|it| it.to_array())))
                }
            };
            let input = *times.entry(count).or_insert_with(|| {
                let time = |key: usize| [duration * (key as f32 / (count - 1) as f32)];
                let input = self.floats("SCALAR", (0..count).map(time));
                self.set_range(input, json!([0.0]), json!([duration]))
            });
            channels
                .push(json!({"sampler": samplers.len(), "target": {"node": node, "path": path}}));
            samplers.push(json!({"input": input, "output": output}));
        }
        self.push("animations", json!({"name": name, "samplers": samplers, "channels": channels}));
    }

    pub fn glb(mut self) -> Vec<u8> {
        self.push("buffers", json!({"byteLength": self.binary.len()}));
        self.push("scenes", json!({"nodes": self.roots}));
        let mut document = json!(self.lists);
        document["asset"] = json!({"version": "2.0", "generator": "kineo-art"});
        document["scene"] = 0.into();
        if !self.lights.is_empty() {
            document["extensions"] = json!({"KHR_lights_punctual": {"lights": self.lights}});
        }
        let extensions =
            self.lists.values().flatten().filter_map(|it| it["extensions"].as_object());
        let required = self.compact.then_some(["KHR_mesh_quantization"]);
        let named = extensions.flat_map(|it| it.keys()).map(String::as_str);
        let used: BTreeSet<&str> = named.chain(required.into_iter().flatten()).collect();
        document["extensionsRequired"] = json!(required);
        document["extensionsUsed"] = json!(Some(used).filter(|used| !used.is_empty()));
        drop_nulls(&mut document);

        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let (whole, binary) = (word(28 + text.len() + self.binary.len()), &self.binary);
        let header = [*b"glTF", word(2), whole, word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(binary.len()), b"BIN\0", binary].concat()
    }

    fn primitive(&mut self, shape: &Shape, material: &Material, skinned: bool) -> Value {
        let textured = material.maps.is_some();
        let (corners, indices) = weld(shape, textured);
        let bounds = Bounds::around(corners.iter().map(|it| it.pos)).unwrap_or_default();
        let positions = self.floats("VEC3", corners.iter().map(|it| it.pos.to_array()));
        let mut attributes = json!({
            "POSITION": self.set_range(positions, json!(bounds.min), json!(bounds.max)),
            "NORMAL": self.normals(&corners),
        });
        if textured {
            let uvs = self.floats("VEC2", corners.iter().map(|it| it.uv.to_array()));
            attributes["TEXCOORD_0"] = uvs.into();
        }
        let is_painted = !textured || corners.iter().any(|it| it.color != Color::WHITE);
        if is_painted && self.compact {
            let byte = |value: f32| (value * 255.0).round() as u8;
            let colors = corners.iter().map(|it| it.color.to_array().map(byte));
            attributes["COLOR_0"] = self.accessor("VEC4", BYTES, true, colors).into();
        } else if is_painted {
            let short = |value: f32| ((value * 65535.0).round() as u16).to_le_bytes();
            let colors = corners.iter().map(|it| it.color.to_array().map(short).concat());
            attributes["COLOR_0"] = self.accessor("VEC4", SHORTS, true, colors).into();
        }
        if skinned {
            let (joints, weights): (Vec<_>, Vec<_>) = corners.iter().map(influence).unzip();
            attributes["JOINTS_0"] = self.accessor("VEC4", BYTES, false, joints).into();
            attributes["WEIGHTS_0"] = self.accessor("VEC4", BYTES, true, weights).into();
        }
        let indices =
            self.accessor("SCALAR", SHORTS, false, indices.iter().map(|it| it.to_le_bytes()));
        json!({"attributes": attributes, "indices": indices, "material": self.material(material)})
    }

    fn normals(&mut self, corners: &[Corner]) -> usize {
        if !self.compact {
            return self.floats("VEC3", corners.iter().map(|it| it.normal.to_array()));
        }
        // Each is padded, as glTF wants vertices to start at multiples of four bytes.
        let bytes = |it: &Corner| {
            (it.normal * 127.0).round().extend(0.0).to_array().map(|it| it as i8 as u8)
        };
        let accessor = self.accessor("VEC3", SIGNED_BYTES, true, corners.iter().map(bytes));
        let views = self.lists.entry("bufferViews").or_default();
        views.last_mut().expect("the accessor has a view")["byteStride"] = 4.into();
        accessor
    }

    fn material(&mut self, material: &Material) -> usize {
        let mut value = json!({"pbrMetallicRoughness": {
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        }});
        if let Some(Color { r, g, b, .. }) = material.emissive {
            let strength = r.max(g).max(b).max(1.0);
            value["emissiveFactor"] = json!([r / strength, g / strength, b / strength]);
            value["extensions"] =
                json!({"KHR_materials_emissive_strength": {"emissiveStrength": strength}});
        }
        if material.unlit {
            value["extensions"]["KHR_materials_unlit"] = json!({});
        }
        for (name, values) in material.extensions.iter().flat_map(Value::as_object).flatten() {
            value["extensions"][name] = values.clone();
        }
        if let Some(maps) = &material.maps {
            value["normalTexture"] = self.texture(&maps.normal);
            value["occlusionTexture"] = self.texture(&maps.finish);
            value["pbrMetallicRoughness"]["baseColorTexture"] = self.texture(&maps.color);
            value["pbrMetallicRoughness"]["metallicRoughnessTexture"] =
                value["occlusionTexture"].clone();
        }
        let known =
            self.lists.get("materials").and_then(|all| all.iter().position(|it| *it == value));
        known.unwrap_or_else(|| self.push("materials", value))
    }

    fn texture(&mut self, png: &[u8]) -> Value {
        let view = self.view(png);
        let image = self.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
        json!({"index": self.push("textures", json!({"source": image}))})
    }

    fn floats<const N: usize>(
        &mut self,
        kind: &str,
        items: impl Iterator<Item = [f32; N]>,
    ) -> usize {
        self.accessor(kind, FLOATS, false, items.map(|it| it.map(f32::to_le_bytes).concat()))
    }

    fn accessor(
        &mut self,
        kind: &str,
        component: u32,
        normalized: bool,
        items: impl IntoIterator<Item = impl Into<Vec<u8>>>,
    ) -> usize {
        let items: Vec<Vec<u8>> = items.into_iter().map(Into::into).collect();
        let accessor = json!({
            "bufferView": self.view(&items.concat()),
            "type": kind,
            "componentType": component,
            "normalized": normalized.then_some(true),
            "count": items.len(),
        });
        self.push("accessors", accessor)
    }

    fn set_range(&mut self, accessor: usize, min: Value, max: Value) -> usize {
        let value = &mut self.lists.entry("accessors").or_default()[accessor];
        (value["min"], value["max"]) = (min, max);
        accessor
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn push(&mut self, list: &'static str, value: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(value);
        list.len() - 1
    }
}

/// The different corners, and three indices for each triangle.
fn weld(shape: &Shape, textured: bool) -> (Vec<Corner>, Vec<u16>) {
    let (mut corners, mut known) = (Vec::new(), BTreeMap::new());
    let indices = shape.triangles.as_flattened().iter().map(|corner| {
        let (place, uv) = ([corner.pos, corner.normal].map(Vec3::into), corner.uv.to_array());
        let uv = if textured { &uv[..] } else { &[] };
        let numbers = [<[[f32; 3]]>::as_flattened(&place), uv, &corner.color.to_array()].concat();
        let rounded: Vec<i32> = numbers.iter().map(|it| (it * 1e4).round() as i32).collect();
        *known.entry((rounded, influence(corner))).or_insert_with(|| {
            corners.push(*corner);
            u16::try_from(corners.len()).expect("a part has at most 65,535 corners") - 1
        })
    });
    let indices = indices.collect();
    (corners, indices)
}

/// A corner's joints and weights. glTF wants joint 0 wherever the weight is 0.
fn influence(corner: &Corner) -> ([u8; 4], [u8; 4]) {
    let ([first, second], share) = corner.joints;
    match (share * 255.0).round() as u8 {
        0 => ([first, 0, 0, 0], [255, 0, 0, 0]),
        255 => ([second, 0, 0, 0], [255, 0, 0, 0]),
        share => ([first, second, 0, 0], [255 - share, share, 0, 0]),
    }
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}
