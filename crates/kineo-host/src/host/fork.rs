//! A moment of a run that other runs can go on from, each in its own way.

use kineo_ui::WidgetSnapshot;

use super::Host;
use crate::saves::Store;
use crate::simulation::Snapshot;

/// Unlike a step of a recording it has no Inputs to follow, so it keeps all that they are made
/// from. The run must be in no room.
pub struct Fork {
    simulation: Snapshot,
    widgets: WidgetSnapshot,
    saves: Store,
    /// What shaders are to see.
    time: f64,
}

impl Clone for Fork {
    fn clone(&self) -> Fork {
        let Snapshot { step, program, build, packs } = &self.simulation;
        Fork {
            simulation: Snapshot {
                step: *step,
                program: program.copy(),
                build: *build,
                packs: packs.clone(),
            },
            widgets: self.widgets.clone(),
            saves: self.saves.fork(),
            time: self.time,
        }
    }
}

impl Host {
    pub(crate) fn fork(&self) -> Fork {
        Fork {
            simulation: self.simulation.snapshot(),
            widgets: self.widgets.snapshot(),
            saves: self.effects.saves.fork(),
            time: self.presenter.stage.time(),
        }
    }

    /// Goes to a Fork of any Host that was started as this one was.
    pub(crate) fn resume(&mut self, fork: Fork) {
        self.simulation.restore(&fork.simulation, &mut self.diagnostics);
        (self.effects.saves, self.effects.quit) = (fork.saves, false);
        self.effects.plays.clear();
        self.present().restart(fork.time);
        self.widgets.restore(&fork.widgets, self.simulation.scene(), &self.simulation.library);
    }
}
