//! Feeds the mix to the system's default output, from a thread that also waits for one to appear.
//!
//! kira's own backend gives up if there is no device at the start, or none when one is unplugged.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};
use kineo_core::Warnings;
use kineo_platform::{clock, jobs};
use kira::backend::Renderer;

use super::underruns::{Remedy, Underruns};
use crate::backend::{BLOCK, render};

/// How often the thread looks at the stream, or without one lets the sounds run on.
const TICK: Duration = Duration::from_millis(50);

/// How long it waits before it looks for a device again.
const RETRY: Duration = Duration::from_secs(2);

/// The sample rate of a mix that nobody hears.
const UNHEARD_RATE: u32 = 1000;

/// Only the stream locks it while there is one, so the lock never waits.
type Mixer = Arc<Mutex<Renderer>>;

enum Fault {
    /// With the cause.
    Unheard(String),
    Underruns,
}

/// A stream that plays, and what it has to say.
struct Playing {
    _stream: Stream,
    /// The error that ends it.
    errors: Receiver<cpal::Error>,
    /// How often it has run dry since this was last read.
    underruns: Arc<AtomicU32>,
}

/// The output. Dropping it ends its thread.
pub struct Device {
    faults: Receiver<Fault>,
    _alive: Sender<()>,
}

impl Device {
    pub fn start(renderer: Renderer) -> Device {
        let ((tell, faults), (_alive, alive)) = (sync_channel(1), channel());
        let (mixer, told) = (Arc::new(Mutex::new(renderer)), tell.clone());
        let work = move || serve(&mixer, &told, &alive);
        if let Err(error) = jobs::start_device_thread("kineo-audio", work) {
            let _ = tell.try_send(Fault::Unheard(format!("its thread did not start ({error})")));
        }
        Device { faults, _alive }
    }

    pub fn report(&self, warnings: &mut Warnings) {
        match self.faults.try_recv() {
            Ok(Fault::Unheard(fault)) => warnings.warn("no-audio", 0, || {
                format!(
                    "sound is not heard: {fault}; connect an output, or set KINEO_AUDIO=off to \
                     play without one"
                )
            }),
            Ok(Fault::Underruns) => warnings.warn("audio-underrun", 0, || {
                "sound crackles, as the device keeps running out of samples; close other programs, \
                 or build the game with optimisations"
                    .into()
            }),
            Err(_) => {}
        }
    }
}

fn serve(mixer: &Mixer, tell: &SyncSender<Fault>, alive: &Receiver<()>) {
    // ALSA would print a dozen lines at each try. This keeps them, for this thread alone.
    #[cfg(target_os = "linux")]
    let hush = || drop(alsa::Output::local_error_handler());
    #[cfg(not(target_os = "linux"))]
    let hush = || ();
    let tick = || alive.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout);
    let (mut lost, mut tried) = (None, None::<Duration>);
    let (mut underruns, began) = (Underruns::new(cfg!(target_os = "linux")), clock::now());
    let mut unheard = [0.0; (UNHEARD_RATE as u128 * TICK.as_millis() / 1000) as usize];
    loop {
        if tried.is_none_or(|tried| clock::now() - tried >= RETRY) {
            hush();
            tried = Some(clock::now());
            match open(mixer, &underruns) {
                Ok(playing) => {
                    lost = loop {
                        let count = playing.underruns.swap(0, Ordering::Relaxed);
                        match underruns.note(count, clock::now() - began) {
                            Some(Remedy::Reopen) => {
                                tried = None;
                                break None;
                            }
                            Some(Remedy::Warn) => drop(tell.try_send(Fault::Underruns)),
                            None => {}
                        }
                        match playing.errors.try_recv() {
                            Ok(error) => break Some(error),
                            Err(_) if tick() => {}
                            Err(_) => return,
                        }
                    };
                    // Another device may take over at once, and then there is nothing to tell.
                    continue;
                }
                Err(cause) => {
                    let _ = tell.try_send(Fault::Unheard(match lost.take() {
                        Some(error) => format!("the audio device went away ({error})"),
                        None => format!("no audio device could be opened ({cause})"),
                    }));
                }
            }
        }
        // Sounds run their course, or they would all start together when a device comes.
        let mut renderer = mixer.lock().unwrap_or_else(PoisonError::into_inner);
        renderer.on_change_sample_rate(UNHEARD_RATE);
        render(&mut renderer, &mut unheard, 1);
        if !tick() {
            return;
        }
    }
}

fn open(mixer: &Mixer, underruns: &Underruns) -> Result<Playing, String> {
    let device = cpal::default_host().default_output_device().ok_or("the system has none")?;
    let supported = device.default_output_config().map_err(|error| error.to_string())?;
    let config = supported.config();
    mixer.lock().unwrap_or_else(PoisonError::into_inner).on_change_sample_rate(config.sample_rate);
    let build = match supported.sample_format() {
        SampleFormat::I8 => stream::<i8>,
        SampleFormat::U8 => stream::<u8>,
        SampleFormat::I16 => stream::<i16>,
        SampleFormat::U16 => stream::<u16>,
        SampleFormat::I24 => stream::<cpal::I24>,
        SampleFormat::U24 => stream::<cpal::U24>,
        SampleFormat::I32 => stream::<i32>,
        SampleFormat::U32 => stream::<u32>,
        SampleFormat::I64 => stream::<i64>,
        SampleFormat::U64 => stream::<u64>,
        SampleFormat::F64 => stream::<f64>,
        _ => stream::<f32>,
    };
    let sized = underruns.buffer_size(config.sample_rate, *supported.buffer_size());
    let ((tell, errors), underruns) = (sync_channel(1), Arc::<AtomicU32>::default());
    let build = |buffer_size| {
        let config = StreamConfig { buffer_size, ..config };
        build(&device, config, mixer.clone(), tell.clone(), underruns.clone())
    };
    // A device may refuse a size that is within the range that it gives.
    let stream = build(sized).or_else(|error| match sized {
        BufferSize::Default => Err(error),
        BufferSize::Fixed(_) => build(BufferSize::Default),
    });
    let stream = stream.map_err(|error| error.to_string())?;
    stream.play().map_err(|error| error.to_string())?;
    Ok(Playing { _stream: stream, errors, underruns })
}

fn stream<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mixer: Mixer,
    tell: SyncSender<cpal::Error>,
    underruns: Arc<AtomicU32>,
) -> Result<Stream, cpal::Error> {
    let channels = config.channels;
    let mut mixed = vec![0.0; BLOCK * usize::from(channels)];
    let fill = move |out: &mut [T], _: &cpal::OutputCallbackInfo| {
        let mut renderer = mixer.lock().unwrap_or_else(PoisonError::into_inner);
        for out in out.chunks_mut(mixed.len()) {
            render(&mut renderer, &mut mixed[..out.len()], channels);
            // Full scale itself is one past the greatest value of an integer format.
            let converted = mixed.iter().map(|value| T::from_sample(value.min(0.999_999)));
            out.iter_mut().zip(converted).for_each(|(out, value)| *out = value);
        }
    };
    let fail = move |error: cpal::Error| match error.kind() {
        ErrorKind::Xrun => _ = underruns.fetch_add(1, Ordering::Relaxed),
        ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
        _ => _ = tell.try_send(error),
    };
    device.build_output_stream(config, fill, fail, None)
}
