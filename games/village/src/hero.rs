//! The player.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::motion::{face, place};
use crate::notice::say;
use crate::store::{Item, Store, hand_over, label, put_down};

const REACH: f32 = 1.5;
/// A Store is larger than an Item, and keeps people away from its middle.
const STORE_REACH: f32 = 2.4;

/// Walks with the keys, and takes, gives and drops Items with Space.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hero {
    /// Its Store.
    pub hands: InstanceId,
    /// In units a second.
    pub speed: f32,
}

/// What Space does.
#[derive(Clone, Copy)]
pub enum Deed {
    Take(Handle),
    Give(Handle, Handle),
    Drop(Handle),
}

impl Hero {
    /// What Space would do now, for the Hero of the entity `me`.
    pub(crate) fn deed(&self, world: &Graph, me: Handle) -> Option<Deed> {
        let held = world.children(world.resolve(self.hands)?).last();
        let nearest = |nodes: Vec<Handle>, reach: f32| {
            let loose =
                nodes.into_iter().filter(|node| world.container(*node) == Some(world.root()));
            let away = loose.map(|node| (place(world, node).distance(place(world, me)), node));
            away.filter(|it| it.0 < reach).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
        };
        let item = nearest(world.all::<Item>().map(|it| it.0).collect(), REACH);
        let store = nearest(world.all::<Store>().map(|it| it.0).collect(), STORE_REACH);
        let give = held.zip(store).map(|(item, store)| Deed::Give(item, store));
        give.or(item.map(Deed::Take)).or(held.map(Deed::Drop))
    }

    fn walk(&self, step: &mut Step) {
        let input = step.input();
        let axis = |less: [Key; 2], more: [Key; 2]| {
            input.axis(less[0], more[0]) + input.axis(less[1], more[1])
        };
        let across = axis([Key::A, Key::Left], [Key::D, Key::Right]);
        let keys = vec3(across, 0.0, axis([Key::W, Key::Up], [Key::S, Key::Down]));
        let stick = input.left_stick();
        let way = (keys + vec3(stick.x, 0.0, -stick.y)).normalize_or_zero();
        if way == Vec3::ZERO {
            return;
        }
        let middle = place(step.graph(), step.owner()) + Vec3::Y * 0.8;
        let mut body = Character::new(Id::NONE, Shape::capsule(0.38, 1.5))
            .with_pos(middle)
            .with_step_height(0.0);
        body.velocity = way * self.speed;
        step.results().colliders().move_and_slide(&mut body, step.dt());
        step.set_pos(body.pos.with_y(0.0));
        face(step, way);
    }
}

impl Deed {
    /// It in words.
    pub fn describe(self, world: &Graph) -> String {
        match self {
            Deed::Take(item) => format!("take the {}", label(world, item)),
            Deed::Give(item, to) => {
                format!("put the {} in the {}", label(world, item), label(world, to))
            }
            Deed::Drop(item) => format!("drop the {}", label(world, item)),
        }
    }
}

impl Behaviour for Hero {
    const NAME: &'static str = "village.Hero";

    fn step(&mut self, step: &mut Step) {
        self.walk(step);
        let (world, me) = (step.graph(), step.owner());
        let deed = step.input().pressed(Key::Space).then(|| self.deed(world, me)).flatten();
        let Some((deed, hands)) = deed.zip(world.resolve(self.hands)) else { return };
        step.edit(self, |world| {
            let done = match deed {
                Deed::Take(item) => hand_over(world, item, hands),
                Deed::Give(item, store) => hand_over(world, item, store),
                Deed::Drop(item) => put_down(world, item, place(world, me)),
            };
            done.unwrap_or_else(|refusal| say(world, refusal));
        });
    }
}

register_behaviour!(Hero);
