//! Dialogue.

use std::collections::VecDeque;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const LETTERS_A_SECOND: f32 = 45.0;

/// Lines that are shown one at a time, letter by letter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Talk {
    lines: VecDeque<Text>,
    shown: f32,
}

impl Talk {
    pub(crate) fn new(lines: VecDeque<Text>) -> Option<Talk> {
        (!lines.is_empty()).then_some(Talk { lines, shown: 0.0 })
    }

    /// Whether all of its line shows.
    pub fn is_waiting(&self) -> bool {
        self.shown >= self.lines[0].letters() as f32
    }

    /// Returns whether there is more to read.
    pub(crate) fn step(&mut self, goes_on: bool, dt: f32) -> bool {
        self.shown += LETTERS_A_SECOND * dt;
        if goes_on && self.is_waiting() {
            self.lines.pop_front();
            self.shown = 0.0;
        } else if goes_on {
            self.shown = self.lines[0].letters() as f32;
        }
        !self.lines.is_empty()
    }

    pub(crate) fn ui(&self) -> Ui {
        let line = Ui::text(&self.lines[0]).with_reveal(self.shown as usize);
        let panel = Ui::panel().with_id("talk").with_width(260.0).with_min_height(42.0);
        panel.with_anchor(Anchor::Bottom).with_margin(0.0, 6.0).with(line)
    }
}
