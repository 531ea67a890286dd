use kineo::prelude::*;

use super::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

#[test]
fn widgets_take_the_games_colours_show_the_focus_and_are_cut_off_by_their_scroll_area() {
    let rows = [Ui::button("a", ""), Ui::toggle("b", "", true), Ui::button("c", "")];
    let list = Ui::scroll("list").with_height(100.0).with_all(rows.map(|it| it.with_height(40.0)));
    let styled = column([list.with_accent_color(Color::hex(0xff0000))]).with_width(100.0);
    let mut run = showing(styled.with_widget_color(Color::hex(0x0000ff)));
    play(&mut run, "pointer 500 500");
    run.set_display_scale(1.5);
    let picture = run.screenshot(150, 180).unwrap();
    assert_eq!([0, 2].map(|y| picture.pixel(60, y)), [RED, RED], "the focus");
    assert_eq!([10, 30].map(|x| picture.pixel(x, 90)), [BLUE, RED], "the switch");
    assert_eq!([149, 150].map(|y| picture.pixel(60, y)), [BLUE, BLACK]);

    play(&mut run, "pointer 9 60");
    let hovered = run.screenshot(150, 180).unwrap();
    assert!(hovered.pixel(10, 90)[1] > 0 && hovered.pixel(60, 149) == BLUE);
}

#[test]
fn a_theme_skins_every_widget_and_sets_their_padding() {
    // A 3×3 skin, whose border is red and whose middle is blue; then one texel of each other colour.
    let texel = |at: usize| match at {
        7 => BLUE,
        3 => [0, 255, 0, 255],
        4 => [255, 255, 0, 255],
        _ => RED,
    };
    let art = Asset::image("skins", ImageData::new(6, 3, (0..18).map(texel).collect()));
    let skin =
        |x, side| Skin::new(Image::named("skins")).with_region(Region::new(x, 0, side, side));
    let theme = Theme::default()
        .with_padding(3.0, 3.0)
        .with_font_size(10.0)
        .with_skin(ThemePart::Widget, skin(0, 3).with_borders(1.0))
        .with_skin(ThemePart::Bar, skin(0, 3).with_borders(1.0))
        .with_skin(ThemePart::BarFill, skin(3, 1))
        .with_skin(ThemePart::SwitchOff, skin(3, 1))
        .with_skin(ThemePart::SwitchOn, skin(4, 1));
    let own = Ui::button("c", "").with_background(Color::WHITE).with_corner_radius(0.0);
    let rows = [Ui::button("a", ""), Ui::toggle("b", "", true), Ui::bar(0.5), own];
    let ui = column(rows).with_width(20.0).with_theme(&theme).with_scale(2.0).with_smooth(false);
    let mut run = crate::pictures::stills::open(std::path::Path::new("."), [art]);
    let picture = crate::pictures::stills::picture(
        &mut run,
        &Scene::default().with_ui(ui.with_inert(true)),
        60,
    );
    assert_eq!([1, 2, 9, 10].map(|y| picture.pixel(20, y)), [RED, BLUE, BLUE, RED]);
    assert_eq!([5, 6, 7, 8].map(|x| picture.pixel(x, 18)), [BLUE, texel(4), texel(4), BLUE]);
    // A bar is at least three font sizes wide.
    assert_eq!([1, 2, 29, 30].map(|x| picture.pixel(x, 32)), [RED, texel(3), texel(3), BLUE]);
    assert_eq!(picture.pixel(1, 40), [255; 4]);
}
