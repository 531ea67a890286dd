//! The rats of a room, which come out of nests and find their way to the hero.

use std::collections::BTreeMap;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Art, hero};

/// The layer of their Colliders.
pub const RATS: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rat {
    pub animator: SpriteAnimator,
    pub pos: Vec2,
    pub faces_left: bool,
    pub health: u32,
    pub full_health: u32,
    /// The damage of the last blow, and how far that number has floated up.
    pub smart: Option<(u32, Tween<f32>)>,
    radius: f32,
    speed: f32,
    bite: u32,
}

/// The rats of a room.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Horde {
    pub(crate) rats: BTreeMap<u32, Rat>,
    /// Each nest, and the rats that are still in it.
    nests: Vec<(Vec2, u32)>,
    hatching: Timer,
    born: u32,
    crowd: Crowd2d,
    /// The hero's cell, and the way to it from every other.
    scent: Option<(IVec2, FlowField)>,
}

pub fn id(number: u32) -> Id {
    Id::new("rat", number)
}

impl Horde {
    pub(crate) fn new(map: &TiledMap, art: &Art) -> Horde {
        let mut horde = Horde { hatching: Timer::repeating(0.6), ..Horde::default() };
        horde
            .crowd
            .insert(Agent2d::new(hero::ID, Vec2::ZERO).with_radius(hero::RADIUS).with_speed(0.0));
        for it in map.objects() {
            match it.class() {
                "Rat" | "King" => horde.add(art, it.center(), it.class() == "King"),
                "Nest" => horde.nests.push((it.center(), it.properties().get("rats").unwrap_or(0))),
                _ => {}
            }
        }
        horde
    }

    fn add(&mut self, art: &Art, pos: Vec2, is_king: bool) {
        let (art, radius, speed, health, bite) =
            if is_king { (&art.king, 7.5, 34.0, 24, 2) } else { (&art.rat, 4.5, 44.0, 2, 1) };
        let (animator, full_health) = (SpriteAnimator::new(art), health);
        let (faces_left, smart) = (true, None);
        let rat =
            Rat { animator, pos, faces_left, health, full_health, smart, radius, speed, bite };
        self.crowd.insert(Agent2d::new(id(self.born), pos).with_radius(radius));
        self.rats.insert(self.born, rat);
        self.born += 1;
    }

    /// Whether no rat is left, in the room or in a nest.
    pub fn is_gone(&self) -> bool {
        self.rats.is_empty() && self.nests.iter().all(|nest| nest.1 == 0)
    }

    /// Where the living rats are.
    pub fn places(&self) -> impl Iterator<Item = Vec2> {
        self.rats.values().filter(|rat| rat.health > 0).map(|rat| rat.pos)
    }

    pub(crate) fn colliders(&self) -> impl Iterator<Item = Collider2d> {
        self.rats.iter().filter(|(_, rat)| rat.health > 0).map(|(&number, rat)| {
            let body = Collider2d::new(id(number), Shape2d::circle(rat.radius)).with_pos(rat.pos);
            body.with_layers(RATS).with_sensor(true)
        })
    }

    /// Returns the damage of the worst bite.
    pub(crate) fn step(&mut self, art: &Art, paths: &NavGrid, prey: Vec2, dt: f32) -> u32 {
        if self.hatching.advance(dt) > 0 {
            let mut nests = std::mem::take(&mut self.nests);
            for (pos, left) in nests.iter_mut().filter(|nest| nest.1 > 0) {
                *left -= 1;
                self.add(art, *pos, false);
            }
            self.nests = nests;
        }
        let cell = paths.cell_at(prey);
        self.scent.take_if(|scent| scent.0 != cell);
        let (_, scent) = self.scent.get_or_insert_with(|| (cell, paths.flow_field([cell])));
        let mut worst = 0;
        for agent in self.crowd.agents_mut() {
            match agent.id().index_in("rat").and_then(|number| self.rats.get_mut(&number)) {
                Some(rat) => worst = worst.max(rat.hunt(agent, scent, prey)),
                None => agent.set_pos(prey),
            }
        }
        self.crowd.step_on_grid(paths, dt);
        for (&number, rat) in &mut self.rats {
            rat.pos = self.crowd.agent(id(number)).map_or(rat.pos, Agent2d::pos);
            rat.animator.advance(dt);
            rat.smart.take_if(|(_, height)| height.advance(dt));
        }
        self.rats.retain(|_, rat| rat.health > 0 || !rat.animator.finished());
        worst
    }

    pub(crate) fn hit(&mut self, target: Id, damage: u32) {
        let Some(rat) = target.index_in("rat").and_then(|it| self.rats.get_mut(&it)) else {
            return;
        };
        rat.health = rat.health.saturating_sub(damage);
        rat.smart = Some((damage, Tween::new(10.0, 22.0, 0.4).with_ease(Ease::CubicOut)));
        if rat.health == 0 {
            rat.animator.play_once("fall");
            self.crowd.remove(target);
        } else if !rat.is_busy_with("bite") {
            rat.animator.play_once("hurt");
        }
    }
}

impl Rat {
    fn is_busy_with(&self, tag: &str) -> bool {
        self.animator.is_playing(tag) && !self.animator.finished()
    }

    /// Gives its agent an order, and returns the damage of a bite that lands.
    fn hunt(&mut self, agent: &mut Agent2d, scent: &FlowField, prey: Vec2) -> u32 {
        let gap = self.pos.distance(prey) - self.radius - hero::RADIUS;
        let straight = (prey - self.pos).normalize_or_zero();
        let (way, speed) = if self.is_busy_with("hurt") {
            (-straight, self.speed * 2.0)
        } else if self.is_busy_with("bite") {
            (Vec2::ZERO, self.speed)
        } else if gap < 3.0 {
            self.animator.play_once("bite");
            (Vec2::ZERO, self.speed)
        } else {
            self.animator.play("run");
            (if gap < 10.0 { straight } else { scent.direction(self.pos) }, self.speed)
        };
        self.faces_left = straight.x < 0.0;
        agent.set_speed(speed);
        agent.steer(way);
        let lands = self.animator.is_playing("bite") && self.animator.crossed_frame(1) && gap < 6.0;
        if lands { self.bite } else { 0 }
    }
}
