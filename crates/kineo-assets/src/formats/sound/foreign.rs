//! Names the sound formats and codecs that are not read, for the message that refuses them.

use crate::fault::Fault;

const TRACKER: &str = "a tracker module";
const MP4: &str = "an MP4 or M4A file (AAC or Apple Lossless)";

/// Where in a file a format has which bytes.
const SIGNATURES: &[(usize, &[u8], &str)] = &[
    (4, b"ftyp", MP4),
    (0, b"ADIF", "AAC"),
    (8, b"AIFF", "an AIFF file"),
    (8, b"AIFC", "an AIFF file"),
    (0, b"caff", "a Core Audio (CAF) file"),
    (0, b"\x30\x26\xb2\x75\x8e\x66\xcf\x11", "a Windows Media (WMA) file"),
    (8, b"XWMA", "a Windows Media (xWMA) file"),
    (0, b"\x1a\x45\xdf\xa3", "a WebM or Matroska file"),
    (8, b"AVI ", "an AVI video"),
    (0, b"FLV\x01", "a Flash video"),
    (0, b"riff\x2e\x91\xcf\x11", "a Wave64 file"),
    (0, b".snd", "a Sun AU file"),
    (0, b"Creative Voice", "a Creative Voice (VOC) file"),
    (0, b"#!AMR", "an AMR file"),
    (0, b"\x0b\x77", "Dolby Digital (AC-3)"),
    (0, b"wvpk", "a WavPack file"),
    (0, b"MAC ", "a Monkey's Audio file"),
    (0, b"MPCK", "a Musepack file"),
    (0, b"qoaf", "a QOA file"),
    (0, b"FSB5", "an FMOD sound bank"),
    (0, b"MThd", "a MIDI file"),
    (8, b"RMID", "a MIDI file"),
    (0, b"Extended Module:", TRACKER),
    (0, b"IMPM", TRACKER),
    (44, b"SCRM", TRACKER),
    (1080, b"M.K.", TRACKER),
    (1080, b"M!K!", TRACKER),
    (1080, b"FLT4", TRACKER),
    (1081, b"CHN", TRACKER),
];

/// What a file that starts with `head` is, if that is known and is not read.
pub fn format(head: &[u8]) -> Option<&'static str> {
    match *head {
        [b'O', b'g', b'g', b'S', ..] | [b'f', b'L', b'a', b'C', ..] => None,
        [0xff, 0xf0 | 0xf1 | 0xf8 | 0xf9, ..] => Some("AAC"),
        [0xff, 0xf4 | 0xf5 | 0xfc | 0xfd, ..] => Some("MPEG layer II (MP2)"),
        [0xff, 0xe2 | 0xe3 | 0xf2 | 0xf3 | 0xfa | 0xfb, bitrate, ..] => {
            (bitrate >> 4 == 0).then_some("a free-format MP3")
        }
        _ => SIGNATURES
            .iter()
            .find(|(at, bytes, _)| head.get(*at..).is_some_and(|it| it.starts_with(bytes)))
            .map(|(_, _, name)| *name),
    }
}

/// What an Ogg stream with this first packet is, given that it is not Vorbis, Opus or FLAC.
pub fn in_ogg(packet: &[u8]) -> &'static str {
    match packet.starts_with(b"Speex") {
        true => "Ogg Speex",
        false => "an Ogg file with no Vorbis, Opus or FLAC sound",
    }
}

/// What a WAV with this format tag is.
pub fn in_wav(tag: u16) -> String {
    let codec = match tag {
        0x0031 => "GSM",
        0x0050 => "MPEG layer II (MP2)",
        0x00ff | 0x1600..=0x1610 => "AAC",
        0x0160..=0x0163 => "Windows Media (WMA)",
        0x0165 | 0x0166 => "XMA",
        0x2000 => "Dolby Digital (AC-3)",
        0x674f..=0x6771 | 0x566f => "Vorbis",
        0x704f => "Opus",
        _ => return format!("a WAV with the codec {tag:#06x}"),
    };
    format!("a WAV with the codec {codec}")
}

pub fn refusal(format: &str) -> Fault {
    Fault::unsupported(format!(
        "it is {format}, which is not read; convert it to Ogg Vorbis (.ogg), FLAC, MP3 or a PCM WAV"
    ))
}
