//! The rifle, grenades and the sentries' bolts, and what they do to things.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::controls::Wish;
use crate::level::layer;
use crate::player::PLAYER;
use crate::traces::Burst;
use crate::{Level, Mission, sound};

const BLAST_RADIUS: f32 = 5.0;

/// A sentry's shot. It is slow enough to dodge.
#[derive(Clone, Serialize, Deserialize)]
pub struct Bolt {
    id: Id,
    pos: Vec3,
    way: Vec3,
}

impl Bolt {
    pub fn new(id: Id, pos: Vec3, target: Vec3) -> Bolt {
        Bolt { id, pos, way: (target - pos).normalize_or(Vec3::Y) }
    }

    pub fn node(&self) -> Group {
        let red = Color::rgb(1.0, 0.03, 0.01);
        Group::new(self.id)
            .with_pos(self.pos)
            .with(Draw::polyline(self.id, [Vec3::ZERO, self.way * -0.9], 0.05).with_tint(red * 3.5))
            .with(Light::point(Vec3::ZERO, red * 4.0, 3.0))
    }
}

impl Mission {
    pub(crate) fn use_weapons(
        &mut self,
        level: &Level,
        wish: &Wish,
        colliders: &Colliders,
        dt: f32,
    ) {
        if wish.fires && self.player.since_shot > 0.12 {
            self.fire(level, colliders);
        }
        if wish.throws && self.player.grenades > 0 {
            self.throw();
        }
        for (id, mut fuse) in std::mem::take(&mut self.fuses) {
            if fuse.advance(dt) == 0 {
                self.fuses.push((id, fuse));
            } else if let Some(grenade) = self.physics.remove(id) {
                self.explode(grenade.pos(), level, colliders);
            }
        }
        let sentries = Vec::from_iter(self.sentries.iter().map(|it| it.id));
        for Bolt { id, pos, way } in std::mem::take(&mut self.bolts) {
            match colliders.hit(&Query::ray(pos, way, 18.0 * dt).without(sentries.clone())) {
                Some(hit) if hit.scope == level.fence.scope() => {}
                Some(hit) => self.strike(&hit, way, level),
                None if pos.length() < 100.0 => {
                    self.bolts.push(Bolt { id, pos: pos + way * 18.0 * dt, way })
                }
                None => {}
            }
        }
    }

    fn fire(&mut self, level: &Level, colliders: &Colliders) {
        let eye = self.player.eye();
        let way = -eye.front();
        let hit = colliders.hit(&Query::ray(eye.pos, way, 150.0).with_owner(PLAYER));
        // The fence cannot be seen, and stops only the player.
        let hit = hit.filter(|hit| hit.scope != level.fence.scope());
        let end = hit.map_or(eye.pos + way * 150.0, |hit| hit.point);
        self.player.since_shot = 0.0;
        self.sounds
            .push(Play::new(sound("shot")).with_gain(0.5).with_pitch(self.rng.range(0.95..1.05)));
        self.traces.burst(Burst::Tracer(self.player.muzzle()), end, way);
        match (level.splash(eye.pos, end), hit) {
            (Some(splash), _) => self.traces.burst(Burst::Splash, splash, Vec3::Y),
            (None, Some(hit)) => self.strike(&hit, way, level),
            (None, None) => {}
        }
    }

    fn strike(&mut self, hit: &Hit, way: Vec3, level: &Level) {
        if hit.id == PLAYER {
            self.player.hurt(0.08);
            self.shake.add(0.4);
            self.sounds.push(Play::new(sound("hurt")));
        } else if hit.id.index_in("sentry").is_some() {
            self.hurt_sentry(hit.id, 0.17);
            self.traces.burst(Burst::Sparks, hit.point, hit.normal);
        } else if let Some(pane) = hit.id.index_in("pane") {
            self.shatter(pane, way, level);
        } else {
            let mut body = self.physics.body_mut(hit.id);
            body.iter_mut().for_each(|body| body.apply_impulse_at(way * 18.0, hit.point));
            self.traces.mark("hole.png", 0.16, hit, body.as_deref(), &mut self.rng);
            self.traces.burst(Burst::Dust, hit.point, hit.normal);
        }
    }

    fn hurt_sentry(&mut self, id: Id, harm: f32) {
        let Some(sentry) = self.sentries.iter_mut().find(|it| it.id == id) else { return };
        let clang = Play::new(sound("clang")).with_pos(sentry.chest()).with_range(80.0);
        let falls = sentry.hurt(harm);
        self.sounds.push(clang.with_pitch(if falls { 0.4 } else { 1.0 }));
        if falls {
            self.crowd.remove(id);
        }
    }

    fn shatter(&mut self, pane: u32, way: Vec3, level: &Level) {
        let Some(&(pose, size)) = level.panes.get(pane as usize) else { return };
        self.panes.retain(|it| *it != pane);
        self.traces.burst(Burst::Shards((pose.rot * size).abs()), pose.pos, way);
        self.sounds.push(Play::new(sound("glass")).with_pos(pose.pos).with_range(80.0));
    }

    fn throw(&mut self) {
        let (id, eye) = (self.traces.new_id(), self.player.eye());
        let grenade = RigidBody::new(id, Shape::sphere(0.08))
            .with_pos(eye.pos - Vec3::Y * 0.2)
            .with_velocity(Vec3::Y * 3.0 - eye.front() * 13.0)
            .with_layers(layer::GRENADES)
            .with_mask(layer::LEVEL | layer::CRATES | layer::GLASS)
            .with_bounce(0.25)
            .with_spin_damping(12.0);
        self.physics.insert(grenade);
        self.fuses.push((id, Timer::once(1.6)));
        self.player.grenades -= 1;
    }

    fn explode(&mut self, pos: Vec3, level: &Level, colliders: &Colliders) {
        self.traces.burst(Burst::Blast, pos, Vec3::Y);
        self.sounds.push(Play::new(sound("blast")).with_pos(pos).with_range(200.0));
        self.shake.add(6.0 / (pos.distance(self.player.body.pos) + 6.0));
        let wall_within = |way: Vec3, distance| {
            colliders.hit(&Query::ray(pos, way, distance).with_mask(layer::LEVEL))
        };
        if let Some(ground) = wall_within(Vec3::NEG_Y, 1.0) {
            self.traces.mark("scorch.png", 3.5, &ground, None, &mut self.rng);
        }
        // The force at a point, as a vector whose length falls from 1 to 0.
        let force_at = |point: Vec3| {
            let (way, distance) = (point - pos).normalize_and_length();
            let is_open =
                (0.01..BLAST_RADIUS).contains(&distance) && wall_within(way, distance).is_none();
            is_open.then(|| way * (1.0 - distance / BLAST_RADIUS))
        };
        for body in self.physics.bodies_mut() {
            if let Some(force) = force_at(body.pos()) {
                let push = (force + Vec3::Y * force.length() * 0.6) * body.mass() * 7.0;
                body.apply_impulse_at(push, body.pos() + vec3(0.1, 0.15, 0.0));
            }
        }
        let reached = self.standing().filter_map(|it| Some((it.id, force_at(it.chest())?)));
        for (id, force) in Vec::from_iter(reached) {
            self.hurt_sentry(id, force.length() * 2.2);
        }
        for pane in self.panes.clone() {
            if let Some(force) = level.panes.get(pane as usize).and_then(|it| force_at(it.0.pos)) {
                self.shatter(pane, force.normalize(), level);
            }
        }
        if let Some(force) = force_at(self.player.body.pos) {
            self.player.hurt(force.length() * 0.7);
        }
    }
}
