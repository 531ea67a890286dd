//! Writes small glTF files, made of quads.

use std::path::Path;

use kineo::prelude::*;
use serde_json::{Value, json};

/// The bottom left, bottom right, top left and top right corners: each a position, and the
/// coordinates that it has in both sets.
pub type Quad = [(Vec3, Vec2); 4];

/// A square that faces +z, and shows its texture so many times each way.
pub fn square(center: Vec3, side: f32, repeats: f32) -> Quad {
    [vec2(0.0, 1.0), Vec2::ONE, Vec2::ZERO, Vec2::X]
        .map(|uv| (center + vec3(uv.x - 0.5, 0.5 - uv.y, 0.0) * side, uv * repeats))
}

pub fn write_png(folder: &Path, name: &str, side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) {
    let image = image::RgbaImage::from_fn(side, side, |x, y| texel(x, y).into());
    image.save(folder.join(name)).unwrap();
}

/// Node 0 has a primitive for each list of quads, with the material of the same place. The fields
/// of `rest` are added to the file's, or replace them.
pub fn write_gltf(folder: &Path, name: &str, primitives: &[Vec<Quad>], rest: Value) {
    let (mut floats, mut accessors, mut listed) = (Vec::new(), Vec::new(), Vec::new());
    for (at, quads) in primitives.iter().enumerate() {
        let corners = quads.iter().flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|it| quad[it]));
        for (kind, skipped) in [("VEC3", 0), ("VEC2", 3)] {
            accessors.push(json!({
                "bufferView": 0, "byteOffset": (floats.len() + skipped) * 4,
                "componentType": 5126, "count": quads.len() * 6, "type": kind,
            }));
        }
        floats.extend(corners.flat_map(|(pos, uv)| [pos.x, pos.y, pos.z, uv.x, uv.y]));
        let (pos, uv) = (2 * at, 2 * at + 1);
        let attributes = json!({"POSITION": pos, "TEXCOORD_0": uv, "TEXCOORD_1": uv});
        listed.push(json!({"attributes": attributes, "material": at}));
    }
    let bytes: Vec<u8> = floats.iter().flat_map(|it| it.to_le_bytes()).collect();
    let mut file = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": listed}],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len(), "byteStride": 20}],
        "buffers": [{"uri": format!("{name}.bin"), "byteLength": bytes.len()}],
    });
    file.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
    std::fs::write(folder.join(format!("{name}.bin")), bytes).unwrap();
    std::fs::write(folder.join(name), file.to_string()).unwrap();
}
