//! Other people's maps, with the lengths that they found.

use std::fs;

use glam::{ivec2, vec3};
use kineo_core::{Asset, Mesh, MeshData, Warnings};
use kineo_nav::{NavGrid, NavMesh, NavSettings};

use super::*;

fn read(name: &str) -> Option<String> {
    Some(fs::read_to_string(others::corpus()?.join("navigation").join(name)).unwrap())
}

/// The numbers on each line of a table, after its heading.
fn rows(table: &str) -> impl Iterator<Item = (&str, Vec<f32>)> {
    table
        .lines()
        .skip(1)
        .map(|line| (line, line.split_whitespace().filter_map(|it| it.parse().ok()).collect()))
}

#[test]
fn moving_ais_grid_queries_have_their_optimal_lengths() {
    let mut count = 0;
    for name in ["16room_000", "maze512-8-0", "random512-20-0"] {
        let Some(map) = read(&format!("grids/{name}.map")) else { return };
        let map = Vec::from_iter(map.lines().skip(4).map(str::as_bytes));
        let grid =
            NavGrid::new(ivec2(512, 512), |cell| map[cell.y as usize][cell.x as usize] == b'.');
        for (_, row) in rows(&read(&format!("grids/{name}.map.scen")).unwrap()) {
            let [.., a, b, c, d, length] = row[..] else { continue };
            let path = grid.path(vec2(a, b).as_ivec2(), vec2(c, d).as_ivec2()).unwrap();
            assert_near(path.length(), length, length * 1e-4);
            count += 1;
        }
    }
    assert_eq!(count, 9730);
}

#[test]
fn the_arenas_paths_have_their_shortest_lengths() {
    for name in ["arena", "arena-merged"] {
        let Some(text) = read(&format!("polyanya/{name}.mesh")) else { return };
        let lines = Vec::from_iter(rows(&text).skip(1).map(|(_, row)| row));
        let (vertices, polygons) = lines[1..].split_at(lines[0][0] as usize);
        let corner = |at: &f32| Vec2::from_slice(&vertices[*at as usize]);
        let polygons = polygons.iter().map(|row| row[1..=row[0] as usize].iter().map(corner));
        let lift = |point: Vec2| vec3(point.x, 0.0, point.y);
        let mesh = NavMesh::from_polygons(polygons.clone().map(|it| it.map(lift))).unwrap();
        let flat = NavMesh2d::from_polygons(polygons).unwrap();
        let table = read("polyanya/arena-lengths.tsv").unwrap();
        assert_eq!(rows(&table).count(), 160);
        for (_, row) in rows(&table) {
            let (from, to) = (Vec2::from_slice(&row), Vec2::from_slice(&row[2..]));
            assert_near(flat.path(from, to).unwrap().length(), row[4], 1e-3);
            assert_near(mesh.path(lift(from), lift(to)).unwrap().length(), row[4], 1e-3);
        }
    }
}

fn obj(text: &str) -> MeshData {
    let (mut positions, mut indices) = (Vec::new(), Vec::new());
    for line in text.lines() {
        let words = line.split_whitespace().skip(1).map(|word| word.split('/').next().unwrap());
        if line.starts_with("v ") {
            positions.push(Vec3::from_slice(&Vec::from_iter(words.map(|it| it.parse().unwrap()))));
        } else if line.starts_with("f ") {
            let face = Vec::from_iter(words.map(|it| it.parse::<u32>().unwrap() - 1));
            indices.extend(face[1..].windows(2).flat_map(|it| [face[0], it[0], it[1]]));
        }
    }
    MeshData::new(positions, indices)
}

#[test]
fn recasts_levels_have_every_route_within_a_tenth_of_detours_length() {
    let Some(table) = read("recast/paths.tsv") else { return };
    let (walker, mut count) =
        (NavSettings::default().with_radius(0.6).with_height(2.0).with_step_height(0.9), 0);
    for name in ["dungeon.obj", "nav_test.obj", "undulating.obj"] {
        let (mut library, data) =
            (Library::default(), obj(&read(&format!("recast/{name}")).unwrap()));
        library.load("level", &[Asset::mesh("level", data)], &mut Warnings::default());
        let scene =
            Scene::default().with(Collider::new(1, Shape::mesh(Mesh::named("level"), Vec3::ONE)));
        let level = Collisions::default().answer(scene.into(), &library);
        for settings in [walker, walker.with_cell_size(0.3)] {
            let mesh = NavMesh::bake(level.colliders(), settings);
            for (line, row) in rows(&table).filter(|(line, _)| line.starts_with(name)) {
                let path =
                    mesh.path(Vec3::from_slice(&row), Vec3::from_slice(&row[3..])).expect(line);
                assert_near(path.cost(), row[6], row[6] * 0.1);
                count += 1;
            }
        }
    }
    assert_eq!(count, 2 * 60);
}
