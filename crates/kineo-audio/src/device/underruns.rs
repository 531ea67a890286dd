//! The size of the device's buffer, and what is done when it keeps running dry.

use std::time::Duration;

use cpal::{BufferSize, SupportedBufferSize};

/// The periods that are tried in turn, in samples at 48 kHz: 11, 21 and 43 ms. The buffer holds
/// two.
const PERIODS: [u32; 3] = [512, 1024, 2048];

/// This many underruns are heard as crackling, if they come within [`WINDOW`]. A single one comes
/// of any hitch in the system.
const TOO_MANY: u32 = 3;
const WINDOW: Duration = Duration::from_secs(10);

#[derive(Debug, PartialEq)]
pub enum Remedy {
    /// Open the device again, with a larger buffer.
    Reopen,
    Warn,
}

pub struct Underruns {
    /// What is left of [`PERIODS`]. With none, the system chooses.
    periods: &'static [u32],
    /// When the first of the recent ones came, and how many there have been.
    recent: (Duration, u32),
}

impl Underruns {
    /// ALSA's default is whatever falls out of a device's limits, and may be a few milliseconds or
    /// many seconds. The other systems choose well.
    pub fn new(is_alsa: bool) -> Underruns {
        Underruns { periods: if is_alsa { &PERIODS } else { &[] }, recent: (Duration::ZERO, 0) }
    }

    pub fn buffer_size(&self, rate: u32, supported: SupportedBufferSize) -> BufferSize {
        let Some(period) = self.periods.first() else { return BufferSize::Default };
        let period = period * rate.div_ceil(48_000);
        BufferSize::Fixed(match supported {
            SupportedBufferSize::Range { min, max } => period.min(max).max(min),
            SupportedBufferSize::Unknown => period,
        })
    }

    /// Counts the underruns since the last call.
    pub fn note(&mut self, count: u32, now: Duration) -> Option<Remedy> {
        let (since, before) = self.recent;
        let goes_on = before > 0 && now - since <= WINDOW;
        self.recent = if goes_on { (since, before + count) } else { (now, count) };
        if self.recent.1 < TOO_MANY {
            return None;
        }
        self.recent.1 = 0;
        if self.periods.len() <= 1 {
            return Some(Remedy::Warn);
        }
        self.periods = &self.periods[1..];
        Some(Remedy::Reopen)
    }
}

#[cfg(test)]
mod tests {
    use BufferSize::Fixed;

    use super::*;

    const ANY: SupportedBufferSize = SupportedBufferSize::Range { min: 1, max: 1 << 20 };

    #[test]
    fn alsa_gets_a_period_of_about_a_hundredth_of_a_second_and_other_systems_choose() {
        let alsa = Underruns::new(true);
        let sizes = [44_100, 48_000, 192_000].map(|rate| alsa.buffer_size(rate, ANY));
        assert_eq!(sizes, [Fixed(512), Fixed(512), Fixed(2048)]);
        let only = SupportedBufferSize::Range { min: 940, max: 941 };
        assert_eq!(alsa.buffer_size(44_100, only), Fixed(940));
        assert_eq!(Underruns::new(false).buffer_size(48_000, ANY), BufferSize::Default);
    }

    #[test]
    fn crackling_doubles_the_buffer_twice_and_is_then_warned_of() {
        let mut alsa = Underruns::new(true);
        assert!((0..20).all(|at| alsa.note(1, Duration::from_secs(at * 6)).is_none()));
        let after = [200, 201, 202].map(|at| {
            (alsa.note(3, Duration::from_secs(at)).unwrap(), alsa.buffer_size(48_000, ANY))
        });
        use Remedy::*;
        assert_eq!(after, [(Reopen, Fixed(1024)), (Reopen, Fixed(2048)), (Warn, Fixed(2048))]);
        let mut other = Underruns::new(false);
        let remedies = [1, 2, 3].map(|at| other.note(1, Duration::from_secs(at)));
        assert_eq!(remedies, [None, None, Some(Warn)]);
    }
}
