use super::*;

#[test]
fn a_lossy_file_starts_and_ends_at_the_very_samples_that_went_in() {
    for (name, hertz, rate) in [
        ("tone.mp3", STEREO, 44_100),
        ("mono.mp3", MONO, 22_050),
        ("tone.ogg", STEREO, 44_100),
        ("late.ogg", STEREO, 44_100),
    ] {
        let all = samples(&fixture(name));
        assert_eq!(all.len() as u32, rate / 2, "{name}");
        assert!(distance(&all, hertz, rate) < 0.02, "{name}");
    }
}

#[test]
fn an_mp3_that_declares_no_length_keeps_its_end() {
    // With no header to say so, the encoder's delay of 1,105 samples stays in.
    let all = samples(&fixture("varying.mp3"));
    assert_eq!(all.len(), (96_000 + 1105_usize).next_multiple_of(1152));
    assert!(distance(&all[1105 + 64_000..][..32_000], MONO, 32_000) < 0.01);
    let all = samples(&fixture("mp3.wav"));
    assert!(distance(&all[1105..][..22_050], STEREO, 44_100) < 0.02);
}

#[test]
fn joined_files_play_one_after_the_other_at_the_highest_of_their_rates() {
    for format in ["mp3", "ogg"] {
        let [stereo, mono] = ["tone", "mono"].map(|name| fixture(&format!("{name}.{format}")));
        let tag = &trailing_tags()[0];
        let file = load(&[&mono[..], &stereo, tag, &stereo, &mono].concat());
        assert_eq!((file.rate, file.length), (44_100, 4 * 22_050), "{format}");
        let all = samples_from(&file, 0);
        let parts: Vec<_> = all.chunks(22_050).collect();
        assert!(parts[1] == samples(&stereo) && parts[2] == parts[1] && parts[3] == parts[0]);
        // Resampling delays a part by two of its own samples.
        assert!(distance(&parts[0][4..], MONO, 44_100) < 0.02, "{format}");
    }
}

#[test]
fn frames_past_the_length_that_an_mp3_declares_are_played() {
    let (first, second) = (fixture("tone.mp3"), fixture("varying.mp3"));
    let length = load(&[&first[..], &second].concat()).length;
    assert_eq!(length, 22_050 + (load(&second).length * 441).div_ceil(320));
    // The samples of this file are bare frames of the same kind as the first's.
    let bare = fixture("mp3.wav");
    let frames = &bare[bare.windows(4).position(|it| it == b"data").unwrap() + 8..];
    assert_eq!(samples(&[&first, frames].concat()), [samples(&first), samples(&bare)].concat());
}

#[test]
fn an_mp3_that_was_cut_from_a_longer_one_plays() {
    let whole = fixture("varying.mp3");
    let length = load(&whole).length;
    for cut in (100..9000).step_by(777) {
        let found = load(&whole[cut..whole.len() - 50]).length;
        assert!((length / 4..length).contains(&found), "{cut}");
    }
}

#[test]
fn a_garbled_frame_of_an_mp3_is_silent_and_warned_of() {
    let mut bytes = fixture("mono.mp3");
    let frame = (1000..).find(|at| bytes[*at..].starts_with(&[0xff, 0xf3, 0x82])).unwrap();
    bytes[frame + 5..frame + 13].fill(0xff);
    let (file, told) = flawed(&bytes);
    assert_eq!(file.length, 11_025);
    assert_says(told, "garbled is silent");
}

#[test]
fn tags_around_a_file_change_none_of_its_samples() {
    assert!(distance(&samples(&fixture("tone.flac")), STEREO, 8000) < 2e-5);
    for name in ["tone.flac", "flac.ogg", "tone.ogg", "tone.mp3", "varying.mp3"] {
        let (bytes, tags) = (fixture(name), trailing_tags());
        for tag in &tags {
            assert!(samples(&[&bytes[..], tag].concat()) == samples(&bytes), "{name}");
        }
        assert!(samples(&[&tags[4][..], &[0; 9], &bytes].concat()) == samples(&bytes), "{name}");
    }
}

#[test]
fn a_cut_or_garbled_ogg_or_flac_is_refused_but_a_capture_may_stop_anywhere() {
    for name in ["tone.ogg", "tone.flac"] {
        let mut bytes = fixture(name);
        let late = bytes.len() - 200;
        assert_refused(&bytes[..late], Malformed, "cut short");
        bytes[late] ^= 1;
        assert_refused(&bytes, Malformed, "garbled");
    }
    let capture = fixture("late.ogg");
    let kept = samples(&capture[..capture.len() - 50]);
    assert!(kept.len() > 15_000 && samples(&capture).starts_with(&kept));
}

#[test]
fn a_stream_starts_exactly_at_any_sample() {
    let joined = |format| {
        ["tone", "mono"].map(|name| fixture(&format!("{name}.{format}"))).concat().repeat(12)
    };
    for bytes in [fixture("long.ogg"), fixture("long.mp3"), joined("mp3"), joined("ogg")] {
        let file = load(&bytes);
        assert!(matches!(file.samples, Samples::Encoded(_)));
        let all = samples_from(&file, 0);
        for start in [1, 290_001, 450_000, all.len() - 1] {
            assert!(samples_from(&file, start) == all[start..], "{start}");
        }
    }
}
