//! A villager who carries things.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::motion::{face, place};
use crate::notice::say;
use crate::store::{hand_over, put_down};

/// How near to a Store's middle a villager stops.
const ARRIVED: f32 = 1.8;

/// Carries what is in one Store to another, and leaves on the ground what that refuses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Villager {
    /// Its own Store.
    pub hands: InstanceId,
    /// The Store that it empties.
    pub from: InstanceId,
    /// The Store that it fills.
    pub to: InstanceId,
    /// In units a second.
    pub speed: f32,
}

impl Behaviour for Villager {
    const NAME: &'static str = "village.Villager";

    fn step(&mut self, step: &mut Step) {
        let world = step.graph();
        let [Some(hands), Some(from), Some(to)] =
            [self.hands, self.from, self.to].map(|id| world.resolve(id))
        else {
            return;
        };
        let (held, pos) = (world.child(hands, 0), place(world, step.owner()));
        let way = place(world, if held.is_some() { to } else { from }) - pos;
        if way.length() > ARRIVED {
            step.set_pos(pos + way.normalize() * self.speed * step.dt());
            return face(step, way);
        }
        let Some(item) = held.or(world.child(from, 0)) else { return };
        step.edit(self, |world| {
            if let Err(refusal) = hand_over(world, item, if held.is_some() { to } else { hands }) {
                say(world, refusal);
                _ = put_down(world, item, pos + way.normalize_or_zero().cross(Vec3::NEG_Y) * 1.2);
            }
        });
    }
}

register_behaviour!(Villager);
