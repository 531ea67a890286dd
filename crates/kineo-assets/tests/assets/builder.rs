//! Builds glTF files and assets folders, and loads them.

use std::fs;
use std::io::Cursor;
use std::sync::Arc;

use bytemuck::Pod;
use glam::Vec3;
use image::{ImageFormat, RgbaImage};
use kineo_assets::{Library, MeshAsset, Posed, Primitive, Source};
use kineo_core::{Animation, Asset, AssetError, Manifest, Mesh, Warnings};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    /// One node with one primitive, which has only these positions.
    pub fn of(positions: &[f32]) -> Gltf {
        let json = json!({
            "asset": {"version": "2.0"},
            "meshes": [{"primitives": [{"attributes": {}}]}],
            "nodes": [{"mesh": 0}],
        });
        let mut gltf = Gltf { json, binary: Vec::new() };
        gltf.attribute("POSITION", "VEC3", positions);
        gltf
    }

    pub fn triangle() -> Gltf {
        Gltf::of(&TRIANGLE)
    }

    /// Sets the value at a path such as `nodes/0/mesh`.
    pub fn with(mut self, path: &str, value: Value) -> Gltf {
        let place = path.split('/').fold(&mut self.json, |json, key| match key.parse::<usize>() {
            Ok(index) => &mut json[index],
            Err(_) => &mut json[key],
        });
        *place = value;
        self
    }

    /// Appends to one of the file's lists, and gives the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        if self.json[list].is_null() {
            self.json[list] = json!([]);
        }
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn view<T: Pod>(&mut self, data: &[T]) -> usize {
        let view =
            json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": size_of_val(data)});
        self.binary.extend(bytemuck::cast_slice(data));
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Pod>(&mut self, shape: &str, data: &[T]) -> usize {
        let types = [
            ("i8", 5120),
            ("u8", 5121),
            ("i16", 5122),
            ("u16", 5123),
            ("u32", 5125),
            ("f32", 5126),
        ];
        let (_, code) = types.into_iter().find(|it| it.0 == std::any::type_name::<T>()).unwrap();
        let widths = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let count = data.len() / widths.into_iter().find(|it| it.0 == shape).unwrap().1;
        let view = self.view(data);
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": code, "count": count, "type": shape}),
        )
    }

    pub fn attribute<T: Pod>(&mut self, name: &str, shape: &str, data: &[T]) -> usize {
        let accessor = self.accessor(shape, data);
        self.primitive()["attributes"][name] = json!(accessor);
        accessor
    }

    pub fn indices<T: Pod>(&mut self, indices: &[T]) {
        let accessor = self.accessor("SCALAR", indices);
        self.primitive()["indices"] = json!(accessor);
    }

    /// Adds a morph target that changes positions.
    pub fn target(&mut self, deltas: &[f32]) {
        let target = json!({"POSITION": self.accessor("VEC3", deltas)});
        match self.primitive()["targets"].as_array_mut() {
            Some(targets) => targets.push(target),
            None => self.primitive()["targets"] = json!([target]),
        }
    }

    /// Adds a clip with one channel.
    pub fn clip(
        &mut self,
        name: &str,
        (node, path): (usize, &str),
        curve: &str,
        times: &[f32],
        values: &[f32],
    ) {
        let shape = match path {
            "rotation" => "VEC4",
            "weights" => "SCALAR",
            _ => "VEC3",
        };
        let (input, output) = (self.accessor("SCALAR", times), self.accessor(shape, values));
        let clip = json!({
            "name": name,
            "samplers": [{"input": input, "output": output, "interpolation": curve}],
            "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
        });
        self.push("animations", clip);
    }

    /// Gives the primitive a base colour texture.
    pub fn textured(self, image: Value) -> Gltf {
        self.with("images", json!([image]))
            .with("textures", json!([{"source": 0}]))
            .with(
                "materials",
                json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]),
            )
            .with("meshes/0/primitives/0/material", json!(0))
    }

    pub fn glb(&self) -> Vec<u8> {
        glb(&self.json.to_string(), &self.binary)
    }

    pub fn load(&self) -> Game {
        Game::with_file("model.glb", self.glb())
    }

    #[track_caller]
    pub fn mesh(&self) -> Arc<MeshAsset> {
        self.load().mesh("model.glb")
    }

    /// The first part's primitive.
    #[track_caller]
    pub fn loaded_primitive(&self) -> Arc<Primitive> {
        self.mesh().parts[0].primitive.clone()
    }
}

pub fn glb(json: &str, binary: &[u8]) -> Vec<u8> {
    let mut json = json.as_bytes().to_vec();
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let header =
        [*b"glTF", word(2), word(28 + json.len() + binary.len()), word(json.len()), *b"JSON"];
    [header.as_flattened(), &json, &word(binary.len()), b"BIN\0", binary].concat()
}

/// An image file of one colour.
pub fn picture(format: ImageFormat, (width, height): (u32, u32), color: [u8; 4]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let image = image::DynamicImage::from(RgbaImage::from_pixel(width, height, color.into()));
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn png(color: [u8; 4]) -> Vec<u8> {
    picture(ImageFormat::Png, (2, 2), color)
}

/// A folder with an `assets` folder in it, and a Library on that.
pub struct Game {
    pub folder: TempDir,
    pub library: Library,
    pub warnings: Warnings,
    /// Of the last Load.
    pub manifest: Manifest,
}

impl Game {
    pub fn new() -> Game {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("assets")).unwrap();
        let library = Library::new(Source::open(&folder.path().join("assets")).unwrap());
        Game { folder, library, warnings: Warnings::default(), manifest: Manifest::default() }
    }

    /// With one file, loaded as the Pack "pack".
    pub fn with_file(name: &str, bytes: impl AsRef<[u8]>) -> Game {
        let mut game = Game::new();
        game.write(name, bytes);
        game.load("pack", [name]);
        game
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.folder.path().join("assets").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn load(&mut self, pack: &str, assets: impl IntoIterator<Item = impl Into<Asset>>) {
        let assets: Vec<Asset> = assets.into_iter().map(Into::into).collect();
        self.manifest = self.library.load(pack, &assets, &mut self.warnings).unwrap_or_default();
    }

    pub fn unload(&mut self, pack: &str) {
        self.library.unload(pack, &mut self.warnings);
    }

    #[track_caller]
    pub fn mesh(&self, name: &str) -> Arc<MeshAsset> {
        let mesh = self.library.mesh(Mesh::named(name));
        mesh.unwrap_or_else(|| panic!("no {name}: {:?}", self.warnings.all())).clone()
    }

    #[track_caller]
    pub fn error(&self, name: &str) -> &AssetError {
        self.manifest.error(name).unwrap_or_else(|| panic!("{name} has no error"))
    }

    pub fn codes(&self) -> Vec<&str> {
        self.warnings.all().iter().map(|warning| warning.code()).collect()
    }
}

pub fn posed(mesh: &MeshAsset, animation: &Animation) -> Posed {
    let mut posed = Posed::default();
    assert_eq!(posed.evaluate(mesh, animation), None);
    posed
}

pub fn points(mesh: &MeshAsset, animation: &Animation) -> Vec<Vec3> {
    mesh.posed_points(&posed(mesh, animation)).collect()
}

/// Checks the quick bounds of a pose against its every vertex.
#[track_caller]
pub fn assert_bounds_hold(mesh: &MeshAsset, posed: &Posed) {
    let mut points = mesh.posed_points(posed);
    for part in &mesh.parts {
        let bounds = part.bounds_in(mesh, posed);
        for point in points.by_ref().take(part.primitive.vertices.len()) {
            assert!(point.clamp(bounds.min, bounds.max) == point, "{point} is outside {bounds:?}");
            assert!(point.length() <= mesh.reach, "{point} is out of reach {}", mesh.reach);
        }
    }
    let exact = kineo_core::Bounds::around(mesh.posed_points(posed)).unwrap_or_default();
    let (tight, slack) =
        (mesh.tight_bounds(posed), exact.min.abs().max(exact.max.abs()).length() * 1e-5);
    assert!(tight.min.abs_diff_eq(exact.min, slack) && tight.max.abs_diff_eq(exact.max, slack));
}

/// To a thousandth of the diagonal of the `bounds` in some facts, which are in units of this size.
#[track_caller]
pub fn assert_bounds_are(found: kineo_core::Bounds, facts: &Value, unit: f32) {
    let [min, max] = ["min", "max"]
        .map(|it| serde_json::from_value::<Vec3>(facts["bounds"][it].clone()).unwrap() * unit);
    let slack = min.distance(max) / 1000.0;
    assert!(
        found.min.abs_diff_eq(min, slack) && found.max.abs_diff_eq(max, slack),
        "{found:?} is not {facts}"
    );
}

#[track_caller]
pub fn assert_near(found: impl Into<Vec3>, expected: impl Into<Vec3>) {
    let (found, expected) = (found.into(), expected.into());
    assert!(found.abs_diff_eq(expected, 1e-4), "found {found}, expected {expected}");
}

#[track_caller]
pub fn assert_says(message: impl ToString, part: &str) {
    let message = message.to_string();
    assert!(message.contains(part), "{message:?} does not say {part:?}");
}
