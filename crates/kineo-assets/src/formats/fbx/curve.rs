//! One number's keys, and its values between them.

use std::borrow::Cow;

use super::record::Record;

/// FBX counts time in these.
pub const TICKS_A_SECOND: f64 = 46_186_158_000.0;

/// A key's flags.
const CONSTANT: i64 = 0x2;
const CUBIC: i64 = 0x8;
/// With `CONSTANT`, the next key's value holds. With `CUBIC`, the slopes are not in the file.
const AUTOMATIC: i64 = 0x100;
const TENSION: i64 = 0x200;
const CLAMPED: i64 = 0x4000;
const WEIGHTED: [i64; 2] = [0x100_0000, 0x200_0000];

pub struct Curve<'a> {
    /// At least one, and a value for each.
    ticks: &'a [i64],
    values: Cow<'a, [f64]>,
    /// Keys share their settings in runs. These are the first key after each, and the settings.
    runs: Vec<(i64, Settings)>,
}

/// Of the stretch from a key to the next. Each pair is for its two ends.
#[derive(Clone, Copy, Default)]
struct Settings {
    flags: i64,
    slopes: [f64; 2],
    /// How far along it the handles reach.
    weights: [f64; 2],
}

impl<'a> Curve<'a> {
    /// `None` if it has no keys.
    pub fn new(record: &'a Record) -> Option<Curve<'a>> {
        let (ticks, values) = (record.wholes("KeyTime"), record.reals("KeyValueFloat"));
        let ticks = &ticks[..ticks.len().min(values.len())];
        // The text form writes the bits of these floats.
        let data: Vec<u32> = match record.wholes("KeyAttrDataFloat") {
            [] => {
                record.reals("KeyAttrDataFloat").iter().map(|it| (*it as f32).to_bits()).collect()
            }
            bits => bits.iter().map(|bits| *bits as u32).collect(),
        };
        let settings = record.wholes("KeyAttrFlags").iter().zip(data.as_chunks().0).map(
            |(&flags, &[out, next, weights, _])| {
                let weight = |end: usize| f64::from((weights >> (16 * end)) as u16) / 9999.0;
                let weights = [0, 1].map(|end| {
                    if flags & WEIGHTED[end] == 0 { 1.0 / 3.0 } else { weight(end).min(1.0) }
                });
                Settings {
                    flags,
                    slopes: [out, next].map(|bits| f32::from_bits(bits).into()),
                    weights,
                }
            },
        );
        let ends = record.wholes("KeyAttrRefCount").iter().scan(0_i64, |end, count| {
            *end = end.saturating_add(*count.max(&0));
            Some(*end)
        });
        (!ticks.is_empty()).then(|| Curve { ticks, runs: ends.zip(settings).collect(), values })
    }

    fn time(&self, key: usize) -> f64 {
        self.ticks[key] as f64 / TICKS_A_SECOND
    }

    /// The times of its first and last keys.
    pub fn span(&self) -> (f64, f64) {
        (self.time(0), self.time(self.ticks.len() - 1))
    }

    pub fn len(&self) -> usize {
        self.ticks.len()
    }

    pub fn key_times(&self) -> impl Iterator<Item = f64> {
        (0..self.len()).map(|key| self.time(key))
    }

    fn settings(&self, key: usize) -> Settings {
        let run = self.runs.partition_point(|(end, _)| *end <= key as i64);
        self.runs.get(run).map_or(Settings::default(), |(_, settings)| *settings)
    }

    /// The slope through a key's neighbours. A clamped one is level at a peak, and never overshoots.
    fn automatic_slope(&self, key: usize, flags: i64) -> f64 {
        let (before, after) = (key.saturating_sub(1), (key + 1).min(self.len() - 1));
        let between = |from: usize, to: usize| {
            Some((self.values[to] - self.values[from]) / (self.time(to) - self.time(from)))
                .filter(|it| it.is_finite())
        };
        let [slope, left, right] = [(before, after), (before, key), (key, after)]
            .map(|it| between(it.0, it.1).unwrap_or(0.0));
        match flags & CLAMPED {
            0 => slope,
            _ if left * right <= 0.0 => 0.0,
            _ => slope.abs().min(3.0 * left.abs().min(right.abs())).copysign(slope),
        }
    }

    /// Before its first key and after its last, those hold.
    pub fn at(&self, time: f64) -> f64 {
        // A time that is meant as a key's may be a rounding error short of it.
        let to = self.ticks.partition_point(|&key| key as f64 <= (time + 1e-7) * TICKS_A_SECOND);
        let from = to.saturating_sub(1);
        if to == 0 || to == self.len() || self.ticks[from] >= self.ticks[to] {
            return self.values[from];
        }
        let (seconds, [first, last]) =
            (self.time(to) - self.time(from), [from, to].map(|key| self.values[key]));
        let (t, own) = (((time - self.time(from)) / seconds).clamp(0.0, 1.0), self.settings(from));
        if own.flags & CONSTANT != 0 {
            return if own.flags & AUTOMATIC != 0 && t > 1e-6 { last } else { first };
        } else if own.flags & CUBIC == 0 {
            return first + (last - first) * t;
        }
        let slope = |key: usize, given: f64| match self.settings(key).flags {
            flags if flags & CUBIC != 0 && flags & (AUTOMATIC | TENSION) != 0 => {
                self.automatic_slope(key, flags)
            }
            _ => given,
        };
        let bezier = |[a, b, c, d]: [f64; 4], u: f64| {
            let v = 1.0 - u;
            a * v * v * v + 3.0 * u * v * (b * v + c * u) + d * u * u * u
        };
        let [out, into] = own.weights;
        let bisect = |u: f64, step: i32| {
            u + (t - bezier([0.0, out, 1.0 - into, 1.0], u)).signum() / f64::from(1 << step)
        };
        let u = if own.weights == [1.0 / 3.0; 2] { t } else { (2..24).fold(0.5, bisect) };
        let handles =
            (slope(from, own.slopes[0]) * out * seconds, slope(to, own.slopes[1]) * into * seconds);
        bezier([first, first + handles.0, last - handles.1, last], u)
    }
}
