//! A browser's page. `kineo` in the imports below is the object that the page's `main.js` sets.

pub mod files;
pub mod threads;

pub mod clock {
    use std::time::Duration;

    use wasm_bindgen::prelude::wasm_bindgen;

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_namespace = performance, js_name = now)]
        fn milliseconds() -> f64;
    }

    /// The time since the page was opened. It never runs backwards.
    pub fn now() -> Duration {
        Duration::from_secs_f64(milliseconds() / 1000.0)
    }
}

pub mod console {
    use wasm_bindgen::prelude::wasm_bindgen;

    #[wasm_bindgen(js_namespace = console)]
    extern "C" {
        fn log(text: &str);
        fn warn(text: &str);
        fn error(text: &str);
    }

    /// Prints a line at the level that its first word names.
    pub fn message(line: &str) {
        match line {
            _ if line.starts_with("error") => error(line),
            _ if line.starts_with("warning") => warn(line),
            _ => log(line),
        }
    }

    /// Prints whole lines.
    pub fn result(lines: &str) {
        log(lines.trim_end());
    }
}

pub mod locate {
    /// None: a page's assets are downloads, and in no folder.
    pub fn asset_homes() -> Vec<std::path::PathBuf> {
        Vec::new()
    }
}
