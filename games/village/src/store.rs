//! Things, and what holds them: the chest, the cart, and people's hands.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::motion::{eased, place};

const TAKE: &str = "sounds/take.flac";
const PUT: &str = "sounds/put.flac";
const DONE: &str = "sounds/done.flac";

/// Something that can be carried.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// The room that it takes up.
    pub size: u32,
    /// Whether it can be eaten.
    pub food: bool,
}

impl Behaviour for Item {
    const NAME: &'static str = "village.Item";
}

register_behaviour!(Item);

/// Holds Items as its entity's children, and refuses what does not fit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Store {
    /// What it is called when it refuses.
    pub title: String,
    /// How much fits.
    pub room: u32,
    /// How much is in it. Its hooks keep count.
    pub used: u32,
    /// Whether it refuses all but food, and cheers when it is full.
    pub supper: bool,
    /// Where its Items lie, in the order that they came.
    pub spots: Vec<Vec3>,
}

impl Behaviour for Store {
    const NAME: &'static str = "village.Store";

    fn enter(&mut self, hook: &mut Hook) -> Result<(), GraphError> {
        let (world, title) = (hook.graph(), &self.title);
        let name = label(world, hook.node());
        let item = world.behaviour::<Item>(hook.node()).filter(|item| item.food || !self.supper);
        let item = item.ok_or_else(|| {
            GraphError::refusal(format!("The {name} does not belong in {title}."))
        })?;
        if item.size > self.room.saturating_sub(self.used) {
            return Err(GraphError::refusal(format!("The {name} does not fit in {title}.")));
        }
        self.used += item.size;
        let sound = match self.supper {
            true if self.is_full() => DONE,
            true => PUT,
            false => TAKE,
        };
        hook.command(
            Play::new(Sound::named(sound)).with_pos(place(world, hook.owner())).with_range(60.0),
        );
        Ok(())
    }

    fn leave(&mut self, hook: &mut Hook) -> Result<(), GraphError> {
        let size = hook.graph().behaviour(hook.node()).map_or(0, |item: &Item| item.size);
        self.used = self.used.saturating_sub(size);
        Ok(())
    }

    /// Each Item flies to its spot.
    fn step(&mut self, step: &mut Step) {
        let (items, dt) = (step.graph().children(step.owner()), step.dt());
        for (item, spot) in items.zip(self.spots.clone()) {
            let pos = step.graph().entity(item).map_or(spot, Entity::pos);
            _ = step.edit(self, |world| world.set_pos(item, eased(pos, spot, 12.0 * dt)));
        }
    }

    fn view(&self, view: &mut View) {
        if self.supper && self.is_full() {
            let colors = [0xfff3b0, 0xffc53d, 0xff7f6e].map(Color::hex);
            let sparks =
                Emitter::new(view.id()).with_rate(90.0).with_pos(Vec3::Y).with_color(colors);
            let sparks =
                sparks.with_velocity(Vec3::Y * 7.0).with_spread(0.45).with_gravity(Vec3::Y * -8.0);
            view.add(sparks.with_lifetime(1.2..1.8).with_size([0.3, 0.25, 0.0]));
        }
    }

    fn assets(&self) -> Vec<String> {
        [TAKE, PUT, DONE].map(String::from).into()
    }
}

register_behaviour!(Store);

impl Store {
    /// Whether nothing more fits.
    pub fn is_full(&self) -> bool {
        self.used >= self.room
    }
}

/// What a node is called, without the number that a copy of a prefab gets.
pub fn label(world: &Graph, node: Handle) -> &str {
    world.entity(node).and_then(Entity::label).unwrap_or("thing")
}

/// Puts an Item into a container without moving it in the world.
pub fn hand_over(world: &mut Graph, item: Handle, to: Handle) -> Result<(), GraphError> {
    let inside =
        world.world_matrix(to).unwrap_or_default().inverse().transform_point3(place(world, item));
    world.transfer(item, to)?;
    world.set_pos(item, inside)
}

/// Puts an Item on the ground.
pub fn put_down(world: &mut Graph, item: Handle, at: Vec3) -> Result<(), GraphError> {
    world.transfer(item, world.root())?;
    world.set_pos(item, at.with_y(0.0))
}
