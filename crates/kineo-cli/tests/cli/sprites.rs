//! Aseprite's files in `kineo view` and `kineo check`.

use std::path::Path;

use image::RgbaImage;

use crate::{corpus, kineo};

fn screenshot(file: &Path, flags: &[&str]) -> RgbaImage {
    let folder = tempfile::tempdir().unwrap();
    let output =
        kineo(folder.path(), &["view", "--screenshot", "a.png"]).arg(file).args(flags).output();
    let said = String::from_utf8(output.unwrap().stderr).unwrap();
    assert_eq!(said, "");
    open(&folder.path().join("a.png"))
}

/// Its transparent pixels have no colour.
fn open(path: &Path) -> RgbaImage {
    let mut image = image::open(path).unwrap().into_rgba8();
    image.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| pixel.0 = [0; 4]);
    image
}

#[test]
fn a_screenshot_is_the_frame_that_aseprite_exports() {
    let Some(folder) = corpus().map(|it| it.join("aseprite/asefile")) else { return };
    for (file, flags, png) in [
        ("transparency.aseprite", &[][..], "transparency_01.png"),
        ("blend_hue.aseprite", &[], "blend_hue.png"),
        ("layers_and_tags.aseprite", &["--time", "99"], "layers_and_tags_04.png"),
    ] {
        assert!(screenshot(&folder.join(file), flags) == open(&folder.join(png)), "{file}");
    }
}

#[test]
fn a_screenshot_takes_a_tag_a_time_and_a_size_and_check_sums_a_file_up() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../kineo-assets/fixtures/tiled");
    let sheet = folder.join("letters.json");
    let (first, letters) = (screenshot(&sheet, &[]), open(&folder.join("letters.png")));
    assert_eq!(
        (first.dimensions(), first[(0, 0)][3], first[(4, 5)]),
        ((10, 12), 0, letters[(3, 3)])
    );
    assert_ne!(screenshot(&sheet, &["--clip", "run", "--time", "0.2"]), first);
    assert_eq!(screenshot(&sheet, &["--clip", "run", "--time", "0.4"]), first);
    assert_eq!(screenshot(&sheet, &["--size", "40x36"])[(5 + 13, 16)], first[(4, 5)]);

    let output = kineo(&folder, &["check", "letters.json"]).output().unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("a sprite of 10 × 12, 2 frames, 1 tag")
    );
}
