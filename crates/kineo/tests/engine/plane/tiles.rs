use kineo::testing::render;

use super::*;
use crate::pictures::stills;

/// One red tile in the cell (0, 0), three cells tall.
fn tree() -> TileMap {
    let tileset = Tileset::image(Image::WHITE, (1, 1)).with_size(vec2(8.0, 24.0));
    TileMap::new(tileset, Vec2::splat(8.0)).with_rows(&["#"], &[('#', 0)]).with_tint(RED)
}

/// Whether a green hero whose feet are at `y` hides the point (4, 6) of a map.
fn hero_is_in_front(map: impl Into<Node>, y: f32) -> bool {
    let hero = block(1, 60.0, 60.0).with_pos(vec2(0.0, y)).with_tint(GREEN).with_y_sort(true);
    let picture = render(&plane().with(hero).with(map), 64, 64).unwrap();
    pixel_at(&picture, 4.0, 6.0) == [0, 255, 0, 255]
}

#[test]
fn a_hero_passes_behind_and_in_front_of_a_tile_where_it_stands() {
    let map = tree().with_y_sort(true);
    let lowered = map.clone().with_tileset(map.tileset().clone().with_sort_offset([0], -8.0));
    let joined = Tileset::image(Image::WHITE, (1, 1)).with(lowered.tileset().clone());
    let cases: [(Node, f32); 8] = [
        (map.clone().into(), 0.0),
        (lowered.clone().into(), -8.0),
        (map.clone().with_tileset(joined).with_rows(&["#"], &[('#', 1)]).into(), -8.0),
        (lowered.with_sort_offset(3.0).with_scale(2.0).into(), -10.0),
        (Shared::new([map.clone().with_pos(vec2(0.0, -5.0))]).into(), -5.0),
        (Group::new(1).with_pos_2d(vec2(0.0, -7.0)).with(map.clone()).into(), -7.0),
        (map.clone().with_grid(Grid::Isometric).with_pos(vec2(0.0, 2.0)).into(), 2.0),
        (map.with_grid(Grid::Staggered(Stagger::OddRows)).into(), 4.0),
    ];
    for (map, foot) in cases {
        assert!(hero_is_in_front(map.clone(), foot - 0.5), "{foot}");
        assert!(!hero_is_in_front(map, foot + 0.5), "{foot}");
    }
    assert!(hero_is_in_front(tree(), 9.0));
}

#[test]
fn stacked_maps_keep_their_order_within_a_row_and_interleave_by_rows() {
    let lower = tree().with_rows(&["##", " #"], &[('#', 0)]).with_y_sort(true);
    let upper = tree().with_rows(&[" #", "  "], &[('#', 0)]).with_y_sort(true).with_tint(BLUE);
    let picture = render(&plane().with(lower).with(upper), 64, 64).unwrap();
    let [red, blue] = [[255, 0, 0, 255], [0, 0, 255, 255]];
    let shown = [(4.0, 20.0), (4.0, 28.0), (12.0, 20.0), (12.0, 28.0)];
    assert_eq!(shown.map(|(x, y)| pixel_at(&picture, x, y)), [blue, red, red, blue]);
}

#[test]
fn a_sorted_map_costs_only_its_tiles_in_view() {
    let mut map = tree().with_y_sort(true);
    map.fill(IVec2::splat(-128), IVec2::splat(127), 0);
    let mut run = stills::made([]);
    stills::show(&mut run, &plane().with(map));
    let stats = run.measure(1.0, 64, 64).unwrap();
    assert_eq!((stats.sprites(), stats.draw_calls()), (10 * 12, 1));
}

#[test]
fn a_tiles_sprite_looks_as_the_tile_does_in_a_map() {
    let mut run = stills::made([image("tiles", 8, 4, |x, y| [x as u8 * 30, y as u8 * 60, 9, 255])]);
    let tileset = Tileset::sheet(SpriteSheet::new(Image::named("tiles"), 4, 4, 2), 1)
        .with_size(Vec2::splat(8.0));
    let turned = Tile::new(1).with_flip(true, false).with_rotation(90.0);
    for tile in [Tile::new(0), turned, Tile::new(7)] {
        let map = TileMap::new(tileset.clone(), Vec2::splat(8.0)).with_tiles([(IVec2::ZERO, tile)]);
        let sprite = tileset.sprite(1, tile, 0.0).with_pos(Vec2::splat(4.0));
        let [in_map, alone] =
            [Node::from(map.with_smooth(false)), sprite.with_smooth(false).into()]
                .map(|node| stills::picture(&mut run, &plane().with(node), 16));
        assert_eq!(in_map.pixels(), alone.pixels());
    }
}

#[test]
fn an_animated_tiles_picture_follows_the_time() {
    let image = Image::named("tiles");
    let tileset = Tileset::sheet(SpriteSheet::new(image, 4, 4, 2).with_margin(1, 1), 2)
        .with_animation(0, [(1, 0.5), (2, 0.25)]);
    let [first, second] = [Region::new(5, 1, 4, 4), Region::new(1, 5, 4, 4)];
    let shown = [0.0, 0.6, 0.8].map(|time| tileset.picture(0, time));
    assert_eq!(shown, [first, second, first].map(|region| Some((image, region))));
    assert_eq!(tileset.sprite(1, 0, 0.6).region(), Some(second));
    assert_eq!(tileset.picture(4, 0.0), None);
}
