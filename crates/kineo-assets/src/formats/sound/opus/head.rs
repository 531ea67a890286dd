//! The identification header and the comment header of an Ogg Opus stream.

use symphonia::core::audio::{Channels, Position};

use super::garbled_headers;
use crate::fault::{Fault, Result};
use crate::formats::sound::layout::bytes_at;

const MOST_CHANNELS: u8 = 8;

pub struct Head {
    pub channels: Channels,
    /// For each of `channels`, the decoded channel that it plays.
    pub mapping: Vec<u8>,
    /// How many streams each packet holds, and how many of those are stereo.
    pub streams: [u8; 2],
    /// How many samples at the start are not part of the sound.
    pub pre_skip: u16,
    pub gain: f32,
}

impl Head {
    pub fn read(packet: &[u8]) -> Result<Head> {
        let fields = bytes_at(packet, super::MAGIC.len()).ok_or_else(garbled_headers)?;
        let [version, count, skip_low, skip_high, _, _, _, _, gain_low, gain_high, family] = fields;
        let refuse = |what: String| Err(Fault::unsupported(format!("it {what}")));
        match (version, family, count) {
            (16.., ..) => return refuse(format!("is Ogg Opus of version {version}, not 1")),
            (_, _, 0) | (_, 0, 3..) => return Err(garbled_headers()),
            _ if count > MOST_CHANNELS => {
                return refuse(format!("has {count} channels, more than 8; save it as stereo"));
            }
            (_, 0 | 1, _) | (_, 255, 1 | 2) => {}
            _ => {
                return refuse(format!(
                    "gives its channels no speakers (Opus mapping family {family}); save it as \
                     stereo or surround"
                ));
            }
        }
        let plain = [1, count - 1, 0, 1];
        let table = if family == 0 { &plain } else { &packet[19..] };
        let [all @ 1..=MOST_CHANNELS, coupled, ref mapping @ ..] = *table else {
            return Err(garbled_headers());
        };
        let mapping = mapping.get(..count.into()).ok_or_else(garbled_headers)?;
        // symphonia orders channels by the bits of their positions.
        let mut order = Vec::from_iter(speakers(count).into_iter().zip(mapping));
        order.sort_by_key(|(speaker, _)| speaker.bits());
        // The gain is in 1/256 dB.
        let decibels = f32::from(i16::from_le_bytes([gain_low, gain_high])) / 256.0;
        Ok(Head {
            channels: Channels::Positioned(order.iter().map(|(speaker, _)| *speaker).collect()),
            mapping: order.iter().map(|(_, source)| **source).collect(),
            streams: [all, coupled],
            pre_skip: u16::from_le_bytes([skip_low, skip_high]),
            gain: libm::exp10f(decibels / 20.0),
        })
    }
}

/// The speakers of so many channels, in the order that Opus has from Vorbis.
fn speakers(count: u8) -> Vec<Position> {
    use Position as At;
    let front = [At::FRONT_LEFT, At::FRONT_CENTER, At::FRONT_RIGHT];
    let (sides, rear) = ([At::SIDE_LEFT, At::SIDE_RIGHT], [At::REAR_LEFT, At::REAR_RIGHT]);
    match count {
        1 => vec![At::FRONT_CENTER],
        2 => vec![At::FRONT_LEFT, At::FRONT_RIGHT],
        3 => front.to_vec(),
        4 => [[At::FRONT_LEFT, At::FRONT_RIGHT], rear].concat(),
        5 => [&front[..], &rear].concat(),
        6 => [&front[..], &rear, &[At::LFE1]].concat(),
        7 => [&front[..], &sides, &[At::REAR_CENTER, At::LFE1]].concat(),
        _ => [&front[..], &sides, &rear, &[At::LFE1]].concat(),
    }
}

/// The names and values in a comment header, as far as it is whole; `None` if it is not one.
pub fn comments(packet: &[u8]) -> Option<Vec<(String, String)>> {
    fn number(rest: &mut &[u8]) -> Option<usize> {
        Some(u32::from_le_bytes(bytes_at(rest.split_off(..4)?, 0)?) as usize)
    }
    fn text<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
        let size = number(rest)?;
        rest.split_off(..size)
    }
    let rest = &mut packet.strip_prefix(b"OpusTags")?;
    let count = text(rest).and_then(|_vendor| number(rest)).unwrap_or(0);
    let pair = |comment| {
        let (name, value) = str::from_utf8(comment).ok()?.split_once('=')?;
        Some((name.into(), value.into()))
    };
    Some((0..count).map_while(|_| text(rest)).filter_map(pair).collect())
}
