//! Brings decoded samples to two channels, and to the file's one sample rate.

use std::f32::consts::FRAC_1_SQRT_2;

use symphonia::core::audio::{Channels, Position};

/// Float files may go past full scale, but not so far that sums of them overflow.
const LOUDEST: f32 = 16.0;

/// Each channel's share in the left and in the right.
pub struct Downmix(Vec<[f32; 2]>);

impl Downmix {
    /// Surround sound gets the gains of ITU-R BS.775: the front pair stays as it is, the other
    /// channels are 3 dB down, and the low-frequency one is left out.
    pub fn of(channels: &Channels) -> Downmix {
        use Position as At;
        let fronts = [At::FRONT_LEFT, At::FRONT_RIGHT];
        let left = At::REAR_LEFT | At::SIDE_LEFT | At::FRONT_LEFT_CENTER;
        let right = At::REAR_RIGHT | At::SIDE_RIGHT | At::FRONT_RIGHT_CENTER;
        let left = left | At::TOP_FRONT_LEFT | At::TOP_REAR_LEFT;
        let right = right | At::TOP_FRONT_RIGHT | At::TOP_REAR_RIGHT;
        let shares = |at: Position| match at {
            _ if fronts.contains(&at) => fronts.map(|front| f32::from(at == front)),
            _ if at == At::LFE1 => [0.0; 2],
            _ if left.contains(at) => [FRAC_1_SQRT_2, 0.0],
            _ if right.contains(at) => [0.0, FRAC_1_SQRT_2],
            _ if at == At::REAR_CENTER => [0.5; 2],
            _ => [FRAC_1_SQRT_2; 2],
        };
        Downmix(match channels {
            Channels::Positioned(all) if channels.count() > 2 => all.iter().map(shares).collect(),
            _ if channels.count() == 2 => vec![[1.0, 0.0], [0.0, 1.0]],
            _ => vec![[1.0; 2]],
        })
    }

    pub fn apply(&self, interleaved: &[f32], stereo: &mut Vec<[f32; 2]>) {
        let tame = |value: f32| if value.is_nan() { 0.0 } else { value.clamp(-LOUDEST, LOUDEST) };
        let (count, samples) = (self.0.len(), interleaved.chunks_exact(self.0.len()));
        if count <= 2 {
            return stereo.extend(samples.map(|values| [values[0], values[count - 1]].map(tame)));
        }
        stereo.extend(samples.map(|values| {
            let channels = || values.iter().zip(&self.0);
            [0, 1].map(|side| channels().map(|(value, shares)| tame(*value) * shares[side]).sum())
        }));
    }
}

/// How many samples at the rate `to` last as long as `length` at the rate `from`.
pub fn length_at(length: u64, from: u32, to: u32) -> u64 {
    (u128::from(length) * u128::from(to)).div_ceil(from.into()) as u64
}

/// Raises the rate of a part that was joined to one with a higher rate, by a Catmull-Rom spline.
pub struct Resampler {
    from: u32,
    to: u32,
    /// How many samples have gone in.
    taken: u64,
    /// The last four of them. What comes out lies between the middle two.
    window: [[f32; 2]; 4],
}

impl Resampler {
    pub fn new(from: u32, to: u32) -> Resampler {
        Resampler { from, to, taken: 0, window: [[0.0; 2]; 4] }
    }

    /// How many samples come out for the next `count`.
    pub fn yield_of(&self, count: u64) -> u64 {
        length_at(self.taken + count, self.from, self.to)
            - length_at(self.taken, self.from, self.to)
    }

    pub fn skip(&mut self, count: u64) {
        self.taken += count;
    }

    pub fn apply(&mut self, samples: &[[f32; 2]], out: &mut Vec<[f32; 2]>) {
        if self.from == self.to {
            return out.extend_from_slice(samples);
        }
        let (from, to) = (u64::from(self.from), u64::from(self.to));
        // Where the next sample to come out lies past the window's second, in parts of `to`.
        let mut phase = (from - self.taken % from * to % from) % from;
        for sample in samples {
            self.window = [self.window[1], self.window[2], self.window[3], *sample];
            while phase < to {
                let t = phase as f32 / to as f32;
                out.push([0, 1].map(|side| {
                    let [a, b, c, d] = self.window.map(|sample| sample[side]);
                    let curve = 2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a);
                    b + 0.5 * t * (c - a + t * curve)
                }));
                phase += from;
            }
            phase -= to;
        }
        self.taken += samples.len() as u64;
    }
}
