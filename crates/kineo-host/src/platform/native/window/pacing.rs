//! When the next frame runs. The display paces a window that shows; for one that does not, the
//! game goes on by a timer, and the loop neither spins nor stalls.

use std::time::{Duration, Instant};

/// How often the game is stepped while the window shows nothing.
const IDLE: Duration = Duration::from_millis(10);

/// A redraw that has not come by now is being held back. Wayland tells of a hidden window in no
/// other way.
const OVERDUE: Duration = Duration::from_millis(100);

#[derive(Debug, PartialEq)]
pub enum Next {
    /// Nothing before this time, unless an event comes.
    Wait(Instant),
    Steps,
    StepsAndPicture,
}

pub struct Pacing {
    last_tick: Instant,
    /// When the last picture was shown; `None` if the surface would not take it.
    shown: Option<Instant>,
}

impl Pacing {
    pub fn new(now: Instant) -> Pacing {
        Pacing { last_tick: now, shown: Some(now) }
    }

    /// Starts a frame, and gives the time since the last one started.
    pub fn tick(&mut self, now: Instant) -> Duration {
        now - std::mem::replace(&mut self.last_tick, now)
    }

    pub fn note_picture(&mut self, now: Instant, is_shown: bool) {
        self.shown = is_shown.then_some(now);
    }

    /// Whether to ask the display for the next frame.
    pub fn wants_redraw(&self, is_in_sight: bool) -> bool {
        is_in_sight && self.shown.is_some()
    }

    /// What to do for want of that.
    pub fn next(&self, now: Instant, is_in_sight: bool) -> Next {
        let idle = self.last_tick + IDLE;
        let due = self.shown.filter(|_| is_in_sight).map_or(idle, |at| idle.max(at + OVERDUE));
        if now < due {
            Next::Wait(due)
        } else if is_in_sight && self.shown.is_none() {
            Next::StepsAndPicture
        } else {
            // A picture could wait for the display without end.
            Next::Steps
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_frame_is_followed_by_a_redraw_and_one_that_is_held_back_by_steps_alone() {
        let start = Instant::now();
        let (at, mut pacing) = (|millis| start + Duration::from_millis(millis), Pacing::new(start));
        pacing.note_picture(at(500), true);
        assert!(pacing.wants_redraw(true));
        assert_eq!(pacing.next(at(501), true), Next::Wait(at(600)));
        assert_eq!(pacing.next(at(600), true), Next::Steps);
        assert_eq!(pacing.tick(at(600)), Duration::from_millis(600));
        assert_eq!(pacing.next(at(601), true), Next::Wait(at(610)));
    }

    #[test]
    fn a_window_out_of_sight_is_stepped_by_the_timer_and_a_refused_picture_is_tried_by_it() {
        let start = Instant::now();
        let mut pacing = Pacing::new(start);
        assert!(!pacing.wants_redraw(false));
        assert_eq!(pacing.next(start, false), Next::Wait(start + IDLE));
        assert_eq!(pacing.next(start + IDLE, false), Next::Steps);
        pacing.note_picture(start, false);
        assert!(!pacing.wants_redraw(true));
        assert_eq!(pacing.next(start, true), Next::Wait(start + IDLE));
        assert_eq!(pacing.next(start + IDLE, true), Next::StepsAndPicture);
    }
}
