//! One sound as it plays, on the mixer's thread, and the handle that steers it from the game's.

use std::convert::Infallible;
use std::mem;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use kineo_assets::SoundFile;
use kira::command::{CommandReader, CommandWriter, command_writer_and_reader};
use kira::info::Info;
use kira::sound::{Sound, SoundData};
use kira::{Frame, interpolate_frame};

use crate::backend::BLOCK;
use crate::effects::{self, Rack, Route};
use crate::fade::Fade;
use crate::panning::VoiceParams;
use crate::ramp::Ramp;
use crate::source::{Next, Pace, Source};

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
    /// Whether it goes through its fade out.
    leaves: bool,
    stops: bool,
    /// The seconds that it plays before it obeys `leaves` and `stops`.
    min_duration: f64,
}

/// What a voice and its handle both hold.
#[derive(Default)]
struct Link {
    ended: AtomicBool,
    /// Whether `next_loop` is yet to be played. Only who holds its lock changes this.
    has_next_loop: AtomicBool,
    /// The voice leaves its old Source here in exchange, so that the mixer frees no memory.
    next_loop: Mutex<Option<Source>>,
}

/// Steers a voice. Dropping it stops the voice, within a ramp.
pub struct VoiceHandle {
    commands: CommandWriter<VoiceCommand>,
    last: VoiceCommand,
    link: Arc<Link>,
}

impl VoiceHandle {
    pub fn set(&mut self, params: VoiceParams) {
        self.last.params = params;
        self.commands.write(self.last);
    }

    /// Has it fade out and end, or rise again, from the next `set` on.
    pub fn set_leaving(&mut self, leaves: bool) {
        self.last.leaves = leaves;
    }

    pub fn params(&self) -> &VoiceParams {
        &self.last.params
    }

    /// Has it go on with `source` at the end of its loop.
    pub fn set_next_loop(&mut self, source: Source) {
        if let Ok(mut next) = self.link.next_loop.lock() {
            *next = Some(source);
            self.link.has_next_loop.store(true, Ordering::Relaxed);
        }
    }

    /// Has the voice play for `seconds` in all before it fades out. A frame's steps run in a burst,
    /// so a Speaker can come and go before the device has asked for any of its samples.
    pub fn play_at_least(&mut self, seconds: f64) {
        self.last.min_duration = seconds.min(LONGEST_MIN_DURATION);
    }

    pub fn has_ended(&self) -> bool {
        self.link.ended.load(Ordering::Relaxed)
    }
}

impl Drop for VoiceHandle {
    fn drop(&mut self) {
        self.commands.write(VoiceCommand { stops: true, ..self.last });
    }
}

/// Which samples a voice plays.
pub struct Span<'a> {
    pub file: &'a SoundFile,
    pub first: u64,
    pub repeated: Range<u64>,
    /// Whether its fade out leads up to the file's end, as a Play's does.
    pub fades_at_end: bool,
}

/// What a voice starts from.
pub struct NewVoice<'a> {
    pub span: Span<'a>,
    pub params: VoiceParams,
    pub pace: Pace,
    pub rack: Rack,
}

impl SoundData for NewVoice<'_> {
    type Error = Infallible;
    type Handle = VoiceHandle;

    fn into_sound(self) -> Result<(Box<dyn Sound>, VoiceHandle), Infallible> {
        let NewVoice { span: Span { file, first, repeated, fades_at_end }, params, .. } = self;
        let ((writer, commands), link) = (command_writer_and_reader(), Arc::<Link>::default());
        let command = VoiceCommand { params, leaves: false, stops: false, min_duration: 0.0 };
        let first = first.min(file.length);
        let voice = Voice {
            source: Source::new(file, first, repeated, self.pace),
            rate: file.rate.into(),
            window: [Frame::ZERO; 4],
            // Three samples bring the first to the window's second place.
            phase: 3.0,
            past_end: 0,
            until_end: (fades_at_end && params.fades.fall > 0.0)
                .then_some((file.length - first) as f64),
            command,
            latest: command,
            age: 0.0,
            stopped: false,
            is_leaving: false,
            begun: false,
            ramp: Ramp::at([0.0; 4]),
            fade: Fade::new(params.fades, first > 0),
            former: None,
            rack: self.rack,
            commands,
            link: link.clone(),
        };
        Ok((Box::new(voice), VoiceHandle { commands: writer, last: command, link }))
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
    /// How many of the source's samples are left, if it fades out towards its end.
    until_end: Option<f64>,
    command: VoiceCommand,
    /// It differs from `command` only while one change of route waits for another to finish.
    latest: VoiceCommand,
    /// The seconds that it has played.
    age: f64,
    stopped: bool,
    is_leaving: bool,
    /// Whether it has sounded. Until then a change needs no ramp.
    begun: bool,
    /// The left gain, the right gain, how mono it is, and the pitch.
    ramp: Ramp<4>,
    fade: Fade,
    /// The route that it is cross-fading from, and its gains there.
    former: Option<(Route, Ramp<2>)>,
    rack: Rack,
    commands: CommandReader<VoiceCommand>,
    link: Arc<Link>,
}

impl Voice {
    fn is_held(&self) -> bool {
        self.stopped || self.command.params.paused
    }

    /// Where the ramp is to head.
    fn targets(&self) -> [f32; 4] {
        let params = &self.command.params;
        let [left, right] = if self.is_held() { [0.0; 2] } else { params.gains };
        [left, right, params.mono.into(), params.pitch]
    }

    /// Moves the window up to `phase`, unless the decoder is behind.
    #[inline]
    fn catch_up(&mut self) -> bool {
        while self.phase >= 1.0 {
            let looping = self.command.params.looping;
            if looping && self.link.has_next_loop.load(Ordering::Relaxed) {
                self.change_loop_if_due();
            }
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

    fn change_loop_if_due(&mut self) {
        if self.source.has_ended_round()
            && let Ok(mut next) = self.link.next_loop.try_lock()
            && let Some(next) = &mut *next
        {
            mem::swap(next, &mut self.source);
            self.link.has_next_loop.store(false, Ordering::Relaxed);
        }
    }

    /// The next sample before the gains, and those gains; or `None` if it is not sounding.
    #[inline]
    fn next(&mut self, stride: f64, dt: f64) -> Option<(Frame, [f32; 2])> {
        self.ramp.advance(dt);
        if self.is_held() && self.ramp.has_arrived() || !self.catch_up() {
            return None;
        }
        let ([left, right, mono, pitch], fades) = (self.ramp.values(), self.command.params.fades);
        let [before, here, next, after] = self.window;
        let sample = interpolate_frame(before, here, next, after, self.phase as f32);
        let sample = sample + (sample.as_mono() - sample) * mono;
        let (pitch, mut ceiling) = (f64::from(pitch), 1.0);
        if let Some(until_end) = &mut self.until_end {
            ceiling = *until_end / (self.rate * pitch * fades.fall);
            *until_end -= stride * pitch;
        }
        self.phase += stride * pitch;
        (self.begun, self.age) = (true, self.age + dt);
        Some((sample * self.fade.next(fades, self.is_leaving, ceiling, dt), [left, right]))
    }
}

fn scaled(sample: Frame, [left, right]: [f32; 2]) -> Frame {
    Frame::new(sample.left * left, sample.right * right)
}

impl Sound for Voice {
    fn on_start_processing(&mut self) {
        self.latest = self.commands.read().unwrap_or(self.latest);
        let route = self.command.params.route;
        if self.former.is_none() || self.latest.params.route == route {
            self.command = self.latest;
        }
        let has_played_enough =
            self.age + SLACK >= self.command.min_duration || self.command.params.paused;
        self.stopped = self.command.stops && has_played_enough;
        self.is_leaving = self.command.leaves && has_played_enough;
        if !self.begun {
            self.ramp = Ramp::at(self.targets());
        } else if self.command.params.route == route {
            self.ramp.aim(self.targets());
        } else {
            let [left, right, mono, pitch] = self.ramp.values();
            let is_silent = [left, right] == [0.0; 2];
            self.former = (!is_silent).then(|| (route, Ramp::between([left, right], [0.0; 2])));
            self.ramp = match is_silent && self.is_held() {
                true => Ramp::at(self.targets()),
                false => Ramp::between([0.0, 0.0, mono, pitch], self.targets()),
            };
        }
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        out.fill(Frame::ZERO);
        // Rounding gives the output's rate back exactly, so equal rates copy sample for sample.
        let stride = self.rate / dt.recip().round();
        if let Some((route, mut former_gains)) = self.former.take() {
            let former = &mut [Frame::ZERO; BLOCK][..out.len()];
            for (frame, former) in out.iter_mut().zip(&mut *former) {
                former_gains.advance(dt);
                let (sample, gains) = self.next(stride, dt).unwrap_or_default();
                (*frame, *former) = (scaled(sample, gains), scaled(sample, former_gains.values()));
            }
            self.rack.divert(self.command.params.route, out);
            self.rack.divert(route, former);
            effects::add(out, former);
            self.former = (!former_gains.has_arrived()).then_some((route, former_gains));
        } else {
            for frame in &mut *out {
                let Some((sample, gains)) = self.next(stride, dt) else { break };
                *frame = scaled(sample, gains);
            }
            self.rack.divert(self.command.params.route, out);
        }
        if self.finished() {
            self.link.ended.store(true, Ordering::Relaxed);
        }
    }

    fn finished(&self) -> bool {
        // Once the handle has been told, it is too late to come back.
        self.link.ended.load(Ordering::Relaxed)
            || usize::from(self.past_end) >= self.window.len()
            || self.stopped && self.ramp.has_arrived()
            || self.is_leaving && self.fade.is_silent()
    }
}
