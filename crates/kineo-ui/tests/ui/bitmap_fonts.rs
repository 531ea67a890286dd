//! BMFont's files in their three forms, and sheets of letters.

use std::fs;

use image::{Rgba, RgbaImage};
use kineo_assets::{Library, Source};
use kineo_core::{Asset, Font, Manifest, Rng, Ui};

use crate::{RED, Window};

/// A is 3×5 and solid. B is 2×6, goes one under the baseline, and is drawn one nearer to an A.
const TEXT: &str = "info face=\"Two Words\" size=-8 bold=0 padding=0,0,0,0
common lineHeight=10 base=7 scaleW=16 scaleH=8 pages=1 packed=0
page id=0 file=\"the page.png\"
chars count=2
char id=65   x=0 y=0 width=3 height=5 xoffset=0 yoffset=2 xadvance=4 page=0 chnl=15 letter=\"A\"
char id=66   x=8 y=1 width=2 height=6 xoffset=1 yoffset=2 xadvance=5 page=0 chnl=15
kerning first=65 second=66 amount=-1
";

const XML: &str = r#"<?xml version="1.0"?>
<font><info size="8"/><common lineHeight="10" base="7"/><pages><page id="0" file="the page.png"/></pages>
<chars><char id="65" x="0" y="0" width="3" height="5" xoffset="0" yoffset="2" xadvance="4" page="0"/>
<char id="66" x="8" y="1" width="2" height="6" xoffset="1" yoffset="2" xadvance="5"></char></chars>
<kernings><kerning first="65" second="66" amount="-1"/></kernings></font>"#;

fn binary() -> Vec<u8> {
    let shorts = |values: &[i16]| values.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>();
    let blocks = [
        shorts(&[8, 0, 0, 0, 0, 0, 0, 0]),
        shorts(&[10, 7, 16, 8, 1, 0, 0, 0]),
        b"the page.png\0".to_vec(),
        shorts(&[65, 0, 0, 0, 3, 5, 0, 2, 4, 0, 66, 0, 8, 1, 2, 6, 1, 2, 5, 0]),
        shorts(&[65, 0, 66, 0, -1]),
    ];
    let block =
        |(kind, it): (u8, Vec<u8>)| [&[kind][..], &(it.len() as u32).to_le_bytes(), &it].concat();
    b"BMF\x03".iter().copied().chain((1..).zip(blocks).flat_map(block)).collect()
}

fn load(file: &[u8], asset: Asset, blank: [u8; 4]) -> (Window, Manifest) {
    let folder = tempfile::tempdir().unwrap();
    let is_ink = |x, y| (x < 3 && y < 5) || ((8..10).contains(&x) && (1..7).contains(&y));
    let page = RgbaImage::from_fn(16, 8, |x, y| Rgba(if is_ink(x, y) { [255; 4] } else { blank }));
    page.save(folder.path().join("the page.png")).unwrap();
    fs::write(folder.path().join("font.fnt"), file).unwrap();
    let mut window =
        Window { library: Library::new(Source::open(folder.path()).unwrap()), ..Window::new() };
    let manifest = window.library.load("fonts", &[asset], &mut window.warnings).unwrap();
    (window, manifest)
}

fn text(words: &str, font: &str) -> Ui {
    Ui::text(words).with_font(Font::named(font)).with_font_size(16.0).with_line_height(1.25)
}

#[test]
fn each_form_gives_sharp_letters_with_their_offsets_and_kerning() {
    let windows = format!("\u{feff}{}", TEXT.replace('\n', "\r\n"));
    for file in [TEXT.as_bytes(), windows.as_bytes(), XML.as_bytes(), &binary()] {
        for blank in [[0; 4], [0, 0, 0, 255]] {
            let (mut window, _) = load(file, "font.fnt".into(), blank);
            let expected =
                [([0., 4., 6., 14.], 60), ([8., 4., 12., 16.], 24 * 2), ([16., 4., 22., 14.], 60)];
            let picture = window.picture(text("ABA", "font.fnt"));
            assert_eq!(picture, expected.map(|(rect, area)| (rect, vec![255; area])));
            assert!(window.codes().is_empty());
        }
    }
}

#[test]
fn a_bitmap_font_wraps_falls_back_and_has_square_outlines() {
    let (mut window, _) = load(TEXT.as_bytes(), "font.fnt".into(), [0; 4]);
    assert_eq!(window.rects(text("AA AA", "font.fnt").with_width(20.0))[2], [0., 24., 6., 34.]);
    let built_in = Window::new().picture(Ui::text("Ж").with_font_size(16.0));
    assert_eq!(window.picture(text("Ж", "font.fnt"))[0].1, built_in[0].1);
    let outlined = window.picture(text("A", "font.fnt").with_text_outline(2.0, RED));
    assert_eq!(outlined[0], ([-2., 2., 8., 16.], vec![255; 140]));
}

#[test]
fn a_sheets_letters_are_as_wide_as_their_pixels() {
    let (mut window, _) = load(b"", Asset::font_sheet("the page.png", 8, 8, "AB"), [0; 4]);
    let rects = window.rects(text("ABA", "the page.png").with_line_height(1.0));
    assert_eq!(rects, [[0., 0., 6., 10.], [8., 2., 12., 14.], [14., 0., 20., 10.]]);
    let (_, manifest) = load(b"", Asset::font_sheet("the page.png", 8, 8, "ABC"), [0; 4]);
    assert!(manifest.errors().next().unwrap().to_string().contains("2×1 cells, and none for 'C'"));
}

#[test]
fn a_bad_file_gets_its_place_and_its_cause() {
    for (file, cause) in [
        (TEXT.replace("x=8", "x=far").into_bytes(), "line 6: x is \"far\""),
        (TEXT.replace("x=8", "x=15").into_bytes(), "'B' is not inside page 0"),
        (TEXT.replace("the page", "lost").into_bytes(), "page 0, lost.png"),
        (TEXT.replace("size=-8", "size=5000").into_bytes(), "from 1 to 1024"),
        (TEXT.replace("packed=0", "packed=1").into_bytes(), "line 2: its letters are packed"),
        (XML.replace("</chars>", "</char>").into_bytes(), "line 4"),
        (binary()[..30].to_vec(), "byte 25: the block is cut short"),
        (Vec::new(), "no letters"),
    ] {
        let error = load(&file, "font.fnt".into(), [0; 4]).1.errors().next().unwrap().to_string();
        assert!(error.contains("font.fnt") && error.contains(cause), "{error}");
    }
}

#[test]
fn garbled_files_load_or_fail_and_never_panic() {
    let (mut rng, mut loaded) = (Rng::new(1), 0);
    for round in 0..300 {
        let mut file = [TEXT.into(), XML.into(), binary()][round % 3].clone();
        for _ in 0..=rng.below(3) {
            let at = rng.below(file.len());
            file[at] = [b'9', b'-', 0, 255, 127, b' '][rng.below(6)];
        }
        let (mut window, manifest) = load(&file, "font.fnt".into(), [0; 4]);
        loaded += usize::from(manifest.errors().next().is_none());
        window.paint(&[text("AB BA?", "font.fnt").with_text_outline(1.0, RED)]);
    }
    assert!((30..300).contains(&loaded), "{loaded}");
}
