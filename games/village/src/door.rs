//! A door that refers to its key by instance id.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::motion::place;
use crate::notice::say;
use crate::store::label;

const SOUND: &str = "sounds/gate.flac";
const OPEN: f32 = 1.8;
const REACH: f32 = 3.0;

/// Takes its key once that is brought near, and swings open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Door {
    /// The one entity that unlocks it.
    pub key: InstanceId,
    /// Where the key sticks in it.
    pub lock: Vec3,
    /// How far it has swung, in radians.
    pub angle: f32,
}

impl Behaviour for Door {
    const NAME: &'static str = "village.Door";

    fn step(&mut self, step: &mut Step) {
        let (world, door, lock) = (step.graph(), step.owner(), self.lock);
        let Some(key) = world.resolve(self.key) else { return };
        if world.contains(door, key) {
            self.angle = (self.angle + 3.0 * step.dt()).min(OPEN);
            step.set_rot(Quat::from_rotation_y(self.angle));
        } else if place(world, key).distance(place(world, door) + lock) < REACH {
            let unlock = |world: &mut Graph| {
                world.transfer(key, door)?;
                say(world, format!("The key opens the {}.", label(world, door)));
                world.set_pos(key, lock)
            };
            if step.edit(self, unlock).is_ok() {
                step.command(Play::new(Sound::named(SOUND)));
            }
        }
    }

    fn assets(&self) -> Vec<String> {
        vec![SOUND.into()]
    }
}

register_behaviour!(Door);
