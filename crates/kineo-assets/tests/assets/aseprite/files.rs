//! `.aseprite` files that the tests build.

use glam::vec2;
use kineo_core::{AssetErrorKind, Insets, Markup, Region, Skin, Text, Theme, ThemePart, Ui};

use super::*;
use crate::builder::assert_says;

const NAME: &str = "a.aseprite";
const RED: Pixel = [255, 0, 0, 255];
const GREEN: Pixel = [0, 255, 0, 255];
const BLUE: Pixel = [0, 0, 255, 255];
const NONE: Pixel = [0; 4];

#[track_caller]
fn flat(header: [i32; 4], chunks: Vec<Vec<u8>>) -> Vec<Pixel> {
    frame_of(&Game::with_file(NAME, file(header, &[(100, chunks)])), NAME, 0)
}

#[test]
fn each_blend_mode_follows_its_formula() {
    // Worked out from the PDF specification, for (200, 100, 40) under (60, 180, 120).
    let expected: [[u8; 3]; 19] = [
        [60, 180, 120],
        [47, 71, 19],
        [213, 209, 141],
        [171, 141, 38],
        [60, 100, 40],
        [200, 180, 120],
        [255, 255, 76],
        [21, 35, 0],
        [94, 164, 38],
        [177, 125, 38],
        [140, 80, 80],
        [166, 139, 122],
        [20, 180, 100],
        [181, 106, 61],
        [46, 166, 106],
        [214, 114, 54],
        [255, 255, 160],
        [140, 0, 0],
        [255, 142, 85],
    ];
    for (mode, expected) in (0..).zip(expected) {
        let layers = [layer("a", PLAIN), layer("b", [1, 0, 0, mode, 255])];
        let cels = [cel(0, 0, 0, &[[200, 100, 40, 255]]), cel(1, 0, 0, &[[60, 180, 120, 255]; 2])];
        let found = flat([2, 1, 32, 1], [layers, cels].concat());
        let is_near = (0..3).all(|at| found[0][at].abs_diff(expected[at]) <= 1);
        assert!(is_near && found[1] == [60, 180, 120, 255], "mode {mode}: {found:?}");
    }
}

#[test]
fn a_z_index_moves_a_cel_among_the_layers() {
    let top = |z: [i32; 3]| {
        let layers = ["a", "b", "c"].map(|name| layer(name, PLAIN));
        let cels = [cel(0, 0, z[0], &[RED]), cel(1, 0, z[1], &[GREEN]), cel(2, 0, z[2], &[BLUE])];
        flat([1, 1, 32, 1], [layers, cels].concat())[0]
    };
    assert_eq!([[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 0, -1]].map(top), [BLUE, BLUE, RED, GREEN]);
}

#[test]
fn a_group_fades_as_one_only_in_a_file_that_composes_groups() {
    let chunks = vec![
        layer("group", [1, 1, 0, 0, 128]),
        layer("a", [1, 0, 1, 0, 255]),
        layer("b", [1, 0, 1, 0, 255]),
        cel(1, 0, 0, &[RED, RED]),
        cel(2, 1, 0, &[GREEN]),
    ];
    assert_eq!(flat([2, 1, 32, 1], chunks.clone()), [RED, GREEN]);
    assert_eq!(flat([2, 1, 32, 3], chunks), [[255, 0, 0, 128], [0, 255, 0, 128]]);
}

#[test]
fn hidden_and_reference_layers_show_only_when_they_are_named() {
    let chunks = vec![
        layer("body", PLAIN),
        layer("arms", [0, 1, 0, 0, 0]),
        layer("sword", [1, 0, 1, 0, 255]),
        layer("shield v1.png", [0, 0, 1, 0, 255]),
        layer("sketch", [65, 0, 0, 0, 255]),
        cel(0, 0, 0, &[RED]),
        cel(2, 1, 0, &[GREEN]),
        cel(3, 2, 0, &[BLUE]),
        cel(4, -1, 0, &[BLUE; 9]),
    ];
    let mut game = Game::with_file(NAME, file([3, 1, 32, 1], &[(100, chunks)]));
    assert_eq!(art_of(&game, NAME).layers()[2], "arms/sword");
    for (part, expected) in [
        ("", [RED, NONE, NONE]),
        ("#arms", [NONE, GREEN, NONE]),
        ("#arms/sword", [NONE, GREEN, NONE]),
        ("#body, shield v1.png", [RED, NONE, BLUE]),
    ] {
        let name = format!("{NAME}{part}");
        game.load(&name, [&name]);
        assert_eq!(frame_of(&game, &name, 0), expected, "{name}");
    }
    game.load("typo", ["a.aseprite#Body"]);
    assert_says(game.error("a.aseprite#Body"), r#"no layer "Body"; it has "body", "arms""#);
}

#[test]
fn the_transparent_index_is_a_colour_only_on_the_background() {
    let palette = chunk(4, &[words(&[1]), vec![0, 2, 255, 0, 0, 0, 255, 0]]);
    let with = |flags| {
        let chunks =
            vec![palette.clone(), layer("a", [flags, 0, 0, 0, 255]), cel(0, 0, 0, &[[0], [1]])];
        flat([2, 1, 8, 1], chunks)
    };
    assert_eq!([with(1), with(9)], [[NONE, GREEN], [RED, GREEN]]);
}

#[test]
fn a_palette_of_more_than_256_colours_is_no_fault() {
    let palette = chunk(0x2019, &[dwords(&[300, 0, 299, 0, 0]), [0, 0, 1, 2, 3, 255].repeat(300)]);
    assert_eq!(flat([1, 1, 32, 1], vec![palette, layer("a", PLAIN), cel(0, 0, 0, &[RED])]), [RED]);
}

#[test]
fn a_tile_is_mirrored_as_its_cell_says() {
    let (x, y, diagonal) = (1 << 31, 1 << 30, 1 << 29);
    let shown = |flags: i64| {
        let tiles = deflated([[NONE; 4], [RED, GREEN, BLUE, NONE]].as_flattened().as_flattened());
        let header = [dwords(&[0, 6, 2]), words(&[2, 2]), vec![0; 16], text("")].concat();
        let tileset = chunk(0x2023, &[header, dwords(&[tiles.len() as i64]), tiles]);
        let masks = dwords(&[diagonal - 1, x, y, diagonal]);
        let cells = [words(&[1, 1, 32]), masks, vec![0; 10], deflated(&dwords(&[1 | flags]))];
        flat(
            [2, 2, 32, 1],
            vec![tileset, layer("a", [1, 2, 0, 0, 255]), any_cel([0, 0, 0, 3], &cells)],
        )
    };
    assert_eq!(shown(x), [GREEN, RED, NONE, BLUE]);
    assert_eq!(shown(y), [BLUE, NONE, RED, GREEN]);
    assert_eq!(shown(diagonal), [RED, BLUE, GREEN, NONE]);
}

fn slice(name: &str, flags: i64, keys: &[&[i64]]) -> Vec<u8> {
    chunk(0x2022, &[dwords(&[keys.len() as i64, flags, 0]), text(name), dwords(&keys.concat())])
}

#[test]
fn a_sprite_stands_on_the_pivot_and_slices_are_measured_from_it() {
    let with = |slices: Vec<Vec<u8>>| {
        let frames = [(100, slices), (100, vec![]), (100, vec![])];
        art_of(&Game::with_file(NAME, file([16, 20, 32, 1], &frames)), NAME)
    };
    let feet = slice("feet", 2, &[&[0, 2, 10, 8, 8, 2, 5]]);
    let hit = slice("hit", 1, &[&[1, 10, 4, 9, 6, 1, 2, 5, 3], &[2, 0, 0, 0, 0, 0, 0, 0, 0]]);
    assert_eq!(with(vec![hit.clone()]).sprite(1, 0).origin(), vec2(0.5, 0.5));
    let named = with(vec![feet.clone(), slice("Pivot", 0, &[&[1, 6, 18, 4, 4]])]);
    assert_eq!(named.sprite(1, 0).origin(), vec2(0.5, 0.0));

    let art = with(vec![hit, feet]);
    assert_eq!(art.sprite(1, 2).origin(), vec2(0.25, 0.25));
    assert_eq!(art.slice("feet", 0).unwrap().sprite(1).origin(), vec2(0.25, 0.375));
    assert_eq!([0, 1, 2].map(|frame| art.slice("hit", frame).is_some()), [false, true, false]);
    let hit = art.slice("hit", 1).unwrap();
    assert_eq!(hit.bounds, (vec2(6.0, 5.0), vec2(15.0, 11.0)).into());
    assert_eq!(
        (hit.insets, hit.region.size()),
        (Some(Insets::new(1.0, 2.0, 3.0, 1.0)), vec2(6.0, 6.0))
    );
}

#[test]
fn slices_become_skins_by_their_names_and_icons() {
    let bar = slice("bar-fill", 1, &[&[0, 2, 4, 9, 6, 1, 2, 5, 3]]);
    let frames = [(100, vec![bar, slice("coin", 0, &[&[0, 1, 1, 3, 3]])])];
    let art = art_of(&Game::with_file(NAME, file([16, 20, 32, 1], &frames)), NAME);
    let [left, top, ..] = art.region(0).to_array();
    let (image, coin) = (art.image(), Region::new(left + 1, top + 1, 3, 3));
    let skin = Skin::new(image).with_region(Region::new(left + 2, top + 4, 9, 6));
    let skin = skin.with_borders(Insets::new(1.0, 2.0, 3.0, 1.0));
    assert_eq!(
        Theme::default().with_slices(&art),
        Theme::default().with_skin(ThemePart::BarFill, skin)
    );
    assert_eq!(
        Markup::default().with_slices(&art).parse("<coin>"),
        Text::icon(image).with_region(coin)
    );
    assert_eq!(art.slice("coin", 0).unwrap().ui(), Ui::image(image).with_region(coin));
}

#[test]
fn a_map_shows_the_first_frame_of_a_file_that_the_game_also_loads() {
    let frames =
        [(100, vec![layer("a", PLAIN), cel(0, 0, 0, &[RED])]), (100, vec![cel(0, 0, 0, &[BLUE])])];
    let mut game = Game::new();
    game.write(NAME, file([1, 1, 32, 1], &frames));
    game.write("a.tmx", "<map tilewidth='8' tileheight='8'><imagelayer><image source='a.aseprite'/></imagelayer></map>");
    game.load("pack", [NAME, "a.tmx"]);
    let tiles = game.manifest.tiled_map("a.tmx").unwrap().layers()[0].tiles().unwrap();
    let image = kineo_core::scene2d::tilemap::tileset::images(tiles.tileset()).next().unwrap();
    assert_eq!(game.library.image(image).unwrap().levels[0], RED);
    assert_eq!(frame_of(&game, NAME, 1), [BLUE]);
}

#[test]
fn a_bad_file_is_refused_with_the_place_and_the_cause() {
    use AssetErrorKind::{Malformed, TooLarge, Unsupported};
    let one = |chunks| file([4, 4, 32, 1], &[(100, chunks)]);
    let on_layer = |cel| one(vec![layer("ink", PLAIN), cel]);
    let large = any_cel([0, 0, 0, 2], &[words(&[4096, 4096]), vec![0; 1 << 16]]);
    let mut linked = vec![(1, vec![any_cel([0, 0, 0, 1], &[words(&[0])])]); 40];
    linked[0].1 = vec![layer("ink", PLAIN), large];
    let cases = [
        (b"hello".to_vec(), Malformed, "it is not an Aseprite file"),
        (b"ASEF\0\x01".to_vec(), Unsupported, "Adobe swatch"),
        (one(vec![])[..130].to_vec(), Malformed, "frame 1: it is cut short"),
        (one(vec![cel(3, 0, 0, &[RED])]), Malformed, "chunk 1: a cel is on layer 3"),
        (on_layer(any_cel([0, 0, 0, 1], &[words(&[0])])), Malformed, "linked to frame 1"),
        (on_layer(any_cel([0, 0, 0, 2], &[words(&[-1, -1, 0])])), Malformed, "cannot hold"),
        (
            on_layer(any_cel([0, 0, 0, 2], &[words(&[1, 1, 7, 7])])),
            Malformed,
            "layer \"ink\": its pixels",
        ),
        (one(vec![layer("new", [1, 0, 0, 19, 255])]), Unsupported, "layer \"new\""),
        (one((0..99).map(|depth| layer("", [1, 1, depth, 0, 0])).collect()), TooLarge, "64 levels"),
        (file([20_000, 1, 32, 1], &[(1, vec![])]), TooLarge, "16384"),
        (file([9000, 9000, 32, 1], &[(1, vec![]), (1, vec![])]), TooLarge, "2 frames do not fit"),
        (file([4, 4, 32, 1], &linked), TooLarge, "2 GiB"),
    ];
    for (bytes, kind, says) in cases {
        let game = Game::with_file(NAME, bytes);
        assert_says(game.error(NAME), says);
        assert_eq!(game.error(NAME).kind(), kind, "{says}");
    }
}
