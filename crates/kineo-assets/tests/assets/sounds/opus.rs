//! Ogg Opus: files of libopus, and those files taken apart and put together in other ways.

use super::*;

/// The length of `tone.opus`, `late.opus` and `speech.opus`.
const LENGTH: usize = 24_001;

/// The packets of a file with one stream. The first two are its headers.
fn packets(name: &str) -> Vec<Vec<u8>> {
    let (file, mut packets) = (fixture(name), vec![Vec::new()]);
    let mut rest = &file[..];
    while let Some(header) = rest.split_off(..27) {
        for size in rest.split_off(..usize::from(header[26])).unwrap() {
            packets.last_mut().unwrap().extend(rest.split_off(..usize::from(*size)).unwrap());
            packets.extend((*size < 255).then(Vec::new));
        }
    }
    packets.pop();
    packets
}

/// A file with pages of at most this many segments. Pages that end a packet of sound have the time
/// `end` if they are the last, and else 960 samples for each such packet.
fn ogg(packets: &[Vec<u8>], segments_a_page: usize, end: i64) -> Vec<u8> {
    fn segments(packets: &[Vec<u8>]) -> Vec<&[u8]> {
        let pieces =
            packets.iter().map(|it| it.chunks(255).chain((it.len() % 255 == 0).then_some(&[][..])));
        pieces.flatten().collect()
    }
    let groups = [&packets[..1], &packets[1..2], &packets[2..]].map(segments);
    let pages = Vec::from_iter(groups.iter().flat_map(|group| group.chunks(segments_a_page)));
    let (mut file, mut ended, mut is_continued) = (Vec::new(), 0, false);
    for (number, segments) in pages.iter().enumerate() {
        let ends = segments.iter().filter(|it| it.len() < 255).count() as i64;
        ended += ends;
        let is_last = number + 1 == pages.len();
        let time = if is_last {
            end
        } else if ends == 0 {
            -1
        } else {
            (ended - 2).max(0) * 960
        };
        let flags = u8::from(is_continued) | u8::from(number == 0) << 1 | u8::from(is_last) << 2;
        let numbers = [7, number as u32, 0].map(u32::to_le_bytes);
        let mut page =
            [&b"OggS\0"[..], &[flags], &time.to_le_bytes(), numbers.as_flattened()].concat();
        page.push(segments.len() as u8);
        page.extend(segments.iter().map(|it| it.len() as u8).chain(segments.concat()));
        let shift = |sum: u32, _| (sum << 1) ^ ((sum >> 31) * 0x04c1_1db7);
        let sum = page.iter().fold(0, |sum, byte| (0..8).fold(sum ^ u32::from(*byte) << 24, shift));
        page[22..26].copy_from_slice(&sum.to_le_bytes());
        file.extend(page);
        is_continued = segments.last().unwrap().len() == 255;
    }
    file
}

/// `tone.opus`, whose pre-skip is 312 samples, with changed packets.
fn edited(change: impl FnOnce(&mut Vec<Vec<u8>>)) -> Vec<u8> {
    let mut packets = packets("tone.opus");
    change(&mut packets);
    ogg(&packets, 255, 312 + LENGTH as i64)
}

#[test]
fn a_file_starts_and_ends_at_the_very_samples_that_went_in() {
    // The encoder filters speech, which shifts its phase.
    for (name, hertz, most) in
        [("tone.opus", STEREO, 0.01), ("late.opus", STEREO, 0.01), ("speech.opus", MONO, 0.11)]
    {
        let file = load(&fixture(name));
        assert_eq!((file.rate, file.length), (48_000, LENGTH as u64), "{name}");
        let distance = distance(&samples_from(&file, 0), hertz, 48_000);
        assert!(distance < most, "{name}: {distance}");
    }
    assert_eq!(load(&fixture("opus.ogg")).length, 160 * 6);
}

#[test]
fn how_packets_lie_in_pages_changes_no_sample() {
    let (whole, mut packets) = (samples(&fixture("tone.opus")), packets("tone.opus"));
    // Cover art makes the comments span pages.
    packets[1].extend([0; 70_000]);
    for segments in [1, 3, 255] {
        assert!(samples(&ogg(&packets, segments, 312 + LENGTH as i64)) == whole, "{segments}");
    }
}

#[test]
fn the_pre_skip_and_the_end_trim_may_span_packets() {
    let (whole, mut packets) = (samples(&fixture("tone.opus")), packets("tone.opus"));
    packets[0][10..12].copy_from_slice(&3840_u16.to_le_bytes());
    assert!(samples(&ogg(&packets, 255, 20_000)) == whole[3840 - 312..20_000 - 312]);
    assert_refused(&ogg(&packets, 255, 3000), Malformed, "no samples");
}

#[test]
fn a_packet_may_hold_48_frames() {
    // Empty frames of 2.5 ms.
    let packets = [&packets("tone.opus")[..2], &[vec![0b1110_0111, 48]]].concat();
    assert_eq!(load(&ogg(&packets, 255, 5760)).length, 5760 - 312);
}

#[test]
fn the_output_gain_is_applied() {
    let whole = samples(&fixture("tone.opus"));
    for (decibels, factor) in [(-20_i16, 0.1), (20, 10.0)] {
        let gain = (decibels * 256).to_le_bytes();
        let found = samples(&edited(|packets| packets[0][16..18].copy_from_slice(&gain)));
        assert!(found.iter().zip(&whole).all(|(a, b)| (a[1] - b[1] * factor).abs() < 1e-5));
    }
}

#[test]
fn loop_comments_are_read() {
    assert_eq!(load(&fixture("tone.opus")).repeated, 1000..3000);
    assert_eq!(load(&fixture("long.opus")).repeated, 264_000..500_000);
}

#[test]
fn it_can_be_chained_with_itself_and_with_vorbis() {
    let (opus, vorbis) = (fixture("tone.opus"), fixture("tone.ogg"));
    let all = samples(&[&opus[..], &vorbis, &opus].concat());
    assert_eq!(all.len(), LENGTH + 24_000 + LENGTH);
    assert!(all.starts_with(&samples(&opus)) && all.ends_with(&samples(&opus)));
}

#[test]
fn a_long_file_streams_from_any_sample() {
    let file = load(&fixture("long.opus"));
    assert!(matches!(file.samples, Samples::Encoded(_)) && file.length == 528_000);
    let all = samples_from(&file, 0);
    for start in [1, 290_001, 450_000, all.len() - 1] {
        let errors = samples_from(&file, start).into_iter().zip(&all[start..]);
        let worst = errors.map(|(a, b)| (a[0] - b[0]).abs()).fold(0.0, f32::max);
        assert!(worst < 1e-3, "{start}: {worst}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let head = |tail: &'static [u8], count: u8| {
        edited(|packets| {
            packets[0].splice(18.., tail.iter().copied());
            packets[0][9] = count;
        })
    };
    let whole = fixture("tone.opus");
    for (bytes, kind, cause) in [
        (whole[..whole.len() - 50].to_vec(), Malformed, "cut short"),
        (edited(|packets| packets[0][8] = 16), Unsupported, "version 16"),
        (edited(|packets| packets[0].truncate(15)), Malformed, "headers are garbled"),
        (edited(|packets| packets[1][0] = 0), Malformed, "headers are garbled"),
        (edited(|packets| packets[12].clear()), Malformed, "at 0.19 s"),
        (edited(|packets| packets[12] = vec![0xfd, 1]), Malformed, "packet is garbled"),
        (head(&[0], 0), Malformed, "headers are garbled"),
        (head(&[1, 1, 1, 0], 2), Malformed, "headers are garbled"),
        (head(&[1, 1, 1, 0, 2], 2), Malformed, "headers are garbled"),
        (head(&[255], 12), Unsupported, "12 channels"),
        (head(&[2, 2, 2, 0, 1, 2, 3], 4), Unsupported, "family 2"),
    ] {
        assert_refused(&bytes, kind, cause);
    }
    let mut skipping = packets("tone.opus");
    skipping[0][10..12].copy_from_slice(&24_000_u16.to_le_bytes());
    assert_refused(&ogg(&skipping, 255, 24_001).repeat(21), Malformed, "skip over 10 s");
    let capture = fixture("late.opus");
    let kept = samples(&capture[..capture.len() - 50]);
    assert!(kept.len() > 15_000 && samples(&capture).starts_with(&kept));
}

/// The checksums are right, so the garbage reaches the decoder.
#[test]
fn garbled_packets_are_refused_or_give_finite_samples_and_never_a_panic() {
    let (mut rng, mut game, mut played) = (Rng::new(9), Game::new(), 0);
    for name in ["tone.opus", "speech.opus", "surround.opus"] {
        let whole = packets(name);
        for round in 0..150 {
            let mut packets = whole[..10].to_vec();
            for _ in 0..1 + round % 3 {
                let packet = rng.below(packets.len());
                let packet = &mut packets[packet];
                let at = rng.below(packet.len());
                match rng.below(4) {
                    0 => packet[0] = rng.next_u64() as u8 & !3,
                    1 => packet.truncate(at + 1),
                    2 => packet[at] ^= 1 << rng.below(8),
                    _ => packet[at..].fill_with(|| rng.next_u64() as u8),
                }
            }
            let end = [7000, i64::MAX, -5, 100_000][round % 4];
            game.write(NAME, ogg(&packets, 1 + rng.below(20), end));
            game.load("pack", [NAME]);
            if let Some(error) = game.manifest.error(NAME) {
                assert!(!error.to_string().contains("crashed"), "{error}");
            } else {
                let all = samples_from(game.library.sound(Sound::named(NAME)).unwrap(), 0);
                assert!(all.as_flattened().iter().all(|value| value.is_finite()));
                played += 1;
            }
            game.unload("pack");
        }
    }
    assert!(played > 150, "{played}");
}
