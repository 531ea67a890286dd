//! Follows the fingers that a touch screen or a script reports, and numbers them.

use glam::Vec2;
use kineo_core::input::touch::unchanged;
use kineo_core::{Input, Touch};

/// More than any screen tells apart.
pub const MOST_FINGERS: usize = 32;

/// One thing that a finger does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TouchEvent {
    /// It lands there, or moves there if it is down.
    Down(Vec2),
    /// It moves there if it is down.
    Move(Vec2),
    Up,
    Cancel,
}

/// The fingers of the step that is being put together, each with the number that its device gave it.
#[derive(Clone, Default)]
pub struct Fingers(Vec<(u64, Touch)>);

impl Fingers {
    /// Whether this step has room for the event. A step in which a finger has lifted takes no new
    /// one, so that two quick taps are two clicks.
    pub fn fits(&self, finger: u64, event: TouchEvent) -> bool {
        !matches!(event, TouchEvent::Down(_))
            || self.0.iter().any(|(it, touch)| *it == finger && touch.held())
            || self.0.iter().all(|(_, touch)| touch.held())
    }

    pub fn apply(&mut self, finger: u64, event: TouchEvent) {
        let known = self.0.iter_mut().find(|(it, touch)| *it == finger && touch.held());
        match (known.map(|(_, touch)| touch), event) {
            (Some(touch), TouchEvent::Down(pos) | TouchEvent::Move(pos)) => {
                *touch = touch.with_pos(pos);
            }
            (Some(touch), TouchEvent::Up) => *touch = touch.with_released(true),
            (Some(touch), TouchEvent::Cancel) => *touch = touch.with_cancelled(true),
            (None, TouchEvent::Down(pos)) => {
                let is_free = |id: &u32| self.0.iter().all(|(_, touch)| touch.id() != *id);
                let id = (0..MOST_FINGERS as u32).find(is_free);
                self.0.extend(id.map(|id| (finger, Touch::new(id, pos).with_pressed(true))));
            }
            (None, _) => {}
        }
    }

    pub fn cancel_all(&mut self) {
        for (_, touch) in self.0.iter_mut().filter(|(_, touch)| touch.held()) {
            *touch = touch.with_cancelled(true);
        }
    }

    /// Adds them to a step's Input, and starts on the next step.
    pub fn take(&mut self, input: Input) -> Input {
        let input = self.0.iter().fold(input, |input, (_, touch)| input.with_touch(*touch));
        self.0.retain_mut(|(_, touch)| unchanged(*touch).map(|next| *touch = next).is_some());
        input
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use kineo_core::{Key, Rng};

    use super::TouchEvent::{Down, Move, Up};
    use super::*;
    use crate::input::events::{Event, Events};

    fn after(events: &mut Events, news: &[(u64, TouchEvent)]) -> Vec<Touch> {
        news.iter().for_each(|&(finger, event)| events.push(Event::Touch(finger, event)));
        events.take(1).touches().to_vec()
    }

    #[test]
    fn a_finger_lands_moves_and_lifts_and_the_next_takes_its_number() {
        let (events, [a, b]) = (&mut Events::new(Vec2::ONE), [vec2(1.0, 2.0), vec2(4.0, 6.0)]);
        let [first, second] = [Touch::new(0, a), Touch::new(1, b)];
        let landed = [first, second].map(|touch| touch.with_pressed(true));
        assert_eq!(after(events, &[(70, Down(a)), (9, Down(b)), (5, Move(a))]), landed);
        let lifted = after(events, &[(70, Move(b)), (70, Up)]);
        assert_eq!(lifted, [first.with_pos(b).with_released(true), second]);
        assert_eq!((lifted[0].start(), lifted[0].motion()), (a, vec2(3.0, 4.0)));
        assert_eq!(after(events, &[(71, Down(a))]), [second, landed[0]]);
    }

    #[test]
    fn every_landing_and_lifting_reaches_exactly_one_step() {
        let (mut rng, mut events) = (Rng::new(4), Events::new(Vec2::ONE));
        let (mut down, mut sent, mut heard) = ([false; 3], [0; 2], [0; 2]);
        for frame in 0..2000 {
            for _ in 0..if frame < 500 { rng.below(5) } else { 0 } {
                let finger = rng.below(3);
                sent[usize::from(down[finger])] += 1;
                events.push(Event::Touch(
                    finger as u64,
                    if down[finger] { Up } else { Down(Vec2::X) },
                ));
                down[finger] ^= true;
            }
            for touch in events.take(1).touches() {
                heard[0] += i32::from(touch.pressed());
                heard[1] += i32::from(touch.released());
            }
        }
        assert_eq!(heard, sent);
    }

    #[test]
    fn losing_focus_cancels_fingers_and_a_key_ends_the_use_of_touch() {
        let events = &mut Events::new(Vec2::ONE);
        after(events, &[(1, Down(Vec2::X))]);
        events.push(Event::Focus(false));
        let input = events.take(1);
        assert!(input.touches()[0].cancelled() && input.uses_touch());
        events.push(Event::Down(Key::A.into()));
        let input = events.take(1);
        assert!(input.touches().is_empty() && !input.uses_touch());
    }
}
