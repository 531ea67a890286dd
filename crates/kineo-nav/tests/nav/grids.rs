use std::collections::BTreeMap;

use glam::{IVec2, ivec2};
use kineo_core::serial::digest::digest;
use kineo_core::{Grid, Image, Rng, SpriteSheet, Stagger, TileMap, Tileset};
use kineo_nav::NavGrid;

use super::*;

fn cells(min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| ivec2(x, y)))
}

/// The cost from each cell to a goal, by relaxing until nothing changes. Neighbours are known by how far
/// apart their middles are drawn: `side` across a side, and for squares √2 times that across a corner.
fn slow_costs(grid: &NavGrid, goal: IVec2, side: f32, diagonals: bool) -> BTreeMap<[i32; 2], f32> {
    let apart = |a, b| grid.cell_center(a).distance(grid.cell_center(b)) / side;
    let around = |cell: IVec2| cells(cell - 2, cell + 2);
    let (mut costs, mut waiting) =
        (BTreeMap::new(), std::collections::VecDeque::from([(goal, 0.0)]));
    while let Some((cell, cost)) = waiting.pop_front() {
        if !grid.is_open(cell) || costs.get(&cell.to_array()).is_some_and(|it| *it <= cost + 1e-4) {
            continue;
        }
        costs.insert(cell.to_array(), cost);
        for (next, length) in around(cell).map(|next| (next, apart(cell, next))) {
            let mut beside =
                around(cell).filter(|it| apart(*it, cell).max(apart(*it, next)) < 1.01);
            let is_diagonal = diagonals && length < 1.42 && beside.all(|it| grid.is_open(it));
            if let Some(other) =
                grid.cost(next).filter(|_| next != cell && (length < 1.01 || is_diagonal))
            {
                waiting.push_back((next, cost + length * (other + grid.cost(cell).unwrap()) / 2.0));
            }
        }
    }
    costs
}

#[test]
fn paths_and_flow_fields_are_the_cheapest_on_every_kind_of_grid() {
    let high = 2.0 / 3_f32.sqrt();
    let mut kinds =
        vec![(Grid::Orthogonal, Vec2::ONE), (Grid::Isometric, Vec2::splat(2_f32.sqrt()))];
    for stagger in [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns]
    {
        let is_rows = matches!(stagger, Stagger::OddRows | Stagger::EvenRows);
        let size = if is_rows { vec2(1.0, high) } else { vec2(high, 1.0) };
        kinds.push((Grid::Hexagonal { stagger, side: high / 2.0 }, size));
        kinds.push((Grid::Staggered(stagger), Vec2::splat(2_f32.sqrt())));
    }
    let tileset =
        Tileset::sheet(SpriteSheet::new(Image::named("tiles"), 1, 1, 2), 1).with_solid([1]);
    let (mut rng, min, max) = (Rng::new(1), ivec2(-7, -5), ivec2(6, 7));
    for ((kind, size), variant) in
        kinds.into_iter().flat_map(|kind| (0..6).map(move |it| (kind, it)))
    {
        let tiles = Vec::from_iter(cells(min, max).map(|cell| (cell, u32::from(rng.chance(0.25)))));
        let map =
            TileMap::new(tileset.clone(), size).with_grid(kind).with_scale(3.0).with_tiles(tiles);
        let (diagonals, is_weighted) = (variant % 3 > 0, variant >= 3);
        let mut grid = NavGrid::from_tiles(&map).with_diagonals(diagonals);
        if is_weighted {
            grid = grid.with_costs(|_| rng.range(0.2..5.0));
        }
        let goal = cells(IVec2::ZERO, max).find(|cell| grid.is_open(*cell)).unwrap();
        let (expected, field) = (slow_costs(&grid, goal, 3.0, diagonals), grid.flow_field([goal]));
        for cell in cells(min - 1, max + 1) {
            assert_eq!(grid.cell_at(map.cell_center(cell)), cell);
            let Some(&cost) = expected.get(&cell.to_array()) else {
                assert_eq!(
                    (grid.path(cell, goal), field.cost(cell), field.next(cell)),
                    (None, None, None)
                );
                continue;
            };
            let path = grid.path(cell, goal).unwrap();
            assert_near(path.cost(), cost, 1e-2);
            assert_near(field.cost(cell).unwrap(), cost, 1e-2);
            let legs = path
                .points()
                .windows(2)
                .map(|it| grid.cell_center(it[0]).distance(grid.cell_center(it[1])));
            assert_near(
                legs.inspect(|leg| assert!(*leg < 4.3)).sum::<f32>() / 3.0,
                path.length(),
                1e-3,
            );
            assert!(path.points()[0] == cell && path.points().iter().all(|it| grid.is_open(*it)));
            assert_eq!(std::iter::successors(Some(cell), |it| field.next(*it)).last(), Some(goal));
        }
    }
}

#[test]
fn jumping_finds_what_a_flood_finds_on_wide_open_ground_too() {
    let mut rng = Rng::new(2);
    for share in [0.0, 0.002, 0.03, 0.3] {
        let grid =
            NavGrid::new(ivec2(150, 110), |cell| cell == ivec2(40, 50) || !rng.chance(share));
        let field = grid.flow_field([ivec2(40, 50)]);
        for _ in 0..150 {
            let from = ivec2(rng.range_int(0..150), rng.range_int(0..110));
            let length = grid.path(from, ivec2(40, 50)).map(|it| it.length());
            assert_near(length.unwrap_or(-1.0), field.cost(from).unwrap_or(-1.0), 2e-3);
        }
    }
}

#[test]
fn an_edit_changes_the_way_leaves_clones_alone_and_is_cheap_to_hash() {
    let before = NavGrid::new(ivec2(1000, 1000), |cell| cell.x != 2 || cell.y == 0 || cell.y == 4);
    let mut grid = before.clone();
    let cost = |grid: &NavGrid| grid.path(ivec2(1, 0), ivec2(3, 0)).map(|it| it.cost());
    digest(&grid).unwrap();
    grid.set_cost(ivec2(2, 0), 3.0);
    assert!(digest(&grid).unwrap().words < 6000);
    assert_eq!((cost(&before), cost(&grid)), (Some(2.0), Some(4.0)));
    grid.set_cost(ivec2(2, 0), 30.0);
    assert_eq!(cost(&grid), Some(10.0));
    for blocking in [None, Some(0.0), Some(-1.0), Some(f32::NAN), Some(f32::INFINITY)] {
        let mut grid = grid.clone();
        [0, 4].into_iter().for_each(|y| grid.set_cost(ivec2(2, y), blocking));
        assert_eq!(cost(&grid), None);
    }
}

#[test]
fn a_flow_field_leads_to_the_nearest_goal_in_the_grids_own_place() {
    let grid =
        NavGrid::new(ivec2(9, 1), |_| true).with_placement(vec2(100.0, 0.0), vec2(10.0, 10.0));
    let field = grid.flow_field([ivec2(0, 0), ivec2(8, 0), ivec2(4, 7)]);
    let ways = [105.0, 131.0, 159.0, 500.0].map(|x| field.direction(vec2(x, 5.0)));
    assert_eq!(ways, [Vec2::ZERO, Vec2::NEG_X, Vec2::X, Vec2::ZERO]);
}

#[test]
fn sizes_and_cells_out_of_range_give_none() {
    for size in [ivec2(0, 5), ivec2(-3, -3), IVec2::MAX, IVec2::MIN] {
        let mut grid = NavGrid::new(size, |_| true);
        grid.set_cost(IVec2::ZERO, 1.0);
        assert!(grid.extent().is_none() && grid.path(IVec2::ZERO, IVec2::ZERO).is_none());
    }
    let grid = NavGrid::new(ivec2(2, 2), |_| true);
    assert!(grid.path(IVec2::MIN, IVec2::ONE).or(grid.path(IVec2::ONE, IVec2::MAX)).is_none());
    assert_eq!(grid.path(IVec2::ONE, IVec2::ONE).unwrap().points(), [IVec2::ONE]);
    assert_eq!(grid.flow_field([IVec2::MAX]).direction(Vec2::NAN), Vec2::ZERO);
}
