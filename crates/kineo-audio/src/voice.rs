//! One sound as it plays, on the mixer's thread, and the handle that steers it from the game's.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use kineo_assets::SoundFile;
use kira::command::{CommandReader, CommandWriter, command_writer_and_reader};
use kira::info::Info;
use kira::sound::{Sound, SoundData};
use kira::{Frame, interpolate_frame};

use crate::panning::VoiceParams;
use crate::source::{Next, Pace, Source};

/// The seconds that a change takes: too long to click, and longer than a frame at 60 Hz, so that
/// the changes of one frame after another join up.
const RAMP: f64 = 0.02;

/// The longest minimum duration, in seconds. Later on, the game's clock and the device's drift
/// apart.
const LONGEST_MIN_DURATION: f64 = 0.5;

/// The seconds that a voice may fall short of its minimum duration, as a step is not a whole number
/// of samples.
const SLACK: f64 = 0.001;

/// What a voice is told. The mixer sees only the latest, so each is complete.
#[derive(Clone, Copy)]
struct VoiceCommand {
    params: VoiceParams,
    stops: bool,
    /// The seconds that it plays before it obeys `stops`.
    min_duration: f64,
}

/// Steers a voice. Dropping it fades the voice out.
pub struct VoiceHandle {
    commands: CommandWriter<VoiceCommand>,
    last: VoiceCommand,
    ended: Arc<AtomicBool>,
}

impl VoiceHandle {
    pub fn set(&mut self, params: VoiceParams) {
        self.last.params = params;
        self.commands.write(self.last);
    }

    /// Has the voice play for `seconds` in all before it fades out. A frame's steps run in a burst,
    /// so a Speaker can come and go before the device has asked for any of its samples.
    pub fn play_at_least(&mut self, seconds: f64) {
        self.last.min_duration = seconds.min(LONGEST_MIN_DURATION);
    }

    pub fn has_ended(&self) -> bool {
        self.ended.load(Ordering::Relaxed)
    }
}

impl Drop for VoiceHandle {
    fn drop(&mut self) {
        self.commands.write(VoiceCommand { stops: true, ..self.last });
    }
}

/// What a voice starts from.
pub struct NewVoice<'a> {
    pub file: &'a SoundFile,
    pub params: VoiceParams,
    pub pace: Pace,
}

impl SoundData for NewVoice<'_> {
    type Error = Infallible;
    type Handle = VoiceHandle;

    fn into_sound(self) -> Result<(Box<dyn Sound>, VoiceHandle), Infallible> {
        let ((writer, commands), ended) =
            (command_writer_and_reader(), Arc::<AtomicBool>::default());
        let command = VoiceCommand { params: self.params, stops: false, min_duration: 0.0 };
        let voice = Voice {
            source: Source::new(self.file, self.pace),
            rate: self.file.rate.into(),
            window: [Frame::ZERO; 4],
            // Three samples bring the first to the window's second place.
            phase: 3.0,
            past_end: 0,
            command,
            age: 0.0,
            stopped: false,
            begun: false,
            remaining: [0.0; 4],
            ramp: 0.0,
            commands,
            ended: ended.clone(),
        };
        Ok((Box::new(voice), VoiceHandle { commands: writer, last: command, ended }))
    }
}

struct Voice {
    source: Source,
    /// The source's samples a second.
    rate: f64,
    /// The source's last four samples. What sounds lies `phase` past the second.
    window: [Frame; 4],
    phase: f64,
    /// How many silent samples have entered the window since the sound's end.
    past_end: u8,
    command: VoiceCommand,
    /// The seconds that it has played.
    age: f64,
    stopped: bool,
    /// Whether it has sounded. Until then a change needs no ramp.
    begun: bool,
    /// How far the ramped values were from their targets when those last changed.
    remaining: [f32; 4],
    /// The share of that which is left, from 1 down to 0.
    ramp: f64,
    commands: CommandReader<VoiceCommand>,
    ended: Arc<AtomicBool>,
}

impl Voice {
    fn is_held(&self) -> bool {
        self.stopped || self.command.params.paused
    }

    /// Where the ramped values are heading: the left gain, the right gain, how mono it is, and the
    /// pitch.
    fn targets(&self) -> [f32; 4] {
        let params = &self.command.params;
        let [left, right] = if self.is_held() { [0.0; 2] } else { params.gains };
        [left, right, params.mono.into(), params.pitch]
    }

    #[inline]
    fn ramped_values(&self, targets: [f32; 4]) -> [f32; 4] {
        std::array::from_fn(|at| targets[at] + self.remaining[at] * self.ramp as f32)
    }

    /// Moves the window up to `phase`, unless the decoder is behind.
    #[inline]
    fn catch_up(&mut self) -> bool {
        while self.phase >= 1.0 {
            let looping = self.command.params.looping;
            let next = if self.past_end > 0 { Next::End } else { self.source.next(looping) };
            let frame = match next {
                Next::Sample([left, right]) => Frame::new(left, right),
                Next::End => {
                    self.past_end = self.past_end.saturating_add(1);
                    Frame::ZERO
                }
                Next::Late => return false,
            };
            self.window = [self.window[1], self.window[2], self.window[3], frame];
            self.phase -= 1.0;
        }
        true
    }
}

impl Sound for Voice {
    fn on_start_processing(&mut self) {
        let before = self.targets();
        self.command = self.commands.read().unwrap_or(self.command);
        let has_played_enough =
            self.age + SLACK >= self.command.min_duration || self.command.params.paused;
        self.stopped = self.command.stops && has_played_enough;
        let after = self.targets();
        if self.begun && after != before {
            let ramped_values = self.ramped_values(before);
            (self.remaining, self.ramp) =
                (std::array::from_fn(|at| ramped_values[at] - after[at]), 1.0);
        }
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        out.fill(Frame::ZERO);
        // Rounding gives the output's rate back exactly, so equal rates copy sample for sample.
        let (stride, targets) = (self.rate / dt.recip().round(), self.targets());
        for frame in out {
            self.ramp = (self.ramp - dt / RAMP).max(0.0);
            if self.is_held() && self.ramp == 0.0 || !self.catch_up() {
                break;
            }
            let [left, right, mono, pitch] = self.ramped_values(targets);
            let [before, here, next, after] = self.window;
            let sample = interpolate_frame(before, here, next, after, self.phase as f32);
            let sample = sample + (sample.as_mono() - sample) * mono;
            *frame = Frame::new(sample.left * left, sample.right * right);
            self.phase += stride * f64::from(pitch);
            (self.begun, self.age) = (true, self.age + dt);
        }
        if self.finished() {
            self.ended.store(true, Ordering::Relaxed);
        }
    }

    fn finished(&self) -> bool {
        usize::from(self.past_end) >= self.window.len() || self.stopped && self.ramp == 0.0
    }
}
