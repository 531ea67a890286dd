//! An options screen that works by mouse, keyboard and pad, with buttons that can be rebound.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Action {
    Left,
    Right,
    Jump,
}

const ACTIONS: [Action; 3] = [Action::Left, Action::Right, Action::Jump];

#[derive(Clone, Serialize, Deserialize)]
struct Options {
    name: String,
    brightness: f32,
    fullscreen: bool,
    smoothing: usize,
    actions: Actions<Action>,
    names: ButtonNames,
    /// The action whose button the player is about to press.
    rebinding: Option<Action>,
}

impl Options {
    /// Takes in what the player changed, and tells whether the screen stays open.
    fn step(&mut self, input: &Input) -> bool {
        if let Some((action, button)) = self.rebinding.zip(self.actions.listen(input)) {
            if button != Key::Escape.into() {
                self.actions.rebind(action, button);
            }
            self.rebinding = None;
        }
        self.names = input.button_names();
        let clicked = ACTIONS.into_iter().find(|it| input.clicked(Id::new("bind", *it as u32)));
        self.rebinding = self.rebinding.or(clicked);
        self.name = input.edited("name").unwrap_or(&self.name).into();
        self.brightness = input.slid("brightness").unwrap_or(self.brightness);
        self.fullscreen = input.toggled("fullscreen").unwrap_or(self.fullscreen);
        self.smoothing = input.chosen("smoothing").unwrap_or(self.smoothing);
        !input.clicked("play") && !input.ui_back()
    }

    fn view(&self) -> Ui {
        let binding = |action: Action| {
            let waits = self.rebinding == Some(action);
            let buttons = if waits {
                "Press a button…".into()
            } else {
                self.actions.label_with(action, &self.names)
            };
            Ui::button(Id::new("bind", action as u32), "")
                .with(Ui::text(format!("{action:?}")).with_grow(1.0))
                .with(Ui::text(buttons).with_text_color(Color::hex(0xa8b8d8)))
        };
        let list = Ui::scroll("list")
            .with_gap(6.0)
            .with(Ui::text_field("name", "Name", &self.name).with_max_chars(24))
            .with(Ui::slider("brightness", "Brightness", self.brightness, 0.5..=1.5))
            .with(Ui::toggle("fullscreen", "Fullscreen", self.fullscreen))
            .with(Ui::choice("smoothing", "Smooth edges", self.smoothing, ["Off", "2×", "4×"]))
            .with_all(ACTIONS.map(binding));
        Ui::column()
            .with_anchor(Anchor::Center)
            .with_width(480.0)
            .with_margin(16.0, 16.0)
            .with_padding(20.0, 16.0)
            .with_gap(12.0)
            .with_align(Align::Fill)
            .with_corner_radius(14.0)
            .with_background(Color::hex(0x141824))
            .with_inert(self.rebinding.is_some())
            .with(Ui::text("Options").with_font_size(28.0))
            .with(list)
            .with(Ui::button("play", "Play").with_first_focus(true))
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Hopper {
    options: Options,
    in_menu: bool,
    pos: Vec3,
    rise: f32,
}

impl Game for Hopper {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("menu")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        let pad = [PadButton::LeftStickLeft, PadButton::LeftStickRight, PadButton::South];
        let actions = Actions::default()
            .with_all(ACTIONS.into_iter().zip([Key::A, Key::D, Key::Space]))
            .with_all(ACTIONS.into_iter().zip(pad));
        let (name, names, rebinding) = ("Ada".into(), ButtonNames::default(), None);
        let options = Options {
            name,
            brightness: 1.0,
            fullscreen: false,
            smoothing: 2,
            actions,
            names,
            rebinding,
        };
        (Hopper { options, in_menu: true, pos: Vec3::ZERO, rise: 0.0 }, vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        if self.in_menu {
            self.in_menu = self.options.step(input);
            return vec![];
        }
        self.in_menu = input.pressed(Key::Escape) || input.pressed(PadButton::Start);
        let (actions, was_up) = (&self.options.actions, self.pos.y > 0.0);
        let lift = if actions.pressed(input, Action::Jump) { 7.0 } else { 0.0 };
        self.rise = if was_up { self.rise - 20.0 * dt } else { lift };
        self.pos +=
            vec3(4.0 * actions.axis(input, Action::Left, Action::Right), self.rise, 0.0) * dt;
        self.pos = self.pos.clamp(vec3(-3.0, 0.0, 0.0), vec3(3.0, 9.0, 0.0));
        if was_up && self.pos.y == 0.0 { vec![Command::rumble(0, 0.5, 0.1)] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let Options { name, brightness, fullscreen, smoothing, .. } = &self.options;
        let floor = Draw::new(2, Mesh::PLANE).with_pos(Vec3::Y * -0.5).with_scale(Vec3::splat(8.0));
        let help = Ui::text(format!("Go, {name}!   Esc or Start: options")).with_margin(16.0, 16.0);
        Scene::new(Camera::look_at(vec3(0.0, 1.5, 5.0), Vec3::Y * 0.3))
            .with_clear_color(Color::hex(0x506088))
            .with_exposure(*brightness)
            .with_window(
                WindowSettings::default().with_fullscreen(*fullscreen).with_msaa(1 << smoothing),
            )
            .with(Light::ambient(Color::gray(0.25)))
            .with(Light::directional(vec3(-1.0, -2.0, -1.0), Color::gray(2.5)))
            .with(Draw::new(1, Mesh::SPHERE).with_pos(self.pos).with_tint(Color::hex(0xff7a3c)))
            .with(floor.with_tint(Color::hex(0x58a070)))
            .with_ui(if self.in_menu { self.options.view() } else { help })
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Hopper>()
}
