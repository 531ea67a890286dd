//! Turns winit's keyboard, mouse and touch events into ours.

use glam::vec2;
use kineo_core::{Button, Key, MouseButton};
use winit::event::{self, ElementState, Ime, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::{self, KeyCode, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::input::events::{Event, Events};
use crate::input::touches::TouchEvent;

/// How far a touchpad scrolls, in logical pixels, for one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;

/// What keeps this in its place among the others, where that matters to widgets.
pub fn order(event: &WindowEvent) -> Option<Event> {
    use KeyCode::{ControlLeft, ControlRight, ShiftLeft, ShiftRight, SuperLeft, SuperRight};
    match event {
        WindowEvent::KeyboardInput { event, .. } => {
            let modifiers =
                [ShiftLeft, ShiftRight, ControlLeft, ControlRight, SuperLeft, SuperRight];
            let is_modifier = modifiers.iter().any(|key| event.physical_key == *key);
            (event.state.is_pressed() || is_modifier).then_some(Event::AfterPresses)
        }
        WindowEvent::MouseInput { state: ElementState::Released, .. } => Some(Event::AfterDrag),
        WindowEvent::MouseInput { .. }
        | WindowEvent::CursorMoved { .. }
        | WindowEvent::Ime(Ime::Commit(_)) => Some(Event::AfterPresses),
        _ => None,
    }
}

pub fn report(event: WindowEvent, scale: f64, events: &mut Events) {
    let edge = |button: Button, state: ElementState| {
        if state.is_pressed() { Event::Down(button) } else { Event::Up(button) }
    };
    match event {
        // Synthetic presses stand for keys that were down as focus came, such as Alt and Tab.
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
            if let PhysicalKey::Code(code) = event.physical_key
                && let Some(key) = key(code).filter(|_| !event.repeat)
            {
                let typed = match event.key_without_modifiers() {
                    keyboard::Key::Character(typed) => typed.parse().ok(),
                    keyboard::Key::Dead(accent) => accent,
                    _ => None,
                };
                typed.into_iter().for_each(|typed| events.push(Event::KeyName(key, typed)));
                events.push(edge(key.into(), event.state));
            }
            if let Some(text) = event.text.filter(|_| event.state.is_pressed()) {
                events.push(typed(&text));
            }
        }
        WindowEvent::Ime(Ime::Commit(text)) => events.push(typed(&text)),
        WindowEvent::Ime(Ime::Preedit(text, _)) => events.push(Event::Composing(printable(&text))),
        WindowEvent::Ime(Ime::Disabled) => events.push(Event::Composing(String::new())),
        WindowEvent::MouseInput { button, state, .. } => {
            let button = match button {
                event::MouseButton::Left => MouseButton::Left,
                event::MouseButton::Right => MouseButton::Right,
                event::MouseButton::Middle => MouseButton::Middle,
                event::MouseButton::Back => MouseButton::Back,
                event::MouseButton::Forward => MouseButton::Forward,
                event::MouseButton::Other(_) => return,
            };
            events.push(edge(button.into(), state));
        }
        WindowEvent::CursorMoved { position, .. } => {
            let position = position.to_logical::<f32>(scale);
            events.push(Event::Pointer(vec2(position.x, position.y)));
        }
        WindowEvent::Touch(event::Touch { id, phase, location, .. }) => {
            let place = location.to_logical::<f32>(scale);
            let place = vec2(place.x, place.y);
            let mut push = |event| events.push(Event::Touch(id, event));
            match phase {
                TouchPhase::Started => push(TouchEvent::Down(place)),
                TouchPhase::Moved => push(TouchEvent::Move(place)),
                TouchPhase::Ended => push(TouchEvent::Up),
                TouchPhase::Cancelled => push(TouchEvent::Cancel),
            }
        }
        // winit's +x moves the content to the right, which is a wheel tilted to the left.
        WindowEvent::MouseWheel { delta, .. } => events.push(Event::Wheel(match delta {
            MouseScrollDelta::LineDelta(x, y) => vec2(-x, y),
            MouseScrollDelta::PixelDelta(pixels) => {
                let pixels = pixels.to_logical::<f32>(scale);
                vec2(-pixels.x, pixels.y) / PIXELS_PER_NOTCH
            }
        })),
        _ => {}
    }
}

fn typed(text: &str) -> Event {
    Event::Text(printable(text))
}

fn printable(text: &str) -> String {
    text.replace(char::is_control, "")
}

pub fn key(code: KeyCode) -> Option<Key> {
    macro_rules! keys {
        ($($theirs:ident=$ours:ident)*; $($both:ident)*) => {
            match code {
                $(KeyCode::$theirs => Some(Key::$ours),)*
                $(KeyCode::$both => Some(Key::$both),)*
                _ => None,
            }
        };
    }
    keys! {
        KeyA=A KeyB=B KeyC=C KeyD=D KeyE=E KeyF=F KeyG=G KeyH=H KeyI=I KeyJ=J KeyK=K KeyL=L KeyM=M
        KeyN=N KeyO=O KeyP=P KeyQ=Q KeyR=R KeyS=S KeyT=T KeyU=U KeyV=V KeyW=W KeyX=X KeyY=Y KeyZ=Z
        ArrowUp=Up ArrowDown=Down ArrowLeft=Left ArrowRight=Right;
        Space Enter Escape Tab Backspace Delete Insert Home End PageUp PageDown ShiftLeft
        ShiftRight ControlLeft ControlRight AltLeft AltRight SuperLeft SuperRight CapsLock
        Backquote Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Comma Period
        Slash IntlBackslash IntlRo IntlYen ContextMenu PrintScreen ScrollLock Pause NumLock Digit0
        Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9 F1 F2 F3 F4 F5 F6 F7 F8 F9
        F10 F11 F12 Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8
        Numpad9 NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter
    }
}
