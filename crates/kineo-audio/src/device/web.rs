//! A page asks for the mix between frames, and queues it in the browser's audio graph.

use kineo_core::Warnings;
use kira::backend::Renderer;

use crate::backend::render;

pub struct Device {
    renderer: Box<Renderer>,
    rate: Option<u32>,
}

impl Device {
    pub fn start(renderer: Renderer) -> Device {
        Device { renderer: Box::new(renderer), rate: None }
    }

    /// Nothing: only the page knows whether it is heard.
    pub fn report(&self, _: &mut Warnings) {}

    pub fn pull(&mut self, rate: u32, samples: &mut [[f32; 2]]) {
        if self.rate.replace(rate) != Some(rate) {
            self.renderer.on_change_sample_rate(rate);
        }
        render(&mut self.renderer, samples.as_flattened_mut(), 2);
    }
}
