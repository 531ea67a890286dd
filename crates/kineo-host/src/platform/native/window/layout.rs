//! Asks the system what each key types in the player's keyboard layout.
//!
//! Where it cannot be asked, a key's name is learned when the key is first pressed.

use winit::keyboard::KeyCode;

use super::devices;
use crate::input::events::{Event, Events};

/// The keys whose characters differ between layouts.
#[rustfmt::skip]
const KEYS: [KeyCode; 40] = {
    use KeyCode::*;
    [
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM, KeyN, KeyO, KeyP,
        KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ, Backquote, Minus, Equal, BracketLeft,
        BracketRight, Backslash, Semicolon, Quote, Comma, Period, Slash, IntlBackslash, IntlRo, IntlYen,
    ]
};

pub fn report(events: &mut Events) {
    let Some(typed_by) = layout() else { return };
    for code in KEYS {
        let scancode = winit::platform::scancode::PhysicalKeyExtScancode::to_scancode(code);
        if let Some((key, typed)) = devices::key(code).zip(scancode.and_then(&typed_by)) {
            events.push(Event::KeyName(key, typed));
        }
    }
}

/// A Wayland desktop gives its X server the same layout.
#[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
fn layout() -> Option<impl Fn(u32) -> Option<char>> {
    use x11rb::connection::Connection;
    use x11rb::protocol::xproto::ConnectionExt;

    let (xkb, (x, _)) = (xkbcommon_dl::xkbcommon_option()?, x11rb::connect(None).ok()?);
    let (first, last) = (x.setup().min_keycode, x.setup().max_keycode);
    let map = x.get_keyboard_mapping(first, (last - first).saturating_add(1)).ok()?.reply().ok()?;
    // The first two symbols of a key are those of the first layout, and the next two of the second.
    let state = x.query_pointer(x.setup().roots.first()?.root).ok()?.reply().ok()?.mask;
    let column = if u16::from(state) >> 13 & 3 == 1 { 2 } else { 0 };
    Some(move |scancode: u32| {
        let row = (scancode as usize + 8).checked_sub(first.into())?;
        let symbol =
            *map.keysyms.chunks(map.keysyms_per_keycode.max(1).into()).nth(row)?.get(column)?;
        #[allow(unsafe_code, reason = "it is a function of a library that is loaded at run time")]
        // SAFETY: it takes any number, and the library stays loaded.
        let typed = unsafe { (xkb.xkb_keysym_to_utf32)(symbol) };
        // The dead keys for accents have symbols of their own.
        let accent = "`´^~¯˘˙¨˚˝ˇ¸˛".chars().nth(symbol.wrapping_sub(0xfe50) as usize);
        accent.or(char::from_u32(typed))
    })
}

#[cfg(windows)]
#[allow(unsafe_code, reason = "winit does not offer the keyboard's layout")]
fn layout() -> Option<impl Fn(u32) -> Option<char>> {
    use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
        MAPVK_VK_TO_CHAR, MAPVK_VSC_TO_VK, MapVirtualKeyW,
    };

    Some(|scancode: u32| {
        // SAFETY: it takes any numbers.
        let typed =
            unsafe { MapVirtualKeyW(MapVirtualKeyW(scancode, MAPVK_VSC_TO_VK), MAPVK_VK_TO_CHAR) };
        // The top bit marks a dead key.
        char::from_u32(typed & 0xffff)
    })
}

#[cfg(target_vendor = "apple")]
fn layout() -> Option<impl Fn(u32) -> Option<char>> {
    None::<fn(u32) -> Option<char>>
}
