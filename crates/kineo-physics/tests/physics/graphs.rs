use kineo_graph::builtin::{
    ColliderBehaviour, ColliderShape, RigidBody2dBehaviour, RigidBodyBehaviour,
};
use kineo_graph::{Entity, Graph, Part};

use super::*;

fn run(level: &mut Level, physics: &mut Physics, graph: &mut Graph, seconds: f32) {
    for _ in 0..steps(seconds) {
        physics.step_graph(graph, &level.with([graph.nodes(), physics.nodes()].concat()), DT);
    }
}

#[test]
fn a_body_from_a_scene_file_takes_its_scale_and_moves_its_entity_in_a_turned_container() {
    let mut graph = Graph::new(1);
    let ground =
        ColliderBehaviour::new(ColliderShape::Cuboid(vec3(90.0, 2.0, 90.0))).with_pos(Vec3::NEG_Y);
    graph.spawn(Entity::default().with(ground), graph.root()).unwrap();
    let shelf = Entity::default()
        .with_part(Part::Scaled(Vec3::splat(2.0)))
        .with_part(Part::Rotated(Quat::from_rotation_y(1.0)));
    let shelf = graph.spawn(shelf.with_part(Part::Located(Vec3::X * 7.0)), graph.root()).unwrap();
    let body = Entity::named("crate")
        .with(RigidBodyBehaviour::default().with_mass(5.0))
        .with(ColliderBehaviour::default());
    graph.spawn(body.with_part(Part::Located(Vec3::Y * 3.0)), shelf).unwrap();

    let mut graph = Graph::from_json(&graph.to_json().unwrap()).unwrap();
    let (mut level, mut physics, node) =
        (Level::default(), Physics::default(), graph.node("crate").unwrap());
    run(&mut level, &mut physics, &mut graph, 3.0);
    let (pose, id) = (graph.world_pose(node).unwrap(), graph.id(node).unwrap());
    assert!(
        pose.pos.distance(vec3(7.0, 1.0, 0.0)) < 0.05
            && pose.rot.angle_between(Quat::from_rotation_y(1.0)) < 0.01,
        "{pose:?}"
    );
    assert!(physics.body(id).unwrap().asleep() && physics.body(id).unwrap().mass() == 5.0);

    graph.set_pos(node, Vec3::Y * 50.0).unwrap();
    graph.behaviour_mut::<RigidBodyBehaviour>(node).unwrap().gravity_scale = 0.5;
    run(&mut level, &mut physics, &mut graph, 2.0);
    assert_near(graph.world_pose(node).unwrap().pos.y, 100.0 - G, 0.05);
    graph.destroy(node).unwrap();
    physics.insert(cube(1, Vec3::Y));
    run(&mut level, &mut physics, &mut graph, DT);
    assert_eq!((physics.bodies().len(), level.warnings()), (1, vec![]));
}

#[test]
fn a_kinematic_entity_that_the_game_moves_carries_a_body_and_then_stays() {
    let (mut graph, mut level) = (Graph::new(1), Level::default());
    let tray =
        RigidBodyBehaviour::new(ColliderShape::Cuboid(vec3(4.0, 1.0, 4.0))).with_kinematic(true);
    let tray = graph.spawn(Entity::default().with(tray), graph.root()).unwrap();
    let mut physics = world([cube(1, Vec3::Y)]);
    for step in 0..360 {
        graph.set_pos(tray, Vec3::X * DT * step.min(240) as f32).unwrap();
        run(&mut level, &mut physics, &mut graph, DT);
    }
    assert!(graph.world_pose(tray).unwrap().pos.distance(Vec3::X * 2.0) < 1e-3);
    assert!(pos(&physics, 1).distance(vec3(2.0, 1.0, 0.0)) < 0.05, "{}", pos(&physics, 1));
}

#[test]
fn a_2d_body_keeps_its_entitys_depth() {
    let (mut graph, mut physics, mut level) =
        (Graph::new(1), Physics2d::default(), Level::of([floor_2d()]));
    let body = Entity::default()
        .with(RigidBody2dBehaviour::default())
        .with_part(Part::Scaled(Vec3::splat(40.0)));
    let node =
        graph.spawn(body.with_part(Part::Located(vec3(0.0, 90.0, 3.0))), graph.root()).unwrap();
    (0..240).for_each(|_| physics.step_graph(&mut graph, &level.with(Vec::new()), DT));
    assert!(graph.world_pose(node).unwrap().pos.distance(vec3(0.0, 20.0, 3.0)) < 0.6);
}
