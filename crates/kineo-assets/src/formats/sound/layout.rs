//! Which format a sound file has, where its parts lie, and the packets of each.

use std::io::{Cursor, ErrorKind};
use std::iter;
use std::ops::Range;

use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;
use symphonia::default::formats::FlacReader;

use super::loops::Marks;
use super::{foreign, mp3, ogg, tags, wav};
use crate::fault::{Fault, Result};
use crate::formats::readers::{Reader, built};

/// How far into a file its sound may start, not counting tags.
const MOST_JUNK: usize = 1 << 20;

#[derive(Default)]
pub struct Layout {
    pub parts: Vec<Part>,
    pub marks: Marks,
    /// Whether an Ogg stops in the middle of a page.
    pub is_cut: bool,
    pub flaws: Vec<String>,
}

/// A stretch of a file that has one codec, one sample rate and one set of channels.
pub enum Part {
    Wav(wav::Data),
    Mp3(mp3::Run),
    Ogg(Range<usize>),
    Opus(Range<usize>),
    Flac(Range<usize>),
}

/// A Part that is open.
pub struct Track<'a> {
    pub parameters: AudioCodecParameters,
    pub rate: u32,
    /// Each one's `dur` is the number of samples that it adds to the sound.
    pub packets: Packets<'a>,
    /// The fewest samples that it has if it is whole.
    pub least_length: u64,
    pub comments: Vec<(String, String)>,
}

pub type Packets<'a> = Box<dyn Iterator<Item = Result<Packet>> + Send + 'a>;

impl Layout {
    /// The file's name plays no part: a sound is often saved under another format's extension.
    pub fn of(file: &[u8]) -> Result<Layout> {
        let first = tags::skip(file, 0);
        let head = file.get(first..).ok_or_else(|| Fault::malformed("it is cut short in a tag"))?;
        if !wav::begins(head) {
            foreign::format(head).map_or(Ok(()), |format| Err(foreign::refusal(format)))?;
        }
        let end = || tags::end_of_sound(file, first);
        let at = |start: usize| match &file[start..] {
            rest if wav::begins(rest) => Some(wav::layout(file, start)),
            rest if rest.starts_with(b"OggS\0") => Some(ogg::layout(file, start)),
            rest if rest.starts_with(b"fLaC") => {
                let parts = vec![Part::Flac(start..end().max(start))];
                Some(Ok(Layout { parts, ..Layout::default() }))
            }
            rest if mp3::begins(rest) => {
                Some(Ok(Layout { parts: mp3::runs(file, start..end()), ..Layout::default() }))
            }
            _ => None,
        };
        let mut layout = (first..file.len()).take(MOST_JUNK).find_map(at).ok_or_else(|| {
            Fault::malformed(
                "it is not a WAV, Ogg Vorbis, Opus, FLAC or MP3 file; save it as one of them",
            )
        })??;
        if first > 0 {
            tags::id3_comments(file).iter().for_each(|(key, value)| layout.marks.note(key, value));
        }
        Ok(layout)
    }
}

impl Part {
    pub fn open<'a>(&self, file: &'a [u8]) -> Result<Track<'a>> {
        let options = Default::default();
        match self {
            Part::Wav(data) => Track::new(data.parameters(), data.packets(file)),
            Part::Mp3(_) if Reader::Mp3.is_missing() => Err(Reader::Mp3.refusal()),
            Part::Mp3(run) => Track::new(run.parameters(), run.packets(file)),
            Part::Ogg(_) if Reader::Vorbis.is_missing() => Err(Reader::Vorbis.refusal()),
            Part::Ogg(span) => built!("vorbis", {
                use symphonia::default::formats::OggReader;
                let reader = OggReader::try_new(source(&file[span.clone()]), options);
                // What an Ogg declares is the time of its end, and it need not start at 0.
                Ok(Track { least_length: 0, ..Track::read(reader.map_err(fault)?)? })
            }),
            Part::Opus(_) if Reader::Opus.is_missing() => Err(Reader::Opus.refusal()),
            Part::Opus(span) => built!("opus", { super::opus::open(&file[span.clone()]) }),
            Part::Flac(span) => {
                let reader = FlacReader::try_new(source(&file[span.clone()]), options);
                Track::read(reader.map_err(fault)?)
            }
        }
    }
}

impl<'a> Track<'a> {
    pub fn new(parameters: AudioCodecParameters, packets: Packets<'a>) -> Result<Track<'a>> {
        let rate = parameters.sample_rate.unwrap_or(0);
        check_rate(rate)?;
        if parameters.channels.is_none() {
            return Err(Fault::unsupported("it has more than 8 channels; save it as stereo"));
        }
        Ok(Track { parameters, rate, packets, least_length: 0, comments: Vec::new() })
    }

    fn read(mut reader: impl FormatReader + 'a) -> Result<Track<'a>> {
        let garbled = || Fault::malformed("its headers are garbled");
        let track = reader.default_track(TrackType::Audio).ok_or_else(garbled)?;
        let Some(CodecParameters::Audio(parameters)) = track.codec_params.clone() else {
            return Err(garbled());
        };
        let (id, least_length) = (track.id, track.num_frames.unwrap_or(0));
        let comments = reader.metadata().current().map(tags::comments).unwrap_or_default();
        let packets = iter::from_fn(move || match reader.next_packet() {
            // The pages, or the declared length, tell whether that is too soon.
            Err(error) if ran_out(&error) => None,
            next => next.map_err(fault).transpose(),
        });
        let packets = packets.filter(move |it| !it.as_ref().is_ok_and(|it| it.track_id != id));
        Ok(Track { least_length, comments, ..Track::new(parameters, Box::new(packets))? })
    }
}

pub fn check_rate(rate: u32) -> Result<()> {
    match rate {
        1_000..=384_000 => Ok(()),
        _ => Err(Fault::unsupported(format!(
            "its sample rate of {rate} Hz is not within 1,000 and 384,000"
        ))),
    }
}

pub fn source(bytes: &[u8]) -> MediaSourceStream<'_> {
    MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default())
}

/// The `N` bytes from `at` on, if there are that many.
pub fn bytes_at<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

fn ran_out(error: &Error) -> bool {
    matches!(error, Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof)
}

pub fn fault(error: Error) -> Fault {
    match error {
        _ if ran_out(&error) => Fault::malformed("it is cut short"),
        Error::DecodeError(cause) => Fault::malformed(cause),
        Error::Unsupported(cause) | Error::LimitError(cause) => Fault::unsupported(cause),
        error => Fault::malformed(error.to_string()),
    }
}
