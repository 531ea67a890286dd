//! Sound files: 16-bit WAV, and 12-bit FLAC at a quarter of the size.

use super::{RATE, Signal};

/// Samples in a FLAC frame.
const BLOCK: usize = 1024;

impl Signal {
    /// A mono file. An end that is too quiet to hear is left off.
    pub fn wav(&self) -> Vec<u8> {
        let data: Vec<u8> =
            self.whole(16).take(self.heard()).flat_map(|it| (it as i16).to_le_bytes()).collect();
        let (word, size) = (u32::to_le_bytes, data.len() as u32);
        let riff = [*b"RIFF", word(36 + size), *b"WAVE"];
        // PCM and one channel; then two bytes to a frame and 16 bits to a sample.
        let format = [*b"fmt ", word(16), [1, 0, 1, 0], word(RATE), word(RATE * 2), [2, 0, 16, 0]];
        [riff.as_flattened(), format.as_flattened(), b"data", &word(size), &data].concat()
    }

    /// The same as FLAC, for a long effect.
    pub fn flac(&self) -> Vec<u8> {
        flac(&[Signal { samples: self.samples[..self.heard()].to_vec() }])
    }

    fn heard(&self) -> usize {
        self.samples.iter().rposition(|it| it.abs() > 0.002).map_or(0, |at| at + 1)
    }

    fn whole(&self, bits: u32) -> impl Iterator<Item = i32> {
        assert!(self.peak() <= 1.0, "the sound would clip; scale it with `peaking`");
        self.samples
            .iter()
            .map(move |sample| (sample * ((1 << (bits - 1)) - 1) as f32).round() as i32)
    }
}

/// A FLAC file of one channel, or of a left and a right one that are equally long. It
/// should peak near 1, to use all of its bits.
pub fn flac(channels: &[Signal]) -> Vec<u8> {
    let channels: Vec<Vec<i32>> = channels.iter().map(|it| it.whole(12).collect()).collect();
    let (length, last_channel) = (channels[0].len(), channels.len() as u64 - 1);
    let mut info = Bits::default();
    let (block, rate) = (BLOCK as u64, RATE.into());
    // The frames' sizes in bytes and the MD5 sum may be left as zero, for unknown.
    info.put(&[(0x80, 8), (34, 24), (block, 16), (block, 16), (0, 48)]);
    info.put(&[(rate, 20), (last_channel, 3), (11, 5), (length as u64, 36), (0, 64), (0, 64)]);
    let mut file = [b"fLaC", &info.bytes[..]].concat();

    for (number, start) in (0..length).step_by(BLOCK).enumerate() {
        let end = (start + BLOCK).min(length);
        let mut frame = Bits::default();
        // The length follows the number; the rate is the stream's; samples have 12 bits.
        frame.put(&[(0xfff8, 16), (7, 4), (0, 4), (last_channel, 4), (2, 3), (0, 1)]);
        // FLAC writes a frame's number as UTF-8 writes a character's.
        let number = char::from_u32(number as u32).expect("music is shorter than 40 minutes");
        number.to_string().bytes().for_each(|byte| frame.put(&[(byte.into(), 8)]));
        frame.put(&[((end - start - 1) as u64, 16)]);
        frame.put_crc(0x07, 8);
        channels.iter().for_each(|channel| put_subframe(&mut frame, &channel[start..end]));
        frame.put_crc(0x8005, 16);
        file.extend(frame.bytes);
    }
    file
}

/// Writes the samples' differences, of whichever order is the smallest, as Rice codes.
fn put_subframe(frame: &mut Bits, samples: &[i32]) {
    let differences = |it: &Vec<i32>| Some(it.windows(2).map(|it| it[1] - it[0]).collect());
    let orders = std::iter::successors(Some(samples.to_vec()), differences);
    let size = |values: &[i32]| values.iter().map(|it| u64::from(it.unsigned_abs())).sum::<u64>();
    let (order, rest) = (orders.take(samples.len().min(5)).enumerate())
        .min_by_key(|(_, values)| size(values))
        .expect("a frame is not empty");
    let low_bits = (size(&rest) * 3 / 2 / rest.len() as u64).max(1).ilog2().min(14);

    frame.put(&[(8 + order as u64, 7), (0, 1)]);
    samples[..order].iter().for_each(|&sample| frame.put(&[((sample as u16).into(), 12)]));
    frame.put(&[(0, 6), (low_bits.into(), 4)]);
    for value in rest {
        let folded = u64::from(((value << 1) ^ (value >> 31)) as u32);
        (0..folded >> low_bits).for_each(|_| frame.put(&[(0, 1)]));
        frame.put(&[(1, 1), (folded, low_bits)]);
    }
}

/// Bytes, filled from their highest bit.
#[derive(Default)]
struct Bits {
    bytes: Vec<u8>,
    free: u32,
}

impl Bits {
    /// Appends this many of each value's lowest bits.
    fn put(&mut self, fields: &[(u64, u32)]) {
        for &(value, width) in fields {
            for bit in (0..width).rev() {
                if self.free == 0 {
                    self.bytes.push(0);
                    self.free = 8;
                }
                self.free -= 1;
                let last = self.bytes.len() - 1;
                self.bytes[last] |= ((value >> bit & 1) as u8) << self.free;
            }
        }
    }

    /// Ends the last byte, and appends the checksum of all so far.
    fn put_crc(&mut self, polynomial: u64, width: u32) {
        let shift =
            |crc: u64, _| (crc << 1) ^ if crc >> (width - 1) & 1 == 1 { polynomial } else { 0 };
        let take = |crc: u64, &byte: &u8| (0..8).fold(crc ^ u64::from(byte) << (width - 8), shift);
        let crc = self.bytes.iter().fold(0, take);
        self.free = 0;
        self.put(&[(crc, width)]);
    }
}
