//! Sound files. `fixtures/sound/make.sh` says what those of other programs hold.

mod compressed;
mod loops;
mod opus;
mod wav;

use std::f64::consts::TAU;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use kineo_assets::{Samples, SoundFile, SoundStream};
use kineo_core::AssetErrorKind::{self, Malformed, Unsupported};
use kineo_core::{Rng, Sound};

use crate::builder::{Game, assert_says};

type Sample = [f32; 2];

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/sound");

/// Every file is loaded under this name, as the bytes alone tell the format.
const NAME: &str = "a.ogg";

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(FIXTURES).join(name)).unwrap()
}

/// The sound, and the text of its warnings.
#[track_caller]
fn flawed(bytes: &[u8]) -> (Arc<SoundFile>, String) {
    let game = Game::with_file(NAME, bytes);
    let told = game.warnings.all().iter().map(ToString::to_string).collect();
    (game.library.sound(Sound::named(NAME)).unwrap_or_else(|| panic!("{told}")).clone(), told)
}

#[track_caller]
fn load(bytes: &[u8]) -> Arc<SoundFile> {
    let (file, told) = flawed(bytes);
    assert_eq!(told, "");
    file
}

#[track_caller]
fn assert_refused(bytes: &[u8], kind: AssetErrorKind, cause: &str) {
    let game = Game::with_file(NAME, bytes);
    assert_says(game.error(NAME), cause);
    assert_eq!(game.error(NAME).kind(), kind, "{cause}");
}

fn samples_from(file: &SoundFile, start: usize) -> Vec<Sample> {
    let mut samples = Vec::new();
    match &file.samples {
        Samples::Decoded(all) => samples.extend(&all[start..]),
        Samples::Encoded(encoded) => {
            let mut stream = SoundStream::new(encoded, start as u64);
            while stream.read(&mut samples) {}
        }
    }
    assert_eq!((start + samples.len()) as u64, file.length);
    samples
}

#[track_caller]
fn samples(bytes: &[u8]) -> Vec<Sample> {
    samples_from(&load(bytes), 0)
}

/// The mean distance of samples from sines of these frequencies, at half of full scale.
fn distance(samples: &[Sample], hertz: [f64; 2], rate: u32) -> f32 {
    let sine = |at: usize, side: usize| libm::sin(TAU * hertz[side] * at as f64 / f64::from(rate));
    let errors = samples.iter().enumerate().flat_map(|(at, sample)| {
        [0, 1].map(|side| (sample[side] - sine(at, side) as f32 / 2.0).abs())
    });
    errors.sum::<f32>() / (2 * samples.len()) as f32
}

const STEREO: [f64; 2] = [440.0, 660.0];
const MONO: [f64; 2] = [440.0; 2];

fn chunk(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [id, &(body.len() as u32).to_le_bytes(), body].concat()
}

fn riff(chunks: &[&[u8]]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

/// A `fmt ` chunk for 8 kHz.
fn format(tag: u16, channels: u16, align: u16, bits: u16, more: &[u8]) -> Vec<u8> {
    let fields =
        [tag, channels, 8000, 0, 8000 * align.min(8), 0, align, bits].map(u16::to_le_bytes);
    chunk(b"fmt ", &[fields.as_flattened(), more].concat())
}

/// Tags of each kind that is put at a file's end. Their text is what a frame starts with.
fn trailing_tags() -> [Vec<u8>; 6] {
    let text = [0xff, 0xfb, 0x90, 0x00, 0xff, 0xf8].repeat(10);
    let id3v1 = [b"TAG", &text[..], &[b' '; 65]].concat();
    let ape = |flags: u32| {
        [b"APETAGEX", [2000, 92, 1, flags, 0, 0].map(u32::to_le_bytes).as_flattened()].concat()
    };
    let whole_ape = [ape(0xa000_0000), text.clone(), ape(0x8000_0000)].concat();
    [
        id3v1.clone(),
        [text.clone(), ape(0)].concat(),
        [whole_ape, id3v1.clone()].concat(),
        [b"LYRICSBEGIN", &text[..], b"000071LYRICS200", &id3v1].concat(),
        [b"ID3\x03\0\0\0\0\0\x3c", &text[..]].concat(),
        [b"ID3\x04\0\x10\0\0\0\x3c", &text[..], b"3DI\x04\0\x10\0\0\0\x3c"].concat(),
    ]
}

#[test]
fn surround_sound_is_mixed_down_to_stereo_in_every_format() {
    let half = 0.5_f32.sqrt();
    // Left, right, centre, low frequencies, left surround and right surround.
    let gains = [[1.0, 0.0], [0.0, 1.0], [half, half], [0.0, 0.0], [half, 0.0], [0.0, half]];
    for name in ["surround.wav", "surround.flac", "surround.ogg", "surround.opus"] {
        let all = samples(&fixture(name));
        for (turn, gains) in all.chunks(all.len() / 6).zip(gains) {
            let middle = &turn[turn.len() / 4..][..turn.len() / 2];
            let power = |side: usize| middle.iter().map(|it| it[side] * it[side]).sum::<f32>();
            let found = [0, 1].map(|side| (power(side) * 8.0 / middle.len() as f32).sqrt());
            assert!((0..2).all(|at| (found[at] - gains[at]).abs() < 0.05), "{name}: {found:?}");
        }
    }
}

#[test]
fn a_format_that_is_not_read_is_named_with_the_way_out() {
    let files = [
        ("speex.ogg", "Speex"),
        ("gsm.wav", "GSM"),
        ("a.aac", "AAC"),
        ("a.m4a", "M4A"),
        ("a.aiff", "AIFF"),
        ("a.caf", "CAF"),
        ("a.mp2", "MP2"),
        ("a.w64", "Wave64"),
        ("a.webm", "WebM"),
        ("a.wma", "WMA"),
    ];
    let made = [
        (b"MThd\0\0\0\x06\0\0\0\x01\0\x60".to_vec(), "MIDI"),
        (b"Extended Module: song".to_vec(), "tracker"),
        ([&[0; 1080][..], b"M.K."].concat(), "tracker"),
        ([fixture("tone.ogg"), fixture("speex.ogg")].concat(), "Speex"),
        (riff(&[&format(0x1234, 1, 2, 16, &[]), &chunk(b"data", &[0; 8])]), "0x1234"),
    ];
    for (bytes, name) in files.map(|(file, name)| (fixture(file), name)).into_iter().chain(made) {
        assert_refused(&bytes, Unsupported, name);
        assert_refused(&bytes, Unsupported, "convert it to Ogg Vorbis");
    }
}

#[test]
fn a_garbled_or_cut_file_is_refused_or_has_as_many_finite_samples_as_it_says() {
    let mut names = Vec::from_iter(fs::read_dir(FIXTURES).unwrap().map(|it| it.unwrap().path()));
    names.sort();
    let (mut rng, mut game) = (Rng::new(5), Game::new());
    for file in names.iter().map(|it| fs::read(it).unwrap()).filter(|it| it.len() < 8000) {
        for round in 0..24 {
            let mut bytes = file.clone();
            let span = [48, 100, bytes.len()][round % 3];
            for _ in 0..1 + round % 2 {
                bytes[rng.next_u64() as usize % span] = [0, 0xff, rng.next_u64() as u8][round / 8];
            }
            if round % 4 == 3 {
                bytes.truncate(rng.next_u64() as usize % span);
            }
            game.write(NAME, bytes);
            game.load("pack", [NAME]);
            match game.manifest.error(NAME) {
                Some(error) => assert!(!error.to_string().contains("crashed"), "{error}"),
                None => {
                    let all = samples_from(game.library.sound(Sound::named(NAME)).unwrap(), 0);
                    assert!(all.as_flattened().iter().all(|value| value.is_finite()));
                }
            }
            game.unload("pack");
        }
    }
}
