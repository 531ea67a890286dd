//! The effects of buses.
//!
//! A bus that has had an effect has a `strip`: its voices are summed there, and pass its `low_pass`,
//! its `reverb` and its volume. [`Bus::MAIN`] has one as soon as any bus does, and the others lead
//! into it. Until then voices go straight into the mix.
//!
//! kira's tracks are not used, as a sound cannot move from one to another while it plays.

mod low_pass;
pub mod reverb;
mod strip;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use kineo_core::audio::bus::with_effects;
use kineo_core::{Bus, Buses, Warnings};
use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;

use self::strip::{Strip, StripHandle};

/// How many buses can have effects at once, besides [`Bus::MAIN`].
const MOST_BUSES: usize = 32;

/// Where a voice's samples go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    Direct,
    /// To the strip of [`Bus::MAIN`].
    Main,
    /// To its own bus's strip, which has this place in the Rack.
    Own(usize),
}

/// The mixer's end of the strips. That of [`Bus::MAIN`] is the first. Only the mixer's thread locks
/// them, so it never waits.
#[derive(Clone)]
pub struct Rack(Arc<[OnceLock<Box<Mutex<Strip>>>; 1 + MOST_BUSES]>);

impl Rack {
    fn strip(&self, at: usize) -> Option<MutexGuard<'_, Strip>> {
        self.0.get(at)?.get()?.lock().ok()
    }

    /// Moves a voice's samples to their strip, and leaves silence. Direct ones stay.
    pub fn divert(&self, route: Route, block: &mut [Frame]) {
        let strip = match route {
            Route::Direct => None,
            Route::Main => self.strip(0),
            Route::Own(at) => self.strip(at),
        };
        if let Some(mut strip) = strip {
            add(strip.input(), block);
            block.fill(Frame::ZERO);
        }
    }

    fn strips(&self) -> impl Iterator<Item = MutexGuard<'_, Strip>> {
        (0..).map_while(|at| self.strip(at))
    }
}

impl Effect for Rack {
    fn on_start_processing(&mut self) {
        self.strips().for_each(|mut strip| strip.read_commands());
    }

    fn process(&mut self, block: &mut [Frame], dt: f64, info: &Info) {
        let mut strips = self.strips();
        let Some(mut main) = strips.next() else { return };
        strips.for_each(|mut strip| strip.process(&mut main.input()[..block.len()], dt, info));
        main.process(block, dt, info);
    }
}

pub fn add(sum: &mut [Frame], block: &[Frame]) {
    sum.iter_mut().zip(block).for_each(|(sum, frame)| *sum += *frame);
}

/// The game's end of the strips.
pub struct Effects {
    pub rack: Rack,
    /// In the order of the Rack.
    strips: Vec<(Bus, StripHandle)>,
}

impl Default for Effects {
    fn default() -> Effects {
        Effects {
            rack: Rack(Arc::new(std::array::from_fn(|_| OnceLock::new()))),
            strips: Vec::new(),
        }
    }
}

impl Effects {
    /// Gives a strip to each bus that needs one, and sets them all.
    pub fn follow(&mut self, buses: &Buses, warnings: &mut Warnings) {
        for bus in with_effects(buses).flat_map(|bus| [Bus::MAIN, bus]) {
            if self.place(bus).is_none() && self.assign(bus, buses).is_none() {
                warnings.warn("effect-capacity", 0, || {
                    format!(
                        "more than {MOST_BUSES} buses have effects, and the rest are heard without \
                         theirs; let sounds share buses"
                    )
                });
                break;
            }
        }
        self.strips.iter_mut().for_each(|(bus, strip)| strip.set(*bus, buses));
    }

    pub fn route(&self, bus: Bus) -> Route {
        match self.place(bus) {
            _ if self.strips.is_empty() => Route::Direct,
            None | Some(0) => Route::Main,
            Some(at) => Route::Own(at),
        }
    }

    fn place(&self, bus: Bus) -> Option<usize> {
        self.strips.iter().position(|(it, _)| *it == bus)
    }

    /// Makes a new strip, or else takes over that of a bus which has no effect now.
    fn assign(&mut self, bus: Bus, buses: &Buses) -> Option<()> {
        if let Some(free) = self.rack.0.get(self.strips.len()) {
            let (strip, handle) = Strip::new(bus, buses);
            free.set(Box::new(Mutex::new(strip))).ok()?;
            self.strips.push((bus, handle));
            return Some(());
        }
        let is_idle = |bus| buses.low_pass(bus).is_none() && buses.reverb(bus).is_none();
        self.strips[1..].iter_mut().find(|(it, _)| is_idle(*it)).map(|(it, _)| *it = bus)
    }
}
