//! What happens in a cave, and the sound and the particles of each.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Happening {
    Jump,
    Land,
    Swing,
    Hit,
    Defeat,
    Hurt,
    Gem,
    Heal,
    Kindle,
    Leave,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub what: Happening,
    pub pos: Vec2,
}

impl Happening {
    pub fn at(self, pos: Vec2) -> Event {
        Event { what: self, pos }
    }
}

impl Event {
    pub fn commands(&self) -> impl Iterator<Item = Command> {
        let (name, pitch) = match self.what {
            Happening::Jump => ("sounds/jump.flac", 1.0),
            Happening::Land => ("sounds/land.flac", 1.0),
            Happening::Swing => ("sounds/swing.flac", 1.0),
            Happening::Hit => ("sounds/hit.flac", 1.0),
            Happening::Defeat => ("sounds/defeat.flac", 1.0),
            Happening::Hurt => ("sounds/hurt.flac", 1.0),
            Happening::Gem => ("sounds/gem.flac", 1.0),
            Happening::Heal => ("sounds/gem.flac", 0.667),
            Happening::Kindle => ("sounds/kindle.flac", 1.0),
            Happening::Leave => ("sounds/door.flac", 1.0),
        };
        let play = Play::new(Sound::named(name)).with_pitch(pitch).with_pos_2d(self.pos);
        let rumble = (self.what == Happening::Hurt).then(|| Command::rumble(0, 0.7, 0.2));
        [play.into()].into_iter().chain(rumble)
    }

    /// One burst of particles.
    pub fn emitter(&self, id: Id, layer: i32) -> Option<Emitter2d> {
        let (count, color, speed, gravity) = match self.what {
            Happening::Swing | Happening::Leave => return None,
            Happening::Jump => (5, 0x8c8078, 22.0, 0.0),
            Happening::Land => (8, 0x8c8078, 36.0, 0.0),
            Happening::Hit => (8, 0xfff4c8, 130.0, -100.0),
            Happening::Defeat => (22, 0xec5a78, 120.0, -380.0),
            Happening::Hurt | Happening::Heal => (14, 0xf04058, 90.0, -150.0),
            Happening::Gem => (10, 0xffe070, 70.0, 30.0),
            Happening::Kindle => (24, 0xffa030, 80.0, 120.0),
        };
        let is_dust = matches!(self.what, Happening::Jump | Happening::Land);
        let emitter = Emitter2d::new(id)
            .with_layer(layer)
            .with_pos(self.pos)
            .with_bursts(1, count)
            .with_lifetime(0.2..0.5)
            .with_area(vec2(6.0, 1.0))
            .with_velocity(Vec2::Y * speed)
            .with_speed(0.4..1.0)
            .with_spread(if is_dust { 85.0 } else { 180.0 })
            .with_gravity(Vec2::Y * gravity)
            .with_drag(3.5)
            .with_size([2.0, 2.0, 1.0])
            .with_color([1.0, 1.0, 0.0].map(|alpha| Color::hex(color).with_alpha(alpha)));
        Some(emitter)
    }
}

/// The latest events, each with its number and age. A frame may skip steps, so a burst stays in
/// the Scene for a while.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bursts {
    recent: Vec<(u32, f32, Event)>,
    count: u32,
}

impl Bursts {
    pub fn step(&mut self, events: &[Event], dt: f32) {
        self.recent.iter_mut().for_each(|(_, age, _)| *age += dt);
        self.recent.retain(|&(_, age, _)| age < 0.3);
        self.recent.extend((self.count..).zip(events).map(|(number, &it)| (number, 0.0, it)));
        self.count += events.len() as u32;
    }

    pub fn emitters(&self, layer: i32) -> impl Iterator<Item = Emitter2d> {
        self.recent
            .iter()
            .filter_map(move |(number, _, it)| it.emitter(Id::new("burst", *number), layer))
    }
}
