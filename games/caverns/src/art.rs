//! The names of the assets, and where things are in the sheet of actors.

use kineo::prelude::*;

const SHEET: SpriteSheet = SpriteSheet::new(Image::named("actors.png"), 32, 32, 8);
const NORMALS: Image = Image::named("actors-normals.png");

/// The render mask of all that moves, which gets more light so that it stands out in the dark.
pub const ACTORS: u32 = 2;

pub const FONT: Font = Font::named("font.ttf");
pub const MUSIC: Sound = Sound::named("sounds/music.flac");
pub const FIRE: Sound = Sound::named("sounds/fire.flac");
pub const WIN: Sound = Sound::named("sounds/win.flac");

pub const IDLE: SpriteClip = SpriteClip::new(0..4, 3.0);
pub const RISE: u32 = 4;
pub const FALL: u32 = 5;
pub const HURT: u32 = 6;
pub const RUN: SpriteClip = SpriteClip::new(8..14, 14.0);
pub const SWING: SpriteClip = SpriteClip::new(16..19, 18.0).with_looping(false);
pub const STREAK: SpriteClip = SpriteClip::new(20..23, 24.0).with_looping(false);
pub const SLIME: SpriteClip = SpriteClip::new(24..28, 7.0);
pub const BAT: SpriteClip = SpriteClip::new(28..32, 12.0);
pub const GEM: SpriteClip = SpriteClip::new(32..38, 9.0);
pub const HEART: u32 = 38;
pub const LOST_HEART: u32 = 39;
pub const FLAME: SpriteClip = SpriteClip::new(40..46, 12.0);
pub const LIFT: u32 = 49;

/// A cell of the sheet, standing on `feet`.
pub fn sprite(id: Id, cell: u32, feet: Vec2) -> Sprite {
    SHEET
        .sprite(id, cell)
        .with_normal_map(NORMALS)
        .with_light_layers(ACTORS)
        .with_origin(vec2(0.5, 0.0))
        .with_pos(feet)
}
