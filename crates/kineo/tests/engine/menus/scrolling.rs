use kineo::prelude::*;

use super::*;

/// Twenty rows: 800 pixels.
fn rows() -> Ui {
    Ui::scroll("list").with_all((0..20).map(|at| Ui::button(at, "row")))
}

/// The list shows from y = 40 to 240.
fn list() -> Harness<Menu> {
    showing(column([button("above"), rows().with_max_height(200.0), button("below")]))
}

fn scrolled(run: &mut Harness<Menu>, script: &str) -> f32 {
    play(run, script);
    40.0 - run.widget(0).unwrap().min.y
}

#[test]
fn the_focus_goes_through_every_row_and_each_is_scrolled_into_view() {
    for scale in [1.0, 1.5] {
        let mut run = list();
        run.set_display_scale(scale);
        for row in (0..20).map(|row| ("Down", row)).chain((0..19).rev().map(|row| ("Up", row))) {
            assert_focus(&mut run, &format!("tap Pad{}", row.0), row.1);
            let Bounds2d { min: top, max: bottom } = run.widget(row.1).unwrap();
            assert!(top.y >= 40.0 && bottom.y <= 240.0, "{row:?}");
        }
        assert_focus(&mut run, "tap Up; tap Up", "below");
        assert_focus(&mut run, "tap Up", 19);
    }
}

#[test]
fn the_wheel_the_bar_the_page_keys_and_the_right_stick_scroll_to_the_ends_and_no_further() {
    let mut run = list();
    assert_eq!(scrolled(&mut run, "pointer 9 20; wheel 0 -2"), 0.0);
    assert_eq!(scrolled(&mut run, "pointer 9 99; wheel 0 -2"), 80.0);
    assert_eq!(scrolled(&mut run, "wheel 0 9"), 0.0);
    // The thumb is 50 long, so its 150 pixels of play stand for 600.
    let drag = "pointer 397 45; down MouseLeft; wait 1; pointer 600 120; wait 1; up MouseLeft";
    assert_eq!(scrolled(&mut run, drag), 300.0);
    assert_eq!(scrolled(&mut run, "tap PageUp"), 120.0);
    assert_eq!(scrolled(&mut run, "stick right 0 -1; wait 0.2s"), 300.0);
    assert_eq!(scrolled(&mut run, "wait 1s"), 600.0);
}

#[test]
fn what_is_scrolled_out_of_sight_cannot_be_clicked_until_it_is_scrolled_to() {
    let mut run = list();
    assert_eq!(play(&mut run, "click 9 300"), []);
    run.click(17);
    assert!(last(&run).clicked(17));
}

#[test]
fn an_area_gives_way_to_a_low_window_and_keeps_the_focus_in_view() {
    let rows = rows().with(button("last").with_first_focus(true));
    let mut run = showing(column([button("above"), column([rows]), button("below")]));
    assert_eq!(run.widget("last"), Some((vec2(0.0, 460.0), vec2(386.0, 500.0)).into()));
    play(&mut run, "size 500x300");
    assert_eq!(["last", "below"].map(|id| run.widget(id).unwrap().max.y), [260.0, 300.0]);
    play(&mut run, "size 500x1000");
    assert_eq!(run.widget("last"), Some((vec2(0.0, 840.0), vec2(400.0, 880.0)).into()));
}

#[test]
fn an_area_of_text_takes_the_focus_and_scrolls_to_its_end_before_it_passes_it_on() {
    let credits = Ui::scroll("text").with_height(100.0).with(Ui::text("1\n2\n3\n4\n5\n6\n7"));
    let mut run = showing(column([credits, button("back")]));
    assert_eq!(run.focus(), Some("back".into()));
    // Seven lines of 24 leave 68 pixels to scroll, at 40 a press.
    assert_focus(&mut run, "tap Up; tap Down; tap Down", "text");
    assert_focus(&mut run, "tap Down", "back");
}
