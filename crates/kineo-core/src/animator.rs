//! Keeps clip times and fades in the Model.

use serde::{Deserialize, Serialize};

use crate::animation::{Fade, layered};
use crate::{Animation, Clip, ClipInfo};

/// How many interrupted fades are kept. By the time that a ninth starts, the oldest has been
/// diluted eight times over.
const MOST_FADES: usize = 8;

/// Plays a mesh's clips by name, with cross-fades. Keep it in the Model, [`advance`] it in
/// `step`, and give its [`animation`] to a Draw in `view`.
///
/// The default knows no clips; make the real one in `loaded`.
///
/// [`advance`]: Animator::advance
/// [`animation`]: Animator::animation
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Animator {
    clips: Vec<(Clip, f32)>,
    current: Track,
    /// What `current` fades from, newest first.
    fading: Vec<Track>,
    /// The stretch of `current` that the last `advance` covered, before wrapping.
    covered: (f32, f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Track {
    clip: Option<Clip>,
    duration: f32,
    looping: bool,
    time: f32,
    speed: f32,
    weight: f32,
    /// The weight lost each second while it fades out.
    fade_rate: f32,
}

impl Default for Track {
    fn default() -> Self {
        Track {
            clip: None,
            duration: 0.0,
            looping: false,
            time: 0.0,
            speed: 1.0,
            weight: 1.0,
            fade_rate: 0.0,
        }
    }
}

impl Track {
    fn advance(&mut self, dt: f32) {
        let time = self.time + dt * self.speed;
        let wraps = self.looping && self.duration > 0.0;
        self.time = if wraps { time % self.duration } else { time.min(self.duration) };
    }
}

impl Animator {
    /// An Animator at the rest pose, for the clips of a `MeshInfo`.
    pub fn new(clips: &[ClipInfo]) -> Animator {
        let clips = clips.iter().map(|clip| (clip.id(), clip.duration())).collect();
        Animator { clips, ..Animator::default() }
    }

    /// Loops `clip`, fading to it over `seconds`. If it is looping already nothing changes,
    /// so this can be called at every step.
    pub fn play(&mut self, clip: impl Into<Clip>, seconds: f32) {
        let (clip, duration) = self.find(clip.into());
        if self.current.clip != Some(clip) || !self.current.looping {
            self.start(
                Track { clip: Some(clip), duration, looping: true, ..Track::default() },
                seconds,
            );
        }
    }

    /// Plays `clip` from its start and holds its last pose, fading to it over `seconds`.
    /// Each call starts it again.
    pub fn play_once(&mut self, clip: impl Into<Clip>, seconds: f32) {
        let (clip, duration) = self.find(clip.into());
        self.start(Track { clip: Some(clip), duration, ..Track::default() }, seconds);
    }

    /// Sets how fast the current clip runs, from 0 up. Each clip starts at 1.
    pub fn set_speed(&mut self, speed: f32) {
        self.current.speed = speed.max(0.0);
    }

    /// Moves the clips and fades on by `dt` seconds.
    pub fn advance(&mut self, dt: f32) {
        let dt = dt.max(0.0);
        self.covered = (self.current.time, self.current.time + dt * self.current.speed);
        if self.finished() {
            self.covered = (0.0, 0.0);
        }
        self.current.advance(dt);
        for track in &mut self.fading {
            track.advance(dt);
            track.weight -= track.fade_rate * dt;
        }
        // A track carries the older ones with it, so they end when it does.
        let alive = self.fading.iter().take_while(|track| track.weight > 0.0).count();
        self.fading.truncate(alive);
    }

    /// Whether the last `advance` passed `time` seconds of the current clip: a footstep, or the
    /// moment that a blow lands. It is true once for each pass, also where a loop wraps.
    pub fn crossed(&self, time: f32) -> bool {
        let (from, to) = self.covered;
        let Track { duration, looping, .. } = self.current;
        if !(0.0..=duration).contains(&time) {
            false
        } else if looping {
            // A loop's end is the next pass's start, and counts as soon as it is reached.
            let next = if time < from { time + duration } else { time };
            next < to || (time == duration && from < to && to >= duration)
        } else {
            from <= time && (time < to || (from < to && to >= duration))
        }
    }

    /// Seconds into the current clip.
    pub fn time(&self) -> f32 {
        self.current.time
    }

    /// The length of the current clip in seconds.
    pub fn duration(&self) -> f32 {
        self.current.duration
    }

    /// Whether a clip started by [`Animator::play_once`] has reached its end.
    pub fn finished(&self) -> bool {
        self.current.clip.is_some()
            && !self.current.looping
            && self.current.time >= self.current.duration
    }

    /// Whether `clip` is the one last started.
    pub fn is_playing(&self, clip: impl Into<Clip>) -> bool {
        self.current.clip == Some(self.find(clip.into()).0)
    }

    /// The pose to draw.
    pub fn animation(&self) -> Animation {
        let fade =
            |track: &Track| Fade { clip: track.clip, time: track.time, weight: track.weight };
        layered(self.current.clip, self.current.time, self.fading.iter().map(fade).collect())
    }

    /// The clip's own id and its duration. An unknown clip is passed on, for the host to warn of.
    fn find(&self, clip: Clip) -> (Clip, f32) {
        let known = (0..)
            .zip(&self.clips)
            .find(|(index, (id, _))| clip == *id || clip == Clip::index(*index));
        known.map_or((clip, 0.0), |(_, known)| *known)
    }

    /// The whole present mix becomes what the new track fades from, so the pose does not pop.
    fn start(&mut self, track: Track, fade: f32) {
        let old = std::mem::replace(&mut self.current, track);
        self.covered = (0.0, 0.0);
        if fade > 0.0 {
            self.fading
                .insert(0, Track { weight: 1.0, fade_rate: (1.0 / fade).min(f32::MAX), ..old });
            self.fading.truncate(MOST_FADES);
        } else {
            self.fading.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::animation::fades;

    fn animator() -> Animator {
        Animator::new(&[
            ClipInfo::new("walk", 1.0),
            ClipInfo::new("run", 0.5),
            ClipInfo::new("hit", 0.75),
        ])
    }

    /// The share of the final pose that a clip has.
    fn share(animator: &Animator, name: &str) -> f32 {
        let animation = animator.animation();
        let (mut clip, mut left, mut share) = (animation.clip(), 1.0, 0.0);
        for fade in fades(&animation) {
            share += if clip == Some(name.into()) { left * (1.0 - fade.weight) } else { 0.0 };
            (clip, left) = (fade.clip, left * fade.weight);
        }
        share + if clip == Some(name.into()) { left } else { 0.0 }
    }

    #[test]
    fn a_loop_wraps_and_playing_it_again_does_not_restart_it() {
        let mut animator = animator();
        for _ in 0..5 {
            animator.play("walk", 0.0);
            animator.play(Clip::index(0), 0.0);
            animator.advance(0.25);
        }
        assert_eq!(animator.animation(), Animation::new("walk", 0.25));
        assert!(animator.is_playing("walk") && !animator.finished());
    }

    #[test]
    fn a_clip_played_once_holds_its_end() {
        let mut animator = animator();
        animator.play_once("hit", 0.0);
        animator.set_speed(2.0);
        animator.advance(0.25);
        assert!(!animator.finished());
        animator.advance(0.25);
        assert!(animator.finished());
        assert_eq!(animator.animation().time(), 0.75);
    }

    #[test]
    fn a_fade_moves_the_weight_evenly_and_then_ends() {
        let mut animator = animator();
        animator.play("walk", 0.0);
        animator.play("run", 0.5);
        animator.advance(0.125);
        assert_eq!(
            animator.animation(),
            Animation::new("run", 0.125).with_fade("walk", 0.125, 0.75)
        );
        animator.advance(0.375);
        assert_eq!(animator.animation().fade_clip(), None);
    }

    #[test]
    fn an_interrupted_fade_does_not_pop() {
        let mut animator = animator();
        animator.play("walk", 0.0);
        animator.play("run", 1.0);
        animator.advance(0.25);
        animator.play_once("hit", 1.0);
        assert_eq!(["walk", "run", "hit"].map(|name| share(&animator, name)), [0.75, 0.25, 0.0]);
        animator.advance(0.25);
        assert_eq!(["walk", "run", "hit"].map(|name| share(&animator, name)), [0.375, 0.375, 0.25]);
    }

    #[test]
    fn each_time_is_crossed_once_a_pass() {
        for (looping, passes) in [(true, 4), (false, 1)] {
            for time in [0.0, 0.1, 0.25, 0.49, 0.5] {
                let mut animator = animator();
                if looping {
                    animator.play("run", 0.0)
                } else {
                    animator.play_once("run", 0.0)
                }
                let mut crossings = 0;
                for _ in 0..16 {
                    animator.advance(0.125);
                    crossings += i32::from(animator.crossed(time));
                }
                assert_eq!(crossings, passes, "at {time}, looping: {looping}");
            }
        }
    }

    #[test]
    fn an_animator_survives_serde() {
        let mut animator = animator();
        animator.play("walk", 0.3);
        animator.advance(0.1);
        let text = serde_json::to_string(&animator).unwrap();
        assert_eq!(serde_json::from_str::<Animator>(&text).unwrap(), animator);
    }
}
