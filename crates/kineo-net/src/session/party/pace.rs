//! Keeps the members of a Party at the same step, and chooses the input delay.
//!
//! Each of two members tells the other how far it is ahead of what it has heard. Half the difference
//! is how far it is really ahead, whatever the lag. The one behind catches up, so that a slow frame
//! costs only the machine that had it.

use crate::clock::{Clock, Tick};

/// The longest input delay that is chosen, and that a game may set, in seconds.
const LONGEST_DELAY: (f32, f32) = (0.067, 0.25);

/// How this machine stands to one other member.
#[derive(Default)]
pub struct Lead {
    /// Its next step, and how far it was ahead, as last heard.
    pub heard: Option<(u64, i16)>,
    sum: f32,
    samples: f32,
}

impl Lead {
    pub fn ours(&self, head: u64) -> i16 {
        let ahead = self.heard.map_or(0, |(theirs, _)| head.wrapping_sub(theirs) as i64);
        ahead.clamp(i16::MIN.into(), i16::MAX.into()) as i16
    }

    pub fn hear(&mut self, theirs: (u64, i16), head: u64) {
        if self.heard.is_none_or(|it| it.0 <= theirs.0) {
            self.heard = Some(theirs);
            self.sum += (f32::from(self.ours(head)) - f32::from(theirs.1)) / 2.0;
            self.samples += 1.0;
        }
    }

    fn take_mean(&mut self) -> Option<f32> {
        let (sum, samples) = (std::mem::take(&mut self.sum), std::mem::take(&mut self.samples));
        (samples > 0.0).then(|| sum / samples)
    }
}

#[derive(Default)]
pub struct Pace {
    /// Steps to catch up, or if negative to wait.
    pub owed: i64,
    /// Samples before this tick still show the last adjustment.
    measures_from: Tick,
    /// The steps by which the shown Match trails this machine's Turns.
    pub hold: u64,
    has_hold: bool,
}

impl Pace {
    /// `round_trip` is the longest, in ticks.
    pub fn measure<'a>(
        &mut self,
        leads: impl Iterator<Item = &'a mut Lead>,
        round_trip: f32,
        clock: Clock,
    ) {
        if self.owed != 0 {
            self.measures_from = clock.now + round_trip as Tick + 2;
        }
        let is_due = clock.has_passed(self.measures_from, 0.4);
        if clock.now >= self.measures_from && !is_due {
            return;
        }
        let means = Vec::from_iter(leads.filter_map(Lead::take_mean));
        if is_due {
            let (behind, ahead) = means.iter().fold((0.0, 0.0), |(behind, ahead), it| {
                (f32::max(behind, -it), f32::max(ahead, *it))
            });
            let window = clock.window() as f32;
            self.measures_from = clock.now;
            self.owed = match () {
                // One that far behind cannot catch up.
                () if ahead > window / 3.0 => -((ahead.min(window) / 4.0) as i64),
                () if behind >= 1.5 => (behind.min(window) - 0.5) as i64,
                () => 0,
            };
        }
    }

    /// Whether this tick takes one more step than usual, or one fewer: 1, 0 or −1.
    pub fn change(&self, clock: Clock) -> i64 {
        let is_due = clock.now.is_multiple_of(4) || self.owed > clock.ticks(0.1) as i64;
        if is_due { self.owed.signum() } else { 0 }
    }

    /// Controls reach the session one tick after the game has given them, so the delay is one step
    /// more than the hold. Unless the game has set it, it is half of the lag one way.
    pub fn choose_delay(&mut self, asked: Option<f32>, round_trip: f32, clock: Clock) {
        let chosen = || clock.seconds(round_trip / 4.0).min(LONGEST_DELAY.0);
        let seconds = asked.map_or_else(chosen, |it| it.min(LONGEST_DELAY.1));
        let wanted = (seconds * clock.hz as f32 - 1.0).clamp(0.0, clock.window() as f32 / 2.0);
        let slack = if asked.is_some() { 0.5 } else { 0.75 };
        if !std::mem::replace(&mut self.has_hold, true) {
            self.hold = wanted.round() as u64;
        } else if clock.every(0.1) && (wanted - self.hold as f32).abs() > slack {
            self.hold = if wanted > self.hold as f32 { self.hold + 1 } else { self.hold - 1 };
        }
    }
}
