//! Edits a TileMap by Terrains, so that the tiles around each edit match.
//!
//! A map stores nothing for this but its tiles: a cell is of the Terrain that has its tile.

use glam::{IVec2, ivec2, vec2};

use super::terrain::{AROUND, CORNERS, links_where};
use super::{Grid, Terrain, Tile, TileMap, Tileset};

impl TileMap {
    /// Makes a cell part of one of its [Tileset's Terrains](Tileset::with_terrain), and gives it and
    /// its neighbours the tiles that match.
    ///
    /// It returns false and changes nothing if no Terrain with tiles has that name, or if the cells
    /// are hexagons.
    pub fn set_terrain(&mut self, cell: IVec2, name: &str) -> bool {
        self.fill_terrain(cell, cell, name)
    }

    /// [Sets the Terrain](TileMap::set_terrain) of every cell between two opposite corners, both
    /// included.
    pub fn fill_terrain(&mut self, from: IVec2, to: IVec2, name: &str) -> bool {
        let (tileset, min, max) = (self.tileset.clone(), from.min(to), from.max(to));
        let named = self.terrains_in(&tileset).find(|(own, it)| *own == name && !it.is_empty());
        let Some((_, terrain)) = named else { return false };
        let cells = || (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| ivec2(x, y)));
        for cell in cells() {
            if terrain.is_by_corners() {
                self.set_corners(cell, terrain, true);
            } else if !self.get(cell).is_some_and(|tile| terrain.covers(tile)) {
                self.put(cell, terrain.pick(cell, u8::MAX, None));
            }
        }
        for cell in cells() {
            self.match_cell(cell, &tileset);
            if (cell.cmpeq(min) | cell.cmpeq(max)).any() || self.grid() != Grid::Orthogonal {
                self.match_around(cell, &tileset);
            }
        }
        true
    }

    /// Takes a cell out of its Terrain, and gives its neighbours the tiles that match. It leaves the
    /// Terrain's [background](Terrain::with_background). It returns false and changes nothing if
    /// the cell is of no Terrain.
    pub fn remove_terrain(&mut self, cell: IVec2) -> bool {
        let tileset = self.tileset.clone();
        let Some((_, terrain)) = self.terrain_of(cell, &tileset) else { return false };
        match terrain.is_by_corners() {
            true => self.set_corners(cell, terrain, false),
            false => self.put(cell, terrain.background()),
        }
        self.match_cell(cell, &tileset);
        self.match_around(cell, &tileset);
        true
    }

    /// The name of the Terrain that a cell's tile shows, if any.
    pub fn terrain(&self, cell: IVec2) -> Option<&str> {
        self.terrain_of(cell, &self.tileset).map(|(name, _)| name)
    }

    /// Matches all the tiles of Terrains to their neighbours, as if each had just been set. So a
    /// map made [from rows](TileMap::with_rows) needs only one tile for each Terrain: the one with
    /// every link.
    pub fn with_terrains_matched(mut self) -> Self {
        let tileset = self.tileset.clone();
        let tiles: Vec<(IVec2, Tile)> = self.tiles().collect();
        for (cell, tile) in tiles {
            let Some((_, terrain)) = self.terrain_of(cell, &tileset) else { continue };
            if !terrain.is_by_corners() {
                self.put(cell, terrain.pick(cell, self.links_at(cell, terrain), None));
            } else if terrain.links_of(tile) == Some(CORNERS) {
                self.put(cell, terrain.pick(cell, CORNERS, None));
                self.set_corners(cell, terrain, true);
            }
        }
        self
    }

    /// Hexagons have six neighbours, which no Terrain describes.
    fn terrains_in<'a>(
        &self,
        tileset: &'a Tileset,
    ) -> impl Iterator<Item = (&'a str, &'a Terrain)> + use<'a> {
        let fits = !matches!(self.grid(), Grid::Hexagonal { .. });
        tileset.terrains().filter(move |_| fits)
    }

    fn terrain_of<'a>(&self, cell: IVec2, tileset: &'a Tileset) -> Option<(&'a str, &'a Terrain)> {
        let tile = self.get(cell)?;
        self.terrains_in(tileset).find(|(_, terrain)| terrain.covers(tile))
    }

    /// Staggered diamonds have the neighbours that isometric ones do.
    fn neighbour(&self, cell: IVec2, way: IVec2) -> IVec2 {
        let lattice = self.layout.lattice;
        if !matches!(lattice.grid, Grid::Staggered(_)) {
            return cell.wrapping_add(way);
        }
        let halves = vec2((way.x + way.y) as f32, (way.y - way.x) as f32) + 1.0;
        lattice.cell_at(lattice.corner(cell) + halves * lattice.size * 0.5)
    }

    fn links_at(&self, cell: IVec2, terrain: &Terrain) -> u8 {
        links_where(|way| {
            self.get(self.neighbour(cell, way)).is_some_and(|it| terrain.links_to(it))
        })
    }

    fn match_cell(&mut self, cell: IVec2, tileset: &Tileset) {
        let terrain = self.terrain_of(cell, tileset).filter(|(_, it)| !it.is_by_corners());
        if let Some((_, terrain)) = terrain {
            self.put(cell, terrain.pick(cell, self.links_at(cell, terrain), self.get(cell)));
        }
    }

    fn match_around(&mut self, cell: IVec2, tileset: &Tileset) {
        for way in AROUND {
            self.match_cell(self.neighbour(cell, way), tileset);
        }
    }

    /// Turns a cell's four corners on or off, in each tile that has one of them. A neighbour that
    /// holds something else stays as it is.
    fn set_corners(&mut self, cell: IVec2, terrain: &Terrain, on: bool) {
        for way in AROUND.into_iter().chain([IVec2::ZERO]) {
            let at = self.neighbour(cell, way);
            let (tile, is_own) = (self.get(at), way == IVec2::ZERO);
            let links = tile.and_then(|tile| terrain.links_of(tile));
            let is_free = tile.is_none() || tile == terrain.background();
            if links.is_some() || on && (is_free || is_own) {
                let shared = links_where(|corner| (corner * way).cmple(IVec2::ZERO).all());
                let links = links.unwrap_or(0) & !shared | if on { shared } else { 0 };
                self.put(at, terrain.pick(at, links, tile));
            }
        }
    }

    fn put(&mut self, cell: IVec2, tile: Option<Tile>) {
        match tile {
            Some(tile) => self.set(cell, tile),
            None => _ = self.remove(cell),
        }
    }
}
