use glam::{ivec2, vec3};
use kineo_core::{Id, Rng};
use kineo_nav::{Agent, Agent2d, AgentStatus, Crowd, Crowd2d, NavGrid, NavLink, NavMesh};

use super::*;

fn agent(id: usize, pos: Vec2) -> Agent2d {
    Agent2d::new(id, pos).with_radius(0.4).with_speed(3.0)
}

/// As a share of the two radii.
fn deepest_overlap(crowd: &Crowd2d) -> f32 {
    let all = Vec::from_iter(crowd.agents());
    let pairs = all
        .iter()
        .enumerate()
        .flat_map(|(at, one)| all[..at].iter().map(move |other| (one, other)));
    pairs
        .map(|(a, b)| 1.0 - a.pos().distance(b.pos()) / (a.radius() + b.radius()))
        .fold(0.0, f32::max)
}

/// Steps until all have arrived. Gives the seconds that it took, and the deepest overlap on the way.
#[track_caller]
fn run(crowd: &mut Crowd2d, mut step: impl FnMut(&mut Crowd2d)) -> (f32, f32) {
    let mut deepest = 0.0_f32;
    for count in 1..=120 * 60 {
        step(crowd);
        deepest = deepest.max(deepest_overlap(crowd));
        if crowd.agents().all(|it| it.status() != AgentStatus::Moving) {
            assert!(
                crowd.agents().all(|it| it.goal().is_none() || it.status() == AgentStatus::Arrived)
            );
            return (count as f32 * DT, deepest);
        }
    }
    let moving = crowd.agents().filter(|it| it.status() == AgentStatus::Moving);
    panic!("{:?}", Vec::from_iter(moving.map(Agent2d::pos)));
}

#[test]
fn one_alone_takes_as_long_as_its_path_and_stops_at_its_goal() {
    let mesh = room(20.0, 0.4, [wall([5.0, 0.0], [6.0, 15.0]), wall([12.0, 5.0], [13.0, 20.0])]);
    let (from, to) = (vec2(1.0, 1.0), vec2(19.0, 19.0));
    let mut crowd = Crowd2d::from_iter([agent(1, from).with_goal(to)]);
    let (seconds, _) = run(&mut crowd, |crowd| crowd.step(&mesh, DT));
    assert_near(seconds, mesh.path(from, to).unwrap().length() / 3.0, 0.15);
    assert_near(crowd.agents().next().unwrap().pos().distance(to), 0.0, 1e-3);
}

#[test]
fn alone_it_is_held_up_at_no_corner_however_far_from_the_origin() {
    let mut rng = Rng::new(9);
    for offset in [0.0, 100.0, 5000.0].into_iter().flat_map(|it| [it; 200]) {
        let mut place = || vec2(rng.range(0.0..12.0), rng.range(0.0..12.0)) + offset;
        let plank = |pos: Vec2| {
            Collider2d::new(1, Shape2d::rectangle(vec2(4.0, 0.01_f32.max(offset * 1e-5))))
                .with_pos(pos)
                .with_rotation(pos.x * 999.0)
        };
        let bounds = Bounds2d { min: Vec2::splat(offset), max: Vec2::splat(offset + 12.0) };
        let walls = world((0..12).map(|_| plank(place())));
        let (from, to) = (place(), place());
        for radius in [0.0, 0.3] {
            let mesh = NavMesh2d::bake(&walls, bounds, radius, 1);
            let Some(path) = mesh.path(from, to) else { continue };
            let mut crowd = Crowd2d::from_iter([agent(1, from).with_goal(to)]);
            let (seconds, _) = run(&mut crowd, |crowd| crowd.step(&mesh, DT));
            assert!(
                seconds < path.length() / 3.0 + 0.25,
                "{offset} {radius}: {seconds} s for {path:?}"
            );
        }
    }
}

#[test]
fn a_ring_of_them_changes_sides_through_the_middle() {
    let mesh = room(60.0, 0.4, []);
    for (count, most_seconds, most_overlap) in [(2, 14.0, 0.01), (8, 16.0, 0.03), (100, 35.0, 0.2)]
    {
        let place =
            |at: usize| Vec2::from_angle(at as f32 * std::f32::consts::TAU / count as f32) * 20.0;
        let mut crowd =
            (0..count).map(|at| agent(at, 30.0 + place(at)).with_goal(30.0 - place(at))).collect();
        let (seconds, overlap) = run(&mut crowd, |crowd| crowd.step(&mesh, DT));
        assert!(
            seconds < most_seconds && overlap < most_overlap,
            "{count}: {seconds} s, {overlap}"
        );
    }
}

#[test]
fn two_groups_pass_each_other_in_a_door_on_a_mesh_and_on_a_grid() {
    let mesh = room(30.0, 0.4, [wall([14.0, 0.0], [15.0, 13.0]), wall([14.0, 16.0], [15.0, 30.0])]);
    let grid = NavGrid::new(ivec2(30, 30), |cell| cell.x != 14 || (13..16).contains(&cell.y));
    for is_grid in [false, true] {
        let member = |at: usize| {
            let (pos, flip) =
                (vec2((at / 2 % 5) as f32 + 2.0, (at / 10) as f32 + 3.0), |it: Vec2| {
                    it.with_x(30.0 - it.x)
                });
            let (from, to) = if at.is_multiple_of(2) {
                (pos, vec2(25.0, 6.0))
            } else {
                (flip(pos), vec2(5.0, 6.0))
            };
            agent(at, from).with_goal(to)
        };
        let mut crowd = (0..80).map(member).collect();
        let (seconds, overlap) = run(&mut crowd, |crowd| {
            if is_grid {
                crowd.step_on_grid(&grid, DT)
            } else {
                crowd.step(&mesh, DT)
            }
            for pos in crowd.agents().map(Agent2d::pos) {
                let to_wall =
                    vec2((pos.x - 14.5).abs() - 0.5, 1.5 - (pos.y - 14.5).abs()).max(Vec2::ZERO);
                assert!(to_wall.length() > 0.39, "{pos}");
            }
        });
        assert!(seconds < 45.0 && overlap < 0.3, "{is_grid}: {seconds} s, {overlap}");
        assert!(crowd.agents().all(|it| it.pos().distance(it.goal().unwrap()) < 6.5));
    }
}

#[test]
fn agents_of_any_size_get_through_a_generated_maze() {
    let mut rng = Rng::new(6);
    for round in 0..12 {
        let grid = NavGrid::new(ivec2(16, 16), |_| !rng.chance(0.2));
        let cells = (0..256).map(|at| ivec2(at % 16, at / 16));
        let blocked = cells.clone().filter(|it| !grid.is_open(*it)).map(|it| it.as_vec2());
        let mesh = room(16.0, 0.2, blocked.map(|it| wall(it.into(), (it + 1.0).into())));
        let field = grid.flow_field(cells.clone().skip(136).find(|it| grid.is_open(*it)));
        let mut places = Vec::from_iter(
            cells.filter(|it| field.cost(*it).is_some()).map(|it| grid.cell_center(it)),
        );
        rng.shuffle(&mut places);
        let member = |(at, ends): (usize, &[Vec2])| {
            agent(at, ends[0]).with_radius(rng.range(0.05..0.2)).with_goal(ends[1])
        };
        let mut crowd = places.chunks_exact(2).take(40).enumerate().map(member).collect();
        let step = |crowd: &mut Crowd2d| {
            if round % 2 == 0 { crowd.step(&mesh, DT) } else { crowd.step_on_grid(&grid, DT) }
        };
        let (seconds, _) = run(&mut crowd, step);
        assert!(seconds < 20.0, "{round}: {seconds} s");
    }
}

#[test]
fn a_heap_on_one_spot_spreads_out_and_a_giant_that_stands_still_is_walked_round() {
    let mesh = room(60.0, 0.4, []);
    let mut crowd: Crowd2d = (0..200).map(|at| agent(at, Vec2::splat(30.0))).collect();
    (0..300).for_each(|_| crowd.step(&mesh, DT));
    assert!(
        deepest_overlap(&crowd) < 0.05
            && crowd.agents().all(|it| it.pos().distance(Vec2::splat(30.0)) < 15.0)
    );

    let giant = agent(0, Vec2::splat(30.0)).with_radius(8.0).with_speed(0.0);
    let mut crowd =
        Crowd2d::from_iter([giant, agent(1, vec2(10.0, 30.0)).with_goal(vec2(50.0, 30.0))]);
    let (seconds, overlap) = run(&mut crowd, |crowd| crowd.step(&mesh, DT));
    assert!(
        seconds < 22.0
            && overlap < 0.01
            && crowd.agents().next().unwrap().pos() == Vec2::splat(30.0),
        "{seconds} {overlap}"
    );
}

#[test]
fn an_agent_gives_up_at_a_shut_door_and_goes_on_when_it_opens() {
    let mut mesh = room(10.0, 0.4, [wall([4.0, 0.0], [5.0, 4.0]), wall([4.0, 6.0], [5.0, 10.0])]);
    let mut crowd = Crowd2d::from_iter([agent(1, vec2(1.0, 5.0)).with_goal(vec2(9.0, 5.0))]);
    crowd.step(&mesh, DT);
    mesh.update_obstacles(&world([wall([4.0, 4.0], [5.0, 6.0])]), 1);
    crowd.step(&mesh, DT);
    assert_eq!(crowd.agent(1).unwrap().status(), AgentStatus::Unreachable);
    mesh.update_obstacles(&Colliders::default(), 1);
    assert_near(run(&mut crowd, |crowd| crowd.step(&mesh, DT)).0, 8.0 / 3.0, 0.05);
}

#[test]
fn steered_agents_follow_a_flow_field_and_few_paths_are_sought_in_a_step() {
    let grid = NavGrid::new(ivec2(20, 20), |cell| cell.x != 9 || cell.y > 15);
    let field = grid.flow_field((0..20).map(|y| ivec2(19, y)));
    let mut crowd: Crowd2d = (0..15).map(|at| agent(at, vec2(1.0, at as f32 + 0.5))).collect();
    for _ in 0..900 {
        crowd.agents_mut().for_each(|agent| agent.steer(field.direction(agent.pos())));
        crowd.step_on_grid(&grid, DT);
    }
    assert!(crowd.agents().all(|it| it.pos().x > 16.0));

    let spread =
        (0..6).map(|at| agent(at, vec2(1.0, at as f32 * 3.0 + 0.5)).with_goal(vec2(19.0, 0.5)));
    let mut crowd = Crowd2d::from_iter(spread).with_paths_per_step(2);
    for expected in [2, 4, 6] {
        crowd.step_on_grid(&grid, DT);
        assert_eq!(crowd.agents().filter(|it| it.velocity() != Vec2::ZERO).count(), expected);
    }
}

#[test]
fn in_3d_it_keeps_to_its_floor_and_crosses_a_link_in_the_time_that_it_costs() {
    let mut mesh: NavMesh = meshes::spiral();
    let (bottom, top) = (vec3(-1.5, 0.1, -2.0), vec3(-2.0, 11.5, 0.0));
    let mut crowd = Crowd::from_iter([
        Agent::new(1, bottom).with_goal(top),
        Agent::new(2, top).with_goal(bottom),
    ]);
    for _ in 0..600 {
        crowd.step(&mesh, DT);
        assert!(crowd.agents().all(|it| it.pos().distance(mesh.nearest(it.pos()).unwrap()) < 1e-3));
        assert!(crowd.agents().all(|it| it.velocity().length() < 8.0));
    }
    assert!(crowd.agents().all(|it| it.status() == AgentStatus::Arrived));
    assert_near(crowd.agent(1).unwrap().pos().y, 11.5, 0.3);

    mesh.insert_link(
        NavLink::new("pole", vec3(-2.0, 11.0, 2.0), vec3(-2.0, 3.0, 2.0)).with_cost(3.5),
    )
    .unwrap();
    assert!(crowd.remove(2).is_some());
    crowd.agent_mut(1).unwrap().go_to(bottom);
    let crossing = (0..300).filter(|_| {
        crowd.step(&mesh, DT);
        crowd.agents().next().unwrap().link().is_some_and(|(id, _)| id == Id::from("pole"))
    });
    assert!((59..=61).contains(&crossing.count()));
    assert!(crowd.agents().next().unwrap().pos().y < 0.5);
}

#[test]
fn an_invalid_agent_says_so_and_changes_nothing_for_the_others() {
    let (mesh, grid) = (room(10.0, 0.4, []), NavGrid::new(ivec2(10, 10), |_| true));
    let good = [
        agent(0, Vec2::ONE).with_goal(Vec2::splat(9.0)),
        agent(1, Vec2::splat(9.0)).with_goal(Vec2::ONE),
    ];
    let at = |id| agent(id, Vec2::splat(5.0));
    let bad = [
        agent(2, Vec2::NAN),
        at(3).with_radius(0.0),
        at(4).with_speed(f32::NAN),
        at(5).with_goal(Vec2::INFINITY),
    ];
    let (mut alone, mut mixed) =
        (Crowd2d::from_iter(good.clone()), Crowd2d::from_iter(good.into_iter().chain(bad)));
    for crowd in [&mut alone, &mut mixed] {
        [0.0, -1.0, f32::NAN, 1e-30]
            .into_iter()
            .chain([DT; 100])
            .for_each(|dt| crowd.step(&mesh, dt));
        [DT; 50].into_iter().chain([1e30, DT]).for_each(|dt| crowd.step_on_grid(&grid, dt));
    }
    assert!(alone.agents().eq(mixed.agents().take(2)));
    assert!(alone.agents().all(|it| it.status() != AgentStatus::Invalid));
    assert!(mixed.agents().skip(2).all(|it| it.status() == AgentStatus::Invalid));
    for size in [Vec2::ZERO, Vec2::NAN, Vec2::NEG_ONE] {
        alone.agents_mut().for_each(|it| it.go_to(Vec2::splat(3.0)));
        alone.step_on_grid(&grid.clone().with_placement(Vec2::ZERO, size), DT);
        assert!(alone.agents().all(|it| it.status() == AgentStatus::Unreachable));
    }
}

#[test]
fn those_who_chase_an_agent_that_makes_way_for_nobody_arrive_beside_it() {
    let (grid, player) = (NavGrid::new(ivec2(20, 20), |_| true), Vec2::splat(10.0));
    let guards = (1..=6).map(|id| agent(id, vec2(3.0, 6.0 + id as f32)).with_goal(player));
    let mut crowd = Crowd2d::from_iter(guards.chain([agent(9, player).with_speed(0.0)]));
    let (seconds, overlap) = run(&mut crowd, |crowd| crowd.step_on_grid(&grid, DT));
    assert!(seconds < 5.0 && overlap < 0.05, "{seconds}, {overlap}");
    assert!(crowd.agents().all(|it| it.pos().distance(player) < 2.6));
}
