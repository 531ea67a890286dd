//! A TrueType font of capitals that are five pixels tall. At a size of 8, a pixel is a pixel.

/// Each letter, then its rows from the top.
pub const GLYPHS: &str = "
    A .##. #..# #### #..# #..#   B ###. #..# ###. #..# ###.   C .### #... #... #... .###
    D ###. #..# #..# #..# ###.   E #### #... ###. #... ####   F #### #... ###. #... #...
    G .### #... #.## #..# .###   H #..# #..# #### #..# #..#   I ### .#. .#. .#. ###
    J ..## ...# ...# #..# .##.   K #..# #.#. ##.. #.#. #..#   L #... #... #... #... ####
    M #...# ##.## #.#.# #...# #...#   N #..# ##.# #.## #..# #..#   O .##. #..# #..# #..# .##.
    P ###. #..# ###. #... #...   Q .##. #..# #..# #.#. .#.#   R ###. #..# ###. #.#. #..#
    S .### #... .##. ...# ###.   T ##### ..#.. ..#.. ..#.. ..#..   U #..# #..# #..# #..# .##.
    V #...# #...# #...# .#.#. ..#..   W #...# #...# #.#.# ##.## #...#
    X #...# .#.#. ..#.. .#.#. #...#   Y #...# .#.#. ..#.. ..#.. ..#..   Z #### ...# .##. #... ####
    0 .##. #..# #..# #..# .##.   1 ..#. .##. ..#. ..#. .###   2 ###. ...# .##. #... ####
    3 ###. ...# .##. ...# ###.   4 #..# #..# #### ...# ...#   5 #### #... ###. ...# ###.
    6 .##. #... ###. #..# .##.   7 #### ...# ..#. .#.. .#..   8 .##. #..# .##. #..# .##.
    9 .##. #..# .### ...# .##.   . . . . . #   , .. .. .. .# #.   : . # . # .   ! # # # . #
    / ..# ..# .#. #.. #..   - ... ... ### ... ...   _ .. .. .. .. ..";

/// Font units to a pixel.
const PIXEL: i32 = 128;

fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u16).to_be_bytes()).collect()
}

/// A clockwise square for each pixel.
fn outline(rows: &[&str]) -> Vec<u8> {
    let rows = rows.iter().rev().zip(0..);
    let pixels = rows.flat_map(|(row, y)| row.match_indices('#').map(move |(x, _)| (x as i32, y)));
    let corners = pixels.flat_map(|(x, y)| [[x, y], [x, y + 1], [x + 1, y + 1], [x + 1, y]]);
    let corners: Vec<[i32; 2]> = corners.map(|corner| corner.map(|it| it * PIXEL)).collect();
    let Some(right) = corners.iter().map(|corner| corner[0]).max() else { return Vec::new() };
    let squares = corners.len() as i32 / 4;
    let mut bytes = words(&[squares, 0, 0, right, 5 * PIXEL]);
    bytes.extend(words(&Vec::from_iter((0..squares).map(|square| square * 4 + 3).chain([0]))));
    bytes.extend(vec![1; corners.len()]);
    for axis in 0..2 {
        let steps =
            corners.iter().scan(0, |last, it| Some(it[axis] - std::mem::replace(last, it[axis])));
        bytes.extend(words(&Vec::from_iter(steps)));
    }
    bytes
}

pub fn ttf() -> Vec<u8> {
    let entries: Vec<&str> = GLYPHS.split_whitespace().collect();
    // Glyph 0 stands for missing letters.
    let (mut outlines, mut starts, mut metrics) = (Vec::new(), vec![0, 0], vec![4 * PIXEL, 0]);
    let mut glyph_of = [0; 128];
    for (entry, glyph) in entries.chunks(6).zip(1..) {
        let letter = if entry[0] == "_" { b' ' } else { entry[0].as_bytes()[0] };
        glyph_of[usize::from(letter)] = glyph;
        glyph_of[usize::from(letter.to_ascii_lowercase())] = glyph;
        outlines.extend(outline(&entry[1..]));
        starts.push(outlines.len() as i32 / 2);
        metrics.extend([(entry[1].len() as i32 + 1) * PIXEL, 0]);
    }
    let (count, em) = (starts.len() as i32 - 1, 8 * PIXEL);
    let (ascent, descent, side) = (6 * PIXEL, -PIXEL, 5 * PIXEL);
    let name: Vec<i32> = "Caverns".bytes().map(i32::from).collect();
    let head = [1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 3, em, 0, 0, 0, 0, 0, 0, 0, 0];
    let tables = [
        (b"cmap", words(&[&[0, 1, 0, 3, 0, 12, 6, 10 + 256, 0, 0, 128], &glyph_of[..]].concat())),
        (b"glyf", outlines),
        (b"head", words(&[&head[..], &[0, 0, side, side, 0, 8, 2, 0, 0]].concat())),
        (
            b"hhea",
            words(&[1, 0, ascent, descent, 0, em, 0, 0, side, 1, 0, 0, 0, 0, 0, 0, 0, count]),
        ),
        (b"hmtx", words(&metrics)),
        (b"loca", words(&starts)),
        (b"maxp", words(&[1, 0, count, 100, 25, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0])),
        (b"name", words(&[&[0, 1, 18, 3, 1, 0x409, 1, 14, 0], &name[..]].concat())),
    ];
    let (mut file, mut bodies) = (words(&[1, 0, 8, 128, 3, 0]), Vec::new());
    for (tag, mut table) in tables {
        let (start, length) = (12 + 8 * 16 + bodies.len() as u32, table.len() as u32);
        table.resize(table.len().next_multiple_of(4), 0);
        let longs = table.as_chunks::<4>().0.iter().map(|&it| u32::from_be_bytes(it));
        let record = [u32::from_be_bytes(*tag), longs.fold(0, u32::wrapping_add), start, length];
        file.extend(record.map(u32::to_be_bytes).as_flattened());
        bodies.extend(table);
    }
    [file, bodies].concat()
}
