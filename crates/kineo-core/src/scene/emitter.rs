//! The Node that gives off particles.

use std::f32::consts::PI;
use std::ops::Range;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::serial::is_default;
use crate::{Color, Id, Image, Mesh, Region, SpriteSheet};

/// A source of particles: smoke, sparks, dust.
///
/// The host runs the particles, and they never touch the Model. Each keeps the look that it was
/// born with, moves in world space, and lives out its time after the Emitter is gone. By default
/// they are unlit, and face the camera. [`Emitter2d`](crate::Emitter2d) makes one for the plane.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Emitter {
    /// Tells it from other Emitters, and seeds its particles. Unique among a Scene's Emitters.
    pub id: Id,
    /// Where particles are born. Default: the origin.
    pub pos: Vec3,
    settings: Box<Settings>,
}

/// How particles are born.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each field has the Emitter's builder of its name")]
pub struct Settings {
    pub rate: f32,
    /// The counter, and the particles for each rise of it.
    pub bursts: (u32, u32),
    pub lifetime: (f32, f32),
    pub area: Vec3,
    pub velocity: Vec3,
    /// In radians.
    pub spread: f32,
    pub speed: (f32, f32),
    /// In radians a second.
    pub spin: f32,
    pub cut: bool,
    pub life: Life,
}

/// What a particle keeps from birth.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each field has the Emitter's builder of its name")]
pub struct Life {
    pub gravity: Vec3,
    pub drag: f32,
    pub size: Keys<f32>,
    pub color: Keys<Color>,
    pub image: Option<Image>,
    pub additive: bool,
    pub layers: u32,
    /// The layer among the Sprites, for a 2D Emitter.
    pub layer_2d: Option<i32>,
    /// With the first of its cells that are played, and their number.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sheet: Option<(SpriteSheet, u32, u32)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stretch: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub softness: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lit: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub body: Body,
}

impl Life {
    /// The cell of its sheet that shows at a fraction of the life.
    pub fn region(&self, fraction: f32) -> Option<Region> {
        let (sheet, first, count) = self.sheet?;
        Some(
            sheet.region(
                first.saturating_add(((fraction * count as f32) as u32).min(count.max(1) - 1)),
            ),
        )
    }
}

/// What particles are drawn as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Body {
    /// Each is a square that faces the camera.
    #[default]
    Square,
    /// See [`Emitter::with_mesh`].
    Mesh(Mesh),
    /// See [`Emitter::trail`].
    Trail,
}

/// One to four values, spread evenly from birth to death.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Keys<T> {
    values: [T; 4],
    count: u8,
}

impl<T: Copy> Keys<T> {
    fn new<const N: usize>(values: [T; N]) -> Keys<T> {
        const { assert!(N >= 1 && N <= 4, "give one to four values") };
        Keys { values: std::array::from_fn(|at| values[at.min(N - 1)]), count: N as u8 }
    }

    /// The two values around a fraction of the life, and how far it is from the first.
    #[inline]
    pub fn around(&self, fraction: f32) -> (T, T, f32) {
        let place = fraction * f32::from(self.count.clamp(1, 4) - 1);
        let first = (place as usize).min(2);
        (self.values[first], self.values[first + 1], place - first as f32)
    }
}

impl Emitter {
    /// An Emitter that gives off nothing until it has a rate or a burst.
    pub fn new(id: impl Into<Id>) -> Emitter {
        let life = Life {
            gravity: Vec3::ZERO,
            drag: 0.0,
            size: Keys::new([0.2]),
            color: Keys::new([Color::WHITE, Color::WHITE.with_alpha(0.0)]),
            image: None,
            additive: false,
            layers: 1,
            layer_2d: None,
            sheet: None,
            stretch: 0.0,
            softness: 0.0,
            lit: None,
            body: Body::Square,
        };
        let settings = Settings {
            rate: 0.0,
            bursts: (0, 0),
            lifetime: (1.0, 1.0),
            area: Vec3::ZERO,
            velocity: Vec3::Y,
            spread: PI,
            speed: (1.0, 1.0),
            spin: 0.0,
            cut: false,
            life,
        };
        Emitter { id: id.into(), pos: Vec3::ZERO, settings: Box::new(settings) }
    }

    pub(crate) fn set(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(&mut self.settings);
        self
    }

    /// Sets `pos`.
    pub fn with_pos(self, pos: Vec3) -> Self {
        Emitter { pos, ..self }
    }

    /// The particles that it gives off each second. Default: 0.
    pub fn with_rate(self, rate: f32) -> Self {
        self.set(|settings| settings.rate = rate)
    }

    /// Gives off `count` particles at once each time that `counter` rises by one. An Emitter that
    /// enters the Scene with a counter above 0 bursts once.
    pub fn with_bursts(self, counter: u32, count: u32) -> Self {
        self.set(|settings| settings.bursts = (counter, count))
    }

    /// Each particle lives for a number of seconds from this range. Default: `1.0..1.0`.
    pub fn with_lifetime(self, seconds: Range<f32>) -> Self {
        self.set(|settings| settings.lifetime = (seconds.start, seconds.end))
    }

    /// The size of the box around `pos` in which particles are born. Default: zero.
    pub fn with_area(self, size: Vec3) -> Self {
        self.set(|settings| settings.area = size)
    }

    /// The velocity at birth, in units a second, which its Group turns. Default: 1 along +y.
    pub fn with_velocity(self, velocity: Vec3) -> Self {
        self.set(|settings| settings.velocity = velocity)
    }

    /// How far each particle's direction may be from the velocity's, in radians. Default: π, which
    /// is every way.
    pub fn with_spread(self, angle: f32) -> Self {
        self.set(|settings| settings.spread = angle)
    }

    /// Each particle's velocity is multiplied by a number from this range. Default: `1.0..1.0`.
    pub fn with_speed(self, factors: Range<f32>) -> Self {
        self.set(|settings| settings.speed = (factors.start, factors.end))
    }

    /// The acceleration, in world space. Default: zero.
    pub fn with_gravity(self, gravity: Vec3) -> Self {
        self.set(|settings| settings.life.gravity = gravity)
    }

    /// Slows the particles: their velocity falls by a factor of e^`drag` each second. Default: 0.
    pub fn with_drag(self, drag: f32) -> Self {
        self.set(|settings| settings.life.drag = drag)
    }

    /// Each particle starts at any angle, and turns either way at up to this many radians a second.
    /// Default: 0, which keeps them upright.
    pub fn with_spin(self, spin: f32) -> Self {
        self.set(|settings| settings.spin = spin)
    }

    /// A particle's width, as one to four values spread evenly from birth to death.
    /// Default: `[0.2]`.
    pub fn with_size<const N: usize>(self, sizes: [f32; N]) -> Self {
        self.set(|settings| settings.life.size = Keys::new(sizes))
    }

    /// A particle's colour, as one to four values spread evenly from birth to death. It may exceed
    /// 1. Default: white, fading out.
    pub fn with_color<const N: usize>(self, colors: [Color; N]) -> Self {
        self.set(|settings| settings.life.color = Keys::new(colors))
    }

    /// What each particle shows, on a square. Default: a soft dot.
    pub fn with_image(self, image: Image) -> Self {
        self.set(|settings| (settings.life.image, settings.life.sheet) = (Some(image), None))
    }

    /// Each particle plays these cells of a sheet once, evenly from birth to death.
    pub fn with_sheet(self, sheet: SpriteSheet, cells: Range<u32>) -> Self {
        let played = (sheet, cells.start, cells.end.saturating_sub(cells.start));
        self.with_image(sheet.image()).set(|settings| settings.life.sheet = Some(played))
    }

    /// Points each particle's top along its velocity, and lengthens it by the way that it goes in
    /// this many seconds, as for sparks and rain. Default: 0, which does neither.
    pub fn with_stretch(self, seconds: f32) -> Self {
        self.set(|settings| settings.life.stretch = seconds)
    }

    /// Particles fade out over this distance in front of an opaque surface, so that no edge shows
    /// where smoke meets the ground. Default: 0.
    pub fn with_softness(self, distance: f32) -> Self {
        self.set(|settings| settings.life.softness = distance)
    }

    /// Whether the Scene's lights and shadows fall on them. Default: only on meshes.
    pub fn with_lit(self, lit: bool) -> Self {
        self.set(|settings| settings.life.lit = Some(lit))
    }

    /// Each particle is this mesh, scaled by its size and tinted by its colour. A spin tumbles it.
    pub fn with_mesh(self, mesh: Mesh) -> Self {
        self.set(|settings| settings.life.body = Body::Mesh(mesh))
    }

    /// One whose particles are joined, in the order of their births, into a band that follows it. Its
    /// width is their size. They have no velocity, and a rate of 60.
    pub fn trail(id: impl Into<Id>) -> Emitter {
        let still = Emitter::new(id).with_rate(60.0).with_velocity(Vec3::ZERO);
        still.set(|settings| settings.life.body = Body::Trail)
    }

    /// Whether particles add their light to what is behind them, as fire does. Default: false.
    pub fn with_additive(self, additive: bool) -> Self {
        self.set(|settings| settings.life.additive = additive)
    }

    /// A camera sees its particles if this shares a bit with that camera's mask. Default: 1.
    pub fn with_camera_layers(self, layers: u32) -> Self {
        self.set(|settings| settings.life.layers = layers)
    }

    /// Marks it as having jumped in this step, so that no particles are born along the way, and a
    /// counter that has jumped bursts only once.
    pub fn with_cut(self, cut: bool) -> Self {
        self.set(|settings| settings.cut = cut)
    }

    /// The particles that it gives off each second.
    pub fn rate(&self) -> f32 {
        self.settings.rate
    }

    /// Its burst counter, and the particles for each rise of that.
    pub fn bursts(&self) -> (u32, u32) {
        self.settings.bursts
    }
}

/// An Emitter with [`Id::NONE`].
impl Default for Emitter {
    fn default() -> Self {
        Emitter::new(Id::NONE)
    }
}

/// All of an Emitter but its id and place.
pub fn settings(emitter: &Emitter) -> &Settings {
    &emitter.settings
}

/// The first of an Emitter's fields that holds NaN or an infinity.
pub fn broken_field(emitter: &Emitter) -> Option<&'static str> {
    let (settings, life) = (&emitter.settings, &emitter.settings.life);
    let fields = [
        ("pos", emitter.pos.is_finite()),
        ("rate", settings.rate.is_finite()),
        ("lifetime", Vec2::from(settings.lifetime).is_finite()),
        ("area", settings.area.is_finite()),
        ("velocity", settings.velocity.is_finite()),
        ("spread", settings.spread.is_finite()),
        ("speed", Vec2::from(settings.speed).is_finite()),
        ("spin", settings.spin.is_finite()),
        ("gravity", life.gravity.is_finite()),
        ("drag", life.drag.is_finite()),
        ("stretch", life.stretch.is_finite()),
        ("softness", life.softness.is_finite()),
        ("size", life.size.values.iter().all(|size| size.is_finite())),
        ("color", life.color.values.iter().all(|color| color.is_finite())),
    ];
    crate::math::finite::first_broken(fields)
}
