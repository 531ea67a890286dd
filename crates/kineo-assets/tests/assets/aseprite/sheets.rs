//! Exported sheets.

use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};

use super::*;
use crate::builder::assert_says;

const NAME: &str = "art/a.json";

/// A frame of 3 × 2 texels.
fn frame([x, y, w, h]: [i32; 4], kept: [i32; 4], rotated: bool) -> Value {
    json!({
        "frame": {"x": x, "y": y, "w": w, "h": h},
        "rotated": rotated,
        "spriteSourceSize": {"x": kept[0], "y": kept[1], "w": kept[2], "h": kept[3]},
        "sourceSize": {"w": 3, "h": 2},
        "duration": 50,
    })
}

/// Beside an image of 4 × 4, whose red is 10 times a texel's row plus its column.
fn load(text: impl AsRef<[u8]>) -> Game {
    let (mut game, mut png) = (Game::new(), std::io::Cursor::new(Vec::new()));
    let image = RgbaImage::from_fn(4, 4, |x, y| [(10 * y + x) as u8, 0, 0, 255].into());
    image.write_to(&mut png, ImageFormat::Png).unwrap();
    game.write("art/a.png", png.get_ref());
    game.write(NAME, text);
    game.load("pack", [NAME]);
    game
}

fn reds(game: &Game, frame: u32) -> Vec<u8> {
    frame_of(game, NAME, frame).iter().map(|pixel| pixel[0]).collect()
}

#[test]
fn trimmed_padded_and_turned_frames_are_put_back_in_the_order_of_the_text() {
    let trimmed = frame([2, 3, 2, 1], [1, 1, 2, 1], false);
    let padded = frame([0, 0, 4, 3], [0, 0, 2, 1], false);
    let turned = frame([1, 1, 3, 2], [0, 0, 3, 2], true);
    let frames = format!(r#"{{"a 9": {trimmed}, "a 10": {padded}, "a 10": {turned}}}"#);
    let game = load(format!(r#"{{"frames": {frames}, "meta": {{"image": "C:\\work\\a.png"}}}}"#));
    assert_eq!(reds(&game, 0), [0, 0, 0, 0, 32, 33]);
    assert_eq!(reds(&game, 1), [11, 12, 0, 0, 0, 0]);
    assert_eq!(reds(&game, 2), [12, 22, 32, 11, 21, 31]);
    assert!(game.codes().is_empty() && game.manifest.text(NAME).unwrap().contains("a 9"));
}

#[test]
fn a_sheet_is_read_however_it_was_saved_and_other_json_stays_data() {
    let sheet = json!({"frames": [frame([1, 0, 1, 1], [0, 0, 1, 1], false)], "meta": {}});
    let text = format!("\u{feff}{sheet:#}").replace('\n', "\r\n");
    let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!([reds(&load(&text), 0)[0], reds(&load(utf16), 0)[0]], [1, 1]);
    let scripted = load(text.replace(": 50", ": 50.00").replace(": 1,", ": 1.0,"));
    assert_eq!((reds(&scripted, 0)[0], art_of(&scripted, NAME).frame_duration(0)), (1, 0.05));
    assert_says(load(format!("// mine\n{sheet}")).error(NAME), "JSON allows no comments");
    let game = load(json!({"own": sheet}).to_string());
    assert!(game.manifest.aseprite(NAME).is_none() && game.codes().is_empty());
}

#[test]
fn a_fault_of_a_sheet_is_named_with_its_place() {
    let good = frame([0, 0, 1, 1], [0, 0, 1, 1], false);
    let with = |frame: &Value, meta: Value| json!({"frames": [frame], "meta": meta}).to_string();
    let tag = |direction| json!({"frameTags": [{"name": "run", "from": 0, "to": 0, "direction": direction}]});
    for (text, says) in [
        (with(&frame([3, 0, 2, 1], [0, 0, 2, 1], false), json!({})), "frames[0]: it reaches"),
        (with(&good, json!({})).replace("50", "-5"), "frames[0].duration"),
        (with(&good, tag("sideways")), "tag \"run\": direction"),
        (with(&good, json!({"image": "b.png"})), "image \"b.png\": no such file"),
    ] {
        assert_says(load(text).error(NAME), says);
    }
    let game = load(with(&good, json!({"frameTags": [{"name": "late", "from": 4, "to": 5}]})));
    assert_says(&game.warnings.all()[0], "the tag \"late\" has none of its 1 frames");
}
