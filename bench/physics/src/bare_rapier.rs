//! The pile and the Characters' room in rapier alone, built with the features that kineo gives it.

use kineo_bench_shared::timing::{Result, mean_ms};
use kineo_bench_shared::worlds::*;
use serde_json::{Value, json};

pub fn pile(count: usize) -> Result<Value> {
    use rapier3d::prelude::*;

    let mut world = PhysicsWorld::new();
    world.integration_parameters.dt = DT;
    world.integration_parameters.num_solver_iterations = SUBSTEPS as usize;
    let (vertices, triangles) = basin(count);
    let vertices = vertices.into_iter().map(Vector::from).collect();
    let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;
    let basin = ColliderBuilder::trimesh_with_flags(vertices, triangles, flags)?;
    world.insert(RigidBodyBuilder::fixed(), basin.friction(FRICTION));
    let handles = Vec::from_iter(bodies(count).map(|(solid, pos)| {
        let (half, straight) = (BOX_SIDE / 2.0, CAPSULE_HEIGHT / 2.0 - CAPSULE_RADIUS);
        let collider = match solid {
            Solid::Box => ColliderBuilder::cuboid(half, half, half),
            Solid::Ball => ColliderBuilder::ball(BALL_RADIUS),
            Solid::Capsule => ColliderBuilder::capsule_y(straight, CAPSULE_RADIUS),
        };
        let body = RigidBodyBuilder::dynamic().translation(pos.into());
        world.insert(body.angular_damping(SPIN_DAMPING), collider.mass(1.0).friction(FRICTION)).0
    }));
    let ms = mean_ms(STEPS, || world.step());
    let heights = handles.iter().map(|body| world.bodies[*body].translation().y);
    Ok(json!({ "ms": ms, "outcome": heights.sum::<f32>() / count as f32 }))
}

/// As rapier's guide has it: each is a kinematic body, which is told where its controller got to.
pub fn characters(count: usize) -> Value {
    use rapier2d::control::KinematicCharacterController;
    use rapier2d::prelude::*;

    let (room, mut world) = (Room::new(count), PhysicsWorld::new());
    world.integration_parameters.dt = DT;
    world.integration_parameters.length_unit = TILE;
    for [first, last] in room.blocks() {
        let corner = |cell: [i32; 2]| Vector::from(cell.map(|it| it as f32)) * TILE;
        let half = (corner(last) + TILE - corner(first)) / 2.0;
        let block = ColliderBuilder::cuboid(half.x, half.y).translation(corner(first) + half);
        world.insert_collider(block, None);
    }
    let walkers = Vec::from_iter(room.walkers().into_iter().map(|(pos, way)| {
        let body = RigidBodyBuilder::kinematic_position_based().translation(pos.into());
        (world.insert(body, ColliderBuilder::ball(WALKER_RADIUS)).0, Vector::from(way))
    }));
    // Seen from above, nothing is a slope or the ground.
    let controller = KinematicCharacterController {
        max_slope_climb_angle: std::f32::consts::PI,
        min_slope_slide_angle: 0.0,
        snap_to_ground: None,
        ..Default::default()
    };
    let disc = Ball::new(WALKER_RADIUS);
    let ms = mean_ms(STEPS, || {
        world.step();
        for &(body, way) in &walkers {
            let others =
                world.query_pipeline_with_filter(QueryFilter::new().exclude_rigid_body(body));
            let (from, wish) = (*world.bodies[body].position(), way * WALKER_SPEED * DT);
            let moved = controller.move_shape(DT, &others, &disc, &from, wish, |_| {}).translation;
            world.bodies[body].set_next_kinematic_translation(from.translation + moved);
        }
    });
    let places = walkers.iter().map(|(body, _)| world.bodies[*body].translation().into());
    json!({ "ms": ms, "outcome": room.progress(places) })
}
