//! Stands in for online play in a game that is built without it.

use std::sync::Arc;
use std::time::Duration;

use kineo_core::{Command, Input, Scene, Warnings};

use crate::error::{Error, ErrorKind};
use crate::host::Host;
use crate::run::flags::Flags;
use crate::simulation::Simulation;

const ABSENT: &str =
    "needs online play, which this game is built without; turn on kineo's feature `net`";

#[derive(Default)]
pub struct Rooms {}

impl Rooms {
    pub fn set_up(&mut self, flags: &Flags) -> Result<(), Error> {
        self.stay_alone(flags.server.is_some() || flags.sync_test)
    }

    pub fn stay_alone(&mut self, needs_net: bool) -> Result<(), Error> {
        match needs_net {
            true => Err(Error::new(ErrorKind::Launch, format!("--server or --sync-test {ABSENT}"))),
            false => Ok(()),
        }
    }

    pub fn run(&mut self, _: Command, warnings: &mut Warnings) {
        warnings.warn("join-failed", 0, || format!("joining or leaving a room {ABSENT}"));
    }

    pub fn time_to_next_step(&mut self) -> Option<Duration> {
        None
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn has_asked(&self) -> bool {
        false
    }

    pub fn close(&mut self) {}

    pub fn report(&self) -> String {
        String::new()
    }
}

pub fn deliver(_: &mut Host, input: Input) -> Input {
    input
}

#[derive(Default)]
pub struct Smoothing {}

impl Smoothing {
    pub fn foresee(&mut self, _: &Simulation, _: &Input) {}

    pub fn scene(&mut self, simulation: &Simulation) -> Arc<Scene> {
        simulation.scene().clone()
    }
}
