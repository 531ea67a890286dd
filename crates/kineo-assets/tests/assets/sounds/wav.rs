use super::*;

#[test]
fn wavs_of_ffmpeg_and_sox_have_the_samples_that_went_in() {
    let exact = ["s16le", "s24le", "s32le", "f32le", "f64le", "rf64", "broadcast", "piped"];
    let exact = exact.into_iter().chain(["sox-piped", "sox-24", "rifx"]).map(|it| (it, 2e-5));
    for (name, error) in exact.chain([("u8", 0.005), ("alaw", 0.005), ("mulaw", 0.005)]) {
        let all = samples(&fixture(&format!("wav-{name}.wav")));
        assert_eq!(all.len(), 301, "{name}");
        assert!(distance(&all, STEREO, 8000) < error, "{name}");
    }
}

#[test]
fn adpcm_has_as_many_samples_as_its_fact_chunk_says() {
    // sox leaves the filling of the last block out of its count, and ffmpeg does not.
    for (name, hertz, length) in [
        ("sox-ms", MONO, 2500),
        ("sox-ima", MONO, 2500),
        ("ms", STEREO, 3 * 1012),
        ("ima_wav", STEREO, 3 * 1017),
    ] {
        let all = samples(&fixture(&format!("adpcm-{name}.wav")));
        assert_eq!(all.len(), length, "{name}");
        assert!(distance(&all[..2500], hertz, 44_100) < 0.003, "{name}");
    }
}

#[test]
fn a_short_last_block_of_adpcm_is_played() {
    // Each block starts from 4,096 with the smallest step, and a code of 0 adds nothing to that.
    let block = [&[0, 16, 0, 0][..], &[0; 32]].concat();
    let data = chunk(b"data", &[&block[..], &block[..10]].concat());
    let file = riff(&[&format(0x11, 1, 36, 4, &[2, 0, 65, 0]), &data]);
    assert_eq!(samples(&file), [[0.125; 2]; 65 + 13]);
}

/// 100 samples of 16 bits, and what they stand for.
fn ramp() -> (Vec<u8>, Vec<Sample>) {
    let values = || (1..=100_i16).map(|at| at * 300);
    let bytes = values().flat_map(i16::to_le_bytes).collect();
    (bytes, values().map(|value| [f32::from(value) / 32768.0; 2]).collect())
}

/// A plain file of the ramp, with these sizes for the whole and for its samples.
fn sized(all: u32, data: u32) -> Vec<u8> {
    let mut file = riff(&[&format(1, 1, 2, 16, &[]), &chunk(b"data", &ramp().0)]);
    file[4..8].copy_from_slice(&all.to_le_bytes());
    file[40..44].copy_from_slice(&data.to_le_bytes());
    file
}

#[test]
fn a_wav_with_wrong_or_unknown_sizes_has_all_its_samples_and_no_more() {
    let wrong = [(228, 200), (244, 200), (0, 200), (238, 202), (244, 244), (236, 9999)];
    let unknown = [(0, 0), (36, 0), (u32::MAX, u32::MAX), (0x8000_0024, 0x8000_0000)];
    for (all, data) in wrong.into_iter().chain(unknown) {
        assert_eq!(samples(&sized(all, data)), ramp().1, "{all}, {data}");
    }
    for tag in trailing_tags().into_iter().chain([chunk(b"LIST", b"INFO")]) {
        for (all, data) in unknown.into_iter().chain([(236, 200)]) {
            assert_eq!(samples(&[sized(all, data), tag.clone()].concat()), ramp().1);
        }
    }
}

#[test]
fn a_wavs_chunks_are_found_in_any_order_with_or_without_their_padding() {
    let (fmt, data) = (format(1, 1, 2, 16, &[]), chunk(b"data", &ramp().0));
    let (odd, unknown) = (chunk(b"LIST", b"INFOINAM\x01\0\0\0a"), chunk(b"bext", b"data..."));
    let files = [
        riff(&[&fmt, &odd, &[0], &data]),
        riff(&[&fmt, &odd, b" ", &data]),
        riff(&[&fmt, &odd, &data]),
        riff(&[&odd, &unknown, &fmt, &data, &odd]),
        riff(&[&data, &odd, &fmt]),
        riff(&[&fmt, b"LIST\xff\xff\0\0INFO", &data]),
        riff(&[&fmt, b"LIST\x02\0\0\0INFO and more", &data]),
        riff(&[&fmt, &chunk(b"fact", &[7; 8]), &data]),
        riff(&[&format(1, 1, 2, 16, &[2, 0, 0, 0]), &data]),
        riff(&[&format(1, 1, 4, 16, &[]), &data]),
        riff(&[&format(1, 1, 2, 12, &[]), &data]),
        [trailing_tags()[4].clone(), riff(&[&fmt, &data])].concat(),
    ];
    for (at, file) in files.iter().enumerate() {
        assert_eq!(samples(file), ramp().1, "{at}");
    }
}

#[test]
fn a_wav_that_names_no_loudspeakers_has_the_usual_ones() {
    let last_of = |channels: u16| {
        let mut data = vec![128; channels.into()];
        data[usize::from(channels) - 1] = 192;
        samples(&riff(&[&format(1, channels, channels, 8, &[]), &chunk(b"data", &data)]))[0]
    };
    let down = 0.5 * std::f32::consts::FRAC_1_SQRT_2;
    assert_eq!([3, 4, 6, 8].map(last_of), [[down, down], [0.0, down], [0.0, down], [0.0, down]]);
}

#[test]
fn a_wav_that_lacks_a_little_is_warned_of_and_one_that_lacks_much_is_refused() {
    let whole = riff(&[&format(1, 1, 2, 16, &[]), &chunk(b"data", &[1; 16_000])]);
    let (file, told) = flawed(&whole[..whole.len() - 160]);
    assert_eq!(file.length, 7920);
    assert_says(told, "lacks the last 160 bytes");
    assert_refused(&whole[..8044], Malformed, "0.50 s of the 1.00 s");
    assert_refused(&whole[..30], Malformed, "cut short");
    let empty = riff(&[&format(1, 1, 2, 16, &[]), &chunk(b"data", &[]), &chunk(b"cue ", &[0; 4])]);
    assert_refused(&empty, Malformed, "no samples");
}
