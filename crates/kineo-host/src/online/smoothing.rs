//! Finds out what a rollback has changed in the picture, so that it can be eased in.

use std::sync::Arc;

use kineo_core::{Input, Scene};
use kineo_net::exchange::without_rollback;
use kineo_net::smoothing::Smoother;

use crate::simulation::Simulation;

#[derive(Default)]
pub struct Smoothing {
    smoother: Smoother,
    /// The Scene that the step in hand would have led to without its rollback.
    predicted: Option<Scene>,
}

impl Smoothing {
    /// Call it before a step. If the step has a rollback, it is first taken without, on a copy of the
    /// Model. The two Scenes then differ by exactly the correction, whatever `view` makes of the Match.
    pub fn foresee(&mut self, simulation: &Simulation, input: &Input) {
        self.predicted = without_rollback(input).map(|input| {
            let mut copy = simulation.program.copy();
            copy.step(&input, simulation.results(), simulation.dt());
            copy.view()
        });
    }

    /// The Scene to show after a step.
    pub fn scene(&mut self, simulation: &Simulation) -> Arc<Scene> {
        if let Some(predicted) = self.predicted.take() {
            self.smoother.correct(&predicted, simulation.scene());
        }
        self.smoother.smooth(simulation.scene(), simulation.dt())
    }
}
