//! Sound files: a short one as its samples, a long one as a file that is decoded as it plays.

use std::io::{Cursor, ErrorKind};
use std::sync::Arc;

use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_MP3, CODEC_ID_VORBIS};
use symphonia::core::codecs::audio::{AudioCodecId, AudioDecoder};
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;

use crate::fault::{Fault, Result};

/// The most samples that are kept decoded: ten seconds at 48 kHz, in under 4 MB.
const LONGEST_DECODED: usize = 480_000;

/// Float files may go past full scale, but not so far that sums of them overflow.
const LOUDEST: f32 = 16.0;

/// A sound that loaded. It has at least one sample.
pub struct SoundFile {
    /// Samples a second.
    pub rate: u32,
    /// How many samples it has.
    pub length: u64,
    /// Where they come from.
    pub samples: Samples,
}

/// A sound's samples, each a left and a right value. A mono sound has both alike.
pub enum Samples {
    /// All of a short sound.
    Decoded(Arc<[[f32; 2]]>),
    /// The file of a long one, for a [`SoundStream`].
    Encoded(Arc<[u8]>),
}

/// Decodes a sound file from its start, a piece at a time.
pub struct SoundStream {
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    codec: AudioCodecId,
    track: u32,
    rate: u32,
    declared_length: Option<u64>,
    interleaved: Vec<f32>,
}

impl SoundStream {
    /// Opens the file of a sound that loaded.
    pub fn new(file: Arc<[u8]>) -> Option<SoundStream> {
        SoundStream::open(file).ok()
    }

    /// Adds the next samples to `samples`, and tells whether there were any. A garbled piece is
    /// left out.
    pub fn read(&mut self, samples: &mut Vec<[f32; 2]>) -> bool {
        let before = samples.len();
        while samples.len() == before {
            let Ok(Some(packet)) = self.packet() else { return false };
            let _ = self.decode(&packet, samples);
        }
        true
    }

    fn open(file: Arc<[u8]>) -> Result<SoundStream> {
        let source = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
        let reader = symphonia::default::get_probe()
            .probe(&Default::default(), source, Default::default(), Default::default())
            .map_err(|error| match error {
                Error::Unsupported(cause) if cause.contains("probe") => {
                    Fault::malformed("it is not a WAV, Ogg Vorbis, FLAC or MP3 file")
                }
                error => fault(error),
            })?;
        let unknown_codec = || {
            Fault::unsupported("its codec is not PCM, Vorbis, FLAC or MP3; save it as one of them")
        };
        let track = reader.default_track(TrackType::Audio).ok_or_else(unknown_codec)?;
        let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
            return Err(unknown_codec());
        };
        let rate = parameters.sample_rate.unwrap_or(0);
        if !(1_000..=384_000).contains(&rate) {
            let cause = format!("its sample rate of {rate} Hz is not within 1,000 and 384,000");
            return Err(Fault::unsupported(cause));
        }
        check_channels(parameters.channels.as_ref().map_or(0, |channels| channels.count()))?;
        let decoder = symphonia::default::get_codecs()
            .make_audio_decoder(parameters, &Default::default())
            .map_err(|error| match error {
                Error::Unsupported(_) => unknown_codec(),
                error => fault(error),
            })?;
        let (codec, declared_length, track) = (parameters.codec, track.num_frames, track.id);
        let interleaved = Vec::new();
        Ok(SoundStream { reader, decoder, codec, track, rate, declared_length, interleaved })
    }

    fn packet(&mut self) -> Result<Option<Packet>> {
        loop {
            match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => {}
                Ok(packet) => return Ok(packet),
                // Only Ogg marks its last packet. The others may just stop.
                Err(error) if ran_out(&error) && self.codec != CODEC_ID_VORBIS => return Ok(None),
                Err(error) => return Err(fault(error)),
            }
        }
    }

    fn decode(&mut self, packet: &Packet, samples: &mut Vec<[f32; 2]>) -> Result<()> {
        let decoded = match self.decoder.decode(packet) {
            Ok(decoded) => decoded,
            // An MP3 that was cut from a longer one has frames that lean on what is gone.
            Err(_) if self.codec == CODEC_ID_MP3 => return Ok(()),
            Err(error) => return Err(fault(error)),
        };
        let channels = decoded.num_planes();
        check_channels(channels)?;
        decoded.copy_to_vec_interleaved(&mut self.interleaved);
        let tame = |value: f32| if value.is_nan() { 0.0 } else { value.clamp(-LOUDEST, LOUDEST) };
        let pairs = self.interleaved.chunks_exact(channels);
        samples.extend(pairs.map(|values| [values[0], values[channels - 1]].map(tame)));
        Ok(())
    }

    /// The fewest samples that the file has if it is whole.
    fn least_length(&self) -> u64 {
        let declared = self.declared_length.unwrap_or(0);
        match self.codec {
            // Its length may be a guess from the size of the first frames.
            CODEC_ID_MP3 => 0,
            // Encoders differ over whether the first block, of at most this size, counts.
            CODEC_ID_VORBIS => declared.saturating_sub(8192),
            _ => declared,
        }
    }
}

/// Decodes a short sound. Of a long one it decodes the start, and only measures the rest.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<SoundFile> {
    let file: Arc<[u8]> = bytes.into();
    let mut stream = SoundStream::open(file.clone())?;
    let (rate, mut samples, mut length) = (stream.rate, Vec::new(), 0_u64);
    let seconds = |length: u64| format!("{:.2} s", length as f64 / f64::from(rate));
    let at = |length, fault: Fault| fault.at(format_args!("at {}", seconds(length)));
    while let Some(packet) = stream.packet().map_err(|fault| at(length, fault))? {
        if samples.len() <= LONGEST_DECODED {
            stream.decode(&packet, &mut samples).map_err(|fault| at(length, fault))?;
            length = samples.len() as u64;
        } else {
            length = length.saturating_add(packet.dur.get());
        }
    }
    if length < stream.least_length() {
        let (found, declared) = (seconds(length), seconds(stream.declared_length.unwrap_or(0)));
        return Err(Fault::malformed(format!(
            "it is cut short or garbled: it has {found} of the {declared} that it declares"
        )));
    }
    let samples = match samples.len() {
        0 => return Err(Fault::malformed("it has no samples")),
        1..=LONGEST_DECODED => Samples::Decoded(samples.into()),
        _ => Samples::Encoded(file),
    };
    Ok(SoundFile { rate, length, samples })
}

fn check_channels(count: usize) -> Result<()> {
    match count {
        1 | 2 => Ok(()),
        _ => Err(Fault::unsupported(format!("it has {count} channels; save it as mono or stereo"))),
    }
}

fn ran_out(error: &Error) -> bool {
    matches!(error, Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof)
}

fn fault(error: Error) -> Fault {
    match error {
        _ if ran_out(&error) => Fault::malformed("it is cut short"),
        Error::DecodeError(cause) => Fault::malformed(cause),
        Error::Unsupported(cause) | Error::LimitError(cause) => Fault::unsupported(cause),
        Error::ResetRequired => Fault::unsupported("it chains several streams; save it as one"),
        error => Fault::malformed(error.to_string()),
    }
}
