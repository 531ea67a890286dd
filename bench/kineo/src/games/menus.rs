//! A grid of buttons, and a long list.

use std::ops::Range;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use super::{count, plain_launch};
use crate::placement::{BUTTON_COLUMNS, BUTTON_SHADE, BUTTON_SIZE, LABEL_SIZE, relabelled};

/// One label changes at each step.
#[derive(Clone, Serialize, Deserialize)]
pub struct Buttons {
    labels: Vec<String>,
    steps: u32,
}

impl Game for Buttons {
    fn launch(_: &Config) -> Launch {
        plain_launch()
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let labels = (0..count(config)).map(|index| index.to_string()).collect();
        (Buttons { labels, steps: 0 }, vec![])
    }

    fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        let (index, label) = relabelled(self.steps, self.labels.len());
        (self.labels[index], self.steps) = (label, self.steps + 1);
        vec![]
    }

    fn view(&self) -> Scene {
        let button = |(index, label): (usize, &String)| {
            Ui::button(index, label)
                .with_size(BUTTON_SIZE.into())
                .with_padding(0.0, 0.0)
                .with_corner_radius(0.0)
        };
        let grid = Ui::grid(BUTTON_COLUMNS).with_all(self.labels.iter().enumerate().map(button));
        let grid = grid.with_font_size(LABEL_SIZE).with_widget_color(Color::gray(BUTTON_SHADE));
        Scene::new(Camera2d::default()).with_ui(grid)
    }
}

/// A list that fills the window.
#[derive(Clone, Serialize, Deserialize)]
pub struct List {
    count: usize,
    rows: Range<usize>,
}

impl Game for List {
    fn launch(_: &Config) -> Launch {
        plain_launch()
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        (List { count: count(config), rows: 0..0 }, vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        self.rows = input.visible_rows("list");
        vec![]
    }

    fn view(&self) -> Scene {
        let row = |index: usize| Ui::button(index, format!("Row {index}"));
        let list = Ui::list("list", self.count, 40.0, self.rows.clone(), row);
        Scene::new(Camera2d::default()).with_ui(list.with_fill(true))
    }
}
