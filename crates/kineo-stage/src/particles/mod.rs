//! The particles of the Scene's Emitters.
//!
//! Only births are worked out step by step. Where a particle is at any time follows from its birth
//! in closed form, so it is the same at every frame rate, and needs no interpolation.
//!
//! `billboards` sorts the 3D ones for a camera. `meshes` packs those that are meshes or trails as
//! Draws are packed. The 2D ones become quads in `sprites`.

pub(crate) mod billboards;
pub(crate) mod meshes;

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use foldhash::HashMap;
use glam::{Quat, Vec3, vec3};
use kineo_core::scene::emitter::{Body, Life, Settings, settings};
use kineo_core::{Bounds, Color, Emitter, Id, Pose, Rng, Warnings};

/// The most particles that are alive at once.
pub const MOST_PARTICLES: usize = 1 << 20;

/// A particle at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Particle {
    pub pos: Vec3,
    pub size: f32,
    pub color: Color,
    /// In radians, anticlockwise on screen.
    pub angle: f32,
    pub velocity: Vec3,
    /// How much of its life has passed, from 0 to 1.
    pub fraction: f32,
    /// Its angle at birth, which tells it from the others.
    pub seed: f32,
    /// Whether a trail has a gap before it.
    pub is_first: bool,
}

struct Birth {
    time: f64,
    lifetime: f32,
    pos: Vec3,
    velocity: Vec3,
    angle: f32,
    spin: f32,
    is_first: bool,
}

/// Particles that were born with one look.
struct ParticleGroup {
    life: Life,
    births: Vec<Birth>,
}

/// What the host keeps of one Emitter.
struct EmitterState {
    rng: Rng,
    /// The part of a particle that its rate has earned and not yet spent.
    owed: f64,
    /// Its world Pose and its burst counter in the last Scene, if it was in that.
    last: Option<(Pose, u32)>,
    /// Whether it is in the Scene in hand.
    present: bool,
    /// Where it was at the start and at the end of the last step, if it gave off a stream then.
    way: Option<[Vec3; 2]>,
    /// Whether the stream has broken off since the last birth.
    has_paused: bool,
    groups: Vec<ParticleGroup>,
}

/// All the particles that are alive.
#[derive(Default)]
pub struct Particles {
    /// By id, and by how many earlier Emitters have that id too.
    states: BTreeMap<(Id, u32), EmitterState>,
    repeats: HashMap<Id, u32>,
    /// How many EmitterStates there have been. One that comes back then does not repeat itself.
    started: u64,
}

impl Particles {
    /// Whether there has been any Emitter.
    pub fn are_used(&self) -> bool {
        self.started > 0
    }

    /// Runs the step from one time to another. Each Emitter comes with its parent's world Pose.
    pub fn step<'a>(
        &mut self,
        emitters: impl Iterator<Item = (Pose, &'a Emitter)>,
        (from, to): (f64, f64),
        warnings: &mut Warnings,
    ) {
        let mut room = MOST_PARTICLES;
        for state in self.states.values_mut() {
            state.has_paused |= state.way.take().is_none();
            state.present = false;
            state.groups.retain_mut(|group| {
                group.births.retain(|birth| birth.time + f64::from(birth.lifetime) > from);
                room -= group.births.len();
                !group.births.is_empty()
            });
        }
        self.repeats.clear();
        for (parent, emitter) in emitters {
            let id = emitter.id;
            let repeats = self.repeats.entry(id).or_default();
            if *repeats == 1 && id != Id::NONE {
                warnings.warn("duplicate-emitter-id", id.into(), || {
                    format!(
                        "two Emitters have {id:?}, so only their order tells them apart; give \
                         each its own id"
                    )
                });
            }
            let key = (id, std::mem::replace(repeats, *repeats + 1));
            let state = self.states.entry(key).or_insert_with(|| {
                self.started += 1;
                let rng = Rng::new(Rng::new(id.into()).next_u64() ^ self.started);
                EmitterState {
                    rng,
                    owed: 0.0,
                    last: None,
                    present: false,
                    way: None,
                    has_paused: true,
                    groups: Vec::new(),
                }
            });
            let pose = Pose::new(parent.pos + parent.rot * emitter.pos, parent.rot);
            if !state.emit(settings(emitter), pose, (from, to), &mut room) {
                warnings.warn("too-many-particles", 0, || {
                    format!(
                        "the Emitter {id:?} met the limit of {MOST_PARTICLES} living particles, \
                         and the rest are not born; lower the rates, bursts or lifetimes"
                    )
                });
            }
        }
        self.states.retain(|_, state| {
            state.last = state.last.filter(|_| state.present);
            state.present || !state.groups.is_empty()
        });
    }

    /// The box around the centres of the 3D ones.
    pub fn bounds(&self, time: f64) -> Option<Bounds> {
        let groups = self.at(time).filter(|(_, life, _)| life.layer_2d.is_none());
        Bounds::around(groups.flat_map(|(_, _, group)| group).map(|particle| particle.pos))
    }

    /// Each run of particles that share a look, with its Emitter's id, as they are at `time`.
    pub fn at(
        &self,
        time: f64,
    ) -> impl Iterator<Item = (Id, &Life, impl Iterator<Item = Particle>)> {
        self.states.iter().flat_map(move |((id, _), state)| {
            state.groups.iter().map(move |ParticleGroup { life, births }| {
                (*id, life, births.iter().filter_map(move |birth| birth.at(life, time)))
            })
        })
    }

    /// The points of each Emitter's trail at `time`, the oldest first. The last is where the Emitter
    /// is, a fraction `alpha` through the last step.
    pub fn trails(
        &self,
        time: f64,
        alpha: f32,
    ) -> impl Iterator<Item = impl Iterator<Item = (&Life, Particle)>> {
        self.states.values().map(move |state| {
            let groups = state.groups.iter().filter(|group| group.life.body == Body::Trail);
            let born = groups.clone().flat_map(move |ParticleGroup { life, births }| {
                births.iter().filter_map(move |birth| Some((life, birth.at(life, time)?)))
            });
            let head = groups.clone().next_back().zip(state.way).and_then(|(group, [from, to])| {
                let is_first =
                    state.has_paused || group.births.iter().any(|it| it.is_first && it.time > time);
                let birth =
                    Birth { time, pos: from.lerp(to, alpha), is_first, ..*group.births.last()? };
                Some((&group.life, birth.at(&group.life, time)?))
            });
            born.chain(head)
        })
    }
}

impl EmitterState {
    /// Returns whether there was room for all that it gave off.
    fn emit(
        &mut self,
        settings: &Settings,
        pose: Pose,
        step: (f64, f64),
        room: &mut usize,
    ) -> bool {
        let (counter, count) = settings.bursts;
        let last = self.last.replace((pose, counter));
        let rises = last.map_or(counter.min(1), |(_, before)| counter.saturating_sub(before));
        let rises = if settings.cut { rises.min(1) } else { rises };
        let start = last.filter(|_| !settings.cut).map_or(pose.pos, |(before, _)| before.pos);
        let span = (step.1 - step.0).max(0.0);
        let (saved, earned) = (self.owed, f64::from(settings.rate.max(0.0)) * span);
        (self.owed, self.present) = ((saved + earned).fract(), true);
        self.way = (settings.rate > 0.0).then_some([start, pose.pos]);
        self.has_paused |= settings.cut;

        // For each birth, how far through the step it falls.
        let steady = (0..(saved + earned) as u64).map(|at| (at as f64 + 1.0 - saved) / earned);
        let sudden = (0..u64::from(rises) * u64::from(count)).map(|_| 1.0);
        let mut fractions = steady.chain(sudden).peekable();
        if fractions.peek().is_none() {
            return true;
        }
        if self.groups.last().is_none_or(|group| group.life != settings.life) {
            self.groups.push(ParticleGroup { life: settings.life, births: Vec::new() });
        }
        let last_group = self.groups.len() - 1;
        for fraction in fractions.by_ref().take(*room) {
            let pose = Pose::new(start.lerp(pose.pos, fraction as f32), pose.rot);
            let time = step.1 - span * (1.0 - fraction);
            let (birth, is_first) = (
                Birth::new(settings, pose, time, &mut self.rng),
                std::mem::take(&mut self.has_paused),
            );
            self.groups[last_group].births.push(Birth { is_first, ..birth });
            *room -= 1;
        }
        fractions.next().is_none()
    }
}

impl Birth {
    fn new(settings: &Settings, pose: Pose, time: f64, rng: &mut Rng) -> Birth {
        let mut signed = || rng.range(-1.0..1.0);
        let offset = vec3(signed(), signed(), signed()) * 0.5 * settings.area;
        let (angle, spin) = (signed() * PI, signed() * settings.spin);
        let (spread, flat) = (settings.spread.clamp(0.0, PI), settings.life.layer_2d.is_some());
        let velocity = if flat {
            Quat::from_rotation_z(signed() * spread) * settings.velocity
        } else {
            within_cone(settings.velocity, spread, rng)
        };
        Birth {
            time,
            lifetime: rng.range(settings.lifetime.0..settings.lifetime.1),
            pos: pose.pos + pose.rot * offset,
            velocity: pose.rot * velocity * rng.range(settings.speed.0..settings.speed.1),
            angle: if settings.spin == 0.0 { 0.0 } else { angle },
            spin,
            is_first: false,
        }
    }

    #[inline]
    fn at(&self, life: &Life, time: f64) -> Option<Particle> {
        let age = (time - self.time) as f32;
        if !(0.0..self.lifetime).contains(&age) {
            return None;
        }
        // From v′ = g − k·v, the way gone is v₀·c + g·(t − c)/k, with c = (1 − e^(−kt))/k. For a
        // small kt the difference loses its digits, and the series takes over.
        let slowed = life.drag.max(0.0) * age;
        let (coasted, fallen) = if slowed < 0.02 {
            (age * (1.0 - slowed / 2.0), age * age * (0.5 - slowed / 6.0))
        } else {
            let coasted = -libm::expm1f(-slowed) / life.drag;
            (coasted, (age - coasted) / life.drag)
        };
        let (sizes, colors) =
            (life.size.around(age / self.lifetime), life.color.around(age / self.lifetime));
        let particle = Particle {
            pos: self.pos + self.velocity * coasted + life.gravity * fallen,
            size: sizes.0 + (sizes.1 - sizes.0) * sizes.2,
            color: colors.0.lerp(colors.1, colors.2),
            angle: self.angle + self.spin * age,
            velocity: self.velocity * (1.0 - life.drag.max(0.0) * coasted) + life.gravity * coasted,
            fraction: age / self.lifetime,
            seed: self.angle,
            is_first: self.is_first,
        };
        particle.pos.is_finite().then_some(particle)
    }
}

/// `axis`, turned to a direction spread evenly over the cone of this half angle around it.
fn within_cone(axis: Vec3, angle: f32, rng: &mut Rng) -> Vec3 {
    // A sphere's area grows evenly with the height along its axis.
    let along = rng.range(libm::cosf(angle)..1.0);
    let (sine, cosine) = libm::sincosf(rng.range(0.0..TAU));
    let (right, up) = axis.normalize_or(Vec3::Y).any_orthonormal_pair();
    let across = (1.0 - along * along).max(0.0).sqrt() * axis.length();
    axis * along + (right * cosine + up * sine) * across
}
