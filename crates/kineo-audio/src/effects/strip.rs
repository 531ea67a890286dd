//! The way of one bus's sound through its effects and its volume.

use kineo_core::{Bus, Buses, Reverb};
use kira::Frame;
use kira::command::{CommandReader, CommandWriter, command_writer_and_reader};
use kira::info::Info;

use super::low_pass::LowPass;
use super::reverb::{Reverberator, is_finite};
use crate::backend::BLOCK;
use crate::panning::{is_paused, volume};
use crate::ramp::Ramp;

#[derive(Clone, Copy, PartialEq)]
struct Settings {
    volume: f32,
    paused: bool,
    cutoff: Option<f32>,
    reverb: Option<Reverb>,
}

impl Settings {
    fn of(bus: Bus, buses: &Buses) -> Settings {
        Settings {
            volume: volume(buses, bus),
            paused: is_paused(buses, bus),
            cutoff: buses.low_pass(bus).filter(|cutoff| cutoff.is_finite()),
            reverb: buses.reverb(bus).filter(is_finite),
        }
    }

    fn gain(&self) -> [f32; 1] {
        [if self.paused { 0.0 } else { self.volume }]
    }
}

pub struct StripHandle {
    commands: CommandWriter<Settings>,
    last: Settings,
}

impl StripHandle {
    pub fn set(&mut self, bus: Bus, buses: &Buses) {
        let settings = Settings::of(bus, buses);
        if settings != self.last {
            self.last = settings;
            self.commands.write(settings);
        }
    }
}

pub struct Strip {
    /// The sum of this block's voices.
    input: [Frame; BLOCK],
    low_pass: LowPass,
    reverb: Reverberator,
    /// It comes last, so that it acts on the reverb's tail too.
    gain: Ramp<1>,
    paused: bool,
    commands: CommandReader<Settings>,
}

impl Strip {
    /// It starts with its effects fully on. The voices that play already cross-fade to it.
    pub fn new(bus: Bus, buses: &Buses) -> (Strip, StripHandle) {
        let (last, (writer, commands)) = (Settings::of(bus, buses), command_writer_and_reader());
        let strip = Strip {
            input: [Frame::ZERO; BLOCK],
            low_pass: LowPass::new(last.cutoff),
            reverb: Reverberator::new(last.reverb),
            gain: Ramp::at(last.gain()),
            paused: last.paused,
            commands,
        };
        (strip, StripHandle { commands: writer, last })
    }

    pub fn input(&mut self) -> &mut [Frame] {
        &mut self.input
    }

    pub fn read_commands(&mut self) {
        let Some(settings) = self.commands.read() else { return };
        self.low_pass.set(settings.cutoff);
        self.reverb.set(settings.reverb);
        self.gain.aim(settings.gain());
        self.paused = settings.paused;
    }

    /// Adds its sound to `out`, and empties its input. While it is paused its tail waits.
    pub fn process(&mut self, out: &mut [Frame], dt: f64, info: &Info) {
        let block = &mut self.input[..out.len()];
        if !(self.paused && self.gain.has_arrived()) {
            self.low_pass.process(block, dt);
            self.reverb.process(block, dt, info);
            for (out, frame) in out.iter_mut().zip(&*block) {
                self.gain.advance(dt);
                *out += *frame * self.gain.values()[0];
            }
        }
        block.fill(Frame::ZERO);
    }
}
