//! The camera and the light, set up to give kineo's picture at the least cost.

use bevy::camera::visibility::NoCpuCulling;
use bevy::camera::{Exposure, RenderTarget};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::{CascadeShadowConfig, CascadeShadowConfigBuilder};
use bevy::light::cluster::ClusterConfig;
use bevy::prelude::*;
use bevy::render::view::NoIndirectDrawing;

use crate::engine::Engine;
use crate::mode::Mode;
use crate::placement::{LIGHT_DIR, LIGHT_INTENSITY, SHADOW_DISTANCE};

/// Spawns a 2D or 3D camera.
pub fn camera(engine: &mut Engine, mode: Mode, kind: impl Bundle) {
    let target = RenderTarget::Image(engine.target.clone().into());
    engine.app.insert_resource(ClearColor(Color::BLACK));
    let mut camera =
        engine.app.world_mut().spawn((kind, target, Msaa::Off, DebandDither::Disabled));
    if !mode.culls_on_the_cpu() {
        camera.insert(NoCpuCulling);
    }
    if mode == Mode::Direct {
        camera.insert(NoIndirectDrawing);
    }
}

/// Spawns a 3D camera, and the directional light.
pub fn lit(engine: &mut Engine, mode: Mode, eye: Transform, shadows: bool) {
    let lens = PerspectiveProjection { fov: 60_f32.to_radians(), far: 2000.0, ..default() };
    // There is no light to sort into clusters.
    let look = (Tonemapping::KhronosPbrNeutral, ClusterConfig::None);
    camera(engine, mode, (Camera3d::default(), Projection::Perspective(lens), eye, look));

    let light = DirectionalLight {
        illuminance: LIGHT_INTENSITY / Exposure::default().exposure(),
        shadow_maps_enabled: shadows,
        ..default()
    };
    let facing = Transform::default().looking_to(Vec3::from(LIGHT_DIR), Vec3::Y);
    engine.app.insert_resource(GlobalAmbientLight::NONE);
    engine.app.world_mut().spawn((light, cascades(SHADOW_DISTANCE), facing));
}

/// These are the splits that kineo chooses, and both engines' maps are 2,048 texels wide.
pub fn cascades(maximum_distance: f32) -> CascadeShadowConfig {
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 4,
        minimum_distance: 0.1,
        first_cascade_far_bound: 6.0,
        maximum_distance,
        overlap_proportion: 0.1,
    };
    cascades.build()
}
