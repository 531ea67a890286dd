//! kira's Freeverb, as a send that is set by its decay time and runs only while it has a tail.

use std::time::Duration;

use kineo_core::Reverb;
use kira::effect::reverb::{ReverbBuilder, ReverbHandle};
use kira::effect::{Effect, EffectBuilder};
use kira::info::Info;
use kira::{Frame, Mix, Tween};

use crate::backend::BLOCK;
use crate::ramp::{RAMP, Ramp};

/// The seconds of a round through Freeverb's comb filters: a little over their mean, as the longer
/// ones outlast the rest.
const ROUND: f64 = 1410.0 / 44_100.0;

/// What Freeverb's input gain, eight combs and four diffusers make of noise with no feedback:
/// 0.03 × √8 × (7/3)².
const NOISE_GAIN: f64 = 0.462;

/// The coefficient of the combs' low-pass filters at a damping of 1.
const MOST_DAMPING: f64 = 0.6;

/// The tail is over once it has stayed below this, which is −120 dB,
const SILENCE: f32 = 1e-6;

/// for this many seconds, which is longer than any way through the reverb.
const LONGEST_GAP: f64 = 0.1;

pub fn is_finite(reverb: &Reverb) -> bool {
    [reverb.decay, reverb.amount, reverb.damping].into_iter().all(f32::is_finite)
}

pub struct Reverberator {
    freeverb: Box<dyn Effect>,
    handle: ReverbHandle,
    /// The sample rate that its delay lines were made for, or 0 before it has had a sound.
    rate: u32,
    /// The gain of what goes in. What is inside rings on, whatever that becomes.
    send: Ramp<1>,
    /// The seconds for which nothing has gone in or come out.
    quiet: f64,
}

fn feedback(reverb: Reverb) -> f64 {
    libm::pow(0.001, ROUND / f64::from(reverb.decay.clamp(0.1, 20.0)))
}

fn damping(reverb: Reverb) -> f64 {
    f64::from(reverb.damping.clamp(0.0, 1.0)) * MOST_DAMPING
}

/// A longer decay gathers more energy, which this takes out again.
fn send(reverb: Option<Reverb>) -> [f32; 1] {
    let level = |it: Reverb| (1.0 - feedback(it) * feedback(it)).sqrt() / NOISE_GAIN;
    [reverb.map_or(0.0, |it| it.amount.clamp(0.0, 4.0) * level(it) as f32)]
}

impl Reverberator {
    pub fn new(reverb: Option<Reverb>) -> Reverberator {
        let room = reverb.unwrap_or_default();
        let builder = ReverbBuilder::new().feedback(feedback(room)).damping(damping(room));
        let (freeverb, handle) = builder.mix(Mix::WET).build();
        Reverberator { freeverb, handle, rate: 0, send: Ramp::at(send(reverb)), quiet: LONGEST_GAP }
    }

    pub fn set(&mut self, reverb: Option<Reverb>) {
        self.send.aim(send(reverb));
        if let Some(reverb) = reverb {
            let tween = Tween { duration: Duration::from_secs_f64(RAMP), ..Tween::default() };
            self.handle.set_feedback(feedback(reverb), tween);
            self.handle.set_damping(damping(reverb), tween);
            self.freeverb.on_start_processing();
        }
    }

    /// Adds the echoes to `block`.
    pub fn process(&mut self, block: &mut [Frame], dt: f64, info: &Info) {
        if self.quiet >= LONGEST_GAP && self.send.has_arrived() && self.send.values() == [0.0] {
            return;
        }
        let wet = &mut [Frame::ZERO; BLOCK][..block.len()];
        for (wet, frame) in wet.iter_mut().zip(&*block) {
            self.send.advance(dt);
            *wet = *frame * self.send.values()[0];
        }
        if is_audible(wet) {
            self.quiet = 0.0;
        } else if self.quiet >= LONGEST_GAP {
            return;
        }
        // Only the mixer knows the device's rate, so this allocates on its thread, once.
        let rate = dt.recip().round() as u32;
        if std::mem::replace(&mut self.rate, rate) != rate {
            self.freeverb.init(rate, BLOCK);
        }
        self.freeverb.process(wet, dt, info);
        self.quiet = if is_audible(wet) { 0.0 } else { self.quiet + dt * wet.len() as f64 };
        super::add(block, wet);
    }
}

fn is_audible(block: &[Frame]) -> bool {
    block.iter().any(|frame| frame.left.abs().max(frame.right.abs()) > SILENCE)
}
