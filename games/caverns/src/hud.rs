//! Hearts, gems, the time and hints. They ride with the camera, so they keep the picture's texels.

use kineo::prelude::*;

use crate::follow::VIEW;
use crate::hero::HEARTS;
use crate::record::clock;
use crate::{Caverns, art};

const LAYER: i32 = 100;
pub const PAPER: u32 = 0xf4ecd8;
pub const GOLD: u32 = 0xffc838;
pub const INK: u32 = 0x17101f;

/// Words with a shadow. `across` is 0 for their left end to be at `pos`, and 1 for their right.
fn words(text: &str, pos: Vec2, across: f32, color: Color) -> [Sprite; 2] {
    let sprite = Sprite::text(Id::NONE, text).with_font(art::FONT).with_font_size(8.0);
    let sprite = sprite.with_origin(vec2(across, 0.5));
    let shadow = Color::hex(INK).with_alpha(color.a);
    [
        sprite.clone().with_pos(pos - Vec2::Y).with_tint(shadow),
        sprite.with_pos(pos).with_tint(color),
    ]
}

pub fn group(game: &Caverns) -> Group {
    let (cave, paper) = (&game.cave, Color::hex(PAPER));
    let (left, top) = (-VIEW.x / 2.0, VIEW.y / 2.0);
    let icon = |cell, x: f32| art::sprite(Id::NONE, cell, vec2(left + x, top - 18.0));
    let hearts = (0..HEARTS).map(|at| {
        icon(
            if at < cave.hero.hearts { art::HEART } else { art::LOST_HEART },
            12.0 + at as f32 * 12.0,
        )
    });
    let mut sprites: Vec<Sprite> = hearts.chain([icon(art::GEM.cell(0.0), 56.0)]).collect();
    let (found, all) = cave.gems();
    sprites.extend(words(&format!("{found}/{all}"), vec2(left + 64.0, top - 10.0), 0.0, paper));
    sprites.extend(words(&clock(game.time), vec2(-left - 6.0, top - 10.0), 1.0, paper));

    let banner = ((2.8 - cave.time) * 2.0).min(1.0);
    if banner > 0.0 {
        let title = format!("{} - {}", game.level + 1, cave.scenery.title);
        sprites.extend(words(
            &title,
            vec2(0.0, top - 34.0),
            0.5,
            Color::hex(GOLD).with_alpha(banner),
        ));
    }
    let hero = cave.hero.body.pos;
    if let Some((_, hint)) = cave.scenery.hints.iter().find(|it| it.0.contains(hero)) {
        sprites.extend(words(hint, vec2(0.0, 12.0 - top), 0.5, paper));
    }
    Group::new(Id::new("hud", 0))
        .with_pos_2d(cave.follow.center())
        .with_cut(cave.follow.camera.cut())
        .with_all(sprites.into_iter().map(|sprite| sprite.with_unlit(true).with_layer(LAYER)))
}
