//! A tag of an Aseprite file, and the order and times of the frames that it shows.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Aseprite;

/// A named animation of an [`Aseprite`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AsepriteTag {
    /// Its name.
    pub name: String,
    /// Its frames, from 0.
    pub frames: Range<u32>,
    /// Whether it starts at its last frame.
    pub reverse: bool,
    /// Whether it turns round at each end.
    pub ping_pong: bool,
    /// How many times it plays, if that is set. Each way of a ping-pong counts as one.
    pub repeat: Option<u32>,
}

/// A tag that runs forwards for ever.
pub fn aseprite_tag(name: String, frames: Range<u32>) -> AsepriteTag {
    AsepriteTag { name, frames, ..AsepriteTag::default() }
}

/// A tag as it is played. A step is one showing of a frame, and a cycle is the steps after which
/// they repeat.
pub(crate) struct Run<'a> {
    art: &'a Aseprite,
    first: u32,
    count: u32,
    reverse: bool,
    cycle: u64,
    /// How many steps it has, unless it loops.
    steps: Option<u64>,
}

impl<'a> Run<'a> {
    pub fn new(art: &'a Aseprite, tag: &AsepriteTag, looping: bool) -> Run<'a> {
        let end = tag.frames.end.min(art.frame_count());
        let count = end.saturating_sub(tag.frames.start).max(1);
        let (each, turns) = (u64::from(count), tag.ping_pong && count > 1);
        let passes = tag.repeat.or((!looping).then_some(if turns { 2 } else { 1 }));
        let passes = passes.map(|passes| u64::from(passes.max(1)));
        // A ping-pong shows the frame at which it turns only once.
        let steps =
            passes.map(|passes| if turns { 1 + (each - 1) * passes } else { each * passes });
        let cycle = if turns { 2 * each - 2 } else { each };
        Run { art, first: tag.frames.start, count, reverse: tag.reverse, cycle, steps }
    }

    pub fn is_looping(&self) -> bool {
        self.steps.is_none()
    }

    pub fn duration(&self) -> f32 {
        self.start_of(self.steps.unwrap_or(self.cycle))
    }

    /// The frame that it shows `time` seconds after its start.
    pub fn frame_at(&self, time: f32) -> u32 {
        self.frame(self.step_at(time))
    }

    /// The times at which it starts to show the tag's frame at `index`, within a cycle of `time`.
    pub fn starts_of(&self, index: u32, time: f32) -> impl Iterator<Item = f32> {
        let steps = match self.steps {
            Some(steps) => self.step_at(time)..steps.min(self.step_at(time) + self.cycle + 1),
            None => 0..self.cycle,
        };
        let shows = move |step: &u64| self.frame(*step) - self.first == index;
        steps.filter(shows).map(|step| self.start_of(step))
    }

    fn frame(&self, step: u64) -> u32 {
        let last = self.count - 1;
        let along = last - u64::from(last).abs_diff(step % self.cycle) as u32;
        self.first + if self.reverse { last - along } else { along }
    }

    /// The milliseconds that the first steps of a cycle take. A float holds such sums exactly.
    fn length(&self, steps: u64) -> f64 {
        (0..steps).map(|step| f64::from(self.art.frame(self.frame(step)).1)).sum()
    }

    fn start_of(&self, step: u64) -> f32 {
        let cycles = (step / self.cycle) as f64 * self.length(self.cycle);
        ((cycles + self.length(step % self.cycle)) / 1000.0) as f32
    }

    fn step_at(&self, time: f32) -> u64 {
        // Sums of steps such as 1/60 s fall a hair short of the times that they stand for.
        let (time, length) = (f64::from(time) * 1000.0 + 0.01, self.length(self.cycle).max(1.0));
        let mut left = time % length;
        let within = (0..self.cycle - 1).take_while(|step| {
            left -= f64::from(self.art.frame(self.frame(*step)).1);
            left >= 0.0
        });
        let step = ((time / length) as u64).saturating_mul(self.cycle);
        let step = step.saturating_add(within.count() as u64);
        self.steps.map_or(step, |steps| step.min(steps - 1))
    }
}
