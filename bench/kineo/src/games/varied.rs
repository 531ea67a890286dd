//! A scene like a game's: many meshes, materials and lights, with shadows, MSAA and bloom.

use kineo::prelude::*;
use kineo_bench_shared::varied::*;
use serde::{Deserialize, Serialize};

use super::crowd::Walk;
use super::{count, plain_launch};
use crate::placement::{CHARACTER, LIGHT_DIR, STEP_HZ, YAW_RATE, phase};

#[derive(Clone, Serialize, Deserialize)]
struct Mover {
    id: u64,
    pos: Vec3,
    yaw: f32,
    scale: f32,
    velocity: Vec3,
    spin: f32,
    mesh: Mesh,
    /// Its place among the finishes.
    finish: usize,
}

impl Mover {
    fn draw(&self, finishes: &[(Color, Material)]) -> Draw {
        let (tint, material) = finishes[self.finish];
        Draw::new(self.id, self.mesh)
            .with_pose(Pose::new(self.pos, Quat::from_rotation_y(self.yaw)))
            .with_scale(Vec3::splat(self.scale))
            .with_tint(tint)
            .with_material(material)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Varied {
    steps: u32,
    finishes: Vec<(Color, Material)>,
    /// The ground, the lights and the props that stand still.
    level: Shared,
    movers: Vec<Mover>,
    foxes: Walk,
}

fn finish(index: usize) -> (Color, Material) {
    let Finish { color: [r, g, b, a], metallic, roughness, texture } = material(index);
    let material = Material::default()
        .with_texture(Image::named(&format!("texture {texture}")))
        .with_metallic(metallic)
        .with_roughness(roughness);
    (Color::rgba(r, g, b, a), material)
}

fn assets() -> Vec<Asset> {
    let meshes = (0..MESHES).map(|index| {
        let Lump { positions, normals, uvs, indices } = mesh(index);
        let data = MeshData::new(positions.into_iter().map(Vec3::from).collect(), indices)
            .with_normals(normals.into_iter().map(Vec3::from).collect())
            .with_uvs(uvs.into_iter().map(Vec2::from).collect());
        Asset::mesh(format!("mesh {index}"), data)
    });
    let images = (0..TEXTURES).map(|index| {
        Asset::image(
            format!("texture {index}"),
            ImageData::new(TEXTURE_SIDE, TEXTURE_SIDE, texture(index)),
        )
    });
    meshes.chain(images).chain([CHARACTER.into()]).collect()
}

fn lights(count: usize) -> impl Iterator<Item = Light> {
    let points = lamps(count)
        .map(|(pos, [r, g, b])| Light::point(pos.into(), Color::rgb(r, g, b), LAMP_RANGE));
    let spots = spots().map(|(pos, dir)| {
        Light::spot(pos.into(), dir.into(), Color::gray(SPOT_INTENSITY), SPOT_RANGE)
            .with_cone(SPOT_CONE.0, SPOT_CONE.1)
            .with_shadow(true)
    });
    points.chain(spots).chain([Light::sun(LIGHT_DIR.into(), Color::gray(SUN_INTENSITY))])
}

impl Game for Varied {
    fn launch(_: &Config) -> Launch {
        plain_launch().with_msaa(4)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let (count, finishes) = (count(config), Vec::from_iter((0..MATERIALS).map(finish)));
        let ground = Draw::new(Id::NONE, Mesh::CUBE)
            .with_pos(Vec3::NEG_Y * 0.5)
            .with_scale(vec3(side(count), 1.0, side(count)))
            .with_tint(Color::gray(GROUND_SHADE));
        let (mut still, mut movers) = (vec![Node::from(ground)], Vec::new());
        for (index, Prop { pos, yaw, scale, mesh, material: finish, motion }) in props(count) {
            let (velocity, spin) = motion.map_or((Vec3::ZERO, 0.0), |(it, spin)| (it.into(), spin));
            let (id, mesh) = (index as u64, Mesh::named(&format!("mesh {mesh}")));
            let prop = Mover { id, pos: pos.into(), yaw, scale, velocity, spin, mesh, finish };
            match motion {
                Some(_) => movers.push(prop),
                None => still.push(prop.draw(&finishes).into()),
            }
        }
        let level = Shared::new(still.into_iter().chain(lights(count).map(Node::from)));
        let foxes =
            Walk::new(foxes(count).map(|index| (fox_place(index, count).into(), phase(index))));
        (Varied { steps: 0, finishes, level, movers, foxes }, vec![Command::load("art", assets())])
    }

    fn loaded(&mut self, _: &str, manifest: &Manifest) {
        self.foxes.measure_clip(manifest);
    }

    fn step(&mut self, _: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.steps += 1;
        self.foxes.step(dt);
        for mover in &mut self.movers {
            mover.pos += mover.velocity * dt;
            mover.yaw += mover.spin * dt;
        }
        vec![]
    }

    fn view(&self) -> Scene {
        let yaw = self.steps as f32 / STEP_HZ as f32 * YAW_RATE;
        let ahead = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-PITCH) * Vec3::NEG_Z;
        let quality = Quality::default().with_detail_tolerance(0.0);
        Scene::new(Camera::look_at(EYE.into(), Vec3::from(EYE) + ahead))
            .with_quality(quality.with_shadow_distance(SHADOW_DISTANCE))
            .with_bloom(Bloom::default())
            .with(self.level.clone())
            .with_all(self.movers.iter().map(|mover| mover.draw(&self.finishes)))
            .with_all(self.foxes.draws())
    }
}
