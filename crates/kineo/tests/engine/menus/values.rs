use kineo::prelude::*;

use super::*;

fn clicked(name: &str) -> UiEvent {
    UiEvent::Clicked(name.into())
}

#[test]
fn each_widget_works_by_mouse_keyboard_and_pad_at_scales_of_one_and_one_and_a_half() {
    // The controls run from x = 186 to 386, and the knob's middle from 198 to 374.
    let by_mouse = "click 9 20; click 9 60; click 400 100; pointer 250 100; down MouseLeft; wait 1;
        pointer 900 500; wait 1; up MouseLeft; wait 1; click 190 140; click 300 180; text A";
    let by_keys = "tap Enter; tap Down; tap Space; tap Tab; tap End; tap Down; tap Left; tap Tab;
        text A";
    let by_pad = "tap PadSouth; tap PadDown; tap PadSouth; tap PadLeftStickDown; pad 2;
        stick left 0.9 0; wait 2s; stick left 0 -1; wait 1; stick left 0 0; tap PadLeft;
        tap PadDown; tap PadSouth; tap PadUp";
    for (scale, script) in
        [1.0, 1.5].into_iter().flat_map(|it| [by_mouse, by_keys, by_pad].map(|script| (it, script)))
    {
        let mut run = form();
        run.set_display_scale(scale);
        assert_eq!(run.widget("volume"), Some((vec2(0.0, 80.0), vec2(400.0, 120.0)).into()));
        assert_eq!(play(&mut run, script)[0], clicked("go"));
        let Menu { on, volume, quality, name, .. } = run.model();
        assert_eq!((*on, *volume, *quality, &name[..]), (true, 1.0, 2, "A"), "{scale}: {script}");
        assert!(run.warnings().is_empty());
    }
}

#[test]
fn a_slider_follows_the_pointer_only_from_its_track() {
    let mut run = form();
    assert_eq!(play(&mut run, "click 50 100"), []);
    assert_eq!(play(&mut run, "click 242 100"), [UiEvent::Slid("volume".into(), 0.25)]);
    play(&mut run, "tap Right");
    assert_eq!(run.model().volume, 0.3);
}

#[test]
fn a_click_must_go_down_and_come_up_on_the_widget() {
    let mut run = form();
    let (on, off) = ("pointer 9 9; wait 1", "pointer 500 9; wait 1");
    assert_eq!(play(&mut run, &format!("{on}; down MouseLeft; wait 1; {off}; up MouseLeft")), []);
    assert_eq!(play(&mut run, &format!("wait 1; down MouseLeft; wait 1; {on}; up MouseLeft")), []);
    assert_eq!(play(&mut run, "wait 1; down MouseLeft; wait 1; blur; wait 1; focus"), []);
    assert_eq!(play(&mut run, "down MouseLeft; up MouseLeft"), [clicked("go")]);
    let quick = play(&mut run, "tap MouseLeft; pointer 9 60; tap MouseLeft; wait 1");
    assert_eq!(quick, [clicked("go"), UiEvent::Toggled("on".into(), true)]);
}

#[test]
fn escape_east_and_the_mouses_back_go_back_and_do_not_repeat() {
    let script = "hold Escape for 1s; tap PadEast; tap MouseBack; hold Enter for 1s";
    let back = || UiEvent::Back;
    assert_eq!(play(&mut form(), script), [back(), back(), back(), clicked("go")]);
}

#[test]
fn the_game_is_told_when_the_ui_has_the_pointer_or_the_keys() {
    let hud = column([button("map")]).with_pointer_only(true);
    let veil = Ui::row().with_fill(true).with_background(Color::BLACK.with_alpha(0.2));
    let panel = column([button("a")]).with_height(200.0).with_background(Color::BLACK);
    let mut run = screens([vec![hud, veil], vec![panel], vec![]]);
    let mut has = |script| {
        let events = play(&mut run, script);
        (events.len(), last(&run).ui_has_pointer(), last(&run).ui_has_keys())
    };
    assert_eq!(has("pointer 9 100; tap Down Space Escape"), (0, false, false));
    assert_eq!(has("click 9 9"), (1, true, false));
    assert_eq!(has("tap F4; click 9 9"), (0, false, false), "a locked cursor points at nothing");
    assert_eq!(has("pointer 9 100; tap F4 F2; wait 1"), (0, true, true));
    assert_eq!(has("tap F3; wait 1"), (0, false, false));
}

#[test]
fn disabled_inert_and_covered_widgets_ignore_the_player() {
    let dead = [button("a").with_disabled(true), column([button("b")]).with_inert(true)];
    let cover = column([button("d")]).with_margin(0.0, 70.0).with_padding(0.0, 60.0);
    let menu = column(dead).with(button("c"));
    let mut run = screens([vec![menu, cover.with_background(Color::BLACK)]]);
    assert_eq!(play(&mut run, "click 9 20; click 9 60; click 9 100; tap Enter"), [clicked("c")]);
}

#[test]
fn a_key_that_is_being_bound_does_nothing_to_the_menu() {
    let menu = column(["a", "b", "c"].map(button));
    let mut run = screens([vec![menu.clone()], vec![menu.with_inert(true)]]);
    assert_focus(&mut run, "tap Down", "b");
    assert_eq!(play(&mut run, "tap F2; down F1 Down Enter Escape; wait 2s"), []);
    assert_eq!(run.focus(), Some("b".into()));
}

#[test]
fn recorded_inputs_replay_at_any_scale_and_a_test_can_give_its_own_events() {
    let (mut run, mut again) = (form(), form());
    play(&mut run, "click 251 100; hold Left for 0.6s; click 9 60; tap Up; tap Up; text Hi");
    again.set_display_scale(1.37);
    for input in &run.model().inputs {
        again.step(serde_json::from_value(serde_json::json!(input)).unwrap());
    }
    assert!(run.model().on && run.model().name == "Hi" && again.model() == run.model());
    again.step(Input::default().with_ui_event(UiEvent::Chosen("quality".into(), 1)));
    assert_eq!(again.model().quality, 1);
}

#[test]
fn a_shared_id_warns_and_a_choice_of_nothing_does_nothing() {
    let mut run = showing(column([button("a"), Ui::button("a", "Twin")]));
    assert_eq!(play(&mut run, "click 9 60; click 9 20"), [clicked("a")]);
    assert!(run.warnings()[0].to_string().contains("[duplicate-widget-id]: The widget \"Twin\""));

    let mut run = showing(Ui::choice("c", "", 5, [""; 0]));
    assert_eq!(play(&mut run, "tap Enter Left"), []);
}

#[test]
fn any_input_at_any_size_leaves_the_values_in_range() {
    let lines = "tap Up,tap Down,tap Left,tap Right,tap Tab,tap Enter,tap Backspace,tap Delete,\
        tap Home,tap Shift Left,tap Ctrl Left,tap Ctrl A,tap PadSouth,tap PadUp,tap PadRight,\
        down MouseLeft,up MouseLeft,text é\u{301}ב ,text !,size 1x1,size 960x540,wheel 0 1e38,\
        pointer 250 180,pointer 1e38 -1e38,pointer 200 100,wait 1";
    let (lines, mut rng, mut run) = (lines.split(',').collect::<Vec<_>>(), Rng::new(5), form());
    for _ in 0..1500 {
        play(&mut run, lines[rng.below(lines.len())]);
        let Menu { volume, quality, name, .. } = run.model();
        assert!((0.0..=1.0).contains(volume) && *quality < 3 && name.chars().count() <= 30);
        assert!(run.focus().is_some());
    }
}
