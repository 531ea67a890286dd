use kineo::AssetErrorKind::{Malformed, Unsupported};

use super::*;
use crate::pictures::stills::corpus;

#[test]
fn a_broken_sound_is_told_once_with_its_cause_and_is_silent() {
    let whole = wav(48_000, 1, vec![8192; 48_000]);
    for (bytes, kind, cause) in [
        (Vec::new(), Malformed, "not a WAV"),
        (b"<html>not found</html>".to_vec(), Malformed, "not a WAV"),
        (whole[..48_044].to_vec(), Malformed, "cut short"),
        (wav(48_000, 1, []), Malformed, "no samples"),
        (wav(48_000, 12, [0; 600]), Unsupported, "12 channels"),
        (wav(5, 1, [0; 600]), Unsupported, "5 Hz"),
    ] {
        let mut studio = Studio::of(&[("level.wav", bytes)]);
        let scene = scene_of(Speaker::new(1, LEVEL));
        assert_eq!(studio.cue(scene, [Play::new(LEVEL)]).gains(), [0.0; 2]);
        assert_eq!(studio.codes(), ["asset-failed"], "{cause}");
        let told = studio.0.warnings()[0].to_string();
        assert!(told.contains("level.wav") && told.contains(cause), "{told}");
        assert_eq!(studio.0.model().manifest.error("level.wav").unwrap().kind(), kind);
    }
}

#[test]
fn a_mix_saves_as_a_wav_file() {
    let (mut studio, folder) = (Studio::new(), folder_of(&[]));
    studio.play(Play::new(RAMP)).0.step(Input::default());
    studio.0.take_mix().save(folder.path().join("mix.wav")).unwrap();
    let expected = wav(48_000, 2, (1..=400).flat_map(|value| [value; 2]));
    assert_eq!(fs::read(folder.path().join("mix.wav")).unwrap(), expected);
}

/// The names of the sounds in the corpus.
fn real_sounds(corpus: &Path) -> Vec<String> {
    let folders = ["audio", "kits/kenney-3d-platformer/sounds"].into_iter();
    let files = folders.flat_map(|folder| {
        let name = move |file: fs::DirEntry| format!("{folder}/{}", file.file_name().display());
        fs::read_dir(corpus.join(folder)).unwrap().flatten().map(name)
    });
    let is_sound =
        |name: &String| ["wav", "ogg", "flac", "mp3"].iter().any(|it| name.ends_with(it));
    let mut names: Vec<_> = files.filter(is_sound).collect();
    names.sort();
    names
}

#[test]
fn every_real_sound_plays_for_as_long_as_its_manifest_says() {
    let Some(corpus) = corpus() else { return };
    let names = real_sounds(&corpus);
    assert!(names.len() >= 14);
    for name in names {
        let mut studio = Studio::open(&corpus, &[&name]);
        assert_eq!(studio.0.warnings(), []);
        let duration = studio.0.model().manifest.sound(&name).unwrap().duration();
        let pitch = if duration > 10.0 { 16.0 } else { 1.0 };
        let length = (duration / pitch * 48_000.0) as usize;
        studio.play(Play::new(Sound::named(&name)).with_pitch(pitch));
        let heard = studio.hear(length / STEP + 2);
        let peak = heard.as_flattened().iter().fold(0.0, |peak, value| value.abs().max(peak));
        let end = heard.iter().rposition(|sample| *sample != [0.0; 2]).unwrap_or(0);
        assert!(peak > 0.02, "{name} peaks at {peak}");
        assert!((length / 2..length + 20).contains(&end), "{name} ends at {end} of {length}");
    }
}

#[test]
fn one_sound_as_vorbis_and_as_flac_mixes_alike_and_loops_in_step() {
    let Some(corpus) = corpus() else { return };
    let [ogg, flac] = ["audio/target.ogg", "audio/target.flac"].map(|name| {
        let mut studio = Studio::open(&corpus, &[name]);
        let duration = studio.0.model().manifest.sound(name).unwrap().duration();
        studio.show(scene_of(Speaker::new(1, Sound::named(name))));
        (duration, studio.hear((duration * 2.5 * 120.0) as usize))
    });
    assert_eq!(ogg.0, flac.0);
    let [ogg, flac] = [&ogg.1, &flac.1].map(|heard| heard.as_flattened());
    let power: f32 = flac.iter().map(|value| value * value).sum();
    let error: f32 = ogg.iter().zip(flac).map(|(a, b)| (a - b) * (a - b)).sum();
    assert!(error < power * 0.05, "{error} of {power}");
}

#[test]
fn real_speech_in_opus_is_within_18_units_of_its_reference_decoding() {
    let Some(corpus) = corpus() else { return };
    let [opus, wav] = ["audio/opus/speech_8.opus", "audio/opus/speech_8.wav"].map(|name| {
        let mut studio = Studio::open(&corpus, &[name]);
        assert_eq!(studio.0.warnings(), []);
        let duration = studio.0.model().manifest.sound(name).unwrap().duration();
        assert_eq!((duration * 48_000.0).round(), 518_400.0);
        units(&studio.play(Play::new(Sound::named(name))).hear(518_400 / STEP + 1))
    });
    assert!(opus.iter().zip(&wav).all(|(a, b)| (a - b).abs() <= 18));
    assert!(opus.iter().any(|value| *value > 3000));
}

#[test]
fn a_garbled_sound_fails_to_load_or_plays_finite_samples() {
    let mut files = vec![wav(48_000, 2, -500..500)];
    if let Some(corpus) = corpus() {
        let start = |name| fs::read(corpus.join(name)).unwrap().into_iter().take(60_000).collect();
        files.extend(real_sounds(&corpus).into_iter().map(start));
    }
    let mut rng = Rng::new(1);
    for file in files {
        let garble = |round: usize| {
            let mut bytes = file.clone();
            // Most of what can go wrong is in the headers.
            let span = [48, 200, bytes.len()][round % 3];
            for _ in 0..3 {
                bytes[rng.next_u64() as usize % span] = rng.next_u64() as u8;
            }
            bytes
        };
        let names: Vec<_> = (0..12).map(|round| format!("{round}.wav")).collect();
        let garbled: Vec<_> = names.iter().map(String::as_str).zip((0..).map(garble)).collect();
        let mut studio = Studio::of(&garbled);
        let plays = names.iter().map(|name| Play::new(Sound::named(name)));
        let heard = studio.cue(Scene::default(), plays).hear(2);
        assert!(heard.as_flattened().iter().all(|value| value.is_finite()));
        assert!(studio.codes().iter().all(|code| ["asset-failed", "asset-flawed"].contains(code)));
    }
}
