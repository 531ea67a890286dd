//! Other people's path queries. Making the grid or the mesh is timed too.

use std::path::Path;
use std::time::Instant;

use kineo::prelude::*;
use kineo_bench_shared::routes::{MESH, MESH_ROUNDS, ask, maps, mesh_routes, rows};
use kineo_bench_shared::timing::{Result, ms_since};
use serde_json::{Value, json};

pub fn grid(folder: &Path, rounds: usize) -> Result<Value> {
    let (maps, start) = (maps(folder)?, Instant::now());
    for map in maps {
        let size = ivec2(map.open[0].len() as i32, map.open.len() as i32);
        let grid = NavGrid::new(size, |cell| map.open[cell.y as usize][cell.x as usize]);
        let cell = |point| Vec2::from(point).as_ivec2();
        ask(&map.routes.repeat(rounds), |from, to| {
            Some(grid.path(cell(from), cell(to))?.length())
        })?;
    }
    Ok(json!({ "ms": ms_since(start) }))
}

pub fn mesh(folder: &Path, rounds: usize) -> Result<Value> {
    let (rows, routes) = (rows(&folder.join(MESH))?, mesh_routes(folder)?);
    let (routes, start) = (routes.repeat(rounds * MESH_ROUNDS), Instant::now());
    let (vertices, polygons) = rows[2..].split_at(rows[1][0] as usize);
    let corner = |at: &f32| Vec2::from_slice(&vertices[*at as usize]);
    let polygons = polygons.iter().map(|row| row[1..=row[0] as usize].iter().map(corner));
    let mesh = NavMesh2d::from_polygons(polygons)?;
    ask(&routes, |from, to| Some(mesh.path(from.into(), to.into())?.length()))?;
    Ok(json!({ "ms": ms_since(start) }))
}
