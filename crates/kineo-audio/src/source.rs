//! A sound's samples in order, round and round: from memory, or from a thread that decodes ahead.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::{mem, thread};

use kineo_assets::{Samples, SoundFile, SoundStream};

/// The fewest samples in a piece of a stream, but for its last.
const PIECE: usize = 4096;

/// How many pieces are decoded ahead: two thirds of a second at 48 kHz.
const AHEAD: usize = 8;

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
    /// The sound's end. Its first sample follows.
    Seam,
    /// The decoder is behind.
    Late,
    /// The decoder has given up.
    Lost,
}

/// Samples of a stream. An empty one marks the sound's end.
type Piece = Vec<[f32; 2]>;

pub enum Source {
    Memory { samples: Arc<[[f32; 2]]>, at: usize },
    Stream { piece: Piece, at: usize, full: Receiver<Piece>, spent: SyncSender<Piece>, pace: Pace },
}

impl Source {
    pub fn new(file: &SoundFile, pace: Pace) -> Source {
        let file = match &file.samples {
            Samples::Decoded(samples) => return Source::Memory { samples: samples.clone(), at: 0 },
            Samples::Encoded(file) => file.clone(),
        };
        // Spent pieces go back, so that the device's thread frees no memory.
        let ((fill, full), (spent, reuse)) = (sync_channel(AHEAD), sync_channel(AHEAD + 4));
        // If no thread can be had, the channel closes and the sound ends.
        let _ = thread::Builder::new()
            .name("kineo-stream".into())
            .spawn(move || decode_ahead(&file, &fill, &reuse));
        Source::Stream { piece: Vec::new(), at: 0, full, spent, pace }
    }

    #[inline]
    pub fn next(&mut self) -> Next {
        let (samples, at): (&[_], _) = match self {
            Source::Memory { samples, at } => (samples, at),
            Source::Stream { piece, at, full, spent, pace } => {
                if *at == piece.len() {
                    let next = match pace {
                        Pace::Live => full.try_recv(),
                        Pace::Exact => full.recv().map_err(TryRecvError::from),
                    };
                    match next {
                        Ok(next) => drop(spent.try_send(mem::replace(piece, next))),
                        Err(TryRecvError::Empty) => return Next::Late,
                        Err(TryRecvError::Disconnected) => return Next::Lost,
                    }
                    *at = 0;
                }
                (piece, at)
            }
        };
        let sample = samples.get(*at);
        *at = if sample.is_some() { *at + 1 } else { 0 };
        sample.map_or(Next::Seam, |sample| Next::Sample(*sample))
    }
}

/// Decodes the file over and over, until its Source is dropped. Each round opens it anew: that is
/// exact to the sample in every format, as seeking is not.
fn decode_ahead(file: &Arc<[u8]>, fill: &SyncSender<Piece>, reuse: &Receiver<Piece>) {
    while let Some(mut stream) = SoundStream::new(file.clone()) {
        loop {
            let mut piece = reuse.try_recv().unwrap_or_default();
            piece.clear();
            while piece.len() < PIECE && stream.read(&mut piece) {}
            let ended = piece.is_empty();
            if fill.send(piece).is_err() {
                return;
            }
            if ended {
                break;
            }
        }
    }
}
