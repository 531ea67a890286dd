//! A game that prints each Input with news in it, as a line of JSON, and changes its Scene on a key.
//!
//! Printing from `step` is against the rules for a game. It lets a test see what arrives as it does.

use std::io::Write;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
struct Probe {
    last: Option<Input>,
    cursor: Cursor,
    window: WindowSettings,
    green: bool,
    has_field: bool,
}

impl Game for Probe {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("probe").with_size(160, 120).with_msaa(1)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        assert!(config.args() != ["doomed"], "it was doomed");
        (Probe::default(), vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        let moved = input.wheel() != Vec2::ZERO || input.mouse_motion() != Vec2::ZERO;
        let busy = moved || !input.text().is_empty() || input.presses().next().is_some();
        if self.last.replace(input.clone()).as_ref() != Some(input) || busy {
            let _ = writeln!(std::io::stdout(), "{}", serde_json::json!(input));
        }
        for button in input.presses() {
            match button {
                Button::Key(Key::F1) => self.cursor = Cursor::Locked,
                Button::Key(Key::F2) => self.cursor = Cursor::Free,
                Button::Key(Key::F3) => self.window = self.window.with_size(200, 100),
                Button::Key(Key::F4) => self.window = self.window.with_vsync(false).with_msaa(4),
                Button::Key(Key::F5) => self.green = true,
                Button::Key(Key::F6) => return vec![Command::Quit],
                Button::Key(Key::F7) => panic!("F7 was pressed"),
                Button::Key(Key::Pause) => loop {
                    std::thread::park();
                },
                Button::Key(Key::F8) => self.has_field = true,
                Button::Key(Key::Insert) => self.cursor = Cursor::Confined,
                Button::Key(Key::PageUp) => self.cursor = Cursor::ConfinedHidden,
                _ => {}
            }
        }
        vec![]
    }

    fn view(&self) -> Scene {
        Scene::default()
            .with_clear_color(Color::hex(if self.green { 0x00ff00 } else { 0xff8000 }))
            .with_tone_map(ToneMap::None)
            .with_cursor(self.cursor)
            .with_window(self.window)
            .with_ui(self.has_field.then(|| Ui::text_field("name", "Name", "")))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Probe>()
}
