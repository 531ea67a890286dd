//! The rule that picks a tile by what is around it.
//!
//! A tile's *links* are the sides and corners at which its terrain goes on, a bit each.

use glam::{IVec2, ivec2};
use serde::{Deserialize, Serialize};

use super::Tile;
use crate::Rng;

/// The way to the neighbour of each bit of the links.
pub(super) const AROUND: [IVec2; 8] = [
    ivec2(0, 1),
    ivec2(1, 1),
    ivec2(1, 0),
    ivec2(1, -1),
    ivec2(0, -1),
    ivec2(-1, -1),
    ivec2(-1, 0),
    ivec2(-1, 1),
];

const SIDES: u8 = 0b0101_0101;
pub(super) const CORNERS: u8 = !SIDES;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Scheme {
    Edges,
    Corners,
    Blob,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Choice {
    tile: Tile,
    links: u8,
    weight: f32,
}

/// The tiles of a wall, a road or a lake, each with the sides and corners at which it goes on into
/// its neighbours. Give it to a [`Tileset`](crate::Tileset::with_terrain), and
/// [`TileMap::set_terrain`](crate::TileMap::set_terrain) picks among them.
///
/// Those *links* are a sum of [`Terrain::TOP`] and the seven constants after it. Where no tile has
/// the links that a cell needs, it gets the nearest: the right sides count before the right corners.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terrain {
    scheme: Scheme,
    choices: Vec<Choice>,
    /// The indices of other tiles that it links to.
    joined: Vec<u32>,
    background: Option<Tile>,
}

impl Terrain {
    /// The link to the cell at y + 1.
    pub const TOP: u8 = 1;
    /// The link to the cell at x + 1 and y + 1.
    pub const TOP_RIGHT: u8 = 2;
    /// The link to the cell at x + 1.
    pub const RIGHT: u8 = 4;
    /// The link to the cell at x + 1 and y − 1.
    pub const BOTTOM_RIGHT: u8 = 8;
    /// The link to the cell at y − 1.
    pub const BOTTOM: u8 = 16;
    /// The link to the cell at x − 1 and y − 1.
    pub const BOTTOM_LEFT: u8 = 32;
    /// The link to the cell at x − 1.
    pub const LEFT: u8 = 64;
    /// The link to the cell at x − 1 and y + 1.
    pub const TOP_LEFT: u8 = 128;

    /// Links at the four sides only: roads, pipes and fences. The place of each of the 16 `tiles` is
    /// the sum of 1 for the top, 2 for the right, 4 for the bottom and 8 for the left.
    pub fn edges(tiles: impl IntoIterator<Item = u32>) -> Terrain {
        Terrain::in_rising_order(Scheme::Edges, tiles)
    }

    /// Links at the four corners only: grass, sand and water. The place of each of the 16 `tiles` is
    /// the sum of 1 for the top right, 2 for the bottom right, 4 for the bottom left and 8 for the
    /// top left.
    ///
    /// Setting or removing a cell changes its four corners, and so the nearer half of each cell
    /// around it.
    pub fn corners(tiles: impl IntoIterator<Item = u32>) -> Terrain {
        Terrain::in_rising_order(Scheme::Corners, tiles)
    }

    /// Links at the sides, and at each corner between two linked sides: walls and caves. The 47
    /// `tiles` are in the rising order of their links: 0, 1, 4, 5, 7, 16 and so on to 255.
    pub fn blob(tiles: impl IntoIterator<Item = u32>) -> Terrain {
        Terrain::in_rising_order(Scheme::Blob, tiles)
    }

    /// A [blob](Terrain::blob) of just nine tiles, which draw a box of 3 × 3 row by row from its top
    /// left. Add its inner corners, if there are any, with [`Terrain::with_tile`].
    pub fn block(tiles: impl IntoIterator<Item = u32>) -> Terrain {
        let cells = (0..9).map(|at| ivec2(at % 3 - 1, 1 - at / 3));
        let links = cells.map(|cell| links_where(|way| (cell + way).abs().max_element() <= 1));
        Terrain::of(Scheme::Blob, links, tiles)
    }

    fn in_rising_order(scheme: Scheme, tiles: impl IntoIterator<Item = u32>) -> Terrain {
        Terrain::of(scheme, (0..=u8::MAX).filter(|&links| scheme.keep(links) == links), tiles)
    }

    fn of(
        scheme: Scheme,
        links: impl Iterator<Item = u8>,
        tiles: impl IntoIterator<Item = u32>,
    ) -> Terrain {
        let empty = Terrain { scheme, choices: Vec::new(), joined: Vec::new(), background: None };
        links.zip(tiles).fold(empty, |terrain, (links, tile)| terrain.with_tile(links, tile, 1.0))
    }

    /// Adds a tile, which may be mirrored or turned, or changes one that it has.
    ///
    /// Tiles with the same links are variants. Each cell picks one by its own x and y, with chances
    /// in proportion to their weights; those given to a constructor weigh 1. A tile that weighs 0 is
    /// only picked if it has no variant that weighs more.
    pub fn with_tile(mut self, links: u8, tile: impl Into<Tile>, weight: f32) -> Self {
        let weight = if weight.is_finite() { weight.max(0.0) } else { 0.0 };
        let choice = Choice { tile: tile.into(), links: self.scheme.keep(links), weight };
        self.choices.retain(|other| other.tile != choice.tile);
        self.choices.push(choice);
        self
    }

    /// Makes its edges or its blob link to these other tiles too, as a wall does to a door.
    pub fn with_joined(mut self, indices: impl IntoIterator<Item = u32>) -> Self {
        self.joined.extend(indices);
        self
    }

    /// The tile that is left where it is removed, such as a floor. Default: none; or, for corners,
    /// the tile without links.
    pub fn with_background(self, tile: impl Into<Tile>) -> Self {
        Terrain { background: Some(tile.into()), ..self }
    }

    pub(super) fn is_by_corners(&self) -> bool {
        self.scheme == Scheme::Corners
    }

    pub(super) fn is_empty(&self) -> bool {
        self.choices.is_empty()
    }

    /// The links of a tile, if it is one of these or a mirrored or turned copy of one.
    pub(super) fn links_of(&self, tile: Tile) -> Option<u8> {
        let copies = self.choices.iter().filter(|choice| choice.tile.index() == tile.index());
        copies.min_by_key(|choice| choice.tile != tile).map(|choice| choice.links)
    }

    /// Whether a tile shows any of it.
    pub(super) fn covers(&self, tile: Tile) -> bool {
        self.links_of(tile).is_some_and(|links| links != 0 || !self.is_by_corners())
    }

    pub(super) fn links_to(&self, tile: Tile) -> bool {
        self.covers(tile) || self.joined.contains(&tile.index())
    }

    pub(super) fn background(&self) -> Option<Tile> {
        self.background
    }

    /// The tile for a cell that has these neighbours. It stays `current` if that fits as well as any.
    pub(super) fn pick(&self, cell: IVec2, links: u8, current: Option<Tile>) -> Option<Tile> {
        let links = self.scheme.keep(links);
        if self.is_by_corners() && links == 0 {
            let has_blank = self.choices.iter().any(|choice| choice.links == 0);
            if self.background.is_some() || !has_blank {
                return self.background;
            }
        }
        let faults = |offered: u8| {
            let wrong = offered ^ links;
            // A link too many hides a border; one too few would cut the terrain in two.
            (
                (wrong & SIDES).count_ones(),
                wrong.count_ones(),
                (wrong & links).count_ones(),
                offered,
            )
        };
        let best = self.choices.iter().map(|it| it.links).min_by_key(|offered| faults(*offered))?;
        if current.and_then(|tile| self.links_of(tile)) == Some(best) {
            return current;
        }
        let variants = || self.choices.iter().filter(|choice| choice.links == best);
        let seed = u64::from(cell.x.cast_unsigned()) << 32 | u64::from(cell.y.cast_unsigned());
        let mut left = Rng::new(seed).next_f32() * variants().map(|it| it.weight).sum::<f32>();
        let picked = variants().find(|choice| {
            left -= choice.weight;
            left < 0.0
        });
        picked.or_else(|| variants().next()).map(|choice| choice.tile)
    }

    /// The same rule, for tiles that are `count` places further on.
    pub(super) fn renumbered(&self, count: u32) -> Terrain {
        let choices =
            self.choices.iter().map(|it| Choice { tile: it.tile.renumbered(count), ..*it });
        Terrain {
            scheme: self.scheme,
            choices: choices.collect(),
            joined: self.joined.iter().map(|index| index.saturating_add(count)).collect(),
            background: self.background.map(|tile| tile.renumbered(count)),
        }
    }
}

impl Scheme {
    /// The links that it tells apart.
    fn keep(self, links: u8) -> u8 {
        match self {
            Scheme::Edges => links & SIDES,
            Scheme::Corners => links & CORNERS,
            Scheme::Blob => links & (SIDES | links.rotate_left(1) & links.rotate_right(1)),
        }
    }
}

/// The links whose ways pass a test.
pub(super) fn links_where(test: impl Fn(IVec2) -> bool) -> u8 {
    (0..).zip(AROUND).fold(0, |links, (bit, way)| links | u8::from(test(way)) << bit)
}
