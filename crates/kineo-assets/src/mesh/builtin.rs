//! The meshes and the image that need no loading.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::Arc;

use glam::{Vec2, Vec3, vec2, vec3};
use kineo_core::Color;

use crate::mesh::assemble::lone;
use crate::mesh::geometry::{Geometry, compact};
use crate::mesh::{MeshAsset, Surface, Topology, Vertex, VertexDetail};
use crate::texture::mipmap::with_mipmaps;
use crate::texture::{Encoding, Texture};

/// How many faces go round a round shape.
const SEGMENTS: u32 = 32;

/// Each built-in mesh, with the name that its id is the hash of.
pub(crate) fn meshes() -> [(&'static str, MeshAsset); 7] {
    let surface = Arc::new(Surface::default());
    let (mut plane, mut quad) = (Geometry::default(), Geometry::default());
    square(&mut plane, Vec3::Y, Vec3::NEG_Z, 0.0);
    square(&mut quad, Vec3::Z, Vec3::Y, 0.0);
    [
        ("kineo:cube", cube()),
        ("kineo:sphere", sphere()),
        ("kineo:plane", plane),
        ("kineo:cylinder", cylinder()),
        ("kineo:capsule", capsule()),
        ("kineo:cone", cone()),
        ("kineo:quad", quad),
    ]
    .map(|(name, geometry)| (name, lone(geometry.finish(Topology::Triangles, surface.clone()))))
}

/// A magenta cube that glows a little, so that it shows in a Scene without lights.
pub(crate) fn fallback_mesh() -> MeshAsset {
    let magenta = Color::rgb(1.0, 0.0, 1.0);
    let surface = Surface { base_color: magenta, emissive: magenta * 0.25, ..Surface::default() };
    lone(cube().finish(Topology::Triangles, Arc::new(surface)))
}

/// Eight by eight squares, magenta and dark by turns.
pub(crate) fn fallback_image() -> Texture {
    let texel = |at: u32| match (at % 64 / 8 + at / 64 / 8) % 2 {
        0 => [255, 0, 255, 255],
        _ => [64, 0, 64, 255],
    };
    let texels = (0..64 * 64).flat_map(texel).collect();
    with_mipmaps("kineo:placeholder", (64, 64), Encoding::Srgb, texels)
}

pub(crate) fn white_image() -> Texture {
    with_mipmaps("kineo:white", (1, 1), Encoding::Srgb, vec![255; 4])
}

fn push(shape: &mut Geometry, pos: Vec3, normal: Vec3, uv: Vec2) {
    shape.vertices.push(Vertex { pos, normal });
    shape.details.push(VertexDetail { uvs: [uv.into(); 2], ..VertexDetail::PLAIN });
}

/// A square of side 1, `offset` along its normal, with the top of its image towards `up`.
fn square(shape: &mut Geometry, normal: Vec3, up: Vec3, offset: f32) {
    let first = shape.vertices.len() as u32;
    for uv in [vec2(0.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0)] {
        let pos = normal * offset + up.cross(normal) * (uv.x - 0.5) + up * (0.5 - uv.y);
        push(shape, pos, normal, uv);
    }
    shape.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
}

fn cube() -> Geometry {
    let mut shape = Geometry::default();
    for normal in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        square(&mut shape, normal, Vec3::Y, 0.5);
    }
    square(&mut shape, Vec3::Y, Vec3::NEG_Z, 0.5);
    square(&mut shape, Vec3::NEG_Y, Vec3::Z, 0.5);
    shape
}

/// A circle around the y axis. In `pos` and `normal`, x is outwards.
#[derive(Clone, Copy)]
struct Ring {
    pos: Vec2,
    normal: Vec2,
    v: f32,
}

/// Sine and cosine, exactly 0 at the quarter turns so that poles and seams close.
fn sin_cos(angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    vec2(sin, cos).map(|value| if value.abs() < 1e-6 { 0.0 } else { value })
}

/// Joins rings, listed from the top down as seen from outside. The image wraps round from the
/// back, so that its middle faces +z.
fn lathe(shape: &mut Geometry, rings: &[Ring]) {
    let first = shape.vertices.len() as u32;
    for ring in rings {
        for segment in 0..=SEGMENTS {
            let u = segment as f32 / SEGMENTS as f32;
            let around = -sin_cos(u * TAU);
            let turned = |flat: Vec2| vec3(flat.x * around.x, flat.y, flat.x * around.y);
            push(shape, turned(ring.pos), turned(ring.normal), vec2(u, ring.v));
        }
    }
    for (pair, row) in rings.windows(2).zip(0..) {
        for segment in 0..SEGMENTS {
            let upper = first + row * (SEGMENTS + 1) + segment;
            let lower = upper + SEGMENTS + 1;
            if pair[1].pos.x > 0.0 {
                shape.indices.extend([upper, lower, lower + 1]);
            }
            if pair[0].pos.x > 0.0 {
                shape.indices.extend([upper, lower + 1, upper + 1]);
            }
        }
    }
    let used = compact(&mut shape.indices);
    shape.vertices = used.iter().map(|&at| shape.vertices[at as usize]).collect();
    shape.details = used.iter().map(|&at| shape.details[at as usize]).collect();
}

/// The flat end of a shape, at the top if `side` is 1 and the bottom if it is −1.
fn cap(shape: &mut Geometry, side: f32) {
    let first = shape.vertices.len() as u32;
    let normal = Vec3::Y * side;
    for segment in 0..SEGMENTS {
        let around = sin_cos(segment as f32 / SEGMENTS as f32 * TAU) * 0.5;
        let pos = vec3(around.x, 0.5 * side, around.y * side);
        push(shape, pos, normal, around + 0.5);
    }
    shape.indices.extend((2..SEGMENTS).flat_map(|at| [first, first + at - 1, first + at]));
}

/// The rings of half a ball whose centre is at height `y`, starting `from` radians off its top.
fn dome(radius: f32, y: f32, from: f32) -> impl Iterator<Item = Ring> {
    let steps = SEGMENTS / 4;
    (0..=steps).map(move |step| {
        let angle = from + FRAC_PI_2 * step as f32 / steps as f32;
        let normal = sin_cos(angle);
        // The share of the outline, which is straight between the two centres, above this ring.
        let outline = PI * radius + 2.0 * y.abs();
        let v = (angle * radius + y.abs() - y) / outline;
        Ring { pos: normal * radius + Vec2::Y * y, normal, v }
    })
}

fn sphere() -> Geometry {
    let rings: Vec<_> = dome(0.5, 0.0, 0.0).chain(dome(0.5, 0.0, FRAC_PI_2).skip(1)).collect();
    let mut shape = Geometry::default();
    lathe(&mut shape, &rings);
    shape
}

fn capsule() -> Geometry {
    let rings: Vec<_> = dome(0.25, 0.25, 0.0).chain(dome(0.25, -0.25, FRAC_PI_2)).collect();
    let mut shape = Geometry::default();
    lathe(&mut shape, &rings);
    shape
}

fn cylinder() -> Geometry {
    let ring = |v: f32| Ring { pos: vec2(0.5, 0.5 - v), normal: Vec2::X, v };
    let mut shape = Geometry::default();
    lathe(&mut shape, &[0.0, 1.0].map(ring));
    cap(&mut shape, 1.0);
    cap(&mut shape, -1.0);
    shape
}

fn cone() -> Geometry {
    let normal = vec2(1.0, 0.5).normalize();
    let ring = |v: f32| Ring { pos: vec2(0.5 * v, 0.5 - v), normal, v };
    let mut shape = Geometry::default();
    // Triangles that meet at the tip are shaded in facets, so they are kept short.
    lathe(&mut shape, &[0.0, 0.03, 0.12, 0.4, 1.0].map(ring));
    cap(&mut shape, -1.0);
    shape
}

/// A rectangle that faces +z and shows an image of sRGB texels, from its top left corner to its bottom
/// right one.
pub fn card(
    name: &str,
    [top_left, bottom_right]: [glam::Vec2; 2],
    size: (u32, u32),
    texels: Vec<u8>,
) -> crate::Primitive {
    let mut quad = Geometry::default();
    square(&mut quad, Vec3::Z, Vec3::Y, 0.0);
    for (vertex, detail) in quad.vertices.iter_mut().zip(&quad.details) {
        vertex.pos =
            (top_left + (bottom_right - top_left) * glam::Vec2::from(detail.uvs[0])).extend(0.0);
    }
    let texture = Arc::new(with_mipmaps(name, size, Encoding::Srgb, texels));
    let sampler = crate::Sampler { wrap: [crate::Wrap::Clamp; 2], ..Default::default() };
    let mut surface = Surface::default();
    surface.maps[0] =
        Some(crate::Map { texture, sampler, uv_set: 0, uv_transform: glam::Affine2::IDENTITY });
    quad.finish(Topology::Triangles, Arc::new(surface))
}
