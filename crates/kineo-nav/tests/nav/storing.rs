//! The values in a Model: saved, cloned and hashed.

use glam::{ivec2, vec3};
use kineo_core::serial::digest::digest;
use kineo_core::serial::encoding::{decode, encode};
use kineo_core::{Rng, Slot};
use kineo_nav::{
    Agent, Agent2d, Crowd, Crowd2d, FlowField, NavGrid, NavLink, NavMesh, NavSettings,
};
use serde::{Deserialize, Serialize};

use super::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Model {
    mesh: NavMesh,
    crowd: Crowd,
    flat: NavMesh2d,
    grid: NavGrid,
    field: FlowField,
    flock: Crowd2d,
    steps: u32,
}

impl Model {
    fn new() -> Model {
        let level =
            [block([-6.0, -1.0, -6.0], [6.0, 0.0, 6.0]), block([-1.0, 0.0, -6.0], [0.0, 2.0, 3.0])];
        let mut mesh = NavMesh::bake(&world(level), NavSettings::default());
        mesh.insert_link(
            NavLink::new(1, vec3(-2.0, 0.0, -4.0), vec3(1.0, 0.0, -4.0)).with_cost(9.0),
        )
        .unwrap();
        let mut rng = Rng::new(7);
        let mut place = || vec2(rng.range(1.0..5.0), rng.range(1.0..11.0));
        let flock = (0..12).map(|id| {
            Agent2d::new(id, place())
                .with_radius(0.3)
                .with_speed(2.0)
                .with_goal(place() + Vec2::X * 6.0)
        });
        let flock = Crowd2d::from_iter(flock);
        let member = |it: &Agent2d| {
            let [from, to] =
                [it.pos(), it.goal().unwrap()].map(|it| vec3(it.x - 6.5, 0.0, it.y - 6.0));
            Agent::new(it.id(), from).with_goal(to)
        };
        let grid = NavGrid::new(ivec2(12, 12), |cell| cell.x != 6 || cell.y > 8)
            .with_costs(|cell| 1.0 + cell.y as f32 / 8.0);
        let (crowd, field) = (flock.agents().map(member).collect(), grid.flow_field([ivec2(9, 1)]));
        Model {
            mesh,
            crowd,
            flat: room(12.0, 0.3, [wall([5.0, 0.0], [6.0, 9.0])]),
            grid,
            field,
            flock,
            steps: 0,
        }
    }

    fn step(&mut self) {
        let x = (self.steps % 120) as f32 / 40.0;
        self.mesh.update_obstacles(&world([block([x + 1.0, 0.0, 2.0], [x + 2.0, 1.0, 3.0])]), 1);
        self.crowd.step(&self.mesh, DT);
        match self.steps / 50 % 2 {
            0 => self.flock.step_on_grid(&self.grid, DT),
            _ => self.flock.step(&self.flat, DT),
        }
        self.steps += 1;
    }
}

#[test]
fn a_crowd_goes_on_bit_for_bit_alike_from_any_save_or_clone() {
    let mut model = Model::new();
    let mut copies = Vec::new();
    for step in 0..240 {
        if step % 37 == 0 {
            copies.extend([Slot::new(1, &model).read::<Model>().unwrap(), model.clone()]);
        }
        copies.iter_mut().chain([&mut model]).for_each(Model::step);
    }
    let hash = |model: &Model| digest(model).unwrap().hash;
    assert!(copies.iter().all(|copy| *copy == model && hash(copy) == hash(&model)));
}

#[test]
fn values_that_were_stored_in_version_1_open_and_walk_on() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/values-1.bin");
    let mut model: Model = decode(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!(decode::<Model>(&encode(&model).unwrap()).unwrap(), model);
    assert_eq!(
        (model.field.next(ivec2(8, 1)), model.grid.cost(ivec2(0, 4))),
        (Some(ivec2(9, 1)), Some(1.5))
    );
    (0..900).for_each(|_| model.step());
    assert!(model.crowd.agents().len() == 12 && model.crowd.agents().all(|it| it.pos().x > 0.0));
    assert!(model.flock.agents().len() == 12 && model.flock.agents().all(|it| it.pos().x > 6.0));
}
