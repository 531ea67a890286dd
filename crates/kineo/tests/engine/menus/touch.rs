use kineo::prelude::*;

use super::*;

/// A stick with its middle at (70, 70), and buttons with theirs at (236, 36) and (336, 36).
fn controls() -> Ui {
    let at = |ui: Ui, x| ui.with_anchor(Anchor::TopLeft).with_margin(x, 0.0);
    let buttons = [Ui::touch_button("A", PadButton::South), Ui::touch_button("", Key::X)];
    let [south, key] = buttons;
    Ui::column().with_fill(true).with_all([
        at(Ui::left_touch_stick(), 0.0),
        at(south, 200.0),
        at(key, 300.0),
    ])
}

fn state(input: &Input, button: impl Into<Button> + Copy) -> [bool; 3] {
    [input.pressed(button), input.held(button), input.released(button)]
}

/// Twenty rows that show from y = 0 to 200; the second is a slider.
fn list() -> Harness<Menu> {
    let row = |at| match at {
        1 => Ui::slider(at, "", 0.0, 0.0..=1.0),
        _ => Ui::button(at, "row"),
    };
    showing(column([Ui::scroll("list").with_max_height(200.0).with_all((0..20).map(row))]))
}

fn scrolled(run: &mut Harness<Menu>) -> f32 {
    -run.widget(0).unwrap().min.y
}

#[test]
fn the_first_finger_is_the_mouse_and_the_pointer_stays_where_it_lifts() {
    let mut run = screens([vec![]]);
    play(&mut run, "pointer 5 5; touch 10 20; finger 1; touch 90 90");
    assert_eq!((last(&run).pointer(), last(&run).touches().len()), (vec2(10.0, 20.0), 2));
    assert_eq!(state(last(&run), MouseButton::Left), [true, true, false]);
    play(&mut run, "finger 0; touch 30 20; lift");
    assert_eq!(state(last(&run), MouseButton::Left), [false, false, true]);
    play(&mut run, "wait 2");
    assert_eq!(
        (last(&run).pointer(), last(&run).held(MouseButton::Left)),
        (vec2(30.0, 20.0), false)
    );
    play(&mut run, "pointer 6 5");
    assert_eq!(last(&run).pointer(), vec2(6.0, 5.0));
}

#[test]
fn a_finger_works_each_widget_even_with_the_cursor_locked() {
    for lock in ["", "tap F4"] {
        let mut run = form();
        play(&mut run, lock);
        let taps = "touch 9 20; lift; wait 1; touch 9 60; wait 3; lift; wait 1; touch 380 140; lift; \
                    wait 1; touch 290 100; wait 1; touch 600 300; lift; wait 1; touch 300 180; lift; \
                    wait 1; text hi";
        assert_eq!(play(&mut run, taps)[0], UiEvent::Clicked("go".into()));
        let Menu { on, volume, quality, name, .. } = run.model();
        assert_eq!((*on, *volume, *quality, name.as_str()), (true, 1.0, 1, "hi"));
    }
}

#[test]
fn a_finger_that_slides_off_or_is_cancelled_clicks_nothing() {
    let mut run = form();
    assert_eq!(play(&mut run, "touch 9 20; wait 1; touch 600 20; wait 1; lift; wait 1"), []);
    assert_eq!(play(&mut run, "touch 9 20; wait 1; blur; wait 1"), []);
}

#[test]
fn a_drag_scrolls_by_as_much_and_works_no_widget_and_a_flick_coasts_until_it_is_caught() {
    let mut run = list();
    // From a slider. The first 10 pixels tell it from a tap, and a pause leaves no speed.
    let drag = "touch 200 70; wait 1; touch 200 62; wait 1; touch 200 12; wait 1s; lift; wait 1s";
    assert_eq!((play(&mut run, drag), scrolled(&mut run)), (vec![], 50.0));

    let flick = String::from_iter((0..10).map(|at| format!("touch 9 {}; wait 1;", 190 - at * 10)));
    assert_eq!(play(&mut run, &format!("{flick} lift")), []);
    assert_eq!(scrolled(&mut run), 140.0);
    assert_eq!(play(&mut run, "wait 0.2s; touch 9 99; wait 2; lift"), []);
    let caught = scrolled(&mut run);
    assert!((240.0..340.0).contains(&caught), "{caught}");
    let events = play(&mut run, "wait 1s; touch 9 20; wait 1; touch 12 24; lift");
    assert_eq!(scrolled(&mut run), caught);
    assert_eq!(events, [UiEvent::Clicked((((caught + 20.0) / 40.0) as u32).into())]);
}

#[test]
fn a_slider_in_a_scroll_area_takes_a_tap_or_a_drag_along_it() {
    let mut run = list();
    assert_eq!(play(&mut run, "touch 371 60; wait 2"), []);
    assert_eq!(play(&mut run, "lift"), [UiEvent::Slid(1.into(), 1.0)]);
    let events = play(&mut run, "touch 100 60; wait 1; touch 120 62; wait 1; touch 500 0; lift");
    assert_eq!((events.last(), scrolled(&mut run)), (Some(&UiEvent::Slid(1.into(), 1.0)), 0.0));
}

#[test]
fn the_stick_and_the_buttons_reach_actions_and_are_no_clicks() {
    let actions = Actions::default().with(0, PadButton::LeftStickRight).with(1, PadButton::South);
    let mut run = showing(controls());
    play(&mut run, "touch 72 70; wait 1; touch 900 70; finger 1; touch 236 36");
    let input = last(&run);
    assert!(
        input.left_stick() == Vec2::X && actions.pressed(input, 0) && actions.pressed(input, 1)
    );
    assert!(!input.held(MouseButton::Left) && input.touches().iter().all(Touch::on_ui));

    // 0.41 of the radius is half way from the dead zone to the full push.
    play(&mut run, "touch 70 41.3; finger 1; touch 336 36");
    let input = last(&run);
    assert!(input.left_stick().abs_diff_eq(vec2(0.0, 0.5), 1e-3) && actions.released(input, 0));
    assert_eq!(state(input, PadButton::South), [false, false, true]);
    assert_eq!(state(input, Key::X), [true, true, false]);

    play(&mut run, "lift; finger 1; lift; wait 1; touch 236 36; lift");
    assert_eq!(state(last(&run), PadButton::South), [true, false, true]);
    play(&mut run, "wait 2");
    assert!(last(&run).pad(0).connected() && last(&run).left_stick() == Vec2::ZERO);
}

#[test]
fn a_control_that_goes_releases_its_button_and_a_second_finger_works_a_menu_meanwhile() {
    let menu = Ui::button("pause", "Pause").with_pointer_only(true).with_anchor(Anchor::BottomLeft);
    let mut run = screens([vec![controls(), menu], vec![]]);
    let events = play(&mut run, "touch 336 36; wait 1; finger 1; touch 9 530; lift");
    assert!(events == [UiEvent::Clicked("pause".into())] && last(&run).held(Key::X));
    play(&mut run, "tap F2; wait 1");
    assert_eq!(state(last(&run), Key::X), [false, false, true]);
}

#[test]
fn a_button_whose_label_changes_keeps_its_finger() {
    let button = |label| vec![Ui::touch_button(label, Key::X).with_anchor(Anchor::TopLeft)];
    let mut run = screens([button("Talk"), button("Next")]);
    play(&mut run, "touch 36 36; wait 1; touch 300 36; tap F2; wait 2");
    assert_eq!(state(last(&run), Key::X), [false, true, false]);
}

#[test]
fn the_controls_show_only_while_touch_is_used_and_take_neither_mouse_nor_focus() {
    let mut run = showing(controls());
    let is_shown = |run: &mut Harness<Menu>| {
        let picture = run.screenshot(960, 540).unwrap();
        [(70, 70), (336, 1)].map(|(x, y)| picture.pixel(x, y) != picture.pixel(900, 500))
    };
    play(&mut run, "pointer 336 36; down MouseLeft");
    let input = last(&run);
    assert!(!input.held(Key::X) && !input.ui_has_pointer() && !input.ui_has_keys());
    assert_eq!(is_shown(&mut run), [false; 2]);
    play(&mut run, "touch 600 400; lift");
    assert_eq!(is_shown(&mut run), [true; 2]);
    play(&mut run, "tap W");
    assert_eq!(is_shown(&mut run), [false; 2]);
}

#[test]
fn touches_replay_and_rewind_exactly_at_any_display_scale() {
    let mut run = showing(controls()).with_recording();
    run.set_display_scale(1.37);
    let mut rng = Rng::new(3);
    for _ in 0..400 {
        let (finger, x, y) = (rng.below(3), rng.range(0.0..420.0), rng.range(0.0..170.0));
        let deed = if rng.chance(0.3) { "lift".into() } else { format!("touch {x} {y}") };
        play(&mut run, &format!("finger {finger}; {deed}"));
    }
    let (end, file) = (run.model().clone(), tempfile::NamedTempFile::new().unwrap());
    assert!(end.inputs.iter().any(|input| input.pressed(Key::X) && input.held(MouseButton::Left)));
    run.save_replay(file.path()).unwrap();
    assert!(*Harness::<Menu>::replay(file.path()).unwrap().model() == end);
    run.seek(100);
    run.seek(400);
    assert!(*run.model() == end);
}

#[test]
fn a_menu_that_comes_back_after_play_with_touch_controls_has_its_first_focus() {
    let mut run = screens([vec![column(["continue", "new"].map(button))], vec![controls()]]);
    assert_focus(&mut run, "tap Down", "new");
    assert_focus(&mut run, "tap F2; wait 5; tap F1", "continue");
}
