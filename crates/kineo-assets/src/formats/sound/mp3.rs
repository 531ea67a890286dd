//! Finds an MP3's frames, and the runs of them that were each encoded as one file.
//!
//! symphonia's reader ends a file at a length that it guesses, or that the first of several joined
//! files declares.

use std::iter;
use std::ops::Range;

use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};

use super::layout::{Packets, Part, bytes_at};
use super::tags;

/// The kbit/s that a header's index stands for, in MPEG-1 and in the later versions.
const BITRATES: [[u32; 14]; 2] = [
    [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
    [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
];

/// The samples that any decoder adds at the start, beside the encoder's own.
const DECODER_DELAY: u64 = 529;

/// What the header of a layer III frame says.
#[derive(Clone, Copy)]
struct Header {
    rate: u32,
    is_mono: bool,
    /// The frame's bytes, with the header.
    size: usize,
}

impl Header {
    fn of(bytes: &[u8]) -> Option<Header> {
        let [0xff, kind, speed, mode] = bytes_at(bytes, 0)? else { return None };
        let divisor = match kind & !1 {
            0xfa => 1,
            0xf2 => 2,
            0xe2 => 4,
            _ => return None,
        };
        let rate = [44_100, 48_000, 32_000].get(usize::from(speed >> 2 & 3))? / divisor;
        let index = usize::from(speed >> 4).checked_sub(1)?;
        let bitrate = BITRATES[usize::from(divisor > 1)].get(index)?;
        let size = if divisor == 1 { 144_000 } else { 72_000 } * bitrate / rate;
        Some(Header {
            rate,
            is_mono: mode >> 6 == 3,
            size: size as usize + usize::from(speed >> 1 & 1),
        })
    }

    fn is_mpeg_1(self) -> bool {
        self.rate >= 32_000
    }

    fn samples(self) -> u64 {
        if self.is_mpeg_1() { 1152 } else { 576 }
    }
}

/// Whether frames start here. Any bytes may look like one header, so it takes three in a row, or
/// all that there are.
pub fn begins(mut bytes: &[u8]) -> bool {
    let Some(first) = Header::of(bytes) else { return false };
    for _ in 0..3 {
        let Some(header) = Header::of(bytes).filter(|it| it.rate == first.rate) else {
            return bytes.is_empty() || bytes.starts_with(b"TAG") || tags::skip(bytes, 0) > 0;
        };
        let Some(rest) = bytes.get(header.size..) else { return false };
        bytes = rest;
    }
    true
}

/// Each whole frame in a span that starts with one, and where it starts.
fn frames(file: &[u8], span: Range<usize>) -> impl Iterator<Item = (usize, Header)> {
    let (bytes, mut at) = (&file[..span.end], span.start);
    let mut rate = bytes.get(at..).and_then(Header::of).map(|it| it.rate);
    iter::from_fn(move || {
        loop {
            let rest = bytes.get(at..).filter(|rest| !rest.is_empty())?;
            let header = Header::of(rest).filter(|it| it.size <= rest.len());
            if let Some(header) = header.filter(|it| rate == Some(it.rate) || begins(rest)) {
                (at, rate) = (at + header.size, Some(header.rate));
                return Some((at - header.size, header));
            }
            (at, rate) = (tags::skip(bytes, at).max(at + 1), None);
        }
    })
}

/// What an encoder notes in a first frame that holds no sound.
#[derive(Clone, Copy, Default)]
struct Info {
    frames: Option<u64>,
    /// The samples to leave out at the start, and at the end.
    delay: u64,
    padding: u64,
}

impl Info {
    fn of(frame: &[u8], header: Header) -> Option<Info> {
        let word = |at| bytes_at(frame, at).map(u32::from_be_bytes);
        let count = |at| word(at).filter(|count| *count > 0).map(u64::from);
        let is_at = |at: usize, name: &[u8; 4]| {
            bytes_at(frame, at) == Some(*name) && frame[6..at].iter().all(|byte| *byte == 0)
        };
        if is_at(36, b"VBRI") {
            return Some(Info::default());
        }
        let start =
            4 + [[17, 9], [32, 17]][usize::from(header.is_mpeg_1())][usize::from(header.is_mono)];
        let flags = word(start + 4).filter(|_| is_at(start, b"Xing") || is_at(start, b"Info"))?;
        let info = Info { frames: count(start + 8).filter(|_| flags & 1 != 0), ..Info::default() };
        // LAME's fields follow those that the flags name: frames, bytes, a seek table and a quality.
        let sizes = [4, 4, 100, 4].into_iter().enumerate().filter(|(bit, _)| flags >> bit & 1 != 0);
        let lame = start + 8 + sizes.map(|(_, size)| size).sum::<usize>();
        let encoder = bytes_at(frame, lame).filter(|it| [b"LAME", b"Lavf", b"Lavc"].contains(&it));
        Some(encoder.and(word(lame + 20)).map(u64::from).map_or(info, |trims| Info {
            delay: (trims >> 12 & 0xfff) + DECODER_DELAY,
            padding: (trims & 0xfff).saturating_sub(DECODER_DELAY),
            ..info
        }))
    }
}

/// Frames that are alike, and that one decoder takes in a row.
pub struct Run {
    /// From its first frame to the end of the file's last.
    span: Range<usize>,
    header: Header,
    frames: u64,
    info: Info,
}

pub fn runs(file: &[u8], span: Range<usize>) -> Vec<Part> {
    let (mut runs, mut noted) = (Vec::<Run>::new(), None);
    for (at, header) in frames(file, span.clone()) {
        if let Some(info) = Info::of(&file[at..at + header.size], header) {
            noted = Some(info);
            continue;
        }
        let goes_on = |run: &&mut Run| {
            (run.header.rate, run.header.is_mono) == (header.rate, header.is_mono)
                && run.info.frames != Some(run.frames)
        };
        match runs.last_mut().filter(goes_on).filter(|_| noted.is_none()) {
            Some(run) => run.frames += 1,
            None => {
                let info = noted.take().unwrap_or_default();
                runs.push(Run { span: at..span.end, header, frames: 1, info });
            }
        }
    }
    runs.into_iter().map(Part::Mp3).collect()
}

impl Run {
    pub fn parameters(&self) -> AudioCodecParameters {
        let right = if self.header.is_mono { Position::empty() } else { Position::FRONT_RIGHT };
        let mut parameters = AudioCodecParameters::new();
        (parameters.for_codec(CODEC_ID_MP3).with_sample_rate(self.header.rate))
            .with_channels(Channels::Positioned(Position::FRONT_LEFT | right));
        parameters
    }

    pub fn packets<'a>(&self, file: &'a [u8]) -> Packets<'a> {
        let (Info { frames: declared, delay, padding }, each) = (self.info, self.header.samples());
        let end = (declared.unwrap_or(self.frames) * each).saturating_sub(padding).max(delay);
        let packet = move |(index, (at, header)): (u64, (usize, Header))| {
            let [start, end] = [delay, end].map(|it| it.saturating_sub(index * each).min(each));
            let (bytes, length) = (&file[at..at + header.size], Duration::new(end - start));
            let mut packet = Packet::new(0, Timestamp::ZERO, length, bytes);
            (packet.trim_start, packet.trim_end) =
                (Duration::new(start), Duration::new(each - end));
            Ok(packet)
        };
        Box::new((0..self.frames).zip(frames(file, self.span.clone())).map(packet))
    }
}
