//! WAV files, as programs really write them: their samples as packets, and their loop.
//!
//! symphonia's reader holds a file to the letter of the format, and does not read loops.

mod chunks;
mod format;

use std::ops::Range;

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};

use self::chunks::{Chunks, Fields};
use self::format::Format;
use super::layout::{Layout, Packets, Part, bytes_at};
use super::loops::Mark;
use super::{cut_short, mp3, seconds};
use crate::fault::{Fault, Result};

/// About how many samples go into a packet.
const PACKET: usize = 2048;

/// A file that lacks more than one in this many of the bytes that it declares is refused.
const MOST_MISSING: u64 = 20;

pub fn begins(bytes: &[u8]) -> bool {
    bytes_at(bytes, 8) == Some(*b"WAVE")
        && [b"RIFF", b"RIFX", b"RF64", b"BW64"].iter().any(|magic| bytes.starts_with(*magic))
}

/// A file's samples.
pub struct Data {
    format: Format,
    span: Range<usize>,
    length: u64,
}

pub fn layout(file: &[u8], start: usize) -> Result<Layout> {
    let chunks = Chunks::of(file, start);
    let lacks = |id| Fault::malformed(format!("it is cut short or garbled: it has no {id} chunk"));
    let fields = chunks.format.ok_or_else(|| lacks("fmt"))?;
    let span = chunks.data.ok_or_else(|| lacks("data"))?;
    let mut layout = Layout::default();
    chunks.sampler.into_iter().for_each(|sampler| read_loop(sampler, &mut layout));
    if format::tag(fields) == Some(format::MP3) {
        return Ok(Layout { parts: mp3::runs(file, span), ..layout });
    }

    let format = Format::of(fields)?;
    let (block, each) = (format.block as u64, format.samples_in_block(format.block) as u64);
    let length_of =
        |size: u64| size / block * each + format.samples_in_block((size % block) as usize) as u64;
    let (size, declared) = (span.len() as u64, span.len() as u64 + chunks.missing);
    let found = length_of(size);
    if chunks.missing > 0 {
        let [found, whole] = [found, length_of(declared)].map(|it| seconds(it, format.rate));
        if chunks.missing > declared / MOST_MISSING {
            return Err(cut_short(&found, &whole));
        }
        layout.flaws.push(format!(
            "it lacks the last {} bytes that it declares, and plays for {found}; save it again",
            chunks.missing
        ));
    }
    // The `fact` chunk tells how much of ADPCM's last block is sound, and not filling.
    let exact = chunks.fact.and_then(|fact| fact.u32(0)).map(u64::from);
    let length = exact.filter(|it| (1..=found).contains(it) && found - it < each).unwrap_or(found);
    Ok(Layout { parts: vec![Part::Wav(Data { format, span, length })], ..layout })
}

/// The first loop of a `smpl` chunk.
fn read_loop(sampler: Fields, layout: &mut Layout) {
    let [Some(1..), Some(kind), Some(first), Some(last @ 1..)] =
        [28, 40, 44, 48].map(|at| sampler.u32(at))
    else {
        return;
    };
    layout.marks.start = Some(Mark::Samples(first.into()));
    layout.marks.end = Some(Mark::Samples(u64::from(last) + 1));
    if let 1 | 2 = kind {
        let way = if kind == 1 { "back and forth" } else { "backward" };
        layout.flaws.push(format!(
            "its loop is marked to play {way}, and plays forward; save those samples as a forward loop"
        ));
    }
}

impl Data {
    pub fn parameters(&self) -> AudioCodecParameters {
        let Format { codec, rate, positions, block } = self.format;
        let each = self.format.samples_in_block(block);
        let mut parameters = AudioCodecParameters::new();
        (parameters.for_codec(codec).with_sample_rate(rate))
            .with_channels(Channels::Positioned(positions))
            .with_frames_per_block(each as u64)
            .with_max_frames_per_packet(PACKET.next_multiple_of(each) as u64);
        parameters
    }

    pub fn packets<'a>(&self, file: &'a [u8]) -> Packets<'a> {
        let (block, mut left) = (self.format.block, self.length);
        let each = self.format.samples_in_block(block);
        let packet = move |bytes: &[u8]| {
            // The last block may be short, and the decoder takes only whole ones.
            let (blocks, mut bytes) = (bytes.len().div_ceil(block), bytes.to_vec());
            bytes.resize(blocks * block, 0);
            let decoded = (blocks * each) as u64;
            let length = decoded.min(left);
            left -= length;
            let mut packet = Packet::new(0, Timestamp::ZERO, Duration::new(length), bytes);
            packet.trim_end = Duration::new(decoded - length);
            (length > 0).then_some(Ok(packet))
        };
        Box::new(file[self.span.clone()].chunks(PACKET.div_ceil(each) * block).map_while(packet))
    }
}
