//! The packets of an Ogg Opus stream, each with the samples that it adds to the sound.

use std::collections::VecDeque;
use std::mem;

use ropus::opus::decoder::opus_packet_get_nb_samples;
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};

use super::{MAGIC, RATE, garbled_packet};
use crate::fault::Result;
use crate::formats::sound::ogg::{self, Page};

/// Joins the segments of one stream's pages into packets.
pub struct Demuxer<'a> {
    pages: Box<dyn Iterator<Item = Page<'a>> + Send + 'a>,
    /// The packets that the latest page has ended, and that have not been taken.
    whole: VecDeque<Vec<u8>>,
    partial: Vec<u8>,
}

impl<'a> Demuxer<'a> {
    pub fn new(part: &'a [u8]) -> Demuxer<'a> {
        let first = ogg::pages(part).find(|page| page.body.starts_with(MAGIC));
        let serial = first.map(|page| page.serial());
        let pages = Box::new(ogg::pages(part).filter(move |page| Some(page.serial()) == serial));
        Demuxer { pages, whole: VecDeque::new(), partial: Vec::new() }
    }

    pub fn next_header(&mut self) -> Option<Vec<u8>> {
        while self.whole.is_empty() {
            self.read_page()?;
        }
        self.whole.pop_front()
    }

    fn read_page(&mut self) -> Option<Page<'a>> {
        let page = self.pages.next()?;
        // A capture may begin, or have a gap, in the middle of a packet.
        let mut lacks_start = page.is_continued() && self.partial.is_empty();
        if !page.is_continued() {
            self.partial.clear();
        }
        for segment in page.segments() {
            self.partial.extend(segment);
            if lacks_start {
                (lacks_start, self.partial) = (segment.len() == 255, Vec::new());
            } else if segment.len() < 255 {
                self.whole.push_back(mem::take(&mut self.partial));
            }
        }
        Some(page)
    }
}

/// Trims the pre-skip from the first packets, and the padding from the last.
pub(super) struct Timed<'a> {
    demuxer: Demuxer<'a>,
    /// How much of the pre-skip is still to come.
    unskipped: u64,
    /// How many more samples belong to the stream, once its last page has told.
    left: u64,
    /// The time of the latest page that ended a packet.
    time: Option<u64>,
    /// The time of the stream's first sample, which is late in a capture.
    origin: u64,
}

impl<'a> Timed<'a> {
    pub fn new(demuxer: Demuxer<'a>, pre_skip: u16) -> Timed<'a> {
        Timed { demuxer, unskipped: pre_skip.into(), left: u64::MAX, time: None, origin: 0 }
    }

    fn read_page(&mut self) -> Option<()> {
        let page = self.demuxer.read_page()?;
        let Some(end) = u64::try_from(page.time()).ok().filter(|_| !self.demuxer.whole.is_empty())
        else {
            return Some(());
        };
        if self.time.is_none() {
            let samples = self.demuxer.whole.iter().filter_map(|packet| samples_in(packet));
            self.origin = end.saturating_sub(samples.sum());
        }
        let start = self.time.replace(end).unwrap_or(self.origin);
        if page.is_last() {
            self.left = end.saturating_sub(start);
        }
        Some(())
    }
}

impl Iterator for Timed<'_> {
    type Item = Result<Packet>;

    fn next(&mut self) -> Option<Result<Packet>> {
        while self.demuxer.whole.is_empty() {
            self.read_page()?;
        }
        let bytes = self.demuxer.whole.pop_front().filter(|_| self.left > 0)?;
        let Some(count) = samples_in(&bytes) else { return Some(Err(garbled_packet())) };
        let end = count.min(self.left);
        let start = end.min(self.unskipped);
        (self.left, self.unskipped) = (self.left - end, self.unskipped - start);
        // Only the first packet's time is looked at.
        let time = Timestamp::new(self.origin as i64);
        let mut packet = Packet::new(0, time, Duration::new(end - start), bytes);
        (packet.trim_start, packet.trim_end) = (Duration::new(start), Duration::new(count - end));
        Some(Ok(packet))
    }
}

fn samples_in(packet: &[u8]) -> Option<u64> {
    let count = (!packet.is_empty()).then(|| opus_packet_get_nb_samples(packet, RATE).ok())??;
    u64::try_from(count).ok().filter(|count| *count > 0)
}
