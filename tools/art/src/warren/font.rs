//! Letters for English and French, in cells of 6 × 9.

use glam::ivec2;

use crate::caverns::font::GLYPHS as CAPITALS;
use crate::pixels::Pixels;

const LETTERS: [&str; 4] = [
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "abcdefghijklmnopqrstuvwxyz",
    "0123456789.,:!?'-+/%",
    "àâçèéêîôùûÉ",
];

/// Each letter, then its rows from the height of a capital down.
const MORE: &str = "
    a . .### #..# #..# .###; b # ###. #..# #..# ###.; c . .## #.. #.. .##; d ...# .### #..# #..# .###;
    e . .##. #### #... .###; f .## #.. ##. #.. #..; g . .### #..# #..# .### ...# .##.;
    h # ###. #..# #..# #..#; i # . # # #; j .# . .# .# .# .# #.; k # #.# ##. #.# #.#; l # # # # .#;
    m . ####. #.#.# #.#.# #.#.#; n . ###. #..# #..# #..#; o . .##. #..# #..# .##.;
    p . ###. #..# #..# ###. # #; q . .### #..# #..# .### ...# ...#; r . #.# ##. #.. #..;
    s . .## #.. ..# ##.; t .#. ### .#. .#. ..#; u . #..# #..# #..# .###; v . #.# #.# #.# .#.;
    w . #...# #.#.# #.#.# .#.#.; x . #.# .#. #.# #.#; y . #..# #..# #..# .### ...# .##.;
    z . #### ..#. .#.. ####; ? ##. ..# .#. . .#.; ' # #; + . .#. ### .#.; % #.# ..# .#. #.. #.#;
    , . . . . .# #.; ç . .## #.. #.. .## .#. #..; ı . .#. .#. .#. .#.";

/// Each letter, the one that it is made from, and its accent.
const ACCENTS: [(char, char, &str); 10] = [
    ('à', 'a', ".# ..#"),
    ('â', 'a', ".## #..#"),
    ('è', 'e', ".# ..#"),
    ('é', 'e', "..# .#"),
    ('ê', 'e', ".## #..#"),
    ('î', 'ı', ".# #.#"),
    ('ô', 'o', ".## #..#"),
    ('ù', 'u', ".# ..#"),
    ('û', 'u', ".## #..#"),
    ('É', 'E', "..##"),
];

fn cell(letter: char) -> Pixels {
    let white = |rows: &str| Pixels::drawn(rows, &[('#', 0xffffff)]);
    if let Some(&(_, plain, accent)) = ACCENTS.iter().find(|it| it.0 == letter) {
        return cell(plain).with(&white(accent), 0, 0);
    }
    let capitals = Vec::from_iter(CAPITALS.split_whitespace());
    let mut all =
        MORE.split(';').map(|it| it.trim().into()).chain(capitals.chunks(6).map(|it| it.join(" ")));
    let rows = all.find_map(|it: String| it.strip_prefix(letter).map(white));
    Pixels::clear(ivec2(6, 9)).with(&rows.unwrap_or_else(|| white(".")), 0, 2)
}

pub fn sheet() -> Pixels {
    let row = |row: &str| Vec::from_iter(format!("{row:26}").chars().map(cell));
    Pixels::sheet(26, &LETTERS.map(row).concat())
}
