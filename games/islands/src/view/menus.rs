//! The menus' widgets. `crate::menus` acts on their events, by these ids.

use kineo::prelude::*;

use super::hud::icon;
use crate::{Action, Detail, Islands, Screen};

pub const INK: u32 = 0x2b2140;
pub const CREAM: u32 = 0xfff8ea;
const SAND: u32 = 0xf3e2c2;
const CORAL: u32 = 0xe85a4f;

pub fn panels(game: &Islands) -> impl Iterator<Item = Ui> {
    let menu = match game.screen {
        Screen::Playing => None,
        Screen::Title => Some(title(game)),
        Screen::StartOver => Some(start_over()),
        Screen::Paused => Some(pause()),
        Screen::Options { .. } => Some(options(game)),
        Screen::Controls { binding, .. } => Some(controls(game, binding)),
        Screen::Results => Some(results(game)),
    };
    let dimmed = !matches!(game.screen, Screen::Playing | Screen::Title | Screen::Results);
    let veil = Ui::row().with_fill(true).with_background(Color::hex(INK).with_alpha(0.4));
    let trouble = game.trouble.as_ref().map(|words| {
        let note =
            Ui::text(words).with_font_size(15.0).with_padding(14.0, 8.0).with_margin(12.0, 12.0);
        note.with_background(Color::hex(0xb3302a)).with_corner_radius(10.0).with_anchor(Anchor::Top)
    });
    dimmed.then_some(veil).into_iter().chain(menu).chain(trouble)
}

fn themed() -> Ui {
    Ui::column()
        .with_gap(7.0)
        .with_align(Align::Fill)
        .with_font_size(18.0)
        .with_text_color(Color::hex(INK))
        .with_widget_color(Color::hex(SAND))
        .with_accent_color(Color::hex(CORAL))
}

fn card(heading: &str, width: f32) -> Ui {
    themed()
        .with_anchor(Anchor::Center)
        .with_width(width)
        .with_margin(10.0, 10.0)
        .with_padding(22.0, 18.0)
        .with_corner_radius(22.0)
        .with_background(Color::hex(CREAM))
        .with_border(3.0, Color::hex(INK))
        .with(note(heading).with_font_size(28.0).with_margin(0.0, 3.0))
}

fn note(words: &str) -> Ui {
    Ui::text(words).with_text_align(Align::Center)
}

fn button(id: &str, label: &str) -> Ui {
    Ui::button(id, label).with_corner_radius(19.0)
}

fn title(game: &Islands) -> Ui {
    let buttons = themed()
        .with_width(220.0)
        .with_gap(9.0)
        .with_font_size(21.0)
        .with_widget_color(Color::hex(CREAM))
        .with_all(game.saved.as_ref().map(|_| button("continue", "Continue")))
        .with(button("new", "New game"))
        .with(button("options", "Options"))
        .with(button("quit", "Quit"));
    let logo = icon("title", (game.window.x * 0.48).min(game.window.y * 0.9));
    let column = Ui::column().with_align(Align::Center).with_gap(game.window.y * 0.04);
    column.with(logo).with(buttons).with_anchor(Anchor::Left).with_margin(game.window.x * 0.04, 0.0)
}

fn start_over() -> Ui {
    card("Start over?", 340.0)
        .with(
            note("Your saved journey will be replaced.").with_font_size(15.0).with_margin(0.0, 4.0),
        )
        .with(button("back", "Keep it"))
        .with(button("start over", "Start over"))
}

fn pause() -> Ui {
    card("Paused", 300.0)
        .with(button("back", "Resume"))
        .with(button("options", "Options"))
        .with(button("title", "Save and leave"))
}

fn options(game: &Islands) -> Ui {
    let options = &game.options;
    let qualities = Detail::ALL.map(|it| format!("{it:?}"));
    let list = Ui::scroll("options list").with_gap(5.0).with_all([
        Ui::slider("music", "Music", options.music, 0.0..=1.0).with_step(0.05),
        Ui::slider("effects", "Effects", options.effects, 0.0..=1.0).with_step(0.05),
        Ui::toggle("fullscreen", "Fullscreen", options.fullscreen),
        Ui::choice("quality", "Quality", game.detail() as usize, qualities),
        Ui::slider("look speed", "Camera speed", options.look_speed, 0.25..=2.5).with_step(0.25),
        Ui::toggle("invert look", "Invert camera", options.invert_look),
        Ui::toggle("rumble", "Rumble", options.rumble),
    ]);

    card("Options", 460.0).with(list).with(footer(button("controls", "Controls")))
}

/// A button, and Back beside it.
fn footer(other: Ui) -> Ui {
    let buttons = [other, button("back", "Back")].map(|it| it.with_width(150.0).with_grow(1.0));
    Ui::row().with_gap(8.0).with_margin(0.0, 4.0).with_all(buttons)
}

fn controls(game: &Islands, binding: Option<Action>) -> Ui {
    let rows = Action::ALL.map(|(action, name, ..)| {
        let buttons = match binding == Some(action) {
            true => Ui::text("Press a button, or Esc").with_text_color(Color::hex(0xb3302a)),
            false => Ui::text(game.options.actions.label_with(action, &game.button_names)),
        };
        Ui::button(name, "")
            .with_padding(14.0, 6.0)
            .with(Ui::text(name).with_grow(1.0))
            .with(buttons)
    });
    card("Controls", 460.0)
        .with(Ui::scroll("controls list").with_gap(4.0).with_font_size(17.0).with_all(rows))
        .with(footer(button("defaults", "Defaults")))
        .with_inert(binding.is_some())
}

fn results(game: &Islands) -> Ui {
    let Islands { world, level, .. } = game;
    let line = |name: &str, label: &str, value: String| {
        let row = Ui::row().with_gap(10.0).with_align(Align::Center).with(icon(name, 28.0));
        row.with(Ui::text(label).with_grow(1.0)).with(Ui::text(value))
    };
    let seconds = world.progress.seconds as u32;
    card("The light is lit!", 300.0)
        .with_anchor(Anchor::Right)
        .with_margin(game.window.x * 0.05, 10.0)
        .with(note(&format!("in {}:{:02}", seconds / 60, seconds % 60)))
        .with(line(
            "coin",
            "Coins",
            format!("{} / {}", world.progress.coins.len(), level.coins.len()),
        ))
        .with(line("gem", "Gems", format!("{} / {}", world.progress.gems.len(), level.gems.len())))
        .with(line("heart", "Tumbles", world.progress.tumbles.to_string()))
        .with(button("title", "Back to the title").with_margin(0.0, 6.0))
}
