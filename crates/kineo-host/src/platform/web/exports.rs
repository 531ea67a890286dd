//! What the page calls to run the game.

use std::cell::{Cell, RefCell};
use std::panic::PanicHookInfo;

use wasm_bindgen::prelude::wasm_bindgen;

use super::app::{App, Status};
use crate::error::{Error, ErrorKind};

thread_local! {
    static APP: RefCell<Option<App>> = const { RefCell::new(None) };
    /// What the panic said that has stopped the game.
    static PANIC: Cell<Option<String>> = const { Cell::new(None) };
}

pub fn install(app: App) {
    APP.set(Some(app));
}

pub fn note_panic(panic: &PanicHookInfo) {
    let place = panic.location().map_or(String::new(), |place| format!(" at {place}"));
    PANIC.set(Some(format!("panicked{place}: {}", panic.payload_as_str().unwrap_or("no message"))));
}

fn with_app<T>(work: impl FnOnce(&mut App) -> T) -> Option<T> {
    APP.with_borrow_mut(|app| app.as_mut().map(work))
}

/// Runs the steps that are due, and draws to a canvas of so many pixels, `scale` to a logical one.
#[wasm_bindgen]
pub fn frame(width: u32, height: u32, scale: f32) -> Status {
    with_app(|app| app.frame((width, height), scale)).unwrap_or(Status::Failed)
}

/// Takes one step, in which the game hears that it has lost the focus.
#[wasm_bindgen]
pub fn hide() {
    with_app(App::hide);
}

/// In a hidden tab: takes the steps that are due if the game is in a room, and gives whether it is.
#[wasm_bindgen(js_name = stepUnseen)]
pub fn step_unseen() -> bool {
    with_app(App::step_unseen).unwrap_or(false)
}

/// Writes the saves that the game would write if it were closed now.
#[wasm_bindgen(js_name = saveAsIfClosing)]
pub fn save_as_if_closing() {
    with_app(App::save_as_if_closing);
}

/// The next samples, left and right in turn; or none if the game has no sounds.
#[wasm_bindgen]
pub fn mix(rate: u32, count: usize) -> Vec<f32> {
    with_app(|app| app.mix(rate, count)).unwrap_or_default().into_flattened()
}

/// Concludes the run after one of the calls above has thrown `cause`. A panic cannot unwind here:
/// it throws out of all the game's calls at once.
#[wasm_bindgen]
#[allow(unsafe_code, reason = "the call that threw never gave its borrow back")]
pub fn crashed(cause: &str) {
    let said = PANIC.take().unwrap_or_else(|| format!("stopped: {cause}"));
    // SAFETY: there is one thread, and the call that borrowed the App is gone for good.
    let app = APP.with(|app| unsafe { (*app.as_ptr()).as_mut() });
    let panic = Error::new(ErrorKind::Panic, said);
    match app {
        Some(app) => _ = app.conclude(Err(panic)),
        None => super::page::fail(&format!("the game {panic}")),
    }
}
