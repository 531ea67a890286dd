use std::io::Write;

use base64::Engine;
use kineo_core::AssetErrorKind::{self, Malformed, NotFound, OutsideAssets, TooLarge, Unsupported};
use kineo_core::Image;

use super::*;
use crate::builder::assert_says;

const CSV: &str = "encoding='csv'";
const GROUND: &str = "maps/map.tmx: layer \"ground\" (line 3): ";

#[track_caller]
fn assert_fails(text: impl AsRef<[u8]>, kind: AssetErrorKind, parts: &[&str]) {
    let game = load(text);
    parts.iter().for_each(|part| assert_says(game.error(MAP), part));
    assert_eq!(game.error(MAP).kind(), kind);
}

#[test]
fn a_missing_tileset_names_the_layer_that_needs_it() {
    let with_source = |source| with_data(CSV, "0,1,0,0").replace("letters.tsx", source);
    assert_fails(with_source("gone.tsx"), NotFound, &[GROUND, "tileset \"gone.tsx\": no such"]);
    assert_fails(with_source("../../a.tsx"), OutsideAssets, &[GROUND, "\"../../a.tsx\""]);
    assert_fails(with_source("map.tmx"), Malformed, &[GROUND, "not a Tiled tileset"]);

    let unused = load(with_layers("").replace("letters.tsx", "gone.tsx"));
    assert!(unused.manifest.tiled_map(MAP).is_some());
    assert_says(unused.error(MAP), "tileset \"gone.tsx\": no such file");
}

#[test]
fn a_map_that_has_lost_an_image_still_loads_and_says_so() {
    let mut game = game();
    fs::remove_file(game.folder.path().join("assets/maps/letters.png")).unwrap();
    game.write(MAP, with_data(CSV, "1,2,3,4"));
    game.load("pack", [MAP]);
    assert!(game.manifest.tiled_map(MAP).is_some());
    let cause = "tileset \"letters.tsx\": image \"maps/letters.png\": no such file";
    assert_says(game.error(MAP), &format!("{GROUND}{cause}"));
    assert_eq!(game.codes(), ["texture-failed"]);
    assert!(game.library.failed(Image::named("maps/letters.png").into()));
}

#[test]
fn a_tile_id_out_of_range_names_its_cell_or_object() {
    let cause = "the tile id 5 is out of range";
    assert_fails(with_data(CSV, "1,1,1,5"), Malformed, &[GROUND, "column 1, row 1", cause]);
    let object = "<objectgroup name='ground'>\n<object id='9' gid='5'/></objectgroup>";
    assert_fails(with_layers(object), Malformed, &[GROUND, "object 9 (line 4)", cause]);
}

#[test]
fn data_of_the_wrong_length_or_form_is_named() {
    let cases = [
        (CSV, "1,1,1", "2 × 2 cells need 4 ids, and the data has 3"),
        (CSV, "1,1,1,1,1", "the data has more"),
        (CSV, "1,1,-1,1", "column 0, row 1: expected a tile id, found \"-1\""),
        ("encoding='base64'", "AAAA", "3 bytes"),
        ("encoding='base64'", "*", "not base64"),
        ("encoding='base64' compression='zlib'", "AAAA", "garbled"),
        ("encoding='base64' compression='lzma'", "AAAA", "expected one of gzip, zlib, zstd"),
    ];
    for (coding, data, cause) in cases {
        assert_fails(with_data(coding, data), Malformed, &[GROUND, cause]);
    }
}

#[test]
fn a_map_that_unpacks_past_the_limit_is_refused_before_it_is_unpacked() {
    let mut zeros = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    zeros.write_all(&vec![0; 8 << 20]).unwrap();
    let zeros = base64::engine::general_purpose::STANDARD.encode(zeros.finish().unwrap());
    let small = with_data("encoding='base64' compression='zlib'", &zeros);
    assert_fails(&small, Malformed, &[GROUND, "the data has more"]);
    for size in ["width='30000' height='30000'><", "width='1' height='4000000000'><"] {
        let huge = small.replace("width='2' height='2'><", size);
        assert_fails(huge, TooLarge, &[GROUND, "the map unpacks to more than the limit of 2 GiB"]);
    }
}

#[test]
fn nesting_past_the_limits_is_an_error() {
    let xml = |depth| with_layers(&("<group>".repeat(depth) + &"</group>".repeat(depth)));
    let json = |depth| {
        let (open, close) = (r#""layers":[{"type":"group","#.repeat(depth), "}]".repeat(depth));
        format!(r#"{{"tilewidth":1,"tileheight":1,{open}"id":1{close}}}"#)
    };
    map_of(xml(256));
    map_of(json(256));
    assert_fails(xml(1000), TooLarge, &["256 levels"]);
    assert_fails(json(510), TooLarge, &["256 levels"]);
    assert_fails(xml(100_000), TooLarge, &["1024 levels"]);
    assert_fails(json(100_000), TooLarge, &["1024 levels"]);
}

#[test]
fn broken_text_is_named_with_its_place() {
    let whole = with_data(CSV, "1,1,1,1");
    assert_fails("", Malformed, &["the file is empty"]);
    assert_fails(whole.replace("</map>", ""), Malformed, &["line 3", "cut short"]);
    assert_fails(whole.replace("</data>", ""), Malformed, &["line 3", "`</data>`"]);
    assert_fails(
        whole.replace("\n<layer", "\n<<<<<<< HEAD\n<layer"),
        Malformed,
        &["line 3: a merge"],
    );
    assert_fails(whole.replace("'16'", "'wide'"), Malformed, &["tilewidth: expected a whole"]);
    assert_fails(whole.replace("<map", "<map orientation='round'"), Unsupported, &["\"round\""]);
    assert_fails("{\n\"layers\": [1]}", Malformed, &["line 2: layer: expected an object"]);
    assert_fails("{\n\"layers\": [", Malformed, &["line 2", "cut short"]);
}

#[test]
fn layers_that_are_too_large_together_fail_before_any_is_unpacked() {
    let layer = "<layer name='ground' width='16384' height='16384'><data>garbled</data></layer>";
    let layers = format!("{layer}<group>{layer}{layer}</group>");
    assert_fails(with_layers(&layers), TooLarge, &[GROUND, "the limit of 2 GiB"]);
}

#[test]
fn a_blend_mode_is_told_to_be_left_out() {
    let game = load(with_layers("<group mode='normal'><objectgroup name='a' mode='add'/></group>"));
    assert_eq!(game.codes(), ["asset-flawed"]);
    assert_says(&game.warnings.all()[0], "layer \"a\" (line 3): its blend mode \"add\"");
}

#[test]
fn a_style_of_text_that_is_not_drawn_is_named() {
    let with_text = |object: &str, text: &str| {
        let object = format!("<object id='7' {object}><text {text}>Hi</text></object>");
        load(with_layers(&format!("<objectgroup name='ground'>{object}</objectgroup>")))
    };
    let game = with_text("", "fontfamily='Impact' bold='1' italic='0' halign='justify'");
    assert_says(&game.warnings.all()[0], &format!("{GROUND}object 7 (line 3): its text is drawn"));
    assert_says(&game.warnings.all()[0], "without its font family, bold, justify; for another");
    for (object, text) in [("", "fontfamily='Sans Serif'"), ("visible='0'", "bold='1'")] {
        assert_eq!(with_text(object, text).warnings.all(), []);
    }
}
