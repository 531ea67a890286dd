//! UI is part of the Scene: panels and texts, laid out by flexbox and pinned to the window.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const POTIONS: [(&str, u32, &str); 3] = [
    ("Ember", 0xff7a3c, "Warms you from the inside. Not to be taken near curtains."),
    ("Moss", 0x58c070, "Mends small wounds slowly, and tastes like a forest floor."),
    ("Tide", 0x4fa3e0, "Grants one long breath. Ελληνικά, Кириллица and العربية show too."),
];

#[derive(Clone, Default, Serialize, Deserialize)]
struct Shelf {
    chosen: usize,
    health: f32,
}

fn panel() -> Ui {
    Ui::column()
        .with_margin(16.0, 16.0)
        .with_padding(14.0, 12.0)
        .with_gap(8.0)
        .with_corner_radius(10.0)
        .with_background(Color::hex(0x101420).with_alpha(0.85))
        .with_border(1.0, Color::hex(0x606880))
}

impl Game for Shelf {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("ui")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Shelf { chosen: 0, health: 0.7 }, vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        let moves = usize::from(input.pressed(Key::Down)) + 2 * usize::from(input.pressed(Key::Up));
        self.chosen = (self.chosen + moves) % POTIONS.len();
        let drunk = if input.pressed(Key::Space) { 0.25 } else { 0.0 };
        self.health = (self.health + drunk - 0.04 * dt).clamp(0.0, 1.0);
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let patch = |width: f32, color| {
            Ui::row()
                .with_width(width)
                .with_height(14.0)
                .with_corner_radius(7.0)
                .with_background(Color::hex(color))
        };
        let health = panel()
            .with_anchor(Anchor::TopRight)
            .with(Ui::text(format!("Health {:.0}", self.health * 100.0)))
            .with(patch(200.0, 0x303850).with(patch(200.0 * self.health, 0xe04050)));

        let entries = POTIONS.iter().enumerate().map(|(at, &(name, color, _))| {
            Ui::row()
                .with_padding(10.0, 6.0)
                .with_gap(10.0)
                .with_align(Align::Center)
                .with_corner_radius(6.0)
                .with_background(Color::WHITE.with_alpha(if at == self.chosen {
                    0.08
                } else {
                    0.0
                }))
                .with(patch(14.0, color))
                .with(Ui::text(name))
        });
        let (_, color, about) = POTIONS[self.chosen];
        let menu = panel()
            .with_anchor(Anchor::Left)
            .with_width(260.0)
            .with_align(Align::Fill)
            .with(Ui::text("Potions").with_font_size(30.0))
            .with_all(entries)
            .with(Ui::text(about).with_font_size(15.0).with_text_color(Color::gray(0.6)));

        let glass = Material::default().with_roughness(0.2);
        let flask = Draw::new(1, Mesh::SPHERE).with_tint(Color::hex(color)).with_material(glass);
        let neck =
            Draw::new(2, Mesh::CYLINDER).with_pos(Vec3::Y * 0.6).with_scale(Vec3::splat(0.3));
        let help = Ui::text("↑/↓: choose   Space: drink   Esc: quit").with_anchor(Anchor::Bottom);
        Scene::new(Camera::look_at(vec3(0.0, 0.6, 2.4), Vec3::Y * 0.1))
            .with_clear_color(Color::hex(0x404868))
            .with(Light::ambient(Color::gray(0.25)))
            .with(Light::directional(vec3(-1.0, -1.5, -1.0), Color::gray(2.5)))
            .with_all([flask, neck.with_tint(Color::hex(0xc09060))])
            .with_ui(menu)
            .with_ui(health)
            .with_ui(help.with_margin(0.0, 16.0))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Shelf>()
}
