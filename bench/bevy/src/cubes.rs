//! The scenes of unit cubes, around a camera that turns slowly.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{NoAutoAabb, NoCpuCulling};
use bevy::ecs::bundle::NoBundleEffect;
use bevy::prelude::*;

use crate::engine::{Engine, Steps, is_playing};
use crate::mode::Mode;
use crate::placement::{
    CUBES_TO_A_HUB, STEP_HZ, Turnover, YAW_RATE, movers, offsets, place, turn, velocity,
};
use crate::timing::Result;
use crate::view;

#[derive(Component)]
struct Velocity(Vec3);

/// A hub's turn in one step.
#[derive(Component)]
struct Turn(Quat);

/// What all cubes share.
#[derive(Clone)]
struct Cubes {
    mesh: Mesh3d,
    material: MeshMaterial3d<StandardMaterial>,
    mode: Mode,
}

impl Cubes {
    /// Sets up the view, the systems and the assets.
    fn new(engine: &mut Engine, mode: Mode, shadows: bool) -> Cubes {
        view::lit(engine, mode, Transform::IDENTITY, shadows);
        engine.app.add_systems(Update, (yaw, drift, spin).run_if(is_playing));
        let world = engine.app.world_mut();
        let matte = StandardMaterial { perceptual_roughness: 1.0, ..default() };
        let mesh = Mesh3d(world.add_asset(Cuboid::default()));
        Cubes { mesh, material: MeshMaterial3d(world.add_asset(matte)), mode }
    }

    /// Spawns a cube with each bundle. They come with their bounds, which Bevy would otherwise
    /// work out from the mesh, and add by moving each to another table.
    fn spawn<B: Bundle<Effect: NoBundleEffect>>(
        &self,
        world: &mut World,
        bundles: impl Iterator<Item = B>,
    ) -> Vec<Entity> {
        let bounds = Aabb::from_min_max(Vec3::splat(-0.5), Vec3::splat(0.5));
        let cubes =
            bundles.map(|it| (it, self.mesh.clone(), self.material.clone(), bounds, NoAutoAabb));
        if self.mode.culls_on_the_cpu() {
            world.spawn_batch(cubes).collect()
        } else {
            world.spawn_batch(cubes.map(|cube| (cube, NoCpuCulling))).collect()
        }
    }
}

fn standing(index: usize) -> Transform {
    Transform::from_translation(place(index).into())
}

fn drifting(index: usize) -> (Transform, Velocity) {
    (standing(index), Velocity(velocity(index).into()))
}

fn yaw(mut camera: Single<&mut Transform, With<Camera>>, time: Res<Time>) {
    camera.rotation = Quat::from_rotation_y(time.elapsed_secs() * YAW_RATE);
}

fn drift(mut cubes: Query<(&mut Transform, &Velocity)>, time: Res<Time>) {
    let dt = time.delta_secs();
    cubes.par_iter_mut().for_each(|(mut cube, velocity)| cube.translation += velocity.0 * dt);
}

fn spin(mut hubs: Query<(&mut Transform, &Turn)>) {
    hubs.par_iter_mut()
        .for_each(|(mut hub, turn)| hub.rotation = (turn.0 * hub.rotation).normalize());
}

/// The first `moving` of `count` cubes drift.
fn scatter(
    engine: &mut Engine,
    moving: usize,
    count: usize,
    mode: Mode,
    shadows: bool,
) -> Result<()> {
    let cubes = Cubes::new(engine, mode, shadows);
    cubes.spawn(engine.app.world_mut(), (0..moving).map(drifting));
    cubes.spawn(engine.app.world_mut(), (moving..count).map(standing));
    Ok(())
}

pub fn moving(engine: &mut Engine, count: usize, mode: Mode) -> Result<()> {
    scatter(engine, count, count, mode, false)
}

pub fn still(engine: &mut Engine, count: usize, mode: Mode) -> Result<()> {
    scatter(engine, 0, count, mode, false)
}

pub fn big(engine: &mut Engine, count: usize, mode: Mode) -> Result<()> {
    scatter(engine, count / 100, count, mode, false)
}

pub fn shadows(engine: &mut Engine, count: usize, mode: Mode) -> Result<()> {
    scatter(engine, count, count, mode, true)
}

/// A hub is its own cube, so it costs no entity more.
pub fn hierarchy(engine: &mut Engine, count: usize, mode: Mode) -> Result<()> {
    let cubes = Cubes::new(engine, mode, false);
    let world = engine.app.world_mut();
    let turning = |hub| (standing(hub), Turn(Quat::from_scaled_axis(turn(hub).into())));
    let hubs = cubes.spawn(world, (0..count / CUBES_TO_A_HUB).map(turning));
    for (index, hub) in hubs.into_iter().enumerate() {
        let children = offsets(index).into_iter().skip(1);
        cubes.spawn(
            world,
            children.map(|at| (Transform::from_translation(at.into()), ChildOf(hub))),
        );
    }
    Ok(())
}

/// Those that move have a Velocity for their second, which keeps them together in memory.
pub fn graph(engine: &mut Engine, count: usize, mode: Mode) -> Result<()> {
    let all =
        Cubes::new(engine, mode, false).spawn(engine.app.world_mut(), (0..count).map(standing));
    let choose =
        move |mut commands: Commands, moving: Query<Entity, With<Velocity>>, steps: Res<Steps>| {
            if steps.0.is_multiple_of(STEP_HZ) {
                for cube in &moving {
                    commands.entity(cube).remove::<Velocity>();
                }
                let chosen = movers(steps.0 / STEP_HZ, count);
                let chosen = chosen.map(|index| (all[index], Velocity(velocity(index).into())));
                commands.insert_batch(chosen.collect::<Vec<_>>());
            }
        };
    engine.app.add_systems(Update, choose.before(drift).run_if(is_playing));
    Ok(())
}

pub fn churn(engine: &mut Engine, count: usize, mode: Mode) -> Result<()> {
    let cubes = Cubes::new(engine, mode, false);
    let mut all = cubes.spawn(engine.app.world_mut(), (0..count).map(drifting));
    let turn_over = move |world: &mut World| {
        let turnover = Turnover::new(world.resource::<Steps>().0, count);
        for place in &turnover.removed {
            world.despawn(all[*place]);
        }
        all = turnover.apply(&all, cubes.spawn(world, turnover.added.clone().map(drifting)));
    };
    engine.app.add_systems(Update, turn_over.after(drift).run_if(is_playing));
    Ok(())
}
