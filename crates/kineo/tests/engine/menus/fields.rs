use kineo::prelude::*;

use super::*;

fn after(script: &str) -> String {
    let mut run = form();
    play(&mut run, &format!("tap Up; {script}"));
    assert!(last(&run).ui_is_typing());
    run.model().name.clone()
}

#[test]
fn keys_move_the_caret_select_and_delete() {
    for (script, text) in [
        ("text ac; tap Left; text b", "abc"),
        ("text abc; tap Home; tap Delete; tap End; tap Backspace", "b"),
        ("text abc; tap Shift Left; tap Shift Left; text X", "aX"),
        ("text abc; tap Shift Home; tap Right; text d", "abcd"),
        ("text one two; tap Ctrl Backspace; text 2", "one 2"),
        ("text abc; down Ctrl; wait 1; text a; tap A; up Ctrl; text new", "new"),
        ("text abcdef; hold Backspace for 0.5s", "abc"),
        ("text ae\u{301}👨‍👩‍👧; tap Backspace; tap Backspace", "a"),
        ("tap Backspace Delete Left Right Space", ""),
    ] {
        assert_eq!(after(script), text, "{script}");
    }
}

#[test]
fn a_field_takes_no_more_than_its_limit_and_the_caret_survives_a_refusal() {
    assert_eq!(after(&format!("text {}", "é".repeat(40))), "é".repeat(30));
    assert_eq!(after("text ac; tap Left; text !; wait 1; text b"), "abc");
}

#[test]
fn the_mouse_places_the_caret_and_drags_a_selection() {
    // The text starts at x = 194, and DejaVu Sans's digits are 12.7 wide.
    assert_eq!(after("text 0123; wait 1; click 220 180; text -"), "01-23");
    let drag = "pointer 207 180; down MouseLeft; wait 1; pointer 232 9; wait 1; up MouseLeft";
    assert_eq!(after(&format!("text 0123; wait 1; {drag}; tap Delete")), "03");
    // A long text has moved left to show its end, at x = 378.
    let long = "01234567890123456789";
    assert!(after(&format!("text {long}; wait 1; click 365 180; text -")).ends_with("8-9"));
}

#[test]
fn a_pad_spells_letter_by_letter() {
    let mut run = form();
    let spell = "tap PadUp; tap PadSouth; tap PadDown; tap PadDown; tap PadRight; tap PadRight;
        tap PadUp; tap PadWest; tap PadLeft; tap PadDown; tap PadSouth";
    assert_eq!(play(&mut run, spell).last(), Some(&UiEvent::Submitted("name".into())));
    assert_eq!(run.model().name, "CA");
    assert_eq!(play(&mut run, "tap PadSouth; tap PadEast"), []);
    assert_focus(&mut run, "tap PadUp", "quality");
}

#[test]
fn a_field_that_shows_during_play_has_the_keys_from_a_click_until_enter() {
    let mut run = showing(Ui::text_field("chat", "", "").with_pointer_only(true));
    assert_eq!(play(&mut run, "text w"), []);
    run.click("chat");
    let said = [UiEvent::Edited("chat".into(), "hi".into()), UiEvent::Submitted("chat".into())];
    assert_eq!(play(&mut run, "text hi; tap Enter; text w"), said);
    assert!(!last(&run).ui_has_keys());
}
