use super::*;

/// A file of 100 samples, whose `smpl` chunk has loops of a kind, a first and a last sample.
fn sampled(loops: &[[u32; 3]], comes_first: bool) -> Vec<u8> {
    let header = [0, 0, 0, 60, 0, 0, 0, loops.len() as u32, 0];
    let loops = loops.iter().flat_map(|&[kind, first, last]| [0, kind, first, last, 0, 0]);
    let words = Vec::from_iter(header.into_iter().chain(loops).flat_map(u32::to_le_bytes));
    let (smpl, data) = (chunk(b"smpl", &words), chunk(b"data", &[9; 100]));
    let [first, second] = if comes_first { [smpl, data] } else { [data, smpl] };
    riff(&[&format(1, 1, 1, 8, &[]), &first, &second])
}

/// A FLAC of 301 samples at 8 kHz, with these comments.
fn commented(comments: &[&str]) -> Vec<u8> {
    let mut block = [0, comments.len() as u32].map(u32::to_le_bytes).concat();
    for comment in comments {
        block.extend((comment.len() as u32).to_le_bytes().into_iter().chain(comment.bytes()));
    }
    // Its second block, from byte 42 on, is its last, and holds its comments.
    let file = fixture("tone.flac");
    let frames = &file[46 + usize::from(file[45])..];
    [&file[..45], &[block.len() as u8], &block, frames].concat()
}

#[test]
fn a_wav_loops_over_the_first_loop_of_its_smpl_chunk() {
    for (loops, repeated) in [
        (&[[0, 20, 59], [0, 1, 2]][..], 20..60),
        (&[[0, 20, 100]], 20..100),
        (&[[0, 99, 99]], 99..100),
        (&[[0, 0, 0]], 0..100),
        (&[], 0..100),
    ] {
        for comes_first in [true, false] {
            assert_eq!(load(&sampled(loops, comes_first)).repeated, repeated);
        }
    }
}

#[test]
fn comments_mark_a_loop_in_their_usual_spellings() {
    for (comments, repeated) in [
        (&["LOOPSTART=100", "LOOPLENGTH=50"][..], 100..150),
        (&["LoopEnd=200", "TITLE=7", "loopstart= 100 "], 100..200),
        (&["LOOP_START=0:00.01", "LOOP_END=0.025"], 80..200),
        (&["LOOP-BEGIN=100", "LOOPLENGTH=0"], 100..301),
        (&["LOOPSTART=100", "LOOPEND=149", "LOOPLENGTH=50"], 100..150),
        (&["LOOPSTART=", "LOOPEND=99999"], 0..301),
        (&["LOOPEND=30"], 0..30),
        (&[], 0..301),
    ] {
        assert_eq!(load(&commented(comments)).repeated, repeated, "{comments:?}");
    }
    let others = ["tone.ogg", "tone.mp3", "long.ogg"].map(|it| load(&fixture(it)).repeated.clone());
    assert_eq!(others, [1000..3000, 1000..3000, 264_000..500_000]);
}

#[test]
fn a_loop_that_cannot_be_played_as_marked_is_warned_of() {
    for (bytes, repeated, cause) in [
        (commented(&["LOOPSTART=301"]), 0..301, "from sample 301"),
        (commented(&["LOOPSTART=9", "LOOPEND=5"]), 0..301, "from sample 9 to 5"),
        (commented(&["LOOPSTART=bar 4"]), 0..301, "LOOPSTART=bar 4"),
        (sampled(&[[1, 20, 59]], true), 20..60, "back and forth"),
    ] {
        let (file, told) = flawed(&bytes);
        assert_eq!(file.repeated, repeated);
        assert_says(told, cause);
    }
}
