//! Widgets, through the Harness. A row is 40 logical pixels high, and a control 200 wide.

mod cards;
mod dragging;
mod editing;
mod elements;
mod fields;
mod focus;
mod lists;
mod looks;
mod scrolling;
mod touch;
mod values;

use kineo::prelude::*;
use kineo::testing::Harness;
use serde::{Deserialize, Serialize};

/// Shows the screen that its arguments hold, and F1, F2 and F3 the others. A screen is its UI as
/// JSON, or else the form, whose values follow the events.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Menu {
    screens: Vec<Vec<Ui>>,
    screen: usize,
    on: bool,
    volume: f32,
    quality: usize,
    name: String,
    is_locked: bool,
    inputs: Vec<Input>,
}

impl Game for Menu {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_msaa(1)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let screens = config.args().iter().map(|json| serde_json::from_str(json).unwrap());
        (Menu { screens: screens.collect(), volume: 0.5, ..Menu::default() }, vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        let keys = [Key::F1, Key::F2, Key::F3];
        self.screen = keys.iter().position(|key| input.pressed(*key)).unwrap_or(self.screen);
        self.is_locked ^= input.pressed(Key::F4);
        self.on = input.toggled("on").unwrap_or(self.on);
        self.volume = input.slid("volume").unwrap_or(self.volume);
        self.quality = input.chosen("quality").unwrap_or(self.quality);
        self.name =
            input.edited("name").filter(|it| !it.contains('!')).unwrap_or(&self.name).into();
        self.inputs.push(input.clone());
        vec![]
    }

    fn view(&self) -> Scene {
        let form = column([
            Ui::button("go", "Go"),
            Ui::toggle("on", "On", self.on),
            Ui::slider("volume", "Volume", self.volume, 0.0..=1.0),
            Ui::choice("quality", "Quality", self.quality, ["Low", "Fair", "High"]),
            Ui::text_field("name", "Name", &self.name).with_max_chars(30),
        ]);
        let mut scene = Scene::default();
        scene.ui = self.screens.get(self.screen).cloned().unwrap_or(vec![form]);
        scene.with_cursor(if self.is_locked { Cursor::Locked } else { Cursor::Free })
    }
}

/// At the window's top left corner, and 400 wide.
fn column(children: impl IntoIterator<Item = Ui>) -> Ui {
    Ui::column().with_width(400.0).with_align(Align::Fill).with_all(children)
}

fn button(name: &str) -> Ui {
    Ui::button(name, name)
}

fn screens<const N: usize>(screens: [Vec<Ui>; N]) -> Harness<Menu> {
    let screens = screens.map(|screen| serde_json::to_string(&screen).unwrap());
    Harness::new(Config::default().with_args(screens))
}

fn form() -> Harness<Menu> {
    screens([])
}

fn showing(ui: Ui) -> Harness<Menu> {
    screens([vec![ui]])
}

/// Plays a script whose lines end in `;`, and gives its events, less those of the focus.
fn play(run: &mut Harness<Menu>, script: &str) -> Vec<UiEvent> {
    let before = run.model().inputs.len();
    run.play(&script.replace(';', "\n")).unwrap();
    let events = run.model().inputs[before..].iter().flat_map(Input::ui_events);
    events.filter(|event| !matches!(event, UiEvent::Focused(_))).cloned().collect()
}

fn last(run: &Harness<Menu>) -> &Input {
    run.model().inputs.last().unwrap()
}

#[track_caller]
fn assert_focus(run: &mut Harness<Menu>, script: &str, id: impl Into<Id>) {
    play(run, script);
    assert_eq!(run.focus(), Some(id.into()), "after {script:?}");
}
