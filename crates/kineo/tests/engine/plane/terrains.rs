use std::collections::BTreeSet;

use super::*;

/// The 47 sums of links, with the top as 1 and each next way clockwise twice the one before.
const BLOB: [u8; 47] = [
    0, 1, 4, 5, 7, 16, 17, 20, 21, 23, 28, 29, 31, 64, 65, 68, 69, 71, 80, 81, 84, 85, 87, 92, 93,
    95, 112, 113, 116, 117, 119, 124, 125, 127, 193, 197, 199, 209, 213, 215, 221, 223, 241, 245,
    247, 253, 255,
];

fn map_of(terrain: Terrain) -> TileMap {
    TileMap::new(Tileset::default().with_terrain("wall", terrain), Vec2::ONE)
}

/// The indices in the cells from (0, 0) on, from the top row down, with −1 for none.
fn indices<const W: usize, const H: usize>(map: &TileMap) -> [[i32; W]; H] {
    let index = |x, y| map.get(ivec2(x as i32, y as i32)).map_or(-1, |tile| tile.index() as i32);
    std::array::from_fn(|row| std::array::from_fn(|x| index(x, H - 1 - row)))
}

/// Makes random edits, and gives each to `check` with the map after it.
fn edit_at_random(terrain: Terrain, mut check: impl FnMut(IVec2, bool, &TileMap)) {
    let (mut map, rng) = (map_of(terrain), &mut Rng::new(4));
    for _ in 0..400 {
        let (cell, on) = (ivec2(rng.range_int(-3..3), rng.range_int(-3..3)), rng.chance(0.65));
        _ = if on { map.set_terrain(cell, "wall") } else { map.remove_terrain(cell) };
        check(cell, on, &map);
    }
}

fn keep(set: &mut BTreeSet<[i32; 2]>, cell: IVec2, on: bool) {
    _ = if on { set.insert(cell.into()) } else { set.remove(&cell.to_array()) };
}

fn near_cells() -> impl Iterator<Item = IVec2> {
    (0..64).map(|at| ivec2(at % 8 - 4, at / 8 - 4))
}

#[test]
fn edges_and_blobs_match_their_neighbours_after_any_edits() {
    for is_blob in [false, true] {
        let mut walls = BTreeSet::new();
        let terrain = if is_blob { Terrain::blob(0..47) } else { Terrain::edges(0..16) };
        edit_at_random(terrain, |cell, on, map| {
            keep(&mut walls, cell, on);
            for cell in near_cells() {
                let has = |x: i32, y: i32| u8::from(walls.contains(&[cell.x + x, cell.y + y]));
                let corner = |x, y| has(x, y) * has(x, 0) * has(0, y);
                let [top, right, bottom, left] = [has(0, 1), has(1, 0), has(0, -1), has(-1, 0)];
                let corners = 2 * corner(1, 1)
                    + 8 * corner(1, -1)
                    + 32 * corner(-1, -1)
                    + 128 * corner(-1, 1);
                let links = top + 4 * right + 16 * bottom + 64 * left + corners;
                let index = match is_blob {
                    true => BLOB.binary_search(&links).unwrap() as u32,
                    false => u32::from(top + 2 * right + 4 * bottom + 8 * left),
                };
                assert_eq!(map.get(cell), (has(0, 0) == 1).then_some(Tile::new(index)));
            }
        });
    }
}

#[test]
fn a_cell_of_corners_sets_and_clears_its_four_corners() {
    let mut corners = BTreeSet::new();
    edit_at_random(Terrain::corners(0..16), |cell, on, map| {
        (0..4).for_each(|at| keep(&mut corners, cell + ivec2(at % 2, at / 2), on));
        for cell in near_cells() {
            let has = |x: i32, y: i32| u32::from(corners.contains(&[cell.x + x, cell.y + y]));
            let index = has(1, 1) + 2 * has(1, 0) + 4 * has(0, 0) + 8 * has(0, 1);
            assert_eq!(map.get(cell).map_or(0, Tile::index), index);
        }
    });
}

#[test]
fn corners_spread_over_the_background_but_over_nothing_else() {
    let mut map = map_of(Terrain::corners(0..16).with_background(20))
        .with_rows(&["..#", "...", "..."], &[('.', 20), ('#', 30)]);
    map.set_terrain(ivec2(1, 1), "wall");
    assert_eq!(indices(&map), [[2, 6, 30], [3, 15, 12], [1, 9, 8]]);
    map.remove_terrain(ivec2(1, 1));
    assert_eq!(indices(&map), [[20, 20, 30], [20; 3], [20; 3]]);
}

#[test]
fn a_missing_tile_falls_back_to_one_with_the_right_sides() {
    let rows = ["### ", "####", "####"];
    let map = map_of(Terrain::block(0..9)).with_rows(&rows, &[('#', 4)]).with_terrains_matched();
    assert_eq!(indices(&map), [[0, 1, 2, -1], [3, 4, 4, 2], [6, 7, 7, 8]]);
    let inner = Terrain::block(0..9).with_tile(!Terrain::TOP_RIGHT, 9, 1.0);
    let map = map_of(inner).with_rows(&rows, &[('#', 4)]).with_terrains_matched();
    assert_eq!(indices(&map), [[0, 1, 2, -1], [3, 4, 9, 2], [6, 7, 7, 8]]);
}

#[test]
fn variants_follow_their_weights_and_not_the_order_of_edits() {
    let terrain = Terrain::block(0..9).with_tile(255, 9, 3.0).with_tile(255, 10, 0.0);
    let (mut filled, mut by_hand) = (map_of(terrain.clone()), map_of(terrain));
    filled.fill_terrain(IVec2::ZERO, IVec2::splat(41), "wall");
    for at in (0..42 * 42).rev() {
        by_hand.set_terrain(ivec2(at / 42, at % 42), "wall");
    }
    assert_eq!(filled, by_hand);
    let count = |index| filled.tiles().filter(|(_, tile)| tile.index() == index).count();
    assert!(count(9).abs_diff(1200) < 60 && count(4) + count(9) == 1600 && count(10) == 0);
}

#[test]
fn terrains_give_way_to_each_other_and_link_to_joined_tiles() {
    let pipes = Tileset::default().with_terrain("pipe", Terrain::edges(0..16).with_joined([16]));
    let tileset = Tileset::sheet(SpriteSheet::new(Image::WHITE, 1, 1, 100), 1)
        .with_terrain("road", Terrain::edges(0..16).with_background(50))
        .with(pipes);
    let mut map = TileMap::new(tileset, Vec2::ONE).with_tiles([(ivec2(3, 0), 116)]);
    map.fill_terrain(IVec2::ZERO, ivec2(2, 0), "road");
    assert_eq!(indices(&map), [[2, 10, 8, 116]]);
    map.set_terrain(ivec2(2, 0), "pipe");
    assert_eq!(indices(&map), [[2, 8, 102, 116]]);
    assert_eq!([1, 2, 3].map(|x| map.terrain(ivec2(x, 0))), [Some("road"), Some("pipe"), None]);
    assert!(map.remove_terrain(IVec2::ZERO) && !map.remove_terrain(ivec2(3, 0)));
    assert!(!map.set_terrain(IVec2::ZERO, "river"));
    assert_eq!(indices(&map), [[50, 0, 102, 116]]);
    assert_eq!(
        serde_json::from_str::<TileMap>(&serde_json::to_string(&map).unwrap()).unwrap(),
        map
    );
}

#[test]
fn staggered_diamonds_link_across_their_sides_and_hexagons_are_refused() {
    let mut map = map_of(Terrain::edges(0..16)).with_grid(Grid::Staggered(Stagger::OddRows));
    for cell in [ivec2(0, 0), ivec2(0, 1), ivec2(1, 0)] {
        map.set_terrain(cell, "wall");
    }
    // The top is up to the right, and the right is down to the right.
    assert_eq!(indices(&map), [[4 + 2, -1], [1, 8]]);
    let hexagons = Grid::Hexagonal { stagger: Stagger::OddRows, side: 0.5 };
    assert!(!map.with_grid(hexagons).set_terrain(IVec2::ZERO, "wall"));
}
