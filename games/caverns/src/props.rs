//! The things in a cave that are neither rock nor alive.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const LIFT_SIZE: Vec2 = vec2(30.0, 4.0);
const LIFT_SPEED: f32 = 44.0;
/// How long a lift waits at each end.
const LIFT_REST: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Gem,
    Heart,
    Torch,
    Brazier,
    /// A mushroom or a crystal.
    Glow,
    Door,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prop {
    pub id: u32,
    pub kind: Kind,
    pub feet: Vec2,
    /// Whether it has been taken, or lit.
    pub touched: bool,
}

impl Prop {
    pub fn of(object: &MapObject) -> Option<Prop> {
        let kind = match object.class() {
            "gem" => Kind::Gem,
            "heart" => Kind::Heart,
            "torch" => Kind::Torch,
            "brazier" => Kind::Brazier,
            "glow" => Kind::Glow,
            "door" => Kind::Door,
            _ => return None,
        };
        Some(Prop { id: object.id(), kind, feet: object.pos(), touched: false })
    }

    /// The middle and the size of what the hero must touch. A brazier also notices a jump over it.
    pub fn reach(&self) -> (Vec2, Vec2) {
        let size = match self.kind {
            Kind::Brazier => vec2(16.0, 80.0),
            Kind::Door => vec2(6.0, 8.0),
            _ => vec2(14.0, 16.0),
        };
        (self.feet + vec2(0.0, size.y / 2.0), size)
    }
}

/// A platform that goes to and fro between the ends of a line in the map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lift {
    pub id: Id,
    from: Vec2,
    to: Vec2,
}

impl Lift {
    pub fn of(object: &MapObject) -> Option<Lift> {
        let (&from, &to) = object.outline().first().zip(object.outline().last())?;
        (object.class() == "lift").then_some(Lift { id: Id::new("lift", object.id()), from, to })
    }

    /// The middle of its top.
    pub fn pos(&self, time: f32) -> Vec2 {
        let trip = self.from.distance(self.to).max(1.0) / LIFT_SPEED;
        let leg = trip + LIFT_REST;
        let from_start = leg - (time % (2.0 * leg) - leg).abs();
        let share = ((from_start - LIFT_REST / 2.0) / trip).clamp(0.0, 1.0);
        self.from.lerp(self.to, share * share * (3.0 - 2.0 * share))
    }

    /// It says how far it will go in the coming step, so that it carries the hero.
    pub fn collider(&self, time: f32, dt: f32) -> Collider2d {
        Collider2d::new(self.id, Shape2d::rectangle(LIFT_SIZE))
            .with_pos(self.pos(time) - vec2(0.0, LIFT_SIZE.y / 2.0))
            .with_velocity((self.pos(time + dt) - self.pos(time)) / dt)
            .with_one_way(true)
    }
}
