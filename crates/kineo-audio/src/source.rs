//! A sound's samples in the order that they play: from memory, or from a job that decodes ahead.

use std::mem;
use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};

use kineo_assets::{Encoded, Samples, SoundFile, SoundStream};
use kineo_platform::jobs::{Output, Producer};

/// The fewest samples in a piece of a stream, but for the last of a round.
const PIECE: usize = 4096;

/// How many pieces are decoded ahead: two thirds of a second at 48 kHz.
const AHEAD: usize = 8;

/// A streamed loop of up to this many samples is kept decoded, as finding its start again at each
/// round could take longer than playing it. Decoding it takes far less than what lies ahead lasts.
const LONGEST_KEPT: u64 = 1 << 17;

/// Whether the mix may wait for a decoder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// A device cannot wait.
    Live,
    /// An off-line mix does, so that it never depends on the threads' timing.
    Exact,
}

pub enum Next {
    Sample([f32; 2]),
    /// The decoder is behind.
    Late,
    End,
}

/// A sound has an intro, a loop and a tail. The first and the last are mostly empty.
pub enum Source {
    Memory {
        samples: Arc<[[f32; 2]]>,
        repeated: Range<usize>,
        at: usize,
    },
    Stream {
        /// The intro, and then the loop over and over.
        rounds: Option<Feed>,
        /// It has a decoder of its own, as any round may turn out to be the last.
        tail: Option<Feed>,
        has_left_loop: bool,
    },
}

impl Source {
    /// Begins at the sample `first`. `repeated` has at least one sample, and none past the end.
    pub fn new(file: &SoundFile, first: u64, repeated: Range<u64>, pace: Pace) -> Source {
        let Range { start, end } = repeated;
        match &file.samples {
            Samples::Decoded(samples) => {
                let repeated = start as usize..end as usize;
                Source::Memory { samples: samples.clone(), repeated, at: first as usize }
            }
            Samples::Encoded(encoded) => {
                let feed = |first, again| Feed::start(encoded.clone(), first, again, pace);
                Source::Stream {
                    rounds: (first < end).then(|| feed(first..end, Some(start..end))),
                    tail: (end < file.length).then(|| feed(first.max(end)..file.length, None)),
                    has_left_loop: false,
                }
            }
        }
    }

    /// Whether the loop's last sample, or a later one, was the last to be taken.
    #[inline]
    pub fn has_ended_round(&self) -> bool {
        match self {
            Source::Memory { repeated, at, .. } => *at >= repeated.end,
            Source::Stream { rounds, .. } => rounds
                .as_ref()
                .is_none_or(|it| it.piece.ends_round && it.at == it.piece.samples.len()),
        }
    }

    /// `looping` decides what follows the loop's last sample: its first, or the tail.
    #[inline]
    pub fn next(&mut self, looping: bool) -> Next {
        match self {
            Source::Memory { samples, repeated, at } => {
                if looping && *at == repeated.end {
                    *at = repeated.start;
                }
                *at += 1;
                samples.get(*at - 1).map_or(Next::End, |sample| Next::Sample(*sample))
            }
            Source::Stream { rounds, tail, has_left_loop } => {
                if !*has_left_loop {
                    match rounds.as_mut().map_or(Next::End, |rounds| rounds.next(looping)) {
                        Next::End => *has_left_loop = true,
                        next => return next,
                    }
                }
                tail.as_mut().map_or(Next::End, |tail| tail.next(false))
            }
        }
    }
}

/// Samples of a stream.
#[derive(Default)]
struct Piece {
    samples: Vec<[f32; 2]>,
    ends_round: bool,
    /// Whether it is the whole loop, which nothing else follows.
    repeats: bool,
}

/// The mixer's end of a job that decodes.
pub struct Feed {
    piece: Piece,
    at: usize,
    full: Producer<Piece>,
    /// Spent pieces go back, so that the device's thread frees no memory while it plays.
    spent: SyncSender<Piece>,
    pace: Pace,
}

impl Feed {
    /// Of the samples `first`, and then of those of `again` over and over.
    fn start(file: Arc<Encoded>, first: Range<u64>, again: Option<Range<u64>>, pace: Pace) -> Feed {
        let (spent, reuse) = sync_channel(AHEAD + 4);
        let full = Producer::start("kineo-stream", AHEAD, |fill| async move {
            Decoder { file, fill, reuse }.run(first, again).await;
        });
        Feed { piece: Piece::default(), at: 0, full, spent, pace }
    }

    #[inline]
    fn next(&mut self, looping: bool) -> Next {
        if self.at == self.piece.samples.len() {
            if self.piece.ends_round && !looping {
                return Next::End;
            }
            if !self.piece.repeats {
                let next = match self.pace {
                    Pace::Live => self.full.try_receive(),
                    Pace::Exact => self.full.receive().ok_or(TryRecvError::Disconnected),
                };
                match next {
                    Ok(next) => drop(self.spent.try_send(mem::replace(&mut self.piece, next))),
                    Err(TryRecvError::Empty) => return Next::Late,
                    Err(TryRecvError::Disconnected) => return Next::End,
                }
            }
            self.at = 0;
        }
        self.at += 1;
        Next::Sample(self.piece.samples[self.at - 1])
    }
}

/// The job's end. It stops when the Feed is dropped.
struct Decoder {
    file: Arc<Encoded>,
    fill: Output<Piece>,
    reuse: Receiver<Piece>,
}

impl Decoder {
    async fn run(&mut self, first: Range<u64>, again: Option<Range<u64>>) -> Option<()> {
        self.send_round(first, false).await?;
        let again = again?;
        if again.end - again.start <= LONGEST_KEPT {
            return self.send_round(again, true).await;
        }
        loop {
            self.send_round(again.clone(), false).await?;
        }
    }

    /// Sends the samples in pieces, of which none is empty; or as one that `repeats`.
    async fn send_round(&mut self, span: Range<u64>, repeats: bool) -> Option<()> {
        let mut stream = SoundStream::new(&self.file, span.start);
        let mut left = usize::try_from(span.end - span.start).unwrap_or(usize::MAX);
        while left > 0 {
            let mut samples = self.reuse.try_recv().unwrap_or_default().samples;
            samples.clear();
            let wanted = if repeats { left } else { left.min(PIECE) };
            while samples.len() < wanted {
                stream.read(&mut samples).then_some(())?;
            }
            samples.truncate(left);
            left -= samples.len();
            self.fill.send(Piece { samples, ends_round: left == 0, repeats }).await?;
        }
        Some(())
    }
}

/// The sample that is this many seconds into a file, which may be past its end.
pub fn sample_at(file: &SoundFile, seconds: f32) -> u64 {
    (f64::from(seconds) * f64::from(file.rate)).round() as u64
}
