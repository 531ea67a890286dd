//! Files that Aseprite saved, against what it exported from them.

use std::fs;
use std::path::Path;

use glam::vec2;
use kineo_assets::{Library, Source};
use kineo_core::{Aseprite, Image, Insets, Manifest, Region, Warnings};

use super::{Pixel, pixels};
use crate::others::corpus;

fn load(folder: &Path, names: &[&str]) -> (Library, Manifest) {
    let (mut library, mut warnings) = (Library::new(Source::loose(folder)), Warnings::default());
    let assets = Vec::from_iter(names.iter().map(|&name| name.into()));
    let manifest = library.load("pack", &assets, &mut warnings).unwrap();
    assert_eq!(warnings.all(), []);
    (library, manifest)
}

fn frame(library: &Library, art: &Aseprite, frame: u32) -> Vec<Pixel> {
    pixels(library, art.image(), art.region(frame))
}

#[test]
fn every_frame_has_the_pixels_that_aseprite_exported() {
    let Some(folder) = corpus().map(|it| it.join("aseprite/asefile")) else { return };
    let names =
        fs::read_dir(&folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let mut compared = 0;
    for png in names.filter(|name| name.ends_with(".png")) {
        let stem = png.trim_end_matches(".png");
        let numbered = stem.rsplit_once("_0").map(|(stem, number)| (stem, number.parse().unwrap()));
        let (stem, number): (_, u32) = numbered.unwrap_or((stem, 1));
        let name = format!("{stem}.aseprite");
        let (library, manifest) = load(&folder, &[&name, &png]);
        let (width, height) = manifest.image(&png).unwrap().size();
        let theirs = pixels(&library, Image::named(&png), Region::new(0, 0, width, height));
        assert!(frame(&library, manifest.aseprite(&name).unwrap(), number - 1) == theirs, "{png}");
        compared += 1;
    }
    assert_eq!(compared, 21);
}

#[test]
fn a_file_and_its_sheet_give_the_same_pixels_times_tags_and_slices() {
    let Some(folder) = corpus().map(|it| it.join("aseprite/sheets")) else { return };
    for (stem, ending, counts) in [
        ("goaseprite/16x16Deliveryman", "json", (6, 2, 0)),
        ("peachy/countAndColours", "json", (19, 4, 0)),
        ("peachy/faces", "json", (1, 0, 5)),
        ("kayahr/kayahr", "aseprite.json", (1, 2, 0)),
    ] {
        let names = [format!("{stem}.aseprite"), format!("{stem}.{ending}")];
        let (library, manifest) = load(&folder, &[&names[0], &names[1]]);
        let [file, sheet] = names.map(|name| manifest.aseprite(&name).unwrap());
        for art in [file, sheet] {
            assert_eq!((art.frame_count(), art.tags().len(), art.slices(0).count()), counts);
        }
        assert_eq!(file.tags(), sheet.tags());
        for at in 0..counts.0 {
            assert!(frame(&library, file, at) == frame(&library, sheet, at), "{stem}: {at}");
            assert_eq!(file.frame_duration(at), sheet.frame_duration(at));
            for (mut own, exported) in file.slices(at).zip(sheet.slices(at)) {
                own.image = exported.image;
                assert_eq!(own, exported);
            }
        }
    }
}

#[test]
fn real_slices_have_keys_pivots_and_centres() {
    let Some(folder) = corpus().map(|it| it.join("aseprite/asefile")) else { return };
    let (_, manifest) = load(&folder, &["slice_advanced.aseprite"]);
    let art = manifest.aseprite("slice_advanced.aseprite").unwrap();
    let first = art.slice("Slice 1", 0).unwrap();
    assert_eq!(first.pivot.unwrap().x - first.bounds.min.x, 4.0);
    let corners = [0, 1, 2, 3].map(|at| {
        let (own, whole) =
            (art.slice("Slice 1", at).unwrap().region.to_array(), art.region(at).to_array());
        [own[0] - whole[0], own[1] - whole[1]]
    });
    assert!(corners.windows(2).all(|pair| pair[0] != pair[1]), "{corners:?}");
    let second = art.slice("Slice 2", 3).unwrap();
    let insets @ Insets { left, top, .. } = second.insets.unwrap();
    assert_eq!((left, top, second.bounds.size() - insets.size()), (3.0, 3.0, vec2(2.0, 2.0)));
}
