//! A player that follows the level's `Route` nodes with the keyboard and the mouse, and writes
//! down what it does as an input script.

use islands::{Islands, RADIANS_PER_COUNT};
use kineo::prelude::*;
use kineo::testing::Harness;
use serde::Deserialize;

#[derive(Deserialize)]
struct Waypoint {
    name: String,
    translation: Vec3,
    #[serde(default)]
    extras: Manner,
}

/// How to get to a waypoint, and when to go on.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Manner {
    jump: bool,
    bounce: bool,
    /// A raft, and the end that it has to be at.
    r#await: Option<(usize, usize)>,
}

fn route() -> Vec<Waypoint> {
    let glb = include_bytes!("../../assets/level.glb");
    let mut documents = serde_json::Deserializer::from_slice(&glb[20..]).into_iter();
    let mut document: serde_json::Value = documents.next().unwrap().unwrap();
    let nodes: Vec<Waypoint> = serde_json::from_value(document["nodes"].take()).unwrap();
    nodes.into_iter().filter(|node| node.name.starts_with("Route")).collect()
}

pub struct Bot {
    pub run: Harness<Islands>,
    lines: Vec<String>,
    /// Lines that take no time, and go with the next step.
    pending: String,
    /// Steps since the last line.
    waited: u32,
    down: Vec<&'static str>,
}

impl Bot {
    /// Presses the title's first button.
    pub fn new(run: Harness<Islands>) -> Bot {
        let mut bot =
            Bot { run, lines: Vec::new(), pending: String::new(), waited: 0, down: Vec::new() };
        bot.say("version 1");
        bot.say("# Islands, from the title to the star. README.md says how to write this anew.");
        bot.say("# W runs, Space jumps, and the mouse's motion steers. A wait counts steps.");
        bot.act("wait 1s");
        bot.act("tap Enter # New game");
        bot.act("wait 0.5s");
        bot
    }

    /// Waits for the results, and gives the script.
    pub fn finish(&mut self) -> String {
        self.act("wait 4s # for the results");
        self.lines.join("\n") + "\n"
    }

    /// Follows the route until `done`. It panics if it falls or gets stuck.
    pub fn play_until(&mut self, done: impl Fn(&Islands) -> bool) {
        let route = route();
        let distance = |at: &usize| route[*at].translation.distance(self.feet());
        let nearest = (0..route.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap();
        let mut checkpoint = self.game().world.progress.checkpoint;
        for waypoint in &route[nearest + 1..] {
            let (mut flown, began) = (false, self.game().world.time);
            loop {
                let Islands { world, level, .. } = self.game();
                let going_well = world.time - began < 20.0 && world.progress.tumbles == 0;
                assert!(going_well, "at {}, on the way to {}", self.feet(), waypoint.name);
                flown |= !world.hero.body.on_ground();
                if world.progress.checkpoint != checkpoint {
                    checkpoint = world.progress.checkpoint;
                    self.say(&format!("\n# {}", level.checkpoints[checkpoint].name));
                }
                if done(self.game()) {
                    return self.stop();
                } else if self.has_reached(waypoint, flown) {
                    break;
                }
                self.head_for(waypoint, flown);
            }
            if let Some((raft, end)) = waypoint.extras.r#await {
                self.stop();
                self.say(["# Waits for the raft.", "# Rides it."][end]);
                let stop = |game: &Islands| game.level.rafts[raft].0.last_stop(game.world.time);
                while !matches!(stop(self.game()), (at, ..0.7) if at == end) {
                    self.step();
                }
            }
        }
        panic!("the route ends at {}", self.feet());
    }

    fn game(&self) -> &Islands {
        self.run.model()
    }

    fn feet(&self) -> Vec3 {
        self.game().world.hero.feet()
    }

    fn has_reached(&self, waypoint: &Waypoint, flown: bool) -> bool {
        let body = &self.game().world.hero.body;
        let near = (waypoint.translation - self.feet()).with_y(0.0).length() < 0.3;
        match waypoint.extras {
            Manner { bounce: true, .. } => body.velocity.y > 15.0,
            Manner { jump: true, .. } => flown && body.on_ground(),
            _ => near && body.on_ground(),
        }
    }

    fn head_for(&mut self, waypoint: &Waypoint, flown: bool) {
        let world = &self.game().world;
        let (body, to) = (&world.hero.body, (waypoint.translation - self.feet()).with_y(0.0));
        let off_course = Vec2::from_angle(world.camera.yaw).angle_to(vec2(to.z, to.x));
        let closing = body.velocity.dot(to.normalize_or_zero()).max(0.0);
        // In the air it lets go in time to come down on the spot.
        let coasting = !body.on_ground() && to.length() < 0.4 + closing * closing / 56.0;
        let threatened = world.enemies.iter().filter(|it| it.beaten.is_none()).any(|enemy| {
            let to_enemy = (enemy.pos - body.pos).with_y(0.0);
            to_enemy.length() < 2.4 && to_enemy.dot(to) > 0.0
        });
        let jumping = match body.on_ground() {
            true => waypoint.extras.jump && !flown || threatened,
            false => body.velocity.y > 0.0 && self.down.contains(&"Space"),
        };
        if off_course.abs() * to.length().min(2.0) > 0.2 && !coasting {
            self.say(&format!("motion {:.0} 0", -off_course / RADIANS_PER_COUNT));
        }
        self.hold("W", !coasting);
        self.hold("Space", jumping);
        self.step();
    }

    fn stop(&mut self) {
        self.hold("W", false);
        self.hold("Space", false);
    }

    fn hold(&mut self, key: &'static str, down: bool) {
        if self.down.contains(&key) != down {
            self.down.retain(|it| *it != key);
            self.down.extend(down.then_some(key));
            self.say(&format!("{} {key}", if down { "down" } else { "up" }));
        }
    }

    fn step(&mut self) {
        self.run.play(&(std::mem::take(&mut self.pending) + "wait 1")).unwrap();
        self.waited += 1;
    }

    fn say(&mut self, line: &str) {
        if self.waited > 0 {
            self.lines.push(format!("wait {}", std::mem::take(&mut self.waited)));
        }
        self.lines.push(line.into());
        self.pending += &format!("{line}\n");
    }

    /// Plays a line that takes time.
    fn act(&mut self, line: &str) {
        self.say(line);
        self.run.play(&std::mem::take(&mut self.pending)).unwrap();
    }
}

/// After a failure, the script so far can be watched with `--input`.
impl Drop for Bot {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("{}\nwait {}", self.lines.join("\n"), self.waited);
        }
    }
}
