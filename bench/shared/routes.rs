//! Reads the maps and queries of the job `paths`. Both programs that it compares compile this file.

use std::fs::read_to_string;
use std::path::Path;

use crate::timing::Result;

/// The mesh's queries are so quick that they are asked this many times over.
pub const MESH_ROUNDS: usize = 100;
pub const MESH: &str = "polyanya/arena-merged.mesh";

/// From, to, and the shortest length.
pub type Route = ([f32; 2], [f32; 2], f32);

pub struct Map {
    /// By row, and then by column.
    pub open: Vec<Vec<bool>>,
    pub routes: Vec<Route>,
}

/// The numbers on each line of a file, after its first.
pub fn rows(path: &Path) -> Result<Vec<Vec<f32>>> {
    let numbers = |line: &str| line.split_whitespace().filter_map(|it| it.parse().ok()).collect();
    Ok(read(path)?.lines().skip(1).map(numbers).collect())
}

fn read(path: &Path) -> Result<String> {
    Ok(read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?)
}

fn routes(path: &Path) -> Result<Vec<Route>> {
    let route = |row: &Vec<f32>| row.last_chunk().map(|&[a, b, c, d, far]| ([a, b], [c, d], far));
    Ok(rows(path)?.iter().filter_map(route).collect())
}

/// Moving AI's maps.
pub fn maps(folder: &Path) -> Result<Vec<Map>> {
    let map = |name: &str| {
        let text = read(&folder.join(format!("grids/{name}.map")))?;
        let open = text.lines().skip(4).map(|row| row.bytes().map(|it| it == b'.').collect());
        let routes = routes(&folder.join(format!("grids/{name}.map.scen")))?;
        Ok(Map { open: open.collect(), routes })
    };
    ["16room_000", "maze512-8-0", "random512-20-0"].into_iter().map(map).collect()
}

pub fn mesh_routes(folder: &Path) -> Result<Vec<Route>> {
    routes(&folder.join("polyanya/arena-lengths.tsv"))
}

/// Asks for each route's length, and fails if one is not the shortest.
pub fn ask(routes: &[Route], length: impl Fn([f32; 2], [f32; 2]) -> Option<f32>) -> Result<()> {
    routes.iter().try_for_each(|&(from, to, shortest)| match length(from, to) {
        Some(found) if (found - shortest).abs() <= 1e-3_f32.max(shortest * 1e-4) => Ok(()),
        found => Err(format!("from {from:?} to {to:?} is {shortest}, not {found:?}").into()),
    })
}
