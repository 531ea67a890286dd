//! What is drawn over the world.

use kineo::prelude::*;

use crate::{Hero, Notice, Village};

fn panel(anchor: Anchor) -> Ui {
    Ui::column()
        .with_anchor(anchor)
        .with_margin(14.0, 14.0)
        .with_padding(14.0, 9.0)
        .with_gap(6.0)
        .with_corner_radius(10.0)
        .with_background(Color::hex(0x2b2140).with_alpha(0.88))
        .with_text_color(Color::hex(0xfbeed6))
        .with_font_size(16.0)
}

pub fn panels(village: &Village) -> Vec<Ui> {
    let (world, gold) = (&village.world, Color::hex(0xffc53d));
    let goal = village.chest().map(|chest| {
        let pip = |at| {
            let color = if at < chest.used { gold } else { Color::WHITE.with_alpha(0.12) };
            Ui::row()
                .with_width(30.0)
                .with_height(10.0)
                .with_corner_radius(5.0)
                .with_background(color)
        };
        let title = if chest.is_full() { "Supper is ready!" } else { "Fill the chest for supper" };
        panel(Anchor::TopLeft)
            .with(Ui::text(title))
            .with(Ui::row().with_gap(5.0).with_all((0..chest.room.min(12)).map(pip)))
    });
    let keys = Ui::text("WASD: walk   F5: save   F9: restore").with_font_size(12.0);

    let notice = world.behaviour::<Notice>(world.root()).filter(|notice| notice.seconds > 0.0);
    let deed = world.all::<Hero>().find_map(|(node, hero)| hero.deed(world, node));
    let prompt =
        deed.map(|deed| Ui::text(format!("Space: {}", deed.describe(world))).with_text_color(gold));
    let lines: Vec<_> =
        notice.map(|notice| Ui::text(&notice.words)).into_iter().chain(prompt).collect();
    let foot = (!lines.is_empty())
        .then(|| panel(Anchor::Bottom).with_align(Align::Center).with_all(lines));
    let stick = Ui::left_touch_stick().with_anchor(Anchor::BottomLeft).with_margin(24.0, 24.0);
    let act = Ui::touch_button("Space", Key::Space).with_anchor(Anchor::BottomRight);
    let always = [panel(Anchor::TopRight).with(keys), stick, act.with_margin(48.0, 48.0)];
    goal.into_iter().chain(always).chain(foot).collect()
}
