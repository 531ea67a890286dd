//! Where reloading and the inspector join the window's loop. A shipped game has neither.

use kineo_render::Finished;
use winit::event::WindowEvent;
use winit::window::Window;

use crate::error::Error;
use crate::host::Host;
use crate::input::events::Events;
use crate::input::script::Script;

/// What a frame would do without tools.
#[cfg_attr(not(feature = "dev"), allow(dead_code, reason = "only tools read it"))]
pub struct Due<'a> {
    pub steps: u32,
    /// How far between the last two Scenes it would be drawn.
    pub alpha: f32,
    pub events: &'a mut Events,
    pub script: &'a mut Script,
}

pub trait Tools {
    /// Sees each of the window's events, and tells whether to keep it from the game.
    fn takes(&mut self, window: &Window, event: &WindowEvent) -> bool;

    /// Runs a frame's steps, or others, or none; and gives the alpha to draw at.
    fn run(&mut self, host: &mut Host, window: &Window, due: Due) -> f32;

    fn draw(&mut self, picture: Finished);

    /// Lets go of a GPU that has been lost.
    fn drop_gpu(&mut self);

    /// Puts the game back as it was before a panic.
    fn recover(&mut self, host: &mut Host, panic: &Error);

    /// Whether the pointer is to be free, and its motion kept from the game.
    fn has_pointer(&self) -> bool;

    /// Whether the game is to have its closing step if the window closes now.
    fn may_close(&self, host: &Host) -> bool;

    /// Whether `kineo dev` has ended.
    fn is_dismissed(&self) -> bool;
}

#[cfg(feature = "dev")]
pub use crate::dev::start;

#[cfg(not(feature = "dev"))]
pub fn start(_: &mut Host) -> Option<Box<dyn Tools>> {
    None
}
