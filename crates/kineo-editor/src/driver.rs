//! Works the editor with no window, as a user would.

use std::path::Path;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, pos2, vec2};
use glam::{Vec2, Vec3};
use kineo_host::tooling::SystemClipboard;

use crate::editor::{Editor, Setup};

const SIZE: (u32, u32) = (1280, 720);

#[derive(Default)]
struct Clipboard(String);

impl SystemClipboard for Clipboard {
    fn copy(&mut self, text: &str) {
        self.0 = text.into();
    }

    fn paste(&mut self) -> Option<String> {
        Some(self.0.clone())
    }
}

/// An editor with no window. Each call makes a frame, as far as the CPU does.
pub struct Driver {
    pub(crate) editor: Editor,
    time: f64,
    pointer: Pos2,
    modifiers: Modifiers,
    /// What the last frame showed.
    shapes: Vec<egui::epaint::ClippedShape>,
}

impl Driver {
    /// Opens a file of a folder of assets. Unsaved work goes to `drafts`.
    pub fn open(assets: &Path, name: &str, drafts: &Path) -> Result<Driver, String> {
        let setup = Setup {
            drafts: drafts.into(),
            seed: 1,
            has_thumbnails: false,
            ..Setup::new(assets, Some(assets.join(name)))
        };
        let editor = Editor::new(setup, crate::panels::context(), Box::new(Clipboard::default()))?;
        let mut driver = Driver {
            editor,
            time: 0.0,
            pointer: Pos2::ZERO,
            modifiers: Modifiers::NONE,
            shapes: Vec::new(),
        };
        driver.send([]);
        Ok(driver)
    }

    pub(crate) fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        // No two clicks are close enough to be a double one.
        self.time += 1.0;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(SIZE.0 as f32, SIZE.1 as f32)));
        let input = RawInput {
            screen_rect,
            time: Some(self.time),
            events: events.into_iter().collect(),
            ..RawInput::default()
        };
        let mut output = self.editor.update(input);
        output.textures_delta.clear();
        self.shapes = output.shapes;
        self.editor.frame(SIZE);
    }

    /// Moves the pointer.
    pub fn point(&mut self, at: Vec2) {
        self.pointer = pos2(at.x, at.y);
        self.send([Event::PointerMoved(self.pointer)]);
    }

    pub(crate) fn button(&self, button: PointerButton, pressed: bool) -> Event {
        Event::PointerButton { pos: self.pointer, button, pressed, modifiers: self.modifiers }
    }

    /// Presses the left button, or lets it go.
    pub fn hold(&mut self, is_down: bool) {
        self.send([self.button(PointerButton::Primary, is_down)]);
    }

    /// Clicks the left button.
    pub fn click(&mut self, at: Vec2) {
        self.point(at);
        self.send([true, false].map(|pressed| self.button(PointerButton::Primary, pressed)));
    }

    pub(crate) fn set_modifiers(&mut self, modifiers: Modifiers) -> Event {
        self.modifiers = modifiers;
        Event::ModifiersChanged(modifiers)
    }

    /// Presses a key, such as `F2` or `ctrl+Z`.
    pub fn key(&mut self, name: &str) {
        let modifiers = if name.starts_with("ctrl+") {
            Modifiers::COMMAND | Modifiers::CTRL
        } else {
            Modifiers::NONE
        };
        let Some(key) = Key::from_name(name.trim_start_matches("ctrl+")) else { return };
        let [press, release] = [true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        });
        let events =
            [self.set_modifiers(modifiers), press, release, self.set_modifiers(Modifiers::NONE)];
        self.send(events);
    }

    /// Where a point of the world shows.
    pub fn place_of(&self, point: Vec3) -> Option<Vec2> {
        self.editor.tab()?.viewport.lens().project(point).map(|at| Vec2::new(at.x, at.y))
    }

    /// Each text that shows, with its middle, in the order that they are painted.
    pub fn texts(&self) -> impl Iterator<Item = (&str, Vec2)> {
        self.shapes.iter().filter_map(|it| {
            let Shape::Text(text) = &it.shape else { return None };
            let middle = Some(text.visual_bounding_rect().center())
                .filter(|middle| it.clip_rect.contains(*middle))?;
            Some((text.galley.text(), Vec2::new(middle.x, middle.y)))
        })
    }

    /// The file as it would be saved.
    pub fn text(&self) -> Option<String> {
        self.editor.tab()?.file.text()
    }
}
