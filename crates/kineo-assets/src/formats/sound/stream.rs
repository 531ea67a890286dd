//! Decodes a sound file a piece at a time, from any sample on.

use std::slice;
use std::sync::LazyLock;

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::codecs::registry::CodecRegistry;
use symphonia::core::packet::Packet;
use symphonia::default::codecs::{AdpcmDecoder, FlacDecoder, PcmDecoder};

use super::convert::{Downmix, Resampler};
use super::layout::{Packets, Part, Track, fault};
use crate::fault::{Fault, Result};
use crate::formats::readers::{Reader, built};

/// How many samples are decoded before the first that is wanted, so that it comes out as it does
/// from the start. Vorbis leans on one block before, and an MP3 of 8 kbit/s on 85 frames of 576.
/// Opus leans on all before it, but less and less.
const PRE_ROLL: u64 = 1 << 17;

/// The file of a sound that loaded.
pub struct Encoded {
    pub(super) bytes: Vec<u8>,
    pub(super) parts: Vec<Part>,
    /// What all the parts are brought to.
    pub(super) rate: u32,
}

/// The samples of an [`Encoded`], in order.
pub struct SoundStream<'a> {
    file: &'a Encoded,
    parts: slice::Iter<'a, Part>,
    decoding: Option<Decoding<'a>>,
    /// The sample that the next packet begins with.
    at: u64,
    /// The first sample that is wanted.
    start: u64,
    /// The first thing that went wrong, and at which sample.
    fault: Option<(u64, Fault)>,
    interleaved: Vec<f32>,
    stereo: Vec<[f32; 2]>,
}

static CODECS: LazyLock<CodecRegistry> = LazyLock::new(|| {
    let mut codecs = CodecRegistry::new();
    codecs.register_audio_decoder::<AdpcmDecoder>();
    codecs.register_audio_decoder::<FlacDecoder>();
    codecs.register_audio_decoder::<PcmDecoder>();
    #[cfg(feature = "mp3")]
    if !Reader::Mp3.is_missing() {
        codecs.register_audio_decoder::<symphonia::default::codecs::MpaDecoder>();
    }
    #[cfg(feature = "vorbis")]
    if !Reader::Vorbis.is_missing() {
        codecs.register_audio_decoder::<symphonia::default::codecs::VorbisDecoder>();
    }
    codecs
});

/// Replaces its second argument with a packet's samples, interleaved.
type Decoder = Box<dyn FnMut(&Packet, &mut Vec<f32>) -> Result<()> + Send>;

fn decoder_for(parameters: &AudioCodecParameters) -> Result<Decoder> {
    if parameters.codec == CODEC_ID_OPUS && !Reader::Opus.is_missing() {
        built!("opus", {
            let mut decoder = super::opus::Decoder::new(parameters)?;
            return Ok(Box::new(move |packet, interleaved| decoder.decode(packet, interleaved)));
        })
    }
    let mut decoder = CODECS.make_audio_decoder(parameters, &Default::default()).map_err(fault)?;
    Ok(Box::new(move |packet, interleaved| {
        decoder.decode(packet).map(|it| it.copy_to_vec_interleaved(interleaved)).map_err(fault)
    }))
}

struct Decoding<'a> {
    packets: Packets<'a>,
    decoder: Decoder,
    downmix: Downmix,
    resampler: Resampler,
}

impl<'a> Decoding<'a> {
    fn new(Track { parameters, rate, packets, .. }: Track<'a>, to_rate: u32) -> Result<Self> {
        Ok(Decoding {
            packets,
            decoder: decoder_for(&parameters)?,
            downmix: Downmix::of(parameters.channels.as_ref().unwrap_or(&Channels::None)),
            resampler: Resampler::new(rate, to_rate),
        })
    }
}

impl<'a> SoundStream<'a> {
    /// Begins exactly at the sample `start`. Most of the packets before it are only counted.
    pub fn new(file: &'a Encoded, start: u64) -> SoundStream<'a> {
        SoundStream {
            file,
            parts: file.parts.iter(),
            decoding: None,
            at: 0,
            start,
            fault: None,
            interleaved: Vec::new(),
            stereo: Vec::new(),
        }
    }

    /// Adds the next samples to `samples`, and tells whether there were any. A garbled piece is
    /// silent.
    pub fn read(&mut self, samples: &mut Vec<[f32; 2]>) -> bool {
        let before = samples.len();
        while samples.len() == before {
            match self.advance(samples) {
                Ok(true) => {}
                Ok(false) => return false,
                Err(fault) => {
                    self.fault.get_or_insert((self.at, fault));
                    (self.parts, self.decoding) = (Default::default(), None);
                }
            }
        }
        true
    }

    pub(super) fn into_fault(self) -> Option<(u64, Fault)> {
        self.fault
    }

    /// Goes on by one packet or to the next part, unless the file is at its end.
    fn advance(&mut self, samples: &mut Vec<[f32; 2]>) -> Result<bool> {
        let Some(Decoding { packets, decoder, downmix, resampler }) = &mut self.decoding else {
            let Some(part) = self.parts.next() else { return Ok(false) };
            self.decoding = Some(Decoding::new(part.open(&self.file.bytes)?, self.file.rate)?);
            return Ok(true);
        };
        let Some(packet) = packets.next().transpose()? else {
            self.decoding = None;
            return Ok(true);
        };
        let (first, count) = (self.at, packet.dur.get());
        self.at += resampler.yield_of(count);
        if self.at + PRE_ROLL < self.start {
            resampler.skip(count);
            return Ok(true);
        }
        self.stereo.clear();
        match decoder(&packet, &mut self.interleaved) {
            Ok(()) => downmix.apply(&self.interleaved, &mut self.stereo),
            Err(fault) => drop(self.fault.get_or_insert((first, fault))),
        }
        // A sample's number must not depend on which packets were decoded.
        self.stereo.resize(count as usize, [0.0; 2]);
        let before = samples.len();
        resampler.apply(&self.stereo, samples);
        let unwanted = self.start.clamp(first, self.at) - first;
        samples.drain(before..before + unwanted as usize);
        Ok(true)
    }
}
