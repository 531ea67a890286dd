//! The path queries, in the crates pathfinding and polyanya.

use std::path::Path;
use std::time::Instant;

use bevy::math::I16Vec2;
use pathfinding::prelude::astar;
use polyanya::{Mesh, PolyanyaFile};
use serde_json::{Value, json};

use crate::routes::{MESH, MESH_ROUNDS, ask, maps, mesh_routes};
use crate::timing::{Result, ms_since};

/// The costs of a straight move and of a diagonal one, which must be whole numbers.
const STRAIGHT: u32 = 100_000;
const DIAGONAL: u32 = 141_421;
const MOVES: [[i16; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

fn octile(apart: I16Vec2) -> u32 {
    let apart = apart.abs().as_uvec2();
    apart.max_element() * STRAIGHT + apart.min_element() * (DIAGONAL - STRAIGHT)
}

pub fn grid(folder: &Path) -> Result<Value> {
    let (maps, start) = (maps(folder)?, Instant::now());
    for map in maps {
        let is_open = &|cell: I16Vec2| {
            map.open.get(cell.y as usize).and_then(|row| row.get(cell.x as usize)) == Some(&true)
        };
        let neighbors = |&cell: &I16Vec2| {
            let moves = MOVES.into_iter().map(I16Vec2::from).filter(move |by| {
                let corners = [by.with_x(0), by.with_y(0)];
                let is_straight = by.x * by.y == 0;
                is_open(cell + by) && (is_straight || corners.iter().all(|it| is_open(cell + it)))
            });
            moves.map(move |by| (cell + by, octile(by)))
        };
        ask(&map.routes, |from, to| {
            let [from, to] = [from, to].map(|it| I16Vec2::from(it.map(|at| at as i16)));
            let (_, cost) = astar(&from, neighbors, |cell| octile(to - cell), |cell| *cell == to)?;
            Some(cost as f32 / STRAIGHT as f32)
        })?;
    }
    Ok(json!({ "ms": ms_since(start) }))
}

pub fn mesh(folder: &Path) -> Result<Value> {
    let file = PolyanyaFile::from_bytes(&std::fs::read(folder.join(MESH))?);
    let (routes, start) = (mesh_routes(folder)?.repeat(MESH_ROUNDS), Instant::now());
    let mesh = Mesh::try_from(file)?;
    let place = |point: [f32; 2]| polyanya::Coords::on_mesh(point.into());
    ask(&routes, |from, to| Some(mesh.path(place(from), place(to))?.length))?;
    Ok(json!({ "ms": ms_since(start) }))
}
