use kineo_core::Id;

use super::*;

/// A slope that rises along +x from the origin, for 8 along itself.
fn ramp(degrees: f32) -> Collider {
    let rot = Quat::from_rotation_z(degrees.to_radians());
    Collider::new(2, Shape::cuboid(vec3(8.0, 1.0, 40.0)))
        .with_rot(rot)
        .with_pos(rot * vec3(4.0, -0.5, 0.0))
}

fn feet(hero: &Character) -> f32 {
    hero.pos.y - 0.9
}

#[test]
fn a_character_lands_and_then_stands_exactly_still() {
    for (world, ground) in [(world([floor()]), 1), (world([ramp(35.0)]), 2)] {
        for mut hero in heroes(vec3(3.0, 4.0, 0.0)) {
            steps(&world, &mut hero, Vec3::ZERO, 120);
            let rested = hero.clone();
            steps(&world, &mut hero, Vec3::ZERO, 120);
            assert_eq!((hero.pos, hero.velocity), (rested.pos, Vec3::ZERO));
            assert_eq!(
                (hero.ground().unwrap().id, hero.wall(), hero.ceiling()),
                (Id::from(ground), None, None)
            );
            near(hero.pos.with_y(0.0), Vec3::X * 3.0, 1e-5);
        }
    }
}

#[test]
fn a_character_that_starts_half_in_a_mesh_floor_comes_straight_up() {
    let world = world([Collider::new(1, Shape::mesh(Mesh::PLANE, Vec3::splat(20.0)))]);
    for mut hero in heroes(Vec3::NEG_Y * 0.9) {
        steps(&world, &mut hero, Vec3::ZERO, 60);
        near(hero.pos, Vec3::Y * 0.9, 0.01);
    }
}

#[test]
fn a_wall_takes_only_the_part_of_a_run_that_goes_into_it() {
    let world = world([floor(), block(2, [1.0, 0.0, -50.0], [2.0, 5.0, 50.0])]);
    for mut hero in heroes(Vec3::ZERO) {
        steps(&world, &mut hero, vec3(4.0, 0.0, 3.0), 120);
        near(hero.pos, vec3(0.6, 0.9, 3.0), 0.01);
        near(hero.velocity, Vec3::Z * 3.0, 1e-4);
        near(hero.wall().unwrap().normal, Vec3::NEG_X, 1e-4);
    }
}

#[test]
fn a_corner_holds_a_character_without_jitter() {
    for degrees in [20.0_f32, 45.0, 70.0] {
        let wall = |side: f32| {
            let rot = Quat::from_rotation_y(degrees.to_radians() * side);
            Collider::new(2, Shape::cuboid(vec3(20.0, 9.0, 0.1)))
                .with_rot(rot)
                .with_pos(Vec3::X * 4.0)
        };
        let world = world([floor(), wall(1.0), wall(-1.0)]);
        for mut hero in heroes(Vec3::ZERO) {
            steps(&world, &mut hero, vec3(6.0, 0.0, 0.5), 200);
            let held = hero.pos;
            for _ in 0..20 {
                step(&world, &mut hero, vec3(6.0, 0.0, 0.5));
                near(hero.pos, held, 1e-4);
            }
        }
    }
}

#[test]
fn a_ceiling_ends_a_jump() {
    let world = world([floor(), block(2, [-9.0, 2.5, -9.0], [9.0, 2.6, 9.0])]);
    for hero in heroes(Vec3::ZERO) {
        let mut hero = hero.with_velocity(Vec3::Y * 200.0);
        step(&world, &mut hero, Vec3::X);
        assert_eq!((hero.velocity, hero.ceiling().unwrap().id), (Vec3::X, Id::from(2)));
        assert!(!hero.on_ground() && hero.wall().is_none());
        about(feet(&hero), 0.7, 0.01);
    }
}

#[test]
fn a_gentle_slope_is_run_up_and_down_at_full_speed_without_leaving_it() {
    let top = 8.0 * std::f32::consts::FRAC_1_SQRT_2;
    let world = world([floor(), ramp(45.0), block(3, [top, 0.0, -20.0], [50.0, top, 20.0])]);
    for speed in [2.0, 8.0, 40.0] {
        for mut hero in heroes(Vec3::X * -2.0) {
            for (way, end) in [(1.0, vec3(10.0, top + 0.9, 0.0)), (-1.0, vec3(-2.0, 0.9, 0.0))] {
                for _ in 0..(12.0 / speed / DT).round() as u32 {
                    step(&world, &mut hero, Vec3::X * speed * way);
                    assert!(hero.on_ground() && hero.wall().is_none(), "{hero:?}");
                }
                near(hero.pos, end, 0.02);
            }
        }
    }
}

#[test]
fn a_steep_slope_is_a_wall_that_is_slid_down() {
    let world = world([floor(), ramp(60.0)]);
    for mut hero in heroes(Vec3::X * -2.0) {
        steps(&world, &mut hero, vec3(6.0, 0.0, 1.0), 240);
        assert!(feet(&hero) < 0.02 && hero.on_ground() && hero.wall().is_some(), "{hero:?}");
        about(hero.pos.z, 2.0, 0.01);
        // Pressing against it, it falls 4 in the 0.63 s that a free fall takes.
        hero.pos = vec3(1.5, 4.9, 0.0);
        steps(&world, &mut hero, Vec3::X * 6.0, 78);
        assert!(feet(&hero) < 0.02, "{hero:?}");
    }
    let [hero, ..] = heroes(Vec3::X * -2.0);
    let mut climber = hero.with_max_slope(65_f32.to_radians());
    steps(&world, &mut climber, Vec3::X * 2.0, 240);
    assert!(feet(&climber) > 3.0);
}

#[test]
fn a_character_wedged_between_steep_faces_has_ground_to_jump_from() {
    let world = world([ramp(60.0), ramp(120.0).with_pos(ramp(60.0).pos * vec3(-1.0, 1.0, 1.0))]);
    for mut hero in heroes(vec3(0.3, 4.0, 0.0)) {
        steps(&world, &mut hero, Vec3::ZERO, 150);
        assert!(hero.on_ground() && hero.velocity.y == 0.0, "{hero:?}");
    }
}

#[test]
fn stairs_are_walked_up_and_down_on_the_ground_at_any_speed_and_angle() {
    let stair =
        |at: u32| block(2, [at as f32 * 0.35, 0.0, -90.0], [50.0, (at + 1) as f32 * 0.3, 90.0]);
    let world = world((0..5).map(stair).chain([floor()]));
    for run in [vec3(0.2, 0.0, 0.0), vec3(5.0, 0.0, 0.0), vec3(1.0, 0.0, 6.0), vec3(20.0, 0.0, 0.0)]
    {
        for mut hero in heroes(Vec3::NEG_X) {
            for (way, height) in [(1.0, 1.5), (-1.0, 0.0)] {
                let (mut count, start) = (0.0, hero.pos.x);
                while (hero.pos.x - 0.6) * way < 1.6 {
                    step(&world, &mut hero, run * way);
                    count += 1.0;
                    let behind = count * DT * run.x - (hero.pos.x - start) * way;
                    assert!(hero.on_ground() && behind < 0.2, "{run} {way} {hero:?}");
                }
                about(feet(&hero), height, 0.01);
            }
        }
    }
}

#[test]
fn a_step_with_a_rounded_edge_is_walked_up() {
    let arc = (0..=4)
        .map(|at| Quat::from_rotation_z(at as f32 * std::f32::consts::FRAC_PI_8) * Vec3::Y * 0.08);
    let outline = arc.map(|it| it + vec3(1.08, 0.22, 0.0)).chain([
        Vec3::X,
        Vec3::X * 9.0,
        vec3(9.0, 0.3, 0.0),
    ]);
    let step = Shape::hull(outline.flat_map(|it| [it + Vec3::Z * 9.0, it - Vec3::Z * 9.0]));
    let world = world([floor(), Collider::new(2, step)]);
    for speed in [0.5, 4.0] {
        for mut hero in heroes(Vec3::ZERO) {
            steps(&world, &mut hero, Vec3::X * speed, (2.0 / speed / DT) as u32);
            near(hero.pos, vec3(2.0, 1.2, 0.0), 0.1);
        }
    }
}

#[test]
fn a_step_higher_than_the_step_height_is_a_wall() {
    for (height, limit, climbs) in
        [(0.34, None, true), (0.38, None, false), (0.6, Some(0.6), true), (0.2, Some(0.0), false)]
    {
        let world = world([floor(), block(2, [1.0, 0.0, -9.0], [9.0, height, 9.0])]);
        for hero in heroes(Vec3::ZERO) {
            let mut hero = limit.into_iter().fold(hero, Character::with_step_height);
            steps(&world, &mut hero, Vec3::X * 4.0, 120);
            assert_eq!(
                (hero.pos.x > 3.5, hero.wall().is_none()),
                (climbs, climbs),
                "{height} {hero:?}"
            );
        }
    }
}

#[test]
fn a_character_falls_off_a_ledge_that_is_higher_than_it_snaps() {
    let world = world([floor(), block(2, [-9.0, 0.0, -9.0], [0.0, 2.0, 9.0])]);
    for mut hero in heroes(vec3(-1.0, 2.0, 0.0)) {
        let mut airborne = 0;
        for _ in 0..120 {
            let before = hero.pos;
            step(&world, &mut hero, Vec3::X * 5.0);
            airborne += u32::from(!hero.on_ground());
            assert!(before.y - hero.pos.y < 0.08, "{hero:?}");
        }
        // A fall of 2 takes 0.45 s.
        assert!((48..=56).contains(&airborne) && feet(&hero) < 0.01, "{airborne}");
    }
}

#[test]
fn nothing_is_tunnelled_through_at_any_speed() {
    let sheet =
        Collider::new(2, Shape::mesh(Mesh::QUAD, Vec3::splat(50.0))).with_pos(Vec3::Z * 30.0);
    let world = world([sheet]);
    for speed in [4e3, 1e5, 1e8] {
        for mut hero in heroes(Vec3::ZERO) {
            step(&world, &mut hero, Vec3::Z * speed);
            about(hero.pos.z, 29.6, 0.01);
        }
    }
}

/// A floor and a wall at z = 0, each of many small triangles, in a tilted frame so that no join is exact.
fn patchwork(rot: Quat) -> Colliders {
    let squares =
        (-20..20).flat_map(|x| (0..8).map(move |across| (x as f32 * 0.5, across as f32 * 0.5)));
    let corners = squares.flat_map(|(x, across)| {
        let square = [(0.0, 0.0), (0.5, 0.0), (0.0, 0.5), (0.5, 0.0), (0.5, 0.5), (0.0, 0.5)];
        let on = |axis: Vec3| {
            square.map(|(dx, more)| rot * (Vec3::X * (x + dx) + axis * (across + more)))
        };
        [on(Vec3::Y), on(Vec3::Z)]
    });
    triangles(corners.flatten().collect())
}

#[test]
fn the_joins_of_triangles_and_boxes_catch_nothing() {
    let rot = Quat::from_rotation_y(0.3);
    let cubes = (-10..10).flat_map(|x| (-1..4).flat_map(move |it| [(x, -1, it), (x, it, -1)]));
    let cubes = cubes.map(|(x, y, z)| {
        let pos = rot * (vec3(x as f32, y as f32, z as f32) + 0.5);
        Collider::new(Id::NONE, Shape::default()).with_pos(pos).with_rot(rot)
    });
    for world in [patchwork(rot), world(cubes)] {
        for mut hero in heroes(rot * vec3(-8.0, 0.0, 0.6)) {
            let mut heights = Vec::new();
            for count in 0..360 {
                hero.velocity.y += if count % 120 == 10 { 7.0 } else { 0.0 };
                let before = hero.pos;
                step(&world, &mut hero, rot * vec3(5.0, 0.0, -2.0));
                about((hero.pos - before).dot(rot * Vec3::X), 5.0 * DT, 1e-4);
                heights.push(feet(&hero));
            }
            // Three jumps along the wall, each as high as in the open.
            for jump in heights.chunks(120) {
                about(jump.iter().copied().fold(0.0, f32::max), 1.2, 0.01);
                assert_eq!(jump.iter().filter(|height| **height > 0.01).count(), 82);
            }
        }
    }
}

#[test]
fn rough_ground_is_crossed_at_full_speed_without_leaving_it() {
    // No face is steeper than 41°.
    let height = |x: i32, z: i32| Rng::new((x * 1000 + z) as u64).range(0.0..0.6);
    let squares = (-14..14).flat_map(|x| (-14..14).map(move |z| (x, z)));
    let corners = squares.flat_map(|(x, z)| {
        let square = [(x, z), (x + 1, z), (x, z + 1), (x + 1, z), (x + 1, z + 1), (x, z + 1)];
        square.map(|(x, z)| vec3(x as f32, height(x, z), z as f32))
    });
    let world = triangles(corners.collect());
    for count in 0..8 {
        let run = Quat::from_rotation_y(count as f32 * 0.77) * Vec3::X * 6.0;
        for mut hero in heroes(Vec3::Y) {
            steps(&world, &mut hero, Vec3::ZERO, 60);
            for _ in 0..240 {
                step(&world, &mut hero, run);
                assert!(hero.on_ground() && hero.velocity == run, "{run} {hero:?}");
            }
            near(hero.pos.with_y(0.0), run * 2.0, 0.05);
        }
    }
}

#[test]
fn a_character_put_inside_a_floor_comes_out_on_top() {
    let world = world(
        (-3..3).map(|x| block(1, [x as f32 * 0.5, -3.0, -9.0], [x as f32 * 0.5 + 0.5, 0.0, 9.0])),
    );
    for mut hero in heroes(vec3(0.1, -0.9, 0.0)) {
        steps(&world, &mut hero, Vec3::ZERO, 30);
        assert!(hero.on_ground() && !hero.crushed() && feet(&hero) > 0.0, "{hero:?}");
    }
}

#[test]
fn a_character_passes_its_own_collider_sensors_and_other_layers() {
    let [hero, ..] = heroes(Vec3::ZERO);
    let mut hero = hero.with_mask(1);
    let wall = block(2, [1.0, 0.0, -9.0], [2.0, 5.0, 9.0]);
    let world =
        world([floor(), hero.collider(), wall.clone().with_sensor(true), wall.with_layers(2)]);
    steps(&world, &mut hero, Vec3::X * 4.0, 120);
    near(hero.pos, vec3(4.0, 0.9, 0.0), 0.01);
}

#[test]
fn the_foot_of_a_steep_bank_is_run_along_on_the_ground_uphill_and_down() {
    let slab = |rot: Quat| {
        let slab = Collider::new(1, Shape::cuboid(vec3(200.0, 1.0, 200.0)));
        slab.with_rot(rot).with_pos(rot * Vec3::Y * -0.5)
    };
    for path in [-40.0_f32, -10.0, 0.0, 2.0, 10.0, 25.0, 45.0] {
        for bank in [52.0_f32, 60.0, 85.0, 90.0, 110.0] {
            let (path, bank) = (
                Quat::from_rotation_x(path.to_radians()),
                Quat::from_rotation_z(bank.to_radians()),
            );
            let world = world([slab(path), slab(bank)]);
            for run in [
                vec3(1.0, 0.0, 5.0),
                vec3(6.0, 0.0, 1.0),
                vec3(9.0, 0.0, 30.0),
                vec3(0.1, 0.0, 0.3),
            ] {
                for mut hero in heroes(vec3(-1.5, 0.5, 0.0)) {
                    steps(&world, &mut hero, Vec3::X * 3.0, 90);
                    for _ in 0..90 {
                        step(&world, &mut hero, run);
                        assert!(hero.on_ground(), "{path} {bank} {run} {hero:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn one_who_can_climb_a_very_steep_slope_runs_down_it_on_the_ground() {
    let top = Quat::from_rotation_z(78_f32.to_radians()) * Vec3::X * 8.0;
    let world = world([floor(), ramp(78.0), block(3, [top.x, 0.0, -20.0], [50.0, top.y, 20.0])]);
    for speed in [2.0, 12.0, 40.0] {
        for hero in heroes(top + Vec3::X) {
            let mut hero = hero.with_max_slope(80_f32.to_radians());
            for _ in 0..(5.0 / speed / DT) as u32 {
                step(&world, &mut hero, Vec3::NEG_X * speed);
                assert!(hero.on_ground(), "{speed} {hero:?}");
            }
            about(feet(&hero), 0.0, 0.01);
        }
    }
}

#[test]
fn stairs_that_are_too_high_to_climb_are_walked_down_on_the_ground_within_the_snap_distance() {
    let stair =
        |at: u32| block(2, [at as f32 * 0.9, 0.0, -9.0], [50.0, (at + 1) as f32 * 0.45, 9.0]);
    let world = world((0..4).map(stair).chain([floor()]));
    for speed in [0.5, 5.0, 30.0] {
        for hero in heroes(vec3(4.0, 1.8, 0.0)) {
            let mut hero = hero.with_step_height(0.0).with_snap_distance(0.5);
            for _ in 0..(5.0 / speed / DT) as u32 {
                step(&world, &mut hero, Vec3::NEG_X * speed);
                assert!(hero.on_ground(), "{speed} {hero:?}");
            }
            about(feet(&hero), 0.0, 0.01);
        }
    }
}

#[test]
fn a_sill_is_stepped_over_only_where_the_doorway_is_tall_enough() {
    for sill in [0.0, 0.01, 0.18, 0.35] {
        for (clear, passes) in [(2.1, true), (1.82, true), (1.8, true), (1.79, false)] {
            let lintel = block(2, [2.0, sill + clear, -9.0], [2.2, 5.0, 9.0]);
            let world = world([floor(), block(2, [2.0, -1.0, -9.0], [2.2, sill, 9.0]), lintel]);
            for run in [vec3(0.5, 0.0, 0.0), vec3(3.0, 0.0, 2.0), vec3(25.0, 0.0, 0.0)] {
                for mut hero in heroes(Vec3::X) {
                    steps(&world, &mut hero, run, (2.5 / run.x / DT) as u32);
                    assert_eq!(hero.pos.x > 3.0, passes, "{sill} {clear} {run} {hero:?}");
                }
            }
        }
    }
}

#[test]
fn a_character_that_stands_up_from_a_crouch_rises_out_of_the_floor_but_not_through_a_ceiling() {
    let plane = Collider::new(1, Shape::mesh(Mesh::PLANE, Vec3::splat(20.0)));
    let ceiling = block(2, [-9.0, 1.2, -9.0], [9.0, 1.25, 9.0]);
    let worlds = [world([plane]), patchwork(Quat::IDENTITY), world([floor(), ceiling])];
    for (world, has_room) in worlds.iter().zip([true, true, false]) {
        for standing in heroes(Vec3::ZERO) {
            let mut hero = Character::new(9, Shape::sphere(0.4)).with_pos(vec3(2.0, 0.41, 2.0));
            steps(world, &mut hero, Vec3::ZERO, 9);
            hero.shape = standing.shape;
            steps(world, &mut hero, Vec3::ZERO, 30);
            assert_eq!(hero.crushed(), !has_room, "{hero:?}");
            near(
                hero.pos,
                vec3(2.0, if has_room { 0.9 } else { 0.6 }, 2.0),
                if has_room { 0.01 } else { 0.31 },
            );
        }
    }
}
