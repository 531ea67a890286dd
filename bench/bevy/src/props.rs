//! A scene like a game's: many meshes, materials and lights, with shadows, MSAA and bloom.

use std::f32::consts::PI;

use bevy::asset::RenderAssetUsages;
use bevy::camera::Exposure;
use bevy::camera::visibility::NoCpuCulling;
use bevy::light::CascadeShadowConfig;
use bevy::light::cluster::{ClusterConfig, GlobalClusterSettings};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::post_process::bloom::{Bloom, BloomCompositeMode, BloomPrefilter};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use crate::engine::{Engine, is_playing};
use crate::mode::Mode;
use crate::placement::YAW_RATE;
use crate::timing::Result;
use crate::varied::*;
use crate::{crowd, view};

/// A velocity, and a spin about y.
#[derive(Component)]
struct Motion(Vec3, f32);

fn wander(mut props: Query<(&mut Transform, &Motion)>, time: Res<Time>) {
    let dt = time.delta_secs();
    props.par_iter_mut().for_each(|(mut prop, Motion(velocity, spin))| {
        prop.translation += velocity * dt;
        prop.rotate_y(spin * dt);
    });
}

fn facing(yaw: f32) -> Quat {
    Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-PITCH)
}

fn turn(mut camera: Single<&mut Transform, With<Camera>>, time: Res<Time>) {
    camera.rotation = facing(time.elapsed_secs() * YAW_RATE);
}

fn meshes(world: &mut World) -> Vec<Handle<Mesh>> {
    let made = (0..MESHES).map(mesh).map(|Lump { positions, normals, uvs, indices }| {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
            .with_inserted_indices(Indices::U32(indices))
    });
    made.map(|mesh| world.add_asset(mesh)).collect()
}

fn materials(world: &mut World) -> Vec<Handle<StandardMaterial>> {
    let image = |index: usize| {
        let size = Extent3d { width: TEXTURE_SIDE, height: TEXTURE_SIDE, depth_or_array_layers: 1 };
        let (texels, format) = (texture(index).into_flattened(), TextureFormat::Rgba8UnormSrgb);
        Image::new(size, TextureDimension::D2, texels, format, RenderAssetUsages::default())
    };
    let images: Vec<Handle<Image>> = (0..TEXTURES).map(|index| world.add_asset(image(index))).collect();
    let made = (0..MATERIALS).map(material).map(|Finish { color, metallic, roughness, texture }| StandardMaterial {
        base_color: LinearRgba::from_f32_array(color).into(),
        base_color_texture: Some(images[texture].clone()),
        metallic,
        perceptual_roughness: roughness,
        alpha_mode: if color[3] < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
        ..default()
    });
    made.map(|material| world.add_asset(material)).collect()
}

fn add_lights(world: &mut World, count: usize) {
    let lumens = 4.0 * PI / Exposure::default().exposure();
    world.spawn_batch(lamps(count).map(|(pos, [r, g, b])| {
        let color = Color::linear_rgb(r, g, b);
        let light = PointLight { color, intensity: lumens, range: LAMP_RANGE, ..default() };
        (light, Transform::from_translation(pos.into()))
    }));
    world.spawn_batch(spots().map(|(pos, dir)| {
        let light = SpotLight {
            intensity: SPOT_INTENSITY * lumens,
            range: SPOT_RANGE,
            inner_angle: SPOT_CONE.0,
            outer_angle: SPOT_CONE.1,
            shadow_maps_enabled: true,
            ..default()
        };
        (light, Transform::from_translation(pos.into()).looking_to(Vec3::from(dir), Vec3::Y))
    }));
}

/// Turns on what the other scenes go without.
fn enrich_view(engine: &mut Engine, mode: Mode) -> Result<()> {
    let (clustering, world) = (engine.gpu_clustering.take(), engine.app.world_mut());
    if mode != Mode::Direct {
        world.resource_mut::<GlobalClusterSettings>().gpu_clustering = clustering;
    }
    let bloom = Bloom {
        intensity: 0.05,
        prefilter: BloomPrefilter { threshold: 1.0, threshold_softness: 0.2 },
        composite_mode: BloomCompositeMode::Additive,
        ..Bloom::NATURAL
    };
    let camera = world.query_filtered::<Entity, With<Camera>>().single(world)?;
    world.entity_mut(camera).insert((Msaa::Sample4, ClusterConfig::default(), bloom));
    let mut suns = world.query::<(&mut DirectionalLight, &mut CascadeShadowConfig)>();
    let (mut sun, mut cascades) = suns.single_mut(world)?;
    sun.illuminance = SUN_INTENSITY / Exposure::default().exposure();
    *cascades = view::cascades(SHADOW_DISTANCE);
    Ok(())
}

pub fn varied(engine: &mut Engine, count: usize, mode: Mode) -> Result<()> {
    crowd::walkers(engine, foxes(count).map(|index| fox_place(index, count)).collect(), mode)?;
    view::lit(engine, mode, Transform::from_translation(EYE.into()).with_rotation(facing(0.0)), true);
    enrich_view(engine, mode)?;
    engine.app.add_systems(Update, (turn, wander).run_if(is_playing));

    let world = engine.app.world_mut();
    let (meshes, materials) = (meshes(world), materials(world));
    add_lights(world, count);
    let shade = Color::linear_rgb(GROUND_SHADE, GROUND_SHADE, GROUND_SHADE);
    let matte = StandardMaterial { base_color: shade, perceptual_roughness: 1.0, ..default() };
    let ground = (
        Mesh3d(world.add_asset(Cuboid::new(side(count), 1.0, side(count)))),
        MeshMaterial3d::<StandardMaterial>(world.add_asset(matte)),
        Transform::from_xyz(0.0, -0.5, 0.0),
    );
    world.spawn(ground);
    for (_, Prop { pos, yaw, scale, mesh, material, motion }) in props(count) {
        let place = Transform { translation: pos.into(), rotation: Quat::from_rotation_y(yaw), scale: Vec3::splat(scale) };
        let mut prop = world.spawn((Mesh3d(meshes[mesh].clone()), MeshMaterial3d(materials[material].clone()), place));
        if let Some((velocity, spin)) = motion {
            prop.insert(Motion(velocity.into(), spin));
        }
        if !mode.culls_on_the_cpu() {
            prop.insert(NoCpuCulling);
        }
    }
    Ok(())
}
