//! Ogg Opus, as RFC 7845 lays it out. `head` reads its two headers, and `packets` its sound.
//!
//! symphonia has no decoder for it. Its Ogg reader is not used either, as that leaves the pre-skip
//! in and miscounts packets of more than 31 frames.

mod head;
mod packets;

use ropus::OpusMSDecoder;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::packet::Packet;

use self::head::Head;
use self::packets::{Demuxer, Timed};
use super::layout::Track;
use super::ogg::OPUS as MAGIC;
use crate::fault::{Fault, Result};

/// Opus counts its samples at this rate, whatever the rate of its source was.
const RATE: i32 = 48_000;

fn garbled_headers() -> Fault {
    Fault::malformed("its Opus headers are garbled")
}

fn garbled_packet() -> Fault {
    Fault::malformed("an Opus packet is garbled")
}

/// The first Opus stream among these pages.
pub fn open(pages: &[u8]) -> Result<Track<'_>> {
    let mut demuxer = Demuxer::new(pages);
    let first = demuxer.next_header().ok_or_else(garbled_headers)?;
    let head = Head::read(&first)?;
    let comments = demuxer.next_header().and_then(|tags| head::comments(&tags));
    let comments = comments.ok_or_else(garbled_headers)?;
    let mut parameters = AudioCodecParameters::new();
    (parameters.for_codec(CODEC_ID_OPUS).with_sample_rate(RATE as u32))
        .with_channels(head.channels)
        .with_extra_data(first.into());
    Ok(Track { comments, ..Track::new(parameters, Box::new(Timed::new(demuxer, head.pre_skip)))? })
}

pub struct Decoder {
    streams: OpusMSDecoder,
    channels: usize,
    /// From a 16-bit value to a sample, with the header's output gain.
    scale: f32,
    values: Vec<i16>,
}

impl Decoder {
    /// For a Track that [`open`] gave.
    pub fn new(parameters: &AudioCodecParameters) -> Result<Decoder> {
        let head = Head::read(parameters.extra_data.as_deref().unwrap_or_default())?;
        let (channels, [all, coupled]) = (head.mapping.len(), head.streams.map(i32::from));
        let streams = OpusMSDecoder::new(RATE, channels as i32, all, coupled, &head.mapping);
        let streams = streams.map_err(|_| garbled_headers())?;
        Ok(Decoder { streams, channels, scale: head.gain / 32_768.0, values: Vec::new() })
    }

    /// Replaces `interleaved` with the packet's samples, less those that are trimmed.
    pub fn decode(&mut self, packet: &Packet, interleaved: &mut Vec<f32>) -> Result<()> {
        let [skipped, kept, trimmed] =
            [packet.trim_start, packet.dur, packet.trim_end].map(|it| it.get() as usize);
        let size = i32::try_from(packet.data.len()).map_err(|_| garbled_packet())?;
        let count = skipped + kept + trimmed;
        self.values.resize(count * self.channels, 0);
        (self.streams.decode(Some(&packet.data), size, &mut self.values, count as i32, false))
            .map_err(|_| garbled_packet())?;
        let values = &self.values[skipped * self.channels..][..kept * self.channels];
        interleaved.clear();
        interleaved.extend(values.iter().map(|value| f32::from(*value) * self.scale));
        Ok(())
    }
}
