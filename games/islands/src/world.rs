//! The rules: what happens when the fox meets things.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Enemy, Follow, Hero, Level, Progress, Species, Wish};

/// The Colliders' layers. The camera avoids only scenery.
pub mod layers {
    pub const SCENERY: u32 = 1;
    pub const PLATFORMS: u32 = 2;
    pub const ENEMIES: u32 = 4;
}

/// Seconds after a slab is stood on that it falls, and that it is back.
pub const SLAB_FALLS: f32 = 0.9;
pub const SLAB_RETURNS: f32 = 3.5;
/// Seconds from a tumble to the fresh start.
pub const TUMBLE: f32 = 0.8;
/// A fall this far below the last foothold is a tumble.
const DEEPEST_DROP: f32 = 9.0;
const SPRING_HEIGHT: f32 = 7.2;

/// Something to hear, feel or see, and where.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say what happened")]
pub enum Event {
    Stepped(Vec3),
    Jumped(Vec3),
    /// With the speed of the fall.
    Landed(Vec3, f32),
    Bounced(Vec3),
    Cracked(Vec3),
    Coin(Vec3),
    Gem(Vec3),
    Stomped(Vec3),
    Hurt(Vec3),
    Tumbled(Vec3),
    Checkpoint(Vec3),
    Won(Vec3),
}

/// A journey in progress.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct World {
    /// The fox.
    pub hero: Hero,
    /// What follows it.
    pub camera: Follow,
    /// What is saved.
    pub progress: Progress,
    /// In the Level's order.
    pub enemies: Vec<Enemy>,
    /// Seconds since the journey was begun or taken up again. Rafts and enemies keep to it.
    pub time: f32,
    /// For each slab, the time at which it was stood on, until it is back.
    pub(crate) cracked: Vec<Option<f32>>,
    /// The mushroom that was last bounced on, and when.
    pub(crate) bounced: Option<(usize, f32)>,
    /// The times at which these last happened.
    pub(crate) started_at: f32,
    pub(crate) checkpoint_at: f32,
    pub(crate) tumbled_at: Option<f32>,
    pub(crate) won_at: Option<f32>,
    /// The point under the fox and the way that it faces, for a shadow to aim landings by.
    pub(crate) below: Option<(Vec3, Vec3)>,
}

impl World {
    /// A journey from its last checkpoint.
    pub fn new(level: &Level, mut progress: Progress) -> World {
        // A save may come from a level that has since been edited.
        progress.checkpoint = progress.checkpoint.min(level.checkpoints.len().saturating_sub(1));
        progress.coins.retain(|&coin| coin < level.coins.len());
        progress.gems.retain(|&gem| gem < level.gems.len());
        let mut world = World { progress, ..World::default() };
        world.start_again(level);
        world
    }

    /// What shows behind the title. No coins are near, to get in the camera's way.
    pub(crate) fn for_title(level: &Level) -> World {
        let near = |coin: &usize| level.coins[*coin].distance(level.title.pos) < 7.0;
        let coins = (0..level.coins.len()).filter(near).collect();
        World {
            hero: Hero::new(level.title, &level.clips),
            camera: Follow::behind(level.title),
            ..World::new(level, Progress { coins, ..Progress::default() })
        }
    }

    fn start_again(&mut self, level: &Level) {
        let pose = level
            .checkpoints
            .get(self.progress.checkpoint)
            .map_or_else(Pose::default, |it| it.pose);
        self.hero = Hero::new(pose, &level.clips);
        self.camera = Follow::behind(pose);
        self.enemies = level.enemies.clone();
        self.cracked = vec![None; level.slabs.len()];
        (self.started_at, self.tumbled_at, self.below) = (self.time, None, None);
    }

    /// Whether the fox and the camera have only just been put where they are.
    pub(crate) fn has_just_started(&self) -> bool {
        self.time - self.started_at < 0.02
    }

    /// Plays one step, against the Colliders of [`World::colliders`] and of the scenery.
    pub fn step(
        &mut self,
        level: &Level,
        wish: Wish,
        colliders: &Colliders,
        dt: f32,
    ) -> Vec<Event> {
        let playing = self.won_at.is_none() && self.tumbled_at.is_none();
        let wish = if playing { wish } else { Wish::default() };
        self.camera.turn(wish.look, dt);
        let mut events = self.move_all(wish, colliders, dt);
        if self.won_at.is_some() {
            let lamp = level.lamps.first().map_or(Vec3::Z, |lamp| *lamp - self.hero.feet());
            self.camera.admire(&self.hero, lamp, colliders, dt);
            self.hero.turn_to(self.camera.eye - self.hero.feet(), dt);
            return events;
        }
        self.progress.seconds += f64::from(dt);
        match self.tumbled_at {
            Some(then) if self.time - then > TUMBLE => self.start_again(level),
            Some(_) => {}
            None => {
                events.extend(self.tread());
                events.extend(self.meet_enemy(wish, colliders));
                events.extend(self.collect(level));
                events.extend(self.arrive(level));
                self.camera.follow(&self.hero, colliders, dt);
            }
        }
        events
    }

    /// Lets time pass behind the title, with the fox looking back at the player.
    pub(crate) fn pose_for_title(&mut self, colliders: &Colliders, dt: f32) {
        self.move_all(Wish::default(), colliders, dt);
        self.hero.turn_to(self.camera.to_world(vec2(-0.75, -1.0)), dt);
    }

    fn move_all(&mut self, wish: Wish, colliders: &Colliders, dt: f32) -> Vec<Event> {
        self.time += dt;
        let mut events = self.hero.step(self.camera.to_world(wish.walk), wish, colliders, dt);
        if self.hero.animate(self.won_at.is_some(), dt) {
            events.push(Event::Stepped(self.hero.feet()));
        }
        let down = Query::ray(self.hero.body.pos, Vec3::NEG_Y, 15.0)
            .with_mask(layers::SCENERY | layers::PLATFORMS);
        self.below = colliders.hit(&down).map(|hit| (hit.point, hit.normal));
        self.enemies.iter_mut().for_each(|enemy| enemy.step(self.time, colliders, dt));
        for slab in &mut self.cracked {
            slab.take_if(|then| self.time - *then > SLAB_RETURNS);
        }
        events
    }

    /// Sets off the mushroom or the slab underfoot.
    fn tread(&mut self) -> Option<Event> {
        let (ground, feet) = (self.hero.body.ground()?.id, self.hero.feet());
        if let Some(spring) = ground.index_in("spring") {
            self.hero.launch(SPRING_HEIGHT, false);
            self.bounced = Some((spring as usize, self.time));
            return Some(Event::Bounced(feet));
        }
        let slab = self.cracked.get_mut(ground.index_in("slab")? as usize)?;
        slab.is_none().then(|| {
            *slab = Some(self.time);
            Event::Cracked(feet)
        })
    }

    fn meet_enemy(&mut self, wish: Wish, colliders: &Colliders) -> Option<Event> {
        let (hero, body) = (self.hero.feet(), &self.hero.body);
        let touching = Query::overlap(body.shape.clone(), body.pos).with_mask(layers::ENEMIES);
        let enemy =
            self.enemies.get_mut(colliders.hit(&touching)?.id.index_in("enemy")? as usize)?;
        let from_above = !body.on_ground() && hero.y > enemy.pos.y - 0.25;
        if from_above && enemy.species != Species::Urchin {
            enemy.beaten = Some(0.0);
            self.hero.launch(if wish.jump_held { 2.6 } else { 1.3 }, false);
            Some(Event::Stomped(enemy.pos))
        } else if self.hero.is_shielded() {
            None
        } else {
            self.hero.hurt(enemy.pos);
            Some(Event::Hurt(self.hero.body.pos))
        }
    }

    fn collect(&mut self, level: &Level) -> Vec<Event> {
        let fox = self.hero.body.pos;
        let near = |&(_, pos): &(usize, &Vec3)| pos.distance_squared(fox) < 1.1;
        let Progress { coins, gems, .. } = &mut self.progress;
        let coins = level.coins.iter().enumerate().filter(near).filter(|(at, _)| coins.insert(*at));
        let gems = level.gems.iter().enumerate().filter(near).filter(|(at, _)| gems.insert(*at));
        coins
            .map(|(_, pos)| Event::Coin(*pos))
            .chain(gems.map(|(_, pos)| Event::Gem(*pos)))
            .collect()
    }

    /// Reaches the goal, a new checkpoint, or a bad end.
    fn arrive(&mut self, level: &Level) -> Option<Event> {
        let fox = self.hero.body.pos;
        if self.hero.hearts == 0 || self.hero.feet().y < self.hero.foothold - DEEPEST_DROP {
            self.tumbled_at = Some(self.time);
            self.progress.tumbles += 1;
            return Some(Event::Tumbled(fox));
        }
        if let Some(star) = level.goal.filter(|star| star.distance(fox) < 1.5) {
            self.won_at = Some(self.time);
            return Some(Event::Won(star));
        }
        let mut ahead = level.checkpoints.iter().enumerate().skip(self.progress.checkpoint + 1);
        let (at, reached) = ahead.find(|(_, it)| it.pose.pos.distance(fox) < 3.4)?;
        (self.progress.checkpoint, self.checkpoint_at) = (at, self.time);
        self.hero.hearts = Hero::HEARTS;
        Some(Event::Checkpoint(reached.pole.unwrap_or(fox)))
    }

    /// All but the scenery that can be stood on or run into, for a coming step of `dt`.
    pub fn colliders(&self, level: &Level, dt: f32) -> Vec<Collider> {
        let platform = |kind: &str, at: usize, shape: Shape, middle: Vec3| {
            Collider::new(Id::new(kind, at as u32), shape)
                .with_pos(middle)
                .with_layers(layers::PLATFORMS)
        };
        let rafts = level.rafts.iter().enumerate().map(|(at, (way, rot))| {
            let top = way.pos(self.time);
            let raft =
                platform("raft", at, Shape::cuboid(vec3(3.2, 0.4, 3.2)), top - Vec3::Y * 0.2);
            raft.with_rot(*rot).with_velocity((way.pos(self.time + dt) - top) / dt)
        });
        let holds = |at: usize| self.cracked[at].is_none_or(|then| self.time - then < SLAB_FALLS);
        let slabs = level.slabs.iter().enumerate().filter(|(at, _)| holds(*at)).map(|(at, top)| {
            platform("slab", at, Shape::cuboid(vec3(2.6, 0.5, 2.6)), top.pos - Vec3::Y * 0.25)
                .with_rot(top.rot)
        });
        let springs = level.springs.iter().enumerate();
        let springs =
            springs.map(|(at, foot)| platform("spring", at, Shape::cylinder(0.95, 1.6), *foot));
        let alive = self.enemies.iter().enumerate().filter(|(_, enemy)| enemy.beaten.is_none());
        let enemies = alive.map(|(at, enemy)| {
            let collider = Collider::new(Id::new("enemy", at as u32), Shape::sphere(Enemy::RADIUS));
            collider.with_pos(enemy.pos).with_layers(layers::ENEMIES).with_sensor(true)
        });
        rafts.chain(slabs).chain(springs).chain(enemies).collect()
    }
}
