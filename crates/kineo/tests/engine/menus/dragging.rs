//! Drag and drop, in a bag of three slots whose first holds a red gem.

use super::elements::square;
use super::*;

fn bag() -> Ui {
    let gem = Ui::row().with_size(Vec2::splat(20.0)).with_background(Color::hex(0xff0000));
    let slot = |name| square(name).with_focusable(true).with_drop_target(true).with_clip(true);
    Ui::row()
        .with(slot("a").with(gem.with_id("gem").with_draggable(true)))
        .with_all(["b", "c"].map(slot))
}

fn dropped(target: Option<&str>, x: f32, y: f32) -> [UiEvent; 2] {
    let drag = UiDrag::new("gem", target.map(Id::from), vec2(x, y));
    [UiEvent::Grabbed("gem".into()), UiEvent::Dropped(drag)]
}

#[test]
fn the_mouse_carries_an_element_over_all_else_and_drops_it_on_a_target() {
    let mut run = showing(bag());
    assert_eq!(play(&mut run, "pointer 5 5; down MouseLeft; wait 1; pointer 7 5; wait 1"), []);
    let mut events = play(&mut run, "pointer 125 15; wait 1");
    assert_eq!(last(&run).dragged(), Some(UiDrag::new("gem", Some("c".into()), vec2(120.0, 10.0))));
    let picture = run.screenshot(960, 540).unwrap();
    assert_eq!(
        [(10, 10), (121, 11), (139, 29)].map(|(x, y)| picture.pixel(x, y)[0]),
        [0, 255, 255]
    );
    events.extend(play(&mut run, "up MouseLeft; wait 1"));
    assert_eq!(events, dropped(Some("c"), 120.0, 10.0));
    assert_eq!((last(&run).dragged(), run.widget("gem").unwrap().min), (None, Vec2::ZERO));
}

#[test]
fn a_drop_elsewhere_has_no_target_and_its_offset_is_in_the_elements_own_lengths() {
    let mut run = showing(bag().with_scale(2.0));
    run.set_display_scale(1.5);
    let script =
        "pointer 5 5; down MouseLeft; wait 1; pointer 405 305; wait 1; up MouseLeft; wait 1";
    assert_eq!(play(&mut run, script), dropped(None, 200.0, 150.0));
    assert_eq!(play(&mut run, "click 5 5"), [UiEvent::Clicked("gem".into())]);
}

#[test]
fn a_drag_is_cancelled_by_escape_by_another_window_and_by_its_element_going() {
    for ending in ["tap Escape", "tap MouseRight", "blur; wait 1; focus", "tap F2; tap F1"] {
        let mut run = screens([vec![bag()], vec![square("b")]]);
        let script = format!(
            "pointer 5 5; down MouseLeft; wait 1; pointer 70 5; wait 1; {ending}; up MouseLeft; wait 2"
        );
        assert_eq!(play(&mut run, &script), [UiEvent::Grabbed("gem".into())], "{ending}");
    }
}

#[test]
fn keys_and_pads_carry_from_target_to_target() {
    let mut run = showing(column([bag(), button("close")]));
    assert_eq!(
        play(&mut run, "tap Space; tap Right; tap Down; tap Enter"),
        dropped(Some("b"), 65.0, 10.0)
    );
    assert_focus(&mut run, "wait 1", "b");
    assert_eq!(
        play(&mut run, "tap Space"),
        [UiEvent::Clicked("b".into())],
        "there is nothing to pick up"
    );
    assert_eq!(
        play(&mut run, "tap PadLeft; tap PadWest; tap PadRight; tap PadEast"),
        [UiEvent::Grabbed("gem".into())]
    );
    assert_focus(&mut run, "tap Down", "close");
}

#[test]
fn a_finger_drags_sideways_or_after_a_rest_and_else_scrolls() {
    let list = Ui::scroll("list").with_height(80.0).with(bag()).with(square("below"));
    let swipe = |script| play(&mut showing(list.clone()), script);
    assert_eq!(
        swipe("touch 5 5; wait 1; touch 75 5; wait 1; lift; wait 1"),
        dropped(Some("b"), 70.0, 0.0)
    );
    assert_eq!(
        swipe("touch 5 5; wait 0.5s; touch 5 35; wait 1; lift; wait 1"),
        dropped(Some("a"), 0.0, 30.0)
    );
    assert_eq!(swipe("touch 5 18; wait 1; touch 5 1; wait 1; lift; wait 1"), []);
}
