//! Finds out what a rollback has changed in the picture, so that it can be eased in.
//!
//! A step with a rollback is also taken without it, on a copy of the Model. The two Scenes then differ
//! by exactly the correction, whatever `view` makes of the Match.

use std::sync::Arc;

use kineo_core::game::program::Program;
use kineo_core::{Input, QueryResults, Scene};
use kineo_net::exchange::without_rollback;
use kineo_net::smoothing::Smoother;

use crate::simulation::Simulation;

#[derive(Default)]
pub struct Smoothing {
    smoother: Smoother,
    /// The copy, and what its step is to get.
    predicted: Option<(Box<dyn Program>, Input, QueryResults)>,
}

impl Smoothing {
    /// Call it before a step.
    pub fn foresee(&mut self, simulation: &Simulation, input: &Input) {
        let with_copy = |input| (simulation.program.copy(), input, simulation.results().clone());
        self.predicted = without_rollback(input).map(with_copy);
    }

    /// The Scene to show after a step. By now the Model has dropped the predicted Match, so the copy
    /// can step that without cloning it.
    pub fn scene(&mut self, simulation: &Simulation) -> Arc<Scene> {
        if let Some((mut copy, input, results)) = self.predicted.take() {
            copy.step(&input, &results, simulation.dt());
            self.smoother.correct(&copy.view(), simulation.scene());
        }
        self.smoother.smooth(simulation.scene(), simulation.dt())
    }
}
