//! Stands in for the system's pads in a build without the feature `gamepads`.

use kineo_core::{Rumble, Warnings};

use crate::input::events::Events;

pub enum Gamepads {}

impl Gamepads {
    pub fn open(_: &mut Events, _: &mut Warnings) -> Option<Gamepads> {
        None
    }

    pub fn poll(&mut self, _: &mut Events) {}

    pub fn rumble(&mut self, _: Rumble) {}

    pub fn stop_rumbling(&mut self) {}
}
