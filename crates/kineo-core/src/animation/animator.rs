//! Keeps clip times and fades in the Model.

use serde::{Deserialize, Serialize};

use crate::animation::{Fade, layered, looped};
use crate::asset::manifest::is_zero;
use crate::{Animation, Clip, ClipInfo};

/// How many interrupted fades are kept. A ninth takes the place of the faintest.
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
    /// The clips whose first key is after 0, with its time.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    starts: Vec<(Clip, f32)>,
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
    /// Where a loop goes back to.
    #[serde(default, skip_serializing_if = "is_zero")]
    start: f32,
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
            start: 0.0,
        }
    }
}

impl Track {
    fn advance(&mut self, dt: f32) {
        let time = self.time + dt * self.speed;
        let Track { looping, start, duration, .. } = *self;
        self.time = if looping { looped(time, start, duration) } else { time.min(duration) };
    }
}

impl Animator {
    /// An Animator at the rest pose, for the clips of a `MeshInfo`.
    pub fn new(clips: &[ClipInfo]) -> Animator {
        let late = clips.iter().filter(|clip| clip.start() > 0.0);
        let starts = late.map(|clip| (clip.id(), clip.start())).collect();
        let clips = clips.iter().map(|clip| (clip.id(), clip.duration())).collect();
        Animator { clips, starts, ..Animator::default() }
    }

    /// Loops `clip` from its first key to its last, fading to it over `seconds`. If it is looping
    /// already nothing changes, so this can be called at every step.
    pub fn play(&mut self, clip: impl Into<Clip>, seconds: f32) {
        let (clip, duration) = self.find(clip.into());
        if self.current.clip != Some(clip) || !self.current.looping {
            let start = self.starts.iter().find(|(id, _)| *id == clip).map_or(0.0, |it| it.1);
            let track = Track { clip: Some(clip), duration, start, ..Track::default() };
            self.start(Track { looping: true, time: start, ..track }, seconds);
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
    /// moment that a blow lands. It is true once for each pass, also where a loop wraps. In a
    /// loop, a time before the first key is passed with that key.
    pub fn crossed(&self, time: f32) -> bool {
        let (from, to) = self.covered;
        let Track { start, duration, looping, time: now, .. } = self.current;
        if !(0.0..=duration).contains(&time) {
            false
        } else if looping {
            let time = time.max(start);
            if to < duration {
                return (from..to).contains(&time);
            }
            // A loop's end is the next pass's start, and counts as soon as it is reached.
            from < to && (time >= from || time < now || to - from >= duration - start)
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

    /// Gives the current clip another length, and keeps its time as far as that fits.
    pub(crate) fn retime(&mut self, duration: f32, looping: bool) {
        self.current = Track { duration, looping, ..self.current };
        self.current.advance(0.0);
    }

    /// Seconds into the current clip before the last `advance`.
    pub(crate) fn time_before(&self) -> f32 {
        self.covered.0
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
            if self.fading.len() > MOST_FADES {
                self.drop_faintest();
            }
        } else {
            self.fading.clear();
        }
    }

    /// Gives the least share of the pose to the next newer track. The others keep theirs.
    fn drop_faintest(&mut self) {
        let (mut left, mut faintest) = (1.0, (f32::INFINITY, 0));
        for (at, track) in self.fading.iter().enumerate() {
            left *= track.weight;
            let share = left * (1.0 - self.fading.get(at + 1).map_or(0.0, |older| older.weight));
            if share < faintest.0 {
                faintest = (share, at);
            }
        }
        let dropped = self.fading.remove(faintest.1);
        if let Some(older) = self.fading.get_mut(faintest.1) {
            // It ends when the first of the two would have.
            let rate = (older.fade_rate * dropped.weight).max(dropped.fade_rate * older.weight);
            (older.weight, older.fade_rate) = (older.weight * dropped.weight, rate);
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
    fn a_clip_fades_out_smoothly_behind_any_number_of_interruptions() {
        let mut animator = animator();
        animator.play("hit", 0.0);
        for step in 0..130 {
            let before = share(&animator, "hit");
            animator.play(["walk", "run"][step % 2], 1.0);
            // The least of nine shares is at most a ninth.
            assert!((share(&animator, "hit") - before).abs() < 1.0 / 9.0, "{step}: from {before}");
            assert!(fades(&animator.animation()).len() <= 8);
            animator.advance(1.0 / 120.0);
        }
        assert_eq!(share(&animator, "hit"), 0.0);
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

    fn late(start: f32, end: f32) -> Animator {
        Animator::new(&[crate::asset::manifest::clip_info(
            "spin".into(),
            "spin".into(),
            start,
            end,
        )])
    }

    #[test]
    fn a_loop_runs_from_its_first_key_to_its_last_and_so_does_one_that_fades_out() {
        let mut animator = late(2.0, 3.0);
        animator.play("spin", 0.0);
        let mut advanced = |dt| {
            animator.advance(dt);
            animator.time()
        };
        assert_eq!([0.0, 0.75, 0.5, 0.75, 7.5].map(&mut advanced), [2.0, 2.75, 2.25, 2.0, 2.5]);
        animator.play_once("spin", 4.0);
        animator.advance(0.75);
        assert_eq!((animator.time(), animator.animation().fade_time()), (0.75, 2.25));
    }

    #[test]
    fn a_late_loop_crosses_each_time_once_a_pass() {
        for (first, last) in [(1, 25), (1, 49), (7, 19), (48, 60)] {
            let (start, end) = (first as f32 / 24.0, last as f32 / 24.0);
            for time in [0.0, start * 0.5, start, start + 0.25, end] {
                let mut animator = late(start, end);
                animator.play("spin", 0.0);
                // Forty passes, and two steps more.
                let crossings = (0..(last - first) * 5 * 40 + 2).filter(|_| {
                    animator.advance(1.0 / 120.0);
                    animator.crossed(time)
                });
                assert_eq!(crossings.count(), 40 + usize::from(time <= start), "{first}, {time}");
            }
        }
    }

    #[test]
    fn an_animator_survives_serde() {
        let mut late = late(0.5, 1.0);
        late.play("spin", 0.0);
        let text = serde_json::to_string(&late).unwrap();
        assert_eq!(serde_json::from_str::<Animator>(&text).unwrap(), late);

        let mut animator = animator();
        animator.play("walk", 0.3);
        animator.advance(0.1);
        let text = serde_json::to_string(&animator).unwrap();
        assert_eq!(serde_json::from_str::<Animator>(&text).unwrap(), animator);
    }
}
