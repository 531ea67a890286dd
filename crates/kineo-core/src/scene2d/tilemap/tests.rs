use std::collections::BTreeMap;

use glam::{IVec2, Vec2, ivec2, vec2};

use super::convex::convex_pieces;
use super::*;
use crate::{Rng, SpriteSheet};

const SHEET: Image = Image::named("tiles.png");
const EVERYWHERE: (Vec2, Vec2) = (Vec2::NEG_INFINITY, Vec2::INFINITY);
const STAGGERS: [Stagger; 4] =
    [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns];

fn tileset() -> Tileset {
    Tileset::sheet(SpriteSheet::new(SHEET, 16, 16, 4), 4)
}

fn map_of(tileset: Tileset) -> TileMap {
    TileMap::new(tileset, Vec2::splat(16.0))
}

fn grids() -> impl Iterator<Item = Grid> {
    let shifted =
        STAGGERS.map(|it| [Grid::Staggered(it), Grid::Hexagonal { stagger: it, side: 6.0 }]);
    [Grid::Orthogonal, Grid::Isometric].into_iter().chain(shifted.into_iter().flatten())
}

fn quads(map: &TileMap, (min, max): (Vec2, Vec2), time: f64) -> Vec<TileQuad> {
    let mut quads = Vec::new();
    visit_quads(map, min, max, time, |quad| quads.push(quad));
    quads
}

fn shapes(map: &TileMap, (min, max): (Vec2, Vec2)) -> Vec<Vec<Vec2>> {
    let mut shapes = Vec::new();
    visit_shapes(map, min, max, |shape| shapes.push(shape.points.to_vec()));
    shapes
}

fn below(rng: &mut Rng, limit: u64) -> i32 {
    (rng.next_u64() % limit) as i32
}

fn any_cell(rng: &mut Rng) -> IVec2 {
    ivec2(below(rng, 80), below(rng, 80)) - 40
}

fn any_point(rng: &mut Rng) -> Vec2 {
    vec2(below(rng, 100_000) as f32, below(rng, 100_000) as f32) * 0.007_31 - 365.0
}

fn area(ring: &[Vec2]) -> f32 {
    (0..ring.len()).map(|at| ring[at].perp_dot(ring[(at + 1) % ring.len()])).sum::<f32>() * 0.5
}

fn holds(ring: &[Vec2], point: Vec2) -> bool {
    let edges = (0..ring.len()).map(|at| (ring[at], ring[(at + 1) % ring.len()]));
    edges.into_iter().all(|(a, b)| (b - a).perp_dot(point - a) >= -0.01)
}

#[test]
fn edits_match_a_plain_table_and_leave_clones_alone() {
    let (mut rng, mut map, mut table) = (Rng::new(1), map_of(tileset()), BTreeMap::new());
    let mut kept = Vec::new();
    for round in 0..4000 {
        let (cell, index) = (any_cell(&mut rng), below(&mut rng, 16) as u32);
        if round % 1000 == 500 {
            let far = cell + any_cell(&mut rng) + 40;
            map.fill(cell, far, index);
            for x in cell.x..=far.x {
                table.extend((cell.y..=far.y).map(|y| ([x, y], index)));
            }
        } else if index < 8 {
            assert_eq!(map.remove(cell).map(Tile::index), table.remove(&cell.to_array()));
        } else {
            map.set(cell, index);
            table.insert(cell.to_array(), index);
        }
        if round % 400 == 0 {
            kept.push((map.clone(), table.clone(), map.extent()));
        }
    }
    for (map, table, extent) in kept {
        let tiles = map.tiles().map(|(cell, tile)| (cell.to_array(), tile.index()));
        assert_eq!(tiles.collect::<BTreeMap<_, _>>(), table);
        let cells = || table.keys().map(|&cell| IVec2::from(cell));
        assert_eq!(extent, cells().reduce(IVec2::min).zip(cells().reduce(IVec2::max)));
    }
}

#[test]
fn an_edit_of_a_huge_clone_copies_one_chunk() {
    let mut map = map_of(tileset());
    map.fill(IVec2::ZERO, IVec2::splat(4095), 1);
    let mut edited = map.clone();
    edited.set(ivec2(2000, 3000), 2);
    assert_eq!(edited.cells.chunks_apart_from(&map.cells), 1);
    assert_eq!(map.get(ivec2(2000, 3000)), Some(Tile::new(1)));
    assert_eq!(quads(&edited, (vec2(801.0, 801.0), vec2(959.0, 879.0)), 0.0).len(), 10 * 5);
    edited.set(ivec2(2000, 3000), 1);
    assert_eq!(edited, map);
}

#[test]
fn cells_at_the_ends_of_the_numbers_work() {
    for grid in grids() {
        let ends = [(IVec2::MIN, 1), (IVec2::MAX, 2)];
        let map = map_of(tileset().with_solid([1, 2])).with_grid(grid).with_tiles(ends);
        assert_eq!(quads(&map, EVERYWHERE, 0.0).len(), 2);
        assert_eq!(shapes(&map, EVERYWHERE).len(), 2);
        assert!(map.bounds().is_some());
    }
}

#[test]
fn rows_of_text_read_as_they_look() {
    let map = map_of(tileset()).with_rows(&["a.", ".b"], &[('a', 3), ('b', 5)]);
    assert_eq!(map.get(ivec2(0, 1)), Some(Tile::new(3)));
    assert_eq!(map.get(ivec2(1, 0)), Some(Tile::new(5)));
    assert_eq!(map.tiles().count(), 2);
    let placed = map.with_pos(vec2(100.0, 0.0)).with_scale(0.5);
    assert_eq!(placed.bounds(), Some((vec2(100.0, 0.0), vec2(116.0, 16.0)).into()));
    assert_eq!(placed.cell_center(ivec2(1, 0)), vec2(112.0, 4.0));
}

#[test]
fn every_point_lies_in_the_outline_of_its_cell() {
    let mut rng = Rng::new(2);
    for grid in grids() {
        let map = TileMap::new(tileset().with_solid([0]), vec2(20.0, 14.0)).with_grid(grid);
        let map = map.with_pos(vec2(3.0, -7.0)).with_scale(1.5);
        for _ in 0..300 {
            let point = any_point(&mut rng);
            let cell = map.cell_at(point);
            assert_eq!(map.cell_at(map.cell_center(cell)), cell, "{grid:?}");
            let outline =
                shapes(&map.clone().with_tiles([(cell, 0)]), (point - 0.01, point + 0.01));
            assert!(holds(&outline[0], point), "{grid:?} {point} {outline:?}");
        }
    }
}

#[test]
fn sheets_have_margins_and_spacing_and_number_on_from_each_other() {
    let tree = Image::named("tree.png");
    let tileset =
        Tileset::sheet(SpriteSheet::new(SHEET, 16, 16, 4).with_margin(1, 2).with_spacing(3, 3), 4)
            .with(Tileset::image(tree, (20, 40)).with_offset(vec2(-2.0, 1.0)).with_solid([0]));
    assert_eq!((tileset.len(), tileset.shapes(16).len()), (17, 1));
    let map = map_of(tileset).with_tiles([(ivec2(0, 0), 6), (ivec2(1, 0), 16), (ivec2(2, 0), 17)]);
    let [grass, tall] = quads(&map, EVERYWHERE, 0.0)[..] else { panic!() };
    assert_eq!((grass.image, grass.region), (SHEET, [39, 21, 16, 16]));
    assert_eq!((tall.image, tall.corner, tall.up), (tree, vec2(14.0, 1.0), vec2(0.0, 40.0)));
}

#[test]
fn all_eight_flips_move_the_picture_and_its_shape_alike() {
    let mark = TileShape::polygon([vec2(0.0, 0.0), vec2(4.0, 0.0), vec2(0.0, 2.0)]);
    // Where the picture's lower left corner goes, and the point 4 texels to its right.
    let cases = [
        (false, 0.0, [0.0, 0.0], [4.0, 0.0]),
        (false, 90.0, [0.0, 16.0], [0.0, 12.0]),
        (false, 180.0, [16.0, 16.0], [12.0, 16.0]),
        (false, -90.0, [16.0, 0.0], [16.0, 4.0]),
        (true, 0.0, [16.0, 0.0], [12.0, 0.0]),
        (true, 90.0, [0.0, 0.0], [0.0, 4.0]),
        (true, 180.0, [0.0, 16.0], [4.0, 16.0]),
        (true, 270.0, [16.0, 16.0], [16.0, 12.0]),
    ];
    for (flip, degrees, corner, along) in cases {
        let tile = Tile::new(0).with_flip(flip, false).with_rotation(degrees);
        let map = map_of(tileset().with_shape(0, mark.clone())).with_tiles([(IVec2::ZERO, tile)]);
        let quad = quads(&map, EVERYWHERE, 0.0)[0];
        assert_eq!((quad.corner, quad.corner + quad.right / 4.0), (corner.into(), along.into()));
        let shape = &shapes(&map, EVERYWHERE)[0];
        assert!(shape.contains(&corner.into()) && shape.contains(&along.into()), "{tile:?}");
        assert_eq!(area(shape), 4.0);
    }
}

#[test]
fn a_rectangle_gets_just_the_quads_and_shapes_that_touch_it() {
    let mut rng = Rng::new(3);
    let spike = TileShape::polygon([vec2(0.0, 0.0), vec2(70.0, 90.0), vec2(-30.0, 20.0)]);
    let tall = Tileset::image(SHEET, (30, 70)).with_shape(0, spike).with_offset(vec2(-25.0, 9.0));
    let tileset = Tileset::image(SHEET, (16, 16)).with_solid([0]).with(tall);
    for grid in grids() {
        let tiles: Vec<_> = (0..600)
            .map(|at| (any_cell(&mut rng), Tile::new(at % 2).with_rotation(at as f32 * 7.0)))
            .collect();
        let map = map_of(tileset.clone()).with_grid(grid).with_tiles(tiles).with_scale(0.75);
        let (all_quads, all_shapes) = (quads(&map, EVERYWHERE, 0.0), shapes(&map, EVERYWHERE));
        for _ in 0..10 {
            let min = any_point(&mut rng);
            let max = min + any_point(&mut rng).abs() * 0.5;
            let touches = |points: &[Vec2]| {
                let any = |test: &dyn Fn(&Vec2) -> bool| points.iter().any(test);
                (0..2).all(|at| any(&|it| it[at] >= min[at]) && any(&|it| it[at] <= max[at]))
            };
            let mut expected = all_quads.clone();
            expected.retain(|it| {
                touches(&[Vec2::ZERO, it.right, it.up, it.right + it.up].map(|by| it.corner + by))
            });
            assert_eq!(quads(&map, (min, max), 0.0), expected, "{grid:?}");
            let mut expected = all_shapes.clone();
            expected.retain(|points| touches(points));
            assert_eq!(shapes(&map, (min, max)), expected, "{grid:?}");
        }
    }
}

#[test]
fn tiles_are_drawn_from_the_top_down_and_from_left_to_right_unless_told_otherwise() {
    for grid in grids() {
        for (leftwards, upwards) in [(false, false), (true, false), (false, true), (true, true)] {
            let mut map = map_of(tileset()).with_grid(grid).with_draw_order(leftwards, upwards);
            map.fill(ivec2(-3, -3), ivec2(34, 2), 0);
            let way = vec2(if leftwards { -1.0 } else { 1.0 }, if upwards { 1.0 } else { -1.0 });
            let places = quads(&map, EVERYWHERE, 0.0).into_iter().map(|quad| quad.corner * way);
            assert_eq!(places.len(), 38 * 6);
            assert!(places.map(|it| (it.y, it.x)).is_sorted(), "{grid:?}");
        }
    }
}

#[test]
fn an_animated_tile_shows_each_frame_for_its_time() {
    let tileset = tileset().with_animation(0, [(1, 0.25), (2, 0.0), (3, 0.5)]);
    let map =
        map_of(tileset.with_animation(1, [(2, 0.0)])).with_rows(&["ab"], &[('a', 0), ('b', 1)]);
    let shown = |time| quads(&map, EVERYWHERE, time).iter().map(|it| it.region[0] / 16).collect();
    let frames: [Vec<u32>; 5] = [0.0, 0.24, 0.25, 0.74, 750_000.1].map(shown);
    assert_eq!(frames, [[1, 2], [1, 2], [3, 2], [3, 2], [1, 2]]);
}

#[test]
fn a_backdrop_repeats_and_lags_behind_the_camera() {
    let map = TileMap::image(SHEET, (100, 50)).with_repeat(true, false);
    let view = (vec2(-150.0, -500.0), vec2(120.0, 500.0));
    let corners: Vec<_> = quads(&map, view, 0.0).iter().map(|quad| quad.corner).collect();
    assert_eq!(corners, [-200.0, -100.0, 0.0, 100.0].map(|x| vec2(x, 0.0)));
    assert_eq!(quads(&map, EVERYWHERE, 0.0).len(), 513);
    let far = map.with_parallax(vec2(0.25, 1.0)).with_parallax_origin(vec2(20.0, 0.0));
    assert_eq!(parallax_shift(&far, vec2(120.0, 70.0)), vec2(75.0, 0.0));
}

#[test]
fn a_concave_polygon_becomes_convex_pieces_of_the_same_area() {
    let mut rng = Rng::new(4);
    for corners in 3..40 {
        let star = (0..corners).map(|at| {
            let angle = at as f32 / corners as f32 * -std::f32::consts::TAU;
            Vec2::from_angle(angle) * (2 + below(&mut rng, 10)) as f32
        });
        let star: Vec<Vec2> = star.collect();
        let pieces = convex_pieces(&star).unwrap();
        assert!(pieces.iter().all(|piece| piece.iter().all(|&point| holds(piece, point))));
        assert!((pieces.iter().map(|it| area(it)).sum::<f32>() + area(&star)).abs() < 0.01);
    }
    let bow = [vec2(0.0, 0.0), vec2(4.0, 4.0), vec2(4.0, 0.0), vec2(0.0, 4.0)];
    assert_eq!(shape::pieces(&TileShape::polygon(bow)).unwrap().len(), 4);
}

#[test]
fn a_map_with_a_broken_number_has_no_quads() {
    let map = map_of(tileset()).with_tiles([(IVec2::ZERO, 0)]);
    for broken in [map.clone().with_pos(Vec2::NAN), map.clone().with_scale(0.0)] {
        assert!(!is_sound(&broken) && quads(&broken, EVERYWHERE, 0.0).is_empty());
    }
    assert!(quads(&map, (Vec2::NAN, Vec2::NAN), 0.0).is_empty());
}

#[test]
fn a_map_survives_serde_and_stored_tiles_keep_their_meaning() {
    let lava = Properties::default().with("damage", 3);
    let map = map_of(tileset().with_solid([1]).with_properties(1, lava))
        .with_tiles([(ivec2(-31, 0), Tile::new(1).with_flip(true, false).with_rotation(90.0))]);
    let mut stored = serde_json::to_value(&map).unwrap();
    let tiles = r#"{"chunks":[[[-32,0],[[1,null],[1,872415233],[1022,null]]]],"version":1}"#;
    assert_eq!(stored["cells"], serde_json::from_str::<serde_json::Value>(tiles).unwrap());
    let read: TileMap = serde_json::from_str(&stored.to_string()).unwrap();
    assert_eq!(read, map);
    assert_eq!(read.properties(ivec2(-31, 0)).get::<f32>("damage"), Some(3.0));
    stored["cells"]["chunks"][0][1][0][0] = 2.into();
    let error = serde_json::from_value::<TileMap>(stored).unwrap_err().to_string();
    assert!(error.contains("not 32 × 32"), "{error}");
}

#[test]
fn fill_takes_its_corners_in_any_order() {
    let mut map = TileMap::default();
    map.fill(glam::ivec2(0, -1), glam::ivec2(3, -4), 0);
    assert_eq!(map.tiles().count(), 16);
}
