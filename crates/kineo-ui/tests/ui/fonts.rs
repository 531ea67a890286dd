//! Fonts from Packs.

use std::fs;
use std::path::Path;

use kineo_assets::{Library, Source};
use kineo_core::{Asset, Font, Rng, Ui};

use crate::Window;

const FONT: Font = Font::named("font.ttf");

/// A window that has loaded these bytes as [`FONT`].
fn window_with(bytes: &[u8]) -> Window {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("font.ttf"), bytes).unwrap();
    let library = Library::new(Source::open(folder.path()).unwrap());
    let mut window = Window { library, ..Window::new() };
    window.library.load("fonts", &[Asset::from("font.ttf")], &mut window.warnings);
    window
}

#[test]
fn a_pack_font_is_used_while_it_is_loaded_and_lacking_letters_fall_back() {
    let folder = "../../../shared/corpus/kits/kenney-3d-platformer/fonts";
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    if !folder.exists() {
        return println!("skipped: no corpus");
    }
    let name = "lilita_one_regular.ttf";
    let text = |text| Ui::text(text).with_font(Font::named(name));
    let built_in = |text| Window::new().picture(Ui::text(text));
    let library = Library::new(Source::open(&folder).unwrap());
    let mut window = Window { library, ..Window::new() };
    assert_eq!(window.picture(Ui::text("Play")), built_in("Play"));

    window.library.load("fonts", &[Asset::from(name)], &mut window.warnings);
    assert_ne!(window.picture(text("Play")), built_in("Play"));
    assert_eq!(window.picture(Ui::text("Play")), built_in("Play"));
    assert_eq!(window.picture(text("Ж"))[0].1, built_in("Ж")[0].1);
    assert!(window.codes().is_empty());

    window.library.unload("fonts", &mut window.warnings);
    assert_eq!(window.picture(text("Play")), built_in("Play"));
    assert_eq!(window.codes(), ["unknown-font"]);
    assert!(window.message(0).contains(name));
}

#[test]
fn a_letter_that_the_built_in_font_lacks_comes_from_a_loaded_one() {
    // DejaVu Serif has the mathematical italics, and DejaVu Sans does not.
    let text = Ui::text("\u{1d434}").with_font_size(100.0);
    let mut window = window_with(dejavu::serif::regular());
    let borrowed = window.picture(text.clone());
    assert_eq!(borrowed[0].1, window.picture(text.clone().with_font(FONT))[0].1);
    assert_ne!(borrowed[0].1, Window::new().picture(text)[0].1);
}

#[test]
fn an_unknown_font_warns_once_and_falls_back() {
    let mut window = Window::new();
    for text in ["one", "two"] {
        let expected = Window::new().picture(Ui::text(text));
        assert_eq!(window.picture(Ui::text(text).with_font(FONT)), expected);
    }
    assert_eq!(window.codes(), ["unknown-font"]);
}

#[test]
fn a_font_that_cannot_be_read_warns_once_by_name_and_falls_back() {
    let whole = dejavu::serif::regular();
    for bytes in [b"not a font", &whole[..12], &whole[..whole.len() / 2]] {
        let mut window = window_with(bytes);
        let expected = Window::new().picture(Ui::text("Play"));
        assert_eq!(window.picture(Ui::text("Play").with_font(FONT)), expected);
        assert_eq!(window.codes().len(), 1);
        assert!(window.message(0).contains("font.ttf"));
    }
}

#[test]
fn a_font_damaged_at_random_does_no_harm() {
    let mut rng = Rng::new(2);
    for _ in 0..100 {
        let mut bytes = dejavu::serif::regular().to_vec();
        for _ in 0..200 {
            // The tables that describe the rest are near the start.
            let reach = bytes.len() >> rng.below(5);
            bytes[rng.below(reach)] = rng.below(256) as u8;
        }
        let text = Ui::text("The quick fiord, Ж x\u{301} 0123456789").with_font(FONT);
        let rects = window_with(&bytes).rects(text);
        assert!(rects.as_flattened().iter().all(|edge| edge.is_finite()));
    }
}
