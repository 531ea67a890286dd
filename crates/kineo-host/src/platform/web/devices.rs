//! Hears the page's keys, mouse, fingers and pads.
//!
//! The browser may report one in the middle of a frame, so they wait in a queue of their own.

use std::cell::RefCell;

use glam::vec2;
use kineo_core::input::pad::BUTTONS;
use kineo_core::{Button, Key, MouseButton, PadButton};
use kineo_ui::Widgets;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::input::events::{Event, Events};
use crate::input::pad_slots::{Report, Slots};
use crate::input::touches::TouchEvent;

enum News {
    Event(Event),
    /// Keeps the next event in its place among the others, which matters only to widgets.
    Order(Event),
    Pad(u32, Report),
    /// Of a device that does not have the standard layout, and may be no pad.
    Stranger(u32, Report),
    /// The USB id of a pad's maker.
    Vendor(u32, Option<u16>),
    Paste(String),
}

thread_local!(static QUEUE: RefCell<Vec<News>> = const { RefCell::new(Vec::new()) });

fn tell(order: Option<Event>, event: Event) {
    let news = order.map(News::Order).into_iter().chain([News::Event(event)]);
    QUEUE.with_borrow_mut(|queue| queue.extend(news));
}

/// Hands over all that has happened since the last call.
pub fn report(events: &mut Events, pads: &mut Slots<u32>, widgets: &Widgets) {
    for news in QUEUE.take() {
        match news {
            News::Order(_) if !widgets.has_menus() => {}
            News::Event(event) | News::Order(event) => events.push(event),
            News::Pad(pad, report) => pads.report(pad, report, events),
            News::Stranger(pad, report) => pads.report_of_stranger(pad, report, events),
            News::Vendor(pad, vendor) => pads.name(pad, vendor, events),
            News::Paste(text) => events.paste(&text, widgets.room_for_text().unwrap_or(0)),
        }
    }
}

fn edge(button: Button, is_down: bool) -> Event {
    if is_down { Event::Down(button) } else { Event::Up(button) }
}

/// `code` is a keyboard event's.
fn key(code: &str) -> Option<Key> {
    let name = code.trim_start_matches("Key").trim_start_matches("Arrow").replace("Meta", "Super");
    Key::deserialize(StrDeserializer::<Error>::new(&name)).ok()
}

#[wasm_bindgen(js_name = onKey)]
pub fn on_key(code: &str, is_down: bool) {
    if let Some(key) = key(code) {
        let is_modifier = ["Shift", "Control", "Meta"].iter().any(|it| code.starts_with(it));
        tell((is_down || is_modifier).then_some(Event::AfterPresses), edge(key.into(), is_down));
    }
}

/// `typed` is what the key types without modifiers.
#[wasm_bindgen(js_name = onKeyName)]
pub fn on_key_name(code: &str, typed: &str) {
    if let Some((key, typed)) = key(code).zip(typed.parse().ok()) {
        tell(None, Event::KeyName(key, typed));
    }
}

#[wasm_bindgen(js_name = onPaste)]
pub fn on_paste(text: String) {
    QUEUE.with_borrow_mut(|queue| queue.push(News::Paste(text)));
}

/// `is_of_key` if it belongs in the step of the key that has just gone down.
#[wasm_bindgen(js_name = onText)]
pub fn on_text(text: &str, is_of_key: bool) {
    let text = text.chars().filter(|letter| !letter.is_control()).collect();
    tell((!is_of_key).then_some(Event::AfterPresses), Event::Text(text));
}

#[wasm_bindgen(js_name = onMouseButton)]
pub fn on_mouse_button(number: usize, is_down: bool) {
    use MouseButton::{Back, Forward, Left, Middle, Right};
    if let Some(&button) = [Left, Middle, Right, Back, Forward].get(number) {
        let order = if is_down { Event::AfterPresses } else { Event::AfterDrag };
        tell(Some(order), edge(button.into(), is_down));
    }
}

#[wasm_bindgen(js_name = onPointer)]
pub fn on_pointer(x: f32, y: f32) {
    tell(Some(Event::AfterPresses), Event::Pointer(vec2(x, y)));
}

#[wasm_bindgen(js_name = onMotion)]
pub fn on_motion(x: f32, y: f32) {
    tell(None, Event::Motion(vec2(x, y)));
}

#[wasm_bindgen(js_name = onWheel)]
pub fn on_wheel(x: f32, y: f32) {
    tell(None, Event::Wheel(vec2(x, y)));
}

/// `kind` is a pointer event's type.
#[wasm_bindgen(js_name = onTouch)]
pub fn on_touch(finger: u32, kind: &str, x: f32, y: f32) {
    let event = match kind {
        "pointerdown" => TouchEvent::Down(vec2(x, y)),
        "pointermove" => TouchEvent::Move(vec2(x, y)),
        "pointerup" => TouchEvent::Up,
        _ => TouchEvent::Cancel,
    };
    tell(None, Event::Touch(finger.into(), event));
}

#[wasm_bindgen(js_name = onFocus)]
pub fn on_focus(is_focused: bool) {
    tell(None, Event::Focus(is_focused));
}

fn tell_of_pad(pad: u32, is_standard: bool, report: Report) {
    let news = if is_standard { News::Pad(pad, report) } else { News::Stranger(pad, report) };
    QUEUE.with_borrow_mut(|queue| queue.push(news));
}

#[wasm_bindgen(js_name = onPad)]
pub fn on_pad(pad: u32, is_standard: bool, is_connected: bool) {
    tell_of_pad(pad, is_standard, if is_connected { Report::Plug } else { Report::Unplug });
}

#[wasm_bindgen(js_name = onPadVendor)]
pub fn on_pad_vendor(pad: u32, vendor: Option<u16>) {
    QUEUE.with_borrow_mut(|queue| queue.push(News::Vendor(pad, vendor)));
}

/// `number` is the button's in the Gamepad API's standard layout.
#[wasm_bindgen(js_name = onPadButton)]
pub fn on_pad_button(pad: u32, is_standard: bool, number: usize, value: f32) {
    use PadButton as B;
    let report = match number {
        6 | 7 if is_standard => Report::Trigger(number - 6, value),
        _ => {
            let shoulders = [B::LeftBumper, B::RightBumper, B::LeftTrigger, B::RightTrigger];
            let middle = [B::Select, B::Start, B::LeftStick, B::RightStick];
            let layout = [&BUTTONS[..4], &shoulders, &middle, &BUTTONS[4..8], &[B::Guide]].concat();
            let Some(&button) = layout.get(number) else { return };
            Report::Button(button, value >= 0.5)
        }
    };
    tell_of_pad(pad, is_standard, report);
}

/// The standard layout has x and y of the left stick and then of the right, with +y down.
#[wasm_bindgen(js_name = onPadAxis)]
pub fn on_pad_axis(pad: u32, is_standard: bool, number: usize, value: f32) {
    let (side, axis) = (number / 2, number % 2);
    if side < 2 {
        let at = if axis == 1 { -value } else { value };
        tell_of_pad(pad, is_standard, Report::Stick { side, axis, at });
    }
}
