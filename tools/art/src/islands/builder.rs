//! Lays a course one piece after another, as nodes of a glTF file. `games/islands/README.md` says
//! what their names and extras mean to the game.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};
use serde_json::{Value, json};

use super::buildings;
use super::palette::Season;
use super::terrain::Isle;
use crate::gltf::{Gltf, Material, Node};
use crate::shape::{Shape, around};

/// A line, and the room to leave about it.
pub struct Clearing {
    pub ends: [Vec3; 2],
    pub radius: f32,
}

impl Clearing {
    /// How far outside it a point is.
    pub fn distance(&self, pos: Vec3) -> f32 {
        let (along, to) = (self.ends[1] - self.ends[0], pos - self.ends[0]);
        let share = (to.dot(along) / along.length_squared().max(1e-6)).clamp(0.0, 1.0);
        to.distance(along * share) - self.radius
    }
}

pub struct Builder {
    pub gltf: Gltf,
    /// The far edge of the last piece.
    pub pos: Vec3,
    /// The way on from there, in turns as for [`around`]: more is to the left.
    pub heading: f32,
    pub season: Season,
    pub isles: Vec<Isle>,
    /// Where nothing may grow.
    pub clearings: Vec<Clearing>,
    /// The way across each island.
    pub paths: Vec<Clearing>,
    /// Whether the pieces are a detour, which has no waypoints.
    aside: bool,
    meshes: BTreeMap<String, usize>,
    counts: BTreeMap<String, u32>,
}

pub fn facing(turns: f32) -> Quat {
    Quat::from_rotation_y(turns * TAU)
}

impl Builder {
    pub fn new(heading: f32) -> Builder {
        Builder {
            gltf: Gltf::compact(),
            pos: Vec3::ZERO,
            heading,
            season: Season::Summer,
            isles: Vec::new(),
            clearings: Vec::new(),
            paths: Vec::new(),
            aside: false,
            meshes: BTreeMap::new(),
            counts: BTreeMap::new(),
        }
    }

    /// Adds a node named as Blender would, such as `Coin.007`, and gives its number.
    pub fn add(&mut self, kind: &str, node: Node) -> u32 {
        let number = *self.counts.entry(kind.into()).and_modify(|it| *it += 1).or_default();
        // Millimetres are exact enough, and keep the file short.
        let pos = (node.pos * 1024.0).round() / 1024.0;
        self.gltf.node(&format!("{kind}.{number:03}"), Node { pos, ..node });
        number
    }

    /// The mesh of this name, which is made the first time.
    pub fn mesh(&mut self, name: &str, make: impl FnOnce() -> Shape) -> Option<usize> {
        let add = || self.gltf.mesh(&[(make(), Material::MATTE)]);
        Some(*self.meshes.entry(name.into()).or_insert_with(add))
    }

    /// A node with no mesh, for the game to put something at.
    pub fn mark(&mut self, kind: &str, pos: Vec3, extras: Value) -> u32 {
        let rot = facing(self.heading);
        self.add(kind, Node { pos, rot, extras: Some(extras), ..Node::default() })
    }

    pub fn clear(&mut self, from: Vec3, to: Vec3, radius: f32) {
        self.clearings.push(Clearing { ends: [from, to], radius });
    }

    /// Something solid, with `room` left about it.
    pub fn build(&mut self, kind: &str, make: fn() -> Shape, pos: Vec3, turns: f32, room: f32) {
        let mesh = self.mesh(kind, make);
        self.add(kind, Node { mesh, pos, rot: facing(turns), ..Node::default() });
        self.clear(pos, pos, room);
    }

    pub fn ahead(&self, distance: f32, up: f32) -> Vec3 {
        self.pos + around(self.heading) * distance + Vec3::Y * up
    }

    pub fn waypoint(&mut self, pos: Vec3, extras: Value) {
        if !self.aside {
            self.mark("Route", pos, extras);
        }
    }

    /// Coins from one point of the ground to another, along an arc of this height.
    pub fn coins(&mut self, from: Vec3, to: Vec3, count: u32, arc: f32) {
        for at in 0..count {
            let share = (at as f32 + 0.5) / count as f32;
            let height = 0.8 + 4.0 * arc * share * (1.0 - share);
            self.mark("Coin", from.lerp(to, share) + Vec3::Y * height, Value::Null);
        }
    }

    /// An island whose near edge is this far ahead and up. Its far side is `rise` higher.
    pub fn isle(&mut self, gap: f32, up: f32, radius: f32, rise: f32) -> Isle {
        let level = radius < 5.0 || self.season == Season::Autumn;
        let mut isle = Isle {
            middle: Vec3::ZERO,
            heading: self.heading,
            radius,
            rise,
            bumps: if level { 0.0 } else { 1.1 },
            seed: self.isles.len() as f32 + 1.0,
            season: self.season,
        };
        isle.middle = self.ahead(gap + isle.reach(self.heading + 0.5), up);
        self.isles.push(isle);
        let landing = isle.edge(self.heading + 0.5, 1.3);
        self.waypoint(landing, json!({"jump": (gap > 0.0).then_some(true)}));
        self.paths.push(Clearing { ends: [landing, isle.at(0.0, 0.0)], radius: 0.9 });
        isle
    }

    /// Goes on from the island's edge, turning left by these degrees in its middle.
    pub fn leave(&mut self, isle: &Isle, degrees: f32) {
        self.heading = isle.heading + degrees / 360.0;
        self.pos = isle.edge(self.heading, 0.0);
        let (middle, brink) = (isle.at(0.0, 0.0), isle.edge(self.heading, 0.5));
        if isle.radius > 3.0 {
            self.waypoint(middle, Value::Null);
        }
        self.waypoint(brink, Value::Null);
        self.paths.push(Clearing { ends: [middle, brink], radius: 0.9 });
    }

    /// Builds a dead end that leaves the island this way.
    pub fn detour(&mut self, isle: &Isle, degrees: f32, build: impl FnOnce(&mut Builder)) {
        let kept = (self.pos, self.heading);
        self.aside = true;
        self.leave(isle, degrees);
        build(self);
        (self.pos, self.heading, self.aside) = (kept.0, kept.1, false);
    }

    /// A jump, marked by coins, to an islet.
    pub fn hop(&mut self, gap: f32, up: f32, radius: f32, degrees: f32) -> Isle {
        self.coins(self.ahead(-0.6, 0.0), self.ahead(gap + 1.2, up), 3, 1.5);
        let islet = self.isle(gap, up, radius, 0.0);
        self.leave(&islet, degrees);
        islet
    }

    pub fn bridge(&mut self, length: f32) {
        let (pos, rot) = (self.ahead(-0.5, 0.0), facing(self.heading));
        let (seen, felt) = buildings::bridge(length + 1.0);
        let parts =
            [("Bridge", seen, json!({"solid": false})), ("Deck", felt, json!({"seen": false}))];
        for (kind, shape, extras) in parts {
            let mesh = self.mesh(&format!("{kind} {length}"), || shape);
            self.add(kind, Node { mesh, pos, rot, extras: Some(extras), ..Node::default() });
        }
        self.coins(self.ahead(0.0, -0.1), self.ahead(length, -0.1), 4, -0.4);
        self.pos = self.ahead(length, 0.0);
    }

    pub fn stairs(&mut self) {
        let steps = 14;
        let (foot, rot) = (self.ahead(-0.4, 0.0), facing(self.heading));
        let mesh = self.mesh("Stairs", || buildings::stairs(steps));
        self.add("Stairs", Node { mesh, pos: foot, rot, ..Node::default() });
        // The next island starts under the top step, and a little lower so that they do not flicker.
        self.pos = foot + rot * (buildings::STEP * steps as f32 - vec3(0.0, 0.04, 0.5));
        self.coins(foot + Vec3::Y * 0.2, self.pos + Vec3::Y * 0.2, 4, 0.0);
    }

    /// A platform that starts just ahead and ferries this far ahead and up. A `late` one starts at
    /// the far end.
    pub fn raft(&mut self, distance: f32, up: f32, seconds: f32, late: bool) {
        let (from, to) = (self.ahead(2.6, 0.0), self.ahead(2.6 + distance, up));
        let extras = json!({"to": to - from, "seconds": seconds, "late": late.then_some(true)});
        let raft = self.mark("Raft", from, extras);
        self.waypoint(self.ahead(-0.5, 0.0), json!({"await": [raft, 0]}));
        self.waypoint(from, json!({"jump": true, "await": [raft, 1]}));
        self.coins(from.lerp(to, 0.15), from.lerp(to, 0.85), 4, 0.0);
        self.pos = to + around(self.heading) * 1.6;
        self.waypoint(self.ahead(-0.5, 0.0), Value::Null);
    }

    /// A platform that falls once it is stood on. The course turns left by these degrees there.
    pub fn slab(&mut self, gap: f32, up: f32, degrees: f32) {
        self.pos = self.ahead(gap + 1.3, up);
        self.mark("Slab", self.pos, Value::Null);
        self.mark("Coin", self.pos + Vec3::Y * 0.8, Value::Null);
        self.waypoint(self.pos, json!({"jump": true}));
        self.heading += degrees / 360.0;
        self.pos = self.ahead(1.3, 0.0);
        self.waypoint(self.ahead(-0.45, 0.0), Value::Null);
    }

    /// An islet with a mushroom that throws the player up, so the next piece can be 5 higher.
    pub fn spring(&mut self, gap: f32, up: f32, degrees: f32) {
        let islet = self.isle(gap, up, 3.1, 0.0);
        let pos = islet.at(0.0, 1.0);
        self.mark("Spring", pos, Value::Null);
        self.clear(pos, pos, 2.0);
        self.waypoint(pos + Vec3::Y * 0.9, json!({"jump": true, "bounce": true}));
        self.coins(pos + Vec3::Y * 2.0, pos + Vec3::Y * 6.5, 3, 0.0);
        self.heading += degrees / 360.0;
        self.pos = pos + around(self.heading) * 2.0;
    }

    /// An enemy that goes to and fro.
    pub fn patrol(&mut self, kind: &str, from: Vec3, to: Vec3, seconds: f32) {
        self.mark(kind, from, json!({"to": to - from, "seconds": seconds}));
        self.clear(from, to, 1.2);
    }

    /// A flag beside the way in. The player starts again on the path next to it.
    pub fn checkpoint(&mut self, isle: &Isle, name: &str) {
        let ahead = 3.2 - isle.reach(isle.heading + 0.5);
        let pole = isle.at(1.9, ahead);
        self.build("Flagpole", buildings::flagpole, pole, 0.0, 1.5);
        self.mark("Checkpoint", isle.at(0.0, ahead), json!({"name": name, "pole": pole}));
    }

    /// A sign, at which the game explains something.
    pub fn hint(&mut self, pos: Vec3, about: &str) {
        self.build("Sign", buildings::signpost, pos, self.heading + 0.5, 1.2);
        self.mark("Hint", pos, json!({"about": about}));
    }
}
