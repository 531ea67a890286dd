//! A robot that runs one way while it aims another.

use kineo::math::atan2;
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::level::layer;

const SPEED: f32 = 3.0;
const SIGHT: f32 = 21.0;
/// How near it likes to be.
const RANGE: f32 = 7.0;

/// A robot that guards the outpost.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sentry {
    /// That of its Draw, its Collider and its Agent.
    pub id: Id,
    /// Its feet. It faces its own +z.
    pub pose: Pose,
    /// It falls at 0.
    pub health: f32,
    /// How far it has raised its gun, from 0 to 1.
    pub aim: f32,
    target: Vec3,
    is_alert: bool,
    thinking: Timer,
    reloading: Timer,
    legs: Animator,
    flinch: Animator,
}

impl Sentry {
    pub(crate) fn new(id: Id, pos: Vec3, clips: &[ClipInfo], rng: &mut Rng) -> Sentry {
        let mut legs = Animator::new(clips);
        legs.play("Idle", 0.0);
        Sentry {
            id,
            pose: Pose::new(pos, Quat::IDENTITY),
            health: 1.0,
            aim: 0.0,
            target: pos,
            is_alert: false,
            thinking: Timer::repeating(rng.range(0.7..1.1)),
            reloading: Timer::repeating(rng.range(1.0..1.5)),
            legs,
            flinch: Animator::new(clips),
        }
    }

    pub(crate) fn agent(&self) -> Agent {
        Agent::new(self.id, self.pose.pos).with_speed(SPEED)
    }

    /// Where to shoot at it.
    pub fn chest(&self) -> Vec3 {
        self.pose.pos + Vec3::Y * 1.4
    }

    /// Whether only glass is between it and a point.
    pub fn sees(&self, point: Vec3, colliders: &Colliders) -> bool {
        let (way, distance) = (point - self.chest()).normalize_and_length();
        let ray = Query::ray(self.chest(), way, distance).with_mask(layer::LEVEL | layer::CRATES);
        distance < SIGHT && colliders.hit(&ray).is_none()
    }

    /// Returns where its gun is, in a step in which it fires. One that has fallen has no `agent`.
    pub(crate) fn step(
        &mut self,
        agent: Option<&mut Agent>,
        target: Vec3,
        results: &QueryResults,
        rng: &mut Rng,
        dt: f32,
    ) -> Option<Vec3> {
        self.legs.advance(dt);
        self.flinch.advance(dt);
        let sees = agent.is_some() && self.sees(target, results.colliders());
        self.aim = (self.aim + if sees { 4.0 } else { -3.0 } * dt).clamp(0.0, 1.0);
        (self.target, self.is_alert) = (target, self.is_alert || sees);
        let agent = agent.filter(|_| self.is_alert)?;

        let away = (self.pose.pos - target).with_y(0.0);
        if self.thinking.advance(dt) > 0 {
            let around = Quat::from_rotation_y(rng.range(-0.9..0.9)) * away.normalize_or_zero();
            let feet = target - Vec3::Y * 1.3;
            agent.go_to(if sees { feet + around * RANGE.min(away.length() + 1.0) } else { feet });
        }
        let facing = if sees { -away } else { agent.velocity() };
        if facing.length() > 0.1 {
            let wanted = Quat::from_rotation_y(atan2(facing.x, facing.z));
            self.pose.rot = self.pose.rot.rotate_towards(wanted, 5.0 * dt);
        }
        self.pose.pos = agent.pos();
        let own = self.pose.rot.inverse() * agent.velocity() / SPEED;
        let ways = [
            ("Idle", Vec2::ZERO),
            ("Ahead", Vec2::Y),
            ("Back", -Vec2::Y),
            ("Left", Vec2::X),
            ("Right", -Vec2::X),
        ];
        self.legs.play_blend_2d(ways, vec2(own.x, own.z), 0.2);

        let fires = self.aim == 1.0 && self.reloading.advance(dt) > 0;
        fires.then(|| results.joint(&self.draw(), "Hand.R")).flatten().map(|hand| hand.pos)
    }

    /// Returns whether this fells it.
    pub(crate) fn hurt(&mut self, harm: f32) -> bool {
        let stood = self.health > 0.0;
        (self.health, self.is_alert) = (self.health - harm, true);
        self.flinch.play_once("Flinch", 0.0);
        if stood && self.health <= 0.0 {
            self.legs.play_once("Fall", 0.1);
        }
        stood && self.health <= 0.0
    }

    pub(crate) fn draw(&self) -> Draw {
        let arms = AnimationLayer::new(Animation::new("Aim", 0.0)).with_mask(["Chest"]);
        let gun = TwoBoneIk::new(["Arm.R", "Forearm.R", "Hand.R"], self.target);
        let animation = self
            .legs
            .animation()
            .with_layer(arms.with_weight(self.aim))
            .with_look_at(
                LookAt::new("Chest", self.target).with_max_angle(0.8).with_weight(self.aim),
            )
            .with_ik(gun.with_weight(self.aim))
            .with_layer(AnimationLayer::additive(self.flinch.animation()));
        let draw = Draw::new(self.id, Mesh::named("sentry.glb")).with_pose(self.pose);
        let dark = Material::default().with_emissive(Color::BLACK);
        if self.health > 0.0 { draw } else { draw.with_material(dark) }.with_animation(animation)
    }

    pub(crate) fn collider(&self) -> Option<Collider> {
        let body = Collider::new(self.id, Shape::capsule(0.42, 2.0)).with_layers(layer::PEOPLE);
        (self.health > 0.0).then(|| body.with_pos(self.pose.pos + Vec3::Y))
    }
}
