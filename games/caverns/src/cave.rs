//! One level in play, and what happens when things in it meet.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::controls::Intent;
use crate::effects::{Bursts, Event, Happening};
use crate::follow::Follow;
use crate::hero::{self, HEARTS, MERCY_TIME};
use crate::picture::Scenery;
use crate::props::{Kind, Lift, Prop};
use crate::{Enemy, Hero, Species, enemy};

/// The layers of Colliders.
pub const GROUND: u32 = 1;
pub const DANGER: u32 = 2;

/// How long the picture takes to go dark, and to come back.
const FADE_TIME: f32 = 0.45;
/// How long all stands still at a blow.
const HIT_STOP: f32 = 0.06;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Phase {
    #[default]
    Exploring,
    /// The hero is about to go back to the last brazier.
    Fallen,
    Leaving,
}

/// One level in play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cave {
    /// The player's character.
    pub hero: Hero,
    /// The enemies that are left.
    pub enemies: Vec<Enemy>,
    /// The rock and the planks.
    pub ground: TileMap,
    /// Spikes and liquid.
    pub dangers: Vec<TileMap>,
    /// Where the hero comes back after a fall.
    pub checkpoint: Vec2,
    /// Seconds since it was entered.
    pub time: f32,
    pub(crate) props: Vec<Prop>,
    pub(crate) lifts: Vec<Lift>,
    pub(crate) follow: Follow,
    pub(crate) bursts: Bursts,
    pub(crate) scenery: Scenery,
    phase: Phase,
    /// From 0 for a clear picture to 1 for a black one.
    pub(crate) dark: f32,
    /// The seconds for which all still stands still.
    frozen: f32,
}

fn overlap((a, a_size): (Vec2, Vec2), (b, b_size): (Vec2, Vec2)) -> bool {
    (a - b).abs().cmplt((a_size + b_size) / 2.0).all()
}

impl Cave {
    pub(crate) fn new(map: &TiledMap) -> Cave {
        let tiles = |name| map.layer(name).and_then(MapLayer::tiles).cloned();
        let start = map.objects().find(|object| object.class() == "start");
        let checkpoint = start.map_or(Vec2::ZERO, MapObject::pos);
        let hero = Hero::new(checkpoint, HEARTS);
        let enemies = map.objects().filter_map(|object| match object.class() {
            "slime" => Some(Enemy::new(Species::Slime, object)),
            "bat" => Some(Enemy::new(Species::Bat, object)),
            _ => None,
        });
        Cave {
            follow: Follow::new(&hero, map.bounds()),
            hero,
            enemies: enemies.collect(),
            ground: tiles("ground").unwrap_or_default(),
            dangers: ["spikes", "liquid"].into_iter().filter_map(tiles).collect(),
            checkpoint,
            props: map.objects().filter_map(Prop::of).collect(),
            lifts: map.objects().filter_map(Lift::of).collect(),
            scenery: Scenery::of(map),
            dark: 1.0,
            ..Cave::default()
        }
    }

    /// Takes on a map that was edited during play. The hero stays where it is.
    pub(crate) fn rebuild(&mut self, map: &TiledMap) {
        let Cave { hero, checkpoint, time, .. } = std::mem::take(self);
        let follow = Follow::new(&hero, map.bounds());
        *self = Cave { hero, checkpoint, time, follow, dark: 0.0, ..Cave::new(map) };
    }

    /// What blocks, carries and hurts.
    pub fn colliders(&self) -> impl Iterator<Item = Collider2d> {
        let dt = 1.0 / Launch::default().step_hz() as f32;
        let tiles = |id, map| Collider2d::new(Id::new("tiles", id), Shape2d::tiles(map));
        let dangers =
            (1..).zip(&self.dangers).map(move |(id, it)| tiles(id, it).with_layers(DANGER));
        let lifts = self.lifts.iter().map(move |lift| lift.collider(self.time, dt));
        dangers.chain(lifts).chain([tiles(0, &self.ground)])
    }

    /// How many gems have been found, and how many there are.
    pub fn gems(&self) -> (u32, u32) {
        let gems = self.props.iter().filter(|prop| prop.kind == Kind::Gem);
        gems.fold((0, 0), |(found, all), gem| (found + u32::from(gem.touched), all + 1))
    }

    /// Where the way out is.
    pub fn door(&self) -> Option<Vec2> {
        self.props.iter().find(|prop| prop.kind == Kind::Door).map(|door| door.feet)
    }

    /// Whether the hero has reached the door.
    pub fn is_left(&self) -> bool {
        self.phase == Phase::Leaving
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.is_left() && self.dark >= 1.0
    }

    /// Lets the fires burn behind a menu.
    pub(crate) fn idle(&mut self, input: &Input, dt: f32) {
        self.time += dt;
        self.dark = (self.dark - dt / FADE_TIME).max(0.0);
        self.follow.step(&self.hero, input, dt);
        self.bursts.step(&[], dt);
    }

    pub(crate) fn step(
        &mut self,
        intent: Intent,
        input: &Input,
        colliders: &Colliders,
        dt: f32,
    ) -> Vec<Event> {
        let mut events = Vec::new();
        self.hero.listen(intent);
        if self.frozen > 0.0 {
            self.frozen -= dt;
            return events;
        }
        let exploring = self.phase == Phase::Exploring;
        self.dark = (self.dark + if exploring { -dt } else { dt } / FADE_TIME).clamp(0.0, 1.0);
        let intent = if exploring { intent } else { Intent::default() };
        self.hero.step(intent, colliders, dt, &mut events);
        for enemy in self.enemies.iter_mut().filter(|it| self.follow.is_near(it.body.pos, 48.0)) {
            enemy.step(self.hero.body.pos, self.time, colliders, dt);
        }
        if exploring {
            self.fight(&mut events);
            self.touch_props(&mut events);
            self.meet_dangers(colliders, &mut events);
        }
        self.clear_enemies(colliders, &mut events);
        self.follow.step(&self.hero, input, dt);
        if self.phase == Phase::Fallen && self.dark >= 1.0 {
            let hearts = if self.hero.hearts == 0 { HEARTS } else { self.hero.hearts };
            (self.hero, self.phase) = (Hero::new(self.checkpoint, hearts), Phase::Exploring);
            self.follow.jump_to(&self.hero);
        }
        self.bursts.step(&events, dt);
        self.time += dt;
        events
    }

    fn fight(&mut self, events: &mut Vec<Event>) {
        let hero = &mut self.hero;
        let mut attacker = None;
        for enemy in self.enemies.iter_mut().filter(|enemy| !enemy.is_reeling()) {
            let (body, pos) = ((enemy.body.pos, enemy::SIZE), enemy.body.pos);
            let touches = overlap((hero.body.pos, hero::SIZE), body);
            if hero.strike().is_some_and(|strike| overlap(strike, body)) {
                enemy.hit(1, vec2(hero.facing * 70.0, 90.0));
            } else if touches && hero.body.velocity.y < 0.0 && hero.feet().y > pos.y - 1.0 {
                enemy.hit(2, Vec2::ZERO);
                hero.bounce();
            } else {
                attacker = attacker.or(touches.then_some(pos));
                continue;
            }
            self.frozen = HIT_STOP;
            self.follow.camera.shake(0.6);
            events.push(Happening::Hit.at(pos));
        }
        if let Some(source) = attacker.filter(|_| hero.since.hurt >= MERCY_TIME) {
            self.hurt_hero(source, events);
        }
    }

    fn hurt_hero(&mut self, source: Vec2, events: &mut Vec<Event>) {
        self.hero.hurt(source);
        self.frozen = HIT_STOP * 2.0;
        self.follow.camera.shake(0.9);
        events.push(Happening::Hurt.at(self.hero.body.pos));
        if self.hero.hearts == 0 {
            self.phase = Phase::Fallen;
        }
    }

    fn meet_dangers(&mut self, colliders: &Colliders, events: &mut Vec<Event>) {
        let Character2d { shape, pos, .. } = &self.hero.body;
        let query = Query2d::overlap(shape.clone(), *pos).with_mask(DANGER);
        if self.phase == Phase::Exploring && colliders.hit_2d(&query).is_some() {
            self.hurt_hero(*pos + Vec2::X * self.hero.facing, events);
            self.phase = Phase::Fallen;
        }
    }

    fn clear_enemies(&mut self, colliders: &Colliders, events: &mut Vec<Event>) {
        self.enemies.retain(|enemy| {
            let Character2d { shape, pos, velocity, .. } = &enemy.body;
            let query = Query2d::overlap(shape.clone(), *pos).with_mask(DANGER);
            let is_gone =
                enemy.is_gone() || velocity.y < -100.0 && colliders.hit_2d(&query).is_some();
            events.extend(is_gone.then(|| Happening::Defeat.at(*pos)));
            !is_gone
        });
    }

    fn touch_props(&mut self, events: &mut Vec<Event>) {
        let body = (self.hero.body.pos, hero::SIZE);
        for prop in self.props.iter_mut().filter(|it| !it.touched && overlap(it.reach(), body)) {
            let what = match prop.kind {
                Kind::Gem => Happening::Gem,
                Kind::Heart if self.hero.hearts < HEARTS => {
                    self.hero.hearts += 1;
                    Happening::Heal
                }
                Kind::Brazier => {
                    self.checkpoint = prop.feet;
                    Happening::Kindle
                }
                Kind::Door => {
                    self.phase = Phase::Leaving;
                    Happening::Leave
                }
                Kind::Heart | Kind::Torch | Kind::Glow => continue,
            };
            prop.touched = true;
            events.push(what.at(prop.feet + vec2(0.0, 8.0)));
        }
    }
}
