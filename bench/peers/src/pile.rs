//! The pile in Bevy with avian, on every core, and with nothing that draws.

use std::num::NonZero;
use std::time::Duration;

use avian3d::prelude::*;
use bevy::app::TaskPoolThreadAssignmentPolicy;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use serde_json::{Value, json};

use crate::timing::mean_ms;
use crate::worlds::*;

pub fn fall(count: usize) -> Value {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let mut task_pool_options = TaskPoolOptions::default();
    task_pool_options.compute = TaskPoolThreadAssignmentPolicy {
        min_threads: cores,
        max_threads: cores,
        ..task_pool_options.compute
    };
    let (mut app, step) = (App::new(), Duration::from_secs_f32(DT));
    app.add_plugins(MinimalPlugins.set(TaskPoolPlugin { task_pool_options }))
        .add_plugins((TransformPlugin, PhysicsPlugins::default()))
        .insert_resource(Time::<Fixed>::from_duration(step))
        .insert_resource(TimeUpdateStrategy::ManualDuration(step))
        .insert_resource(SubstepCount(SUBSTEPS))
        .insert_resource(DefaultFriction(Friction::new(FRICTION)))
        .finish();

    let (vertices, triangles) = basin(count);
    let vertices = vertices.into_iter().map(Vec3::from).collect();
    let flags = TrimeshFlags::FIX_INTERNAL_EDGES;
    let basin = Collider::trimesh_with_config(vertices, triangles, flags);
    app.world_mut().spawn((RigidBody::Static, basin));
    let bodies = Vec::from_iter(bodies(count).map(|(solid, pos)| {
        let collider = match solid {
            Solid::Box => Collider::cuboid(BOX_SIDE, BOX_SIDE, BOX_SIDE),
            Solid::Ball => Collider::sphere(BALL_RADIUS),
            Solid::Capsule => {
                Collider::capsule(CAPSULE_RADIUS, CAPSULE_HEIGHT - 2.0 * CAPSULE_RADIUS)
            }
        };
        let body = (RigidBody::Dynamic, collider, Mass(1.0), AngularDamping(SPIN_DAMPING));
        app.world_mut().spawn((body, Transform::from_translation(pos.into()))).id()
    }));
    // The first update only starts the clock.
    app.update();
    let ms = mean_ms(STEPS, || app.update());
    let heights = bodies.iter().filter_map(|body| Some(app.world().get::<Position>(*body)?.y));
    json!({ "ms": ms, "outcome": heights.sum::<f32>() / count as f32 })
}
