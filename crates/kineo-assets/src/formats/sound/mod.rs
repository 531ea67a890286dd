//! Sound files: a short one as its samples, a long one as a file that is decoded as it plays.
//!
//! `layout` tells the format from the bytes, and has `wav`, `ogg` or `mp3` find the file's parts:
//! one, or more where files were joined. A `stream` runs their packets through symphonia's
//! decoders or through `opus`, and `convert` makes stereo of one rate of them. `tags` and `loops`
//! read what lies around the samples, and `foreign` names the formats that are not read.

mod convert;
mod foreign;
mod layout;
mod loops;
mod mp3;
mod ogg;
#[cfg(feature = "opus")]
mod opus;
mod stream;
mod tags;
mod wav;

use std::ops::Range;
use std::sync::Arc;

use self::layout::{Layout, Part};
pub use self::stream::{Encoded, SoundStream};
use crate::fault::{Fault, Flaws, Result};
use crate::formats::readers::Reader;

/// The most samples that are kept decoded: ten seconds at 48 kHz, in under 4 MB.
const LONGEST_DECODED: usize = 480_000;

/// An Ogg whose first sample is later than this was captured from a running stream.
const LATE_START: i64 = 8192;

/// A sound that loaded. It has at least one sample.
pub struct SoundFile {
    /// Samples a second.
    pub rate: u32,
    /// How many samples it has.
    pub length: u64,
    /// The samples that a loop repeats, at least one: those that the file marks, or else all.
    pub repeated: Range<u64>,
    /// Where they come from.
    pub samples: Samples,
}

/// A sound's samples, each a left and a right value. A mono sound has both alike.
pub enum Samples {
    /// All of a short sound.
    Decoded(Arc<[[f32; 2]]>),
    /// The file of a long one, for a [`SoundStream`].
    Encoded(Arc<Encoded>),
}

/// The bits of the readers that a compressed sound may need.
pub(crate) fn readers_of(bytes: &[u8]) -> u32 {
    let holds = |magic: &[u8]| bytes.windows(magic.len()).any(|it| it == magic);
    // An MP3 has no signature.
    let needs = [
        (Reader::Mp3, !bytes.starts_with(b"OggS")),
        (Reader::Opus, holds(ogg::OPUS)),
        (Reader::Vorbis, ogg::CODECS.into_iter().any(holds)),
    ];
    needs.into_iter().filter(|it| it.1).map(|it| it.0 as u32).sum()
}

/// Decodes a short sound. Of a long one it decodes the start, and only measures the rest.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<(SoundFile, Flaws)> {
    let mut layout = Layout::of(&bytes)?;
    let (rate, length) = measure(&bytes, &mut layout)?;
    let Layout { parts, marks, flaws: mut mended, .. } = layout;
    let is_mp3 = matches!(parts[0], Part::Mp3(_));
    let encoded = Encoded { bytes, parts, rate };

    let (mut stream, mut samples) = (SoundStream::new(&encoded, 0), Vec::new());
    while samples.len() <= LONGEST_DECODED && stream.read(&mut samples) {}
    if let Some((at, fault)) = stream.into_fault() {
        let fault = fault.at(format_args!("at {}", seconds(at, rate)));
        // Each frame of an MP3 stands nearly alone, and players pass over a bad one.
        if !is_mp3 || samples.iter().all(|sample| *sample == [0.0; 2]) {
            return Err(fault);
        }
        mended.push(format!("{}; what is garbled is silent, so save it again", fault.cause));
    }

    let repeated = marks.within(length, rate).unwrap_or_else(|flaw| {
        mended.push(flaw);
        0..length
    });
    let samples = match length > LONGEST_DECODED as u64 {
        true => Samples::Encoded(Arc::new(encoded)),
        false => Samples::Decoded(samples.into()),
    };
    Ok((SoundFile { rate, length, repeated, samples }, Flaws { mended, ..Flaws::default() }))
}

/// The highest sample rate among the parts, and the length of them all at that rate. It also notes
/// the loop marks among the first part's comments.
fn measure(bytes: &[u8], layout: &mut Layout) -> Result<(u32, u64)> {
    let (mut sizes, mut is_capture) = (Vec::new(), false);
    // What is trimmed is decoded too, and a few bytes of Opus can ask for seconds of it.
    let mut trim_allowed = LONGEST_DECODED as u64;
    for part in &layout.parts {
        let (track, mut length) = (part.open(bytes)?, 0_u64);
        let rate = track.rate;
        if sizes.is_empty() {
            track.comments.iter().for_each(|(key, value)| layout.marks.note(key, value));
        }
        for packet in track.packets {
            let packet =
                packet.map_err(|fault| fault.at(format_args!("at {}", seconds(length, rate))))?;
            is_capture |= length == 0 && packet.pts.get() > LATE_START;
            length += packet.dur.get();
            if matches!(part, Part::Opus(_)) {
                let trimmed = packet.trim_start.get() + packet.trim_end.get();
                trim_allowed = (trim_allowed + packet.dur.get()).checked_sub(trimmed).ok_or_else(|| {
                    Fault::malformed("its chained streams skip over 10 s more than they play; encode it as one")
                })?;
            }
        }
        if length < track.least_length {
            let (found, declared) = (seconds(length, rate), seconds(track.least_length, rate));
            return Err(cut_short(&found, &declared));
        }
        sizes.push((rate, length));
    }
    // A capture ends wherever it was stopped.
    if layout.is_cut && !is_capture {
        return Err(Fault::malformed("it is cut short"));
    }
    let highest = sizes.iter().map(|(rate, _)| *rate).max().unwrap_or_default();
    match sizes.iter().map(|&(rate, length)| convert::length_at(length, rate, highest)).sum() {
        0 => Err(Fault::malformed("it has no samples")),
        length => Ok((highest, length)),
    }
}

fn seconds(length: u64, rate: u32) -> String {
    format!("{:.2} s", length as f64 / f64::from(rate))
}

fn cut_short(found: &str, declared: &str) -> Fault {
    Fault::malformed(format!(
        "it is cut short or garbled: it has {found} of the {declared} that it declares"
    ))
}
