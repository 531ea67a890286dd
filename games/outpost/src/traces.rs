//! What shots and blasts leave to be seen: decals that stay, and particles that pass.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

pub const PUFFS: SpriteSheet = SpriteSheet::new(Image::named("puff.png"), 96, 96, 4);

const MOST_MARKS: usize = 120;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Burst {
    /// From this point.
    Tracer(Vec3),
    Dust,
    Sparks,
    Splash,
    /// From a box of this size.
    Shards(Vec3),
    Blast,
}

#[derive(Clone, Serialize, Deserialize)]
struct Event {
    id: Id,
    burst: Burst,
    pos: Vec3,
    way: Vec3,
    age: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Traces {
    /// Each with the body that it is on, or `Id::NONE`.
    marks: VecDeque<(Id, Draw)>,
    events: Vec<Event>,
    ids: u32,
}

impl Traces {
    pub fn new_id(&mut self) -> Id {
        self.ids += 1;
        Id::new("thing", self.ids)
    }

    pub fn mark(
        &mut self,
        image: &str,
        size: f32,
        hit: &Hit,
        body: Option<&RigidBody>,
        rng: &mut Rng,
    ) {
        let rot = Quat::from_rotation_arc(Vec3::Z, hit.normal)
            * Quat::from_rotation_z(rng.range(0.0..TAU));
        let pose = body.map_or(Pose::IDENTITY, RigidBody::pose).relative(Pose::new(hit.point, rot));
        let decal = Draw::decal(self.new_id(), Image::named(image)).with_pose(pose);
        if self.marks.len() == MOST_MARKS {
            self.marks.pop_front();
        }
        let on = body.map_or(Id::NONE, RigidBody::id);
        self.marks.push_back((on, decal.with_scale(vec3(size, size, size.min(0.3)))));
    }

    pub fn burst(&mut self, burst: Burst, pos: Vec3, way: Vec3) {
        let id = self.new_id();
        self.events.push(Event { id, burst, pos, way, age: 0.0 });
    }

    pub fn advance(&mut self, dt: f32) {
        self.events.iter_mut().for_each(|it| it.age += dt);
        self.events.retain(|it| it.age < 0.5);
    }

    pub fn marks_on(&self, body: Id) -> impl Iterator<Item = Draw> {
        self.marks.iter().filter(move |it| it.0 == body).map(|it| it.1.clone())
    }

    pub fn bursts(&self) -> impl Iterator<Item = Node> {
        self.events.iter().flat_map(Event::nodes)
    }
}

impl Event {
    fn nodes(&self) -> Vec<Node> {
        let spray = |part: &str, count, speed: f32, spread| {
            Emitter::new(Id::from(part).in_scope(self.id))
                .with_pos(self.pos + self.way * 0.05)
                .with_bursts(1, count)
                .with_velocity(self.way * speed)
                .with_speed(0.3..1.0)
                .with_spread(spread)
        };
        let thrown = |part, count, speed, spread| {
            spray(part, count, speed, spread).with_gravity(Vec3::Y * -9.8)
        };
        let cloud = |part, count, speed, color: Color| {
            let cloud = spray(part, count, speed, 1.3)
                .with_sheet(PUFFS, 0..16)
                .with_drag(3.0)
                .with_spin(0.8);
            cloud
                .with_color([color, color, color.with_alpha(0.0)])
                .with_lit(true)
                .with_softness(0.3)
        };
        let fire = Color::rgb(4.5, 1.5, 0.15);
        let sparks = |count, speed| {
            let sparks = thrown("sparks", count, speed, 1.3)
                .with_lifetime(0.2..0.8)
                .with_size([0.035, 0.01]);
            sparks.with_stretch(0.035).with_color([fire * 2.0, fire * 0.3])
        };
        let bits = |mesh, emitter: Emitter| emitter.with_mesh(Mesh::named(mesh)).with_spin(10.0);
        let emitters = match self.burst {
            Burst::Tracer(_) if self.age > 0.05 => vec![],
            Burst::Tracer(from) => {
                let line =
                    Draw::polyline(self.id, [from.move_towards(self.pos, 1.0), self.pos], 0.008);
                return vec![line.with_tint(fire * 0.6).into()];
            }
            Burst::Dust => vec![cloud("dust", 4, 1.5, Color::hex(0xd8c0a0)).with_size([0.2, 0.8])],
            Burst::Sparks => vec![sparks(14, 5.0)],
            Burst::Splash => {
                let drops = thrown("drops", 30, 4.0, 0.25).with_size([0.05]).with_stretch(0.03);
                vec![drops.with_lifetime(0.5..0.8).with_lit(true)]
            }
            Burst::Shards(area) => {
                let shards =
                    bits("props.glb#Shard", thrown("shards", 70, 2.5, 0.8)).with_area(area);
                vec![shards.with_size([0.25]).with_color([Color::WHITE])]
            }
            Burst::Blast => {
                let flames = cloud("flames", 16, 9.0, fire).with_lit(false).with_lifetime(0.4..0.8);
                let rubble =
                    bits("props.glb#Rubble", thrown("rubble", 24, 10.0, 1.0)).with_size([0.14]);
                let smoke = cloud("smoke", 18, 12.0, Color::gray(0.16)).with_gravity(Vec3::Y * 2.0);
                vec![
                    flames.with_size([1.2, 3.0]).with_color([
                        fire,
                        fire * 0.4,
                        Color::rgba(0.6, 0.05, 0.0, 0.0),
                    ]),
                    smoke.with_lifetime(1.2..2.6).with_size([0.8, 3.2, 4.0]),
                    rubble.with_lifetime(1.2..1.8).with_color([Color::hex(0x5a4030)]),
                    sparks(70, 18.0),
                ]
            }
        };
        let flash = matches!(self.burst, Burst::Blast)
            .then(|| Light::point(self.pos + Vec3::Y, fire * (0.5 - self.age) * 22.0, 12.0));
        emitters.into_iter().map(Node::from).chain(flash.map(Node::from)).collect()
    }
}
