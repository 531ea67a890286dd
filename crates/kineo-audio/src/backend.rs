//! A kira Backend that hands its Renderer over, for the device or an off-line mix to drive.

use std::convert::Infallible;

use kira::backend::{Backend, Renderer};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings};

use crate::effects::Rack;
use crate::limiter::Limiter;
use crate::voice_pool::VOICES;

/// The most samples that are mixed at once, and so how far the limiter can see ahead.
pub const BLOCK: usize = 512;

pub struct ManualBackend(Option<Renderer>);

impl Backend for ManualBackend {
    /// The sample rate.
    type Settings = u32;
    type Error = Infallible;

    fn setup(rate: u32, _: usize) -> Result<(Self, u32), Infallible> {
        Ok((ManualBackend(None), rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

/// The two ends of a mixer: one takes sounds, and the other gives samples.
pub fn mixer(rate: u32, rack: Rack) -> (AudioManager<ManualBackend>, Renderer) {
    let Ok(mut manager) = AudioManager::<ManualBackend>::new(AudioManagerSettings {
        // The spare places are for sounds that have lost their voices and are fading out.
        main_track_builder: MainTrackBuilder::new()
            .sound_capacity(VOICES * 8)
            .with_built_effect(Box::new(rack))
            .with_built_effect(Box::new(Limiter::default())),
        internal_buffer_size: BLOCK,
        backend_settings: rate,
        ..AudioManagerSettings::default()
    });
    let renderer = manager.backend_mut().0.take().expect("a manager starts its backend");
    (manager, renderer)
}

/// Fills `values` with the next samples, interleaved.
pub fn render(renderer: &mut Renderer, values: &mut [f32], channels: u16) {
    renderer.on_start_processing();
    renderer.process(values, channels);
}
