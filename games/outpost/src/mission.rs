//! One try at the level: all that moves, and the order in which it does.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::controls::Wish;
use crate::level::layer;
use crate::traces::Traces;
use crate::weapons::Bolt;
use crate::{Level, Player, Sentry, sound};

/// One try at the level.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Mission {
    /// The one who tries.
    pub player: Player,
    /// Those that have fallen too.
    pub sentries: Vec<Sentry>,
    /// Where they can walk. It is baked in the first step.
    pub ground: Option<NavMesh>,
    /// The crates and the grenades.
    pub physics: Physics,
    /// The places of the level's panes that are still whole.
    pub panes: Vec<u32>,
    /// Seconds since it began.
    pub time: f32,
    pub(crate) is_shut_down: bool,
    pub(crate) crowd: Crowd,
    pub(crate) fuses: Vec<(Id, Timer)>,
    pub(crate) bolts: Vec<Bolt>,
    pub(crate) traces: Traces,
    pub(crate) shake: Shake,
    pub(crate) rng: Rng,
    /// What this step has made heard.
    pub(crate) sounds: Vec<Play>,
}

impl Mission {
    pub(crate) fn new(level: &Level) -> Mission {
        let mut mission = Mission {
            player: Player::new(level.start),
            panes: (0..level.panes.len() as u32).collect(),
            shake: Shake::default().with_strength(0.06).with_roll(0.01),
            ..Mission::default()
        };
        for (at, pos) in (0..).zip(&level.sentries) {
            let sentry =
                Sentry::new(Id::new("sentry", at), *pos, &level.sentry_clips, &mut mission.rng);
            mission.crowd.insert(sentry.agent());
            mission.sentries.push(sentry);
        }
        for (at, pose) in (0..).zip(&level.crates) {
            let body = RigidBody::new(Id::new("crate", at), Shape::cuboid(Vec3::ONE));
            mission
                .physics
                .insert(body.with_pose(*pose).with_mass(25.0).with_layers(layer::CRATES));
        }
        mission
    }

    pub(crate) fn step(
        &mut self,
        level: &Level,
        wish: &Wish,
        results: &QueryResults,
        dt: f32,
    ) -> Vec<Play> {
        let colliders = results.colliders();
        self.time += dt;
        self.shake.advance(dt);
        self.traces.advance(dt);
        self.player.step(wish, colliders, dt);
        self.use_weapons(level, wish, colliders, dt);
        self.move_sentries(results, dt);
        self.physics.step(colliders, dt);
        if wish.uses && self.can_shut_down(level) {
            self.is_shut_down = true;
            self.sounds.push(Play::new(sound("win")));
        }
        std::mem::take(&mut self.sounds)
    }

    fn move_sentries(&mut self, results: &QueryResults, dt: f32) {
        let ground = self.ground.get_or_insert_with(|| {
            let bounds = Bounds { min: vec3(-21.0, -2.0, -37.0), max: vec3(21.0, 2.8, 27.0) };
            let settings = NavSettings::default().with_radius(0.5).with_mask(layer::LEVEL);
            NavMesh::bake(results.colliders(), settings.with_bounds(bounds))
        });
        if (self.time / 0.5).fract() < dt / 0.5 {
            ground.update_obstacles(results.colliders(), layer::CRATES);
        }
        self.crowd.step(ground, dt);
        let target = self.player.body.pos + Vec3::Y * 0.4;
        for sentry in &mut self.sentries {
            let agent = self.crowd.agent_mut(sentry.id);
            if let Some(pos) = sentry.step(agent, target, results, &mut self.rng, dt) {
                self.bolts.push(Bolt::new(self.traces.new_id(), pos, target));
                self.sounds.push(Play::new(sound("bolt")).with_pos(pos).with_range(60.0));
            }
        }
    }

    /// The sentries that still stand.
    pub fn standing(&self) -> impl Iterator<Item = &Sentry> {
        self.sentries.iter().filter(|it| it.health > 0.0)
    }

    /// Whether the switch is in reach, with no sentry left.
    pub fn can_shut_down(&self, level: &Level) -> bool {
        self.standing().count() == 0 && self.player.body.pos.distance(level.switch) < 2.2
    }

    /// What moves, as Draws and Colliders.
    pub(crate) fn nodes(&self, level: &Level) -> Group {
        let body = |body: &RigidBody| {
            let draw = match body.id().index_in("crate") {
                Some(_) => Draw::new(body.id(), Mesh::named("crate.glb")).with_pos(Vec3::Y * -0.5),
                None => Draw::new(body.id(), Mesh::named("props.glb#Grenade")),
            };
            let group = Group::new(body.id()).with_pose(body.pose()).with(draw);
            group.with_all(self.traces.marks_on(body.id()))
        };
        let trail = |(id, _): &(Id, Timer)| {
            let smoke = [0.5, 0.0].map(|alpha| Color::rgb(1.0, 0.9, 0.8).with_alpha(alpha));
            let trail = Emitter::trail(*id).with_lifetime(0.5..0.5).with_color(smoke);
            Some(trail.with_size([0.05, 0.12]).with_pos(self.physics.body(*id)?.pos()))
        };
        let panes = self
            .panes
            .iter()
            .filter_map(|at| Some((Id::new("pane", *at), *level.panes.get(*at as usize)?)));
        let panes = panes.flat_map(|(id, (pose, size))| {
            let collider = Collider::new(id, Shape::cuboid(size)).with_layers(layer::GLASS);
            let draw = Draw::new(id, Mesh::named("props.glb#Pane")).with_scale(size);
            [Node::from(collider.with_pose(pose)), draw.with_pose(pose).into()]
        });
        Group::new("mission")
            .with(self.player.body.collider().with_layers(layer::PEOPLE))
            .with_all(self.sentries.iter().map(Sentry::draw))
            .with_all(self.sentries.iter().filter_map(Sentry::collider))
            .with_all(self.physics.nodes())
            .with_all(self.physics.bodies().map(body))
            .with_all(self.fuses.iter().filter_map(trail))
            .with_all(panes)
            .with_all(self.bolts.iter().map(Bolt::node))
            .with_all(self.traces.marks_on(Id::NONE))
            .with_all(self.traces.bursts())
    }
}
