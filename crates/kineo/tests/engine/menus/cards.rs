//! Elements that overlap, as a hand of cards does.

use super::*;

fn card(index: u32) -> Id {
    Id::new("card", index)
}

/// Each is 130 by 170, and starts 40 after the one before.
fn hand(cards: impl IntoIterator<Item = u32>, change: impl Fn(u32, Ui) -> Ui) -> Vec<Ui> {
    let face = |index: u32| {
        let face =
            Ui::column().with_size(vec2(130.0, 170.0)).with_pos(vec2(40.0 * index as f32, 100.0));
        let face =
            face.with_background(Color::rgb(index as f32 / 4.0, 0.0, 1.0)).with_id(card(index));
        change(index, face.with_focusable(true).with(Ui::text("A")))
    };
    vec![
        Ui::column()
            .with_fill(true)
            .with(button("end").with_anchor(Anchor::BottomRight))
            .with_all(cards.into_iter().map(face)),
    ]
}

#[test]
fn the_arrows_go_along_them_and_the_focus_stays_near_one_that_is_played() {
    let mut run =
        screens([hand(0..5, |_, it| it), hand([0, 1, 3, 4], |_, it| it), hand([0, 1], |_, it| it)]);
    run.click(card(0));
    assert_focus(&mut run, "tap Right", card(1));
    assert_focus(&mut run, "tap Right", card(2));
    assert_focus(&mut run, "tap F2", card(3));
    assert_focus(&mut run, "tap F3", card(1));
}

#[test]
fn the_harness_clicks_the_part_that_shows() {
    let mut run = screens([hand(0..5, |_, it| it)]);
    run.click(card(1));
    assert!(last(&run).clicked(card(1)));
}

#[test]
fn a_higher_layer_is_drawn_and_pointed_at_over_later_siblings_and_keeps_its_turn() {
    let mut run = screens([hand(0..5, |index, it| it.with_layer(i32::from(index == 0)))]);
    assert_eq!(play(&mut run, "click 125 200"), [UiEvent::Clicked(card(0))]);
    assert_eq!(run.screenshot(400, 300).unwrap().pixel(125, 250), [0, 0, 255, 255]);
    assert_focus(&mut run, "tap Tab", card(1));
}

#[test]
fn one_that_lifts_from_under_the_pointer_stays_hovered_until_the_pointer_leaves() {
    let lifted =
        hand(0..5, |index, it| it.with_offset(Vec2::NEG_Y * if index == 1 { 40.0 } else { 0.0 }));
    let mut run = screens([hand(0..5, |_, it| it), lifted]);
    for (script, hovered) in [
        ("pointer 60 260; tap F2; pointer 61 260; wait 2", 1),
        ("pointer 20 260; wait 1; pointer 60 260; wait 1", 0),
    ] {
        play(&mut run, script);
        assert_eq!(last(&run).ui_hover(), Some(card(hovered)));
    }
}

#[test]
fn the_highlight_and_the_frame_follow_the_last_device() {
    let mut run = screens([hand(0..5, |_, it| it)]);
    run.click(card(4));
    for (script, highlight, is_framed) in [
        ("pointer 50 200; wait 1", Some(card(1)), false),
        ("tap Left; tap Right", Some(card(4)), true),
        ("pointer 5 5; wait 1", None, false),
    ] {
        play(&mut run, script);
        let edge = run.screenshot(400, 300).unwrap().pixel(250, 269);
        assert_eq!((last(&run).ui_highlight(), edge != [255, 0, 255, 255]), (highlight, is_framed));
    }
}

#[test]
fn an_elements_own_colour_comes_before_a_themes_skin() {
    let skinned = |theme: Theme, part| theme.with_skin(part, Skin::new(Image::WHITE));
    let theme = [ThemePart::Widget, ThemePart::BarFill].into_iter().fold(Theme::default(), skinned);
    let (bar, blue) = (|| Ui::bar(1.0).with_height(40.0), Color::hex(0x0000ff));
    let rows = [
        bar(),
        bar().with_accent_color(blue),
        Ui::button("a", "").with_height(40.0).with_widget_color(blue),
    ];
    let picture =
        showing(column(rows).with_theme(&theme).with_inert(true)).screenshot(400, 120).unwrap();
    assert_eq!(
        [20, 60, 100].map(|y| picture.pixel(200, y)),
        [[255; 4], [0, 0, 255, 255], [0, 0, 255, 255]]
    );
}
