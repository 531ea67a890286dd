//! Skinned characters that walk on the spot, all in view and each at its own clip time.

use bevy::camera::visibility::NoCpuCulling;
use bevy::prelude::*;

use crate::engine::Engine;
use crate::mode::Mode;
use crate::placement::{CHARACTER, CLIP, field_eye, field_place, phase};
use crate::timing::Result;
use crate::view;

/// How far through the clip a character starts, from 0 to 1.
#[derive(Component)]
struct Phase(f32);

/// The character's scene and its clip.
fn load(engine: &mut Engine) -> Result<(Handle<WorldAsset>, Handle<AnimationClip>)> {
    let server = engine.app.world().resource::<AssetServer>().clone();
    let file: Handle<Gltf> = server.load(CHARACTER);
    let has_ended = |_: &mut World| {
        (server.is_loaded_with_dependencies(&file) || server.load_state(&file).is_failed())
            .then_some(())
    };
    engine.wait_for(CHARACTER, has_ended)?;
    let parts = engine.app.world().resource::<Assets<Gltf>>().get(&file).and_then(|gltf| {
        Some((gltf.scenes.first()?.clone(), gltf.named_animations.get(CLIP)?.clone()))
    });
    Ok(parts.ok_or_else(|| format!("{CHARACTER} has no scene, or no clip named {CLIP}"))?)
}

/// Spawns a character at each place.
pub fn walkers(engine: &mut Engine, places: Vec<[f32; 3]>, mode: Mode) -> Result<()> {
    let ((scene, clip), count) = (load(engine)?, places.len());
    engine.app.world_mut().spawn_batch(places.into_iter().enumerate().map(|(index, place)| {
        let place = Transform::from_translation(place.into());
        (WorldAssetRoot(scene.clone()), place, Phase(phase(index)))
    }));
    let players = engine.wait_for("the characters", |world| {
        let mut players = world.query_filtered::<Entity, With<AnimationPlayer>>();
        Some(players.iter(world).collect::<Vec<_>>()).filter(|players| players.len() == count)
    })?;

    let world = engine.app.world_mut();
    let clips = world.resource::<Assets<AnimationClip>>();
    let duration = clips.get(&clip).ok_or("the clip is not loaded")?.duration();
    let (graph, walk) = AnimationGraph::from_clip(clip);
    let graph = AnimationGraphHandle(world.add_asset(graph));
    for entity in players {
        let phase =
            std::iter::successors(Some(entity), |it| Some(world.get::<ChildOf>(*it)?.parent()))
                .find_map(|it| world.get::<Phase>(it))
                .ok_or("a player is in no character")?;
        let mut player = AnimationPlayer::default();
        player.play(walk).repeat().set_seek_time(phase.0 * duration);
        world.entity_mut(entity).insert((player, graph.clone()));
    }
    if !mode.culls_on_the_cpu() {
        let mut meshes = world.query_filtered::<Entity, With<Mesh3d>>();
        let meshes: Vec<_> = meshes.iter(world).map(|mesh| (mesh, NoCpuCulling)).collect();
        world.insert_batch(meshes);
    }
    Ok(())
}

pub fn crowd(engine: &mut Engine, count: usize, mode: Mode) -> Result<()> {
    walkers(engine, (0..count).map(|index| field_place(index, count)).collect(), mode)?;
    let eye = Transform::from_translation(field_eye(count).into()).looking_at(Vec3::ZERO, Vec3::Y);
    view::lit(engine, mode, eye, false);
    Ok(())
}
