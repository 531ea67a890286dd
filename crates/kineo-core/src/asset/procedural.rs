//! Meshes and images that a game makes from its own data.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::Color;

/// Triangles for `Asset::mesh`. The mesh is white and matte, as the built-in ones are.
///
/// Each list is empty or has one entry for each position; a Load reports any other length, and
/// any index out of range, in its Manifest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MeshData {
    positions: Vec<Vec3>,
    indices: Vec<u32>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colors: Vec<Color>,
}

impl MeshData {
    /// Triangles of three indices each, counter-clockwise seen from outside.
    pub fn new(positions: Vec<Vec3>, indices: Vec<u32>) -> MeshData {
        MeshData { positions, indices, ..MeshData::default() }
    }

    /// Sets the normals. Without them each triangle is shaded flat.
    pub fn with_normals(self, normals: Vec<Vec3>) -> Self {
        MeshData { normals, ..self }
    }

    /// Sets the texture coordinates; (0, 0) is an image's top left corner.
    pub fn with_uvs(self, uvs: Vec<Vec2>) -> Self {
        MeshData { uvs, ..self }
    }

    /// Sets the vertices' colours.
    pub fn with_colors(self, colors: Vec<Color>) -> Self {
        MeshData { colors, ..self }
    }

    /// The vertices' positions.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// Three indices for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The vertices' normals, if given.
    pub fn normals(&self) -> &[Vec3] {
        &self.normals
    }

    /// The vertices' texture coordinates, if given.
    pub fn uvs(&self) -> &[Vec2] {
        &self.uvs
    }

    /// The vertices' colours, if given.
    pub fn colors(&self) -> &[Color] {
        &self.colors
    }
}

/// Pixels for `Asset::image`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ImageData {
    size: (u32, u32),
    pixels: Vec<[u8; 4]>,
}

impl ImageData {
    /// An image of sRGB pixels with straight alpha, in rows from the top. A Load reports a count
    /// other than `width × height` in its Manifest.
    pub fn new(width: u32, height: u32, pixels: Vec<[u8; 4]>) -> ImageData {
        ImageData { size: (width, height), pixels }
    }

    /// Width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// The pixels, in rows from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }
}
