use kineo::prelude::*;

use super::*;

#[test]
fn the_focus_moves_by_place_and_tab_by_order() {
    let stack = |names: [&str; 3]| column(names.map(button)).with_width(100.0);
    let hole = column([button("d"), button("e").with_disabled(true), button("f")]);
    let grid = Ui::row().with_all([
        stack(["a", "b", "c"]),
        hole.with_width(100.0),
        stack(["g", "h", "i"]),
    ]);
    let mut run = showing(grid.with_gap(30.0));
    for (key, to) in [
        ("Left", "a"),
        ("Right", "d"),
        ("Down", "f"),
        ("Right", "i"),
        ("Down", "g"),
        ("Up", "i"),
        ("Tab", "a"),
        ("Tab", "b"),
        ("Shift Tab", "a"),
        ("Shift Tab", "i"),
        ("Alt Tab", "i"),
    ] {
        assert_focus(&mut run, &format!("tap {key}"), to);
    }
    play(&mut run, "tap Up");
    assert_eq!(last(&run).ui_events(), [UiEvent::Focused("h".into())]);
}

#[test]
fn down_visits_each_row_of_a_shop_whose_buttons_are_not_in_line() {
    let name = |at: u64| ["Axe", "Greater potion of healing", "Rope"][at as usize % 3];
    let rows = (0..9).map(|at| Ui::row().with(Ui::text(name(at))).with(Ui::button(at, "Buy")));
    let centred = (0..9).map(|at| Ui::button(at, name(at)));
    let list = || Ui::scroll("list").with_height(200.0);
    for shop in [list().with_all(rows), list().with_align(Align::Center).with_all(centred)] {
        let mut run = showing(shop);
        (1..=9).for_each(|row| assert_focus(&mut run, "tap Down", row % 9));
    }
}

#[test]
fn up_and_down_go_through_sliders_that_stand_side_by_side() {
    let sliders = |names: [&str; 2]| column(names.map(|it| Ui::slider(it, it, 0.5, 0.0..=1.0)));
    let mut run = showing(Ui::row().with(sliders(["a", "b"])).with(sliders(["c", "d"])));
    ["b", "c", "d", "a"].into_iter().for_each(|to| assert_focus(&mut run, "tap PadDown", to));
    ["d", "c", "b", "a"].into_iter().for_each(|to| assert_focus(&mut run, "tap PadUp", to));
}

#[test]
fn a_held_direction_repeats_after_a_pause_and_stops_at_the_end() {
    let list = || showing(column((0..10).map(|at| Ui::button(at, "x"))));
    for down in ["down Down", "down PadDown", "stick left 0.6 -0.8"] {
        let mut run = list();
        assert_focus(&mut run, &format!("{down}; wait 0.35s"), 1);
        // Repeats come at 0.4, 0.48 and 0.56 s.
        assert_focus(&mut run, "wait 0.25s", 4);
        assert_focus(&mut run, "wait 1s", 9);
    }
}

#[test]
fn a_slanted_stick_does_not_move_the_slider_that_it_leaves() {
    let mut run = form();
    play(&mut run, "tap Down; tap Down");
    assert_eq!(play(&mut run, "stick left 0.6 0.8"), []);
    assert_eq!(run.focus(), Some("on".into()));
}

#[test]
fn a_game_chooses_the_first_focus_and_a_screen_that_comes_back_has_its_own_again() {
    let title =
        column([button("new"), button("continue").with_first_focus(true), button("options")]);
    let mut run = screens([vec![title], vec![column(["sound", "back"].map(button))], vec![]]);
    assert_eq!(run.focus(), Some("continue".into()));
    assert_focus(&mut run, "tap Down; tap F2", "sound");
    assert_focus(&mut run, "tap Down; tap F1", "options");
    assert_focus(&mut run, "tap F2", "sound");
    assert_focus(&mut run, "tap F3; down Down; wait 1; tap F1; wait 1s", "continue");
}

#[test]
fn a_dialog_takes_the_focus_and_gives_it_back() {
    let menu = column(["a", "b"].map(button));
    let dialog =
        column([button("yes"), button("no").with_first_focus(true)]).with_anchor(Anchor::Center);
    let mut run = screens([vec![menu.clone()], vec![menu.with_inert(true), dialog]]);
    assert_focus(&mut run, "tap Down; tap F2", "no");
    assert_focus(&mut run, "tap Up; tap Up", "no");
    assert_focus(&mut run, "tap F1", "b");
}
