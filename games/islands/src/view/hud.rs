//! What is shown over the game: hearts, counts, signs, and the mist that hides a fresh start.

use kineo::math::exp;
use kineo::prelude::*;

use super::HAZE;
use super::menus::{CREAM, INK};
use crate::world::TUMBLE;
use crate::{Action, Hero, Islands, Progress, Screen};

pub fn panels(game: &Islands) -> impl Iterator<Item = Ui> {
    let playing = game.screen == Screen::Playing && !game.won;
    let counting = playing || game.screen == Screen::Paused;
    let panels = [
        mist(game),
        counting.then(|| hearts(game)),
        counting.then(|| counts(game)),
        place_name(game).filter(|_| playing),
        sign(game).filter(|_| playing),
        playing.then(|| crate::controls::for_touch(&game.options)),
    ];
    panels.into_iter().flatten()
}

pub fn icon(name: &str, size: f32) -> Ui {
    Ui::image(Image::named(&format!("ui/{name}.png"))).with_width(size)
}

fn pill() -> Ui {
    Ui::row()
        .with_padding(16.0, 7.0)
        .with_gap(8.0)
        .with_align(Align::Center)
        .with_corner_radius(20.0)
        .with_background(Color::hex(CREAM).with_alpha(0.93))
        .with_text_color(Color::hex(INK))
}

fn hearts(game: &Islands) -> Ui {
    let lost = Color::gray(0.05).with_alpha(0.45);
    let tint = |at: u32| if at < game.world.hero.hearts { Color::WHITE } else { lost };
    let hearts = (0..Hero::HEARTS).map(|at| icon("heart", 40.0).with_tint(tint(at)));
    Ui::row().with_gap(2.0).with_margin(18.0, 16.0).with_all(hearts)
}

fn counts(game: &Islands) -> Ui {
    let count = |name: &str, size: f32, words: String| {
        let icon = icon(name, size).with_anchor(Anchor::Center);
        pill()
            .with_padding(8.0, 3.0)
            .with(Ui::row().with_width(30.0).with_height(30.0).with(icon))
            .with(Ui::text(words).with_margin(4.0, 0.0))
    };
    let Progress { coins, gems, .. } = &game.world.progress;
    let pop = game.feedback.since_coin.map_or(0.0, |seconds| exp(-10.0 * seconds));
    Ui::column()
        .with_anchor(Anchor::TopRight)
        .with_margin(18.0, 18.0)
        .with_gap(6.0)
        .with_align(Align::End)
        .with(count("coin", 30.0 + 12.0 * pop, coins.len().to_string()))
        .with(count("gem", 28.0, format!("{}/{}", gems.len(), game.level.gems.len())))
}

fn faded(ui: Ui, alpha: f32) -> Option<Ui> {
    (alpha > 0.0).then(|| ui.with_tint(Color::WHITE.with_alpha(alpha.min(1.0))))
}

fn place_name(game: &Islands) -> Option<Ui> {
    let world = &game.world;
    let checkpoint =
        game.level.checkpoints.get(world.progress.checkpoint).filter(|it| it.pole.is_some())?;
    let since = world.time - world.checkpoint_at;
    let name = pill().with(Ui::text(&checkpoint.name).with_font_size(24.0));
    faded(
        name.with_anchor(Anchor::Top).with_margin(0.0, 18.0),
        (since * 4.0).min((3.0 - since) * 2.0),
    )
}

fn sign(game: &Islands) -> Option<Ui> {
    let distance = |pos: &Vec3| pos.distance(game.world.hero.feet());
    let (pos, about) = game.level.hints.iter().find(|(pos, _)| distance(pos) < 6.0)?;
    let button = |action: Action| {
        let on_pad = |button: &Button| matches!(button, Button::Pad(_));
        let mut buttons = game.options.actions.buttons(action);
        buttons.find(|it| on_pad(it) == game.pad.is_some()).map_or("?".into(), |it| it.to_string())
    };
    let jump = button(Action::Jump);
    let words = match about.as_str() {
        "moving" if game.pad.is_some() => {
            "Light the lighthouse! Run with one stick, and look with the other.".into()
        }
        "moving" => {
            let keys = [Action::Forward, Action::Left, Action::Back, Action::Right].map(button);
            format!("Light the lighthouse! Run with {}, and look with the mouse.", keys.join(" "))
        }
        "slimes" => format!("Jump on slimes with {jump}."),
        "jumping" => format!("Hold {jump} to jump further. Aim by your shadow."),
        "rafts" => "The ferry waits a moment at each end.".into(),
        "springs" => "Mushrooms are bouncy.".into(),
        "slabs" => "Cracked stone will not hold you for long.".into(),
        "urchins" => "Jump over urchins, not on them.".into(),
        words => words.into(),
    };
    let sign = pill().with(Ui::text(words).with_font_size(17.0).with_text_align(Align::Center));
    faded(sign.with_anchor(Anchor::Bottom).with_margin(20.0, 24.0), (6.0 - distance(pos)) * 1.5)
}

fn mist(game: &Islands) -> Option<Ui> {
    let world = &game.world;
    let thickness = match world.tumbled_at {
        Some(then) => (world.time - then) / TUMBLE * 1.4 - 0.2,
        None if game.is_on_title() => 0.0,
        None => 1.0 - (world.time - world.started_at) / 0.45,
    };
    faded(Ui::row().with_fill(true).with_background(Color::hex(HAZE)), thickness)
}
