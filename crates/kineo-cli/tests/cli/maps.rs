//! Tiled maps in `kineo view` and `kineo check`. The right pictures are Tiled's own.

use std::fs;
use std::path::{Path, PathBuf};

use image::{RgbImage, RgbaImage};

use crate::{corpus, kineo};

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../kineo-assets/fixtures/tiled")
}

fn screenshot(map: &Path, flags: &[&str]) -> RgbImage {
    let folder = tempfile::tempdir().unwrap();
    let mut command = kineo(folder.path(), &["view", "--screenshot", "map.png"]);
    let output = command.arg(map).args(flags).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !said.contains("warning["), "{}: {said}", map.display());
    image::open(folder.path().join("map.png")).unwrap().into_rgb8()
}

/// The share of the reference's opaque pixels that are within 3 of ours in each channel, leaving
/// out those that `skipped` names.
fn likeness(ours: &RgbImage, reference: &RgbaImage, skipped: impl Fn(u32, u32) -> bool) -> f64 {
    assert_eq!(ours.dimensions(), reference.dimensions());
    let (mut alike, mut all) = (0, 0);
    for ((x, y, theirs), ours) in reference.enumerate_pixels().zip(ours.pixels()) {
        if theirs[3] == 255 && !skipped(x, y) {
            all += 1;
            alike += u32::from((0..3).all(|channel| ours[channel].abs_diff(theirs[channel]) <= 3));
        }
    }
    f64::from(alike) / f64::from(all)
}

#[test]
fn every_grid_flip_and_alignment_is_drawn_as_tiled_draws_it() {
    let drawn = fs::read_dir(fixtures().join("drawn")).unwrap().map(|entry| entry.unwrap().path());
    let mut faults = Vec::new();
    for picture in drawn {
        let map = fixtures().join(picture.file_name().unwrap()).with_extension("tmx");
        let mut reference = image::open(&picture).unwrap().into_rgba8();
        // Here nothing may show where Tiled shows nothing.
        for pixel in reference.pixels_mut().filter(|pixel| pixel[3] == 0) {
            *pixel = [0x40, 0x40, 0x40, 255].into();
        }
        // At 60 degrees, two rasterisers choose different texels along edges.
        let least = if map.ends_with("hexagonal-turns.tmx") { 0.95 } else { 1.0 };
        let likeness = likeness(&screenshot(&map, &[]), &reference, |_, _| false);
        faults.extend((likeness < least).then(|| format!("{}: {likeness}", map.display())));
    }
    assert_eq!(faults, Vec::<String>::new());
}

#[test]
fn real_maps_are_drawn_as_tiled_draws_them() {
    let Some(corpus) = corpus() else { return };
    let maps = [
        "arcade/tiled_maps/level_1.json",
        "bevy_ecs_tiled/demo_platformer/demo.tmx",
        "bevy_ecs_tiled/maps/isometric/finite_diamond.tmx",
        "rs-tiled/tiled_base64_gzip.tmx",
        "rs-tiled/tiled_base64_zlib_infinite.tmx",
        "rs-tiled/tiled_base64_zstandard.tmx",
        "rs-tiled/tiled_flipped.tmx",
        "sticker-knight/map/sandbox.tmx",
        "sunnyland/maps/level1.tmj",
    ];
    let mut faults = Vec::new();
    for name in maps {
        let map = corpus.join("tiled").join(name);
        let picture = corpus.join("tiled-expected").join(map.file_name().unwrap());
        let reference = image::open(picture.with_extension("png")).unwrap().into_rgba8();
        let boxes = template_boxes(&map);
        let skipped = |x, y| {
            let point = glam::vec2(x as f32, -(y as f32));
            boxes.iter().any(|&(min, max)| point.clamp(min, max) == point)
        };
        let likeness = likeness(&screenshot(&map, &[]), &reference, skipped);
        println!("{name}: {likeness:.4}");
        faults.extend((likeness < 0.99).then(|| format!("{name}: {likeness}")));
    }
    assert_eq!(faults, Vec::<String>::new());
}

/// The bounds of the objects that come from templates, which the references leave out.
fn template_boxes(map: &Path) -> Vec<(glam::Vec2, glam::Vec2)> {
    let name = map.file_name().unwrap().to_str().unwrap();
    let mut library =
        kineo_assets::Library::new(kineo_assets::Source::loose(map.parent().unwrap()));
    let manifest = library.load("map", &[name.into()], &mut Default::default()).unwrap();
    let objects = manifest.tiled_map(name).unwrap().objects();
    let text = fs::read_to_string(map).unwrap();
    let templated = objects.filter(|it| text.contains(&format!("id=\"{}\" template=", it.id())));
    templated.map(|object| object.bounds()).map(|it| (it.min, it.max)).collect()
}

#[test]
fn a_screenshot_takes_a_size_and_a_time_for_animated_tiles() {
    let map = fixtures().join("staggered-y-odd.tmx");
    let yellow = |flags: &[&str]| {
        screenshot(&map, flags).pixels().filter(|pixel| pixel.0 == [220, 190, 60]).count()
    };
    let at_first = yellow(&[]);
    assert!(at_first > 0);
    assert_eq!([yellow(&["--time", "0.3"]), yellow(&["--time", "0.8"])], [0, at_first]);
    assert_eq!(yellow(&["--size", "220x70"]), at_first * 4);
}

#[test]
fn check_sums_up_a_map_and_names_the_layer_of_a_fault() {
    let output = kineo(&fixtures(), &["check", "level.tmj", "letters.tsx"]).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{said}");
    assert!(said.contains("a map of 48 × 32, 3 layers, 6 objects") && said.contains("4 tiles"));

    let folder = tempfile::tempdir().unwrap();
    fs::copy(fixtures().join("flips.tmx"), folder.path().join("alone.tmx")).unwrap();
    for arguments in [&["check", "alone.tmx"][..], &["view", "alone.tmx", "--screenshot", "a.png"]]
    {
        let output = kineo(folder.path(), arguments).output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(output.status.code(), Some(1));
        assert!(said.contains("alone.tmx: layer \"ground\" (line 4)"), "{said}");
        assert!(said.contains("tileset \"letters.tsx\": no such file"), "{said}");
    }
}

#[test]
fn an_ldtk_project_is_checked_and_shown_whole_or_by_level() {
    let output = kineo(&fixtures(), &["check", "keep.ldtk"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 world, 2 maps, 2 objects"));

    let project = fixtures().join("keep.ldtk");
    let (whole, cellar) = (screenshot(&project, &[]), screenshot(&project, &["--level", "Cellar"]));
    assert_eq!([whole.dimensions(), cellar.dimensions()], [(96, 48), (48, 32)]);
    // No level, a level's colour, and the colour of an IntGrid that has no tiles.
    let colors = [[0x40; 3], [0x20, 0x30, 0x40], [0x80; 3]];
    assert_eq!([(70, 8), (70, 24), (70, 40)].map(|at| whole[at].0), colors);
    assert_eq!([(8, 8), (8, 24)].map(|at| cellar[at].0), colors[1..]);
}
