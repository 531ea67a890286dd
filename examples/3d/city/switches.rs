//! The keys that change how the city is drawn, and the line that lists them.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const VIEWS: [(Key, &str, DebugView); 6] = [
    (Key::Digit1, "1: bounds", DebugView::Bounds),
    (Key::Digit2, "2: frusta", DebugView::Frusta),
    (Key::Digit3, "3: cells", DebugView::Cells),
    (Key::Digit4, "4: lights", DebugView::Lights),
    (Key::Digit5, "5: custom", DebugView::Custom),
    (Key::C, "C: counts", DebugView::Counts),
];

#[derive(Clone, Serialize, Deserialize)]
pub struct Switches {
    pub split: bool,
    pub occlusion: bool,
    /// Bloom and MSAA, which are dear on a software GPU.
    pub fancy: bool,
    pub debug: Vec<DebugView>,
}

impl Default for Switches {
    fn default() -> Self {
        Switches { split: false, occlusion: true, fancy: false, debug: Vec::new() }
    }
}

impl Switches {
    pub fn step(&mut self, input: &Input) {
        self.split ^= input.pressed(Key::Space);
        self.occlusion ^= input.pressed(Key::O);
        self.fancy ^= input.pressed(Key::G);
        for (_, _, view) in VIEWS.into_iter().filter(|(key, ..)| input.pressed(*key)) {
            if self.debug.contains(&view) {
                self.debug.retain(|shown| *shown != view);
            } else {
                self.debug.push(view);
            }
        }
    }

    pub fn help(&self) -> Ui {
        let keys = [
            ("WASD: drive", false),
            ("T: tour", false),
            ("Space: split", self.split),
            ("O: occlusion", self.occlusion),
            ("G: glow", self.fancy),
        ];
        let views = VIEWS.map(|(_, label, view)| (label, self.debug.contains(&view)));
        let labels =
            keys.into_iter().chain(views).chain([("Esc: quit", false)]).map(|(label, on)| {
                Ui::text(label).with_text_color(if on {
                    Color::hex(0xffd070)
                } else {
                    Color::gray(0.6)
                })
            });
        Ui::row()
            .with_all(labels)
            .with_gap(12.0)
            .with_font_size(13.0)
            .with_padding(12.0, 6.0)
            .with_background(Color::BLACK.with_alpha(0.7))
            .with_anchor(Anchor::Bottom)
    }
}
