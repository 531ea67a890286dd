//! Easing curves: Robert Penner's, with the usual constants.

use std::f32::consts::{FRAC_PI_2, TAU};

use serde::{Deserialize, Serialize};

/// Makes `Back` overshoot by a tenth.
const BACK: f32 = 1.70158;

/// How a change speeds up and slows down: a curve from (0, 0) to (1, 1).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ease {
    /// At one speed.
    #[default]
    Linear,
    /// Speeds up and slows down, as 3t² − 2t³.
    SmoothStep,
    /// Speeds up, along a quarter of a sine wave.
    SineIn,
    /// `SineIn` in reverse, which slows down.
    SineOut,
    /// `SineIn` and then `SineOut`.
    SineInOut,
    /// Speeds up, as t².
    QuadIn,
    /// `QuadIn` in reverse, which slows down.
    QuadOut,
    /// `QuadIn` and then `QuadOut`.
    QuadInOut,
    /// Speeds up, as t³.
    CubicIn,
    /// `CubicIn` in reverse, which slows down.
    CubicOut,
    /// `CubicIn` and then `CubicOut`.
    CubicInOut,
    /// Speeds up, as t⁴.
    QuartIn,
    /// `QuartIn` in reverse, which slows down.
    QuartOut,
    /// `QuartIn` and then `QuartOut`.
    QuartInOut,
    /// Speeds up, as t⁵.
    QuintIn,
    /// `QuintIn` in reverse, which slows down.
    QuintOut,
    /// `QuintIn` and then `QuintOut`.
    QuintInOut,
    /// Speeds up, doubling ten times.
    ExpoIn,
    /// `ExpoIn` in reverse, which slows down.
    ExpoOut,
    /// `ExpoIn` and then `ExpoOut`.
    ExpoInOut,
    /// Speeds up, along a quarter of a circle.
    CircIn,
    /// `CircIn` in reverse, which slows down.
    CircOut,
    /// `CircIn` and then `CircOut`.
    CircInOut,
    /// Speeds up, after drawing back by a tenth.
    BackIn,
    /// `BackIn` in reverse, which slows down.
    BackOut,
    /// `BackIn` and then `BackOut`.
    BackInOut,
    /// Speeds up, after swings that grow.
    ElasticIn,
    /// `ElasticIn` in reverse, which slows down.
    ElasticOut,
    /// `ElasticIn` and then `ElasticOut`.
    ElasticInOut,
    /// Speeds up, after three bounces that grow.
    BounceIn,
    /// `BounceIn` in reverse, which slows down.
    BounceOut,
    /// `BounceIn` and then `BounceOut`.
    BounceInOut,
}

impl Ease {
    /// How far along the change is after the share `t` of its time. It is exactly 0 up to 0, and
    /// exactly 1 from 1 on. In between, `Back` and `Elastic` leave that range.
    pub fn apply(self, t: f32) -> f32 {
        if t <= 0.0 || t >= 1.0 {
            return t.clamp(0.0, 1.0);
        }
        let out = |curve: fn(f32) -> f32| 1.0 - curve(1.0 - t);
        let in_out = |curve: fn(f32) -> f32| match t < 0.5 {
            true => curve(2.0 * t) / 2.0,
            false => 1.0 - curve(2.0 - 2.0 * t) / 2.0,
        };
        match self {
            Ease::Linear => t,
            Ease::SmoothStep => t * t * (3.0 - 2.0 * t),
            Ease::SineIn => sine(t),
            Ease::SineOut => out(sine),
            Ease::SineInOut => in_out(sine),
            Ease::QuadIn => power::<2>(t),
            Ease::QuadOut => out(power::<2>),
            Ease::QuadInOut => in_out(power::<2>),
            Ease::CubicIn => power::<3>(t),
            Ease::CubicOut => out(power::<3>),
            Ease::CubicInOut => in_out(power::<3>),
            Ease::QuartIn => power::<4>(t),
            Ease::QuartOut => out(power::<4>),
            Ease::QuartInOut => in_out(power::<4>),
            Ease::QuintIn => power::<5>(t),
            Ease::QuintOut => out(power::<5>),
            Ease::QuintInOut => in_out(power::<5>),
            Ease::ExpoIn => expo(t),
            Ease::ExpoOut => out(expo),
            Ease::ExpoInOut => in_out(expo),
            Ease::CircIn => circ(t),
            Ease::CircOut => out(circ),
            Ease::CircInOut => in_out(circ),
            Ease::BackIn => back(t, BACK),
            Ease::BackOut => out(|t| back(t, BACK)),
            Ease::BackInOut => in_out(|t| back(t, BACK * 1.525)),
            Ease::ElasticIn => elastic(t, 0.3),
            Ease::ElasticOut => out(|t| elastic(t, 0.3)),
            Ease::ElasticInOut => in_out(|t| elastic(t, 0.45)),
            Ease::BounceIn => bounce(t),
            Ease::BounceOut => out(bounce),
            Ease::BounceInOut => in_out(bounce),
        }
    }
}

fn sine(t: f32) -> f32 {
    1.0 - libm::cosf(t * FRAC_PI_2)
}

fn power<const N: usize>(t: f32) -> f32 {
    [t; N].into_iter().product()
}

fn expo(t: f32) -> f32 {
    libm::exp2f(10.0 * t - 10.0)
}

fn circ(t: f32) -> f32 {
    1.0 - (1.0 - t * t).sqrt()
}

fn back(t: f32, overshoot: f32) -> f32 {
    t * t * ((overshoot + 1.0) * t - overshoot)
}

fn elastic(t: f32, period: f32) -> f32 {
    expo(t) * libm::cosf((1.0 - t) * TAU / period)
}

/// Seen from its end it is a fall, and three bounces that each last half as long as the one before.
fn bounce(t: f32) -> f32 {
    let time = (1.0 - t) * 2.75;
    let arcs = [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125)];
    let height = |(top, half): (f32, f32)| half * half - (time - top) * (time - top);
    arcs.into_iter().map(height).fold(0.0, f32::max)
}
