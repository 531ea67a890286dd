//! The meshes of one patch, 1 tall. Each level is the first blades of the one before, made wider,
//! so little changes where one gives way to the next.

use std::f32::consts::TAU;

use kineo::prelude::*;

use crate::Grass;

/// The furthest that a blade reaches sideways from its root, at rest.
pub const SPREAD: f32 = 0.35;

pub struct Level {
    name: &'static str,
    /// The distance up to which it is shown.
    pub until: f32,
    blades: usize,
    segments: u32,
    half_width: f32,
}

pub const LEVELS: [Level; 3] = [
    Level { name: "meadow/near", until: 5.0, blades: 2000, segments: 3, half_width: 0.017 },
    Level { name: "meadow/middle", until: 16.0, blades: 900, segments: 1, half_width: 0.036 },
    Level { name: "meadow/far", until: 90.0, blades: 220, segments: 1, half_width: 0.1 },
];

/// One blade in this many bears a flower.
const FLOWERING: usize = 70;

/// A vertex's u is a random number for its blade, plus 2 on a flower; its v is its height.
#[derive(Default)]
struct Builder {
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    indices: Vec<u32>,
}

impl Builder {
    /// Both sides get triangles of their own: a double-sided material would turn the normals of
    /// the backs to the ground.
    fn strip(&mut self, u: f32, points: impl IntoIterator<Item = Vec3>) {
        let first = self.positions.len() as u32;
        for point in points {
            self.positions.push(point);
            self.uvs.push(vec2(u, point.y));
        }
        for at in first..self.positions.len() as u32 - 2 {
            self.indices.extend([at, at + 1, at + 2, at, at + 2, at + 1]);
        }
    }
}

impl Level {
    pub fn mesh(&self) -> Mesh {
        Mesh::named(self.name)
    }

    pub fn asset(&self) -> Asset {
        let (mut rng, mut mesh) = (Rng::new(0), Builder::default());
        for blade in 0..self.blades {
            let root = vec3(rng.range(-0.5..0.5), 0.0, rng.range(-0.5..0.5)) * Grass::SIDE;
            let turn = Quat::from_rotation_y(rng.range(0.0..TAU));
            let (height, curl, shade) =
                (rng.range(0.45..0.9), rng.range(0.03..0.24), rng.next_f32());
            let flowering = blade % FLOWERING == 0;
            let height = if flowering { 0.93 } else { height };
            let spine = |up: f32| root + turn * vec3(0.0, up * height, curl * up * up);
            let edges = (0..self.segments).flat_map(|segment| {
                let up = segment as f32 / self.segments as f32;
                let half = turn * Vec3::X * self.half_width * (1.0 - up * up);
                [spine(up) - half, spine(up) + half]
            });
            mesh.strip(shade, edges.chain([spine(1.0)]));
            if flowering {
                for petal in 0..5 {
                    let around = turn * Quat::from_rotation_y(petal as f32 * TAU / 5.0);
                    let corners = [Vec3::ZERO, vec3(-0.025, 0.05, 0.05), vec3(0.025, 0.05, 0.05)];
                    mesh.strip(shade + 2.0, corners.map(|corner| spine(1.0) + around * corner));
                }
            }
        }
        // Lit as the ground is, a field looks soft rather than speckled.
        let normals = vec![Vec3::Y; mesh.positions.len()];
        let data = MeshData::new(mesh.positions, mesh.indices).with_normals(normals);
        Asset::mesh(self.name, data.with_uvs(mesh.uvs))
    }
}
