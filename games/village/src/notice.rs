//! The line of text at the foot of the window.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

/// What was said last. The root has one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    /// The text.
    pub words: String,
    /// How much longer it shows.
    pub seconds: f32,
}

impl Behaviour for Notice {
    const NAME: &'static str = "village.Notice";

    fn step(&mut self, step: &mut Step) {
        self.seconds = (self.seconds - step.dt()).max(0.0);
    }
}

register_behaviour!(Notice);

pub fn say(world: &mut Graph, words: impl ToString) {
    if let Some(notice) = world.behaviour_mut(world.root()) {
        *notice = Notice { words: words.to_string(), seconds: 4.0 };
    }
}
