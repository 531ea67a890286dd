//! Stands in for `screen_reader` in a build without that feature.

use kineo_ui::Widgets;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

pub struct ScreenReader;

impl ScreenReader {
    pub fn new(_: &ActiveEventLoop, _: &Window, _: String) -> ScreenReader {
        ScreenReader
    }

    pub fn hear(&mut self, _: &Window, _: &WindowEvent) {}

    pub fn follow(&mut self, _: &mut Widgets) {}
}
