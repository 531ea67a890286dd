use kineo::prelude::*;
use kineo::testing::render;

use crate::pictures::stills;
use crate::pixels::*;

#[test]
fn a_panel_is_drawn_last_in_its_exact_colours_with_border_and_corners() {
    let panel = Ui::column()
        .with_anchor(Anchor::BottomRight)
        .with_width(30.0)
        .with_height(20.0)
        .with_background(Color::hex(0xfff0e0))
        .with_border(2.0, Color::hex(0x204080))
        .with_corner_radius(8.0);
    let scene =
        Scene::default().with_exposure(9.0).with(wall().with_pos(Vec3::Z * 4.0)).with_ui(panel);
    let picture = render(&scene, 50, 40).unwrap();
    let (black, border, fill) = ([0, 0, 0, 255], [0x20, 0x40, 0x80, 255], [0xff, 0xf0, 0xe0, 255]);
    assert_eq!([19, 20, 21, 22].map(|x| picture.pixel(x, 30)), [black, border, border, fill]);
    assert_eq!(
        [picture.pixel(21, 21), picture.pixel(25, 25), picture.pixel(35, 39)],
        [black, fill, border]
    );
}

#[test]
fn a_translucent_panel_is_mixed_in_linear_light() {
    let veil = Ui::row().with_fill(true).with_background(Color::rgba(1.0, 0.0, 0.0, 0.25));
    assert_shows(
        middle(&flat_scene().with_clear_color(Color::rgb(0.0, 0.0, 1.0)).with_ui(veil)),
        vec3(0.25, 0.0, 0.75),
    );
}

#[test]
fn text_is_drawn_in_its_colour_at_its_anchor() {
    let text = Ui::text("█")
        .with_anchor(Anchor::Center)
        .with_font_size(30.0)
        .with_text_color(Color::hex(0x40c080));
    let picture = render(&Scene::default().with_ui(text), 100, 100).unwrap();
    assert_eq!(
        [picture.pixel(50, 50), picture.pixel(30, 50)],
        [[0x40, 0xc0, 0x80, 255], [0, 0, 0, 255]]
    );
}

#[test]
fn a_nine_slice_keeps_its_edge_and_stretches_its_middle() {
    let (edge, inside) = ([255, 0, 0, 255], [0, 0, 255, 255]);
    let texels = (0..36).map(|at| {
        if (2..4).contains(&(at % 6)) && (2..4).contains(&(at / 6)) { inside } else { edge }
    });
    let mut run = stills::made([Asset::image("frame", ImageData::new(6, 6, texels.collect()))]);
    let frame = Ui::image(Image::named("frame")).with_nine_slice(2.0).with_fill(true);
    let picture = stills::picture(&mut run, &Scene::default().with_ui(frame), 40);
    assert_eq!([1, 2, 37, 38].map(|x| picture.pixel(x, 20)), [edge, inside, inside, edge]);
}

#[test]
fn a_panel_scales_all_in_it_and_can_keep_its_images_sharp() {
    let (red, blue) = ([255, 0, 0, 255], [0, 0, 255, 255]);
    let mut run = stills::made([Asset::image("pair", ImageData::new(2, 1, vec![red, blue]))]);
    let mut row = |smooth| {
        let image = Ui::image(Image::named("pair")).with_scale(2.0);
        let panel = Ui::row().with_margin(1.0, 0.0).with(image).with_scale(4.0).with_smooth(smooth);
        let picture = stills::picture(&mut run, &Scene::default().with_ui(panel), 40);
        [3, 4, 11, 12, 19, 20].map(|x| picture.pixel(x, 4))
    };
    let black = [0, 0, 0, 255];
    assert_eq!(row(false), [black, red, red, blue, blue, black]);
    assert!(row(true)[2][2] > 100);
}

#[test]
fn a_stretched_region_shows_none_of_its_neighbours() {
    let (red, green, blue) = ([255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]);
    let mut run = stills::made([Asset::image("row", ImageData::new(3, 1, vec![red, green, blue]))]);
    let mut row = |region| {
        let cell = Ui::image(Image::named("row")).with_region(region).with_width(40.0);
        let picture = stills::picture(&mut run, &Scene::default().with_ui(cell), 40);
        [0, 20, 39].map(|x| picture.pixel(x, 4))
    };
    assert_eq!(row(Region::new(1, 0, 1, 1)), [green; 3]);
    assert_eq!(row(Region::new(2, 0, 2, 1)), [blue; 3]);
}

#[test]
fn faults_are_told_with_their_place_though_nothing_is_drawn() {
    let mut run = stills::made([Asset::image("dot", ImageData::new(1, 1, vec![[255; 4]]))]);
    let hud = Ui::row()
        .with(Ui::image(Image::named("missing.png")))
        .with(Ui::image(Image::named("dot")).with_region(Region::new(1, 0, 1, 1)))
        .with(Ui::text("3").with_font(Font::named("missing.ttf")));
    stills::show(&mut run, &Scene::default().with_ui(hud));
    let codes: Vec<_> = run.warnings().iter().map(|warning| warning.code()).collect();
    assert_eq!(codes, ["unknown-image", "region-outside", "unknown-font"]);
    for (index, warning) in run.warnings().iter().enumerate() {
        assert!(warning.to_string().contains(&format!("ui[0].children[{index}]")), "{warning}");
    }
}
