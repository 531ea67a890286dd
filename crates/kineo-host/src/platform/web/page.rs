//! What the page does for the game. `web/main.js` has the other side of each.

use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_namespace = kineo)]
extern "C" {
    #[wasm_bindgen(js_name = programName)]
    pub fn program_name() -> String;
    pub fn query(name: &str) -> Option<String>;
    /// Each `arg` of the query.
    #[wasm_bindgen(js_name = gameArguments)]
    pub fn game_arguments() -> Vec<String>;
    /// The query's `server`. It throws the reason why that may not be used.
    #[wasm_bindgen(catch)]
    pub fn server() -> Result<Option<String>, JsValue>;
    pub fn random() -> u32;
    pub fn canvas() -> kineo_render::Window;
    #[wasm_bindgen(js_name = prefersTouch)]
    pub fn prefers_touch() -> bool;

    #[wasm_bindgen(js_name = assetNames)]
    pub fn asset_names() -> Vec<String>;
    #[wasm_bindgen(js_name = requestAsset)]
    pub fn request_asset(name: &str) -> bool;
    pub fn asset(name: &str) -> Vec<u8>;
    #[wasm_bindgen(js_name = hasAllAssets)]
    pub fn has_all_assets() -> bool;

    #[wasm_bindgen(catch, js_name = storedKeys)]
    pub fn stored_keys(prefix: &str) -> Result<Vec<String>, JsValue>;
    #[wasm_bindgen(catch)]
    pub fn stored(key: &str) -> Result<Option<Vec<u8>>, JsValue>;
    /// It throws the name of the browser's error.
    #[wasm_bindgen(catch)]
    pub fn store(key: &str, bytes: &[u8]) -> Result<(), JsValue>;

    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(title: &str);
    #[wasm_bindgen(js_name = setWindow)]
    pub fn set_window(fullscreen: bool, hides_cursor: bool, locks_cursor: bool);
    /// The left, top, right and bottom of the text field that has the focus, or nothing; and how
    /// many more characters it takes.
    #[wasm_bindgen(js_name = setField)]
    pub fn set_field(edges: &[f32], room: usize);
    pub fn copy(text: &str);
    /// Has a screen reader say something.
    pub fn announce(text: &str);
    pub fn language() -> String;
    pub fn rumble(pad: u32, heavy: f32, light: f32, seconds: f32);

    /// Tells the player something, while the game goes on.
    pub fn notify(text: &str);
    /// Shows why the game has stopped.
    pub fn fail(text: &str);
    /// Offers a file as a download.
    pub fn offer(name: &str, bytes: &[u8]);
}
