//! A player who sees the Model, and has keys and a mouse.

use std::f32::consts::{PI, TAU};

use kineo::math::atan2;
use kineo::prelude::*;
use kineo::testing::Harness;
use outpost::{Outpost, Screen};

/// The steps between its decisions.
const BEAT: u32 = 12;

pub struct Bot {
    pub run: Harness<Outpost>,
    pub script: String,
    /// Lines that take no step, and so go with the next that does.
    pending: String,
    held: &'static [&'static str],
}

impl Bot {
    pub fn new() -> Bot {
        let mut bot =
            Bot { run: crate::title(), script: String::new(), pending: String::new(), held: &[] };
        bot.play("wait 30\ntap Enter\nwait 2");
        bot
    }

    pub fn win() -> Bot {
        let mut bot = Bot::new();
        bot.hold(&["W"]);
        bot.play("wait 100");
        bot.face(vec3(4.5, 4.6, 9.0));
        bot.play("tap G");
        while bot.run.model().screen == Screen::Playing {
            bot.decide();
        }
        bot.hold(&[]);
        bot.play("wait 120");
        bot
    }

    pub fn play(&mut self, lines: &str) {
        let lines = format!("{}{lines}\n", std::mem::take(&mut self.pending));
        self.run.play(&lines).unwrap();
        self.script += &lines;
        assert!(self.run.steps() < 20_000, "stuck at {}", self.run.model().mission.player.body.pos);
    }

    fn hold(&mut self, buttons: &'static [&'static str]) {
        let before = std::mem::replace(&mut self.held, buttons);
        for (verb, these, others) in [("up", before, buttons), ("down", buttons, before)] {
            these
                .iter()
                .filter(|it| !others.contains(it))
                .for_each(|it| self.pending += &format!("{verb} {it}\n"));
        }
    }

    /// Turns towards a point, by at most this many radians each way, and says whether that was enough.
    fn turn(&mut self, point: Vec3, most: f32) -> bool {
        let player = &self.run.model().mission.player;
        let way = point - player.eye().pos;
        let off = vec2(atan2(-way.x, -way.z), atan2(way.y, way.with_y(0.0).length())) - player.look;
        let off = off.with_x((off.x + PI).rem_euclid(TAU) - PI);
        let counts = (off.clamp_length_max(most) / -0.002).round().as_ivec2();
        if counts.abs().max_element() > 2 {
            self.pending += &format!("motion {} {}\n", counts.x, counts.y);
        }
        off.length() <= most
    }

    pub fn face(&mut self, point: Vec3) {
        self.turn(point, TAU);
        self.play("wait 1");
    }

    fn decide(&mut self) {
        let Outpost { mission, level, .. } = &self.run.model().clone();
        let (eye, feet) = (mission.player.eye().pos, mission.player.body.pos - Vec3::Y * 0.9);
        let nearest = |a: &Vec3, b: &Vec3| a.distance(eye).total_cmp(&b.distance(eye));
        let seen = mission.standing().filter(|it| it.sees(eye, self.run.results().colliders()));
        if mission.can_shut_down(level) {
            self.play("tap E");
        } else if let Some(chest) = seen.map(|it| it.chest()).min_by(nearest) {
            let is_aimed = self.turn(chest, 0.4);
            self.hold(match (is_aimed, self.run.steps() / 120 % 2) {
                (false, _) => &[],
                (true, 0) => &["MouseLeft", "D"],
                (true, _) => &["MouseLeft", "A"],
            });
        } else {
            let goal = mission.standing().map(|it| it.pose.pos).min_by(nearest);
            let ground = mission.ground.as_ref().unwrap();
            let goal = ground.nearest(goal.unwrap_or(level.switch + vec3(0.0, -1.0, 1.0))).unwrap();
            let path = ground.path(ground.nearest(feet).unwrap(), goal).unwrap();
            let next =
                path.points()[1..].iter().find(|it| it.distance(feet) > 0.5).unwrap_or(&goal);
            let is_aimed = self.turn(next.with_y(eye.y), 0.4);
            self.hold(if is_aimed { &["W"] } else { &[] });
        }
        self.play(&format!("wait {BEAT}"));
    }
}
