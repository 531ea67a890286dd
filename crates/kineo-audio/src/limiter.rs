//! Turns the mix down while it would pass full scale, so that it is not clipped.
//!
//! It adds no delay, and leaves a mix that stays within full scale exactly as it is. It looks ahead
//! only within the block at hand, so a peak at a block's very start is met by a steeper fall.

use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;

/// What peaks are brought down to. The wave that a device makes of samples rises a little past
/// them.
const CEILING: f32 = 0.98;

/// The gain stays put while peaks come this near the ceiling,
const NEAR: f32 = 0.95 * CEILING;

/// and for so many seconds after. That is a cycle of 20 Hz, so no tone has the gain follow its
/// wave.
const HOLD: f64 = 0.05;

/// Then it rises by a factor of e in this many seconds: about 40 dB a second.
const RELEASE: f64 = 0.2;

/// Both channels have one gain, so that sounds stay in their places.
pub struct Limiter {
    gain: f32,
    /// The seconds until the gain may rise.
    hold: f64,
}

impl Default for Limiter {
    fn default() -> Limiter {
        Limiter { gain: 1.0, hold: 0.0 }
    }
}

impl Effect for Limiter {
    fn process(&mut self, block: &mut [Frame], dt: f64, _: &Info) {
        let level = |frame: &Frame| frame.left.abs().max(frame.right.abs());
        let peak = block.iter().map(level).fold(0.0, f32::max);
        if self.gain == 1.0 && peak <= 1.0 {
            return;
        }
        let (start, seconds) = (self.gain, dt * block.len() as f64);
        self.hold = if peak * start > NEAR { HOLD } else { self.hold - seconds };
        let released = if self.hold > 0.0 { 1.0 } else { (1.0 + seconds / RELEASE) as f32 };
        self.gain = (start * released).min(CEILING / peak).min(1.0);

        // The gentlest straight line from the old gain that keeps every sample under the ceiling.
        let slopes =
            block.iter().zip(1..).map(|(it, at)| (CEILING / level(it) - start) / at as f32);
        let slope = slopes.fold((self.gain - start) / block.len() as f32, f32::min);
        for (frame, at) in block.iter_mut().zip(1..) {
            let gain = (start + slope * at as f32).max(start.min(self.gain));
            // Rounding in a fall by many powers of ten could leave it too high.
            *frame *= gain.min(CEILING / level(frame));
        }
    }
}
