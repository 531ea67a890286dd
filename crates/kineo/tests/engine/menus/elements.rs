//! Elements that are no widgets, tooltips and drop-downs.

use super::*;

pub fn square(name: &str) -> Ui {
    Ui::column().with_size(Vec2::splat(50.0)).with_id(name)
}

fn corners(bounds: Option<Bounds2d>) -> Option<[f32; 4]> {
    bounds.map(|it| [it.min.x, it.min.y, it.max.x, it.max.y])
}

#[test]
fn an_element_with_an_id_is_clicked_and_hovered_and_leaves_the_keys_alone() {
    let mut run = showing(Ui::row().with_id("hand").with_all([square("a"), square("b")]));
    assert_eq!(play(&mut run, "click 70 10; tap Enter"), [UiEvent::Clicked("b".into())]);
    let input = last(&run);
    assert_eq!(["hand", "a", "b"].map(|id| input.hovered(id)), [true, false, true]);
    assert_eq!((input.ui_hover(), input.ui_focus()), (Some("b".into()), None));
    assert!(input.ui_has_pointer() && !input.ui_has_keys());
}

#[test]
fn an_id_inside_a_button_does_not_take_its_clicks() {
    let mut run = showing(Ui::button("go", "").with(square("icon")));
    assert_eq!(play(&mut run, "click 30 30"), [UiEvent::Clicked("go".into())]);
}

#[test]
fn step_is_told_where_elements_are_at_any_scale_and_a_replay_has_that() {
    let far =
        Ui::scroll("list").with_height(60.0).with_all([square("a"), square("b"), square("c")]);
    let mut run =
        screens([vec![far], vec![square("c").with_anchor(Anchor::BottomRight)]]).with_recording();
    run.set_display_scale(2.0);
    play(&mut run, "wait 1");
    let all = ["b", "c", "nothing"].map(|id| corners(last(&run).ui_bounds(id)));
    assert_eq!(all, [Some([0., 50., 50., 100.]), None, None]);
    play(&mut run, "tap F2; wait 1; size 300x200; wait 1");
    assert_eq!(
        ["b", "c"].map(|id| corners(last(&run).ui_bounds(id))),
        [None, Some([250., 150., 300., 200.])]
    );

    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::remove_file(&file).unwrap();
    run.save_replay(&file).unwrap();
    assert_eq!(Harness::<Menu>::replay(&file).unwrap().model(), run.model());
}

#[test]
fn what_moves_under_a_resting_pointer_is_hovered() {
    let at = |x| vec![square("a").with_pos(vec2(x, 0.0))];
    let mut run = screens([at(100.0), at(0.0)]);
    play(&mut run, "pointer 9 9; wait 1");
    assert!(!last(&run).hovered("a"));
    play(&mut run, "tap F2; wait 1");
    assert!(last(&run).hovered("a"));
}

#[test]
fn the_focus_goes_through_a_grid_by_rows_and_columns() {
    let names = ["a", "b", "c", "d", "e"];
    let mut run =
        showing(Ui::grid(3).with_all(names.map(|name| square(name).with_focusable(true))));
    for (script, id) in
        [("tap Right", "b"), ("tap Down", "e"), ("tap Up; tap Right", "c"), ("tap Down", "e")]
    {
        assert_focus(&mut run, script, id);
    }
    assert_eq!(play(&mut run, "tap PadSouth"), [UiEvent::Clicked("e".into())]);
    assert_eq!(last(&run).ui_focus(), Some("e".into()));
}

fn shows_red(run: &mut Harness<Menu>, x: u32, y: u32) -> bool {
    run.screenshot(960, 540).unwrap().pixel(x, y) == [255, 0, 0, 255]
}

#[test]
fn a_tooltip_shows_after_a_rest_over_all_else_and_inside_the_window() {
    let tip = Ui::row().with_size(vec2(100.0, 20.0)).with_background(Color::hex(0xff0000));
    let owner = |name| square(name).with_focusable(true).with_tooltip(tip.clone());
    let cover = Ui::row().with_size(vec2(200.0, 200.0)).with_background(Color::WHITE);
    let clipped = Ui::column().with_clip(true).with(owner("a"));
    let mut run =
        screens([vec![column([clipped, cover]), owner("b").with_anchor(Anchor::BottomRight)]]);
    play(&mut run, "pointer 9 9; wait 0.4s");
    assert!(!shows_red(&mut run, 60, 75));
    play(&mut run, "wait 0.2s");
    assert!(shows_red(&mut run, 60, 75));
    // The next needs no wait, and there is no room under it.
    play(&mut run, "tap Tab");
    assert!(!shows_red(&mut run, 60, 75) && shows_red(&mut run, 900, 465));
    play(&mut run, "pointer 400 300; wait 1");
    assert!(!shows_red(&mut run, 900, 465));
}

fn with_dropdown() -> Harness<Menu> {
    let options = (0..30).map(|index| format!("Option {index}"));
    showing(column([Ui::dropdown("pick", "Pick", 1, options), button("under")]))
}

#[test]
fn a_drop_down_opens_on_its_option_and_keeps_the_keys_until_it_closes() {
    let mut run = with_dropdown();
    assert_eq!(
        play(&mut run, "tap Enter; tap Down; tap Down; tap Enter"),
        [UiEvent::Chosen("pick".into(), 3)]
    );
    assert_eq!(
        play(&mut run, "tap Enter; tap Up; tap Up; tap Enter"),
        [UiEvent::Chosen("pick".into(), 29)]
    );
    assert_eq!(play(&mut run, "tap Enter; tap Enter"), [], "the same option is no change");
    assert_eq!(play(&mut run, "tap PadSouth; tap PadDown; tap PadEast"), []);
    assert_focus(&mut run, "wait 1", "pick");
    assert_eq!(play(&mut run, "tap Escape"), [UiEvent::Back]);
    assert_focus(&mut run, "tap Down", "under");
}

#[test]
fn a_drop_downs_list_lies_over_what_is_under_it_and_a_click_outside_only_closes_it() {
    let mut run = with_dropdown();
    assert_eq!(play(&mut run, "click 300 20; click 300 60"), [UiEvent::Chosen("pick".into(), 0)]);
    assert_eq!(
        play(&mut run, "click 300 20; pointer 300 60; wheel 0 -10; wait 1; click 300 60"),
        [UiEvent::Chosen("pick".into(), 10)]
    );
    assert_eq!(play(&mut run, "click 300 20; click 50 60"), []);
    assert!(last(&run).ui_has_pointer());
    assert_eq!(play(&mut run, "click 300 60"), [UiEvent::Clicked("under".into())]);
}
