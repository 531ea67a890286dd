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
